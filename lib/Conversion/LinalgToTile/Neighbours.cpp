//===- Neighbours.cpp - Launches that overlap -----------------------------===//
//
// A launch that starts the next one hides that one's start-up. But the next
// blocks then go to whichever SMs come free, far from those whose tiles they
// share. So it pays only if the first is soon over on all SMs, and the second
// is not long either.
//
//===----------------------------------------------------------------------===//

#include "Neighbours.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/IR/Remarks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tiles;

/// The most work for each SM, in cycles, of the first launch and of the second.
constexpr double kFirstCycles = 10000, kSecondCycles = 40000;

/// The most, as far as is known.
static double getSpan(OpFoldResult lower, OpFoldResult upper) {
  auto end = dyn_cast<Value>(upper);
  if (auto least = end ? end.getDefiningOp<arith::MinSIOp>() : nullptr)
    return std::min(getSpan(lower, least.getLhs()),
                    getSpan(lower, least.getRhs()));
  LinearForm span = LinearForm::get(upper);
  if (span.add(LinearForm::get(lower), -1) && span.terms.empty())
    return static_cast<double>(span.constant);
  return static_cast<double>(getKnownRange(upper).max) -
         static_cast<double>(getKnownRange(lower).min);
}

static double countTrips(double span, OpFoldResult step) {
  return std::ceil(std::max(span, 0.0) /
                   static_cast<double>(getConstantIntValue(step).value_or(1)));
}

static double countRuns(Operation *op, LaunchOp launch) {
  double runs = 1;
  for (op = op->getParentOp(); op != launch; op = op->getParentOp())
    if (isa<scf::ForOp, PipelineOp>(op)) {
      Induction loop = *getInduction(op->getRegion(0).getArgument(0));
      runs *= countTrips(getSpan(loop.lower, loop.upper), loop.step);
    }
  return runs;
}

/// What a point takes of an SM's memory traffic or its tensor cores, whichever
/// is more.
static double estimatePoint(LaunchOp launch, const SmRates &rates) {
  double traffic = 1, products = 0;
  launch.walk([&](WindowOpInterface op) {
    if (isa<MemRefType>(op.getMemory().getType()))
      traffic += countRuns(op, launch) *
                 static_cast<double>(getTileBytes(op.getMovedTile().getType()));
  });
  launch.walk([&](GemmOp op) {
    products +=
        countRuns(op, launch) *
        static_cast<double>(op.getType().getNumElements() * op.getDepth() *
                            getElementBytes(op.getFactorType()));
  });
  return std::max(traffic / static_cast<double>(rates.globalBytes),
                  products / static_cast<double>(rates.tensorBytes));
}

/// With 1 for each extent that only the call knows.
static double countLeastPoints(LaunchOp launch) {
  double points = 1;
  for (auto [bound, step] :
       llvm::zip_equal(launch.getMixedBounds(), launch.getMixedSteps()))
    points *= countTrips(
        static_cast<double>(getConstantIntValue(bound).value_or(1)), step);
  return points;
}

static bool hasStaticGrid(LaunchOp launch) {
  return launch.getBounds().empty();
}

/// The points that the GPU gets through in `cycles`.
static double countPointsWithin(double cycles, LaunchOp launch,
                                const GpuTarget &target) {
  return std::floor(cycles * static_cast<double>(target.sms) /
                    estimatePoint(launch, target.rates));
}

/// Returns whether it does so in every call.
static bool startNextIfShort(LaunchOp launch, ArrayRef<LaunchOp> next,
                             const GpuTarget &target) {
  double most = countPointsWithin(kFirstCycles, launch, target);
  for (LaunchOp other : next) {
    if (countLeastPoints(other) >
        countPointsWithin(kSecondCycles, other, target))
      return false;
    if (hasStaticGrid(other))
      continue;
    // Only a first grid that is small shows that the call's sizes are.
    if (hasStaticGrid(launch))
      return false;
    most = std::min(most, static_cast<double>(target.sms));
  }
  if (countLeastPoints(launch) > most)
    return false;
  auto points = static_cast<int64_t>(most);
  launch->setDiscardableAttr(TileDialect::kStartsNextAttr,
                             Builder(launch).getI64IntegerAttr(points));
  explain(launch, Topic::Linalg,
          hasStaticGrid(launch)
              ? "this launch is short, so it starts the next one"
              : llvm::formatv("with up to {0} points this launch is short, so "
                              "it starts the next one",
                              points)
                    .str());
  return hasStaticGrid(launch);
}

void tiles::overlapNeighbours(llvm::iterator_range<Block::iterator> ops,
                              const GpuTarget &target) {
  // A call runs only one of the launches within a branch.
  SmallVector<SmallVector<LaunchOp>> steps;
  for (Operation &op : ops)
    if (containsOp<LaunchOp>(&op))
      steps.push_back(collectOps<LaunchOp>(&op));
  for (auto [step, next] : llvm::zip(steps, llvm::drop_begin(steps))) {
    bool isAlways = true;
    for (LaunchOp launch : step)
      isAlways &= startNextIfShort(launch, next, target);
    for (LaunchOp launch : next)
      if (isAlways && containsOp<CopyOp>(launch))
        launch->setDiscardableAttr(TileDialect::kStartsEarlyAttr,
                                   UnitAttr::get(launch.getContext()));
  }
}
