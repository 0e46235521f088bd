//===- HostObject.cpp - Host code, with its C entries ---------------------===//

#include "EntryBuilder.h"
#include "TileDialect/Codegen/Backend.h"
#include "TileDialect/Codegen/HostCode.h"
#include "TileDialect/Support/Config.h"
#include "TileDialect/Support/System.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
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

FailureOr<std::string>
tiles::compileHost(ModuleOp lowered, const DeviceCode &code, HostKind kind) {
  initializeHostTarget();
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
    if (!function || failed(builder.addEntry(entry, function)))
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

FailureOr<std::string> tiles::emitObject(ModuleOp lowered,
                                         const DeviceCode &code) {
  return compileHost(lowered, code, HostKind::Object);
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
      compileHost(lowered, code, HostKind::SharedLibrary);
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
