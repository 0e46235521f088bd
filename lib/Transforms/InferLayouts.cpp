//===- InferLayouts.cpp - Layouts, and conversions between them -----------===//

#include "Layouts.h"
#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Analysis/GemmPlan.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEINFERLAYOUTS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static bool isRegisters(Value value) {
  return isa<RankedTensorType>(value.getType());
}

/// Whether a tile follows from scalars alone, in at most `budget` simple ops.
static bool isCheap(Value value, int &budget) {
  Operation *op = value.getDefiningOp();
  if (!op || --budget < 0 ||
      !(isa<arith::ArithDialect>(op->getDialect()) ||
        isa<tensor::SplatOp, IotaOp, BroadcastOp, TransposeOp>(op)))
    return false;
  return llvm::all_of(op->getOperands(), [&](Value operand) {
    return !isRegisters(operand) || isCheap(operand, budget);
  });
}

/// Gives each use its own copy of a tile that is cheaper to compute again than
/// to convert, or to keep in registers.
static void rematerialize(OpOperand &use) {
  constexpr int kBudget = 24;
  int budget = kBudget;
  Value value = use.get();
  if (!isRegisters(value) ||
      !(value.getDefiningOp<BroadcastOp>() || isCheap(value, budget)))
    return;
  Operation *copy = OpBuilder(use.getOwner()).clone(*value.getDefiningOp());
  use.set(copy->getResult(cast<OpResult>(value).getResultNumber()));
  for (OpOperand &operand : copy->getOpOperands())
    rematerialize(operand);
}

/// Lays out the operands of gemms, and copies those that wgmma cannot describe.
static LogicalResult layOutOperands(KernelOp kernel) {
  int64_t threads = kernel.getTeamThreads();
  for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
    for (OpOperand &use : gemm->getOpOperands()) {
      auto type = dyn_cast<SharedType>(use.get().getType());
      if (!type)
        continue;
      if (!type.getLayout() &&
          failed(assignSharedLayout(
              getSharedRoot(use.get()).getDefiningOp<AllocOp>(), threads)))
        return failure();
      SharedOperand operand = SharedOperand::get(use, threads);
      if (operand.isDescribable())
        continue;
      bool wrongOrder =
          getSharedLayout(use.get().getType()).minor != operand.depthDim;
      alwaysExplain(
          gemm, Topic::Layouts,
          Twine("copied operand ") + (use.getOperandNumber() ? "b" : "a") +
              " into another layout: " +
              (wrongOrder && operand.needsDenseDepth()
                   ? "wgmma takes this type only if it is dense along K"
                   : "wgmma cannot describe this view of its tile"));
      Emitter e(gemm);
      auto copy = AllocOp::create(
          e, SharedType::get(type.getShape(), type.getElementType()));
      Type registers =
          RankedTensorType::get(type.getShape(), type.getElementType());
      StoreOp::create(e, LoadOp::create(e, registers, use.get()), copy);
      use.set(copy);
      if (failed(assignSharedLayout(copy, threads)))
        return failure();
    }
  }
  return success();
}

/// Moves a tile between threads through shared memory. `type` gives the new
/// layout, and perhaps a new shape.
static Value exchange(Emitter &e, Value value, RankedTensorType type) {
  auto from = cast<RankedTensorType>(value.getType());
  if (from == type)
    return value;
  Type element = type.getElementType();
  if (element.isIndex()) {
    Value wide =
        arith::IndexCastOp::create(e, from.clone(e.getI64Type()), value);
    return arith::IndexCastOp::create(
        e, type, exchange(e, wide, type.clone(e.getI64Type())));
  }
  if (element.isInteger(1)) {
    Value wide = arith::ExtUIOp::create(e, from.clone(e.getI8Type()), value);
    return arith::TruncIOp::create(
        e, type, exchange(e, wide, type.clone(e.getI8Type())));
  }

  auto inRowMajor = [&](ArrayRef<int64_t> shape) {
    return withLayout(SharedType::get(shape, element),
                      SharedLayout::get(shape, getElementBytes(element),
                                        shape.size() - 1, shape.back(), false));
  };
  bool reshapes = from.getShape() != type.getShape();
  Value tile = AllocOp::create(
      e, reshapes ? inRowMajor(from.getShape())
                  : withLayout(SharedType::get(from.getShape(), element),
                               chooseExchangeLayout(from, type)));
  StoreOp::create(e, value, tile);
  if (reshapes)
    tile = ReshapeOp::create(e, inRowMajor(type.getShape()), tile);
  return LoadOp::create(e, type, tile);
}

static void convertOperand(OpOperand &use, const ThreadLayout &layout,
                           StringRef why) {
  if (getThreadLayout(use.get().getType()) == layout)
    return;
  explain(use.getOwner(), Topic::Layouts,
          "converted a layout through shared memory: " + why, Verdict::Missed);
  Emitter e(use.getOwner());
  use.set(exchange(e, use.get(), withLayout(use.get().getType(), layout)));
}

/// Leaves a reduction only the threads of one warp to cross, and converts its
/// result if its users need another layout.
static void legalizeReduce(ReduceOp reduce) {
  Emitter e(reduce);
  RankedTensorType source = reduce.getSource().getType(),
                   wanted = reduce.getType();
  auto dim = static_cast<int64_t>(reduce.getDim());
  SmallVector<ThreadDigit> digits = getThreadLayout(source).getSplitDigits();
  int64_t below = 1, partials = 1;
  for (ThreadDigit &digit : digits) {
    if (digit.dim == dim && below < kWarpThreads) {
      digit.dim = ThreadDigit::kSame;
    } else if (digit.dim == dim) {
      digit.stride = partials;
      partials *= digit.size;
    }
    below *= digit.size;
  }

  if (partials > 1) {
    explain(reduce, Topic::Layouts,
            llvm::formatv("reduced across {0} warps through shared memory",
                          partials));
    SmallVector<int64_t> shape(source.getShape());
    shape[dim] = partials;
    RankedTensorType type = source.clone(shape);
    Value partial =
        PartialReduceOp::create(e, withLayout(type, ThreadLayout(digits)),
                                reduce.getKind(), reduce.getSource(), dim);
    // Each thread then reads all the partial results that it needs.
    reduce.getSourceMutable().set(
        exchange(e, partial,
                 withLayout(type, getThreadLayout(wanted).insertDim(dim, 1))));
    return;
  }
  RankedTensorType natural =
      withLayout(wanted, ThreadLayout(digits).removeDim(dim));
  if (natural == wanted)
    return;
  explain(reduce, Topic::Layouts,
          "converted a layout through shared memory: the result's "
          "users need another",
          Verdict::Missed);
  SmallVector<OpOperand *> uses =
      llvm::to_vector(llvm::make_pointer_range(reduce->getUses()));
  reduce.getResult().setType(natural);
  e.setInsertionPointAfter(reduce);
  Value converted = exchange(e, reduce, wanted);
  for (OpOperand *use : uses)
    use->set(converted);
}

/// A store in which a warp's lanes run across the rows would waste most of each
/// memory transaction.
static void coalesceStore(StoreOp store, int64_t threads) {
  if (!isa<MemRefType>(store.getMemory().getType()))
    return;
  std::optional<int64_t> minor = Window(store).getTileMinor();
  if (!minor)
    return;
  auto countLanes = [&](const ThreadLayout &layout) {
    int64_t below = 1, lanes = 1;
    for (ThreadDigit digit : layout.getSplitDigits())
      if ((below *= digit.size) <= kWarpThreads && digit.dim == *minor)
        lanes *= digit.size;
    return lanes;
  };
  constexpr int64_t kEnoughLanes = 4;
  Type type = store.getValue().getType();
  ThreadLayout coalesced = getCoalescedLayout(type, threads, *minor);
  if (countLanes(getThreadLayout(type)) < kEnoughLanes &&
      countLanes(coalesced) > kEnoughLanes &&
      getRegisterCount(type) * kRegisterBytes >= kVectorBytes)
    convertOperand(store.getValueMutable(), coalesced,
                   "the store would not be coalesced");
}

static void insertConversions(Operation *op, int64_t threads) {
  if (auto reduce = dyn_cast<ReduceOp>(op))
    return legalizeReduce(reduce);
  if (auto store = dyn_cast<StoreOp>(op))
    coalesceStore(store, threads);
  for (OpOperand &use : op->getOpOperands()) {
    if (!isRegisters(use.get()))
      continue;
    if (std::optional<ThreadLayout> needed = getNeededLayout(use, threads)) {
      convertOperand(use, *needed, "this op needs its operand in another");
    } else if (auto reshape = dyn_cast<ReshapeOp>(op)) {
      explain(op, Topic::Layouts,
              "converted a layout through shared memory: the reshape moves "
              "elements between threads",
              Verdict::Missed);
      Emitter e(op);
      reshape.replaceAllUsesWith(
          exchange(e, use.get(), cast<RankedTensorType>(reshape.getType())));
    }
  }
}

/// A tile far beyond the register file would only spill, slowly.
static LogicalResult checkSizes(KernelOp kernel) {
  constexpr int64_t kMaxElements = 4 * (kMaxThreadRegisters + 1);
  WalkResult result = kernel.walk([&](Operation *op) -> WalkResult {
    for (Value value : llvm::make_filter_range(op->getResults(), isRegisters)) {
      auto type = cast<RankedTensorType>(value.getType());
      int64_t count = getThreadLayout(type).getElementCount(type.getShape());
      // Each element of an accumulator takes an instruction for each step of K.
      if (count > (isa<MmaOp>(op) ? kMaxElements / 2 : kMaxElements))
        return emitError(op->getLoc())
               << "each of " << kernel.getTeamThreads()
               << " threads would hold " << count
               << " elements of this tile, but has " << kMaxThreadRegisters
               << " registers; use a smaller tile or more threads";
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

static LogicalResult inferLayouts(KernelOp kernel) {
  int64_t threads = kernel.getTeamThreads();
  if (failed(layOutOperands(kernel)))
    return failure();
  for (Operation *op : collectOpsBackwards<Operation *>(kernel)) {
    if (op != kernel && !isa<GridOp>(op) && isOpTriviallyDead(op) &&
        !op->getNumRegions()) {
      op->erase();
      continue;
    }
    for (OpOperand &use : op->getOpOperands())
      rematerialize(use);
  }
  assignThreadLayouts(kernel);
  if (failed(checkSizes(kernel)))
    return failure();
  for (Operation *op : collectOps<Operation *>(kernel))
    insertConversions(op, threads);
  eraseDeadOps(kernel);
  for (AllocOp alloc : collectOps<AllocOp>(kernel))
    if (!alloc.getType().getLayout() &&
        failed(assignSharedLayout(alloc, threads)))
      return failure();
  return success();
}

namespace {
struct InferLayoutsPass : tiles::impl::TileInferLayoutsBase<InferLayoutsPass> {
  void runOnOperation() override {
    if (failed(
            advanceKernels(getOperation(), Stage::InferLayouts, inferLayouts)))
      signalPassFailure();
  }
};
} // namespace
