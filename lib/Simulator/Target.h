//===- Target.h - What a module's .target allows ----------------*- C++ -*-===//

#ifndef TILE_SIMULATOR_TARGET_H
#define TILE_SIMULATOR_TARGET_H

#include "Lexer.h"

namespace tile::sim {

/// The first architecture that has clusters.
constexpr unsigned kSmWithClusters = 90;

class Target {
public:
  /// Reads the list after `.target`.
  static Target parse(Cursor &cursor);

  /// Rejects `feature`, which came with that architecture, if this is older.
  void require(unsigned firstSm, std::string_view feature, unsigned line) const;
  /// Rejects an instruction that the simulator knows, if this lacks it.
  void checkInstruction(std::string_view opcode, size_t operands,
                        unsigned line) const;

private:
  [[noreturn]] void reject(std::string_view feature, const std::string &needed,
                           unsigned line) const;

  std::string_view name;
  /// 90 for sm_90 and for sm_90a.
  unsigned sm = 0;
  /// 'a' adds the features of that architecture alone, and 'f' of its family.
  char suffix = 0;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_TARGET_H
