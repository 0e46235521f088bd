//===- PlanCopies.cpp - An instruction for each copy ----------------------===//

#include "Clusters.h"
#include "FirstTrip.h"
#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Analysis/CopyPlan.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/WindowEmitter.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEPLANCOPIES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static std::string describe(const CopyChoice &choice) {
  switch (choice.method) {
  case CopyMethod::Bulk:
    return "TMA, as one bulk copy";
  case CopyMethod::TensorMap:
    return "TMA, through a tensor map";
  case CopyMethod::CpAsync:
    return llvm::formatv("cp.async of {0} bytes", choice.bytes);
  default:
    return llvm::formatv("plain accesses of {0} bytes", choice.bytes);
  }
}

static void report(Operation *op, const CopyPlan &plan) {
  const CopyChoice &first = plan.choices.front();
  std::string text = "copied with " + describe(first);
  if (!isTma(first.method) && !plan.whyNotTma.empty())
    alwaysExplain(op, Topic::Copies, text + ", not TMA: " + plan.whyNotTma);
  else if (plan.choices.size() > 1)
    explain(op, Topic::Copies,
            text + ", but with " + describe(plan.choices[1]) + " if " +
                (plan.whyNotTma.empty() ? "the window is not aligned"
                                        : plan.whyNotTma));
  else
    explain(op, Topic::Copies, text);
}

/// Emits a copy of `op` for each choice, under the guards.
template <typename OpT>
static void emitChoices(Emitter &e, OpT op, const Window &window,
                        ArrayRef<CopyChoice> choices) {
  const CopyChoice &choice = choices.front();
  auto emit = [&] {
    auto copy = cast<OpT>(e.clone(*op));
    copy.setMethod(choice.method);
    if (choice.bytes)
      copy.setBytes(choice.bytes);
  };
  if (choice.guard.empty())
    return emit();
  Value holds = WindowEmitter(e, window).test(choice.guard);
  if (choices.size() == 1)
    return e.when(holds, emit);
  e.when(holds, emit,
         [&] { emitChoices(e, op, window, choices.drop_front()); });
}

/// The part of an offset that the host knows, provided that the rest cannot
/// break `condition`.
static std::optional<Value> emitHostPart(Emitter &e, KernelOp kernel,
                                         const Window &window,
                                         Condition condition) {
  LinearForm form = LinearForm::get(window.offsets[condition.dim]);
  Value sum = e.index(form.constant);
  for (auto [value, coefficient] : form.terms) {
    if (isDefinedOutside(value, kernel))
      sum = e.add(sum, e.mul(value, coefficient));
    else if (condition.kind == Condition::StartsInside
                 ? coefficient < 0 || getKnownRange(value).min < 0
                 : getKnownDivisor(value) * coefficient * window.elementBytes %
                           condition.bytes !=
                       0)
      return std::nullopt;
  }
  return sum;
}

/// A `tile.tma_store` has no fallback, so its guard is required.
static LogicalResult requireGuard(AsyncStoreOp store, const Window &window,
                                  const Conditions &guard) {
  auto kernel = store->getParentOfType<KernelOp>();
  Emitter e(kernel);
  e.setLoc(store.getLoc());
  for (Condition condition : guard) {
    Window onHost = window;
    std::string why = window.describeFailure(condition);
    if (condition.kind == Condition::WholeTail && !window.edges[condition.dim])
      condition.kind = Condition::SizeAligned;
    if (!condition.isOnHost()) {
      std::optional<Value> offset;
      if (condition.kind == Condition::StartsInside ||
          condition.kind == Condition::OffsetAligned)
        offset = emitHostPart(e, kernel, window, condition);
      if (!offset)
        return emitError(store.getLoc())
               << "TMA cannot do this store if " << why
               << ", which only the kernel could check; use 'tile.copy'";
      onHost.offsets[condition.dim] = *offset;
    }
    WindowEmitter values(e, onHost);
    Value holds = values.test(condition);
    for (int64_t dim = 0; dim < window.getRank(); ++dim)
      holds = e.either(e.eq(values.getSize(dim), 0), holds);
    why.insert(0, "TMA cannot do a 'tile.tma_store': ");
    FirstTrip trip(e, kernel, store);
    trip.require(holds, why);
    if (trip.standsForAll())
      continue;
    Emitter inner(store);
    if (!condition.isOnHost())
      holds = inner.either(WindowEmitter(inner, window).test(condition), holds);
    RequireOp::create(inner, holds, why);
  }
  return success();
}

template <typename OpT>
static LogicalResult planOne(OpT op) {
  if (op.getMethod() != CopyMethod::Unplanned)
    return success();
  Window window(op);
  auto store = dyn_cast<AsyncStoreOp>(*op);
  bool isManual = store && store.getManual();
  CopyPlan plan = planCopy(window, op.getTile(), op.isStore(), isManual);
  if (isManual) {
    if (!isTma(plan.choices[0].method))
      return emitError(op.getLoc())
             << "TMA cannot do this store: " << plan.whyNotTma
             << "; use 'tile.copy'";
    plan.choices.resize(1);
    if (failed(requireGuard(store, window, plan.choices[0].guard)))
      return failure();
  }
  report(op, plan);
  if (op.getEvict() && plan.choices[0].method == CopyMethod::CpAsync)
    alwaysExplain(
        op, Topic::Copies,
        "'evict' went unused: ptxas miscompiles a cp.async that has a hint");
  Emitter e(op);
  emitChoices(e, op, window, plan.choices);
  op.erase();
  return success();
}

/// Gives each warp as many staging slots as it can use and memory allows.
static Value allocateStaging(KernelOp kernel, int64_t pieces, Location loc) {
  Emitter e(getGrid(kernel));
  std::array<int64_t, 2> shape = {kWgmmaWarpRows, kMaxSwizzleBytes};
  auto buffer = BufferOp::create(
      e, loc,
      withLayout(SharedType::get(shape, e.getI8Type()),
                 SharedLayout::get(shape, 1, 1, shape[1], true)));
  // More would keep other blocks off the SM, or shrink its L1 cache, for
  // nothing.
  constexpr int64_t kMaxSlots = 4;
  for (int64_t slots = std::min(pieces, kMaxSlots); slots > 0; --slots) {
    buffer.setSlots(slots * kernel.getConsumerThreads() / kWarpThreads);
    if (planSharedMemory(kernel).bytes <= kernel.getTarget().maxSharedBytes)
      return buffer;
  }
  buffer.erase();
  return nullptr;
}

static void emitStagedStore(Emitter &e, StoreOp store, Value staging,
                            ArrayRef<CopyChoice> choices) {
  if (choices.empty()) {
    e.clone(*store);
    return;
  }
  const CopyChoice &choice = choices.front();
  Window window(store);
  e.when(
      WindowEmitter(e, window).test(choice.guard),
      [&] {
        StagedStoreOp::create(
            e, store.getValue(), store.getMemory(), staging, store.getOffsets(),
            store.getStaticOffsets(), store.getEdges(), store.getStaticEdges(),
            store.getEvictAttr(), store.getAdd(),
            choice.bytes ? e.getI64IntegerAttr(choice.bytes) : nullptr);
      },
      [&] { emitStagedStore(e, store, staging, choices.drop_front()); });
}

static void reportStaged(StoreOp store, ArrayRef<CopyChoice> choices) {
  const CopyChoice &first = choices.front();
  std::string text =
      llvm::formatv("{0} with {1}, each warp staging its own rows",
                    store.getAdd() ? "added" : "stored",
                    isTma(first.method) ? "TMA" : describe(first));
  Window window(store);
  auto reasons = llvm::map_range(first.guard, [&](Condition condition) {
    return window.describeFailure(condition);
  });
  if (!first.guard.empty())
    text += ", but with " +
            (choices.size() > 1 ? describe(choices[1]) : "atomics") + " if " +
            llvm::join(reasons, ", or if ");
  explain(store, Topic::Copies, text);
}

static void stageStores(KernelOp kernel) {
  SmallVector<std::pair<StoreOp, CopyPlan>, 1> stores;
  int64_t slots = 0;
  for (StoreOp store : collectOps<StoreOp>(kernel)) {
    CopyPlan plan = planStagedStore(store);
    if (!plan.whyNotTma.empty())
      alwaysExplain(store, Topic::Copies,
                    "stored by each thread, not by TMA: " + plan.whyNotTma);
    if (plan.choices.empty())
      continue;
    slots = std::max(slots, countUsefulSlots(store, plan));
    stores.emplace_back(store, std::move(plan));
  }
  if (stores.empty())
    return;
  Value staging = allocateStaging(kernel, slots, stores[0].first.getLoc());
  for (auto &[store, plan] : stores) {
    bool byTma = isTma(plan.choices.front().method);
    if (!staging) {
      if (byTma)
        alwaysExplain(store, Topic::Copies,
                      "stored by each thread, not by TMA: no shared "
                      "memory is left to stage it");
      continue;
    }
    reportStaged(store, plan.choices);
    Emitter e(store);
    emitStagedStore(e, store, staging, plan.choices);
    store.erase();
  }
}

static LogicalResult planCopies(KernelOp kernel) {
  for (AsyncLoadOp load : collectOps<AsyncLoadOp>(kernel))
    if (failed(planOne(load)))
      return failure();
  for (AsyncStoreOp store : collectOps<AsyncStoreOp>(kernel))
    if (failed(planOne(store)))
      return failure();
  stageStores(kernel);
  eraseDeadOps(kernel);
  formCluster(kernel);
  return success();
}

namespace {
struct PlanCopiesPass : tiles::impl::TilePlanCopiesBase<PlanCopiesPass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::PlanCopies, planCopies)))
      signalPassFailure();
  }
};
} // namespace
