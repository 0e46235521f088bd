//===- TensorMapPlan.cpp - Cutting a tile into TMA boxes ------------------===//

#include "TileDialect/Planning/TensorMapPlan.h"

#include "TileDialect/Layout/Hardware.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

/// With more boxes than this, threads copy a tile sooner than TMA does.
static constexpr int64_t kMaxBoxes = 256;

namespace {
/// How one dimension of the map crosses the shared tile.
struct Axis {
  TensorMapPlan::Dim dim;
  int64_t extent;
  int64_t sharedStride;
};
} // namespace

static SmallVector<Axis> getAxes(const Window &window,
                                 const SharedLayout &layout) {
  SmallVector<Axis> axes;
  for (int64_t dim = window.getRank() - 1; dim >= 0; --dim) {
    std::optional<int64_t> tileDim = window.getTileDim(dim);
    if (window.im2col && !tileDim)
      continue;
    Axis axis{{dim, dim},
              window.extents[dim],
              tileDim ? layout.strides[*tileDim] : 0};
    axes.insert(dim == window.minor ? axes.begin() : axes.end(), axis);
  }
  return axes;
}

/// Merges an axis into the next if the window covers all of it, and both
/// memories run on from the one to the other.
static bool mergeOnce(SmallVector<Axis> &axes, const Window &window,
                      const SharedLayout &layout) {
  for (size_t i = 0; i + 1 < axes.size(); ++i) {
    Axis &inner = axes[i], &outer = axes[i + 1];
    int64_t size = window.sizes[inner.dim.outer];
    int64_t stride = window.strides[inner.dim.outer];
    int64_t outerSize = window.sizes[outer.dim.outer];
    bool whole = size == window.extents[inner.dim.outer] &&
                 isZeroInteger(window.offsets[inner.dim.outer]);
    if (!whole || ShapedType::isDynamic(stride) ||
        ShapedType::isDynamic(outerSize) ||
        window.strides[outer.dim.inner] != stride * size ||
        outerSize > kMaxMapExtent / (inner.extent * outer.dim.scale) ||
        inner.extent * outer.extent > kMaxBoxExtent ||
        (i == 0 && (layout.swizzle || inner.extent > layout.width)) ||
        (outer.extent > 1 &&
         outer.sharedStride != inner.sharedStride * inner.extent))
      continue;
    inner.dim.outer = outer.dim.outer;
    inner.dim.scale = inner.extent * outer.dim.scale;
    inner.extent *= outer.extent;
    axes.erase(&outer);
    return true;
  }
  return false;
}

/// Whether im2col's instruction has the bits for this convolution.
static bool fitsIm2col(Im2colAttr im2col) {
  unsigned bits = getIm2colCornerBits(im2col.getFilter().size());
  for (auto [dim, filter] : llvm::enumerate(im2col.getFilter())) {
    int64_t reach = (filter - 1) * im2col.getDilations()[dim];
    if (im2col.getStrides()[dim] > kMaxIm2colStride ||
        !llvm::isUIntN(bits, reach) ||
        !llvm::isIntN(bits, -im2col.getLow()[dim]) ||
        !llvm::isIntN(bits, im2col.getHigh()[dim] - reach))
      return false;
  }
  return true;
}

std::optional<TensorMapPlan>
tiles::planTensorMap(const Window &window, const SharedLayout &layout,
                     int64_t alignment, int64_t shares, std::string *why) {
  auto refuse = [&](const Twine &reason) {
    if (why)
      *why = reason.str();
    return std::nullopt;
  };
  if (!window.getTileMinor())
    return refuse("no dimension of the tile is dense in global memory");
  if (window.getTileMinor() != layout.minor)
    return refuse("the tile is stored in another order than the memref");
  if (window.im2col && !fitsIm2col(window.im2col))
    return refuse(
        "the convolution's stride, padding or filter is too large for TMA");

  SmallVector<Axis> axes = getAxes(window, layout);
  bool panelled = axes[0].extent > layout.width;
  while (axes.size() > kMaxMapRank && mergeOnce(axes, window, layout)) {
  }
  // The axes that a box does not extend along are the cheapest to fold.
  llvm::sort(llvm::drop_begin(axes), [](const Axis &a, const Axis &b) {
    return std::pair(a.extent > 1, a.dim.inner) >
           std::pair(b.extent > 1, b.dim.inner);
  });
  TensorMapPlan plan;
  plan.swizzle = layout.swizzle;
  plan.firstFolded = axes.size() > kMaxMapRank ? kMaxMapRank - 1 : axes.size();

  int64_t rowBytes =
      (panelled ? layout.width : axes[0].extent) * window.elementBytes;
  if (rowBytes % kVectorBytes || (layout.swizzle && rowBytes != layout.swizzle))
    return refuse(llvm::formatv(
        "the tile's rows are {0:N} bytes long, and TMA needs a multiple of {1}",
        rowBytes, std::max(kVectorBytes, layout.swizzle)));

  // A box lands dense, so it grows only while the tile has no gap.
  SmallVector<int64_t> steps;
  int64_t denseBytes = window.elementBytes, count = 1;
  for (auto [i, axis] : llvm::enumerate(axes)) {
    int64_t whole = i == 0 && panelled ? layout.width : axis.extent;
    bool grows = i < plan.firstFolded && axis.sharedStride == denseBytes;
    steps.push_back(grows ? std::min(whole, kMaxBoxExtent) : 1);
    denseBytes = steps.back() == whole ? denseBytes * whole : -1;
    count *= llvm::divideCeilSigned(axis.extent, steps.back());
    plan.dims.push_back(axis.dim);
  }
  if (panelled && steps[0] != layout.width)
    return refuse("the tile's panels are wider than a TMA box");
  if (count % shares) {
    size_t last = steps.size() - 1;
    while (last > 0 && steps[last] == 1)
      --last;
    if (last == 0 || steps[last] % shares || axes[last].extent % steps[last])
      return refuse("the tile does not divide among the cluster");
    steps[last] /= shares;
    count *= shares;
  }
  if (count > kMaxBoxes)
    return refuse(llvm::formatv("it would take {0} TMA boxes", count));

  plan.boxes.emplace_back();
  for (auto [i, axis] : llvm::enumerate(axes)) {
    SmallVector<TmaBox> boxes;
    for (int64_t start = 0; start < axis.extent; start += steps[i]) {
      for (TmaBox box : plan.boxes) {
        box.start.push_back(start);
        box.shape.push_back(std::min(steps[i], axis.extent - start));
        box.sharedOffset += i == 0 && panelled
                                ? layout.getOffset(layout.minor, start)
                                : start * axis.sharedStride;
        boxes.push_back(std::move(box));
      }
    }
    plan.boxes = std::move(boxes);
  }
  for (const TmaBox &box : plan.boxes)
    if (std::gcd(alignment, box.sharedOffset) % layout.getAlignment())
      return refuse(llvm::formatv(
          "a box would not start at a multiple of {0} bytes in shared memory",
          layout.getAlignment()));
  return plan;
}

Conditions tiles::getTensorMapConditions(const Window &window,
                                         const TensorMapPlan &plan,
                                         bool isStore) {
  Conditions conditions = window.getVectorConditions(kVectorBytes);
  for (int64_t dim = 0; dim < window.getRank(); ++dim) {
    conditions.push_back({Condition::SizeInRange, dim});
    conditions.push_back({Condition::EdgeUnused, dim});
    if (dim != window.minor && window.sizes[dim] != 1)
      conditions.push_back({Condition::StrideInRange, dim});
    // A single place before the start can be moved past the end instead.
    if (isStore && window.extents[dim] > 1)
      conditions.push_back({Condition::StartsInside, dim});
  }
  if (isStore)
    conditions.push_back({Condition::WholeTail, *window.minor, kVectorBytes});
  if (plan.firstFolded < plan.dims.size())
    conditions.push_back({Condition::Compact});
  if (window.im2col) {
    conditions.push_back({Condition::HasPixels});
    conditions.push_back({Condition::StartsInside, 0});
  }
  return conditions;
}

BoxesAttr TensorMapPlan::getAttr(MLIRContext *context) const {
  SmallVector<int64_t> flatDims, flatBoxes;
  for (const Dim &dim : dims)
    flatDims.append({dim.outer, dim.inner, dim.scale});
  for (const TmaBox &box : boxes) {
    flatBoxes.append(box.start);
    flatBoxes.append(box.shape);
    flatBoxes.push_back(box.sharedOffset);
  }
  return BoxesAttr::get(context, flatDims, static_cast<int64_t>(firstFolded),
                        swizzle, flatBoxes);
}

TensorMapPlan TensorMapPlan::get(BoxesAttr attr) {
  TensorMapPlan plan;
  plan.firstFolded = attr.getFolded();
  plan.swizzle = attr.getSwizzle();
  for (ArrayRef<int64_t> rest = attr.getDims(); !rest.empty();
       rest = rest.drop_front(3))
    plan.dims.push_back({rest[0], rest[1], rest[2]});
  size_t rank = plan.dims.size();
  for (ArrayRef<int64_t> rest = attr.getBoxes(); !rest.empty();
       rest = rest.drop_front(2 * rank + 1))
    plan.boxes.push_back({llvm::to_vector(rest.take_front(rank)),
                          llvm::to_vector(rest.slice(rank, rank)),
                          rest[2 * rank]});
  return plan;
}
