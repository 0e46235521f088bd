//===- ThreadLayouts.cpp - Choosing the layouts of register tiles ---------===//
//
// Values that elementwise ops or control flow tie together form a class, which
// has one layout. An op's `LayoutOpInterface` links classes. Layouts start at
// the gemms and spread along the links; what they do not reach is coalesced,
// the largest tiles first. There is no search, and no choice is undone.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Analysis/Walks.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Layout/Shuffle.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Planning/SplitPlan.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/EquivalenceClasses.h"

#include <set>

using namespace mlir;
using namespace mlir::tiles;

static ArrayRef<int64_t> getShape(Value value) {
  return cast<ShapedType>(value.getType()).getShape();
}

ThreadLayout tiles::getCoalescedLayout(Type tile, int64_t threads,
                                       int64_t minor) {
  return ThreadLayout::getBlocked(cast<ShapedType>(tile).getShape(), threads,
                                  kVectorBytes / getElementBytes(tile), minor);
}

std::optional<ThreadLayout> tiles::getNeededLayout(OpOperand &use) {
  auto op = dyn_cast<LayoutOpInterface>(use.getOwner());
  if (!op || !isRegisters(use.get()) || op.sharesLayout(use))
    return std::nullopt;
  if (isa<CopyOp, HeldOp>(op)) {
    int64_t threads = getThreadLayout(use.get().getType()).getThreadCount();
    return op.getNativeLayout(threads).value_or(
        ThreadLayout(ThreadDigit{threads}));
  }
  return op.inferOperandLayout(use,
                               getThreadLayout(op.getMainTile().getType()));
}

Conversion tiles::planConversion(Type tile, const ThreadLayout &layout) {
  ThreadLayout from = getThreadLayout(tile);
  if (from == layout)
    return Conversion::None;
  auto type = cast<RankedTensorType>(tile);
  if (!isStorableElement(type.getElementType()))
    return Conversion::ThroughShared;
  // Shared memory takes a store and a load for each word, and barriers.
  constexpr int64_t kShufflesPerWord = 2, kShufflesPerBarrier = 8;
  int64_t bytes = getElementBytes(type);
  int64_t words =
      llvm::divideCeilSigned(layout.getElementCount(type.getShape()) * bytes,
                             std::max(bytes, kRegisterBytes));
  std::optional<ShufflePlan> plan =
      ShufflePlan::get(from, layout, type.getShape(), bytes);
  return plan && plan->countShuffles() <=
                     kShufflesPerWord * words + kShufflesPerBarrier
             ? Conversion::WithinWarps
             : Conversion::ThroughShared;
}

std::optional<bool> tiles::hasThreadLayouts(KernelOp kernel) {
  std::optional<bool> found;
  kernel.walk([&](Operation *op) {
    for (Value value : llvm::make_filter_range(op->getResults(), isRegisters))
      found = isa_and_nonnull<ThreadLayoutAttr>(
          cast<RankedTensorType>(value.getType()).getEncoding());
    return found ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}

/// The neighbours that a thread should hold. Where rows may start anywhere,
/// each access moves less than a vector, and only short runs let a warp's
/// coalesce. Aligned rows set no limit, and give `kVectorBytes`, which is the
/// longest run of any type.
static int64_t getAlignedRun(const Window &window) {
  for (int64_t bytes = kVectorBytes; bytes > window.elementBytes; bytes /= 2) {
    Conditions conditions = window.getVectorConditions(bytes);
    if (!window.simplify(conditions) &&
        llvm::none_of(conditions, [](Condition condition) {
          return condition.kind == Condition::StrideAligned;
        }))
      return bytes == kVectorBytes ? kVectorBytes : bytes / window.elementBytes;
  }
  return 1;
}

/// Whether a tile is another under a shape that puts strided elements in
/// groups. The other is the one that memory sees, and should choose for both.
static bool isGrouped(Value value) {
  if (value.getDefiningOp<JoinOp>())
    return llvm::all_of(value.getUsers(), llvm::IsaPred<ReshapeOp>);
  return value.getDefiningOp<ReshapeOp>() &&
         llvm::all_of(value.getUsers(), llvm::IsaPred<PartOp, JoinOp>);
}

namespace {
class Inference {
public:
  explicit Inference(KernelOp kernel)
      : kernel(kernel), threads(kernel.getTeamThreads()) {}

  LogicalResult run() {
    if (kernel
            .walk<WalkOrder::PreOrder>(
                [&](Operation *op) -> WalkResult { return visit(op); })
            .wasInterrupted())
      return failure();
    for (auto [position, link] : llvm::enumerate(links))
      for (Value end : {link.use->get(), link.op.getMainTile()})
        linksOf[classes.getLeaderValue(end)].push_back(position);
    // mma.sync can also work in the layout of a wgmma that shares its
    // accumulator, so that chooses first.
    for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
      if (Operation *branch = getSoloBranch(gemm))
        offerWholeRows(gemm, branch);
      offer(gemm, gemm.getNativeLayout(threads));
    }
    if (needsWholeRows())
      for (MmaOp mma : collectOps<MmaOp>(kernel))
        if (isLeadingGemm(mma))
          offer(mma, getMmaLayout(getShape(mma), threads, /*wholeRows=*/true));
    for (LayoutOpInterface op : collectOps<LayoutOpInterface>(kernel))
      if (isRegisters(op.getMainTile()))
        offer(op.getMainTile(), op.getNativeLayout(threads));
    spread();
    // An operand keeps the layout of what it is made from, if it has one by
    // now.
    for (auto [op, use] : nativeLinks)
      offer(use->get(), op.inferOperandLayout(*use, *find(op.getMainTile())));
    spread();

    sortByLargest(values, [](Value value) {
      return std::tuple(computeProduct(getShape(value)), !isGrouped(value),
                        getShape(value).size());
    });
    for (Value value : values) {
      if (find(value))
        continue;
      offer(value, chooseFreely(value));
      spread();
    }
    for (Value value : values)
      setLayout(value, *find(value));
    return success();
  }

private:
  /// An operand whose layout is related to that of its op's main tile.
  struct Link {
    LayoutOpInterface op;
    OpOperand *use;
  };

  void tie(Value a, Value b) {
    if (isRegisters(a) && isRegisters(b))
      classes.unionSets(a, b);
  }

  LogicalResult visit(Operation *op) {
    auto add = [&](ValueRange range) {
      for (Value value : llvm::make_filter_range(range, isRegisters)) {
        values.push_back(value);
        classes.insert(value);
      }
    };
    add(op->getResults());
    for (Region &region : op->getRegions())
      if (!region.empty())
        add(region.getArguments());
    if (isa<RegionBranchOpInterface>(op)) {
      forEachForwarding(
          op, [&](OpOperand &use, Value input) { tie(input, use.get()); });
      return success();
    }
    if (isa<FoldOp, ScanOp, AtomicOp>(op)) {
      for (Value result : op->getResults())
        tie(cast<LayoutOpInterface>(op).getMainTile(), result);
      if (isa<FoldOp>(op))
        for (Value source : op->getOperands())
          tie(op->getOperand(0), source);
    }
    auto relation = dyn_cast<LayoutOpInterface>(op);
    for (OpOperand &use : op->getOpOperands()) {
      if (!isRegisters(use.get()) || isa<RegionBranchTerminatorOpInterface>(op))
        continue;
      if (op->hasTrait<OpTrait::Elementwise>()) {
        for (Value result : op->getResults())
          tie(result, use.get());
      } else if (!relation) {
        return op->emitOpError(
            "does not say how the layouts of its tiles relate");
      } else if (relation.sharesLayout(use)) {
        tie(relation.getMainTile(), use.get());
      } else if (use.get() != relation.getMainTile()) {
        (relation.getNativeLayout(threads) ? nativeLinks : links)
            .push_back({relation, &use});
      }
    }
    return success();
  }

  /// With `mma.sync`, square parts of a sum take the fewest loads. But warps
  /// that lie side by side would each need all of an A that is computed, and
  /// would have to meet to reduce a row, or to cut it.
  bool needsWholeRows() const {
    DenseSet<Value> sums;
    for (MmaOp mma : collectOps<MmaOp>(kernel)) {
      if (!isLeadingGemm(mma))
        continue;
      Operation *a = mma.getA().getDefiningOp();
      while (isa_and_present<TransposeOp>(a))
        a = a->getOperand(0).getDefiningOp();
      if (!isa_and_present<LoadOp>(a))
        return true;
      sums.insert(classes.getLeaderValue(mma));
    }
    return llvm::any_of(values, [&](Value value) {
      return sums.contains(classes.getLeaderValue(value)) &&
             llvm::any_of(
                 value.getUsers(),
                 llvm::IsaPred<ReduceOp, FoldOp, ScanOp, PartOp, JoinOp>);
    });
  }

  /// The tiles of a gemm that one warpgroup does alone have whole rows in each.
  void offerWholeRows(GemmOp gemm, Operation *branch) {
    ArrayRef<int64_t> shape = gemm.getType().getShape();
    ThreadLayout whole =
        WarpgroupGrid::get(shape, threads)->replicate().getAccumulatorLayout();
    branch->walk([&](Operation *op) {
      for (Value value : llvm::make_filter_range(op->getResults(), isRegisters))
        if (getShape(value) == shape)
          offer(value, whole);
    });
  }

  std::optional<ThreadLayout> find(Value value) const {
    auto found = layouts.find(classes.getLeaderValue(value));
    return found == layouts.end() ? std::nullopt : std::optional(found->second);
  }

  void offer(Value value, const std::optional<ThreadLayout> &layout) {
    Value leader = classes.getLeaderValue(value);
    if (!layout || !layouts.try_emplace(leader, *layout).second)
      return;
    for (size_t link : linksOf.lookup(leader)) {
      forwards.insert(link);
      backwards.insert(link);
    }
  }

  /// Sweeps forwards through the program and then backwards, until nothing
  /// changes.
  void spread() {
    while (!forwards.empty() || !backwards.empty()) {
      while (!forwards.empty()) {
        auto [op, use] = links[forwards.extract(forwards.begin()).value()];
        if (std::optional<ThreadLayout> layout = find(use->get()))
          offer(op.getMainTile(), op.inferMainLayout(*use, *layout));
      }
      while (!backwards.empty()) {
        auto [op, use] =
            links[backwards.extract(std::prev(backwards.end())).value()];
        if (std::optional<ThreadLayout> layout = find(op.getMainTile()))
          offer(use->get(), op.inferOperandLayout(*use, *layout));
      }
    }
  }

  /// A second dimension along which a class, or its transpose, moves to or from
  /// global memory in vectors. A class that is combined along one has none.
  std::optional<int64_t> findOtherMinor(Value value,
                                        std::optional<int64_t> minor) const {
    std::optional<int64_t> other;
    auto visit = [&](Value tile, ArrayRef<int64_t> dims) {
      for (Value member : classes.members(tile)) {
        SmallVector<Operation *> ops(member.getUsers());
        ops.push_back(member.getDefiningOp());
        for (Operation *op : ops) {
          if (!isa_and_present<LoadOp, StoreOp>(op))
            continue;
          auto access = cast<WindowOpInterface>(op);
          if (access.getMovedTile() != member ||
              !isa<MemRefType>(access.getMemory().getType()))
            continue;
          Window window(access);
          if (std::optional<int64_t> dim = window.getTileMinor();
              dim && dims[*dim] != minor &&
              getAlignedRun(window) == kVectorBytes)
            other = dims[*dim];
        }
      }
    };
    visit(value, llvm::to_vector(llvm::seq<int64_t>(getShape(value).size())));
    for (size_t link : linksOf.lookup(classes.getLeaderValue(value))) {
      Operation *op = LayoutOpInterface(links[link].op);
      if (isa<ReduceOp, FoldOp, ScanOp>(op))
        return std::nullopt;
      if (auto turn = dyn_cast<TransposeOp>(op);
          turn && classes.isEquivalent(turn.getSource(), value))
        visit(turn, turn.getPermutation());
    }
    return minor ? other : std::nullopt;
  }

  /// A layout for a class that nothing dictates: one that suits a smaller tile
  /// that it is linked to, if that costs no registers, or else a coalesced one.
  ThreadLayout chooseFreely(Value value) const {
    ArrayRef<int64_t> shape = getShape(value);
    Type narrowest;
    std::optional<int64_t> minor;
    int64_t alignedRun = kVectorBytes;
    bool startsAnywhere = false;
    for (Value member : classes.members(value)) {
      SmallVector<Operation *> ops(member.getUsers());
      ops.insert(ops.begin(), member.getDefiningOp());
      for (Operation *op : ops) {
        auto access = dyn_cast_or_null<WindowOpInterface>(op);
        if (!access || access.getMovedTile() != member)
          continue;
        if (!narrowest ||
            getElementBytes(member.getType()) < getElementBytes(narrowest))
          narrowest = member.getType();
        if (minor || !isa<MemRefType>(access.getMemory().getType()))
          continue;
        Window window(access);
        minor = window.getTileMinor();
        if (minor)
          alignedRun = getAlignedRun(window);
        startsAnywhere = alignedRun < kVectorBytes && window.fillsDenseRows();
      }
    }
    auto getBlocked = [&](ArrayRef<int64_t> extents) {
      int64_t run = kVectorBytes /
                    getElementBytes(narrowest ? narrowest : value.getType());
      return ThreadLayout::getBlocked(extents, threads,
                                      std::min(run, alignedRun),
                                      minor.value_or(shape.size() - 1));
    };
    if (std::optional<int64_t> other = findOtherMinor(value, minor);
        other && alignedRun == kVectorBytes)
      if (auto crossed = ThreadLayout::getCrossed(
              shape, threads, kVectorBytes / getElementBytes(narrowest), *minor,
              *other))
        return *crossed;
    ThreadLayout coalesced = getBlocked(shape);
    for (size_t link : linksOf.lookup(classes.getLeaderValue(value))) {
      auto [op, use] = links[link];
      // A thread may as well hold all that it would otherwise have to fetch
      // from other warps.
      if (isa<ReduceOp, FoldOp>(op) &&
          classes.isEquivalent(use->get(), value)) {
        SmallVector<int64_t> rest(shape);
        int64_t dim = op->getAttrOfType<IntegerAttr>("dim").getInt();
        rest[dim] = 1;
        if (ThreadLayout across = getBlocked(rest);
            minor && *minor != dim &&
            2 * across.getRun(*minor, shape[*minor]) >=
                coalesced.getRun(*minor, shape[*minor]) &&
            across.getElementCount(shape) <= coalesced.getElementCount(shape))
          return across;
      }
      if (!isa<PartOp, JoinOp>(op) || op.inferOperandLayout(*use, coalesced))
        continue;
      constexpr int64_t kFewElements = 8;
      // The threads that cover one piece may cover the others too.
      ThreadLayout ofPiece =
          getBlocked(getShape(isa<PartOp>(op) ? op.getMainTile() : use->get()));
      if (op.inferOperandLayout(*use, ofPiece) &&
          ofPiece.getElementCount(shape) <=
              std::max(coalesced.getElementCount(shape), kFewElements))
        return ofPiece;
    }
    for (size_t link : linksOf.lookup(classes.getLeaderValue(value))) {
      Operation *op = LayoutOpInterface(links[link].op);
      if (!isa<BroadcastOp, ReduceOp>(op) || minor)
        continue;
      Value source = op->getOperand(0), result = op->getResult(0);
      auto [wide, narrow] = isa<ReduceOp>(op) ? std::pair(source, result)
                                              : std::pair(result, source);
      std::optional<ThreadLayout> known = find(narrow);
      if (!known || !classes.isEquivalent(wide, value))
        continue;
      int64_t dim = op->getAttrOfType<IntegerAttr>("dim").getInt();
      ThreadLayout widened = known->insertDim(dim, shape[dim]);
      if (widened.getElementCount(shape) <= coalesced.getElementCount(shape))
        return widened;
    }
    // A warp can then store whole sectors of a row that starts anywhere.
    return startsAnywhere ? coalesced.groupByWarp(*minor, shape[*minor])
                          : coalesced;
  }

  static void setLayout(Value value, const ThreadLayout &layout) {
    RankedTensorType type = withLayout(value.getType(), layout);
    value.setType(type);
    if (auto constant = value.getDefiningOp<arith::ConstantOp>())
      constant.setValueAttr(
          cast<DenseElementsAttr>(constant.getValue()).reshape(type));
  }

  KernelOp kernel;
  int64_t threads;
  SmallVector<Value> values;
  /// Those of ops that have a native layout are kept apart.
  SmallVector<Link> links, nativeLinks;
  /// Positions in `links`, by the leader of either class.
  DenseMap<Value, SmallVector<size_t, 2>> linksOf;
  /// The links that touch a class which has had its layout since they were
  /// tried.
  std::set<size_t> forwards, backwards;
  llvm::EquivalenceClasses<Value> classes;
  DenseMap<Value, ThreadLayout> layouts;
};
} // namespace

LogicalResult tiles::assignThreadLayouts(KernelOp kernel) {
  return Inference(kernel).run();
}
