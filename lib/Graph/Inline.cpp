//===- Inline.cpp - Computing values where they are read ------------------===//
//
// A first sweep inlines what costs nothing: fills, indices, views and exact
// widenings. With those gone, the second sees the true readers of each other
// elementwise value, and weighs computing it there against keeping it.
//
// Keeping a value does not yet mean storing it, since grouping may still put
// its nest and its readers in one launch.
//
//===----------------------------------------------------------------------===//

#include "Broadcasts.h"
#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/Graph/Graph.h"
#include "TileDialect/Graph/Stencils.h"
#include "Uses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <set>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

// Costs are instructions for each element.

constexpr int64_t kFunctionCost = 8;
/// What hides behind memory, and so may be computed by several readers.
constexpr int64_t kMaxSharedCost = 20;
/// What a reader may compute again for each of its overlapping windows.
constexpr int64_t kMaxRepeatedCost = 2;
/// It keeps the time to inline a long chain linear.
constexpr size_t kMaxNodes = 128;

static int64_t getCost(ArrayRef<Expr> nodes) {
  int64_t cost = 0;
  for (Expr node : nodes) {
    // The guards of a border vanish once a window's taps are written out.
    if (node->is<arith::AndIOp>() && node->operands[1]->kind == Kind::Holds)
      continue;
    if (node->kind != Kind::Apply ||
        node->is<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp,
                 arith::IndexCastOp>())
      continue;
    bool isFunction = isa<math::MathDialect>(node->name->getDialect()) ||
                      node->is<arith::DivFOp, arith::DivSIOp, arith::DivUIOp,
                               arith::RemFOp, arith::RemSIOp, arith::RemUIOp>();
    // No instruction comes near these for all arguments.
    bool isLong = node->is<math::CosOp, math::SinOp, math::TanOp>();
    cost += isLong ? kMaxSharedCost + 1 : isFunction ? kFunctionCost : 1;
  }
  return cost;
}

static bool isFree(Expr value) {
  SmallVector<Expr> nodes = listNodes(value);
  if (llvm::none_of(nodes, [](Expr node) { return node->kind == Kind::Load; }))
    return value->loops.empty() || getCost(nodes) <= kMaxSharedCost;
  while (value->is<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>())
    value = value->operands[0];
  return value->kind == Kind::Load && value->access.isWindow();
}

/// A product whose operands tensor cores would want from memory.
static std::optional<Product> matchMatrixProduct(const Nest &nest) {
  std::optional<Product> product = matchProduct(nest);
  return product && isMatrixProduct(nest, *product) ? product : std::nullopt;
}

/// The loads in a product's operands that no fast copy could fetch.
static int64_t countSlowOperands(const Nest &nest) {
  std::optional<Product> product = matchMatrixProduct(nest);
  if (!product)
    return 0;
  return llvm::count_if(listNodes(product->sum), [&](Expr node) {
    if (node->kind != Kind::Load || !node->dependsOn(product->k))
      return false;
    bool hasDenseLoop = llvm::any_of(
        node->loops, [&](Expr loop) { return isDense(node->access, loop); });
    return !(isCopyable(node) && hasDenseLoop) &&
           !(node == skipWidening(product->a) &&
             isImage(node, product->m, product->k));
  });
}

namespace {
class Inliner {
public:
  explicit Inliner(Graph &graph) : graph(graph), pool(graph.pool) {}

  void sweep(bool onlyFree);

private:
  using Positions = std::set<size_t>;

  bool isWrittenBetween(const Buffer *buffer, size_t first, size_t last);
  bool isWorthInlining(const Store &store, ArrayRef<size_t> readers);
  std::optional<Nest> inlineInto(size_t reader, size_t producer,
                                 const Store &store);
  void inlineStore(size_t producer, const Store &store, bool onlyFree);

  Graph &graph;
  ExprPool &pool;
  Uses uses;
  /// The buffers whose writers could take an elementwise op as their epilogue.
  DenseSet<const Buffer *> reduced;
};
} // namespace

/// From `first` up to, but without, `last`.
bool Inliner::isWrittenBetween(const Buffer *buffer, size_t first,
                               size_t last) {
  const Positions &writers = uses.writers[buffer->aliasClass];
  return writers.lower_bound(first) != writers.lower_bound(last);
}

std::optional<Nest> Inliner::inlineInto(size_t reader, size_t producer,
                                        const Store &store) {
  const Nest &before = graph.nests[reader];
  SmallVector<const Buffer *> inputs;
  for (Expr load : Nest{{store}}.getLoads())
    inputs.push_back(load->access.buffer);
  if (llvm::any_of(inputs, [&](const Buffer *input) {
        return isWrittenBetween(input, producer, reader);
      }))
    return std::nullopt;

  bool isPossible = true;
  Nest after = Rewriter(pool, [&](Expr, Expr node) {
                 const Access &access = node->access;
                 if (access.buffer != store.access.buffer)
                   return node;
                 Expr value = getStoredValue(pool, store, access);
                 isPossible &= value != nullptr;
                 return value ? value : node;
               }).rewrite(before);
  if (!isPossible)
    return std::nullopt;
  after = splitLoops(pool, after);
  after.addOps(graph.nests[producer]);
  if (after.origin == Nest::Origin::Transfer)
    after.origin = Nest::Origin::Other;

  // The reader must not come to read what another of its points writes.
  for (Expr load : after.getLoads())
    for (const Store &own : after.stores)
      if (llvm::is_contained(inputs, load->access.buffer) &&
          own.access.buffer->aliasClass == load->access.buffer->aliasClass &&
          !own.access.isSameElement(load->access))
        return std::nullopt;

  if (countSlowOperands(after) > countSlowOperands(before) &&
      matchMatrixProduct(before))
    return std::nullopt;
  // The border of a convolution's image is no window, but needs no gather.
  auto countGathers = [&](const Nest &nest) {
    int64_t count = nest.countGathers();
    std::optional<Product> product = matchMatrixProduct(nest);
    if (!product)
      return count && !unrollTaps(pool, nest).countGathers() ? 0 : count;
    Expr image = skipWidening(product->a);
    return count - (isImage(image, product->m, product->k) &&
                    !image->access.isWindow());
  };
  if (countGathers(after) > countGathers(before) + Nest{{store}}.countGathers())
    return std::nullopt;
  return after;
}

bool Inliner::isWorthInlining(const Store &store, ArrayRef<size_t> readers) {
  SmallVector<Expr> nodes = listNodes(store.value);
  int64_t cost = getCost(nodes), reads = 0;
  bool isPiece = false;
  for (size_t position : readers) {
    const Nest &reader = graph.nests[position];
    std::optional<Product> product = matchMatrixProduct(reader);
    size_t loops =
        reader.getKeptLoops().size() + reader.getReducedLoops().size();
    for (Expr load : reader.getLoads()) {
      if (load->access.buffer != store.access.buffer)
        continue;
      if ((product && load->dependsOn(product->k)) ||
          (cost > kMaxRepeatedCost && !isInjective(pool, load->access)))
        return false;
      reads += load->loops.size() < loops ? 2 : 1;
      isPiece |= !load->access.guards.empty();
    }
  }
  if (nodes.size() > kMaxNodes || (reads > 1 && cost > kMaxSharedCost))
    return false;

  // A value that takes fewer bytes than its inputs is the better one to store.
  int64_t inputBytes = 0;
  SmallVector<const Buffer *> results;
  for (Expr node : nodes) {
    if (node->kind != Kind::Load || node->loops != store.access.getLoops())
      continue;
    if (node->access.guards.empty())
      inputBytes += getElementBytes(node->type);
    if (reduced.contains(node->access.buffer))
      results.push_back(node->access.buffer);
  }
  // A piece that mixes parts of one result joins its epilogue only together
  // with the other pieces.
  bool followsReduction = !results.empty() && !(isPiece && results.size() > 1 &&
                                                llvm::all_equal(results));
  if (inputBytes <= getElementBytes(store.value->type) ||
      (reads == 1 && !followsReduction))
    return true;
  if (followsReduction)
    reduced.insert(store.access.buffer);
  return false;
}

void Inliner::inlineStore(size_t producer, const Store &store, bool onlyFree) {
  const Buffer *buffer = store.access.buffer;
  // The next writer may still read this value, and no later nest surely does.
  const Positions &writers = uses.writers[buffer->aliasClass];
  auto next = writers.upper_bound(producer);
  size_t last = next == writers.end() ? graph.nests.size() : *next;
  const Positions &all = uses.readers[buffer->aliasClass];
  SmallVector<size_t> readers(all.upper_bound(producer), all.upper_bound(last));
  llvm::erase_if(readers, [&](size_t reader) {
    return llvm::none_of(graph.nests[reader].getLoads(), [&](Expr load) {
      return load->access.buffer == buffer;
    });
  });

  bool isLast = next == writers.end();
  if (onlyFree ? !isFree(store.value)
               : !buffer->isTemporary() || !isLast ||
                     !isWorthInlining(store, readers))
    return;
  SmallVector<std::pair<size_t, Nest>> changes;
  for (size_t reader : readers) {
    if (std::optional<Nest> nest = inlineInto(reader, producer, store))
      changes.emplace_back(reader, *nest);
    else if (!onlyFree)
      return;
  }
  for (auto &[reader, nest] : changes) {
    graph.nests[reader] = nest;
    uses.addReader(nest, reader);
  }
}

void Inliner::sweep(bool onlyFree) {
  uses = Uses(graph);
  for (auto [position, nest] : llvm::enumerate(graph.nests)) {
    bool reduces = !nest.getReductions().empty();
    for (const Store &store : nest.stores) {
      auto isRival = [&](const Store &other) {
        return other.access.buffer->aliasClass ==
               store.access.buffer->aliasClass;
      };
      if (reduces)
        reduced.insert(store.access.buffer);
      else if (llvm::count_if(nest.stores, isRival) == 1)
        inlineStore(position, store, onlyFree);
    }
  }
}

void graph::dropDeadStores(Graph &graph) {
  ExprPool &pool = graph.pool;
  DenseSet<const Buffer *> read;
  /// By alias class, the stores that come before any later load.
  DenseMap<const Buffer *, SmallVector<Access>> overwrites;
  constexpr size_t kMaxOverwrites = 8;
  for (Nest &nest : llvm::reverse(graph.nests)) {
    llvm::erase_if(nest.stores, [&](const Store &store) {
      const Buffer *buffer = store.access.buffer;
      return (buffer->isTemporary() && !read.contains(buffer)) ||
             llvm::any_of(ArrayRef(overwrites[buffer->aliasClass])
                              .take_back(kMaxOverwrites),
                          [&](const Access &later) {
                            return covers(pool, later, store.access);
                          });
    });
    for (const Store &store : nest.stores)
      overwrites[store.access.buffer->aliasClass].push_back(store.access);
    for (Expr load : nest.getLoads()) {
      read.insert(load->access.buffer);
      overwrites.erase(load->access.buffer->aliasClass);
    }
  }
  llvm::erase_if(graph.nests,
                 [](const Nest &nest) { return nest.stores.empty(); });
}

void graph::inlineProducers(Graph &graph) {
  Inliner inliner(graph);
  dropDeadStores(graph);
  auto sweep = [&](bool onlyFree) {
    inliner.sweep(onlyFree);
    dropDeadStores(graph);
  };
  checkBroadcasts(graph);
  sweep(/*onlyFree=*/true);
  sweep(/*onlyFree=*/false);
  if (strideBroadcasts(graph))
    sweep(/*onlyFree=*/true);
}
