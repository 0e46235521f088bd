//===- AsyncCopy.cpp - cp.async, bulk copies and their groups -------------===//

#include "AsyncCopy.h"

#include "MBarrier.h"

using namespace tile::sim;

//===----------------------------------------------------------------------===//
// cp.async
//===----------------------------------------------------------------------===//

static void decodeCopy(Statement &s) {
  bool bypassesL1 = s.expectOneOf({"ca", "cg"});
  s.ignoreCacheHint();
  s.ignore({"L2::64B", "L2::128B", "L2::256B"});
  if (s.takeSpace() != Space::Shared || s.takeSpace() != Space::Global)
    s.failUnknown();
  Address to = s.useAddress(Space::Shared), from = s.useAddress(Space::Global);
  uint64_t size = s.useImmediate();
  if (size != 16 && (bypassesL1 || (size != 4 && size != 8)))
    s.fail(concat("cannot copy ", size, " bytes"));
  // The last operand is the bytes to read, or whether to read none.
  bool isPredicate = s.nextIsPredicate();
  Reg sourceSize = s.hasOperand() ? s.use(isPredicate ? kPredicate : kU32)
                                  : s.getConstant(size);
  s.kernel.channels.insert(Channel::CpAsync);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      uint32_t bytes = warp[sourceSize][lane];
      if (isPredicate)
        bytes = bytes & 1 ? 0 : size;
      if (bytes > size)
        warp.fail(Fault::IllegalInstruction,
                  concat("reads ", bytes, " bytes for a copy of ", size));
      std::array<uint8_t, kChunkBytes> data = {};
      Stamp stamp = warp.knowledge.stamp(Channel::CpAsync, laneBit(lane));
      // With nothing to read, the source may lie anywhere.
      if (bytes) {
        Span source = locate(warp, lane, from, bytes, size);
        Accessor(warp, laneBit(lane), stamp, Mode::Read).touch(source);
        std::memcpy(data.data(), source.data, bytes);
      }
      Span target = locate(warp, lane, to, size, size);
      Accessor(warp, laneBit(lane), stamp, Mode::Write)
          .touch(target, !std::memcmp(target.data, data.data(), size));
      std::memcpy(target.data, data.data(), size);
    });
  };
}

using LaneGroups = std::array<CommitGroups, kWarpSize>;

static void commit(Warp &warp, LaneMask lanes, LaneGroups &groups) {
  uint32_t now = warp.knowledge.tick();
  forEachLane(lanes, [&](unsigned lane) { groups[lane].commit(now); });
}

static void wait(Warp &warp, LaneMask lanes, const LaneGroups &groups,
                 size_t pending, Channel channel) {
  forEachLane(lanes, [&](unsigned lane) {
    warp.knowledge.complete(lane, channel, groups[lane].getCompleted(pending));
  });
}

static void decodeWait(Statement &s) {
  bool all = s.instruction.name == "cp.async.wait_all";
  size_t pending = all ? 0 : s.useImmediate();
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    if (all)
      commit(warp, lanes, warp.cpAsyncGroups);
    wait(warp, lanes, warp.cpAsyncGroups, pending, Channel::CpAsync);
  };
}

//===----------------------------------------------------------------------===//
// Bulk copies
//===----------------------------------------------------------------------===//

std::optional<Reduction> tile::sim::takeBulkStoreModifiers(Statement &s) {
  s.expectOneOf({"bulk_group"});
  s.kernel.channels.insert(Channel::BulkRead);
  s.kernel.channels.insert(Channel::BulkWrite);
  if (s.instruction.name.find("reduce") == std::string_view::npos)
    return std::nullopt;
  s.kernel.dependsOnOrder = true;
  s.take("noftz");
  std::optional<Reduction> reduction = s.takeReduction();
  if (!reduction || reduction == Reduction::Exchange)
    s.failUnknown();
  return reduction;
}

void tile::sim::storeBulk(Warp &warp, unsigned lane, const Span &to,
                          const Span &from, std::optional<Reduction> reduction,
                          Type type, bool flushes) {
  Stamp stamp = warp.knowledge.stamp(Channel::BulkRead, laneBit(lane));
  Accessor(warp, laneBit(lane), stamp, Mode::Read).touch(from);
  Accessor(warp, laneBit(lane), stamp.on(Channel::BulkWrite),
           reduction ? Mode::Atomic : Mode::Write)
      .touch(to, !reduction && !std::memcmp(to.data, from.data, to.size));
  if (!reduction) {
    std::memcpy(to.data, from.data, to.size);
    return;
  }
  unsigned bytes = type.getBytes();
  auto flush = [&](uint64_t bits) {
    return flushes ? flushSubnormal(bits, type) : bits;
  };
  for (uint64_t i = 0; i < to.size; i += bytes)
    writeElement(
        to.data + i, bytes,
        flush(reduce(*reduction, type, flush(readElement(to.data + i, bytes)),
                     flush(readElement(from.data + i, bytes)))));
}

static std::pair<Span, Span> locateBulk(Warp &warp, unsigned lane,
                                        const Address &to, const Address &from,
                                        Reg size) {
  uint32_t bytes = warp[size][lane];
  if (bytes % kChunkBytes)
    warp.fail(Fault::IllegalInstruction,
              concat("copies ", bytes, " bytes, which is no multiple of ",
                     kChunkBytes));
  return {locate(warp, lane, to, bytes, kChunkBytes),
          locate(warp, lane, from, bytes, kChunkBytes)};
}

static void decodeBulkStore(Statement &s, Address to, Address from, Reg size) {
  std::optional<Reduction> reduction = takeBulkStoreModifiers(s);
  Type type = reduction ? s.takeType() : kU32;
  if (from.space != Space::Shared || type.bits < 16)
    s.failUnknown();
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      auto [target, source] = locateBulk(warp, lane, to, from, size);
      storeBulk(warp, lane, target, source, reduction, type);
    });
  };
}

static void decodeBulkCopy(Statement &s) {
  s.ignoreCacheHint();
  Address to = s.useAddress(s.takeSpace());
  Address from = s.useAddress(s.takeSpace());
  Reg size = s.use(kU32);
  if (to.space == Space::Global)
    return decodeBulkStore(s, to, from, size);

  s.expectOneOf({"mbarrier::complete_tx::bytes"});
  if (s.instruction.name != "cp.async.bulk" ||
      (to.space != Space::Shared && to.space != Space::ClusterShared))
    s.failUnknown();
  Address barrier = s.useAddress(to.space);
  Reg multicast = useMulticast(s);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      auto [target, source] = locateBulk(warp, lane, to, from, size);
      Delivery delivery(warp, lane, *target.block, barrier, multicast);
      Accessor(warp, laneBit(lane), delivery.getSourceStamp(), Mode::Read)
          .touch(source);
      delivery.write(target.address, source.data, source.size);
      delivery.complete();
    });
  };
}

static void decodeBulkWait(Statement &s) {
  bool onlyReads = s.take("read");
  size_t pending = s.useImmediate();
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    wait(warp, lanes, warp.bulkGroups, pending, Channel::BulkRead);
    if (!onlyReads)
      wait(warp, lanes, warp.bulkGroups, pending, Channel::BulkWrite);
  };
}

void tile::sim::addAsyncCopyDecoders(DecoderTable &table) {
  table["cp.async"] = decodeCopy;
  table["cp.async.commit_group"] = [](Statement &s) {
    s.instruction.run = [](Warp &warp, LaneMask lanes) {
      commit(warp, lanes, warp.cpAsyncGroups);
    };
  };
  table["cp.async.wait_group"] = table["cp.async.wait_all"] = decodeWait;
  table["cp.async.bulk"] = table["cp.reduce.async.bulk"] = decodeBulkCopy;
  table["cp.async.bulk.commit_group"] = [](Statement &s) {
    s.instruction.run = [](Warp &warp, LaneMask lanes) {
      commit(warp, lanes, warp.bulkGroups);
    };
  };
  table["cp.async.bulk.wait_group"] = decodeBulkWait;
  table["cp.async.bulk.prefetch.L2.global"] = [](Statement &s) {
    s.ignoreCacheHint();
    s.useAddress(Space::Global);
    s.use(kU32);
  };
}
