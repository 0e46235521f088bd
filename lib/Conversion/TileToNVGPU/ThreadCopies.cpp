//===- ThreadCopies.cpp - Copies that TMA cannot do -----------------------===//

#include "Copies.h"
#include "Distribute.h"
#include "GlobalTile.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// A tile as numbered chunks. Neighbouring numbers are neighbours in global
/// memory, so that a warp's accesses coalesce.
class Chunks {
public:
  Chunks(Emitter &emitter, const ThreadBlock &cta, const Window &from,
         const SharedLayout &layout, Value tileOffset, int64_t bytes)
      : e(emitter), cta(cta), window(from), global(emitter, cta, window),
        layout(layout), minor(window.getTileMinor().value_or(layout.minor)),
        run(bytes / window.elementBytes), tileOffset(tileOffset) {
    for (int64_t dim = 0; dim < window.tileRank; ++dim)
      counts.push_back(window.extents[window.getMemRefDim(dim)]);
    counts[minor] /= run;
  }

  struct Chunk {
    Value address;
    Value inside;
    Value sharedPointer;
    /// The elements from its first to the edge of global memory.
    Value remaining;
  };

  int64_t getCount() const { return computeProduct(counts); }
  Value getBase() { return global.getValues().getBase(); }

  Chunk locate(Value number) {
    SmallVector<int64_t> order = {minor};
    for (int64_t dim = static_cast<int64_t>(counts.size()) - 1; dim >= 0; --dim)
      if (dim != minor)
        order.push_back(dim);
    GlobalTile::Step step = global.getStart();
    Value offset = tileOffset, remaining;
    for (int64_t dim : order) {
      int64_t scale = dim == minor ? run : 1;
      Value index = e.mul(e.rem(number, counts[dim]), scale);
      number = e.div(number, counts[dim]);
      step =
          step.then(e, global.getStep(dim, index, (counts[dim] - 1) * scale));
      offset = e.add(offset, ThreadBlock::getSharedStep(e, layout, dim, index));
      if (dim == minor)
        remaining = global.countRemaining(dim, index);
    }
    return {step.bytes, step.inside,
            cta.getSharedPointer(e, ThreadBlock::swizzle(e, layout, offset)),
            remaining};
  }

private:
  Emitter &e;
  const ThreadBlock &cta;
  Window window;
  GlobalTile global;
  SharedLayout layout;
  SmallVector<int64_t> counts;
  int64_t minor;
  int64_t run;
  Value tileOffset;
};
} // namespace

/// It takes no hint for L2: ptxas 13.0 would make an illegal instruction of it.
static void emitCpAsync(Emitter &e, const Chunks::Chunk &chunk, Value base,
                        int64_t bytes, int64_t elementBytes) {
  // What is not read is filled with zeros.
  Value read = e.select(chunk.inside,
                        e.min(e.mul(chunk.remaining, elementBytes), bytes), 0);
  Value source =
      getGlobalPointer(e, e.select(chunk.inside, chunk.address, base));
  auto cache = bytes == kVectorBytes ? NVVM::LoadCacheModifierKind::CG
                                     : NVVM::LoadCacheModifierKind::CA;
  NVVM::CpAsyncOp::create(e, chunk.sharedPointer, source, bytes, cache, read);
}

/// Each thread has several loads in flight before it stores the first.
static void emitPlainLoads(Emitter &e, Chunks &chunks, const Role &role,
                           Value thread, int64_t bytes, Value policy) {
  constexpr int64_t kInFlight = 4;
  int64_t count = chunks.getCount();
  int64_t batch =
      std::min(kInFlight, llvm::divideCeilSigned(count, role.threads));
  e.loop(thread, count, batch * role.threads, [&](Value first) {
    SmallVector<std::tuple<Value, Value, Values>> loaded;
    for (int64_t i = 0; i < batch; ++i) {
      Value number = e.add(first, i * role.threads);
      Value exists =
          count % (batch * role.threads) ? e.lt(number, count) : e.i1(true);
      Chunks::Chunk chunk = chunks.locate(number);
      Value inside = e.both(chunk.inside, exists);
      loaded.emplace_back(exists, chunk.sharedPointer,
                          loadGlobal(e, chunk.address, inside,
                                     getZeroWords(e, bytes), Writers::Own,
                                     policy));
    }
    for (auto &chunk : loaded)
      e.when(std::get<0>(chunk),
             [&] { storeShared(e, std::get<1>(chunk), std::get<2>(chunk)); });
  });
}

/// Each thread keeps to the rows whose indices it holds.
static void emitGather(Emitter &e, const ThreadBlock &cta, WindowOpInterface op,
                       CopyMethod method, int64_t bytes) {
  Window window(op);
  GlobalTile global(e, cta, window);
  auto type = cast<SharedType>(op.getMovedTile().getType());
  SharedLayout layout = getSharedLayout(type);
  Value tileOffset = ThreadBlock::getSharedOffset(e, op.getMovedTile());
  const Role &role = cta.getRole(op);
  int64_t team = cta.getKernel().getTeamThreads();
  Share share(
      ThreadLayout::getCopying(type.getShape(), window.elementBytes, team),
      type.getShape());
  Share rows(op.getRowIndices().getType());
  auto held = HeldOp::create(
      e,
      SmallVector<Type>(rows.elements.size(),
                        getElementTypeOrSelf(op.getRowIndices())),
      op.getRowIndices());
  Value policy =
      method == CopyMethod::Plain ? getCachePolicy(e, window.evict) : nullptr;
  Value isOwner = share.isOwner(e, role.thread);
  if (role.threads > team)
    isOwner = e.both(e.lt(role.thread, team), isOwner);
  e.when(isOwner, [&] {
    for (const auto &run :
         share.getRuns(layout.minor, bytes / window.elementBytes)) {
      GlobalTile::Step step = global.getStart();
      Value exists = e.i1(true), offset = tileOffset, remaining = e.i32(1);
      for (auto [position, first] : llvm::enumerate(share.elements[run[0]])) {
        auto dim = static_cast<int64_t>(position);
        Value base = share.getBase(e, role.thread, dim),
              index = e.add(base, first);
        step = step.then(
            e,
            dim ? global.getStep(dim, base, share.layout.getReach(dim), first)
                : global.getRowStep(held.getResult(rows.find(first))));
        exists = e.both(share.isInside(e, role.thread, dim, first), exists);
        offset =
            e.add(offset, ThreadBlock::getSharedStep(e, layout, dim, index));
        if (dim && dim == layout.minor)
          remaining = global.countRemaining(dim, index);
      }
      Chunks::Chunk chunk{
          step.bytes, step.inside,
          cta.getSharedPointer(e, ThreadBlock::swizzle(e, layout, offset)),
          remaining};
      e.when(exists, [&] {
        if (method == CopyMethod::CpAsync)
          return emitCpAsync(e, chunk, global.getValues().getBase(), bytes,
                             window.elementBytes);
        storeShared(e, chunk.sharedPointer,
                    loadGlobal(e, chunk.address, chunk.inside,
                               getZeroWords(e, bytes), Writers::Own, policy));
      });
    }
  });
}

void tiles::emitThreadStore(Emitter &e, const ThreadBlock &cta,
                            const Window &window, const SharedLayout &layout,
                            Value tileOffset, Value thread, int64_t threads,
                            int64_t bytes) {
  Chunks chunks(e, cta, window, layout, tileOffset, bytes);
  Value policy = getCachePolicy(e, window.evict);
  e.loop(pin(e, thread)[0], chunks.getCount(), threads, [&](Value number) {
    Chunks::Chunk chunk = chunks.locate(number);
    storeGlobal(e, chunk.address, chunk.inside,
                loadShared(e, chunk.sharedPointer, bytes), policy);
  });
}

void tiles::emitThreadCopy(Emitter &e, const ThreadBlock &cta,
                           WindowOpInterface op, CopyMethod method,
                           int64_t bytes) {
  if (op.getRowIndices())
    return emitGather(e, cta, op, method, bytes);
  const Role &role = cta.getRole(op);
  Window window(op);
  SharedLayout layout = getSharedLayout(op.getMovedTile().getType());
  Value tileOffset = ThreadBlock::getSharedOffset(e, op.getMovedTile());
  if (op.isStore())
    return emitThreadStore(e, cta, window, layout, tileOffset, role.thread,
                           role.threads, bytes);
  Chunks chunks(e, cta, window, layout, tileOffset, bytes);
  // A producer has no registers for what LLVM would hoist out of its loops.
  Value thread = pin(e, role.thread)[0];
  if (method == CopyMethod::Plain)
    return emitPlainLoads(e, chunks, role, thread, bytes,
                          getCachePolicy(e, window.evict));
  e.loop(thread, chunks.getCount(), role.threads, [&](Value number) {
    emitCpAsync(e, chunks.locate(number), chunks.getBase(), bytes,
                window.elementBytes);
  });
}
