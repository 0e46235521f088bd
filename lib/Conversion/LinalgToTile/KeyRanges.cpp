//===- KeyRanges.cpp - The keys that a tile of rows must visit ------------===//
//
// Where a mask's fill is finite, a row that has nothing better weighs the
// hidden keys too. So a tile skips those only if each of its rows has a better
// key. Padding lies at one end, so it tries the first and the last that they
// share.
//
//===----------------------------------------------------------------------===//

#include "KeyRanges.h"

#include "TileEmitter.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;
using arith::CmpIPredicate;

namespace {
struct RangeEmitter {
  Value get(Expr value, Expr loop, OpFoldResult place);
  KeyBounds getBounds(int64_t first, int64_t count, bool isSeenByAll);
  int64_t countRowsWithCommonKey(int64_t rows) const;
  Value emitProbes(KeyBounds common);

  Host &host;
  const Chain &chain;
  const KeyRange &range;
  const Offsets &offsets;
  IndexBuilder &math = host.math;
};
} // namespace

Value RangeEmitter::get(Expr value, Expr loop, OpFoldResult place) {
  return TileEmitter(host, {}, offsets).moveTo(loop, place).get(value, {});
}

/// The keys that all, or any, of some of the tile's rows see.
KeyBounds RangeEmitter::getBounds(int64_t first, int64_t count,
                                  bool isSeenByAll) {
  KeyBounds bounds = {math.get(0), host.getExtent(chain.key)};
  for (const Index &guard : range.guards) {
    bool grows = guard.getCoefficient(chain.row).getConstant() > 0;
    OpFoldResult row =
        math.add(offsets.at(chain.row),
                 math.get(first + (grows == isSeenByAll ? 0 : count - 1)));
    if (isSeenByAll)
      row = math.create<arith::MinSIOp>(row,
                                        host.get(chain.row->getExtent() - 1));
    Index key = guard.getCoefficient(chain.key) * Index::of(chain.key);
    Index edge = key.getAtom() ? key - guard : guard - key + 1;
    Value place = get(host.pool.getValue(edge), chain.row, row);
    if (key.getAtom())
      bounds.begin = math.create<arith::MaxSIOp>(bounds.begin, place);
    else
      bounds.end = math.create<arith::MinSIOp>(bounds.end, place);
  }
  return bounds;
}

/// In a narrow window, only a few rows in a row share a key.
int64_t RangeEmitter::countRowsWithCommonKey(int64_t rows) const {
  constexpr int64_t kFewest = 16;
  for (const Index &lower : range.guards)
    for (const Index &upper : range.guards)
      while (rows > kFewest && rows % 2 == 0 &&
             (lower + upper).getConstant().value_or(rows) < rows - 1)
        rows /= 2;
  return rows;
}

Value RangeEmitter::emitProbes(KeyBounds common) {
  ImplicitLocOpBuilder &builder = host.builder;
  auto branch = scf::IfOp::create(
      builder, builder.getI1Type(),
      math.compare(CmpIPredicate::slt, common.begin, common.end),
      /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  Expr isGood = host.pool.compare(
      builder.getAttr<arith::CmpFPredicateAttr>(arith::CmpFPredicate::OGT),
      range.probe, host.pool.getFloat(range.probe->type, range.ceiling / 2));
  Value first = get(isGood, chain.key, common.begin);
  Value last = get(isGood, chain.key, math.add(common.end, math.get(-1)));
  scf::YieldOp::create(builder,
                       builder.createOrFold<arith::OrIOp>(first, last));
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, Value(arith::ConstantOp::create(
                                    builder, builder.getBoolAttr(false))));
  return branch.getResult(0);
}

KeyBounds tiles::emitKeyRange(Host &host, const Chain &chain,
                              const KeyRange &range, const ChainTiling &tiling,
                              const Offsets &offsets) {
  RangeEmitter emitter = {host, chain, range, offsets};
  IndexBuilder &math = host.math;
  OpFoldResult all = host.getExtent(chain.key), step = math.get(tiling.keys);
  auto [begin, end] = emitter.getBounds(0, tiling.rows, /*isSeenByAll=*/false);
  if (!isZeroInteger(begin)) {
    begin = math.create<arith::MinSIOp>(begin, all);
    begin = math.multiply(math.create<arith::DivUIOp>(begin, step), step);
  }
  int64_t count = emitter.countRowsWithCommonKey(tiling.rows);
  for (int64_t first = 0; range.probe && first < tiling.rows; first += count) {
    Value isSafe = emitter.emitProbes(
        emitter.getBounds(first, count, /*isSeenByAll=*/true));
    begin = math.select(isSafe, begin, math.get(0));
    end = math.select(isSafe, end, all);
  }
  return {begin, end};
}
