//===- Registers.h - The registers that a kernel has and needs ------------===//
//
// Every planner asks this one model: for the number of threads, persistence,
// a loop's schedule, the pieces of a store that can wait, and each role's
// budget.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_PLANNING_REGISTERS_H
#define TILEDIALECT_PLANNING_REGISTERS_H

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Planning/Schedule.h"

#include <map>

namespace mlir::tiles {

/// What a thread needs beside its tiles: addresses, counters and temporaries.
constexpr int64_t kScalarRegisters = 26;
/// ptxas can do with this many fewer of those.
constexpr int64_t kSlackRegisters = 4;
/// What a thread needs on top, to do vector work at full speed.
constexpr int64_t kTemporaryRegisters = 24;
/// The addresses of a tile in global memory, which LLVM computes once for all
/// points and keeps.
constexpr int64_t kAddressRegisters = 10;

/// The registers that a loop's descriptors and shared addresses would take,
/// beyond the uniform ones, if those that it does not change were kept.
int64_t countSteadyAddresses(Block &body);

/// What the helpers do, which decides how few registers they can run with.
enum class HelperLoad {
  /// Single threads, with no register to spare.
  Squeezed = 24,
  Issuing = 32,
  Copying = 56,
};

/// Registers for each thread.
struct RegisterBudget {
  /// What every thread starts with.
  int64_t entry;
  int64_t helper;
  int64_t consumer;

  static RegisterBudget get(const GpuTarget &target, int64_t consumerThreads,
                            int64_t helperThreads, HelperLoad load);
  /// Beside the producer that the target would usually add.
  static RegisterBudget get(const GpuTarget &target, int64_t consumerThreads);
  /// As the kernel has settled it, or else the usual one.
  static RegisterBudget get(KernelOp kernel);
  /// The one that gives the computing threads most.
  static RegisterBudget getMost(KernelOp kernel);

  /// Whether the roles trade registers, by `setmaxnreg`.
  bool isSplit() const { return consumer != entry; }
};

/// The registers that a kernel's tiles take, from their liveness. The tiles
/// must have layouts. Elementwise work and loads are taken to stream, so that
/// what passes between them takes none.
class RegisterModel {
public:
  /// The most that are live at once while `block` runs, with those that the
  /// blocks around it hold meanwhile.
  int64_t getPeak(Block &block);
  /// The same if it ran by `schedule`.
  int64_t getPeak(const Schedule &schedule);
  /// The most from the start of the block of `op` to the end of `op`.
  int64_t getPeakUpTo(Operation *op);
  /// From now on, the block runs by this schedule.
  void adopt(const Schedule &schedule);

private:
  /// For the values that a block defines.
  struct Profile {
    /// What is live while an op runs, and is neither made nor used up by it.
    DenseMap<Operation *, int64_t> across;
    DenseMap<Operation *, int64_t> peakUpTo;
    int64_t peak = 0;
  };

  Profile measure(const Schedule &schedule);
  const Profile &getProfile(Block &block);
  int64_t getOuterRegisters(Block &block);
  int64_t count(Value home);

  std::map<Block *, Profile> profiles;
  DenseMap<Type, int64_t> counts;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_REGISTERS_H
