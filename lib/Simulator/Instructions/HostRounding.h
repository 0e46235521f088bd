//===- HostRounding.h - Directed rounding, done by the CPU ------*- C++ -*-===//

#ifndef TILE_SIMULATOR_INSTRUCTIONS_HOSTROUNDING_H
#define TILE_SIMULATOR_INSTRUCTIONS_HOSTROUNDING_H

#include "Kernel.h"
#include "Numbers.h"

#include <cfenv>

namespace tile::sim {

/// Makes the instruction's own float arithmetic round as asked.
inline void applyHostRounding(Instruction &instruction, Rounding rounding) {
  if (rounding < Rounding::Zero)
    return;
  int mode = rounding == Rounding::Zero   ? FE_TOWARDZERO
             : rounding == Rounding::Down ? FE_DOWNWARD
                                          : FE_UPWARD;
  instruction.run = [mode, run = std::move(instruction.run)](Warp &warp,
                                                             LaneMask lanes) {
    std::fesetround(mode);
    run(warp, lanes);
    std::fesetround(FE_TONEAREST);
  };
}

} // namespace tile::sim

#endif // TILE_SIMULATOR_INSTRUCTIONS_HOSTROUNDING_H
