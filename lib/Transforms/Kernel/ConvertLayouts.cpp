//===- ConvertLayouts.cpp - Each operand in the layout that it needs ------===//

#include "Exchange.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILECONVERTLAYOUTS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// A shared tile that the program itself has just filled with A, and that wgmma
/// can read, or null.
static Value findStoredCopy(OpOperand &a) {
  Operation *gemm = a.getOwner();
  for (Operation *user : a.get().getUsers()) {
    auto store = dyn_cast<StoreOp>(user);
    auto tile = store ? store.getMemory().getDefiningOp<AllocOp>() : nullptr;
    if (tile && tile.getType().getLayout() &&
        user->getBlock() == gemm->getBlock() && user->isBeforeInBlock(gemm) &&
        llvm::count_if(getSharedUses(tile),
                       [](OpOperand *use) { return isSharedWrite(*use); }) ==
            1 &&
        SharedOperand::getA(tile, /*transposed=*/false).isDescribable())
      return tile;
  }
  return nullptr;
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
  Value stored = findStoredCopy(use);
  use.set(stored ? stored : storeInShared(e, use.get()));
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
    RankedTensorType type = withExtent(source, dim, partials);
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

/// Stores a transposed accumulator through a transposed view of the memory, so
/// that it can be staged like any other.
static bool storeUntransposed(StoreOp store) {
  RankedTensorType type = store.getValue().getType();
  auto aligned = store.getMemory().getDefiningOp<AlignedOp>();
  if (type.getRank() != 2 || store.getRows() || !aligned ||
      !llvm::is_contained(Window(store).strides, 1))
    return false;
  ThreadLayout layout = getThreadLayout(type).permute({1, 0});
  RankedTensorType turned =
      withLayout(type.clone({type.getDimSize(1), type.getDimSize(0)}), layout);
  if (getStagedPieces(turned).empty())
    return false;
  auto swapLast = [](auto list) {
    if (!list.empty())
      std::swap(list.back(), list[list.size() - 2]);
    return list;
  };
  Emitter e(aligned);
  auto order = swapLast(
      llvm::to_vector(llvm::seq<unsigned>(aligned.getType().getRank())));
  Value view = memref::TransposeOp::create(
      e, aligned.getSource(),
      AffineMapAttr::get(AffineMap::getPermutationMap(order, e.getContext())));
  view = AlignedOp::create(e, view);
  e = Emitter(store);
  auto window = cast<WindowOpInterface>(*store);
  Value value =
      TransposeOp::create(e, turned, store.getValue(), ArrayRef<int64_t>{1, 0});
  StoreOp::create(e, value, view, swapLast(window.getMixedOffsets()),
                  swapLast(window.getMixedEdges()), store.getAdd())
      .setEvictAttr(store.getEvictAttr());
  store.erase();
  return true;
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

/// The view of a shared tile that holds `piece`, from `offset` along `dim`.
static Value sliceAlong(Emitter &e, Value tile, RankedTensorType piece,
                        uint64_t dim, int64_t offset) {
  SmallVector<OpFoldResult> offsets(piece.getRank(), e.getIndexAttr(0));
  offsets[dim] = e.getIndexAttr(offset);
  return SliceOp::create(e, piece.getShape(), tile, offsets);
}

static void replaceByLoad(Emitter &e, Value result, Value tile) {
  RankedTensorType type = getTileType(result);
  explainConversion(
      result.getDefiningOp(), Conversion::ThroughShared,
      "a piece starts within the elements that the threads share out");
  result.replaceAllUsesWith(fromStored(
      e, LoadOp::create(e, type.clone(getElementTypeOrSelf(tile)), tile),
      type.getElementType()));
}

/// Moves no more between threads than the part needs.
static void legalizePart(PartOp part) {
  Emitter e(part);
  Value source = part.getSource();
  int64_t dim = part.getDimAttr().getInt(),
          offset = part.getOffsetAttr().getInt();
  int64_t extent = part.getType().getDimSize(dim);
  ThreadLayout from = getThreadLayout(source.getType()),
               to = getThreadLayout(part.getType());
  if (extent > getTileType(source).getDimSize(dim))
    return convertOperand(part.getSourceMutable(), to,
                          "this op needs its operand in another");
  int64_t rest = offset % from.getPeriod(dim);
  if (!rest && from == to)
    return;
  source = takePart(e, source, dim, offset - rest, rest + extent);
  if (rest) {
    // A few lanes can hand one another all that they hold.
    ThreadLayout whole = from.removeDim(dim).insertDim(dim, 1);
    if (planConversion(source.getType(), whole) != Conversion::WithinWarps)
      return replaceByLoad(e, part,
                           sliceAlong(e, storeInShared(e, toStored(e, source)),
                                      part.getType(), dim, rest));
    source =
        takePart(e, exchange(e, source, withLayout(source.getType(), whole)),
                 dim, rest, extent);
    if (whole == to)
      return part.replaceAllUsesWith(source);
  }
  explainConversion(part, planConversion(source.getType(), to),
                    "the result's users need another");
  part.replaceAllUsesWith(exchange(e, source, part.getType()));
}

static void joinInShared(JoinOp join) {
  Emitter e(join);
  RankedTensorType type = join.getType();
  Value tile = AllocOp::create(
      e, SharedType::get(type.getShape(),
                         getStoredElement(type.getElementType())));
  int64_t offset = 0;
  for (Value source : join.getSources()) {
    Value stored = toStored(e, source);
    StoreOp::create(
        e, stored,
        sliceAlong(e, tile, getTileType(source), join.getDim(), offset));
    offset += getTileType(source).getDimSize(join.getDim());
  }
  replaceByLoad(e, join, tile);
}

/// Of the threads that hold the same elements, only the first makes the update.
static void shareOldValues(AtomicOp atomic) {
  Value old = atomic.getOld();
  if (!old || llvm::none_of(getThreadLayout(old.getType()).getDigits(),
                            std::mem_fn(&ThreadDigit::isSame)))
    return;
  auto uses = llvm::to_vector(llvm::make_pointer_range(old.getUses()));
  Emitter e(atomic);
  e.setInsertionPointAfter(atomic);
  Value shared = spreadFromOwners(e, old);
  for (OpOperand *use : uses)
    use->set(shared);
}

static void insertConversions(Operation *op, int64_t threads) {
  if (auto fold = dyn_cast<FoldOp>(op))
    return legalize(fold);
  if (auto scan = dyn_cast<ScanOp>(op))
    return legalize(scan);
  if (auto part = dyn_cast<PartOp>(op))
    return legalizePart(part);
  if (auto join = dyn_cast<JoinOp>(op);
      join && !join.isLocal(getThreadLayout(join.getType())))
    return joinInShared(join);
  if (auto atomic = dyn_cast<AtomicOp>(op))
    shareOldValues(atomic);
  if (auto reduce = dyn_cast<ReduceOp>(op))
    return legalizeReduce(reduce);
  if (auto store = dyn_cast<StoreOp>(op)) {
    if (storeUntransposed(store))
      return;
    coalesceStore(store, threads);
  }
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
  // The ops of a combiner go with their fold or scan.
  for (Operation *op : llvm::filter_to_vector(
           collectOps<Operation *>(kernel), [](Operation *op) {
             return !isa_and_present<FoldOp, ScanOp>(op->getParentOp());
           }))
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
