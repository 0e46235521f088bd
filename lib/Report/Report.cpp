//===- Report.cpp - A page that shows what the compiler did ---------------===//

#include "TileDialect/Report/Report.h"

#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Support/Config.h"
#include "Watcher.h"
#include "llvm/Support/Mustache.h"

#include "Page.inc"

using namespace mlir;
using namespace mlir::tiles;
namespace json = llvm::json;

struct Report::State {
  State(ModuleOp program, llvm::MemoryBufferRef input, bool printsAll)
      : listing(program, input),
        handler(program.getContext(), [this, printsAll](Diagnostic &said) {
          listing.record(said);
          std::optional<RemarkKind> kind = getRemarkKind(said);
          return success(kind && !kind->isSlow && !printsAll);
        }) {}

  Listing listing;
  ScopedDiagnosticHandler handler;
  std::deque<Sightings> targets;
};

Report::Report(ModuleOp program, llvm::MemoryBufferRef input, bool printsAll)
    : state(std::make_unique<State>(program, input, printsAll)) {}

Report::~Report() = default;

void Report::watch(PassManager &passes, StringRef target) {
  Sightings &seen = state->targets.emplace_back();
  seen.target = target;
  passes.addInstrumentation(createWatcher(state->listing, seen));
}

void Report::addDeviceCode(StringRef target, const DeviceCode &code) {
  for (Sightings &seen : state->targets)
    if (seen.target == target)
      seen.uses = code.uses;
}

/// The ops of a model that a launch at `loc` does the work of.
static json::Array listOps(Location loc, const Listing &listing) {
  auto fused = dyn_cast<FusedLoc>(loc);
  std::map<unsigned, const Listing::Origin *> origins;
  for (Location part : fused ? fused.getLocations() : ArrayRef(loc))
    if (const Listing::Origin *origin = listing.find(part);
        origin && !origin->name.hasTrait<OpTrait::IsTerminator>())
      origins[origin->line] = origin;
  json::Array ops;
  for (auto [line, origin] : origins)
    ops.push_back(json::Object{{"line", line},
                               {"op", origin->name.getStringRef().str()},
                               {"summary", origin->summary}});
  return ops;
}

static json::Array listNotes(const Sightings::Group &group) {
  json::Array notes;
  if (group.launches > 1)
    notes.push_back(std::to_string(group.launches) + " launches");
  // The branch to a stand-in is no choice of whether to launch.
  if (group.isConditional && (group.launches > 1 || !group.hasStandIn))
    notes.push_back("as the host decides in each call");
  if (group.isRepeated)
    notes.push_back("in a loop on the host");
  return notes;
}

static json::Array describeGroups(const Sightings &seen,
                                  const Listing &listing) {
  json::Array groups;
  for (const auto &[loc, group] : seen.groups) {
    json::Array kernels;
    for (const Sightings::Kernel *kernel : group.kernels)
      kernels.push_back(
          json::Object{{"name", kernel->name},
                       {"id", *kernel->page.get("id")},
                       {"isFallback", *kernel->page.get("isFallback")}});
    groups.push_back(json::Object{{"number", groups.size() + 1},
                                  {"notes", listNotes(group)},
                                  {"kernels", std::move(kernels)},
                                  {"ops", listOps(loc, listing)}});
  }
  return groups;
}

static json::Array describeKernels(const Sightings &seen) {
  constexpr size_t kMostOpen = 16;
  json::Array kernels;
  for (const Sightings::Kernel &kernel : seen.kernels) {
    json::Object page = kernel.page;
    auto use = seen.uses.find(kernel.name);
    page["name"] = kernel.name;
    page["isOpen"] =
        seen.kernels.size() == 1 ||
        (kernels.size() < kMostOpen && page.getBoolean("isFallback") == false);
    page["registers"] = drawRegisters(
        kernel.registers,
        use == seen.uses.end() ? std::nullopt : std::optional(use->second));
    kernels.push_back(std::move(page));
  }
  return kernels;
}

std::string Report::render() const {
  json::Array targets;
  for (const Sightings &seen : state->targets)
    targets.push_back(
        json::Object{{"target", seen.target},
                     {"groups", describeGroups(seen, state->listing)},
                     {"kernels", describeKernels(seen)}});
  json::Object page{{"version", StringRef(kVersion)},
                    {"style", kStyle},
                    {"targets", std::move(targets)}};
  state->listing.describe(page);

  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  llvm::mustache::Template form(kPage, context);
  form.registerPartial("Rows", kRows.str());
  std::string html;
  llvm::raw_string_ostream stream(html);
  form.render(std::move(page), stream);
  return html;
}
