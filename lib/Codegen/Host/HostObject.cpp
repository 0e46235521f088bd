//===- HostObject.cpp - Host code, with its C entries ---------------------===//

#include "EntryBuilder.h"
#include "TileDialect/Codegen/Backend.h"
#include "TileDialect/Codegen/HostCode.h"
#include "TileDialect/Support/Config.h"
#include "TileDialect/Support/System.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace mlir;
using namespace mlir::tiles;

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

void tiles::initializeHostTarget() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
}

static std::unique_ptr<llvm::Module> translateHost(const Variant &variant,
                                                   llvm::LLVMContext &context) {
  ModuleOp lowered = variant.lowered;
  OwningOpRef<ModuleOp> host = lowered.cloneWithoutRegions();
  host->getBodyRegion().emplaceBlock();
  for (Operation &op : *lowered.getBody())
    if (!isa<gpu::GPUModuleOp>(op))
      host->push_back(op.clone());
  // Their attributes say which GPUs the code needs.
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered))
    host->push_back(kernels.cloneWithoutRegions());
  embedDeviceCode(*host, variant.code);
  return translateModuleToLLVMIR(*host, context, "tile");
}

/// Adds another variant's code to `module`. The program's own variables exist
/// once, and so do equal constants, such as its weights.
static LogicalResult join(llvm::Module &module,
                          std::unique_ptr<llvm::Module> other,
                          StringRef prefix) {
  SmallVector<std::pair<llvm::GlobalVariable *, std::string>> twins;
  for (llvm::GlobalValue &value : other->global_values()) {
    if (value.isDeclaration() || value.hasAppendingLinkage())
      continue;
    auto *own = dyn_cast<llvm::GlobalVariable>(&value);
    llvm::GlobalVariable *first = module.getNamedGlobal(value.getName());
    // What the runtime writes to belongs to one variant.
    bool isTwin = own && first && first->hasInitializer() &&
                  own->getInitializer() == first->getInitializer() &&
                  !own->getName().starts_with("mlir.tile.");
    value.setName(prefix + value.getName().str());
    // The linker would drop what is internal, and that nothing uses yet.
    value.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (isTwin)
      twins.emplace_back(first, value.getName());
  }
  if (llvm::Linker::linkModules(module, std::move(other)))
    return failure();
  for (auto &[first, name] : twins) {
    llvm::GlobalVariable *twin = module.getNamedGlobal(name);
    twin->replaceAllUsesWith(first);
    twin->eraseFromParent();
  }
  for (llvm::GlobalValue &value : module.global_values())
    if (!value.isDeclaration() && value.getName().starts_with(prefix))
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
  return success();
}

/// One C entry serves all the variants, so they must agree on what it takes.
static LogicalResult checkSignatures(ArrayRef<Variant> variants, Entry &entry) {
  for (const Variant &variant : variants.drop_front()) {
    Operation *own =
        ModuleOp(variant.lowered).lookupSymbol(entry.function.getName());
    std::optional<Signature> other = own ? getSignature(own) : std::nullopt;
    if (!other || other->type != entry.signature.type ||
        other->onHost != entry.signature.onHost)
      return emitError(entry.function.getLoc())
             << "this function takes other arguments for "
             << variant.target->name << " than for "
             << variants.front().target->name << "; compile them apart";
  }
  return success();
}

FailureOr<std::string> tiles::compileHost(ArrayRef<Variant> variants,
                                          HostKind kind) {
  initializeHostTarget();
  ModuleOp lowered = variants.front().lowered;
  Location loc = lowered.getLoc();
  FailureOr<SmallVector<Entry>> entries = findEntries(lowered);
  // The code may run on another machine, so it is for no CPU in particular.
  auto machine =
      createTargetMachine(loc, llvm::Triple(llvm::sys::getProcessTriple()), "",
                          "", llvm::CodeGenOptLevel::Less);
  if (failed(entries) || failed(machine))
    return failure();
  for (Entry &entry : *entries)
    if (failed(checkSignatures(variants, entry)))
      return failure();

  CodegenContext context;
  std::unique_ptr<llvm::Module> module;
  SmallVector<SmallVector<llvm::Function *>> functions(entries->size());
  for (const Variant &variant : variants) {
    std::unique_ptr<llvm::Module> part = translateHost(variant, context);
    if (!part)
      return failure();
    setTarget(*part, **machine);
    auto own = llvm::map_to_vector(*entries, [&](Entry &entry) {
      return part->getFunction(entry.function.getName());
    });
    hideDefinitions(*part);
    auto names = llvm::map_to_vector(own, [](llvm::Function *function) {
      return function ? function->getName().str() : "";
    });
    std::string prefix = module ? (variant.target->name + ".").str() : "";
    if (!module)
      module = std::move(part);
    else if (failed(join(*module, std::move(part), prefix)))
      return emitError(loc) << "cannot join the host code for "
                            << variant.target->name << " to the rest";
    for (auto [versions, name] : llvm::zip(functions, names))
      versions.push_back(module->getFunction(prefix + name));
  }

  EntryBuilder builder(*module, variants);
  for (auto [entry, versions] : llvm::zip(*entries, functions)) {
    if (llvm::is_contained(versions, nullptr) ||
        failed(builder.addEntry(entry, versions)))
      return emitError(entry.function.getLoc())
             << "cannot define the entries of '" << entry.function.getName()
             << "'; rename it";
  }
  if (kind == HostKind::SharedLibrary && kHasTvmFfi)
    builder.addTvmFfiFunctions(*entries);
  llvm::Function *destructor = builder.addDestructor();
  if (kind != HostKind::Object) {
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

FailureOr<std::string> tiles::emitObject(ArrayRef<Variant> variants) {
  return compileHost(variants, HostKind::Object);
}

static std::optional<std::string> findLinker() {
  for (StringRef name : {"cc", "gcc", "clang", "clang-22"})
    if (llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name))
      return *path;
  return std::nullopt;
}

FailureOr<std::string> tiles::emitSharedLibrary(ArrayRef<Variant> variants,
                                                StringRef runtimePath) {
  Location loc = UnknownLoc::get(variants.front().lowered->getContext());
  std::optional<std::string> linker = findLinker();
  if (!linker)
    return emitError(loc, "a shared library needs 'cc' to link it; install gcc "
                          "or clang, or write a .o file");
  if (!llvm::sys::fs::exists(runtimePath))
    return emitError(loc)
           << "a shared library needs the runtime, but there is no "
           << runtimePath << "; install it, or write a .o file";
  FailureOr<std::string> object =
      compileHost(variants, HostKind::SharedLibrary);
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
