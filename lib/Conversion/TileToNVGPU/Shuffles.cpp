//===- Shuffles.cpp - Changing a layout within each warp ------------------===//

#include "Distribute.h"
#include "TileDialect/Layout/Shuffle.h"
#include <map>
#include <set>

using namespace mlir;
using namespace mlir::tiles;

namespace {
class ShuffleLowering {
public:
  ShuffleLowering(const Site &site, ShuffleOp op)
      : e(site.e), lane(site.cta.getLane()), inputs(site[op.getSource()]),
        element(op.getType().getElementType()),
        plan(*ShufflePlan::get(getThreadLayout(op.getSource().getType()),
                               getThreadLayout(op.getType()),
                               op.getType().getShape(),
                               getElementBytes(op.getType()))),
        runType(e.getIntegerType(plan.runLength *
                                 element.getIntOrFloatBitWidth())) {}

  Values run() {
    Values results;
    for (const ShufflePlan::Source &source : plan.sources) {
      Value chosen;
      for (int64_t run :
           std::set<int64_t>(source.run.begin(), source.run.end())) {
        Value candidate =
            fetch(source.lane, run / plan.runsPerWord)[run % plan.runsPerWord];
        chosen =
            chosen
                ? e.select(isAmong(source.run,
                                   [&](int64_t other) { return other == run; }),
                           candidate, chosen)
                : candidate;
      }
      results.append(unpackWords(e, packWords(e, chosen), element));
    }
    return results;
  }

private:
  /// Whether this lane's entry of a table meets a condition.
  Value isAmong(const ShufflePlan::PerLane &table,
                function_ref<bool(int64_t)> holds) {
    uint32_t mask = 0;
    for (auto [position, entry] : llvm::enumerate(table))
      mask |= uint32_t{holds(entry)} << position;
    Value &bit = bits[mask];
    if (!bit)
      bit = e.eq(
          e.both(e.shiftRight(e.i32(static_cast<int32_t>(mask)), lane), 1), 1);
    return bit;
  }

  Value lookUp(const ShufflePlan::PerLane &table) {
    Value &entry = entries[table];
    if (entry)
      return entry;
    entry = e.i32(0);
    for (int64_t bit = 1; bit < kWarpThreads; bit *= 2)
      entry = e.either(
          e.select(
              isAmong(table, [&](int64_t other) { return (other & bit) != 0; }),
              e.i32(bit), 0),
          entry);
    return entry;
  }

  /// The runs in a word of the lanes that `table` names.
  ArrayRef<Value> fetch(const ShufflePlan::PerLane &table, int64_t word) {
    Values &runs = fetched[{table, word}];
    if (runs.empty()) {
      size_t length = plan.runLength * plan.runsPerWord;
      Values words = packWords(e, inputs.slice(word * length, length));
      if (!ShufflePlan::staysInLane(table))
        words = shuffleWords(e, words, NVVM::ShflKind::idx, lookUp(table));
      runs = unpackWords(e, words, runType);
    }
    return runs;
  }

  Emitter &e;
  Value lane;
  ArrayRef<Value> inputs;
  Type element;
  ShufflePlan plan;
  Type runType;
  std::map<uint32_t, Value> bits;
  std::map<ShufflePlan::PerLane, Value> entries;
  std::map<std::pair<ShufflePlan::PerLane, int64_t>, Values> fetched;
};
} // namespace

Values tiles::lowerShuffle(const Site &site, ShuffleOp op) {
  return ShuffleLowering(site, op).run();
}
