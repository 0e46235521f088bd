//===- Overlap.cpp - Outputs whose elements share addresses ---------------===//

#include "Overlap.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// Directions do not matter, so no stride here is negative.
struct Dim {
  Value size;
  Value stride;
};
} // namespace

/// Whether each stride steps over all that the smaller ones reach, as nearly
/// every layout's do.
static Value emitIsNested(Emitter &e, ArrayRef<Dim> dims) {
  Value all = e.i1(true);
  for (auto [i, dim] : llvm::enumerate(dims)) {
    Value reach = e.index(0);
    for (auto [j, other] : llvm::enumerate(dims))
      if (i != j)
        reach = e.add(reach,
                      e.select(e.le(other.stride, dim.stride),
                               e.mul(e.sub(other.size, 1), other.stride), 0));
    all = e.both(e.either(e.le(dim.size, 1), e.lt(reach, dim.stride)), all);
  }
  return all;
}

/// Whether moves along `dims` can lead back from `distance` to where it began.
/// It tries every move along all but the last.
static Value emitReturns(Emitter &e, ArrayRef<Dim> dims, Value distance,
                         Value hasMoved) {
  auto [size, stride] = dims.front();
  if (dims.size() == 1) {
    distance = e.max(distance, e.sub(e.index(0), distance));
    Value step = e.max(stride, 1);
    Value returns = e.both(e.eq(e.rem(distance, step), 0),
                           e.lt(e.div(distance, step), size));
    return e.either(e.both(returns, hasMoved),
                    e.both(e.eq(stride, 0), e.ge(size, 2)));
  }
  auto loop = scf::ForOp::create(e, e.sub(e.index(1), size), size, e.index(1),
                                 e.i1(false));
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(loop.getBody());
  Value move = loop.getInductionVar();
  Value returns =
      emitReturns(e, dims.drop_front(), e.add(distance, e.mul(move, stride)),
                  e.either(e.below(e.index(0), move), hasMoved));
  scf::YieldOp::create(e, e.either(returns, loop.getRegionIterArg(0)));
  return loop.getResult(0);
}

Value tiles::emitIsDistinct(Emitter &e, Value memref) {
  auto metadata = memref::ExtractStridedMetadataOp::create(e, memref);
  SmallVector<Dim> dims;
  Value isEmpty = e.i1(false);
  for (auto [size, mixed] : llvm::zip(metadata.getConstifiedMixedSizes(),
                                      metadata.getConstifiedMixedStrides())) {
    Value stride = e.materialize(mixed);
    dims.push_back(
        {e.materialize(size), e.max(stride, e.sub(e.index(0), stride))});
    isEmpty = e.either(e.eq(dims.back().size, 0), isEmpty);
  }
  auto branch = scf::IfOp::create(e, e.getI1Type(),
                                  e.either(emitIsNested(e, dims), isEmpty),
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(e, e.i1(true));
  e.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(
      e, e.flip(emitReturns(e, dims, e.index(0), e.i1(false)), e.i1(true)));
  return branch.getResult(0);
}
