//===- Reductions.cpp - A reduction's combiner, on tiles ------------------===//

#include "Reductions.h"

#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;
using graph::Expr;

Value tiles::combine(ImplicitLocOpBuilder &builder, Expr reduction, Value left,
                     Value right) {
  Operation *op =
      builder.create(builder.getLoc(), reduction->name->getIdentifier(),
                     {left, right}, left.getType());
  // Whether a multiplication joins in is up to its own flag.
  if (auto add = dyn_cast<arith::AddFOp>(op))
    add.setFastmath(arith::FastMathFlags::contract);
  return op->getResult(0);
}

Value tiles::reduceTile(ImplicitLocOpBuilder &builder, Expr reduction,
                        Value tile, size_t dims) {
  if (!dims)
    return tile;
  ReduceKind kind = ReduceKind::Min;
  if (reduction->hasName<arith::AddFOp, arith::AddIOp>())
    kind = ReduceKind::Add;
  else if (reduction
               ->hasName<arith::MaximumFOp, arith::MaxNumFOp, arith::MaxSIOp>())
    kind = ReduceKind::Max;

  // `tile.reduce` drops the NaNs that these keep. So they reduce integers that
  // are ordered as the floats are, and in which NaN wins.
  bool keepsNaN = reduction->hasName<arith::MaximumFOp, arith::MinimumFOp>();
  unsigned bits = reduction->type.getIntOrFloatBitWidth();
  auto retype = [&](Value value, Type element) -> Value {
    return arith::BitcastOp::create(
        builder, cast<ShapedType>(value.getType()).clone(element), value);
  };
  auto splat = [&](Value like, const APInt &value) -> Value {
    return arith::ConstantOp::create(
        builder,
        DenseElementsAttr::get(cast<ShapedType>(like.getType()), value));
  };
  auto flipNegatives = [&](Value word) -> Value {
    Value sign = arith::ShRSIOp::create(builder, word,
                                        splat(word, APInt(bits, bits - 1)));
    return arith::XOrIOp::create(
        builder, word,
        arith::AndIOp::create(builder, sign,
                              splat(word, APInt::getSignedMaxValue(bits))));
  };
  if (keepsNaN) {
    Value isNaN =
        arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO, tile, tile);
    Value key = flipNegatives(retype(tile, builder.getIntegerType(bits)));
    Value winner =
        splat(key, kind == ReduceKind::Max ? APInt::getSignedMaxValue(bits)
                                           : APInt::getSignedMinValue(bits));
    tile = arith::SelectOp::create(builder, isNaN, winner, key);
  }
  for (size_t left = dims; left > 0; --left) {
    auto type = cast<RankedTensorType>(tile.getType());
    int64_t dim = type.getRank() - 1;
    RankedTensorType narrow = RankedTensorType::Builder(type).dropDim(dim);
    tile = ReduceOp::create(builder, narrow, kind, tile, dim);
  }
  return keepsNaN ? retype(flipNegatives(tile), reduction->type) : tile;
}

ValueRange tiles::createSplit(
    ImplicitLocOpBuilder &builder, ArrayRef<OpFoldResult> range,
    function_ref<SmallVector<Value>(Value begin, Value end)> emitPart,
    function_ref<SmallVector<Value>(ValueRange, ValueRange)> emitCombiner) {
  auto [literals, values] = decomposeMixedValues(range);
  // Its results' types are known only once its body is.
  auto draft = SplitOp::create(builder, TypeRange(), values, literals);
  OpBuilder::InsertionGuard guard(builder);
  auto enter = [&](Region &region, TypeRange half) -> ValueRange {
    SmallVector<Type> both(half);
    llvm::append_range(both, half);
    return builder
        .createBlock(&region, {}, both,
                     SmallVector<Location>(both.size(), builder.getLoc()))
        ->getArguments();
  };
  ValueRange bounds = enter(draft.getRegion(), builder.getIndexType());
  TypeRange types = YieldOp::create(builder, emitPart(bounds[0], bounds[1]))
                        ->getOperandTypes();
  builder.setInsertionPoint(draft);
  auto split = SplitOp::create(builder, types, values, literals);
  split.getRegion().takeBody(draft.getRegion());
  draft.erase();
  ValueRange both = enter(split.getCombiner(), types);
  YieldOp::create(builder, emitCombiner(both.take_front(types.size()),
                                        both.take_back(types.size())));
  return split.getResults();
}
