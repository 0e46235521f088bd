//===- ThreadLayout.h - Which thread holds what ---------------------------===//
//
// Write a thread's index as a number in a mixed radix. A layout says what each
// of its digits does: it either steps along one dimension of the tile, or does
// nothing, so that threads which differ only there hold the same elements.
//
// That is all there is to store, because registers fill whatever the digits
// skip. Take a wgmma accumulator of 64x32, with the digits
//
//   4:d1*2   8:d0*1   4:d0*16
//
// Along dimension 1 the first digit reaches columns 0, 2, 4 and 6. The columns
// at which that digit is zero, {0, 1, 8, 9, 16, 17, 24, 25}, are the register
// offsets. Along dimension 0 they are {0, 8}. A thread holds the product of
// these sets, in row-major order, moved by its own digits.
//
// Sizes need not be powers of two, and a layout may overhang its tile. Elements
// in the overhang hold junk, which loads, stores and reductions mask.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LAYOUT_THREADLAYOUT_H
#define TILEDIALECT_LAYOUT_THREADLAYOUT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace mlir::tiles {

struct ThreadDigit {
  static constexpr int64_t kSame = -1;

  int64_t size = 1;
  int64_t dim = kSame;
  int64_t stride = 0;

  bool isSame() const { return dim == kSame; }
  bool operator==(const ThreadDigit &other) const {
    return size == other.size && dim == other.dim && stride == other.stride;
  }
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM's hashing looks it up.
inline llvm::hash_code hash_value(const ThreadDigit &digit) {
  return llvm::hash_combine(digit.size, digit.dim, digit.stride);
}

using Coordinates = SmallVector<int64_t, 4>;

class ThreadLayout {
public:
  /// Neighbouring digits are merged, so equal layouts compare equal.
  explicit ThreadLayout(ArrayRef<ThreadDigit> digits);

  /// Runs of up to `run` elements along `minor` go to consecutive lanes.
  static ThreadLayout getBlocked(ArrayRef<int64_t> shape, int64_t threads,
                                 int64_t run, int64_t minor);

  /// Each thread holds a block of neighbours along two dimensions, so that both
  /// move in vectors. Fails unless such blocks divide the tile among the
  /// threads.
  static std::optional<ThreadLayout> getCrossed(ArrayRef<int64_t> shape,
                                                int64_t threads, int64_t run,
                                                int64_t first, int64_t second);

  /// How a gather's threads share a tile, in vectors along its last dimension.
  /// No more than a warpgroup has a share, so that a producer could do it too.
  static ThreadLayout getCopying(ArrayRef<int64_t> shape, int64_t elementBytes,
                                 int64_t threads);

  /// The fragments of wgmma, for warpgroups arranged `down` by `across`, each
  /// of which has `columns` columns. A lane holds `run` neighbours in a row:
  /// two of an accumulator, or four bytes of an A operand. With no `columns`,
  /// the warpgroups of one row all hold the same.
  static ThreadLayout getFragments(int64_t run, int64_t down, int64_t across,
                                   int64_t columns);

  ArrayRef<ThreadDigit> getDigits() const { return digits; }
  /// The digits, split so that none straddles the edge of a warp.
  SmallVector<ThreadDigit> getSplitDigits() const;
  int64_t getThreadCount() const;

  /// The offsets along `dim` of the elements that one thread holds.
  SmallVector<int64_t> getOffsets(int64_t dim, int64_t extent) const;
  /// The offsets of each of a thread's elements, in the order it holds them.
  SmallVector<Coordinates> getElements(ArrayRef<int64_t> shape) const;
  int64_t getElementCount(ArrayRef<int64_t> shape) const;
  /// How far the digits can move a thread along `dim`.
  int64_t getReach(int64_t dim) const;
  /// After how many elements along `dim` the digits' pattern repeats.
  int64_t getPeriod(int64_t dim) const;
  /// How many neighbours along `dim` a thread holds, from an aligned start.
  int64_t getRun(int64_t dim, int64_t extent) const;
  /// Whether each warp holds 16 whole rows as a wgmma accumulator does.
  bool hasAccumulatorLanes() const;

  /// The layout of a reduction along `dim`, or of the source of a broadcast.
  ThreadLayout removeDim(int64_t dim) const;
  /// The layout of one value for each row.
  ThreadLayout keepFirstDim() const;
  /// A layout with a new dimension, of which `removeDim` gives this one.
  ThreadLayout insertDim(int64_t dim, int64_t extent) const;
  /// The same but that each warp's elements along `dim` are all neighbours,
  /// if the layout covers `extent` exactly.
  ThreadLayout groupByWarp(int64_t dim, int64_t extent) const;
  ThreadLayout permute(ArrayRef<int64_t> permutation) const;
  /// The layout in which a reshape moves no element, if there is one.
  std::optional<ThreadLayout> reshape(ArrayRef<int64_t> from,
                                      ArrayRef<int64_t> to) const;

  bool operator==(const ThreadLayout &other) const {
    return digits == other.digits;
  }
  bool operator!=(const ThreadLayout &other) const { return !(*this == other); }

private:
  SmallVector<ThreadDigit> digits;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LAYOUT_THREADLAYOUT_H
