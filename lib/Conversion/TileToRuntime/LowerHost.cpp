//===- LowerHost.cpp - From host functions to the LLVM dialect ------------===//

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Conversion/ScalarToLLVM.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/IR/TileDialect.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILELOWERHOST
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Whether the op can be converted without touching anything else.
static bool isSelfContained(Operation *op) {
  auto isPlain = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    if (memref && (!memref.isStrided() || memref.getMemorySpace()))
      return false;
    return getRuntimeElement(memref ? memref.getElementType() : type) ||
           LLVM::isCompatibleType(type);
  };
  if (auto function = dyn_cast<func::FuncOp>(op))
    return llvm::all_of(function.getArgumentTypes(), isPlain);
  if (!llvm::all_of(op->getResultTypes(), isPlain) ||
      isa<cf::AssertOp, memref::GetGlobalOp>(op))
    return false;
  Dialect *dialect = op->getDialect();
  if (isa_and_present<memref::MemRefDialect>(dialect))
    return isMemoryEffectFree(op);
  return isa<func::ReturnOp, UnrealizedConversionCastOp>(op) ||
         isa_and_present<affine::AffineDialect, arith::ArithDialect,
                         cf::ControlFlowDialect, LLVM::LLVMDialect,
                         math::MathDialect, scf::SCFDialect, ub::UBDialect>(
             dialect);
}

static SmallVector<Operation *> findOwnFunctions(ModuleOp module) {
  DenseSet<StringAttr> referenced;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    // Kernels are most of the module, and cannot refer to a host function.
    if (isa<gpu::GPUModuleOp>(op))
      return WalkResult::skip();
    op->getAttrDictionary().walk([&](SymbolRefAttr reference) {
      referenced.insert(reference.getRootReference());
    });
    return WalkResult::advance();
  });
  SmallVector<Operation *> functions;
  for (auto function : module.getOps<func::FuncOp>()) {
    bool launches = false, selfContained = true;
    function.walk([&](Operation *op) {
      auto call = dyn_cast<LLVM::CallOp>(op);
      launches |= call && call.getCallee() == "tileLaunch";
      selfContained &= isSelfContained(op);
    });
    if (launches && selfContained &&
        !referenced.contains(function.getSymNameAttr()))
      functions.push_back(function);
  }
  return functions;
}

/// Upstream would call a library of its own for a strided copy.
static void copyWithLinalg(memref::CopyOp copy) {
  if (!isa<MemRefType>(copy.getSource().getType()) ||
      !isa<MemRefType>(copy.getTarget().getType()))
    return;
  OpBuilder builder(copy);
  linalg::CopyOp::create(builder, copy.getLoc(), copy.getSource(),
                         copy.getTarget());
  copy.erase();
}

/// The host has one thread, and the trips' launches go to one stream.
static LogicalResult runInOrder(Operation *root) {
  return failure(root->walk([](scf::ForallOp loop) {
                       alwaysExplain(
                           loop, Topic::Host,
                           "the host runs these trips one after another; "
                           "an op or a launch over all of them would be "
                           "one kernel");
                       IRRewriter rewriter(loop);
                       return WalkResult(scf::forallToForLoop(rewriter, loop));
                     })
                     .wasInterrupted());
}

static LogicalResult convertFunctions(ModuleOp module,
                                      ArrayRef<Operation *> roots) {
  MLIRContext *context = module.getContext();
  RewritePatternSet views(context);
  memref::populateExpandStridedMetadataPatterns(views);
  FrozenRewritePatternSet frozen(std::move(views));
  SymbolTable symbols(module);
  for (Operation *root : roots)
    if (failed(applyPatternsGreedily(root, frozen)) ||
        failed(expandArithmetic(root, Processor::Host, symbols)))
      return failure();

  LLVMTypeConverter converter(context);
  // The host sees one address space.
  converter.addTypeAttributeConversion(
      [](BaseMemRefType, gpu::AddressSpaceAttr space) {
        return Builder(space.getContext()).getI64IntegerAttr(0);
      });
  RewritePatternSet patterns(context);
  cf::populateAssertToLLVMConversionPattern(converter, patterns);
  return convertScalarCode(roots, converter, std::move(patterns));
}

/// They have served by now, and the export to LLVM would warn of each.
static void dropArgumentAttrs(func::FuncOp function) {
  for (StringRef name : {TileDialect::kNameAttr, TileDialect::kBoundsAttr})
    for (unsigned index = 0; index < function.getNumArguments(); ++index)
      function.removeArgAttr(index,
                             StringAttr::get(function.getContext(), name));
}

namespace {
struct LowerHost : tiles::impl::TileLowerHostBase<LowerHost> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    llvm::for_each(module.getOps<func::FuncOp>(), dropArgumentAttrs);
    SmallVector<Operation *> roots;
    if (wholeProgram) {
      for (Operation &op : *module.getBody())
        if (isa<func::FuncOp, memref::GlobalOp>(op))
          roots.push_back(&op);
    } else {
      roots = findOwnFunctions(module);
    }
    if (roots.empty())
      return;
    if (failed(lowerLinalg(roots)) || failed(convertFunctions(module, roots)))
      signalPassFailure();
  }

private:
  LogicalResult lowerLinalg(ArrayRef<Operation *> roots) {
    OpPassManager toLoops(func::FuncOp::getOperationName());
    toLoops.addPass(createConvertLinalgToLoopsPass());
    for (Operation *root : roots) {
      root->walk(copyWithLinalg);
      if (failed(runInOrder(root)))
        return failure();
      if (containsOp<linalg::LinalgOp>(root) &&
          failed(runPipeline(toLoops, root)))
        return failure();
    }
    return success();
  }
};
} // namespace
