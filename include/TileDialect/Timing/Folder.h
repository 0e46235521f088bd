//===- Folder.h - Compiled candidates, ready to travel --------------------===//

#ifndef TILEDIALECT_TIMING_FOLDER_H
#define TILEDIALECT_TIMING_FOLDER_H

#include "TileDialect/Runner/Arguments.h"
#include "TileDialect/Runner/Compare.h"

namespace tile::timing {

constexpr int64_t kMaxCandidates = 1024;

/// What tile-tune hands to tile-time. It names nothing outside itself.
struct Folder {
  std::string path;
  std::string entry;
  runner::Recipe recipe;
  /// One for each argument. Only a reference fills in more than tolerances.
  std::vector<runner::Expectation> expectations;
  bool hasReference = false;
  /// How each candidate differs from the first, which is the default schedule.
  std::vector<std::string> labels;

  std::string getProgramPath(size_t candidate) const;
  std::string getLibraryPath(size_t candidate) const;

  /// Makes the folder, or marks an earlier one as incomplete.
  runner::Error start() const;
  /// Writes all but the candidates' own files, which completes the folder.
  runner::Error finish() const;
  static runner::Result<Folder> read(const std::string &path);
};

} // namespace tile::timing

#endif // TILEDIALECT_TIMING_FOLDER_H
