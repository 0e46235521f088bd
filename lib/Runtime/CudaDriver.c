//===- CudaDriver.c - Opening the driver ----------------------------------===//

#include "CudaDriver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

CudaDriver tileCuda;

TileStatus tileMakeCudaStatus(int32_t code, const char *format, ...) {
  static _Thread_local char message[kMessageBytes];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  return (TileStatus){code, message};
}

TileStatus tileDescribeCudaError(int result, const char *action) {
  const char *name = NULL, *text = NULL;
  tileCuda.cuGetErrorName(result, &name);
  tileCuda.cuGetErrorString(result, &text);
  return tileMakeCudaStatus(
      result == kCudaOutOfMemory ? TILE_OUT_OF_MEMORY : TILE_DEVICE_ERROR,
      "cannot %s: %s (%s)", action, text ? text : "unknown error",
      name ? name : "no name");
}

static TileStatus openDriver(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return tileMakeCudaStatus(TILE_NO_DRIVER, "cannot open the CUDA driver: %s",
                              dlerror());
  const char *missing = NULL;
#define TILE_FIND(name, ...)                                                   \
  tileCuda.name = (int (*)(__VA_ARGS__))dlsym(library, #name);                 \
  missing = tileCuda.name ? missing : #name;
  TILE_CUDA_FUNCTIONS(TILE_FIND)
#undef TILE_FIND
  if (missing)
    return tileMakeCudaStatus(TILE_WRONG_DEVICE,
                              "the CUDA driver is too old: it has no %s; "
                              "install one for CUDA 12.0 or later",
                              missing);
  TileStatus status = checkCuda(tileCuda.cuInit(0), "start the CUDA driver");
  if (status.code != TILE_OK)
    status.code = TILE_NO_DRIVER;
  return status;
}

static int32_t openCode;
static char openMessage[kMessageBytes];

static bool isExiting;

static void noteExit(void) { isExiting = true; }

bool tileIsExiting(void) { return isExiting; }

static void openDriverOnce(void) {
  TileStatus status = openDriver();
  openCode = status.code;
  snprintf(openMessage, sizeof openMessage, "%s", status.message);
  // `exit` runs this before a library's destructors, and `dlclose` after them.
  atexit(noteExit);
}

TileStatus tileOpenCuda(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, openDriverOnce);
  return (TileStatus){openCode, openMessage};
}
