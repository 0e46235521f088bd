//===- LegalizeFolds.cpp - Folds and scans that cross warps ---------------===//
//
// Each warp combines its own runs of the dimension. The runs' totals pass
// through shared memory to the lanes of every warp, which combine them in turn.
//
//===----------------------------------------------------------------------===//

#include "Exchange.h"
#include "TileDialect/Transforms/KernelPass.h"

using namespace mlir;
using namespace mlir::tiles;

using Values = SmallVector<Value>;

namespace {
class Combining {
public:
  Combining(Operation *op, int64_t dim) : e(op), op(op), dim(dim) {}

  /// The stride of the first digit of the warps along the dimension, if any.
  std::optional<int64_t> getWarpSpan(Value tile) const {
    std::optional<int64_t> span;
    int64_t below = 1;
    for (ThreadDigit digit : getThreadLayout(tile.getType()).getSplitDigits())
      if ((below *= digit.size) > kWarpThreads && digit.dim == dim)
        span = std::min(span.value_or(digit.stride), digit.stride);
    return span;
  }

  /// A span that holds all of the dimension, and its overhang.
  int64_t getWholeSpan(Value tile) const {
    int64_t period = getThreadLayout(tile.getType()).getPeriod(dim);
    return llvm::divideCeilSigned(getTileType(tile).getDimSize(dim), period) *
           period;
  }

  /// The total of each run of `span` elements.
  Values foldRuns(ValueRange sources, int64_t span) {
    SmallVector<ThreadDigit> digits =
        getThreadLayout(sources[0].getType()).getSplitDigits();
    for (ThreadDigit &digit : digits)
      if (digit.dim == dim)
        digit = digit.stride < span
                    ? ThreadDigit{digit.size}
                    : ThreadDigit{digit.size, dim, digit.stride / span};
    return fold(
        sources,
        llvm::divideCeilSigned(getTileType(sources[0]).getDimSize(dim), span),
        ThreadLayout(digits), e.getI64IntegerAttr(span));
  }

  /// The total of all that each warp holds.
  Values foldWarps(ValueRange sources) {
    SmallVector<ThreadDigit> digits =
        getThreadLayout(sources[0].getType()).getSplitDigits();
    SmallVector<ThreadDigit *> warps;
    int64_t below = 1;
    for (ThreadDigit &digit : digits) {
      if ((below *= digit.size) <= kWarpThreads && digit.dim == dim)
        digit = {digit.size};
      else if (digit.dim == dim)
        warps.push_back(&digit);
    }
    llvm::sort(warps, [](auto *a, auto *b) { return a->stride < b->stride; });
    // The warps that lie wholly in the overhang come last, and are left out.
    SmallVector<int64_t> starts = {0};
    for (ThreadDigit *digit : warps) {
      auto count = static_cast<int64_t>(starts.size());
      for (int64_t next = count; next < count * digit->size; ++next)
        starts.push_back(starts[next - count] + digit->stride);
      digit->stride = count;
    }
    int64_t extent = getTileType(sources[0]).getDimSize(dim);
    return fold(
        sources,
        llvm::count_if(starts, [&](int64_t start) { return start < extent; }),
        ThreadLayout(digits), nullptr);
  }

  /// Gives every warp all of the totals, along its lanes if they are many.
  Values collect(ValueRange totals) {
    constexpr int64_t kFewTotals = 4;
    int64_t extent = getTileType(totals[0]).getDimSize(dim), below = 1,
            covered = 1;
    SmallVector<ThreadDigit> digits;
    for (ThreadDigit digit :
         getThreadLayout(totals[0].getType()).getSplitDigits()) {
      bool isFree = digit.isSame() || digit.dim == dim;
      if ((below *= digit.size) <= kWarpThreads && isFree &&
          extent > kFewTotals)
        for (; digit.size > 1 && covered < extent;
             digit.size /= 2, covered *= 2)
          digits.push_back({2, dim, covered});
      digits.push_back(isFree ? ThreadDigit{digit.size} : digit);
    }
    explain(
        op, Topic::Layouts,
        llvm::formatv(
            "combined {0} partial results of its warps through shared memory",
            extent));
    return exchange(e, totals, ThreadLayout(digits));
  }

  Values scanRuns(ValueRange sources, ValueRange carries, int64_t span,
                  bool isExclusive) {
    return withCombiner(WarpScanOp::create(e, sources.getTypes(), sources,
                                           carries, dim, span, isExclusive));
  }

  Emitter e;

private:
  Values fold(ValueRange sources, int64_t extent, const ThreadLayout &layout,
              IntegerAttr span) {
    SmallVector<Type> types;
    for (Value source : sources)
      types.push_back(
          withLayout(withExtent(getTileType(source), dim, extent), layout));
    return withCombiner(WarpFoldOp::create(e, types, sources, dim, span));
  }

  Values withCombiner(Operation *step) const {
    IRMapping mapping;
    op->getRegion(0).cloneInto(&step->getRegion(0), mapping);
    return step->getResults();
  }

  Operation *op;
  int64_t dim;
};
} // namespace

void tiles::legalize(FoldOp fold) {
  int64_t dim = fold.getDimAttr().getInt();
  Combining steps(fold, dim);
  Values values = fold.getSources();
  std::optional<int64_t> span = steps.getWarpSpan(values[0]);
  if (fold.getCommutative())
    values = steps.foldWarps(values);
  else
    values =
        steps.foldRuns(values, span.value_or(steps.getWholeSpan(values[0])));
  if (span) {
    values = steps.collect(values);
    values = steps.foldRuns(values, steps.getWholeSpan(values[0]));
  }
  ThreadLayout natural = getThreadLayout(values[0].getType()).removeDim(dim);
  for (auto [value, type] : llvm::zip(values, fold.getResultTypes()))
    value = ReshapeOp::create(steps.e, withLayout(type, natural), value);
  ThreadLayout wanted = getThreadLayout(fold.getType(0));
  if (wanted != natural)
    explainConversion(fold, planConversion(values[0].getType(), wanted),
                      "the result's users need another");
  fold.replaceAllUsesWith(exchange(steps.e, values, wanted));
  fold.erase();
}

void tiles::legalize(ScanOp scan) {
  Combining steps(scan, scan.getDimAttr().getInt());
  ValueRange sources = scan.getSources();
  std::optional<int64_t> span = steps.getWarpSpan(sources[0]);
  Values carries;
  if (span) {
    carries = steps.foldRuns(sources, *span);
    ThreadLayout layout = getThreadLayout(carries[0].getType());
    carries = steps.collect(carries);
    carries = steps.scanRuns(carries, {}, steps.getWholeSpan(carries[0]),
                             /*isExclusive=*/true);
    carries = exchange(steps.e, carries, layout);
  }
  scan.replaceAllUsesWith(steps.scanRuns(
      sources, carries, span.value_or(steps.getWholeSpan(sources[0])),
      /*isExclusive=*/false));
  scan.erase();
}
