//===- tile-judge.cpp - Compiles programs that may be invalid -------------===//
//
// Each `.mlir` file of a folder must either compile, to PTX that ptxas accepts,
// or be refused with an error at its source. Those that do are deleted.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Runner/CommandLine.h"
#include "TileDialect/Runner/Isolate.h"
#include "TileDialect/Support/System.h"
#include "TileDialect/Target/Compiler.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

#include <filesystem>
#include <set>
#include <unistd.h>

using namespace mlir;
using namespace mlir::tiles;
namespace runner = ::tile::runner;
using runner::Error;

namespace {
struct Options {
  uint64_t seconds = 120;
  CompileOptions compile;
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
                   MLIRContext &context) {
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
  std::optional<std::string> ptx;
  if (program && succeeded(lowerProgram(*program, options.compile)) &&
      succeeded(emitHeader(*program)))
    ptx = emitPtx(*program);
  if (!ptx)
    return judgeRefusal(complaint.value_or(Complaint()),
                        /*wasValid=*/!!program);
  return assemble(program->getLoc(), *ptx, options.compile.arch);
}

static Error judgeAll(const std::string &folder, const Options &options) {
  DialectRegistry registry;
  registerCompilerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  context.loadAllAvailableDialects();

  std::error_code code;
  std::set<std::filesystem::path> paths;
  for (const auto &entry : std::filesystem::directory_iterator(folder, code))
    if (entry.path().extension() == ".mlir")
      paths.insert(entry.path());
  if (code)
    return Error("cannot read '" + folder + "': " + code.message());

  uint64_t compiled = 0, refused = 0, failures = 0;
  for (const std::filesystem::path &path : paths) {
    Error verdict =
        runner::isolate([&] { return judge(path, options, context); });
    if (verdict && verdict.getMessage() != kRefused) {
      ++failures;
      llvm::errs() << "FAIL " << path.string() << ": " << verdict.getMessage()
                   << "\n";
      continue;
    }
    ++(verdict ? refused : compiled);
    std::filesystem::remove(path, code);
  }
  llvm::outs() << compiled << " compiled, " << refused << " refused, "
               << failures << " failed\n";
  return failures ? Error("the programs that failed are in " + folder)
                  : Error();
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  runner::CommandLine commandLine("tile-judge", "FOLDER",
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
