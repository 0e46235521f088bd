//===- LinalgToTile.cpp - The pass that turns linalg into launches --------===//

#include "TileDialect/Conversion/LinalgToTile/Passes.h"

#include "Emit.h"
#include "TileDialect/Conversion/LinalgToTile/DescribeGemm.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_LINALGTOTILE
#include "TileDialect/Conversion/LinalgToTile/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Far more than any GPU has.
constexpr int64_t kMaxSms = 1 << 16;

namespace {
class LinalgToTilePass
    : public tiles::impl::LinalgToTileBase<LinalgToTilePass> {
public:
  using Base::Base;
  void runOnOperation() override;

private:
  LogicalResult verifyOptions();
  GemmOptions getOptions(Operation *op, const Contraction &contraction);
  void convert(const Group &group);
  void erase(Operation *op);
  void eraseIfUnused(Value memory);

  /// The linalg ops that no launch has absorbed yet.
  llvm::DenseSet<Operation *> pending;
};
} // namespace

LogicalResult LinalgToTilePass::verifyOptions() {
  Location loc = getOperation()->getLoc();
  if (sms < 1 || sms > kMaxSms)
    return emitError(loc) << "'sms' must be from 1 to " << kMaxSms;
  return failure(
      (!sizes.empty() && failed(verifySizes(loc, "sizes", *sizes))) ||
      (splits != 0 && failed(verifySplits(loc, "splits", splits))));
}

/// Both are permissions, which other types have no use for.
static GemmOptions getPermissions(Operation *op,
                                  const Contraction &contraction) {
  Type operand = contraction.a.getType().getElementType();
  GemmOptions options;
  options.tf32 = op->hasAttr(kTf32Hint) && operand.isF32();
  options.fastAccumulate =
      op->hasAttr(kFastAccumulateHint) && operand.isFloat(8);
  return options;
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

std::optional<GemmProblem> tiles::describeGemm(Operation *op) {
  if (!getObstacle(op).empty())
    return std::nullopt;
  Group group = formGroup(cast<linalg::LinalgOp>(op));
  std::optional<Contraction> contraction = matchContraction(group);
  if (!contraction)
    return std::nullopt;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  return describeGemm(builder, group, *contraction,
                      getPermissions(op, *contraction));
}

GemmOptions LinalgToTilePass::getOptions(Operation *op,
                                         const Contraction &contraction) {
  GemmOptions options = getPermissions(op, contraction);
  options.sms = sms;
  GemmDemands &demands = options.demands = getDemands(op);
  if (!demands.sizes && !sizes.empty())
    demands.sizes = {sizes[0], sizes[1], sizes[2]};
  if (!demands.splits && (splits != 0 || demands.sizes))
    demands.splits = std::max<int64_t>(splits, 1);
  return options;
}

void LinalgToTilePass::erase(Operation *op) {
  pending.erase(op);
  op->erase();
}

void LinalgToTilePass::eraseIfUnused(Value memory) {
  auto alloc = memory.getDefiningOp<memref::AllocOp>();
  auto isBookkeeping = [](Operation *user) {
    auto dim = dyn_cast<memref::DimOp>(user);
    return isa<memref::DeallocOp>(user) || (dim && dim.getConstantIndex());
  };
  if (!alloc || !llvm::all_of(memory.getUsers(), isBookkeeping))
    return;
  for (Operation *user : llvm::make_early_inc_range(memory.getUsers())) {
    if (isa<memref::DimOp>(user)) {
      OpBuilder builder(user);
      SmallVector<Value> sizes;
      if (failed(builder.tryFold(user, sizes)) || sizes.empty())
        return;
      user->replaceAllUsesWith(sizes);
    }
    user->erase();
  }
  alloc.erase();
}

/// Folding index arithmetic leaves its operands behind.
static void eraseDeadOps(Block::iterator begin, Block::iterator end) {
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

static void explain(Operation *op, ArrayRef<GemmTiling> tilings) {
  auto module = op->getParentOfType<ModuleOp>();
  if (!module || !module->hasAttr(TileDialect::kExplainAttr))
    return;
  InFlightDiagnostic remark = emitRemark(op->getLoc(), "tiled as ");
  llvm::interleave(
      tilings,
      [&](const GemmTiling &tiling) {
        remark << tiling.m << "x" << tiling.n << "x" << tiling.k;
        if (tiling.isSwapped())
          remark << " (transposed)";
        if (tiling.splits > 1)
          remark << " with K split " << tiling.splits << " ways";
        if (tiling.cluster.getSize() > 1)
          remark << " in clusters of " << tiling.cluster.m << "x"
                 << tiling.cluster.n;
      },
      [&] { remark << " or "; });
  if (tilings.size() > 1)
    remark << ", as the sizes of each call suit";
}

void LinalgToTilePass::convert(const Group &group) {
  SmallVector<Member> members = group.getMembers();
  linalg::LinalgOp root = group.root.op;
  Operation *last = members.back().op;
  Block::iterator end = std::next(last->getIterator());
  ImplicitLocOpBuilder builder(root.getLoc(), last->getBlock(), end);

  std::optional<Contraction> contraction = matchContraction(group);
  if (contraction) {

    explain(root, emitGemm(builder, group, *contraction,
                           getOptions(root, *contraction)));
  } else {
    for (StringRef hint : {kSizesHint, kSplitsHint, kClusterHint})
      if (root->hasAttr(hint))
        emitRemark(root.getLoc())
            << "not a product that 'tile.gemm' can compute, so '" << hint
            << "' goes unused";
    emitLoops(builder, group);
  }
  eraseDeadOps(std::next(last->getIterator()), end);

  SmallVector<Operation *> deallocs = group.deallocs;
  SmallVector<Operation *> replaced;
  llvm::SetVector<Value> buffers;
  for (const Member &member : members) {
    replaced.push_back(member.op);
    buffers.insert_range(member.op.getDpsInits());
  }
  if (contraction && contraction->im2col) {
    deallocs.append(contraction->im2col->deallocs);
    replaced.append(contraction->im2col->padding);
    buffers.insert(contraction->a.memory);
  }
  for (Operation *dealloc : deallocs)
    dealloc->moveBefore(last->getBlock(), end);
  for (Operation *op : replaced)
    erase(op);
  for (Value buffer : buffers)
    eraseIfUnused(buffer);
}

void LinalgToTilePass::runOnOperation() {
  if (failed(verifyOptions()))
    return signalPassFailure();
  pending.clear();

  SmallVector<linalg::LinalgOp> reductions, others;
  getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<LaunchOp, gpu::LaunchOp, gpu::GPUModuleOp>(op))
      return WalkResult::skip();
    if (!isa_and_present<linalg::LinalgDialect>(op->getDialect()))
      return WalkResult::advance();
    if (std::string obstacle = getObstacle(op); !obstacle.empty()) {
      emitRemark(op->getLoc()) << "'" << op->getName()
                               << "' stays on the host, because " << obstacle;
      return WalkResult::skip();
    }
    auto linalgOp = cast<linalg::LinalgOp>(op);
    (linalgOp.getNumReductionLoops() ? reductions : others).push_back(linalgOp);
    pending.insert(op);
    return WalkResult::skip();
  });

  // Reductions go first, so that they get the elementwise ops around them.
  for (linalg::LinalgOp op :
       llvm::concat<linalg::LinalgOp>(reductions, others)) {
    if (!pending.contains(op))
      continue;
    Group group = formGroup(op);
    // The runtime fills memory without a kernel, on the host or the device.
    if (!isa<linalg::FillOp>(op) || !group.consumers.empty())
      convert(group);
  }
}
