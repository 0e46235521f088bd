//===- OutlineKernels.cpp - Kernels as functions of a gpu.module ----------===//

#include "Atomics.h"
#include "Distribute.h"
#include "ThreadBlock.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/HostOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEOUTLINEKERNELS
#include "TileDialect/Conversion/TileToNVGPU/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Moves to the host the ops that take a memref apart, once for each memref.
static void hoistMetadata(KernelOp kernel) {
  DenseMap<std::pair<Value, OperationName>, Operation *> hoisted;
  for (memref::DimOp size : collectOps<memref::DimOp>(kernel)) {
    Emitter e(size);
    auto metadata =
        memref::ExtractStridedMetadataOp::create(e, size.getSource());
    size.replaceAllUsesWith(metadata.getSizes()[*size.getConstantIndex()]);
    size.erase();
  }
  for (Operation *op : collectOps<Operation *>(kernel)) {
    if (!isa<memref::ExtractStridedMetadataOp,
             memref::ExtractAlignedPointerAsIndexOp>(op) ||
        !isDefinedOutside(op->getOperand(0), kernel))
      continue;
    auto [known, isNew] =
        hoisted.try_emplace({op->getOperand(0), op->getName()}, op);
    if (isNew) {
      op->moveBefore(kernel);
    } else {
      op->replaceAllUsesWith(known->second);
      op->erase();
    }
  }
}

namespace {
/// The `gpu.module` that takes the kernels of one module.
class KernelModule {
public:
  KernelModule(ModuleOp parent, const GpuTarget &arch)
      : module(create(parent, arch)), symbols(module) {
    auto builder = OpBuilder::atBlockEnd(module.getBody());
    Attribute space = builder.getI64IntegerAttr(
        llvm::to_underlying(NVVM::NVVMMemorySpace::Shared));
    shared = memref::GlobalOp::create(
        builder, module.getLoc(), "tile_shared_memory", nullptr,
        MemRefType::get({0}, builder.getI8Type(), AffineMap(), space),
        Attribute(),
        /*constant=*/false,
        builder.getI64IntegerAttr(kSwizzleRows * kMaxSwizzleBytes));
    symbols.insert(shared);
  }

  void outline(KernelOp kernel) {
    hoistMetadata(kernel);
    SmallVector<Value> arguments = makeIsolated(kernel);
    gpu::GPUFuncOp function = intern(createFunction(kernel, arguments), kernel);
    Emitter e(kernel);
    LaunchKernelOp::create(
        e,
        SymbolRefAttr::get(module.getNameAttr(),
                           FlatSymbolRefAttr::get(function)),
        kernel.getClusters(), arguments, kernel.getBlockThreads(),
        kernel.getClusterSize(), kernel.getSharedBytes(),
        kernel.getPersistent() == true, kernel.getDependentLaunch() == true);
    kernel.erase();
  }

private:
  static gpu::GPUModuleOp create(ModuleOp parent, const GpuTarget &arch) {
    OpBuilder builder(parent.getContext());
    Attribute target = NVVM::NVVMTargetAttr::get(
        parent.getContext(), /*optLevel=*/3, "nvptx64-nvidia-cuda", arch.name,
        arch.ptxFeature);
    auto module = gpu::GPUModuleOp::create(builder, parent.getLoc(),
                                           "tile_kernels", ArrayRef(target));
    module->setAttr(TileDialect::kKernelsAttr, builder.getUnitAttr());
    SymbolTable(parent).insert(module);
    return module;
  }

  /// Turns the host values that a kernel uses into arguments of its body.
  SmallVector<Value> makeIsolated(KernelOp kernel) {
    Emitter e(kernel);
    for (SharedMemoryOp op : collectOps<SharedMemoryOp>(kernel)) {
      e.setInsertionPoint(op);
      op.replaceAllUsesWith(
          memref::GetGlobalOp::create(e, op.getType(), shared.getName())
              .getResult());
      op.erase();
    }
    llvm::SetVector<Value> used;
    getUsedValuesDefinedAbove(kernel.getRegion(), used);
    SmallVector<Value> arguments;
    e.setInsertionPointToStart(kernel.getBody());
    for (Value value : used) {
      Value inside;
      if (matchPattern(value, m_Constant())) {
        inside = e.clone(*value.getDefiningOp())->getResult(0);
      } else {
        arguments.push_back(value);
        inside = kernel.getBody()->addArgument(
            isa<TensorMapType>(value.getType())
                ? LLVM::LLVMPointerType::get(e.getContext())
                : value.getType(),
            value.getLoc());
      }
      replaceAllUsesInRegionWith(value, inside, kernel.getRegion());
    }
    return arguments;
  }

  /// A name that PTX accepts, after the function that launches the kernel.
  static std::string chooseName(KernelOp kernel) {
    auto host = kernel->getParentOfType<FunctionOpInterface>();
    std::string name = toIdentifier(host ? host.getName() : "");
    if (name.empty() || !llvm::isAlpha(name[0]))
      name.insert(0, "tile");
    return name + (kernel.getFallback() ? "_fallback" : "_kernel");
  }

  gpu::GPUFuncOp createFunction(KernelOp kernel, ArrayRef<Value> arguments) {
    OpBuilder builder(kernel.getContext());
    auto function = gpu::GPUFuncOp::create(
        builder, kernel.getLoc(), chooseName(kernel),
        builder.getFunctionType(kernel.getBody()->getArgumentTypes(), {}));
    function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                      builder.getUnitAttr());
    function.setKnownBlockSize(ArrayRef<int32_t>{
        static_cast<int32_t>(kernel.getBlockThreads()), 1, 1});
    // This pins the registers that a block starts with, which `setmaxnreg`
    // needs, as do blocks that are planned to share an SM. Left to itself,
    // ptxas would spill beside gemms to make room for blocks that never come.
    if (kernel.getResident() ||
        (kernel.getTarget().isPlannedForMma &&
         llvm::any_of(collectOps<Operation *>(kernel), isMmaSync)) ||
        containsOp<NVVM::SetMaxRegisterOp, NVVM::WgmmaFenceAlignedOp,
                   NVVM::Tcgen05AllocOp>(kernel))
      function->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(),
                        builder.getI32IntegerAttr(static_cast<int32_t>(
                            kernel.getResident().value_or(1))));
    for (auto [index, argument] : llvm::enumerate(arguments))
      if (isa<TensorMapType>(argument.getType()))
        function.setArgAttr(index, TileDialect::kTensorMapAttr,
                            builder.getUnitAttr());
    function.getBody().takeBody(kernel.getRegion());
    builder.setInsertionPointToEnd(&function.front());
    gpu::ReturnOp::create(builder, kernel.getLoc());
    return function;
  }

  /// Adds a function to the module, or gives an equal one that is there. That
  /// keeps its own source lines.
  gpu::GPUFuncOp intern(gpu::GPUFuncOp function, KernelOp kernel) {
    NamedAttrList attributes(function->getAttrs());
    attributes.erase(SymbolTable::getSymbolAttrName());
    llvm::hash_code hash = hashStructure(function.getBody());
    // The driver keeps one limit of shared memory for each function.
    auto &alike = known[{attributes.getDictionary(function.getContext()),
                         kernel.getSharedBytes(), kernel.getFallback(), hash}];
    for (gpu::GPUFuncOp other : alike) {
      if (OperationEquivalence::isRegionEquivalentTo(
              &other.getBody(), &function.getBody(),
              OperationEquivalence::IgnoreLocations)) {
        function.erase();
        return other;
      }
    }
    symbols.insert(function);
    return alike.emplace_back(function);
  }

  DenseMap<std::tuple<Attribute, uint64_t, int, llvm::hash_code>,
           SmallVector<gpu::GPUFuncOp, 1>>
      known;
  gpu::GPUModuleOp module;
  SymbolTable symbols;
  memref::GlobalOp shared;
};

struct OutlineKernelsPass
    : tiles::impl::TileOutlineKernelsBase<OutlineKernelsPass> {
  void runOnOperation() override {
    if (failed(checkKernelsReached(getOperation(), Form::Distributed)))
      return signalPassFailure();
    llvm::MapVector<std::pair<ModuleOp, const GpuTarget *>,
                    SmallVector<KernelOp>>
        groups;
    for (KernelOp kernel : collectOps<KernelOp>(getOperation()))
      groups[{kernel->getParentOfType<ModuleOp>(),
              findTarget(kernel.getTarget().name)}]
          .push_back(kernel);
    for (auto &[key, kernels] : groups) {
      GpuTarget target = *key.second;
      if (llvm::any_of(kernels, [](KernelOp kernel) {
            return llvm::any_of(
                collectOps<Operation *>(kernel),
                [](Operation *op) { return isVectorUpdate(op) || isSend(op); });
          }))
        target.ptxFeature =
            std::max<StringLiteral>(target.ptxFeature, "+ptx81");
      KernelModule module(key.first, target);
      for (KernelOp kernel : kernels)
        module.outline(kernel);
    }
    for (AlignedOp aligned : collectOps<AlignedOp>(getOperation())) {
      aligned.replaceAllUsesWith(aligned.getSource());
      aligned.erase();
    }
  }
};
} // namespace
