//===- Tune.cpp - What tile-tune does -------------------------------------===//

#include "TileDialect/Tuner/Tune.h"

#include "Builder.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Checker/Run.h"
#include "TileDialect/Codegen/DeviceCode.h"
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"
#include "TileDialect/Harness/Call.h"
#include "TileDialect/Harness/Support.h"
#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Reference/Reference.h"
#include "TileDialect/Support/Files.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <filesystem>

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;
using harness::Result;

/// The reference multiplies matrices of this size in about a second.
constexpr int64_t kMaxReferenceElements = 1 << 20;
/// It bounds the work on a program that refuses almost every schedule.
constexpr uint64_t kAttemptsPerCandidate = 16;

void TuneOptions::addTo(harness::CommandLine &commandLine) {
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
  addTolerance(commandLine, "The relative error that a candidate may have",
               tolerance);
  commandLine.addNumber("--sms",
                        "The SMs to plan for, or 0 for the target's own",
                        compile.sms, 0, kMaxSms);
  addProgramFlags(commandLine, compile);
}

/// The steps of --tensors-to-tile before the one that the candidates differ in.
static LogicalResult bufferize(ModuleOp program,
                               const CompileOptions &options) {
  PassManager passes(program.getContext());
  passes.addPass(createTileExpandScans());
  passes.addPass(createTilePrepareModule({/*entryName=*/"", options.tf32,
                                          options.tf32x3, options.assumeAligned,
                                          llvm::to_vector(options.bounds)}));
  passes.addPass(createTileBufferize());
  return passes.run(program);
}

/// Decides what the results are compared with, and returns the arguments.
static Result<harness::Arguments> planChecks(ModuleOp program,
                                             timing::Folder &folder,
                                             const TuneOptions &options) {
  auto reference = createReference(program, folder.entry, options.compile);
  if (failed(reference))
    return Error("the reference cannot run the program");
  harness::Parameters parameters = (*reference)->getParameters();
  if (Error error =
          addResultSpecs(program, folder.entry, parameters, folder.recipe))
    return error;
  Result<harness::Arguments> arguments =
      makeArguments(parameters, folder.recipe);
  if (!arguments)
    return arguments;
  int64_t elements = 0;
  for (const harness::Buffer &buffer : *arguments) {
    elements += buffer.getLayout().getNumElements();
    folder.expectations.emplace_back().tolerance = options.tolerance.value_or(
        (*reference)->getTolerance(buffer.getType()));
  }
  folder.hasReference = elements <= kMaxReferenceElements;
  llvm::errs() << "results will be compared with the "
               << (folder.hasReference ? "reference's" : "default schedule's")
               << "\n";
  if (!folder.hasReference)
    return arguments;
  auto expectations =
      findExpectations(**reference, *arguments, options.tolerance);
  if (!expectations)
    return expectations.getError();
  folder.expectations = std::move(*expectations);
  return arguments;
}

static Error buildCandidates(Search &search, timing::Folder &folder,
                             const TuneOptions &options) {
  CandidateBuilder builder(folder, options);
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

/// Null if the parameters do not suit the program.
static OwningOpRef<ModuleOp> specialize(ModuleOp generic,
                                        CompileOptions options,
                                        ArrayRef<std::string> more) {
  OwningOpRef<ModuleOp> program = generic.clone();
  llvm::append_range(options.defines, more);
  if (failed(specializeProgram(*program, options)))
    return nullptr;
  return program;
}

static Error prepare(ModuleOp generic, timing::Folder &folder,
                     const TuneOptions &options) {
  OwningOpRef<ModuleOp> usual = generic.clone();
  ModuleOp program = *usual;
  CompileOptions rest = options.compile;
  if (failed(specializeProgram(program, rest)))
    return Error("the program does not compile");
  Result<std::string> entry = findEntry(program, options.entry);
  if (!entry)
    return entry.getError();
  OwningOpRef<ModuleOp> bufferized = program.clone();
  if (failed(bufferize(*bufferized, options.compile)))
    return Error("the program does not compile");
  auto function = bufferized->lookupSymbol<func::FuncOp>(*entry);
  if (!function ||
      !containsOp<LaunchOp, linalg::LinalgOp, linalg::SoftmaxOp>(function))
    return Error("'" + *entry +
                 "' has no 'tile.launch' and no linalg op to tune");
  folder.entry = *entry;
  folder.recipe = options.recipe;
  Result<harness::Arguments> arguments = planChecks(program, folder, options);
  if (!arguments)
    return arguments.getError();
  LinalgToTileOptions planning;
  planning.arch = options.compile.arch;
  planning.sms = static_cast<int64_t>(options.compile.sms);
  planning.strictMath = options.compile.strictMath;
  FailureOr<GpuTarget> target = parseTarget(
      UnknownLoc::get(program.getContext()), planning.arch, planning.sms);
  if (failed(target))
    return Error("there is no such target");
  std::vector<Change> tilings =
      listTilings(function, *arguments, *target, planning.strictMath);
  llvm::append_range(tilings, listParameters(generic, options.compile.defines));
  auto withParameters = [&](ArrayRef<std::string> defines) {
    OwningOpRef<ModuleOp> other = specialize(generic, options.compile, defines);
    // All candidates get the same arguments.
    if (!other || failed(bufferize(*other, options.compile)) ||
        other->lookupSymbol<func::FuncOp>(*entry).getFunctionType() !=
            function.getFunctionType())
      other = nullptr;
    return other;
  };
  Search search(*bufferized, folder.entry, std::move(tilings), planning,
                withParameters, rest.defines);
  // Each candidate's process would have to map them all.
  arguments->clear();

  if (!hasPtxas())
    llvm::errs() << "ptxas was not found, so candidates that spill are kept\n";
  if (Error error = buildCandidates(search, folder, options))
    return error;
  return folder.finish();
}

/// Copies the files of one folder into another: all of them, or none.
static Error publish(const std::string &from, const std::filesystem::path &to,
                     const std::vector<std::string> &inputs) {
  std::vector<::tile::Output> outputs;
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto &file : std::filesystem::directory_iterator(from, error)) {
    Result<std::string> contents = harness::readFile(file.path());
    if (!contents)
      return contents.getError();
    paths.push_back(to / file.path().filename());
    outputs.push_back({paths.back(), std::move(*contents)});
  }
  bool isNew = !error && std::filesystem::create_directories(to, error);
  if (error)
    return Error("cannot write in '" + to.string() + "': " + error.message());
  std::string whyNot = ::tile::checkOutputs(paths, inputs);
  if (whyNot.empty())
    whyNot = ::tile::writeOutputs(outputs);
  if (!whyNot.empty() && isNew)
    std::filesystem::remove(to, error);
  return Error(whyNot);
}

static Error raceHere(Location loc, const timing::Folder &folder,
                      const timing::RaceOptions &options) {
  std::vector<std::unique_ptr<LoadedProgram>> programs;
  for (size_t candidate = 0; candidate < folder.labels.size(); ++candidate) {
    Result<std::string> object =
        harness::readFile(folder.getLibraryPath(candidate));
    if (!object)
      return object.getError();
    auto program = LoadedProgram::load(loc, *object);
    if (failed(program))
      return Error("the host code cannot be loaded");
    programs.push_back(std::move(*program));
  }
  return timing::race(folder, options, [&](size_t candidate) {
    Result<harness::Function> entry = harness::Function::find(
        programs[candidate]->getLibrary(), folder.entry);
    if (entry)
      entry->unsignedFlags = entry->function->isUnsigned;
    return entry;
  });
}

Error mlir::tiles::tune(ModuleOp program, const TuneOptions &options) {
  if (options.folder.empty() == options.race.output.empty())
    return Error("give either -o FILE to tune here, or --prepare DIR to time "
                 "the candidates elsewhere");
  std::vector<std::string> inputs = listFiles(options.recipe);
  inputs.push_back(options.input);
  if (Error error{::tile::checkOutputs({options.race.output}, inputs)})
    return error;
  if (const GpuTarget *target = findTarget(options.compile.arch);
      target && options.folder.empty())
    if (Error error = timing::findGpu(target->capability))
      return Error(error.getMessage() +
                   "; use --prepare here, and tile-time where there is one");

  ::tile::TemporaryFolder scratch;
  if (Error error{scratch.getFailure()})
    return error;
  timing::Folder folder;
  folder.path = scratch.getPath();
  if (Error error = prepare(program, folder, options))
    return error;
  return options.folder.empty()
             ? raceHere(program.getLoc(), folder, options.race)
             : publish(folder.path, options.folder, inputs);
}
