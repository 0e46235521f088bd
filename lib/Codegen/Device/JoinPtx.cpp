//===- JoinPtx.cpp - One file of PTX from several -------------------------===//

#include "JoinPtx.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

/// Takes `directive` and the number of a source file off the front of a line.
static std::optional<unsigned> takeFileNumber(StringRef &line,
                                              StringRef directive) {
  StringRef rest = line;
  unsigned number = 0;
  if (!rest.consume_front(directive) || rest.consumeInteger(10, number))
    return std::nullopt;
  line = rest;
  return number;
}

std::string tiles::joinPtx(ArrayRef<std::string> parts) {
  constexpr StringLiteral kFile = "\t.file\t", kLine = "\t.loc\t";
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::StringSet<> declared;
  // Each part has numbered its source files for itself.
  llvm::MapVector<StringRef, unsigned> files;
  for (StringRef part : parts) {
    if (!text.empty())
      part = part.split(".address_size").second.split('\n').second;
    DenseMap<unsigned, unsigned> renumbered;
    for (StringRef line : llvm::split(part, '\n'))
      if (std::optional<unsigned> own = takeFileNumber(line, kFile))
        renumbered[*own] =
            files.try_emplace(line, files.size() + 1).first->second;
    for (StringRef line : llvm::split(part.rtrim(), '\n')) {
      if (std::optional<unsigned> own = takeFileNumber(line, kLine))
        out << kLine << renumbered.lookup(*own);
      else if (line.starts_with(kFile) ||
               line.starts_with("\t.section\t.debug_macinfo") ||
               (line.starts_with(".extern") && !declared.insert(line).second))
        continue;
      out << line << '\n';
    }
  }
  for (auto [name, number] : files)
    out << kFile << number << name << '\n';
  return text;
}
