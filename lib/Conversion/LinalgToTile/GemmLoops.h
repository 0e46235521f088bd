//===- GemmLoops.h - A nest's loops, merged and ordered for a gemm --------===//
//
// Each of M, N and K is a list of loops. A tile spans the last two loops of M
// and of N, and the last loop of K; one flat pipeline visits all of K.
//
// N may have several *parts*, each with loops and tiles of its own. Within a
// part, *sibling* products lie side by side in each tile.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_GEMMLOOPS_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_GEMMLOOPS_H

#include "Launches.h"
#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Planning/CostModel.h"

namespace mlir::tiles {

/// When an operand is first copied, so that TMA can take its rows.
enum class Repack : uint8_t { Never, IfMisaligned, Always };

/// A, with the loops of M, or B, with those of N.
struct GemmOperand {
  Access access;
  Loops loops;
  Im2colAttr im2col = nullptr;
  /// Whether it is dense along its own loops, and not along K.
  bool isDense = false;
  Repack repack = Repack::Never;

  /// The loops that a tile may span.
  ArrayRef<Expr> getTiledLoops() const {
    return ArrayRef(loops).take_back(im2col ? 1 : 2);
  }
};

/// The stores that have the same loops for N.
struct GemmPart {
  graph::Nest nest;
  /// For each sibling, its sum and its B.
  SmallVector<Expr, 2> sums;
  SmallVector<GemmOperand, 2> operands;
};

/// One operand's share of a tiling.
struct GemmSide {
  int64_t size;
  /// Along all of the operand's loops, and along those that the tile spans.
  TileShape steps, shape;
};

/// What a `GemmProblem` has numbers for, where it can.
struct GemmExtents {
  struct Axis {
    Index inner, outer;
  };
  Axis m, n, k;
  Index batches;
  /// In bytes.
  Index pitchOfA, pitchOfB, pitchOfResult;
};

struct GemmLoops {
  GemmLoops(graph::Graph &graph, const graph::Nest &given);

  GemmExtents getExtents() const;
  GemmProblem describe() const;
  GemmSide getSide(const GemmOperand &operand, int64_t size) const;
  TileShape getDepthSteps(int64_t depth) const;
  /// The loop along which the operand's rows should be dense.
  Expr getRowLoop(const GemmOperand &operand) const {
    return operand.isDense ? operand.loops.back() : k.back();
  }

  const graph::Graph &graph;
  graph::Nest nest;
  GemmOperand a;
  SmallVector<GemmPart, 1> parts;
  Loops batch, k;
  Type operandType, sumType;
  bool tf32, fastAccumulate;

private:
  /// The cost model takes this one's layouts for all.
  const GemmPart &getLead() const { return parts.front(); }
  const GemmOperand &getB() const { return getLead().operands.front(); }
  void chooseDepth();
  Repack chooseRepack(const GemmOperand &operand,
                      const GemmOperand &other) const;
  GemmAxis describe(const GemmExtents::Axis &axis) const;
  Index getPitch(const GemmOperand &operand) const;
  bool isResultMMajor() const;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_GEMMLOOPS_H
