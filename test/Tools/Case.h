//===- Case.h - A test that needs no compiler -----------------------------===//
//
// A pack is a folder of libraries from tile-compile, each beside its source,
// and of cases that call them. Only the build that wrote a pack can read it.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_TOOLS_CASE_H
#define TILE_TEST_TOOLS_CASE_H

#include "TileDialect/Harness/Arguments.h"
#include "TileDialect/Harness/Compare.h"

namespace tile::harness {

/// A hash for each piece of an argument that is too large to store.
constexpr size_t kPieceBytes = 4096;
constexpr size_t kHashBytes = sizeof(uint64_t);
std::string digest(std::string_view elements);

struct Case {
  static constexpr const char *kExtension = ".case";

  std::string name;
  /// A file in the pack.
  std::string library;
  std::string entry;
  uint64_t sms = 0;
  Recipe recipe;
  /// One for each argument. With no elements, the argument must not change.
  std::vector<Expectation> expectations;
  /// One for each argument. If it is not empty, it stands for the elements.
  std::vector<std::string> digests;

  std::string encode() const;
  static Result<Case> decode(std::string_view bytes);
};

} // namespace tile::harness

#endif // TILE_TEST_TOOLS_CASE_H
