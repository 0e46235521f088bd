//===- TensorMap.h - Tensor maps of the simulated device --------*- C++ -*-===//
//
// These mirror cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col. The enums
// have the driver's values, and dimension 0 is the innermost.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_SIMULATOR_TENSORMAP_H
#define TILEDIALECT_SIMULATOR_TENSORMAP_H

#include "TileDialect/Simulator/Finding.h"

#include <array>
#include <cstdint>
#include <optional>

namespace tile::sim {

constexpr unsigned kMaxTensorRank = 5;
constexpr unsigned kTensorMapBytes = 128;

enum class TensorType : uint8_t {
  U8,
  U16,
  U32,
  S32,
  U64,
  S64,
  F16,
  F32,
  F64,
  BF16,
  /// A reduction flushes subnormal numbers to zero.
  F32Ftz,
};

enum class TensorSwizzle : uint8_t { None, Bytes32, Bytes64, Bytes128 };

/// What both kinds of map say about the tensor.
struct TensorDescription {
  TensorType type = TensorType::U8;
  unsigned rank = 0;
  uint64_t address = 0;
  std::array<uint64_t, kMaxTensorRank> extents = {};
  /// In bytes, for dimensions 1 and up.
  std::array<uint64_t, kMaxTensorRank - 1> strides = {};
  std::array<uint32_t, kMaxTensorRank> elementStrides = {1, 1, 1, 1, 1};
  TensorSwizzle swizzle = TensorSwizzle::None;
  bool fillWithNaN = false;
};

using TensorBox = std::array<uint32_t, kMaxTensorRank>;

struct Im2colBox {
  /// In the order W, H, D.
  std::array<int32_t, kMaxTensorRank - 2> lowerCorner = {};
  std::array<int32_t, kMaxTensorRank - 2> upperCorner = {};
  uint32_t channelsPerPixel = 0;
  uint32_t pixelsPerColumn = 0;
};

/// Each writes `kTensorMapBytes` bytes to `map`, or says why the driver would
/// refuse.
[[nodiscard]] std::optional<Finding>
encodeTiledMap(void *map, const TensorDescription &tensor,
               const TensorBox &box);
[[nodiscard]] std::optional<Finding>
encodeIm2colMap(void *map, const TensorDescription &tensor,
                const Im2colBox &box);

} // namespace tile::sim

#endif // TILEDIALECT_SIMULATOR_TENSORMAP_H
