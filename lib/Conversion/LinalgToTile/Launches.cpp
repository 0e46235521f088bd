//===- Launches.cpp - Tiles along loops, and the grids over them ----------===//

#include "Launches.h"

#include "TileDialect/IR/TileOps.h"

using namespace mlir;
using namespace mlir::tiles;

TileShape TileShape::operator+(const TileShape &inner) const {
  TileShape result = *this;
  result.loops.append(inner.loops);
  result.sizes.append(inner.sizes);
  return result;
}

TileShape TileShape::filter(ArrayRef<Expr> wanted) const {
  TileShape result;
  for (auto [loop, size] : llvm::zip_equal(loops, sizes))
    if (llvm::is_contained(wanted, loop))
      result = result + TileShape{{loop}, {size}};
  return result;
}

TileShape TileShape::extend(ArrayRef<Expr> all) const {
  TileShape result = getUnitShape(all);
  for (auto [loop, size] : llvm::zip_equal(result.loops, result.sizes))
    size = filter(loop).countElements();
  return result;
}

int64_t TileShape::countElements() const { return llvm::product_of(sizes); }

TileShape tiles::getUnitShape(ArrayRef<Expr> loops) {
  return {Loops(loops), SmallVector<int64_t>(loops.size(), 1)};
}

Sweep::Sweep(Host &host, TileShape tile)
    : math(host.math), shape(std::move(tile)) {
  tileCount = math.get(1);
  for (auto [loop, size] : llvm::zip_equal(shape.loops, shape.sizes)) {
    counts.push_back(math.divideUp(host.getExtent(loop), size));
    tileCount = math.multiply(tileCount, counts.back());
  }
  bound = counts.size() == 1 ? host.getExtent(shape.loops[0]) : tileCount;
}

void Sweep::locate(Value counter, Offsets &offsets) const {
  if (counts.size() == 1) {
    offsets[shape.loops[0]] = counter;
    return;
  }
  OpFoldResult rest = counter;
  for (size_t place = counts.size(); place-- > 0;) {
    OpFoldResult digit = rest;
    if (place > 0) {
      digit = math.create<arith::RemUIOp>(rest, counts[place]);
      rest = math.create<arith::DivUIOp>(rest, counts[place]);
    }
    offsets[shape.loops[place]] =
        math.multiply(digit, math.get(shape.sizes[place]));
  }
}

Offsets tiles::enterLaunch(Host &host, ArrayRef<TileShape> grid) {
  SmallVector<Sweep, kMaxGridRank> sweeps;
  SmallVector<OpFoldResult> bounds, steps;
  for (const TileShape &shape : grid) {
    if (shape.loops.empty())
      continue;
    const Sweep &sweep = sweeps.emplace_back(host, shape);
    bounds.push_back(sweep.getBound());
    steps.push_back(host.math.get(sweep.getStep()));
  }
  auto launch = LaunchOp::create(host.builder, bounds, steps);
  if (host.graph.options.target.hasDependentLaunch)
    launch.setDependentLaunch(true);
  Block *body = launch.getBody();
  host.builder.setInsertionPointToEnd(body);
  Offsets offsets;
  for (auto [sweep, counter] : llvm::zip_equal(sweeps, body->getArguments()))
    sweep.locate(counter, offsets);
  return offsets;
}
