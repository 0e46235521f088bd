//===- CompileFile.cpp - What tile-compile does ---------------------------===//

#include "TileDialect/Target/CompileFile.h"

#include "Entries.h"
#include "TileDialect/Support/Files.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
enum class Format { None, Ptx, Cubin, Object, SharedLibrary };
} // namespace

static std::optional<Format> getFormat(StringRef path) {
  if (path.empty())
    return Format::None;
  if (path == "-" || path == "/dev/null" || path == "/dev/stdout")
    return Format::Ptx;
  return llvm::StringSwitch<std::optional<Format>>(
             llvm::sys::path::extension(path))
      .Case(".ptx", Format::Ptx)
      .Case(".cubin", Format::Cubin)
      .Case(".o", Format::Object)
      .Case(".so", Format::SharedLibrary)
      .Default(std::nullopt);
}

static FailureOr<std::string> emit(ModuleOp lowered, Format format,
                                   StringRef runtimePath) {
  if (format == Format::None)
    return std::string();
  if (format == Format::Ptx || format == Format::Cubin) {
    FailureOr<std::string> ptx = emitPtx(lowered);
    return format == Format::Ptx || failed(ptx) ? ptx
                                                : assemblePtx(lowered, *ptx);
  }
  FailureOr<DeviceCode> code = emitDeviceCode(lowered);
  if (failed(code))
    return failure();
  FailureOr<std::string> result =
      format == Format::Object ? emitObject(lowered, *code)
                               : emitSharedLibrary(lowered, *code, runtimePath);
  if (failed(result))
    return failure();
  if (code->cubin.empty())
    emitWarning(UnknownLoc::get(lowered.getContext()),
                "ptxas was not found, so the driver will assemble the kernels "
                "on their first call; the CUDA Toolkit has it");
  for (auto function : lowered.getOps<LLVM::LLVMFuncOp>())
    if (std::optional<Signature> signature = getSignature(function))
      if (StringRef why = findObstacle(signature->type); !why.empty())
        emitWarning(function.getLoc())
            << "'" << function.getName() << "' gets no C entry: " << why;
  return result;
}

static bool usesDevice(ModuleOp lowered) {
  return !getKernelModules(lowered).empty() ||
         lowered.lookupSymbol("tileFill") || lowered.lookupSymbol("tileCopy");
}

static LogicalResult report(Location loc, const std::string &message) {
  return message.empty() ? success() : emitError(loc, message);
}

static LogicalResult checkPaths(Location loc, const CompileJob &job) {
  if (!getFormat(job.output))
    return emitError(loc) << "cannot tell what to write to '" << job.output
                          << "'; end its name in .ptx, .cubin, .o or .so";
  return report(loc, tile::checkOutputs({job.output, job.header}, {job.input}));
}

static LogicalResult compile(ModuleOp module, const CompileJob &job) {
  Location nowhere = UnknownLoc::get(module.getContext());
  if (failed(checkPaths(nowhere, job)) ||
      failed(lowerProgram(module, job.options)))
    return failure();
  if (!usesDevice(module))
    return emitError(module->getLoc(),
                     "there is no kernel to compile; write a 'tile.launch', or "
                     "a linalg op that --linalg-to-tile takes");
  FailureOr<std::string> output =
      emit(module, *getFormat(job.output), job.runtimePath);
  if (failed(output))
    return failure();
  std::vector<tile::Output> outputs;
  if (!job.output.empty())
    outputs.push_back({job.output, std::move(*output)});
  if (!job.header.empty()) {
    FailureOr<std::string> header = emitHeader(module);
    if (failed(header))
      return failure();
    outputs.push_back({job.header, std::move(*header)});
  }
  return report(nowhere, tile::writeOutputs(outputs));
}

LogicalResult tiles::compileFile(const CompileJob &job) {
  return withParsedProgram(
      job.input, [&](ModuleOp module) { return compile(module, job); });
}
