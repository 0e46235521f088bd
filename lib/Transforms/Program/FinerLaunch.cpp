//===- FinerLaunch.cpp - Several points in place of one -------------------===//

#include "FinerLaunch.h"
#include "../Splits.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tiles;

Values tiles::countPoints(Emitter &e, LaunchOp launch) {
  Values counts;
  for (auto [bound, step] :
       llvm::zip(launch.getMixedBounds(), launch.getMixedSteps())) {
    Value size = e.max(e.materialize(bound), 0);
    counts.push_back(e.ceilDiv(size, e.max(e.materialize(step), 1)));
  }
  return counts;
}

Value tiles::startFinerLaunch(Emitter &e, LaunchOp launch, Value count,
                              IRMapping &mapping) {
  SmallVector<OpFoldResult> bounds = launch.getMixedBounds(),
                            steps = launch.getMixedSteps();
  bounds.resize(std::max<size_t>(bounds.size(), 1));
  steps.resize(bounds.size());
  bounds.back() =
      launch.getRank() ? e.mul(countPoints(e, launch).back(), count) : count;
  steps.back() = e.getIndexAttr(1);
  auto finer = LaunchOp::create(e, bounds, steps);
  copyScheduleAttrs(launch, finer);
  e.setInsertionPointToStart(finer.getBody());
  Values point(finer.getBody()->getArguments());
  Value digit = e.rem(point.back(), count), number = e.div(point.back(), count);
  point.resize(launch.getRank());
  if (!point.empty())
    point.back() = e.mul(number, e.materialize(launch.getMixedSteps().back()));
  mapping.map(launch.getBody()->getArguments(), point);
  return digit;
}

/// Whether each row of what `op` makes or stores needs only that row of its
/// tiles.
static bool worksByRows(Operation *op, const GlobalWrites &writes) {
  if (llvm::none_of(op->getOperandTypes(),
                    llvm::IsaPred<TensorType, SharedType>) &&
      llvm::none_of(op->getResultTypes(),
                    llvm::IsaPred<TensorType, SharedType>))
    return !isa<memref::LoadOp>(op) || !writes.mayWrite(op->getOperand(0));
  return TypeSwitch<Operation *, bool>(op)
      .Case<BroadcastOp, ReduceOp>(
          [](auto along) { return along.getDim() > 0; })
      .Case<LoadOp, StoreOp>([&](auto access) {
        return isa<MemRefType>(access.getMemory().getType()) &&
               !access.getRows() &&
               (access.isStore() || !writes.mayWrite(access.getMemory()));
      })
      .Case([](arith::ConstantOp constant) {
        return isa<SplatElementsAttr>(constant.getValue());
      })
      .Case<tensor::SplatOp, scf::ForOp, scf::IfOp, scf::YieldOp, SplitOp,
            YieldOp>([](auto) { return true; })
      .Default(op->hasTrait<OpTrait::Elementwise>());
}

static bool repeatsForRows(Operation *op) {
  auto broadcast = dyn_cast<BroadcastOp>(op);
  return broadcast && broadcast.getDim() == 0;
}

/// The ops whose tiles only end up repeated in every row, as a bias does. A
/// point with fewer rows still needs all of those.
static DenseSet<Operation *> findCommonOps(Operation *launch) {
  DenseSet<Operation *> common;
  for (Operation *op : collectOpsBackwards<Operation *>(launch))
    if (op->getNumResults() == 1 && isRegisterTile(op->getResultTypes()[0]) &&
        !op->use_empty() &&
        (op->hasTrait<OpTrait::Elementwise>() ||
         isa<LoadOp, arith::ConstantOp, tensor::SplatOp>(op)) &&
        llvm::all_of(op->getUsers(), [&](Operation *user) {
          return repeatsForRows(user) || common.contains(user);
        }))
      common.insert(op);
  return common;
}

RowDivision tiles::planRows(LaunchOp launch, SplitOp split) {
  constexpr int64_t kFewElements = 1024;
  GlobalWrites writes(launch);
  llvm::SmallSetVector<int64_t, 2> rows;
  SmallVector<Value> stored;
  int64_t most = 1;
  // A scalar passes through memory as a tile of one element.
  bool isByRows =
      llvm::all_of(split.getResultTypes(), llvm::IsaPred<TensorType>);
  DenseSet<Operation *> common = findCommonOps(launch);
  auto isCommon = [&](Value value) {
    return !isa<TensorType>(value.getType()) ||
           common.contains(value.getDefiningOp());
  };
  for (Operation *op : collectOps<Operation *>(launch)) {
    if (split.getRegion().isAncestor(op->getParentRegion()))
      continue;
    isByRows &= repeatsForRows(op) || worksByRows(op, writes);
    if (repeatsForRows(op) || common.contains(op))
      isByRows &= llvm::all_of(op->getOperands(), isCommon);
    // Two stores to one memref could overlap in different rows.
    if (auto store = dyn_cast<StoreOp>(op)) {
      isByRows &= !op->getParentOfType<scf::ForOp>() &&
                  llvm::none_of(stored, [&](Value other) {
                    return mayAlias(store.getMemory(), other);
                  });
      stored.push_back(store.getMemory());
    }
    for (Value value :
         llvm::concat<Value>(op->getOperands(), op->getResults())) {
      Type type = value.getType();
      isByRows &= !isa<TensorType>(type) || isRegisterTile(type);
      if (!isRegisterTile(type) || isCommon(value))
        continue;
      rows.insert(cast<ShapedType>(type).getDimSize(0));
      most = std::max(most, cast<ShapedType>(type).getNumElements());
    }
  }
  RowDivision division;
  if (isByRows && rows.size() == 1) {
    division.rows = rows[0];
    division.kept =
        std::clamp<int64_t>(kFewElements * rows[0] / most, 1, rows[0]);
    while (division.rows % division.kept)
      --division.kept;
  }
  division.isSmall = most / division.rows * division.kept <= kFewElements;
  return division;
}

void tiles::divideRows(LaunchOp launch, const RowDivision &division) {
  int64_t rows = division.rows, kept = division.kept;
  if (kept == rows)
    return;
  // What only the split used would no longer count as common.
  eraseDeadOps(launch);
  Emitter e(launch);
  IRMapping mapping;
  Value first =
      e.mul(startFinerLaunch(e, launch, e.index(rows / kept), mapping), kept);
  Block *body = e.getInsertionBlock();
  for (Operation &op : *launch.getBody())
    e.clone(op, mapping);
  launch.erase();
  auto shorten = [&](ValueRange values) {
    for (Value value : values)
      if (isa<TensorType>(value.getType()))
        value.setType(withExtent(getTileType(value), 0, kept));
  };
  DenseSet<Operation *> common = findCommonOps(body->getParentOp());
  body->walk([&](Operation *op) {
    if (common.contains(op))
      return;
    shorten(op->getResults());
    for (Region &region : op->getRegions())
      if (!region.empty())
        shorten(region.getArguments());
    SplatElementsAttr splat;
    if (matchPattern(op, m_Constant(&splat)))
      cast<arith::ConstantOp>(op).setValueAttr(
          splat.resizeSplat(getTileType(op->getResult(0))));
  });
  body->walk([&](Operation *op) {
    if (common.contains(op))
      return;
    TypeSwitch<Operation *>(op).Case<LoadOp, StoreOp>([&](auto access) {
      e.setInsertionPoint(op);
      SmallVector<OpFoldResult> offsets =
          cast<WindowOpInterface>(op).getMixedOffsets();
      OpFoldResult &row = offsets[offsets.size() -
                                  getTileType(access.getMovedTile()).getRank()];
      row = e.add(e.materialize(row), first);
      auto [literals, values] = decomposeMixedValues(offsets);
      access.setStaticOffsets(literals);
      access.getOffsetsMutable().assign(values);
    });
  });
}
