//===- GridOrder.cpp - The order in which blocks take points --------------===//

#include "GridOrder.h"

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/WindowEmitter.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::tiles;

Divisor::Divisor(Emitter &host, Value divisor) : value(host.max(divisor, 1)) {
  // With 2^l >= d, the multiplier 2^(30 + l) / d + 1 is exact for 30 bits.
  Value wide = host.toI64(value);
  Value zeros = host.createOrFold<math::CountLeadingZerosOp>(host.sub(wide, 1));
  Value bits = host.sub(host.i64(kPointBits + 64), zeros);
  multiplier = host.toI32(
      host.add(host.div(host.shiftLeft(host.i64(1), bits), wide), 1));
  shift = host.toI32(bits);
}

std::pair<Value, Value> Divisor::divide(Emitter &e, Value number) const {
  auto widen = [&](Value word) {
    return e.createOrFold<arith::ExtUIOp>(e.getI64Type(), word);
  };
  Value quotient;
  if (getConstantIntValue(value)) {
    quotient = e.div(number, value);
  } else {
    Value product = widen(number);
    product = e.mul(product, widen(multiplier));
    quotient = e.toI32(e.shiftRight(product, widen(shift)));
  }
  return {quotient, e.sub(number, e.mul(quotient, value))};
}

/// The last loop of which one bound moves along the last dimension, or null.
static scf::ForOp findUnevenLoop(GridOp grid) {
  for (scf::ForOp loop : collectOpsBackwards<scf::ForOp>(grid))
    if (ValueRange point = grid.getBody()->getArguments();
        !point.empty() && dependsOn(loop.getUpperBound(), point.back()) !=
                              dependsOn(loop.getLowerBound(), point.back()))
      return loop;
  return nullptr;
}

/// Whether every store's dense run goes on in the next row of the grid, and not
/// in the next column. Memory minds scattered writes more than scattered reads.
static bool writesDownColumns(GridOp grid) {
  ValueRange point = grid.getBody()->getArguments().take_back(2);
  auto stores =
      llvm::filter_to_vector(collectOps<StoreOp>(grid), [](StoreOp op) {
        return isa<MemRefType>(op.getMemory().getType());
      });
  return !stores.empty() && collectLeadingGemms(grid).empty() &&
         llvm::all_of(stores, [&](StoreOp store) {
           Window window(store);
           auto start = window.getTileMinor() && window.tileRank > 1
                            ? dyn_cast<Value>(window.offsets[*window.minor])
                            : nullptr;
           return start && dependsOn(start, point[0]) &&
                  !dependsOn(start, point[1]);
         });
}

/// The rows that run together. If some loads are the same along the last
/// dimension and others along the one before, a wave of blocks reads least when
/// it covers a square. But if all that the columns read stays in L2 anyway, a
/// flatter wave is better, since it writes longer runs.
static Value chooseGroup(Emitter &e, KernelOp kernel) {
  if (kernel.getGroup())
    return e.i32(static_cast<int64_t>(*kernel.getGroup()));
  // The producer's, if there is one.
  SmallVector<GridOp> grids = collectOps<GridOp>(kernel);
  GridOp grid = grids[grids.size() > 1 ? 1 : 0];
  std::array<double, 2> bytes = {0, 0};
  llvm::SetVector<Value> readByColumns;
  for (AsyncLoadOp load : collectOps<AsyncLoadOp>(grid)) {
    std::array<bool, 2> varies = {false, false};
    for (auto [flag, index] :
         llvm::zip(varies, grid.getBody()->getArguments().take_back(2)))
      flag = llvm::any_of(load.getOffsets(), [index = index](Value offset) {
        return dependsOn(offset, index);
      });
    if (varies[0] == varies[1])
      continue;
    bytes[varies[1]] +=
        static_cast<double>(getTileBytes(load.getTile().getType()));
    if (varies[1])
      readByColumns.insert(load.getMemory());
  }
  if (bytes[0] == 0 || bytes[1] == 0)
    return e.i32(writesDownColumns(getGrid(kernel)) ? kMaxPoints - 1 : 1);

  constexpr int64_t kCachedBytes = 10 << 20, kFlatGroup = 4;
  int64_t square =
      int64_t{1} << std::lround(std::log2(
          std::max(1.0, std::sqrt(static_cast<double>(kernel.getTarget().sms) *
                                  bytes[1] / bytes[0]))));
  Value span = e.index(0);
  for (Value memref : readByColumns) {
    Window window(memref);
    span = e.add(span, WindowEmitter(e, window).getSpan());
  }
  return e.select(e.lt(span, kCachedBytes), e.i32(std::min(square, kFlatGroup)),
                  square);
}

GridOrder::GridOrder(KernelOp kernel) {
  GridOp grid = getGrid(kernel);
  unsigned rank = grid.getRank();
  cluster = kernel.getCluster()
                ? extractFromIntegerArrayAttr<int64_t>(*kernel.getCluster())
                : SmallVector<int64_t>(rank, 1);
  if (scf::ForOp loop = findUnevenLoop(grid); loop && cluster.back() == 1) {
    reversed =
        dependsOn(loop.getUpperBound(), grid.getBody()->getArguments().back());
    folded = kernel.getPersistent() == true && kernel.getTeamCount() == 1;
  }

  // Counts saturate, so that their product cannot wrap round.
  Emitter e(kernel);
  Value product = e.index(1);
  SmallVector<Value> units;
  for (auto [dim, bound, step] :
       llvm::enumerate(grid.getMixedBounds(), grid.getMixedSteps())) {
    Value count = e.max(e.materialize(bound), 0);
    count = e.min(e.ceilDiv(count, e.max(e.materialize(step), 1)), kMaxPoints);
    Value along =
        e.ceilDiv(count, folded && dim + 1 == rank ? 2 : cluster[dim]);
    Value fits = e.lt(count, kMaxPoints);
    product =
        e.min(e.mul(product, e.select(fits, along, kMaxPoints)), kMaxPoints);
    points.push_back(e.toI32(count));
    units.push_back(e.toI32(along));
  }
  Value fits = e.lt(product, kMaxPoints);
  if (getConstantIntValue(fits).value_or(0) == 0)
    RequireOp::create(e, fits, "a grid has 2^30 points or more");
  total = e.toI32(product);
  if (rank >= 2)
    planBands(e, kernel, units[rank - 2], units[rank - 1]);
  if (folded && kernel.getClusterSize() == 1 &&
      (!height || isOneInteger(height))) {
    blocks = kernel.getTarget().sms * kernel.getResident().value_or(1);
    planTail(e, units.back());
    product = e.toIndex(total);
  }
  kernel.getClustersMutable().assign(product);
}

void GridOrder::planBands(Emitter &e, KernelOp kernel, Value rows,
                          Value columns) {
  height = e.ceilDiv(chooseGroup(e, kernel), cluster[cluster.size() - 2]);
  if (!isOneInteger(height))
    height = e.min(height, e.max(rows, 1));
  Value rest = e.rem(rows, height);
  lastBand = e.sub(rows, rest);
  if (points.size() == 3)
    plane = Divisor(e, e.mul(rows, columns));
  band = Divisor(e, e.mul(height, columns));
  fullColumn = Divisor(e, height);
  lastColumn = Divisor(e, rest);
}

SmallVector<Value> GridOrder::locate(Emitter &e, Value unit) const {
  if (points.size() < 2)
    return SmallVector<Value>(points.size(), unit);
  SmallVector<Value> coordinates;
  if (points.size() == 3)
    std::tie(coordinates.emplace_back(), unit) = plane.divide(e, unit);
  auto [number, within] = band.divide(e, unit);
  Value firstRow = e.mul(number, height);
  auto [column, row] = fullColumn.divide(e, within);
  if (!isOneInteger(height)) {
    auto [shortColumn, shortRow] = lastColumn.divide(e, within);
    Value isFull = e.lt(firstRow, lastBand);
    column = e.select(isFull, column, shortColumn);
    row = e.select(isFull, row, shortRow);
  }
  coordinates.append({e.add(firstRow, row), column});
  return coordinates;
}

void GridOrder::planTail(Emitter &e, Value unitsInRow) {
  constexpr int64_t kLongestRow = 1 << 20;
  rowUnits = e.max(unitsInRow, 1);
  // The last whole wave joins in, unless the one after it is nearly whole too.
  Value rest = e.rem(total, blocks);
  Value pays = e.both(e.below(e.sub(rest, 1), blocks - blocks / 8),
                      e.lt(rowUnits, kLongestRow));
  Value rows =
      e.select(pays, e.ceilDiv(e.min(total, e.add(rest, blocks)), rowUnits), 0);
  head = e.sub(total, e.mul(rows, rowUnits));
  tailRows = Divisor(e, rows);
  tailPoints = e.mul(rows, points.back());
  total = e.add(head, e.add(e.mul(e.div(tailPoints, 2 * blocks), blocks),
                            e.min(e.rem(tailPoints, 2 * blocks), blocks)));
}

Value GridOrder::getPlace(Emitter &e, Value unit, Value side) const {
  Value number = e.sub(unit, head), within = e.rem(number, blocks);
  Value back = e.sub(e.i32(2 * blocks - 1), within);
  return e.add(e.mul(e.sub(number, within), 2),
               e.select(e.eq(side, 0), within, back));
}

Value GridOrder::countSides(Emitter &e, Value unit) const {
  Value hasTwo =
      e.lt(e.add(e.mul(locate(e, unit).back(), 2), 1), points.back());
  if (head)
    hasTwo = e.select(e.lt(unit, head), hasTwo,
                      e.lt(getPlace(e, unit, e.i32(1)), tailPoints));
  return e.select(hasTwo, e.i32(2), 1);
}

SmallVector<Value> GridOrder::locate(Emitter &e, Value unit, Value side) const {
  Value isHead = head ? e.lt(unit, head) : e.i1(true), column;
  if (head) {
    auto [place, row] = tailRows.divide(e, getPlace(e, unit, side));
    column = place;
    unit = e.select(isHead, unit, e.add(head, e.mul(row, rowUnits)));
  }
  SmallVector<Value> point = locate(e, unit);
  Value &last = point.back();
  last = e.select(e.eq(side, 0), last, e.sub(e.sub(points.back(), 1), last));
  if (head)
    last = e.select(isHead, last, column);
  return point;
}
