//===- Movement.cpp - Moves, addresses, loads, stores and atomics ---------===//

#include "MBarrier.h"

using namespace tile::sim;

using Word = uint64_t;

static void decodeMove(Statement &s) {
  Type type = s.takeType();
  std::vector<Reg> to = s.defVector();
  std::vector<Reg> from = s.nextIs(Operand::Vector)
                              ? s.useVector({Type::Bits, 8})
                              : s.useVector(type);
  size_t parts = to.size() * from.size();
  if (parts == 1) {
    s.instruction.registers = Instruction::Registers::Renames;
    return s.map([](Word a) { return a; }, to[0], from[0]);
  }
  if ((to.size() > 1 && from.size() > 1) || (parts != 2 && parts != 4) ||
      type.bits < 8 * parts)
    s.fail("cannot pack or unpack these vectors");
  Type part{Type::Bits, uint8_t(type.bits / parts)};
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Word whole = to.size() > 1 ? warp[from[0]][lane] : 0;
      if (from.size() > 1)
        for (size_t i = 0; i < parts; ++i)
          whole |= part.truncate(warp[from[i]][lane]) << i * part.bits;
      for (size_t i = 0; i < to.size(); ++i)
        warp[to[i]][lane] = whole >> i * part.bits;
    });
  };
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

static void decodeConvertAddress(Statement &s) {
  bool fromGeneric = s.take("to");
  Word window = getWindow(s.takeSpace());
  Type type = s.takeType();
  Reg d = s.def(), a = s.use(type);
  s.map([=](Word a) { return fromGeneric ? a - window : a + window; }, d, a);
}

static void decodeIsInSpace(Statement &s) {
  Space space = s.takeSpace();
  Reg p = s.def(), a = s.use(kU64);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Word address = warp[a][lane];
      Space found = getSpaceOf(address);
      bool isOwn = uint32_t(address) >> kSharedRankShift == warp.block.rank;
      warp[p][lane] = space == Space::Shared
                          ? found == Space::ClusterShared && isOwn
                          : found == space;
    });
  };
}

static void decodeMapAddress(Statement &s) {
  s.take("shared::cluster");
  Type type = s.takeType();
  Reg d = s.def(), a = s.use(type), rank = s.use(kU32);
  s.map(
      [](Word address, uint8_t rank) {
        return (address & ~Word(~kSharedOffsetMask)) | Word(rank)
                                                           << kSharedRankShift;
      },
      d, a, rank);
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

namespace {
/// The modifiers of an access by one thread.
struct Transfer {
  explicit Transfer(Statement &s);

  Span locate(Warp &warp, unsigned lane, const Address &address) const {
    unsigned size = count * type.getBytes();
    return tile::sim::locate(warp, lane, address, size, size);
  }
  Word read(const Span &span, unsigned index) const {
    return readElement(span.data + index * type.getBytes(), type.getBytes());
  }
  void write(const Span &span, unsigned index, Word value) const {
    writeElement(span.data + index * type.getBytes(), type.getBytes(), value);
  }

  Space space;
  Type type;
  unsigned count;
};
} // namespace

Transfer::Transfer(Statement &s) : space(s.takeSpace()), type(s.takeType()) {
  s.takeOrdering();
  s.ignoreCacheHint();
  s.ignore({"weak", "volatile", "ca", "cg", "cs", "lu", "cv", "wb", "wt",
            "L1::evict_normal", "L1::evict_unchanged", "L1::evict_first",
            "L1::evict_last", "L1::no_allocate", "L2::64B", "L2::128B",
            "L2::256B"});
  std::optional<unsigned> vector = s.takeOneOf({"v2", "v4", "v8"});
  count = vector ? 2 << *vector : 1;
  if (!type.getBytes() || count * type.getBytes() > kChunkBytes)
    s.failUnknown();
}

static void decodeLoad(Statement &s) {
  bool isNonCoherent = s.take("nc");
  Transfer transfer(s);
  std::vector<Reg> to = s.defVector(transfer.count);
  Address address = s.useAddress(transfer.space);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    LaneMask unrecorded = lanes;
    forEachLane(lanes, [&](unsigned lane) {
      Span span = transfer.locate(warp, lane, address);
      if (unrecorded & laneBit(lane)) {
        // Narrow reads make a chunk's history long, so lanes that read the same
        // bytes go through it together.
        LaneMask same = laneBit(lane);
        if (span.size < sizeof(uint32_t))
          forEachLane(unrecorded, [&](unsigned other) {
            if (address.get(warp, other) == address.get(warp, lane))
              same |= laneBit(other);
          });
        unrecorded &= ~same;
        Accessor accessor(
            warp, same, warp.knowledge.stamp(Channel::Plain, same), Mode::Read);
        if (isNonCoherent)
          accessor.setNonCoherent();
        accessor.touch(span);
      }
      for (unsigned i = 0; i < transfer.count; ++i) {
        Word value = transfer.read(span, i);
        warp[to[i]][lane] =
            transfer.type.isSigned() ? transfer.type.extend(value) : value;
      }
    });
  };
}

static void decodeStore(Statement &s) {
  Transfer transfer(s);
  Address address = s.useAddress(transfer.space);
  std::vector<Reg> from = s.useVector(transfer.type, transfer.count);
  if (address.space == Space::Parameter)
    s.fail("cannot write a kernel's parameter");
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Span span = transfer.locate(warp, lane, address);
      bool changesNothing = true;
      for (unsigned i = 0; i < transfer.count; ++i) {
        Word old = transfer.read(span, i);
        transfer.write(span, i, warp[from[i]][lane]);
        changesNothing &= transfer.read(span, i) == old;
      }
      Accessor(warp, lane, Mode::Write).touch(span, changesNothing);
    });
  };
}

static void decodeAsyncStore(Statement &s) {
  s.expectOneOf({"mbarrier::complete_tx::bytes"});
  Transfer transfer(s);
  Address address = s.useAddress(transfer.space);
  std::vector<Reg> from = s.useVector(transfer.type, transfer.count);
  Address barrier = s.useAddress(transfer.space);
  if (transfer.type.getBytes() < sizeof(uint32_t) ||
      (transfer.space != Space::ClusterShared &&
       transfer.space != Space::Generic))
    s.failUnknown();
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Span span = transfer.locate(warp, lane, address);
      if (!span.block)
        warp.fail(Fault::IllegalInstruction,
                  "needs an address in shared memory");
      for (unsigned i = 0; i < transfer.count; ++i)
        transfer.write(span, i, warp[from[i]][lane]);
      Delivery delivery(warp, lane, *span.block, barrier, kNoReg);
      delivery.write(span.address, span.data, span.size, /*isGeneric=*/true);
      delivery.complete();
    });
  };
}

/// `atom` and `red`. They order nothing, whatever their semantics say.
static void decodeAtomic(Statement &s) {
  Transfer transfer(s);
  Type type = transfer.type;
  s.take("noftz");
  bool compares = s.take("cas");
  std::optional<Reduction> reduction =
      compares ? Reduction::Exchange : s.takeReduction();
  if (!reduction)
    s.failUnknown();
  std::vector<Reg> results;
  if (s.instruction.name == "atom")
    results = s.defVector(transfer.count);
  Address address = s.useAddress(transfer.space);
  Reg expected = compares ? s.use(type) : kNoReg;
  std::vector<Reg> values = s.useVector(type, transfer.count);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Span span = transfer.locate(warp, lane, address);
      Accessor(warp, lane, Mode::Atomic).touch(span);
      auto flush = [&](Word bits) {
        return type.kind == Type::F32 && !span.block
                   ? flushSubnormal(bits, type)
                   : bits;
      };
      for (unsigned i = 0; i < transfer.count; ++i) {
        Word old = transfer.read(span, i), value = warp[values[i]][lane];
        if (!compares || old == type.truncate(warp[expected][lane]))
          transfer.write(
              span, i,
              flush(reduce(*reduction, type, flush(old), flush(value))));
        if (!results.empty())
          warp[results[i]][lane] = old;
      }
    });
  };
}

static void decodePrefetch(Statement &s) {
  s.ignore({"L1", "L2", "L2::evict_last", "L2::evict_normal", "tensormap"});
  s.useAddress(s.takeSpace());
}

static void decodeCreatePolicy(Statement &s) {
  s.ignore({"L2::evict_last", "L2::evict_normal", "L2::evict_first",
            "L2::evict_unchanged", "b64"});
  s.def();
  if (s.hasOperand())
    s.use(kF32);
}

void tile::sim::addMovementDecoders(DecoderTable &table) {
  table["mov"] = decodeMove;
  table["cvta"] = decodeConvertAddress;
  table["isspacep"] = decodeIsInSpace;
  table["mapa"] = decodeMapAddress;
  table["ld"] = table["ldu"] = decodeLoad;
  table["st"] = decodeStore;
  table["st.async"] = decodeAsyncStore;
  table["atom"] = table["red"] = decodeAtomic;
  table["prefetch"] = decodePrefetch;
  table["createpolicy.fractional"] = decodeCreatePolicy;
}
