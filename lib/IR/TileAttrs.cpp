//===- TileAttrs.cpp - Attributes -----------------------------------------===//

#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tiles;

#include "TileDialect/IR/TileEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "TileDialect/IR/TileAttrs.cpp.inc"

void TileDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "TileDialect/IR/TileAttrs.cpp.inc"
      >();
}

LogicalResult Im2colAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<int64_t> filter,
                                 ArrayRef<int64_t> strides,
                                 ArrayRef<int64_t> dilations,
                                 ArrayRef<int64_t> low,
                                 ArrayRef<int64_t> high) {
  constexpr int64_t kMaxEntry = 1 << 15;
  if (filter.empty() || filter.size() > kMaxIm2colRank ||
      !llvm::all_equal({filter.size(), strides.size(), dilations.size(),
                        low.size(), high.size()}))
    return emitError() << "im2col needs one entry in each list for each of one "
                          "to three spatial dimensions";
  for (int64_t entry : llvm::concat<const int64_t>(filter, strides, dilations))
    if (entry < 1 || entry > kMaxEntry)
      return emitError()
             << "im2col's filter, strides and dilations must be from 1 to "
             << kMaxEntry;
  for (int64_t entry : llvm::concat<const int64_t>(low, high))
    if (entry < 0 || entry > kMaxEntry)
      return emitError() << "im2col's padding must be from 0 to " << kMaxEntry;
  return success();
}

Attribute ThreadLayoutAttr::parse(AsmParser &parser, Type) {
  SmallVector<ThreadDigit> digits;
  auto parseDigit = [&]() -> ParseResult {
    ThreadDigit &digit = digits.emplace_back();
    StringRef name;
    if (parser.parseInteger(digit.size) || parser.parseColon() ||
        parser.parseKeyword(&name))
      return failure();
    if (name != "same") {
      if (!name.consume_front("d") || name.getAsInteger(10, digit.dim))
        return parser.emitError(parser.getCurrentLocation(),
                                "expected 'same' or a dimension such as 'd0'");
      if (parser.parseStar() || parser.parseInteger(digit.stride))
        return failure();
    }
    if (digit.size < 1 || (!digit.isSame() && digit.stride < 1))
      return parser.emitError(parser.getCurrentLocation(),
                              "a digit's size and stride must be positive");
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater,
                                     parseDigit))
    return {};
  return get(parser.getContext(), ThreadLayout(digits).getDigits());
}

void ThreadLayoutAttr::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(getDigits(), printer, [&](ThreadDigit digit) {
    if (digit.isSame())
      printer << digit.size << ":same";
    else
      printer << digit.size << ":d" << digit.dim << '*' << digit.stride;
  });
  printer << '>';
}

LogicalResult
SharedLayoutAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                         ArrayRef<int64_t> strides, int64_t minor,
                         int64_t width, int64_t, int64_t swizzle) {
  if (minor < 0 || minor >= static_cast<int64_t>(strides.size()) || width < 1 ||
      !llvm::is_contained({0, 32, 64, 128}, swizzle))
    return emitError()
           << "a shared layout needs a minor dimension within its "
              "rank, a positive width, and a swizzle of 0, 32, 64 or 128";
  return success();
}

LogicalResult BoxesAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                ArrayRef<int64_t> dims, int64_t, int64_t,
                                ArrayRef<int64_t> boxes) {
  if (dims.size() % 3 || boxes.size() % (dims.size() / 3 * 2 + 1))
    return emitError() << "needs three numbers for each dimension, and a "
                          "start, a shape and an offset for each box";
  return success();
}
