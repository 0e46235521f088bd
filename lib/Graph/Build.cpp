//===- Build.cpp - From linalg ops to nests -------------------------------===//

#include "Tables.h"
#include "Views.h"

#include "TileDialect/Analysis/Buffers.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

namespace {
class NestBuilder {
public:
  NestBuilder(const Segment &segment, Graph &graph)
      : graph(graph), pool(graph.pool), views(segment, graph) {}

  void add(Operation *op);
  Surroundings finish() { return views.finish(); }

private:
  void addCopy(memref::CopyOp copy);
  void addSoftmax(linalg::SoftmaxOp softmax);
  void addStructured(linalg::LinalgOp op);

  SmallVector<Index> createLoops(Operation *op, Value source, Value target);
  SmallVector<Index> createLoops(linalg::LinalgOp op);
  Expr load(Value memref, ArrayRef<Index> indices, ArrayRef<Index> guards = {});
  Expr loadOperand(linalg::LinalgOp op, OpOperand &operand);
  Expr getValue(Value value);
  SmallVector<Expr> run(Block &block, ArrayRef<Index> guards);
  void runBranch(scf::IfOp branch, ArrayRef<Index> guards);
  Expr reduce(OperationName combiner, ArrayRef<Expr> bound, Expr first,
              Expr term);
  Expr matchReduction(ArrayRef<Expr> bound, Expr first, Expr carried,
                      Expr next);
  Expr fold(ArrayRef<Expr> bound, ArrayRef<Expr> firsts, ArrayRef<Expr> nexts,
            unsigned number);

  Graph &graph;
  ExprPool &pool;
  Views views;
  SymbolTableCollection symbols;
  DenseMap<Attribute, Formula> formulas;
  /// Of the op at hand.
  SmallVector<Index> loops;
  DenseMap<Value, Expr> values;
};
} // namespace

//===----------------------------------------------------------------------===//
// Loops and loads
//===----------------------------------------------------------------------===//

SmallVector<Index> NestBuilder::createLoops(Operation *op, Value source,
                                            Value target) {
  SmallVector<Index> result;
  for (auto [size, other] :
       llvm::zip_equal(views.getSizes(source), views.getSizes(target))) {
    views.equate(op, size, other);
    result.push_back(pool.createLoop(size));
  }
  return result;
}

SmallVector<Index> NestBuilder::createLoops(linalg::LinalgOp op) {
  SmallVector<std::optional<Index>> extents(op.getNumLoops());
  auto forEachSubscript = [&](auto visit) {
    for (OpOperand &operand : op->getOpOperands())
      if (isa<MemRefType>(operand.get().getType()))
        for (auto [expr, size] :
             llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                             views.getSizes(operand.get())))
          visit(expr, size);
  };
  forEachSubscript([&](AffineExpr expr, const Index &size) {
    if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
      std::optional<Index> &extent = extents[dim.getPosition()];
      views.equate(op, extent.value_or(size), size);
      if (!extent || size.getConstant())
        extent = size;
    }
  });
  SmallVector<Index> result;
  Index points = 1;
  for (const std::optional<Index> &extent : extents) {
    result.push_back(pool.createLoop(*extent));
    points = points * *extent;
  }
  forEachSubscript([&](AffineExpr expr, const Index &size) {
    if (Index index = convertAffine(pool, expr, result);
        !isa<AffineDimExpr>(expr) && index.isLinear())
      views.requireInside(op, index, size, points);
  });
  return result;
}

Expr NestBuilder::load(Value memref, ArrayRef<Index> indices,
                       ArrayRef<Index> guards) {
  ElementsAttr table;
  if (auto global = getRoot(memref).getDefiningOp<memref::GetGlobalOp>())
    table = symbols
                .lookupNearestSymbolFrom<memref::GlobalOp>(global,
                                                           global.getNameAttr())
                .getConstantInitValue();
  if (auto splat = dyn_cast_if_present<SplatElementsAttr>(table))
    return pool.getConstant(splat.getSplatValue<TypedAttr>());
  Access access = views.resolve(memref, llvm::to_vector(indices));
  if (table && !formulas.contains(table))
    formulas[table] = findFormula(pool, table);
  if (Formula formula = table ? formulas[table] : nullptr)
    return pool.select(pool.holds(guards), formula(access.indices),
                       pool.getZero(access.buffer->element));
  access.guards.assign(guards);
  return pool.load(access);
}

Expr NestBuilder::loadOperand(linalg::LinalgOp op, OpOperand &operand) {
  Value memref = operand.get();
  if (!isa<MemRefType>(memref.getType()))
    return getValue(memref);
  SmallVector<Index> indices, guards;
  for (auto [expr, size] :
       llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                       views.getSizes(memref))) {
    const Index &index = indices.emplace_back(convertAffine(pool, expr, loops));
    // The host has checked the others.
    if (!index.isLinear())
      guards.append({index, size - 1 - index});
  }
  return load(memref, indices, guards);
}

//===----------------------------------------------------------------------===//
// Bodies
//===----------------------------------------------------------------------===//

Expr NestBuilder::getValue(Value value) {
  if (Expr known = values.lookup(value))
    return known;
  std::optional<Index> size = views.matchProduct(value);
  if (!size)
    return pool.getScalar(value);
  Expr index = pool.getValue(*size);
  return value.getType().isIndex()
             ? index
             : pool.apply<arith::IndexCastOp>(value.getType(), index);
}

/// Both sides run, and the loads of each are guarded where that is simple.
void NestBuilder::runBranch(scf::IfOp branch, ArrayRef<Index> guards) {
  Expr condition = getValue(branch.getCondition());
  SmallVector<Index> inThen(guards), inElse(guards);
  inThen.append(getImpliedGuards(condition));
  if (condition->kind == Kind::Holds)
    inElse.push_back(-1 - condition->indices[0]);
  SmallVector<Expr> chosen = run(*branch.thenBlock(), inThen);
  if (!branch.elseBlock())
    return;
  for (auto [result, first, second] : llvm::zip_equal(
           branch.getResults(), chosen, run(*branch.elseBlock(), inElse)))
    values[result] = pool.select(condition, first, second);
}

SmallVector<Expr> NestBuilder::run(Block &block, ArrayRef<Index> guards) {
  auto getValues = [&](ValueRange range) {
    return llvm::map_to_vector(range,
                               [&](Value value) { return getValue(value); });
  };
  auto getIndices = [&](ValueRange range) {
    return llvm::map_to_vector(
        range, [&](Value value) { return pool.getIndex(getValue(value)); });
  };
  for (Operation &op : block.without_terminator()) {
    pool.setLoc(op.getLoc());
    if (auto index = dyn_cast<linalg::IndexOp>(op)) {
      values[index] = pool.getValue(loops[index.getDim()]);
    } else if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
      values[apply] =
          pool.getValue(convertAffine(pool, apply.getAffineMap().getResult(0),
                                      getIndices(apply.getDimOperands()),
                                      getIndices(apply.getSymbolOperands())));
    } else if (auto element = dyn_cast<memref::LoadOp>(op)) {
      SmallVector<Index> indices = getIndices(element.getIndices()), inside;
      for (auto [index, size] :
           llvm::zip_equal(indices, views.getSizes(element.getMemRef())))
        inside.append({index, size - 1 - index});
      // A branch that keeps a load inside need not be tested a second time.
      for (const Index &guard : guards)
        if (llvm::any_of(inside, [&](const Index &own) {
              return (own - guard).getConstant() >= 0;
            }))
          inside.insert(inside.begin(), guard);
      values[element] = load(element.getMemRef(), indices, inside);
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      runBranch(branch, guards);
    } else if (isa<cf::AssertOp>(op)) {
      graph.remarks.emplace_back(
          op.getLoc(), "this assertion is not checked, since a kernel cannot "
                       "fail its call; 'tile-run --check' does check it");
    } else if (!isa<arith::ConstantOp, memref::DimOp>(op)) {
      SmallVector<Expr> operands = getValues(op.getOperands());
      for (OpResult result : op.getResults())
        values[result] = pool.apply(op.getName(), op.getResultTypes(),
                                    result.getResultNumber(), operands,
                                    op.getAttrDictionary());
    }
  }
  return getValues(block.getTerminator()->getOperands());
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

/// `first` combined with every `term`.
Expr NestBuilder::reduce(OperationName combiner, ArrayRef<Expr> bound,
                         Expr first, Expr term) {
  Type type = first->type;
  if (type.isFloat(16)) {
    Type single = pool.getBuilder().getF32Type();
    auto widen = [&](Expr value) { return pool.convert(value, single); };
    // As on the tensor cores, a product is not rounded before it is added.
    bool isProduct =
        term->is<arith::MulFOp>() && combiner == pool.getName<arith::AddFOp>();
    term = isProduct
               ? pool.apply<arith::MulFOp>(single, {widen(term->operands[0]),
                                                    widen(term->operands[1])})
               : widen(term);
    first = widen(first);
  }
  return pool.convert(pool.apply(combiner, first->type, 0,
                                 {first, pool.reduce(combiner, bound, term)},
                                 {}),
                      type);
}

static bool carries(Expr value) {
  return contains(value, [](Expr node) { return node->kind == Kind::Carried; });
}

/// The fold as a reduction in any order, or null.
Expr NestBuilder::matchReduction(ArrayRef<Expr> bound, Expr first, Expr carried,
                                 Expr next) {
  Type type = next->type;
  if (next->kind != Kind::Apply || next->operands.size() != 2 ||
      !llvm::is_contained(next->operands, carried) || type.isIndex() ||
      type.isFloat(8))
    return nullptr;
  Expr term = next->operands[next->operands[0] == carried ? 1 : 0];
  if (carries(term))
    return nullptr;
  if (type.isInteger(1)) {
    if (!next->is<arith::AndIOp, arith::OrIOp>())
      return nullptr;
    Type word = pool.getBuilder().getI32Type();
    auto widen = [&](Expr bit) {
      return pool.apply<arith::ExtUIOp>(word, bit);
    };
    return pool.convert(reduce(next->is<arith::OrIOp>()
                                   ? pool.getName<arith::MaxSIOp>()
                                   : pool.getName<arith::MinSIOp>(),
                               bound, widen(first), widen(term)),
                        type);
  }
  if (next->is<arith::AddFOp>()
          ? graph.options.numbers != Numbers::Strict
          : next->is<arith::AddIOp, arith::MaxNumFOp, arith::MaximumFOp,
                     arith::MaxSIOp, arith::MinNumFOp, arith::MinimumFOp,
                     arith::MinSIOp>())
    return reduce(*next->name, bound, first, term);
  return nullptr;
}

/// One result of a fold, which carries only what that needs.
Expr NestBuilder::fold(ArrayRef<Expr> bound, ArrayRef<Expr> firsts,
                       ArrayRef<Expr> nexts, unsigned number) {
  auto getCarried = [&](unsigned old, unsigned renumbered) {
    return pool.getCarried(bound, nexts[old]->type, renumbered);
  };
  if (Expr reduction = matchReduction(
          bound, firsts[number], getCarried(number, number), nexts[number]))
    return reduction;
  llvm::SetVector<unsigned> needed;
  needed.insert(number);
  for (size_t next = 0; next < needed.size(); ++next)
    for (Expr node : listNodes(nexts[needed[next]]))
      if (node->kind == Kind::Carried)
        needed.insert(node->number);
  SmallVector<unsigned> order = needed.takeVector();
  llvm::sort(order);
  Rewriter rewriter(pool);
  SmallVector<Expr> operands;
  for (auto [position, old] : llvm::enumerate(order)) {
    rewriter.map(getCarried(old, old), getCarried(old, position));
    operands.push_back(firsts[old]);
  }
  for (unsigned old : order)
    operands.push_back(rewriter.rewrite(nexts[old]));
  return pool.fold(bound, operands, llvm::find(order, number) - order.begin());
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

static Nest::Origin classify(linalg::LinalgOp op) {
  if (isa<linalg::FillOp>(op))
    return op->getOperand(0).getType() ==
                   getElementTypeOrSelf(op->getOperand(1))
               ? Nest::Origin::Transfer
               : Nest::Origin::Other;
  SmallVector<AffineMap> maps;
  SmallVector<unsigned> parallel, reduced;
  op.getParallelDims(parallel);
  op.getReductionDims(reduced);
  for (OpOperand *input : op.getDpsInputOperands()) {
    AffineMap map = op.getMatchingIndexingMap(input);
    if (llvm::any_of(reduced,
                     [&](unsigned loop) { return map.isFunctionOfDim(loop); }))
      maps.push_back(map);
  }
  if (maps.size() < 2 || !containsOp<arith::MulFOp, arith::MulIOp>(op))
    return Nest::Origin::Other;
  auto hasOwnLoop = [&](AffineMap one, AffineMap other) {
    return llvm::any_of(parallel, [&](unsigned loop) {
      return one.isFunctionOfDim(loop) && !other.isFunctionOfDim(loop);
    });
  };
  return hasOwnLoop(maps.front(), maps.back()) &&
                 hasOwnLoop(maps.back(), maps.front())
             ? Nest::Origin::MatrixProduct
             : Nest::Origin::Product;
}

void NestBuilder::addStructured(linalg::LinalgOp op) {
  loops = createLoops(op);
  values.clear();
  Nest nest = {{}, op, classify(op)};
  Loops bound;
  for (const Index &loop : loops)
    bound.append(loop.getLoops());
  SmallVector<Expr> firsts;
  for (OpOperand &output : op.getDpsInitsMutable()) {
    firsts.push_back(loadOperand(op, output));
    auto indices = llvm::map_to_vector(
        op.getMatchingIndexingMap(&output).getResults(),
        [&](AffineExpr expr) { return convertAffine(pool, expr, loops); });
    nest.stores.push_back({views.resolve(output.get(), indices), nullptr});
    // Whatever its iterator says, a loop that leaves the output in place is a
    // reduction.
    for (const Index &index : indices)
      bound = subtract(bound, index.getLoops());
  }
  for (OpOperand *input : op.getDpsInputOperands())
    values[op.getMatchingBlockArgument(input)] = loadOperand(op, *input);
  for (auto [number, argument] : llvm::enumerate(op.getRegionOutputArgs()))
    values[argument] = bound.empty()
                           ? firsts[number]
                           : pool.getCarried(bound, argument.getType(), number);
  SmallVector<Expr> nexts = run(*op.getBlock(), {});
  pool.setLoc(op.getLoc());
  for (auto [number, store] : llvm::enumerate(nest.stores))
    store.value =
        bound.empty() ? nexts[number] : fold(bound, firsts, nexts, number);
  if (!nest.stores.empty())
    graph.nests.push_back(nest);
}

void NestBuilder::addCopy(memref::CopyOp copy) {
  loops = createLoops(copy, copy.getSource(), copy.getTarget());
  graph.nests.push_back({{{views.resolve(copy.getTarget(), loops),
                           load(copy.getSource(), loops)}},
                         copy,
                         Nest::Origin::Transfer});
}

/// It means what upstream's decomposition does.
void NestBuilder::addSoftmax(linalg::SoftmaxOp softmax) {
  Value input = softmax.getInput();
  loops = createLoops(softmax, input, softmax.getOutput());
  Loops bound = loops[softmax.getDimension()].getLoops(), kept;
  for (const Index &loop : loops)
    kept.append(subtract(loop.getLoops(), bound));
  Expr x = load(input, loops);
  Type type = x->type;
  auto addReduction = [&](OperationName combiner, Expr term) {
    Expr first = pool.getConstant(getNeutral(combiner, type));
    auto combine = [&](Expr old) {
      return pool.apply(combiner, type, 0, {term, old}, {});
    };
    Access total = graph.addTemporaryOver(type, kept);
    Expr value =
        bound.empty()
            ? combine(first)
            : fold(bound, first, combine(pool.getCarried(bound, type, 0)), 0);
    graph.nests.push_back(withNewLoops(pool, {{{total, value}}, softmax}));
    return pool.load(total);
  };
  Expr most = addReduction(pool.getName<arith::MaxNumFOp>(), x);
  Expr e =
      pool.apply<math::ExpOp>(type, pool.apply<arith::SubFOp>(type, {x, most}));
  Expr sum = addReduction(pool.getName<arith::AddFOp>(), e);
  graph.nests.push_back({{{views.resolve(softmax.getOutput(), loops),
                           pool.apply<arith::DivFOp>(type, {e, sum})}},
                         softmax});
}

void NestBuilder::add(Operation *op) {
  pool.setLoc(op->getLoc());
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    return addCopy(copy);
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
    return addSoftmax(softmax);
  addStructured(cast<linalg::LinalgOp>(op));
}

Surroundings graph::buildGraph(const Segment &segment, Graph &graph) {
  NestBuilder builder(segment, graph);
  for (Operation *op : segment.ops)
    builder.add(op);
  for (Nest &nest : graph.nests)
    nest.ops = {nest.source};
  Surroundings surroundings = builder.finish();
  llvm::erase_if(graph.nests, [](const Nest &nest) {
    const Access &access = nest.stores.front().access;
    return countPoints(access.getLoops()) == 0 ||
           llvm::is_contained(access.buffer->sizes, 0);
  });
  return surroundings;
}
