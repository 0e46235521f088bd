//===- Statement.cpp - One instruction, while it is decoded ---------------===//

#include "Statement.h"

#include <algorithm>
#include <cstdio>
#include <utility>

using namespace tile::sim;

Reg RegisterPool::getPreset(Preset::Base base, uint64_t addend) {
  auto [entry, isNew] = presets.try_emplace({base, addend});
  if (isNew) {
    entry->second = create();
    kernel.presets.push_back({entry->second, base, addend});
  }
  return entry->second;
}

static std::vector<std::string_view> splitAtDots(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t start = 0; start <= text.size();) {
    size_t end = std::min(text.find('.', start), text.size());
    words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

Statement::Statement(Kernel &kernel, RegisterPool &pool,
                     Instruction &instruction, std::string_view opcode,
                     std::vector<Operand> operands)
    : kernel(kernel), instruction(instruction), pool(pool), opcode(opcode),
      operands(std::move(operands)) {
  modifiers = splitAtDots(opcode);
}

using Adder = void (*)(DecoderTable &);
static DecoderTable buildTable(std::initializer_list<Adder> adders) {
  DecoderTable table;
  for (Adder add : adders)
    add(table);
  return table;
}

static const DecoderTable::value_type *findDecoder(const DecoderTable &table,
                                                   std::string_view opcode) {
  while (true) {
    if (auto found = table.find(opcode); found != table.end())
      return &*found;
    size_t dot = opcode.rfind('.');
    if (dot == opcode.npos)
      return nullptr;
    opcode = opcode.substr(0, dot);
  }
}

/// ptxas takes modifiers in any order, and CUB writes `vote.ballot.sync`.
static const DecoderTable::value_type *
findReordered(const DecoderTable &table,
              const std::vector<std::string_view> &words) {
  for (const auto &entry : table) {
    std::vector<std::string_view> needed = splitAtDots(entry.first);
    if (needed[0] == words[0] &&
        std::all_of(needed.begin(), needed.end(), [&](std::string_view word) {
          return std::count(words.begin(), words.end(), word);
        }))
      return &entry;
  }
  return nullptr;
}

void Statement::decode() {
  static const DecoderTable floats = buildTable({addFloatDecoders});
  static const DecoderTable others = buildTable(
      {addIntegerDecoders, addComparisonDecoders, addConversionDecoders,
       addMovementDecoders, addWarpDecoders, addBarrierDecoders,
       addMBarrierDecoders, addAsyncCopyDecoders, addTensorCopyDecoders,
       addMatrixDecoders, addWgmmaDecoders, addAccessDecoders, addWmmaDecoders,
       addTensorMapDecoders, addTcgenDecoders, addTcgenProductDecoders});

  const auto *entry = isFloat() ? findDecoder(floats, opcode) : nullptr;
  entry = entry ? entry : findDecoder(others, opcode);
  entry = entry ? entry : findReordered(others, modifiers);
  if (!entry)
    failUnknown();
  auto [name, decoder] = *entry;
  instruction.name = name;
  for (std::string_view word : splitAtDots(name))
    take(word);
  decoder(*this);
  if (!modifiers.empty())
    failUnknown();
  if (hasOperand())
    fail("has too many operands");
  if (times.empty() || !instruction.run)
    return;
  instruction.run = [run = instruction.run, times = times](Warp &warp,
                                                           LaneMask lanes) {
    for (const Preset &time : times)
      std::fill_n(warp[time.reg], kWarpSize, time.base(warp, 0));
    run(warp, lanes);
  };
}

void Statement::fail(std::string message) const {
  rejectPtx(instruction.ptxLine, concat("'", opcode, "' ", message));
}

void Statement::failUnknown() const {
  rejectPtx(
      instruction.ptxLine,
      concat("the simulator does not know the instruction '", opcode, "'"));
}

//===----------------------------------------------------------------------===//
// Modifiers
//===----------------------------------------------------------------------===//

bool Statement::has(std::string_view modifier) const {
  return std::count(modifiers.begin(), modifiers.end(), modifier);
}

bool Statement::take(std::string_view modifier) {
  return takeOneOf({modifier}).has_value();
}

std::optional<unsigned> Statement::takeOneOf(Names choices) {
  for (auto it = modifiers.begin(); it != modifiers.end(); ++it) {
    auto choice = std::find(choices.begin(), choices.end(), *it);
    if (choice != choices.end()) {
      modifiers.erase(it);
      return choice - choices.begin();
    }
  }
  return std::nullopt;
}

unsigned Statement::expectOneOf(Names choices) {
  if (std::optional<unsigned> choice = takeOneOf(choices))
    return *choice;
  failUnknown();
}

void Statement::ignore(Names names) {
  while (takeOneOf(names))
    ;
}

void Statement::takeWholeWarp() {
  expectOneOf({"sync"});
  expectOneOf({"aligned"});
  instruction.flow = Instruction::Flow::Together;
}

Ordering Statement::takeOrdering() {
  takeOneOf({"cta", "cluster", "gpu", "sys"});
  return takeOneOf({"relaxed", "release", "acquire", "acq_rel"}) == 0u
             ? Ordering::Relaxed
             : Ordering::Release;
}

Semantics Statement::takeSemantics(Semantics fallback) {
  enum { Relaxed, Volatile, Acquire, Release, AcquireRelease, Sequential };
  Semantics semantics = fallback;
  if (std::optional<unsigned> order = takeOneOf(
          {"relaxed", "volatile", "acquire", "release", "acq_rel", "sc"}))
    semantics = {Scope::Gpu, *order == Acquire || *order >= AcquireRelease,
                 *order >= Release};
  if (std::optional<unsigned> scope =
          takeOneOf({"cta", "cluster", "gpu", "sys", "gl"}))
    semantics.scope = std::min(Scope(*scope + 1), Scope::Gpu);
  if (semantics.releases && semantics.scope > Scope::Block)
    kernel.channels.insert(Channel::PlainPublished);
  kernel.ordersClusters |= semantics.acquires && semantics.scope == Scope::Gpu;
  return semantics;
}

bool Statement::takeWideScope() {
  if (!takeOneOf({"cluster", "gpu", "sys"}))
    return false;
  kernel.channels.insert(Channel::PlainPublished);
  return true;
}

void Statement::ignoreCacheHint() {
  if (take("L2::cache_hint") && hasOperand())
    operands.pop_back();
}

Type Statement::takeType() {
  for (auto it = modifiers.begin(); it != modifiers.end(); ++it) {
    // Few instructions have `.b128`, and they take it by name.
    if (std::optional<Type> type = Type::parse(*it); type && type->bits <= 64) {
      modifiers.erase(it);
      return *type;
    }
  }
  failUnknown();
}

bool Statement::isFloat() const {
  for (auto it = modifiers.rbegin(); it != modifiers.rend(); ++it)
    if (std::optional<Type> type = Type::parse(*it))
      return type->isFloat();
  return false;
}

Space Statement::takeSpace() {
  static constexpr Space spaces[] = {
      Space::Global,    Space::Global,        Space::Shared,
      Space::Shared,    Space::ClusterShared, Space::Local,
      Space::Parameter, Space::Parameter,     Space::Parameter};
  std::optional<unsigned> choice =
      takeOneOf({"global", "const", "shared", "shared::cta", "shared::cluster",
                 "local", "param", "param::entry", "param::func"});
  return choice ? spaces[*choice] : Space::Generic;
}

std::optional<Rounding> Statement::takeRounding() {
  if (auto choice = takeOneOf({"rn", "rna", "rz", "rm", "rp"}))
    return Rounding(*choice);
  return std::nullopt;
}

std::optional<Reduction> Statement::takeReduction() {
  if (auto choice = takeOneOf(
          {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch"}))
    return Reduction(*choice);
  return std::nullopt;
}

std::array<unsigned, 3> Statement::takeShape() {
  for (std::string_view modifier : modifiers) {
    unsigned m, n, k;
    char rest;
    if (std::sscanf(std::string(modifier).c_str(), "m%4un%4uk%4u%c", &m, &n, &k,
                    &rest) == 3) {
      take(modifier);
      return {m, n, k};
    }
  }
  failUnknown();
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

uint64_t tile::sim::convertLiteral(Literal literal, Type type) {
  if (literal.kind == Literal::F64Bits && type.kind == Type::F32)
    return encodeFloat(bitCast<double>(literal.bits), type);
  if (literal.kind == Literal::F32Bits && type.kind == Type::F64)
    return encodeFloat(decodeFloat(literal.bits, kF32), type);
  return type.kind == Type::Predicate ? literal.bits != 0 : literal.bits;
}

const Operand &Statement::next() {
  if (!hasOperand())
    fail("has too few operands");
  return operands[position++];
}

bool Statement::nextIs(Operand::Kind kind) const {
  return hasOperand() && operands[position].kind == kind;
}

Reg Statement::getConstant(uint64_t value) {
  return pool.getPreset(nullptr, value);
}

Reg Statement::def(const Operand &operand) {
  if (operand.kind == Operand::Sink)
    return pool.create();
  if (operand.kind == Operand::Vector && operand.parts.size() == 1)
    return def(operand.parts[0]);
  if (operand.kind != Operand::Register || operand.isNegated)
    fail(concat("needs a register as operand ", position));
  instruction.writes.push_back(operand.reg);
  return operand.reg;
}

Reg Statement::def() { return def(next()); }

std::pair<Reg, Reg> Statement::defPair() {
  const Operand &operand = next();
  if (operand.kind != Operand::Pair)
    return {def(operand), kNoReg};
  return {def(operand.parts[0]), def(operand.parts[1])};
}

std::vector<Reg> Statement::defVector(size_t size) {
  const Operand &operand = next();
  std::vector<Reg> regs;
  if (operand.kind != Operand::Vector)
    regs.push_back(def(operand));
  else
    for (const Operand &part : operand.parts)
      regs.push_back(def(part));
  if (size && regs.size() != size)
    fail(concat("needs ", size, " registers as operand ", position));
  return regs;
}

Reg Statement::use(const Operand &operand, Type type) {
  if (operand.kind == Operand::Immediate)
    return getConstant(convertLiteral(operand.literal, type));
  if (operand.isTime)
    return times.emplace_back(Preset{pool.create(), operand.base, 0}).reg;
  if (operand.kind == Operand::Symbol)
    return pool.getPreset(operand.base, operand.offset);
  if (operand.kind == Operand::Vector && operand.parts.size() == 1)
    return use(operand.parts[0], type);
  if (operand.kind != Operand::Register || operand.isNegated)
    fail(concat("needs a register or a number as operand ", position));
  if (operand.bits < type.bits * type.count)
    fail(concat("needs a register of ", type.bits * type.count,
                " bits as operand ", position));
  instruction.reads.push_back(operand.reg);
  return operand.reg;
}

Reg Statement::use(Type type) { return use(next(), type); }

Condition Statement::useCondition() {
  Operand operand = next();
  bool isNegated = std::exchange(operand.isNegated, false);
  return {use(operand, kPredicate), isNegated};
}

std::vector<Reg> Statement::useVector(const Operand &operand, Type type,
                                      size_t size) {
  std::vector<Reg> regs;
  if (operand.kind != Operand::Vector)
    regs.push_back(use(operand, type));
  else
    for (const Operand &part : operand.parts)
      regs.push_back(use(part, type));
  if (size && regs.size() != size)
    fail(concat("needs ", size, " values as operand ", position));
  return regs;
}

std::vector<Reg> Statement::useVector(Type type, size_t size) {
  return useVector(next(), type, size);
}

std::vector<Reg> Statement::defHalves() {
  if (!nextIs(Operand::Register) || operands[position].bits != 128)
    fail(concat("needs a register of 128 bits as operand ", position + 1));
  Reg low = def();
  instruction.writes.push_back(low + 1);
  return {low, low + 1};
}

std::vector<Reg> Statement::useHalves() {
  if (!nextIs(Operand::Register))
    fail(concat("needs a register of 128 bits as operand ", position + 1));
  Reg low = use({Type::Bits, 128});
  instruction.reads.push_back(low + 1);
  return {low, low + 1};
}

uint64_t Statement::useImmediate() {
  const Operand &operand = next();
  if (operand.kind != Operand::Immediate ||
      operand.literal.kind != Literal::Integer)
    fail(concat("needs an integer as operand ", position));
  return operand.literal.bits;
}

Address Statement::useAddress(const Operand &operand, Space space) {
  const Operand &base = operand.parts[0];
  // A variable knows its space, and a call's parameters lie in local memory.
  if (base.kind == Operand::Symbol &&
      (space == Space::Generic || space == Space::Parameter))
    space = base.space;
  uint64_t mask = ~uint64_t(0) >> (64 - std::min(base.bits, 64u));
  return {space, use(base, kU32), mask, operand.offset};
}

Address Statement::useAddress(Space space) {
  const Operand &operand = next();
  if (operand.kind != Operand::Memory || operand.parts.size() != 1)
    fail(concat("needs an address as operand ", position));
  return useAddress(operand, space);
}

std::pair<Address, std::vector<Reg>> Statement::useTensor(size_t rank) {
  const Operand &operand = next();
  if (operand.kind != Operand::Memory || operand.parts.size() != 2)
    fail(concat("needs a tensor map and coordinates as operand ", position));
  return {useAddress(operand, Space::Generic),
          useVector(operand.parts[1], kS32, rank)};
}
