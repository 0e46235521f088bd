//===- ExchangeResults.cpp - A split's results, between blocks ------------===//

#include "Cluster.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

static Value toSent(Emitter &e, Value result) {
  Value tile = toTile(e, result);
  RankedTensorType type = getSentType(result.getType());
  if (tile.getType() == type)
    return tile;
  Type bits =
      type.clone(e.getIntegerType(getTileType(tile).getElementTypeBitWidth()));
  return arith::ExtUIOp::create(e, type,
                                e.createOrFold<arith::BitcastOp>(bits, tile));
}

static Value fromSent(Emitter &e, Value tile, Type result) {
  RankedTensorType type =
      getTileType(tile).clone(getStoredElement(getElementTypeOrSelf(result)));
  if (tile.getType() != type) {
    Type bits = type.clone(e.getIntegerType(type.getElementTypeBitWidth()));
    tile = arith::TruncIOp::create(e, bits, tile);
    tile = e.createOrFold<arith::BitcastOp>(type, tile);
  }
  return fromTile(e, tile, result);
}

/// The shared memory that results may take without costing a pipeline a stage,
/// or an SM a block. If they need more, they go in several rounds.
static int64_t getInboxRoom(KernelOp kernel) {
  constexpr int64_t kLeast = 8 << 10, kMostResident = 4, kStages = 4,
                    kBarriers = 1 << 10;
  return std::max(kLeast,
                  kernel.getTarget().share(kMostResident).maxSharedBytes -
                      estimateAllocated(kernel, kStages) - kBarriers);
}

Values tiles::exchangeResults(Emitter &e, SplitOp split, const Values &own,
                              Value rank, bool toAll, Meeting meeting) {
  int64_t parts = *getConstantIntValue(split.getMixedRange().back());
  int64_t bytes = countSentBytes(split);
  int64_t slots = std::clamp<int64_t>(
      getInboxRoom(split->getParentOfType<KernelOp>()) / bytes, 1, parts);
  // The first block sends small results to itself, and so combines them in a
  // layout that suits memory. Large ones stay in its registers.
  int64_t first = toAll || slots > 1 ? 0 : 1;
  Values inboxes;
  for (Type result : split.getResultTypes()) {
    RankedTensorType type = getSentType(result);
    inboxes.push_back(AllocOp::create(
        e, inSharedMemory(withExtent(type, 0, slots * type.getDimSize(0)))));
  }
  auto getSlot = [&](size_t index, Value number) -> Value {
    ArrayRef<int64_t> shape = getSentType(split.getType(index)).getShape();
    SmallVector<OpFoldResult> offsets(shape.size(), e.getIndexAttr(0));
    offsets[0] = getAsOpFoldResult(e.mul(number, shape[0]));
    return slots == 1 ? inboxes[index]
                      : SliceOp::create(e, shape, inboxes[index], offsets);
  };

  // A block that receives nothing keeps these.
  Values total = first ? own : getZeros(e, split);
  for (int64_t begin = first; begin < parts; begin += slots) {
    int64_t count = std::min(slots, parts - begin);
    std::exchange(meeting, {}).emit(e);
    Value number = e.sub(rank, begin);
    e.when(e.below(number, count), [&] {
      for (auto [index, value] : llvm::enumerate(first ? total : own)) {
        Value slot = getSlot(index, number);
        SendOp::create(e, toSent(e, value), slot, toAll);
      }
    });
    auto branch = scf::IfOp::create(e, split.getResultTypes(),
                                    toAll ? e.i1(true) : e.eq(rank, 0),
                                    /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(e);
    e.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(e, total);
    e.setInsertionPointToStart(branch.thenBlock());
    ReceiveOp::create(e, inboxes, count * bytes);
    for (int64_t slot = 0; slot < count; ++slot) {
      Values next;
      for (auto [index, type] : llvm::enumerate(split.getResultTypes()))
        next.push_back(
            fromSent(e, loadIfShared(e, getSlot(index, e.index(slot))), type));
      total = begin + slot ? combineParts(e, split, total, next) : next;
    }
    scf::YieldOp::create(e, total);
    total = branch.getResults();
  }
  return total;
}
