//===- Hardware.h - The numbers that the GPUs fix -------------------------===//

#ifndef TILEDIALECT_LAYOUT_HARDWARE_H
#define TILEDIALECT_LAYOUT_HARDWARE_H

#include <cstdint>

namespace mlir::tiles {

// The default target: an H100 or H200, in its SXM form.
constexpr int64_t kSms = 132;
constexpr int64_t kL2LineBytes = 128;
constexpr int64_t kSectorBytes = 32;
/// The peak of an H200's memory, in GB/s.
constexpr int64_t kMemoryRate = 4800;

/// Whether rows that lie `pitch` bytes apart straddle more lines of L2 than
/// they must. Short rows share their lines, and so waste none.
constexpr bool straddlesLines(int64_t pitch) {
  return pitch > kL2LineBytes && pitch % kL2LineBytes != 0;
}

// Threads.
constexpr int64_t kWarpThreads = 32;
constexpr int64_t kWarpgroupWarps = 4;
constexpr int64_t kWarpgroupThreads = kWarpThreads * kWarpgroupWarps;
constexpr int64_t kMaxBlockThreads = 1024;
constexpr int64_t kMaxClusterBlocks = 8;

// Registers, of four bytes each.
constexpr int64_t kRegisterBytes = 4;
constexpr int64_t kRegistersPerSm = 65536;
constexpr int64_t kMaxThreadRegisters = 255;
constexpr int64_t kRegisterGranule = 8;

// Shared memory. An SM reserves some bytes for each block that it runs.
constexpr int64_t kMaxSharedBytes = 232448;
constexpr int64_t kReservedSharedBytes = 1024;
constexpr int64_t kBankRowBytes = 128;
constexpr int64_t kMbarrierBytes = 8;

/// The widest access by one thread, and the unit that TMA and swizzles work in.
constexpr int64_t kVectorBytes = 16;
/// A swizzle pattern repeats after this many rows.
constexpr int64_t kSwizzleRows = 8;
constexpr int64_t kMaxSwizzleBytes = 128;

// TMA. Coordinates are 32-bit, so sizes stop short enough of 2^31 for a whole
// tile to fit beyond the end.
constexpr int64_t kMaxMapRank = 5;
constexpr int64_t kMaxBoxExtent = 256;
constexpr int64_t kBoxAlignment = 128;
constexpr int64_t kMaxMapExtent = (int64_t{1} << 31) - (int64_t{1} << 20);
constexpr int64_t kMaxMapStrideBytes = (int64_t{1} << 40) - kVectorBytes;

// TMA's im2col mode. The dimensions share the bits of a window's corner.
constexpr int64_t kMaxIm2colRank = 3;
constexpr int64_t kMaxIm2colStride = 8;
constexpr unsigned getIm2colCornerBits(int64_t spatialRank) {
  return 16 / spatialRank;
}

// One wgmma computes 64 rows and up to 256 columns, over 32 bytes of K. Each
// warp holds 16 of the rows.
constexpr int64_t kWgmmaRows = 64;
constexpr int64_t kWgmmaWarpRows = 16;
constexpr int64_t kWgmmaColumnStep = 8;
constexpr int64_t kWgmmaMaxColumns = 256;
/// The fewest with which shared memory feeds both operands with time to spare.
constexpr int64_t kWgmmaFastColumns = 128;
constexpr int64_t kWgmmaDepthBytes = 32;

// In a fragment of the tensor cores, a quad of lanes shares each row. A lane
// holds runs of neighbouring sums.
constexpr int64_t kQuadLanes = 4;
constexpr int64_t kWarpQuads = kWarpThreads / kQuadLanes;
constexpr int64_t kAccumulatorRun = 2;

// Tensor memory has lanes and columns of 32 bits. A warp reaches the quarter of
// the lanes that its place in its warpgroup gives it. An address holds the lane
// above the column.
constexpr int64_t kTensorLanes = 128;
constexpr int64_t kTensorColumns = 512;
constexpr int64_t kMinTensorColumns = 32;
constexpr int64_t kTensorLaneShift = 16;

} // namespace mlir::tiles

#endif // TILEDIALECT_LAYOUT_HARDWARE_H
