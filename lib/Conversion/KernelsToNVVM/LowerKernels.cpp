//===- LowerKernels.cpp - From outlined kernels to LLVM and NVVM ----------===//

#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Conversion/ScalarToLLVM.h"
#include "TileDialect/IR/HostOps.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/NVGPUToNVVM/NVGPUToNVVM.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILELOWERKERNELS
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// A name that PTX allows, and that none of its own words or of libdevice's
/// functions has.
static std::string getPtxName(StringRef name) {
  std::string result = name.str();
  for (char &letter : result)
    if (!llvm::isAlnum(letter))
      letter = '_';
  if (result.empty() || !llvm::isAlpha(result.front()))
    result.insert(0, "k");
  if (!StringRef(result).contains("_kernel"))
    result += "_kernel";
  return result;
}

/// All the modules end up in one file of PTX, so names must differ among them.
static void nameKernels(ModuleOp module, ArrayRef<gpu::GPUModuleOp> modules) {
  llvm::StringSet<> taken;
  DenseMap<SymbolRefAttr, SymbolRefAttr> renamed;
  for (gpu::GPUModuleOp kernels : modules) {
    auto getReference = [&](StringAttr name) {
      return SymbolRefAttr::get(kernels.getSymNameAttr(),
                                FlatSymbolRefAttr::get(name));
    };
    for (auto kernel : kernels.getOps<FunctionOpInterface>()) {
      auto outlined = dyn_cast<gpu::GPUFuncOp>(*kernel);
      if (!outlined || !outlined.isKernel()) {
        taken.insert(kernel.getName());
        continue;
      }
      std::string name = getPtxName(kernel.getName());
      while (!taken.insert(name).second)
        name += "_" + std::to_string(taken.size());
      SymbolRefAttr before = getReference(kernel.getNameAttr());
      kernel.setName(name);
      renamed[before] = getReference(kernel.getNameAttr());
    }
  }
  module.walk([&](LaunchKernelOp launch) {
    if (SymbolRefAttr name = renamed.lookup(launch.getKernel()))
      launch.setKernelAttr(name);
  });
}

static void passMapsByValue(LLVM::LLVMFuncOp kernel,
                            ArrayRef<unsigned> positions) {
  Builder builder(kernel.getContext());
  auto bytes = LLVM::LLVMArrayType::get(builder.getI8Type(), TILE_MAP_BYTES);
  for (unsigned index : positions) {
    NamedAttrList attributes;
    attributes.set(LLVM::LLVMDialect::getByValAttrName(), TypeAttr::get(bytes));
    attributes.set(LLVM::LLVMDialect::getAlignAttrName(),
                   builder.getI64IntegerAttr(TILE_MAP_ALIGNMENT));
    attributes.set(NVVM::NVVMDialect::getGridConstantAttrName(),
                   builder.getUnitAttr());
    kernel.setArgAttrs(index, attributes.getDictionary(kernel.getContext()));
  }
}

static bool isIn(Type pointer, NVVM::NVVMMemorySpace space) {
  return cast<LLVM::LLVMPointerType>(pointer).getAddressSpace() ==
         static_cast<unsigned>(space);
}

/// An empty array in shared memory stands for all that the launch asks for.
static void makeSharedMemoryDynamic(LLVM::GlobalOp global) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(global.getGlobalType());
  if (global.getAddrSpace() !=
          static_cast<unsigned>(NVVM::NVVMMemorySpace::Shared) ||
      !array || array.getNumElements() != 0)
    return;
  global.setLinkage(LLVM::Linkage::External);
  global.getInitializerRegion().getBlocks().clear();
  global.removeValueAttr();
}

/// A block's own shared addresses are valid in its cluster as they are, whereas
/// LLVM would convert them by way of a generic address.
static void simplifyClusterCast(LLVM::AddrSpaceCastOp op) {
  if (isa<VectorType>(op.getType()) ||
      !isIn(op.getArg().getType(), NVVM::NVVMMemorySpace::Shared) ||
      !isIn(op.getType(), NVVM::NVVMMemorySpace::SharedCluster))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value address =
      LLVM::PtrToIntOp::create(builder, builder.getI32Type(), op.getArg());
  op.replaceAllUsesWith(
      LLVM::IntToPtrOp::create(builder, op.getType(), address).getResult());
  op.erase();
}

static LogicalResult convertToLLVM(gpu::GPUModuleOp kernels) {
  MLIRContext *context = kernels.getContext();
  llvm::StringMap<SmallVector<unsigned>> maps;
  for (auto kernel : kernels.getOps<gpu::GPUFuncOp>())
    for (unsigned index = 0; index < kernel.getNumArguments(); ++index)
      if (kernel.removeArgAttr(index, TileDialect::kTensorMapAttr))
        maps[kernel.getName()].push_back(index);

  LLVMTypeConverter converter(context);
  configureGpuToNVVMTypeConverter(converter);
  RewritePatternSet patterns(context);
  // These include patterns that send every `math` op to libdevice, so they
  // must be the last resort.
  populateGpuToNVVMConversionPatterns(converter, patterns, /*benefit=*/0);
  SymbolTable symbols(kernels);
  if (failed(expandArithmetic(kernels, Processor::Device, symbols)) ||
      failed(convertScalarCode({kernels}, converter, std::move(patterns))))
    return failure();

  for (auto kernel : kernels.getOps<LLVM::LLVMFuncOp>())
    passMapsByValue(kernel, maps.lookup(kernel.getName()));
  llvm::for_each(kernels.getOps<LLVM::GlobalOp>(), makeSharedMemoryDynamic);
  kernels.walk(simplifyClusterCast);
  return success();
}

namespace {
struct LowerKernels : tiles::impl::TileLowerKernelsBase<LowerKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<gpu::GPUModuleOp> modules = getKernelModules(module);
    nameKernels(module, modules);

    // Its type conversions are not offered apart from the pass.
    OpPassManager lowerNvgpu(gpu::GPUModuleOp::getOperationName());
    lowerNvgpu.addPass(createConvertNVGPUToNVVMPass());
    for (gpu::GPUModuleOp kernels : modules) {
      if (kernels.getOps<gpu::GPUFuncOp>().empty())
        continue;
      if (failed(runPipeline(lowerNvgpu, kernels)) ||
          failed(convertToLLVM(kernels)))
        return signalPassFailure();
    }
  }
};
} // namespace
