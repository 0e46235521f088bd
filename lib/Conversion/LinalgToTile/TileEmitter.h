//===- TileEmitter.h - Running linalg bodies on a tile --------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILEEMITTER_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILEEMITTER_H

#include "LoopNest.h"

namespace mlir::tiles {

/// Emits code, inside a launch, in which each scalar of a linalg body is a
/// register tile of one shape.
class TileEmitter {
public:
  TileEmitter(ImplicitLocOpBuilder &builder, const LoopNest &nest,
              TileShape shape, Offsets offsets)
      : builder(builder), nest(nest), shape(std::move(shape)),
        offsets(std::move(offsets)) {}

  RankedTensorType getType(Type element) const {
    return RankedTensorType::get(shape.sizes, element);
  }
  Value splat(TypedAttr constant);
  /// True for the elements that lie inside every loop. Null if all do.
  Value getMask();

  /// Sets the offset along a loop that the tile does not span.
  void moveTo(unsigned loop, int64_t offset) {
    offsets[loop] = builder.getIndexAttr(offset);
  }
  Value load(const Access &access);
  /// What was last written to an access, or else what memory holds.
  Value read(const Access &access);
  /// Changes what `read` gives, and not memory.
  void write(const Access &access, Value value);
  void store(const Access &access, Value value);

  /// Runs a member's body, and writes its outputs.
  void run(const Member &member);
  /// Runs a group's consumers, and stores its results.
  void finish(const Group &group);

private:
  Value splat(Value scalar);
  Value getIndices(unsigned loop);
  Operation *cloneOnTiles(Operation &op, SmallVector<Value> operands);

  ImplicitLocOpBuilder &builder;
  const LoopNest &nest;
  TileShape shape;
  Offsets offsets;
  SmallVector<std::pair<Access, Value>> known;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILEEMITTER_H
