//===- Registration.cpp - Making the compiler available -------------------===//

#include "TileDialect/Pipelines/Registration.h"

#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Pipelines/Pipelines.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"

using namespace mlir;

void tiles::registerTileDialects(DialectRegistry &registry) {
  registry.insert<TileDialect>();
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
}

void tiles::registerTilePasses() {
  // Registering a pipeline twice is fatal.
  if (PassPipelineInfo::lookup("tile-to-nvvm"))
    return;
  registerLinalgToTilePasses();
  registerTileTransformsPasses();
  registerTileToNVGPUPasses();
  registerTileConversionPasses();
  PassPipelineRegistration<PipelineOptions>(
      "tile-lower-tma",
      "Lowers launches as far as nvgpu's TMA and mbarrier ops",
      buildTileLowerTmaPipeline);
  PassPipelineRegistration<PipelineOptions>(
      "tile-to-nvvm", "Lowers launches to NVVM kernels and runtime calls",
      buildTileToNVVMPipeline);
}
