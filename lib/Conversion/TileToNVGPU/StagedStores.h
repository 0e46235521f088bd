//===- StagedStores.h - Accumulators through shared memory and TMA --------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_STAGEDSTORES_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_STAGEDSTORES_H

#include "Distribute.h"
#include "TileDialect/Planning/CopyPlan.h"

namespace mlir::tiles {

class StagedStore {
public:
  /// Declares, at the start of the kernel, the variables for deferred pieces.
  StagedStore(const ThreadBlock &cta, TmaEmitter &tma, StagedStoreOp op);

  /// Sends the first pieces, and keeps the deferred ones.
  void start(const Site &site, StagedStoreOp op);
  bool defers() const { return next != nullptr; }
  /// Sends the next deferred piece, or else runs `otherwise`.
  void flushOne(const Site &site, function_ref<void()> otherwise);
  void flushAll(const Site &site);

private:
  Share getPieceShare(size_t number) const;
  void send(const Site &site, size_t number, const Window &target,
            ArrayRef<Value> values);
  void sendNext(const Site &site, Value current);

  TmaEmitter &tma;
  /// The op may be gone by the time of a flush, so only the constant offsets
  /// and the host's values of its window count.
  Window window;
  SmallVector<bool> isHuge;
  bool adds;
  std::optional<uint64_t> laneBytes;
  ArrayAttr boxes;
  Share share;
  SmallVector<StagedPiece> pieces;
  size_t firstDeferred;
  /// For each warp.
  int64_t slots;
  int64_t stagingOffset;
  /// Whether TMA reads them, for this store or for another.
  bool slotsServeTma;
  /// The variables: the piece to send next, where the store goes (null for a
  /// constant offset), and the words of each piece.
  Value next;
  Values savedOffsets;
  SmallVector<Values> savedWords;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETONVGPU_STAGEDSTORES_H
