//===- GemmPlan.cpp - How wgmma covers a gemm -----------------------------===//

#include "TileDialect/Planning/GemmPlan.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Planning/TensorMemory.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

std::optional<std::string> tiles::whyNotWgmma(GemmOp gemm, int64_t threads) {
  Type element = gemm.getB().getType().getElementType();
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  int64_t depthStep = kWgmmaDepthBytes / getElementBytes(element);
  if (element.isF64())
    return "it has no f64";
  if (element.isF32() && !gemm.getTf32())
    return "it takes f32 only as tf32; allow that with {tf32} on a "
           "'tile.gemm', "
           "{tile.tf32} on a linalg op, or --tf32 for the whole module";
  if (shape[0] % kWgmmaRows || shape[1] % kWgmmaColumnStep ||
      gemm.getDepth() % depthStep)
    return llvm::formatv(
               "it needs M, N and K to be multiples of {0}, {1} and {2}",
               kWgmmaRows, kWgmmaColumnStep, depthStep)
        .str();
  if (!WarpgroupGrid::get(shape, threads))
    return llvm::formatv(
               "{0}x{1} does not divide among {2} threads in warpgroups of {3}",
               shape[0], shape[1], threads, kWarpgroupThreads)
        .str();
  auto kernel = gemm->getParentOfType<KernelOp>();
  if (kernel.getTarget().hasTensorMemory &&
      countGemmColumns(gemm, threads) > getTeamColumns(kernel))
    return llvm::formatv(
               "it would need {0} columns of tensor memory, and has {1}",
               countGemmColumns(gemm, threads), getTeamColumns(kernel))
        .str();
  return std::nullopt;
}

bool tiles::losesBitsInSums(GemmOp gemm) {
  return gemm.getB().getType().getElementType().isFloat(8) &&
         !gemm->getParentOfType<KernelOp>().getTarget().hasTensorMemory &&
         !gemm.getFastAccumulate() &&
         !matchPattern(gemm.getAcc(), m_AnyZeroFloat());
}

bool tiles::needsExpansion(GemmOp gemm) {
  return (isRegisterTile(gemm.getA().getType()) && gemm.getTransposeA()) ||
         losesBitsInSums(gemm);
}

static bool suitsTensorCores(GemmOp gemm) {
  Type element = gemm.getFactorType();
  return !element.isF64() && (!element.isF32() || gemm.getTf32());
}

bool tiles::fitsMma(GemmOp gemm) {
  Type element = gemm.getFactorType();
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  return suitsTensorCores(gemm) && shape[0] % kWgmmaWarpRows == 0 &&
         shape[1] % kWgmmaColumnStep == 0 &&
         gemm.getDepth() * getElementBytes(element) % kWgmmaDepthBytes == 0;
}

bool tiles::isLeadingGemm(Operation *op) {
  auto mma = dyn_cast<MmaOp>(op);
  return isa<GemmOp, AsyncGemmOp>(op) ||
         (mma && !mma.getScalar() &&
          op->getParentOfType<KernelOp>().getTarget().isPlannedForMma);
}

SmallVector<Operation *> tiles::collectLeadingGemms(Operation *root) {
  return llvm::filter_to_vector(collectOps<Operation *>(root), isLeadingGemm);
}

MmaOp tiles::findMmaUser(Operation *op) {
  while (isa<LoadOp, TransposeOp>(op) && op->hasOneUse())
    op = *op->user_begin();
  return dyn_cast<MmaOp>(op);
}

static bool isNarrow(Value operand, GemmOp gemm) {
  return getElementTypeOrSelf(operand).getIntOrFloatBitWidth() <
         gemm.getFactorType().getIntOrFloatBitWidth();
}

/// A narrow operand is widened in registers.
static bool endsInRegisters(Value operand, GemmOp gemm) {
  return !isa<SharedType>(operand.getType()) || isNarrow(operand, gemm);
}

bool tiles::hasUnfitOperand(GemmOp gemm) {
  return endsInRegisters(gemm.getRhs(), gemm) || isNarrow(gemm.getA(), gemm);
}

static bool isReady(GemmOp gemm) {
  return !hasUnfitOperand(gemm) && (!suitsTensorCores(gemm) || fitsMma(gemm));
}

/// The gemms whose sums meet in elementwise ops, and so had better lie the same
/// way round.
static SmallVector<GemmOp> findKin(GemmOp gemm) {
  llvm::SetVector<Value> tiles;
  tiles.insert(gemm);
  SmallVector<GemmOp> kin;
  auto join = [&](Operation *op) {
    if (op && op->hasTrait<OpTrait::Elementwise>())
      for (Value value :
           llvm::concat<Value>(op->getOperands(), op->getResults()))
        if (isa<TensorType>(value.getType()) && !isCheap(value))
          tiles.insert(value);
  };
  for (size_t next = 0; next < tiles.size(); ++next) {
    Value tile = tiles[next];
    join(tile.getDefiningOp());
    if (auto source = tile.getDefiningOp<GemmOp>()) {
      kin.push_back(source);
      if (!isCheap(source.getAcc()))
        tiles.insert(source.getAcc());
    }
    for (OpOperand &use : tile.getUses())
      if (auto user = dyn_cast<GemmOp>(use.getOwner());
          user && user.sharesLayout(use))
        tiles.insert(user);
      else
        join(use.getOwner());
  }
  return kin;
}

static GemmRepair pad(GemmOp gemm, bool transposes, int64_t rowStep) {
  int64_t m = gemm.getType().getDimSize(0), n = gemm.getType().getDimSize(1);
  if (!suitsTensorCores(gemm))
    return {false, m, n, gemm.getDepth()};
  auto align = [](int64_t extent, int64_t step) {
    return llvm::divideCeilSigned(extent, step) * step;
  };
  return {transposes, align(transposes ? n : m, rowStep),
          align(transposes ? m : n, kWgmmaColumnStep),
          align(gemm.getDepth(),
                kWgmmaDepthBytes / getElementBytes(gemm.getFactorType()))};
}

/// Whether the kernel can surely afford a repair that `gemm` could do without.
/// `spare` is what is left of shared memory.
static bool isAffordable(GemmOp gemm, const GemmRepair &plan, int64_t &spare) {
  auto kernel = gemm->getParentOfType<KernelOp>();
  auto threads = static_cast<int64_t>(kernel.getThreads().value_or(
      plan.rows > kWgmmaRows ? 2 * kWarpgroupThreads : kWarpgroupThreads));
  int64_t registers = plan.rows * plan.columns *
                      getElementBytes(gemm.getType()) / kRegisterBytes /
                      threads;
  if (kernel.getTeamCount() > 1 ||
      registers + kScalarRegisters + kTemporaryRegisters >
          RegisterBudget::get(kernel.getTarget(), threads).consumer)
    return false;
  int64_t bytes = getElementBytes(gemm.getFactorType()), needed = 0;
  for (auto [operand, outer] :
       {std::pair<Value, int64_t>(gemm.getA(),
                                  plan.transposes ? plan.columns : plan.rows),
        {gemm.getRhs(), plan.transposes ? plan.rows : plan.columns}}) {
    int64_t padded = outer * plan.depth,
            growth =
                padded - cast<ShapedType>(operand.getType()).getNumElements();
    if (isa<SharedType>(operand.getType()))
      needed +=
          growth * bytes * countSlots(getSharedRoot(operand), /*unstated=*/1);
    // It may be copied, to pad it or to make it dense along K.
    if (growth || bytes != 2)
      needed += padded * bytes;
  }
  if (needed > spare)
    return false;
  spare -= needed;
  return true;
}

llvm::MapVector<GemmOp, GemmRepair> tiles::planRepairs(KernelOp kernel) {
  bool isWide = kernel.getTarget().hasAsyncGemms() &&
                kernel.getThreads().value_or(0) % kWarpgroupThreads == 0;
  int64_t rowStep = isWide ? kWgmmaRows : kWgmmaWarpRows;
  int64_t spare = estimateSpareShared(kernel, /*unstated=*/1);
  llvm::MapVector<GemmOp, GemmRepair> plans;
  for (GemmOp first : collectOps<GemmOp>(kernel)) {
    if (isReady(first) || plans.contains(first))
      continue;
    SmallVector<GemmOp> kin = findKin(first);
    // A right operand in registers has to pass through shared memory, which
    // weighs about as much as doubling the work.
    auto getCost = [&](bool transposes) {
      return llvm::sum_of(llvm::map_range(kin, [&](GemmOp gemm) {
        GemmRepair plan = pad(gemm, transposes, rowStep);
        bool stages = endsInRegisters(
            plan.transposes ? Value(gemm.getA()) : gemm.getRhs(), gemm);
        return plan.rows * plan.columns * plan.depth * (stages ? 2 : 1);
      }));
    };
    bool transposes = getCost(true) < getCost(false);
    for (GemmOp gemm : kin)
      if (GemmRepair plan = pad(gemm, transposes, rowStep);
          hasUnfitOperand(gemm) || ((plan.transposes || !isReady(gemm)) &&
                                    isAffordable(gemm, plan, spare)))
        plans.insert({gemm, plan});
  }
  return plans;
}

std::string GemmRepair::describe(GemmOp gemm) const {
  SmallVector<std::string, 4> steps;
  for (auto [name, operand] :
       {std::pair<StringRef, Value>("a", gemm.getA()), {"b", gemm.getRhs()}})
    if (isNarrow(operand, gemm))
      steps.push_back(llvm::formatv("{0} is widened to {1} in registers", name,
                                    gemm.getFactorType()));
  if (transposes)
    steps.push_back("the product is transposed");
  if (rows * columns * depth !=
      gemm.getType().getNumElements() * gemm.getDepth())
    steps.push_back(llvm::formatv("M, N and K are padded to {0}, {1} and {2}",
                                  transposes ? columns : rows,
                                  transposes ? rows : columns, depth));
  if (endsInRegisters(transposes ? Value(gemm.getA()) : gemm.getRhs(), gemm))
    steps.push_back(llvm::formatv("{0} passes through shared memory",
                                  transposes ? "a" : "b"));
  return "repaired: " + llvm::join(steps, "; ");
}

SharedOperand SharedOperand::getA(Value tile, bool transposed) {
  return {tile, transposed ? 0 : 1, kWgmmaRows};
}

SharedOperand SharedOperand::getB(Value tile, bool transposed,
                                  const WarpgroupGrid &grid) {
  return {tile, transposed ? 1 : 0, grid.columns};
}

SharedOperand SharedOperand::get(OpOperand &use, int64_t threads) {
  auto gemm = cast<GemmOp>(use.getOwner());
  if (&use == &gemm.getAMutable())
    return getA(use.get(), gemm.getTransposeA());
  return getB(use.get(), gemm.getTransposeB(),
              *WarpgroupGrid::get(gemm.getType().getShape(), threads));
}

bool SharedOperand::isDescribable() const {
  SharedLayout layout = getSharedLayout(tile.getType());
  int64_t rowBytes = std::max(layout.swizzle, kVectorBytes);
  if (layout.getWidthBytes() != rowBytes ||
      layout.strides[1 - layout.minor] != rowBytes ||
      getSharedAlignment(tile) % layout.getAlignment())
    return false;
  return layout.minor == depthDim ||
         (!needsDenseDepth() && grain % layout.width == 0);
}

uint64_t SharedOperand::getDescriptorBits() const {
  constexpr unsigned kLeadingShift = 16, kStrideShift = 32, kSwizzleShift = 62;
  SharedLayout layout = getSharedLayout(tile.getType());
  // A descriptor has two steps: from one group of eight rows to the next, and
  // from one panel to the next. Which field holds which depends on the layout.
  uint64_t stride = kSwizzleRows * layout.getWidthBytes();
  uint64_t leading = layout.panelStride;
  if (layout.minor != depthDim && !layout.swizzle)
    std::swap(stride, leading);
  else if (layout.minor == depthDim && layout.swizzle)
    leading = kVectorBytes;
  uint64_t mode =
      layout.swizzle ? 1 + llvm::Log2_64(kMaxSwizzleBytes / layout.swizzle) : 0;
  return leading / kVectorBytes << kLeadingShift |
         stride / kVectorBytes << kStrideShift | mode << kSwizzleShift;
}
