//===- Gemms.cpp - Gemms as wgmma instructions ----------------------------===//

#include "Descriptors.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/Planning/Registers.h"

using namespace mlir;
using namespace mlir::tiles;

static NVVM::WGMMATypes getWgmmaType(Type type) {
  using Types = NVVM::WGMMATypes;
  if (type.isInteger())
    return type.isInteger(8) ? Types::s8 : Types::s32;
  if (type.isFloat(8))
    return isa<Float8E5M2Type>(type) ? Types::e5m2 : Types::e4m3;
  if (type.isFloat(16))
    return type.isBF16() ? Types::bf16 : Types::f16;
  return Types::tf32;
}

/// LLVM's coalescer takes quadratic time over the wgmmas in a row that share
/// their registers, and in the end leaves copies between them.
constexpr int64_t kMaxChainLength = 64;

/// Replaces registers by copies that ptxas does not see through. Each has its
/// own unused operand, so that it does not merge them either.
static void copyOpaquely(Emitter &e, MutableArrayRef<Value> words) {
  for (auto [index, word] : llvm::enumerate(words))
    word = emitInlinePtx(
        e, llvm::formatv("prmt.b32 $0, $1, {0}, 0x3210;", index).str(),
        word.getType(), word)[0];
}

namespace {
class GemmLowering {
public:
  GemmLowering(const Site &site, AsyncGemmOp op)
      : site(site), e(site.e), op(op), type(op.getType().getTile()),
        grid(WarpgroupGrid::get(type.getShape(), getThreadLayout(type))),
        share(type), perRegister(kRegisterBytes / getElementBytes(type)) {}

  Values run(ArrayRef<Value> spent) {
    Value warpgroup = e.div(site.role.warp, kWarpgroupWarps);
    Descriptors b(site,
                  SharedOperand::getB(op.getB(), op.getTransposeB(), grid),
                  grid.across > 1 ? e.div(warpgroup, grid.down) : e.i32(0));
    std::optional<Descriptors> a;
    if (isa<SharedType>(op.getA().getType()))
      a.emplace(site, SharedOperand::getA(op.getA(), op.getTransposeA()),
                e.rem(warpgroup, grid.down));
    else
      aRegisters = getRegistersOfA();
    if (isCrowded())
      alwaysExplain(op, Topic::Gemms,
                    "waits after each step of K: A and the sum leave too few "
                    "registers; use smaller tiles, or more threads");
    int64_t length =
        op.getAcc() ? site.chainLengths.lookup(site[op.getAcc()].front()) : 0;
    Values acc = spent.empty() ? getAccumulator() : Values(spent);
    SmallVector<Part> parts = getParts();
    if (op.getStaggered()) {
      for (const Part &part : parts) {
        finishJustBefore(part, acc);
        issue(part, acc, a, b);
      }
    } else {
      // Nothing else tells LLVM that the fence, and later the wait, concern
      // these registers.
      if (op.getAcc() && !isa<FutureType>(op.getAcc().getType()))
        acc = pin(e, acc);
      if (length >= kMaxChainLength) {
        moveToNewRegisters(acc);
        length = 0;
      }
      issue(parts, acc, a, b);
    }
    NVVM::WgmmaGroupSyncAlignedOp::create(e);
    holdA();
    site.chainLengths[acc.front()] = length + getDepth() / getDepthStep();
    return acc;
  }

private:
  /// What one instruction adds to.
  struct Part {
    int64_t row, column, columns;
    /// Its registers, in its own order.
    SmallVector<size_t> fragment;
  };

  SmallVector<Part> getParts() {
    SmallVector<Part> parts;
    for (int64_t row = 0; row < type.getDimSize(0);
         row += kWgmmaRows * grid.down) {
      for (int64_t column = 0, columns; column < grid.columns;
           column += columns) {
        columns = chooseColumns(grid.columns - column);
        parts.push_back(
            {row, column, columns, getFragment(row, column, columns)});
      }
    }
    return parts;
  }

  void issue(ArrayRef<Part> parts, Values &acc,
             const std::optional<Descriptors> &a, const Descriptors &b) {
    bool isStepwise = isCrowded();
    for (int64_t k = 0; k < getDepth(); k += getDepthStep()) {
      if (isStepwise)
        isolateStep(k);
      if (isStepwise || k == 0)
        NVVM::WgmmaFenceAlignedOp::create(e);
      for (const auto &[row, column, columns, fragment] : parts) {
        Values sum = llvm::map_to_vector(
            fragment, [&](size_t index) { return acc[index]; });
        bool accumulate = k > 0 || op.getAcc();
        sum = a ? fromShared(sum, *a, b, row, column, columns, k, accumulate)
                : fromRegisters(sum, b, row, column, columns, k, accumulate);
        for (auto [index, value] : llvm::zip(fragment, sum))
          acc[index] = value;
      }
    }
  }

  /// ptxas spills no operand of a wgmma, and gives up if those leave it too
  /// little.
  bool isCrowded() {
    return !aRegisters.empty() && getDepth() > getDepthStep() &&
           getRegisterCount(type) + getRegisterCount(op.getA().getType()) +
                   kScalarRegisters >
               RegisterBudget::get(site.cta.getKernel()).consumer;
  }

  /// Ends the step before, and gives this one a copy of its part of A, so that
  /// the rest of A may be spilled.
  void isolateStep(int64_t k) {
    if (k > 0) {
      NVVM::WgmmaGroupSyncAlignedOp::create(e);
      NVVM::WgmmaWaitGroupSyncOp::create(e, 0);
    }
    for (int64_t row = 0; row < type.getDimSize(0);
         row += kWgmmaRows * grid.down)
      for (size_t index : getFragmentOfA(row, k))
        copyOpaquely(e, aRegisters[index]);
  }

  /// LLVM takes A to be dead once the instructions are issued, and might put
  /// another value in its registers. So an empty one uses it after the wait.
  void holdA() {
    AwaitOp end = aRegisters.empty() ? nullptr : findEnd(op);
    if (!end)
      return;
    OpBuilder::InsertionGuard guard(e);
    e.setInsertionPointAfter(end);
    emitInlinePtx(e, "", {}, aRegisters);
  }

  /// Repeats here the ops that make a part's registers. The originals die.
  void finishJustBefore(const Part &part, Values &acc) {
    Values sum = llvm::map_to_vector(part.fragment, [&](size_t index) {
      Operation *last = acc[index].getDefiningOp();
      return last && last->getNumResults() == 1 && !last->getNumRegions() &&
                     isPure(last)
                 ? e.clone(*last)->getResult(0)
                 : acc[index];
    });
    for (auto [index, value] : llvm::zip(part.fragment, pin(e, sum)))
      acc[index] = value;
  }

  int64_t getDepth() {
    return op.getB().getType().getDimSize(op.getTransposeB() ? 1 : 0);
  }
  int64_t getDepthStep() {
    return kWgmmaDepthBytes / getElementBytes(op.getB().getType());
  }
  NVVM::WGMMATypes getType(Value operand) {
    return getWgmmaType(getElementTypeOrSelf(operand));
  }
  NVVM::WGMMATypes getSumType() {
    return type.getElementType().isF32() ? NVVM::WGMMATypes::f32
                                         : getWgmmaType(type.getElementType());
  }

  Values getAccumulator() {
    if (!op.getAcc())
      return Values(share.elements.size() / perRegister,
                    LLVM::UndefOp::create(e, perRegister > 1
                                                 ? e.getI32Type()
                                                 : type.getElementType()));
    ArrayRef<Value> values = site[op.getAcc()];
    if (isa<FutureType>(op.getAcc().getType()))
      return Values(values);
    Values registers = perRegister > 1 ? packWords(e, values) : Values(values);
    // ptxas would copy a repeated value after the fence, and so wait for
    // earlier gemms.
    if (op.getCopyAcc() ||
        (llvm::count(values, values.front()) > 1 && followsRunningGemm()))
      copyOpaquely(e, registers);
    return registers;
  }

  bool followsRunningGemm() const {
    for (Operation *before = op->getPrevNode(); before;
         before = before->getPrevNode()) {
      if (auto wait = dyn_cast<NVVM::WgmmaWaitGroupSyncOp>(before))
        return wait.getGroup() > 0;
      if (isa<NVVM::WgmmaGroupSyncAlignedOp>(before))
        return true;
    }
    return false;
  }

  Values getRegistersOfA() {
    Values words = packWords(e, site[op.getA()]);
    // The copy depends on the trip, so that nothing hoists it.
    Value trip;
    if (op.getCopyA())
      for (auto loop = op->getParentOfType<scf::ForOp>(); loop;
           loop = loop->getParentOfType<scf::ForOp>()) {
        Value index = e.toI32(loop.getInductionVar());
        trip = trip ? e.add(trip, index) : index;
      }
    if (op.getCopyA() && op->getParentOfType<scf::WhileOp>()) {
      Emitter start = site.cta.atStart();
      Value count = start.declare(start.i32(0));
      trip = e.add(e.read(count), 1);
      e.write(count, trip);
    }
    if (trip)
      for (Value &word : words)
        word = emitInlinePtx(e, "prmt.b32 $0, $1, $2, 0x3210;", word.getType(),
                             {word, trip})[0];
    return pin(e, words);
  }

  void moveToNewRegisters(Values &acc) {
    NVVM::WgmmaWaitGroupSyncOp::create(e, 0);
    for (auto [word, finished] : llvm::zip(acc, pin(e, acc)))
      word =
          emitInlinePtx(e, "mov.b32 $0, $1;", finished.getType(), finished)[0];
  }

  /// The width of the next instruction, when `left` columns remain.
  int64_t chooseColumns(int64_t left) {
    // ptxas checks an instruction against the registers that a thread starts
    // with, whatever `setmaxnreg` adds.
    int64_t room =
        RegisterBudget::get(site.cta.getKernel()).entry - kScalarRegisters;
    int64_t fitting = llvm::alignDown(2 * room * perRegister, kWgmmaRows);
    int64_t columns =
        std::min({left, fitting,
                  op.getStaggered() ? kWgmmaFastColumns : kWgmmaMaxColumns});
    return fitColumns(columns, type.getElementType());
  }

  SmallVector<size_t> getFragment(int64_t row, int64_t column,
                                  int64_t columns) const {
    SmallVector<size_t> fragment;
    for (int64_t n = column; n < column + columns; n += kWgmmaColumnStep)
      for (int64_t m : {row, row + kWgmmaWarpRows / 2})
        for (int64_t i = 0; i < 2; i += perRegister)
          fragment.push_back(share.find({m, n + i}) / perRegister);
    return fragment;
  }

  SmallVector<size_t> getFragmentOfA(int64_t row, int64_t k) {
    Share operand(op.getA().getType());
    int64_t bytes = getElementBytes(op.getA().getType());
    SmallVector<size_t> fragment;
    for (int64_t half : {k, k + getDepthStep() / 2})
      for (int64_t m : {row, row + kWgmmaWarpRows / 2})
        fragment.push_back(operand.find({m, half}) * bytes / kRegisterBytes);
    return fragment;
  }

  Values fromShared(ArrayRef<Value> sum, const Descriptors &a,
                    const Descriptors &b, int64_t row, int64_t column,
                    int64_t columns, int64_t k, bool accumulate) {
    using NVVM::MMALayout;
    Value aDescriptor = a.get(row, k), bDescriptor = b.get(column, k),
          packed = packStruct(e, sum);
    return unpackStruct(
        e,
        NVVM::WgmmaMmaAsyncOp::create(
            e, packed.getType(), packed, aDescriptor, bDescriptor,
            NVVM::MMAShapeAttr::get(e.getContext(), kWgmmaRows, columns,
                                    getDepthStep()),
            getType(op.getA()), getType(op.getB()), getSumType(),
            accumulate ? NVVM::WGMMAScaleOut::one : NVVM::WGMMAScaleOut::zero,
            NVVM::WGMMAScaleIn::one, NVVM::WGMMAScaleIn::one,
            a.isTransposed() ? MMALayout::col : MMALayout::row,
            b.isTransposed() ? MMALayout::row : MMALayout::col, nullptr));
  }

  /// NVVM has no op for this form.
  Values fromRegisters(ArrayRef<Value> sum, const Descriptors &b, int64_t row,
                       int64_t column, int64_t columns, int64_t k,
                       bool accumulate) {
    Values operands(sum);
    for (size_t index : getFragmentOfA(row, k))
      operands.push_back(aRegisters[index]);
    operands.push_back(b.get(column, k));

    size_t count = sum.size();
    std::string text = llvm::formatv(
        "wgmma.mma_async.sync.aligned.m64n{0}k{1}.{2}.{3}.{4} {5}, {6}, ${7}, "
        "{8}",
        columns, getDepthStep(), stringifyEnum(getSumType()),
        stringifyEnum(getType(op.getA())), stringifyEnum(getType(op.getB())),
        getPtxList(0, count), getPtxList(2 * count, 4), 2 * count + 4,
        accumulate ? 1 : 0);
    if (!type.getElementType().isInteger())
      text += ", 1, 1";
    if (getElementBytes(op.getA().getType()) == 2)
      text += b.isTransposed() ? ", 1" : ", 0";
    return emitInlinePtx(e, text + ";", ValueRange(sum).getTypes(), operands,
                         count);
  }

  const Site &site;
  Emitter &e;
  AsyncGemmOp op;
  RankedTensorType type;
  WarpgroupGrid grid;
  Share share;
  /// An f16 accumulator has two elements in each register.
  int64_t perRegister;
  Values aRegisters;
};
} // namespace

Values tiles::lowerGemm(const Site &site, AsyncGemmOp op,
                        ArrayRef<Value> spent) {
  return GemmLowering(site, op).run(spent);
}

SmallVector<Values> tiles::lowerAwait(const Site &site, AwaitOp op) {
  NVVM::WgmmaWaitGroupSyncOp::create(site.e, op.getPending());
  SmallVector<Values> results;
  for (auto [future, type] : llvm::zip(op.getFutures(), op.getResultTypes())) {
    Values registers = pin(site.e, site[future]);
    Type element = getElementTypeOrSelf(type);
    int64_t length = site.chainLengths.lookup(site[future].front());
    site.chainLengths[registers.front()] = length;
    // ptxas moves a read of half an accumulator's register above its wait, and
    // then serialises the gemms.
    if (element.isF16())
      copyOpaquely(site.e, registers);
    results.push_back(element.isF16() ? unpackWords(site.e, registers, element)
                                      : registers);
  }
  return results;
}

SmallVector<Values> tiles::lowerFinish(const Site &site, FinishOp op) {
  Emitter &e = site.e;
  SmallVector<Values> results;
  for (Value tile : op.getTiles()) {
    Type element = getElementTypeOrSelf(tile);
    results.push_back(
        getElementBytes(element) >= kRegisterBytes
            ? pin(e, site[tile])
            : unpackWords(e, pin(e, packWords(e, site[tile])), element));
  }
  // ptxas orders instructions within a basic block, so a loop that never runs
  // ends one.
  auto loop = scf::WhileOp::create(e, TypeRange(), ValueRange());
  OpBuilder::InsertionGuard guard(e);
  e.createBlock(&loop.getBefore());
  Value zero = ThreadBlock::getHiddenZero(e);
  scf::ConditionOp::create(e, e.below(e.i32(0), pin(e, zero)[0]), ValueRange());
  e.createBlock(&loop.getAfter());
  // It would put off a reduction until its first use, so the loop has one.
  constexpr size_t kFewElements = 8;
  Value never = e.i32(0);
  for (ArrayRef<Value> tile : results)
    if (tile.size() <= kFewElements)
      for (Value word : packWords(e, tile))
        never = e.either(word, never);
  NVVM::NanosleepOp::create(e, never);
  scf::YieldOp::create(e);
  return results;
}
