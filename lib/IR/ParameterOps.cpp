//===- ParameterOps.cpp - Parameters and generic functions ----------------===//

#include "Syntax.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

/// A flat chain is a deep tree, and its readers recurse.
constexpr int kMaxOperators = 64;

static ParseResult parseFactor(AsmParser &parser, Attribute &factor) {
  StringRef name;
  int64_t number = 0;
  if (succeeded(parser.parseOptionalKeyword(&name)))
    factor = parser.getBuilder().getStringAttr(name);
  else if (parser.parseInteger(number))
    return failure();
  else
    factor = parser.getBuilder().getI64IntegerAttr(number);
  return success();
}

/// Parses a sum of products or, without `isSum`, one product.
static ParseResult parseChain(AsmParser &parser, bool isSum, int &operators,
                              Attribute &chain) {
  auto parseOperand = [&](Attribute &operand) {
    return isSum ? parseChain(parser, false, operators, operand)
                 : parseFactor(parser, operand);
  };
  auto parseOperator = [&]() -> StringRef {
    if (isSum)
      return !parser.parseOptionalPlus()    ? "+"
             : !parser.parseOptionalMinus() ? "-"
                                            : "";
    return !parser.parseOptionalStar()    ? "*"
           : !parser.parseOptionalSlash() ? "/"
                                          : "";
  };
  if (parseOperand(chain))
    return failure();
  for (StringRef sign; !(sign = parseOperator()).empty();) {
    Attribute next;
    if (++operators > kMaxOperators)
      return parser.emitError(parser.getCurrentLocation())
             << "an extent has more than " << kMaxOperators << " operators";
    if (parseOperand(next))
      return failure();
    Builder &builder = parser.getBuilder();
    chain = builder.getArrayAttr({builder.getStringAttr(sign), chain, next});
  }
  return success();
}

ParseResult tiles::parseExtent(AsmParser &parser, Attribute &extent) {
  int operators = 0;
  return parseChain(parser, /*isSum=*/true, operators, extent);
}

void tiles::printExtent(AsmPrinter &printer, Attribute extent) {
  if (auto operation = dyn_cast<ArrayAttr>(extent)) {
    printExtent(printer, operation[1]);
    printer << ' ' << cast<StringAttr>(operation[0]).getValue() << ' ';
    printExtent(printer, operation[2]);
  } else if (auto name = dyn_cast<StringAttr>(extent)) {
    printer << name.getValue();
  } else if (auto number = dyn_cast<IntegerAttr>(extent)) {
    printer << number.getInt();
  } else {
    printer << '?';
  }
}

Attribute ShapeAttr::parse(AsmParser &parser, Type) {
  SmallVector<Attribute> extents;
  auto parseEntry = [&] {
    Attribute &extent = extents.emplace_back(parser.getBuilder().getUnitAttr());
    return parser.parseOptionalQuestion() ? parseExtent(parser, extent)
                                          : ParseResult(success());
  };
  StringRef element;
  if (parser.parseLess() ||
      (parser.parseOptionalGreater() &&
       (parser.parseCommaSeparatedList(parseEntry) ||
        (!parser.parseOptionalKeyword("of") && parser.parseKeyword(&element)) ||
        parser.parseGreater())))
    return {};
  return get(parser.getContext(), extents,
             element.empty() ? nullptr
                             : parser.getBuilder().getStringAttr(element));
}

void ShapeAttr::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(getExtents(), printer, [&](Attribute extent) {
    printExtent(printer, extent);
  });
  if (getElement())
    printer << " of " << getElement().getValue();
  printer << '>';
}

LogicalResult ParamOp::verify() {
  if (auto element = dyn_cast<TypeAttr>(getValue())) {
    if (getChoices())
      return emitOpError(
          "is a type, which callers depend on, and so can have no choices");
    if (!element.getValue().isSignlessIntOrFloat())
      return emitOpError() << "is " << element << ", which is no element type";
    return verifyKnownAttributes(*this);
  }
  Type type = cast<IntegerAttr>(getValue()).getType();
  for (Attribute choice :
       getChoices().value_or(ArrayAttr::get(getContext(), {})))
    if (auto number = dyn_cast<IntegerAttr>(choice);
        !number || number.getType() != type)
      return emitOpError() << "has the choice " << choice << ", but is "
                           << (type.isInteger(1) ? "a flag" : "an integer");
  return verifyKnownAttributes(*this);
}

/// Parses a literal with a decimal point, `inf` or `-inf`, if one comes next.
static OptionalParseResult parseOptionalReal(AsmParser &parser,
                                             double &number) {
  // The parser cannot look ahead, but its buffer ends in a zero.
  const char *next = parser.getCurrentLocation().getPointer();
  bool isNegative = *next == '-';
  next += isNegative;
  if (isNegative && *next == 'i') {
    number = -HUGE_VAL;
    return failure(parser.parseMinus() || parser.parseKeyword("inf"));
  }
  number = HUGE_VAL;
  if (succeeded(parser.parseOptionalKeyword("inf")))
    return success();
  while (llvm::isDigit(*next))
    ++next;
  if (*next == '.')
    return parser.parseFloat(number);
  return std::nullopt;
}

// An expression is kept as a shape of one entry, and a real number as an `f64`.
ParseResult ConstantOp::parse(OpAsmParser &parser, OperationState &state) {
  Attribute &value = state.getOrAddProperties<Properties>().value;
  double number = 0;
  OptionalParseResult real = parseOptionalReal(parser, number);
  if (real.has_value() ? *real : parseExtent(parser, value))
    return failure();
  value = real.has_value()
              ? Attribute(parser.getBuilder().getF64FloatAttr(number))
              : ShapeAttr::get(parser.getContext(), value, nullptr);
  return failure(parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(state.types.emplace_back()));
}

void ConstantOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  if (auto shape = dyn_cast<ShapeAttr>(getValue()))
    printExtent(printer, shape.getExtents()[0]);
  else if (APFloat number = cast<FloatAttr>(getValue()).getValue();
           number.isInfinity())
    printer << (number.isNegative() ? "-inf" : "inf");
  else
    printer << llvm::formatv("{0:e16}", number.convertToDouble()).str();
  printer.printOptionalAttrDict((*this)->getAttrs(), {getValueAttrName()});
  printer << " : " << getType();
}

LogicalResult ConstantOp::verify() {
  Type element = getElementTypeOrSelf(getType());
  if ((element != getType() && !mayBeRegisterTile(getType())) ||
      !element.isSignlessIntOrIndexOrFloat())
    return emitOpError("gives a scalar or a register tile");
  auto shape = dyn_cast<ShapeAttr>(getValue());
  if (shape ? shape.getExtents().size() != 1 ||
                  isa<UnitAttr>(shape.getExtents()[0])
            : !isa<FloatAttr>(getValue()) || !isa<FloatType>(element))
    return emitOpError() << "has a value that is no " << element;
  return verifyKnownAttributes(*this);
}

LogicalResult CallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getCalleeAttr());
  if (!callee || callee.isPublic() || !callee.getFunctionBody().hasOneBlock())
    return emitOpError()
           << "needs " << getCalleeAttr()
           << " to be a private function with a body of one block";
  if (callee.getNumArguments() != getNumOperands() ||
      callee.getNumResults() != getNumResults())
    return emitOpError() << "has " << getNumOperands() << " operands and "
                         << getNumResults() << " results, but "
                         << getCalleeAttr() << " has "
                         << callee.getNumArguments() << " and "
                         << callee.getNumResults();
  return verifyKnownAttributes(*this);
}
