//===- CutLaunches.cpp - Splits that combine through global memory --------===//

#include "../Splits.h"
#include "TileDialect/IR/HostOps.h"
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
  Values counts;
  for (auto [bound, step] :
       llvm::zip(launch.getMixedBounds(), launch.getMixedSteps())) {
    Value size = e.max(e.materialize(bound), 0);
    counts.push_back(e.ceilDiv(size, e.max(e.materialize(step), 1)));
  }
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

  // The parts are the fastest digit of the last dimension.
  SmallVector<OpFoldResult> bounds = launch.getMixedBounds(),
                            steps = launch.getMixedSteps();
  bounds.resize(std::max<size_t>(bounds.size(), 1));
  steps.resize(bounds.size());
  bounds.back() = counts.empty() ? parts : e.mul(counts.back(), parts);
  steps.back() = e.getIndexAttr(1);
  auto first = LaunchOp::create(e, bounds, steps);
  for (NamedAttribute attribute : launch->getAttrs())
    if (llvm::is_contained(KernelOp::getAttributeNames(),
                           attribute.getName().getValue()))
      first->setAttr(attribute.getName(), attribute.getValue());
  e.setInsertionPointToStart(first.getBody());
  Values point(first.getBody()->getArguments());
  Value part = e.rem(point.back(), parts), number = e.div(point.back(), parts);
  point.resize(launch.getRank());
  if (!point.empty())
    point.back() = e.mul(number, e.materialize(launch.getMixedSteps().back()));
  IRMapping mapping;
  mapping.map(launch.getBody()->getArguments(), point);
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
  split.replaceAllUsesWith(combineInLoop(e, split, [&](Value peer) {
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
  }));
  split.erase();
  e.setInsertionPointAfter(launch);
  for (Value temporary : temporaries)
    memref::DeallocOp::create(e, temporary);
  // The schedule was meant for the work of the parts.
  for (StringRef name : KernelOp::getAttributeNames())
    if (name != launch.getDependentLaunchAttrName())
      launch->removeAttr(name);
}

namespace {
struct CutLaunchesPass : tiles::impl::TileCutLaunchesBase<CutLaunchesPass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<GpuTarget> target =
        parseTarget(UnknownLoc::get(&getContext()), arch, /*sms=*/0);
    if (failed(target))
      return signalPassFailure();
    int64_t most = target->hasClusters ? kMaxClusterBlocks : 1;
    for (LaunchOp launch : collectOps<LaunchOp>(getOperation())) {
      SmallVector<SplitOp> splits = collectOps<SplitOp>(launch);
      if (splits.size() == 1 &&
          getConstantIntValue(splits[0].getMixedRange().back())
                  .value_or(INT64_MAX) > most &&
          canCut(launch, splits[0]))
        cut(launch, splits[0]);
    }
  }
};
} // namespace
