//===- Contraction.cpp - Recognising sums of products ---------------------===//

#include "Contraction.h"

using namespace mlir;
using namespace mlir::tiles;

/// The argument of the body that `value` is, or is a signed extension of.
static Value skipExtension(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<arith::ExtFOp, arith::ExtSIOp>(op) ? op->getOperand(0)
                                                            : value;
}

static bool hasOperands(Value first, Value second, Value one, Value other) {
  return (first == one && second == other) || (first == other && second == one);
}

/// Upstream's test of the body allows any unary op between these.
static bool isMultiplyAdd(Block &body) {
  Operation *sum = body.getTerminator()->getOperand(0).getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(sum))
    return false;
  Value old = body.getArgument(2);
  Value term = sum->getOperand(sum->getOperand(0) == old ? 1 : 0);
  Operation *product = term.getDefiningOp();
  return llvm::is_contained(sum->getOperands(), old) &&
         isa_and_present<arith::MulFOp, arith::MulIOp>(product) &&
         hasOperands(skipExtension(product->getOperand(0)),
                     skipExtension(product->getOperand(1)), body.getArgument(0),
                     body.getArgument(1));
}

static Type getSumType(Type a, Type b, Type output) {
  auto isFp8 = llvm::IsaPred<Float8E4M3FNType, Float8E5M2Type>;
  if (a != b && !(isFp8(a) && isFp8(b)))
    return {};
  if (a.isInteger())
    return a.isInteger(8) && output.isInteger(32) ? output : Type();
  if (a.isF64() || output.isF64())
    return a == output ? output : Type();
  return Float32Type::get(a.getContext());
}

static Loops join(ArrayRef<unsigned> first, ArrayRef<unsigned> second) {
  Loops loops(first);
  llvm::append_range(loops, second);
  return loops;
}

static bool classifyLoops(linalg::LinalgOp op, Contraction &result) {
  auto isComplete = [&] {
    auto allIn = [&](const Loops &loops, bool inA, bool inB) {
      return llvm::all_of(loops, [&](unsigned loop) {
        return result.a.dependsOn(loop) == inA &&
               result.b.dependsOn(loop) == inB;
      });
    };
    return !result.m.empty() && !result.n.empty() && !result.k.empty() &&
           result.batch.size() + result.m.size() + result.n.size() ==
               op.getNumParallelLoops() &&
           result.k.size() == op.getNumReductionLoops() &&
           allIn(result.batch, true, true) && allIn(result.m, true, false) &&
           allIn(result.n, false, true) && allIn(result.k, true, true);
  };
  if (auto dims = linalg::inferContractionDims(op); succeeded(dims)) {
    result.batch = Loops(ArrayRef(dims->batch));
    result.m = Loops(ArrayRef(dims->m));
    result.n = Loops(ArrayRef(dims->n));
    result.k = Loops(ArrayRef(dims->k));
    if (isComplete())
      return true;
  }
  // A convolution is a gemm of pixels by output channels, over all the taps.
  auto dims = linalg::inferConvolutionDims(op);
  if (failed(dims))
    return false;
  result.batch = Loops(ArrayRef(dims->depth));
  result.m = join(dims->batch, dims->outputImage);
  result.n = Loops(ArrayRef(dims->outputChannel));
  result.k = join(dims->filterLoop, dims->inputChannel);
  return isComplete();
}

std::optional<Contraction> tiles::matchContraction(const Group &group) {
  linalg::LinalgOp op = group.root.op;
  if (op.getNumDpsInputs() != 2 || op.getNumDpsInits() != 1 ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>) ||
      !op.getNumReductionLoops() || !isMultiplyAdd(*op.getBlock()))
    return std::nullopt;
  Contraction result;
  result.a = group.root.getAccess(*op.getDpsInputOperand(0));
  result.b = group.root.getAccess(*op.getDpsInputOperand(1));
  result.sumType = getSumType(
      result.a.getType().getElementType(), result.b.getType().getElementType(),
      group.root.getOutput().getType().getElementType());
  if (!result.sumType || !classifyLoops(op, result))
    return std::nullopt;
  result.im2col = matchIm2col(group, result);
  return result;
}
