//===- tile-fuzz.cpp - Checks generated programs --------------------------===//

#include "Generator/Generator.h"
#include "Pack.h"
#include "TileDialect/Checker/Run.h"
#include "TileDialect/Harness/Isolate.h"
#include "TileDialect/Harness/Support.h"
#include "TileDialect/Target/GpuTarget.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

#include <unistd.h>

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;
namespace generator = ::tile::generator;

namespace {
struct Options {
  uint64_t first = 0;
  uint64_t count = 1;
  uint64_t seconds = 300;
  bool print = false;
  bool isModest = false;
  std::string pack;
  /// Unless it is empty, it replaces each program's own choice.
  std::string arch;
  harness::DeviceOptions device;
};
} // namespace

constexpr StringLiteral kRefused = "the compiler refused its schedule";

static generator::Program generateFor(const Options &options,
                                      generator::Family family, uint64_t seed,
                                      bool makesDemands) {
  const GpuTarget *target = findTarget(options.arch);
  if (!target)
    return generate(family, seed, makesDemands);
  generator::Program program =
      generate(family, seed, makesDemands,
               100 * target->maxSharedBytes / kMaxSharedBytes);
  program.arch = options.arch;
  return program;
}

/// The program as a test, to be reduced by hand and kept.
static std::string formatTest(const generator::Program &program) {
  std::string text = program.isOptimized ? "// RUN: %optimize %s | %check -"
                                         : "// RUN: %check %s";
  text += " --arch " + program.arch + (program.isExact ? " --integers" : "") +
          " --sms " + std::to_string(program.sms);
  if (program.strictMath)
    text += " --strict-math";
  for (const std::string &argument : program.arguments)
    text += " --arg '" + argument + "'";
  return text + "\n" + program.text;
}

static Error check(const generator::Program &program, const std::string &name,
                   const Options &options, MLIRContext &context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(formatTest(program), name), {});
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  if (!module)
    return Error("the generator made an invalid program");
  PassManager passes(&context);
  passes.addPass(createCanonicalizerPass());
  passes.addPass(createCSEPass());
  passes.addPass(createLoopInvariantCodeMotionPass());
  if (program.isOptimized && failed(passes.run(*module)))
    return Error("upstream's passes failed");
  bool isRefused = false, hasWarned = false;
  ScopedDiagnosticHandler filter(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Remark)
      return success();
    // A warning says that an op ran on the host, and so was not tested.
    hasWarned |= diagnostic.getSeverity() == DiagnosticSeverity::Warning;
    isRefused = StringRef(diagnostic.str()).contains("'teams'");
    return success(isRefused);
  });
  RunOptions run;
  run.check = true;
  run.compile.verifyEach = true;
  run.compile.arch = program.arch;
  run.compile.strictMath = program.strictMath;
  run.call.recipe.specs = program.arguments;
  run.call.recipe.smallIntegers = program.isExact;
  run.device = options.device;
  run.device.sms = options.device.sms ? options.device.sms : program.sms;
  run.expectsAnyDevice = !options.pack.empty();
  harness::Result<Outcome> outcome = runProgram(*module, run);
  if (isRefused)
    return Error(kRefused.str());
  if (outcome && hasWarned)
    return Error("the compiler gave a warning");
  if (!outcome || options.pack.empty())
    return outcome.getError();
  return addToPack(options.pack, name, *module, run, *outcome);
}

/// Checks in a copy of this process, so that a crash or a hang is one failure
/// among others, while start-up is paid for only once.
static bool passes(generator::Family family, uint64_t seed,
                   const std::string &name, const Options &options,
                   MLIRContext &context) {
  Error failure = harness::isolate([&] {
    alarm(options.seconds);
    Error error = check(generateFor(options, family, seed, !options.isModest),
                        name, options, context);
    if (error.getMessage() == kRefused)
      error = check(generateFor(options, family, seed, false), name + "-modest",
                    options, context);
    return error;
  });
  if (failure)
    llvm::errs() << "FAIL " << name << ": " << failure.getMessage() << "\n";
  return !failure;
}

static Error fuzz(const std::string &familyName, const Options &options) {
  auto family = llvm::StringSwitch<std::optional<generator::Family>>(familyName)
                    .Case("copy", generator::Family::Copy)
                    .Case("register", generator::Family::Register)
                    .Case("linalg", generator::Family::Linalg)
                    .Case("chain", generator::Family::Chain)
                    .Case("loop", generator::Family::Loop)
                    .Case("layer", generator::Family::Layer)
                    .Default(std::nullopt);
  if (!family)
    return Error("the family must be 'copy', 'register', 'linalg', 'chain', "
                 "'loop' or 'layer'");
  if (!options.arch.empty() && !findTarget(options.arch))
    return Error("there is no target '" + options.arch + "'");
  DialectRegistry registry;
  registerCompilerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  context.loadAllAvailableDialects();
  uint64_t failures = 0;
  for (uint64_t i = 0; i < options.count; ++i) {
    uint64_t seed = options.first + i;
    if (options.print)
      llvm::outs() << formatTest(
          generateFor(options, *family, seed, !options.isModest));
    else if (!passes(*family, seed, familyName + "-" + std::to_string(seed),
                     options, context))
      ++failures;
  }
  std::string total = std::to_string(options.count) + " programs";
  if (failures)
    return Error(std::to_string(failures) + " of " + total + " failed");
  if (!options.print)
    llvm::outs() << total << " passed\n";
  return {};
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  harness::CommandLine commandLine(
      "tile-fuzz", "FAMILY",
      "Checks generated programs of the family "
      "'copy', 'register', 'linalg', 'chain', 'loop' or 'layer'.");
  Options options;
  options.device.kind = "sim";
  options.device.addTo(commandLine, {"reference"});
  commandLine.addNumber("--first", "The first seed", options.first, 0);
  commandLine.addNumber("--count", "The number of programs", options.count, 1);
  commandLine.addNumber("--timeout", "The seconds that one may take",
                        options.seconds, 0, INT32_MAX);
  commandLine.addFlag("--print", "Print them as tests, and run nothing",
                      options.print);
  commandLine.addFlag("--modest", "Ask for no teams", options.isModest);
  commandLine.addText("--arch", "NAME", "The target of every program",
                      options.arch);
  commandLine.addText("--pack", "FOLDER", "Add those that pass to a pack",
                      options.pack);
  return commandLine.run(
      {argv + 1, argv + argc},
      [&](const std::string &family) { return fuzz(family, options); });
}
