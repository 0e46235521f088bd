//===- Parameters.cpp - The values of names in shapes ---------------------===//

#include "Parameters.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tiles;

static bool isFlag(ParamOp param) { return isa<BoolAttr>(param.getValue()); }

Parameters::Parameters(ModuleOp module) : module(module) {
  for (ParamOp param : module.getOps<ParamOp>()) {
    if (auto type = dyn_cast<TypeAttr>(param.getValue()))
      types[param.getSymName()] = {type.getValue(), type.getValue()};
    else
      values[param.getSymName()] = static_cast<int64_t>(
          cast<IntegerAttr>(param.getValue()).getValue().getZExtValue());
  }
}

template <typename... Maps>
static void listNames(InFlightDiagnostic &error, const Maps &...maps) {
  SmallVector<StringRef> names;
  (llvm::append_range(names, maps.keys()), ...);
  if (names.empty())
    error << "; declare it with 'tile.param'";
  else
    error << "; there are " << llvm::join(names, ", ");
}

/// The integer or floating-point type that `text` spells, or null.
static Type parseElement(StringRef text, MLIRContext *context) {
  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
  Type type = parseType(text, context);
  return type && type.isSignlessIntOrFloat() ? type : Type();
}

LogicalResult Parameters::define(StringRef name, StringRef text) {
  auto param = module.lookupSymbol<ParamOp>(name);
  if (!param) {
    InFlightDiagnostic error = emitError(module.getLoc())
                               << "there is no parameter '" << name
                               << "' to set";
    listNames(error, values, types);
    return error;
  }
  if (auto *type = types.find(name); type != types.end()) {
    if (!(type->second.value = parseElement(text, module.getContext())))
      return emitError(param.getLoc())
             << "'" << name << "' cannot be '" << text
             << "'; give an element type, such as f16";
    return success();
  }
  int64_t &value = values[param.getSymName()];
  if (isFlag(param) && (text == "true" || text == "false"))
    value = text == "true";
  else if (text.getAsInteger(10, value) ||
           (isFlag(param) && value != 0 && value != 1))
    return emitError(param.getLoc())
           << "'" << name << "' cannot be '" << text << "'; give "
           << (isFlag(param) ? "true or false" : "an integer");
  return success();
}

void Parameters::bind(Type generic, Type actual) {
  ShapeAttr names = getNamedExtents(generic);
  auto known = dyn_cast<ShapedType>(actual);
  if (!names || !known || !known.hasRank())
    return;
  ArrayRef<Attribute> extents = names.getExtents();
  for (auto [formal, extent] :
       llvm::zip(cast<ShapedType>(generic).getShape(), known.getShape()))
    if (ShapedType::isDynamic(formal) && !extents.empty())
      if (auto name = dyn_cast<StringAttr>(extents.consume_front());
          name && ShapedType::isStatic(extent))
        values.try_emplace(name.getValue(), extent);
}

FailureOr<int64_t> Parameters::evaluate(Location loc, Attribute extent) const {
  if (auto number = dyn_cast<IntegerAttr>(extent))
    return number.getInt();
  if (auto name = dyn_cast<StringAttr>(extent)) {
    if (const auto *found = values.find(name); found != values.end())
      return found->second;
    InFlightDiagnostic error =
        emitError(loc) << "'" << name.getValue() << "' is no "
                       << (types.contains(name) ? "number" : "parameter");
    listNames(error, values);
    return error;
  }
  auto operation = cast<ArrayAttr>(extent);
  std::optional<int64_t> left = evaluate(loc, operation[1]);
  std::optional<int64_t> right = left ? evaluate(loc, operation[2]) : left;
  if (!left || !right)
    return failure();
  char sign = cast<StringAttr>(operation[0]).getValue().front();
  int64_t result = 0;
  if (sign == '/' && *right > 0 && *left % *right == 0)
    return *left / *right;
  if (sign == '/' || (sign == '+'   ? llvm::AddOverflow(*left, *right, result)
                      : sign == '-' ? llvm::SubOverflow(*left, *right, result)
                                    : llvm::MulOverflow(*left, *right, result)))
    return emitError(loc) << "with these parameters, " << *left << ' ' << sign
                          << ' ' << *right
                          << (sign == '/' ? " is no whole number"
                                          : " overflows");
  return result;
}

Type Parameters::resolveElement(Location loc, ShapedType type) const {
  StringAttr name = getNamedExtents(type).getElement();
  Type written = type.getElementType();
  if (!name)
    return written;
  if (const auto *found = types.find(name); found != types.end())
    return written == found->second.standIn ? found->second.value : written;
  InFlightDiagnostic error = emitError(loc) << "'" << name.getValue()
                                            << "' is no type parameter";
  listNames(error, types);
  return {};
}

Type Parameters::resolve(Location loc, Type type) const {
  if (auto function = dyn_cast<FunctionType>(type)) {
    SmallVector<Type> all(function.getInputs());
    llvm::append_range(all, function.getResults());
    for (Type &each : all)
      if (!(each = resolve(loc, each)))
        return {};
    return function.clone(ArrayRef(all).take_front(function.getNumInputs()),
                          ArrayRef(all).drop_front(function.getNumInputs()));
  }
  ShapeAttr names = getNamedExtents(type);
  if (!names)
    return type;
  auto shaped = cast<ShapedType>(type);
  ArrayRef<Attribute> extents = names.getExtents();
  if (extents.size() != shaped.getNumDynamicDims()) {
    emitError(loc) << type
                   << " needs one entry in its #tile.shape for each '?'";
    return {};
  }
  SmallVector<int64_t> shape(shaped.getShape());
  for (int64_t &size : shape) {
    Attribute extent =
        ShapedType::isDynamic(size) ? extents.consume_front() : nullptr;
    if (!extent || isa<UnitAttr>(extent))
      continue;
    std::optional<int64_t> value = evaluate(loc, extent);
    if (value && *value < 1)
      emitError(loc) << "with these parameters, " << type
                     << " has an extent of " << *value;
    if (value.value_or(0) < 1)
      return {};
    size = *value;
  }
  Type element = resolveElement(loc, shaped);
  if (!element)
    return {};
  if (auto memref = dyn_cast<MemRefType>(type))
    return MemRefType::get(shape, element, memref.getLayout());
  if (isa<TensorType>(type))
    return RankedTensorType::get(shape, element);
  return SharedType::getChecked([&] { return emitError(loc); },
                                type.getContext(), ArrayRef(shape), element,
                                SharedLayoutAttr(), ShapeAttr());
}
