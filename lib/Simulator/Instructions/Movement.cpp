//===- Movement.cpp - Moves and addresses ---------------------------------===//

#include "Statement.h"

using namespace tile::sim;

static void decodeWideMove(Statement &s) {
  std::vector<Reg> to =
      s.nextIs(Operand::Vector) ? s.defVector(2) : s.defHalves();
  std::vector<Reg> from =
      s.nextIs(Operand::Vector) ? s.useVector(kU64, 2) : s.useHalves();
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      for (size_t i = 0; i < to.size(); ++i)
        warp[to[i]][lane] = warp[from[i]][lane];
    });
  };
}

static void decodeMove(Statement &s) {
  if (s.take("b128"))
    return decodeWideMove(s);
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
  table["getctarank"] = [](Statement &s) {
    s.take("shared::cluster");
    Type type = s.takeType();
    Reg d = s.def(), a = s.use(type);
    s.map([](uint32_t address) { return address >> kSharedRankShift; }, d, a);
  };
  table["prefetch"] = table["prefetchu"] = decodePrefetch;
  table["createpolicy.fractional"] = decodeCreatePolicy;
}
