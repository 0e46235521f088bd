//===- Repeats.cpp - Compiling a repeated launch once ---------------------===//

#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEFOLDREPEATS
#define GEN_PASS_DEF_TILEUNFOLDREPEATS
#include "TileDialect/Conversion/TileToNVGPU/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Fewer take too little time to be worth their remarks.
constexpr size_t kMinRepeats = 4;

static llvm::SetVector<Value> getInputs(Operation *op) {
  llvm::SetVector<Value> inputs(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

namespace {
/// Pairs the values of one launch with another's. Passes look at how the host
/// got each value, so all of that must be alike too.
class Matcher {
public:
  bool match(LaunchOp first, LaunchOp second);

  /// The launch's own inputs, and the values that no pure op gives.
  llvm::MapVector<Value, Value> given;

private:
  bool pair(Value first, Value second);
  bool matchOps(Operation *first, Operation *second);
  bool matchSources(Value first, Value second);

  DenseMap<Value, Value> pairs;
  /// Two memrefs that are apart in one launch must be so in the other.
  DenseSet<Value> takenMemrefs;
  SmallVector<Value> pending;
};
} // namespace

bool Matcher::pair(Value first, Value second) {
  auto [known, isNew] = pairs.try_emplace(first, second);
  if (!isNew)
    return known->second == second;
  pending.push_back(first);
  return first.getType() == second.getType() &&
         (!isa<BaseMemRefType>(first.getType()) ||
          takenMemrefs.insert(second).second);
}

static SmallVector<Value> listOperands(Operation *root) {
  SmallVector<Value> operands;
  root->walk(
      [&](Operation *op) { llvm::append_range(operands, op->getOperands()); });
  return operands;
}

bool Matcher::matchOps(Operation *first, Operation *second) {
  // Upstream asks about no operand that both have, so they are paired here.
  DenseMap<Value, Value> inner;
  if (!OperationEquivalence::isEquivalentTo(
          first, second, OperationEquivalence::ignoreValueEquivalence,
          [&](Value a, Value b) { inner[a] = b; },
          OperationEquivalence::IgnoreLocations))
    return false;
  auto isInside = [](Operation *op, Value value) {
    return op->isAncestor(value.getParentBlock()->getParentOp());
  };
  for (auto [a, b] : llvm::zip_equal(listOperands(first), listOperands(second)))
    if (isInside(first, a) != isInside(second, b) ||
        !(isInside(first, a) ? first == second || inner.lookup(a) == b
                             : pair(a, b)))
      return false;
  return true;
}

bool Matcher::matchSources(Value first, Value second) {
  Operation *op = first.getDefiningOp(), *other = second.getDefiningOp();
  if (!op || !isMemoryEffectFree(op))
    given[first] = second;
  if (!op || !other) {
    auto a = dyn_cast<BlockArgument>(first),
         b = dyn_cast<BlockArgument>(second);
    if (!a || !b || a.getOwner() != b.getOwner())
      return false;
    auto function = dyn_cast<FunctionOpInterface>(a.getOwner()->getParentOp());
    auto getBounds = [&](BlockArgument argument) {
      return function.getArgAttr(argument.getArgNumber(),
                                 TileDialect::kBoundsAttr);
    };
    return a == b || (function && a.getOwner()->isEntryBlock() &&
                      getBounds(a) == getBounds(b));
  }
  if (isa<DeviceConstantOp>(op))
    return isa<DeviceConstantOp>(other);
  if (!isMemoryEffectFree(op) && !isa<DeviceAllocOp>(op) && op != other)
    return false;
  return cast<OpResult>(first).getResultNumber() ==
             cast<OpResult>(second).getResultNumber() &&
         matchOps(op, other);
}

bool Matcher::match(LaunchOp first, LaunchOp second) {
  if (!matchOps(first, second))
    return false;
  for (Value input : getInputs(first))
    given[input] = pairs.lookup(input);
  while (!pending.empty())
    if (Value value = pending.pop_back_val();
        !matchSources(value, pairs.lookup(value)))
      return false;
  return true;
}

static void foldRepeats(FunctionOpInterface function) {
  struct Family {
    SmallVector<LaunchOp> launches;
    /// For each but the first, its values by the first one's.
    SmallVector<llvm::MapVector<Value, Value>, 0> values = {};
  };
  llvm::MapVector<llvm::hash_code, SmallVector<Family, 1>> families;
  for (LaunchOp launch : collectOps<LaunchOp>(function)) {
    if (launch->getParentOfType<RepeatedOp>())
      return;
    SmallVector<Family, 1> &alike = families[hashStructure(launch.getRegion())];
    auto join = [&](Family &family) {
      Matcher matcher;
      if (!matcher.match(family.launches.front(), launch))
        return false;
      family.launches.push_back(launch);
      family.values.push_back(std::move(matcher.given));
      return true;
    };
    if (llvm::none_of(alike, join))
      alike.push_back({{launch}});
  }

  int64_t number = 0;
  for (SmallVector<Family, 1> &alike : llvm::make_second_range(families)) {
    for (Family &family : alike) {
      if (family.launches.size() < kMinRepeats)
        continue;
      auto replace = [&](LaunchOp launch, ValueRange values) {
        OpBuilder builder(launch);
        return &RepeatedOp::create(builder, launch.getLoc(), number, values)
                    .getRegion()
                    .emplaceBlock();
      };
      auto ours =
          llvm::to_vector(llvm::make_first_range(family.values.front()));
      for (auto [launch, theirs] :
           llvm::zip(llvm::drop_begin(family.launches), family.values)) {
        replace(launch,
                llvm::map_to_vector(ours, [&, &theirs = theirs](Value value) {
                  return theirs.lookup(value);
                }));
        launch.erase();
      }
      LaunchOp first = family.launches.front();
      Block *body = replace(first, ours);
      first->moveBefore(body, body->end());
      ++number;
    }
  }
}

/// Copies `op`, after whatever it needs that `values` lacks.
static void copyWithInputs(OpBuilder &builder, Operation *op,
                           IRMapping &values) {
  for (Value input : getInputs(op))
    if (!values.contains(input) && input.getDefiningOp())
      copyWithInputs(builder, input.getDefiningOp(), values);
  builder.clone(*op, values);
}

static LogicalResult unfoldRepeats(FunctionOpInterface function) {
  SmallVector<RepeatedOp> ops = collectOps<RepeatedOp>(function);
  DenseMap<uint64_t, RepeatedOp> firsts;
  for (RepeatedOp op : ops) {
    RepeatedOp first = firsts.try_emplace(op.getNumber(), op).first->second;
    if (op != first &&
        (!op.getBody()->empty() ||
         !llvm::equal(first->getOperandTypes(), op->getOperandTypes())))
      return op.emitOpError(
          "needs no body, and values of the first one's types");
    if (op == first)
      continue;
    IRMapping values;
    values.map(first.getValues(), op.getValues());
    OpBuilder builder(op);
    for (Operation &step : *first.getBody())
      copyWithInputs(builder, &step, values);
  }
  for (RepeatedOp op : ops) {
    op->getBlock()->getOperations().splice(op->getIterator(),
                                           op.getBody()->getOperations());
    op.erase();
  }
  return success();
}

namespace {
struct FoldRepeatsPass : tiles::impl::TileFoldRepeatsBase<FoldRepeatsPass> {
  void runOnOperation() override {
    getOperation().walk([](FunctionOpInterface function) {
      if (!wantsExplanations(function))
        foldRepeats(function);
    });
  }
};

struct UnfoldRepeatsPass
    : tiles::impl::TileUnfoldRepeatsBase<UnfoldRepeatsPass> {
  void runOnOperation() override {
    getOperation().walk([&](FunctionOpInterface function) {
      if (failed(unfoldRepeats(function)))
        signalPassFailure();
    });
  }
};
} // namespace
