//===- Tcgen05Mma.cpp - Products that sum in tensor memory ----------------===//

#include "Matrix.h"
#include "Tcgen05.h"

#include <algorithm>

using namespace tile::sim;

namespace {
enum class Kind { Half, Tf32, Float8, Integer8 };

/// What an instruction descriptor says.
struct Form : Product {
  Form(const Warp &warp, uint32_t bits, Kind kind, unsigned blocks);

  /// Of all the blocks together.
  unsigned rows;
  bool transposesA, transposesB;
};

class Mma {
public:
  explicit Mma(Statement &s);

  void operator()(Warp &warp, LaneMask lanes) const {
    forEachLane(lanes, [&](unsigned lane) { issue(warp, lane); });
  }

private:
  /// Sixteen rows and some columns of the result, and where they lie.
  struct Piece {
    unsigned row, column, columns, lane;
  };

  void issue(Warp &warp, unsigned lane) const;
  std::vector<Piece> cut(const Form &form) const;
  void readA(Warp &warp, unsigned lane, Block &block, const Form &form,
             const Piece &piece, Panel &panel) const;
  void accumulate(Warp &warp, unsigned lane, Block &block, const Form &form,
                  const Piece &piece, const Rows &product) const;

  unsigned blocks;
  Kind kind;
  Address d;
  std::optional<Address> aInTensorMemory;
  Reg aDescriptor = kNoReg, bDescriptor, formBits;
  /// One bit for each lane that keeps its contents.
  std::vector<Reg> disabled;
  Condition accumulates;
  float sumScale = 1;
};
} // namespace

static std::optional<Type> getInputType(Kind kind, unsigned code) {
  static constexpr std::string_view names[][3] = {
      {"f16", "bf16"}, {"", "", "tf32"}, {"e4m3", "e5m2"}, {"u8", "s8"}};
  return code < 3 ? Type::parse(names[unsigned(kind)][code]) : std::nullopt;
}

Form::Form(const Warp &warp, uint32_t bits, Kind kind, unsigned blocks) {
  BitFields fields(bits);
  auto require = [&](bool holds, std::string_view fault) {
    if (!holds)
      warp.fail(Fault::IllegalInstruction,
                concat("has the instruction descriptor ", hex(bits), ", with ",
                       fault));
  };
  static constexpr Type sums[] = {{Type::F16, 16}, kF32, kS32, {}};
  dType = sums[fields.take(4, 2)];
  aType = getInputType(kind, fields.take(7, 3)).value_or(Type());
  bType = getInputType(kind, fields.take(10, 3)).value_or(Type());
  require(hasLegalTypes(), "types that are illegal or not simulated");
  if (kind == Kind::Integer8)
    saturates = fields.take(3, 1);
  else
    scale = fields.take(13, 1) == fields.take(14, 1) ? 1 : -1;
  transposesA = fields.take(15, 1);
  transposesB = fields.take(16, 1);
  columns = fields.take(17, 6) * 8;
  rows = fields.take(24, 5) * 16;
  depth = kDepthBytes / aType.getBytes();
  require(!fields.hasRest(), "bits that are reserved or not simulated");
  require(kind != Kind::Tf32 || (!transposesA && !transposesB),
          "a transposed tf32 operand, which is not simulated");

  bool isCoarse = (kind == Kind::Integer8 && (columns > 32 || blocks > 1)) ||
                  (aType.bits == 8 && transposesB);
  require(
      (rows == 64 * blocks || rows == 128 * blocks) && columns &&
          columns <= kMaxColumns &&
          columns % ((isCoarse ? 16 : 8) * blocks) == 0,
      concat("the shape ", rows, "x", columns, ", which the hardware lacks"));
}

Mma::Mma(Statement &s)
    : blocks(takeBlockGroup(s)),
      kind(Kind(s.expectOneOf(
          {"kind::f16", "kind::tf32", "kind::f8f6f4", "kind::i8"}))),
      d(s.useAddress(Space::Generic)) {
  if (s.nextIs(Operand::Memory))
    aInTensorMemory = s.useAddress(Space::Generic);
  else
    aDescriptor = s.use(kU64);
  // It is the default.
  s.take("collector::a::discard");
  bDescriptor = s.use(kU64);
  formBits = s.use(kU32);
  if (s.nextIs(Operand::Vector))
    disabled = s.useVector(kU32, blocks * kTensorLanes / 32);
  accumulates = s.useCondition();
  if (s.hasOperand() && kind <= Kind::Tf32)
    sumScale = 1.0f / float(1 << s.useImmediate() % 16);
}

/// The pieces that each block holds.
std::vector<Mma::Piece> Mma::cut(const Form &form) const {
  unsigned rows = form.rows / blocks, half = form.columns / 2;
  std::vector<Piece> pieces;
  for (unsigned row = 0; row < rows; row += kWarpRows) {
    if (rows == kTensorLanes) {
      pieces.push_back({row, 0, form.columns, row});
    } else if (blocks == 1) {
      pieces.push_back({row, 0, form.columns, 2 * row});
    } else {
      pieces.push_back({row, 0, half, row});
      pieces.push_back({row, half, half, rows + row});
    }
  }
  return pieces;
}

void Mma::readA(Warp &warp, unsigned lane, Block &block, const Form &form,
                const Piece &piece, Panel &panel) const {
  TensorAddress a(aInTensorMemory->get(warp, lane));
  if (form.transposesA || a.lane != TensorAddress(d.get(warp, lane)).lane)
    warp.fail(Fault::IllegalInstruction,
              "needs an A in tensor memory to be K-major, and in the "
              "accumulator's lanes");
  block.tensorMemory.touch(warp, laneBit(lane),
                           warp.knowledge.stamp(Channel::Mma, laneBit(lane)),
                           Mode::Read, a.lane + piece.lane, a.column,
                           kDepthBytes / sizeof(uint32_t));
  ElementReader convert(form.aType);
  unsigned packed = 32 / form.aType.bits;
  for (unsigned row = 0; row < kWarpRows; ++row) {
    const uint32_t *cells =
        block.tensorMemory[a.lane + piece.lane + row] + a.column;
    for (unsigned k = 0; k < form.depth; ++k)
      panel[k][piece.row + row] =
          convert(cells[k / packed] >> k % packed * form.aType.bits);
  }
}

void Mma::accumulate(Warp &warp, unsigned lane, Block &block, const Form &form,
                     const Piece &piece, const Rows &product) const {
  TensorAddress first(d.get(warp, lane));
  first.lane += piece.lane;
  block.tensorMemory.touch(
      warp, laneBit(lane), warp.knowledge.stamp(Channel::Mma, laneBit(lane)),
      Mode::Write, first.lane, first.column, piece.columns);
  uint32_t kept = accumulates.get(warp, lane) ? ~uint32_t(0) : 0;
  for (unsigned row = 0; row < kWarpRows; ++row) {
    unsigned bit = block.rank % blocks * kTensorLanes + first.lane + row;
    if (!disabled.empty() && warp[disabled[bit / 32]][lane] >> bit % 32 & 1)
      continue;
    uint32_t *cells = block.tensorMemory[first.lane + row] + first.column;
    auto update = [&](auto add) {
      for (unsigned n = 0; n < piece.columns; ++n)
        cells[n] =
            add(cells[n] & kept, form.scale * product[row][piece.column + n]);
    };
    if (form.dType.kind == Type::F32) {
      update([&](uint32_t old, float value) {
        return bitCast<uint32_t>(bitCast<float>(old) * sumScale + value);
      });
    } else if (form.dType.kind == Type::F16) {
      update([&](uint32_t old, float value) {
        return encodeFloat(decodeFloat(old, form.dType) * sumScale + value,
                           form.dType);
      });
    } else {
      update([&](int32_t old, float value) {
        int64_t sum = old + int64_t(value);
        return form.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX)
                              : sum;
      });
    }
  }
}

void Mma::issue(Warp &warp, unsigned lane) const {
  Form form(warp, warp[formBits][lane], kind, blocks);
  Stamp stamp = warp.knowledge.stamp(Channel::Mma, laneBit(lane));
  warp.products.add(stamp.time, uint64_t(uint32_t(d.get(warp, lane))) << 32 |
                                    form.rows << 16 | form.columns << 2 |
                                    unsigned(kind));
  Accessor reader(warp, laneBit(lane), stamp, Mode::Read);
  auto read = [&](Reg descriptor, Type type, bool isTransposed, Block &block,
                  unsigned extent, Panel &panel, unsigned shift) {
    MatrixDescriptor(warp, warp[descriptor][lane],
                     MatrixDescriptor::Format::Tcgen05, type, isTransposed)
        .read(reader, block, extent, 0, extent, panel, shift);
  };
  auto getBlock = [&](unsigned member) -> Block & {
    return warp.cluster.blocks[warp.block.rank / blocks * blocks + member];
  };

  // Each block of a pair has half of B, and the rows of A for its own result.
  Panel a, b;
  unsigned share = form.columns / blocks;
  for (unsigned member = 0; member < blocks; ++member)
    read(bDescriptor, form.bType, form.transposesB, getBlock(member), share, b,
         member * share);
  for (unsigned member = 0; member < blocks; ++member) {
    Block &block = getBlock(member);
    if (!aInTensorMemory)
      read(aDescriptor, form.aType, form.transposesA, block, form.rows / blocks,
           a, 0);
    for (const Piece &piece : cut(form)) {
      if (aInTensorMemory)
        readA(warp, lane, block, form, piece, a);
      Rows product;
      multiply(product, a, piece.row, b, form.columns, form.depth);
      accumulate(warp, lane, block, form, piece, product);
    }
  }
  warp.knowledge.tick();
}

void tile::sim::addTcgenProductDecoders(DecoderTable &table) {
  table["tcgen05.mma"] = [](Statement &s) { s.instruction.run = Mma(s); };
}
