//===- Window.cpp - An access to global memory, and facts about it --------===//

#include "TileDialect/Analysis/Window.h"

#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

static Value stripAligned(Value memref) {
  auto aligned = memref.getDefiningOp<AlignedOp>();
  return aligned ? aligned.getSource() : memref;
}

Window::Window(Value memref) : memref(memref) {
  auto type = cast<MemRefType>(memref.getType());
  sizes.assign(type.getShape().begin(), type.getShape().end());
  strides = type.getStridesAndOffset().first;
  elementBytes = getElementBytes(type);
  aligned = stripAligned(memref) != memref;
  offsets.assign(getRank(), Builder(type.getContext()).getIndexAttr(0));
  edges.resize(getRank());
  extents.assign(getRank(), 1);
  for (auto [dim, stride] : llvm::enumerate(strides))
    if (stride == 1 && (!minor || sizes[dim] != 1))
      minor = dim;
  if (!minor && !strides.empty() && ShapedType::isDynamic(strides.back()))
    minor = getRank() - 1;
}

Window::Window(WindowOpInterface op) : Window(op.getMemory()) {
  offsets = op.getMixedOffsets();
  evict = op.getEvictAttr();
  for (auto [dim, edge] : llvm::enumerate(op.getMixedEdges())) {
    if (auto value = dyn_cast<Value>(edge))
      if (auto size = value.getDefiningOp<memref::DimOp>())
        if (stripAligned(size.getSource()) == stripAligned(memref) &&
            size.getConstantIndex() == dim)
          continue;
    if (ShapedType::isDynamic(sizes[dim]) ||
        getKnownRange(edge).min < sizes[dim])
      edges[dim] = edge;
  }
  if (auto copy = dyn_cast<CopyOp>(*op))
    im2col = copy.getIm2colAttr();
  else if (auto copy = dyn_cast<AsyncLoadOp>(*op))
    im2col = copy.getIm2colAttr();
  hasRows = op.getRowIndices() != nullptr;

  auto tile = cast<ShapedType>(op.getMovedTile().getType());
  tileRank = tile.getRank();
  for (auto [dim, extent] : llvm::enumerate(tile.getShape()))
    extents[getMemRefDim(dim)] = extent;
}

int64_t Window::getMemRefDim(int64_t tileDim) const {
  return im2col && tileDim == 0 ? 0 : getRank() - tileRank + tileDim;
}

std::optional<int64_t> Window::getTileDim(int64_t dim) const {
  for (int64_t tileDim = 0; tileDim < tileRank; ++tileDim)
    if (getMemRefDim(tileDim) == dim)
      return tileDim;
  return std::nullopt;
}

std::optional<int64_t> Window::getTileMinor() const {
  std::optional<int64_t> tileDim = minor ? getTileDim(*minor) : std::nullopt;
  // Gathered rows are not neighbours, whatever their stride.
  return tileDim == 0 && (hasRows || im2col) ? std::nullopt : tileDim;
}

Box Window::getBox() const {
  Box box{offsets, extents};
  if (hasRows)
    box.offsets[getMemRefDim(0)] = nullptr;
  if (im2col)
    std::fill(box.offsets.begin(), box.offsets.end() - 1, nullptr);
  return box;
}

bool Window::isContiguous() const {
  int64_t elements = 1;
  for (int64_t dim = getRank() - 1; dim >= 0; --dim) {
    int64_t stride = dim == minor ? 1 : strides[dim];
    if (extents[dim] > 1 && stride != elements)
      return false;
    elements *= extents[dim];
  }
  return !im2col && !hasRows;
}

bool Window::fillsDenseRows() const {
  return getTileMinor() &&
         evaluate({Condition::UnitStride, *minor}) == Truth::Always &&
         (ShapedType::isDynamic(sizes[*minor]) ||
          sizes[*minor] >= extents[*minor] - extents[*minor] / 8);
}

static Truth fromBool(bool holds) {
  return holds ? Truth::Always : Truth::Never;
}
static Truth alwaysIf(bool holds) {
  return holds ? Truth::Always : Truth::Maybe;
}

/// A power of two that divides the stride of `dim`, in bytes.
static int64_t getStrideDivisor(const Window &window, int64_t dim) {
  int64_t stride = window.strides[dim];
  if (ShapedType::isStatic(stride))
    return std::gcd(stride % kVectorBytes * window.elementBytes, kVectorBytes);
  return window.aligned && dim != window.minor ? kVectorBytes
                                               : window.elementBytes;
}

static Truth evaluateSpan(const Window &window) {
  double bytes = 0;
  for (auto [size, stride] : llvm::zip(window.sizes, window.strides)) {
    if (ShapedType::isDynamic(size) || ShapedType::isDynamic(stride))
      return Truth::Maybe;
    bytes += static_cast<double>(size) *
             static_cast<double>(stride * window.elementBytes);
  }
  return fromBool(bytes < static_cast<double>(kMaxMapExtent * kVectorBytes));
}

static Truth evaluatePixels(const Window &window) {
  ArrayRef<int64_t> image = ArrayRef(window.sizes).drop_back();
  if (ShapedType::isDynamicShape(image))
    return Truth::Maybe;
  Im2colAttr im2col = window.im2col;
  auto pixels = static_cast<double>(image[0]);
  for (auto [dim, size] : llvm::enumerate(image.drop_front())) {
    int64_t room = size + im2col.getLow()[dim] + im2col.getHigh()[dim] -
                   (im2col.getFilter()[dim] - 1) * im2col.getDilations()[dim];
    if (room < 1)
      return Truth::Never;
    pixels *=
        static_cast<double>(llvm::divideCeil(room, im2col.getStrides()[dim]));
  }
  return fromBool(pixels <= static_cast<double>(kMaxMapExtent));
}

/// Whether the window ends, along `dim`, at or before `limit`.
static Truth endsBefore(const Window &window, int64_t dim, KnownRange limit) {
  KnownRange start = getKnownRange(window.offsets[dim]);
  int64_t extent = window.extents[dim];
  if (limit.min >= extent && start.max <= limit.min - extent)
    return Truth::Always;
  return start.min >= 0 && start.min > std::max<int64_t>(limit.max, 0) - extent
             ? Truth::Never
             : Truth::Maybe;
}

Truth Window::evaluate(Condition condition) const {
  auto [kind, dim, bytes] = condition;
  if (kind == Condition::BaseAligned)
    return alwaysIf(aligned || bytes <= elementBytes);
  int64_t size = sizes[dim], stride = strides[dim];
  bool staticSize = ShapedType::isStatic(size);
  bool staticStride = ShapedType::isStatic(stride);
  KnownRange sizeRange =
      staticSize ? KnownRange{size, size} : KnownRange{0, INT64_MAX};

  switch (kind) {
  case Condition::StrideAligned:
    return (staticStride ? fromBool
                         : alwaysIf)(getStrideDivisor(*this, dim) >= bytes);
  case Condition::StrideInRange:
    return staticStride ? fromBool(stride >= 0 &&
                                   stride <= kMaxMapStrideBytes / elementBytes)
                        : alwaysIf(aligned);
  case Condition::UnitStride:
    return staticStride ? fromBool(stride == 1)
                        : alwaysIf(aligned && dim == minor);
  case Condition::SizeInRange:
    return staticSize ? fromBool(size > 0 && size <= kMaxMapExtent)
                      : alwaysIf(aligned);
  case Condition::SizeAligned:
    if (staticSize)
      return fromBool(size % bytes * elementBytes % bytes == 0);
    return alwaysIf(bytes <= elementBytes || (aligned && dim == minor));
  case Condition::Compact:
    return evaluateSpan(*this);
  case Condition::HasPixels:
    return evaluatePixels(*this);
  case Condition::OffsetAligned: {
    bool holds =
        getKnownDivisor(offsets[dim]) * getStrideDivisor(*this, dim) >= bytes;
    bool known =
        getConstantIntValue(offsets[dim]) && (staticStride || dim == minor);
    return (known ? fromBool : alwaysIf)(holds);
  }
  case Condition::StartsInside: {
    KnownRange start = getKnownRange(offsets[dim]);
    return start.max < 0 ? Truth::Never : alwaysIf(start.min >= 0);
  }
  case Condition::EndsInside:
    return std::min(endsBefore(*this, dim, sizeRange),
                    edges[dim]
                        ? endsBefore(*this, dim, getKnownRange(edges[dim]))
                        : Truth::Always);
  case Condition::EdgeUnused: {
    if (!edges[dim])
      return Truth::Always;
    KnownRange edge = getKnownRange(edges[dim]);
    return std::max(endsBefore(*this, dim, edge), staticSize && edge.max < size
                                                      ? Truth::Never
                                                      : Truth::Maybe);
  }
  case Condition::WholeTail: {
    bool wholeEdge =
        !edges[dim] || getKnownDivisor(edges[dim]) * elementBytes >= bytes;
    return std::max(evaluate({Condition::EndsInside, dim}),
                    std::min(evaluate({Condition::SizeAligned, dim, bytes}),
                             alwaysIf(wholeEdge)));
  }
  case Condition::BaseAligned:
    break;
  }
  llvm_unreachable("handled above");
}

bool Window::alwaysMeets(ArrayRef<Condition> conditions) const {
  return llvm::all_of(conditions, [&](Condition condition) {
    return evaluate(condition) == Truth::Always;
  });
}

std::optional<Condition> Window::simplify(Conditions &conditions) const {
  for (Condition condition : conditions)
    if (evaluate(condition) == Truth::Never)
      return condition;
  llvm::erase_if(conditions, [&](Condition condition) {
    return evaluate(condition) == Truth::Always;
  });
  return std::nullopt;
}

std::string Window::describeFailure(Condition condition) const {
  auto [kind, dim, bytes] = condition;
  switch (kind) {
  case Condition::BaseAligned:
    return llvm::formatv("the memref does not start at a multiple of {0} bytes",
                         bytes);
  case Condition::StrideAligned:
    if (ShapedType::isDynamic(strides[dim]))
      return llvm::formatv(
          "the stride of dimension {0} is no multiple of {1} bytes", dim,
          bytes);
    return llvm::formatv("rows of dimension {0} are {1:N} bytes apart, and TMA "
                         "needs a multiple of {2}",
                         dim, strides[dim] * elementBytes, bytes);
  case Condition::StrideInRange:
    return llvm::formatv(
        "the stride of dimension {0} is negative or 2^40 bytes or more", dim);
  case Condition::UnitStride:
    return llvm::formatv("dimension {0} is not dense", dim);
  case Condition::SizeInRange:
    return llvm::formatv(
        "dimension {0} is empty or too long for TMA's 32-bit coordinates", dim);
  case Condition::SizeAligned:
  case Condition::WholeTail:
    return llvm::formatv("dimension {0} ends within a unit of {1} bytes, all "
                         "of which TMA would write",
                         dim, bytes);
  case Condition::Compact:
    return "the memref has more dimensions than TMA, and is too large to fold "
           "them";
  case Condition::HasPixels:
    return "the convolution has no output pixels, or more than TMA can count";
  case Condition::OffsetAligned:
    return llvm::formatv(
        "the offset along dimension {0} is no multiple of {1} bytes", dim,
        bytes);
  case Condition::StartsInside:
    return llvm::formatv("the offset along dimension {0} is negative", dim);
  case Condition::EndsInside:
    return llvm::formatv("the window passes the end of dimension {0}", dim);
  case Condition::EdgeUnused:
    return llvm::formatv("'until' cuts the window along dimension {0}", dim);
  }
  llvm_unreachable("every kind is covered");
}

Conditions Window::getVectorConditions(int64_t bytes) const {
  Conditions conditions = {{Condition::BaseAligned, 0, bytes},
                           {Condition::UnitStride, *minor},
                           {Condition::OffsetAligned, *minor, bytes}};
  for (int64_t dim = 0; dim < getRank(); ++dim)
    if (dim != minor && sizes[dim] != 1)
      conditions.push_back({Condition::StrideAligned, dim, bytes});
  return conditions;
}

Conditions Window::getInsideConditions() const {
  Conditions conditions;
  for (int64_t dim = 0; dim < getRank(); ++dim)
    conditions.append(
        {{Condition::StartsInside, dim}, {Condition::EndsInside, dim}});
  return conditions;
}

Conditions Window::getAlignedConditions() const {
  Conditions conditions = {{Condition::BaseAligned, 0, kVectorBytes}};
  for (int64_t dim = 0; dim < getRank(); ++dim) {
    if (ShapedType::isDynamic(sizes[dim]))
      conditions.push_back({Condition::SizeInRange, dim});
    if (ShapedType::isDynamic(sizes[dim]) && dim == minor)
      conditions.push_back({Condition::SizeAligned, dim, kVectorBytes});
    if (ShapedType::isStatic(strides[dim]))
      continue;
    if (dim == minor) {
      conditions.push_back({Condition::UnitStride, dim});
      continue;
    }
    conditions.push_back({Condition::StrideAligned, dim, kVectorBytes});
    conditions.push_back({Condition::StrideInRange, dim});
  }
  return conditions;
}
