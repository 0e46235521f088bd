//===- Cases.h - Shapes and threads for the layouts' laws -----------------===//

#ifndef TILEDIALECT_TEST_UNIT_LAYOUT_CASES_H
#define TILEDIALECT_TEST_UNIT_LAYOUT_CASES_H

#include "TileDialect/Layout/ThreadLayout.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <numeric>
#include <random>

namespace mlir::tiles {

class Cases {
public:
  explicit Cases(unsigned seed) : random(seed) {}

  int64_t below(size_t count) { return static_cast<int64_t>(random() % count); }
  int64_t oneOf(ArrayRef<int64_t> values) {
    return values[below(values.size())];
  }

  /// One to three extents, of which many are no power of two.
  SmallVector<int64_t> getShape() {
    constexpr int64_t kMaxElements = 2048;
    SmallVector<int64_t> shape(1 + below(3));
    do {
      for (int64_t &extent : shape)
        extent = oneOf({1, 2, 3, 4, 7, 8, 16, 24, 32, 48, 64, 80, 176, 256});
    } while (computeProduct(shape) > kMaxElements);
    return shape;
  }

  SmallVector<int64_t> getPermutation(size_t rank) {
    SmallVector<int64_t> order = llvm::to_vector(llvm::seq<int64_t>(rank));
    for (size_t dim = 1; dim < rank; ++dim)
      std::swap(order[dim], order[below(dim + 1)]);
    return order;
  }

private:
  std::mt19937 random;
};

/// The element in each of a thread's registers.
inline SmallVector<Coordinates>
getHeld(const ThreadLayout &layout, ArrayRef<int64_t> shape, int64_t thread) {
  SmallVector<Coordinates> elements = layout.getElements(shape);
  for (const ThreadDigit &digit : layout.getDigits()) {
    if (!digit.isSame())
      for (Coordinates &element : elements)
        element[digit.dim] += thread % digit.size * digit.stride;
    thread /= digit.size;
  }
  return elements;
}

} // namespace mlir::tiles

#endif // TILEDIALECT_TEST_UNIT_LAYOUT_CASES_H
