//===- Files.cpp - Outputs that appear together, or not at all ------------===//

#include "TileDialect/Support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <filesystem>
#include <mutex>
#include <optional>

using namespace tile;
using llvm::StringRef;
namespace fs = llvm::sys::fs;

/// As in Linux.
constexpr int kMaxLinks = 40;

static std::string describe(const std::string &path, std::error_code error) {
  return "cannot write '" + path + "': " + error.message();
}

/// /dev/stdout and /dev/fd/3 lead here. Such a link stands for an open file,
/// whose owner would not see a new file of the same name.
static bool isDescriptor(StringRef file) { return file.starts_with("/proc/"); }

/// Follows links to the file that a write would reach. `fs::real_path` would
/// need that file to exist, and would see through a descriptor.
static std::string resolve(const std::string &path, std::error_code &error) {
  std::filesystem::path file =
      std::filesystem::absolute(path == "-" ? "/dev/stdout" : path, error);
  for (int links = 0; !error; ++links) {
    file = canonical(file.parent_path(), error) / file.filename();
    if (error || isDescriptor(file.native()) ||
        !fs::is_symlink_file(file.native()))
      break;
    file = file.parent_path() / read_symlink(file, error);
    if (links == kMaxLinks)
      error = make_error_code(std::errc::too_many_symbolic_link_levels);
  }
  return file;
}

/// `fs::TempFile` and its like would replace each '%' in the folder too.
static std::string makeUniqueName(StringRef folder, StringRef prefix) {
  llvm::SmallString<32> name;
  fs::createUniquePath(prefix + "%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  return (folder + "/" + name).str();
}

std::string tile::checkOutputs(const std::vector<std::string> &outputs,
                               const std::vector<std::string> &inputs) {
  std::vector<std::pair<std::string, std::string>> seen;
  for (const std::string &path : outputs) {
    if (path.empty() || path == "/dev/null")
      continue;
    std::error_code error;
    std::string file = resolve(path, error);
    if (error)
      return describe(path, error);
    for (const std::string &input : inputs)
      if (fs::is_regular_file(file) &&
          fs::equivalent(file, input == "-" ? "/dev/stdin" : input))
        return "'" + path + "' is the input" +
               (input == path ? "" : " '" + input + "'") + "; write elsewhere";
    for (const auto &[other, name] : seen)
      if (file == other || fs::equivalent(file, other))
        return ("'" + name).append("' and '").append(path) +
               "' are one file; give each output its own";
    seen.emplace_back(file, path);
  }
  return {};
}

static std::error_code write(StringRef file, StringRef contents,
                             fs::CreationDisposition creation) {
  std::error_code error;
  llvm::raw_fd_ostream stream(file, error, creation, fs::FA_Write,
                              creation == fs::CD_CreateNew ? fs::OF_None
                                                           : fs::OF_Append);
  if (error)
    return error;
  stream << contents;
  if (file == "-")
    stream.flush();
  else
    stream.close();
  error = stream.error();
  stream.clear_error();
  return error;
}

namespace {
class IgnoredSignal {
public:
  explicit IgnoredSignal(int number) : number(number) {
    struct sigaction ignore = {};
    ignore.sa_handler = SIG_IGN;
    sigaction(number, &ignore, &before);
  }
  IgnoredSignal(const IgnoredSignal &) = delete;
  IgnoredSignal &operator=(const IgnoredSignal &) = delete;
  ~IgnoredSignal() { sigaction(number, &before, nullptr); }

private:
  int number;
  struct sigaction before = {};
};

/// One output on its way. Its draft is removed unless it has been kept.
class PendingOutput {
public:
  std::error_code writeDraft(const Output &output) {
    if (output.path == "-")
      return {};
    std::error_code error;
    file = resolve(output.path, error);
    if (error)
      return error;
    fs::file_status old;
    error = fs::status(file, old);
    if (!fs::status_known(old))
      return error;
    if (isDescriptor(file) || (fs::exists(old) && !fs::is_regular_file(old)))
      return {};
    draft = makeUniqueName(llvm::sys::path::parent_path(file), ".tile-");
    remover.setFile(draft);
    error = write(draft, output.contents, fs::CD_CreateNew);
    // Some file systems have no permissions, which is no reason to fail.
    if (fs::exists(old))
      std::ignore = fs::setPermissions(draft, old.permissions());
    return error;
  }

  std::error_code writeInPlace(const Output &output) {
    return draft.empty()
               ? write(output.path, output.contents, fs::CD_OpenAlways)
               : std::error_code();
  }

  std::error_code keepDraft(const Output &) {
    return draft.empty() ? std::error_code() : fs::rename(draft, file);
  }

private:
  std::string file;
  std::string draft;
  llvm::FileRemover remover;
};
} // namespace

std::string tile::writeOutputs(const std::vector<Output> &outputs) {
  // Threads share the handlers that are saved and put back below.
  static std::mutex mutex;
  std::lock_guard<std::mutex> lock(mutex);
  // These would end the process, and leave its drafts. A pipe that is the only
  // output has none, and may end it as usual.
  IgnoredSignal tooLarge(SIGXFSZ);
  std::optional<IgnoredSignal> brokenPipe;
  if (outputs.size() > 1)
    brokenPipe.emplace(SIGPIPE);
  std::vector<PendingOutput> pending(outputs.size());
  for (auto step : {&PendingOutput::writeDraft, &PendingOutput::writeInPlace,
                    &PendingOutput::keepDraft})
    for (size_t i = 0; i < outputs.size(); ++i)
      if (std::error_code error = (pending[i].*step)(outputs[i]))
        return describe(outputs[i].path, error);
  return {};
}

TemporaryFolder::TemporaryFolder() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::string name = makeUniqueName(parent, "tile-");
  if (std::error_code error =
          fs::create_directory(name, /*IgnoreExisting=*/false, fs::owner_all))
    failure = "cannot create a temporary folder: " + error.message() +
              "; check TMPDIR";
  else
    path = name;
}

TemporaryFolder::~TemporaryFolder() {
  if (!path.empty())
    std::ignore = fs::remove_directories(path);
}
