//===- Support.cpp - Text, files and random numbers -----------------------===//

#include "TileDialect/Harness/Support.h"

#include "TileDialect/Support/Files.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>

namespace tile::harness {

std::string_view trim(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return text.substr(text.empty() ? 0 : text.find_first_not_of(" \t"));
}

template <typename T>
static std::optional<T> parse(std::string_view text) {
  text = trim(text);
  if (text.substr(0, 1) == "+" && text.substr(1, 1) != "-")
    text.remove_prefix(1);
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

std::optional<uint64_t> parseUnsigned(std::string_view text) {
  return parse<uint64_t>(text);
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

static Error describeErrno(const std::string &path) {
  return Error("cannot read '" + path + "': " + std::strerror(errno));
}

Result<std::string> readFile(const std::string &path) {
  std::FILE *file = std::fopen(path.c_str(), "rb");
  if (!file)
    return describeErrno(path);
  std::string contents;
  std::vector<char> chunk(1 << 16);
  while (!std::feof(file) && !std::ferror(file))
    contents.append(chunk.data(),
                    std::fread(chunk.data(), 1, chunk.size(), file));
  Error error = std::ferror(file) ? describeErrno(path) : Error();
  std::fclose(file);
  if (error)
    return error;
  return contents;
}

Error writeFile(const std::string &path, std::string_view contents) {
  return Error(writeOutputs({{path, std::string(contents)}}));
}

} // namespace tile::harness
