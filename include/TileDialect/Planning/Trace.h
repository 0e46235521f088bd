//===- Trace.h - What each role and unit does, and when -------------------===//

#ifndef TILEDIALECT_PLANNING_TRACE_H
#define TILEDIALECT_PLANNING_TRACE_H

#include "TileDialect/Planning/Dependences.h"

namespace mlir::tiles {

/// A few trips of a loop that is under way, as `Timeline` estimates them.
struct Trace {
  enum class Unit : uint8_t { Warps, TensorCores, Memory };
  struct Span {
    Operation *op;
    Unit unit;
    /// 0 is the trip that starts with the trace.
    int64_t trip;
    /// In clocks. It may overhang the trace at either end.
    int64_t begin, end;
    /// The op's warps wait, and do nothing.
    bool waits = false;
  };

  Block *block;
  /// The clocks of a trip, and of the whole trace.
  int64_t period = 0, clocks = 0;
  SmallVector<Span> spans = {};
};

/// Traces the busiest loop of a kernel whose schedules are planned, but not yet
/// expanded. Without a loop, that is one point of `grid`.
Trace traceMainLoop(KernelOp kernel, GridOp grid);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_TRACE_H
