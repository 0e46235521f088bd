//===- Parser.h - Reading a PTX module --------------------------*- C++ -*-===//
//
// A first pass notes the module's variables and where each function lies. A
// second decodes each kernel, and reads a device function again at each call.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_SIMULATOR_PARSER_H
#define TILE_SIMULATOR_PARSER_H

#include "Statement.h"
#include "Target.h"

namespace tile::sim {

struct Variable {
  std::string_view name;
  Space space = Space::Generic;
  Type type;
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool isArray = false;
  /// Declared with `[]`.
  bool isUnsized = false;
  /// In global memory, once the module is loaded.
  uint64_t address = 0;
};

struct Function {
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  /// At the opening brace.
  std::optional<Cursor> body;
};

struct ModuleSymbols {
  Target target;
  std::map<std::string_view, Variable> variables;
  std::map<std::string_view, Function> functions;
};

/// Reads a declaration from its state space up to its initialiser.
Variable parseVariable(Cursor &cursor);

/// Fills in the code of `kernel`, and all that the code implies.
void decodeKernel(Kernel &kernel, const Function &function,
                  const ModuleSymbols &symbols);

/// Fills in a call of `printf` or of a failed `assert`, or returns false.
bool decodeSystemCall(std::string_view name,
                      const std::vector<Operand> &results,
                      const std::vector<Operand> &arguments, Kernel &kernel,
                      Instruction &call);

/// Allocates the module's global variables in `memory`, and decodes the kernel
/// `entry`, or all if that is empty. `module` gets to point to both.
std::vector<std::unique_ptr<Kernel>> parseModule(std::string_view text,
                                                 std::string_view entry,
                                                 GlobalMemory &memory,
                                                 Module &module);

} // namespace tile::sim

#endif // TILE_SIMULATOR_PARSER_H
