//===- ThreadLayout.cpp - Which thread holds what -------------------------===//

#include "TileDialect/Layout/ThreadLayout.h"

#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tiles;

ThreadLayout::ThreadLayout(ArrayRef<ThreadDigit> source) {
  for (ThreadDigit digit : source) {
    if (digit.size == 1)
      continue;
    if (digit.isSame())
      digit.stride = 0;
    if (!digits.empty() && digits.back().dim == digit.dim &&
        digits.back().stride * digits.back().size == digit.stride)
      digits.back().size *= digit.size;
    else
      digits.push_back(digit);
  }
}

ThreadLayout ThreadLayout::getBlocked(ArrayRef<int64_t> shape, int64_t threads,
                                      int64_t run, int64_t minor) {
  int64_t rank = shape.size();
  run = std::gcd(run, shape[minor]);
  while (run > 1 && run * threads > computeProduct(shape))
    run /= 2;

  SmallVector<ThreadDigit> digits;
  SmallVector<int64_t> covered(rank, 1);
  covered[minor] = run;
  SmallVector<int64_t> minorFirst = {minor};
  for (int64_t dim = rank - 1; dim >= 0; --dim)
    if (dim != minor)
      minorFirst.push_back(dim);

  // Places one digit: where it divides the tile if possible, else where it
  // overhangs the least.
  auto place = [&](int64_t size, ArrayRef<int64_t> order) {
    const int64_t *dim = llvm::find_if(
        order, [&](int64_t d) { return shape[d] % (covered[d] * size) == 0; });
    if (dim == order.end())
      dim = llvm::max_element(order, [&](int64_t a, int64_t b) {
        return shape[a] * covered[b] < shape[b] * covered[a];
      });
    if (covered[*dim] >= shape[*dim]) {
      digits.push_back({size});
      return;
    }
    digits.push_back({size, *dim, covered[*dim]});
    covered[*dim] *= size;
  };

  // A few lanes always lie along the minor dimension, to use whole sectors.
  constexpr int64_t kCoalescedLanes = 4;
  for (int64_t lanes = 1; lanes < kWarpThreads; lanes *= 2) {
    bool coalesce = lanes < kCoalescedLanes && covered[minor] < shape[minor];
    place(2, ArrayRef(minorFirst).take_front(coalesce ? 1 : rank));
  }
  // Warps take different rows, so that a row's reduction stays in one warp.
  std::rotate(minorFirst.begin(), minorFirst.begin() + 1, minorFirst.end());
  for (int64_t warps = threads / kWarpThreads, factor = 2; warps > 1;) {
    if (warps % factor) {
      ++factor;
      continue;
    }
    place(factor, minorFirst);
    warps /= factor;
  }
  return ThreadLayout(digits);
}

std::optional<ThreadLayout> ThreadLayout::getCrossed(ArrayRef<int64_t> shape,
                                                     int64_t threads,
                                                     int64_t run, int64_t first,
                                                     int64_t second) {
  constexpr int64_t kMostRun = 8;
  // Loads gain more than stores from a warp's long runs.
  int64_t firstLanes = kWarpThreads / 2;
  while (firstLanes > 8 && shape[first] < firstLanes * std::min(run, kMostRun))
    firstLanes /= 2;
  SmallVector<int64_t> covered(shape.size(), 1);
  covered[first] = covered[second] = std::min(run, kMostRun);
  // A warp must still move whole sectors along both.
  for (int64_t dim : {second, first})
    if (covered[first] * covered[second] * threads > computeProduct(shape))
      covered[dim] /= 2;
  SmallVector<ThreadDigit> digits;
  auto place = [&](int64_t size, int64_t dim) {
    if (!covered[dim] || shape[dim] % (covered[dim] * size))
      return false;
    digits.push_back({size, dim, covered[dim]});
    covered[dim] *= size;
    return true;
  };
  if (!llvm::isPowerOf2_64(threads) ||
      !place(kWarpThreads / firstLanes, second) || !place(firstLanes, first))
    return std::nullopt;
  SmallVector<int64_t> order = {first, second};
  llvm::append_range(order, llvm::seq<int64_t>(shape.size()));
  for (int64_t warps = threads / kWarpThreads; warps > 1; warps /= 2)
    if (llvm::none_of(order, [&](int64_t dim) { return place(2, dim); }))
      return std::nullopt;
  return ThreadLayout(digits);
}

ThreadLayout ThreadLayout::getCopying(ArrayRef<int64_t> shape,
                                      int64_t elementBytes, int64_t threads) {
  int64_t copying = std::gcd(threads, kWarpgroupThreads);
  SmallVector<ThreadDigit> digits(
      getBlocked(shape, copying,
                 shape.size() > 1 ? kVectorBytes / elementBytes : 1,
                 static_cast<int64_t>(shape.size()) - 1)
          .getDigits());
  digits.push_back({threads / copying});
  return ThreadLayout(digits);
}

ThreadLayout ThreadLayout::getFragments(int64_t run, int64_t down,
                                        int64_t across, int64_t columns) {
  return ThreadLayout({{kQuadLanes, 1, run},
                       {kWarpQuads, 0, 1},
                       {kWarpgroupWarps * down, 0, kWgmmaWarpRows},
                       {across, columns ? 1 : ThreadDigit::kSame, columns}});
}

SmallVector<ThreadDigit> ThreadLayout::getSplitDigits() const {
  SmallVector<ThreadDigit> split;
  int64_t below = 1;
  for (ThreadDigit digit : digits) {
    if (below < kWarpThreads && below * digit.size > kWarpThreads) {
      int64_t lanes = kWarpThreads / below;
      split.push_back({lanes, digit.dim, digit.stride});
      split.push_back({digit.size / lanes, digit.dim, digit.stride * lanes});
    } else {
      split.push_back(digit);
    }
    below *= digit.size;
  }
  return split;
}

int64_t ThreadLayout::getThreadCount() const {
  int64_t count = 1;
  for (ThreadDigit digit : digits)
    count *= digit.size;
  return count;
}

SmallVector<int64_t> ThreadLayout::getOffsets(int64_t dim,
                                              int64_t extent) const {
  SmallVector<int64_t> offsets;
  for (int64_t x = 0; x < extent; ++x)
    if (llvm::all_of(digits, [&](ThreadDigit digit) {
          return digit.dim != dim || x / digit.stride % digit.size == 0;
        }))
      offsets.push_back(x);
  return offsets;
}

SmallVector<Coordinates>
ThreadLayout::getElements(ArrayRef<int64_t> shape) const {
  SmallVector<Coordinates> elements(1);
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    SmallVector<int64_t> offsets = getOffsets(dim, extent);
    SmallVector<Coordinates> longer;
    for (const Coordinates &prefix : elements)
      for (int64_t offset : offsets)
        longer.emplace_back(prefix).push_back(offset);
    elements = std::move(longer);
  }
  return elements;
}

int64_t ThreadLayout::getElementCount(ArrayRef<int64_t> shape) const {
  int64_t count = 1;
  for (auto [dim, extent] : llvm::enumerate(shape))
    count *= getOffsets(dim, extent).size();
  return count;
}

int64_t ThreadLayout::getReach(int64_t dim) const {
  int64_t reach = 0;
  for (ThreadDigit digit : digits)
    if (digit.dim == dim)
      reach += (digit.size - 1) * digit.stride;
  return reach;
}

int64_t ThreadLayout::getPeriod(int64_t dim) const {
  int64_t period = 1;
  for (ThreadDigit digit : digits)
    if (digit.dim == dim)
      period = std::lcm(period, digit.size * digit.stride);
  return period;
}

int64_t ThreadLayout::getRun(int64_t dim, int64_t extent) const {
  int64_t run = extent;
  for (ThreadDigit digit : digits)
    if (digit.dim == dim)
      run = std::gcd(run, digit.stride);
  return run;
}

bool ThreadLayout::hasAccumulatorLanes() const {
  SmallVector<ThreadDigit> split = getSplitDigits();
  return split.size() >= 2 &&
         split[0] == ThreadDigit{kQuadLanes, 1, kAccumulatorRun} &&
         split[1] == ThreadDigit{kWarpQuads, 0, 1} &&
         llvm::all_of(llvm::drop_begin(split, 2), [](ThreadDigit digit) {
           return digit.dim == 1 ||
                  (digit.dim == 0 && digit.stride % kWgmmaWarpRows == 0);
         });
}

ThreadLayout ThreadLayout::removeDim(int64_t dim) const {
  SmallVector<ThreadDigit> result(digits);
  for (ThreadDigit &digit : result) {
    if (digit.dim == dim)
      digit.dim = ThreadDigit::kSame;
    else if (digit.dim > dim)
      --digit.dim;
  }
  return ThreadLayout(result);
}

ThreadLayout ThreadLayout::keepFirstDim() const {
  SmallVector<ThreadDigit> result(digits);
  for (ThreadDigit &digit : result)
    if (digit.dim > 0)
      digit.dim = ThreadDigit::kSame;
  return ThreadLayout(result);
}

ThreadLayout ThreadLayout::insertDim(int64_t dim, int64_t extent) const {
  SmallVector<ThreadDigit> result = getSplitDigits();
  int64_t covered = 1;
  for (ThreadDigit &digit : result) {
    if (digit.isSame() && covered < extent) {
      digit = {digit.size, dim, covered};
      covered *= digit.size;
    } else if (digit.dim >= dim) {
      ++digit.dim;
    }
  }
  return ThreadLayout(result);
}

ThreadLayout ThreadLayout::groupByWarp(int64_t dim, int64_t extent) const {
  int64_t period = getPeriod(dim), below = 1;
  if (extent % period)
    return *this;
  SmallVector<ThreadDigit> result = getSplitDigits();
  for (ThreadDigit &digit : result)
    if ((below *= digit.size) > kWarpThreads && digit.dim == dim)
      digit.stride *= extent / period;
  return ThreadLayout(result);
}

ThreadLayout ThreadLayout::permute(ArrayRef<int64_t> permutation) const {
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  SmallVector<ThreadDigit> result(digits);
  for (ThreadDigit &digit : result)
    if (!digit.isSame())
      digit.dim = inverse[digit.dim];
  return ThreadLayout(result);
}

std::optional<ThreadLayout> ThreadLayout::reshape(ArrayRef<int64_t> from,
                                                  ArrayRef<int64_t> to) const {
  // Adding or dropping dimensions of extent 1 works even with an overhang.
  auto getLongDims = [](ArrayRef<int64_t> shape) {
    return llvm::filter_to_vector(llvm::seq<int64_t>(shape.size()),
                                  [&](int64_t dim) { return shape[dim] > 1; });
  };
  SmallVector<int64_t> fromDims = getLongDims(from), toDims = getLongDims(to);
  if (llvm::equal(fromDims, toDims,
                  [&](int64_t a, int64_t b) { return from[a] == to[b]; })) {
    SmallVector<ThreadDigit> renamed(digits);
    for (ThreadDigit &digit : renamed) {
      const int64_t *position = llvm::find(fromDims, digit.dim);
      if (position != fromDims.end())
        digit.dim = toDims[position - fromDims.begin()];
      else if (!digit.isSame())
        return std::nullopt;
    }
    return ThreadLayout(renamed);
  }

  SmallVector<int64_t> fromStrides = computeStrides(from);
  SmallVector<int64_t> toStrides = computeStrides(to);
  SmallVector<ThreadDigit> result;
  for (ThreadDigit digit : getSplitDigits()) {
    if (digit.isSame()) {
      result.push_back(digit);
      continue;
    }
    if (from[digit.dim] % (digit.size * digit.stride))
      return std::nullopt;
    // The digit steps through the flattened tile. Cut it wherever it crosses
    // into the next dimension of the new shape.
    int64_t stride = digit.stride * fromStrides[digit.dim];
    int64_t dim = to.size() - 1;
    for (int64_t left = digit.size; left > 1;) {
      while (toStrides[dim] * to[dim] <= stride)
        --dim;
      int64_t span = toStrides[dim] * to[dim];
      int64_t size = std::min(left, span / stride);
      if (stride % toStrides[dim] || span % (stride * size) || left % size)
        return std::nullopt;
      result.push_back({size, dim, stride / toStrides[dim]});
      left /= size;
      stride *= size;
    }
  }
  return ThreadLayout(result);
}
