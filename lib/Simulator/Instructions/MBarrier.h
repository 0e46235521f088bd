//===- MBarrier.h - How a bulk copy signals an mbarrier ---------*- C++ -*-===//

#ifndef TILE_SIMULATOR_INSTRUCTIONS_MBARRIER_H
#define TILE_SIMULATOR_INSTRUCTIONS_MBARRIER_H

#include "Statement.h"

namespace tile::sim {

/// Takes `.multicast::cluster` and its mask of ranks, or gives `kNoReg`.
inline Reg useMulticast(Statement &s) {
  return s.take("multicast::cluster") ? s.use({Type::Bits, 16}) : kNoReg;
}

/// The shared-memory side of a bulk copy or a store that completes on an
/// mbarrier.
class Delivery {
public:
  struct Target {
    Block &block;
    MBarrier &barrier;
    /// When the copy's accesses are over, as this block sees it.
    Stamp stamp;
  };

  /// `multicast` holds a mask of ranks, or is `kNoReg`. With `isForPair`, each
  /// pair of blocks counts its bytes on the side that `barrier` is on.
  Delivery(Warp &warp, unsigned lane, Block &destination,
           const Address &barrier, Reg multicast, bool isForPair = false);

  /// When the copy has read its source.
  Stamp getSourceStamp() const;
  /// `isGeneric` is for `st.async`, which needs no proxy fence before it.
  void write(uint64_t offset, const uint8_t *bytes, uint64_t size,
             bool isGeneric = false, Mode mode = Mode::Write);
  /// Counts the bytes written on each barrier.
  void complete();

private:
  Warp &warp;
  unsigned lane;
  std::vector<Target> targets;
  uint64_t written = 0;
};

/// Arrives once, when the `tcgen05.mma`s that the lane has issued have ended.
void commitProducts(Warp &warp, unsigned lane, const Address &barrier,
                    Reg multicast);

} // namespace tile::sim

#endif // TILE_SIMULATOR_INSTRUCTIONS_MBARRIER_H
