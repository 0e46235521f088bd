//===- TileShapes.cpp - Choosing the tiles of nests with no gemm ----------===//
//
// Such a nest is bound by memory. So a tile lies along the loop that is dense,
// gives each thread a few whole vectors, and leaves room for several blocks on
// an SM.
//
//===----------------------------------------------------------------------===//

#include "TileShapes.h"

#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Layout/Hardware.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// The elements of a thread's share of a tile, with no reduction: the most, and
/// the fewest, if that many take more bytes to load than these.
constexpr int64_t kElementwiseShare = 16;
constexpr int64_t kLeastShare = 4;
constexpr int64_t kLoadedBytes = 256;
/// A thread that reduces alone needs many blocks more than large ones.
constexpr int64_t kSerialShare = 2;
/// The registers that the tiles which a row keeps may take, in a thread.
constexpr int64_t kRowRegisters = 32;
constexpr int64_t kMaxRowThreads = 512;
/// The extent along a dense loop when another loop must be dense too, or when
/// the loop's own extent is unknown.
constexpr int64_t kTransposingExtent = 64;
constexpr int64_t kUnknownExtent = 256;
/// With so many tiles for each SM, the last ones hardly count.
constexpr int64_t kManyWaves = 4;
/// A reduction that is shorter than this is not worth spreading over threads.
constexpr int64_t kMinSpreadExtent = 16;
constexpr size_t kMaxTiledLoops = 3;

static std::optional<int64_t> getExtent(Expr loop) {
  return loop->getExtent().getConstant();
}

/// A tile of up to `elements`, along as many of the last loops as that takes.
static TileShape growShape(ArrayRef<Expr> loops, int64_t elements) {
  TileShape shape;
  for (auto [place, loop] : llvm::enumerate(llvm::reverse(loops))) {
    bool isLast = place + 1 == std::min(loops.size(), kMaxTiledLoops);
    int64_t extent =
        getExtent(loop).value_or(isLast ? elements : kUnknownExtent);
    auto size = static_cast<int64_t>(
        llvm::PowerOf2Ceil(std::clamp<int64_t>(extent, 1, elements)));
    shape = TileShape{{loop}, {size}} + shape;
    if ((elements /= size) <= 1 || isLast)
      break;
  }
  return shape;
}

/// The same, but narrower along any loop whose edge it would hang far over.
static TileShape growSnugShape(ArrayRef<Expr> loops, int64_t elements) {
  constexpr int64_t kNarrowest = 32;
  constexpr int64_t kSpareShare = 16;
  loops = loops.take_back(kMaxTiledLoops);
  TileShape shape;
  for (int64_t least = kNarrowest; loops.size() > 1 && elements > 1;
       least = 1) {
    int64_t size = growShape(loops, elements).sizes.back();
    int64_t extent = getExtent(loops.back()).value_or(size);
    auto getSpare = [&](int64_t step) {
      return static_cast<int64_t>(llvm::alignTo(extent, step)) - extent;
    };
    // The loops further out must have the points to make up for it.
    int64_t room =
        countPoints(loops.drop_back()).getConstant().value_or(INT64_MAX);
    for (int64_t less = size / 2; less >= least && elements / less <= room &&
                                  getSpare(size) > extent / kSpareShare;
         less /= 2)
      size = getSpare(less) < getSpare(size) ? less : size;
    shape = TileShape{{loops.consume_back()}, {size}} + shape;
    elements /= size;
  }
  return elements > 1 || shape.loops.empty()
             ? growShape(loops, elements) + shape
             : shape;
}

namespace {
class Chooser {
public:
  Chooser(const FlatNest &nest, ArrayRef<Expr> kept, ArrayRef<Expr> reduced,
          int64_t sms);

  SmallVector<LoopTiling> choose() const;

private:
  TileShape tileKept(int64_t elements) const;
  /// The elements for each thread, with no reduction among threads.
  int64_t chooseShare(int64_t most) const;
  int64_t countKeptPoints() const;
  LoopTiling tileRow(int64_t length) const;
  LoopTiling streamRows(int64_t threads, int64_t chunk) const;
  SmallVector<LoopTiling> tileRows() const;
  LoopTiling tileColumns() const;

  const FlatNest &nest;
  ArrayRef<Expr> kept, reduced;
  int64_t sms;
  SmallVector<Access> accesses;
  /// The elements of a vector, and of a thread's share of a reduced tile.
  int64_t vector = 1, share = 0;
  /// Whether the reduced loops are visited more than once.
  bool hasPasses = false;
  bool hasDoubles = false;
};
} // namespace

Chooser::Chooser(const FlatNest &nest, ArrayRef<Expr> kept,
                 ArrayRef<Expr> reduced, int64_t sms)
    : nest(nest), kept(kept), reduced(reduced), sms(sms) {
  for (const Store &store : nest->stores) {
    accesses.push_back(store.access);
    hasPasses |= !intersect(store.access.getLoops(), reduced).empty();
  }
  int64_t widest = kRegisterBytes, loaded = 0;
  size_t loops = nest->getKeptLoops().size() + reduced.size();
  for (Expr node : nest->getNodes()) {
    if (node->kind == Kind::Load)
      accesses.push_back(node->access);
    if (node->kind == Kind::Reduce)
      hasPasses |= llvm::any_of(listNodes(node->operands),
                                std::mem_fn(&Node::isReduction));
    if (!node->dependsOn(reduced))
      continue;
    if (node->kind == Kind::Load) {
      vector = std::max(vector, kVectorBytes / getElementBytes(node->type));
      loaded += node->loops.size() == loops ? getElementBytes(node->type) : 0;
    }
    if (node->type.isF64())
      hasDoubles = true;
    else if (node->kind == Kind::Load || node->kind == Kind::Apply)
      widest = std::max(widest, getElementBytes(node->type));
    // A gather has an address for each element.
    if (node->kind == Kind::Load && !node->access.isWindow())
      widest = sizeof(int64_t);
  }
  share = kRowRegisters * kRegisterBytes /
          std::clamp<int64_t>(llvm::PowerOf2Ceil(loaded), widest, kVectorBytes);
  vector = std::min(vector, share);
}

int64_t Chooser::countKeptPoints() const {
  return countPoints(kept).getConstant().value_or(INT64_MAX);
}

/// Where some access is dense along another loop than the last, the tile spans
/// both.
TileShape Chooser::tileKept(int64_t elements) const {
  Expr inner = kept.back();
  for (const Access &access : accesses) {
    for (Expr loop : kept.drop_back()) {
      if (access.getOffset().getCoefficient(inner) == 0 ||
          isDense(access, inner) || !isDense(access, loop))
        continue;
      // A thread turns a square of vectors in its registers.
      int64_t width = kTransposingExtent;
      if (reduced.empty() &&
          elements == kWarpgroupThreads * kElementwiseShare &&
          getElementBytes(access.buffer->element) <= 2) {
        bool isLarge = accesses.size() <= 2 &&
                       countKeptPoints() / (8 * elements) >= kManyWaves * sms;
        elements *= isLarge ? 8 : 2;
        width *= isLarge ? 2 : 1;
      }
      // With less than a sector along it, that access would waste the rest.
      if (reduced.empty())
        elements =
            std::max(elements, width * kSectorBytes /
                                   getElementBytes(access.buffer->element));
      TileShape shape = growShape(inner, std::min(width, elements));
      Loops outer = subtract(kept.drop_back(), loop);
      outer.push_back(loop);
      return growShape(outer, elements / shape.countElements()) + shape;
    }
  }
  return growSnugShape(kept, elements);
}

int64_t Chooser::chooseShare(int64_t most) const {
  int64_t bytes = 1;
  for (Expr load : nest->getLoads())
    bytes += load->dependsOn(kept.back()) ? getElementBytes(load->type) : 0;
  int64_t elements = most;
  while (elements > kLeastShare &&
         (elements * (bytes - 1) > kLoadedBytes ||
          countKeptPoints() / elements < sms * kWarpgroupThreads))
    elements /= 2;
  return elements;
}

/// Keeps rows of `length` in registers.
LoopTiling Chooser::tileRow(int64_t length) const {
  auto lanes = static_cast<int64_t>(
      llvm::PowerOf2Ceil(llvm::divideCeilSigned(length, share)));
  int64_t threads = std::max(lanes, kWarpgroupThreads);
  // Each thread of a row has the same number of whole vectors.
  int64_t padded = std::min<int64_t>(
      llvm::alignTo(length, std::max(lanes, kWarpThreads) * vector),
      llvm::PowerOf2Ceil(length));
  int64_t rows = threads * share / llvm::PowerOf2Ceil(padded);
  while (rows * padded > threads * vector && rows > threads / kWarpThreads &&
         countKeptPoints() / rows < sms)
    rows /= 2;
  return {growShape(kept, rows),
          {{reduced.back()}, {padded}},
          threads,
          /*isResident=*/true,
          /*reloads=*/hasDoubles};
}

LoopTiling Chooser::streamRows(int64_t threads, int64_t chunk) const {
  TileShape spread = growShape(reduced, chunk);
  // Half the registers hold the partial results.
  return {growShape(kept, std::max<int64_t>(
                              threads * share / 2 / spread.countElements(), 1)),
          spread, threads};
}

SmallVector<LoopTiling> Chooser::tileRows() const {
  int64_t blockChunk = kWarpgroupThreads * share;
  std::optional<int64_t> length = countPoints(reduced).getConstant();
  if (length && reduced.size() == 1 &&
      *length <= (hasPasses ? kMaxRowThreads * share : blockChunk))
    return {tileRow(*length)};
  // With few rows, a row's passes have only its own block to hide latency in.
  int64_t threads = hasPasses ? kMaxRowThreads : 2 * kWarpgroupThreads;
  LoopTiling longest = streamRows(threads, threads * share / 2);
  if (length)
    return {longest};
  LoopTiling shortest = streamRows(kWarpgroupThreads, kWarpThreads * vector);
  shortest.maxPoints = blockChunk / 4;
  if (reduced.size() > 1 || !hasPasses)
    return {shortest, longest};
  LoopTiling middle = tileRow(blockChunk);
  middle.maxPoints = blockChunk;
  return {shortest, middle, longest};
}

LoopTiling Chooser::tileColumns() const {
  constexpr int64_t kThreads = 2 * kWarpgroupThreads;
  int64_t elements = kThreads * share / 2;
  // One block does all the passes over its columns, so it takes fewer if that
  // gives more SMs a block.
  int64_t width = kWarpThreads * vector;
  while (hasPasses && width > 2 * vector && countKeptPoints() / width < sms)
    width /= 2;
  TileShape columns = growShape(kept, width);
  TileShape spread = growShape(reduced, elements / columns.countElements());
  TileShape steps = spread.extend(reduced);
  bool isResident = llvm::all_of(llvm::seq(reduced.size()), [&](size_t dim) {
    return getExtent(reduced[dim]).value_or(INT64_MAX) <= steps.sizes[dim];
  });
  return {growShape(kept, elements / spread.countElements()), spread, kThreads,
          isResident};
}

SmallVector<LoopTiling> Chooser::choose() const {
  if (reduced.empty())
    return {{tileKept(kWarpgroupThreads * chooseShare(kElementwiseShare)), {}}};
  Access largest = nest.getLargestAccess();
  bool isColumn = isDense(largest, kept.back()) &&
                  getExtent(kept.back()).value_or(INT64_MAX) > 1 &&
                  !isDense(largest, reduced.back());
  bool isShort = countPoints(reduced).getConstant().value_or(INT64_MAX) <
                     kMinSpreadExtent &&
                 (reduced.size() > 1 || !isDense(largest, reduced.back()) ||
                  isDense(largest, kept.back()));
  if (nest->hasFold())
    return {{tileKept(kWarpgroupThreads * kSerialShare), {}}};
  if (isShort)
    return {
        {tileKept(kWarpgroupThreads * chooseShare(kElementwiseShare / 2)), {}}};
  if (isColumn)
    return {tileColumns()};
  return tileRows();
}

SmallVector<LoopTiling> tiles::chooseLoopTilings(const FlatNest &nest,
                                                 ArrayRef<Expr> kept,
                                                 ArrayRef<Expr> reduced,
                                                 int64_t sms) {
  return Chooser(nest, kept, reduced, sms).choose();
}
