//===- PrepareKernels.cpp - Kernels that upstream can lower ---------------===//

#include "PrepareKernels.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Conversion/ScalarToLLVM.h"
#include "TileDialect/IR/HostOps.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEPREPAREKERNELS
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// A name that PTX allows, and that none of its own words or of libdevice's
/// functions has.
static std::string getPtxName(StringRef name) {
  std::string result = toIdentifier(name);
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

static DictionaryAttr getMapAttributes(Builder &builder) {
  auto bytes = LLVM::LLVMArrayType::get(builder.getI8Type(), TILE_MAP_BYTES);
  return builder.getDictionaryAttr(
      {{LLVM::LLVMDialect::getByValAttrName(), TypeAttr::get(bytes)},
       {LLVM::LLVMDialect::getAlignAttrName(),
        builder.getI64IntegerAttr(TILE_MAP_ALIGNMENT)},
       {NVVM::NVVMDialect::getGridConstantAttrName(), builder.getUnitAttr()}});
}

/// Converts the signature alone. Upstream would drop what makes a tensor map a
/// grid constant.
static LogicalResult convertSignature(gpu::GPUFuncOp kernel) {
  LLVMTypeConverter converter(kernel.getContext());
  SmallVector<Type> types;
  if (failed(converter.convertTypes(kernel.getArgumentTypes(), types)) ||
      !kernel.isKernel() || kernel.getBody().getNumArguments() != types.size())
    return kernel.emitOpError("is no kernel of --tile-outline-kernels");

  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel);
  auto function = LLVM::LLVMFuncOp::create(
      builder, kernel.getName(),
      LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(),
                                  types));
  for (NamedAttribute attribute : kernel->getDialectAttrs())
    function->setAttr(attribute.getName(), attribute.getValue());
  function->setAttr(NVVM::NVVMDialect::getKernelFuncAttrName(),
                    builder.getUnitAttr());
  if (DenseI32ArrayAttr threads = kernel.getKnownBlockSizeAttr())
    function->setAttr(NVVM::NVVMDialect::getMaxntidAttrName(), threads);
  function.getBody().takeBody(kernel.getBody());

  builder.setInsertionPointToStart(&function.front());
  for (auto [index, argument, type] :
       llvm::enumerate(function.getArguments(), types)) {
    if (kernel.getArgAttr(index, TileDialect::kTensorMapAttr))
      function.setArgAttrs(index, getMapAttributes(builder));
    if (argument.getType() == type)
      continue;
    auto cast = UnrealizedConversionCastOp::create(builder, argument.getType(),
                                                   argument);
    argument.replaceAllUsesExcept(cast.getResult(0), cast);
    BlockArgument(argument).setType(type);
  }
  IRRewriter rewriter(builder);
  function.walk([&](gpu::ReturnOp exit) {
    rewriter.setInsertionPoint(exit);
    rewriter.replaceOpWithNewOp<LLVM::ReturnOp>(exit, ValueRange());
  });
  kernel.erase();
  return success();
}

LogicalResult tiles::convertKernelSignatures(ModuleOp module) {
  SmallVector<gpu::GPUModuleOp> modules = getKernelModules(module);
  nameKernels(module, modules);
  for (gpu::GPUModuleOp kernels : modules) {
    auto outlined = llvm::to_vector(kernels.getOps<gpu::GPUFuncOp>());
    for (gpu::GPUFuncOp kernel : outlined)
      if (failed(convertSignature(kernel)))
        return failure();
  }
  return success();
}

static bool becomesAssembly(Operation *op) {
  auto instruction = dyn_cast<NVVM::BasicPtxBuilderInterface>(op);
  return isa<nvgpu::MBarrierTryWaitParityOp, nvgpu::TmaAsyncLoadOp,
             nvgpu::TmaAsyncStoreOp>(op) ||
         (instruction && !instruction.hasIntrinsic());
}

/// Upstream says of no assembly that it touches memory, or that it needs its
/// whole warp. LLVM could then sink a load past it, or copy it into two
/// branches.
static void pinAssembly(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto text = dyn_cast<LLVM::InlineAsmOp>(op)) {
    StringRef constraints = text.getConstraints();
    if (text.getHasSideEffects() && !constraints.contains("~{memory}"))
      text.setConstraints(constraints.str() + (constraints.empty() ? "" : ",") +
                          "~{memory}");
  } else if (auto arrive = dyn_cast<NVVM::BarrierArriveOp>(op)) {
    // Of the others, only wgmma needs its warp, and its fences hold it.
    LLVM::CallIntrinsicOp::create(
        builder,
        builder.getStringAttr("llvm.nvvm.barrier.cta.arrive.aligned.count"),
        arrive->getOperands());
    arrive.erase();
  } else if (becomesAssembly(op)) {
    LLVM::InlineAsmOp::create(builder, Type(), ValueRange(), "", "~{memory}",
                              /*has_side_effects=*/true,
                              /*is_align_stack=*/false,
                              LLVM::TailCallKind::None, nullptr, nullptr);
  }
}

/// `convert-gpu-to-nvvm` would also send every `math` op to libdevice, and so
/// must not be needed. Grids have one dimension.
static void readGridDirectly(Operation *op) {
  if (!isa<gpu::BlockIdOp, gpu::GridDimOp>(op))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type word = builder.getI32Type();
  Value number = isa<gpu::BlockIdOp>(op)
                     ? NVVM::BlockIdXOp::create(builder, word).getResult()
                     : NVVM::GridDimXOp::create(builder, word).getResult();
  op->replaceAllUsesWith(
      arith::IndexCastUIOp::create(builder, builder.getIndexType(), number));
  op->erase();
}

/// In PTX before 8.3, LLVM makes `unreachable` an exit, and ptxas then waits
/// for each wgmma that seems to be in flight there.
static void raisePtxVersion(gpu::GPUModuleOp kernels) {
  if (!containsOp<NVVM::WgmmaFenceAlignedOp>(kernels))
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([](NVVM::NVVMTargetAttr target) -> Attribute {
    return NVVM::NVVMTargetAttr::get(target.getContext(), target.getO(),
                                     target.getTriple(), target.getChip(),
                                     "+ptx83");
  });
  replacer.replaceElementsIn(kernels);
}

namespace {
struct PrepareKernels : tiles::impl::TilePrepareKernelsBase<PrepareKernels> {
  void runOnOperation() override {
    if (failed(convertKernelSignatures(getOperation())))
      return signalPassFailure();
    for (gpu::GPUModuleOp kernels : getKernelModules(getOperation())) {
      SymbolTable symbols(kernels);
      if (failed(expandArithmetic(kernels, Processor::Device, symbols)))
        return signalPassFailure();
      kernels.walk(readGridDirectly);
      kernels.walk(pinAssembly);
      raisePtxVersion(kernels);
    }
  }
};
} // namespace
