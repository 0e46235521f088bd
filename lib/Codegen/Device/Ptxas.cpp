//===- Ptxas.cpp - From PTX to a cubin ------------------------------------===//

#include "TileDialect/Codegen/DeviceCode.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Support/System.h"
#include "Toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::tiles;

bool tiles::hasPtxas() { return findPtxas().has_value(); }

namespace {
/// Turns what `ptxas -v` prints into diagnostics at the kernels.
class LogReader {
public:
  explicit LogReader(ModuleOp module) : where(module) {
    for (gpu::GPUModuleOp kernels : getKernelModules(module))
      for (auto kernel : kernels.getOps<LLVM::LLVMFuncOp>())
        kernelsByName.try_emplace(kernel.getName(), kernel);
  }

  void reportFailure(StringRef log);
  llvm::StringMap<RegisterUse> reportFindings(StringRef log);

private:
  /// A line that names no kernel is about the last one named.
  void followKernel(StringRef line) {
    auto found =
        kernelsByName.find(line.split("function '").second.split('\'').first);
    if (found != kernelsByName.end()) {
      name = found->first();
      where = found->second;
    }
  }

  StringRef name;
  Operation *where;
  llvm::StringMap<Operation *> kernelsByName;
};
} // namespace

void LogReader::reportFailure(StringRef log) {
  std::string complaints;
  for (StringRef line : llvm::split(log, '\n')) {
    if (complaints.empty())
      followKernel(line);
    if (!line.starts_with("ptxas info") && !line.contains("bytes stack frame"))
      complaints += ("\n" + line).str();
  }
  InFlightDiagnostic error = emitError(where->getLoc(), "ptxas failed");
  if (log.contains("Unknown option") || log.contains("Unsupported .version"))
    error << ", as it is too old; " << kToolkitAdvice;
  else if (log.contains("Insufficient registers") ||
           log.contains("Register allocation failed"))
    error << " to fit the kernel's registers; use smaller tiles";
  error << complaints;
}

llvm::StringMap<RegisterUse> LogReader::reportFindings(StringRef log) {
  llvm::Regex spills("([1-9][0-9]*) bytes spill stores");
  llvm::Regex registers("Used ([0-9]+) registers");
  llvm::StringMap<RegisterUse> uses;
  for (StringRef line : llvm::split(log, '\n')) {
    followKernel(line);
    SmallVector<StringRef> groups;
    if (spills.match(line, &groups)) {
      llvm::to_integer(groups[1], uses[name].spilledBytes);
      emitWarning(where->getLoc())
          << "each thread spills " << groups[1]
          << " bytes of registers to memory; use smaller tiles, "
             "or more threads";
    } else if (line.contains("(C75") || line.starts_with("ptxas warning")) {
      emitWarning(where->getLoc()) << "ptxas: " << line.split(": ").second;
    } else if (registers.match(line, &groups)) {
      llvm::to_integer(groups[1], uses[name].registers);
      explain(where, Topic::Memory,
              "ptxas gave each thread " + groups[1] + " registers, in " + name,
              Verdict::Analysis);
    }
  }
  return uses;
}

FailureOr<std::string> tiles::assemblePtx(ModuleOp lowered, StringRef ptx,
                                          llvm::StringMap<RegisterUse> *uses) {
  std::optional<std::string> ptxas = findPtxas();
  if (!ptxas)
    return emitError(lowered.getLoc())
           << "a cubin needs ptxas, which was not found; " << kToolkitAdvice;
  // Neither line tables, which let profilers show the source, nor compiling on
  // all cores changes an instruction.
  Filter filter{*ptxas,
                {("-arch=" + getTarget(lowered).name).str(), "-v", "-lineinfo",
                 "--split-compile=0"},
                "ptx"};
  FailureOr<FilterResult> result = runFilter(lowered.getLoc(), filter, ptx);
  if (failed(result))
    return failure();
  LogReader reader(lowered);
  if (result->output.empty()) {
    reader.reportFailure(result->log);
    return failure();
  }
  llvm::StringMap<RegisterUse> found = reader.reportFindings(result->log);
  if (uses)
    *uses = std::move(found);
  return std::move(result->output);
}
