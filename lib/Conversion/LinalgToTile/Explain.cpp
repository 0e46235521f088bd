//===- Explain.cpp - Remarks on the launches that a graph became ----------===//

#include "Explain.h"

#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/IR/TileOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

void tiles::explainPlan(const Segment &segment, const Graph &graph) {
  for (auto &[loc, text] : graph.remarks)
    alwaysExplain(segment.ops.front(), Topic::Linalg, text, loc);
  DenseSet<Operation *> gemms;
  for (const Nest &nest : graph.nests)
    if (nest.isGemm)
      gemms.insert(nest.source);
  for (Operation *op : segment.ops)
    for (StringRef hint : {kSizesHint, kSplitsHint, kClusterHint})
      if (op->hasAttr(hint) && !gemms.contains(op))
        alwaysExplain(op, Topic::Linalg,
                      "this op became no 'tile.gemm', so '" + hint +
                          "' goes unused");
}

/// Or 0, if it has none.
static unsigned getLine(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place ? place.getLine() : 0;
}

static std::string describeKind(const Nest &nest) {
  if (nest.isChain)
    return "products that feed one another";
  size_t count = nest.getReductions().size();
  if (nest.isGemm)
    return count == 1 ? "a gemm"
                      : llvm::formatv("{0} products as one gemm", count).str();
  return count ? "reductions" : "elementwise work";
}

void tiles::explainGroup(const Nest &nest, size_t number, size_t count) {
  if (count == 1 && nest.ops.size() == 1)
    return;
  std::set<unsigned> lines = {getLine(nest.source)};
  for (Operation *op : nest.ops)
    lines.insert(getLine(op));
  lines.erase(0);
  std::string text = llvm::formatv("group {0} of {1} holds {2}", number + 1,
                                   count, describeKind(nest));
  if (!lines.empty())
    text +=
        llvm::formatv(", from line{0} {1:$[, ]}", lines.size() > 1 ? "s" : "",
                      llvm::make_range(lines.begin(), lines.end()));
  auto [next, reason] = nest.boundary;
  if (!next)
    text += "; no later group needs it";
  else if (reason.empty())
    text +=
        llvm::formatv("; the group of line {0} must follow it", getLine(next));
  else
    text += llvm::formatv("; the group of line {0} stays apart, because {1}",
                          getLine(next), reason);
  explain(nest.source, Topic::Linalg, text, Verdict::Analysis);
}

void tiles::noteOrigins(const Nest &nest,
                        llvm::iterator_range<Block::iterator> emitted) {
  SmallVector<Location> origins = {nest.source->getLoc()};
  for (Operation *op : nest.ops)
    origins.push_back(op->getLoc());
  Location fused = FusedLoc::get(nest.source->getContext(), origins);
  for (Operation &op : emitted)
    op.walk([&](LaunchOp launch) { launch->setLoc(fused); });
}

/// A long menu is named only by its first and last tilings.
void tiles::explainTilings(Operation *op, ArrayRef<GemmTiling> tilings,
                           bool usesWgmma) {
  constexpr size_t kMostNamed = 4;
  auto describe = [&](const GemmTiling &tiling) {
    std::string text =
        llvm::formatv("{0}x{1}x{2}", tiling.m, tiling.n, tiling.k);
    if (usesWgmma && tiling.isSwapped())
      text += " (transposed)";
    if (tiling.splits > 1)
      text += llvm::formatv(" with K split {0} ways", tiling.splits);
    if (tiling.cluster.getSize() > 1)
      text += llvm::formatv(" in clusters of {0}x{1}", tiling.cluster.m,
                            tiling.cluster.n);
    return text;
  };
  std::string text =
      tilings.size() > kMostNamed
          ? llvm::formatv("{0} or {1} or in {2} other ways",
                          describe(tilings.front()), describe(tilings.back()),
                          tilings.size() - 2)
          : llvm::join(llvm::map_range(tilings, describe), " or ");
  explain(op, Topic::Linalg,
          "tiled as " + text +
              (tilings.size() > 1 ? ", as the sizes of each call suit" : ""));
}

void tiles::explainFolds(const Nest &nest) {
  constexpr int64_t kShortFold = 64;
  for (Expr node : nest.getReductions()) {
    if (node->kind != Kind::Fold ||
        countPoints(node->bound).getConstant().value_or(INT64_MAX) <=
            kShortFold)
      continue;
    alwaysExplain(
        nest.source, Topic::Linalg,
        "each result is reduced by one thread, in order: only "
        "sums, and signed or float maxima and minima, are spread over threads",
        node->loc);
    return;
  }
}
