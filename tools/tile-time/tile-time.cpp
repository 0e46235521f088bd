//===- tile-time.cpp - Times prepared candidates, with no LLVM ------------===//

#include "TileDialect/Harness/Timing/Race.h"
#include "TileDialect/Support/Files.h"

using namespace tile;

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
    harness::Error error(checkOutputs({options.output}, folder->listPaths()));
    auto open = [&](size_t candidate) {
      return harness::Function::open(folder->getLibraryPath(candidate),
                                     folder->entry);
    };
    return error ? error : timing::race(*folder, options, open);
  });
}
