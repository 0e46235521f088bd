//===- FitCostModel.cpp - Fits the cost model's rates to timings ----------===//
//
// It minimises the errors in the logarithms of the times, by damped
// Gauss-Newton steps. What matters is which tiling of a shape looks best, so
// fast tilings weigh most, and an error that all of a shape's share weighs
// little. Every fourth shape is left out, to judge the result by.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Planning/CostModel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

#include <cmath>
#include <sstream>

using namespace llvm;
using namespace mlir::tiles;

using Vector = std::vector<double>;

namespace {
struct Shape {
  GemmProblem problem;
  GpuTarget target;
  std::vector<GemmTiling> tilings;
  Vector times;
};

struct Rate {
  StringRef name;
  double GemmRates::*member;
};
} // namespace

static const Rate kRates[] = {
#define TILE_GEMM_RATE(name, value) {#name, &GemmRates::name},
#include "TileDialect/Planning/GemmRates.def"
};
constexpr size_t kRateCount = std::size(kRates);

static Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef path) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return createFileError(path, file.getError());
  return std::move(*file);
}

static GemmProblem readProblem(std::istream &words) {
  GemmProblem problem;
  bool isCold = false, isNk = false;
  std::string element;
  words >> problem.m.inner >> problem.n.inner >> problem.k.inner >> isCold >>
      element >> isNk;
  problem.usesWgmma = element != "f32";
  problem.operandBytes = problem.resultBytes = problem.usesWgmma ? 2 : 4;
  problem.isNMajor = !isNk;
  problem.pitchOfA = problem.k.inner * problem.operandBytes;
  problem.pitchOfResult = problem.n.inner * problem.resultBytes;
  problem.pitchOfB = isNk ? problem.pitchOfA : problem.pitchOfResult;
  return problem;
}

/// The format is what `python3 -m bench.sweep time` writes.
static Error readTimings(StringRef path, std::vector<Shape> &shapes) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  GpuTarget target = getDefaultTarget();
  size_t number = 0;
  for (StringRef line : split((*file)->getBuffer(), '\n')) {
    ++number;
    if (line.trim().empty() || line.starts_with("#"))
      continue;
    bool isDevice = line.consume_front("device"),
         isShape = line.consume_front("shape");
    std::istringstream words(line.str());
    SmallVector<int64_t> counts;
    if (isDevice) {
      words >> target.sms >> target.memoryRate;
      counts = {target.sms, target.memoryRate};
    } else if (isShape) {
      GemmProblem problem = readProblem(words);
      shapes.push_back({problem, target, {}, {}});
      counts = {problem.m.inner, problem.n.inner, problem.k.inner};
    } else if (!shapes.empty()) {
      GemmTiling &tiling = shapes.back().tilings.emplace_back();
      int64_t time = 0;
      words >> tiling.m >> tiling.n >> tiling.k >> tiling.splits >>
          tiling.cluster.m >> tiling.cluster.n >> time;
      shapes.back().times.push_back(time);
      counts = {tiling.m,         tiling.n,         tiling.k, tiling.splits,
                tiling.cluster.m, tiling.cluster.n, time};
    }
    if (!words || counts.empty() || *min_element(counts) < 1)
      return createFileError(path, number,
                             createStringError("this is no line of a sweep"));
  }
  erase_if(shapes, [](const Shape &shape) { return shape.times.empty(); });
  return Error::success();
}

static Vector estimate(const Shape &shape, const GemmRates &rates) {
  Vector times;
  for (const GemmTiling &tiling : shape.tilings)
    times.push_back(estimateGemm(shape.problem, tiling, shape.target, rates));
  return times;
}

/// Their squares add up to the loss.
static Vector listErrors(ArrayRef<Shape> shapes, const GemmRates &rates) {
  // The weight falls by e for each such share above the best time.
  constexpr double kNearBest = 0.25;
  constexpr double kSharedErrorDiscount = 0.75;
  // Larger errors count only in proportion, since some timings are freaks.
  constexpr double kUsualError = 0.05;
  // It holds in place a rate that the timings say little about.
  constexpr double kPull = 0.03;
  Vector errors;
  auto add = [&](double error) {
    errors.push_back(
        error / std::sqrt(std::sqrt(1 + std::pow(error / kUsualError, 2))));
  };
  for (const Shape &shape : shapes) {
    double best = *min_element(shape.times), total = 0, shared = 0;
    Vector own = estimate(shape, rates), weights;
    for (auto [error, time] : zip(own, shape.times)) {
      error = std::log(error / time);
      total += weights.emplace_back(std::exp((1 - time / best) / kNearBest));
      shared += weights.back() * error;
    }
    shared /= total;
    for (auto [error, weight, time] : zip(own, weights, shape.times)) {
      add(std::sqrt(weight) * (error - kSharedErrorDiscount * shared));
      // A slow tiling's error matters only if it makes it look fast.
      add(std::min(error - shared +
                       std::max(std::log(time / best) - kNearBest, 0.0),
                   0.0) /
          2);
    }
  }
  for (const Rate &rate : kRates)
    errors.push_back(kPull *
                     std::log(rates.*rate.member / GemmRates().*rate.member));
  return errors;
}

static double dot(const Vector &a, const Vector &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Each row ends in its right side. The matrix is positive definite.
static Vector solve(std::vector<Vector> rows) {
  for (size_t pivot : seq(rows.size())) {
    for (size_t other : seq(rows.size())) {
      double factor =
          other == pivot ? 0 : rows[other][pivot] / rows[pivot][pivot];
      for (auto [entry, above] : zip(rows[other], rows[pivot]))
        entry -= factor * above;
    }
  }
  Vector solution;
  for (auto [index, row] : enumerate(rows))
    solution.push_back(row.back() / row[index]);
  return solution;
}

static GemmRates fit(ArrayRef<Shape> shapes, unsigned steps) {
  constexpr double kNudge = 1e-4, kMostDamping = 1e6;
  GemmRates rates;
  Vector errors = listErrors(shapes, rates);
  for (double damping = 1; steps-- && damping < kMostDamping;) {
    std::vector<Vector> slopes, rows(kRateCount);
    for (const Rate &rate : kRates) {
      GemmRates nudged = rates;
      nudged.*rate.member *= std::exp(kNudge);
      for (auto [slope, error] :
           zip(slopes.emplace_back(listErrors(shapes, nudged)), errors))
        slope = (slope - error) / kNudge;
    }
    for (auto [row, own] : zip(rows, slopes)) {
      for (const Vector &other : slopes)
        row.push_back(dot(own, other));
      row.push_back(-dot(own, errors));
    }
    for (; damping < kMostDamping; damping *= 4) {
      std::vector<Vector> damped = rows;
      for (auto [index, row] : enumerate(damped))
        row[index] += damping;
      GemmRates next = rates;
      for (auto [rate, step] : zip(kRates, solve(damped)))
        next.*rate.member *= std::exp(step);
      if (Vector fewer = listErrors(shapes, next);
          dot(fewer, fewer) < dot(errors, errors)) {
        std::tie(rates, errors) = std::pair(next, fewer);
        damping /= 4;
        break;
      }
    }
  }
  return rates;
}

/// Says how much slower the tiling that looks best is than the one that is.
static void judge(StringRef title, ArrayRef<Shape> shapes,
                  const GemmRates &rates) {
  Vector losses;
  for (const Shape &shape : shapes) {
    Vector times = estimate(shape, rates);
    losses.push_back(shape.times[min_element(times) - times.begin()] /
                         *min_element(shape.times) -
                     1);
  }
  sort(losses);
  outs() << formatv("{0} {1} shapes: the choice loses {2:P1} in the mean, and "
                    "at most {3:P1} in nine of ten\n",
                    shapes.size(), title, sum_of(losses, 0.0) / losses.size(),
                    losses[losses.size() * 9 / 10]);
}

static Error writeRates(StringRef path, const GemmRates &rates) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  std::string text = (*file)->getBuffer().str();
  for (const Rate &rate : kRates) {
    std::string line;
    raw_string_ostream(line) << "(" << rate.name << ", "
                             << format("%.4g", rates.*rate.member) << ")";
    text = Regex(("\\(" + rate.name + ", [^)]*\\)").str()).sub(line, text);
  }
  return writeToOutput(path, [&](raw_ostream &out) {
    out << text;
    return Error::success();
  });
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::OptionCategory category("Options");
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                              cl::desc("<timings>"));
  cl::opt<std::string> output("update", cl::value_desc("GemmRates.def"),
                              cl::cat(category),
                              cl::desc("Put the new rates into this file"));
  cl::opt<unsigned> steps(
      "steps", cl::init(30), cl::cat(category),
      cl::desc("The most steps; 0 judges the rates as they are"));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Fits the cost model of gemms\n");
  ExitOnError check("error: ");

  constexpr size_t kShapesPerUnseen = 4;
  std::vector<Shape> all, seen, unseen;
  for (const std::string &path : paths)
    check(readTimings(path, all));
  if (all.size() < kShapesPerUnseen)
    check(createStringError("the timings have too few shapes"));
  for (auto [index, shape] : enumerate(all))
    (index % kShapesPerUnseen ? seen : unseen).push_back(shape);
  GemmRates rates = fit(seen, steps);
  judge("fitted", seen, rates);
  judge("unseen", unseen, rates);
  if (!output.empty())
    check(writeRates(output, rates));
}
