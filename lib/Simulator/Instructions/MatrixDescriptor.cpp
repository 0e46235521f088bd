//===- MatrixDescriptor.cpp - Operands in shared memory -------------------===//

#include "Matrix.h"

using namespace tile::sim;

MatrixDescriptor::MatrixDescriptor(Warp &warp, uint64_t bits, Format format,
                                   Type type, bool isTransposed)
    : warp(warp), type(type), isTransposed(isTransposed) {
  BitFields fields(bits);
  auto refuse = [&](std::string_view reason) {
    warp.fail(Fault::IllegalInstruction,
              concat("has the descriptor ", hex(bits), ", ", reason));
  };
  start = fields.take(0, 14) * kChunkBytes;
  leading = fields.take(16, 14) * kChunkBytes;
  stride = fields.take(32, 14) * kChunkBytes;
  baseOffset = fields.take(49, 3);
  static constexpr unsigned widths[] = {kChunkBytes, 128, 64, 32};
  width = widths[fields.take(62, 2)];
  if (format == Format::Tcgen05 && fields.take(46, 3) != 1)
    refuse("whose bits 46 to 48 do not hold 1");
  if (format == Format::Tcgen05 && (fields.take(61, 1) || fields.take(52, 1)))
    refuse("whose swizzle or absolute address is not simulated");
  if (fields.hasRest())
    refuse("with reserved bits set");
}

uint32_t MatrixDescriptor::locate(unsigned index, unsigned k) const {
  bool isSwizzled = width != kChunkBytes;
  uint32_t offset;
  if (isTransposed) {
    unsigned bytes = index * type.getBytes();
    offset = bytes % width + bytes / width * (isSwizzled ? leading : stride) +
             k % kCoreSize * width +
             k / kCoreSize * (isSwizzled ? stride : leading);
  } else {
    unsigned bytes = k * type.getBytes();
    offset = index % kCoreSize * width + index / kCoreSize * stride +
             (isSwizzled ? bytes : bytes / kChunkBytes * leading);
  }
  return swizzle(start + offset, width, baseOffset);
}

void MatrixDescriptor::read(Accessor &accessor, Block &block, unsigned extent,
                            unsigned first, unsigned end, Panel &panel,
                            unsigned shift) const {
  ElementReader convert(type);
  unsigned bytes = type.getBytes(), perChunk = kChunkBytes / bytes;
  for (unsigned k = 0; k < kDepthBytes / bytes;
       k += isTransposed ? 1 : perChunk) {
    for (unsigned index = 0; index < extent;
         index += isTransposed ? perChunk : 1) {
      Span span = locateShared(warp, block, locate(index, k), kChunkBytes);
      accessor.touch(span);
      if (index < first || index >= end)
        continue;
      for (unsigned i = 0; i < perChunk; ++i)
        (isTransposed ? panel[k][shift + index + i]
                      : panel[k + i][shift + index]) =
            convert(readElement(span.data + i * bytes, bytes));
    }
  }
}
