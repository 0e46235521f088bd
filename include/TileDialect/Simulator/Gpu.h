//===- Gpu.h - A Hopper GPU simulated on the CPU --------------------------===//
//
// Executes PTX text and checks it as it goes. Every call is synchronous, and
// one that can fail returns its first finding, or nothing on success.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_SIMULATOR_GPU_H
#define TILEDIALECT_SIMULATOR_GPU_H

#include "TileDialect/Simulator/Finding.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace tile::sim {

/// A decoded `.entry`. It lives as long as the device that loaded it.
struct Kernel;

struct GpuOptions {
  /// It is only reported, as is the number of resident clusters that follows.
  unsigned smCount = 132;
  /// The most warp instructions that one block may execute.
  uint64_t stepLimit = 200'000'000;
  /// Called many times a second during a launch, and once at its end, when the
  /// two numbers are equal.
  std::function<void(uint64_t blocksDone, uint64_t blocks)> progress;
};

struct LaunchShape {
  uint32_t blocks = 1;
  uint32_t threads = 1;
  uint32_t clusterSize = 1;
  uint32_t dynamicSharedBytes = 0;
};

/// The bytes of one kernel parameter.
struct Argument {
  const void *data;
  size_t size;
};

/// The kernels of one PTX text.
struct Module {
  std::vector<const Kernel *> kernels;

  /// Returns null if there is no such entry.
  const Kernel *lookup(std::string_view name) const;
};

std::vector<size_t> getParameterSizes(const Kernel &kernel);

class Gpu {
public:
  explicit Gpu(GpuOptions options = {});
  ~Gpu();

  GpuOptions &getOptions();

  /// Returns the address of `size` poisoned bytes, or 0 if there is no room.
  /// Addresses are never reused, and mean nothing to the host.
  uint64_t allocate(uint64_t size);
  [[nodiscard]] std::optional<Finding> free(uint64_t address);

  [[nodiscard]] std::optional<Finding> read(void *to, uint64_t from,
                                            uint64_t size);
  [[nodiscard]] std::optional<Finding> write(uint64_t to, const void *from,
                                             uint64_t size);
  [[nodiscard]] std::optional<Finding> copy(uint64_t to, uint64_t from,
                                            uint64_t size);
  /// Writes `count` copies of a pattern of `patternSize` bytes.
  [[nodiscard]] std::optional<Finding> fill(uint64_t to, const void *pattern,
                                            size_t patternSize, uint64_t count);

  [[nodiscard]] std::optional<Finding> load(std::string_view ptx,
                                            Module &module);

  /// How many clusters of this shape run at once; `shape.blocks` is ignored.
  /// At least one if the launch is valid at all, however few SMs there are.
  unsigned getResidentClusters(const Kernel &kernel,
                               const LaunchShape &shape) const;

  /// Runs the whole grid, or as far as the first finding.
  [[nodiscard]] std::optional<Finding>
  launch(const Kernel &kernel, const LaunchShape &shape,
         const std::vector<Argument> &arguments);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tile::sim

#endif // TILEDIALECT_SIMULATOR_GPU_H
