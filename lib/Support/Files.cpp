//===- Files.cpp - Outputs that appear together, or not at all ------------===//

#include "TileDialect/Support/Files.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <random>

using namespace tile;
namespace fs = std::filesystem;

/// As in Linux.
constexpr int kMaxLinks = 40;

static std::error_code getErrno() { return {errno, std::generic_category()}; }

static std::string describe(const std::string &path, std::error_code error) {
  return "cannot write '" + path + "': " + error.message();
}

/// /dev/stdout and /dev/fd/3 lead here. Such a link stands for an open file,
/// whose owner would not see a new file of the same name.
static bool isDescriptor(const fs::path &file) {
  return file.native().rfind("/proc/", 0) == 0;
}

/// Follows links to the file that a write would reach, which need not exist.
static fs::path resolve(const std::string &path, std::error_code &error) {
  fs::path file = fs::absolute(path == "-" ? "/dev/stdout" : path, error);
  for (int links = 0; !error; ++links) {
    file = fs::canonical(file.parent_path(), error) / file.filename();
    std::error_code absent;
    if (error || isDescriptor(file) || !fs::is_symlink(file, absent))
      break;
    file = file.parent_path() / fs::read_symlink(file, error);
    if (links == kMaxLinks)
      error = make_error_code(std::errc::too_many_symbolic_link_levels);
  }
  return file;
}

std::string tile::checkOutputs(const std::vector<std::string> &outputs,
                               const std::vector<std::string> &inputs) {
  std::vector<std::pair<fs::path, std::string>> seen;
  for (const std::string &path : outputs) {
    if (path.empty())
      continue;
    std::error_code error;
    fs::path file = resolve(path, error);
    if (error)
      return describe(path, error);
    for (const std::string &input : inputs)
      if (fs::is_regular_file(file, error) &&
          fs::equivalent(file, input == "-" ? "/dev/stdin" : input, error))
        return "'" + path + "' is the input" +
               (input == path ? "" : " '" + input + "'") + "; write elsewhere";
    for (const auto &[other, name] : seen)
      if (file == other || fs::equivalent(file, other, error))
        return ("'" + name).append("' and '").append(path) +
               "' are one file; give each output its own";
    seen.emplace_back(file, path);
  }
  return {};
}

static std::error_code write(std::FILE *stream, const std::string &contents) {
  if (!stream)
    return getErrno();
  std::error_code error;
  if (std::fwrite(contents.data(), 1, contents.size(), stream) !=
      contents.size())
    error = getErrno();
  if ((stream == stdout ? std::fflush(stream) : std::fclose(stream)) != 0)
    error = getErrno();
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
  PendingOutput() = default;
  PendingOutput(const PendingOutput &) = delete;
  PendingOutput &operator=(const PendingOutput &) = delete;
  ~PendingOutput() {
    if (!draft.empty())
      std::remove(draft.c_str());
  }

  std::error_code writeDraft(const Output &output) {
    if (output.path == "-")
      return {};
    std::error_code error, absent;
    file = resolve(output.path, error);
    fs::file_status old = fs::status(file, absent);
    if (old.type() == fs::file_type::none)
      return absent;
    if (error || isDescriptor(file) || (exists(old) && !is_regular_file(old)))
      return error;
    fs::path name = file.parent_path() /
                    (".tile-" + std::to_string(std::random_device()()));
    std::FILE *stream = std::fopen(name.c_str(), "wbx");
    if (stream)
      draft = name;
    error = write(stream, output.contents);
    // Some file systems have no permissions, which is no reason to fail.
    if (!error && exists(old))
      fs::permissions(draft, old.permissions(), absent);
    return error;
  }

  std::error_code writeInPlace(const Output &output) {
    if (!draft.empty())
      return {};
    return write(output.path == "-" ? stdout : std::fopen(file.c_str(), "ab"),
                 output.contents);
  }

  std::error_code keepDraft(const Output &) {
    if (!draft.empty() && std::rename(draft.c_str(), file.c_str()) != 0)
      return getErrno();
    draft.clear();
    return {};
  }

private:
  fs::path file;
  fs::path draft;
};
} // namespace

std::string tile::writeOutputs(const std::vector<Output> &outputs) {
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

// LLVM's makers of unique names would replace each '%' in TMPDIR too.
TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "tile-XXXXXX";
  if (!error && mkdtemp(name.data()))
    path = name;
  else
    failure = "cannot create a temporary folder: " +
              (error ? error : getErrno()).message() + "; check TMPDIR";
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}
