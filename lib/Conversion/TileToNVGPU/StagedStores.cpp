//===- StagedStores.cpp - Accumulators through shared memory and TMA ------===//

#include "StagedStores.h"
#include "TileDialect/Analysis/Buffers.h"

using namespace mlir;
using namespace mlir::tiles;

StagedStore::StagedStore(const Device &device, TmaEmitter &tma,
                         StagedStoreOp op)
    : tma(tma), op(op), window(op), share(op.getValue().getType()),
      pieces(getStagedPieces(op.getValue().getType())),
      firstDeferred(pieces.size() -
                    std::min<size_t>(op.getDeferred(), pieces.size())) {
  auto staging = op.getStaging().getDefiningOp<BufferOp>();
  slots = static_cast<int64_t>(staging.getSlots()) * kWarpThreads /
          device.getKernel().getConsumerThreads();
  stagingOffset = static_cast<int64_t>(staging.getOffset().value_or(0));
  slotsServeTma = stagesForTma(device.getKernel());
  if (!op.getDeferred())
    return;

  Emitter e = device.atStart();
  next = e.declare(e.i32(static_cast<int64_t>(pieces.size())));
  for (OpFoldResult offset : window.offsets)
    savedOffsets.push_back(getConstantIntValue(offset) ? Value()
                                                       : e.declare(e.index(0)));
  savedWords.resize(pieces.size());
  Value undefined = LLVM::UndefOp::create(e, e.getI32Type());
  for (size_t number = firstDeferred; number < pieces.size(); ++number) {
    savedWords[number].resize(getPieceShare(number).elements.size() *
                              window.elementBytes / kRegisterBytes);
    for (Value &word : savedWords[number])
      word = e.declare(undefined);
  }
}

Share StagedStore::getPieceShare(size_t number) const {
  ThreadLayout lanes(
      ArrayRef<ThreadDigit>(share.layout.getSplitDigits()).take_front(2));
  return {lanes, {kWgmmaWarpRows, pieces[number].columns}};
}

void StagedStore::send(const Site &site, size_t number,
                       ArrayRef<OpFoldResult> offsets, ArrayRef<Value> values) {
  Emitter &e = site.e;
  const StagedPiece &piece = pieces[number];
  std::optional<uint64_t> laneBytes = op.getBytes();
  // A slot is free once TMA, or every lane, has read the piece that was last in
  // it.
  bool awaitsTma = number == 0
                       ? slotsServeTma
                       : !laneBytes && static_cast<int64_t>(number) >= slots;
  if (awaitsTma)
    NVVM::CpAsyncBulkWaitGroupOp::create(e, number == 0 ? 0 : slots - 1,
                                         e.getUnitAttr());
  if (awaitsTma || laneBytes)
    Device::syncWarp(e);
  StagedPiecePlan plan = *planStagedPiece(window, piece.columns);
  Value slot =
      e.add(e.mul(site.device.getWarp(), slots * kStagingSlotBytes),
            stagingOffset + (laneBytes ? 0
                                       : static_cast<int64_t>(number % slots) *
                                             kStagingSlotBytes));
  storeWarpTile(site, getPieceShare(number), plan.layout, slot, values);
  auto placeWindow = [&] {
    llvm::copy(offsets, plan.window.offsets.begin());
    Value firstThread = e.mul(site.role.warp, kWarpThreads);
    for (auto [dim, start] :
         {std::pair(0, piece.row), std::pair(1, piece.column)}) {
      OpFoldResult &offset = plan.window.offsets[window.getMemRefDim(dim)];
      Value within =
          e.toIndex(e.add(share.getBase(e, firstThread, dim), start));
      Value corner = e.materialize(offset);
      // It is outside all the same, and the sum cannot wrap round.
      if (mayBeHuge(window.offsets[window.getMemRefDim(dim)]))
        corner = e.min(corner, INT64_MAX / 2);
      offset = e.add(corner, within);
    }
  };
  if (laneBytes) {
    Device::syncWarp(e);
    placeWindow();
    emitThreadStore(e, site.device, plan.window, plan.layout, slot,
                    site.device.getLane(), kWarpThreads,
                    static_cast<int64_t>(*laneBytes));
    return;
  }
  Device::fenceProxy(e);
  Device::syncWarp(e);
  site.device.inOneLane(e, [&] {
    placeWindow();
    tma.storeBoxes(e, plan.window, plan.map, slot, op.getAdd());
    NVVM::CpAsyncBulkCommitGroupOp::create(e);
  });
}

void StagedStore::start(const Site &site) {
  Emitter &e = site.e;
  for (auto [number, piece] : llvm::enumerate(pieces)) {
    Share part = getPieceShare(number);
    Values values;
    for (const Coordinates &element : part.elements)
      values.push_back(site[op.getValue()][share.find(
          {piece.row + element[0], piece.column + element[1]})]);
    if (number < firstDeferred) {
      send(site, number, window.offsets, values);
      continue;
    }
    // Unpinned, LLVM would carry the wider values and convert them when sent.
    for (auto [word, variable] :
         llvm::zip_equal(pin(e, packWords(e, values)), savedWords[number]))
      e.write(variable, word);
  }
  if (!next)
    return;
  e.write(next, e.i32(static_cast<int64_t>(firstDeferred)));
  for (auto [offset, variable] : llvm::zip(window.offsets, savedOffsets))
    if (variable)
      e.write(variable, e.materialize(offset));
}

void StagedStore::sendNext(const Site &site, Value current) {
  Emitter &e = site.e;
  SmallVector<OpFoldResult> offsets;
  for (auto [offset, variable] : llvm::zip(window.offsets, savedOffsets))
    offsets.push_back(variable ? OpFoldResult(e.read(variable))
                               : e.getIndexAttr(*getConstantIntValue(offset)));
  for (size_t number = firstDeferred; number < pieces.size(); ++number) {
    e.when(e.eq(current, static_cast<int64_t>(number)), [&] {
      Values words = llvm::map_to_vector(
          savedWords[number], [&](Value word) { return e.read(word); });
      send(site, number, offsets,
           unpackWords(e, words, getElementTypeOrSelf(window.memref)));
    });
  }
}

void StagedStore::flush(const Site &site, bool all) {
  Emitter &e = site.e;
  Value current = e.read(next),
        end = e.i32(static_cast<int64_t>(pieces.size()));
  if (!all) {
    e.when(e.lt(current, end), [&] {
      sendNext(site, current);
      e.write(next, e.add(current, 1));
    });
    return;
  }
  e.loop(current, end, 1, [&](Value number) { sendNext(site, number); });
  e.write(next, end);
  // This frees their registers.
  Value undefined = LLVM::UndefOp::create(e, e.getI32Type());
  for (const Values &words : savedWords)
    for (Value word : words)
      e.write(word, undefined);
}
