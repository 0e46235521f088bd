//===- Bounds.cpp - What a user has said of a dynamic size ----------------===//

#include "TileDialect/IR/Bounds.h"

#include "TileDialect/IR/TileDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

static std::optional<SizeBounds> read(Attribute entry) {
  auto fields = dyn_cast<DictionaryAttr>(entry);
  if (!fields || !fields.contains("dim"))
    return std::nullopt;
  SizeBounds bounds;
  for (NamedAttribute field : fields) {
    int64_t *place = llvm::StringSwitch<int64_t *>(field.getName().getValue())
                         .Case("dim", &bounds.dim)
                         .Case("min", &bounds.min)
                         .Case("max", &bounds.max)
                         .Case("divisor", &bounds.divisor)
                         .Default(nullptr);
    auto number = dyn_cast<IntegerAttr>(field.getValue());
    if (!place || !number || !number.getType().isSignlessInteger(64))
      return std::nullopt;
    *place = number.getInt();
  }
  return bounds;
}

DictionaryAttr SizeBounds::getAttr(MLIRContext *context) const {
  Builder builder(context);
  NamedAttrList fields;
  fields.set("dim", builder.getI64IntegerAttr(dim));
  SizeBounds usual;
  for (auto [name, field] : {std::pair("min", &SizeBounds::min),
                             {"max", &SizeBounds::max},
                             {"divisor", &SizeBounds::divisor}})
    if (this->*field != usual.*field)
      fields.set(name, builder.getI64IntegerAttr(this->*field));
  return fields.getDictionary(context);
}

std::string SizeBounds::describe() const {
  SmallVector<std::string, 2> parts;
  if (max < INT64_MAX)
    parts.push_back(llvm::formatv("from {0} to {1}", min, max));
  else if (min > 0 || divisor == 1)
    parts.push_back(llvm::formatv("at least {0}", min));
  if (divisor != 1)
    parts.push_back(llvm::formatv("a multiple of {0}", divisor));
  return llvm::join(parts, ", and ");
}

LogicalResult tiles::verifyBounds(Location loc, Attribute bounds, Type type) {
  auto refuse = [&] {
    return emitError(loc) << "'" << TileDialect::kBoundsAttr << "' ";
  };
  auto list = dyn_cast<ArrayAttr>(bounds);
  if (!list || !llvm::all_of(list, read))
    return refuse() << "must be a list like [{dim = 0, min = 1, max = 256, "
                       "divisor = 8}], in which only 'dim' is needed";
  auto shaped = dyn_cast<ShapedType>(type);
  llvm::SmallDenseSet<int64_t> seen;
  for (Attribute entry : list) {
    SizeBounds each = *read(entry);
    if (!shaped || !shaped.hasRank() || each.dim < 0 ||
        each.dim >= shaped.getRank())
      return refuse() << "names dimension " << each.dim << ", which " << type
                      << " lacks";
    if (!seen.insert(each.dim).second)
      return refuse() << "names dimension " << each.dim << " twice";
    if (each.min < 0 || each.divisor < 1 || each.max < each.min ||
        each.max - each.max % each.divisor < each.min)
      return refuse() << "allows no size: none is " << each.describe();
    if (int64_t size = shaped.getDimSize(each.dim);
        ShapedType::isStatic(size) &&
        (size < each.min || size > each.max || size % each.divisor))
      return refuse() << "says that dimension " << each.dim << " is "
                      << each.describe() << ", but it is " << size;
  }
  return success();
}

SmallVector<SizeBounds> tiles::getBounds(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return {};
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  auto list = function ? function.getArgAttrOfType<ArrayAttr>(
                             argument.getArgNumber(), TileDialect::kBoundsAttr)
                       : nullptr;
  if (!list)
    return {};
  return llvm::map_to_vector(list, [](Attribute each) { return *read(each); });
}
