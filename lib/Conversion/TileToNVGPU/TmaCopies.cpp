//===- TmaCopies.cpp - Bulk and tensor copies -----------------------------===//

#include "Copies.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Transforms/WindowEmitter.h"
#include "Words.h"

using namespace mlir;
using namespace mlir::tiles;

static bool isFolded(const TensorMapPlan &plan) {
  return plan.firstFolded < plan.dims.size();
}

/// The size of the one dimension that stands for all the folded ones.
static Value getFoldedSize(Emitter &e, WindowEmitter &values) {
  return e.add(e.div(values.getSpan(), kVectorBytes), 1);
}

/// The box as the map has it, innermost first.
static SmallVector<int64_t> getMapBox(const TmaBox &box) {
  return SmallVector<int64_t>(ArrayRef(box.shape).take_front(kMaxMapRank));
}

static Value encodeMap(Emitter &e, const Window &window,
                       const TensorMapPlan &plan, const TmaBox &box) {
  SmallVector<TensorMapPlan::Dim> dims(
      ArrayRef(plan.dims).take_front(plan.firstFolded));
  if (window.im2col) {
    dims.clear();
    for (int64_t dim = window.getRank() - 1; dim >= 0; --dim)
      dims.push_back({dim, dim});
  }
  WindowEmitter values(e, window);
  SmallVector<Value> sizes, strides;
  for (auto [outer, inner, scale] : dims) {
    sizes.push_back(e.mul(values.getSize(outer), scale));
    // Nothing steps along a dimension of size 1, but its stride must be legal.
    if (sizes.size() > 1)
      strides.push_back(window.sizes[outer] == 1 && scale == 1
                            ? e.index(kVectorBytes)
                            : values.getStrideBytes(inner));
  }
  if (isFolded(plan)) {
    sizes.push_back(getFoldedSize(e, values));
    strides.push_back(e.index(kVectorBytes));
  }
  Conditions conditions =
      getTensorMapConditions(window, plan, /*isStore=*/false);
  llvm::erase_if(conditions,
                 [](Condition condition) { return !condition.isOnHost(); });
  Value enabled = values.test(conditions);
  return TensorMapOp::create(e, TensorMapType::get(e.getContext()), enabled,
                             values.getBase(), sizes, strides,
                             getElementTypeOrSelf(window.memref),
                             getMapBox(box), plan.swizzle, window.im2col);
}

static Value castMap(Emitter &e, Value map, Type type) {
  return UnrealizedConversionCastOp::create(e, type, map).getResult(0);
}

Value TmaEmitter::getMap(Emitter &e, const Window &window,
                         const TensorMapPlan &plan, const TmaBox &box,
                         Type type) {
  SmallVector<int64_t> key = getMapBox(box);
  key.push_back(plan.swizzle);
  for (auto [outer, inner, scale] : plan.dims)
    key.append({outer, inner});
  for (const KnownMap &known : maps)
    if (known.memref == window.memref && known.im2col == window.im2col &&
        known.key == key)
      return castMap(e, known.map, type);

  Emitter host(cta.getKernel());
  host.setLoc(e.getLoc());
  auto map = encodeMap(host, window, plan, box).getDefiningOp<TensorMapOp>();
  maps.push_back({window.memref, window.im2col, key, map});
  Emitter start = cta.atStart();
  if (getConstantIntValue(map.getEnabled()).value_or(0)) {
    start.when(start.eq(cta.getThread(), 0), [&] {
      Value pointer =
          castMap(start, map, LLVM::LLVMPointerType::get(e.getContext()));
      NVVM::PrefetchOp::create(start, nullptr, nullptr, pointer, Value(),
                               /*tensormap=*/true);
    });
  }
  return castMap(e, map, type);
}

/// Brings an offset into TMA's 32 bits. What was outside the memref stays so.
static Value narrow(Emitter &e, const Window &window,
                    const TensorMapPlan::Dim &dim) {
  OpFoldResult offset = window.offsets[dim.outer];
  KnownRange range = getKnownRange(offset);
  Value value = e.materialize(offset);
  int64_t scale = dim.scale;
  // A store may not start before the memref.
  if (range.min < 0 && window.extents[dim.outer] == 1 && !window.im2col)
    return e.mul(
        e.createOrFold<arith::MinUIOp>(value, e.index(kMaxMapExtent / scale)),
        scale);
  if (range.min < -kMaxTileElements)
    value = e.max(value, -kMaxTileElements);
  if (range.max > kMaxMapExtent / scale)
    value = e.min(value, kMaxMapExtent / scale);
  return e.mul(value, scale);
}

static SmallVector<Value> getCoordinates(Emitter &e, const Window &window,
                                         const TensorMapPlan &plan,
                                         const TmaBox &box) {
  SmallVector<Value> coordinates;
  for (auto [dim, start] :
       llvm::zip(ArrayRef(plan.dims).take_front(plan.firstFolded), box.start))
    coordinates.push_back(e.add(narrow(e, window, dim), start));
  if (!isFolded(plan))
    return coordinates;

  WindowEmitter values(e, window);
  Value bytes = e.index(0), inside = e.i1(true);
  for (auto [dim, start] :
       llvm::drop_begin(llvm::zip(plan.dims, box.start), plan.firstFolded)) {
    Value index = e.add(narrow(e, window, dim), start);
    inside = e.both(e.below(index, e.mul(values.getSize(dim.outer), dim.scale)),
                    inside);
    bytes = e.add(bytes, e.mul(index, values.getStrideBytes(dim.inner)));
  }
  Value position = e.div(bytes, kVectorBytes);
  coordinates.push_back(e.select(inside, position, getFoldedSize(e, values)));
  return coordinates;
}

static nvgpu::TensorMapDescriptorType getDescriptorType(Value view,
                                                        int64_t swizzle) {
  using Kind = nvgpu::TensorMapSwizzleKind;
  constexpr std::array kKinds = {Kind::SWIZZLE_NONE, Kind::SWIZZLE_32B,
                                 Kind::SWIZZLE_64B, Kind::SWIZZLE_128B};
  return nvgpu::TensorMapDescriptorType::get(
      view.getContext(), cast<MemRefType>(view.getType()),
      kKinds[swizzle ? llvm::Log2_64(swizzle / kVectorBytes) : 0],
      nvgpu::TensorMapL2PromoKind::L2PROMO_128B,
      nvgpu::TensorMapOOBKind::OOB_ZERO,
      nvgpu::TensorMapInterleaveKind::INTERLEAVE_NONE);
}

static Value getBoxView(Emitter &e, const ThreadBlock &cta,
                        const Window &window, const TmaBox &box,
                        Value tileOffset) {
  return cta.getSharedView(e, e.add(tileOffset, box.sharedOffset),
                           llvm::to_vector(llvm::reverse(getMapBox(box))),
                           getElementTypeOrSelf(window.memref));
}

/// Where a load writes. Its address space decides the instruction's form.
static Value getLoadTarget(Emitter &e, const ThreadBlock &cta, Value offset) {
  Value pointer = cta.getSharedPointer(e, offset);
  if (!cta.getTarget().hasMulticast)
    return pointer;
  return LLVM::AddrSpaceCastOp::create(
      e, getPointerType(e, NVVM::NVVMMemorySpace::SharedCluster), pointer);
}

void TmaEmitter::loadBox(Emitter &e, const Window &window,
                         const TensorMapPlan &plan, const TmaBox &box,
                         Value sharedOffset, const Mbarrier &barrier,
                         Value multicastMask) {
  SmallVector<Value> coordinates = getCoordinates(e, window, plan, box);
  // nvgpu's op has neither im2col nor hints, and only the cluster's form.
  bool isCtaOnly = !cta.getTarget().hasMulticast;
  if (!window.im2col && !window.evict && !isCtaOnly && !barrier.isOfPair) {
    Value view = getBoxView(e, cta, window, box, sharedOffset);
    Value map =
        getMap(e, window, plan, box, getDescriptorType(view, plan.swizzle));
    nvgpu::TmaAsyncLoadOp::create(e, view, barrier.group, map, coordinates,
                                  barrier.id, multicastMask, Value());
    return;
  }

  SmallVector<Value> taps;
  if (window.im2col) {
    WindowEmitter values(e, window);
    Value pixel = e.toI32(e.min(coordinates[1], values.getPixelCount()));
    coordinates.truncate(1);
    llvm::append_range(coordinates, llvm::reverse(values.locatePixel(pixel)));
    for (int64_t dim = window.getRank() - 2; dim > 0; --dim)
      taps.push_back(e.convert(
          e.mul(values.getOffset(dim), window.im2col.getDilations()[dim - 1]),
          e.getI16Type()));
  }
  for (Value &coordinate : coordinates)
    coordinate = e.toI32(coordinate);
  Value policy = getCachePolicy(e, window.evict);
  Value target = getLoadTarget(e, cta, e.add(sharedOffset, box.sharedOffset));
  Value map =
      getMap(e, window, plan, box, LLVM::LLVMPointerType::get(e.getContext()));
  Value signal = cta.getSharedPointer(e, barrier.offset);
  NVVM::CTAGroupKindAttr group;
  if (barrier.isOfPair) {
    // The op takes the address in the cluster as if it were the block's own.
    Value first = LLVM::PtrToIntOp::create(e, e.getI32Type(),
                                           getPeerPointer(e, signal, e.i32(0)));
    signal = LLVM::IntToPtrOp::create(e, signal.getType(), first);
    group =
        NVVM::CTAGroupKindAttr::get(e.getContext(), NVVM::CTAGroupKind::CTA_2);
  }
  NVVM::CpAsyncBulkTensorGlobalToSharedClusterOp::create(
      e, target, map, coordinates, signal, taps, multicastMask, policy,
      window.im2col ? NVVM::TMALoadMode::IM2COL : NVVM::TMALoadMode::TILE,
      isCtaOnly, group, Value());
}

namespace {
/// The blocks of a cluster that share a load.
struct Sharers {
  int64_t count = 1;
  /// This block's place among them, and a bit for the rank of each.
  Value position;
  Value mask;
};
} // namespace

static Sharers findSharers(Emitter &e, const ThreadBlock &cta,
                           ArrayRef<int64_t> dims) {
  Sharers sharers{1, e.i32(0), nullptr};
  if (dims.empty())
    return sharers;
  Value rank = cta.getRank(e);
  Value firstRank = e.i32(0);
  int64_t stride = 1, pattern = 1;
  for (auto [dim, blocks] :
       llvm::enumerate(extractFromIntegerArrayAttr<int64_t>(
           *cta.getKernel().getCluster()))) {
    Value coordinate = e.rem(e.div(rank, stride), blocks);
    if (llvm::is_contained(dims, static_cast<int64_t>(dim))) {
      sharers.position =
          e.add(sharers.position, e.mul(coordinate, sharers.count));
      sharers.count *= blocks;
      for (int64_t block = 1, row = pattern; block < blocks; ++block)
        pattern |= row << (block * stride);
    } else {
      firstRank = e.add(firstRank, e.mul(coordinate, stride));
    }
    stride *= blocks;
  }
  sharers.mask =
      e.convert(e.shiftLeft(e.i32(pattern), firstRank), e.getI16Type());
  return sharers;
}

/// Visits the boxes that fall to this block, with the mask of all who get them.
static void forOwnBoxes(Emitter &e, const ThreadBlock &cta, AsyncLoadOp op,
                        const TensorMapPlan &plan,
                        function_ref<void(const TmaBox &, Value)> visit) {
  Sharers sharers =
      findSharers(e, cta, op.getMulticast().value_or(ArrayRef<int64_t>()));
  auto getFirst = [&](int64_t share) {
    return plan.boxes.begin() + share * plan.boxes.size() / sharers.count;
  };
  for (int64_t share = 0; share < sharers.count; ++share) {
    auto own = llvm::make_range(getFirst(share), getFirst(share + 1));
    e.when(e.eq(sharers.position, share), [&] {
      for (const TmaBox &box : own)
        visit(box, sharers.mask);
    });
  }
}

void TmaEmitter::load(Emitter &e, AsyncLoadOp op, const Mbarrier &barrier) {
  Window window(op);
  Value offset = ThreadBlock::getSharedOffset(e, op.getTile());
  if (op.getMethod() == CopyMethod::Bulk) {
    Value target = getLoadTarget(e, cta, offset);
    Value source = getGlobalPointer(e, WindowEmitter(e, window).getStart());
    Value signal = cta.getSharedPointer(e, barrier.offset);
    Value policy = getCachePolicy(e, window.evict);
    NVVM::CpAsyncBulkGlobalToSharedClusterOp::create(
        e, target, source, signal, e.i32(getTileBytes(op.getTile().getType())),
        /*multicastMask=*/Value(), policy);
    return;
  }
  TensorMapPlan plan = TensorMapPlan::get(*op.getBoxes());
  forOwnBoxes(e, cta, op, plan, [&](const TmaBox &box, Value mask) {
    loadBox(e, window, plan, box, offset, barrier, mask);
  });
}

void TmaEmitter::prefetch(Emitter &e, AsyncLoadOp op) {
  Window window(op);
  TensorMapPlan plan = TensorMapPlan::get(*op.getBoxes());
  forOwnBoxes(e, cta, op, plan, [&](const TmaBox &box, Value) {
    SmallVector<Value> coordinates = getCoordinates(e, window, plan, box);
    for (Value &coordinate : coordinates)
      coordinate = e.toI32(coordinate);
    Value map = getMap(e, window, plan, box,
                       LLVM::LLVMPointerType::get(e.getContext()));
    NVVM::CpAsyncBulkTensorPrefetchOp::create(e, map, coordinates, ValueRange(),
                                              NVVM::TMALoadMode::TILE, Value());
  });
}

void TmaEmitter::storeBoxes(Emitter &e, const Window &window,
                            const TensorMapPlan &plan, Value sharedOffset,
                            bool add) {
  for (const TmaBox &box : plan.boxes) {
    SmallVector<Value> coordinates = getCoordinates(e, window, plan, box);
    if (!add && !window.evict) {
      Value view = getBoxView(e, cta, window, box, sharedOffset);
      Value map =
          getMap(e, window, plan, box, getDescriptorType(view, plan.swizzle));
      nvgpu::TmaAsyncStoreOp::create(e, view, map, coordinates, Value());
      continue;
    }
    for (Value &coordinate : coordinates)
      coordinate = e.toI32(coordinate);
    Value map = getMap(e, window, plan, box,
                       LLVM::LLVMPointerType::get(e.getContext()));
    Value source =
        cta.getSharedPointer(e, e.add(sharedOffset, box.sharedOffset));
    Value policy = getCachePolicy(e, window.evict);
    if (add)
      NVVM::CpAsyncBulkTensorReduceOp::create(
          e, map, source, NVVM::TMAReduxKind::ADD, NVVM::TMAStoreMode::TILE,
          coordinates, policy);
    else
      NVVM::CpAsyncBulkTensorSharedCTAToGlobalOp::create(
          e, map, source, coordinates, policy, NVVM::TMAStoreMode::TILE,
          /*predicate=*/Value());
  }
}

void TmaEmitter::store(Emitter &e, AsyncStoreOp op) {
  Window window(op);
  SharedType type = op.getTile().getType();
  Value offset = ThreadBlock::getSharedOffset(e, op.getTile());
  if (op.getMethod() == CopyMethod::Bulk) {
    Value target = getGlobalPointer(e, WindowEmitter(e, window).getStart());
    Value source = cta.getSharedPointer(e, offset);
    Value policy = getCachePolicy(e, window.evict);
    NVVM::CpAsyncBulkSharedCTAToGlobalOp::create(e, target, source,
                                                 e.i32(getTileBytes(type)),
                                                 policy, /*byteMask=*/Value());
  } else {
    storeBoxes(e, window, TensorMapPlan::get(*op.getBoxes()), offset,
               op.getAdd());
  }
  NVVM::CpAsyncBulkCommitGroupOp::create(e);
}
