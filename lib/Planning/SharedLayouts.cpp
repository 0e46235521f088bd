//===- SharedLayouts.cpp - Choosing the layouts of shared tiles -----------===//

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Layouts.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// What an allocation's views and users ask of its layout.
struct Needs {
  bool hasViews = false;
  /// A reshape changes the length of the rows.
  bool rowMajor = false;
  /// Every slice starts and ends at a multiple of this along the rows.
  int64_t grain = 0;
  SmallVector<SharedOperand> operands;
  /// Those of explicit stores come first, since they have no fallback.
  SmallVector<Window, 2> windows;
  size_t explicitStores = 0;
  SmallVector<RankedTensorType> registers;

  void collect(Value tile, int64_t threads) {
    for (OpOperand &use : tile.getUses()) {
      Operation *op = use.getOwner();
      if (isSharedView(op))
        collectView(op, threads);
      else if (isa<GemmOp>(op))
        operands.push_back(SharedOperand::get(use, threads));
      else if (auto store = dyn_cast<TmaStoreOp>(op))
        windows.insert(windows.begin() + explicitStores++, Window(store));
      else if (auto copy = dyn_cast<CopyOp>(op))
        windows.emplace_back(copy);
      else if (auto send = dyn_cast<SendOp>(op))
        registers.push_back(send.getValue().getType());
      else if (!isa<ReceiveOp, RelayOp, StashOp, UnstashOp>(op))
        registers.push_back(cast<RankedTensorType>(
            cast<WindowOpInterface>(op).getMovedTile().getType()));
    }
  }

  void collectView(Operation *op, int64_t threads) {
    hasViews = true;
    int64_t length =
        cast<SharedType>(op->getResultTypes()[0]).getShape().back();
    if (auto slice = dyn_cast<SliceOp>(op)) {
      OpFoldResult offset = slice.getMixedOffsets().back();
      grain = std::gcd(
          std::gcd(grain, length),
          getConstantIntValue(offset).value_or(getKnownDivisor(offset)));
    } else {
      rowMajor |=
          cast<SharedType>(op->getOperand(0).getType()).getShape().back() !=
          length;
    }
    collect(op->getResult(0), threads);
  }
};
} // namespace

/// Whether the lanes that share a memory transaction lie in different rows,
/// and so would meet in the same banks.
static bool crossesRows(RankedTensorType type, int64_t minor) {
  if (!type.getEncoding() || minor >= type.getRank())
    return false;
  ThreadDigit first = getThreadLayout(type).getDigits().front();
  return first.dim != minor ||
         first.size * first.stride * getElementBytes(type) < kBankRowBytes;
}

/// The widest swizzled panel that divides `length` elements, or 0.
static int64_t getSwizzledWidth(int64_t length, int64_t elementBytes) {
  int64_t bytes = std::gcd(kMaxSwizzleBytes, length * elementBytes);
  return bytes > kVectorBytes ? bytes / elementBytes : 0;
}

static int64_t chooseMinor(const Needs &needs, int64_t rank) {
  if (needs.hasViews)
    return rank - 1;
  // TMA cannot transpose, so a tile keeps the order of the memory it comes
  // from.
  for (const Window &window : needs.windows)
    if (std::optional<int64_t> minor = window.getTileMinor())
      return *minor;
  for (const SharedOperand &operand : needs.operands)
    if (operand.needsDenseDepth())
      return operand.depthDim;
  return rank - 1;
}

/// A bulk copy cannot clip. An ordinary copy may check for that as it runs, but
/// an explicit store has nothing to fall back on.
static bool suitsBulkCopies(const Needs &needs) {
  for (auto [index, window] : llvm::enumerate(needs.windows)) {
    Truth least = index < needs.explicitStores ? Truth::Always : Truth::Maybe;
    for (Condition condition : window.getInsideConditions())
      if (window.evaluate(condition) < least)
        return false;
    if (!window.isContiguous())
      return false;
  }
  return true;
}

static SharedLayout chooseLayout(SharedType type, const Needs &needs) {
  ArrayRef<int64_t> shape = type.getShape();
  int64_t bytes = getElementBytes(type);
  int64_t minor = chooseMinor(needs, type.getRank());
  int64_t length = shape[minor], grain = std::gcd(needs.grain, length);
  auto panels = [&](int64_t width, bool swizzled) {
    return SharedLayout::get(shape, bytes, minor, width, swizzled);
  };
  int64_t rows = type.getNumElements() / length;
  if (needs.rowMajor || grain * bytes % kVectorBytes)
    return panels(length, false);

  for (const SharedOperand &operand : needs.operands)
    if (operand.depthDim != (needs.hasViews ? 1 : minor))
      grain = std::gcd(grain, operand.grain);
  bool conflicts =
      rows >= kSwizzleRows &&
      llvm::any_of(needs.registers, [&](RankedTensorType tile) {
        return crossesRows(tile, needs.hasViews ? tile.getRank() - 1 : minor);
      });
  if (int64_t width = getSwizzledWidth(grain, bytes);
      width && (conflicts || !needs.operands.empty()))
    return panels(width, true);
  if (!needs.operands.empty() && grain * bytes % kVectorBytes == 0)
    return panels(kVectorBytes / bytes, false);

  // A bulk copy needs row-major order, and a box needs whole, short rows.
  if (rows == 1 || suitsBulkCopies(needs))
    return panels(length, false);
  for (int64_t width = std::min(grain, kMaxBoxExtent); width > 0; --width)
    if (grain % width == 0 && width * bytes % kVectorBytes == 0)
      return panels(width, false);
  return panels(length, false);
}

static FailureOr<SharedLayout> deriveViewLayout(Operation *view) {
  auto source = cast<SharedType>(view->getOperand(0).getType());
  auto result = cast<SharedType>(view->getResultTypes()[0]);
  SharedLayout layout = getSharedLayout(source);
  int64_t minor = result.getRank() - 1;
  if (isa<SliceOp>(view)) {
    layout.strides.erase(layout.strides.begin(),
                         layout.strides.end() - result.getRank());
    layout.minor = minor;
    return layout;
  }

  // The rows of a reshape's source must follow one another in each panel.
  bool sameRows = source.getShape().back() == result.getShape().back();
  bool contiguous = sameRows || layout.isRowMajor(source.getShape());
  int64_t stride = layout.getWidthBytes();
  for (int64_t dim = source.getRank() - 2; sameRows && dim >= 0; --dim) {
    contiguous &= source.getDimSize(dim) == 1 || layout.strides[dim] == stride;
    stride *= source.getDimSize(dim);
  }
  if (!contiguous)
    return emitError(view->getLoc(),
                     "cannot reshape a shared tile that has gaps; "
                     "reshape the allocation, and then slice it");
  SharedLayout reshaped = SharedLayout::get(
      result.getShape(), layout.getElementBytes(), minor,
      sameRows ? layout.width : result.getShape().back(), layout.swizzle != 0);
  if (sameRows)
    reshaped.panelStride = layout.panelStride;
  return reshaped;
}

static LogicalResult setLayout(Value tile, const SharedLayout &layout) {
  tile.setType(withLayout(tile.getType(), layout));
  for (Operation *user : tile.getUsers()) {
    if (!isSharedView(user))
      continue;
    FailureOr<SharedLayout> derived = deriveViewLayout(user);
    if (failed(derived) || failed(setLayout(user->getResult(0), *derived)))
      return failure();
  }
  return success();
}

LogicalResult tiles::assignSharedLayout(AllocOp alloc, int64_t threads) {
  Needs needs;
  needs.collect(alloc, threads);
  return setLayout(alloc, chooseLayout(alloc.getType(), needs));
}

/// The dimension along which neighbouring lanes lie.
static int64_t getLaneDim(RankedTensorType type) {
  ThreadLayout layout = getThreadLayout(type);
  for (ThreadDigit digit : layout.getDigits())
    if (!digit.isSame())
      return digit.dim;
  return type.getRank() - 1;
}

SharedLayout tiles::chooseExchangeLayout(RankedTensorType from,
                                         RankedTensorType to) {
  ArrayRef<int64_t> shape = from.getShape();
  int64_t bytes = getElementBytes(from), minor = getLaneDim(from);
  int64_t width = getSwizzledWidth(shape[minor], bytes);
  if (width && from.getNumElements() / shape[minor] >= kSwizzleRows &&
      minor == getLaneDim(to))
    return SharedLayout::get(shape, bytes, minor, width, true);
  // One side walks down the columns. A word of padding spreads them over banks.
  int64_t padding = minor == getLaneDim(to)
                        ? 0
                        : llvm::divideCeilSigned(kRegisterBytes, bytes);
  return SharedLayout::get(shape, bytes, minor, shape[minor] + padding, false);
}
