//===- Distribute.cpp - Tiles as each thread's scalars --------------------===//

#include "Distribute.h"

#include "SinkLoads.h"
#include "StagedStores.h"
#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/IR/ReadOnly.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEDISTRIBUTE
#include "TileDialect/Conversion/TileToNVGPU/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static bool isDistributed(Type type) {
  return isa<RankedTensorType, FutureType>(type);
}

/// The types of the scalars that stand for a value.
static SmallVector<Type> getScalarTypes(Type type) {
  if (auto future = dyn_cast<FutureType>(type)) {
    Type element = future.getTile().getElementType();
    return SmallVector<Type>(
        getRegisterCount(future.getTile()),
        element.isF16() ? IntegerType::get(type.getContext(), 32) : element);
  }
  if (isa<RankedTensorType>(type))
    return SmallVector<Type>(Share(type).elements.size(),
                             getElementTypeOrSelf(type));
  return {type};
}

namespace {
class Distributor {
public:
  explicit Distributor(KernelOp kernel)
      : kernel(kernel), device(kernel), tma(device) {}

  void run() {
    for (StagedStoreOp store : collectOps<StagedStoreOp>(kernel))
      staged.try_emplace(store, device, tma, store);
    for (Operation *op : collectOps<Operation *>(kernel))
      if (lower(op))
        replaced.push_back(op);
    for (Operation *op : replaced)
      op->dropAllDefinedValueUses();
    for (Operation *op : replaced)
      op->erase();
    for (auto [block, count] : oldArguments)
      block->eraseArguments(1, count);
    for (RolesOp roles : collectOps<RolesOp>(kernel))
      lowerRoles(roles);
    eraseDeadOps(kernel);
    sinkMatrixLoads(kernel);
    sinkEpilogueLoads(kernel);
  }

private:
  Values flatten(ValueRange values) const {
    Values flat;
    for (Value value : values)
      flat.append(isDistributed(value.getType()) ? scalars.lookup(value)
                                                 : Values{value});
    return flat;
  }

  /// Makes `flat` stand for `values`.
  void unflatten(ValueRange values, ValueRange flat) {
    for (Value value : values) {
      size_t count = getScalarTypes(value.getType()).size();
      if (isDistributed(value.getType()))
        scalars[value] = flat.take_front(count);
      else
        value.replaceAllUsesWith(flat.front());
      flat = flat.drop_front(count);
    }
  }

  /// Moves the regions of a loop or a branch to one that carries scalars.
  void lowerControlFlow(Emitter &e, Operation *op) {
    OperationState state(op->getLoc(), op->getName(),
                         flatten(op->getOperands()), {}, op->getAttrs());
    for (Type type : op->getResultTypes())
      state.addTypes(getScalarTypes(type));
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      Values carried(loop.getRegionIterArgs());
      SmallVector<Location> locations(state.types.size(), op->getLoc());
      unflatten(carried,
                Values(loop.getBody()->addArguments(state.types, locations)));
      oldArguments.emplace_back(loop.getBody(), carried.size());
    }
    for (Region &region : op->getRegions())
      state.addRegion()->takeBody(region);
    unflatten(op->getResults(), e.create(state)->getResults());
  }

  SmallVector<Values> lowerTileOp(const Site &site, Operation *op) {
    using Results = SmallVector<Values>;
    auto isShared = [](auto access) {
      return isa<SharedType>(access.getMemory().getType());
    };
    auto repeat = [&](Value scalar) {
      return Results{
          Values(getScalarTypes(op->getResultTypes()[0]).size(), scalar)};
    };
    return TypeSwitch<Operation *, Results>(op)
        .Case([&](arith::ConstantOp constant) {
          return Results{lowerConstant(site, constant)};
        })
        .Case([&](tensor::SplatOp splat) { return repeat(splat.getInput()); })
        .Case([&](ub::PoisonOp poison) {
          return repeat(arith::ConstantOp::create(
              site.e,
              site.e.getZeroAttr(getElementTypeOrSelf(poison.getType()))));
        })
        .Case([&](IotaOp iota) { return Results{lowerIota(site, iota)}; })
        .Case<BroadcastOp, TransposeOp, ReshapeOp>(
            [&](Operation *) { return Results{lowerRenaming(site, op)}; })
        .Case<ReduceOp, PartialReduceOp>([&](auto reduce) {
          return Results{lowerReduce(site, reduce.getKind(), reduce.getSource(),
                                     reduce.getDim(), reduce.getType())};
        })
        .Case([&](AsyncGemmOp gemm) { return Results{lowerGemm(site, gemm)}; })
        .Case([&](AwaitOp await) { return lowerAwait(site, await); })
        .Case([&](LoadOp load) {
          return Results{
              isShared(load)
                  ? lowerSharedLoad(site, load)
                  : lowerGlobalLoad(site, load, op->hasAttr(kReadOnlyAttr))};
        })
        .Case([&](StoreOp store) {
          (isShared(store) ? lowerSharedStore : lowerGlobalStore)(site, store);
          return Results();
        })
        .Case([&](StagedStoreOp store) {
          staged.find(store)->second.start(site);
          return Results();
        })
        .Case([&](StagedFlushOp flush) {
          for (auto &[store, lowered] : staged)
            if (cast<StagedStoreOp>(store).getDeferred())
              lowered.flush(site, flush.getAll());
          return Results();
        })
        .Case([&](MmaOp mma) { return Results{lowerMma(site, mma)}; })
        .Default([&](Operation *) { return lowerElementwise(site, op); });
  }

  /// Returns whether `op` has been replaced.
  bool lower(Operation *op) {
    Emitter e(op);
    // The variables of the rings are the kernel's own.
    if (auto load = dyn_cast<memref::LoadOp>(op);
        load && isDefinedOutside(load.getMemRef(), kernel)) {
      load.replaceAllUsesWith(
          lowerScalarLoad(e, load, op->hasAttr(kReadOnlyAttr)));
      return true;
    }
    if (auto require = dyn_cast<RequireOp>(op)) {
      e.when(e.flip(require.getCondition(), e.i1(true)),
             [&] { LLVM::Trap::create(e); });
      return true;
    }
    if (isa<scf::YieldOp>(op)) {
      op->setOperands(flatten(op->getOperands()));
      return false;
    }
    if (!isa<AwaitOp, StagedFlushOp>(op) &&
        llvm::none_of(op->getOperandTypes(), isDistributed) &&
        llvm::none_of(op->getResultTypes(), isDistributed))
      return false;
    if (isa<scf::ForOp, scf::IfOp>(op)) {
      lowerControlFlow(e, op);
      return true;
    }
    SmallVector<Values> results =
        lowerTileOp({e, device, device.getRole(op), scalars}, op);
    for (auto [result, values] : llvm::zip_equal(op->getResults(), results))
      scalars[result] = std::move(values);
    return true;
  }

  /// ptxas honours `setmaxnreg` only where each role is one side of one branch.
  void lowerRoles(RolesOp roles) {
    RegisterBudget budget = RegisterBudget::get(kernel);
    Emitter e(roles);
    auto inlineRegion = [&](Region &region) {
      e.getInsertionBlock()->getOperations().splice(
          e.getInsertionPoint(), region.front().getOperations());
    };
    Value firstProducer = e.i32(kernel.getConsumerThreads() / kWarpThreads);
    e.when(
        e.ge(device.getWarp(), firstProducer),
        [&] {
          if (budget.isSplit())
            NVVM::SetMaxRegisterOp::create(
                e, budget.producer, NVVM::SetMaxRegisterAction::decrease);
          if (!kernel.getLoneProducer())
            return inlineRegion(roles.getProducer());
          e.when(e.eq(device.getWarp(), firstProducer), [&] {
            device.inOneLane(e, [&] { inlineRegion(roles.getProducer()); });
          });
        },
        [&] {
          if (budget.isSplit())
            NVVM::SetMaxRegisterOp::create(
                e, budget.consumer, NVVM::SetMaxRegisterAction::increase);
          inlineRegion(roles.getConsumers());
        });
    roles.erase();
  }

  KernelOp kernel;
  Device device;
  TmaEmitter tma;
  DenseMap<Value, Values> scalars;
  llvm::MapVector<Operation *, StagedStore> staged;
  SmallVector<Operation *> replaced;
  SmallVector<std::pair<Block *, size_t>> oldArguments;
};
} // namespace

static LogicalResult distribute(KernelOp kernel) {
  Distributor(kernel).run();
  return success();
}

namespace {
struct DistributePass : tiles::impl::TileDistributeBase<DistributePass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::Distribute, distribute)))
      signalPassFailure();
  }
};
} // namespace
