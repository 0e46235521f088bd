//===- GlobalTile.cpp - Addresses and bounds within a window --------------===//

#include "GlobalTile.h"
#include "Words.h"

using namespace mlir;
using namespace mlir::tiles;

GlobalTile::GlobalTile(Emitter &emitter, const ThreadBlock &cta,
                       const Window &window)
    : e(emitter), window(window), values(emitter, window),
      start{values.getBase(), emitter.i1(true)} {
  Box box = window.getBox();
  for (int64_t dim = 0; dim < window.getRank(); ++dim) {
    int64_t extent = window.extents[dim];
    Range range{nullptr, e.i32(extent)};
    // Rows and pixels are placed one by one.
    if (box.offsets[dim]) {
      Value offset = values.getOffset(dim);
      if (cta.recomputesAddresses() && !getConstantIntValue(offset))
        offset = e.toIndex(pin(e, e.toI64(offset))[0]);
      start.bytes =
          e.add(start.bytes, e.mul(offset, values.getStrideBytes(dim)));
      if (window.evaluate({Condition::StartsInside, dim}) != Truth::Always) {
        // Further out than this, the whole tile is outside all the same.
        offset = e.max(offset, -extent);
        range.begin = e.toI32(e.max(e.sub(e.index(0), offset), 0));
      }
      if (window.evaluate({Condition::EndsInside, dim}) != Truth::Always)
        range.end =
            e.toI32(e.clamp(e.sub(values.getLimit(dim), offset), 0, extent));
    }
    if (window.getTileDim(dim)) {
      ranges.push_back(range);
      continue;
    }
    start.inside = e.both(e.ge(range.end, 1), start.inside);
    if (range.begin)
      start.inside = e.both(e.eq(range.begin, 0), start.inside);
  }
}

GlobalTile::Step GlobalTile::getStep(int64_t tileDim, Value base, int64_t reach,
                                     int64_t offset) {
  auto [begin, end] = ranges[tileDim];
  bool beforeEnd = reach + offset < getConstantIntValue(end).value_or(0);
  Value inside = beforeEnd ? e.i1(true) : e.ge(e.sub(end, base), offset + 1);
  if (begin)
    inside = e.both(e.le(e.sub(begin, base), offset), inside);
  if (window.im2col && tileDim == 0)
    return getPixelStep(e.add(base, offset)).then(e, {e.index(0), inside});
  // The constant part stays apart, so that it ends up in the instruction.
  Value stride = values.getStrideBytes(window.getMemRefDim(tileDim));
  return {e.add(e.mul(e.toIndex(base), stride), e.mul(stride, offset)), inside};
}

Value GlobalTile::isWhole() {
  Value whole = start.inside;
  for (auto [dim, range] : llvm::enumerate(ranges)) {
    whole = e.both(
        e.eq(range.end,
             window.extents[window.getMemRefDim(static_cast<int64_t>(dim))]),
        whole);
    if (range.begin)
      whole = e.both(e.eq(range.begin, 0), whole);
  }
  return whole;
}

GlobalTile::Step GlobalTile::getRowStep(Value row) {
  int64_t dim = window.getMemRefDim(0);
  Value offset = values.getOffset(dim);
  Value index = e.add(offset, e.toIndex(row));
  Value inside = e.below(index, values.getLimit(dim));
  // Two negative numbers could wrap round to a row that exists.
  if (getElementBytes(row.getType()) == sizeof(int64_t) && mayBeHuge(offset))
    inside = e.both(e.ge(e.both(offset, e.toIndex(row)), 0), inside);
  return {e.mul(index, values.getStrideBytes(dim)), inside};
}

GlobalTile::Step GlobalTile::getPixelStep(Value row) {
  Value pixel = e.add(values.getOffset(0), e.toIndex(row));
  Step step{e.index(0), e.below(pixel, values.getPixelCount())};
  for (auto [dim, index] : llvm::enumerate(values.locatePixel(pixel))) {
    Value position = index;
    if (dim > 0)
      position = e.add(index, e.mul(values.getOffset(dim),
                                    window.im2col.getDilations()[dim - 1]));
    step = step.then(e, {e.mul(position, values.getStrideBytes(dim)),
                         e.below(position, values.getSize(dim))});
  }
  return step;
}
