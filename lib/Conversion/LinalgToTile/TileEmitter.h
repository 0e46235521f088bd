//===- TileEmitter.h - Computing expressions on a tile --------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILEEMITTER_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILEEMITTER_H

#include "Windows.h"

namespace mlir::tiles {

/// Emits code inside a launch. A value spans only the tiled loops that it
/// depends on, and is broadcast where it meets a wider one.
class TileEmitter {
public:
  struct Tile {
    /// A scalar if there are no loops.
    Value value;
    Loops loops;
  };

  TileEmitter(Host &host, TileShape shape, Offsets offsets)
      : host(host), builder(host.builder), shape(std::move(shape)),
        offsets(std::move(offsets)) {}
  /// For code that is nested in this one's, and has more loops.
  TileEmitter enter(const TileShape &inner, const Offsets &more) const;
  /// For a tile elsewhere along `loop`, on which no value so far depends.
  TileEmitter moveTo(Expr loop, OpFoldResult offset) const;

  const TileShape &getShape() const { return shape; }
  const Offsets &getOffsets() const { return offsets; }
  Type getType(Type element, ArrayRef<Expr> loops) const;

  /// Gives a node its value. Every reduction needs that before it is used.
  void bind(Expr node, Tile tile) { known[node] = std::move(tile); }
  /// The value of `node` along `loops`, which include the tiled ones of its
  /// own.
  Value get(Expr node, ArrayRef<Expr> loops);
  Value splat(TypedAttr constant, ArrayRef<Expr> loops);
  /// True for the elements that lie inside `loops`.
  Expr isInside(ArrayRef<Expr> loops);
  /// Computes all the values, and then stores them.
  void store(ArrayRef<graph::Store> stores);

private:
  Loops getTiledLoops(ArrayRef<Expr> loops) const;
  Value expand(const Tile &tile, ArrayRef<Expr> loops);
  Tile evaluate(Expr node);
  Tile compute(Expr node);
  Tile computeIndex(const Index &index);
  Tile computeQuotient(Expr node);
  Tile computeHolds(const Index &index);
  Tile computeOp(Expr node);
  Value makeSafeDivisor(Value divisor, ArrayRef<Expr> loops);
  Tile load(const Access &access);
  Tile gather(const Access &access);

  Host &host;
  ImplicitLocOpBuilder &builder;
  TileShape shape;
  Offsets offsets;
  DenseMap<Expr, Tile> known;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILEEMITTER_H
