//===- PlanWorkspace.cpp - One block for a function's temporaries ---------===//

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Transforms/Emitter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEPLANWORKSPACE
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// That of the back ends' own allocations.
constexpr int64_t kAlignment = 256;
/// More than any GPU has, and little enough that sums of it do not overflow.
constexpr int64_t kMaxBytes = int64_t{1} << 46;
/// What a dynamic size is taken for, to put buffers of like sizes together.
constexpr int64_t kTypicalSize = 1024;

namespace {
struct Temporary {
  DeviceAllocOp alloc;
  DeviceFreeOp free;
  /// Positions in the function's text.
  int64_t begin, end;
  /// Exact if its shape is static.
  int64_t bytes;
  int64_t offset = 0;

  bool meets(const Temporary &other) const {
    return begin < other.end && other.begin < end;
  }
};

class WorkspacePlanner {
public:
  explicit WorkspacePlanner(func::FuncOp function)
      : function(function), e(&function.front().front()) {}

  void run();

private:
  Value hoist(Value value);
  Value countBytes(DeviceAllocOp alloc);
  SmallVector<Temporary> findTemporaries();

  func::FuncOp function;
  /// At the function's start.
  Emitter e;
  IRMapping hoisted;
  /// The values that cannot be.
  DenseSet<Value> pinned;
};
} // namespace

/// A caller may ask for the workspace's size with no device at hand.
static bool isSafeAnywhere(Operation *op) {
  return !op->getNumRegions() && isMemoryEffectFree(op) &&
         !isa<DescribeDeviceOp>(op) &&
         (isSpeculatable(op) ||
          (isa<arith::DivUIOp, arith::CeilDivUIOp, arith::RemUIOp>(op) &&
           getKnownRange(op->getOperand(1)).min > 0));
}

/// The same value, computed at the function's start, or null.
Value WorkspacePlanner::hoist(Value value) {
  if (hoisted.contains(value))
    return hoisted.lookup(value);
  if (pinned.contains(value))
    return nullptr;
  Operation *op = value.getDefiningOp();
  if (!op)
    return value.getParentBlock() == &function.front() ? value : nullptr;
  if (!isSafeAnywhere(op) || !llvm::all_of(op->getOperands(), [&](Value input) {
        return hoist(input);
      })) {
    pinned.insert(value);
    return nullptr;
  }
  e.clone(*op, hoisted);
  return hoisted.lookup(value);
}

/// It is 0 in a branch that is not taken, and in a loop with no trips.
Value WorkspacePlanner::countBytes(DeviceAllocOp alloc) {
  Value bytes = e.index(getElementBytes(alloc.getType())),
        most = e.index(kMaxBytes);
  for (OpFoldResult size :
       getMixedValues(alloc.getType().getShape(), alloc.getDynamicSizes(), e)) {
    auto dynamic = dyn_cast<Value>(size);
    Value count = dynamic ? hoist(dynamic) : e.materialize(size);
    // Only code that is never reached may have a negative size.
    if (alloc->getParentOp() != function)
      count = e.max(count, 0);
    auto product =
        arith::MulUIExtendedOp::create(e, e.toI64(bytes), e.toI64(count));
    bytes = e.select(
        e.eq(product.getHigh(), 0),
        arith::MinUIOp::create(e, e.toIndex(product.getLow()), most), most);
  }
  for (Operation *op = alloc; op != function; op = op->getParentOp()) {
    auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
    if (Value condition = branch ? hoist(branch.getCondition()) : nullptr)
      bytes = op->getBlock() == branch.thenBlock()
                  ? e.select(condition, bytes, 0)
                  : e.select(condition, e.index(0), bytes);
    auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
    if (loop && !loop.getUnsignedCmp())
      if (Value lower = hoist(loop.getLowerBound()))
        if (Value upper = hoist(loop.getUpperBound()))
          bytes = e.select(e.lt(lower, upper), bytes, 0);
  }
  return e.mul(e.ceilDiv(bytes, kAlignment), kAlignment);
}

static int64_t estimateBytes(MemRefType type) {
  uint64_t bytes = getElementBytes(type);
  for (int64_t size : type.getShape())
    bytes = llvm::SaturatingMultiply<uint64_t>(
        bytes, ShapedType::isStatic(size) ? size : kTypicalSize);
  return llvm::alignTo(std::min<uint64_t>(bytes, kMaxBytes), kAlignment);
}

SmallVector<Temporary> WorkspacePlanner::findTemporaries() {
  DenseMap<Operation *, int64_t> positions;
  function.walk(
      [&](Operation *op) { positions.try_emplace(op, positions.size()); });
  SmallVector<Temporary> temporaries;
  for (DeviceAllocOp alloc : collectOps<DeviceAllocOp>(function)) {
    if (alloc.getAddress())
      continue;
    auto frees =
        llvm::filter_to_vector(alloc->getUsers(), llvm::IsaPred<DeviceFreeOp>);
    StringRef obstacle;
    if (frees.size() != 1 || frees[0]->getBlock() != alloc->getBlock())
      obstacle = "no 'memref.dealloc' in its own block frees it";
    else if (!function.getBody().hasOneBlock())
      obstacle = "its function has several blocks";
    else if (alloc->getParentOfType<scf::ParallelOp>() ||
             alloc->getParentOfType<scf::ForallOp>())
      obstacle = "each trip of a parallel loop needs its own";
    else if (!llvm::all_of(alloc.getDynamicSizes(),
                           [&](Value size) { return hoist(size); }))
      obstacle = "its size is not known when the call starts";
    if (!obstacle.empty()) {
      alwaysExplain(alloc, Topic::Memory,
                    "allocated on every call, and not in the workspace: " +
                        obstacle);
      continue;
    }
    temporaries.push_back({alloc, cast<DeviceFreeOp>(frees[0]),
                           positions[alloc], positions[frees[0]],
                           estimateBytes(alloc.getType())});
  }
  llvm::sort(temporaries, [](const Temporary &a, const Temporary &b) {
    return std::pair(-a.bytes, a.begin) < std::pair(-b.bytes, b.begin);
  });
  return temporaries;
}

/// Puts each, from the largest down, in the lowest gap that is free for as long
/// as it lives. Returns the bytes that they take.
static int64_t pack(ArrayRef<Temporary *> temporaries) {
  int64_t total = 0;
  for (auto [count, temporary] : llvm::enumerate(temporaries)) {
    SmallVector<std::pair<int64_t, int64_t>> taken;
    for (const Temporary *other : temporaries.take_front(count))
      if (other->meets(*temporary))
        taken.emplace_back(other->offset, other->offset + other->bytes);
    llvm::sort(taken);
    for (auto [first, end] : taken)
      if (first < temporary->offset + temporary->bytes)
        temporary->offset = std::max(temporary->offset, end);
    total = std::max(total, temporary->offset + temporary->bytes);
  }
  return total;
}

void WorkspacePlanner::run() {
  SmallVector<Temporary> temporaries = findTemporaries();
  if (temporaries.empty())
    return;
  // Those with dynamic shapes share slots, each as large as its largest.
  SmallVector<Temporary *> fixed;
  SmallVector<SmallVector<Temporary *>> slots;
  for (Temporary &temporary : temporaries) {
    if (temporary.alloc.getType().hasStaticShape()) {
      fixed.push_back(&temporary);
      continue;
    }
    auto *slot = llvm::find_if(slots, [&](ArrayRef<Temporary *> members) {
      return llvm::none_of(
          members, [&](Temporary *member) { return member->meets(temporary); });
    });
    (slot == slots.end() ? slots.emplace_back() : *slot).push_back(&temporary);
  }

  int64_t fixedBytes = pack(fixed);
  explain(function, Topic::Memory,
          llvm::formatv(
              "{0} a workspace of {1:N} bytes{2}",
              temporaries.size() == 1
                  ? "one temporary has"
                  : std::to_string(temporaries.size()) + " temporaries share",
              fixedBytes,
              slots.empty() ? "" : ", and more as each call's sizes need"),
          Verdict::Analysis);
  Value total = e.index(fixedBytes);
  SmallVector<std::pair<Temporary *, Value>> offsets;
  for (Temporary *temporary : fixed)
    offsets.emplace_back(temporary, e.index(temporary->offset));
  for (ArrayRef<Temporary *> slot : slots) {
    Value bytes = e.index(0);
    for (Temporary *temporary : slot) {
      offsets.emplace_back(temporary, total);
      bytes = e.max(bytes, countBytes(temporary->alloc));
    }
    total = e.add(total, bytes);
  }
  Value workspace = BorrowWorkspaceOp::create(e, e.getIndexType(), total);
  for (auto [temporary, offset] : offsets)
    temporary->alloc.getAddressMutable().assign(e.add(workspace, offset));
  for (Temporary &temporary : temporaries)
    temporary.free.erase();
  e.setInsertionPoint(function.front().getTerminator());
  ReturnWorkspaceOp::create(e, workspace);
}

namespace {
struct PlanWorkspace : tiles::impl::TilePlanWorkspaceBase<PlanWorkspace> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (containsOp<DeviceAllocOp>(function))
        WorkspacePlanner(function).run();
  }
};
} // namespace
