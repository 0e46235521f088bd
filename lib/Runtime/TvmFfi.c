//===- TvmFfi.c - Calls that come through TVM-FFI -------------------------===//

// For RTLD_DEFAULT.
#define _GNU_SOURCE

#include "TileDialect/Runtime/TvmFfi.h"

#include "Arguments.h"
#include "CudaContext.h"
#include "TileDialect/Runtime/HostCalls.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <tvm/ffi/extra/c_env_api.h>

/// The caller's copy of TVM-FFI. A library does not link to one, so that a C
/// program needs none.
static struct {
  __typeof__(TVMFFIEnvGetStream) *getStream;
  __typeof__(TVMFFIErrorSetRaisedFromCStr) *raise;
} ffi;

static void findFfi(void) {
  ffi.getStream = dlsym(RTLD_DEFAULT, "TVMFFIEnvGetStream");
  ffi.raise = dlsym(RTLD_DEFAULT, "TVMFFIErrorSetRaisedFromCStr");
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static DLDataType getDataType(const TileFunction *function, int64_t index) {
  int64_t element = function->parameters[index].element;
  bool isUnsigned = function->isUnsigned && function->isUnsigned[index];
  uint8_t code = element == TILE_I1         ? kDLBool
                 : element == TILE_F8E4M3FN ? kDLFloat8_e4m3fn
                 : element == TILE_F8E5M2   ? kDLFloat8_e5m2
                 : element == TILE_BF16     ? kDLBfloat
                 : element >= TILE_F16      ? kDLFloat
                 : isUnsigned               ? kDLUInt
                                            : kDLInt;
  return (DLDataType){code, (uint8_t)(tileGetElementBytes(element) * CHAR_BIT),
                      1};
}

/// MLIR's integers have no sign, unless their type says that they are unsigned.
static bool fits(DLDataType found, DLDataType needed) {
  return found.bits == needed.bits && found.lanes == 1 &&
         (found.code == needed.code ||
          (found.code == kDLUInt && needed.code == kDLInt));
}

typedef struct TypeName {
  char text[48];
} TypeName;

/// As the frameworks spell it.
static TypeName getName(DLDataType type) {
  static const char *const kNames[] = {[kDLInt] = "int%d",
                                       [kDLUInt] = "uint%d",
                                       [kDLFloat] = "float%d",
                                       [kDLBfloat] = "bfloat%d",
                                       [kDLComplex] = "complex%d",
                                       [kDLBool] = "bool",
                                       [kDLFloat8_e4m3fn] = "float8_e4m3fn",
                                       [kDLFloat8_e5m2] = "float8_e5m2"};
  TypeName name;
  if (type.lanes == 1 && type.code < sizeof kNames / sizeof *kNames &&
      kNames[type.code])
    snprintf(name.text, sizeof name.text, kNames[type.code], type.bits);
  else
    snprintf(name.text, sizeof name.text, "DLPack's code %d, of %d x %d bits",
             type.code, type.lanes, type.bits);
  return name;
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

/// What one of `tileCall`'s arguments points to.
typedef union Argument {
  TileBuffer buffer;
  int64_t integer;
  float single;
  double real;
} Argument;

typedef struct Reader {
  const TileFunction *function;
  const TVMFFIAny *values;
  /// The GPU of the tensors so far, and the first that was on it.
  int device;
  int64_t firstOnDevice;
  /// Whether a failure is about what an argument is, and not what it holds.
  bool hasWrongType;
} Reader;

#define REJECT_TYPE(reader, ...)                                               \
  ((reader)->hasWrongType = true, tileReject((reader)->function, __VA_ARGS__))

/// An object's fields follow its header.
static const void *getCell(const TVMFFIAny *value) { return value->v_obj + 1; }

static const DLTensor *getTensor(const TVMFFIAny *value) {
  if (value->type_index == kTVMFFITensor)
    return getCell(value);
  return value->type_index == kTVMFFIDLTensorPtr ? value->v_ptr : NULL;
}

static TileBuffer getBuffer(const DLTensor *tensor) {
  return (TileBuffer){(void *)((uintptr_t)tensor->data + tensor->byte_offset),
                      tensor->ndim, tensor->shape, tensor->strides};
}

static TileStatus checkDevice(Reader *reader, int64_t index, DLDevice device,
                              bool onHost) {
  const TileFunction *function = reader->function;
  DLDeviceType type = device.device_type;
  bool isHost = type == kDLCPU || type == kDLCUDAHost;
  if (type != kDLCUDAManaged && (onHost ? !isHost : type != kDLCUDA))
    return tileReject(function, index, "is %s, but must be %s",
                      isHost            ? "in host memory"
                      : type == kDLCUDA ? "on a GPU"
                                        : "on another kind of device",
                      onHost ? "in host memory" : "on a CUDA device");
  if (type != kDLCUDA)
    return (TileStatus){TILE_OK, ""};
  if (reader->firstOnDevice < 0) {
    reader->device = device.device_id;
    reader->firstOnDevice = index;
  }
  if (device.device_id != reader->device)
    return tileReject(function, index,
                      "is on cuda:%d, but argument %" PRId64 " is on cuda:%d",
                      device.device_id, reader->firstOnDevice, reader->device);
  return (TileStatus){TILE_OK, ""};
}

static TileStatus readTensor(Reader *reader, int64_t index,
                             TileBuffer *buffer) {
  const DLTensor *tensor = getTensor(&reader->values[index]);
  if (!tensor)
    return REJECT_TYPE(reader, index, "must be a tensor");
  DLDataType needed = getDataType(reader->function, index);
  if (!fits(tensor->dtype, needed))
    return REJECT_TYPE(reader, index, "has dtype %s, but needs %s",
                       getName(tensor->dtype).text, getName(needed).text);
  *buffer = getBuffer(tensor);
  return (TileStatus){TILE_OK, ""};
}

static TileStatus readScalar(Reader *reader, int64_t index,
                             Argument *argument) {
  const TVMFFIAny *value = &reader->values[index];
  DLDataType type = getDataType(reader->function, index);
  bool isWhole =
      value->type_index == kTVMFFIInt || value->type_index == kTVMFFIBool;
  if (type.code == kDLInt || type.code == kDLUInt || type.code == kDLBool) {
    if (!isWhole)
      return REJECT_TYPE(reader, index, "must be a Python %s that fits %s",
                         type.code == kDLBool ? "bool" : "int",
                         getName(type).text);
    int magnitudeBits =
        type.code == kDLBool ? 1 : type.bits - (type.code == kDLInt);
    int64_t rest = value->v_int64 >> (magnitudeBits < 63 ? magnitudeBits : 63);
    if (rest != 0 && (rest != -1 || type.code != kDLInt))
      return tileReject(reader->function, index,
                        "is %" PRId64 ", which %s cannot hold", value->v_int64,
                        getName(type).text);
    argument->integer = value->v_int64;
    return (TileStatus){TILE_OK, ""};
  }
  if (!isWhole && value->type_index != kTVMFFIFloat)
    return REJECT_TYPE(reader, index, "must be a number");
  double real = isWhole ? (double)value->v_int64 : value->v_float64;
  int64_t element = reader->function->parameters[index].element;
  if (element == TILE_F64)
    argument->real = real;
  else if (element == TILE_F32)
    argument->single = (float)real;
  else
    argument->integer = (int64_t)tileNarrowFloat(element, real);
  return (TileStatus){TILE_OK, ""};
}

/// Takes a tensor, a `Shape` or a tuple, whose sizes go in `sizes`.
static TileStatus readShape(Reader *reader, int64_t index, int64_t *sizes,
                            TileBuffer *buffer) {
  const TVMFFIAny *value = &reader->values[index];
  if (value->type_index == kTVMFFIShape) {
    const TVMFFIShapeCell *shape = getCell(value);
    *buffer = (TileBuffer){NULL, (int64_t)shape->size, shape->data, NULL};
    return (TileStatus){TILE_OK, ""};
  }
  if (value->type_index != kTVMFFIArray)
    return readTensor(reader, index, buffer);
  const TVMFFISeqCell *tuple = getCell(value);
  const TVMFFIAny *items = tuple->data;
  // A shape of another rank is refused before its sizes are read.
  int64_t rank = reader->function->parameters[index].rank;
  for (int64_t dim = 0; dim < rank && tuple->size == rank; ++dim) {
    if (items[dim].type_index != kTVMFFIInt)
      return REJECT_TYPE(reader, index, "has a size that is no integer");
    sizes[dim] = items[dim].v_int64;
  }
  *buffer = (TileBuffer){NULL, tuple->size, sizes, NULL};
  return (TileStatus){TILE_OK, ""};
}

static TileStatus readWorkspace(Reader *reader, void **data, int64_t *bytes) {
  int64_t index = reader->function->numParameters;
  const DLTensor *tensor = getTensor(&reader->values[index]);
  if (!tensor)
    return REJECT_TYPE(reader, index, "must be a tensor, or None");
  TILE_TRY(checkDevice(reader, index, tensor->device, /*onHost=*/false));
  int64_t elements = 1;
  for (int32_t dim = tensor->ndim - 1; dim >= 0; --dim) {
    if (tensor->strides && tensor->shape[dim] > 1 && elements > 0 &&
        tensor->strides[dim] != elements)
      return tileReject(reader->function, index, "must be contiguous");
    elements *= tensor->shape[dim];
  }
  *data = getBuffer(tensor).data;
  *bytes = elements * tensor->dtype.bits * tensor->dtype.lanes / CHAR_BIT;
  return (TileStatus){TILE_OK, ""};
}

static TileStatus checkCount(Reader *reader, int32_t count, int32_t optional) {
  int64_t needed = reader->function->numParameters;
  if (count >= needed && count <= needed + optional)
    return (TileStatus){TILE_OK, ""};
  reader->hasWrongType = true;
  return tileMakeCudaStatus(TILE_INVALID_ARGUMENT,
                            "%s takes %" PRId64 " arguments%s, but got %d",
                            reader->function->name, needed,
                            optional ? " and perhaps a workspace" : "", count);
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

static TileStatus call(Reader *reader, int32_t count, TVMFFIAny *result) {
  const TileFunction *function = reader->function;
  TILE_TRY(checkCount(reader, count, /*optional=*/1));
  Argument arguments[count + 1];
  const void *addresses[count + 1];
  for (int64_t i = 0; i < function->numParameters; ++i) {
    const TileParameter *parameter = &function->parameters[i];
    addresses[i] = &arguments[i];
    if (parameter->rank == TILE_SCALAR) {
      TILE_TRY(readScalar(reader, i, &arguments[i]));
      continue;
    }
    TILE_TRY(readTensor(reader, i, &arguments[i].buffer));
    TILE_TRY(checkDevice(reader, i, getTensor(&reader->values[i])->device,
                         parameter->onHost));
  }
  bool isLent = count > function->numParameters &&
                reader->values[count - 1].type_index != kTVMFFINone;
  void *workspace = NULL;
  int64_t bytes = 0;
  if (isLent)
    TILE_TRY(readWorkspace(reader, &workspace, &bytes));

  void *stream = ffi.getStream(kDLCUDA, reader->device);
  // A framework's default stream is null on every GPU.
  TILE_VISIT_DEVICE(visit, stream,
                    reader->firstOnDevice < 0 ? kAnyDevice : reader->device);
  return isLent ? tileCallWithWorkspace(function, addresses, workspace, bytes,
                                        stream)
                : tileCall(function, addresses, stream, /*backend=*/NULL);
}

static TileStatus measure(Reader *reader, int32_t count, TVMFFIAny *result) {
  const TileFunction *function = reader->function;
  TILE_TRY(checkCount(reader, count, /*optional=*/0));
  Argument arguments[count + 1];
  const void *addresses[count + 1];
  int64_t allSizes[tileCountWords(function)], *sizes = allSizes;
  for (int64_t i = 0; i < count; ++i) {
    const TileParameter *parameter = &function->parameters[i];
    addresses[i] = &arguments[i];
    if (parameter->rank == TILE_SCALAR) {
      TILE_TRY(readScalar(reader, i, &arguments[i]));
      continue;
    }
    TILE_TRY(readShape(reader, i, sizes, &arguments[i].buffer));
    sizes += parameter->rank;
  }
  int64_t bytes = 0;
  TILE_TRY(tileGetWorkspaceSize(function, addresses, &bytes));
  *result = (TVMFFIAny){.type_index = kTVMFFIInt, .v_int64 = bytes};
  return (TileStatus){TILE_OK, ""};
}

/// Runs `body`, and raises its failure as the Python error that suits it.
static int serve(TileStatus (*body)(Reader *, int32_t, TVMFFIAny *),
                 const TileFunction *function, const TVMFFIAny *values,
                 int32_t count, TVMFFIAny *result) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, findFfi);
  if (!ffi.getStream || !ffi.raise) {
    fprintf(stderr,
            "%s needs TVM-FFI's library to be loaded with RTLD_GLOBAL\n",
            function->name);
    return -1;
  }
  Reader reader = {.function = function, .values = values, .firstOnDevice = -1};
  TileStatus status = body(&reader, count, result);
  if (status.code == TILE_OK)
    return 0;
  ffi.raise(reader.hasWrongType                    ? "TypeError"
            : status.code == TILE_INVALID_ARGUMENT ? "ValueError"
            : status.code == TILE_OUT_OF_MEMORY    ? "MemoryError"
                                                   : "RuntimeError",
            status.message);
  return -1;
}

int tileCallFromTvmFfi(const TileFunction *function, const TVMFFIAny *values,
                       int32_t count, TVMFFIAny *result) {
  return serve(call, function, values, count, result);
}

int tileMeasureFromTvmFfi(const TileFunction *function, const TVMFFIAny *values,
                          int32_t count, TVMFFIAny *result) {
  return serve(measure, function, values, count, result);
}
