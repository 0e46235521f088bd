//===- WindowEmitter.cpp - A window's run-time values ---------------------===//

#include "TileDialect/Transforms/WindowEmitter.h"

#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;

WindowEmitter::WindowEmitter(Emitter &emitter, const Window &window)
    : e(emitter), window(window) {
  auto metadata = memref::ExtractStridedMetadataOp::create(e, window.memref);
  auto resolve = [&](int64_t known, Value value) {
    return ShapedType::isStatic(known) ? e.index(known) : value;
  };
  int64_t offset =
      cast<MemRefType>(window.memref.getType()).getStridesAndOffset().second;
  base = memref::ExtractAlignedPointerAsIndexOp::create(e, window.memref);
  base = e.add(
      base, e.mul(resolve(offset, metadata.getOffset()), window.elementBytes));
  for (int64_t dim = 0; dim < window.getRank(); ++dim) {
    sizes.push_back(resolve(window.sizes[dim], metadata.getSizes()[dim]));
    int64_t stride =
        window.aligned && dim == window.minor ? 1 : window.strides[dim];
    strideBytes.push_back(e.mul(resolve(stride, metadata.getStrides()[dim]),
                                window.elementBytes));
  }
}

Value WindowEmitter::getLimit(int64_t dim) {
  if (!window.edges[dim])
    return sizes[dim];
  return e.clamp(e.materialize(window.edges[dim]), 0, sizes[dim]);
}

Value WindowEmitter::getStart() {
  Value address = base;
  for (int64_t dim = 0; dim < window.getRank(); ++dim)
    address = e.add(address, e.mul(getOffset(dim), strideBytes[dim]));
  return address;
}

Value WindowEmitter::getSpan() {
  Value span = e.index(0);
  for (auto [size, stride] : llvm::zip(sizes, strideBytes))
    span = e.add(span, e.mul(e.sub(size, 1), stride));
  return span;
}

Value WindowEmitter::getOutputSize(int64_t dim) {
  Im2colAttr im2col = window.im2col;
  int64_t i = dim - 1;
  Value room = e.add(sizes[dim], im2col.getLow()[i] + im2col.getHigh()[i] -
                                     (im2col.getFilter()[i] - 1) *
                                         im2col.getDilations()[i]);
  return e.ceilDiv(e.max(room, 0), im2col.getStrides()[i]);
}

Value WindowEmitter::getPixelCount() {
  Value count = sizes[0];
  for (int64_t dim = 1; dim + 1 < window.getRank(); ++dim)
    count = e.mul(count, getOutputSize(dim));
  return count;
}

SmallVector<Value> WindowEmitter::locatePixel(Value pixel) {
  SmallVector<Value> coordinates(window.getRank() - 1);
  for (int64_t dim = window.getRank() - 2; dim > 0; --dim) {
    Value size = e.convert(e.max(getOutputSize(dim), 1), pixel.getType());
    coordinates[dim] =
        e.sub(e.mul(e.rem(pixel, size), window.im2col.getStrides()[dim - 1]),
              window.im2col.getLow()[dim - 1]);
    pixel = e.div(pixel, size);
  }
  coordinates[0] = pixel;
  return coordinates;
}

Value WindowEmitter::test(Condition condition) {
  if (Truth truth = window.evaluate(condition); truth != Truth::Maybe)
    return e.i1(truth == Truth::Always);
  auto [kind, dim, bytes] = condition;
  auto endsBefore = [&, dim = dim](Value limit) {
    return e.le(getOffset(dim), e.sub(limit, window.extents[dim]));
  };
  switch (kind) {
  case Condition::BaseAligned:
    return e.isMultiple(base, bytes);
  case Condition::StrideAligned:
    return e.isMultiple(strideBytes[dim], bytes);
  case Condition::StrideInRange:
    return e.below(strideBytes[dim], kMaxMapStrideBytes + 1);
  case Condition::UnitStride:
    return e.eq(strideBytes[dim], window.elementBytes);
  case Condition::SizeInRange:
    return e.below(e.sub(sizes[dim], 1), kMaxMapExtent);
  case Condition::SizeAligned:
    return e.isMultiple(e.mul(sizes[dim], window.elementBytes), bytes);
  case Condition::Compact:
    return e.below(getSpan(), (kMaxMapExtent - 1) * kVectorBytes);
  case Condition::HasPixels:
    return e.below(e.sub(getPixelCount(), 1), kMaxMapExtent);
  case Condition::OffsetAligned:
    return e.isMultiple(e.mul(getOffset(dim), strideBytes[dim]), bytes);
  case Condition::StartsInside:
    return e.ge(getOffset(dim), 0);
  case Condition::EndsInside:
    return endsBefore(getLimit(dim));
  case Condition::EdgeUnused: {
    Value limit = getLimit(dim);
    return e.either(endsBefore(limit), e.eq(limit, sizes[dim]));
  }
  case Condition::WholeTail: {
    Value limit = getLimit(dim);
    return e.either(endsBefore(limit),
                    e.isMultiple(e.mul(limit, window.elementBytes), bytes));
  }
  }
  llvm_unreachable("every kind is covered");
}

Value WindowEmitter::test(ArrayRef<Condition> conditions) {
  Value all = e.i1(true);
  for (Condition condition : conditions)
    all = e.both(test(condition), all);
  return all;
}
