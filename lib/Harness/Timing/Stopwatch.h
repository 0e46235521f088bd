//===- Stopwatch.h - Timing CUDA graphs -----------------------------------===//

#ifndef TILEDIALECT_LIB_HARNESS_TIMING_STOPWATCH_H
#define TILEDIALECT_LIB_HARNESS_TIMING_STOPWATCH_H

#include "TileDialect/Harness/Error.h"

#include <cstdint>
#include <functional>

namespace tile::timing {

/// Some calls in a row.
struct Graph {
  void *handle = nullptr;
  int64_t calls = 0;
};

/// A stream, and a pair of events on it. Like its graphs, they last as long as
/// the process: after a fault, nothing could be released anyway.
class Stopwatch {
public:
  /// Enqueues one call on the stream.
  using Call = std::function<harness::Error()>;

  /// Gives the thread the primary context of device 0. The driver must have
  /// been started.
  harness::Error open();
  void *getStream() const { return stream; }

  /// As many calls as make a time that can be measured well.
  harness::Result<Graph> capture(const Call &call) const;
  /// The seconds that each of its calls takes.
  harness::Result<double> time(Graph graph) const;

private:
  harness::Result<Graph> capture(const Call &call, int64_t calls) const;
  /// Calls a function of the driver. Handles are pointers, and enums `int`s.
  template <typename... Values>
  harness::Error invoke(const char *name, Values... values) const;

  void *driver = nullptr;
  void *stream = nullptr;
  void *start = nullptr, *stop = nullptr;
};

} // namespace tile::timing

#endif // TILEDIALECT_LIB_HARNESS_TIMING_STOPWATCH_H
