//===- tile.cpp - Every tool in one binary --------------------------------===//
//
// It runs the tool that it is named for, through a link, or else the one that
// its first argument names.
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#define TILE_TOOL(name, function) int function(int argc, char **argv);
#include "Tools.inc"
#undef TILE_TOOL

/// A plugin would bring a second copy of LLVM into the process.
static bool loadsPlugin(llvm::StringRef flag) {
  return flag.starts_with("-") &&
         llvm::is_contained({"load-dialect-plugin", "load-pass-plugin"},
                            flag.ltrim('-').split('=').first);
}

int main(int argc, char **argv) {
  if (std::any_of(argv, argv + argc, loadsPlugin)) {
    llvm::errs() << "error: the static tools cannot load a plugin\n";
    return EXIT_FAILURE;
  }
  for (int first = 0; first < std::min(argc, 2); ++first) {
    llvm::StringRef asked = llvm::sys::path::filename(argv[first]);
    asked.consume_front("tile-");
#define TILE_TOOL(name, function)                                              \
  if (asked == (name))                                                         \
    return function(argc - first, argv + first);
#include "Tools.inc"
#undef TILE_TOOL
  }
  llvm::errs() << "usage: tile TOOL [ARGUMENT]...\nThe tools are:";
#define TILE_TOOL(name, function) llvm::errs() << " " name;
#include "Tools.inc"
  llvm::errs() << '\n';
  return EXIT_FAILURE;
}
