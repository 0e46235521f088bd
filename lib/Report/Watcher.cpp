//===- Watcher.cpp - Following launches through the passes ----------------===//

#include "Watcher.h"

#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Transforms/Alignment.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tiles;
namespace json = llvm::json;

static std::string summarize(KernelOp kernel) {
  SmallVector<std::string> parts = {
      llvm::formatv("{0} computing threads", kernel.getConsumerThreads())};
  if (kernel.getTeamCount() > 1)
    parts[0] += llvm::formatv(" in {0} teams", kernel.getTeamCount());
  if (kernel.getHelperThreads())
    parts.push_back(llvm::formatv("{0} helping", kernel.getHelperThreads()));
  if (kernel.getPersistent() == true)
    parts.push_back("persistent");
  if (kernel.getClusterSize() > 1)
    parts.push_back(llvm::formatv("clusters of {0}", kernel.getClusterSize()));
  if (kernel.getResident().value_or(1) > 1)
    parts.push_back(
        llvm::formatv("{0} blocks on an SM", *kernel.getResident()));
  if (kernel.getTensorColumns())
    parts.push_back(llvm::formatv("{0} columns of tensor memory",
                                  *kernel.getTensorColumns()));
  return llvm::join(parts, ", ");
}

namespace {
class Watcher : public PassInstrumentation {
public:
  Watcher(const Listing &listing, Sightings &seen)
      : listing(listing), seen(seen) {}

  void runBeforePass(Pass *pass, Operation *root) override {
    StringRef name = pass->getArgument();
    if (name == "tile-build-kernels")
      root->walk([&](LaunchOp launch) { seeLaunch(launch); });
    else if (name == "tile-expand-schedules")
      root->walk([&](KernelOp kernel) { seePlanned(kernel); });
    else if (name == "tile-insert-sync")
      root->walk([&](KernelOp kernel) { seeAllocated(kernel); });
    else if (name == "tile-outline-kernels")
      outlined = listLaunches(root);
    else if (name == "tile-unfold-repeats")
      launches = listLaunches(root);
    else if (name == "tile-plan-workspace")
      nameKernels();
  }

private:
  /// Outlining puts a launch in the place of each kernel.
  static SmallVector<Operation *> listLaunches(Operation *root) {
    return llvm::filter_to_vector(collectOps<Operation *>(root),
                                  llvm::IsaPred<KernelOp, LaunchKernelOp>);
  }

  void seeLaunch(LaunchOp launch) {
    Sightings::Group &group = seen.groups[launch.getLoc()];
    if (getPromisedAlignment(launch) == false) {
      group.hasStandIn = true;
      return;
    }
    ++group.launches;
    for (Operation *outer = launch; (outer = outer->getParentOp());) {
      group.isConditional |= isa<scf::IfOp, scf::IndexSwitchOp>(outer);
      group.isRepeated |= isa<LoopLikeOpInterface>(outer);
    }
  }

  void seePlanned(KernelOp kernel) {
    if (kernel.getForm() != Form::Asynchronous)
      return;
    std::string id = llvm::formatv("{0}-{1}", seen.target, planned.size());
    unsigned line = listing.getLine(kernel.getLoc());
    json::Object page{{"id", id},
                      {"line", line ? json::Value(line) : nullptr},
                      {"isFallback", kernel.getFallback()},
                      {"loop", drawMainLoop(kernel, listing)},
                      {"tiles", drawTiles(kernel, listing, id)}};
    planned.try_emplace(
        kernel, Sightings::Kernel{"", std::move(page), RegisterFacts(kernel)});
  }

  void seeAllocated(KernelOp kernel) {
    if (auto found = planned.find(kernel); found != planned.end()) {
      found->second.page["summary"] = summarize(kernel);
      found->second.page["shared"] = drawSharedMemory(kernel, listing);
    }
  }

  /// By now they have the names that PTX knows them by.
  void nameKernels() {
    llvm::StringMap<const Sightings::Kernel *> known;
    for (auto [was, op] : llvm::zip_equal(outlined, launches)) {
      auto found = planned.find(was);
      if (found == planned.end())
        continue;
      StringRef name = cast<LaunchKernelOp>(op).getKernel().getLeafReference();
      const Sightings::Kernel *&kernel = known[name];
      if (!kernel) {
        found->second.name = name;
        kernel = &seen.kernels.emplace_back(std::move(found->second));
      }
      // In IR that was read with kernels in it, a twin has a line of its own.
      bool followsTwin = !seen.groups.empty() &&
                         !seen.groups.contains(op->getLoc()) &&
                         kernel->page.getBoolean("isFallback") == true;
      (followsTwin ? seen.groups.back().second : seen.groups[op->getLoc()])
          .kernels.insert(kernel);
    }
  }

  const Listing &listing;
  Sightings &seen;
  DenseMap<Operation *, Sightings::Kernel> planned;
  SmallVector<Operation *> outlined, launches;
};
} // namespace

std::unique_ptr<PassInstrumentation>
tiles::createWatcher(const Listing &listing, Sightings &seen) {
  return std::make_unique<Watcher>(listing, seen);
}
