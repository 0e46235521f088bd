//===- Statement.h - One instruction, while it is decoded -------*- C++ -*-===//
//
// A decoder takes the modifiers and operands that it understands. Whatever it
// leaves makes the statement an error, so nothing is ignored by accident.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_SIMULATOR_STATEMENT_H
#define TILE_SIMULATOR_STATEMENT_H

#include "Lexer.h"
#include "Memory.h"
#include "Numbers.h"

#include <initializer_list>

namespace tile::sim {

/// What a register holds for one lane.
using Word = uint64_t;

struct Operand {
  enum Kind {
    Register,
    Immediate,
    /// A special register, or the address of a variable.
    Symbol,
    /// `_`
    Sink,
    /// `[base + offset]` or `[base, {coordinates}]`
    Memory,
    /// `{a, b}`
    Vector,
    /// `a|b`
    Pair
  };

  Kind kind = Sink;
  Reg reg = kNoReg;
  unsigned bits = 64;
  bool isNegated = false;
  /// A special register that changes as the kernel runs.
  bool isTime = false;
  Literal literal;
  Space space = Space::Generic;
  Preset::Base base = nullptr;
  uint64_t offset = 0;
  std::vector<Operand> parts;
};

/// Numbers the registers of a kernel.
class RegisterPool {
public:
  explicit RegisterPool(Kernel &kernel) : kernel(kernel) {}

  Reg create() { return kernel.numRegisters++; }
  Reg getPreset(Preset::Base base, uint64_t addend);
  /// The flag that `add.cc` and its kin pass on.
  Reg getCarry() { return carry == kNoReg ? carry = create() : carry; }

private:
  Kernel &kernel;
  std::map<std::pair<Preset::Base, uint64_t>, Reg> presets;
  Reg carry = kNoReg;
};

/// A predicate operand, which may be written `!p`.
struct Condition {
  Reg reg;
  bool isNegated;

  bool get(Warp &warp, unsigned lane) const {
    return bool(warp[reg][lane] & 1) != isNegated;
  }
};

class Statement {
public:
  Statement(Kernel &kernel, RegisterPool &pool, Instruction &instruction,
            std::string_view opcode, std::vector<Operand> operands);

  /// Fills in the instruction, or rejects the statement.
  void decode();

  using Names = std::initializer_list<std::string_view>;
  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  /// Returns the position in `choices` of the modifier that is present.
  std::optional<unsigned> takeOneOf(Names choices);
  unsigned expectOneOf(Names choices);
  /// Drops modifiers that make no difference here, such as cache hints.
  void ignore(Names modifiers);
  /// Takes `.sync.aligned`, which makes the lanes of a warp meet first.
  void takeWholeWarp();
  /// Takes `.relaxed` or its opposites, and the scope.
  Ordering takeOrdering();
  /// Takes the memory order and the scope of an access or a fence. With no
  /// order it is `fallback`.
  Semantics takeSemantics(Semantics fallback);
  /// Whether its scope is wider than a block.
  bool takeWideScope();
  /// Takes `.L2::cache_hint`, and the last operand with it.
  void ignoreCacheHint();
  /// Takes the first modifier that names a type.
  Type takeType();
  /// Takes the first modifier that names a state space.
  Space takeSpace();
  std::optional<Rounding> takeRounding();
  std::optional<Reduction> takeReduction();
  /// Takes a modifier such as `m64n8k16`.
  std::array<unsigned, 3> takeShape();
  /// Whether the last type among the modifiers is a floating-point one.
  bool isFloat() const;

  // Operands are taken from left to right.
  bool hasOperand() const { return position < operands.size(); }
  size_t countOperands() const { return operands.size() - position; }
  bool nextIs(Operand::Kind kind) const;
  bool nextIsPredicate() const {
    return nextIs(Operand::Register) && operands[position].bits == 1;
  }
  Reg def();
  /// `a` or `a|b`. A missing `b` is `kNoReg`.
  std::pair<Reg, Reg> defPair();
  /// A vector, or one register as a vector of one. `size` 0 accepts any.
  std::vector<Reg> defVector(size_t size = 0);
  Reg use(Type type);
  Condition useCondition();
  std::vector<Reg> useVector(Type type, size_t size = 0);
  /// Takes a `.b128` as its two halves.
  std::vector<Reg> defHalves();
  std::vector<Reg> useHalves();
  uint64_t useImmediate();
  Address useAddress(Space space);
  /// `[map, {coordinates}]`
  std::pair<Address, std::vector<Reg>> useTensor(size_t rank);
  Reg getConstant(uint64_t value);
  Reg getCarry() { return pool.getCarry(); }

  /// Makes the instruction compute `function` of the inputs, lane by lane.
  template <typename Function, typename... Inputs>
  void map(Function function, Reg result, Inputs... inputs) {
    instruction.run = [=](Warp &warp, LaneMask lanes) {
      mapLanes(function, lanes, warp[result], warp[inputs]...);
    };
  }

  [[noreturn]] void fail(std::string message) const;
  [[noreturn]] void failUnknown() const;

  Kernel &kernel;
  Instruction &instruction;

private:
  template <typename Function, typename... Inputs>
  static void mapLanes(Function function, LaneMask lanes, uint64_t *result,
                       const Inputs *...inputs) {
    if (lanes != kAllLanes)
      return forEachLane(lanes, [&](unsigned lane) {
        result[lane] = function(inputs[lane]...);
      });
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      result[lane] = function(inputs[lane]...);
  }

  const Operand &next();
  Reg def(const Operand &operand);
  Reg use(const Operand &operand, Type type);
  std::vector<Reg> useVector(const Operand &operand, Type type, size_t size);
  Address useAddress(const Operand &operand, Space space);

  RegisterPool &pool;
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;
  /// To be set each time before the instruction runs.
  std::vector<Preset> times;
  size_t position = 0;
};

/// The bits of a literal that stands where a value of `type` is wanted.
uint64_t convertLiteral(Literal literal, Type type);

/// Maps the start of an opcode to its decoder. The longest match wins.
using Decoder = void (*)(Statement &);
using DecoderTable = std::map<std::string_view, Decoder>;

void addIntegerDecoders(DecoderTable &table);
/// These are tried first when the statement's type is a floating-point one.
void addFloatDecoders(DecoderTable &table);
void addComparisonDecoders(DecoderTable &table);
void addConversionDecoders(DecoderTable &table);
void addMovementDecoders(DecoderTable &table);
void addAccessDecoders(DecoderTable &table);
void addWarpDecoders(DecoderTable &table);
void addBarrierDecoders(DecoderTable &table);
void addMBarrierDecoders(DecoderTable &table);
void addAsyncCopyDecoders(DecoderTable &table);
void addTensorCopyDecoders(DecoderTable &table);
void addMatrixDecoders(DecoderTable &table);
void addWmmaDecoders(DecoderTable &table);
void addWgmmaDecoders(DecoderTable &table);
void addTensorMapDecoders(DecoderTable &table);
void addTcgenDecoders(DecoderTable &table);
void addTcgenProductDecoders(DecoderTable &table);

} // namespace tile::sim

#endif // TILE_SIMULATOR_STATEMENT_H
