//===- Matrix.h - One warp's share of a matrix product ----------*- C++ -*-===//
//
// `mma` and `wgmma` spread A and the accumulator over a warp in the same way.
// Every input type is exact as a float, and so is a sum of 8-bit products.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_SIMULATOR_INSTRUCTIONS_MATRIX_H
#define TILE_SIMULATOR_INSTRUCTIONS_MATRIX_H

#include "Statement.h"

namespace tile::sim {

/// The depth of one instruction, at most.
constexpr unsigned kDepthBytes = 32;
constexpr unsigned kWarpRows = 16;
constexpr unsigned kMaxColumns = 256;
/// The rows and columns of the smallest block of a matrix.
constexpr unsigned kCoreSize = 8;

/// An operand, indexed by K and then by M or N.
using Panel = float[kDepthBytes][kMaxColumns];

/// Turns the elements of an input type into floats.
class ElementReader {
public:
  explicit ElementReader(Type type)
      : type(type),
        table(type.isFloat() && type.bits <= 16 ? getValueTable(type.kind)
                                                : nullptr) {}

  float operator()(uint64_t bits) const {
    if (table)
      return table[type.truncate(bits)];
    return type.isFloat() ? decodeFloat(bits, type) : int(type.extend(bits));
  }

private:
  Type type;
  const float *table;
};

struct Product {
  /// Whether the tensor cores have this mix of types.
  bool hasLegalTypes() const;
  unsigned countAccumulators() const { return columns / 2 * dType.bits / 32; }

  void readA(Warp &warp, const std::vector<Reg> &registers, Panel &a) const;
  /// Computes `d = scale * a * b + c` on 16 rows of `a`. A null `c` is zero.
  void run(Warp &warp, const Panel &a, unsigned firstRow, const Panel &b,
           const std::vector<Reg> &d, const std::vector<Reg> *c) const;

  Type dType, aType, bType;
  unsigned columns;
  unsigned depth;
  float scale = 1;
  bool saturates = false;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_INSTRUCTIONS_MATRIX_H
