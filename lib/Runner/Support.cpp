//===- Support.cpp - Text, files and random numbers -----------------------===//

#include "TileDialect/Runner/Support.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <unistd.h>

namespace tile::runner {

template <typename T>
static std::optional<T> parse(std::string_view text) {
  T value{};
  const char *begin = text.data();
  const char *end = begin + text.size();
  auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc() || stop != end)
    return std::nullopt;
  return value;
}

std::optional<int64_t> parseInteger(std::string_view text) {
  return parse<int64_t>(text);
}

std::optional<double> parseFloat(std::string_view text) {
  return parse<double>(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t begin = 0; !text.empty() && begin <= text.size();) {
    pieces.push_back(text.substr(begin, text.find(separator, begin) - begin));
    begin += pieces.back().size() + 1;
  }
  return pieces;
}

std::string formatNumber(double value, int digits) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

static Error describeErrno(const char *action, const std::string &path) {
  return Error(std::string("cannot ") + action + " '" + path +
               "': " + std::strerror(errno));
}

Result<std::string> readFile(const std::string &path) {
  std::FILE *file = std::fopen(path.c_str(), "rb");
  if (!file)
    return describeErrno("read", path);
  std::string contents;
  std::vector<char> chunk(1 << 16);
  while (!std::feof(file) && !std::ferror(file))
    contents.append(chunk.data(),
                    std::fread(chunk.data(), 1, chunk.size(), file));
  Error error = std::ferror(file) ? describeErrno("read", path) : Error();
  std::fclose(file);
  if (error)
    return error;
  return contents;
}

Error writeFile(const std::string &path, std::string_view contents) {
  // A device, a pipe or a link must be written through, not replaced.
  std::error_code ignored;
  auto status = std::filesystem::symlink_status(path, ignored);
  bool inPlace = exists(status) && !is_regular_file(status);
  std::string draft = inPlace ? path : path + "." + std::to_string(getpid());
  std::FILE *file = std::fopen(draft.c_str(), "wb");
  if (!file)
    return describeErrno("write", path);
  bool written =
      std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) == 0 && written &&
      (inPlace || std::rename(draft.c_str(), path.c_str()) == 0))
    return {};
  Error error = describeErrno("write", path);
  if (!inPlace)
    std::remove(draft.c_str());
  return error;
}

} // namespace tile::runner
