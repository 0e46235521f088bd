//===- CombiningOps.cpp - Folds, scans and their combiners ----------------===//

#include "Syntax.h"
#include "TileDialect/IR/ScheduledOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

ParseResult tiles::parseCombiner(OpAsmParser &parser, Region &region) {
  SmallVector<OpAsmParser::Argument> arguments;
  return failure(parser.parseKeyword("combine") ||
                 parser.parseArgumentList(arguments,
                                          AsmParser::Delimiter::Paren,
                                          /*allowType=*/true) ||
                 parser.parseRegion(region, arguments));
}

void tiles::printCombiner(OpAsmPrinter &printer, Operation *, Region &region) {
  printer << "combine (";
  llvm::interleaveComma(
      region.getArguments(), printer,
      [&](BlockArgument argument) { printer.printRegionArgument(argument); });
  printer << ") ";
  printer.printRegion(region, /*printEntryBlockArgs=*/false);
}

LogicalResult tiles::verifyCombiner(Operation *op, Region &combiner,
                                    TypeRange types) {
  if (combiner.empty() || !llvm::equal(combiner.getArgumentTypes(),
                                       llvm::concat<Type>(types, types)))
    return op->emitOpError()
           << "needs a combiner that takes (" << types << ", " << types
           << "): the earlier values, then the later";
  auto yield = dyn_cast<YieldOp>(combiner.front().back());
  if (!yield || yield.getOperandTypes() != types)
    return op->emitOpError()
           << "needs a combiner that ends in a 'tile.yield' of (" << types
           << ")";
  for (Operation &nested : combiner.getOps())
    if (!isa<CallOp, CallOpInterface>(nested) && !isMemoryEffectFree(&nested))
      return nested.emitOpError("touches memory, which a combiner may not");
  return verifyKnownAttributes(op);
}

/// Checks an op whose combiner works on the elements of its `sources`.
template <typename OpT>
static LogicalResult verifySources(OpT op) {
  if (op.getSources().empty() || op.getSources().size() != op->getNumResults())
    return op.emitOpError("needs one or more sources, and a result for each");
  auto first = cast<RankedTensorType>(op.getSources()[0].getType());
  SmallVector<Type> elements;
  for (Type type : op.getSources().getTypes()) {
    if (!isGeneric(op) && cast<ShapedType>(type).getShape() != first.getShape())
      return op.emitOpError() << "needs sources of one shape, but has " << first
                              << " and " << type;
    elements.push_back(getElementTypeOrSelf(type));
  }
  for (Operation &nested : op.getCombiner().getOps()) {
    bool isScalar =
        llvm::none_of(nested.getResultTypes(), llvm::IsaPred<ShapedType>);
    StringRef dialect = nested.getName().getDialectNamespace();
    if (!isScalar ||
        !(dialect == "arith" || dialect == "math" ||
          isa<YieldOp, ConstantOp, CallOp, CallOpInterface>(nested)))
      return nested.emitOpError("cannot combine elements; use 'arith' and "
                                "'math' ops on scalars");
  }
  return failure(failed(verifyDim(op, first, op.getDimAttr().getInt())) ||
                 failed(verifyCombiner(op, op.getCombiner(), elements)));
}

LogicalResult FoldOp::verifyRegions() {
  if (failed(verifySources(*this)))
    return failure();
  for (auto [source, result] : llvm::zip(getSources(), getResultTypes())) {
    auto wide = cast<RankedTensorType>(source.getType());
    auto narrow = dyn_cast<RankedTensorType>(result);
    if (wide.getRank() == 1 ? result != wide.getElementType() : !narrow)
      return emitOpError() << "cannot give " << result << " from " << wide
                           << "; only a source of rank 1 gives a scalar";
    if (narrow &&
        failed(verifyOneDimApart(*this, wide, narrow, getDimAttr().getInt())))
      return failure();
  }
  return success();
}

std::optional<ThreadLayout> FoldOp::inferMainLayout(OpOperand &,
                                                    const ThreadLayout &known) {
  return known.removeDim(getDimAttr().getInt());
}

LogicalResult ScanOp::verifyRegions() { return verifySources(*this); }

bool ScanOp::sharesLayout(OpOperand &) { return true; }

LogicalResult WarpFoldOp::verifyRegions() { return verifySources(*this); }

LogicalResult WarpScanOp::verifyRegions() {
  if (!getCarries().empty() && getCarries().size() != getSources().size())
    return emitOpError("needs a carry for each source, or none");
  return verifySources(*this);
}
