//===- LinalgToTile.cpp - The pass that turns linalg into launches --------===//

#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "TileDialect/IR/Remarks.h"

#include "Emit.h"
#include "Explain.h"
#include "Neighbours.h"
#include "Overlap.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Conversion/LinalgToTile/DescribeGemm.h"
#include "TileDialect/Conversion/LinalgToTile/Transfer.h"
#include "TileDialect/Graph/Segment.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_LINALGTOTILE
#include "TileDialect/Conversion/LinalgToTile/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

namespace {
class LinalgToTilePass
    : public tiles::impl::LinalgToTileBase<LinalgToTilePass> {
public:
  using Base::Base;
  void runOnOperation() override;
  void convert(const Segment &segment);

  /// Whether a lone copy or fill is left for `--tile-place-buffers` to judge.
  bool keepsTransfers = true;
  GpuTarget target = getDefaultTarget();

private:
  LogicalResult verifyOptions();
  void emit(Host &host, const Nest &nest);
  void emitAll(Host &host);
};
} // namespace

LogicalResult LinalgToTilePass::verifyOptions() {
  Location loc = getOperation()->getLoc();
  FailureOr<GpuTarget> parsed = parseTarget(loc, arch, sms);
  if (failed(parsed))
    return failure();
  target = *parsed;
  return failure(
      (!sizes.empty() && failed(verifySizes(loc, "sizes", *sizes))) ||
      (splits != 0 && failed(verifySplits(loc, "splits", splits))));
}

GemmDemands tiles::getDemands(Operation *op) {
  GemmDemands demands;
  if (auto hint = op->getAttrOfType<ArrayAttr>(kSizesHint))
    llvm::copy(extractFromIntegerArrayAttr<int64_t>(hint),
               demands.sizes.emplace().begin());
  if (auto hint = op->getAttrOfType<IntegerAttr>(kSplitsHint))
    demands.splits = hint.getInt();
  if (auto hint = op->getAttrOfType<ArrayAttr>(kClusterHint)) {
    SmallVector<int64_t> blocks = extractFromIntegerArrayAttr<int64_t>(hint);
    demands.cluster = {blocks[0], blocks[1]};
  }
  return demands;
}

static Numbers getNumbers(Operation *op, bool isStrict) {
  if (isStrict)
    return Numbers::Strict;
  auto function = op->getParentOfType<FunctionOpInterface>();
  return function && function->hasAttr(TileDialect::kRelaxedAttr)
             ? Numbers::Relaxed
             : Numbers::FreeSums;
}

std::vector<std::pair<Operation *, GemmProblem>>
tiles::describeGemms(Operation *root, const GpuTarget &target, bool isStrict) {
  std::vector<std::pair<Operation *, GemmProblem>> problems;
  for (const Segment &segment :
       findSegments(root, [](Operation *, const std::string &) {})) {
    Operation *first = segment.ops.front();
    Graph graph(first->getLoc(), {getNumbers(first, isStrict), target});
    buildGraph(segment, graph);
    plan(graph);
    for (const Nest &nest : graph.nests)
      if (nest.isGemm)
        problems.emplace_back(nest.source, describeGemm(graph, nest));
  }
  return problems;
}

/// Folding index arithmetic leaves its operands behind.
static void eraseLeftovers(Block::iterator begin, Block::iterator end) {
  SmallVector<Operation *> ops;
  for (Operation &op : llvm::make_range(begin, end))
    op.walk<WalkOrder::PreOrder>([&](Operation *inner) {
      if (!inner->getNumRegions())
        ops.push_back(inner);
    });
  for (Operation *op : llvm::reverse(ops))
    if (isOpTriviallyDead(op))
      op->erase();
}

void LinalgToTilePass::emit(Host &host, const Nest &nest) {
  Operation *source = nest.source;
  if (nest.isGemm) {
    GemmDemands demands = getDemands(source);
    if (!demands.sizes && !sizes.empty())
      demands.sizes = {sizes[0], sizes[1], sizes[2]};
    if (!demands.splits && (splits != 0 || demands.sizes))
      demands.splits = std::max<int64_t>(splits, 1);
    return explainTilings(source, emitGemm(host, nest, demands),
                          describeGemm(host.graph, nest).usesWgmma);
  }
  if (nest.isChain)
    return explain(source, Topic::Linalg, emitChain(host, nest));
  if (keepsTransfers && nest.origin == Nest::Origin::Transfer &&
      nest.stores.front().access.buffer->memory &&
      llvm::all_of(nest.getLoads(),
                   [](Expr load) { return load->access.buffer->memory; }) &&
      (isa<linalg::FillOp>(source) || !nest.getLoads().empty())) {
    host.builder.clone(*source);
    return;
  }
  if (!strictMath)
    explainFolds(nest);
  emitLoops(host, nest);
}

/// A temporary lives from its first launch to its last.
void LinalgToTilePass::emitAll(Host &host) {
  auto getTemporaries = [](const Nest &nest) {
    llvm::SetVector<const Buffer *> buffers;
    for (Expr load : nest.getLoads())
      buffers.insert(load->access.buffer);
    for (const Store &store : nest.stores)
      buffers.insert(store.access.buffer);
    buffers.remove_if([](const Buffer *buffer) { return buffer->memory; });
    return buffers;
  };
  DenseMap<const Buffer *, const Nest *> lastUsers;
  for (const Nest &nest : host.graph.nests)
    for (const Buffer *buffer : getTemporaries(nest))
      lastUsers[buffer] = &nest;
  for (const Requirement &requirement : host.graph.requirements)
    host.check(requirement);
  for (const Buffer &buffer : host.graph.buffers)
    if (buffer.isRestrided)
      host.restride(&buffer);
  for (const Nest &nest : host.graph.nests) {
    host.builder.setLoc(nest.source->getLoc());
    host.pool.setLoc(nest.source->getLoc());
    llvm::SetVector<const Buffer *> temporaries = getTemporaries(nest);
    for (const Buffer *buffer : temporaries)
      host.allocate(buffer);
    explainGroup(nest, &nest - host.graph.nests.data(),
                 host.graph.nests.size());
    Block::iterator end = host.builder.getInsertionPoint();
    Operation *before = &*std::prev(end);
    emit(host, nest);
    if (wantsExplanations(nest.source))
      noteOrigins(nest, {std::next(before->getIterator()), end});
    for (const Buffer *buffer : temporaries)
      if (lastUsers[buffer] == &nest)
        host.release(buffer);
  }
}

/// Erases an op after the views and the deallocs that are left of its users.
static void eraseWithUsers(Operation *op) {
  while (!op->use_empty())
    eraseWithUsers(*op->user_begin());
  op->erase();
}

/// Elements that share an address would be written in no order. Only a fill
/// gives the same whatever it is.
static void requireDistinctOutputs(const Segment &segment, Host &host,
                                   const Surroundings &surroundings) {
  Emitter e(&*host.builder.getInsertionPoint());
  DenseSet<Value> checked;
  for (Operation *op : segment.ops) {
    if (isa<linalg::FillOp>(op))
      continue;
    e.setLoc(op->getLoc());
    auto structured = dyn_cast<DestinationStyleOpInterface>(op);
    for (Value output :
         structured ? structured.getDpsInits() : op->getOperands().take_back())
      if (!hasDistinctElements(output) && checked.insert(output).second &&
          llvm::none_of(surroundings.allocations, [&](Operation *temporary) {
            return getRoot(output).getDefiningOp() == temporary;
          }))
        host.require(op, emitIsDistinct(e, output),
                     "elements of the output share an address");
  }
}

void LinalgToTilePass::convert(const Segment &segment) {
  Operation *last = segment.ops.back();
  Graph graph(last->getLoc(), {getNumbers(last, strictMath), target,
                               !sizes.empty() || splits != 0});
  Surroundings surroundings = buildGraph(segment, graph);
  plan(graph);
  explainPlan(segment, graph);

  Block::iterator end = std::next(last->getIterator());
  Emitter builder(last);
  builder.setInsertionPointAfter(last);
  Host host(builder, graph);
  requireDistinctOutputs(segment, host, surroundings);
  emitAll(host);
  eraseLeftovers(std::next(last->getIterator()), end);
  if (target.hasDependentLaunch)
    overlapNeighbours({std::next(last->getIterator()), end}, target);
  for (Operation *dealloc : segment.deallocs)
    dealloc->moveBefore(last->getBlock(), end);
  for (auto &[dim, size] : surroundings.sizes) {
    builder.setInsertionPoint(dim);
    dim->getResult(0).replaceAllUsesWith(host.math.materialize(host.get(size)));
  }
  for (Operation *op : segment.ops)
    op->erase();
  for (Operation *allocation : surroundings.allocations)
    eraseWithUsers(allocation);
}

void tiles::launchTransfer(Operation *op, const GpuTarget &gpu) {
  // Threads would race for an address that elements share. The driver does not.
  if (Value target = op->getOperand(1);
      isa<linalg::FillOp>(op) && !hasDistinctElements(target)) {
    Emitter e(op);
    auto branch = scf::IfOp::create(e, emitIsDistinct(e, target),
                                    /*withElseRegion=*/true);
    branch.getElseBodyBuilder().clone(*op);
    op->moveBefore(branch.thenYield());
  }
  LinalgToTilePass pass;
  pass.keepsTransfers = false;
  pass.target = gpu;
  pass.convert({{op}, {}});
}

/// Makes each call check what its function's arguments say of their sizes.
static void checkBounds(FunctionOpInterface function) {
  if (function.isExternal())
    return;
  Emitter e(&function.front().front());
  e.setLoc(function.getLoc());
  for (BlockArgument argument : function.getArguments()) {
    for (const SizeBounds &bounds : getBounds(argument)) {
      if (!isa<MemRefType>(argument.getType()))
        continue;
      Value size = e.createOrFold<memref::DimOp>(argument, bounds.dim);
      Value holds =
          e.both(e.both(e.ge(size, bounds.min), e.le(size, bounds.max)),
                 e.eq(e.rem(size, bounds.divisor), 0));
      cf::AssertOp::create(
          e, holds,
          llvm::formatv("dimension {0} of argument {1} of {2} must be {3}",
                        bounds.dim, argument.getArgNumber(), function.getName(),
                        bounds.describe())
              .str())
          ->setAttr(TileDialect::kStatusAttr, e.getUnitAttr());
    }
  }
}

void LinalgToTilePass::runOnOperation() {
  if (failed(verifyOptions()))
    return signalPassFailure();
  auto reject = [](Operation *op, const std::string &obstacle) {
    emitWarning(op->getLoc())
        << "'" << op->getName() << "' stays on the host, because " << obstacle;
    // A named op's body has no locations, and later errors need one.
    op->walk([&](Operation *inner) {
      if (isa<UnknownLoc>(inner->getLoc()))
        inner->setLoc(op->getLoc());
    });
  };
  for (const Segment &segment : findSegments(getOperation(), reject))
    convert(segment);
  getOperation()->walk([](FunctionOpInterface function) {
    function->removeAttr(TileDialect::kRelaxedAttr);
    checkBounds(function);
  });
}
