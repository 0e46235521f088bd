//===- Support.h - Text, files and random numbers -------------------------===//

#ifndef TILEDIALECT_HARNESS_SUPPORT_H
#define TILEDIALECT_HARNESS_SUPPORT_H

#include "TileDialect/Harness/Error.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace tile::harness {

/// Without the spaces and tabs at its ends.
std::string_view trim(std::string_view text);
/// These take the whole of the trimmed `text`, or give nothing.
std::optional<int64_t> parseInteger(std::string_view text);
std::optional<uint64_t> parseUnsigned(std::string_view text);
std::optional<double> parseFloat(std::string_view text);
/// The pieces between separators. Empty text has none.
std::vector<std::string_view> split(std::string_view text, char separator);
/// By default, with enough digits to tell two floats apart.
std::string formatNumber(double value, int digits = 9);

Result<std::string> readFile(const std::string &path);
/// A failure leaves the file as it was.
Error writeFile(const std::string &path, std::string_view contents);

/// SplitMix64. Unlike <random>'s distributions, it gives the same numbers on
/// every machine, so a seed can stand for its data.
class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  uint64_t next() {
    uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  /// From `low` to `high`, both included.
  int64_t between(int64_t low, int64_t high) {
    uint64_t count = static_cast<uint64_t>(high) - low + 1;
    return static_cast<int64_t>(low + (count ? next() % count : next()));
  }
  /// From -1 up to 1.
  double nextSigned() {
    return static_cast<double>(next() >> 11) * 0x1p-52 - 1;
  }

private:
  uint64_t state;
};

} // namespace tile::harness

#endif // TILEDIALECT_HARNESS_SUPPORT_H
