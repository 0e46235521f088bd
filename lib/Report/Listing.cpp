//===- Listing.cpp - The source, and what was said of each line -----------===//

#include "Listing.h"

#include "TileDialect/IR/Remarks.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tiles;
namespace json = llvm::json;

/// Weights can make one line gigabytes long.
constexpr size_t kMaxLineBytes = 1000;
constexpr int64_t kMaxPrintedElements = 16;

static std::string makePrintable(StringRef text) {
  std::string shown = text.take_front(kMaxLineBytes).rtrim('\r').str();
  if (text.size() > kMaxLineBytes)
    shown += " …";
  // A browser would drop the one, and end a line at the other.
  llvm::replace(shown, '\0', ' ');
  llvm::replace(shown, '\r', ' ');
  return json::isUTF8(shown) ? shown : json::fixUTF8(shown);
}

static bool namesOtherPlaces(ModuleOp program, StringRef file) {
  return program
      ->walk([&](Operation *op) {
        auto place = dyn_cast<FileLineColLoc>(op->getLoc());
        return WalkResult(success(place && place.getFilename() == file));
      })
      .wasInterrupted();
}

static std::string summarize(Operation *op) {
  if (auto function = op->getParentOfType<FunctionOpInterface>();
      function && isa<LaunchOp>(op))
    return makePrintable(("launch in @" + function.getName()).str());
  llvm::SetVector<StringRef> names;
  if (isa<linalg::GenericOp, linalg::MapOp, linalg::ReduceOp>(op))
    for (Operation &inner : op->getRegion(0).front().without_terminator())
      names.insert(inner.getName().stripDialect());
  return names.empty() ? op->getName().stripDialect().str()
                       : llvm::join(names, " ");
}

Listing::Listing(ModuleOp program, llvm::MemoryBufferRef input)
    : file(input.getBufferIdentifier()),
      isPrinted(isBytecode(input) || namesOtherPlaces(program, file)) {
  AsmState::LocationMap printedAt;
  if (isPrinted) {
    llvm::raw_string_ostream stream(text);
    AsmState printer(program,
                     OpPrintingFlags()
                         .assumeVerified()
                         .elideLargeElementsAttrs(kMaxPrintedElements)
                         .elideLargeResourceString(kMaxLineBytes),
                     &printedAt);
    program->print(stream, printer);
  }
  StringRef all = isPrinted ? text : input.getBuffer();
  all.consume_back("\n");
  all.split(lines, '\n');

  program->walk<WalkOrder::PreOrder>([&](Operation *op) {
    unsigned line = isPrinted ? printedAt.lookup(op).first
                              : cast<FileLineColLoc>(op->getLoc()).getLine();
    // MLIR prints no line for the body of a named op, or for a bare terminator.
    if (!line)
      return;
    op->setLoc(
        OpaqueLoc::get(origins.size(), TypeID::get<Listing>(), op->getLoc()));
    origins.push_back({line, op->getName(), summarize(op)});
  });
}

const Listing::Origin *Listing::find(Location loc) const {
  auto own = loc->findInstanceOf<OpaqueLoc>();
  return own ? &origins[own.getUnderlyingLocation()] : nullptr;
}

unsigned Listing::getLine(Location loc) const {
  if (const Origin *origin = find(loc))
    return origin->line;
  auto place = loc->findInstanceOf<FileLineColLoc>();
  return place && !isPrinted ? place.getLine() : 0;
}

StringRef Listing::getValueName(unsigned line) const {
  StringRef start = line && line <= lines.size() ? lines[line - 1].ltrim() : "";
  return start.starts_with("%") ? start.take_while([](char c) {
    return llvm::isAlnum(c) || StringRef("%$._-").contains(c);
  })
                                : "";
}

void Listing::record(Diagnostic &said) {
  Rank rank = Rank::Warning;
  if (std::optional<RemarkKind> kind = getRemarkKind(said))
    rank = kind->isSlow                       ? Rank::Slow
           : kind->verdict == Verdict::Missed ? Rank::Missed
           : kind->verdict == Verdict::Passed ? Rank::Choice
                                              : Rank::Fact;
  unsigned line = getLine(said.getLocation());
  notes[line <= lines.size() ? line : 0].insert({rank, said.str()});
}

void Listing::describe(json::Object &page) const {
  auto describeNote = [](const Note &note, unsigned line) {
    constexpr std::array kNames = {"warning", "slow", "missed", "choice",
                                   "fact"};
    return json::Object{{"rank", kNames[llvm::to_underlying(note.rank)]},
                        {"text", makePrintable(note.text)},
                        {"line", line ? json::Value(line) : nullptr}};
  };
  json::Array troubles;
  for (Rank rank : {Rank::Warning, Rank::Slow, Rank::Missed})
    for (const auto &[line, here] : notes)
      for (const Note &note : here)
        if (note.rank == rank)
          troubles.push_back(describeNote(note, line));

  json::Array listed;
  for (auto [index, code] : llvm::enumerate(lines)) {
    json::Array said;
    if (auto here = notes.find(index + 1); here != notes.end())
      for (const Note &note : here->second)
        said.push_back(describeNote(note, index + 1));
    listed.push_back(json::Object{{"line", index + 1},
                                  {"code", makePrintable(code)},
                                  {"notes", std::move(said)}});
  }
  page["file"] = makePrintable(file);
  page["isPrinted"] = isPrinted;
  page["lines"] = std::move(listed);
  page["troubles"] = std::move(troubles);
}
