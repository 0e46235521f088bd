//===- ConvertLayouts.cpp - Moving tiles between threads ------------------===//

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILECONVERTLAYOUTS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Moves a tile between threads, through shared memory unless shuffles will do.
/// `type` gives the new layout, and perhaps a new shape.
static Value exchange(Emitter &e, Value value, RankedTensorType type) {
  auto from = cast<RankedTensorType>(value.getType());
  if (from == type)
    return value;
  if (from.getShape() == type.getShape() &&
      planConversion(from, getThreadLayout(type)) == Conversion::WithinWarps)
    return ShuffleOp::create(e, type, value);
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

static void explainConversion(Operation *op, Conversion conversion,
                              StringRef why) {
  explain(op, Topic::Layouts,
          Twine("converted a layout ") +
              (conversion == Conversion::WithinWarps
                   ? "within each warp: "
                   : "through shared memory: ") +
              why,
          Verdict::Missed);
}

static void convertOperand(OpOperand &use, const ThreadLayout &layout,
                           StringRef why) {
  auto type = cast<RankedTensorType>(use.get().getType());
  Conversion conversion = planConversion(type, layout);
  if (conversion == Conversion::None)
    return;
  explainConversion(use.getOwner(), conversion, why);
  Emitter e(use.getOwner());
  if (conversion == Conversion::WithinWarps || !isa<GemmOp>(use.getOwner()))
    return use.set(exchange(e, use.get(), withLayout(type, layout)));
  // wgmma reads it from there by itself.
  Value tile = AllocOp::create(
      e, SharedType::get(type.getShape(), type.getElementType()));
  StoreOp::create(e, use.get(), tile);
  use.set(tile);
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
  explainConversion(reduce, planConversion(natural, getThreadLayout(wanted)),
                    "the result's users need another");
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
    if (std::optional<ThreadLayout> needed = getNeededLayout(use)) {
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

static LogicalResult convertLayouts(KernelOp kernel) {
  if (!kernel.getThreads() || hasThreadLayouts(kernel) == false)
    return reportMissingPass(kernel, "tile-assign-layouts");
  int64_t threads = kernel.getTeamThreads();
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
struct ConvertLayoutsPass
    : tiles::impl::TileConvertLayoutsBase<ConvertLayoutsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, Form::LaidOut,
                                convertLayouts)))
      signalPassFailure();
  }
};
} // namespace
