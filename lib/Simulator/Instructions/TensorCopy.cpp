//===- TensorCopy.cpp - Copies through a tensor map -----------------------===//

#include "AsyncCopy.h"
#include "EncodedMap.h"
#include "MBarrier.h"

#include <algorithm>

using namespace tile::sim;

constexpr unsigned kBoxAlignment = 128;

namespace {
using Point = std::array<int64_t, kMaxTensorRank>;

/// The operands that say which part of which tensor is meant.
struct TensorOperand {
  Address map;
  std::vector<Reg> coordinates;
  bool isIm2col;
  std::vector<Reg> offsets;
};

/// One lane's box, cut into chunks.
class Box {
public:
  struct Chunk {
    uint64_t shared;
    uint64_t global;
    /// How many of its bytes lie inside the tensor.
    unsigned inside;
  };

  Box(Warp &warp, unsigned lane, const TensorOperand &operand);

  void checkStore(std::optional<Reduction> reduction) const;
  /// `shared` is the offset at which the box starts.
  template <typename Body>
  void forEachChunk(uint64_t shared, Body body) const;

  EncodedMap map;

private:
  uint64_t countRows() const;
  void advance(Point &point) const;
  int64_t getWindowEnd(unsigned dim) const {
    return map.extents[dim] + map.upperCorner[dim - 1];
  }

  Warp &warp;
  Point start = {};
  Point offsets = {};
};
} // namespace

static EncodedMap readMap(Warp &warp, unsigned lane, const Address &address) {
  Span span = locate(warp, lane, address, kTensorMapBytes, kTensorMapAlignment);
  std::optional<EncodedMap> map = EncodedMap::read(span.data);
  Space space = address.space == Space::Generic
                    ? getSpaceOf(address.get(warp, lane))
                    : address.space;
  if (!map || (space != Space::Parameter && space != Space::Global))
    warp.fail(Fault::IllegalInstruction,
              "needs a tensor map in parameter or global memory");
  Accessor(warp, lane, Mode::Read).touch(span);
  if (std::optional<Finding> fault = map->checkEdits())
    warp.fail(Fault::IllegalInstruction, "fails, since " + fault->message);
  return *map;
}

Box::Box(Warp &warp, unsigned lane, const TensorOperand &operand)
    : map(readMap(warp, lane, operand.map)), warp(warp) {
  if (map.rank != operand.coordinates.size() ||
      map.isIm2col != operand.isIm2col)
    warp.fail(Fault::IllegalInstruction,
              concat("does not match its map, which is ",
                     map.isIm2col ? "im2col" : "tiled", " and has rank ",
                     map.rank));
  for (unsigned dim = 0; dim < map.rank; ++dim)
    start[dim] = int32_t(warp[operand.coordinates[dim]][lane]);
  if (start[0] * map.getElementType().getBytes() % kChunkBytes)
    warp.fail(Fault::IllegalInstruction,
              concat("starts at the inner coordinate ", start[0],
                     ", which is no multiple of ", kChunkBytes, " bytes"));
  for (unsigned dim = 1; map.isIm2col && dim + 1 < map.rank; ++dim) {
    if (start[dim] < map.lowerCorner[dim - 1] ||
        start[dim] >= getWindowEnd(dim))
      warp.fail(Fault::IllegalInstruction,
                concat("starts at ", start[dim], " in dimension ", dim,
                       ", outside the im2col window"));
    if (!operand.offsets.empty())
      offsets[dim] = uint16_t(warp[operand.offsets[dim - 1]][lane]);
    if (offsets[dim] >> 16 / (map.rank - 2))
      warp.fail(Fault::IllegalInstruction,
                concat("has the im2col offset ", offsets[dim],
                       ", which is too large for rank ", map.rank));
  }
}

static bool canReduce(Reduction reduction, Type type) {
  if (!type.isFloat())
    return type.bits >= 32;
  if (reduction == Reduction::Add)
    return type.bits <= 32;
  return type.bits == 16 &&
         (reduction == Reduction::Min || reduction == Reduction::Max);
}

void Box::checkStore(std::optional<Reduction> reduction) const {
  int64_t least = *std::min_element(start.begin(), start.end());
  if (least < 0)
    warp.fail(Fault::IllegalInstruction,
              concat("stores at the negative coordinate ", least));
  if (reduction && !canReduce(*reduction, map.getElementType()))
    warp.fail(Fault::IllegalInstruction,
              "cannot reduce its map's element type");
}

uint64_t Box::countRows() const {
  if (map.isIm2col)
    return map.box[1];
  uint64_t rows = 1;
  for (unsigned dim = 1; dim < map.rank; ++dim)
    rows *= alignUp(map.box[dim], map.elementStrides[dim]) /
            map.elementStrides[dim];
  return rows;
}

void Box::advance(Point &point) const {
  for (unsigned dim = 1; dim < map.rank; ++dim) {
    if (map.isIm2col && dim + 1 == map.rank) {
      ++point[dim];
      return;
    }
    point[dim] += map.elementStrides[dim];
    if (point[dim] <
        (map.isIm2col ? getWindowEnd(dim) : start[dim] + map.box[dim]))
      return;
    point[dim] = map.isIm2col ? map.lowerCorner[dim - 1] : start[dim];
  }
}

template <typename Body>
void Box::forEachChunk(uint64_t shared, Body body) const {
  int64_t elementBytes = map.getElementType().getBytes();
  int64_t rowBytes = map.box[0] * elementBytes;
  int64_t extentBytes = map.extents[0] * elementBytes;
  // A row narrower than the swizzle still takes its whole width.
  int64_t pitch = std::max<int64_t>(rowBytes, map.getSwizzleBytes());
  Point point = start;
  for (uint64_t rows = countRows(); rows; --rows, shared += pitch) {
    bool isInside = true;
    uint64_t row = map.address;
    for (unsigned dim = 1; dim < map.rank; ++dim) {
      uint64_t index = point[dim] + offsets[dim];
      isInside &= index < map.extents[dim];
      row += index * map.strides[dim - 1];
    }
    for (int64_t byte = 0; byte < rowBytes; byte += kChunkBytes) {
      int64_t column = start[0] * elementBytes + byte;
      unsigned inside =
          std::clamp<int64_t>(extentBytes - column, 0, kChunkBytes);
      body(Chunk{swizzle(shared + byte, map.getSwizzleBytes()), row + column,
                 isInside && column >= 0 ? inside : 0});
    }
    advance(point);
  }
}

static std::array<uint8_t, kChunkBytes> getFill(const EncodedMap &map) {
  std::array<uint8_t, kChunkBytes> fill = {};
  if (map.fillWithNaN)
    fill.fill(kPoison);
  return fill;
}

static TensorOperand useTensor(Statement &s) {
  unsigned rank = s.expectOneOf({"1d", "2d", "3d", "4d", "5d"}) + 1;
  bool isIm2col = s.takeOneOf({"tile", "im2col", "im2col_no_offs"}).value_or(0);
  if (isIm2col && rank < 3)
    s.failUnknown();
  auto [map, coordinates] = s.useTensor(rank);
  return {map, coordinates, isIm2col, {}};
}

static void useOffsets(Statement &s, TensorOperand &tensor) {
  if (tensor.isIm2col)
    tensor.offsets =
        s.useVector({Type::Bits, 16}, tensor.coordinates.size() - 2);
}

static void decodeLoad(Statement &s, Space space) {
  s.expectOneOf({"mbarrier::complete_tx::bytes"});
  bool isForPair = s.takeOneOf({"cta_group::1", "cta_group::2"}).value_or(0);
  Address to = s.useAddress(space);
  TensorOperand tensor = useTensor(s);
  Address barrier = s.useAddress(isForPair ? Space::ClusterShared : space);
  useOffsets(s, tensor);
  Reg multicast = useMulticast(s);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Box box(warp, lane, tensor);
      Span first = locate(warp, lane, to, kChunkBytes, kBoxAlignment);
      Delivery delivery(warp, lane, *first.block, barrier, multicast,
                        isForPair);
      Accessor reader(warp, laneBit(lane), delivery.getSourceStamp(),
                      Mode::Read);
      box.forEachChunk(first.address, [&](Box::Chunk chunk) {
        std::array<uint8_t, kChunkBytes> data = getFill(box.map);
        if (chunk.inside) {
          Span source =
              locate(warp, lane, Space::Global, chunk.global, chunk.inside, 1);
          reader.touch(source);
          std::memcpy(data.data(), source.data, chunk.inside);
        }
        delivery.write(chunk.shared, data.data(), kChunkBytes);
      });
      delivery.complete();
    });
  };
}

static void decodeStore(Statement &s) {
  std::optional<Reduction> reduction = takeBulkStoreModifiers(s);
  TensorOperand tensor = useTensor(s);
  Address from = s.useAddress(Space::Shared);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Box box(warp, lane, tensor);
      box.checkStore(reduction);
      Span first = locate(warp, lane, from, kChunkBytes, kBoxAlignment);
      box.forEachChunk(first.address, [&](Box::Chunk chunk) {
        Span source = locateShared(warp, warp.block, chunk.shared, kChunkBytes);
        // The hardware clips whole chunks, and so overwrites past a ragged
        // edge.
        if (chunk.inside)
          storeBulk(
              warp, lane,
              locate(warp, lane, Space::Global, chunk.global, kChunkBytes, 1),
              source, reduction, box.map.getElementType(),
              box.map.type == TensorType::F32Ftz);
      });
    });
  };
}

static void decodeCopy(Statement &s) {
  s.ignoreCacheHint();
  Space to = s.takeSpace(), from = s.takeSpace();
  if (to == Space::Global && from == Space::Shared)
    return decodeStore(s);
  if (s.instruction.name != "cp.async.bulk.tensor" || from != Space::Global ||
      (to != Space::Shared && to != Space::ClusterShared))
    s.failUnknown();
  decodeLoad(s, to);
}

static void decodePrefetch(Statement &s) {
  s.ignoreCacheHint();
  s.ignore({"L2", "global"});
  TensorOperand tensor = useTensor(s);
  useOffsets(s, tensor);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    // It moves nothing, but its operands must be as legal as a load's.
    forEachLane(lanes, [&](unsigned lane) { Box box(warp, lane, tensor); });
  };
}

void tile::sim::addTensorCopyDecoders(DecoderTable &table) {
  table["cp.async.bulk.tensor"] = table["cp.reduce.async.bulk.tensor"] =
      decodeCopy;
  table["cp.async.bulk.prefetch.tensor"] = decodePrefetch;
}
