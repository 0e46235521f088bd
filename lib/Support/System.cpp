//===- System.cpp - Other programs ----------------------------------------===//

#include "TileDialect/Support/System.h"

#include "TileDialect/Support/Files.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::tiles;

static std::string readOrEmpty(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

FailureOr<FilterResult> tiles::runFilter(Location loc, const Filter &filter,
                                         StringRef input) {
  tile::TemporaryFolder folder;
  if (!folder.getFailure().empty())
    return emitError(loc, folder.getFailure());
  std::string inputPath =
      folder.getPath() + "/tile." + filter.inputExtension.str();
  std::string outputPath = folder.getPath() + "/output";
  std::string logPath = folder.getPath() + "/log";
  if (std::string why = tile::writeOutputs({{inputPath, input.str()}});
      !why.empty())
    return emitError(loc, why);

  SmallVector<StringRef> command = {filter.program, inputPath};
  llvm::append_range(command, filter.arguments);
  command.append({"-o", outputPath});
  std::string whyNot;
  int exitCode = llvm::sys::ExecuteAndWait(
      filter.program, command, /*Env=*/std::nullopt,
      {StringRef(), StringRef(logPath), StringRef(logPath)},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &whyNot);
  return FilterResult{exitCode == 0 ? readOrEmpty(outputPath) : "",
                      StringRef(readOrEmpty(logPath) + whyNot).trim().str()};
}
