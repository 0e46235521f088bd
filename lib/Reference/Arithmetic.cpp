//===- Arithmetic.cpp - The meaning of gemms and reductions ---------------===//

#include "Semantics.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tile::reference {

/// The bits of an f32 that tf32 keeps: all but the low 13.
constexpr uint32_t kTf32Mask = ~uint32_t{0} << 13;

static int64_t addWrapping(int64_t x, int64_t y) {
  return static_cast<int64_t>(static_cast<uint64_t>(x) + y);
}

/// The elements of a matrix, in row-major order.
static std::vector<double> widen(const Array &matrix, bool tf32) {
  std::vector<double> values;
  values.reserve(matrix.getNumElements());
  forEachIndex(matrix.sizes, [&](const Shape &index) {
    const void *element = matrix.at(index);
    uint32_t bits = 0;
    if (tf32) {
      std::memcpy(&bits, element, sizeof(bits));
      bits &= kTf32Mask;
      element = &bits;
    }
    values.push_back(readNumber(matrix.type, element));
  });
  return values;
}

void gemm(const Array &a, const Array &b, const Array &acc, bool tf32,
          const Array &result) {
  int64_t depth = a.sizes[1];
  int64_t columns = b.sizes[1];
  int64_t bytes = getBytes(result.type);
  std::vector<double> left = widen(a, tf32);
  std::vector<double> right = widen(b, tf32);
  std::vector<double> sums;
  for (int64_t i = 0; i < a.sizes[0]; ++i) {
    // Products of i8 are exact in f64, as are their sums over any tile.
    sums.assign(columns, 0);
    for (int64_t k = 0; k < depth; ++k) {
      double factor = left[i * depth + k];
      for (int64_t j = 0; j < columns; ++j)
        sums[j] += factor * right[k * columns + j];
    }
    const char *input = acc.at({i});
    char *output = result.at({i});
    for (double sum : sums) {
      if (isFloat(result.type))
        writeFloat(result.type, output, readNumber(acc.type, input) + sum);
      else
        writeInteger(result.type, output,
                     readInteger(acc.type, input) + static_cast<int64_t>(sum));
      input += bytes;
      output += bytes;
    }
  }
}

static double combine(Combiner combiner, double x, double y) {
  if (combiner == Combiner::Add)
    return x + y;
  return combiner == Combiner::Max ? std::fmax(x, y) : std::fmin(x, y);
}

static int64_t combine(Combiner combiner, int64_t x, int64_t y) {
  if (combiner == Combiner::Add)
    return addWrapping(x, y);
  return combiner == Combiner::Max ? std::max(x, y) : std::min(x, y);
}

void reduce(Combiner combiner, const Array &source, int64_t dim,
            const Array &result) {
  Element type = source.type;
  int64_t step = source.strides[dim] * getBytes(type);
  Shape start;
  forEachIndex(result.sizes, [&](const Shape &index) {
    start = index;
    start.insert(start.begin() + dim, 0);
    const char *first = source.at(start);
    auto fold = [&](auto read) {
      auto value = read(type, first);
      for (int64_t i = 1; i < source.sizes[dim]; ++i)
        value = combine(combiner, value, read(type, first + i * step));
      return value;
    };
    if (isFloat(type))
      writeFloat(type, result.at(index), fold(runner::readNumber));
    else
      writeInteger(type, result.at(index), fold(runner::readInteger));
  });
}

void iota(int64_t dim, const Array &result) {
  forEachIndex(result.sizes, [&](const Shape &index) {
    writeInteger(result.type, result.at(index), index[dim]);
  });
}

void accumulate(Element type, const char *source, char *target) {
  if (isFloat(type))
    writeFloat(type, target,
               readNumber(type, target) + readNumber(type, source));
  else
    writeInteger(
        type, target,
        addWrapping(readInteger(type, target), readInteger(type, source)));
}

} // namespace tile::reference
