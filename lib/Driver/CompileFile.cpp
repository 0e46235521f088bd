//===- CompileFile.cpp - What tile-compile does ---------------------------===//

#include "TileDialect/Driver/CompileFile.h"

#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Report/Report.h"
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

/// While it lives, each diagnostic says which of several targets it is about.
static ScopedDiagnosticHandler
nameTarget(MLIRContext *context, const GpuTarget *target, size_t targets) {
  return {context, [=](Diagnostic &said) {
            if (targets > 1)
              said << " (for " << target->name << ")";
            return failure();
          }};
}

FailureOr<std::string> tiles::emitOutput(const LoweredProgram &program,
                                         Format format, StringRef runtimePath) {
  ModuleOp lowered = *program.front().module;
  Location nowhere = UnknownLoc::get(lowered.getContext());
  if (format == Format::Header)
    return emitHeader(lowered);
  if (format == Format::Ptx || format == Format::Cubin) {
    if (program.size() > 1)
      return emitError(nowhere, "PTX or a cubin is for one target; name only "
                                "one, or write a .o or .so file");
    const std::optional<DeviceCode> &code = program.front().code;
    if (code && format == Format::Cubin && !code->cubin.empty())
      return code->cubin;
    FailureOr<std::string> ptx = code ? code->ptx : emitPtx(lowered);
    return format == Format::Ptx || failed(ptx) ? ptx
                                                : assemblePtx(lowered, *ptx);
  }
  SmallVector<Variant, 1> variants;
  for (const auto &[target, module, made] : program) {
    auto naming = nameTarget(lowered.getContext(), target, program.size());
    FailureOr<DeviceCode> code = made ? *made : emitDeviceCode(*module);
    if (failed(code))
      return failure();
    variants.push_back({*module, std::move(*code), target});
  }
  FailureOr<std::string> result =
      format == Format::Object ? emitObject(variants)
                               : emitSharedLibrary(variants, runtimePath);
  if (failed(result))
    return failure();
  if (variants.front().code.cubin.empty())
    emitWarning(nowhere,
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

FailureOr<LoweredProgram> tiles::lowerForOutput(ModuleOp module,
                                                const CompileOptions &options,
                                                Report *report) {
  MLIRContext *context = module.getContext();
  FailureOr<SmallVector<const GpuTarget *>> targets =
      parseTargets(UnknownLoc::get(context), options.arch);
  if (failed(targets))
    return failure();
  LoweredProgram program;
  for (const GpuTarget *target : *targets) {
    auto naming = nameTarget(context, target, targets->size());
    bool isLast = target == targets->back();
    ModuleOp own = isLast ? module.cloneWithoutRegions() : module.clone();
    program.push_back({target, own});
    if (isLast)
      own.getBodyRegion().takeBody(module.getBodyRegion());
    CompileOptions single = options;
    single.arch = target->name;
    if (failed(lowerProgram(own, single, report)))
      return failure();
    if (!usesDevice(own))
      return emitError(own.getLoc(),
                       "there is no kernel to compile; write a 'tile.launch', "
                       "or a linalg op that --linalg-to-tile takes");
    if (targets->size() > 1 && !getKernelModules(own).empty() &&
        &getTarget(own) != target)
      return emitError(own.getLoc())
             << "the kernels have already been formed for "
             << getTarget(own).name << "; give the program itself";
  }
  return program;
}

static LogicalResult complain(Location loc, const std::string &message) {
  return message.empty() ? success() : emitError(loc, message);
}

static LogicalResult checkPaths(Location loc, const CompileJob &job) {
  if (!job.output.empty() && !getFormat(job.output))
    return emitError(loc) << "cannot tell what to write to '" << job.output
                          << "'; end its name in .ptx, .cubin, .o or .so";
  return complain(
      loc, tile::checkOutputs({job.output, job.header, job.report, job.remarks},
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

/// A report shows what ptxas made of each kernel.
static LogicalResult assemble(LoweredProgram &program, Report &report) {
  for (auto &[target, module, code] : program) {
    auto naming = nameTarget(module->getContext(), target, program.size());
    code = emitDeviceCode(*module);
    if (!code)
      return failure();
    report.addDeviceCode(target->name, *code);
  }
  return success();
}

static LogicalResult compile(ModuleOp module, llvm::MemoryBufferRef input,
                             const CompileJob &job, std::string &remarks) {
  Location nowhere = UnknownLoc::get(module.getContext());
  if (failed(checkPaths(nowhere, job)) ||
      (!job.remarks.empty() &&
       failed(collectRemarks(nowhere, job.remarksFilter, remarks))))
    return failure();
  std::unique_ptr<Report> report;
  if (!job.report.empty())
    report = std::make_unique<Report>(
        module, input, job.options.explain || wantsExplanations(module));
  FailureOr<LoweredProgram> program =
      lowerForOutput(module, job.options, report.get());
  if (failed(program) || (report && failed(assemble(*program, *report))))
    return failure();
  std::vector<tile::Output> outputs;
  for (auto [path, format] : {std::pair(job.output, getFormat(job.output)),
                              {job.header, Format::Header}}) {
    if (path.empty())
      continue;
    FailureOr<std::string> bytes =
        emitOutput(*program, *format, job.runtimePath);
    if (failed(bytes))
      return failure();
    outputs.push_back({path, std::move(*bytes)});
  }
  if (report)
    outputs.push_back({job.report, report->render()});
  if (!job.remarks.empty())
    outputs.push_back({job.remarks, remarks});
  return complain(nowhere, tile::writeOutputs(outputs));
}

LogicalResult tiles::compileFile(const CompileJob &job) {
  // The context writes to this for as long as it lives.
  std::string remarks;
  llvm::SourceMgr sources;
  return withParsedProgram(job.input, sources, [&](ModuleOp module) {
    return compile(module, *sources.getMemoryBuffer(sources.getMainFileID()),
                   job, remarks);
  });
}
