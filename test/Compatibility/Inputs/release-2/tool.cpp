//===- tool.cpp - Uses the new ops' classes, and the new pipelines --------===//
//
// Describes the ops of the file that it is given, and lowers it.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Pipelines/Pipelines.h"
#include "TileDialect/Pipelines/Registration.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::tiles;

/// Makes each op again from what its accessors give.
static Operation *rebuild(Operation *op) {
  OpBuilder b(op);
  Location loc = op->getLoc();
  TypeRange types = op->getResultTypes();
  if (auto param = dyn_cast<ParamOp>(op))
    return ParamOp::create(b, loc, param.getSymName(), param.getValue(),
                           param.getChoicesAttr());
  if (auto constant = dyn_cast<ConstantOp>(op))
    return ConstantOp::create(b, loc, constant.getType(), constant.getValue());
  if (auto call = dyn_cast<CallOp>(op))
    return CallOp::create(b, loc, types, call.getCallee(), call.getInputs());
  if (auto fold = dyn_cast<FoldOp>(op))
    return FoldOp::create(b, loc, types, fold.getSources(), fold.getDim(),
                          fold.getCommutative());
  if (auto scan = dyn_cast<ScanOp>(op))
    return ScanOp::create(b, loc, types, scan.getSources(), scan.getDim());
  if (auto turns = dyn_cast<InterleaveOp>(op))
    return InterleaveOp::create(b, loc, turns.getType(), turns.getSources(),
                                turns.getDim());
  if (auto split = dyn_cast<SplitOp>(op))
    return SplitOp::create(b, loc, types, split.getRange(),
                           split.getStaticRange());
  if (auto atomic = dyn_cast<AtomicOp>(op))
    return AtomicOp::create(
        b, loc, types, atomic.getKind(), atomic.getValue(), atomic.getMemory(),
        atomic.getOffsets(), atomic.getStaticOffsets(), atomic.getEdges(),
        atomic.getStaticEdges(), atomic.getEvictAttr(), atomic.getRowIndices());
  if (isa<DescribeDeviceOp>(op))
    return DescribeDeviceOp::create(b, loc, b.getIndexType(), b.getIndexType());
  return nullptr;
}

static void describe(Operation *op) {
  if (auto gemm = dyn_cast<GemmOp>(op))
    llvm::outs() << "// gemm of " << gemm.getFactorType() << " with "
                 << gemm.getRhs().getType() << '\n';
  if (auto copy = dyn_cast<CopyOp>(op); copy && copy.getRowIndices()) {
    Type rows = copy.getRowIndices().getType();
    ShapeAttr shape = getNamedExtents(rows);
    llvm::outs() << "// gather, " << mayBeRegisterTile(rows) << ", "
                 << (shape ? shape.getExtents().size() : 0) << '\n';
  }
  if (Operation *made = rebuild(op)) {
    for (unsigned i = 0; i < op->getNumRegions(); ++i)
      made->getRegion(i).takeBody(op->getRegion(i));
    op->replaceAllUsesWith(made);
    op->erase();
  }
}

static_assert(TileDialect::kBoundsAttr.size() &&
              TileDialect::kAlignedAttr.size() &&
              TileDialect::kStartsNextAttr.size() &&
              TileDialect::kStartsEarlyAttr.size());

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerTileDialects(registry);
  MLIRContext context(registry);
  auto module = parseSourceFile<ModuleOp>(argv[argc - 1], &context);
  if (!module)
    return 1;
  module->walk(describe);
  module->print(llvm::outs());

  TensorsToTileOptions front;
  front.arch = "sm_90a";
  front.sms = 114;
  front.explain = false;
  front.entryName = "renamed";
  front.tf32 = false;
  front.tf32x3 = false;
  front.strictMath = true;
  front.assumeAligned = true;
  front.bounds = ArrayRef<std::string>();
  PipelineOptions back;
  back.sms = 114;
  back.defines = ArrayRef<std::string>();
  PassManager passes(&context);
  buildTensorsToTilePipeline(passes, front);
  buildTileToNVGPUPipeline(passes, back);
  return failed(passes.run(*module));
}
