//===- tile-replay.cpp - Runs a pack of tests, with no LLVM ---------------===//
//
// One worker process runs case after case, since starting CUDA is slow. A fault
// spoils its context and a hang never returns, so then another takes over.
//
//===----------------------------------------------------------------------===//

#include "Case.h"
#include "TileDialect/Harness/Call.h"
#include "TileDialect/Harness/Isolate.h"
#include "TileDialect/Harness/Support.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>
#include <sys/wait.h>
#include <unistd.h>

using namespace tile::harness;

namespace {
struct Options {
  DeviceOptions device;
  std::string filter;
  uint64_t seconds = 10;
  bool verbose = false;
};

/// Shared with the workers.
struct Progress {
  size_t current = 0;
  size_t passed = 0;
  size_t retargeted = 0;
  bool hasNoDevice = false;
};

/// A Hopper GPU that also runs the code of later targets, with nothing changed
/// but its `.target`. The driver refuses what uses an instruction of their own.
class StandIn : public Device {
public:
  explicit StandIn(const Device &device)
      : device(device), backend(device.getBackend()) {
    backend.launch = launch;
    current = this;
  }

  const TileBackend &getBackend() const override { return backend; }
  bool checksBounds() const override { return device.checksBounds(); }
  bool wasNeeded() const { return isNeeded; }

private:
  static TileStatus launch(void *self, TileKernel *kernel, int64_t clusters,
                           void **arguments, void *stream) {
    // A library stays loaded, and so needs its new text for good.
    static std::map<const TileModule *, std::string> texts;
    TileModule &module = *kernel->module;
    if (module.capability > TILE_HOPPER) {
      std::string &ptx = texts[&module] = module.ptx;
      size_t start = ptx.find("\n.target ") + 1;
      ptx.replace(start, ptx.find('\n', start) - start, ".target sm_90a");
      module = {module.abiVersion, TILE_HOPPER, ptx.c_str(), nullptr, nullptr};
    }
    current->isNeeded |= texts.count(&module) != 0;
    return current->device.getBackend().launch(self, kernel, clusters,
                                               arguments, stream);
  }

  static inline StandIn *current = nullptr;
  const Device &device;
  TileBackend backend;
  bool isNeeded = false;
};
} // namespace

static Result<std::vector<Case>> readPack(const std::string &folder,
                                          const std::string &filter) {
  std::vector<Case> cases;
  std::error_code error;
  for (const auto &file : std::filesystem::directory_iterator(folder, error)) {
    if (file.path().extension() != Case::kExtension)
      continue;
    Result<std::string> bytes = readFile(file.path());
    Result<Case> test = bytes ? Case::decode(*bytes) : bytes.getError();
    if (!test)
      return test.getError().within(file.path());
    test->library = folder + "/" + test->library;
    for (std::string &spec : test->recipe.specs)
      if (spec.rfind("./", 0) == 0)
        spec.replace(0, 1, folder);
    if (test->name.find(filter) != std::string::npos)
      cases.push_back(std::move(*test));
  }
  if (cases.empty())
    return Error("there is no case to run in '" + folder + "'");
  std::sort(cases.begin(), cases.end(),
            [](const Case &x, const Case &y) { return x.name < y.name; });
  return cases;
}

static Error compareDigest(const Buffer &actual, const std::string &expected) {
  std::string hashes = digest(actual.pack());
  if (hashes == expected)
    return {};
  auto first = std::mismatch(hashes.begin(), hashes.end(), expected.begin(),
                             expected.end())
                   .first;
  auto byte =
      static_cast<int64_t>((first - hashes.begin()) / kHashBytes * kPieceBytes);
  return Error(
      "it first differs in the " + std::to_string(kPieceBytes) +
      " bytes from " +
      formatIndex(actual.getLayout().sizes, byte / getBytes(actual.getType())));
}

static Error replay(Case &test, const Device &device) {
  Result<Function> function = Function::open(test.library, test.entry);
  if (!function)
    return function.getError();
  Parameters parameters = function->getParameters();
  Result<Arguments> arguments = makeArguments(parameters, test.recipe);
  if (!arguments)
    return arguments.getError();
  test.expectations.resize(parameters.size());
  test.digests.resize(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i)
    if (test.expectations[i].elements.empty())
      test.expectations[i].elements = (*arguments)[i].pack();
  if (Error error = call(*function, device, *arguments))
    return error;
  for (size_t i = 0; i < parameters.size(); ++i)
    if (Error error = test.digests[i].empty()
                          ? compare((*arguments)[i], test.expectations[i])
                          : compareDigest((*arguments)[i], test.digests[i]))
      return error.within(describeArgument(parameters, i));
  return {};
}

static void report(const char *verdict, const Case &test,
                   const std::string &detail) {
  std::printf("%s %s (%s)%s\n", verdict, test.name.c_str(),
              test.library.c_str(), detail.c_str());
  std::fflush(stdout);
}

/// Runs cases until one leaves the device unusable.
static void work(std::vector<Case> &cases, Options options,
                 Progress &progress) {
  for (bool isUsable = true; isUsable && progress.current < cases.size();
       ++progress.current) {
    Case &test = cases[progress.current];
    options.device.sms = test.sms;
    auto device = Device::open(options.device);
    if (!device) {
      report("FAIL", test, ": " + device.getError().getMessage());
      progress.hasNoDevice = true;
      return;
    }
    alarm(options.seconds);
    StandIn standIn(**device);
    bool isHopper = options.device.kind == "cuda" &&
                    tileProbeCuda(TILE_HOPPER).code == TILE_OK;
    if (Error error = replay(test, isHopper ? standIn : **device)) {
      report("FAIL", test, ": " + error.getMessage());
      const TileBackend &backend = (*device)->getBackend();
      isUsable = backend.synchronize(backend.self, nullptr).code == TILE_OK;
    } else {
      ++progress.passed;
      progress.retargeted += standIn.wasNeeded();
      if (options.verbose)
        report("PASS", test, "");
    }
    alarm(0);
  }
}

static Error replayPack(const std::string &folder, const Options &options) {
  Result<std::vector<Case>> cases = readPack(folder, options.filter);
  if (!cases)
    return cases.getError();
  Result<std::shared_ptr<Progress>> shared = share<Progress>();
  if (!shared)
    return shared.getError();
  Progress &progress = **shared;
  while (progress.current < cases->size() && !progress.hasNoDevice) {
    pid_t worker = fork();
    if (worker == 0) {
      work(*cases, options, progress);
      // Unlike _exit, this lets a sanitizer write its report.
      std::exit(0);
    }
    int status = 0;
    if (worker < 0 || waitpid(worker, &status, 0) < 0)
      return Error("cannot start a worker");
    if (status == 0)
      continue;
    if (progress.current == cases->size())
      return Error("a worker failed as it exited");
    bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    report("FAIL", (*cases)[progress.current++],
           hung ? ": it did not finish in time" : ": it ended the process");
  }
  std::string summary = std::to_string(progress.passed) + " of " +
                        std::to_string(cases->size()) + " cases passed";
  if (progress.retargeted)
    summary += "; " + std::to_string(progress.retargeted) +
               " of those are for a later GPU, and ran as sm_90a";
  if (progress.passed < cases->size())
    return Error("only " + summary);
  std::puts(summary.c_str());
  return {};
}

int main(int argc, char **argv) {
  CommandLine commandLine("tile-replay", "FOLDER", "Runs the cases of a pack.");
  Options options;
  options.device.kind = "cuda";
  commandLine.addOption("--device", "NAME", "cuda (the default) or sim",
                        [&](const std::string &name) {
                          options.device.kind = name;
                          return name == "cuda" || name == "sim"
                                     ? Error()
                                     : Error("'" + name +
                                             "' is not cuda or sim");
                        });
  commandLine.addText("--filter", "TEXT",
                      "Run only cases with this in their name", options.filter);
  commandLine.addNumber("--timeout", "The seconds that a case may take, or 0",
                        options.seconds, 0, INT32_MAX);
  commandLine.addFlag(
      "--sanitized", "Leave the ends of buffers for compute-sanitizer to guard",
      options.device.isSanitized);
  commandLine.addFlag("--verbose", "Name the cases that pass too",
                      options.verbose);
  return commandLine.run(
      {argv + 1, argv + argc},
      [&](const std::string &folder) { return replayPack(folder, options); });
}
