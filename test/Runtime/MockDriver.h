//===- MockDriver.h - The mock driver's streams, graphs and events --------===//

#ifndef TILE_TEST_RUNTIME_MOCKDRIVER_H
#define TILE_TEST_RUNTIME_MOCKDRIVER_H

#include <cuda.h>
#include <vector>

struct CUstream_st {
  CUcontext context;
  bool capturing;
  int number;
  CUgraph graph = nullptr;
  /// How often the host has waited for it.
  int waits = 0;
};
struct CUevent_st {
  /// Null once it is destroyed.
  CUcontext context;
  CUstream stream = nullptr;
  int waits = 0;
  double microseconds = 0;
};
struct CUuserObject_st {
  void *data;
  CUhostFn destroy;
};
struct CUgraph_st {
  std::vector<CUuserObject> objects;
  /// The graph itself, and those that were instantiated from it.
  int references = 1;
  double microseconds = 0;
  bool hangs = false;
};

/// The time that events record. Only the mock timer moves it.
inline double mockMicroseconds = 0;

#endif // TILE_TEST_RUNTIME_MOCKDRIVER_H
