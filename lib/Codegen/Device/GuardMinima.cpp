//===- GuardMinima.cpp - Keeping ptxas from losing a minus sign -----------===//

#include "GuardMinima.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace {
struct Instruction {
  explicit Instruction(StringRef text) {
    text = text.ltrim("{} \t");
    if (text.starts_with("@"))
      text = llvm::getToken(text).second;
    auto [name, operands] = llvm::getToken(text);
    opcode = name;
    operands = operands.ltrim();
    auto [first, rest] = operands.split(operands.starts_with("{") ? '}' : ',');
    llvm::SplitString(first, results, "{, ");
    llvm::SplitString(rest, sources, "{}, ");
  }

  bool is(ArrayRef<StringRef> names) const {
    return llvm::is_contained(names, opcode.split('.').first);
  }

  StringRef opcode;
  SmallVector<StringRef, 2> results, sources;
};

using Registers = llvm::SetVector<StringRef>;
} // namespace

/// Those that hold a sum with a negated term, and may change from trip to trip.
static Registers findDifferences(StringRef ptx) {
  std::vector<Instruction> instructions;
  for (StringRef line : llvm::split(ptx, '\n'))
    for (StringRef statement : llvm::split(line.split("//").first, ';'))
      instructions.emplace_back(statement);

  // LLVM writes a register twice only where paths meet.
  Registers written, varying, negated;
  DenseMap<StringRef, SmallVector<const Instruction *, 2>> readers;
  for (const Instruction &instruction : instructions) {
    for (StringRef result : instruction.results)
      if (result.starts_with("%") && !written.insert(result))
        varying.insert(result);
    for (StringRef source : instruction.sources)
      readers[source].push_back(&instruction);
    if (instruction.is({"sub", "neg"}))
      negated.insert_range(instruction.results);
  }
  auto spread = [&](Registers &found, auto passes) {
    for (size_t next = 0; next < found.size(); ++next)
      for (const Instruction *reader : readers.lookup(found[next]))
        if (passes(*reader))
          found.insert_range(reader->results);
  };
  spread(varying, [](const Instruction &reader) { return !reader.is({"ld"}); });
  spread(negated, [](const Instruction &reader) {
    return reader.is({"add", "cvt", "mov"});
  });
  negated.remove_if([&](StringRef name) { return !varying.contains(name); });
  return negated;
}

static bool isFused(const Instruction &instruction) {
  return instruction.is({"min", "max"}) &&
         (instruction.opcode.ends_with(".s32") ||
          instruction.opcode.ends_with(".u32"));
}

std::string tiles::guardMinima(StringRef ptx) {
  std::optional<Registers> differences;
  std::string text;
  for (StringRef line : llvm::split(ptx.rtrim(), '\n')) {
    Instruction instruction(line.split(';').first);
    if (isFused(instruction) && !differences)
      differences = findDifferences(ptx);
    auto isDifference = [&](StringRef name) {
      return differences->contains(name);
    };
    if (!isFused(instruction) ||
        llvm::none_of(instruction.sources, isDifference)) {
      text.append(line).push_back('\n');
      continue;
    }
    // Blocks are numbered along x alone.
    text += "\t{\n\t.reg .b32 \t%zero, %kept0, %kept1;\n"
            "\tmov.u32 \t%zero, %ctaid.z;\n";
    std::string operands;
    for (auto [index, source] : llvm::enumerate(instruction.sources)) {
      std::string kept = "%kept" + std::to_string(index);
      if (isDifference(source))
        text += llvm::formatv("\txor.b32 \t{0}, {1}, %zero;\n", kept, source);
      operands += ", " + (isDifference(source) ? kept : source.str());
    }
    text += llvm::formatv("\t{0} \t{1}{2};\n", instruction.opcode,
                          instruction.results[0], operands);
    text += "\t}\n";
  }
  return text;
}
