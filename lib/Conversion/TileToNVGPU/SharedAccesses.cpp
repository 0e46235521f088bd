//===- SharedAccesses.cpp - Between registers and shared memory -----------===//

#include "Atomics.h"
#include "Distribute.h"
#include "Meetings.h"
#include "TileDialect/Planning/CopyPlan.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// The addresses of one thread's elements in a shared tile.
class SharedAddresses {
public:
  /// `bases` are the coordinates that the thread's digits give.
  SharedAddresses(const Site &site, const SharedLayout &layout,
                  Value tileOffset, ArrayRef<Value> bases, bool separable,
                  bool keepsToChunks)
      : site(site), e(site.e), layout(layout), minorBase(bases[layout.minor]),
        separable(separable), keepsToChunks(keepsToChunks), base(tileOffset) {
    for (auto [dim, index] : llvm::enumerate(bases))
      if (separable || static_cast<int64_t>(dim) != layout.minor)
        base = e.add(base, ThreadBlock::getSharedStep(
                               e, layout, static_cast<int64_t>(dim), index));
    if (site.cta.recomputesAddresses())
      base = pin(e, base)[0];
  }

  /// `flip`, if given, changes bits of the address within a swizzled row.
  Value getPointer(Coordinates offsets, Value flip = nullptr) {
    if (!separable) {
      Value index = e.add(minorBase, std::exchange(offsets[layout.minor], 0));
      Value offset =
          e.add(e.add(base, layout.getOffset(offsets)),
                ThreadBlock::getSharedStep(e, layout, layout.minor, index));
      return site.cta.getSharedPointer(e,
                                       ThreadBlock::swizzle(e, layout, offset));
    }
    // Whole periods of the swizzle pass through it, and end up in the
    // instruction.
    int64_t bytes = layout.getOffset(offsets);
    int64_t within = layout.swizzle ? bytes % layout.getAlignment() : 0;
    // So does a place within 16 bytes, which the swizzle moves as one.
    if (keepsToChunks)
      within -= within % kVectorBytes;
    Value &start = swizzled[within];
    if (!start) {
      Value offset = ThreadBlock::swizzle(e, layout, e.add(base, within));
      start =
          site.cta.getSharedPointer(e, flip ? e.flip(offset, flip) : offset);
    }
    return LLVM::GEPOp::create(
        e, start.getType(), e.getI8Type(), start,
        LLVM::GEPArg(static_cast<int32_t>(bytes - within)));
  }

private:
  const Site &site;
  Emitter &e;
  const SharedLayout &layout;
  Value minorBase;
  bool separable, keepsToChunks;
  Value base;
  DenseMap<int64_t, Value> swizzled;
};

/// A thread's view of a shared tile.
struct SharedAccess {
  const Site &site;
  Share share;
  Value thread;
  SharedLayout layout;
  Value tileOffset;
  int64_t alignment;

  SharedAccess(const Site &site, Type registers, Value tile)
      : SharedAccess(site, Share(registers), site.role.thread,
                     getSharedLayout(tile.getType()),
                     ThreadBlock::getSharedOffset(site.e, tile),
                     getSharedAlignment(tile)) {}
  SharedAccess(const Site &site, Share share, Value thread, SharedLayout layout,
               Value tileOffset, int64_t alignment)
      : site(site), share(std::move(share)), thread(thread),
        layout(std::move(layout)), tileOffset(tileOffset),
        alignment(alignment) {}

  /// Whether an address is the sum of a thread's part and a register's: so
  /// unless adding the two can carry into the next panel.
  bool isSeparable(const Share &of) const {
    return of.shape[layout.minor] <= layout.width ||
           llvm::all_of(of.layout.getDigits(), [&](ThreadDigit digit) {
             int64_t span = digit.stride * digit.size;
             return digit.dim != layout.minor ||
                    digit.stride % layout.width == 0 ||
                    layout.width % span == 0 ||
                    (layout.width % digit.stride == 0 &&
                     span % layout.width == 0);
           });
  }

  SharedAddresses getAddresses(const Share &of) const {
    Values bases;
    for (int64_t dim = 0; dim < of.getRank(); ++dim)
      bases.push_back(of.getBase(site.e, thread, dim));
    bool keepsToChunks =
        alignment % kVectorBytes == 0 &&
        llvm::all_of(of.layout.getDigits(), [&](ThreadDigit digit) {
          return digit.dim != layout.minor ||
                 llvm::isPowerOf2_64(digit.size * digit.stride) ||
                 digit.stride * layout.getElementBytes() % kVectorBytes == 0;
        });
    return {site, layout, tileOffset, bases, isSeparable(of), keepsToChunks};
  }

  int64_t getRunLength() const {
    int64_t run = share.layout.getRun(layout.minor, share.shape[layout.minor]);
    return std::gcd(
        run, std::max<int64_t>(
                 1, getSharedVectorBytes(layout, share.shape, alignment) /
                        layout.getElementBytes()));
  }

  Value isInside(const Coordinates &element) const {
    Value inside = site.e.i1(true);
    for (int64_t dim = 0; dim < share.getRank(); ++dim)
      inside = site.e.both(share.isInside(site.e, thread, dim, element[dim]),
                           inside);
    return inside;
  }

  bool tryLdMatrix(Type element, Values &results) const;
  bool tryStMatrix(ArrayRef<Value> values) const;
  bool tryCrossedRows(ArrayRef<Value> values) const;
  /// Calls `write` with the pointer and the words of each run that the thread
  /// must store.
  void forEachRun(ArrayRef<Value> values,
                  function_ref<void(Value, ArrayRef<Value>)> write) const;
  void store(ArrayRef<Value> values) const;
};
} // namespace

/// stmatrix stores 16x16 elements of an accumulator at once, as four matrices
/// of 8x8 whose rows the lanes point at. It can transpose each as it does so.
bool SharedAccess::tryStMatrix(ArrayRef<Value> values) const {
  constexpr int64_t kSide = 16, kHalf = 8;
  // Of warpgroups that hold the same, only the first stores.
  SmallVector<ThreadDigit> digits = share.layout.getSplitDigits();
  if (digits.back().isSame() &&
      share.layout.getThreadCount() >= digits.back().size * kWarpThreads)
    digits.pop_back();
  if (!site.cta.getTarget().hasStMatrix || share.getRank() != 2 ||
      layout.getElementBytes() != 2 ||
      !ThreadLayout(digits).hasAccumulatorLanes() ||
      getSharedVectorBytes(layout, share.shape, alignment) != kVectorBytes)
    return false;
  for (ThreadDigit digit : llvm::drop_begin(digits, 2))
    if (digit.stride % kSide ||
        share.shape[digit.dim] % (digit.stride * digit.size))
      return false;
  if (share.shape[0] % kSide || share.shape[1] % kSide)
    return false;

  bool transposed = layout.minor == 0;
  digits[0] = {2, 0, kHalf};
  digits[1] = {2, 1, kHalf};
  digits.insert(digits.begin(), {kHalf, 1 - layout.minor, 1});
  Emitter &e = site.e;
  Share rows(ThreadLayout(digits), share.shape);
  e.when(share.isOwner(e, thread), [&] {
    SharedAddresses addresses = getAddresses(rows);
    for (const Coordinates &corner : rows.elements) {
      if (corner[layout.minor] % kSide)
        continue;
      Values words;
      for (int64_t column : {corner[1], corner[1] + kHalf})
        for (int64_t row : {corner[0], corner[0] + kHalf})
          words.append(
              packWords(e, values.slice(share.find({row, column}), 2)));
      NVVM::StMatrixOp::create(
          e, addresses.getPointer(corner), words,
          transposed ? NVVM::MMALayout::col : NVVM::MMALayout::row,
          NVVM::LdStMatrixShapeAttr::get(e.getContext(), kHalf, kHalf),
          NVVM::LdStMatrixEltType::B16);
    }
  });
  return true;
}

/// Half a warp stores 32 bytes of four rows of an accumulator at once, and the
/// widest swizzle sends neighbouring rows to the same banks. So odd rows start
/// with the other half of their 128 bytes.
bool SharedAccess::tryCrossedRows(ArrayRef<Value> values) const {
  constexpr int64_t kHalfBytes = kMaxSwizzleBytes / 2,
                    kHalf = kHalfBytes / kRegisterBytes;
  if (share.getRank() != 2 || layout.minor != 1 ||
      layout.swizzle != kMaxSwizzleBytes ||
      layout.getElementBytes() != kRegisterBytes ||
      alignment % kMaxSwizzleBytes || !share.layout.hasAccumulatorLanes() ||
      !isSeparable(share))
    return false;
  SmallVector<ThreadDigit> digits = share.layout.getSplitDigits();
  if (ThreadLayout(ArrayRef(digits).drop_front(2)).getRun(1, share.shape[1]) %
          layout.width ||
      llvm::any_of(llvm::seq<int64_t>(2), [&](int64_t dim) {
        return share.elements.back()[dim] + share.layout.getReach(dim) >=
               share.shape[dim];
      }))
    return false;
  Emitter &e = site.e;
  e.when(share.isOwner(e, thread), [&] {
    Value oddRow = e.both(share.getBase(e, thread, 0), 1),
          isOdd = e.eq(oddRow, 1);
    Value flip = e.mul(oddRow, kHalfBytes);
    SharedAddresses addresses = getAddresses(share);
    for (const auto &run : share.getRuns(1, 2)) {
      Values pair = llvm::map_to_vector(run, [&](size_t index) {
        const Coordinates &own = share.elements[index];
        return e.select(isOdd, values[share.find({own[0], own[1] ^ kHalf})],
                        values[index]);
      });
      storeShared(e, addresses.getPointer(share.elements[run[0]], flip),
                  packWords(e, pair));
    }
  });
  return true;
}

/// ldmatrix loads matrices of eight rows of 16 bytes, and gives four lanes a
/// word each of a row or, for 16-bit elements, of a column. Eight lanes point
/// at the rows of each matrix.
bool SharedAccess::tryLdMatrix(Type element, Values &results) const {
  constexpr int64_t kRows = 8;
  int64_t bytes = layout.getElementBytes(), minor = layout.minor;
  SmallVector<ThreadDigit> digits = share.layout.getSplitDigits();
  if (share.getRank() != 2 || bytes > kRegisterBytes || digits.size() < 2 ||
      digits[0].isSame() ||
      getSharedVectorBytes(layout, share.shape, alignment) != kVectorBytes)
    return false;
  int64_t wordDim = digits[0].dim, perWord = kRegisterBytes / bytes;
  bool transposed = wordDim != minor;
  Coordinates matrix(2, kRows);
  matrix[minor] = kVectorBytes / bytes;
  if (!(digits[0] == ThreadDigit{4, wordDim, perWord} &&
        digits[1] == ThreadDigit{kRows, 1 - wordDim, 1}) ||
      (transposed && bytes != 2))
    return false;
  for (int64_t dim : {0, 1})
    if (share.shape[dim] % matrix[dim] ||
        share.elements.back()[dim] + share.layout.getReach(dim) >=
            share.shape[dim])
      return false;

  // One instruction takes up to four matrices that lie a fixed step apart.
  ThreadLayout warps(ArrayRef<ThreadDigit>(digits).drop_front(2));
  digits[0] = {kRows, 1 - minor, 1};
  SmallVector<Coordinates> corners(1, Coordinates(2, 0));
  SmallVector<ThreadDigit> steps;
  for (int64_t dim : {wordDim, 1 - wordDim, wordDim}) {
    int64_t step =
        llvm::max_element(corners,
                          [&](auto &a, auto &b) { return a[dim] < b[dim]; })
            ->data()[dim] +
        matrix[dim];
    if (corners.size() == 4 || warps.getRun(dim, share.shape[dim]) % (2 * step))
      continue;
    steps.push_back({2, dim, step});
    for (Coordinates corner : SmallVector<Coordinates>(corners)) {
      corner[dim] += step;
      corners.push_back(corner);
    }
  }
  steps.push_back({static_cast<int64_t>(4 / corners.size())});
  digits.insert(digits.erase(digits.begin() + 1), steps.begin(), steps.end());

  Emitter &e = site.e;
  Share rows(ThreadLayout(digits), share.shape);
  SharedAddresses addresses = getAddresses(rows);
  Type type = corners.size() == 1
                  ? Type(e.getI32Type())
                  : LLVM::LLVMStructType::getLiteral(
                        e.getContext(),
                        SmallVector<Type>(corners.size(), e.getI32Type()));
  for (const Coordinates &first : rows.elements) {
    if (first[minor] % matrix[minor])
      continue;
    Value loaded = NVVM::LdMatrixOp::create(
        e, type, addresses.getPointer(first), corners.size(),
        transposed ? NVVM::MMALayout::col : NVVM::MMALayout::row,
        NVVM::LdStMatrixShapeAttr::get(e.getContext(), kRows, kRows),
        NVVM::LdStMatrixEltType::B16);
    for (auto [corner, word] : llvm::zip(corners, unpackStruct(e, loaded))) {
      Coordinates at = {first[0] + corner[0], first[1] + corner[1]};
      for (Value value : unpackWords(e, word, element)) {
        results[share.find(at)] = value;
        ++at[wordDim];
      }
    }
  }
  return true;
}

void SharedAccess::forEachRun(
    ArrayRef<Value> values,
    function_ref<void(Value, ArrayRef<Value>)> write) const {
  Emitter &e = site.e;
  e.when(share.isOwner(e, thread), [&] {
    SharedAddresses addresses = getAddresses(share);
    for (const auto &run : share.getRuns(layout.minor, getRunLength())) {
      const Coordinates &first = share.elements[run[0]];
      Value pointer = addresses.getPointer(first);
      Values words = packWords(e, llvm::map_to_vector(run, [&](size_t index) {
                                 return values[index];
                               }));
      e.when(isInside(first), [&] { write(pointer, words); });
    }
  });
}

void SharedAccess::store(ArrayRef<Value> values) const {
  if (!tryStMatrix(values) && !tryCrossedRows(values))
    forEachRun(values, [&](Value pointer, ArrayRef<Value> words) {
      storeShared(site.e, pointer, words);
    });
}

void tiles::lowerSharedStore(const Site &site, StoreOp op) {
  SharedAccess(site, op.getValue().getType(), op.getMemory())
      .store(site[op.getValue()]);
}

void tiles::lowerSend(const Site &site, SendOp op) {
  Emitter &e = site.e;
  SharedAccess access(site, op.getValue().getType(), op.getTile());
  // Else LLVM computes every address before the loop over points, and holds it.
  access.thread = pin(e, access.thread)[0];
  auto sendTo = [&](Value rank) {
    Value barrier = getPeerPointer(e, getInboxBarrier(e, site.cta), rank);
    access.forEachRun(
        site[op.getValue()], [&](Value pointer, ArrayRef<Value> words) {
          sendShared(e, getPeerPointer(e, pointer, rank), words, barrier);
        });
  };
  if (op.getToAll())
    e.loop(e.i32(0), site.cta.getKernel().getClusterSize(), 1, sendTo);
  else
    sendTo(e.i32(0));
}

Values tiles::lowerSharedLoad(const Site &site, LoadOp op) {
  Emitter &e = site.e;
  RankedTensorType type = op.getType();
  SharedAccess access(site, type, op.getMemory());
  Values results(access.share.elements.size());
  if (access.tryLdMatrix(type.getElementType(), results))
    return results;
  SharedAddresses addresses = access.getAddresses(access.share);
  int64_t length = access.getRunLength();
  for (const auto &run : access.share.getRuns(access.layout.minor, length)) {
    const Coordinates &first = access.share.elements[run[0]];
    Value pointer = addresses.getPointer(first);
    // The overhang may hold anything, so it reads the tile's first elements.
    if (Value inside = access.isInside(first); !getConstantIntValue(inside))
      pointer = e.select(
          inside, pointer,
          site.cta.getSharedPointer(
              e, ThreadBlock::swizzle(e, access.layout, access.tileOffset)));
    Values words =
        loadShared(e, pointer, length * access.layout.getElementBytes());
    for (auto [index, value] :
         llvm::zip(run, unpackWords(e, words, type.getElementType())))
      results[index] = value;
  }
  return results;
}

Values tiles::lowerSharedAtomic(const Site &site, AtomicOp op) {
  Emitter &e = site.e;
  SharedAccess access(site, op.getValue().getType(), op.getMemory());
  const Share &share = access.share;
  AtomicUpdate update{op.getKind(), /*isShared=*/true, op.getOld() != nullptr,
                      /*policy=*/nullptr};
  Value owner = share.isOwner(e, access.thread);
  Values results;
  for (auto [element, value] : llvm::zip(share.elements, site[op.getValue()])) {
    Value predicate = e.both(access.isInside(element), owner),
          offset = access.tileOffset;
    for (int64_t dim = 0; dim < share.getRank(); ++dim) {
      Value index = e.add(share.getBase(e, access.thread, dim), element[dim]);
      if (Value rows = op.getRows(); rows && dim == 0) {
        Value row =
            e.toIndex(site[rows][Share(rows.getType()).find(element[0])]);
        predicate = e.both(
            e.below(row,
                    cast<ShapedType>(op.getMemory().getType()).getDimSize(0)),
            predicate);
        index = e.toI32(row);
      }
      offset = e.add(offset,
                     ThreadBlock::getSharedStep(e, access.layout, dim, index));
    }
    Value address = site.cta.getSharedAddress(
        e, ThreadBlock::swizzle(e, access.layout, offset));
    results.append(
        update.emit(e, site.cta.getTarget(), address, predicate, value));
  }
  return results;
}

void tiles::storeWarpTile(const Site &site, const Share &share,
                          const SharedLayout &layout, Value offset,
                          ArrayRef<Value> values) {
  SharedAccess(site, share, site.cta.getLane(), layout, offset,
               layout.getAlignment())
      .store(values);
}
