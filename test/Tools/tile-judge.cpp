//===- tile-judge.cpp - Compiles programs that may be invalid -------------===//
//
// Each `.mlir` file of a folder must either compile, to PTX that ptxas accepts,
// or be refused with an error at its source. Those that do are deleted.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Driver/Compiler.h"
#include "TileDialect/Harness/CommandLine.h"
#include "TileDialect/Harness/Isolate.h"
#include "TileDialect/Report/Report.h"
#include "TileDialect/Support/System.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

#include <filesystem>
#include <unistd.h>

using namespace mlir;
using namespace mlir::tiles;
namespace harness = ::tile::harness;
using harness::Error;

namespace {
struct Options {
  uint64_t seconds = 120;
  CompileOptions compile;
};

/// What a worker leaves for the one that follows it.
struct Progress {
  size_t current;
  uint64_t compiled, repeats, refused, failures;
  /// Hashes of lowered programs whose PTX was accepted. A new one may replace
  /// an old.
  std::array<uint64_t, 1 << 16> accepted;
};

/// The first error that a program has drawn.
struct Complaint {
  std::string text;
  bool hasLine = false;
};
} // namespace

constexpr StringLiteral kRefused = "refused";

static Error judgeRefusal(const Complaint &complaint, bool wasValid) {
  if (!complaint.hasLine)
    return Error("its error has no source line: " + complaint.text);
  // These are the words of MLIR's verifier and of its conversions.
  llvm::Regex internal("^('[^ ]+' op |failed to legalize|operand #)");
  if (wasValid && internal.match(complaint.text))
    return Error("a pass made invalid IR: " + complaint.text);
  return Error(kRefused.str());
}

/// Optimising would take most of the time, and refuses nothing.
static Error assemble(Location loc, const std::string &ptx,
                      const std::string &arch) {
  llvm::ErrorOr<std::string> ptxas = llvm::sys::findProgramByName("ptxas");
  if (!ptxas || !StringRef(ptx).contains(".entry"))
    return {};
  std::optional<FilterResult> result =
      runFilter(loc, {*ptxas, {"-O1", "-arch=" + arch}, "ptx"}, ptx);
  if (!result || result->output.empty())
    return Error("ptxas rejected it: " + (result ? result->log : ""));
  return {};
}

static Error judge(const std::string &path, const Options &options,
                   MLIRContext &context, Progress &progress) {
  alarm(options.seconds);
  std::optional<Complaint> complaint;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (!complaint && diagnostic.getSeverity() == DiagnosticSeverity::Error)
      complaint = {diagnostic.str(),
                   diagnostic.getLocation()->findInstanceOf<FileLineColLoc>() !=
                       nullptr};
  });
  llvm::SourceMgr sources;
  OwningOpRef<ModuleOp> program = readProgram(path, sources, context);
  // Shapes are verified in full only once the parameters have their values.
  if (CompileOptions compile = options.compile;
      program && failed(specializeProgram(*program, compile)))
    program = nullptr;
  auto refuse = [&] {
    return judgeRefusal(complaint.value_or(Complaint()),
                        /*wasValid=*/!!program);
  };
  // Every other program gets a report, which keeps repeated launches apart.
  std::unique_ptr<Report> report;
  if (program && progress.current % 2)
    report = std::make_unique<Report>(
        *program, *sources.getMemoryBuffer(sources.getMainFileID()),
        /*printsAll=*/false);
  if (!program ||
      failed(lowerProgram(*program, options.compile, report.get())) ||
      failed(emitHeader(*program)))
    return refuse();
  if (report && !StringRef(report->render()).ends_with("</html>\n"))
    return Error("its report is cut short");
  std::string text;
  llvm::raw_string_ostream stream(text);
  program->print(stream,
                 OpPrintingFlags().assumeVerified().printGenericOpForm());
  uint64_t hash = llvm::xxh3_64bits(text);
  uint64_t &known = progress.accepted[hash % progress.accepted.size()];
  if (known == hash) {
    ++progress.repeats;
    return {};
  }
  std::optional<std::string> ptx = emitPtx(*program);
  Error error =
      ptx ? assemble(program->getLoc(), *ptx, getTarget(*program).name.str())
          : refuse();
  known = error ? known : hash;
  return error;
}

static void record(const std::string &path, const Error &verdict,
                   Progress &progress) {
  ++progress.current;
  if (verdict && verdict.getMessage() != kRefused) {
    ++progress.failures;
    llvm::errs() << "FAIL " << path << ": " << verdict.getMessage() << "\n";
    return;
  }
  ++(verdict ? progress.refused : progress.compiled);
  (void)llvm::sys::fs::remove(path);
}

static Error judgeAll(const std::string &folder, const Options &options) {
  DialectRegistry registry;
  registerCompilerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  context.loadAllAvailableDialects();

  std::error_code code;
  std::vector<std::string> paths;
  for (const auto &entry : std::filesystem::directory_iterator(folder, code))
    if (entry.path().extension() == ".mlir")
      paths.push_back(entry.path());
  if (code)
    return Error("cannot read '" + folder + "': " + code.message());
  llvm::sort(paths);

  harness::Result<std::shared_ptr<Progress>> shared =
      harness::share<Progress>();
  if (!shared)
    return shared.getError();
  Progress &progress = **shared;
  // A context only grows, but a new process is slow to start under a sanitizer.
  constexpr size_t kBatch = 250;
  while (progress.current < paths.size()) {
    size_t end = std::min(progress.current + kBatch, paths.size());
    Error crash = harness::isolate([&] {
      while (progress.current < end) {
        const std::string &path = paths[progress.current];
        record(path, judge(path, options, context, progress), progress);
      }
      return Error();
    });
    if (crash)
      record(paths[progress.current], crash, progress);
  }
  llvm::outs() << progress.compiled << " compiled (" << progress.repeats
               << " to the same code as another), " << progress.refused
               << " refused, " << progress.failures << " failed\n";
  return progress.failures ? Error("the programs that failed are in " + folder)
                           : Error();
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  harness::CommandLine commandLine("tile-judge", "FOLDER",
                                   "Compiles the programs of a folder, and "
                                   "deletes those that go as they should.");
  Options options;
  options.compile.verifyEach = true;
  commandLine.addNumber("--timeout", "The seconds that one may take",
                        options.seconds, 0, INT32_MAX);
  commandLine.addText("--arch", "NAME", "The target", options.compile.arch);
  return commandLine.run(
      {argv + 1, argv + argc},
      [&](const std::string &folder) { return judgeAll(folder, options); });
}
