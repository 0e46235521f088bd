//===- EmitGemm.cpp - Contractions and convolutions on tensor cores -------===//

#include "Emit.h"

#include "GemmChoice.h"
#include "Reductions.h"
#include "Repack.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Alignment.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// Without wgmma, the sums of a tile this large would crowd one warpgroup.
constexpr int64_t kTileOfTwoWarpgroups = 8192;

namespace {
/// The sums of the blocks that share each tile's K, for a second launch to add.
/// That, and no atomics, gives the same bits on every run.
struct Shares {
  /// The loop over them.
  Expr loop = nullptr;
  /// For each sum.
  llvm::MapVector<Expr, Access> accesses;
};

/// What a point of a launch needs for one part of N.
struct PartTile {
  const GemmPart *part;
  /// Of each sibling.
  GemmSide side;
  /// Whether the point is this part's or an earlier one's. Null for the last.
  Value isReached;
  Offsets offsets;
};

class GemmEmitter : public GemmLoops {
public:
  GemmEmitter(Host &host, const Nest &given)
      : GemmLoops(host.graph, given), host(host), builder(host.builder),
        math(host.math) {}

  std::vector<GemmTiling> emit(const GemmDemands &demands);

private:
  Value allocate(const GemmOperand &operand, int64_t size, int64_t depth);
  void emitCopy(const GemmSide &side, const GemmOperand &operand, Value tile,
                int64_t depth, const Offsets &offsets);
  void emitCopies(const PartTile &tile, Value whole, int64_t depth,
                  const Offsets &offsets);
  void forOwnPart(ArrayRef<PartTile> tiles,
                  function_ref<void(const PartTile &)> emit);
  Value emitPipeline(const GemmTiling &tiling, ArrayRef<PartTile> tiles,
                     OpFoldResult start, OpFoldResult end);
  void emitEpilogue(const GemmTiling &tiling, const PartTile &tile, Value total,
                    const Shares &shares);
  void emitRuns(const GemmTiling &tiling, const PartTile &tile, Value total,
                const TileShape &shape, int64_t width, ArrayRef<Store> stores);
  SmallVector<PartTile, 1> enterGrid(const GemmTiling &tiling,
                                     ArrayRef<Expr> outer);
  LaunchOp emitLaunch(const GemmTiling &tiling, const Shares &shares);
  Shares allocateShares(OpFoldResult count, OpFoldResult room);
  void release(const Shares &shares);
  void emitSum(const Shares &shares, int64_t most);
  void emitOne(const GemmTiling &tiling);
  Value emitIfAligned(const GemmTiling &tiling, const Shares &shares);
  void finishOrFallBack(Value hasRun, function_ref<void()> finish);
  void emitMenu(ArrayRef<GemmTiling> menu, bool isSplitGiven);
  bool isSwapped(const GemmTiling &tiling) const {
    return problem.usesWgmma && tiling.isSwapped();
  }

  Host &host;
  ImplicitLocOpBuilder &builder;
  IndexBuilder &math;
  GemmProblem problem = describe();
};
} // namespace

//===----------------------------------------------------------------------===//
// One launch
//===----------------------------------------------------------------------===//

Value GemmEmitter::allocate(const GemmOperand &operand, int64_t size,
                            int64_t depth) {
  SmallVector<int64_t> shape = {size, depth};
  if (operand.isDense)
    std::swap(shape[0], shape[1]);
  return AllocOp::create(
      builder, SharedType::get(shape, operand.access.buffer->element));
}

void GemmEmitter::emitCopy(const GemmSide &side, const GemmOperand &operand,
                           Value tile, int64_t depth, const Offsets &offsets) {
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

/// Each sibling's B fills its share of `whole`.
void GemmEmitter::emitCopies(const PartTile &tile, Value whole, int64_t depth,
                             const Offsets &offsets) {
  int64_t width = tile.side.size;
  for (auto [place, operand] : llvm::enumerate(tile.part->operands)) {
    SmallVector<int64_t> sizes = {width, depth};
    SmallVector<OpFoldResult> corner = {
        math.get(static_cast<int64_t>(place) * width), math.get(0)};
    if (operand.isDense) {
      std::swap(sizes[0], sizes[1]);
      std::swap(corner[0], corner[1]);
    }
    emitCopy(tile.side, operand,
             tile.part->operands.size() == 1
                 ? whole
                 : SliceOp::create(builder, sizes, whole, corner),
             depth, offsets);
  }
}

void GemmEmitter::forOwnPart(ArrayRef<PartTile> tiles,
                             function_ref<void(const PartTile &)> emit) {
  if (tiles.size() == 1)
    return emit(tiles.front());
  host.builder.when(
      tiles.front().isReached, [&] { emit(tiles.front()); },
      [&] { forOwnPart(tiles.drop_front(), emit); });
}

Value GemmEmitter::emitPipeline(const GemmTiling &tiling,
                                ArrayRef<PartTile> tiles, OpFoldResult start,
                                OpFoldResult end) {
  int64_t depth = tiling.k;
  Sweep trips =
      host.beforeLaunch([&] { return Sweep(host, getDepthSteps(depth)); });
  const GemmOperand &b = parts.front().operands.front();
  bool swaps = isSwapped(tiling);
  auto type = RankedTensorType::get(
      {swaps ? tiling.n : tiling.m, swaps ? tiling.m : tiling.n}, sumType);
  Value left = allocate(swaps ? b : a, type.getDimSize(0), depth);
  Value right = allocate(swaps ? a : b, type.getDimSize(1), depth);
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  auto pipeline =
      PipelineOp::create(builder, start, end, math.get(trips.getStep()), zero);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(pipeline.getBody());
  Offsets along;
  trips.locate(pipeline.getInductionVar(), along);
  // A tile that copies under conditions fill runs ahead only if it is the
  // trip's.
  if (tiles.size() > 1)
    (swaps ? left : right)
        .getDefiningOp()
        ->moveBefore(pipeline.getBody(), pipeline.getBody()->begin());
  auto getCorner = [&](const PartTile &tile) {
    Offsets corner = tile.offsets;
    corner.insert_range(along);
    return corner;
  };
  for (Value tile : {left, right}) {
    if (tile == (swaps ? right : left))
      emitCopy(getSide(a, tiling.m), a, tile, depth, getCorner(tiles.front()));
    else
      forOwnPart(tiles, [&](const PartTile &own) {
        emitCopies(own, tile, depth, getCorner(own));
      });
  }
  auto gemm =
      GemmOp::create(builder, left, right, pipeline.getRegionIterArgs()[0],
                     (swaps ? b : a).isDense, !(swaps ? a : b).isDense);
  gemm.setTf32(tf32);
  gemm.setFastAccumulate(fastAccumulate);
  YieldOp::create(builder, gemm.getResult());
  return pipeline.getResult(0);
}

/// Siblings are cut from the accumulator, and so is each run of N's inner loop,
/// since a tile of two dimensions is the one that TMA stores.
void GemmEmitter::emitEpilogue(const GemmTiling &tiling, const PartTile &tile,
                               Value total, const Shares &shares) {
  const GemmPart &part = *tile.part;
  TileShape rows = getSide(a, tiling.m).shape, columns = tile.side.shape;
  if (part.sums.size() > 1)
    columns = columns.filter(columns.loops.back());
  int64_t width = columns.countElements();
  bool swaps = isSwapped(tiling);
  TileShape shape = swaps ? columns + rows : rows + columns;
  SmallVector<Store> stores(ArrayRef(part.nest.stores));
  if (tiling.needsSecondLaunch())
    stores = llvm::map_to_vector(part.sums, [&](Expr sum) {
      return Store{shares.accesses.lookup(sum), sum};
    });

  // With several runs, each store goes through them all, and what does not move
  // from run to run is loaded once for it.
  size_t step =
      width < tile.side.size && !nest.readsResults() ? 1 : stores.size();
  for (ArrayRef<Store> left = stores; !left.empty();
       left = left.drop_front(step))
    emitRuns(tiling, tile, total, shape, width, left.take_front(step));
}

void GemmEmitter::emitRuns(const GemmTiling &tiling, const PartTile &tile,
                           Value total, const TileShape &shape, int64_t width,
                           ArrayRef<Store> stores) {
  const GemmPart &part = *tile.part;
  bool swaps = isSwapped(tiling);
  TileEmitter common(host, shape, tile.offsets);
  Expr outer = tile.side.shape.loops.front();
  // A run may lie past the edge, and only the accesses of tiles stop there.
  bool loadsScalar = false;
  for (Expr load : Nest{{stores.begin(), stores.end()}}.getLoads()) {
    if (width == tile.side.size || load->dependsOn(k))
      continue;
    if (load->dependsOn(outer))
      loadsScalar |= !load->dependsOn(shape.loops);
    else
      common.get(load, intersect(shape.loops, load->loops));
  }
  for (int64_t run = 0; run * width < tile.side.size; ++run) {
    OpFoldResult offset = math.add(tile.offsets.at(outer), math.get(run));
    TileEmitter emitter = common.moveTo(outer, offset);
    for (auto [place, sum] : llvm::enumerate(part.sums)) {
      Value own = total;
      if (width < tiling.n) {
        SmallVector<OpFoldResult> sizes = {math.get(tiling.m), math.get(width)};
        SmallVector<OpFoldResult> corner = {
            math.get(0), math.get(static_cast<int64_t>(place) * tile.side.size +
                                  run * width)};
        if (swaps) {
          std::swap(sizes[0], sizes[1]);
          std::swap(corner[0], corner[1]);
        }
        own = tensor::ExtractSliceOp::create(
            builder, total, corner, sizes,
            SmallVector<OpFoldResult>(2, math.get(1)));
      }
      if (shape.loops.size() > 2)
        own = ReshapeOp::create(builder, emitter.getType(sumType, shape.loops),
                                own);
      emitter.bind(sum, {own, shape.loops});
    }
    if (loadsScalar)
      host.builder.when(math.compare(arith::CmpIPredicate::slt, offset,
                                     host.getExtent(outer)),
                        [&] { emitter.store(stores); });
    else
      emitter.store(stores);
  }
}

/// The tiles of all parts lie along one dimension of the grid.
SmallVector<PartTile, 1> GemmEmitter::enterGrid(const GemmTiling &tiling,
                                                ArrayRef<Expr> outer) {
  SmallVector<PartTile, 1> tiles;
  SmallVector<Sweep, 1> sweeps;
  OpFoldResult count = math.get(0);
  for (const GemmPart &part : parts) {
    GemmSide side = getSide(part.operands.front(),
                            tiling.n / static_cast<int64_t>(part.sums.size()));
    tiles.push_back({&part, side, nullptr, Offsets()});
    count =
        math.add(count, sweeps.emplace_back(host, side.steps).getTileCount());
  }
  TileShape rows = getSide(a, tiling.m).steps, columns = tiles[0].side.steps;
  if (parts.size() > 1)
    columns = getUnitShape(host.pool.forceLoop(host.getSize(count)));
  bool swaps = isSwapped(tiling);
  Offsets offsets =
      enterLaunch(host, {getUnitShape(outer), swaps ? columns : rows,
                         swaps ? rows : columns});
  OpFoldResult place = offsets.at(columns.loops.back());
  for (auto [tile, sweep] : llvm::zip_equal(tiles, sweeps)) {
    tile.offsets = offsets;
    if (parts.size() == 1)
      break;
    tile.isReached =
        math.compare(arith::CmpIPredicate::slt, place, sweep.getTileCount());
    sweep.locate(
        math.materialize(math.multiply(place, math.get(sweep.getStep()))),
        tile.offsets);
    // The maximum tells later passes that no offset is negative.
    place = math.create<arith::MaxSIOp>(
        math.create<arith::SubIOp>(place, sweep.getTileCount()), math.get(0));
  }
  return tiles;
}

LaunchOp GemmEmitter::emitLaunch(const GemmTiling &tiling,
                                 const Shares &shares) {
  OpBuilder::InsertionGuard guard(builder);
  Sweep trips(host, getDepthSteps(tiling.k));
  OpFoldResult step = math.get(trips.getStep());
  Loops outer = batch;
  OpFoldResult share;
  if (tiling.needsSecondLaunch()) {
    outer.push_back(shares.loop);
    share =
        math.multiply(math.create<arith::CeilDivUIOp>(
                          trips.getTileCount(), host.getExtent(shares.loop)),
                      step);
  }
  SmallVector<PartTile, 1> tiles = enterGrid(tiling, outer);

  auto launch = cast<LaunchOp>(host.getLaunch());
  SmallVector<int64_t> cluster(launch.getRank() - 2, 1);
  cluster.append({tiling.cluster.m, tiling.cluster.n});
  if (isSwapped(tiling))
    std::swap(cluster.back(), cluster.end()[-2]);
  if (!tiling.isSplitInCluster())
    launch.setClusterAttr(builder.getI64ArrayAttr(cluster));
  if (!problem.usesWgmma)
    launch.setThreads(kWarpgroupThreads *
                      (tiling.m * tiling.n >= kTileOfTwoWarpgroups ? 2 : 1));

  OpFoldResult start = math.get(0), end = trips.getBound();
  if (share) {
    start = math.multiply(tiles.front().offsets.at(shares.loop), share);
    end = math.create<arith::MinSIOp>(math.add(start, share), end);
  }
  auto emitShare = [&](OpFoldResult from, OpFoldResult to) {
    return SmallVector{emitPipeline(tiling, tiles, from, to)};
  };
  auto add = [&](ValueRange first, ValueRange second) {
    return SmallVector{
        combine(builder, parts.front().sums.front(), first[0], second[0])};
  };
  Value total =
      tiling.isSplitInCluster()
          ? createSplit(builder, {start, end, step, math.get(tiling.splits)},
                        emitShare, add)
                .front()
          : emitShare(start, end).front();
  forOwnPart(tiles, [&](const PartTile &tile) {
    emitEpilogue(tiling, tile, total, shares);
  });
  return launch;
}

//===----------------------------------------------------------------------===//
// A second launch
//===----------------------------------------------------------------------===//

Shares GemmEmitter::allocateShares(OpFoldResult count, OpFoldResult room) {
  Shares shares = {host.pool.forceLoop(host.getSize(count)), {}};
  for (const GemmPart &part : parts) {
    Loops loops = part.nest.getKeptLoops();
    sortByStride(loops, part.nest.stores.back().access);
    Index offset = Index::of(shares.loop);
    for (Expr loop : loops)
      offset = offset * loop->getExtent() + Index::of(loop);
    for (Expr sum : part.sums) {
      const Buffer *buffer = host.graph.addTemporary(
          sumType, host.getSize(room) * countPoints(loops));
      host.allocate(buffer);
      shares.accesses[sum] = {buffer, {offset}, {}, /*isFlat=*/true};
    }
  }
  return shares;
}

void GemmEmitter::release(const Shares &shares) {
  for (const Access &access : llvm::make_second_range(shares.accesses))
    host.release(access.buffer);
}

/// All the loads start at once. Those past the last share touch nothing.
void GemmEmitter::emitSum(const Shares &shares, int64_t most) {
  ExprPool &pool = host.pool;
  Rewriter toTotals(pool);
  for (auto &[sum, all] : shares.accesses) {
    Expr total = nullptr;
    for (int64_t number = 0; number < most; ++number) {
      Rewriter rewriter(pool);
      rewriter.map(shares.loop, Index(number));
      Access access = rewriter.rewrite(all);
      if (number > 1)
        access.guards.push_back(shares.loop->getExtent() - 1 - number);
      Expr share = pool.load(access);
      total = total ? pool.apply(*sum->name, sumType, 0, {total, share}, {})
                    : share;
    }
    toTotals.map(sum, total);
  }
  for (const GemmPart &part : parts)
    emitLoops(host, toTotals.rewrite(part.nest));
}

void GemmEmitter::emitOne(const GemmTiling &tiling) {
  Shares shares;
  if (tiling.needsSecondLaunch())
    shares = allocateShares(math.get(tiling.splits), math.get(tiling.splits));
  auto finish = [&] {
    if (tiling.needsSecondLaunch())
      emitSum(shares, tiling.splits);
  };
  // A fallback with these tiles would have too few registers for siblings.
  if (problem.n.siblings > 1) {
    finishOrFallBack(emitIfAligned(tiling, shares), finish);
  } else {
    emitLaunch(tiling, shares);
    finish();
  }
  release(shares);
}

//===----------------------------------------------------------------------===//
// Choosing at the call
//===----------------------------------------------------------------------===//

/// Emits a launch that has no fallback of its own, and gives whether it runs.
Value GemmEmitter::emitIfAligned(const GemmTiling &tiling,
                                 const Shares &shares) {
  LaunchOp launch = emitLaunch(tiling, shares);
  Emitter e(launch);
  if (getPromisedAlignment(launch))
    return e.i1(true);
  Value isAligned = emitIsAligned(e, launch);
  promiseAlignment(launch, true);
  auto branch = scf::IfOp::create(e, isAligned, /*withElseRegion=*/false);
  launch->moveBefore(branch.thenYield());
  return isAligned;
}

void GemmEmitter::finishOrFallBack(Value hasRun, function_ref<void()> finish) {
  if (getPromisedAlignment(nest.source))
    return finish();
  host.builder.when(hasRun, finish, [&] {
    promiseAlignment(emitLaunch(getGeneralTiling(problem), {}), false);
  });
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
  Shares shares;
  if (mostParts)
    shares = allocateShares(choice.parts, choice.mostParts);

  // The last is the default.
  auto cases = scf::IndexSwitchOp::create(
      builder, builder.getI1Type(), choice.kernel,
      ArrayRef(kernels).drop_back(), kernels.size() - 1);
  for (auto [number, place] : llvm::enumerate(kernels)) {
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(place == kernels.back()
                            ? &cases.getDefaultRegion()
                            : &cases.getCaseRegions()[number]);
    scf::YieldOp::create(builder, emitIfAligned(menu[place], shares));
  }
  auto finish = [&] {
    if (mostParts)
      host.builder.when(
          math.compare(arith::CmpIPredicate::sgt, choice.parts, math.get(1)),
          [&] { emitSum(shares, mostParts); });
  };
  finishOrFallBack(cases.getResult(0), finish);
  release(shares);
}

std::vector<GemmTiling> GemmEmitter::emit(const GemmDemands &demands) {
  SmallVector<const Buffer *, 2> copies;
  SmallVector<GemmOperand *> operands = {&a};
  for (GemmPart &part : parts)
    llvm::append_range(operands, llvm::make_pointer_range(part.operands));
  for (GemmOperand *operand : operands) {
    if (operand->repack == Repack::Never)
      continue;
    std::string text = llvm::formatv(
        "the {0} operand is first copied into rows that TMA can take",
        operand == &a ? "left" : "right");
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
