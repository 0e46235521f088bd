//===- Unordered.h - Accesses that nothing has ordered yet ----------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_FINALIZE_UNORDERED_H
#define TILEDIALECT_LIB_TRANSFORMS_FINALIZE_UNORDERED_H

#include "TileDialect/Analysis/Footprint.h"

namespace mlir::tiles {

/// What an access still lacks.
enum Lacks : unsigned {
  /// It may still be running.
  Completion = 1,
  /// Only the thread that made it, or waited for it, knows that it is over.
  Barrier = 2,
  /// The async proxy may not have seen it.
  Fence = 4,
};

/// An earlier access, or several that are alike.
struct Unordered {
  Unordered(const MemoryAccess &access, unsigned lacks);

  /// Whether the two must be ordered.
  bool conflictsWith(const MemoryAccess &later, const Footprint &reach) const;
  /// Whether the program's own `tile.tma_store_wait` guards the tile.
  bool isManual() const;
  /// What is the same for all the accesses that one entry may stand for.
  auto getKind() const {
    return std::make_tuple(access.getOp()->getName().getAsOpaquePointer(),
                           llvm::to_underlying(access.agent), access.isGlobal(),
                           access.writes, access.isAtomic, isManual(),
                           published, scope, loop, buffer);
  }

  /// The first of them.
  MemoryAccess access;
  Footprint footprint;
  bool isSeveral = false;
  /// The innermost loop or grid around them.
  Operation *scope;
  /// The outermost loop that has started a new trip since.
  Operation *loop = nullptr;
  /// Their buffer, if it is a ring's.
  Operation *buffer = nullptr;
  unsigned lacks;
  /// For a fill: its ring has told every thread, so a fence needs no barrier.
  bool published = false;
  /// For wgmma: the gemms that have been issued since, at the least.
  int64_t younger = 0;
};

/// A set of them. It stays small, however long the kernel, by merging its
/// entries when they grow many.
class UnorderedSet {
public:
  /// Each returns whether that added anything.
  bool add(const Unordered &entry);
  bool add(const UnorderedSet &other);

  SmallVector<Unordered, 0> entries;

private:
  void compact();

  size_t compacted = 0;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_FINALIZE_UNORDERED_H
