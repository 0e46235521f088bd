//===- FirstTrip.h - What the host can tell about an op in a kernel -------===//
//
// A check on the host gives a clean error, but it must not fire for an op that
// no thread reaches. So the host works out the first point of the grid and the
// first trip of each loop, and the kernel checks whatever that leaves open.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_TRANSFORMS_FIRSTTRIP_H
#define TILEDIALECT_TRANSFORMS_FIRSTTRIP_H

#include "TileDialect/Transforms/Emitter.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles {

class FirstTrip {
public:
  /// `op` is within `kernel`, a launch or a kernel, which `host` emits before.
  FirstTrip(Emitter &host, Operation *kernel, Operation *op);

  /// An integer of the kernel as a value of the host, or null.
  Value get(OpFoldResult value);
  /// Fails the call if the first trip reaches the op, unless `holds`.
  void require(Value holds, const Twine &message);
  /// Whether every other trip is the same, in all that has been asked for.
  bool standsForAll() const { return isTypical; }

private:
  Value getEntry(Block *block);

  Emitter &host;
  Operation *kernel;
  Operation *op;
  IRMapping hoisted;
  bool isTypical = true;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_FIRSTTRIP_H
