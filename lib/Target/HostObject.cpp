//===- HostObject.cpp - Host code, with its C entries ---------------------===//
//
// An entry only gathers the addresses of its arguments. The runtime checks them
// against a table, and unpacks them for the lowered function.
//
//===----------------------------------------------------------------------===//

#include "Entries.h"
#include "TileDialect/IR/Unsigned.h"
#include "TileDialect/Runtime/Unsigned.h"
#include "TileDialect/Support/Codegen.h"
#include "TileDialect/Support/System.h"
#include "TileDialect/Target/Compiler.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <mutex>

using namespace mlir;
using namespace mlir::tiles;

static_assert(ShapedType::kDynamic == TILE_DYNAMIC);

namespace {
/// Builds the structures of Runtime/Library.h, and the functions around them.
class EntryBuilder {
public:
  explicit EntryBuilder(llvm::Module &module)
      : module(module), builder(module.getContext()),
        pointer(builder.getPtrTy()),
        status(llvm::StructType::get(builder.getInt32Ty(), pointer)),
        call(module.getOrInsertFunction("tileCall", status, pointer, pointer,
                                        pointer, pointer)) {}

  void addEntry(Entry &entry, llvm::Function *lowered);
  void addLibrary();
  void addUnsignedFlags(Entry &entry);
  llvm::Function *addDestructor();

private:
  llvm::Constant *word(int64_t value) { return builder.getInt64(value); }
  llvm::Constant *null() { return llvm::Constant::getNullValue(pointer); }
  llvm::Constant *addString(StringRef text) {
    return builder.CreateGlobalString(text, "", 0, &module);
  }
  /// Fields are all of one size, so this serves for arrays too.
  llvm::GlobalVariable *addTable(ArrayRef<llvm::Constant *> fields) {
    llvm::Constant *value =
        llvm::ConstantStruct::getAnon(module.getContext(), fields);
    return new llvm::GlobalVariable(module, value->getType(),
                                    /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value);
  }
  llvm::Constant *addWords(ArrayRef<int64_t> values) {
    return addTable(llvm::map_to_vector(
        values, [&](int64_t value) { return word(value); }));
  }
  llvm::Function *startFunction(llvm::Type *result,
                                ArrayRef<llvm::Type *> parameters,
                                llvm::GlobalValue::LinkageTypes linkage,
                                const Twine &name);
  llvm::Type *getCType(Type type);
  llvm::Constant *addParameters(const Signature &signature);
  llvm::Function *addInvoke(llvm::Function *lowered);
  llvm::Constant *listFirstArguments(StringRef callee);

  llvm::Module &module;
  llvm::IRBuilder<> builder;
  llvm::Type *pointer, *status;
  llvm::FunctionCallee call;
  SmallVector<llvm::Constant *> functions;
};
} // namespace

llvm::Function *EntryBuilder::startFunction(
    llvm::Type *result, ArrayRef<llvm::Type *> parameters,
    llvm::GlobalValue::LinkageTypes linkage, const Twine &name) {
  llvm::Function *function = llvm::Function::Create(
      llvm::FunctionType::get(result, parameters, /*isVarArg=*/false), linkage,
      name, module);
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(module.getContext(), "", function));
  return function;
}

llvm::Type *EntryBuilder::getCType(Type type) {
  if (isa<MemRefType>(type))
    return pointer;
  if (type.isF32())
    return builder.getFloatTy();
  if (type.isF64())
    return builder.getDoubleTy();
  return builder.getIntNTy(tileGetElementBytes(*getRuntimeElement(type)) *
                           CHAR_BIT);
}

llvm::Constant *EntryBuilder::addParameters(const Signature &signature) {
  SmallVector<llvm::Constant *> fields;
  for (auto [type, name, onHost] : llvm::zip(
           signature.type.getInputs(), signature.names, signature.onHost)) {
    fields.append({addString(name),
                   word(*getRuntimeElement(getElementTypeOrSelf(type)))});
    auto memref = dyn_cast<MemRefType>(type);
    if (!memref) {
      fields.append({word(TILE_SCALAR), null(), null(), word(0), word(0)});
      continue;
    }
    auto [strides, offset] = memref.getStridesAndOffset();
    fields.append({word(memref.getRank()), addWords(memref.getShape()),
                   memref.getLayout().isIdentity() ? null() : addWords(strides),
                   word(offset), word(onHost)});
  }
  return addTable(fields);
}

llvm::Function *EntryBuilder::addInvoke(llvm::Function *lowered) {
  llvm::Function *invoke =
      startFunction(builder.getVoidTy(), pointer,
                    llvm::GlobalValue::InternalLinkage, "tile.invoke");
  SmallVector<llvm::Value *> arguments;
  for (llvm::Argument &parameter : lowered->args())
    arguments.push_back(builder.CreateLoad(
        parameter.getType(),
        builder.CreateConstGEP1_32(builder.getInt64Ty(), invoke->getArg(0),
                                   parameter.getArgNo())));
  builder.CreateCall(lowered, arguments);
  builder.CreateRetVoid();
  return invoke;
}

void EntryBuilder::addEntry(Entry &entry, llvm::Function *lowered) {
  ArrayRef<Type> inputs = entry.signature.type.getInputs();
  functions.push_back(
      addTable({word(TILE_ABI_VERSION), addString(entry.function.getName()),
                word(static_cast<int64_t>(inputs.size())),
                addParameters(entry.signature), addInvoke(lowered)}));

  SmallVector<llvm::Type *> parameters =
      llvm::map_to_vector(inputs, [&](Type type) { return getCType(type); });
  parameters.push_back(pointer);
  llvm::Function *function = startFunction(
      status, parameters, llvm::GlobalValue::ExternalLinkage, entry.symbol);
  llvm::Value *addresses =
      builder.CreateAlloca(llvm::ArrayType::get(pointer, inputs.size()));
  for (unsigned index = 0; index < inputs.size(); ++index) {
    llvm::Value *argument = function->getArg(index), *address = argument;
    if (argument->getType() != pointer) {
      address = builder.CreateAlloca(argument->getType());
      builder.CreateStore(argument, address);
    }
    builder.CreateStore(address,
                        builder.CreateConstGEP1_32(pointer, addresses, index));
  }
  llvm::Value *stream = function->getArg(inputs.size());
  builder.CreateRet(
      builder.CreateCall(call, {functions.back(), addresses, stream, null()}));
}

void EntryBuilder::addLibrary() {
  llvm::GlobalVariable *library = addTable(
      {word(TILE_ABI_VERSION), word(static_cast<int64_t>(functions.size())),
       addTable(functions), cast<llvm::Constant>(call.getCallee())});
  library->setName(TILE_LIBRARY_SYMBOL);
  library->setLinkage(llvm::GlobalValue::ExternalLinkage);
  library->setDSOLocal(false);
}

/// The globals that the code passes first to `callee`, and then null.
llvm::Constant *EntryBuilder::listFirstArguments(StringRef callee) {
  llvm::SetVector<llvm::Constant *> globals;
  if (llvm::Function *function = module.getFunction(callee))
    for (llvm::User *user : function->users())
      if (auto *use = dyn_cast<llvm::CallInst>(user); use && !use->arg_empty())
        if (auto *global = dyn_cast<llvm::GlobalVariable>(use->getOperand(0)))
          globals.insert(global);
  globals.insert(null());
  return addTable(globals.getArrayRef());
}

llvm::Function *EntryBuilder::addDestructor() {
  // The reference is weak because not every runtime of this ABI can unload.
  llvm::Function *unload = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), {pointer, pointer},
                              /*isVarArg=*/false),
      llvm::GlobalValue::ExternalWeakLinkage, "tileUnload", module);
  llvm::Function *destructor = startFunction(
      builder.getVoidTy(), {}, llvm::GlobalValue::InternalLinkage, kDestructor);
  llvm::Instruction *exit = builder.CreateRetVoid();
  builder.SetInsertPoint(exit);
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      builder.CreateIsNotNull(unload), exit, /*Unreachable=*/false));
  builder.CreateCall(unload, {listFirstArguments("tileLaunch"),
                              listFirstArguments("tileGetConstant")});
  constexpr int kDefaultPriority = 65535;
  llvm::appendToGlobalDtors(module, destructor, kDefaultPriority);
  return destructor;
}

void EntryBuilder::addUnsignedFlags(Entry &entry) {
  auto flags = llvm::to_vector_of<uint8_t>(
      findUnsigned(entry.function, entry.signature.type));
  if (!llvm::is_contained(flags, 1))
    return;
  llvm::Constant *bytes =
      llvm::ConstantDataArray::get(module.getContext(), flags);
  new llvm::GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                           llvm::GlobalValue::ExternalLinkage, bytes,
                           TILE_UNSIGNED_SYMBOL_PREFIX +
                               entry.function.getName());
}

/// Only the entries are exported, and no name of the program's can be mistaken
/// for one of them, or for one of the C library's.
static void hideDefinitions(llvm::Module &module) {
  for (llvm::GlobalValue &value : module.global_values()) {
    if (value.isDeclaration() || value.hasAppendingLinkage())
      continue;
    value.setLinkage(llvm::GlobalValue::InternalLinkage);
    value.setName("mlir." + value.getName().str());
  }
}

/// x86 code widens a bf16 that it only moves, and narrows it again by a
/// function that few systems have. No such value needs rounding.
static void defineBf16Narrowing(llvm::Module &module) {
  constexpr StringLiteral kName = "__truncsfbf2";
  if (!module.getTargetTriple().isX86() || module.getNamedValue(kName))
    return;
  llvm::IRBuilder<> builder(module.getContext());
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(builder.getBFloatTy(), builder.getFloatTy(),
                              false),
      llvm::Function::InternalLinkage, kName, module);
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(module.getContext(), "", function));
  llvm::Value *bits =
      builder.CreateBitCast(function->getArg(0), builder.getInt32Ty());
  bits =
      builder.CreateTrunc(builder.CreateLShr(bits, 16), builder.getInt16Ty());
  builder.CreateRet(builder.CreateBitCast(bits, builder.getBFloatTy()));
}

FailureOr<std::string>
tiles::compileHost(ModuleOp lowered, const DeviceCode &code, bool withLibrary) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  Location loc = lowered.getLoc();
  FailureOr<SmallVector<Entry>> entries = findEntries(lowered);
  // The code may run on another machine, so it is for no CPU in particular.
  auto machine =
      createTargetMachine(loc, llvm::Triple(llvm::sys::getProcessTriple()), "",
                          "", llvm::CodeGenOptLevel::Less);
  if (failed(entries) || failed(machine))
    return failure();

  OwningOpRef<ModuleOp> host = lowered.cloneWithoutRegions();
  host->getBodyRegion().emplaceBlock();
  for (Operation &op : *lowered.getBody())
    if (!isa<gpu::GPUModuleOp>(op))
      host->push_back(op.clone());
  // Their attributes say which GPUs the code needs.
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered))
    host->push_back(kernels.cloneWithoutRegions());
  embedDeviceCode(*host, code);
  CodegenContext context;
  std::unique_ptr<llvm::Module> module =
      translateModuleToLLVMIR(*host, context, "tile");
  if (!module)
    return failure();
  setTarget(*module, **machine);

  auto functions = llvm::map_to_vector(*entries, [&](Entry &entry) {
    return module->getFunction(entry.function.getName());
  });
  hideDefinitions(*module);
  EntryBuilder builder(*module);
  for (auto [entry, function] : llvm::zip(*entries, functions)) {
    if (!function || module->getNamedValue(entry.symbol))
      return emitError(entry.function.getLoc())
             << "cannot define '" << entry.symbol << "'; rename the function";
    builder.addEntry(entry, function);
    if (withLibrary)
      builder.addUnsignedFlags(entry);
  }
  llvm::Function *destructor = builder.addDestructor();
  if (withLibrary) {
    builder.addLibrary();
    // A JIT runs no destructors, so `LoadedProgram` looks this one up.
    destructor->setLinkage(llvm::GlobalValue::ExternalLinkage);
    destructor->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  optimize(*module, **machine, llvm::OptimizationLevel::O1);
  defineBf16Narrowing(*module);
  std::string object =
      context.emit(*module, **machine, llvm::CodeGenFileType::ObjectFile);
  if (failed(context.check(lowered.getLoc())))
    return failure();
  return object;
}

FailureOr<std::string> tiles::emitObject(ModuleOp lowered,
                                         const DeviceCode &code) {
  // Several objects may be linked together, so none has the table.
  return compileHost(lowered, code, /*withLibrary=*/false);
}

static std::optional<std::string> findLinker() {
  for (StringRef name : {"cc", "gcc", "clang", "clang-22"})
    if (llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name))
      return *path;
  return std::nullopt;
}

FailureOr<std::string> tiles::emitSharedLibrary(ModuleOp lowered,
                                                const DeviceCode &code,
                                                StringRef runtimePath) {
  Location loc = UnknownLoc::get(lowered.getContext());
  std::optional<std::string> linker = findLinker();
  if (!linker)
    return emitError(loc, "a shared library needs 'cc' to link it; install gcc "
                          "or clang, or write a .o file");
  if (!llvm::sys::fs::exists(runtimePath))
    return emitError(loc)
           << "a shared library needs the runtime, but there is no "
           << runtimePath;
  FailureOr<std::string> object =
      compileHost(lowered, code, /*withLibrary=*/true);
  if (failed(object))
    return failure();
  // With its runtime hidden, it can share a process with any other version.
  Filter filter{*linker,
                {runtimePath.str(), "-shared", "-Wl,--exclude-libs,ALL",
                 "-Wl,--as-needed", "-lm", "-ldl", "-pthread"},
                "o"};
  FailureOr<FilterResult> result = runFilter(loc, filter, *object);
  if (failed(result))
    return failure();
  if (result->output.empty())
    return emitError(loc) << *linker << " failed to link\n" << result->log;
  return std::move(result->output);
}
