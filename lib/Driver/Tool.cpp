//===- Tool.cpp - What the tools that compile have in common --------------===//

#include "TileDialect/Driver/Tool.h"

#include "TileDialect/Support/Config.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

void tiles::exitOnFatalError() {
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    llvm::WithColor::error() << "LLVM failed: " << reason << '\n';
    std::_Exit(EXIT_FAILURE);
  });
}

std::string tiles::findRuntime(const char *argv0) {
  std::string self = llvm::sys::fs::getMainExecutable(
      argv0, reinterpret_cast<void *>(&findRuntime));
  auto getPath = [&](StringRef folder) {
    return (llvm::sys::path::parent_path(self) + "/" + folder +
            "/libTileRuntime.a")
        .str();
  };
  std::string installed = getPath(kInstalledLibraries);
  return llvm::sys::fs::exists(installed) ? installed : getPath("../lib");
}
