//===- Memory.cpp - Bounds, alignment and races ---------------------------===//

#include "Memory.h"

#include <algorithm>

using namespace tile::sim;

Span tile::sim::locateShared(Warp &warp, Block &block, uint64_t offset,
                             uint64_t size) {
  if (offset < kReservedSharedBytes || offset > block.shared.size() ||
      size > block.shared.size() - offset)
    warp.fail(Fault::OutOfBounds,
              concat("touches ", size, " bytes of shared memory at ",
                     hex(offset), ", but the block's run from ",
                     hex(kReservedSharedBytes), " to ",
                     hex(block.shared.size())));
  return {block.shared.data() + offset, size,
          &block.cells[offset / kChunkBytes], &block, offset};
}

static Span locateGlobal(Warp &warp, uint64_t address, uint64_t size) {
  Allocation *allocation = warp.grid.memory.find(address, size);
  if (!allocation)
    warp.fail(Fault::OutOfBounds,
              "touches " + warp.grid.memory.describe(address, size));
  uint64_t offset = address - allocation->address;
  return {&allocation->bytes[offset], size,
          &allocation->cells[offset / kChunkBytes], nullptr, address};
}

static Span locatePrivate(Warp &warp, std::string_view name, uint8_t *memory,
                          uint64_t capacity, uint64_t offset, uint64_t size) {
  if (offset > capacity || size > capacity - offset)
    warp.fail(Fault::OutOfBounds,
              concat("touches ", size, " bytes at offset ", int64_t(offset),
                     " of ", capacity, " bytes of ", name));
  return {memory + offset, size, nullptr, nullptr, offset};
}

Space tile::sim::getSpaceOf(uint64_t address) {
  for (Space space : {Space::ClusterShared, Space::Local, Space::Parameter})
    if (address - getWindow(space) < kWindowBytes)
      return space;
  return Space::Global;
}

Span tile::sim::locate(Warp &warp, unsigned lane, Space space, uint64_t address,
                       uint64_t size, unsigned alignment) {
  if (space == Space::Generic) {
    space = getSpaceOf(address);
    address -= getWindow(space);
  }
  if (address & (alignment - 1))
    warp.fail(Fault::Misaligned,
              concat("needs an address that is a multiple of ", alignment,
                     ", but lane ", lane, " has ", hex(address)));

  if (space == Space::Global)
    return locateGlobal(warp, address, size);
  if (space == Space::Parameter)
    return locatePrivate(warp, "parameters", warp.grid.parameters.data(),
                         warp.grid.parameters.size(), address, size);
  if (space == Space::Local) {
    uint64_t bytes = warp.grid.kernel.localBytes;
    return locatePrivate(warp, "local memory",
                         warp.localMemory.data() + lane * bytes, bytes, address,
                         size);
  }
  uint32_t rank = uint32_t(address) >> kSharedRankShift;
  if (space == Space::Shared ? rank != warp.block.rank
                             : rank >= warp.cluster.blocks.size())
    warp.fail(Fault::OutOfBounds,
              concat("has the shared address ", hex(uint32_t(address)),
                     ", which is outside its ",
                     space == Space::Shared ? "block" : "cluster"));
  return locateShared(warp, warp.cluster.blocks[rank],
                      address & kSharedOffsetMask, size);
}

static bool isGenericProxy(Channel channel) {
  return channel == Channel::Plain || channel == Channel::CpAsync;
}

Accessor::Accessor(Warp &warp, LaneMask lanes, Stamp stamp, Mode mode)
    : warp(warp), lanes(lanes), access{warp.getEvent(stamp), mode, 0},
      isGeneric(isGenericProxy(stamp.channel)) {}

static std::string_view getVerb(Mode mode) {
  return mode == Mode::Read    ? "reads"
         : mode == Mode::Write ? "writes"
                               : "updates";
}

/// What would have ordered an earlier access on this channel.
static std::string_view getAdvice(Channel channel) {
  switch (channel) {
  case Channel::Phase:
    return "no wait on that copy's mbarrier comes before this";
  case Channel::BulkRead:
    return "no cp.async.bulk.wait_group.read for that copy comes before this";
  case Channel::BulkWrite:
    return "no cp.async.bulk.wait_group for that copy comes before this";
  case Channel::CpAsync:
    return "no wait for that copy comes before this";
  case Channel::Wgmma:
    return "no wgmma.wait_group of that warp for it comes before this";
  default:
    return "no barrier orders the two";
  }
}

void Accessor::fail(Fault kind, const Access &old, const Span &span,
                    std::string_view advice) const {
  std::string where;
  if (!span.block)
    where = warp.grid.memory.describe(span.address, span.size);
  else if (span.block == &warp.block)
    where = concat("shared memory at ", hex(span.address));
  else
    where = concat("the shared memory of block ", span.block->index, " at ",
                   hex(span.address));
  std::string other = old.mode == Mode::Reserved
                          ? "initialised it"
                          : concat(getVerb(old.mode), " the same bytes");
  Event culprit = old.narrow(
      [&](Stamp stamp) { return !warp.knowledge.allKnow(lanes, stamp); });
  if (unsigned(old.stamp.channel) < kLaneChannels)
    other += concat(", on lane ", firstLane(culprit.stamp.lanes));
  warp.fail(kind, concat(getVerb(access.mode), " ", where, ", but ", advice),
            {warp.cluster.makeNote(culprit, other)});
}

bool Accessor::check(const Access &old, const Span &span, bool changesNothing) {
  if (old.mode == Mode::Reserved)
    fail(Fault::IllegalInstruction, old, span,
         "an mbarrier lies there, with no mbarrier.inval");
  if (old.cluster != access.cluster)
    fail(Fault::BlockConflict, old, span,
         "another block uses them, and blocks run in any order");

  if (isNonCoherent)
    fail(Fault::GlobalRace, old, span,
         "'.nc' may miss a write of the same launch");

  if (!warp.knowledge.allKnow(lanes, old.stamp)) {
    // Threads that hold copies of one value may all store it.
    if (changesNothing && old.pc == access.pc &&
        old.warp / warp.grid.warpsPerBlock == warp.block.rank)
      return false;
    fail(span.block ? Fault::SharedRace : Fault::GlobalRace, old, span,
         getAdvice(old.stamp.channel));
  }

  // A block's reads of its own shared memory are over when it signals.
  unsigned oldRank = old.warp / warp.grid.warpsPerBlock;
  bool isLocalRead =
      old.mode == Mode::Read && span.block && span.block->rank == oldRank;
  if (old.stamp.channel == Channel::Plain && !isLocalRead &&
      oldRank != warp.block.rank &&
      !warp.knowledge.allKnow(lanes, old.stamp.on(Channel::PlainPublished)))
    fail(
        span.block ? Fault::SharedRace : Fault::GlobalRace, old, span,
        "no release of '.cluster' scope lies between the two blocks' accesses");

  if (isGenericProxy(old.stamp.channel) && !isGeneric &&
      (span.block || old.mode != Mode::Read)) {
    Channel fenced = old.stamp.channel == Channel::CpAsync
                         ? Channel::CpAsyncFenced
                     : span.block ? Channel::PlainFencedShared
                                  : Channel::PlainFencedGlobal;
    if (!warp.knowledge.allKnow(lanes, old.stamp.on(fenced)))
      fail(Fault::MissingProxyFence, old, span,
           "no fence.proxy.async lies between an ordinary access and this");
  }
  return true;
}

void Accessor::touch(const Span &span, bool changesNothing) {
  if (!span.cell)
    return;
  History &history =
      span.block ? warp.grid.sharedHistory : warp.grid.globalHistory;
  History::Cell *cell = span.cell;
  unsigned start = span.address % kChunkBytes;
  for (uint64_t left = span.size; left; start = 0) {
    unsigned count = std::min<uint64_t>(left, kChunkBytes - start);
    access.bytes = ((1u << count) - 1) << start;
    history.add(*cell++, access, [&](const Access &old) {
      return check(old, span, changesNothing);
    });
    left -= count;
  }
}
