//===- Segment.cpp - Which ops a graph can hold ---------------------------===//

#include "Views.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

static bool isElement(Type type) {
  return isStorableElement(type) || type.isIndex() || type.isSignlessInteger(1);
}

static bool isMovable(Type type) {
  return isGlobalMemRef(type) && isElement(getElementTypeOrSelf(type));
}

/// The loops that an output's map depends on, if no two of their points reach
/// the same element.
static std::optional<llvm::SmallBitVector> findOutputLoops(linalg::LinalgOp op,
                                                           OpOperand &output) {
  AffineMap map = op.getMatchingIndexingMap(&output);
  ExprPool pool(op.getLoc());
  SmallVector<Index> loops;
  llvm::SmallBitVector used(map.getNumDims());
  // Any size does for a dynamic loop, if no static stride is a multiple of it.
  constexpr int64_t kLargePrime = (int64_t{1} << 31) - 1;
  for (auto [dim, extent] : llvm::enumerate(op.getStaticLoopRanges())) {
    loops.push_back(pool.createLoop(
        ShapedType::isStatic(extent) && extent > 0 ? extent : kLargePrime));
    used[dim] = extent != 1 && map.isFunctionOfDim(dim);
  }
  Loops determined, all;
  for (AffineExpr result : map.getResults()) {
    Index index = convertAffine(pool, result, loops);
    if (!index.isLinear())
      return std::nullopt;
    Loops own = index.getLoops();
    all = unite(all, own);
    // Each loop must step over all that the smaller steps reach.
    auto getStep = [&](Expr loop) {
      return std::abs(*index.getCoefficient(loop).getConstant());
    };
    llvm::sort(own, [&](Expr a, Expr b) { return getStep(a) < getStep(b); });
    double reach = 0;
    if (llvm::all_of(own, [&](Expr loop) {
          auto step = static_cast<double>(getStep(loop));
          auto last = static_cast<double>(*loop->getExtent().getConstant() - 1);
          return step > std::exchange(reach, reach + step * last);
        }))
      determined = unite(determined, own);
  }
  return determined == all ? std::optional(used) : std::nullopt;
}

static std::string getBodyObstacle(linalg::LinalgOp op, Operation *inner) {
  if (auto load = dyn_cast<memref::LoadOp>(inner)) {
    if (!isMovable(load.getMemRefType()))
      return llvm::formatv("no tile can be moved from {0}",
                           load.getMemRefType());
    for (Value output : op.getDpsInits())
      if (mayAlias(output, load.getMemRef()))
        return getRoot(output) == getRoot(load.getMemRef())
                   ? "its body loads from its own output"
                   : "its body loads from what may be its own output";
    return "";
  }
  if (matchDim(inner))
    return "";
  bool isArithmetic = isa_and_present<arith::ArithDialect, math::MathDialect>(
                          inner->getDialect()) &&
                      OpTrait::hasElementwiseMappableTraits(inner);
  if ((isArithmetic ||
       isa<affine::AffineApplyOp, arith::ConstantOp, cf::AssertOp,
           linalg::IndexOp, linalg::YieldOp, scf::IfOp, scf::YieldOp>(inner)) &&
      llvm::all_of(inner->getOperandTypes(), isElement) &&
      llvm::all_of(inner->getResultTypes(), isElement))
    return "";
  return llvm::formatv("the '{0}' in its body cannot work on tiles",
                       inner->getName());
}

/// Says why no launch can express a linalg op, or is empty.
static std::string getObstacle(Operation *operation) {
  if (llvm::any_of(operation->getOperandTypes(), llvm::IsaPred<TensorType>))
    return "it works on tensors; use --tensors-to-tile";
  for (Type type : operation->getOperandTypes())
    if (!isElement(type) && !isMovable(type))
      return llvm::formatv("no tile can be moved to or from {0}", type);
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(operation)) {
    Type element = getElementTypeOrSelf(softmax.getInput());
    return isa<FloatType>(element) &&
                   element == getElementTypeOrSelf(softmax.getOutput())
               ? ""
               : "its operands are not floats of one type";
  }
  auto op = dyn_cast<linalg::LinalgOp>(operation);
  if (!op)
    return "it has no indexing maps; decompose it first";

  std::optional<llvm::SmallBitVector> common;
  for (OpOperand &output : op.getDpsInitsMutable()) {
    std::optional<llvm::SmallBitVector> loops = findOutputLoops(op, output);
    if (!loops)
      return llvm::formatv("its output's map {0} may reach an element from "
                           "several points, and is no plain reduction",
                           op.getMatchingIndexingMap(&output));
    if (common && common != loops)
      return "its outputs have different loops";
    common = loops;
  }
  std::string obstacle;
  op.getBlock()->walk([&](Operation *inner) {
    if (obstacle.empty())
      obstacle = getBodyObstacle(op, inner);
  });
  return obstacle;
}

namespace {
enum class Place : uint8_t { Device, Unknown, Host };
} // namespace

/// Where a memref is, as far as its own function tells.
static Place findPlace(Value memref) {
  Value root = getRoot(memref);
  auto function =
      dyn_cast<FunctionOpInterface>(root.getParentBlock()->getParentOp());
  bool isFree = isa<BlockArgument>(root)
                    ? function && function.isPublic() &&
                          root.getParentBlock()->isEntryBlock()
                    : isa<memref::AllocOp>(root.getDefiningOp()) ||
                          isConstantGlobal(root);
  if (!isFree && isa_and_present<memref::AllocaOp, memref::GetGlobalOp>(
                     root.getDefiningOp()))
    return Place::Host;
  Place place = isFree ? Place::Device : Place::Unknown;
  for (Operation *user : getUsersThroughViews(root)) {
    if (user->getParentOfType<LaunchOp>() ||
        user->getParentOfType<linalg::LinalgOp>())
      continue;
    if (isa<memref::LoadOp, memref::StoreOp>(user))
      return Place::Host;
    if (!isa<linalg::LinalgOp, linalg::SoftmaxOp, memref::CopyOp,
             memref::DeallocOp, memref::DimOp>(user))
      place = Place::Unknown;
  }
  return place;
}

/// Whether an op copies to or from memory that may be the host's, which the
/// runtime can do and no kernel can.
static bool mayCopyForHost(Operation *op) {
  if (!isa<memref::CopyOp, linalg::CopyOp>(op) ||
      !llvm::all_of(op->getOperandTypes(), isMovable))
    return isa<memref::CopyOp>(op);
  Place place =
      std::max(findPlace(op->getOperand(0)), findPlace(op->getOperand(1)));
  if (isa<memref::CopyOp>(op))
    return place != Place::Device;
  return place == Place::Host && getElementTypeOrSelf(op->getOperand(0)) ==
                                     getElementTypeOrSelf(op->getOperand(1));
}

std::vector<Segment> graph::findSegments(
    Operation *root,
    function_ref<void(Operation *, const std::string &)> reject) {
  std::vector<Segment> segments;
  auto isMember = [&](Operation *op) {
    if (isa<memref::CopyOp>(op))
      return !mayCopyForHost(op);
    if (!isa_and_present<linalg::LinalgDialect>(op->getDialect()))
      return false;
    std::string obstacle = getObstacle(op);
    if (!obstacle.empty())
      reject(op, obstacle);
    return obstacle.empty() && !mayCopyForHost(op);
  };
  root->walk<WalkOrder::PreOrder>([&](Block *block) {
    Operation *parent = block->getParentOp();
    if (isa<LaunchOp, gpu::LaunchOp, gpu::GPUModuleOp, linalg::LinalgOp>(
            parent))
      return WalkResult::skip();
    Segment segment;
    SmallVector<Operation *> deallocs;
    auto close = [&] {
      if (!segment.ops.empty())
        segments.push_back(std::exchange(segment, {}));
      deallocs.clear();
    };
    for (Operation &op : *block) {
      if (isMember(&op)) {
        segment.ops.push_back(&op);
        segment.deallocs.append(std::exchange(deallocs, {}));
      } else if (isa<memref::DeallocOp>(op) && !segment.ops.empty()) {
        deallocs.push_back(&op);
      } else if (!isMemoryEffectFree(&op) &&
                 !isa<cf::AssertOp, memref::AllocOp, memref::AllocaOp>(op)) {
        close();
      }
    }
    close();
    return WalkResult::advance();
  });
  return segments;
}
