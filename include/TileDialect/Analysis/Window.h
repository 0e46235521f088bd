//===- Window.h - An access to global memory, and facts about it ----------===//

#ifndef TILEDIALECT_ANALYSIS_WINDOW_H
#define TILEDIALECT_ANALYSIS_WINDOW_H

#include "TileDialect/Analysis/IndexFacts.h"
#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Something that an instruction needs of a window.
struct Condition {
  enum Kind {
    // These depend only on the memref, so the host can test them.
    BaseAligned,   ///< Its first element lies at a multiple of `bytes`.
    StrideAligned, ///< The stride of `dim` is a multiple of `bytes`.
    StrideInRange, ///< The stride of `dim` is one that TMA can encode.
    UnitStride,    ///< `dim` is dense.
    SizeInRange,   ///< The size of `dim` is one that TMA can encode.
    SizeAligned,   ///< The size of `dim` is a multiple of `bytes`.
    Compact,       ///< One TMA coordinate can reach all of the memref.
    HasPixels,     ///< A convolution's output is one that TMA can count.
    // These depend on where the window is.
    OffsetAligned, ///< The window moves along `dim` by a multiple of `bytes`.
    StartsInside,  ///< The offset along `dim` is not negative.
    EndsInside,    ///< The window ends within the size and the edge of `dim`.
    EdgeUnused,    ///< The edge of `dim` cuts off nothing that the size leaves.
    WholeTail,     ///< Clipping along `dim` splits no unit of `bytes`.
  };

  Kind kind;
  int64_t dim = 0;
  int64_t bytes = 0;

  bool isOnHost() const { return kind < OffsetAligned; }
};
using Conditions = SmallVector<Condition>;

enum class Truth { Never, Maybe, Always };

/// All lists have one entry for each dimension of the memref.
struct Window {
  explicit Window(WindowOpInterface op);
  /// The whole of a memref.
  explicit Window(Value memref);

  Value memref;
  SmallVector<OpFoldResult> offsets;
  /// Null where the memref's own size is the nearest edge.
  SmallVector<OpFoldResult> edges;
  SmallVector<int64_t> extents;
  SmallVector<int64_t> sizes;
  SmallVector<int64_t> strides;
  int64_t elementBytes = 0;
  int64_t tileRank = 0;
  /// The dimension that is dense, or may be at run time.
  std::optional<int64_t> minor;
  /// Whether the facts of `tile.aligned` hold.
  bool aligned = false;
  /// Whether indices, not the offset alone, place the tile's rows.
  bool hasRows = false;
  Im2colAttr im2col;
  /// The hint for L2, or null.
  StringAttr evict;

  int64_t getRank() const { return sizes.size(); }
  int64_t getMemRefDim(int64_t tileDim) const;
  std::optional<int64_t> getTileDim(int64_t dim) const;
  /// The dimension of the tile that is dense in global memory.
  std::optional<int64_t> getTileMinor() const;
  /// The elements that it may touch.
  Box getBox() const;
  /// Whether, in row-major order, its elements are neighbours in memory.
  bool isContiguous() const;
  /// Whether its rows are known to be dense, and not known to hang far over the
  /// memref's.
  bool fillsDenseRows() const;

  Truth evaluate(Condition condition) const;
  bool alwaysMeets(ArrayRef<Condition> conditions) const;
  /// Drops the conditions that always hold. Returns one that never does, if
  /// any.
  std::optional<Condition> simplify(Conditions &conditions) const;
  /// Says, for a user, how the window fails a condition.
  std::string describeFailure(Condition condition) const;

  /// What makes each run of `bytes` along the minor dimension aligned.
  Conditions getVectorConditions(int64_t bytes) const;
  /// What keeps every edge from cutting it.
  Conditions getInsideConditions() const;
  /// What `tile.aligned` states.
  Conditions getAlignedConditions() const;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_WINDOW_H
