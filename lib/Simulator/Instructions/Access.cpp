//===- Access.cpp - Loads, stores and atomics -----------------------------===//

#include "MBarrier.h"

#include <algorithm>

using namespace tile::sim;

/// Only global memory takes so many at once.
constexpr unsigned kMaxAccessBytes = 32;

namespace {
/// The modifiers of an access by one thread.
struct Transfer {
  explicit Transfer(Statement &s, Semantics fallback = {});

  std::vector<Reg> def(Statement &s) const {
    return isWide ? s.defHalves() : s.defVector(count);
  }
  std::vector<Reg> use(Statement &s) const {
    return isWide ? s.useHalves() : s.useVector(type, count);
  }
  bool isStrong() const { return semantics.scope != Scope::None; }

  Span locate(Warp &warp, unsigned lane, const Address &address) const {
    unsigned size = count * type.getBytes();
    return tile::sim::locate(warp, lane, address, size, size);
  }
  Word read(const uint8_t *data, unsigned index) const {
    return readElement(data + index * type.getBytes(), type.getBytes());
  }
  void write(uint8_t *data, unsigned index, Word value) const {
    writeElement(data + index * type.getBytes(), type.getBytes(), value);
  }
  /// The bytes that a lane's registers make.
  std::array<uint8_t, kMaxAccessBytes>
  pack(Warp &warp, unsigned lane, const std::vector<Reg> &from) const {
    std::array<uint8_t, kMaxAccessBytes> bytes;
    for (unsigned i = 0; i < count; ++i)
      write(bytes.data(), i, warp[from[i]][lane]);
    return bytes;
  }

  Space space;
  /// A `.b128`, which counts as a vector of two.
  bool isWide;
  Type type;
  unsigned count;
  Semantics semantics;
};
} // namespace

Transfer::Transfer(Statement &s, Semantics fallback)
    : space(s.takeSpace()), isWide(s.take("b128")),
      type(isWide ? kU64 : s.takeType()), semantics(s.takeSemantics(fallback)) {
  s.ignoreCacheHint();
  s.ignore({"weak",
            "mmio",
            "ca",
            "cg",
            "cs",
            "lu",
            "cv",
            "wb",
            "wt",
            "L1::evict_normal",
            "L1::evict_unchanged",
            "L1::evict_first",
            "L1::evict_last",
            "L1::no_allocate",
            "L2::evict_normal",
            "L2::evict_first",
            "L2::evict_last",
            "L2::64B",
            "L2::128B",
            "L2::256B"});
  std::optional<unsigned> vector = s.takeOneOf({"v2", "v4", "v8"});
  count = isWide ? 2 : vector ? 2 << *vector : 1;
  bool mayBeGlobal = space == Space::Global || space == Space::Generic;
  if (!type.getBytes() || (isWide && vector) ||
      count * type.getBytes() > (mayBeGlobal ? kMaxAccessBytes : kChunkBytes))
    s.failUnknown();
  s.kernel.dependsOnOrder |= isStrong() && mayBeGlobal;
}

static bool isAnyRead(const Kernel &kernel, const std::vector<Reg> &registers) {
  return std::any_of(registers.begin(), registers.end(),
                     [&](Reg reg) { return kernel.isRead[reg]; });
}

static void decodeLoad(Statement &s) {
  bool isNonCoherent = s.take("nc");
  Transfer transfer(s);
  std::vector<Reg> to = transfer.def(s);
  Address address = s.useAddress(transfer.space);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    if (transfer.isStrong()) {
      StrongAccess strong(warp, lanes, transfer.semantics);
      forEachLane(lanes, [&](unsigned lane) {
        strong.read(lane, transfer.locate(warp, lane, address),
                    isAnyRead(warp.grid.kernel, to));
      });
      strong.finish();
    }
    LaneMask unrecorded = lanes;
    forEachLane(lanes, [&](unsigned lane) {
      Span span = transfer.locate(warp, lane, address);
      if (unrecorded & laneBit(lane)) {
        // Narrow reads make a chunk's history long, and so do a grid's atomics,
        // so lanes that read the same bytes go through it together.
        LaneMask same = laneBit(lane);
        if (span.size < sizeof(uint32_t) ||
            (!span.block &&
             address.get(warp, lane) == address.get(warp, lane ^ 1)))
          forEachLane(unrecorded, [&](unsigned other) {
            if (address.get(warp, other) == address.get(warp, lane))
              same |= laneBit(other);
          });
        unrecorded &= ~same;
        Accessor accessor(
            warp, same, warp.knowledge.stamp(Channel::Plain, same), Mode::Read);
        accessor.setScope(transfer.semantics.scope);
        if (isNonCoherent)
          accessor.setNonCoherent();
        accessor.touch(span);
      }
      for (unsigned i = 0; i < transfer.count; ++i) {
        Word value = transfer.read(span.data, i);
        warp[to[i]][lane] =
            transfer.type.isSigned() ? transfer.type.extend(value) : value;
      }
    });
  };
}

static void decodeStore(Statement &s) {
  Transfer transfer(s);
  Address address = s.useAddress(transfer.space);
  std::vector<Reg> from = transfer.use(s);
  if (address.space == Space::Parameter)
    s.fail("cannot write a kernel's parameter");
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Span span = transfer.locate(warp, lane, address);
      auto bytes = transfer.pack(warp, lane, from);
      Accessor accessor(warp, lane, Mode::Write);
      accessor.setScope(transfer.semantics.scope);
      accessor.touch(span, !std::memcmp(span.data, bytes.data(), span.size));
      std::memcpy(span.data, bytes.data(), span.size);
    });
    if (!transfer.isStrong())
      return;
    StrongAccess strong(warp, lanes, transfer.semantics);
    forEachLane(lanes, [&](unsigned lane) {
      strong.write(lane, transfer.locate(warp, lane, address));
    });
  };
}

/// `st.async` and `red.async`.
static void decodeAsyncStore(Statement &s) {
  s.expectOneOf({"mbarrier::complete_tx::bytes"});
  std::optional<Reduction> reduction;
  if (s.instruction.name == "red.async" && !(reduction = s.takeReduction()))
    s.failUnknown();
  s.ignore({"relaxed", "cluster"});
  Transfer transfer(s);
  Address address = s.useAddress(transfer.space);
  std::vector<Reg> from = transfer.use(s);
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
      auto bytes = transfer.pack(warp, lane, from);
      if (reduction)
        transfer.write(bytes.data(), 0,
                       reduce(*reduction, transfer.type,
                              transfer.read(span.data, 0),
                              warp[from[0]][lane]));
      Delivery delivery(warp, lane, *span.block, barrier, kNoReg);
      delivery.write(span.address, bytes.data(), span.size, /*isGeneric=*/true,
                     reduction ? Mode::Atomic : Mode::Write);
      delivery.complete();
    });
  };
}

namespace {
/// `atom` and `red`.
struct Atomic {
  explicit Atomic(Statement &s);

  void operator()(Warp &warp, LaneMask lanes) const;
  /// Returns whether memory has changed.
  bool update(Warp &warp, unsigned lane, const Span &span) const;

  Transfer transfer;
  Reduction reduction = Reduction::Exchange;
  std::vector<Reg> results;
  Address address;
  /// Empty unless it compares.
  std::vector<Reg> expected;
  std::vector<Reg> values;
};
} // namespace

Atomic::Atomic(Statement &s) : transfer(s, {Scope::Gpu}) {
  s.take("noftz");
  bool compares = s.take("cas");
  std::optional<Reduction> named = compares ? reduction : s.takeReduction();
  if (!named)
    s.failUnknown();
  reduction = *named;
  if (s.instruction.name == "atom")
    results = transfer.def(s);
  address = s.useAddress(transfer.space);
  if (address.space == Space::Parameter)
    s.fail("cannot write a kernel's parameter");
  if (compares)
    expected = transfer.use(s);
  values = transfer.use(s);
}

bool Atomic::update(Warp &warp, unsigned lane, const Span &span) const {
  Type type = transfer.type;
  auto flush = [&](Word bits) {
    return type.kind == Type::F32 && !span.block ? flushSubnormal(bits, type)
                                                 : bits;
  };
  bool matches =
      expected.empty() ||
      !std::memcmp(span.data, transfer.pack(warp, lane, expected).data(),
                   span.size);
  bool changes = false;
  for (unsigned i = 0; i < transfer.count; ++i) {
    Word old = transfer.read(span.data, i);
    if (matches)
      transfer.write(span.data, i,
                     flush(reduce(reduction, type, flush(old),
                                  flush(warp[values[i]][lane]))));
    changes |= transfer.read(span.data, i) != old;
    if (!results.empty())
      warp[results[i]][lane] = old;
  }
  return changes;
}

void Atomic::operator()(Warp &warp, LaneMask lanes) const {
  StrongAccess strong(warp, lanes, transfer.semantics);
  bool isUsed = isAnyRead(warp.grid.kernel, results);
  std::array<Span, kWarpSize> spans;
  LaneMask changed = 0;
  forEachLane(lanes, [&](unsigned lane) {
    const Span &span = spans[lane] = transfer.locate(warp, lane, address);
    if (!results.empty())
      strong.read(lane, span, isUsed);
    changed |= LaneMask(update(warp, lane, span)) << lane;
    strong.write(lane, span);
  });
  strong.finish();
  forEachLane(lanes, [&](unsigned lane) {
    Accessor accessor(warp, lane, Mode::Atomic);
    accessor.setScope(transfer.semantics.scope);
    accessor.touch(spans[lane], !(changed & laneBit(lane)));
  });
}

void tile::sim::addAccessDecoders(DecoderTable &table) {
  table["ld"] = table["ldu"] = decodeLoad;
  table["st"] = decodeStore;
  table["st.async"] = table["red.async"] = decodeAsyncStore;
  table["atom"] =
      table["red"] = [](Statement &s) { s.instruction.run = Atomic(s); };
}
