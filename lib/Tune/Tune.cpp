//===- Tune.cpp - What tile-tune does -------------------------------------===//

#include "TileDialect/Tune/Tune.h"

#include "Builder.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Conversion/NVVMToPTX.h"
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"
#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Reference/Reference.h"
#include "TileDialect/Runner/Call.h"
#include "TileDialect/Runner/Support.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include "TileDialect/Run/Run.h"
#include <cmath>

using namespace mlir;
using namespace mlir::tiles;
using runner::Error;
using runner::Result;

/// The reference multiplies matrices of this size in about a second.
constexpr int64_t kMaxReferenceElements = 1 << 20;
/// It bounds the work on a program that refuses almost every schedule.
constexpr uint64_t kAttemptsPerCandidate = 16;

void TuneOptions::addTo(runner::CommandLine &commandLine) {
  commandLine.addOption("--arg", "VALUE", "The next argument, as for tile-run",
                        [this](const std::string &spec) {
                          recipe.specs.push_back(spec);
                          return Error();
                        });
  commandLine.addText("--entry", "NAME",
                      "The function to tune, if there are several", entry);
  race.addTo(commandLine);
  commandLine.addText("--prepare", "DIR",
                      "Only compile the candidates, for tile-time", folder);
  commandLine.addNumber("--budget", "The most candidates to time", budget, 1,
                        timing::kMaxCandidates);
  addTolerance(commandLine,
               "The relative error that a candidate may have (default by type)",
               tolerance);
  addNumberFlags(commandLine, compile);
}

/// The steps of --tensors-to-tile before the one that the candidates differ in.
static LogicalResult bufferize(ModuleOp program, bool tf32) {
  PassManager passes(program.getContext());
  passes.addPass(createTilePrepareModule({/*entryName=*/"", tf32}));
  passes.addPass(createTileBufferize());
  return passes.run(program);
}

static Error runReference(Reference &reference,
                          const runner::Arguments &initial,
                          std::vector<runner::Expectation> &expectations) {
  SmallVector<uint8_t> fills = {0};
  llvm::append_range(fills, kUndefinedBytes);
  for (uint8_t undefined : fills) {
    Result<runner::Arguments> results = cloneArguments(initial);
    if (!results)
      return results.getError();
    if (failed(reference.run(*results, undefined)))
      return Error("the reference found a fault in the program");
    for (auto [expected, result, first] :
         llvm::zip(expectations, *results, initial)) {
      if (undefined) {
        expected.excuseDifferences(result);
        continue;
      }
      expected.elements = result.pack();
      if (expected.elements == first.pack())
        expected.tolerance = 0;
    }
  }
  return {};
}

/// Decides what the results are compared with, and returns the arguments.
static Result<runner::Arguments> planChecks(ModuleOp program,
                                            timing::Folder &folder,
                                            const TuneOptions &options) {
  auto reference = createReference(program, folder.entry, options.compile);
  if (failed(reference))
    return Error("the reference cannot run the program");
  if (Error error = addResultSpecs(
          program, folder.entry, (*reference)->getParameters(), folder.recipe))
    return error;
  Result<runner::Arguments> arguments =
      makeArguments((*reference)->getParameters(), folder.recipe);
  if (!arguments)
    return arguments;
  int64_t elements = 0;
  for (const runner::Buffer &buffer : *arguments) {
    elements += buffer.getLayout().getNumElements();
    folder.expectations.emplace_back().tolerance = options.tolerance.value_or(
        (*reference)->getTolerance(buffer.getType()));
  }
  folder.hasReference = elements <= kMaxReferenceElements;
  llvm::errs() << "results will be compared with the "
               << (folder.hasReference ? "reference's" : "default schedule's")
               << "\n";
  if (folder.hasReference)
    if (Error error =
            runReference(**reference, *arguments, folder.expectations))
      return error;
  return arguments;
}

static Error buildCandidates(Search &search, timing::Folder &folder,
                             const TuneOptions &options) {
  CandidateBuilder builder(folder, options.runtimePath);
  uint64_t dropped = 0, repeats = 0;
  while (folder.labels.size() < options.budget &&
         dropped + repeats < options.budget * kAttemptsPerCandidate) {
    std::optional<Candidate> candidate = search.next();
    if (!candidate)
      break;
    Result<bool> isNew = builder.add(*candidate);
    if (!isNew && folder.labels.empty())
      return isNew.getError().within("the default schedule failed");
    if (!isNew) {
      ++dropped;
      llvm::errs() << "dropped: " << candidate->label << ": "
                   << isNew.getError().getMessage() << "\n";
    } else if (!*isNew) {
      ++repeats;
    } else {
      search.keep();
      llvm::errs() << llvm::formatv("[{0}/{1}] compiled: {2}\n",
                                    folder.labels.size(), options.budget,
                                    candidate->label);
    }
  }
  llvm::errs() << llvm::formatv(
      "{0} compiled, {1} dropped, {2} the same as another\n",
      folder.labels.size(), dropped, repeats);
  return {};
}

static Error prepare(ModuleOp program, timing::Folder &folder,
                     const TuneOptions &options) {
  Result<std::string> entry = findEntry(program, options.entry);
  if (!entry)
    return entry.getError();
  OwningOpRef<ModuleOp> bufferized = program.clone();
  if (failed(bufferize(*bufferized, options.compile.tf32)))
    return Error("the program does not compile");
  auto function = bufferized->lookupSymbol<func::FuncOp>(*entry);
  if (!function ||
      !containsOp<LaunchOp, linalg::LinalgOp, linalg::SoftmaxOp>(function))
    return Error("'" + *entry +
                 "' has no 'tile.launch' and no linalg op to tune");
  folder.entry = *entry;
  folder.recipe = options.recipe;
  Result<runner::Arguments> arguments = planChecks(program, folder, options);
  if (!arguments)
    return arguments.getError();
  bool isStrict = options.compile.strictMath;
  Search search(*bufferized, folder.entry,
                listTilings(function, *arguments, isStrict), isStrict);
  // Each candidate's process would have to map them all.
  arguments->clear();

  if (!hasPtxas())
    llvm::errs() << "ptxas was not found, so candidates that spill are kept\n";
  if (Error error = folder.start())
    return error;
  if (Error error = buildCandidates(search, folder, options))
    return error;
  return folder.finish();
}

Error mlir::tiles::tune(ModuleOp program, const TuneOptions &options) {
  if (options.folder.empty() == options.race.output.empty())
    return Error("give either -o FILE to tune here, or --prepare DIR to time "
                 "the candidates elsewhere");
  timing::Folder folder;
  if (!options.folder.empty()) {
    folder.path = options.folder;
    bool isNew = !llvm::sys::fs::exists(folder.path);
    Error error = prepare(program, folder, options);
    if (error && isNew)
      (void)llvm::sys::fs::remove_directories(folder.path);
    return error;
  }

  if (Error error = timing::findGpu())
    return Error(error.getMessage() +
                 "; use --prepare here, and tile-time where there is one");
  SmallString<128> path;
  if (std::error_code error =
          llvm::sys::fs::createUniqueDirectory("tile-tune", path))
    return Error("cannot make a temporary folder: " + error.message());
  folder.path = path.str();
  Error error = prepare(program, folder, options);
  if (!error)
    error = timing::race(folder, options.race);
  (void)llvm::sys::fs::remove_directories(path);
  return error;
}
