//===- GlobalTile.h - Addresses and bounds within a window ----------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_GLOBALTILE_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_GLOBALTILE_H

#include "ThreadBlock.h"
#include "TileDialect/Transforms/WindowEmitter.h"

namespace mlir::tiles {

/// Finds the elements of a tile in global memory, one dimension at a time. An
/// element's address is the start plus the bytes of each of its coordinates,
/// and it exists if the start and each coordinate are inside.
class GlobalTile {
public:
  GlobalTile(Emitter &emitter, const ThreadBlock &cta, const Window &window);

  struct Step {
    Value bytes;
    Value inside;

    Step then(Emitter &e, const Step &other) const {
      return {e.add(bytes, other.bytes), e.both(inside, other.inside)};
    }
  };

  Step getStart() const { return start; }
  /// The step to coordinate `base + offset`. `base` is an `i32`, and at most
  /// `reach`.
  Step getStep(int64_t tileDim, Value base, int64_t reach, int64_t offset = 0);
  /// Whether no edge cuts the window.
  Value isWhole();
  /// The step to a row that an index names.
  Step getRowStep(Value row);
  /// How many of the elements from coordinate `index` on lie before the end.
  Value countRemaining(int64_t tileDim, Value index) {
    return e.sub(ranges[tileDim].end, index);
  }

  WindowEmitter &getValues() { return values; }

private:
  Step getPixelStep(Value row);

  /// The coordinates that are inside, as `i32`. A null `begin` is zero.
  struct Range {
    Value begin;
    Value end;
  };

  Emitter &e;
  const Window &window;
  WindowEmitter values;
  Step start;
  SmallVector<Range> ranges;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETONVGPU_GLOBALTILE_H
