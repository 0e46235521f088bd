//===- CompileFile.cpp - What tile-compile does ---------------------------===//

#include "TileDialect/Driver/CompileFile.h"

#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Support/Files.h"
#include "mlir/IR/Remarks.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Remarks/YAMLRemarkSerializer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::tiles;

static std::optional<Format> getFormat(StringRef path) {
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

FailureOr<std::string> tiles::emitOutput(ModuleOp lowered, Format format,
                                         StringRef runtimePath) {
  if (format == Format::Header)
    return emitHeader(lowered);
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

LogicalResult tiles::lowerForOutput(ModuleOp module,
                                    const CompileOptions &options) {
  if (failed(lowerProgram(module, options)))
    return failure();
  if (!usesDevice(module))
    return emitError(module->getLoc(),
                     "there is no kernel to compile; write a 'tile.launch', or "
                     "a linalg op that --linalg-to-tile takes");
  return success();
}

static LogicalResult report(Location loc, const std::string &message) {
  return message.empty() ? success() : emitError(loc, message);
}

static LogicalResult checkPaths(Location loc, const CompileJob &job) {
  if (!job.output.empty() && !getFormat(job.output))
    return emitError(loc) << "cannot tell what to write to '" << job.output
                          << "'; end its name in .ptx, .cubin, .o or .so";
  return report(loc, tile::checkOutputs({job.output, job.header, job.remarks},
                                        {job.input}));
}

namespace {
/// Upstream's streamer would write its file even if the compilation failed.
struct RemarkWriter : remark::detail::MLIRRemarkStreamerBase {
  explicit RemarkWriter(std::string &text) : stream(text), yaml(stream) {}

  void streamOptimizationRemark(const remark::detail::Remark &said) override {
    yaml.emit(said.generateRemark());
  }

  llvm::raw_string_ostream stream;
  llvm::remarks::YAMLRemarkSerializer yaml;
};
} // namespace

static LogicalResult collectRemarks(Location loc, const std::string &filter,
                                    std::string &text) {
  if (std::string why; !llvm::Regex(filter).isValid(why))
    return emitError(loc) << "cannot read the filter '" << filter
                          << "': " << why;
  return remark::enableOptimizationRemarks(
      *loc.getContext(), std::make_unique<RemarkWriter>(text),
      std::make_unique<remark::RemarkEmittingPolicyAll>(),
      {filter, "", "", "", ""});
}

static LogicalResult compile(ModuleOp module, const CompileJob &job,
                             std::string &remarks) {
  Location nowhere = UnknownLoc::get(module.getContext());
  if (failed(checkPaths(nowhere, job)) ||
      (!job.remarks.empty() &&
       failed(collectRemarks(nowhere, job.remarksFilter, remarks))) ||
      failed(lowerForOutput(module, job.options)))
    return failure();
  std::vector<tile::Output> outputs;
  for (auto [path, format] : {std::pair(job.output, getFormat(job.output)),
                              {job.header, Format::Header}}) {
    if (path.empty())
      continue;
    FailureOr<std::string> bytes = emitOutput(module, *format, job.runtimePath);
    if (failed(bytes))
      return failure();
    outputs.push_back({path, std::move(*bytes)});
  }
  if (!job.remarks.empty())
    outputs.push_back({job.remarks, remarks});
  return report(nowhere, tile::writeOutputs(outputs));
}

LogicalResult tiles::compileFile(const CompileJob &job) {
  // The context writes to this for as long as it lives.
  std::string remarks;
  return withParsedProgram(job.input, [&](ModuleOp module) {
    return compile(module, job, remarks);
  });
}
