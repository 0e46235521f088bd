//===- Files.h - Outputs that appear together, or not at all --------------===//
//
// Every tool writes through these. They use only LLVM's support library, which
// tile-call, tile-sim and tile-time hold a copy of. A failure is a message,
// which is empty on success.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_SUPPORT_FILES_H
#define TILEDIALECT_SUPPORT_FILES_H

#include <string>
#include <vector>

namespace tile {

/// Fails if an output has no folder, or is the same file as another or as an
/// input. "-" is a standard stream, and empty paths are left out.
[[nodiscard]] std::string checkOutputs(const std::vector<std::string> &outputs,
                                       const std::vector<std::string> &inputs);

struct Output {
  std::string path;
  std::string contents;
};

/// Replaces no file until all are written. A link's target is replaced, and not
/// the link. A device, a pipe or an open descriptor is written in place.
[[nodiscard]] std::string writeOutputs(const std::vector<Output> &outputs);

/// A new folder in TMPDIR, which is removed with all that it holds.
class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const std::string &getPath() const { return path; }
  const std::string &getFailure() const { return failure; }

private:
  std::string path;
  std::string failure;
};

} // namespace tile

#endif // TILEDIALECT_SUPPORT_FILES_H
