//===- ThreadLayouts.cpp - Choosing the layouts of register tiles ---------===//
//
// Values that elementwise ops or control flow tie together form a class, which
// has one layout. Ops that change a shape link two classes. Layouts start at
// the gemms and spread along the links; what they do not reach is coalesced,
// the largest tiles first. There is no search, and no choice is undone.
//
//===----------------------------------------------------------------------===//

#include "Layouts.h"
#include "TileDialect/Analysis/GemmPlan.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace mlir::tiles;

static bool isRegisters(Value value) {
  return isa<RankedTensorType>(value.getType());
}

static ArrayRef<int64_t> getShape(Value value) {
  return cast<ShapedType>(value.getType()).getShape();
}

ThreadLayout tiles::getCoalescedLayout(Type tile, int64_t threads,
                                       int64_t minor) {
  return ThreadLayout::getBlocked(cast<ShapedType>(tile).getShape(), threads,
                                  kVectorBytes / getElementBytes(tile), minor);
}

/// The layout that the source of `op` needs for its result to have `layout`.
static std::optional<ThreadLayout> mapBackward(Operation *op,
                                               ThreadLayout layout) {
  if (auto broadcast = dyn_cast<BroadcastOp>(op))
    return layout.removeDim(broadcast.getDim());
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return layout.permute(invertPermutationVector(transpose.getPermutation()));
  if (isa<ReshapeOp>(op))
    return layout.reshape(getShape(op->getResult(0)),
                          getShape(op->getOperand(0)));
  // What is left is a load or a store through rows.
  for (int64_t dim =
           getShape(cast<WindowOpInterface>(op).getMovedTile()).size();
       --dim > 0;)
    layout = layout.removeDim(dim);
  return layout;
}

static std::optional<ThreadLayout> mapForward(Operation *op,
                                              const ThreadLayout &layout) {
  if (auto reduce = dyn_cast<ReduceOp>(op))
    return layout.removeDim(reduce.getDim());
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return layout.permute(transpose.getPermutation());
  if (isa<ReshapeOp>(op))
    return layout.reshape(getShape(op->getOperand(0)),
                          getShape(op->getResult(0)));
  return std::nullopt;
}

static Value getRows(Operation *op) {
  if (auto load = dyn_cast<LoadOp>(op))
    return load.getRows();
  auto store = dyn_cast<StoreOp>(op);
  return store ? store.getRows() : Value();
}

static ThreadLayout getOperandLayout(GemmOp gemm, int64_t threads) {
  return WarpgroupGrid::get(gemm.getType().getShape(), threads)
      ->getOperandLayout(getElementTypeOrSelf(gemm.getA()));
}

std::optional<ThreadLayout> tiles::getNeededLayout(OpOperand &use,
                                                   int64_t threads) {
  Operation *op = use.getOwner();
  if (auto gemm = dyn_cast<GemmOp>(op); gemm && &use == &gemm.getAMutable())
    return getOperandLayout(gemm, threads);
  if (auto mma = dyn_cast<MmaOp>(op); mma && &use != &mma.getAccMutable())
    return getMmaOperandLayout(getThreadLayout(mma.getType()),
                               getElementTypeOrSelf(use.get()),
                               &use == &mma.getBMutable());
  if (isa<BroadcastOp, TransposeOp, ReshapeOp>(op))
    return mapBackward(op, getThreadLayout(op->getResultTypes()[0]));
  if (use.get() == getRows(op) && use.getOperandNumber() > 0)
    return mapBackward(
        op,
        getThreadLayout(cast<WindowOpInterface>(op).getMovedTile().getType()));
  return std::nullopt;
}

namespace {
class Inference {
public:
  explicit Inference(KernelOp kernel)
      : kernel(kernel), threads(kernel.getTeamThreads()) {
    kernel.walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op); });
  }

  void run() {
    SmallVector<GemmOp> gemms = collectOps<GemmOp>(kernel);
    for (GemmOp gemm : gemms)
      offer(gemm, WarpgroupGrid::get(gemm.getType().getShape(), threads)
                      ->getAccumulatorLayout());
    // mma.sync can also work in the layout of a wgmma that shares its
    // accumulator.
    SmallVector<MmaOp> mmas = collectOps<MmaOp>(kernel);
    for (MmaOp mma : mmas)
      offer(mma, getMmaLayout(mma.getType().getShape(), threads));
    spread();
    for (MmaOp mma : mmas)
      for (auto [operand, isB] :
           {std::pair(mma.getA(), false), std::pair(mma.getB(), true)})
        offer(operand,
              getMmaOperandLayout(*find(mma),
                                  operand.getType().getElementType(), isB));
    for (GemmOp gemm : gemms)
      if (isRegisters(gemm.getA()))
        offer(gemm.getA(), getOperandLayout(gemm, threads));
    spread();

    sortByLargest(values, [](Value value) {
      return std::pair(computeProduct(getShape(value)), getShape(value).size());
    });
    for (Value value : values) {
      if (find(value))
        continue;
      offer(value, chooseFreely(value));
      spread();
    }
    for (Value value : values)
      setLayout(value, *find(value));
  }

private:
  /// An op that ties the layouts of two tiles of different shapes.
  struct Link {
    Operation *op;
    Value source;
    Value result;
  };

  void tie(Value a, Value b) {
    if (isRegisters(a) && isRegisters(b))
      classes.unionSets(a, b);
  }

  void visit(Operation *op) {
    auto add = [&](ValueRange range) {
      for (Value value : llvm::make_filter_range(range, isRegisters)) {
        values.push_back(value);
        classes.insert(value);
      }
    };
    add(op->getResults());
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
      add(loop.getRegionIterArgs());
      for (auto [init, argument, yielded, result] :
           llvm::zip(loop.getInits(), loop.getRegionIterArgs(),
                     loop.getYieldedValues(), op->getResults()))
        for (Value other : std::array<Value, 3>{init, argument, yielded})
          tie(result, other);
    } else if (isa<scf::YieldOp>(op) && isa<scf::IfOp>(op->getParentOp())) {
      for (auto [yielded, result] :
           llvm::zip(op->getOperands(), op->getParentOp()->getResults()))
        tie(yielded, result);
    } else if (auto gemm = dyn_cast<GemmOp>(op)) {
      tie(gemm, gemm.getAcc());
    } else if (auto mma = dyn_cast<MmaOp>(op)) {
      tie(mma, mma.getAcc());
    } else if (Value rows = getRows(op)) {
      links.push_back({op, rows, cast<WindowOpInterface>(op).getMovedTile()});
    } else if (isa<ReduceOp, BroadcastOp, TransposeOp, ReshapeOp>(op)) {
      if (isRegisters(op->getResult(0)))
        links.push_back({op, op->getOperand(0), op->getResult(0)});
    } else if (op->hasTrait<OpTrait::Elementwise>()) {
      for (Value other :
           llvm::concat<Value>(op->getOperands(), op->getResults()))
        tie(op->getResult(0), other);
    }
  }

  std::optional<ThreadLayout> find(Value value) const {
    auto found = layouts.find(classes.getLeaderValue(value));
    return found == layouts.end() ? std::nullopt : std::optional(found->second);
  }

  bool offer(Value value, const std::optional<ThreadLayout> &layout) {
    return layout &&
           layouts.try_emplace(classes.getLeaderValue(value), *layout).second;
  }

  void spread() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto [op, source, result] : links)
        if (std::optional<ThreadLayout> layout = find(source))
          changed |= offer(result, mapForward(op, *layout));
      for (auto [op, source, result] : llvm::reverse(links))
        if (std::optional<ThreadLayout> layout = find(result);
            layout && !isa<ReduceOp>(op))
          changed |= offer(source, mapBackward(op, *layout));
    }
  }

  /// A layout for a class that nothing dictates: one that suits a smaller tile
  /// that it is linked to, if that costs no registers, or else a coalesced one.
  ThreadLayout chooseFreely(Value value) const {
    ArrayRef<int64_t> shape = getShape(value);
    Type narrowest;
    std::optional<int64_t> minor;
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
        if (!minor && isa<MemRefType>(access.getMemory().getType()))
          minor = Window(access).getTileMinor();
      }
    }
    ThreadLayout coalesced =
        getCoalescedLayout(narrowest ? narrowest : value.getType(), threads,
                           minor.value_or(shape.size() - 1));
    for (auto [op, source, result] : links) {
      if (!isa<BroadcastOp, ReduceOp>(op) || minor)
        continue;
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
    return coalesced;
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
  SmallVector<Link> links;
  llvm::EquivalenceClasses<Value> classes;
  DenseMap<Value, ThreadLayout> layouts;
};
} // namespace

void tiles::assignThreadLayouts(KernelOp kernel) { Inference(kernel).run(); }
