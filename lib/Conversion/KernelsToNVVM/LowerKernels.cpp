//===- LowerKernels.cpp - From outlined kernels to LLVM and NVVM ----------===//

#include "PrepareKernels.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Conversion/ScalarToLLVM.h"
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
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILELOWERKERNELS
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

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

/// nvgpu's wait always has a time limit, which ptxas makes a branch of. One
/// with a limit of 0 gets the hardware's own instead.
static void dropTimeLimit(NVVM::MBarrierTryWaitParityOp op) {
  auto ticks = op.getTicks().getDefiningOp<LLVM::TruncOp>();
  Value given = ticks ? ticks.getArg() : op.getTicks();
  if (auto cast = given.getDefiningOp<UnrealizedConversionCastOp>())
    given = cast.getInputs()[0];
  if (!matchPattern(given, m_Zero()))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto loop = scf::WhileOp::create(builder, TypeRange(), ValueRange());
  builder.createBlock(&loop.getBefore());
  Value isDone = NVVM::MBarrierTryWaitOp::create(
      builder, builder.getI1Type(), op.getAddr(), op.getPhase(), Value(),
      NVVM::MemScopeKind::CTA);
  Value always = LLVM::ConstantOp::create(builder, builder.getBoolAttr(true));
  scf::ConditionOp::create(
      builder, LLVM::XOrOp::create(builder, isDone, always), ValueRange());
  builder.createBlock(&loop.getAfter());
  scf::YieldOp::create(builder);
  op.erase();
}

static LogicalResult convertToLLVM(gpu::GPUModuleOp kernels) {
  kernels.walk(dropTimeLimit);
  MLIRContext *context = kernels.getContext();
  LLVMTypeConverter converter(context);
  configureGpuToNVVMTypeConverter(converter);
  RewritePatternSet patterns(context);
  // These include patterns that send every `math` op to libdevice, so they
  // must be the last resort.
  populateGpuToNVVMConversionPatterns(converter, patterns, /*benefit=*/0);
  // This follows the conversion of `nvgpu`, which folds functions of constants.
  SymbolTable symbols(kernels);
  if (failed(expandArithmetic(kernels, Processor::Device, symbols)) ||
      failed(convertScalarCode({kernels}, converter, std::move(patterns))))
    return failure();

  llvm::for_each(kernels.getOps<LLVM::GlobalOp>(), makeSharedMemoryDynamic);
  kernels.walk(simplifyClusterCast);
  return success();
}

namespace {
struct LowerKernels : tiles::impl::TileLowerKernelsBase<LowerKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(convertKernelSignatures(module)))
      return signalPassFailure();

    // Its type conversions are not offered apart from the pass.
    OpPassManager lowerNvgpu(gpu::GPUModuleOp::getOperationName());
    lowerNvgpu.addPass(createConvertNVGPUToNVVMPass());
    for (gpu::GPUModuleOp kernels : getKernelModules(module))
      if (failed(runPipeline(lowerNvgpu, kernels)) ||
          failed(convertToLLVM(kernels)))
        return signalPassFailure();
  }
};
} // namespace
