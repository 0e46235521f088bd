//===- StagedStores.cpp - Accumulators through shared memory and TMA ------===//

#include "StagedStores.h"
#include "TileDialect/Analysis/Buffers.h"

using namespace mlir;
using namespace mlir::tiles;

StagedStore::StagedStore(const ThreadBlock &cta, TmaEmitter &tma,
                         StagedStoreOp op)
    : tma(tma), window(op), isHuge(llvm::map_range(window.offsets, mayBeHuge)),
      adds(op.getAdd()), laneBytes(op.getBytes()), boxes(op.getBoxesAttr()),
      share(op.getValue().getType()),
      pieces(getStagedPieces(op.getValue().getType())),
      firstDeferred(pieces.size() -
                    std::min<size_t>(op.getDeferred(), pieces.size())) {
  auto staging = op.getStaging().getDefiningOp<BufferOp>();
  slots = static_cast<int64_t>(staging.getSlots()) * kWarpThreads /
          cta.getKernel().getConsumerThreads();
  stagingOffset = static_cast<int64_t>(staging.getOffset().value_or(0));
  slotsServeTma = stagesForTma(cta.getKernel());
  if (!op.getDeferred())
    return;

  Emitter e = cta.atStart();
  next = e.declare(e.i32(static_cast<int64_t>(pieces.size())));
  for (OpFoldResult &offset : window.offsets) {
    std::optional<int64_t> constant = getConstantIntValue(offset);
    savedOffsets.push_back(constant ? Value() : e.declare(e.index(0)));
    offset = e.getIndexAttr(constant.value_or(0));
  }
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

void StagedStore::send(const Site &site, size_t number, const Window &target,
                       ArrayRef<Value> values) {
  Emitter &e = site.e;
  const StagedPiece &piece = pieces[number];
  // A slot is free once TMA, or every lane, has read the piece that was last in
  // it.
  bool awaitsTma = number == 0
                       ? slotsServeTma
                       : !laneBytes && static_cast<int64_t>(number) >= slots;
  if (awaitsTma)
    NVVM::CpAsyncBulkWaitGroupOp::create(e, number == 0 ? 0 : slots - 1,
                                         e.getUnitAttr());
  if (awaitsTma || laneBytes)
    ThreadBlock::syncWarp(e);
  auto [part, layout] = describeStagedPiece(target, piece.columns);
  Value slot =
      e.add(e.mul(site.cta.getWarp(), slots * kStagingSlotBytes),
            stagingOffset + (laneBytes ? 0
                                       : static_cast<int64_t>(number % slots) *
                                             kStagingSlotBytes));
  // Bytes have an address for each pair, which LLVM would compute once and
  // keep.
  if (window.elementBytes == 1)
    slot = pin(e, slot)[0];
  storeWarpTile(site, getPieceShare(number), layout, slot, values);
  auto placeWindow = [&, &part = part] {
    Value firstThread = e.mul(site.role.warp, kWarpThreads);
    for (auto [dim, start] :
         {std::pair(0, piece.row), std::pair(1, piece.column)}) {
      OpFoldResult &offset = part.offsets[window.getMemRefDim(dim)];
      Value within =
          e.toIndex(e.add(share.getBase(e, firstThread, dim), start));
      Value corner = e.materialize(offset);
      // It is outside all the same, and the sum cannot wrap round.
      if (isHuge[window.getMemRefDim(dim)])
        corner = e.min(corner, INT64_MAX / 2);
      offset = e.add(corner, within);
    }
  };
  if (laneBytes) {
    ThreadBlock::syncWarp(e);
    placeWindow();
    emitThreadStore(e, site.cta, part, layout, slot, site.cta.getLane(),
                    kWarpThreads, static_cast<int64_t>(*laneBytes));
    return;
  }
  ThreadBlock::fenceProxy(e);
  ThreadBlock::syncWarp(e);
  SmallVector<int64_t> widths = getPieceWidths(pieces);
  TensorMapPlan map = TensorMapPlan::get(cast<BoxesAttr>(
      boxes[llvm::find(widths, piece.columns) - widths.begin()]));
  site.cta.inOneLane(e, [&, &part = part] {
    placeWindow();
    tma.storeBoxes(e, part, map, slot, adds);
    NVVM::CpAsyncBulkCommitGroupOp::create(e);
  });
}

void StagedStore::start(const Site &site, StagedStoreOp op) {
  Emitter &e = site.e;
  Window target(op);
  for (auto [number, piece] : llvm::enumerate(pieces)) {
    Share part = getPieceShare(number);
    Values values;
    for (const Coordinates &element : part.elements)
      values.push_back(site[op.getValue()][share.find(
          {piece.row + element[0], piece.column + element[1]})]);
    if (number < firstDeferred) {
      send(site, number, target, values);
      continue;
    }
    // Unpinned, LLVM would carry the wider values and convert them when sent.
    Values words = pin(e, packWords(e, values));
    // ptxas would leave whole words in the accumulator, and so need a second
    // for the next point.
    if (window.elementBytes >= kRegisterBytes)
      for (Value &word : words)
        word = e.flip(word, ThreadBlock::getHiddenZero(e));
    for (auto [word, variable] : llvm::zip_equal(words, savedWords[number]))
      e.write(variable, word);
  }
  if (!next)
    return;
  e.write(next, e.i32(static_cast<int64_t>(firstDeferred)));
  for (auto [offset, variable] : llvm::zip(target.offsets, savedOffsets))
    if (variable)
      e.write(variable, e.materialize(offset));
}

void StagedStore::sendNext(const Site &site, Value current) {
  Emitter &e = site.e;
  Window target = window;
  for (auto [offset, variable] : llvm::zip(target.offsets, savedOffsets))
    if (variable)
      offset = e.read(variable);
  for (size_t number = firstDeferred; number < pieces.size(); ++number) {
    e.when(e.eq(current, static_cast<int64_t>(number)), [&] {
      Values words = llvm::map_to_vector(
          savedWords[number], [&](Value word) { return e.read(word); });
      // Unpinned, LLVM would unpack them all before the loop.
      send(site, number, target,
           unpackWords(e, pin(e, words), getElementTypeOrSelf(window.memref)));
    });
  }
}

void StagedStore::flushOne(const Site &site, function_ref<void()> otherwise) {
  Emitter &e = site.e;
  Value current = e.read(next);
  e.when(
      e.lt(current, static_cast<int64_t>(pieces.size())),
      [&] {
        sendNext(site, current);
        e.write(next, e.add(current, 1));
      },
      otherwise);
}

void StagedStore::flushAll(const Site &site) {
  Emitter &e = site.e;
  Value current = e.read(next),
        end = e.i32(static_cast<int64_t>(pieces.size()));
  e.loop(current, end, 1, [&](Value number) { sendNext(site, number); });
  e.write(next, end);
  // This frees their registers.
  Value undefined = LLVM::UndefOp::create(e, e.getI32Type());
  for (const Values &words : savedWords)
    for (Value word : words)
      e.write(word, undefined);
}
