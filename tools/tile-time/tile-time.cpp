//===- tile-time.cpp - Times prepared candidates, with no LLVM ------------===//

#include "TileDialect/Harness/Timing/Race.h"
#include "TileDialect/Support/Files.h"

using namespace tile;

static std::vector<std::string> listInputs(const timing::Folder &folder) {
  std::vector<std::string> files = listFiles(folder.recipe);
  files.push_back(folder.path + "/candidates.txt");
  for (size_t i = 0; i < folder.expectations.size(); ++i)
    files.push_back(folder.path + "/expected-" + std::to_string(i) + ".bin");
  for (size_t i = 0; i < folder.labels.size(); ++i) {
    files.push_back(folder.getProgramPath(i));
    files.push_back(folder.getLibraryPath(i));
  }
  return files;
}

int main(int argc, char **argv) {
  harness::CommandLine commandLine(
      "tile-time", "FOLDER",
      "Checks and times the candidates from tile-tune --prepare.");
  timing::RaceOptions options;
  options.addTo(commandLine);
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    harness::Result<timing::Folder> folder = timing::Folder::read(path);
    if (!folder)
      return folder.getError();
    harness::Error error(checkOutputs({options.output}, listInputs(*folder)));
    auto open = [&](size_t candidate) {
      return harness::Function::open(folder->getLibraryPath(candidate),
                                     folder->entry);
    };
    return error ? error : timing::race(*folder, options, open);
  });
}
