//===- StageStores.cpp - Accumulators by way of shared memory -------------===//

#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Planning/RolePlan.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"
#include "TileDialect/Transforms/WindowEmitter.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESTAGESTORES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Gives each warp as many staging slots as it can use and memory allows.
static Value allocateStaging(KernelOp kernel, int64_t pieces, Location loc) {
  bool isCrowded = planSharedMemory(kernel).isCrowded;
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
    // Only the first slot is worth making other tiles share memory.
    if (SharedMemoryPlan plan = planSharedMemory(kernel);
        plan.bytes <= kernel.getTarget().maxSharedBytes &&
        (slots == 1 || isCrowded || !plan.isCrowded))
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
  SmallVector<Attribute> boxes;
  for (const TensorMapPlan &map : choice.maps)
    boxes.push_back(map.getAttr(e.getContext()));
  e.when(
      WindowEmitter(e, window).test(choice.guard),
      [&] {
        StagedStoreOp::create(
            e, store.getValue(), store.getMemory(), staging, store.getOffsets(),
            store.getStaticOffsets(), store.getEdges(), store.getStaticEdges(),
            store.getEvictAttr(), store.getAdd(),
            choice.bytes ? e.getI64IntegerAttr(choice.bytes) : nullptr,
            /*deferred=*/0, boxes.empty() ? nullptr : e.getArrayAttr(boxes));
      },
      [&] { emitStagedStore(e, store, staging, choices.drop_front()); });
}

static void reportStaged(StoreOp store, ArrayRef<CopyChoice> choices) {
  const CopyChoice &first = choices.front();
  std::string text =
      llvm::formatv("{0} with {1}, each warp staging its own rows",
                    store.getAdd() ? "added" : "stored",
                    isTma(first.method) ? "TMA" : first.describe());
  Window window(store);
  auto reasons = llvm::map_range(first.guard, [&](Condition condition) {
    return window.describeFailure(condition);
  });
  if (!first.guard.empty())
    text += ", but with " +
            (choices.size() > 1 ? choices[1].describe() : "atomics") + " if " +
            llvm::join(reasons, ", or if ");
  explain(store, Topic::Copies, text);
}

/// A store in a loop goes through a whole tile if a store warp can take it from
/// there. The warps then neither fence nor issue. `reserve` bytes must stay
/// free.
static bool stageWhole(KernelOp kernel, StoreOp store, const CopyPlan &byWarps,
                       const StoreWarp &storeWarp, int64_t reserve) {
  RankedTensorType type = store.getValue().getType();
  int64_t bytes = getElementBytes(type), width = kMaxSwizzleBytes / bytes;
  Window window(store);
  if (!store->getParentOfType<scf::ForOp>() ||
      !isTma(byWarps.choices.front().method) || window.getTileMinor() != 1 ||
      type.getDimSize(1) % width || !storeWarp.canTake(store.getOperation()))
    return false;
  Emitter e(store);
  auto buffer = BufferOp::create(
      e, withLayout(inSharedMemory(type),
                    SharedLayout::get(type.getShape(), bytes, 1, width,
                                      /*swizzled=*/true)));
  CopyChoice choice =
      planCopy(window, buffer, /*isStore=*/true, /*isManual=*/true)
          .choices.front();
  SharedMemoryPlan memory = planSharedMemory(kernel);
  if (choice.method != CopyMethod::TensorMap || !choice.guard.empty() ||
      memory.isCrowded ||
      memory.bytes + reserve > kernel.getTarget().maxSharedBytes) {
    buffer.erase();
    return false;
  }
  explain(store, Topic::Copies,
          Twine(store.getAdd() ? "added" : "stored") +
              " with TMA, through a shared tile");
  StoreOp::create(e, store.getValue(), buffer);
  AsyncStoreOp::create(e, buffer, store.getMemory(), store.getOffsets(),
                       store.getStaticOffsets(), store.getEdges(),
                       store.getStaticEdges(), store.getEvictAttr(),
                       choice.method, nullptr, /*manual=*/false, store.getAdd(),
                       choice.maps[0].getAttr(e.getContext()));
  return true;
}

/// The four lanes of an accumulator's row hold only half a sector of 16-bit
/// elements, so they first exchange some.
static void fillSectors(StoreOp store) {
  constexpr int64_t kRun = 2 * kAccumulatorRun;
  RankedTensorType type = store.getValue().getType();
  Window window(store);
  if (window.elementBytes != 2 || window.getTileMinor() != 1 ||
      getStagedPieces(type).back().columns % (kRun * kQuadLanes))
    return;
  if (!window.alwaysMeets(
          window.getVectorConditions(kRun * window.elementBytes)))
    return;
  SmallVector<ThreadDigit> digits = getThreadLayout(type).getSplitDigits();
  digits.front().stride = kRun;
  Emitter e(store);
  store.getValueMutable().set(ShuffleOp::create(
      e, withLayout(type, ThreadLayout(digits)), store.getValue()));
}

static LogicalResult stageStores(KernelOp kernel) {
  if (failed(checkCopiesArePlanned(kernel)))
    return failure();
  // The stores that are left would be those that it fell back on.
  if (containsOp<StagedStoreOp>(kernel))
    return success();
  SmallVector<std::pair<StoreOp, CopyPlan>, 1> stores;
  int64_t slots = 0;
  for (StoreOp store : collectOps<StoreOp>(kernel)) {
    CopyPlan plan = planStagedStore(store);
    if (!plan.whyNotTma.empty())
      alwaysExplain(store, Topic::Copies,
                    "stored by each thread, not by TMA: " + plan.whyNotTma);
    if (!plan.choices.empty())
      stores.emplace_back(store, std::move(plan));
  }
  if (stores.empty())
    return success();

  KernelFacts facts(kernel);
  StoreWarp storeWarp(facts);
  constexpr int64_t kBarrierBytes = 4 * kMbarrierBytes;
  int64_t reserve =
      static_cast<int64_t>(stores.size()) * kBarrierBytes +
      (stores.size() > 1
           ? kStagingSlotBytes * kernel.getConsumerThreads() / kWarpThreads
           : 0);
  llvm::erase_if(stores, [&](auto &entry) {
    auto &[store, plan] = entry;
    if (!stageWhole(kernel, store, plan, storeWarp, reserve)) {
      slots = std::max(slots, countUsefulSlots(store, plan));
      return false;
    }
    store.erase();
    return true;
  });
  if (stores.empty())
    return success();
  Value staging = allocateStaging(kernel, slots, stores[0].first.getLoc());
  for (auto &[store, plan] : stores) {
    bool byTma = isTma(plan.choices.front().method);
    if (!staging) {
      if (byTma)
        alwaysExplain(store, Topic::Copies,
                      "stored by each thread, not by TMA: no shared "
                      "memory is left to stage it");
      fillSectors(store);
      continue;
    }
    reportStaged(store, plan.choices);
    Emitter e(store);
    emitStagedStore(e, store, staging, plan.choices);
    store.erase();
  }
  eraseDeadOps(kernel);
  return success();
}

namespace {
struct StageStoresPass : tiles::impl::TileStageStoresBase<StageStoresPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Asynchronous, stageStores)))
      signalPassFailure();
  }
};
} // namespace
