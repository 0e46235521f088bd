//===- Device.cpp - A GPU or the simulator --------------------------------===//

#include "TileDialect/Harness/Device.h"

#include "TileDialect/Harness/Support.h"
#include "TileDialect/Simulator/Backend.h"

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <unistd.h>

namespace tile::harness {
namespace {

/// Makes a library that has several targets choose for another GPU, and one
/// that has none for it fail as it would there.
void passFor(int64_t capability, TileBackend &backend) {
  // `self` is the back end's own, and cannot carry these.
  static thread_local int64_t claimed = 0;
  static thread_local decltype(backend.launch) launch = nullptr;
  if (!capability)
    return;
  claimed = capability;
  backend.getCapability = [](void *, int64_t *found, void *) {
    *found = claimed;
    return TileStatus{TILE_OK, ""};
  };
  launch = backend.launch;
  backend.launch = [](void *self, TileKernel *kernel, int64_t clusters,
                      void **arguments, void *stream) -> TileStatus {
    if (!tileRunsOn(kernel->module->capability, claimed))
      return {TILE_WRONG_DEVICE, "the library has no code for this --arch"};
    return launch(self, kernel, clusters, arguments, stream);
  };
}

class CudaDevice final : public Device {
public:
  explicit CudaDevice(const DeviceOptions &options)
      : backend(*tileGetCudaBackend()), isSanitized(options.isSanitized) {
    sms = static_cast<int64_t>(options.sms);
    if (sms)
      backend.launch = launchOnFewerSms;
    passFor(options.capability, backend);
  }

  const TileBackend &getBackend() const override { return backend; }
  bool checksBounds() const override { return isSanitized; }

private:
  static TileStatus launchOnFewerSms(void *self, TileKernel *kernel,
                                     int64_t clusters, void **arguments,
                                     void *stream) {
    if (kernel->persistent)
      clusters =
          std::min(clusters, std::max<int64_t>(sms / kernel->clusterSize, 1));
    return tileGetCudaBackend()->launch(self, kernel, clusters, arguments,
                                        stream);
  }

  /// `self` is the CUDA back end's, and cannot carry this.
  static inline thread_local int64_t sms = 0;
  TileBackend backend;
  bool isSanitized;
};

/// Keeps one line of a terminal up to date, once a launch has proved slow.
class ProgressLine {
public:
  void operator()(uint64_t done, uint64_t blocks) {
    constexpr auto kDelay = std::chrono::seconds(1);
    constexpr auto kPeriod = std::chrono::milliseconds(200);
    auto now = std::chrono::steady_clock::now();
    if (done == blocks) {
      if (isShown)
        std::fputs("\r\033[K", stderr);
      *this = {};
    } else if (!due) {
      due = now + kDelay;
    } else if (now >= *due) {
      std::fprintf(stderr,
                   "\rsimulating: %" PRIu64 " of %" PRIu64 " blocks done\r",
                   done, blocks);
      due = now + kPeriod;
      isShown = true;
    }
  }

private:
  std::optional<std::chrono::steady_clock::time_point> due;
  bool isShown = false;
};

class Simulator final : public Device {
public:
  Simulator(const DeviceOptions &options, const std::string &ptxName)
      : backend(options.getSimulatorOptions(),
                ptxName.empty() ? "<ptx>" : ptxName),
        table(backend.get()) {
    passFor(options.capability, table);
  }

  const TileBackend &getBackend() const override { return table; }
  bool checksBounds() const override { return true; }

private:
  sim::Backend backend;
  TileBackend table;
};

} // namespace

void DeviceOptions::addTo(CommandLine &commandLine,
                          std::vector<std::string> ownKinds) {
  std::string list = "cuda, sim";
  for (const std::string &own : ownKinds)
    list += ", " + own;
  list += " or auto";
  ownKinds.insert(ownKinds.end(), {"cuda", "sim", "auto"});
  commandLine.addOption(
      "--device", "NAME", list + " (the default: a GPU that suits, else sim)",
      [this, list, kinds = std::move(ownKinds)](const std::string &name) {
        kind = name;
        if (std::count(kinds.begin(), kinds.end(), name))
          return Error();
        return Error("'" + name + "' is not " + list);
      });
  addLimitsTo(commandLine);
}

void DeviceOptions::addLimitsTo(CommandLine &commandLine) {
  commandLine.addNumber("--sms",
                        "The SMs that a persistent kernel gets, or 0 for all",
                        sms, 0, sim::GpuOptions::kMaxSms);
  commandLine.addNumber(
      "--step-limit",
      "The warp instructions that a simulated block may execute", stepLimit, 1);
  commandLine.addNumber(
      "--jobs",
      "The threads that simulate independent blocks, or 0 for the cores", jobs,
      0, sim::GpuOptions::kMaxJobs);
}

sim::GpuOptions DeviceOptions::getSimulatorOptions() const {
  sim::GpuOptions options;
  if (sms)
    options.smCount = sms;
  options.stepLimit = stepLimit;
  options.jobs = jobs;
  if (isatty(STDERR_FILENO))
    options.progress = ProgressLine();
  return options;
}

void DeviceOptions::addArchTo(CommandLine &commandLine) {
  commandLine.addOption(
      "--arch", "NAME", "Run the library's code for this GPU, such as sm_120a",
      [this](const std::string &name) {
        size_t end = name.size() - (!name.empty() && name.back() == 'a');
        if (name.rfind("sm_", 0) == 0)
          capability = parseInteger(name.substr(3, end - 3)).value_or(0);
        if (name.rfind("sm_", 0) == 0 && capability > 0)
          return Error();
        return Error("'" + name + "' is not a name such as sm_90a");
      });
}

Result<std::unique_ptr<Device>> Device::open(const DeviceOptions &options,
                                             bool isForTiming,
                                             const std::string &ptxName) {
  if (options.kind != "sim") {
    // A launch has the last word on a GPU that was asked for.
    TileStatus probe = tileProbeCuda(
        options.kind == "auto" ? std::max({options.capability, options.planned,
                                           int64_t{TILE_HOPPER}})
                               : int64_t{TILE_AMPERE});
    if (probe.code == TILE_OK) {
      if (options.kind == "auto")
        std::fprintf(stderr, "running on %s\n", probe.message);
      return {std::make_unique<CudaDevice>(options)};
    }
    if (isForTiming)
      return Error(probe.message).within("--bench needs a GPU");
    if (options.kind == "cuda")
      return Error(std::string(probe.message) + "; try --device sim");
    std::fprintf(stderr, "running on the simulator (%s)\n", probe.message);
  }
  if (isForTiming)
    return Error("--bench needs a GPU; the simulator does not model time");
  return {std::make_unique<Simulator>(options, ptxName)};
}

} // namespace tile::harness
