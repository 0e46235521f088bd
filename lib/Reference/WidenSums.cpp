//===- WidenSums.cpp - Linalg's sums, made in f64 -------------------------===//
//
// A kernel may add the terms in any order and in f32, so the sum that is
// rounded after each of them is no better a meaning than any other. A long one
// of 16 bits is a far worse one.
//
//===----------------------------------------------------------------------===//

#include "Freedoms.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;

/// What the body adds to an output, if it does nothing else with it.
static Value findTerm(linalg::LinalgOp op, OpOperand &output) {
  BlockArgument old = op.getMatchingBlockArgument(&output);
  auto add =
      op.getMatchingYieldValue(&output)->get().getDefiningOp<arith::AddFOp>();
  std::optional<harness::Element> type = getRunnerElement(old.getType());
  if (!add || !type || getBytes(*type) == 1 || !add->hasOneUse() ||
      !old.hasOneUse() || *old.user_begin() != add)
    return nullptr;
  return add.getLhs() == old ? add.getRhs() : add.getLhs();
}

static double shake(reference::Noise *noise,
                    const reference::SumFreedom *freedom, double start,
                    double total, double squares, double count) {
  return noise->shake(*freedom, {start, total, squares, count});
}

static Value convert(ImplicitLocOpBuilder &builder, Value value, Type type) {
  return convertScalarToDtype(builder, builder.getLoc(), value, type,
                              /*isUnsignedCast=*/false);
}

/// Makes `op` sum its terms and their squares apart from its output `number`,
/// to which a second op then adds them. Returns what replaces it.
static linalg::LinalgOp widenSum(linalg::LinalgOp op, unsigned number,
                                 Value term, Machine &machine) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Type f64 = builder.getF64Type();
  OpOperand *operand = op.getDpsInitOperand(number);
  Value output = operand->get();
  AffineMap map = op.getMatchingIndexingMap(operand);
  const reference::SumFreedom &freedom = machine.addSite(getFreedom(op, term));
  // The sum's freedom covers the rounding of a product.
  if (auto product = term.getDefiningOp<arith::MulFOp>();
      product && product->hasOneUse())
    product.setFastmath(arith::FastMathFlags::none);

  Value count = arith::ConstantIndexOp::create(builder, 1);
  for (auto [loop, range] :
       llvm::enumerate(op.createLoopRanges(builder, op.getLoc())))
    if (!map.isFunctionOfDim(loop))
      count = arith::MulIOp::create(
          builder, count,
          getValueOrCreateConstantIndexOp(builder, op.getLoc(), range.size));
  count = convert(
      builder, arith::IndexCastOp::create(builder, builder.getI64Type(), count),
      f64);
  SmallVector<Value, 2> sums(2);
  for (Value &sum : sums) {
    sum = memref::AllocOp::create(
        builder, memref::getMixedSizes(builder, op.getLoc(), output), f64);
    Value zero =
        arith::ConstantOp::create(builder, builder.getF64FloatAttr(-0.0));
    linalg::FillOp::create(builder, zero, sum);
  }

  SmallVector<Value> outputs(op.getDpsInits());
  outputs[number] = sums[0];
  outputs.push_back(sums[1]);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.push_back(map);
  auto wide = linalg::GenericOp::create(builder, op.getDpsInputs(), outputs,
                                        maps, op.getIteratorTypesArray());
  wide->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  BlockArgument total = op.getMatchingBlockArgument(operand);
  wide.getRegion().takeBody(op->getRegion(0));
  Operation *yield = wide.getBody()->getTerminator();
  Operation *add = yield->getOperand(number).getDefiningOp();
  total.setType(f64);
  Value squares = wide.getBody()->addArgument(f64, op.getLoc());
  builder.setInsertionPoint(yield);
  term = convert(builder, term, f64);
  yield->setOperand(number, arith::AddFOp::create(builder, total, term));
  squares = arith::AddFOp::create(builder, squares,
                                  arith::MulFOp::create(builder, term, term));
  yield->insertOperands(yield->getNumOperands(), squares);
  add->erase();

  builder.setInsertionPoint(op);
  unsigned rank = map.getNumResults();
  linalg::GenericOp::create(
      builder, sums, output,
      SmallVector<AffineMap>(3, builder.getMultiDimIdentityMap(rank)),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &inner, Location loc, ValueRange values) {
        ImplicitLocOpBuilder body(loc, inner);
        Value sum = emitCall(body, reinterpret_cast<const void *>(&shake), f64,
                             {emitAddress(body, &machine.getNoise()),
                              emitAddress(body, &freedom),
                              convert(body, values[2], f64), values[0],
                              values[1], count});
        linalg::YieldOp::create(body, convert(body, sum, values[2].getType()));
      });
  for (Value sum : sums)
    memref::DeallocOp::create(builder, sum);
  op->erase();
  return wide;
}

void tiles::widenSums(ModuleOp module, Machine &machine) {
  SmallVector<linalg::LinalgOp> ops;
  module.walk([&](linalg::LinalgOp op) {
    if (op.hasPureBufferSemantics() && !isa<linalg::MapOp>(op))
      ops.push_back(op);
  });
  for (linalg::LinalgOp op : ops) {
    for (unsigned number : llvm::seq<unsigned>(op.getNumDpsInits())) {
      OpOperand &output = *op.getDpsInitOperand(number);
      if (op.getMatchingIndexingMap(&output).isPermutation())
        continue;
      if (Value term = findTerm(op, output))
        op = widenSum(op, number, term, machine);
    }
  }
}
