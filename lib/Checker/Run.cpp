//===- Run.cpp - Running a program, and checking it -----------------------===//

#include "TileDialect/Checker/Run.h"

#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"
#include "TileDialect/Harness/Support.h"
#include "TileDialect/Target/GpuTarget.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SourceMgr.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;
using harness::Result;

constexpr StringLiteral kReference = "reference";

void mlir::tiles::addTolerance(harness::CommandLine &commandLine,
                               const std::string &help,
                               std::optional<double> &tolerance) {
  commandLine.addOption(
      "--tolerance", "X", help, [&tolerance](const std::string &text) {
        tolerance = harness::parseFloat(text);
        if (!tolerance || !std::isfinite(*tolerance) || *tolerance < 0)
          return Error("'" + text + "' is not a number from 0 up");
        return Error();
      });
}

void mlir::tiles::addProgramFlags(harness::CommandLine &commandLine,
                                  CompileOptions &options) {
  commandLine.addText("--arch", "NAME",
                      "sm_90a (the default), sm_80, sm_100a or sm_120a",
                      options.arch);
  commandLine.addOption("-D", "NAME=VALUE", "Set a parameter",
                        [&options](const std::string &define) {
                          options.defines.push_back(define);
                          return Error();
                        });
  commandLine.addFlag("--tf32", "Let every product of f32 use tf32",
                      options.tf32);
  commandLine.addFlag("--tf32x3",
                      "Let every linalg product of f32 be three of tf32",
                      options.tf32x3);
  commandLine.addFlag(
      "--assume-aligned",
      "Compile no fallback kernels; a call that needs one fails",
      options.assumeAligned);
  commandLine.addOption("--bound", "ARG.DIM=MIN..MAX/DIVISOR",
                        "Say what a dynamic size can be",
                        [&options](const std::string &bound) {
                          options.bounds.push_back(bound);
                          return Error();
                        });
  commandLine.addFlag(
      "--strict-math",
      "Round every linalg op to its type, and keep sums in order",
      options.strictMath);
}

void RunOptions::addTo(harness::CommandLine &commandLine) {
  call.addTo(commandLine);
  device.addTo(commandLine, {kReference.str()});
  commandLine.addFlag("--check", "Compare the results with the reference's",
                      check);
  addTolerance(commandLine,
               "A relative error for --check to allow, in place of each "
               "element's own bound",
               tolerance);
  commandLine.addText("--ptx", "FILE",
                      "Run an edited copy of tile-compile's PTX", ptxPath);
  addProgramFlags(commandLine, compile);
}

Result<std::string> mlir::tiles::findEntry(ModuleOp program,
                                           const std::string &entry) {
  std::vector<std::string> names;
  for (auto function : program.getOps<FunctionOpInterface>())
    if (function.isPublic() && !function.isExternal())
      names.push_back(function.getName().str());
  Result<size_t> index = harness::chooseEntry(names, entry);
  if (!index)
    return index.getError();
  return names[*index];
}

static Error prepareArguments(ModuleOp program, Outcome &outcome,
                              const RunOptions &options) {
  if (Error error = options.call.checkSaves(outcome.parameters))
    return error;
  outcome.recipe = options.call.recipe;
  if (Error error = addResultSpecs(program, outcome.entry, outcome.parameters,
                                   outcome.recipe))
    return error;
  Result<harness::Arguments> initial =
      makeArguments(outcome.parameters, outcome.recipe);
  if (!initial)
    return initial.getError();
  outcome.initial = std::move(*initial);
  return {};
}

static Error runOnlyReference(ModuleOp program, Reference &reference,
                              Outcome &outcome, const RunOptions &options) {
  if (options.call.bench || !options.ptxPath.empty())
    return Error("--bench and --ptx do not apply to --device reference");
  outcome.parameters = reference.getParameters();
  if (Error error = prepareArguments(program, outcome, options))
    return error;
  Result<harness::Arguments> results = runReference(reference, outcome.initial);
  if (!results)
    return results.getError();
  outcome.results = std::move(*results);
  return checkSentinels(outcome.parameters, outcome.results);
}

void mlir::tiles::eraseOtherEntries(ModuleOp module, StringRef entry) {
  for (auto function :
       llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    if (function.isPublic() && function.getName() != entry &&
        function.symbolKnownUseEmpty(module))
      function.erase();
}

static Error compile(ModuleOp program, Outcome &outcome,
                     const RunOptions &options) {
  Error failure("the program does not compile");
  outcome.lowered = program.clone();
  // Edited PTX comes from the whole file, and is run against all of it.
  if (options.ptxPath.empty())
    eraseOtherEntries(*outcome.lowered, outcome.entry);
  if (failed(lowerProgram(*outcome.lowered, options.compile)))
    return failure;
  if (!options.ptxPath.empty()) {
    Result<std::string> edited = harness::readFile(options.ptxPath);
    if (edited)
      outcome.code.ptx = std::move(*edited);
    return edited.getError();
  }
  std::optional<std::string> ptx = emitPtx(*outcome.lowered);
  if (!ptx)
    return failure;
  outcome.code.ptx = std::move(*ptx);
  return {};
}

static Error runOnDevice(ModuleOp program, harness::Function function,
                         harness::Device &device, Outcome &outcome,
                         const RunOptions &options) {
  outcome.parameters = function.getParameters();
  if (Error error = prepareArguments(program, outcome, options))
    return error;
  Result<harness::Arguments> results = cloneArguments(outcome.initial);
  if (!results)
    return results.getError();
  outcome.results = std::move(*results);
  return call(function, device, outcome.results, &outcome.launches);
}

static Error check(Reference &reference, Outcome &outcome,
                   const RunOptions &options) {
  std::optional<double> tolerance = options.tolerance;
  if (!tolerance && options.call.recipe.smallIntegers)
    tolerance = 0;
  bool isEager = options.expectsAnyDevice && !tolerance;
  auto expectations = findExpectations(reference, outcome.initial, tolerance,
                                       isEager ? nullptr : &outcome.results);
  if (!expectations)
    return expectations.getError();
  outcome.expectations = std::move(*expectations);
  std::string message;
  for (auto [index, expectation] : llvm::enumerate(outcome.expectations))
    if (Error error = compare(outcome.results[index], expectation))
      message += "\n  " + describeArgument(outcome.parameters, index) + ": " +
                 error.getMessage();
  if (message.empty())
    return {};
  return Error("the results differ from the reference's" + message);
}

static Error runAndCheck(ModuleOp program, Outcome &outcome,
                         const RunOptions &options) {
  bool isReference = options.device.kind == kReference;
  std::unique_ptr<harness::Device> device;
  std::unique_ptr<LoadedProgram> loaded;
  std::optional<harness::Function> function;
  if (!isReference) {
    harness::DeviceOptions wanted = options.device;
    if (const GpuTarget *target = findTarget(options.compile.arch))
      wanted.planned = target->capability;
    auto opened =
        harness::Device::open(wanted, options.call.bench, options.ptxPath);
    if (!opened)
      return opened.getError();
    device = std::move(*opened);
    if (Error error = compile(program, outcome, options))
      return error;
    auto host = LoadedProgram::load(*outcome.lowered, outcome.code);
    if (failed(host))
      return Error("the host code cannot be loaded");
    loaded = std::move(*host);
    auto found = harness::Function::find(loaded->getLibrary(), outcome.entry);
    if (!found)
      return found.getError();
    function = *found;
    if (Error error = runOnDevice(program, *found, *device, outcome, options))
      return error;
  }
  if (isReference || options.check) {
    auto reference = createReference(program, outcome.entry, options.compile);
    if (failed(reference))
      return Error("the reference cannot run the program");
    if (isReference)
      if (Error error =
              runOnlyReference(program, **reference, outcome, options))
        return error;
    if (options.check)
      if (Error error = check(**reference, outcome, options))
        return error;
  }
  if (function && options.call.bench)
    return printTime(*function, *device, outcome.initial);
  return {};
}

FailureOr<std::unique_ptr<Reference>>
mlir::tiles::createReference(ModuleOp program, StringRef entry,
                             const CompileOptions &options) {
  OwningOpRef<ModuleOp> copy = program.clone();
  PassManager passes(program.getContext());
  passes.addPass(createTileExpandScans());
  if (options.tf32 || options.tf32x3)
    passes.addPass(
        createTilePrepareModule({/*entryName=*/"", options.tf32, options.tf32x3,
                                 /*assumeAligned=*/false, /*bounds=*/{}}));
  if (failed(passes.run(*copy)))
    return failure();
  return Reference::create(*copy, entry, options.strictMath);
}

Result<Outcome> mlir::tiles::runProgram(ModuleOp generic,
                                        const RunOptions &given) {
  OwningOpRef<ModuleOp> copy = generic.clone();
  ModuleOp program = *copy;
  RunOptions options = given;
  if (failed(specializeProgram(program, options.compile)))
    return Error("the program does not compile");
  Result<std::string> entry = findEntry(program, options.call.entry);
  if (!entry)
    return entry.getError();
  Outcome outcome;
  outcome.entry = *entry;
  if (Error error = runAndCheck(program, outcome, options))
    return error;
  if (Error error = options.call.save(outcome.results))
    return error;
  return outcome;
}

Error mlir::tiles::withProgram(const std::string &path,
                               function_ref<Error(ModuleOp)> body) {
  Error error("the program cannot be read");
  (void)withParsedProgram(path, [&](ModuleOp program) {
    error = body(program);
    return success();
  });
  return error;
}
