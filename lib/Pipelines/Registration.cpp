//===- Registration.cpp - Making the compiler available -------------------===//

#include "TileDialect/Pipelines/Registration.h"

#include "Phases.h"
#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Pipelines/Pipelines.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Linalg/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/Transforms/AllocationOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/IR/TensorInferTypeOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"

using namespace mlir;

void tiles::registerTileDialects(DialectRegistry &registry) {
  registry.insert<TileDialect>();
  arith::registerBufferDeallocationOpInterfaceExternalModels(registry);
  arith::registerBufferizableOpInterfaceExternalModels(registry);
  func::registerInlinerExtension(registry);
  linalg::registerBufferizableOpInterfaceExternalModels(registry);
  memref::registerAllocationOpInterfaceExternalModels(registry);
  scf::registerBufferDeallocationOpInterfaceExternalModels(registry);
  scf::registerBufferizableOpInterfaceExternalModels(registry);
  tensor::registerBufferizableOpInterfaceExternalModels(registry);
  tensor::registerInferTypeOpInterfaceExternalModels(registry);
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
}

void tiles::registerTilePasses() {
  // Registering a pipeline twice is fatal.
  if (PassPipelineInfo::lookup("tile-to-nvvm"))
    return;
  registerTensorsToMemRefsPasses();
  registerLinalgToTilePasses();
  registerTileTransformsPasses();
  registerTileToNVGPUPasses();
  registerTileConversionPasses();
  PassPipelineRegistration<PipelineOptions>(
      "tile-form-kernels",
      "Turns launches into kernels, and chooses their threads",
      buildFormKernels);
  PassPipelineRegistration<>("tile-infer-layouts", "Gives every tile a layout",
                             buildInferLayouts);
  PassPipelineRegistration<>("tile-plan-copies",
                             "Chooses each copy's instruction, and the cluster",
                             buildPlanCopies);
  PassPipelineRegistration<>("tile-specialize-warps",
                             "Gives the copies to helpers",
                             buildSpecializeWarps);
  PassPipelineRegistration<>("tile-schedule-loops",
                             "Plans each block's schedule, and carries it out",
                             buildScheduleLoops);
  for (StringRef name : {"tile-run-ahead", "tile-place-waits"})
    PassPipelineRegistration<>(name, "The same as --tile-schedule-loops",
                               buildScheduleLoops);
  PassPipelineRegistration<>("tile-distribute",
                             "Rewrites register tiles as each thread's scalars",
                             buildDistribute);
  PassPipelineRegistration<TensorsToTileOptions>(
      "tensors-to-tile", "Turns linalg, on tensors or memrefs, into launches",
      buildTensorsToTilePipeline);
  PassPipelineRegistration<PipelineOptions>(
      "tile-lower-tma",
      "Lowers launches as far as nvgpu's TMA and mbarrier ops",
      buildTileLowerTmaPipeline);
  PassPipelineRegistration<PipelineOptions>(
      "tile-to-nvgpu", "Lowers launches to kernels in upstream's dialects",
      buildTileToNVGPUPipeline);
  PassPipelineRegistration<PipelineOptions>(
      "tile-to-nvvm", "Lowers launches to NVVM kernels and runtime calls",
      buildTileToNVVMPipeline);
}
