//===- System.cpp - Files and other programs ------------------------------===//

#include "TileDialect/Support/System.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::tiles;
namespace fs = llvm::sys::fs;

static std::error_code writeAll(llvm::raw_fd_ostream &stream,
                                StringRef contents) {
  stream << contents;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

static std::error_code writeInPlace(StringRef path, StringRef contents) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  return error ? error : writeAll(stream, contents);
}

static std::error_code writeAndRename(StringRef path, StringRef contents) {
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(path + ".%%%%%%");
  if (!file)
    return llvm::errorToErrorCode(file.takeError());
  llvm::raw_fd_ostream stream(file->FD, /*shouldClose=*/false);
  if (std::error_code error = writeAll(stream, contents)) {
    llvm::consumeError(file->discard());
    return error;
  }
  return llvm::errorToErrorCode(file->keep(path));
}

LogicalResult tiles::writeFile(Location loc, StringRef path,
                               StringRef contents) {
  // Renaming would replace a device or a link, rather than write through it.
  fs::file_status status;
  bool isSpecial =
      path == "-" || (!fs::status(path, status, /*follow=*/false) &&
                      !fs::is_regular_file(status));
  std::error_code error =
      isSpecial ? writeInPlace(path, contents) : writeAndRename(path, contents);
  if (error)
    return emitError(loc) << "cannot write '" << path
                          << "': " << error.message();
  return success();
}

static std::string readOrEmpty(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

FailureOr<FilterResult> tiles::runFilter(Location loc, const Filter &filter,
                                         StringRef input) {
  SmallString<128> folder;
  if (std::error_code error = fs::createUniqueDirectory("tile", folder))
    return emitError(loc) << "cannot create a temporary folder: "
                          << error.message() << "; check TMPDIR";
  llvm::scope_exit cleanUp([&] { (void)fs::remove_directories(folder); });
  std::string inputPath = (folder + "/tile." + filter.inputExtension).str();
  std::string outputPath = (folder + "/output").str();
  std::string logPath = (folder + "/log").str();
  if (failed(writeFile(loc, inputPath, input)))
    return failure();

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
