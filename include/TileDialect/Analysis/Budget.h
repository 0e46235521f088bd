//===- Budget.h - Registers and shared memory -----------------------------===//

#ifndef TILEDIALECT_ANALYSIS_BUDGET_H
#define TILEDIALECT_ANALYSIS_BUDGET_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// The registers that a thread needs beside its tiles, at the least.
constexpr int64_t kScalarRegisters = 26;

/// Registers for each thread.
struct RegisterBudget {
  /// What every thread starts with.
  int64_t entry;
  int64_t producer;
  int64_t consumer;

  static RegisterBudget get(int64_t consumerThreads, int64_t producerThreads,
                            bool producerCopies);
  static RegisterBudget get(KernelOp kernel);
  /// Whether the roles trade registers, by `setmaxnreg`.
  bool isSplit() const { return consumer != entry; }
};

/// The registers that a thread's share of a tile takes.
int64_t getRegisterCount(Type tensor);

struct SharedMemoryPlan {
  struct Item {
    /// A `tile.buffer` or a `tile.ring`.
    Operation *op;
    int64_t bytes;
    int64_t offset = 0;
  };
  SmallVector<Item> items;
  int64_t bytes = 0;
};

int64_t getBufferBytes(BufferOp buffer);

/// Places a kernel's buffers and barriers. Buffers share memory only if the
/// kernel would not fit otherwise, since sharing costs barriers.
SharedMemoryPlan planSharedMemory(KernelOp kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_BUDGET_H
