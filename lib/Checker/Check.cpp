//===- Check.cpp - What a program's results may be ------------------------===//

#include "TileDialect/Checker/Run.h"

#include "TileDialect/Harness/Support.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;
using harness::Expectation;
using harness::Result;

/// An element that changes when undefined memory holds these bytes, and not
/// zeros, may hold anything. They make NaN or -1, and large numbers of both
/// signs, in every type.
constexpr std::array<uint8_t, 3> kUndefinedBytes = {0xFF, 0x77, 0xF6};

/// More runs would hardly widen a bound. The first few are enough for most
/// results.
constexpr uint64_t kNoisyRuns = 32;
constexpr uint64_t kFirstNoisyRuns = 8;

Result<harness::Arguments>
tiles::runReference(Reference &reference, const harness::Arguments &initial,
                    uint8_t undefined, uint64_t noise) {
  Result<harness::Arguments> arguments = cloneArguments(initial);
  if (arguments && failed(reference.run(*arguments, undefined, noise)))
    return Error("the reference found a fault in the program");
  return arguments;
}

Result<std::vector<Expectation>>
tiles::findExpectations(Reference &reference, const harness::Arguments &initial,
                        std::optional<double> tolerance,
                        const harness::Arguments *results) {
  Result<harness::Arguments> exact = runReference(reference, initial);
  if (!exact)
    return exact.getError();
  std::vector<Expectation> expectations(initial.size());
  for (auto [expected, buffer, first] :
       llvm::zip(expectations, *exact, initial)) {
    expected.elements = buffer.pack();
    if (isFloat(buffer.getType()) && expected.elements != first.pack())
      expected.tolerance = tolerance.value_or(0);
  }
  // More runs only allow more.
  auto isEnough = [&] {
    return results &&
           llvm::none_of(llvm::zip(*results, expectations), [](auto pair) {
             return static_cast<bool>(std::apply(harness::compare, pair));
           });
  };
  bool isNoisy = !tolerance && reference.hasFreedom();
  auto addNoisyRuns = [&](uint64_t first, uint64_t last) {
    for (uint64_t seed = first; isNoisy && seed <= last && !isEnough(); ++seed)
      // Noise can lead a program astray, which says nothing about a kernel.
      if (auto noisy = runReference(reference, initial, 0, seed))
        for (auto [expected, buffer] : llvm::zip(expectations, *noisy))
          expected.allowDifferences(buffer);
  };

  if (isNoisy && !isEnough())
    for (auto [expected, first] : llvm::zip(expectations, initial))
      expected.allowLastBit(first);
  addNoisyRuns(1, kFirstNoisyRuns);
  if (isEnough())
    return expectations;
  for (uint8_t undefined : kUndefinedBytes) {
    auto other = runReference(reference, initial, undefined);
    if (!other)
      return other.getError();
    for (auto [expected, buffer] : llvm::zip(expectations, *other))
      expected.excuseDifferences(buffer);
  }
  addNoisyRuns(kFirstNoisyRuns + 1, kNoisyRuns);
  return expectations;
}

std::string tiles::summarizeCheck(const Outcome &outcome) {
  int64_t elements = 0;
  int64_t undefined = 0;
  int64_t unbounded = 0;
  std::string margin = "exactly";
  for (auto [parameter, buffer, expected] :
       llvm::zip(outcome.parameters, outcome.results, outcome.expectations)) {
    elements += parameter.isMemRef ? buffer.getLayout().getNumElements() : 0;
    undefined += llvm::count(expected.undefined, 1);
    unbounded += expected.countUnbounded();
    if (expected.tolerance > 0)
      margin = "within " + harness::formatNumber(expected.tolerance, 2);
    if (!expected.bounds.empty())
      margin = "within their rounding errors";
  }
  std::string text = llvm::formatv(
      "{0}: {1}{2:N} elements match the reference {3}", outcome.entry,
      outcome.launches.total ? "" : "no kernel ran; ",
      elements - undefined - unbounded, margin);
  if (undefined)
    text += llvm::formatv("; the program leaves {0:N} undefined", undefined);
  if (unbounded)
    text += llvm::formatv(
        "; rounding decides whether {0:N} are finite, so they are left out",
        unbounded);
  return text;
}
