//===- ChooseCopies.cpp - An instruction for each copy --------------------===//

#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Transforms/FirstTrip.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/WindowEmitter.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILECHOOSECOPIES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static void report(Operation *op, const CopyPlan &plan) {
  const CopyChoice &first = plan.choices.front();
  std::string text = "copied with " + first.describe();
  if (!isTma(first.method) && !plan.whyNotTma.empty())
    alwaysExplain(op, Topic::Copies, text + ", not TMA: " + plan.whyNotTma);
  else if (plan.choices.size() > 1)
    explain(op, Topic::Copies,
            text + ", but with " + plan.choices[1].describe() + " if " +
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
    if (!choice.maps.empty())
      copy.setBoxesAttr(choice.maps[0].getAttr(e.getContext()));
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

static LogicalResult chooseCopies(KernelOp kernel) {
  for (AsyncLoadOp load : collectOps<AsyncLoadOp>(kernel))
    if (failed(planOne(load)))
      return failure();
  for (AsyncStoreOp store : collectOps<AsyncStoreOp>(kernel))
    if (failed(planOne(store)))
      return failure();
  eraseDeadOps(kernel);
  return success();
}

namespace {
struct ChooseCopiesPass : tiles::impl::TileChooseCopiesBase<ChooseCopiesPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Asynchronous, chooseCopies)))
      signalPassFailure();
  }
};
} // namespace
