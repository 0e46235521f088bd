//===- Syntax.cpp - Syntax and checks that several ops share --------------===//

#include "Syntax.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

ParseResult tiles::parseWindow(OpAsmParser &parser, UnresolvedOperands &offsets,
                               DenseI64ArrayAttr &staticOffsets,
                               UnresolvedOperands &edges,
                               DenseI64ArrayAttr &staticEdges) {
  staticOffsets = staticEdges = parser.getBuilder().getDenseI64ArrayAttr({});
  if (failed(parser.parseOptionalLSquare()))
    return success();
  if (parseDynamicIndexList(parser, offsets, staticOffsets, nullptr,
                            AsmParser::Delimiter::None) ||
      parser.parseRSquare())
    return failure();
  if (failed(parser.parseOptionalKeyword("until")))
    return success();
  return parseDynamicIndexList(parser, edges, staticEdges);
}

void tiles::printWindow(OpAsmPrinter &printer, Operation *op,
                        OperandRange offsets, ArrayRef<int64_t> staticOffsets,
                        OperandRange edges, ArrayRef<int64_t> staticEdges) {
  if (!staticOffsets.empty())
    printDynamicIndexList(printer, op, offsets, staticOffsets);
  if (!staticEdges.empty()) {
    printer << " until ";
    printDynamicIndexList(printer, op, edges, staticEdges);
  }
}

ParseResult tiles::parseGather(OpAsmParser &parser, UnresolvedOperands &offsets,
                               SmallVectorImpl<Type> &types,
                               DenseI64ArrayAttr &staticOffsets,
                               UnresolvedOperands &edges,
                               DenseI64ArrayAttr &staticEdges) {
  if (parseWindow(parser, offsets, staticOffsets, edges, staticEdges))
    return failure();
  types.assign(offsets.size(), parser.getBuilder().getIndexType());
  if (failed(parser.parseOptionalKeyword("rows")))
    return success();
  return failure(
      parser.parseLParen() || parser.parseOperand(offsets.emplace_back()) ||
      parser.parseColonType(types.emplace_back()) || parser.parseRParen());
}

void tiles::printGather(OpAsmPrinter &printer, Operation *op,
                        OperandRange offsets, TypeRange,
                        ArrayRef<int64_t> staticOffsets, OperandRange edges,
                        ArrayRef<int64_t> staticEdges) {
  printWindow(printer, op, offsets, staticOffsets, edges, staticEdges);
  if (Value rows = findRows(offsets))
    printer << " rows(" << rows << " : " << rows.getType() << ')';
}

ParseResult
tiles::parsePadType(OpAsmParser &,
                    std::optional<OpAsmParser::UnresolvedOperand> pad,
                    Type tile, Type &padType) {
  if (pad)
    padType = getElementTypeOrSelf(tile);
  return success();
}

ParseResult tiles::parseGrid(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  SmallVector<OpAsmParser::Argument> indices;
  SmallVector<OpAsmParser::UnresolvedOperand> bounds, steps;
  DenseI64ArrayAttr staticBounds = builder.getDenseI64ArrayAttr({});
  DenseI64ArrayAttr staticSteps = staticBounds;
  if (parser.parseArgumentList(indices, AsmParser::Delimiter::OptionalParen))
    return failure();
  constexpr auto kParen = AsmParser::Delimiter::Paren;
  if (!indices.empty() &&
      (parser.parseKeyword("to") ||
       parseDynamicIndexList(parser, bounds, staticBounds, nullptr, kParen) ||
       parser.parseKeyword("step") ||
       parseDynamicIndexList(parser, steps, staticSteps, nullptr, kParen)))
    return failure();
  for (OpAsmParser::Argument &index : indices)
    index.type = builder.getIndexType();

  Region *body = state.addRegion();
  SMLoc loc = parser.getCurrentLocation();
  if (parser.resolveOperands(bounds, builder.getIndexType(), state.operands) ||
      parser.resolveOperands(steps, builder.getIndexType(), state.operands) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      state.name
          .verifyInherentAttrs(state.attributes,
                               [&] { return parser.emitError(loc); })
          .failed() ||
      parser.parseRegion(*body, indices))
    return failure();
  if (body->empty())
    body->emplaceBlock();
  state.attributes.set("static_bounds", staticBounds);
  state.attributes.set("static_steps", staticSteps);
  state.attributes.set(
      "operandSegmentSizes",
      builder.getDenseI32ArrayAttr({static_cast<int32_t>(bounds.size()),
                                    static_cast<int32_t>(steps.size())}));
  return success();
}

void tiles::printMixed(OpAsmPrinter &printer, OpFoldResult value) {
  if (auto dynamic = dyn_cast<Value>(value))
    printer << dynamic;
  else
    printer << *getConstantIntValue(value);
}

void tiles::printGrid(OpAsmPrinter &printer, Operation *op,
                      ArrayRef<OpFoldResult> bounds,
                      ArrayRef<OpFoldResult> steps) {
  auto print = [&](OpFoldResult value) { printMixed(printer, value); };
  Region &body = op->getRegion(0);
  if (!bounds.empty()) {
    printer << " (" << body.getArguments() << ") to (";
    llvm::interleaveComma(bounds, printer, print);
    printer << ") step (";
    llvm::interleaveComma(steps, printer, print);
    printer << ')';
  }
  printer.printOptionalAttrDictWithKeyword(
      op->getAttrs(), {"static_bounds", "static_steps", "operandSegmentSizes"});
  printer << ' ';
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}

LogicalResult tiles::verifyDim(Operation *op, RankedTensorType type,
                               int64_t dim) {
  if (dim < 0 || dim >= type.getRank())
    return op->emitOpError() << "names dimension " << dim
                             << " of a tile of rank " << type.getRank();
  return verifyKnownAttributes(op);
}

LogicalResult tiles::verifyOneDimApart(Operation *op, RankedTensorType wide,
                                       RankedTensorType narrow, int64_t dim) {
  if (failed(verifyDim(op, wide, dim)))
    return failure();
  if (isGeneric(op))
    return success();
  RankedTensorType expected = RankedTensorType::Builder(wide).dropDim(dim);
  if (expected.getShape() != narrow.getShape() ||
      expected.getElementType() != narrow.getElementType())
    return op->emitOpError()
           << "has " << narrow << ", but " << wide << " without dimension "
           << dim << " is " << expected;
  return success();
}

bool tiles::isGeneric(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), getNamedExtents) ||
         llvm::any_of(op->getResultTypes(), getNamedExtents);
}

LogicalResult tiles::verifyMixedList(Operation *op, ArrayRef<int64_t> literals,
                                     ValueRange values) {
  if (static_cast<size_t>(llvm::count_if(literals, ShapedType::isDynamic)) ==
      values.size())
    return success();
  return op->emitOpError("has a list whose literals and values do not match");
}

LogicalResult tiles::verifyKnownAttributes(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs()) {
    StringRef name = attribute.getName();
    if (name.contains('.'))
      continue;
    InFlightDiagnostic error = op->emitOpError()
                               << "has no attribute '" << name << "'";
    StringRef separator = "; it takes ";
    for (StringRef known : op->getName().getAttributeNames())
      if (!known.starts_with("static_") && known != "operandSegmentSizes")
        error << std::exchange(separator, ", ") << known;
    return error;
  }
  return success();
}
