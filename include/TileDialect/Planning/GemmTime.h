//===- GemmTime.h - The time that a tiling takes --------------------------===//
//
// A tiling runs as waves of tiles, one tile to an SM, and each tile as trips
// along K. A trip is limited by the tensor cores, shared memory, the SM's TMA
// unit, L2 and the time to refill a slot. The whole takes at least as long as
// reading the operands does.
//
// The compiler works this out with `double`, and host code with a type that
// emits its arithmetic. So what depends on sizes is a `Real`, and has no
// branch.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_PLANNING_GEMMTIME_H
#define TILEDIALECT_PLANNING_GEMMTIME_H

#include "TileDialect/Planning/CostModel.h"

#include <algorithm>
#include <cmath>

namespace mlir::tiles {

/// What may be known only at the call.
template <typename Real>
struct GemmCall {
  struct Axis {
    Real inner, outer;
  };
  /// The shares of rows that start within a line of L2, and within a sector.
  struct Rows {
    Real offLines, offSectors;
  };
  Axis m, n, k;
  Real batches;
  Rows a, b, result;
  Real sms, memoryRate;
};

/// What a tiling costs whatever the sizes are.
struct TilingCosts {
  TilingCosts(const GemmProblem &problem, const GemmTiling &tiling,
              const GemmRates &rates);

  struct Side {
    /// The tile's extents along the two loops, and the cluster's blocks.
    double inner, outer, blocks;
    /// In a trip, if the rows are aligned: one block's own part of the copy,
    /// what it takes in from others, and the traffic of L2.
    double fetch, receive, l2;
    /// The same for each row past the edge, and the most that a block has.
    double fill, rows;
  };
  Side m, n;
  /// In a trip: the products on a GPU that is otherwise idle; the least that
  /// they take in any case; and the wait for a slot.
  double multiply, floor, refill;
  double tripScale;
  double store, exchange, launch;
  /// The blocks that must start together.
  double blocks;
};

inline double divideUp(double count, double size) {
  return std::ceil(count / size);
}

template <typename Real>
struct TileCounts {
  TileCounts(const typename GemmCall<Real>::Axis &axis,
             const TilingCosts::Side &side)
      : alongInner(divideUp(axis.inner, side.inner)),
        tiles(alongInner * divideUp(axis.outer, side.outer)),
        clusters(divideUp(tiles, side.blocks)) {}

  Real alongInner, tiles, clusters;
};

/// How a tiling cuts up a call.
template <typename Real>
struct GemmWork {
  GemmWork(const GemmTiling &tiling, const TilingCosts &costs,
           const GemmCall<Real> &call)
      : m(call.m, costs.m), n(call.n, costs.n),
        blocks(m.clusters * n.clusters * call.batches *
               (costs.m.blocks * costs.n.blocks * tiling.splits)),
        waves(divideUp(blocks, costs.blocks > 2 ? call.sms * kLargeClusterShare
                                                : call.sms)),
        trips(divideUp(divideUp(call.k.inner, tiling.k) * call.k.outer,
                       tiling.splits)) {}

  /// No estimate is less, and this takes a fraction of the arithmetic.
  Real getLeastTime(const TilingCosts &costs) const {
    return trips * waves * std::max(costs.multiply, costs.floor) + costs.launch;
  }

  /// A cluster cannot span two groups of SMs, so larger ones than pairs leave
  /// some unused.
  static constexpr double kLargeClusterShare = 120.0 / 132;

  TileCounts<Real> m, n;
  /// A block that only fills up its cluster works all the same.
  Real blocks;
  Real waves, trips;
};

/// In nanoseconds.
template <typename Real>
Real estimateGemm(const GemmProblem &problem, const GemmTiling &tiling,
                  const TilingCosts &costs, const GemmCall<Real> &call,
                  const GemmWork<Real> &work, const GemmRates &rates) {
  using std::max, std::min, std::sqrt;
  const auto &[m, n, blocks, waves, trips] = work;
  Real load = blocks / call.sms / waves;

  auto getTma = [&](const TilingCosts::Side &side, const auto &rows) {
    return (1 + rows.offSectors * rates.tmaSectorCost) * side.fetch +
           side.receive;
  };
  auto getL2 = [&](const TilingCosts::Side &side, const auto &rows) {
    return (1 + rows.offLines * rates.lineCost +
            rows.offSectors * rates.sectorCost) *
           side.l2;
  };
  auto getFill = [](const TilingCosts::Side &side, const auto &axis,
                    const TileCounts<Real> &counts) {
    return min((counts.alongInner * side.inner - axis.inner) * side.outer,
               Real(side.rows)) *
           side.fill;
  };
  auto toFourth = [](Real time) { return time * time * (time * time); };
  Real tma = getTma(costs.m, call.a) + getTma(costs.n, call.b);
  Real multiply =
      load * (costs.multiply * rates.throttlingCost) + costs.multiply;
  // Limits that are close to one another cost more than the largest alone.
  Real trip =
      sqrt(sqrt(
          toFourth(max(multiply, Real(costs.floor))) +
          toFourth((getL2(costs.m, call.a) + getL2(costs.n, call.b)) * load) +
          toFourth(tma) + toFourth(costs.refill))) *
      costs.tripScale;
  // The last tile, which hangs over the edge, holds up its whole wave.
  Real fill = getFill(costs.m, call.m, m) + getFill(costs.n, call.n, n);
  Real delay =
      max(fill - max(trip * rates.hiddenFill - tma, Real(0)), Real(0)) *
      rates.exposedFill;
  Real compute =
      trips *
      (waves * trip + delay * (1 + (waves - 1) * rates.repeatedFill / m.tiles));

  Real rows = call.m.inner * call.m.outer,
       columns = call.n.inner * call.n.outer;
  Real depth =
      call.k.inner * call.k.outer * call.batches * problem.operandBytes;
  Real ofA = rows * depth / problem.overlap, ofB = columns * depth;
  Real results = rows * columns * call.batches;
  // Nobody knows whether small operands were just used.
  Real perByte = (1 + min((ofA + ofB) / rates.cachedBytes, Real(1))) /
                 (call.memoryRate * (2 * rates.memoryShare));
  Real read = (ofA + ofB + results * (problem.resultBytes * rates.writeCost) +
               min(n.clusters - 1, Real(1)) * (ofA * rates.rereadCostOfA) +
               min(m.clusters - 1, Real(1)) * (ofB * rates.rereadCostOfB)) *
              perByte * (1 + fill * rates.starvingFill / (trip * waves));

  Real store =
      (1 + call.result.offSectors * rates.storeSectorCost) * costs.store;
  Real time = max(compute, read) + min(compute, read) * rates.exposedCost +
              waves * (store + (costs.exchange + rates.tileTime)) +
              costs.launch;
  if (tiling.needsSecondLaunch())
    time = time + results * (tiling.splits * kRegisterBytes / rates.sum);
  return time;
}

GemmCall<double> describeCall(const GemmProblem &problem,
                              const GpuTarget &target);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_GEMMTIME_H
