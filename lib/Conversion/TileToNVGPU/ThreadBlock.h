//===- ThreadBlock.h - A kernel's threads and shared memory ---------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_THREADBLOCK_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_THREADBLOCK_H

#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

namespace mlir::tiles {

// Named barriers. Number 0 is for the whole block, and helpers take the last.
constexpr int64_t kFirstTeamBarrier = 1;
constexpr int64_t kFirstTurnBarrier = 8;
constexpr int64_t kNamedBarriers = 16;

/// The mask of an instruction that the whole warp runs.
constexpr int64_t kAllLanes = -1;

/// The threads that run an op together: a helper, or one team.
struct Role {
  int64_t threads;
  /// As in `#tile.step`.
  int64_t number;
  int64_t firstWarp;
  /// The indices within the role, as `i32`.
  Value thread;
  Value warp;
  /// Whether it is the thread that issues gemms into rings of sums.
  bool issuesGemms = false;

  bool isSingleThread() const { return threads == 1; }
  int64_t getWarps() const {
    return llvm::divideCeilSigned(threads, kWarpThreads);
  }
};

/// Values that are computed once, at the start of a kernel. Shared memory is
/// addressed by `i32` byte offsets from its start.
class ThreadBlock {
public:
  explicit ThreadBlock(KernelOp kernel);

  KernelOp getKernel() const { return kernel; }
  const GpuTarget &getTarget() const { return target; }
  bool hasGemms() const { return gemms; }
  /// Whether shared addresses and descriptors are computed where they are used.
  /// LLVM would keep each one that a loop does not change in a register.
  bool recomputesAddresses() const { return recomputes; }
  /// Returns an emitter for more code at the start of the kernel.
  Emitter atStart() const { return Emitter(prologueEnd); }

  /// Indices within the block. The compiler knows the warp's to be uniform.
  Value getThread() const { return thread; }
  Value getWarp() const { return warp; }
  Value getLane() const { return lane; }
  const Role &getRole(Operation *op) const;
  ArrayRef<Role> getHelpers() const { return ArrayRef(roles).drop_front(); }

  /// Runs `body` in one lane of each warp; always the same one.
  void inOneLane(Emitter &e, function_ref<void()> body) const;
  /// Runs `body` in one lane of each warp of `role`, once all its lanes are
  /// here.
  void forEachWarp(Emitter &e, const Role &role,
                   function_ref<void()> body) const;
  /// Runs `body` in one thread of `role`; always the same one.
  void asLeader(Emitter &e, const Role &role, function_ref<void()> body) const;
  /// A barrier among the threads of `role`.
  void sync(Emitter &e, const Role &role) const;
  Value getTeam(Emitter &e) const;
  /// The block's place in its cluster.
  Value getRank(Emitter &e) const;
  /// Repeats `test` until it gives true.
  static void spin(Emitter &e, function_ref<Value()> test);
  /// Repeats `try_wait` until an mbarrier's phase of this parity is complete.
  static void waitForPhase(Emitter &e, Value barrier, Value parity,
                           NVVM::MemScopeKind scope);
  /// The same value in all lanes. Only one that comes out of a shuffle is
  /// uniform in ptxas's eyes, and so may live in the registers that TMA and the
  /// tensor cores take their operands from.
  static Value makeUniform(Emitter &e, Value word);
  static void syncWarp(Emitter &e);
  /// A barrier among all threads of the cluster, which releases no writes.
  static void syncCluster(Emitter &e);
  /// An `i32` that is 0, though neither LLVM nor ptxas can tell.
  static Value getHiddenZero(Emitter &e);
  static void fenceProxy(Emitter &e, bool global = false);

  static Value getSharedOffset(Emitter &e, Value tile);
  /// The bytes that `index` steps along `dim` cover, before the swizzle.
  static Value getSharedStep(Emitter &e, const SharedLayout &layout,
                             int64_t dim, Value index);
  static Value swizzle(Emitter &e, const SharedLayout &layout, Value offset);
  Value getSharedAddress(Emitter &e, Value offset) const {
    return e.add(sharedBase, offset);
  }
  Value getSharedPointer(Emitter &e, Value offset) const;
  Value getSharedView(Emitter &e, Value offset, ArrayRef<int64_t> shape,
                      Type element) const;

private:
  KernelOp kernel;
  GpuTarget target;
  bool gemms, recomputes;
  Operation *prologueEnd;
  Value thread, warp, lane, shared, sharedBase;
  SmallVector<Role, 3> roles;
};

Type getPointerType(Builder &builder, NVVM::NVVMMemorySpace space);
Value getGlobalPointer(Emitter &e, Value address);
/// The same place in the shared memory of another block of the cluster.
Value getPeerPointer(Emitter &e, Value pointer, Value rank);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETONVGPU_THREADBLOCK_H
