//===- tile-corrupt.cpp - Tests --check, both ways ------------------------===//
//
// A program's own results must pass. Then each is spoilt in several ways, and
// must fail, against the widest bounds that --check would ever allow.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Checker/Run.h"
#include "llvm/Support/InitLLVM.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tiles;
using harness::Buffer;
using harness::Error;
using harness::Expectation;

/// A few roundings of bf16, and a few more for a single element.
constexpr double kScaleFactor = 1 + 1.0 / 32;
constexpr double kRowFactor = 1 + 1.0 / 16;
constexpr double kElementFactor = 1 + 1.0 / 4;

using Elements = SmallVector<char *, 0>;

namespace {
/// Spoils one result, a part at a time.
class Corrupter {
public:
  Corrupter(const Buffer &result, const Expectation &expected)
      : result(result), expected(expected), type(result.getType()) {}

  /// Gives the names of the faults that pass.
  SmallVector<StringRef> run();

private:
  double getSize(const char *element) const {
    return std::fabs(readNumber(type, element));
  }
  /// Those that a factor changes, smallest first.
  Elements sortBySize(ArrayRef<char *> elements) const;
  void spoil(StringRef name, ArrayRef<char *> elements, double factor,
             double term = 0);

  const Buffer &result;
  const Expectation &expected;
  harness::Element type;
  SmallVector<StringRef> missed;
};
} // namespace

Elements Corrupter::sortBySize(ArrayRef<char *> elements) const {
  Elements sorted = llvm::filter_to_vector<0>(elements, [&](char *element) {
    return std::isfinite(getSize(element)) && getSize(element) > 0;
  });
  llvm::sort(sorted, [&](char *a, char *b) { return getSize(a) < getSize(b); });
  return sorted;
}

void Corrupter::spoil(StringRef name, ArrayRef<char *> elements, double factor,
                      double term) {
  auto values = llvm::map_to_vector(
      elements, [&](char *element) { return readNumber(type, element); });
  for (auto [element, value] : llvm::zip(elements, values))
    writeFloat(type, element, value * factor + term);
  if (!compare(result, expected))
    missed.push_back(name);
  for (auto [element, value] : llvm::zip(elements, values))
    writeFloat(type, element, value);
}

SmallVector<StringRef> Corrupter::run() {
  Elements all;
  result.forEach([&](char *element) { all.push_back(element); });
  Elements sorted = sortBySize(all);
  if (sorted.empty())
    return {"nothing: it has no finite element but zeros"};
  // Masks and outliers keep their values, so they can give nothing away.
  ArrayRef<char *> small = ArrayRef(sorted).take_front(sorted.size() / 2 + 1);
  spoil("a scale factor", small, kScaleFactor);
  // One that is near zero by cancellation may rightly be off by more.
  spoil("a small element", sorted[sorted.size() * 2 / 5], kElementFactor);
  spoil("the largest element", sorted.back(), kElementFactor);
  auto *zero = llvm::find_if(all, [&](char *each) { return !getSize(each); });
  if (zero != all.end())
    spoil("a zero", *zero, 1, getSize(sorted[sorted.size() / 2]));

  const harness::Shape &sizes = result.getLayout().sizes;
  size_t width = sizes.empty() ? 1 : sizes.back();
  Elements quietest;
  for (size_t start = 0; start < all.size(); start += width)
    if (Elements row = sortBySize(ArrayRef(all).slice(start, width));
        quietest.empty() ||
        (!row.empty() && getSize(row.back()) < getSize(quietest.back())))
      quietest = std::move(row);
  spoil("the row of the smallest elements", quietest, kRowFactor);
  return missed;
}

static Error corrupt(const Outcome &outcome) {
  std::string missed;
  bool hasResult = false;
  for (auto [index, result] : llvm::enumerate(outcome.results)) {
    if (!isFloat(result.getType()) ||
        result.pack() == outcome.initial[index].pack())
      continue;
    hasResult = true;
    for (StringRef name : Corrupter(result, outcome.expectations[index]).run())
      missed += "\n  " + describeArgument(outcome.parameters, index) + ": " +
                name.str();
  }
  if (!hasResult)
    return Error("the program writes no floats");
  return missed.empty() ? Error() : Error("--check misses these" + missed);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  harness::CommandLine commandLine("tile-corrupt", "FILE.mlir",
                                   "Checks that a program's results pass "
                                   "--check, and that wrong ones fail.");
  RunOptions options;
  options.check = options.expectsAnyDevice = true;
  options.addTo(commandLine);
  uint64_t seeds = 1;
  commandLine.addNumber("--seeds", "The number of seeds, from --seed on", seeds,
                        1);
  auto test = [&](ModuleOp program) {
    for (; seeds; --seeds, ++options.call.recipe.seed) {
      harness::Result<Outcome> outcome = runProgram(program, options);
      if (Error error = outcome ? corrupt(*outcome) : outcome.getError())
        return Error("with seed " + std::to_string(options.call.recipe.seed) +
                     ", " + error.getMessage());
      llvm::outs() << summarizeCheck(*outcome) << "\n";
    }
    return Error();
  };
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    return withProgram(path, test);
  });
}
