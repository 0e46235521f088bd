//===- TensorMemory.cpp - Gemms that sum in tensor memory -----------------===//

#include "TensorMemory.h"

#include "Descriptors.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Planning/TensorMemory.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tiles;

static NVVM::CTAGroupKind getGroup(const ThreadBlock &cta) {
  return cta.getKernel().getPairs() ? NVVM::CTAGroupKind::CTA_2
                                    : NVVM::CTAGroupKind::CTA_1;
}

static Value getPointer(Emitter &e, Value address) {
  return LLVM::IntToPtrOp::create(
      e, getPointerType(e, NVVM::NVVMMemorySpace::Tensor), address);
}

//===----------------------------------------------------------------------===//
// Tiles
//===----------------------------------------------------------------------===//

namespace {
/// A tile in tensor memory; see Planning/TensorMemory.h.
struct Placed : TensorShape {
  /// The address of the 16 rows from `row` on, or of an instruction's, from
  /// `column` of the sum on. An A lies wholly beside each part of its sum.
  Value locate(Emitter &e, Value row, Value column) const {
    Value lane = e.rem(row, kTensorLanes);
    if (rows % kTensorLanes) {
      Value half = fold ? e.div(column, fold) : e.div(lane, kWgmmaRows);
      lane =
          e.add(e.mul(e.rem(row, kWgmmaRows), 2), e.mul(half, kWgmmaWarpRows));
    }
    Value start = e.add(e.add(address, e.shiftLeft(lane, kTensorLaneShift)),
                        e.mul(e.div(row, kTensorLanes), pitch));
    return isSum ? e.add(start, fold ? e.rem(column, fold) : column) : start;
  }

  Placed placeOperand(Value at, int64_t depthBytes) const {
    return {ofOperand(depthBytes), at, /*isSum=*/false};
  }

  Value address;
  bool isSum = true;
};

/// One `tcgen05.ld` or `tcgen05.st` of a warp.
struct Transfer {
  Value pointer;
  /// The thread's element that each register starts with.
  SmallVector<size_t> elements;
};
} // namespace

static Placed placeSum(const Site &site, Value address,
                       ArrayRef<int64_t> shape) {
  return {TensorShape::ofSum(shape, site.cta.getKernel().getTeamThreads()),
          address};
}

/// The slots of a ring start at `address`.
static Placed placeSlot(const Site &site, Value address, Value slot,
                        ArrayRef<int64_t> shape) {
  Placed sum = placeSum(site, address, shape);
  sum.address = site.e.add(address, site.e.mul(slot, sum.countColumns()));
  return sum;
}

/// Which of the warpgroups that lie side by side this is, and how many there
/// are.
static std::pair<Value, int64_t> getPlaceAcross(const Site &site,
                                                int64_t rows) {
  int64_t warpgroups = site.role.threads / kWarpgroupThreads;
  int64_t down = std::gcd(warpgroups, rows / kWgmmaRows);
  return {site.e.div(site.role.warp, kWarpgroupWarps * down),
          warpgroups / down};
}

/// A sum moves in the shape 16x256b, and an A in 16x128b. These give each
/// thread what `mma.sync` would.
static SmallVector<Transfer> planTransfers(const Site &site, const Placed &tile,
                                           const Share &share,
                                           int64_t perCell) {
  constexpr int64_t kMostRegisters = 32, kHalfRows = kWgmmaWarpRows / 2;
  Emitter &e = site.e;
  int64_t run = tile.isSum ? 2 : 1, step = kQuadLanes * run * perCell;
  int64_t steps =
      share.layout.getOffsets(1, share.shape[1]).size() * kQuadLanes / step;
  Value firstThread = e.mul(site.role.warp, kWarpThreads);
  Value firstRow = share.getBase(e, firstThread, 0);
  auto [place, across] = getPlaceAcross(site, tile.rows);
  Value firstColumn = tile.isSum ? share.getBase(e, firstThread, 1)
                                 : e.mul(place, 2 * tile.fold / across);
  SmallVector<Transfer> transfers;
  for (int64_t row : share.layout.getOffsets(0, share.shape[0])) {
    if (row % kWgmmaWarpRows)
      continue;
    Value start = tile.locate(e, e.add(firstRow, row), firstColumn);
    for (int64_t done = 0; done < steps;) {
      int64_t end = done + llvm::bit_floor<uint64_t>(std::min(
                               steps - done, kMostRegisters / 2 / run));
      Transfer transfer{getPointer(e, e.add(start, done * kQuadLanes * run)),
                        {}};
      for (; done < end; ++done)
        for (int64_t m : {row, row + kHalfRows})
          for (int64_t i = 0; i < run; ++i)
            transfer.elements.push_back(share.find({m, done * step + i}));
      transfers.push_back(transfer);
    }
  }
  return transfers;
}

static Type getCellType(Builder &builder, Type element) {
  return element.isInteger() ? Type(builder.getI32Type())
                             : builder.getF32Type();
}

/// An f16 sum has 32 bits there.
static Values loadSum(const Site &site, const Placed &sum,
                      RankedTensorType type) {
  Emitter &e = site.e;
  Share share(type);
  Type element = type.getElementType();
  Values values(share.elements.size());
  for (const Transfer &transfer :
       planTransfers(site, sum, share, /*perCell=*/1)) {
    Value words = NVVM::Tcgen05LdOp::create(
        e, VectorType::get(transfer.elements.size(), e.getI32Type()),
        /*pack=*/false, NVVM::Tcgen05LdStShape::SHAPE_16X256B, transfer.pointer,
        Value());
    for (auto [position, index] : llvm::enumerate(transfer.elements))
      values[index] = vector::ExtractOp::create(e, words, position);
  }
  NVVM::Tcgen05WaitOp::create(e, NVVM::Tcgen05WaitKind::LOAD);
  for (Value &value : values) {
    value = e.createOrFold<arith::BitcastOp>(getCellType(e, element), value);
    if (element.isF16())
      value = arith::TruncFOp::create(e, element, value);
  }
  return values;
}

static void store(const Site &site, const Placed &tile, Type type,
                  ArrayRef<Value> values) {
  bool isSum = tile.isSum;
  Emitter &e = site.e;
  Share share(type);
  int64_t perCell = isSum ? 1 : kRegisterBytes / getElementBytes(type);
  Values cells(values);
  if (isSum && getElementTypeOrSelf(type).isF16())
    for (Value &cell : cells)
      cell = arith::ExtFOp::create(e, e.getF32Type(), cell);
  cells = packWords(e, cells);
  // Warpgroups that lie side by side hold the same A, and one stores each copy.
  auto [place, across] = getPlaceAcross(site, tile.rows);
  int64_t sharers = isSum ? 1 : across / (tile.fold ? 2 : 1);
  e.when(sharers == 1 ? e.i1(true) : e.eq(e.rem(place, sharers), 0), [&] {
    for (const Transfer &transfer : planTransfers(site, tile, share, perCell)) {
      Values words = llvm::map_to_vector(transfer.elements, [&](size_t index) {
        return cells[index / perCell];
      });
      Value vector = vector::FromElementsOp::create(
          e, VectorType::get(words.size(), e.getI32Type()), words);
      NVVM::Tcgen05StOp::create(e, /*unpack=*/false,
                                isSum ? NVVM::Tcgen05LdStShape::SHAPE_16X256B
                                      : NVVM::Tcgen05LdStShape::SHAPE_16X128B,
                                transfer.pointer, vector, Value());
    }
  });
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

/// The instruction descriptor's number for an operand's type.
static int64_t getTypeCode(Type element) {
  if (element.isF32())
    return 2;
  return element.isBF16() || element.isInteger() ||
         isa<Float8E5M2Type>(element);
}

static NVVM::Tcgen05MMAKind getKind(Type element) {
  using Kind = NVVM::Tcgen05MMAKind;
  return element.isInteger()   ? Kind::I8
         : element.isFloat(8)  ? Kind::F8F6F4
         : element.isFloat(16) ? Kind::F16
                               : Kind::TF32;
}

namespace {
/// The operands of a gemm, for the thread that issues it.
struct Product {
  void issue(const Site &site) const;

  Value a, b;
  bool transposesA, transposesB;
  Placed sum;
  /// Where an A from registers has been stored.
  Value aAddress;
  Value adds;
};
} // namespace

void Product::issue(const Site &site) const {
  Emitter &e = site.e;
  auto aType = cast<ShapedType>(a.getType()),
       bType = cast<ShapedType>(b.getType());
  int64_t blocks = site.cta.getKernel().getPairs() ? 2 : 1;
  int64_t rows = aType.getDimSize(transposesA),
          depth = bType.getDimSize(transposesB),
          columns = bType.getDimSize(!transposesB) * blocks;
  int64_t height = rows % kTensorLanes ? kWgmmaRows : kTensorLanes;
  Type element = bType.getElementType();
  int64_t bytes = getElementBytes(element);
  Descriptors right(site, {b, transposesB, columns}, e.i32(0));
  std::optional<Descriptors> left;
  if (!aAddress)
    left.emplace(site, SharedOperand::getA(a, transposesA), e.i32(0));

  constexpr int64_t kSumShift = 4, kAShift = 7, kBShift = 10, kAMajorShift = 15,
                    kBMajorShift = 16, kColumnsShift = 17, kRowsShift = 24;
  int64_t form = (element.isInteger() ? 2 : 1) << kSumShift |
                 getTypeCode(aType.getElementType()) << kAShift |
                 getTypeCode(element) << kBShift |
                 (left && left->isTransposed()) << kAMajorShift |
                 right.isTransposed() << kBMajorShift |
                 height * blocks / kWgmmaWarpRows << kRowsShift;
  for (int64_t row = 0; row < rows; row += height) {
    for (int64_t column = 0, width; column < columns; column += width) {
      int64_t end = column < sum.fold ? sum.fold : columns;
      width = fitColumns(std::min(end - column, kWgmmaMaxColumns), element);
      // CuTe allows these no odd multiple of 8 above 8, though the ISA does.
      if ((aAddress || element.isInteger()) && width > 2 * kWgmmaColumnStep)
        width = llvm::alignDown(width, 2 * kWgmmaColumnStep);
      auto locate = [&](const Placed &tile, int64_t further) {
        return getPointer(
            e, e.add(tile.locate(e, e.i32(row), e.i32(column)), further));
      };
      Value target = locate(sum, 0);
      for (int64_t k = 0; k < depth; k += kWgmmaDepthBytes / bytes) {
        Value source = left ? left->get(row, k)
                            : locate(sum.placeOperand(aAddress, depth * bytes),
                                     k * bytes / kRegisterBytes);
        Value other = right.get(column, k);
        Value descriptor =
            e.i32(form | width / kWgmmaColumnStep << kColumnsShift);
        NVVM::Tcgen05MMAOp::create(e, getKind(element), getGroup(site.cta),
                                   NVVM::Tcgen05MMACollectorOp::DISCARD,
                                   /*aShift=*/false, target, source, other,
                                   descriptor, k ? e.i1(true) : adds, Value(),
                                   Value());
      }
    }
  }
}

void TensorMemory::commit(Emitter &e, const ThreadBlock &cta,
                          Value barrierOffset, Value blocks) {
  Value barrier = cta.getSharedPointer(e, barrierOffset);
  NVVM::Tcgen05CommitOp::create(
      e, barrier, blocks ? e.convert(blocks, e.getI16Type()) : Value(),
      getGroup(cta));
}

void TensorMemory::fenceBeforeSignal(Emitter &e) {
  NVVM::Tcgen05FenceOp::create(e, NVVM::Tcgen05FenceKind::BEFORE_THREAD_SYNC);
}

void TensorMemory::fenceAfterWait(Emitter &e) {
  NVVM::Tcgen05FenceOp::create(e, NVVM::Tcgen05FenceKind::AFTER_THREAD_SYNC);
}

//===----------------------------------------------------------------------===//
// The allocation
//===----------------------------------------------------------------------===//

/// The word that holds the allocation's address. The teams' barriers lie before
/// it.
static int64_t getWordOffset(KernelOp kernel) {
  return static_cast<int64_t>(kernel.getSharedBytes()) -
         (kernel.getParts() ? kMeetingBytes : 0) - kMbarrierBytes;
}

static Value getColumns(Emitter &e, const ThreadBlock &cta) {
  return e.i32(static_cast<int64_t>(*cta.getKernel().getTensorColumns()));
}

void TensorMemory::allocate(Emitter &e, const ThreadBlock &cta) {
  if (cta.getKernel().getPairs())
    ThreadBlock::syncCluster(e);
  e.when(e.eq(cta.getWarp(), 0), [&] {
    Value word = cta.getSharedPointer(e, e.i32(getWordOffset(cta.getKernel())));
    NVVM::Tcgen05AllocOp::create(e, word, getColumns(e, cta), getGroup(cta));
    NVVM::Tcgen05RelinquishAllocPermitOp::create(e, getGroup(cta));
  });
}

void TensorMemory::initialize(Emitter &e, const ThreadBlock &cta) {
  KernelOp kernel = cta.getKernel();
  if (!containsOp<AsyncGemmOp>(kernel))
    return;
  for (int64_t number = 1; number <= kRunningGemms * kernel.getTeamCount();
       ++number) {
    Value barrier = cta.getSharedPointer(
        e, e.i32(getWordOffset(kernel) - number * kMbarrierBytes));
    NVVM::MBarrierInitOp::create(e, barrier, e.i32(1), Value());
  }
}

/// Whether each cell of such tiles belongs to one warp, wherever they lie.
static bool keepsToOwnLanes(AsyncGemmOp gemm, int64_t threads) {
  TensorShape sum =
      TensorShape::ofSum(gemm.getType().getTile().getShape(), threads);
  return threads == kWarpgroupThreads ||
         (threads == 2 * kWarpgroupThreads &&
          (sum.fold || sum.rows % kTensorLanes == 0));
}

TensorMemory::TensorMemory(const ThreadBlock &cta) : cta(cta) {
  KernelOp kernel = cta.getKernel();
  Emitter start = cta.atStart();
  issued = start.declare(start.i32(0));
  running = start.declare(start.i32(0));
  for (AsyncGemmOp gemm : collectOps<AsyncGemmOp>(kernel))
    sharesCells |= !keepsToOwnLanes(gemm, kernel.getTeamThreads());

  Emitter e(*kernel.getOps<NVVM::Barrier0Op>().begin());
  e.setInsertionPointAfter(&*e.getInsertionPoint());
  Value word = cta.getSharedPointer(e, e.i32(getWordOffset(kernel)));
  allocation =
      ThreadBlock::makeUniform(e, loadShared(e, word, kRegisterBytes)[0]);
  base = e.add(allocation, e.mul(cta.getTeam(e), getTeamPitch(kernel)));
  free();
}

void TensorMemory::free() const {
  KernelOp kernel = cta.getKernel();
  Emitter e(kernel);
  e.setInsertionPointToEnd(&getConsumerBlock(kernel));
  fenceBeforeSignal(e);
  if (kernel.getPairs()) {
    ThreadBlock::syncCluster(e);
  } else {
    Value id = e.i32(0);
    NVVM::BarrierOp::create(e, Type(), id, e.i32(kernel.getConsumerThreads()),
                            nullptr, Value());
  }
  e.when(e.eq(cta.getWarp(), 0), [&] {
    fenceAfterWait(e);
    Value address = getPointer(e, allocation);
    NVVM::Tcgen05DeallocOp::create(e, address, getColumns(e, cta),
                                   getGroup(cta));
  });
}

//===----------------------------------------------------------------------===//
// Rings of sums
//===----------------------------------------------------------------------===//

void TensorMemory::lower(const Site &site, IssueGemmOp op) const {
  Emitter &e = site.e;
  int64_t blocks = cta.getKernel().getPairs() ? 2 : 1;
  Placed sum =
      placeSlot(site, e.add(base, op.getColumnAttr().getInt()), op.getSlot(),
                {op.getA().getType().getDimSize(op.getTransposeA()),
                 op.getB().getType().getDimSize(!op.getTransposeB()) * blocks});
  Product{op.getA(), op.getB(), op.getTransposeA(), op.getTransposeB(),
          sum,       nullptr,   op.getAdds()}
      .issue(site);
}

Values TensorMemory::lower(const Site &site, FetchSumOp op) const {
  Emitter &e = site.e;
  RankedTensorType type = op.getType();
  Values values =
      loadSum(site,
              placeSlot(site, e.add(base, op.getColumnAttr().getInt()),
                        op.getSlot(), type.getShape()),
              type);
  Value zero =
      arith::ConstantOp::create(e, e.getZeroAttr(type.getElementType()));
  for (Value &value : values)
    value = e.select(op.getFilled(), value, zero);
  return values;
}

//===----------------------------------------------------------------------===//
// Futures
//===----------------------------------------------------------------------===//

Value TensorMemory::getBarrier(Emitter &e, Value number) const {
  Value index =
      e.add(e.mul(cta.getTeam(e), kRunningGemms), e.rem(number, kRunningGemms));
  return e.sub(e.i32(getWordOffset(cta.getKernel()) - kMbarrierBytes),
               e.mul(index, kMbarrierBytes));
}

void TensorMemory::awaitAllBut(Emitter &e, int64_t pending) const {
  Value count = e.read(running), end = e.read(issued);
  e.loop(e.i32(0), e.sub(count, pending), 1, [&](Value index) {
    Value number = e.add(e.sub(end, count), index);
    Value barrier = cta.getSharedPointer(e, getBarrier(e, number));
    Value parity = e.rem(e.div(number, kRunningGemms), 2);
    ThreadBlock::waitForPhase(e, barrier, parity, NVVM::MemScopeKind::CTA);
  });
  e.write(running, e.min(count, pending));
}

Values TensorMemory::lower(const Site &site, AsyncGemmOp op) const {
  Emitter &e = site.e;
  RankedTensorType type = op.getType().getTile();
  bool isSerial = cta.getKernel().getSerialGemms();
  Value acc = op.getAcc();
  bool storesSum = acc && (isSerial || !isa<FutureType>(acc.getType()));
  Value address =
      op.getColumn() ? e.add(base, op.getColumnAttr().getInt()) : site[acc][0];
  Product product{op.getA(),
                  op.getB(),
                  op.getTransposeA(),
                  op.getTransposeB(),
                  placeSum(site, address, type.getShape()),
                  nullptr,
                  e.i1(static_cast<bool>(acc))};
  if (op.getAColumn())
    product.aAddress = e.add(base, op.getAColumnAttr().getInt());

  auto meet = [&] {
    fenceBeforeSignal(e);
    cta.sync(e, site.role);
  };
  if (storesSum || product.aAddress) {
    if (sharesCells) {
      meet();
      fenceAfterWait(e);
    }
    if (storesSum)
      store(site, product.sum, type, site[acc]);
    if (auto a = dyn_cast<RankedTensorType>(op.getA().getType()))
      store(site,
            product.sum.placeOperand(product.aAddress,
                                     a.getDimSize(1) * getElementBytes(a)),
            a, site[op.getA()]);
    NVVM::Tcgen05WaitOp::create(e, NVVM::Tcgen05WaitKind::STORE);
  }
  // All threads must have seen the last phase of the barrier that this one
  // takes.
  awaitAllBut(e, kRunningGemms - 1);
  meet();
  Value number = e.read(issued);
  cta.asLeader(e, site.role, [&] {
    fenceAfterWait(e);
    product.issue(site);
    commit(e, cta, getBarrier(e, number), Value());
  });
  e.write(issued, e.add(number, 1));
  e.write(running, e.add(e.read(running), 1));
  if (!isSerial)
    return {address};
  awaitAllBut(e, 0);
  fenceAfterWait(e);
  return loadSum(site, product.sum, type);
}

SmallVector<Values> TensorMemory::lower(const Site &site, AwaitOp op) const {
  SmallVector<Values> results;
  bool isSerial = cta.getKernel().getSerialGemms();
  if (!isSerial) {
    awaitAllBut(site.e, op.getPendingAttr().getInt());
    fenceAfterWait(site.e);
  }
  for (Value future : op.getFutures()) {
    RankedTensorType type = cast<FutureType>(future.getType()).getTile();
    results.push_back(
        isSerial
            ? Values(site[future])
            : loadSum(site, placeSum(site, site[future][0], type.getShape()),
                      type));
  }
  return results;
}
