//===- ScalarToLLVM.cpp - Upstream's conversions, in one step -------------===//

#include "TileDialect/Conversion/ScalarToLLVM.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

static LogicalResult convertControlFlow(ArrayRef<Operation *> roots) {
  MLIRContext *context = roots.front()->getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));

  // Each of these splits its block, and moves what follows it. From the last to
  // the first, that moves each op once.
  SmallVector<Operation *> structured;
  for (Operation *root : roots)
    root->walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
      if (!isa<scf::ForOp, scf::IfOp, scf::WhileOp>(op))
        return op == root || isa<FunctionOpInterface>(op)
                   ? WalkResult::advance()
                   : WalkResult::skip();
      structured.push_back(op);
      return WalkResult::advance();
    });
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();
  PatternRewriter rewriter(context);
  for (Operation *op : structured)
    (void)applicator.matchAndRewrite(op, rewriter);

  ConversionTarget target(*context);
  target.addIllegalDialect<scf::SCFDialect>();
  target.addIllegalDialect("affine");
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  return applyPartialConversion(roots, target, frozen);
}

/// Removes the casts that cancel out, and reports whatever else is not LLVM.
static LogicalResult finishConversion(ArrayRef<Operation *> roots) {
  SmallVector<UnrealizedConversionCastOp> casts, remaining;
  Operation *stray = nullptr;
  for (Operation *root : roots)
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op))
        casts.push_back(cast);
      else if (!stray && !isa<ModuleOp, gpu::GPUModuleOp>(op) &&
               !isa_and_present<LLVM::LLVMDialect, NVVM::NVVMDialect>(
                   op->getDialect()))
        stray = op;
    });
  if (!stray) {
    reconcileUnrealizedCasts(casts, &remaining);
    stray = remaining.empty() ? nullptr : remaining.front();
  }
  if (stray)
    return emitError(stray->getLoc())
           << "'" << stray->getName()
           << "' cannot be compiled here, or not with these types; lower it "
              "first to 'arith', 'math', 'scf' and 'memref'";
  return success();
}

/// Upstream's loads and stores promise LLVM that no stride is negative.
static void allowNegativeStrides(LLVM::GEPOp address) {
  if (!bitEnumContainsAll(address.getNoWrapFlags(), LLVM::GEPNoWrapFlags::nuw))
    return;
  address.setNoWrapFlags(LLVM::GEPNoWrapFlags::none);
  SmallVector<Value> pending(address.getDynamicIndices());
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val().getDefiningOp();
    auto step = dyn_cast_if_present<LLVM::IntegerOverflowFlagsInterface>(op);
    if (!step || !step.hasNoUnsignedWrap())
      continue;
    step.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
    llvm::append_range(pending, op->getOperands());
  }
}

LogicalResult tiles::convertScalarCode(ArrayRef<Operation *> roots,
                                       const LLVMTypeConverter &converter,
                                       RewritePatternSet patterns) {
  if (roots.empty())
    return success();
  if (failed(convertControlFlow(roots)))
    return failure();

  // A function is replaced when it is converted, so its name stands for it.
  Operation *parent = roots.front()->getParentOp();
  DenseSet<StringAttr> names;
  for (Operation *root : roots)
    names.insert(SymbolTable::getSymbolName(root));

  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  vector::populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ConversionTarget target(*parent->getContext());
  target.addLegalDialect<LLVM::LLVMDialect, NVVM::NVVMDialect>();
  target.addLegalOp<gpu::GPUModuleOp, UnrealizedConversionCastOp>();
  if (failed(applyPartialConversion(roots, target, std::move(patterns))))
    return failure();

  SmallVector<Operation *> converted;
  for (Operation &op : parent->getRegion(0).front())
    if (names.contains(
            op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName())))
      converted.push_back(&op);
  for (Operation *root : converted)
    root->walk(allowNegativeStrides);
  return finishConversion(converted);
}
