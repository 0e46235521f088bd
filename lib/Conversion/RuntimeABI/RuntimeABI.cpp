//===- RuntimeABI.cpp - The compiler's side of the runtime's ABI ----------===//

#include "TileDialect/Conversion/RuntimeABI.h"

#include "TileDialect/IR/TileDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

using namespace mlir;
using namespace mlir::tiles;

std::optional<TileElement> tiles::getRuntimeElement(Type type) {
  const std::pair<bool, TileElement> elements[] = {
      {type.isInteger(1), TILE_I1},
      {type.isInteger(8), TILE_I8},
      {type.isInteger(16), TILE_I16},
      {type.isInteger(32), TILE_I32},
      {type.isInteger(64), TILE_I64},
      {type.isIndex(), TILE_INDEX},
      {isa<Float8E4M3FNType>(type), TILE_F8E4M3FN},
      {isa<Float8E5M2Type>(type), TILE_F8E5M2},
      {type.isF16(), TILE_F16},
      {type.isBF16(), TILE_BF16},
      {type.isF32(), TILE_F32},
      {type.isF64(), TILE_F64}};
  for (auto [matches, element] : elements)
    if (matches)
      return element;
  return std::nullopt;
}

std::string tiles::toIdentifier(StringRef text) {
  std::string result = text.str();
  for (char &letter : result)
    if (!llvm::isAlnum(letter))
      letter = '_';
  return result;
}

// A signature is made of builtin attributes, so that tools without this dialect
// can still read a lowered module.
void tiles::setSignature(Operation *function, const Signature &signature) {
  Builder builder(function->getContext());
  function->setDiscardableAttr(
      TileDialect::kSignatureAttr,
      builder.getDictionaryAttr(
          {{"type", TypeAttr::get(signature.type)},
           {"names", builder.getStrArrayAttr(signature.names)},
           {"on_host", builder.getDenseBoolArrayAttr(signature.onHost)}}));
}

std::optional<Signature> tiles::getSignature(Operation *function) {
  auto fields =
      function->getAttrOfType<DictionaryAttr>(TileDialect::kSignatureAttr);
  if (!fields)
    return std::nullopt;
  auto typeAttr = fields.getAs<TypeAttr>("type");
  auto names = fields.getAs<ArrayAttr>("names");
  auto onHost = fields.getAs<DenseBoolArrayAttr>("on_host");
  if (!typeAttr || !names || !onHost)
    return std::nullopt;
  auto type = dyn_cast<FunctionType>(typeAttr.getValue());
  if (!type || names.size() != type.getNumInputs() ||
      onHost.size() != type.getNumInputs() ||
      !llvm::all_of(names, llvm::IsaPred<StringAttr>))
    return std::nullopt;
  return Signature{type, llvm::to_vector(names.getAsValueRange<StringAttr>()),
                   SmallVector<bool>(onHost.asArrayRef())};
}

SmallVector<gpu::GPUModuleOp> tiles::getKernelModules(ModuleOp module) {
  return llvm::filter_to_vector(
      module.getOps<gpu::GPUModuleOp>(), [](gpu::GPUModuleOp kernels) {
        return kernels->hasAttr(TileDialect::kKernelsAttr);
      });
}

const GpuTarget &tiles::getTarget(gpu::GPUModuleOp kernels) {
  if (ArrayAttr targets = kernels.getTargetsAttr())
    for (Attribute target : targets)
      if (auto nvvm = dyn_cast<NVVM::NVVMTargetAttr>(target))
        if (const GpuTarget *known = findTarget(nvvm.getChip()))
          return *known;
  return getDefaultTarget();
}

const GpuTarget &tiles::getTarget(ModuleOp module) {
  SmallVector<gpu::GPUModuleOp> modules = getKernelModules(module);
  return modules.empty() ? getDefaultTarget() : getTarget(modules.front());
}

LLVM::GlobalOp tiles::findModuleDeclaration(ModuleOp module) {
  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (global->hasAttr(TileDialect::kKernelsAttr))
      return global;
  return {};
}

/// Adds an op before the symbols that are there, so that a walk over those does
/// not meet it.
static void addSymbol(SymbolTable &symbols, Operation *symbol) {
  symbols.insert(symbol, symbols.getOp()->getRegion(0).front().begin());
}

FailureOr<Value> tiles::callExternal(ImplicitLocOpBuilder &builder,
                                     SymbolTable &symbols, StringRef name,
                                     Type result, ValueRange arguments) {
  MLIRContext *context = builder.getContext();
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : LLVM::LLVMVoidType::get(context),
      llvm::to_vector(arguments.getTypes()));
  Operation *symbol = symbols.lookup(name);
  if (!symbol) {
    OpBuilder detached(context);
    symbol = LLVM::LLVMFuncOp::create(detached, builder.getLoc(), name, type);
    addSymbol(symbols, symbol);
  }
  auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol);
  if (!function || function.getFunctionType() != type) {
    InFlightDiagnostic error = symbol->emitError()
                               << "'" << name
                               << "' is the name of a library function that "
                                  "the program needs; rename this";
    error.attachNote(builder.getLoc()) << "needed here";
    return error;
  }
  return Value(LLVM::CallOp::create(builder, function, arguments).getResult());
}

/// `SymbolTable` finds a free name by counting from zero, which would take time
/// quadratic in the number of launches.
static std::string findFreeName(SymbolTable &symbols, StringRef name) {
  auto isTaken = [&](unsigned index) {
    return symbols.lookup((name + "." + Twine(index)).str()) != nullptr;
  };
  unsigned taken = 0, free = 1;
  for (; isTaken(free); free *= 2)
    taken = free;
  while (free - taken > 1) {
    unsigned middle = taken + (free - taken) / 2;
    (isTaken(middle) ? taken : free) = middle;
  }
  return (name + "." + Twine(free)).str();
}

LLVM::GlobalOp tiles::addString(SymbolTable &symbols, Location loc,
                                StringRef name, StringRef text) {
  // The driver reads a cubin's headers in place.
  constexpr uint64_t kAlignment = 8;
  OpBuilder builder(loc.getContext());
  std::string bytes = text.str() + '\0';
  auto global = LLVM::GlobalOp::create(
      builder, loc, LLVM::LLVMArrayType::get(builder.getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Private, findFreeName(symbols, name),
      builder.getStringAttr(bytes), kAlignment);
  addSymbol(symbols, global);
  return global;
}

LLVM::GlobalOp tiles::addStructure(SymbolTable &symbols, Location loc,
                                   StringRef name, ArrayRef<Field> fields) {
  OpBuilder builder(loc.getContext());
  auto global = LLVM::GlobalOp::create(
      builder, loc, builder.getI8Type(), /*isConstant=*/false,
      LLVM::Linkage::Private, findFreeName(symbols, name), Attribute());
  defineStructure(global, fields);
  addSymbol(symbols, global);
  return global;
}

void tiles::defineStructure(LLVM::GlobalOp global, ArrayRef<Field> fields) {
  ImplicitLocOpBuilder builder(global.getLoc(), global.getContext());
  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  Type word = builder.getI64Type();
  auto type = LLVM::LLVMStructType::getLiteral(
      global.getContext(), llvm::map_to_vector(fields, [&](const Field &field) {
        return std::holds_alternative<int64_t>(field) ? word : pointer;
      }));
  global.setGlobalType(type);
  global.setLinkage(LLVM::Linkage::Private);
  builder.createBlock(&global.getInitializerRegion());
  Value structure = LLVM::ZeroOp::create(builder, type);
  for (auto [index, field] : llvm::enumerate(fields)) {
    Value value;
    if (const auto *number = std::get_if<int64_t>(&field)) {
      if (*number != 0)
        value = LLVM::ConstantOp::create(builder, word, *number);
    } else if (LLVM::GlobalOp target = std::get<LLVM::GlobalOp>(field)) {
      value = LLVM::AddressOfOp::create(builder, target);
    }
    if (value)
      structure = LLVM::InsertValueOp::create(
          builder, structure, value,
          ArrayRef<int64_t>{static_cast<int64_t>(index)});
  }
  LLVM::ReturnOp::create(builder, structure);
}
