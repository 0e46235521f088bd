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
/// The lanes that hold one row of a fragment.
constexpr unsigned kQuad = 4;
/// The rows and columns of the smallest block of a matrix.
constexpr unsigned kCoreSize = 8;

/// An operand, indexed by K and then by M or N.
using Panel = float[kDepthBytes][kMaxColumns];

using Rows = float[kWarpRows][kMaxColumns];

/// The product of 16 rows of `a` with `b`.
void multiply(Rows &out, const Panel &a, unsigned firstRow, const Panel &b,
              unsigned columns, unsigned depth);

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

/// Takes a descriptor apart.
class BitFields {
public:
  explicit BitFields(uint64_t bits) : bits(bits), rest(bits) {}

  uint32_t take(unsigned first, unsigned count) {
    uint64_t mask = (uint64_t(1) << count) - 1;
    rest &= ~(mask << first);
    return bits >> first & mask;
  }
  /// Whether a bit is set that no field has taken.
  bool hasRest() const { return rest; }

private:
  uint64_t bits, rest;
};

/// Where an operand of a wgmma or a `tcgen05.mma` lies in shared memory.
class MatrixDescriptor {
public:
  enum class Format { Wgmma, Tcgen05 };

  MatrixDescriptor(Warp &warp, uint64_t bits, Format format, Type type,
                   bool isTransposed);

  /// Touches `extent` rows in `block`. Those from `first` to `end` go to the
  /// panel, `shift` places further on.
  void read(Accessor &accessor, Block &block, unsigned extent, unsigned first,
            unsigned end, Panel &panel, unsigned shift = 0) const;

private:
  /// The offset of the chunk that starts at `index` along M or N, and at `k`.
  uint32_t locate(unsigned index, unsigned k) const;

  Warp &warp;
  Type type;
  bool isTransposed;
  uint32_t start, leading, stride, baseOffset, width;
};

/// For the shapes and types of `mma` that `Product` lacks.
void decodeGeneralMma(Statement &s, std::array<unsigned, 3> shape, Type dType,
                      Type aType, Type bType, Type cType);

} // namespace tile::sim

#endif // TILE_SIMULATOR_INSTRUCTIONS_MATRIX_H
