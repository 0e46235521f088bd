//===- TileTypes.cpp - Types ----------------------------------------------===//

#include "Syntax.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tiles;

#define GET_TYPEDEF_CLASSES
#include "TileDialect/IR/TileTypes.cpp.inc"

void TileDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "TileDialect/IR/TileTypes.cpp.inc"
      >();
}

bool tiles::isStorableElement(Type type) {
  if (type.isSignlessInteger())
    return llvm::is_contained({8U, 16U, 32U, 64U},
                              type.getIntOrFloatBitWidth());
  return isa<Float8E4M3FNType, Float8E5M2Type, Float16Type, BFloat16Type,
             Float32Type, Float64Type>(type);
}

bool tiles::isEncodedElement(Type type) {
  return type.isSignlessInteger(4) || isa<Float8E8M0FNUType>(type);
}

bool tiles::isTileShape(ArrayRef<int64_t> shape) {
  int64_t elements = 1;
  for (int64_t extent : shape) {
    if (extent < 1 || extent > kMaxTileElements / elements)
      return false;
    elements *= extent;
  }
  return !shape.empty() && static_cast<int64_t>(shape.size()) <= kMaxTileRank;
}

bool tiles::isRegisterTile(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && isTileShape(tensor.getShape());
}

bool tiles::mayBeRegisterTile(Type type) {
  return isRegisterTile(type) ||
         (isa<TensorType>(type) && getNamedExtents(type));
}

ShapeAttr tiles::getNamedExtents(Type type) {
  return dyn_cast_if_present<ShapeAttr>(
      TypeSwitch<Type, Attribute>(type)
          .Case([](RankedTensorType tensor) { return tensor.getEncoding(); })
          .Case([](MemRefType memref) { return memref.getMemorySpace(); })
          .Case([](SharedType shared) { return shared.getNamedExtents(); })
          .Default(Attribute()));
}

bool tiles::isGlobalMemRef(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.isStrided();
}

int64_t tiles::getElementBytes(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (element.isIndex())
    return sizeof(int64_t);
  return llvm::divideCeil(element.getIntOrFloatBitWidth(), CHAR_BIT);
}

ThreadLayout tiles::getThreadLayout(Type tensor) {
  Attribute encoding = cast<RankedTensorType>(tensor).getEncoding();
  return ThreadLayout(cast<ThreadLayoutAttr>(encoding).getDigits());
}

SharedLayout tiles::getSharedLayout(Type shared) {
  SharedLayoutAttr attr = cast<SharedType>(shared).getLayout();
  return {SmallVector<int64_t>(attr.getStrides()), attr.getMinor(),
          attr.getWidth(), attr.getPanelStride(), attr.getSwizzle()};
}

RankedTensorType tiles::withLayout(Type tensor, const ThreadLayout &layout) {
  return cast<RankedTensorType>(tensor).cloneWithEncoding(
      ThreadLayoutAttr::get(tensor.getContext(), layout.getDigits()));
}

SharedType tiles::withLayout(Type shared, const SharedLayout &layout) {
  auto type = cast<SharedType>(shared);
  return SharedType::get(
      type.getShape(), type.getElementType(),
      SharedLayoutAttr::get(type.getContext(), layout.strides, layout.minor,
                            layout.width, layout.panelStride, layout.swizzle));
}

Type SharedType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<int64_t> shape;
  Type element;
  Attribute last;
  if (parser.parseLess() || parser.parseDimensionList(shape) ||
      parser.parseType(element) ||
      (succeeded(parser.parseOptionalComma()) && parser.parseAttribute(last)) ||
      parser.parseGreater())
    return {};
  if (last && !isa<SharedLayoutAttr, ShapeAttr>(last)) {
    parser.emitError(loc, "expected a #tile.shape after the element type");
    return {};
  }
  return parser.getChecked<SharedType>(
      loc, parser.getContext(), ArrayRef(shape), element,
      dyn_cast_if_present<SharedLayoutAttr>(last),
      dyn_cast_if_present<ShapeAttr>(last));
}

void SharedType::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printDimensionList(getShape());
  printer << 'x' << getElementType();
  if (getLayout())
    printer << ", " << getLayout();
  if (getNamedExtents())
    printer << ", " << getNamedExtents();
  printer << '>';
}

LogicalResult SharedType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<int64_t> shape, Type element,
                                 SharedLayoutAttr layout,
                                 ShapeAttr namedExtents) {
  if (!namedExtents && !isTileShape(shape))
    return emitError() << "a shared tile needs a static shape of rank 1 to "
                       << kMaxTileRank << ", with 1 to " << kMaxTileElements
                       << " elements";
  if (!isStorableElement(element) && !isEncodedElement(element))
    return emitError() << "a shared tile cannot hold " << element << "; use "
                       << kMemoryElements;
  if (layout && layout.getStrides().size() != shape.size())
    return emitError() << "a shared layout needs one stride for each dimension";
  return success();
}
