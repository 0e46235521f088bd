//===- EmitGemm.cpp - Contractions and convolutions on tensor cores -------===//

#include "Emit.h"

#include "GemmChoice.h"
#include "Repack.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Alignment.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// Without wgmma, the sums of a tile this large would crowd one warpgroup.
constexpr int64_t kTileOfTwoWarpgroups = 8192;

namespace {
/// The sums of the blocks that share each tile's K, for a second launch to add.
/// That, and no atomics, gives the same bits on every run.
struct Parts {
  /// The loop over them.
  Expr loop = nullptr;
  Access access;
};

class GemmEmitter : public GemmLoops {
public:
  GemmEmitter(Host &host, const Nest &given)
      : GemmLoops(host.graph, given), host(host), builder(host.builder),
        math(host.math) {}

  std::vector<GemmTiling> emit(const GemmDemands &demands);

private:
  Value allocate(const GemmSide &side, int64_t depth);
  void emitCopy(const GemmSide &side, Value tile, int64_t depth,
                const Offsets &offsets);
  Value emitPipeline(const GemmSide &rows, const GemmSide &columns,
                     int64_t depth, const Offsets &offsets, OpFoldResult start,
                     OpFoldResult end);
  Value emitSplit(const GemmSide &rows, const GemmSide &columns,
                  const GemmTiling &tiling, const Offsets &offsets);
  LaunchOp emitLaunch(const GemmTiling &tiling, const Parts &parts);
  Parts allocateParts(OpFoldResult count, OpFoldResult room);
  void emitSum(const Parts &parts, int64_t most);
  void emitOne(const GemmTiling &tiling);
  Value emitIfAligned(const GemmTiling &tiling, const Parts &parts);
  void emitMenu(ArrayRef<GemmTiling> menu, bool isSplitGiven);

  Host &host;
  ImplicitLocOpBuilder &builder;
  IndexBuilder &math;
  GemmProblem problem = describe();
};
} // namespace

//===----------------------------------------------------------------------===//
// One launch
//===----------------------------------------------------------------------===//

Value GemmEmitter::allocate(const GemmSide &side, int64_t depth) {
  SmallVector<int64_t> shape = {side.size, depth};
  if (side.operand->isDense)
    std::swap(shape[0], shape[1]);
  return AllocOp::create(
      builder, SharedType::get(shape, side.operand->access.buffer->element));
}

void GemmEmitter::emitCopy(const GemmSide &side, Value tile, int64_t depth,
                           const Offsets &offsets) {
  const GemmOperand &operand = *side.operand;
  if (operand.im2col) {
    OpFoldResult pixel = math.get(0);
    for (Expr loop : operand.loops)
      pixel = math.add(math.multiply(pixel, host.getExtent(loop)),
                       offsets.at(loop));
    SmallVector<OpFoldResult> starts = {pixel};
    for (Expr loop : k)
      starts.push_back(offsets.at(loop));
    CopyOp::create(builder, host.getMemory(operand.access.buffer), tile, starts)
        .setIm2colAttr(operand.im2col);
    return;
  }
  auto copy = [&](ArrayRef<Expr> tiled, const Offsets &corner, Value target) {
    NestWindow window = getWindow(host, operand.access, tiled, corner);
    CopyOp::create(builder, window.view, target, window.offsets);
  };
  TileShape along = {{k.back()}, {depth}};
  TileShape shape = operand.isDense ? along + side.shape : side.shape + along;
  if (side.shape.loops.size() == 1)
    return copy(shape.loops, offsets, tile);
  if (!operand.isDense)
    return copy(shape.loops, offsets,
                ReshapeOp::create(
                    builder,
                    cast<ShapedType>(tile.getType()).clone(shape.sizes), tile));
  // A reshape would cut the tile's rows, which could then not be swizzled.
  Expr outer = side.shape.loops[0], inner = side.shape.loops[1];
  int64_t width = side.shape.sizes[1];
  for (int64_t piece = 0; piece < side.shape.sizes[0]; ++piece) {
    Offsets corner = offsets;
    corner[outer] = math.add(offsets.at(outer), math.get(piece));
    copy({k.back(), inner}, corner,
         SliceOp::create(builder, ArrayRef{depth, width}, tile,
                         ArrayRef{math.get(0), math.get(piece * width)}));
  }
}

Value GemmEmitter::emitPipeline(const GemmSide &rows, const GemmSide &columns,
                                int64_t depth, const Offsets &offsets,
                                OpFoldResult start, OpFoldResult end) {
  Sweep trips =
      host.beforeLaunch([&] { return Sweep(host, getDepthSteps(depth)); });
  Value left = allocate(rows, depth), right = allocate(columns, depth);
  auto type = RankedTensorType::get({rows.size, columns.size}, sum->type);
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  auto pipeline =
      PipelineOp::create(builder, start, end, math.get(trips.getStep()), zero);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(pipeline.getBody());
  Offsets inner = offsets;
  trips.locate(pipeline.getInductionVar(), inner);
  emitCopy(rows, left, depth, inner);
  emitCopy(columns, right, depth, inner);
  auto gemm =
      GemmOp::create(builder, left, right, pipeline.getRegionIterArgs()[0],
                     rows.operand->isDense, !columns.operand->isDense);
  gemm.setTf32(tf32);
  gemm.setFastAccumulate(fastAccumulate);
  YieldOp::create(builder, gemm.getResult());
  return pipeline.getResult(0);
}

Value GemmEmitter::emitSplit(const GemmSide &rows, const GemmSide &columns,
                             const GemmTiling &tiling, const Offsets &offsets) {
  Sweep trips =
      host.beforeLaunch([&] { return Sweep(host, getDepthSteps(tiling.k)); });
  auto [literals, values] = decomposeMixedValues({math.get(0), trips.getBound(),
                                                  math.get(trips.getStep()),
                                                  math.get(tiling.splits)});
  Type type = RankedTensorType::get({rows.size, columns.size}, sum->type);
  auto split = SplitOp::create(builder, type, values, literals);
  OpBuilder::InsertionGuard guard(builder);
  auto enter = [&](Region &region, Type argument) {
    return builder
        .createBlock(&region, {}, {argument, argument},
                     {builder.getLoc(), builder.getLoc()})
        ->getArguments();
  };
  ValueRange range = enter(split.getRegion(), builder.getIndexType());
  YieldOp::create(builder, emitPipeline(rows, columns, tiling.k, offsets,
                                        range[0], range[1]));
  ValueRange both = enter(split.getCombiner(), type);
  YieldOp::create(
      builder,
      builder.create(builder.getLoc(), sum->name->getIdentifier(), both, type)
          ->getResults());
  return split.getResult(0);
}

LaunchOp GemmEmitter::emitLaunch(const GemmTiling &tiling, const Parts &parts) {
  OpBuilder::InsertionGuard guard(builder);
  GemmSide rows = getSide(a, tiling.m), columns = getSide(b, tiling.n);
  bool isSwapped = problem.usesWgmma && tiling.isSwapped();
  if (isSwapped)
    std::swap(rows, columns);
  Sweep trips(host, getDepthSteps(tiling.k));
  Loops outer = batch;
  OpFoldResult share;
  if (tiling.needsSecondLaunch()) {
    outer.push_back(parts.loop);
    share = math.multiply(math.create<arith::CeilDivUIOp>(
                              trips.getTileCount(), host.getExtent(parts.loop)),
                          math.get(trips.getStep()));
  }
  Offsets offsets =
      enterLaunch(host, {getUnitShape(outer), rows.steps, columns.steps});

  auto launch = cast<LaunchOp>(host.getLaunch());
  SmallVector<int64_t> cluster(launch.getRank() - 2, 1);
  cluster.append({tiling.cluster.m, tiling.cluster.n});
  if (isSwapped)
    std::swap(cluster.back(), cluster.end()[-2]);
  if (!tiling.isSplitInCluster())
    launch.setClusterAttr(builder.getI64ArrayAttr(cluster));
  if (!problem.usesWgmma)
    launch.setThreads(kWarpgroupThreads *
                      (tiling.m * tiling.n >= kTileOfTwoWarpgroups ? 2 : 1));

  OpFoldResult start = math.get(0), end = trips.getBound();
  if (share) {
    start = math.multiply(offsets.at(parts.loop), share);
    end = math.create<arith::MinSIOp>(math.add(start, share), end);
  }
  Value total =
      tiling.isSplitInCluster()
          ? emitSplit(rows, columns, tiling, offsets)
          : emitPipeline(rows, columns, tiling.k, offsets, start, end);
  TileShape shape = rows.shape + columns.shape;
  TileEmitter emitter(host, shape, offsets);
  if (shape.loops.size() > 2)
    total = ReshapeOp::create(builder, emitter.getType(sum->type, shape.loops),
                              total);
  emitter.bind(sum, {total, shape.loops});
  if (share)
    emitter.store(Store{parts.access, sum});
  else
    emitter.store(nest.stores);
  return launch;
}

//===----------------------------------------------------------------------===//
// A second launch
//===----------------------------------------------------------------------===//

Parts GemmEmitter::allocateParts(OpFoldResult count, OpFoldResult room) {
  Loops loops = nest.getKeptLoops();
  sortByStride(loops, nest.stores.back().access);
  Parts parts = {host.pool.forceLoop(host.getSize(count)), {}};
  Index offset = Index::of(parts.loop);
  for (Expr loop : loops)
    offset = offset * loop->getExtent() + Index::of(loop);
  parts.access = {host.graph.addTemporary(sum->type, host.getSize(room) *
                                                         countPoints(loops)),
                  {offset},
                  {},
                  /*isFlat=*/true};
  host.allocate(parts.access.buffer);
  return parts;
}

/// All the loads start at once. Those past the last part touch nothing.
void GemmEmitter::emitSum(const Parts &parts, int64_t most) {
  ExprPool &pool = host.pool;
  Expr total = nullptr;
  for (int64_t number = 0; number < most; ++number) {
    Rewriter rewriter(pool);
    rewriter.map(parts.loop, Index(number));
    Access access = rewriter.rewrite(parts.access);
    if (number > 1)
      access.guards.push_back(parts.loop->getExtent() - 1 - number);
    Expr part = pool.load(access);
    total =
        total ? pool.apply(*sum->name, sum->type, 0, {total, part}, {}) : part;
  }
  Rewriter rewriter(pool);
  rewriter.map(sum, total);
  emitLoops(host, rewriter.rewrite(nest));
}

void GemmEmitter::emitOne(const GemmTiling &tiling) {
  if (!tiling.needsSecondLaunch()) {
    emitLaunch(tiling, {});
    return;
  }
  Parts parts = allocateParts(math.get(tiling.splits), math.get(tiling.splits));
  emitLaunch(tiling, parts);
  emitSum(parts, tiling.splits);
  host.release(parts.access.buffer);
}

//===----------------------------------------------------------------------===//
// Choosing at the call
//===----------------------------------------------------------------------===//

/// Emits a launch that has no fallback of its own, and gives whether it runs.
Value GemmEmitter::emitIfAligned(const GemmTiling &tiling, const Parts &parts) {
  LaunchOp launch = emitLaunch(tiling, parts);
  Emitter e(launch);
  if (getPromisedAlignment(launch))
    return e.i1(true);
  Value isAligned = emitIsAligned(e, launch);
  promiseAlignment(launch, true);
  auto branch = scf::IfOp::create(e, isAligned, /*withElseRegion=*/false);
  launch->moveBefore(branch.thenYield());
  return isAligned;
}

void GemmEmitter::emitMenu(ArrayRef<GemmTiling> menu, bool isSplitGiven) {
  GemmChoice choice = emitChoice(host, *this, problem, menu, isSplitGiven);
  SmallVector<int64_t> kernels;
  int64_t mostParts = 0;
  for (auto [place, tiling] : llvm::enumerate(menu)) {
    if (llvm::none_of(kernels, [&, &tiling = tiling](int64_t other) {
          return menu[other].hasSameKernel(tiling);
        }))
      kernels.push_back(static_cast<int64_t>(place));
    if (tiling.needsSecondLaunch())
      mostParts = std::max(mostParts, tiling.splits);
  }
  Parts parts;
  if (mostParts)
    parts = allocateParts(choice.parts, choice.mostParts);

  // The last is the default.
  auto cases = scf::IndexSwitchOp::create(
      builder, builder.getI1Type(), choice.kernel,
      ArrayRef(kernels).drop_back(), kernels.size() - 1);
  for (auto [number, place] : llvm::enumerate(kernels)) {
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(place == kernels.back()
                            ? &cases.getDefaultRegion()
                            : &cases.getCaseRegions()[number]);
    scf::YieldOp::create(builder, emitIfAligned(menu[place], parts));
  }
  auto finish = [&] {
    if (mostParts)
      host.when(
          math.compare(arith::CmpIPredicate::sgt, choice.parts, math.get(1)),
          [&] { emitSum(parts, mostParts); });
  };
  if (getPromisedAlignment(nest.source))
    finish();
  else
    host.when(cases.getResult(0), finish, [&] {
      promiseAlignment(emitLaunch(getGeneralTiling(problem), {}), false);
    });
  if (mostParts)
    host.release(parts.access.buffer);
}

std::vector<GemmTiling> GemmEmitter::emit(const GemmDemands &demands) {
  SmallVector<const Buffer *, 2> copies;
  for (auto [operand, name] : {std::pair(&a, "left"), {&b, "right"}}) {
    if (operand->repack == Repack::Never)
      continue;
    std::string text = llvm::formatv(
        "the {0} operand is first copied into rows that TMA can take", name);
    if (operand->repack == Repack::Always)
      alwaysExplain(nest.source, Topic::Linalg,
                    text + "; to spare that, make its rows dense, and a "
                           "multiple of 16 bytes apart");
    else
      explain(nest.source, Topic::Linalg, text + ", in calls that need it");
    copies.push_back(
        emitRepack(host, *operand, getRowLoop(*operand), nest.source));
  }
  std::vector<GemmTiling> menu =
      chooseTilings(problem, host.graph.options.target, demands);
  if (menu.size() == 1)
    emitOne(menu.front());
  else
    emitMenu(menu, demands.splits.has_value());
  for (const Buffer *copy : copies)
    host.release(copy);
  return menu;
}

GemmProblem tiles::describeGemm(Graph &graph, const Nest &nest) {
  return GemmLoops(graph, nest).describe();
}

std::vector<GemmTiling> tiles::emitGemm(Host &host, const Nest &nest,
                                        const GemmDemands &demands) {
  return GemmEmitter(host, nest).emit(demands);
}
