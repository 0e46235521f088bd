//===- Folder.h - Compiled candidates, ready to travel --------------------===//

#ifndef TILEDIALECT_HARNESS_TIMING_FOLDER_H
#define TILEDIALECT_HARNESS_TIMING_FOLDER_H

#include "TileDialect/Harness/Arguments.h"
#include "TileDialect/Harness/Compare.h"

namespace tile::timing {

constexpr int64_t kMaxCandidates = 1024;

/// What tile-tune hands to tile-time. It names nothing outside itself.
struct Folder {
  std::string path;
  std::string entry;
  harness::Recipe recipe;
  /// One for each argument. Only a reference fills in more than tolerances.
  std::vector<harness::Expectation> expectations;
  bool hasReference = false;
  /// How each candidate differs from the first, which is the default schedule.
  std::vector<std::string> labels;

  std::string getProgramPath(size_t candidate) const;
  std::string getLibraryPath(size_t candidate) const;
  /// All the files that a race may read.
  std::vector<std::string> listPaths() const;

  /// Writes all but the candidates' own files, which completes the folder.
  harness::Error finish() const;
  static harness::Result<Folder> read(const std::string &path);
};

} // namespace tile::timing

#endif // TILEDIALECT_HARNESS_TIMING_FOLDER_H
