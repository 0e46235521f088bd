//===- MBarrier.h - How a bulk copy signals an mbarrier ---------*- C++ -*-===//

#ifndef TILE_SIMULATOR_INSTRUCTIONS_MBARRIER_H
#define TILE_SIMULATOR_INSTRUCTIONS_MBARRIER_H

#include "Statement.h"

namespace tile::sim {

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

  /// `multicast` holds a mask of ranks, or is `kNoReg`.
  Delivery(Warp &warp, unsigned lane, Block &destination,
           const Address &barrier, Reg multicast);

  /// When the copy has read its source.
  Stamp getSourceStamp() const;
  /// `isGeneric` is for `st.async`, which needs no proxy fence before it.
  void write(uint64_t offset, const uint8_t *bytes, uint64_t size,
             bool isGeneric = false);
  /// Counts the bytes written on each barrier.
  void complete();

private:
  Warp &warp;
  unsigned lane;
  std::vector<Target> targets;
  uint64_t written = 0;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_INSTRUCTIONS_MBARRIER_H
