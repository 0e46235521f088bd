//===- Neighbours.cpp - Launches that overlap -----------------------------===//
//
// A launch that starts the next one hides that one's start-up. But the next
// blocks then go to whichever SMs come free, far from those whose tiles they
// share. So it pays only after a launch that is soon over on all SMs.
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

/// A launch is short if its work takes each SM no longer than this.
constexpr double kShortCycles = 10000;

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

/// Returns whether it does so in every call.
static bool startNextIfShort(LaunchOp launch, const GpuTarget &target) {
  double most = std::floor(kShortCycles * static_cast<double>(target.sms) /
                           estimatePoint(launch, target.rates));
  double leastPoints = 1;
  for (auto [bound, step] :
       llvm::zip_equal(launch.getMixedBounds(), launch.getMixedSteps()))
    leastPoints *= countTrips(
        static_cast<double>(getConstantIntValue(bound).value_or(1)), step);
  if (leastPoints > most)
    return false;
  launch->setDiscardableAttr(
      TileDialect::kStartsNextAttr,
      Builder(launch).getI64IntegerAttr(static_cast<int64_t>(most)));
  bool isAlways = launch.getBounds().empty();
  explain(launch, Topic::Linalg,
          isAlways ? "this launch is short, so it starts the next one"
                   : llvm::formatv("with up to {0} points this launch is "
                                   "short, so it starts the next one",
                                   static_cast<int64_t>(most))
                         .str());
  return isAlways;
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
      isAlways &= startNextIfShort(launch, target);
    for (LaunchOp launch : next)
      if (isAlways && containsOp<CopyOp>(launch))
        launch->setDiscardableAttr(TileDialect::kStartsEarlyAttr,
                                   UnitAttr::get(launch.getContext()));
  }
}
