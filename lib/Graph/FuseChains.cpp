//===- FuseChains.cpp - Keeping one product's results for the next --------===//
//
// Starting from a product, this puts in place of one factor all that it is
// computed from, back to other products. If the reductions on the way can be
// repaired, and nothing else reads the large values, the result is a chain.
//
//===----------------------------------------------------------------------===//

#include "Masks.h"
#include "Operands.h"
#include "Repair.h"
#include "TileDialect/Graph/Chain.h"
#include "TileDialect/IR/Hints.h"
#include "Uses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"

#include <set>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// Fewer go through memory in less time than a launch takes.
constexpr int64_t kManyScores = 1 << 20;

namespace {
/// One attempt, with one factor of the product at `position` as the weight.
class ChainBuilder {
public:
  ChainBuilder(Graph &graph, Uses &uses, size_t position, Expr key)
      : graph(graph), pool(graph.pool), uses(uses), position(position),
        key(key), single(pool.getBuilder().getF32Type()),
        nest(graph.nests[position]) {}

  /// Says whether the weight follows from products.
  bool expand(const Product &product);
  bool hasStatistics() const { return !statistics.empty(); }
  /// Changes the graph, or says why not.
  std::string fuse();

private:
  const Store *findStore(Expr load, size_t &writer);
  Expr expand(Expr value);
  Expr expandLoad(Expr load);
  void expandReaders(Expr load);
  Expr expandProduct(Expr value, Operation *source);
  std::pair<Expr, Expr> takeOutScale(Expr factor);
  bool isBoundForNarrow() const;
  std::string keepStatistics();
  std::string checkMoves() const;
  void computeOperands();
  void computeGathers();
  std::string repair();

  Graph &graph;
  ExprPool &pool;
  Uses &uses;
  size_t position;
  Expr key;
  Type single;
  Nest nest;
  /// The loops of the weight that the values lack.
  Loops rows;
  /// Whether the program itself rounds the weight to the values' type.
  bool isRounded = false;

  bool followsReductions = false;
  llvm::MapVector<Expr, Expr> expansions;
  /// The inner products' sums, and the loads that stood for them.
  DenseSet<Expr> inners;
  DenseMap<Expr, Expr> innerLoads;
  /// The nests whose results follow from those, and now need no memory; and the
  /// loads of such results that are the same for all keys.
  std::set<size_t> absorbed;
  llvm::SetVector<Expr> statistics;
  /// The nests that scale or widen an operand, which is now read as it was.
  std::set<size_t> scalers;
  /// Nests before the product that must now follow it.
  std::set<size_t> postponed;
};
} // namespace

//===----------------------------------------------------------------------===//
// Expanding the weight
//===----------------------------------------------------------------------===//

/// The one store of the temporary that `load` reads, or null.
const Store *ChainBuilder::findStore(Expr load, size_t &writer) {
  const Buffer *buffer = load->access.buffer;
  if (load->kind != Kind::Load || !buffer->isTemporary() ||
      !load->access.guards.empty() || uses.writers[buffer].size() != 1)
    return nullptr;
  writer = *uses.writers[buffer].begin();
  const Nest &other = graph.nests[writer];
  return !other.isChain && other.stores.size() == 1 ? other.stores.begin()
                                                    : nullptr;
}

/// A factor as a narrow value times a constant, which may be null. It looks
/// into the nest that stores the factor only if that scales or widens another.
std::pair<Expr, Expr> ChainBuilder::takeOutScale(Expr factor) {
  auto peel = [&](Expr value) -> std::pair<Expr, Expr> {
    value = skipWidening(simplifyRelaxed(pool, value));
    if (value->is<arith::MulFOp, arith::DivFOp>()) {
      Expr core = value->operands[0], scale = value->operands[1];
      if (value->is<arith::MulFOp>() && core->getReal())
        std::swap(core, scale);
      if (std::optional<double> number = scale->getReal())
        return {skipWidening(core),
                pool.getFloat(single, value->is<arith::MulFOp>()
                                          ? *number
                                          : 1 / *number)};
    }
    return {value, nullptr};
  };
  auto [core, scale] = peel(factor);
  size_t writer = 0;
  const Store *store = scale ? nullptr : findStore(core, writer);
  Expr value = store && graph.nests[writer].getReductions().empty()
                   ? getStoredValue(pool, *store, core->access)
                   : nullptr;
  if (!value)
    return {core, scale};
  auto [inner, innerScale] = peel(value);
  if (inner->type == core->type && !(innerScale && inner->kind == Kind::Load))
    return {core, nullptr};
  scalers.insert(writer);
  return {inner, innerScale};
}

/// Whether the user has said how a product is to run by itself.
static bool standsAlone(Operation *op) {
  return hasTilingHints(op) || op->hasAttr(kTf32x3Hint);
}

static bool isGemmOperand(Type type) {
  return type.isFloat(16) || type.isF32();
}

/// `value`, if its one reduction can be an inner product, or else null.
Expr ChainBuilder::expandProduct(Expr value, Operation *source) {
  SmallVector<Expr> sums = Nest{{{{}, value}}}.getReductions();
  std::optional<Product> product =
      sums.size() == 1 ? matchProduct(sums[0], sums[0]->loops) : std::nullopt;
  if (!product || product->sum->type != single || standsAlone(source) ||
      source->hasAttr(kTf32Hint) != nest.source->hasAttr(kTf32Hint) ||
      countPoints(product->k).getConstant().value_or(INT64_MAX) >
          kMaxChainDepth)
    return nullptr;
  Expr left = product->a, right = product->b;
  if (left->dependsOn(key))
    std::swap(left, right);
  if (left->dependsOn(key) || !right->dependsOn(key))
    return nullptr;

  Rewriter renew(pool);
  Loops depth;
  for (Expr loop : product->k)
    renew.map(loop, depth.emplace_back(pool.forceLoop(loop->getExtent())));
  auto [a, scaleOfA] = takeOutScale(renew.rewrite(left));
  auto [b, scaleOfB] = takeOutScale(renew.rewrite(right));
  if (a->type != b->type || !isGemmOperand(a->type))
    return nullptr;
  Expr sum =
      pool.reduce(*product->sum->name, depth,
                  pool.apply<arith::MulFOp>(single, {pool.convert(a, single),
                                                     pool.convert(b, single)}));
  inners.insert(sum);
  for (Expr scale : {scaleOfA, scaleOfB})
    if (scale)
      sum = pool.apply<arith::MulFOp>(single, {sum, scale});
  Rewriter replace(pool);
  replace.map(product->sum, sum);
  return replace.rewrite(value);
}

/// What `load` reads, if that follows from an inner product, or else `load`.
Expr ChainBuilder::expandLoad(Expr load) {
  size_t writer = 0;
  const Store *store = findStore(load, writer);
  if (!store)
    return load;
  Loops reduced = Nest{{*store}}.getReducedLoops();
  Expr value = innerLoads.lookup(load);
  if (!value && !(value = getStoredValue(pool, *store, load->access)))
    return load;
  if (reduced.empty()) {
    value = expand(value);
  } else if (!load->dependsOn(key)) {
    if (!followsReductions || reduced.size() != 1 ||
        reduced[0]->getExtent() != key->getExtent())
      return load;
    Rewriter alongKeys(pool);
    alongKeys.map(reduced[0], key);
    value = expand(alongKeys.rewrite(value));
  } else if (!innerLoads.contains(load)) {
    if (followsReductions ||
        !(value = expandProduct(value, graph.nests[writer].source)))
      return load;
    innerLoads[load] = value;
  }
  if (!contains(value, [&](Expr node) { return inners.contains(node); }))
    return load;
  absorbed.insert(writer);
  if (!load->dependsOn(key))
    statistics.insert(load);
  return value;
}

Expr ChainBuilder::expand(Expr value) {
  return Rewriter(pool,
                  [&](Expr, Expr node) {
                    if (node->kind != Kind::Load)
                      return node;
                    if (!expansions.contains(node)) {
                      Expr expanded = expandLoad(node);
                      expansions[node] = expanded;
                    }
                    return expansions.lookup(node);
                  })
      .rewrite(value);
}

/// Takes in the other reductions of what `load` reads, such as a sum that the
/// product's result is divided by.
void ChainBuilder::expandReaders(Expr load) {
  const Buffer *buffer = load->access.buffer;
  for (size_t reader : std::set(uses.readers[buffer])) {
    const Nest &other = graph.nests[reader];
    if (reader == position || absorbed.count(reader) ||
        other.stores.size() != 1 || other.isChain)
      continue;
    Expr theirs = *llvm::find_if(other.getLoads(), [&](Expr each) {
      return each->access.buffer == buffer;
    });
    std::optional<Preimage> point =
        invert(pool, theirs->access, load->access.indices);
    const Access &result = other.stores.front().access;
    if (!point || !point->guards.empty() ||
        !subtract(result.getLoops(), theirs->loops).empty())
      continue;
    Rewriter moved(pool);
    moved.map(*point);
    Expr next = pool.load(moved.rewrite(result));
    if (expand(next) != next && next->dependsOn(key))
      expandReaders(next);
  }
}

/// Only the products that the weight has directly are inner ones. A second
/// sweep then follows the reductions that lead to those.
bool ChainBuilder::expand(const Product &product) {
  expand(product.a);
  if (inners.empty())
    return false;
  followsReductions = true;
  expansions.clear();
  Expr weight = pool.convert(expand(product.a), single);
  for (auto [load, value] : llvm::to_vector(expansions))
    if (value != load && load->dependsOn(key))
      expandReaders(load);
  auto [values, scale] = takeOutScale(product.b);
  rows = product.m;
  Expr sum = pool.reduce(*product.sum->name, key,
                         pool.apply<arith::MulFOp>(
                             single, {weight, pool.convert(values, single)}));
  Rewriter replace(pool);
  replace.map(product.sum,
              scale ? pool.apply<arith::MulFOp>(single, {sum, scale}) : sum);
  nest = replace.rewrite(nest);
  isRounded = skipWidening(product.a)->type == values->type;
  if (!isRounded && !isBoundForNarrow())
    nest.stores.clear();
  return true;
}

//===----------------------------------------------------------------------===//
// What the rest of the graph needs
//===----------------------------------------------------------------------===//

/// Whether the product's result is rounded to 16 bits before anything sums it.
bool ChainBuilder::isBoundForNarrow() const {
  auto isNarrow = [](const Store &store) {
    return store.value->type.isFloat(16);
  };
  const Store &result = graph.nests[position].stores.front();
  return isNarrow(result) ||
         (result.access.buffer->isTemporary() &&
          llvm::all_of(uses.readers[result.access.buffer], [&](size_t reader) {
            const Nest &other = graph.nests[reader];
            return other.getReductions().empty() &&
                   llvm::all_of(other.stores, isNarrow);
          }));
}

/// Adds stores for the reductions' results that other nests read too.
std::string ChainBuilder::keepStatistics() {
  auto isOutside = [&](size_t reader) {
    return reader != position && !absorbed.count(reader);
  };
  for (auto [load, value] : expansions)
    if (value != load && load->dependsOn(key) &&
        llvm::any_of(uses.readers[load->access.buffer], isOutside))
      return "other ops read them too";
  for (Expr load : nest.getLoads())
    for (size_t writer : uses.writers[load->access.buffer])
      if (absorbed.count(writer))
        return "the second product also reads them in another way";
  DenseSet<const Buffer *> stored;
  for (Expr load : statistics) {
    const Buffer *buffer = load->access.buffer;
    auto readers = llvm::make_filter_range(uses.readers[buffer], isOutside);
    if (readers.empty() || !stored.insert(buffer).second)
      continue;
    nest.stores.insert(nest.stores.begin(),
                       {load->access, expansions.lookup(load)});
    llvm::copy_if(readers, std::inserter(postponed, postponed.end()),
                  [&](size_t reader) { return reader < position; });
    if (!isInjective(pool, load->access) ||
        !covers(pool, load->access, getWhole(pool, buffer)))
      return "other ops read more of a reduction of them";
  }
  for (size_t late : postponed)
    for (const Store &store : graph.nests[late].stores)
      for (const auto *users : {&uses.readers, &uses.writers})
        for (size_t user : users->lookup(store.access.buffer->aliasClass))
          if (user > late && user <= position && !postponed.count(user))
            return "a reduction of them is needed before the second product";
  return "";
}

/// Says why, if what moves to the product's place would read other values
/// there.
std::string ChainBuilder::checkMoves() const {
  for (const std::set<size_t> *moved : {&absorbed, &scalers, &postponed})
    for (size_t from : *moved)
      for (Expr load : graph.nests[from].getLoads())
        for (size_t writer : uses.writers[load->access.buffer->aliasClass])
          if (writer > std::min(from, position) &&
              writer <= std::max(from, position) && !absorbed.count(writer))
            return from < position
                       ? "an operand is overwritten between the products"
                       : "a reduction of them needs a value that comes only "
                         "after the second product";
  return "";
}

//===----------------------------------------------------------------------===//
// Forming the chain
//===----------------------------------------------------------------------===//

/// The outer product: the last reduction of the last store, so no other holds
/// it.
static Expr getOuterSum(const Nest &nest) {
  return Nest{{nest.stores.back()}}.getReductions().back();
}

/// Adds a nest for each factor that must come from memory and is no plain load.
void ChainBuilder::computeOperands() {
  Loops reduced = nest.getReducedLoops();
  Expr outer = getOuterSum(nest);
  OperandPlanner planner(graph, nest.source);
  nest =
      Rewriter(pool, [&](Expr original, Expr node) {
        if (!node->isReduction() ||
            (original != outer && !node->dependsOn(reduced)))
          return node;
        auto factors = node->operands[0]->operands;
        for (Expr &factor :
             llvm::drop_begin(factors, original == outer ? 1 : 0)) {
          Expr core = skipWidening(factor);
          Loops dense = original == outer
                            ? subtract(core->loops, factors[0]->loops)
                            : node->bound;
          if (!isCopyable(core) || !subtract(node->bound, core->loops).empty())
            factor = pool.convert(planner.computeOperand(core, dense), single);
        }
        return pool.reduce(*node->name, node->bound,
                           pool.reapply(node->operands[0], factors));
      }).rewrite(nest);
}

/// A gather would stall every trip, so one that fits L2 is made beforehand.
void ChainBuilder::computeGathers() {
  constexpr int64_t kMostPoints = 1 << 24;
  OperandPlanner planner(graph, nest.source);
  nest = Rewriter(pool, [&](Expr, Expr node) {
           bool isWanted =
               node->kind == Kind::Load && node->dependsOn(key) &&
               !node->access.isWindow() &&
               !contains(node, std::mem_fn(&Node::isReduction)) &&
               graph.getBounds(countPoints(node->loops)).max <= kMostPoints;
           return isWanted ? planner.computeOperand(node, key) : node;
         }).rewrite(nest);
}

std::string ChainBuilder::repair() {
  for (Store &store : nest.stores)
    store.value = exposeGuards(pool, store.value, key, rows);
  nest = splitLoops(pool, nest);
  Expr outer = getOuterSum(nest);
  if (outer->bound.size() != 1)
    return "they are reshaped along the second product's sum";
  key = outer->bound.front();
  computeOperands();
  computeGathers();
  Expr values = skipWidening(getOuterSum(nest)->operands[0]->operands[1]);
  if (!isGemmOperand(values->type) || !isCopyable(values))
    return "the second product's other operand is no matrix of floats";
  relaxNumbers(pool, nest);
  for (Store &store : nest.stores)
    store.value = simplifyRelaxed(pool, store.value);
  if (std::string obstacle =
          repairReductions(pool, nest, key, values, isRounded);
      !obstacle.empty())
    return obstacle;
  std::optional<Chain> chain = matchChain(pool, nest);
  if (!chain || nest.getNodes().size() > kMaxLaunchNodes)
    return "the two products and the ops between them have no tiles in common";
  ChainProblem problem = describeChain(graph, *chain);
  if (!chooseChainTiling(problem, graph.options.target))
    return "the tiles of both products would not fit an SM";
  // With no reduction between them, the products are plain gemms otherwise.
  if (!hasStatistics() && problem.keys <= problem.depth + problem.columns)
    return "they are no larger than the products' other matrices";
  return "";
}

std::string ChainBuilder::fuse() {
  if (nest.stores.empty())
    return "rounding them for the tensor cores would show in the result";
  std::string obstacle = keepStatistics();
  if (obstacle.empty())
    obstacle = checkMoves();
  size_t count = graph.nests.size();
  if (obstacle.empty())
    obstacle = repair();
  std::vector<Nest> added(graph.nests.begin() + count, graph.nests.end());
  graph.nests.resize(count);
  if (!obstacle.empty())
    return obstacle;

  nest.isChain = true;
  nest.origin = Nest::Origin::Other;
  for (size_t writer : llvm::concat<const size_t>(absorbed, scalers))
    nest.addOps(graph.nests[writer]);
  added.push_back(nest);
  for (size_t late : postponed)
    added.push_back(std::exchange(graph.nests[late], {}));
  for (size_t writer : absorbed)
    graph.nests[writer].stores.clear();
  graph.nests.insert(graph.nests.erase(graph.nests.begin() + position),
                     added.begin(), added.end());
  return "";
}

/// Fuses the nest at `position` with what gives its weights, if it can.
static bool fuseAt(Graph &graph, Uses &uses, size_t position,
                   bool needsStatistics) {
  const Nest &nest = graph.nests[position];
  Operation *source = nest.source;
  std::optional<Product> product = matchProduct(nest);
  if (!product || nest.stores.size() != 1 || product->k.size() != 1 ||
      !product->sum->type.isF32() || standsAlone(source))
    return false;
  for (int side = 0; side < 2; ++side) {
    std::swap(product->a, product->b);
    std::swap(product->m, product->n);
    ChainBuilder builder(graph, uses, position, product->k.front());
    if (product->n.empty() ||
        countPoints(product->n).getConstant().value_or(INT64_MAX) >
            kMaxChainColumns ||
        !builder.expand(*product) || builder.hasStatistics() != needsStatistics)
      continue;
    std::string obstacle = builder.fuse();
    if (obstacle.empty())
      return true;
    if (needsStatistics &&
        graph.getBounds(countPoints(product->a->loops)).max >= kManyScores)
      graph.remarks.emplace_back(
          source->getLoc(),
          "the results of an earlier product reach this one through memory, "
          "because " +
              obstacle);
  }
  return false;
}

void graph::fuseChains(Graph &graph) {
  // Two plain products must not claim one that a longer chain needs.
  for (bool needsStatistics : {true, false}) {
    Uses uses(graph);
    for (size_t left = graph.nests.size(); left > 0; --left)
      if (fuseAt(graph, uses, graph.nests.size() - left, needsStatistics))
        uses = Uses(graph);
    dropDeadStores(graph);
  }
}
