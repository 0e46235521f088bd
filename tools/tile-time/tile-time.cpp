//===- tile-time.cpp - Times prepared candidates, with no LLVM ------------===//

#include "TileDialect/Timing/Race.h"

using namespace tile;

int main(int argc, char **argv) {
  runner::CommandLine commandLine(
      "tile-time", "FOLDER",
      "Checks and times the candidates from tile-tune --prepare.");
  timing::RaceOptions options;
  options.addTo(commandLine);
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    runner::Result<timing::Folder> folder = timing::Folder::read(path);
    return folder ? timing::race(*folder, options) : folder.getError();
  });
}
