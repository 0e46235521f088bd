//===- Im2col.cpp - Recognising convolutions with channels last -----------===//

#include "Contraction.h"

#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// An allocation that holds an image in a border of zeros.
struct Padding {
  memref::SubViewOp inside;
  Operation *fill = nullptr, *copy = nullptr;
  Value image;
  SmallVector<Operation *> deallocs;
};
} // namespace

static bool isZeroFill(Operation *op) {
  auto fill = dyn_cast<linalg::LinalgOp>(op);
  return fill && fill.getNumDpsInits() == 1 && !fill.getNumReductionLoops() &&
         getObstacle(op).empty() && asRoot(fill).writesZero();
}

static Value getCopySource(Operation *op, Value target) {
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  bool isCopy = isa<memref::CopyOp>(op) ||
                (linalgOp && linalg::isaCopyOpInterface(linalgOp));
  if (!isCopy || op->getOperand(1) != target)
    return {};
  Value source = op->getOperand(0);
  return isGlobalMemRef(source.getType()) &&
                 cast<MemRefType>(source.getType()).getShape() ==
                     cast<MemRefType>(target.getType()).getShape()
             ? source
             : Value();
}

/// Whether the view leaves out nothing along a dimension of its allocation.
static bool spansDim(memref::SubViewOp view, unsigned dim) {
  auto alloc = view.getSource().getDefiningOp<memref::AllocOp>();
  SmallVector<OpFoldResult> sizes = getMixedValues(
      alloc.getType().getShape(), alloc.getDynamicSizes(), view.getContext());
  return isZeroInteger(view.getMixedOffsets()[dim]) &&
         isEqualConstantIntOrValue(view.getMixedSizes()[dim], sizes[dim]);
}

/// Matches what `tensor.pad` bufferizes to, if only the root reads the result.
static std::optional<Padding> matchPadding(const Group &group, Value padded) {
  Operation *root = group.root.op;
  if (!padded.getDefiningOp<memref::AllocOp>())
    return std::nullopt;
  Padding result;
  for (OpOperand &use : padded.getUses()) {
    Operation *user = use.getOwner();
    if (&use == &root->getOpOperand(0) ||
        isa<memref::DeallocOp, memref::DimOp>(user))
      continue;
    if (!result.inside && isa<memref::SubViewOp>(user))
      result.inside = cast<memref::SubViewOp>(user);
    else if (!result.fill && isZeroFill(user) &&
             cast<linalg::LinalgOp>(user).isDpsInit(&use))
      result.fill = user;
    else
      return std::nullopt;
  }
  memref::SubViewOp inside = result.inside;
  if (!result.fill || !inside || !inside->hasOneUse() ||
      !inside.hasUnitStride() || inside.getDroppedDims().any() ||
      !spansDim(inside, 0) || !spansDim(inside, inside.getType().getRank() - 1))
    return std::nullopt;
  result.copy = *inside->user_begin();
  result.image = getCopySource(result.copy, inside);
  auto precedes = [](Operation *first, Operation *second) {
    return first->getBlock() == second->getBlock() &&
           first->isBeforeInBlock(second);
  };
  if (!result.image || !precedes(result.fill, result.copy) ||
      !precedes(result.copy, root))
    return std::nullopt;

  // The launch will read the image later than the copy did.
  Operation *last = group.getMembers().back().op;
  for (Operation *op = result.copy; op != last;) {
    op = op->getNextNode();
    if (isa<memref::DeallocOp>(op))
      result.deallocs.push_back(op);
    else if (conflicts(op, result.image, {}))
      return std::nullopt;
  }
  return result;
}

/// The one loop of `loops` that has a part in `index`.
static std::optional<unsigned> findLoop(AffineExpr index, const Loops &loops) {
  Loops found = llvm::filter_to_vector(
      loops, [&](unsigned loop) { return index.isFunctionOfDim(loop); });
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

static std::optional<Im2col> match(const Group &group,
                                   const Contraction &contraction,
                                   std::optional<Padding> padding) {
  Im2col result;
  result.image = padding ? padding->image : contraction.a.memory;
  auto image = cast<MemRefType>(result.image.getType());
  ArrayRef<AffineExpr> indices = contraction.a.indices;
  int64_t spatialRank = image.getRank() - 2;
  auto batch = dyn_cast<AffineDimExpr>(indices.front());
  auto channel = dyn_cast<AffineDimExpr>(indices.back());
  if (spatialRank < 1 || spatialRank > kMaxIm2colRank || !batch || !channel ||
      !image.isLastDimUnitStride() || !contraction.batch.empty())
    return std::nullopt;

  SmallVector<int64_t> extents = group.root.op.getStaticLoopRanges();
  SmallVector<int64_t> filter, strides, dilations, low, high;
  int64_t maxCorner = llvm::maxIntN(getIm2colCornerBits(spatialRank));
  bool isPointwise = true;
  result.pixels = {batch.getPosition()};
  for (int64_t dim = 1; dim <= spatialRank; ++dim) {
    std::optional<unsigned> pixel = findLoop(indices[dim], contraction.m);
    std::optional<unsigned> tap = findLoop(indices[dim], contraction.k);
    if (!pixel || !tap || getCoefficient(indices[dim], std::nullopt))
      return std::nullopt;
    int64_t size = image.getDimSize(dim), outputs = extents[*pixel];
    int64_t before = padding ? padding->inside.getStaticOffsets()[dim] : 0;
    int64_t stride = getCoefficient(indices[dim], *pixel);
    int64_t dilation = getCoefficient(indices[dim], *tap);
    // Dynamic values are negative.
    if (std::min({size, outputs, extents[*tap], stride, dilation}) < 1 ||
        before < 0 || stride > kMaxIm2colStride)
      return std::nullopt;

    // The copy visits every window that fits, so the output must have them all.
    int64_t reach = (extents[*tap] - 1) * dilation;
    int64_t spare = before + size - ((outputs - 1) * stride + reach + 1);
    if (spare >= stride ||
        std::max({before, -spare, reach, dilation}) > maxCorner)
      return std::nullopt;
    result.pixels.push_back(*pixel);
    result.taps.push_back(*tap);
    filter.push_back(extents[*tap]);
    strides.push_back(stride);
    dilations.push_back(dilation);
    low.push_back(before);
    high.push_back(std::max<int64_t>(-spare, 0));
    isPointwise &= !reach && stride == 1 && !before && !spare;
  }
  result.taps.push_back(channel.getPosition());
  auto isSameSet = [](const Loops &first, const Loops &second) {
    return std::is_permutation(first.begin(), first.end(), second.begin(),
                               second.end());
  };
  // A pointwise convolution is a plain gemm.
  if (isPointwise || !isSameSet(result.pixels, contraction.m) ||
      !isSameSet(result.taps, contraction.k))
    return std::nullopt;

  result.geometry = Im2colAttr::get(image.getContext(), filter, strides,
                                    dilations, low, high);
  if (padding) {
    result.padding = {padding->copy, padding->inside, padding->fill};
    result.deallocs = padding->deallocs;
  }
  return result;
}

/// A row of the tile is a pixel, so all but the image must hold the pixels in
/// row-major order, as one loop would visit them.
static bool hasFlatPixels(const Group &group, const Access &image,
                          const Loops &pixels) {
  SmallVector<Access> others = group.getAccesses();
  others.erase(llvm::find(others, image));
  return !group.usesLoopIndices() &&
         canMerge(pixels, group.root.op.getStaticLoopRanges(), others);
}

std::optional<Im2col> tiles::matchIm2col(const Group &group,
                                         const Contraction &contraction) {
  std::optional<Im2col> result;
  if (std::optional<Padding> padding =
          matchPadding(group, contraction.a.memory))
    result = match(group, contraction, padding);
  if (!result)
    result = match(group, contraction, std::nullopt);
  if (result && !hasFlatPixels(group, contraction.a, result->pixels))
    return std::nullopt;
  return result;
}
