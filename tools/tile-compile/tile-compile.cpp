//===- tile-compile.cpp - From a program to PTX or a library --------------===//

#include "TileDialect/Support/Config.h"
#include "TileDialect/Target/CompileFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
namespace cl = llvm::cl;

/// The runtime lies beside the tools, in a build tree and in an installation.
static std::string findRuntime(const char *argv0) {
  std::string self = llvm::sys::fs::getMainExecutable(
      argv0, reinterpret_cast<void *>(&findRuntime));
  auto getPath = [&](StringRef folder) {
    return (llvm::sys::path::parent_path(self) + "/" + folder +
            "/libTileRuntime.a")
        .str();
  };
  std::string installed = getPath(tiles::kInstalledLibraries);
  return llvm::sys::fs::exists(installed) ? installed : getPath("../lib");
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  // LLVM would abort on what it cannot compile.
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    llvm::WithColor::error() << "LLVM failed: " << reason << '\n';
    std::_Exit(EXIT_FAILURE);
  });

  tiles::CompileOptions defaults;
  cl::OptionCategory category("Options");
  cl::opt<std::string> input(cl::Positional, cl::Required,
                             cl::desc("<input.mlir, or - for standard input>"));
  cl::opt<std::string> output(
      "o", cl::value_desc("file"), cl::cat(category),
      cl::desc("A .ptx, .cubin, .o or .so file (default: print the PTX)"));
  cl::opt<std::string> header("header", cl::value_desc("file"),
                              cl::cat(category), cl::desc("Write a C header"));
  cl::opt<std::string> arch("arch", cl::init(defaults.arch), cl::cat(category),
                            cl::desc("The target GPU (sm_90a)"));
  cl::opt<bool> explain("explain", cl::cat(category),
                        cl::desc("Say what the compiler chose, and why"));
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter([](raw_ostream &out) {
    out << "tile-compile " << tiles::kVersion << '\n';
  });
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles tile and linalg programs\n");

  if (output.empty() && header.empty())
    output = "-";
  tiles::CompileJob job{
      input, output, header, findRuntime(argv[0]), {arch, explain}};
  return succeeded(tiles::compileFile(job)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
