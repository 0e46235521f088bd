//===- Tcgen05.cpp - Allocating, loading and storing tensor memory --------===//

#include "Tcgen05.h"

#include "MBarrier.h"

using namespace tile::sim;

unsigned tile::sim::takeBlockGroup(Statement &s) {
  unsigned blocks = s.expectOneOf({"cta_group::1", "cta_group::2"}) + 1;
  if (s.kernel.blocksPerProduct && s.kernel.blocksPerProduct != blocks)
    s.fail("has another '.cta_group' than the instructions before it");
  s.kernel.channels.insert(Channel::Mma);
  return s.kernel.blocksPerProduct = blocks;
}

//===----------------------------------------------------------------------===//
// Allocation
//===----------------------------------------------------------------------===//

static Block &getPeer(const Warp &warp) {
  return warp.cluster.blocks[warp.block.rank ^ 1];
}

/// A warp of each block of a pair takes the step, and the first may wait for
/// the second. Here it always does, so that code which relies on less hangs.
static void takeAsPair(Instruction &instruction, Reg columns) {
  instruction.run = [columns, run = instruction.run](Warp &warp,
                                                     LaneMask lanes) {
    run(warp, lanes);
    std::string step(warp.getInstruction().name);
    if (columns != kNoReg)
      step += concat(" of ", uint32_t(warp[columns][0]), " columns");
    PairLog &own = warp.block.tensorMemory.pairLog;
    const PairLog &peer = getPeer(warp).tensorMemory.pairLog;
    size_t index = own.latest[warp.indexInBlock] = own.steps.size();
    if (index < peer.steps.size() && peer.steps[index] != step)
      warp.fail(Fault::IllegalInstruction,
                concat("is a ", step, ", but its peer joins it with a ",
                       peer.steps[index]));
    own.steps.push_back(step);
  };
  auto hasJoined = [](const Warp &warp) {
    return warp.block.tensorMemory.pairLog.latest.at(warp.indexInBlock) <
           getPeer(warp).tensorMemory.pairLog.steps.size();
  };
  instruction.poll = [hasJoined, poll = instruction.poll](
                         Warp &warp, LaneMask lanes) -> LaneMask {
    if (!hasJoined(warp))
      return 0;
    return poll ? poll(warp, lanes) : lanes;
  };
  instruction.explain =
      [hasJoined, explain = instruction.explain](Warp &warp, LaneMask lanes) {
        return explain && hasJoined(warp)
                   ? explain(warp, lanes)
                   : concat("a warp of ", getPeer(warp).describe(),
                            " to do the same");
      };
}

static void decodeAllocate(Statement &s) {
  unsigned blocks = takeBlockGroup(s);
  s.takeWholeWarp();
  s.expectOneOf({"b32"});
  Address address = s.useAddress(s.takeSpace());
  Reg columns = s.use(kU32);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    warp.requireAllLanes(lanes);
    warp.block.tensorMemory.checkRequest(warp, warp.getUniform(columns, lanes));
  };
  s.instruction.poll = [=](Warp &warp, LaneMask lanes) -> LaneMask {
    std::optional<uint32_t> first =
        warp.block.tensorMemory.allocate(warp, warp[columns][0]);
    if (!first)
      return 0;
    Span span = locate(warp, 0, address, sizeof(*first), sizeof(*first));
    if (span.block != &warp.block)
      warp.fail(Fault::IllegalInstruction, "needs its block's shared memory");
    Accessor(warp, 0, Mode::Write).touch(span);
    writeElement(span.data, span.size, *first);
    return lanes;
  };
  s.instruction.explain = [=](Warp &warp, LaneMask) {
    return concat(uint32_t(warp[columns][0]), " free columns of tensor memory");
  };
  if (blocks == 2)
    takeAsPair(s.instruction, columns);
}

static void decodeFree(Statement &s) {
  unsigned blocks = takeBlockGroup(s);
  s.takeWholeWarp();
  s.expectOneOf({"b32"});
  Reg first = s.use(kU32), columns = s.use(kU32);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    warp.requireAllLanes(lanes);
    warp.block.tensorMemory.free(warp, warp.getUniform(first, lanes),
                                 warp.getUniform(columns, lanes));
    ++warp.cluster.signals;
  };
  if (blocks == 2)
    takeAsPair(s.instruction, columns);
}

static void decodeRelinquish(Statement &s) {
  unsigned blocks = takeBlockGroup(s);
  s.takeWholeWarp();
  s.instruction.run = [](Warp &warp, LaneMask lanes) {
    warp.requireAllLanes(lanes);
    warp.block.tensorMemory.relinquish();
  };
  if (blocks == 2)
    takeAsPair(s.instruction, kNoReg);
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

namespace {
class Transfer {
public:
  explicit Transfer(Statement &s);

  void operator()(Warp &warp, LaneMask lanes) const;

private:
  enum Shape : unsigned { Rows32, Bits256, Bits128, Bits64, TwoHalves };

  /// The lane and the column of a thread's register, from the address on.
  std::pair<unsigned, unsigned> place(unsigned thread, unsigned index) const;

  bool stores;
  Shape shape;
  /// 2 if a register holds the low halves of two cells.
  unsigned cellsPerRegister;
  unsigned columns;
  /// How much further on the second half of the threads starts.
  uint16_t secondHalf = 0;
  Address address;
  std::vector<Reg> registers;
};
} // namespace

Transfer::Transfer(Statement &s)
    : stores(s.instruction.name == "tcgen05.st"),
      shape(Shape(s.expectOneOf(
          {"32x32b", "16x256b", "16x128b", "16x64b", "16x32bx2"}))),
      cellsPerRegister(s.take(stores ? "unpack::16b" : "pack::16b") ? 2 : 1) {
  constexpr unsigned kMaxRegisters = 128;
  s.takeWholeWarp();
  s.expectOneOf({"b32"});
  unsigned repeats =
      1 << s.expectOneOf({"x1", "x2", "x4", "x8", "x16", "x32", "x64", "x128"});
  unsigned count = repeats * (shape == Bits256 ? 4 : shape == Bits128 ? 2 : 1);
  if (count > kMaxRegisters)
    s.fail(concat("cannot move more than ", kMaxRegisters, " registers"));
  columns = count * cellsPerRegister *
            (shape == Rows32 || shape == TwoHalves ? 1 : 2);
  if (!stores)
    registers = s.defVector(count);
  address = s.useAddress(Space::Generic);
  if (shape == TwoHalves)
    secondHalf = std::min<uint64_t>(s.useImmediate(), kTensorColumns);
  if (stores)
    registers = s.useVector(kU32, count);
  s.kernel.channels.insert(stores ? Channel::TensorStore : Channel::TensorLoad);
}

std::pair<unsigned, unsigned> Transfer::place(unsigned thread,
                                              unsigned index) const {
  unsigned group = thread / 4, member = thread % 4;
  switch (shape) {
  case Rows32:
    return {thread, index};
  case Bits256:
    return {group + 8 * (index / 2 % 2),
            8 * (index / 4) + 2 * member + index % 2};
  case Bits128:
    return {group + 8 * (index % 2), 4 * (index / 2) + member};
  case Bits64:
    return {group + 8 * (thread % 2), 2 * index + thread / 2 % 2};
  case TwoHalves:
    break;
  }
  return {thread % kTensorLaneGroup, index};
}

void Transfer::operator()(Warp &warp, LaneMask lanes) const {
  warp.requireAllLanes(lanes);
  TensorAddress first(warp.getUniform(address.base, lanes) + address.offset);
  unsigned height = shape == Rows32 ? kWarpSize : kTensorLaneGroup;
  unsigned own = warp.indexInBlock % kWarpsPerWarpgroup * kWarpSize;
  if (first.lane < own || first.lane + height > own + kWarpSize)
    warp.fail(Fault::OutOfBounds, concat("touches lanes ", first.lane, " to ",
                                         first.lane + height - 1,
                                         " of tensor memory, but reaches only ",
                                         own, " to ", own + kWarpSize - 1));
  TensorMemory &memory = warp.block.tensorMemory;
  Stamp stamp =
      warp.knowledge.stamp(stores ? Channel::TensorStore : Channel::TensorLoad);
  auto touch = [&](unsigned lane, unsigned column) {
    memory.touch(warp, lanes, stamp, stores ? Mode::Write : Mode::Read,
                 first.lane + lane, first.column + column, columns);
  };
  touch(0, 0);
  if (shape == Rows32)
    touch(kTensorLaneGroup, 0);
  else if (secondHalf)
    touch(0, secondHalf);

  for (unsigned index = 0; index < registers.size(); ++index) {
    for (unsigned thread = 0; thread < kWarpSize; ++thread) {
      auto [lane, column] = place(thread, index);
      uint32_t *cell = memory[first.lane + lane] + first.column +
                       column * cellsPerRegister +
                       (thread < kTensorLaneGroup ? 0 : secondHalf);
      uint64_t &value = warp[registers[index]][thread];
      if (!stores) {
        value =
            cellsPerRegister == 1 ? cell[0] : uint16_t(cell[0]) | cell[1] << 16;
      } else if (cellsPerRegister == 1) {
        cell[0] = value;
      } else {
        cell[0] = uint16_t(value);
        cell[1] = uint16_t(value >> 16);
      }
    }
  }
}

//===----------------------------------------------------------------------===//
// Ordering
//===----------------------------------------------------------------------===//

static void decodeWait(Statement &s) {
  s.takeWholeWarp();
  Channel channel = s.instruction.name == "tcgen05.wait::ld"
                        ? Channel::TensorLoad
                        : Channel::TensorStore;
  s.kernel.channels.insert(channel);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    warp.requireAllLanes(lanes);
    warp.knowledge.complete(channel, warp.knowledge.tick());
  };
}

static void decodeFenceBefore(Statement &s) {
  s.kernel.channels.insert(Channel::TensorLoadFenced);
  s.kernel.channels.insert(Channel::TensorStoreFenced);
  s.instruction.run = [](Warp &warp, LaneMask lanes) {
    warp.knowledge.fence(lanes, Channel::TensorLoad, Channel::TensorLoadFenced);
    warp.knowledge.fence(lanes, Channel::TensorStore,
                         Channel::TensorStoreFenced);
  };
}

static void decodeFenceAfter(Statement &s) {
  s.instruction.run = [](Warp &warp, LaneMask lanes) {
    warp.knowledge.release(lanes, warp.tensorFence, Ordering::Relaxed);
  };
}

static void decodeCommit(Statement &s) {
  takeBlockGroup(s);
  s.expectOneOf({"mbarrier::arrive::one"});
  s.expectOneOf({"b64"});
  Address barrier = s.useAddress(s.takeSpace());
  Reg multicast = useMulticast(s);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      commitProducts(warp, lane, barrier, multicast);
    });
  };
}

void tile::sim::addTcgenDecoders(DecoderTable &table) {
  table["tcgen05.alloc"] = decodeAllocate;
  table["tcgen05.dealloc"] = decodeFree;
  table["tcgen05.relinquish_alloc_permit"] = decodeRelinquish;
  table["tcgen05.ld"] = table["tcgen05.st"] = [](Statement &s) {
    s.instruction.run = Transfer(s);
  };
  table["tcgen05.wait::ld"] = table["tcgen05.wait::st"] = decodeWait;
  table["tcgen05.fence::before_thread_sync"] = decodeFenceBefore;
  table["tcgen05.fence::after_thread_sync"] = decodeFenceAfter;
  table["tcgen05.commit"] = decodeCommit;
}
