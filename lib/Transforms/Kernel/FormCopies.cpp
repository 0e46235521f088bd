//===- FormCopies.cpp - Loads and gathers that can run ahead --------------===//

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Planning/RingPlan.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"
#include "TileDialect/Transforms/WindowEmitter.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEFORMCOPIES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Each op stays beside its twin, so that a load reads what that does.
static Value cloneLocalOps(Value tile, IRMapping &copies) {
  Operation *op = tile.getDefiningOp();
  if (!op || !isa<TensorType>(tile.getType()) || !staysInThread(op))
    return tile;
  if (!copies.contains(tile)) {
    for (Value operand : op->getOperands())
      cloneLocalOps(operand, copies);
    OpBuilder(op).clone(*op, copies);
  }
  return copies.lookup(tile);
}

/// Whether TMA does better with one copy for each row.
static bool hasPages(CopyOp copy, const GpuTarget &target) {
  constexpr int64_t kMostPages = 16, kLeastPageBytes = 1024;
  auto tile = cast<SharedType>(copy.getMovedTile().getType());
  int64_t rows = tile.getDimSize(0);
  Window window(copy);
  // Adding a wide index to an offset could wrap round to a row that exists.
  return target.hasTma && rows <= kMostPages &&
         tile.getNumElements() / rows * getElementBytes(tile) >=
             kLeastPageBytes &&
         (getElementBytes(copy.getRowIndices().getType()) <
              static_cast<int64_t>(sizeof(int64_t)) ||
          !mayBeHuge(window.offsets[window.getMemRefDim(0)]));
}

static void copyPages(CopyOp copy) {
  explain(copy, Topic::Copies, "each row is a page, with a copy of its own");
  Emitter e(copy);
  auto window = cast<WindowOpInterface>(*copy);
  auto type = cast<SharedType>(copy.getMovedTile().getType());
  RankedTensorType rows = getTileType(copy.getRowIndices());
  auto held = HeldOp::create(
      e, SmallVector<Type>(rows.getNumElements(), rows.getElementType()),
      copy.getRowIndices());
  for (OpResult row : held.getResults()) {
    SmallVector<OpFoldResult> offsets = window.getMixedOffsets(),
                              within(type.getRank(), e.getIndexAttr(0));
    OpFoldResult &first = offsets[offsets.size() - type.getRank()];
    Value start = e.materialize(first);
    first = e.add(start, e.toIndex(row));
    within[0] = e.getIndexAttr(row.getResultNumber());
    Value page = SliceOp::create(e, type.getShape().drop_front(),
                                 copy.getMovedTile(), within);
    CopyOp::create(e, copy.isStore() ? page : copy.getMemory(),
                   copy.isStore() ? copy.getMemory() : page, offsets,
                   window.getMixedEdges())
        .setEvictAttr(copy.getEvictAttr());
  }
  copy.erase();
}

static void placeRows(CopyOp copy, const GpuTarget &target) {
  Emitter e(copy);
  if (copy.isStore() && !hasPages(copy, target)) {
    StoreOp::create(e, loadIfShared(e, copy.getSource()), copy.getMemory(),
                    copy.getOffsets().drop_back(), copy.getStaticOffsets(),
                    copy.getEdges(), copy.getStaticEdges(), copy.getEvictAttr(),
                    copy.getRowIndices());
    return copy.erase();
  }
  // The copy's rows then take the layout that it needs, whatever else uses
  // them.
  IRMapping copies;
  OpOperand &rows = copy.getOffsetsMutable()[copy.getOffsets().size() - 1];
  rows.set(cloneLocalOps(rows.get(), copies));
  if (hasPages(copy, target))
    copyPages(copy);
}

/// What `pad` gives past the edges, in place of a copy's zeros.
static Value applyPad(Emitter &e, LoadOp load, Value loaded) {
  Window window(cast<WindowOpInterface>(*load));
  WindowEmitter values(e, window);
  Conditions inside = window.getInsideConditions();
  auto branch = scf::IfOp::create(e, load.getType(), values.test(inside),
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(e, loaded);
  e.setInsertionPointToStart(branch.elseBlock());
  Value pads =
      tensor::SplatOp::create(e, load.getType(), load.getPad(), ValueRange());
  ArrayRef<int64_t> shape = load.getType().getShape();
  for (auto [dim, extent] : llvm::enumerate(window.extents)) {
    auto along = static_cast<int64_t>(dim);
    std::optional<int64_t> tileDim = window.getTileDim(along);
    if (!tileDim) {
      loaded = e.select(values.test({{Condition::StartsInside, along},
                                     {Condition::EndsInside, along}}),
                        loaded, pads);
      continue;
    }
    Value offset = e.max(values.getOffset(along), -extent);
    auto isBefore = [&, extent = extent](Value edge) {
      return isBelow(e, shape, *tileDim,
                     e.toI32(e.clamp(e.sub(edge, offset), 0, extent)));
    };
    loaded = e.select(isBefore(values.getLimit(along)), loaded, pads);
    if (window.evaluate({Condition::StartsInside, along}) != Truth::Always)
      loaded = e.select(isBefore(e.index(0)), pads, loaded);
  }
  scf::YieldOp::create(e, loaded);
  return branch.getResult(0);
}

/// The store that only passes on to shared memory what `load` has just read.
static StoreOp getForwardingStore(LoadOp load) {
  auto store =
      load->hasOneUse() ? dyn_cast<StoreOp>(*load->user_begin()) : nullptr;
  if (!store || !isa<SharedType>(store.getMemory().getType()) ||
      load.getPad() || store->getBlock() != load->getBlock())
    return nullptr;
  return std::all_of(std::next(load->getIterator()), store->getIterator(),
                     [](Operation &op) {
                       return isa<AllocOp>(op) || isMemoryEffectFree(&op);
                     })
             ? store
             : nullptr;
}

/// Why `load` is better left as it is, or nothing.
static StringRef whyNotCopy(LoadOp load, KernelOp kernel, PipelineOp pipeline) {
  Window window(cast<WindowOpInterface>(*load));
  Conditions whole;
  if (window.getTileMinor()) {
    whole = window.getVectorConditions(kVectorBytes);
    whole.push_back({Condition::SizeAligned, *window.minor, kVectorBytes});
  }
  if (!window.getTileMinor() || !window.alwaysMeets(whole) ||
      window.extents[*window.minor] * window.elementBytes % kVectorBytes)
    return "its rows may not be aligned to 16 bytes";
  if (getForwardingStore(load))
    return {};
  if (load.getRows() && load.getPad())
    return "it has both 'rows' and 'pad'";
  if (containsOp<GemmOp>(kernel) &&
      (load.getRows() || !load.getStaticEdges().empty()))
    return "a producer would copy it with its threads, and take registers from "
           "the gemms";
  constexpr int64_t kLeastStages = 3;
  int64_t bytes =
      getTileBytes(load.getType()) *
      static_cast<int64_t>(pipeline.getStages().value_or(kLeastStages));
  return bytes > estimateSpareShared(kernel, kLeastStages)
             ? "shared memory has no room for its slots"
             : "";
}

static void turnIntoCopy(LoadOp load, KernelOp kernel) {
  // Less than this is not worth the barriers.
  constexpr int64_t kLeastBytes = 1024;
  auto pipeline = dyn_cast<PipelineOp>(load->getParentOp());
  if (!pipeline || pipeline.getStages() == 1 ||
      getTileBytes(load.getType()) < kLeastBytes ||
      !isa<MemRefType>(load.getMemory().getType()) ||
      llvm::none_of(load->getOperands(), [&](Value operand) {
        return dependsOn(operand, pipeline.getInductionVar());
      }))
    return;
  auto refuse = [&](const Twine &why) {
    alwaysExplain(load, Topic::Schedules,
                  "this load does not run ahead: " + why);
  };
  if (StringRef why = whyNotCopy(load, kernel, pipeline); !why.empty())
    return refuse(why);

  StoreOp store = getForwardingStore(load);
  Emitter e(store ? store.getOperation() : load);
  Value tile =
      store ? store.getMemory()
            : AllocOp::create(e, inSharedMemory(load.getType())).getResult();
  SmallVector<Value> offsets(load.getOffsets());
  if (load.getRows())
    offsets.push_back(load.getRows());
  auto copy =
      CopyOp::create(e, load.getLoc(), load.getMemory(), tile, offsets,
                     load.getStaticOffsets(), load.getEdges(),
                     load.getStaticEdges(), load.getEvictAttr(), Im2colAttr());
  if (store) {
    store.erase();
    return load.erase();
  }
  Value loaded = loadIfShared(e, tile);
  if (std::string why = whyNotRing(tile.getDefiningOp<AllocOp>());
      !why.empty()) {
    for (Operation *op :
         {loaded.getDefiningOp(), copy.getOperation(), tile.getDefiningOp()})
      op->erase();
    return refuse(why);
  }
  explain(load, Topic::Schedules, "runs ahead, as a copy to shared memory");
  load.replaceAllUsesWith(load.getPad() ? applyPad(e, load, loaded) : loaded);
  load.erase();
}

/// Copies the scalar arithmetic of `loop` that gives `value`. Null if it takes
/// more.
static Value recompute(Emitter &e, Value value, PipelineOp loop,
                       IRMapping &known) {
  if (known.contains(value) ||
      !loop.getRegion().isAncestor(value.getParentRegion()))
    return known.lookupOrDefault(value);
  Operation *op = value.getDefiningOp();
  if (!op || !isPure(op) || op->getNumRegions() ||
      isa<ShapedType>(value.getType()) ||
      !llvm::all_of(op->getOperands(), [&](Value operand) {
        return recompute(e, operand, loop, known);
      }))
    return {};
  e.clone(*op, known);
  return known.lookup(value);
}

/// A load of a few numbers runs a trip early, and the loop carries them. Past
/// the last trip it reads nothing outside its memref, like any load.
static void loadTripEarly(LoadOp load, const GlobalWrites &writes) {
  constexpr int64_t kMostBytes = 32;
  auto loop = dyn_cast<PipelineOp>(load->getParentOp());
  if (!loop || loop.getStages() == 1 ||
      getTileBytes(load.getType()) > kMostBytes ||
      !isa<MemRefType>(load.getMemory().getType()) ||
      writes.mayWrite(load.getMemory()) ||
      llvm::none_of(load.getOffsets(), [&](Value offset) {
        return dependsOn(offset, loop.getInductionVar());
      }))
    return;
  Emitter e(loop);
  e.setLoc(load.getLoc());
  auto loadAt = [&](Value index) -> Value {
    IRMapping known;
    known.map(loop.getInductionVar(), index);
    for (Value operand : load->getOperands())
      if (!recompute(e, operand, loop, known))
        return {};
    return e.clone(*load, known)->getResult(0);
  };
  SmallVector<OpFoldResult> range = loop.getMixedRange();
  Value first = loadAt(e.materialize(range[0]));
  if (!first)
    return;
  // After the reads of shared tiles, since the fence that follows them would
  // wait for it.
  e.setInsertionPoint(load);
  for (LoadOp other : loop.getOps<LoadOp>())
    if (isa<SharedType>(other.getMemory().getType()) &&
        load->isBeforeInBlock(other))
      e.setInsertionPointAfter(other);
  Value next = loadAt(e.add(loop.getInductionVar(), e.materialize(range[2])));
  explain(load, Topic::Schedules, "runs a trip ahead, in registers");

  Block &body = loop.getRegion().front();
  load.replaceAllUsesWith(body.addArgument(load.getType(), load.getLoc()));
  load.erase();
  body.getTerminator()->insertOperands(body.getTerminator()->getNumOperands(),
                                       next);
  SmallVector<Value> inits(loop.getInits());
  inits.push_back(first);
  e.setInsertionPoint(loop);
  auto longer =
      PipelineOp::create(e, loop.getLoc(), range[0], range[1], range[2], inits);
  longer.setStagesAttr(loop.getStagesAttr());
  longer.getRegion().takeBody(loop.getRegion());
  loop->replaceAllUsesWith(longer.getResults().drop_back());
  loop.erase();
}

/// A sum whose old values nobody reads is a store, which TMA may do.
static void simplifyAtomic(AtomicOp atomic) {
  if (!atomic->use_empty())
    return;
  Emitter e(atomic);
  if (atomic.getKind() == ReduceKind::Add &&
      isa<MemRefType>(atomic.getMemory().getType()))
    StoreOp::create(e, atomic.getValue(), atomic.getMemory(),
                    atomic.getOffsets(), atomic.getStaticOffsets(),
                    atomic.getEdges(), atomic.getStaticEdges(),
                    atomic.getEvictAttr(), atomic.getRows(), /*add=*/true);
  else
    AtomicOp::create(e, TypeRange(), atomic->getOperands(),
                     atomic.getProperties());
  atomic.erase();
}

/// Gives each tile that a loop only fills a loop of its own. One can then be
/// filled while another still waits for a slot.
static void separateFills(scf::ForOp loop) {
  llvm::SetVector<Value> tiles;
  if (loop.getNumResults() || !loop->getParentOfType<PipelineOp>())
    return;
  for (Operation &op : loop.getOps()) {
    if (auto copy = dyn_cast<CopyOp>(op); copy && !copy.isStore())
      tiles.insert(getSharedRoot(copy.getTarget()));
    else if (op.getNumRegions() ||
             !(isMemoryEffectFree(&op) || isa<memref::LoadOp>(op)))
      return;
  }
  if (tiles.size() < 2)
    return;
  OpBuilder builder(loop);
  for (Value tile : tiles)
    eraseDeadOps(builder.clone(*loop), [&](Operation *op) {
      auto copy = dyn_cast<CopyOp>(op);
      return copy && getSharedRoot(copy.getTarget()) != tile;
    });
  loop.erase();
}

static LogicalResult formCopies(KernelOp kernel) {
  llvm::for_each(collectOps<AtomicOp>(kernel), simplifyAtomic);
  for (LoadOp load : collectOps<LoadOp>(kernel))
    turnIntoCopy(load, kernel);
  llvm::for_each(collectOpsBackwards<scf::ForOp>(kernel), separateFills);
  GlobalWrites writes(kernel);
  for (LoadOp load : collectOps<LoadOp>(kernel))
    loadTripEarly(load, writes);
  for (CopyOp copy : collectOps<CopyOp>(kernel))
    if (copy.getRowIndices())
      placeRows(copy, kernel.getTarget());
  eraseDeadOps(kernel);
  return success();
}

namespace {
struct FormCopiesPass : tiles::impl::TileFormCopiesBase<FormCopiesPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, formCopies)))
      signalPassFailure();
  }
};
} // namespace
