//===- Backend.cpp - Running LLVM's optimiser and back ends ---------------===//

#include "TileDialect/Codegen/Backend.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"

using namespace mlir;
using namespace mlir::tiles;

FailureOr<std::unique_ptr<llvm::TargetMachine>>
tiles::createTargetMachine(Location loc, const llvm::Triple &triple,
                           StringRef cpu, StringRef features,
                           llvm::CodeGenOptLevel level) {
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (!target)
    return emitError(loc) << "LLVM has no back end for " << triple.str() << ": "
                          << error;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, cpu, features, llvm::TargetOptions(), llvm::Reloc::PIC_,
      /*CM=*/std::nullopt, level));
}

void tiles::setTarget(llvm::Module &module,
                      const llvm::TargetMachine &machine) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
}

void tiles::optimize(llvm::Module &module, llvm::TargetMachine &machine,
                     llvm::OptimizationLevel level) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.buildPerModuleDefaultPipeline(level).run(module, modules);
}

CodegenContext::CodegenContext() {
  setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *info, void *self) {
        std::string &error = static_cast<CodegenContext *>(self)->error;
        if (info->getSeverity() != llvm::DS_Error || !error.empty())
          return;
        llvm::raw_string_ostream stream(error);
        llvm::DiagnosticPrinterRawOStream printer(stream);
        info->print(printer);
      },
      this, /*RespectFilters=*/true);
}

std::string CodegenContext::emit(llvm::Module &module,
                                 llvm::TargetMachine &machine,
                                 llvm::CodeGenFileType type) {
  SmallString<0> code;
  {
    llvm::raw_svector_ostream stream(code);
    llvm::legacy::PassManager passes;
    if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
      error = "it cannot write code for " + machine.getTargetTriple().str();
    else
      passes.run(module);
  }
  return std::string(code);
}

LogicalResult CodegenContext::check(Location loc) const {
  if (error.empty())
    return success();
  return mlir::emitError(loc) << "LLVM failed: " << error;
}
