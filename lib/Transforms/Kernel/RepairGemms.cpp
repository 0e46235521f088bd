//===- RepairGemms.cpp - Gemms in a form that tensor cores take -----------===//

#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEREPAIRGEMMS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static Value widen(Emitter &e, Value operand, Type element) {
  Type own = getElementTypeOrSelf(operand);
  if (own.getIntOrFloatBitWidth() == element.getIntOrFloatBitWidth())
    return operand;
  operand = loadIfShared(e, operand);
  RankedTensorType type = getTileType(operand).clone(element);
  if (element.isInteger())
    return arith::ExtSIOp::create(e, type, operand);
  if (own.isInteger())
    return arith::SIToFPOp::create(e, type, operand);
  return arith::ExtFOp::create(e, type, operand);
}

static Value transpose(Emitter &e, Value tile) {
  if (auto earlier = tile.getDefiningOp<TransposeOp>();
      earlier && earlier.getPermutation()[0] == 1)
    return earlier.getSource();
  return transposeMatrix(e, tile);
}

/// Cuts a tile to `shape`, or fills it up with junk.
static Value resize(Emitter &e, Value tile, ArrayRef<int64_t> shape) {
  for (Value whole = tile; auto part = whole.getDefiningOp<PartOp>();) {
    whole = part.getSource();
    if (part.getOffset() ||
        getTileType(whole).getNumElements() < part.getType().getNumElements())
      break;
    if (getTileType(whole).getShape() == shape)
      return whole;
  }
  for (auto [dim, extent] : llvm::enumerate(shape))
    tile = takePart(e, tile, static_cast<int64_t>(dim), 0, extent);
  return tile;
}

/// Ends the window of a copy where its tile does now, along one of its
/// dimensions.
static void clip(CopyOp copy, int64_t tileDim) {
  Emitter e(copy);
  SharedType tile = cast<SharedType>(copy.getTarget().getType());
  auto window = cast<WindowOpInterface>(*copy);
  SmallVector<OpFoldResult> offsets = window.getMixedOffsets(),
                            edges = window.getMixedEdges();
  for (size_t dim = edges.size(); dim < offsets.size(); ++dim)
    edges.push_back(e.createOrFold<memref::DimOp>(copy.getSource(),
                                                  static_cast<int64_t>(dim)));
  size_t dim = offsets.size() - tile.getRank() + tileDim;
  Value end = e.add(e.materialize(offsets[dim]), tile.getDimSize(tileDim));
  edges[dim] = e.min(end, e.materialize(edges[dim]));
  auto [literals, values] = decomposeMixedValues(edges);
  copy.setStaticEdges(literals);
  copy.getEdgesMutable().assign(values);
}

/// Makes the allocation itself larger, if only whole copies fill it. They bring
/// the zeros at no cost.
static Value growInPlace(Value tile, ArrayRef<int64_t> shape, int64_t depthDim,
                         const GlobalWrites &writes) {
  auto alloc = tile.getDefiningOp<AllocOp>();
  if (!alloc)
    return nullptr;
  SmallVector<CopyOp> copies;
  for (OpOperand *use : getSharedUses(alloc)) {
    auto copy = dyn_cast<CopyOp>(use->getOwner());
    if (copy && copy.getTarget() == tile && !copy.getIm2col() &&
        !copy.getRowIndices())
      copies.push_back(copy);
    else if (isSharedWrite(*use) || use->get() != tile ||
             isa<TmaStoreOp>(use->getOwner()))
      return nullptr;
  }
  Emitter e(alloc);
  Value grown = AllocOp::create(
      e, SharedType::get(shape, alloc.getType().getElementType()));
  for (CopyOp copy : copies) {
    // Along M and N junk will do, unless reading it could race.
    for (int64_t dim : {0, 1})
      if (shape[dim] > alloc.getType().getDimSize(dim) &&
          (dim == depthDim || writes.mayWrite(copy.getSource())))
        clip(copy, dim);
    copy.getTargetMutable().set(grown);
  }
  alloc.replaceAllUsesWith(
      SliceOp::create(e, alloc.getType().getShape(), grown,
                      SmallVector<OpFoldResult>(2, e.getIndexAttr(0)))
          .getResult());
  alloc.erase();
  return grown;
}

/// Pads an operand with zeros along K, and with junk along M or N.
static Value pad(Emitter &e, Value operand, int64_t depthDim, int64_t outer,
                 int64_t depth, const GlobalWrites &writes) {
  SmallVector<int64_t, 2> shape(2, outer);
  shape[depthDim] = depth;
  auto type = cast<ShapedType>(operand.getType());
  if (type.getShape() == ArrayRef(shape))
    return operand;
  if (Value grown = growInPlace(operand, shape, depthDim, writes))
    return grown;
  operand = resize(e, loadIfShared(e, operand), shape);
  if (type.getDimSize(depthDim) == depth)
    return operand;
  Value isReal = isBelow(e, shape, depthDim, e.i32(type.getDimSize(depthDim)));
  return e.select(isReal, operand,
                  arith::ConstantOp::create(e, e.getZeroAttr(operand.getType()))
                      .getResult());
}

namespace {
/// How an accumulator differs from the one that the program wrote.
struct SumForm {
  bool transposes;
  SmallVector<int64_t, 2> written, repaired;

  Value toRepaired(Emitter &e, Value sum) const {
    SplatElementsAttr splat;
    if (matchPattern(sum, m_Constant(&splat)))
      return arith::ConstantOp::create(
          e, splat.resizeSplat(getTileType(sum).clone(repaired)));
    return resize(e, transposes ? transpose(e, sum) : sum, repaired);
  }
  Value toWritten(Emitter &e, Value sum) const {
    return transposes ? transpose(e, resize(e, sum, {written[1], written[0]}))
                      : resize(e, sum, written);
  }
};
} // namespace

/// Lets each loop whose value `use` starts from carry it in the repaired form,
/// so that the sum stays in the tensor cores' registers.
static void carryRepaired(OpOperand &use, const SumForm &conversion) {
  auto carried = dyn_cast<BlockArgument>(use.get());
  if (!carried || !carried.hasOneUse() ||
      !isa<PipelineOp, scf::ForOp>(carried.getOwner()->getParentOp()))
    return;
  auto loop = cast<LoopLikeOpInterface>(carried.getOwner()->getParentOp());
  size_t index = carried.getArgNumber() - 1;
  OpOperand &init =
      loop->getOpOperands().take_back(loop->getNumResults())[index];
  carryRepaired(init, conversion);
  Emitter e(loop);
  init.set(conversion.toRepaired(e, init.get()));
  for (Value value : {Value(carried), Value(loop->getResult(index))}) {
    auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
    value.setType(init.get().getType());
    e.setInsertionPointAfterValue(value);
    Value written = conversion.toWritten(e, value);
    for (OpOperand *each : uses)
      each->set(written);
  }
  OpOperand *yielded = loop.getTiedLoopYieldedValue(carried);
  e.setInsertionPoint(yielded->getOwner());
  yielded->set(conversion.toRepaired(e, yielded->get()));
}

static void repair(GemmOp gemm, const GemmRepair &plan,
                   const GlobalWrites &writes) {
  Emitter e(gemm);
  Type element = gemm.getFactorType();
  Value a = widen(e, gemm.getA(), element),
        b = widen(e, gemm.getRhs(), element);
  bool isATransposed = gemm.getTransposeA(),
       isBTransposed = gemm.getTransposeB();
  if (plan.transposes) {
    std::swap(a, b);
    std::tie(isATransposed, isBTransposed) =
        std::pair(!isBTransposed, !isATransposed);
  }
  // Padding one operand may replace the other, if they are the same tile.
  gemm.getAMutable().set(a);
  gemm.getBMutable().set(b);
  gemm.getAMutable().set(
      pad(e, a, isATransposed ? 0 : 1, plan.rows, plan.depth, writes));
  b = pad(e, gemm.getRhs(), isBTransposed ? 1 : 0, plan.columns, plan.depth,
          writes);
  if (!isa<SharedType>(b.getType()))
    b = storeInShared(e, b);

  SumForm conversion{plan.transposes,
                     SmallVector<int64_t, 2>(gemm.getType().getShape()),
                     {plan.rows, plan.columns}};
  if (plan.transposes || conversion.written != conversion.repaired)
    carryRepaired(gemm.getAccMutable(), conversion);
  Value acc = conversion.toRepaired(e, gemm.getAcc());
  Value sum =
      GemmOp::create(e, acc.getType(), gemm.getA(), b, acc, isATransposed,
                     isBTransposed, gemm.getTf32(), gemm.getFastAccumulate());
  gemm.replaceAllUsesWith(conversion.toWritten(e, sum));
  gemm.erase();
}

/// Drops each conversion that undoes the one before it.
static void cancelConversions(KernelOp kernel) {
  for (Operation *op : collectOps<Operation *>(kernel)) {
    auto turn = dyn_cast<TransposeOp>(op);
    auto part = dyn_cast<PartOp>(op);
    Emitter e(op);
    if (turn && turn.getPermutation() == ArrayRef<int64_t>{1, 0})
      turn.replaceAllUsesWith(transpose(e, turn.getSource()));
    else if (part && !part.getOffset())
      part.replaceAllUsesWith(
          resize(e, part.getSource(), part.getType().getShape()));
  }
  eraseDeadOps(kernel);
}

static LogicalResult repairGemms(KernelOp kernel) {
  GlobalWrites writes(kernel);
  llvm::MapVector<GemmOp, GemmRepair> plans = planRepairs(kernel);
  for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
    if (const auto *found = plans.find(gemm); found != plans.end()) {
      alwaysExplain(gemm, Topic::Gemms, found->second.describe(gemm));
      repair(gemm, found->second, writes);
    }
  }
  if (!plans.empty())
    cancelConversions(kernel);
  return success();
}

namespace {
struct RepairGemmsPass : tiles::impl::TileRepairGemmsBase<RepairGemmsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, repairGemms)))
      signalPassFailure();
  }
};
} // namespace
