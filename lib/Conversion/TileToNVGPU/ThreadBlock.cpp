//===- ThreadBlock.cpp - A kernel's threads and shared memory -------------===//

#include "ThreadBlock.h"

using namespace mlir;
using namespace mlir::tiles;

Type tiles::getPointerType(Builder &builder, NVVM::NVVMMemorySpace space) {
  return LLVM::LLVMPointerType::get(builder.getContext(),
                                    llvm::to_underlying(space));
}

Value tiles::getGlobalPointer(Emitter &e, Value address) {
  return LLVM::IntToPtrOp::create(
      e, getPointerType(e, NVVM::NVVMMemorySpace::Global), e.toI64(address));
}

Value tiles::getPeerPointer(Emitter &e, Value pointer, Value rank) {
  return NVVM::MapaOp::create(
      e, getPointerType(e, NVVM::NVVMMemorySpace::SharedCluster), pointer,
      rank);
}

Value ThreadBlock::makeUniform(Emitter &e, Value word) {
  Value everyLane = e.i32(kAllLanes), first = e.i32(0);
  return NVVM::ShflOp::create(e, e.getI32Type(), everyLane, word, first,
                              e.i32(kWarpThreads - 1), NVVM::ShflKind::idx,
                              nullptr);
}

ThreadBlock::ThreadBlock(KernelOp kernel)
    : kernel(kernel), target(kernel.getTarget()),
      gemms(containsOp<AsyncGemmOp, IssueGemmOp, MmaOp>(kernel)),
      recomputes(kernel.getRecompute()) {
  Emitter e(kernel);
  e.setInsertionPointToStart(kernel.getBody());
  thread = NVVM::ThreadIdXOp::create(e, e.getI32Type());
  lane = e.rem(thread, kWarpThreads);
  warp = makeUniform(e, e.div(thread, kWarpThreads));
  Attribute space =
      e.getI64IntegerAttr(llvm::to_underlying(NVVM::NVVMMemorySpace::Shared));
  shared = SharedMemoryOp::create(
      e, MemRefType::get({0}, e.getI8Type(), AffineMap(), space));
  sharedBase =
      e.toI32(memref::ExtractAlignedPointerAsIndexOp::create(e, shared));

  int64_t team = kernel.getTeamThreads();
  bool hasTeams = kernel.getTeamCount() > 1;
  roles.push_back({team, 0, 0, hasTeams ? e.rem(thread, team) : thread,
                   hasTeams ? e.rem(warp, team / kWarpThreads) : warp});
  int64_t next = kernel.getConsumerThreads() / kWarpThreads;
  for (int64_t threads : kernel.getHelpers()) {
    roles.push_back({threads, static_cast<int64_t>(roles.size()), next,
                     e.sub(thread, next * kWarpThreads), e.sub(warp, next)});
    next += roles.back().getWarps();
  }
  for (IssueGemmOp gemm : collectOps<IssueGemmOp>(kernel))
    roles[getRole(gemm).number].issuesGemms = true;
  prologueEnd = e.i32(0).getDefiningOp();
}

const Role &ThreadBlock::getRole(Operation *op) const {
  for (Region *region = op->getParentRegion(); region;
       region = region->getParentRegion())
    if (isa<RolesOp>(region->getParentOp()))
      return roles[region->getRegionNumber()];
  return roles.front();
}

void ThreadBlock::inOneLane(Emitter &e, function_ref<void()> body) const {
  e.when(target.hasElect ? NVVM::ElectSyncOp::create(e, e.getI1Type(), Value())
                         : e.eq(lane, 0),
         body);
}

void ThreadBlock::forEachWarp(Emitter &e, const Role &role,
                              function_ref<void()> body) const {
  if (role.isSingleThread())
    return body();
  syncWarp(e);
  inOneLane(e, body);
}

void ThreadBlock::asLeader(Emitter &e, const Role &role,
                           function_ref<void()> body) const {
  if (role.isSingleThread())
    return body();
  e.when(role.threads == kWarpThreads ? e.i1(true) : e.eq(role.warp, 0),
         [&] { inOneLane(e, body); });
}

Value ThreadBlock::getTeam(Emitter &e) const {
  KernelOp op = kernel;
  return op.getTeamCount() > 1 ? e.div(warp, roles.front().getWarps())
                               : e.i32(0);
}

Value ThreadBlock::getRank(Emitter &e) const {
  return e.rem(e.toI32(gpu::BlockIdOp::create(e, gpu::Dimension::x)),
               getKernel().getClusterSize());
}

void ThreadBlock::sync(Emitter &e, const Role &role) const {
  if (role.isSingleThread())
    return;
  if (role.threads == kWarpThreads)
    return syncWarp(e);
  Value id = role.number ? e.i32(kNamedBarriers - role.number)
                         : e.add(getTeam(e), kFirstTeamBarrier);
  NVVM::BarrierOp::create(e, Type(), id, e.i32(role.threads), nullptr, Value());
}

void ThreadBlock::spin(Emitter &e, function_ref<Value()> test) {
  auto loop = scf::WhileOp::create(e, TypeRange(), ValueRange());
  OpBuilder::InsertionGuard guard(e);
  e.createBlock(&loop.getBefore());
  Value isDone = test();
  scf::ConditionOp::create(e, e.flip(isDone, e.i1(true)), ValueRange());
  e.createBlock(&loop.getAfter());
  scf::YieldOp::create(e);
}

void ThreadBlock::waitForPhase(Emitter &e, Value barrier, Value parity,
                               NVVM::MemScopeKind scope) {
  spin(e, [&] {
    return NVVM::MBarrierTryWaitOp::create(e, e.getI1Type(), barrier, parity,
                                           Value(), scope);
  });
}

void ThreadBlock::syncWarp(Emitter &e) {
  NVVM::SyncWarpOp::create(e, e.i32(kAllLanes));
}

void ThreadBlock::syncCluster(Emitter &e) {
  NVVM::ClusterArriveRelaxedOp::create(e, e.getUnitAttr());
  NVVM::ClusterWaitOp::create(e, e.getUnitAttr());
}

Value ThreadBlock::getHiddenZero(Emitter &e) {
  // Blocks are numbered along x alone.
  return NVVM::BlockIdZOp::create(e, e.getI32Type());
}

void ThreadBlock::fenceProxy(Emitter &e, bool global) {
  if (global)
    NVVM::FenceProxyOp::create(e, NVVM::ProxyKind::async, nullptr);
  else
    NVVM::FenceProxyOp::create(
        e, NVVM::ProxyKind::async_shared,
        NVVM::SharedSpaceAttr::get(e.getContext(),
                                   NVVM::SharedSpace::shared_cta));
}

Value ThreadBlock::getSharedStep(Emitter &e, const SharedLayout &layout,
                                 int64_t dim, Value index) {
  if (dim != layout.minor)
    return e.mul(index, layout.strides[dim]);
  Value panel = e.mul(e.div(index, layout.width), layout.panelStride);
  return e.add(panel,
               e.mul(e.rem(index, layout.width), layout.getElementBytes()));
}

Value ThreadBlock::getSharedOffset(Emitter &e, Value tile) {
  Operation *op = tile.getDefiningOp();
  if (auto buffer = dyn_cast<BufferOp>(op))
    return e.i32(static_cast<int64_t>(buffer.getOffset().value_or(0)));
  auto source = cast<SharedType>(op->getOperand(0).getType());
  SharedLayout layout = getSharedLayout(source);
  Value offset = getSharedOffset(e, op->getOperand(0));
  if (auto slot = dyn_cast<SlotOp>(op))
    return e.add(e.mul(slot.getIndex(), layout.getSlotBytes(source.getShape())),
                 offset);
  if (auto slice = dyn_cast<SliceOp>(op))
    for (auto [dim, index] : llvm::enumerate(slice.getMixedOffsets()))
      offset = e.add(
          offset, getSharedStep(e, layout, dim, e.toI32(e.materialize(index))));
  return offset;
}

Value ThreadBlock::swizzle(Emitter &e, const SharedLayout &layout,
                           Value offset) {
  if (!layout.swizzle)
    return offset;
  return e.flip(offset,
                e.both(e.shiftRight(offset, SharedLayout::kSwizzleShift),
                       layout.getSwizzleMask()));
}

Value ThreadBlock::getSharedPointer(Emitter &e, Value offset) const {
  return LLVM::IntToPtrOp::create(
      e, getPointerType(e, NVVM::NVVMMemorySpace::Shared),
      getSharedAddress(e, offset));
}

Value ThreadBlock::getSharedView(Emitter &e, Value offset,
                                 ArrayRef<int64_t> shape, Type element) const {
  Attribute space = cast<MemRefType>(shared.getType()).getMemorySpace();
  return memref::ViewOp::create(
      e, MemRefType::get(shape, element, AffineMap(), space), shared,
      e.toIndex(offset), ValueRange());
}
