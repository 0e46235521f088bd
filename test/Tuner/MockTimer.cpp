//===- MockTimer.cpp - Timed graphs for the mock driver -------------------===//
//
// A launch outside a graph runs on the simulator. One in a graph only moves a
// clock: by 100 us, and 1 us more for each thread by which its blocks differ
// from MOCK_CUDA_FASTEST. These name a number of threads too:
//
//   MOCK_CUDA_WRONG  the launch does nothing
//   MOCK_CUDA_FAULT  it fails, and so does every later one
//   MOCK_CUDA_CRASH  it ends the process
//   MOCK_CUDA_HANG   it never returns, but only when it is being timed
//
//===----------------------------------------------------------------------===//

#include "../Runtime/MockDriver.h"

#include <csignal>
#include <cstdlib>
#include <unistd.h>

extern "C" CUresult launchOnSimulator(const CUlaunchConfig *, CUfunction,
                                      void **, void **);

namespace {
bool isSpoilt = false;

long getThreads(const char *variable) {
  const char *text = std::getenv(variable);
  return text ? std::strtol(text, nullptr, 10) : 0;
}
} // namespace

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
                          void **arguments, void **extra) {
  long threads = config->blockDimX;
  if (threads == getThreads("MOCK_CUDA_CRASH"))
    std::raise(SIGKILL);
  isSpoilt |= threads == getThreads("MOCK_CUDA_FAULT");
  if (isSpoilt)
    return CUDA_ERROR_ILLEGAL_ADDRESS;
  CUstream stream = config->hStream;
  CUgraph capturing = stream && stream->capturing ? stream->graph : nullptr;
  if (capturing) {
    capturing->microseconds += static_cast<double>(
        100 + std::labs(threads - getThreads("MOCK_CUDA_FASTEST")));
    capturing->hangs |= threads == getThreads("MOCK_CUDA_HANG");
  }
  if (capturing || threads == getThreads("MOCK_CUDA_WRONG"))
    return CUDA_SUCCESS;
  return launchOnSimulator(config, function, arguments, extra);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *ready, CUgraph graph,
                                     unsigned long long) {
  ++graph->references;
  *ready = reinterpret_cast<CUgraphExec>(graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec ready, CUstream) {
  auto *graph = reinterpret_cast<CUgraph>(ready);
  while (graph->hangs)
    pause();
  mockMicroseconds += graph->microseconds;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec ready) {
  return cuGraphDestroy(reinterpret_cast<CUgraph>(ready));
}

// The header names a later version, which CUDA 12.0 lacks.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent start,
                                       CUevent stop) {
  *milliseconds =
      static_cast<float>((stop->microseconds - start->microseconds) / 1000);
  return CUDA_SUCCESS;
}
