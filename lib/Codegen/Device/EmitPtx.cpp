//===- EmitPtx.cpp - From lowered kernels to PTX --------------------------===//

#include "GuardMinima.h"
#include "JoinPtx.h"
#include "LineTables.h"
#include "TileDialect/Codegen/Backend.h"
#include "TileDialect/Codegen/DeviceCode.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "Toolkit.h"
#include "Workarounds.h"
#include "mlir/Conversion/NVVMToLLVM/NVVMToLLVM.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Transforms/IPO/Internalize.h"

#include <deque>
#include <mutex>

using namespace mlir;
using namespace mlir::tiles;

static FailureOr<std::unique_ptr<llvm::TargetMachine>>
createMachine(Location loc, const GpuTarget &target, StringRef ptxFeature) {
  static std::mutex mutex;
  std::lock_guard<std::mutex> lock(mutex);
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();

  // 32-bit pointers to shared memory save registers, and only a global option
  // asks for them. Others may compile in this process, so it is put back.
  auto &shortPointers = static_cast<llvm::cl::opt<bool> &>(
      *llvm::cl::getRegisteredOptions().lookup("nvptx-short-ptr"));
  bool before = shortPointers;
  shortPointers = true;
  auto machine = createTargetMachine(
      loc, llvm::Triple("nvptx64-nvidia-cuda"),
      target.baseline.empty() ? target.name : target.baseline, ptxFeature,
      llvm::CodeGenOptLevel::Aggressive);
  shortPointers = before;
  return machine;
}

/// `ops` are some of those in `original`.
static std::unique_ptr<llvm::Module> translate(gpu::GPUModuleOp original,
                                               ArrayRef<Operation *> ops,
                                               llvm::LLVMContext &context) {
  OwningOpRef<gpu::GPUModuleOp> kernels = original.cloneWithoutRegions();
  auto builder =
      OpBuilder::atBlockEnd(&kernels->getBodyRegion().emplaceBlock());
  for (Operation *op : ops)
    builder.clone(*op);
  // The NVVM ops that have no intrinsic become inline assembly.
  RewritePatternSet patterns(original.getContext());
  populateNVVMToLLVMConversionPatterns(patterns);
  walkAndApplyPatterns(*kernels, std::move(patterns));
  addLineTables(*kernels);
  std::unique_ptr<llvm::Module> module =
      translateModuleToLLVMIR(*kernels, context, "tile");
  if (module)
    pinAssembly(*module);
  return module;
}

static bool isUndefined(const llvm::Function &function) {
  return function.isDeclaration() && !function.isIntrinsic() &&
         !function.use_empty();
}

/// A declaration has the location of the first op that needed it.
static Location locate(ModuleOp lowered, StringRef function) {
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered))
    if (Operation *symbol = kernels.lookupSymbol(function))
      return symbol->getLoc();
  return lowered.getLoc();
}

static LogicalResult linkLibdevice(ModuleOp lowered, llvm::Module &module) {
  auto needed = llvm::find_if(module, [](const llvm::Function &function) {
    return isUndefined(function) && function.getName().starts_with("__nv_");
  });
  if (needed == module.end())
    return success();
  Location loc = locate(lowered, needed->getName());
  std::optional<std::string> path = findLibdevice();
  if (!path)
    return emitError(loc) << "this needs " << needed->getName()
                          << " from libdevice, which was not found; "
                          << kToolkitAdvice;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> library =
      llvm::getLazyIRFileModule(*path, error, module.getContext());
  if (!library)
    return emitError(loc) << "cannot read " << *path << ": "
                          << error.getMessage();
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  auto hide = [](llvm::Module &linked, const llvm::StringSet<> &added) {
    llvm::internalizeModule(linked, [&](const llvm::GlobalValue &value) {
      return !added.contains(value.getName());
    });
  };
  if (llvm::Linker::linkModules(module, std::move(library),
                                llvm::Linker::LinkOnlyNeeded, hide))
    return emitError(loc) << "cannot link " << *path;
  // ptxas serialises every wgmma of a kernel that makes a call.
  for (llvm::Function &function : module) {
    if (!function.hasLocalLinkage())
      continue;
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
  return success();
}

/// All kernels share one file, which needs the latest PTX that any asks for.
static StringRef getPtxFeature(ModuleOp lowered, const GpuTarget &target) {
  StringRef latest = target.ptxFeature;
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered))
    for (Attribute each : kernels.getTargets().value_or(
             ArrayAttr::get(lowered.getContext(), {})))
      if (auto nvvm = dyn_cast<NVVM::NVVMTargetAttr>(each);
          nvvm && nvvm.getFeatures().starts_with("+ptx"))
        latest = std::max(latest, nvvm.getFeatures());
  return latest;
}

namespace {
/// One kernel on its way to PTX. Only `compile` may run beside other work.
class KernelJob {
public:
  explicit KernelJob(Location loc) : loc(loc) {}

  /// With no `kernels`, the PTX is only a header.
  LogicalResult prepare(ModuleOp lowered, const GpuTarget &target,
                        gpu::GPUModuleOp kernels, ArrayRef<Operation *> ops) {
    auto created = createMachine(loc, target, getPtxFeature(lowered, target));
    if (failed(created))
      return failure();
    machine = std::move(*created);
    module = kernels ? translate(kernels, ops, context)
                     : std::make_unique<llvm::Module>("tile", context);
    if (!module)
      return failure();
    setTarget(*module, *machine);
    return linkLibdevice(lowered, *module);
  }

  void compile(const GpuTarget &target, size_t number) {
    optimize(*module, *machine, llvm::OptimizationLevel::O3);
    giveSwitchesDefaults(*module);
    if (target.needsNearOffsets)
      llvm::for_each(*module, hideFarOffsets);
    // The next kernel may have its own copy of one of libdevice's tables.
    for (llvm::GlobalValue &value : module->global_values())
      if (value.hasLocalLinkage())
        value.setName(value.getName().str() + "_" + std::to_string(number));
    if (auto missing = llvm::find_if(*module, isUndefined);
        missing != module->end())
      undefined = missing->getName();
    else
      ptx =
          context.emit(*module, *machine, llvm::CodeGenFileType::AssemblyFile);
    module.reset();
    machine.reset();
  }

  FailureOr<std::string> finish(ModuleOp lowered) {
    if (!undefined.empty())
      return emitError(locate(lowered, undefined))
             << "a kernel calls '" << undefined << "', which is not defined";
    if (failed(context.check(loc)))
      return failure();
    return std::move(ptx);
  }

private:
  Location loc;
  CodegenContext context;
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::Module> module;
  std::string ptx, undefined;
};
} // namespace

static bool isKernel(Operation &op) {
  return op.hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName());
}

FailureOr<std::string> tiles::emitPtx(ModuleOp lowered) {
  const GpuTarget &target = getTarget(lowered);
  // The pool waits for its threads when it goes, so the jobs must outlive it.
  std::deque<KernelJob> jobs;
  llvm::DefaultThreadPool pool;
  auto start = [&](Location loc, gpu::GPUModuleOp kernels,
                   ArrayRef<Operation *> ops) {
    KernelJob &job = jobs.emplace_back(loc);
    if (failed(job.prepare(lowered, target, kernels, ops)))
      return failure();
    pool.async(
        [&job, &target, number = jobs.size()] { job.compile(target, number); });
    return success();
  };
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered)) {
    if (auto early = kernels.getOps<gpu::GPUFuncOp>(); !early.empty())
      return emitError((*early.begin()).getLoc(),
                       "the kernel is not lowered; run --tile-to-nvvm first");
    if (&getTarget(kernels) != &target)
      return emitError(kernels.getLoc())
             << "one program cannot hold kernels for both " << target.name
             << " and " << getTarget(kernels).name << "; compile them apart";
    SmallVector<Operation *> common;
    for (Operation &op : *kernels.getBody())
      if (!isKernel(op))
        common.push_back(&op);
    for (Operation &kernel :
         llvm::make_filter_range(*kernels.getBody(), isKernel)) {
      common.push_back(&kernel);
      if (failed(start(kernel.getLoc(), kernels, common)))
        return failure();
      common.pop_back();
    }
  }
  if (jobs.empty() && failed(start(lowered.getLoc(), nullptr, {})))
    return failure();
  pool.wait();
  SmallVector<std::string> parts;
  for (KernelJob &job : jobs) {
    FailureOr<std::string> part = job.finish(lowered);
    if (failed(part))
      return failure();
    parts.push_back(guardMinima(*part));
  }
  std::string ptx = joinPtx(parts);
  if (!target.baseline.empty()) {
    constexpr StringLiteral kDirective = "\n.target ";
    ptx.replace(ptx.find(kDirective) + kDirective.size(),
                target.baseline.size(), target.name);
  }
  return ptx;
}
