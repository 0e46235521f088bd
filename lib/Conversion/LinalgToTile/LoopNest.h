//===- LoopNest.h - A group's loops, and windows along them ---------------===//
//
// Tile ops take windows over the trailing dimensions of a memref. So for each
// access the host makes a view that has one dimension for each loop, with the
// tiled loops last. A transposed operand and a convolution's overlapping
// windows are then the same thing, and every edge is the end of a loop.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_LOOPNEST_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_LOOPNEST_H

#include "Fusion.h"

namespace mlir::tiles {

using Loops = SmallVector<unsigned>;

/// Builds index arithmetic, and folds what it can.
class IndexBuilder {
public:
  explicit IndexBuilder(ImplicitLocOpBuilder &builder) : builder(builder) {}

  OpFoldResult get(int64_t value) { return builder.getIndexAttr(value); }
  Value materialize(OpFoldResult index);

  template <typename OpT>
  OpFoldResult create(OpFoldResult left, OpFoldResult right) {
    Value first = materialize(left), second = materialize(right);
    return getAsOpFoldResult(builder.createOrFold<OpT>(first, second));
  }
  OpFoldResult add(OpFoldResult left, OpFoldResult right) {
    return create<arith::AddIOp>(left, right);
  }
  OpFoldResult multiply(OpFoldResult left, OpFoldResult right) {
    return create<arith::MulIOp>(left, right);
  }
  OpFoldResult divideUp(OpFoldResult left, int64_t right) {
    return create<arith::DivUIOp>(add(left, get(right - 1)), get(right));
  }

private:
  ImplicitLocOpBuilder &builder;
};

/// Some loops, outermost first, and a tile's extent along each.
struct TileShape {
  Loops loops;
  SmallVector<int64_t> sizes;

  TileShape operator+(const TileShape &inner) const;
  /// The part for whose loops `keep` holds.
  TileShape filter(function_ref<bool(unsigned)> keep) const;
};

/// Where a tile starts along each loop.
using Offsets = llvm::SmallDenseMap<unsigned, OpFoldResult, 8>;

struct NestWindow {
  Value view;
  SmallVector<OpFoldResult> offsets;
};

/// The elements between two steps of `loop`, if the type tells.
std::optional<int64_t> getStaticStride(const Access &access, unsigned loop);

/// Orders loops from the largest stride in `access` to the smallest.
void sortByStride(Loops &loops, const Access &access);

/// Whether `loops`, outermost first, step through each access as one loop
/// would. `extents` has an entry for every loop, which may be dynamic.
bool canMerge(ArrayRef<unsigned> loops, ArrayRef<int64_t> extents,
              ArrayRef<Access> accesses);

class LoopNest {
public:
  /// Works out the extents of the root's loops, on the host.
  LoopNest(ImplicitLocOpBuilder &builder, const Member &root);

  OpFoldResult getExtent(unsigned loop) const { return extents[loop]; }
  std::optional<int64_t> getStaticExtent(unsigned loop) const {
    return getConstantIntValue(extents[loop]);
  }
  unsigned addLoop(int64_t extent);

  /// Makes loops one, which it returns. The others cease to exist.
  unsigned merge(ArrayRef<unsigned> loops);
  /// Merges each run of `loops` that can be merged.
  Loops mergeRuns(ArrayRef<unsigned> loops, ArrayRef<Access> accesses);

  /// The window of an access for a tile. The builder must be inside a launch,
  /// and the view is made just before that.
  NestWindow getWindow(const Access &access, ArrayRef<unsigned> tiled,
                       const Offsets &offsets) const;

private:
  Value makeView(const Access &access, ArrayRef<unsigned> loops) const;

  ImplicitLocOpBuilder &builder;
  /// Null for a loop that another has absorbed.
  SmallVector<OpFoldResult> extents;
};

/// One counter that visits every tile along some loops. For a single loop it is
/// simply the offset.
class Sweep {
public:
  Sweep(ImplicitLocOpBuilder &builder, const LoopNest &nest, TileShape shape);

  OpFoldResult getBound() const { return bound; }
  int64_t getStep() const { return counts.size() == 1 ? shape.sizes[0] : 1; }
  OpFoldResult getTileCount() const { return tileCount; }
  /// Sets the offsets of its loops for a value of the counter.
  void locate(Value counter, Offsets &offsets) const;

private:
  ImplicitLocOpBuilder &builder;
  TileShape shape;
  SmallVector<OpFoldResult> counts;
  OpFoldResult tileCount, bound;
};

/// Creates a launch with a dimension for each shape that has loops, and moves
/// the builder into it.
Offsets enterLaunch(ImplicitLocOpBuilder &builder, const LoopNest &nest,
                    ArrayRef<TileShape> grid);

/// A tile that has extent 1 along each of `loops`.
TileShape getUnitShape(ArrayRef<unsigned> loops);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_LOOPNEST_H
