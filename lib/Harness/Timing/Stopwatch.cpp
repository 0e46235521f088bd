//===- Stopwatch.cpp - Timing CUDA graphs ---------------------------------===//

#include "Stopwatch.h"

#include <algorithm>
#include <cmath>
#include <dlfcn.h>

using namespace tile::harness;
using namespace tile::timing;

constexpr unsigned kCudaStreamNonBlocking = 1;
constexpr int kCudaCaptureRelaxed = 2;

template <typename... Values>
Error Stopwatch::invoke(const char *name, Values... values) const {
  auto *function = reinterpret_cast<int (*)(Values...)>(dlsym(driver, name));
  if (!function)
    return Error(std::string("the CUDA driver is too old: it has no ") + name);
  int result = function(values...);
  if (result == 0)
    return {};
  const char *text = nullptr;
  if (auto *describe = reinterpret_cast<int (*)(int, const char **)>(
          dlsym(driver, "cuGetErrorString")))
    describe(result, &text);
  return Error(text ? text : "unknown error").within(name);
}

Error Stopwatch::open() {
  driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!driver)
    return Error(dlerror()).within("cannot open the CUDA driver");
  void *context = nullptr;
  if (Error error = invoke("cuDevicePrimaryCtxRetain", &context, 0))
    return error;
  if (Error error = invoke("cuCtxSetCurrent", context))
    return error;
  for (void **event : {&start, &stop})
    if (Error error = invoke("cuEventCreate", event, 0U))
      return error;
  return invoke("cuStreamCreate", &stream, kCudaStreamNonBlocking);
}

Result<Graph> Stopwatch::capture(const Call &call, int64_t calls) const {
  if (Error error =
          invoke("cuStreamBeginCapture_v2", stream, kCudaCaptureRelaxed))
    return error;
  for (int64_t i = 0; i < calls; ++i)
    if (Error error = call())
      return error.within("it cannot be captured in a CUDA graph");
  void *nodes = nullptr;
  if (Error error = invoke("cuStreamEndCapture", stream, &nodes))
    return error;
  Graph graph{nullptr, calls};
  if (Error error =
          invoke("cuGraphInstantiateWithFlags", &graph.handle, nodes, 0ULL))
    return error;
  if (Error error = invoke("cuGraphDestroy", nodes))
    return error;
  return graph;
}

Result<Graph> Stopwatch::capture(const Call &call) const {
  // Two replays of this are too short to throttle the GPU.
  constexpr double kGraphSeconds = 1.5e-3;
  constexpr double kMaxCalls = 300;
  Result<Graph> single = capture(call, 1);
  if (!single)
    return single;
  Result<double> seconds = time(*single);
  if (!seconds)
    return seconds.getError();
  double calls = std::min(std::ceil(kGraphSeconds / *seconds), kMaxCalls);
  if (calls <= 1)
    return single;
  // A graph holds a workspace, which the next can then have.
  if (Error error = invoke("cuGraphExecDestroy", single->handle))
    return error;
  return capture(call, static_cast<int64_t>(calls));
}

Result<double> Stopwatch::time(Graph graph) const {
  // The first replay keeps the GPU busy while the host submits the second, so
  // the events see only the GPU's time.
  for (void *event : {start, stop}) {
    if (Error error = invoke("cuGraphLaunch", graph.handle, stream))
      return error;
    if (Error error = invoke("cuEventRecord", event, stream))
      return error;
  }
  if (Error error = invoke("cuStreamSynchronize", stream))
    return error;
  float milliseconds = 0;
  if (Error error = invoke("cuEventElapsedTime", &milliseconds, start, stop))
    return error;
  return milliseconds * 1e-3 / static_cast<double>(graph.calls);
}
