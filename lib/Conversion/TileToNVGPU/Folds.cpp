//===- Folds.cpp - Folds and scans within a warp --------------------------===//
//
// An index along the dimension is a number whose digits belong to registers and
// to lanes by turns. Both ops go through those from the lowest up, so the
// combiner always gets neighbouring runs of elements, the earlier first.
//
//===----------------------------------------------------------------------===//

#include "Distribute.h"
#include "TileDialect/Transforms/Tiles.h"

#include <map>

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// One value of each source, for the elements from `offset` along the
/// dimension.
struct Item {
  int64_t offset;
  Values values;
};
using Line = SmallVector<Item, 4>;

/// A digit of the lanes along the dimension. Its values are `weight` lanes
/// apart.
struct LaneDigit {
  int64_t size, stride, weight;
};

/// The combination of the elements before some place, if `exists`.
struct Prefix {
  Values values;
  Value exists;
};

class Combiner {
public:
  Combiner(const Site &site, Operation *op, ValueRange sources, int64_t dim,
           int64_t span)
      : site(site), e(site.e), region(op->getRegion(0)),
        share(sources[0].getType()), dim(dim), span(span) {
    int64_t weight = 1;
    for (ThreadDigit digit : share.layout.getSplitDigits()) {
      if (weight < kWarpThreads && digit.dim == dim && digit.stride < span)
        digits.push_back({digit.size, digit.stride, weight});
      weight *= digit.size;
    }
    llvm::sort(digits,
               [](LaneDigit a, LaneDigit b) { return a.stride < b.stride; });
    for (auto [index, element] : llvm::enumerate(share.elements)) {
      Coordinates start = element;
      start[dim] = 0;
      Item &item = lines[start].emplace_back(Item{element[dim], {}});
      for (Value source : sources)
        item.values.push_back(site[source][index]);
    }
  }

  /// Every lane gets the same bits, as they all come from one.
  Line fold(Line line, bool isOrdered) {
    int64_t folded = 0;
    for (LaneDigit digit : digits) {
      line = foldRegisters(line, isOrdered ? digit.stride : span);
      for (int64_t bit = 1; bit < digit.size; bit *= 2)
        for (Item &item : line)
          item.values = extend(item, {item.offset + bit * digit.stride,
                                      shuffle(item.values, NVVM::ShflKind::bfly,
                                              e.i32(bit * digit.weight))});
      folded |= (digit.size - 1) * digit.weight;
    }
    line = foldRegisters(line, span);
    for (Item &item : line)
      if (folded)
        item.values = shuffle(item.values, NVVM::ShflKind::idx,
                              e.both(site.cta.getLane(), ~folded));
    return line;
  }

  /// For each item, what comes before it or, if `isInclusive`, up to its end.
  /// `getCarry` gives what comes before the span that starts at an offset.
  SmallVector<Prefix> scan(const Line &line, ArrayRef<LaneDigit> lanes,
                           bool isInclusive,
                           function_ref<Prefix(int64_t)> getCarry) {
    SmallVector<Line, 0> runs =
        getRuns(line, lanes.empty() ? span : lanes[0].stride);
    Line totals;
    for (Line &run : runs) {
      scanRegisters(run);
      totals.push_back({run.front().offset, run.back().values});
    }
    SmallVector<Prefix> before, results;
    if (lanes.empty())
      before = llvm::map_to_vector(
          totals, [&](const Item &total) { return getCarry(total.offset); });
    else
      before = scanLanes(totals, lanes, getCarry);
    for (auto [run, prefix] : llvm::zip(runs, before)) {
      if (!isInclusive)
        results.push_back(prefix.values.empty()
                              ? Prefix{run[0].values, e.i1(false)}
                              : prefix);
      for (const Item &item : ArrayRef(run).drop_back(isInclusive ? 0 : 1))
        results.push_back(merge(prefix, {item.values, e.i1(true)}));
    }
    return results;
  }

  const Site &site;
  Emitter &e;
  Region &region;
  Share share;
  int64_t dim, span;
  SmallVector<LaneDigit, 2> digits;
  /// By their first element.
  std::map<Coordinates, Line> lines;

private:
  Values combine(ValueRange earlier, ValueRange later) {
    return inlineBlock(e, region,
                       llvm::to_vector(llvm::concat<Value>(earlier, later)));
  }

  Values select(Value condition, Values chosen, ValueRange otherwise) {
    for (auto [value, other] : llvm::zip(chosen, otherwise))
      value = e.select(condition, value, other);
    return chosen;
  }

  Values shuffle(Values values, NVVM::ShflKind kind, Value lane) {
    for (Value &value : values) {
      Value stored = toStored(e, value);
      Values words = shuffleWords(e, packWords(e, stored), kind, lane);
      value = fromStored(e, unpackWords(e, words, stored.getType())[0],
                         value.getType());
    }
    return values;
  }

  /// Combines `later` into `earlier`, unless it lies in the overhang.
  Values extend(const Item &earlier, const Item &later) {
    Values both = combine(earlier.values, later.values);
    if (share.shape[dim] % share.layout.getPeriod(dim) == 0)
      return both;
    return select(share.isInside(e, site.role.thread, dim, later.offset), both,
                  earlier.values);
  }

  Prefix merge(const Prefix &earlier, const Prefix &later) {
    if (earlier.values.empty() || isZeroInteger(earlier.exists))
      return later;
    Values both = select(later.exists, combine(earlier.values, later.values),
                         earlier.values);
    return {select(earlier.exists, both, later.values),
            e.either(earlier.exists, later.exists)};
  }

  static SmallVector<Line, 0> getRuns(const Line &line, int64_t length) {
    SmallVector<Line, 0> runs;
    for (const Item &item : line) {
      if (runs.empty() ||
          runs.back()[0].offset / length != item.offset / length)
        runs.emplace_back();
      runs.back().push_back(item);
    }
    return runs;
  }

  Line foldRegisters(const Line &line, int64_t length) {
    return llvm::map_to_vector<4>(getRuns(line, length), [&](Line run) {
      for (size_t step = 1; step < run.size(); step *= 2)
        for (size_t index = 0; index + step < run.size(); index += 2 * step)
          run[index].values = extend(run[index], run[index + step]);
      return run[0];
    });
  }

  /// Brent and Kung's scan. Junk in the overhang reaches only what follows it.
  void scanRegisters(Line &run) {
    auto sweep = [&](size_t first, size_t step) {
      for (size_t index = first; index < run.size(); index += 2 * step)
        run[index].values =
            combine(run[index - step].values, run[index].values);
    };
    size_t step = 1;
    for (; step < run.size(); step *= 2)
      sweep(2 * step - 1, step);
    while (step /= 2)
      sweep(3 * step - 1, step);
  }

  /// What comes before each of the totals, in the earlier lanes and beyond.
  SmallVector<Prefix> scanLanes(Line totals, ArrayRef<LaneDigit> lanes,
                                function_ref<Prefix(int64_t)> getCarry) {
    LaneDigit digit = lanes.consume_front();
    Value lane = site.cta.getLane(),
          position = e.rem(e.div(lane, digit.weight), digit.size);
    auto lookBack = [&](const Values &values, int64_t distance) {
      Value source =
          e.both(e.sub(lane, distance * digit.weight), kWarpThreads - 1);
      return Prefix{shuffle(values, NVVM::ShflKind::idx, source),
                    e.ge(position, distance)};
    };
    bool isLast =
        lanes.empty() && getRuns(totals, span).size() == totals.size();
    SmallVector<Prefix> within;
    for (Item &total : totals) {
      for (int64_t distance = 1; distance < digit.size; distance *= 2)
        total.values =
            merge(lookBack(total.values, distance), {total.values, e.i1(true)})
                .values;
      within.push_back(lookBack(total.values, 1));
      if (!isLast)
        total.values = shuffle(total.values, NVVM::ShflKind::idx,
                               e.either(lane, (digit.size - 1) * digit.weight));
    }
    SmallVector<Prefix> beyond =
        scan(totals, lanes, /*isInclusive=*/false, getCarry);
    for (auto [prefix, outer] : llvm::zip(within, beyond))
      prefix = merge(outer, prefix);
    return within;
  }
};
} // namespace

SmallVector<Values> tiles::lowerFold(const Site &site, WarpFoldOp op) {
  int64_t dim = op.getDimAttr().getInt(),
          span = op.getSpan() ? op.getSpanAttr().getInt() : INT64_MAX;
  Combiner combiner(site, op, op.getSources(), dim, span);
  Share to(op.getType(0));
  SmallVector<Values> results(op.getNumResults(), Values(to.elements.size()));
  for (const auto &[start, line] : combiner.lines) {
    for (const Item &total : combiner.fold(line, op.getSpan().has_value())) {
      Coordinates place = start;
      place[dim] = total.offset / span;
      for (auto [result, value] : llvm::zip(results, total.values))
        result[to.find(place)] = value;
    }
  }
  return results;
}

SmallVector<Values> tiles::lowerScan(const Site &site, WarpScanOp op) {
  Emitter &e = site.e;
  int64_t dim = op.getDimAttr().getInt(), span = op.getSpanAttr().getInt();
  Combiner combiner(site, op, op.getSources(), dim, span);
  SmallVector<Values> results(op.getNumResults(),
                              Values(combiner.share.elements.size()));
  for (const auto &[start, line] : combiner.lines) {
    Coordinates place = start;
    auto getCarry = [&](int64_t offset) {
      Prefix carry;
      if (op.getCarries().empty())
        return carry;
      Share carries(op.getCarries()[0].getType());
      place[dim] = offset / span;
      for (Value tile : op.getCarries())
        carry.values.push_back(site[tile][carries.find(place)]);
      carry.exists = place[dim]
                         ? e.i1(true)
                         : e.ge(carries.getBase(e, site.role.thread, dim), 1);
      return carry;
    };
    for (auto [item, prefix] :
         llvm::zip(line, combiner.scan(line, combiner.digits,
                                       !op.getExclusive(), getCarry))) {
      place[dim] = item.offset;
      for (auto [result, value] : llvm::zip(results, prefix.values))
        result[combiner.share.find(place)] = value;
    }
  }
  return results;
}
