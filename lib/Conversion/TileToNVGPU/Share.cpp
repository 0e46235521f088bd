//===- Share.cpp - One thread's share of a tile ---------------------------===//

#include "Distribute.h"

using namespace mlir;
using namespace mlir::tiles;

Share::Share(const ThreadLayout &layout, ArrayRef<int64_t> shape)
    : layout(layout), shape(shape), elements(layout.getElements(shape)) {
  for (auto [dim, extent] : llvm::enumerate(shape))
    offsets.push_back(layout.getOffsets(static_cast<int64_t>(dim), extent));
}

size_t Share::find(ArrayRef<int64_t> element) const {
  size_t index = 0;
  for (auto [along, offset] : llvm::zip_equal(offsets, element))
    index = index * along.size() +
            (llvm::lower_bound(along, offset) - along.begin());
  return index;
}

/// Calls `visit` with each digit that `wanted` picks, and the thread's value of
/// it.
static void forEachDigit(Emitter &e, const ThreadLayout &layout, Value thread,
                         int64_t wanted,
                         function_ref<void(ThreadDigit, Value)> visit) {
  int64_t below = 1;
  for (ThreadDigit digit : layout.getDigits()) {
    if (digit.dim == wanted)
      visit(digit, e.rem(e.div(thread, below), digit.size));
    below *= digit.size;
  }
}

Value Share::getBase(Emitter &e, Value thread, int64_t dim) const {
  Value base = e.i32(0);
  forEachDigit(e, layout, thread, dim, [&](ThreadDigit digit, Value value) {
    base = e.add(e.mul(value, digit.stride), base);
  });
  return base;
}

Value Share::isInside(Emitter &e, Value thread, int64_t dim,
                      int64_t offset) const {
  if (offset + layout.getReach(dim) < shape[dim])
    return e.i1(true);
  return e.lt(getBase(e, thread, dim), shape[dim] - offset);
}

Value Share::isOwner(Emitter &e, Value thread) const {
  Value owner = e.i1(true);
  forEachDigit(
      e, layout, thread, ThreadDigit::kSame,
      [&](ThreadDigit, Value value) { owner = e.both(e.eq(value, 0), owner); });
  return owner;
}

SmallVector<SmallVector<size_t, 4>> Share::getRuns(int64_t dim,
                                                   int64_t length) const {
  SmallVector<SmallVector<size_t, 4>> runs;
  for (Coordinates element : elements) {
    if (element[dim] % length)
      continue;
    runs.emplace_back();
    for (int64_t i = 0; i < length; ++i, ++element[dim])
      runs.back().push_back(find(element));
  }
  return runs;
}
