//===- CutLaunches.cpp - Splits that combine through global memory --------===//

#include "../Splits.h"
#include "FinerLaunch.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILECUTLAUNCHES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Whether two launches can do the work of `launch`, each with all that comes
/// before `split`.
static bool canCut(LaunchOp launch, SplitOp split) {
  if (split->getParentOp() != launch || writesOuterTile(split) ||
      containsOp<TmaStoreOp>(launch))
    return false;
  if (auto parts = dyn_cast<Value>(split.getMixedRange().back());
      parts && !isDefinedOutside(parts, launch) && !getConstantIntValue(parts))
    return false;
  SmallVector<MemoryAccess> own = getGlobalAccesses(split);
  return std::none_of(
      launch.getBody()->begin(), split->getIterator(), [&](Operation &op) {
        SmallVector<MemoryAccess> accesses = getGlobalAccesses(&op);
        return conflict(accesses, accesses) || conflict(accesses, own) ||
               llvm::any_of(accesses, std::mem_fn(&MemoryAccess::isAtomic));
      });
}

/// The number of each of a point's coordinates.
static SmallVector<OpFoldResult> locate(Emitter &e, LaunchOp launch,
                                        ValueRange point) {
  SmallVector<OpFoldResult> numbers;
  for (auto [index, step] : llvm::zip(point, launch.getMixedSteps()))
    numbers.push_back(e.div(index, e.materialize(step)));
  return numbers;
}

static SmallVector<OpFoldResult> getWindow(Emitter &e, Value temporary,
                                           SmallVector<OpFoldResult> point,
                                           Value part) {
  point.push_back(part);
  point.resize(cast<MemRefType>(temporary.getType()).getRank(),
               e.getIndexAttr(0));
  return point;
}

static void cut(LaunchOp launch, SplitOp split) {
  explain(split, Topic::Schedules,
          "its parts run as points of a launch of their own, and a second "
          "combines them");
  Emitter e(launch);
  OpFoldResult given = split.getMixedRange().back();
  Value parts = getConstantIntValue(given)
                    ? e.index(*getConstantIntValue(given))
                    : cast<Value>(given);
  if (getKnownRange(parts).min < 1)
    RequireOp::create(e, e.ge(parts, 1),
                      "the number of a split's parts is not positive");
  Values counts = countPoints(e, launch);
  Values temporaries;
  for (Type type : split.getResultTypes()) {
    SmallVector<OpFoldResult> sizes = getAsOpFoldResult(counts);
    sizes.push_back(getAsOpFoldResult(parts));
    auto tile = dyn_cast<ShapedType>(type);
    sizes.append(getAsIndexOpFoldResult(
        e.getContext(), tile ? tile.getShape() : ArrayRef<int64_t>{1}));
    temporaries.push_back(memref::AllocOp::create(
        e, sizes, getStoredElement(getElementTypeOrSelf(type))));
  }

  IRMapping mapping;
  Value part = startFinerLaunch(e, launch, parts, mapping);
  Values point =
      llvm::map_to_vector(launch.getBody()->getArguments(),
                          [&](Value index) { return mapping.lookup(index); });
  for (Operation &op :
       llvm::make_range(launch.getBody()->begin(), split->getIterator()))
    e.clone(op, mapping);
  OwningOpRef<SplitOp> copy = cast<SplitOp>(split->clone(mapping));
  for (auto [result, temporary] :
       llvm::zip(emitPart(e, *copy, part), temporaries))
    StoreOp::create(e, toTile(e, result), temporary,
                    getWindow(e, temporary, locate(e, launch, point), part));

  e.setInsertionPoint(split);
  SmallVector<OpFoldResult> own =
      locate(e, launch, launch.getBody()->getArguments());
  auto loadPart = [&](Value peer) {
    Values values;
    for (auto [temporary, type] :
         llvm::zip(temporaries, split.getResultTypes())) {
      auto memory = cast<MemRefType>(temporary.getType());
      auto tile =
          RankedTensorType::get(memory.getShape().drop_front(own.size() + 1),
                                memory.getElementType());
      values.push_back(
          fromTile(e,
                   LoadOp::create(e, tile, temporary,
                                  getWindow(e, temporary, own, peer)),
                   type));
    }
    return values;
  };
  // Each load waits for L2, so several start together if they are small.
  constexpr int64_t kBatch = 8;
  RowDivision rows = planRows(launch, split);
  split.replaceAllUsesWith(
      combineInLoop(e, split, loadPart, rows.isSmall ? kBatch : 1));
  split.erase();
  e.setInsertionPointAfter(launch);
  for (Value temporary : temporaries)
    memref::DeallocOp::create(e, temporary);
  // The schedule was meant for the work of the parts.
  for (StringRef name : KernelOp::getAttributeNames())
    if (name != launch.getDependentLaunchAttrName())
      launch->removeAttr(name);
  divideRows(launch, rows);
}

/// Adds the constants up to `most` that `parts` is selected from.
static void collectChoices(Value parts, int64_t most,
                           llvm::SmallSetVector<int64_t, 2> &choices) {
  if (std::optional<int64_t> count = getConstantIntValue(parts);
      count && *count > 0 && *count <= most)
    choices.insert(*count);
  if (auto select = parts.getDefiningOp<arith::SelectOp>())
    for (Value side : {select.getTrueValue(), select.getFalseValue()})
      collectChoices(side, most, choices);
}

/// A call that asks for one of those needs no second launch, so it gets a copy
/// of the first with that number in it.
static void spareSecondLaunch(LaunchOp launch, SplitOp split, int64_t most) {
  auto parts = dyn_cast<Value>(split.getMixedRange().back());
  llvm::SmallSetVector<int64_t, 2> choices;
  if (parts)
    collectChoices(parts, most, choices);
  for (int64_t count : choices) {
    Emitter e(launch);
    IRMapping mapping;
    mapping.map(parts, e.index(count));
    auto branch =
        scf::IfOp::create(e, e.eq(parts, count), /*withElseRegion=*/true);
    e.setInsertionPointToStart(branch.thenBlock());
    e.clone(*launch, mapping);
    launch->moveBefore(branch.elseYield());
  }
}

/// The most parts that a cluster can run. Its first block needs an inbox for
/// their results, which must leave a pipeline two stages.
static int64_t countClusterParts(LaunchOp launch, SplitOp split,
                                 const GpuTarget &target) {
  constexpr int64_t kStages = 2, kBarrierBytes = 1 << 10;
  int64_t bytes = estimateAllocated(launch, kStages) + countSentBytes(split) +
                  kBarrierBytes;
  return target.hasClusters && bytes <= target.maxSharedBytes
             ? kMaxClusterBlocks
             : 1;
}

namespace {
struct CutLaunchesPass : tiles::impl::TileCutLaunchesBase<CutLaunchesPass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<GpuTarget> target =
        parseTarget(UnknownLoc::get(&getContext()), arch, /*sms=*/0);
    if (failed(target))
      return signalPassFailure();
    for (LaunchOp launch : collectOps<LaunchOp>(getOperation())) {
      SmallVector<SplitOp> splits = collectOps<SplitOp>(launch);
      if (splits.size() != 1)
        continue;
      int64_t most = countClusterParts(launch, splits[0], *target);
      if (getConstantIntValue(splits[0].getMixedRange().back())
                  .value_or(INT64_MAX) > most &&
          canCut(launch, splits[0])) {
        spareSecondLaunch(launch, splits[0], most);
        cut(launch, splits[0]);
      }
    }
  }
};
} // namespace
