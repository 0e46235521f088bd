//===- Wgmma.cpp - Warpgroup matrix products ------------------------------===//
//
// Each warp computes its own 16 rows when it comes to the instruction. It
// counts as reading both shared operands in full, as the ISA promises no less.
//
//===----------------------------------------------------------------------===//

#include "Matrix.h"

using namespace tile::sim;

constexpr unsigned kWarpgroupRows = kWarpsPerWarpgroup * kWarpRows;

namespace {
struct SharedOperand {
  Reg descriptor = kNoReg;
  bool isTransposed = false;

  uint64_t getBits(Warp &warp) const;
  /// Touches `extent` rows, and fills in those from `first` to `end`.
  void read(Warp &warp, Stamp stamp, Type type, unsigned extent, unsigned first,
            unsigned end, Panel &panel) const;
};
} // namespace

uint64_t SharedOperand::getBits(Warp &warp) const {
  if (descriptor == kNoReg)
    return 0;
  const uint64_t *bits = warp[descriptor];
  for (unsigned lane = 1; lane < kWarpSize; ++lane)
    if (bits[lane] != bits[0])
      warp.fail(Fault::IllegalInstruction,
                "has a descriptor that differs between its lanes");
  return bits[0];
}

void SharedOperand::read(Warp &warp, Stamp stamp, Type type, unsigned extent,
                         unsigned first, unsigned end, Panel &panel) const {
  Accessor accessor(warp, kAllLanes, stamp, Mode::Read);
  MatrixDescriptor(warp, getBits(warp), MatrixDescriptor::Format::Wgmma, type,
                   isTransposed)
      .read(accessor, warp.block, extent, first, end, panel);
}

static bool hasLegalShape(const Product &product, unsigned rows) {
  unsigned step = !product.aType.isFloat() && product.columns > 32 ? 16 : 8;
  return rows == kWarpgroupRows && product.columns &&
         product.columns <= kMaxColumns && product.columns % step == 0 &&
         product.depth * product.aType.getBytes() == kDepthBytes;
}

static void beginWarpgroupInstruction(Statement &s) {
  s.takeWholeWarp();
  s.kernel.channels.insert(Channel::Wgmma);
}

static float useScale(Statement &s) {
  int64_t scale = s.useImmediate();
  if (scale != 1 && scale != -1)
    s.fail("can scale its inputs only by 1 or -1");
  return scale;
}

static void decodeProduct(Statement &s) {
  beginWarpgroupInstruction(s);
  auto [m, n, k] = s.takeShape();
  Product product{s.takeType(), s.takeType(), s.takeType(), n, k};
  product.saturates = s.take("satfinite");
  if (!product.hasLegalTypes() || !hasLegalShape(product, m))
    s.fail("has types or a shape that the hardware lacks");

  std::vector<Reg> d = s.defVector(product.countAccumulators());
  std::vector<Reg> aRegisters;
  SharedOperand a, b;
  if (s.nextIs(Operand::Vector))
    aRegisters = s.useVector(kU32, 4);
  else
    a.descriptor = s.use(kU64);
  b.descriptor = s.use(kU64);
  Condition accumulates = s.useCondition();
  if (product.aType.isFloat()) {
    product.scale = useScale(s);
    product.scale *= useScale(s);
  }
  if (product.aType.bits == 16) {
    a.isTransposed = aRegisters.empty() && s.useImmediate();
    b.isTransposed = s.useImmediate();
  }

  s.instruction.registers = Instruction::Registers::ChecksItself;
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    warp.requireAllLanes(lanes);
    warp.matchWarpgroup(a.getBits(warp), b.getBits(warp));
    uint32_t number = warp.wgmmaRegisters.issue(
        warp, product.columns + product.depth * (kMaxColumns + 1), d,
        aRegisters);
    unsigned member = warp.indexInBlock % kWarpsPerWarpgroup;
    Stamp stamp{number, laneBit(member), uint16_t(warp.indexInCluster - member),
                Channel::Wgmma};
    Panel left, right;
    unsigned row = 0;
    if (aRegisters.empty()) {
      row = member * kWarpRows;
      a.read(warp, stamp, product.aType, kWarpgroupRows, row, row + kWarpRows,
             left);
    } else {
      product.readA(warp, aRegisters, left);
    }
    b.read(warp, stamp, product.bType, product.columns, 0, product.columns,
           right);
    product.run(warp, left, row, right, d,
                accumulates.get(warp, 0) ? &d : nullptr);
  };
}

static void decodeFence(Statement &s) {
  beginWarpgroupInstruction(s);
  s.instruction.run = [](Warp &warp, LaneMask) {
    warp.matchWarpgroup();
    warp.wgmmaRegisters.fence();
  };
}

static void decodeCommit(Statement &s) {
  beginWarpgroupInstruction(s);
  s.instruction.run = [](Warp &warp, LaneMask) {
    warp.matchWarpgroup();
    warp.wgmmaGroups.commit(warp.wgmmaRegisters.countIssued());
  };
}

static void decodeWait(Statement &s) {
  beginWarpgroupInstruction(s);
  size_t pending = s.useImmediate();
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    warp.matchWarpgroup();
    uint32_t completed = warp.wgmmaGroups.getCompleted(pending);
    warp.wgmmaRegisters.complete(completed);
    warp.knowledge.complete(Channel::Wgmma, completed);
    // The lanes meet here, so one of them may release a slot for all.
    warp.knowledge.synchronize(lanes);
  };
  // The lenient mode lets it do so for the other warps too. So those must have
  // come as far as the instruction before this, and have read their operands.
  s.instruction.poll = [](Warp &warp, LaneMask lanes) {
    const WarpgroupLog &log =
        warp.block.warpgroups[warp.indexInBlock / kWarpsPerWarpgroup];
    bool isAhead = warp.warpgroupSteps > log.finished + 1;
    return isAhead && warp.grid.options.warn ? 0 : lanes;
  };
  s.instruction.explain = [](Warp &, LaneMask) {
    return "the rest of the warpgroup";
  };
}

void tile::sim::addWgmmaDecoders(DecoderTable &table) {
  table["wgmma.mma_async"] = decodeProduct;
  table["wgmma.fence"] = decodeFence;
  table["wgmma.commit_group"] = decodeCommit;
  table["wgmma.wait_group"] = decodeWait;
}
