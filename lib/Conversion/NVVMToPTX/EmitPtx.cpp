//===- EmitPtx.cpp - From lowered kernels to PTX --------------------------===//

#include "LineTables.h"
#include "TileDialect/Conversion/NVVMToPTX.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Support/Codegen.h"
#include "Toolkit.h"
#include "mlir/Conversion/NVVMToLLVM/NVVMToLLVM.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/IPO/Internalize.h"

#include <mutex>

using namespace mlir;
using namespace mlir::tiles;

static FailureOr<std::unique_ptr<llvm::TargetMachine>>
createMachine(Location loc, const Architecture &target) {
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
  auto machine =
      createTargetMachine(loc, llvm::Triple("nvptx64-nvidia-cuda"), target.name,
                          kPtxFeature, llvm::CodeGenOptLevel::Aggressive);
  shortPointers = before;
  return machine;
}

/// Assembly with side effects may be a barrier, or need its whole warp. MLIR
/// says neither, so LLVM could sink a load past it, or copy it into two
/// branches.
static void pinAssembly(llvm::Module &module) {
  for (llvm::Function &function : module) {
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      auto *call = dyn_cast<llvm::CallInst>(&instruction);
      auto *text =
          call ? dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
      if (!text || !text->hasSideEffects())
        continue;
      std::string constraints = text->getConstraintString().str();
      constraints += constraints.empty() ? "~{memory}" : ",~{memory}";
      call->setCalledOperand(llvm::InlineAsm::get(
          text->getFunctionType(), text->getAsmString(), constraints,
          /*hasSideEffects=*/true));
      call->setConvergent();
    }
  }
}

static std::unique_ptr<llvm::Module> translate(gpu::GPUModuleOp original,
                                               llvm::LLVMContext &context) {
  if (auto early = original.getOps<gpu::GPUFuncOp>(); !early.empty()) {
    emitError((*early.begin()).getLoc(),
              "the kernel is not lowered; run --tile-to-nvvm first");
    return nullptr;
  }
  OwningOpRef<gpu::GPUModuleOp> kernels = original.clone();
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
static Location locate(ModuleOp lowered, const llvm::Function &function) {
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered))
    if (Operation *symbol = kernels.lookupSymbol(function.getName()))
      return symbol->getLoc();
  return lowered.getLoc();
}

static LogicalResult linkLibdevice(ModuleOp lowered, llvm::Module &module) {
  auto needed = llvm::find_if(module, [](const llvm::Function &function) {
    return isUndefined(function) && function.getName().starts_with("__nv_");
  });
  if (needed == module.end())
    return success();
  Location loc = locate(lowered, *needed);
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

FailureOr<std::string> tiles::emitPtx(ModuleOp lowered) {
  Location loc = lowered.getLoc();
  const Architecture &target = getTarget(lowered);
  auto machine = createMachine(loc, target);
  if (failed(machine))
    return failure();
  CodegenContext context(loc);
  std::unique_ptr<llvm::Module> module;
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered)) {
    if (&getTarget(kernels) != &target)
      return emitError(kernels.getLoc())
             << "one program cannot hold kernels for both " << target.name
             << " and " << getTarget(kernels).name;
    std::unique_ptr<llvm::Module> part = translate(kernels, context);
    if (!part)
      return failure();
    setTarget(*part, **machine);
    if (!module)
      module = std::move(part);
    else if (llvm::Linker::linkModules(*module, std::move(part)))
      return failure();
  }
  if (!module) {
    module = std::make_unique<llvm::Module>("tile", context);
    setTarget(*module, **machine);
  }
  if (failed(linkLibdevice(lowered, *module)))
    return failure();
  optimize(*module, **machine, llvm::OptimizationLevel::O3);
  for (const llvm::Function &function : *module)
    if (isUndefined(function))
      return emitError(locate(lowered, function))
             << "a kernel calls '" << function.getName()
             << "', which is not defined";
  return context.emit(*module, **machine, llvm::CodeGenFileType::AssemblyFile);
}
