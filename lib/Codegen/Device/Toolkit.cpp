//===- Toolkit.cpp - Finding the parts of the CUDA Toolkit ----------------===//

#include "Toolkit.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace mlir;
namespace sys = llvm::sys;

static std::string getToolkitRoot() {
  return sys::Process::GetEnv("CUDA_HOME").value_or("/usr/local/cuda");
}

std::optional<std::string> tiles::findPtxas() {
  if (llvm::ErrorOr<std::string> onPath = sys::findProgramByName("ptxas"))
    return *onPath;
  std::string path = getToolkitRoot() + "/bin/ptxas";
  return sys::fs::can_execute(path) ? std::optional(path) : std::nullopt;
}

std::optional<std::string> tiles::findLibdevice() {
  llvm::SmallVector<std::string> roots;
  llvm::SmallString<128> real;
  if (auto ptxas = findPtxas(); ptxas && !sys::fs::real_path(*ptxas, real))
    roots.emplace_back(sys::path::parent_path(sys::path::parent_path(real)));
  roots.push_back(getToolkitRoot());
  for (const std::string &root : roots)
    if (std::string path = root + "/nvvm/libdevice/libdevice.10.bc";
        sys::fs::exists(path))
      return path;
  return std::nullopt;
}
