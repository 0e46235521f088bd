//===- LineTables.cpp - Source lines in PTX -------------------------------===//

#include "LineTables.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace mlir;

/// In an inlined op, this is the line of the callee.
static FileLineColLoc findLine(Operation *op) {
  return op->getLoc()->findInstanceOf<FileLineColLoc>();
}

static LLVM::DIFileAttr getFile(FileLineColLoc line) {
  // ptxas refuses anything but plain ASCII, even escaped.
  std::string name = line.getFilename().str();
  for (char &letter : name)
    if (!llvm::isPrint(letter) || letter == '"' || letter == '\\')
      letter = '?';
  return LLVM::DIFileAttr::get(line.getContext(), name, "");
}

void tiles::addLineTables(gpu::GPUModuleOp kernels) {
  MLIRContext *context = kernels.getContext();
  auto createId = [&] { return DistinctAttr::create(UnitAttr::get(context)); };
  LLVM::DICompileUnitAttr unit;
  for (auto kernel : kernels.getOps<LLVM::LLVMFuncOp>()) {
    FileLineColLoc start = findLine(kernel);
    if (kernel.isExternal() || !start)
      continue;
    LLVM::DIFileAttr file = getFile(start);
    if (!unit)
      unit = LLVM::DICompileUnitAttr::get(
          createId(), llvm::dwarf::DW_LANG_C, file,
          StringAttr::get(context, "tile"), /*isOptimized=*/true,
          LLVM::DIEmissionKind::DebugDirectivesOnly);
    auto scope = LLVM::DISubprogramAttr::get(
        context, createId(), unit, file, kernel.getSymNameAttr(),
        kernel.getSymNameAttr(), file, start.getLine(), start.getLine(),
        LLVM::DISubprogramFlags::Definition |
            LLVM::DISubprogramFlags::Optimized,
        LLVM::DISubroutineTypeAttr::get(context, llvm::dwarf::DW_CC_normal, {}),
        /*retainedNodes=*/{}, /*annotations=*/{});

    kernel.getBody().walk([&](Operation *op) {
      FileLineColLoc line = findLine(op);
      if (!line || line.getFilename() == start.getFilename())
        return op->setLoc(line ? line : start);
      op->setLoc(FusedLoc::get(
          context, {line},
          LLVM::DILexicalBlockFileAttr::get(scope, getFile(line), 0)));
    });
    kernel->setLoc(FusedLoc::get(context, {start}, scope));
  }
}
