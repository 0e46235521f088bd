//===- ScheduledOps.cpp - The internal, scheduled level -------------------===//

#include "TileDialect/IR/ScheduledOps.h"

#include "Syntax.h"
#include "TileDialect/Layout/Fragments.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Layout/Shuffle.h"

using namespace mlir;
using namespace mlir::tiles;

#define GET_OP_CLASSES
#include "TileDialect/IR/ScheduledOps.cpp.inc"

void TileDialect::registerScheduledOps() {
  addOperations<
#define GET_OP_LIST
#include "TileDialect/IR/ScheduledOps.cpp.inc"
      >();
}

int64_t KernelOp::getClusterSize() {
  auto size = static_cast<int64_t>(getParts().value_or(1));
  if (ArrayAttr cluster = getClusterAttr())
    for (const APInt &blocks : cluster.getAsValueRange<IntegerAttr>())
      size *= blocks.getSExtValue();
  return size;
}

GpuTarget KernelOp::getTarget() {
  GpuTarget target = getArch() ? *findTarget(*getArch()) : getDefaultTarget();
  target.sms = static_cast<int64_t>(getSms().value_or(target.sms));
  return target.share(static_cast<int64_t>(getResident().value_or(1)));
}

LogicalResult KernelOp::verify() {
  if (failed(parseTarget(getLoc(), getArch().value_or(getDefaultTarget().name),
                         static_cast<int64_t>(getSms().value_or(0)))))
    return failure();
  if (!getThreads() && getForm() == Form::Sequential)
    return success();
  if (!getThreads() || getTeamThreads() < 1 || getTeamThreads() % kWarpThreads)
    return emitOpError() << "needs 'threads', a multiple of " << kWarpThreads;
  if (getBlockThreads() > kMaxBlockThreads)
    return emitOpError() << "has " << getBlockThreads()
                         << " threads, but a block has at most "
                         << kMaxBlockThreads;
  uint64_t taken = 0;
  for (int64_t threads : getHelpers()) {
    if (threads != 1 && (threads < 1 || threads % kWarpThreads))
      return emitOpError("needs one thread, or whole warps, for each helper");
    taken += llvm::alignTo(threads, kWarpThreads);
  }
  if (taken > getHelperThreads())
    return emitOpError() << "needs " << taken << " 'helper_threads'";
  return success();
}

ParseResult GridOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseGrid(parser, state);
}

void GridOp::print(OpAsmPrinter &printer) {
  printGrid(printer, *this, getMixedBounds(), getMixedSteps());
}

LogicalResult GridOp::verify() { return verifyGrid(*this); }

void AwaitOp::build(OpBuilder &builder, OperationState &state, int64_t pending,
                    ValueRange futures) {
  SmallVector<Type> types;
  for (Type future : futures.getTypes())
    types.push_back(cast<FutureType>(future).getTile());
  build(builder, state, types, pending, futures);
}

LogicalResult AwaitOp::verify() {
  if (!llvm::equal(getFutures().getTypes(), getResultTypes(),
                   [](Type future, Type result) {
                     return cast<FutureType>(future).getTile() == result;
                   }))
    return emitOpError("must give the tile of each future");
  return success();
}

LogicalResult RolesOp::verify() {
  if (getHelpers().size() !=
      (*this)->getParentOfType<KernelOp>().getHelpers().size())
    return emitOpError("needs a region for each of its kernel's 'helpers'");
  return success();
}

/// A planned copy carries all that lowering it needs.
template <typename OpT>
static LogicalResult verifyPlan(OpT op) {
  CopyMethod method = op.getMethod();
  if ((method == CopyMethod::TensorMap) != op.getBoxes().has_value())
    return op.emitOpError(
        "must have 'boxes' if and only if it uses a tensor map");
  if ((method == CopyMethod::CpAsync || method == CopyMethod::Plain) !=
      op.getBytes().has_value())
    return op.emitOpError("must have 'bytes' if and only if threads copy");
  return success();
}

LogicalResult AsyncLoadOp::verify() { return verifyPlan(*this); }

LogicalResult AsyncStoreOp::verify() {
  if (getAdd() && getMethod() != CopyMethod::TensorMap)
    return emitOpError("can add only through a tensor map");
  return verifyPlan(*this);
}

LogicalResult StagedStoreOp::verify() {
  if (getBytes().has_value() == getBoxes().has_value())
    return emitOpError("needs either 'boxes', for TMA, or 'bytes', for lanes");
  if (getBytes() && getDeferred())
    return emitOpError("can defer only pieces that TMA sends");
  return success();
}

Agent AsyncLoadOp::getAgent() {
  return isTma(getMethod()) ? Agent::TmaLoad : Agent::Threads;
}
Agent AsyncStoreOp::getAgent() {
  return isTma(getMethod()) ? Agent::TmaStore : Agent::Threads;
}
Agent StagedStoreOp::getAgent() {
  return getBytes() ? Agent::Threads : Agent::StagedStore;
}
Agent AsyncGemmOp::getAgent() { return Agent::Wgmma; }
Agent IssueGemmOp::getAgent() { return Agent::Wgmma; }

LogicalResult IssueGemmOp::verify() {
  SharedType a = getA().getType(), b = getB().getType();
  if (a.getRank() != 2 || b.getRank() != 2 ||
      a.getDimSize(!getTransposeA()) != b.getDimSize(getTransposeB()))
    return emitOpError("needs two matrices of one depth");
  return success();
}

LogicalResult AsyncGemmOp::verify() {
  RankedTensorType sum = getType().getTile();
  auto a = cast<ShapedType>(getA().getType());
  SharedType b = getB().getType();
  if (a.getRank() != 2 || b.getRank() != 2 || sum.getRank() != 2 ||
      a.getDimSize(getTransposeA()) != sum.getDimSize(0) ||
      b.getDimSize(!getTransposeB()) != sum.getDimSize(1) ||
      a.getDimSize(!getTransposeA()) != b.getDimSize(getTransposeB()))
    return emitOpError("has operands whose shapes do not give its result");
  if (getAcc() && getAcc().getType() != sum && getAcc().getType() != getType())
    return emitOpError("must add to a tile or a future of its own type");
  if (getStaggered() && (!getAcc() || getAcc().getType() != sum))
    return emitOpError("can be staggered only if it adds to a tile");
  if (auto source = getAcc() ? getAcc().getDefiningOp<AsyncGemmOp>() : nullptr;
      source && source.getStaggered())
    return emitOpError("must await a staggered gemm before it adds to it");
  return success();
}

bool MmaOp::sharesLayout(OpOperand &use) { return &use == &getAccMutable(); }

std::optional<ThreadLayout>
MmaOp::inferOperandLayout(OpOperand &use, const ThreadLayout &known) {
  if (int64_t depthDim = &use == &getBMutable() ? 0 : 1; getScalar())
    return known.removeDim(depthDim).insertDim(depthDim, /*extent=*/1);
  return getFragmentOperandLayout(known, getElementBytes(use.get().getType()),
                                  &use == &getBMutable());
}

std::optional<ThreadLayout> MmaOp::getNativeLayout(int64_t threads) {
  return getMmaLayout(getType().getShape(), threads);
}

LogicalResult PartialReduceOp::verify() {
  SmallVector<int64_t> shape(getSource().getType().getShape());
  if (getDim() < shape.size() &&
      getType().getRank() == static_cast<int64_t>(shape.size()))
    shape[getDim()] = getType().getDimSize(getDim());
  if (getDim() >= shape.size() || getType().getShape() != ArrayRef(shape))
    return emitOpError("may change only the extent of its 'dim'");
  return success();
}

LogicalResult PartOp::verify() {
  RankedTensorType from = getSource().getType(), to = getType();
  if (failed(verifyDim(*this, from, getDimAttr().getInt())))
    return failure();
  SmallVector<int64_t> shape(to.getShape());
  if (to.getRank() == from.getRank())
    shape[getDim()] = from.getDimSize(getDim());
  if (from.getShape() != ArrayRef(shape) ||
      (getOffset() &&
       getOffsetAttr().getInt() + to.getDimSize(getDim()) > shape[getDim()]))
    return emitOpError("must give a part of its source along 'dim'");
  return success();
}

bool PartOp::isLocal(const ThreadLayout &layout) {
  return getOffsetAttr().getInt() % layout.getPeriod(getDimAttr().getInt()) ==
         0;
}

std::optional<ThreadLayout>
PartOp::inferOperandLayout(OpOperand &, const ThreadLayout &known) {
  return isLocal(known) ? std::optional(known) : std::nullopt;
}

std::optional<ThreadLayout> PartOp::inferMainLayout(OpOperand &use,
                                                    const ThreadLayout &known) {
  return inferOperandLayout(use, known);
}

LogicalResult JoinOp::verify() {
  if (failed(verifyDim(*this, getType(), getDimAttr().getInt())))
    return failure();
  int64_t total = 0;
  for (Type type : getOperandTypes())
    if (auto source = cast<ShapedType>(type);
        source.getRank() == getType().getRank())
      total += source.getDimSize(getDim());
  if (total != getType().getDimSize(getDim()))
    return emitOpError("must give all of its sources along 'dim'");
  return success();
}

bool JoinOp::isLocal(const ThreadLayout &layout) {
  return llvm::all_of(getSources().drop_back().getTypes(), [&](Type type) {
    return cast<ShapedType>(type).getDimSize(getDim()) %
               layout.getPeriod(getDimAttr().getInt()) ==
           0;
  });
}

std::optional<ThreadLayout>
JoinOp::inferOperandLayout(OpOperand &, const ThreadLayout &known) {
  return isLocal(known) ? std::optional(known) : std::nullopt;
}

std::optional<ThreadLayout> JoinOp::inferMainLayout(OpOperand &use,
                                                    const ThreadLayout &known) {
  return inferOperandLayout(use, known);
}

Value StashOp::getMainTile() { return getValue(); }
Value SendOp::getMainTile() { return getValue(); }

LogicalResult SendOp::verify() {
  auto value = cast<ShapedType>(getValue().getType());
  SharedType tile = getTile().getType();
  if (value.getShape() != tile.getShape() ||
      value.getElementType() != tile.getElementType() ||
      getElementBytes(tile) < kRegisterBytes)
    return emitOpError("needs two tiles of one shape, and of one element type "
                       "of at least 32 bits");
  return success();
}

Value HeldOp::getMainTile() { return getSource(); }

std::optional<ThreadLayout> HeldOp::getNativeLayout(int64_t threads) {
  // One element is most often a reduction's, which every thread has anyway.
  if (getNumResults() == 1)
    return std::nullopt;
  return ThreadLayout(ThreadDigit{threads});
}

LogicalResult RelayOp::verify() {
  SharedType source = getSource().getType(), target = getTarget().getType();
  if (source.getShape() != target.getShape() || source.getRank() != 2 ||
      source.getElementType() != target.getElementType() ||
      getElementBytes(source) != 1)
    return emitOpError("needs two matrices of one shape and one type of byte");
  if (source.getLayout() && target.getLayout() &&
      source.getLayout().getMinor() == target.getLayout().getMinor())
    return emitOpError("needs tiles that are dense along different dimensions");
  return success();
}

LogicalResult ShuffleOp::verify() {
  RankedTensorType from = getSource().getType(), to = getType();
  if (from.getShape() != to.getShape() ||
      from.getElementType() != to.getElementType() ||
      !isa_and_nonnull<ThreadLayoutAttr>(from.getEncoding()) ||
      !isa_and_nonnull<ThreadLayoutAttr>(to.getEncoding()) ||
      !ShufflePlan::get(getThreadLayout(from), getThreadLayout(to),
                        to.getShape(), getElementBytes(to)))
    return emitOpError("may change only the layout, and only within each warp");
  return success();
}
