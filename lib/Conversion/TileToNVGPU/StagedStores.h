//===- StagedStores.h - Accumulators through shared memory and TMA --------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_STAGEDSTORES_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_STAGEDSTORES_H

#include "Distribute.h"
#include "TileDialect/Analysis/CopyPlan.h"

namespace mlir::tiles {

class StagedStore {
public:
  /// Declares, at the start of the kernel, the variables for deferred pieces.
  StagedStore(const Device &device, TmaEmitter &tma, StagedStoreOp op);

  /// Sends the first pieces, and keeps the deferred ones.
  void start(const Site &site);
  void flush(const Site &site, bool all);

private:
  Share getPieceShare(size_t number) const;
  void send(const Site &site, size_t number, ArrayRef<OpFoldResult> offsets,
            ArrayRef<Value> values);
  void sendNext(const Site &site, Value current);

  TmaEmitter &tma;
  StagedStoreOp op;
  Window window;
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
