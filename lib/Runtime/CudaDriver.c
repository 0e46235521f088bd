//===- CudaDriver.c - Opening the driver, and finding a context -----------===//

#include "CudaDriver.h"

#include "Thread.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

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
    return tileMakeCudaStatus(
        TILE_WRONG_DEVICE, "the CUDA driver is too old: it has no %s", missing);
  TileStatus status = checkCuda(tileCuda.cuInit(0), "start the CUDA driver");
  if (status.code != TILE_OK)
    status.code = TILE_NO_DRIVER;
  return status;
}

static int32_t openCode;
static char openMessage[kMessageBytes];

static void openDriverOnce(void) {
  TileStatus status = openDriver();
  openCode = status.code;
  snprintf(openMessage, sizeof openMessage, "%s", status.message);
}

/// A new thread has no context, even where CUDA's runtime library is in use.
static TileStatus adoptContext(void *stream, void **context) {
  // The default stream has none, and compute-sanitizer reports the asking.
  if (!stream || tileCuda.cuStreamGetCtx(stream, context) != kCudaSuccess ||
      !*context) {
    int device = 0;
    TILE_TRY(checkCuda(tileCuda.cuDeviceGet(&device, 0), "find a GPU"));
    TILE_TRY(checkCuda(tileCuda.cuDevicePrimaryCtxRetain(context, device),
                       "create a context"));
  }
  return checkCuda(tileCuda.cuCtxSetCurrent(*context), "enter a context");
}

TileStatus tileEnterCuda(void *stream, void **context) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, openDriverOnce);
  if (openCode != TILE_OK)
    return (TileStatus){openCode, openMessage};
  TILE_TRY(checkCuda(tileCuda.cuCtxGetCurrent(context), "find the context"));
  return *context ? (TileStatus){TILE_OK, ""} : adoptContext(stream, context);
}

TileStatus tileIdentifyCudaContext(void *stream, unsigned long long *id) {
  void *context = NULL;
  TILE_TRY(tileEnterCuda(stream, &context));
  return checkCuda(tileCuda.cuCtxGetId(context, id), "identify the context");
}

TileStatus tileCheckCudaDevice(int *device, int64_t capability) {
  const char *action = "identify the GPU";
  int major = 0, minor = 0;
  char name[128] = "";
  TILE_TRY(checkCuda(tileCuda.cuCtxGetDevice(device), action));
  TILE_TRY(
      checkCuda(tileCuda.cuDeviceGetName(name, sizeof name, *device), action));
  TILE_TRY(checkCuda(
      tileCuda.cuDeviceGetAttribute(&major, kCudaDeviceMajor, *device),
      action));
  TILE_TRY(checkCuda(
      tileCuda.cuDeviceGetAttribute(&minor, kCudaDeviceMinor, *device),
      action));
  // Code for sm_90a runs on no later GPU, whereas the driver can compile that
  // for sm_80 again.
  int found = 10 * major + minor;
  if (capability == TILE_HOPPER ? found != capability : found < capability)
    return tileMakeCudaStatus(
        TILE_WRONG_DEVICE, "the kernels need %s, but %s is sm_%d",
        capability == TILE_HOPPER ? "a Hopper GPU (sm_90)" : "sm_80 or later",
        name, found);
  return tileMakeCudaStatus(TILE_OK, "%s", name);
}

TileStatus tileProbeCuda(int64_t capability) {
  void *context = NULL;
  int device = 0;
  TILE_TRY(tileEnterCuda(NULL, &context));
  return tileCheckCudaDevice(&device, capability);
}
