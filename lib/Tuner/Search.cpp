//===- Search.cpp - Candidates, the most promising first ------------------===//

#include "Search.h"

#include "TileDialect/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::tiles;

Search::Search(ModuleOp program, StringRef entry, std::vector<Change> tilings,
               LinalgToTileOptions planning, Specializer specialize,
               ArrayRef<std::string> schedule)
    : program(program), entry(entry), planning(std::move(planning)),
      specialize(std::move(specialize)), schedule(schedule) {
  bases.push_back({Change()});
  for (Change &tiling : tilings)
    bases.push_back({std::move(tiling)});
  for (size_t base = 0; base < bases.size(); ++base)
    enqueue({base, {}});
}

void Search::enqueue(const Node &node) {
  const Base &base = bases[node.base];
  double doubt = base.tiling.doubt;
  for (size_t change : node.changes)
    doubt += base.schedules[change].doubt;
  queue.emplace(doubt, node);
}

void Search::convert(Base &base) {
  // The default schedule says what there is to say about the program.
  ScopedDiagnosticHandler quiet(program.getContext(), [&](Diagnostic &) {
    return success(&base != &bases.front());
  });
  IRMapping copies;
  base.program = base.tiling.defines.empty()
                     ? cast<ModuleOp>(program->clone(copies))
                     : specialize(base.tiling.defines);
  if (!base.program)
    return;
  base.tiling.apply(copies);
  auto function = base.program->lookupSymbol<func::FuncOp>(entry);
  PassManager passes = PassManager::on<func::FuncOp>(program.getContext());
  passes.addPass(createLinalgToTile(planning));
  PassManager setSchedule(program.getContext());
  setSchedule.addPass(createTileSpecialize({schedule}));
  if (succeeded(passes.run(function)) &&
      succeeded(setSchedule.run(*base.program)))
    base.schedules = listSchedules(function);
  else
    base.program = nullptr;
}

std::optional<Candidate> Search::next() {
  if (queue.empty())
    return std::nullopt;
  last = queue.extract(queue.begin()).mapped();
  Base &base = bases[last.base];
  if (last.changes.empty())
    convert(base);

  Candidate candidate{nullptr, base.tiling.label};
  IRMapping copies;
  if (base.program)
    candidate.program = cast<ModuleOp>(base.program.get()->clone(copies));
  for (size_t index : last.changes) {
    const Change &change = base.schedules[index];
    change.apply(copies);
    candidate.label += (candidate.label.empty() ? "" : ", ") + change.label;
  }
  if (candidate.label.empty())
    candidate.label = "default";
  return candidate;
}

void Search::keep() {
  Base &base = bases[last.base];
  if (last.changes.empty()) {
    for (size_t change = 0; change < base.schedules.size(); ++change)
      enqueue({last.base, {change}});
    return;
  }
  if (last.changes.size() == 1)
    base.useful.push_back(last.changes.front());
  // A set grows only by changes that were kept before all of its own, and so is
  // reached in just one way.
  for (size_t change : base.useful) {
    if (change == last.changes.front())
      break;
    if (llvm::any_of(last.changes, [&](size_t own) {
          return base.schedules[own].conflictsWith(base.schedules[change]);
        }))
      continue;
    Node longer = last;
    longer.changes.insert(longer.changes.begin(), change);
    enqueue(longer);
  }
}
