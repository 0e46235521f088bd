//===- LoopNest.cpp - A group's loops, and windows along them -------------===//

#include "LoopNest.h"

#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;

Value IndexBuilder::materialize(OpFoldResult index) {
  return getValueOrCreateConstantIndexOp(builder, builder.getLoc(), index);
}

TileShape TileShape::operator+(const TileShape &inner) const {
  TileShape result = *this;
  result.loops.append(inner.loops);
  result.sizes.append(inner.sizes);
  return result;
}

TileShape TileShape::filter(function_ref<bool(unsigned)> keep) const {
  TileShape result;
  for (auto [loop, size] : llvm::zip_equal(loops, sizes))
    if (keep(loop))
      result = result + TileShape{{loop}, {size}};
  return result;
}

TileShape tiles::getUnitShape(ArrayRef<unsigned> loops) {
  return {Loops(loops), SmallVector<int64_t>(loops.size(), 1)};
}

//===----------------------------------------------------------------------===//
// Strides
//===----------------------------------------------------------------------===//

std::optional<int64_t> tiles::getStaticStride(const Access &access,
                                              unsigned loop) {
  int64_t total = 0;
  for (auto [index, stride] : llvm::zip_equal(
           access.indices, access.getType().getStridesAndOffset().first)) {
    if (!index.isFunctionOfDim(loop))
      continue;
    if (ShapedType::isDynamic(stride))
      return std::nullopt;
    total += getCoefficient(index, loop) * stride;
  }
  return total;
}

void tiles::sortByStride(Loops &loops, const Access &access) {
  // Dynamic strides count as the largest, and keep the order of the memref.
  auto getRank = [&](unsigned loop) -> std::pair<bool, int64_t> {
    if (std::optional<int64_t> stride = getStaticStride(access, loop))
      return {true, -*stride};
    const AffineExpr *index =
        llvm::find_if(access.indices, [&](AffineExpr each) {
          return each.isFunctionOfDim(loop);
        });
    return {false, index - access.indices.begin()};
  };
  llvm::sort(loops, [&](unsigned first, unsigned second) {
    return std::pair(getRank(first), first) <
           std::pair(getRank(second), second);
  });
}

/// The dimension of the memref that `loop` indexes by itself.
static std::optional<unsigned> findDim(const Access &access, unsigned loop) {
  const AffineExpr *found = llvm::find(
      access.indices, getAffineDimExpr(loop, access.memory.getContext()));
  if (found == access.indices.end())
    return std::nullopt;
  return found - access.indices.begin();
}

/// Likewise, if it has no part in any other index.
static std::optional<unsigned> findOnlyDim(const Access &access,
                                           unsigned loop) {
  auto hasLoop = [&](AffineExpr index) { return index.isFunctionOfDim(loop); };
  return llvm::count_if(access.indices, hasLoop) == 1 ? findDim(access, loop)
                                                      : std::nullopt;
}

static bool isContiguous(const Access &access, unsigned outer, unsigned inner,
                         int64_t innerExtent) {
  if (!access.dependsOn(outer) && !access.dependsOn(inner))
    return true;
  std::optional<int64_t> outerStride = getStaticStride(access, outer);
  std::optional<int64_t> innerStride = getStaticStride(access, inner);
  if (ShapedType::isStatic(innerExtent) && outerStride && innerStride)
    return *outerStride == *innerStride * innerExtent;
  std::optional<unsigned> outerDim = findOnlyDim(access, outer);
  return access.getType().getLayout().isIdentity() && outerDim &&
         findOnlyDim(access, inner) == *outerDim + 1;
}

bool tiles::canMerge(ArrayRef<unsigned> loops, ArrayRef<int64_t> extents,
                     ArrayRef<Access> accesses) {
  Loops moving = llvm::filter_to_vector(
      loops, [&](unsigned loop) { return extents[loop] != 1; });
  for (size_t next = 1; next < moving.size(); ++next)
    for (const Access &access : accesses)
      if (!isContiguous(access, moving[next - 1], moving[next],
                        extents[moving[next]]))
        return false;
  return true;
}

//===----------------------------------------------------------------------===//
// LoopNest
//===----------------------------------------------------------------------===//

LoopNest::LoopNest(ImplicitLocOpBuilder &builder, const Member &root)
    : builder(builder), extents(root.op.getNumLoops()) {
  for (OpOperand &operand : root.op->getOpOperands()) {
    Access access = root.getAccess(operand);
    for (auto [loop, extent] : llvm::enumerate(extents)) {
      std::optional<unsigned> dim = findDim(access, loop);
      if (dim && (!extent || !access.getType().isDynamicDim(*dim)))
        extent = getAsOpFoldResult(
            IndexBuilder(builder).materialize(memref::getMixedSize(
                builder, builder.getLoc(), access.memory, *dim)));
    }
  }
}

unsigned LoopNest::addLoop(int64_t extent) {
  extents.push_back(builder.getIndexAttr(extent));
  return extents.size() - 1;
}

unsigned LoopNest::merge(ArrayRef<unsigned> loops) {
  // The innermost loop that moves has the stride of the whole.
  unsigned survivor = loops.back();
  IndexBuilder math(builder);
  OpFoldResult product = math.get(1);
  for (unsigned loop : loops) {
    if (getStaticExtent(loop) != 1)
      survivor = loop;
    product = math.multiply(product, std::exchange(extents[loop], {}));
  }
  extents[survivor] = product;
  return survivor;
}

Loops LoopNest::mergeRuns(ArrayRef<unsigned> loops, ArrayRef<Access> accesses) {
  SmallVector<int64_t> known(extents.size(), ShapedType::kDynamic);
  for (unsigned loop : loops)
    known[loop] = getStaticExtent(loop).value_or(ShapedType::kDynamic);
  Loops merged;
  while (!loops.empty()) {
    size_t length = 1;
    while (length < loops.size() &&
           canMerge(loops.take_front(length + 1), known, accesses))
      ++length;
    merged.push_back(merge(loops.take_front(length)));
    loops = loops.drop_front(length);
  }
  return merged;
}

/// The view as a permutation of the memref's dimensions, if it is one.
static AffineMap getPermutation(const Access &access,
                                ArrayRef<unsigned> loops) {
  SmallVector<unsigned> dims;
  for (unsigned loop : loops)
    if (std::optional<unsigned> dim = findOnlyDim(access, loop))
      dims.push_back(*dim);
  if (dims.size() != loops.size() || dims.size() != access.indices.size())
    return {};
  return AffineMap::getMultiDimMapWithTargets(dims.size(), dims,
                                              access.memory.getContext());
}

Value LoopNest::makeView(const Access &access, ArrayRef<unsigned> loops) const {
  OpBuilder::InsertionGuard guard(builder);
  Region *region = builder.getInsertionBlock()->getParent();
  builder.setInsertionPoint(region->getParentOfType<LaunchOp>());
  if (AffineMap permutation = getPermutation(access, loops)) {
    if (permutation.isIdentity())
      return access.memory;
    return memref::TransposeOp::create(builder, access.memory,
                                       AffineMapAttr::get(permutation));
  }

  IndexBuilder math(builder);
  auto metadata =
      memref::ExtractStridedMetadataOp::create(builder, access.memory);
  SmallVector<OpFoldResult> memoryStrides =
      metadata.getConstifiedMixedStrides();
  auto getDistance = [&](std::optional<unsigned> loop) {
    OpFoldResult sum = math.get(0);
    for (auto [index, stride] : llvm::zip_equal(access.indices, memoryStrides))
      sum = math.add(
          sum, math.multiply(stride, math.get(getCoefficient(index, loop))));
    return sum;
  };
  OpFoldResult offset =
      math.add(metadata.getConstifiedMixedOffset(), getDistance(std::nullopt));
  SmallVector<OpFoldResult> sizes, strides;
  for (unsigned loop : loops) {
    sizes.push_back(extents[loop]);
    // The only such loop is the one of extent 1 that stands in for none.
    strides.push_back(access.dependsOn(loop) ? getDistance(loop) : math.get(1));
  }
  auto layout = StridedLayoutAttr::get(
      builder.getContext(),
      getConstantIntValue(offset).value_or(ShapedType::kDynamic),
      decomposeMixedValues(strides).first);
  MemRefType type = MemRefType::Builder(access.getType())
                        .setShape(decomposeMixedValues(sizes).first)
                        .setLayout(layout);
  return memref::ReinterpretCastOp::create(builder, type, access.memory, offset,
                                           sizes, strides);
}

NestWindow LoopNest::getWindow(const Access &access, ArrayRef<unsigned> tiled,
                               const Offsets &offsets) const {
  Loops loops;
  for (auto [loop, extent] : llvm::enumerate(extents))
    if (extent && access.dependsOn(loop) && !llvm::is_contained(tiled, loop))
      loops.push_back(loop);
  sortByStride(loops, access);
  llvm::append_range(loops, tiled);
  return {makeView(access, loops),
          llvm::map_to_vector(loops,
                              [&](unsigned loop) { return offsets.at(loop); })};
}

//===----------------------------------------------------------------------===//
// Sweeps
//===----------------------------------------------------------------------===//

Sweep::Sweep(ImplicitLocOpBuilder &builder, const LoopNest &nest,
             TileShape tile)
    : builder(builder), shape(std::move(tile)) {
  IndexBuilder math(builder);
  tileCount = math.get(1);
  for (auto [loop, size] : llvm::zip_equal(shape.loops, shape.sizes)) {
    counts.push_back(math.divideUp(nest.getExtent(loop), size));
    tileCount = math.multiply(tileCount, counts.back());
  }
  bound = counts.size() == 1 ? nest.getExtent(shape.loops[0]) : tileCount;
}

void Sweep::locate(Value counter, Offsets &offsets) const {
  if (counts.size() == 1) {
    offsets[shape.loops[0]] = counter;
    return;
  }
  IndexBuilder math(builder);
  OpFoldResult rest = counter;
  for (size_t place = counts.size(); place-- > 0;) {
    OpFoldResult digit = rest;
    if (place > 0) {
      // A count of 0 leaves no tile to locate, and must not become a divisor.
      OpFoldResult count =
          isZeroInteger(counts[place]) ? math.get(1) : counts[place];
      digit = math.create<arith::RemUIOp>(rest, count);
      rest = math.create<arith::DivUIOp>(rest, count);
    }
    offsets[shape.loops[place]] =
        math.multiply(digit, math.get(shape.sizes[place]));
  }
}

Offsets tiles::enterLaunch(ImplicitLocOpBuilder &builder, const LoopNest &nest,
                           ArrayRef<TileShape> grid) {
  SmallVector<Sweep, kMaxGridRank> sweeps;
  SmallVector<OpFoldResult> bounds, steps;
  for (const TileShape &shape : grid) {
    if (shape.loops.empty())
      continue;
    const Sweep &sweep = sweeps.emplace_back(builder, nest, shape);
    bounds.push_back(sweep.getBound());
    steps.push_back(builder.getIndexAttr(sweep.getStep()));
  }
  Block *body = LaunchOp::create(builder, bounds, steps).getBody();
  builder.setInsertionPointToEnd(body);
  Offsets offsets;
  for (auto [sweep, counter] : llvm::zip_equal(sweeps, body->getArguments()))
    sweep.locate(counter, offsets);
  return offsets;
}
