//===- Architecture.h - The GPUs that code can be compiled for --*- C++ -*-===//

#ifndef TILEDIALECT_LAYOUT_ARCHITECTURE_H
#define TILEDIALECT_LAYOUT_ARCHITECTURE_H

#include "TileDialect/Layout/Hardware.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::tiles {

struct Architecture {
  /// As ptxas and LLVM know it.
  llvm::StringLiteral name;
  /// The compute capability, times ten.
  int64_t capability;
  int64_t maxSharedBytes;
  /// The oldest PTX that has every instruction that we emit, as LLVM's feature.
  llvm::StringLiteral ptxFeature;

  /// Whether it has TMA, wgmma, clusters, `setmaxnreg` and the smaller
  /// instructions that came with them.
  bool isHopper() const { return capability >= 90; }
};

inline constexpr Architecture kHopper = {"sm_90a", 90, kMaxSharedBytes,
                                         "+ptx80"};
inline constexpr Architecture kAmpere = {"sm_80", 80, 166912, "+ptx74"};

/// Null for a name that is none of these.
inline const Architecture *findArchitecture(llvm::StringRef name) {
  for (const Architecture *known : {&kHopper, &kAmpere})
    if (known->name == name)
      return known;
  return nullptr;
}

} // namespace mlir::tiles

#endif // TILEDIALECT_LAYOUT_ARCHITECTURE_H
