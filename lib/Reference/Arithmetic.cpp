//===- Arithmetic.cpp - The meaning of gemms and reductions ---------------===//

#include "Semantics.h"

#include <algorithm>
#include <cfloat>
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
          const Array &result, Noise &noise, const SumFreedom &freedom) {
  int64_t depth = a.sizes[1];
  int64_t columns = b.sizes[1];
  int64_t bytes = getBytes(result.type);
  std::vector<double> left = widen(a, tf32);
  std::vector<double> right = widen(b, tf32);
  std::vector<double> sums;
  std::vector<double> squares;
  for (int64_t i = 0; i < a.sizes[0]; ++i) {
    // Products of i8 are exact in f64, as are their sums over any tile.
    sums.assign(columns, 0);
    squares.assign(columns, 0);
    for (int64_t k = 0; k < depth; ++k) {
      double factor = left[i * depth + k];
      const double *row = &right[k * columns];
      for (int64_t j = 0; j < columns; ++j)
        sums[j] += factor * row[j];
      if (noise.isOn())
        for (int64_t j = 0; j < columns; ++j)
          squares[j] += factor * row[j] * factor * row[j];
    }
    const char *input = acc.at({i});
    char *output = result.at({i});
    for (int64_t j = 0; j < columns; ++j) {
      double sum = sums[j];
      if (isFloat(result.type))
        writeFloat(
            result.type, output,
            noise.shake(freedom, {readNumber(acc.type, input), sum, squares[j],
                                  static_cast<double>(depth)}));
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
            const Array &result, Noise &noise, const SumFreedom &freedom) {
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
    if (!isFloat(type))
      return writeInteger(type, result.at(index), fold(harness::readInteger));
    double value = fold(harness::readNumber);
    if (combiner == Combiner::Add) {
      double squares = fold([](Element element, const void *address) {
        return readNumber(element, address) * readNumber(element, address);
      });
      value = noise.shake(freedom, {-0.0, value, squares,
                                    static_cast<double>(source.sizes[dim])});
    }
    writeFloat(type, result.at(index), value);
  });
}

void iota(int64_t dim, const Array &result) {
  forEachIndex(result.sizes, [&](const Shape &index) {
    writeInteger(result.type, result.at(index), index[dim]);
  });
}

void extendNibbles(const Array &source, const Array &result) {
  forEachIndex(source.sizes, [&](const Shape &index) {
    int64_t bits = *source.at(index) & 0xF;
    writeInteger(result.type, result.at(index), bits < 8 ? bits : bits - 16);
  });
}

void findPart(const SplitRange &range, int64_t part, const Array &bounds) {
  int64_t steps = range.upper > range.lower
                      ? (range.upper - range.lower - 1) / range.step + 1
                      : 0;
  int64_t begin = range.lower, end = range.lower;
  for (int64_t each = 0; each <= part; ++each) {
    begin = end;
    end += (steps / range.parts + (each < steps % range.parts ? 1 : 0)) *
           range.step;
  }
  writeInteger(bounds.type, bounds.at({0}), begin);
  writeInteger(bounds.type, bounds.at({1}), std::min(end, range.upper));
}

void update(const Window &window, Access access, const char *source,
            char *target) {
  Element type = window.memory.type;
  Combiner combiner = access == Access::Add   ? Combiner::Add
                      : access == Access::Max ? Combiner::Max
                                              : Combiner::Min;
  if (!isFloat(type))
    return writeInteger(type, target,
                        combine(combiner, readInteger(type, target),
                                readInteger(type, source)));
  if (combiner != Combiner::Add)
    return writeFloat(
        type, target,
        combine(combiner, readNumber(type, target), readNumber(type, source)));
  // An atomic add of f32 to global memory has no subnormal numbers, going in or
  // out.
  auto flush = [&](double value) {
    return type == Element::F32 && !window.isShared &&
                   std::fabs(value) < FLT_MIN
               ? std::copysign(0.0, value)
               : value;
  };
  writeFloat(type, target,
             flush(window.noise->shakeAtomic(window.site, type,
                                             flush(readNumber(type, target)),
                                             flush(readNumber(type, source)))));
}

} // namespace tile::reference
