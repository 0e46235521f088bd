//===- FormClusters.cpp - Sharing loads among blocks ----------------------===//

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/PairPlan.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEFORMCLUSTERS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Whether the control flow around `op` varies with `index`.
static bool runsUnevenly(Operation *op, Value index) {
  for (op = op->getParentOp(); !isa<GridOp>(op); op = op->getParentOp()) {
    auto loop = dyn_cast<scf::WhileOp>(op);
    for (Value operand :
         loop ? loop.getConditionOp()->getOperands().take_front()
              : op->getOperands().take_front(isa<scf::ForOp>(op) ? 3 : 1))
      if (dependsOn(operand, index))
        return true;
  }
  return false;
}

/// Why blocks that differ along `dim` cannot work in step, or nothing.
static StringRef whyNotAlong(KernelOp kernel, unsigned dim) {
  if (!*kernel.getWarpSpecialize())
    return "multicast needs a producer";
  for (AcquireOp acquire : collectOps<AcquireOp>(kernel))
    if (acquire.getRing().getDefiningOp<RingOp>().getEarly() &&
        runsUnevenly(acquire, getGrid(kernel).getBody()->getArgument(dim)))
      return "its blocks would run different numbers of copies";
  // Where the grid does not fill a cluster, a spare block repeats its
  // neighbour's point without storing.
  GlobalWrites writes(kernel);
  for (Operation *op : collectOps<Operation *>(kernel)) {
    if (auto store = dyn_cast<AsyncStoreOp>(op); store && store.getManual())
      return "the launch uses 'tile.tma_store'";
    for (const MemoryAccess &access : getAccesses(op))
      if ((!access.writes || !op->use_empty()) && access.isGlobal() &&
          writes.mayWrite(access.use->get()))
        return "the launch reads memory that it may write";
  }
  return {};
}

/// Cuts a load into as few parts as give one to each block that shares it along
/// `dims`. Each must fetch some: only that keeps its peers' releases of a slot
/// from running a phase ahead of its own wait.
static std::optional<TensorMapPlan> planShares(AsyncLoadOp load,
                                               ArrayRef<int64_t> cluster,
                                               ArrayRef<int64_t> dims) {
  int64_t shares = 1;
  for (int64_t dim : dims)
    shares *= cluster[dim];
  for (int64_t parts = shares; parts <= kMaxBoxExtent / kSwizzleRows; ++parts)
    if (std::optional<TensorMapPlan> plan = planTensorMap(
            Window(load), getSharedLayout(load.getTile().getType()),
            getSharedAlignment(load.getTile()), parts))
      return plan;
  return std::nullopt;
}

/// The dimensions of the cluster along which `load` can be shared.
static SmallVector<int64_t> findSharedDims(AsyncLoadOp load,
                                           ArrayRef<int64_t> cluster) {
  if (load.getMethod() != CopyMethod::TensorMap ||
      !load.getRing().getDefiningOp<RingOp>().getEarly() ||
      isa<scf::IfOp>(load->getParentOp()))
    return {};
  SmallVector<Value> inputs(load.getOffsets());
  for (Operation *view = load.getTile().getDefiningOp(); isSharedView(view);
       view = view->getOperand(0).getDefiningOp())
    if (auto slice = dyn_cast<SliceOp>(view))
      llvm::append_range(inputs, slice.getOffsets());

  SmallVector<int64_t> dims;
  for (auto [dim, index] : llvm::enumerate(
           load->getParentOfType<GridOp>().getBody()->getArguments())) {
    if (cluster[dim] == 1 || runsUnevenly(load, index) ||
        llvm::any_of(inputs, [index = index](Value input) {
          return dependsOn(input, index);
        }))
      continue;
    dims.push_back(static_cast<int64_t>(dim));
  }
  // Releases are how a block learns that its copies have reached its peers.
  if (!isReleased(load.getRing()) || !planShares(load, cluster, dims))
    return {};
  return dims;
}

/// The bytes that a cluster saves each block from fetching in an inner loop.
static int64_t getSavedBytes(KernelOp kernel, ArrayRef<int64_t> cluster) {
  int64_t bytes = 0;
  for (AsyncLoadOp load : collectOps<AsyncLoadOp>(kernel))
    if (!findSharedDims(load, cluster).empty() &&
        load->getParentOfType<scf::ForOp>())
      bytes += getTileBytes(load.getTile().getType());
  return bytes;
}

/// The number of points along a dimension, if it is known.
static std::optional<int64_t> countPoints(GridOp grid, unsigned dim) {
  std::optional<int64_t> bound =
      getConstantIntValue(grid.getMixedBounds()[dim]);
  std::optional<int64_t> step = getConstantIntValue(grid.getMixedSteps()[dim]);
  if (!bound || !step || *step < 1)
    return std::nullopt;
  return llvm::divideCeilSigned(std::clamp<int64_t>(*bound, 0, INT32_MAX),
                                *step);
}

/// L2 keeps up with rows that start on its lines, and a cluster then only makes
/// its blocks wait for one another.
static bool mayStraddleLines(AsyncLoadOp load) {
  Window window(load);
  return llvm::any_of(llvm::seq(window.getRank()), [&](int64_t dim) {
    int64_t stride = window.strides[dim];
    return window.extents[dim] > 1 && dim != window.minor &&
           (ShapedType::isDynamic(stride) ||
            straddlesLines(stride * window.elementBytes));
  });
}

/// Pairs of blocks, along the dimension where that saves the most traffic.
static SmallVector<int64_t> chooseCluster(KernelOp kernel) {
  GridOp grid = getGrid(kernel);
  SmallVector<int64_t> best(grid.getRank(), 1);
  // A cluster takes longer to start, which a single wave of blocks cannot
  // repay.
  constexpr double kEnoughPoints = 256;
  double points = 1;
  for (unsigned dim = 0; dim < grid.getRank(); ++dim)
    points *= static_cast<double>(countPoints(grid, dim).value_or(INT32_MAX));
  if (!*kernel.getPersistent() || !containsOp<GemmOp, AsyncGemmOp>(kernel) ||
      points < kEnoughPoints ||
      llvm::none_of(collectOps<AsyncLoadOp>(kernel), mayStraddleLines))
    return best;

  int64_t mostSaved = 0;
  for (unsigned dim = 0; dim < grid.getRank(); ++dim) {
    if (countPoints(grid, dim).value_or(0) % 2 ||
        !whyNotAlong(kernel, dim).empty())
      continue;
    SmallVector<int64_t> cluster(grid.getRank(), 1);
    cluster[dim] = 2;
    if (int64_t saved = getSavedBytes(kernel, cluster); saved > mostSaved) {
      mostSaved = saved;
      best = cluster;
    }
  }
  return best;
}

/// The dimension along which two blocks should do their gemms together, if any.
static std::optional<unsigned> choosePairs(KernelOp kernel,
                                           const IssuePlan &issues) {
  GridOp grid = getGrid(kernel);
  for (unsigned dim = 0; dim < grid.getRank() && !issues.chains.empty();
       ++dim) {
    SmallVector<int64_t> pair(grid.getRank(), 1);
    pair[dim] = 2;
    bool isWanted =
        kernel.getCluster()
            ? extractFromIntegerArrayAttr<int64_t>(*kernel.getCluster()) == pair
            : *kernel.getPersistent() &&
                  countPoints(grid, dim).value_or(0) % 2 == 0;
    if (isWanted && whyNotAlong(kernel, dim).empty() &&
        llvm::none_of(issues.chains,
                      [&](const SumChain &chain) {
                        return llvm::any_of(chain.gemms, [&](GemmOp gemm) {
                          return runsUnevenly(gemm,
                                              grid.getBody()->getArgument(dim));
                        });
                      }) &&
        !planPairs(grid, issues, dim).empty())
      return dim;
  }
  return std::nullopt;
}

static void formCluster(KernelOp kernel) {
  if (kernel.getFallback() || kernel.getParts() || kernel.getPairs() ||
      !kernel.getTarget().hasMulticast)
    return;
  if (std::optional<unsigned> dim =
          choosePairs(kernel, planIssuer(KernelFacts(kernel)))) {
    SmallVector<int64_t> pair(getGrid(kernel).getRank(), 1);
    pair[*dim] = 2;
    kernel.setClusterAttr(Builder(kernel).getI64ArrayAttr(pair));
    kernel.setPairs(true);
    return explain(kernel, Topic::Copies,
                   "pairs of blocks do their gemms together, and each fetches "
                   "and holds half of B");
  }
  SmallVector<int64_t> cluster =
      kernel.getCluster()
          ? extractFromIntegerArrayAttr<int64_t>(*kernel.getCluster())
          : chooseCluster(kernel);
  for (auto [dim, blocks] : llvm::enumerate(cluster)) {
    if (StringRef why = blocks > 1 ? whyNotAlong(kernel, dim) : "";
        !why.empty()) {
      alwaysExplain(kernel, Topic::Copies,
                    "'cluster' went unused along dimension " + Twine(dim) +
                        ": " + why);
      blocks = 1;
    }
  }
  kernel.setClusterAttr(Builder(kernel).getI64ArrayAttr(cluster));
  if (kernel.getClusterSize() == 1) {
    kernel.removeClusterAttr();
    return;
  }
  bool shared = false;
  for (AsyncLoadOp load : collectOps<AsyncLoadOp>(kernel)) {
    SmallVector<int64_t> dims = findSharedDims(load, cluster);
    if (dims.empty())
      continue;
    load.setMulticast(dims);
    load.setBoxesAttr(
        planShares(load, cluster, dims)->getAttr(load.getContext()));
    explain(load, Topic::Copies,
            "multicast: the blocks of a cluster each fetch a part for all");
    shared = true;
  }
  if (!shared)
    alwaysExplain(
        kernel, Topic::Copies,
        "the cluster shares nothing: no TMA load is the same across it");
}

static LogicalResult formClusters(KernelOp kernel) {
  if (failed(checkCopiesArePlanned(kernel)))
    return failure();
  formCluster(kernel);
  return success();
}

namespace {
struct FormClustersPass : tiles::impl::TileFormClustersBase<FormClustersPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Asynchronous, formClusters)))
      signalPassFailure();
  }
};
} // namespace
