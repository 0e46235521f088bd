//===- CopyPlan.cpp - Choosing the instruction for each copy --------------===//

#include "TileDialect/Planning/CopyPlan.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

/// The narrowest cp.async.
static constexpr int64_t kMinCpAsyncBytes = 4;

int64_t tiles::getSharedVectorBytes(const SharedLayout &layout,
                                    ArrayRef<int64_t> shape,
                                    int64_t alignment) {
  int64_t bytes = std::gcd(kVectorBytes, alignment);
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    if (static_cast<int64_t>(dim) == layout.minor)
      bytes = std::gcd(bytes, std::min(extent, layout.width) *
                                  layout.getElementBytes());
    else if (extent > 1)
      bytes = std::gcd(bytes, layout.strides[dim]);
  }
  return bytes;
}

std::string CopyChoice::describe() const {
  switch (method) {
  case CopyMethod::Bulk:
    return "TMA, as one bulk copy";
  case CopyMethod::TensorMap:
    return "TMA, through a tensor map";
  case CopyMethod::CpAsync:
    return llvm::formatv("cp.async of {0} bytes", bytes);
  default:
    return llvm::formatv("plain accesses of {0} bytes", bytes);
  }
}

/// A bulk copy has no bounds and no layout: it moves one aligned run of bytes.
static std::optional<CopyChoice> planBulk(const Window &window, Value tile) {
  ArrayRef<int64_t> shape = cast<SharedType>(tile.getType()).getShape();
  if (!window.isContiguous() ||
      !getSharedLayout(tile.getType()).isRowMajor(shape) ||
      computeProduct(shape) * window.elementBytes % kVectorBytes ||
      getSharedAlignment(tile) % kVectorBytes)
    return std::nullopt;
  CopyChoice choice{
      CopyMethod::Bulk, 0, {{Condition::BaseAligned, 0, kVectorBytes}}};
  for (int64_t dim = 0; dim < window.getRank(); ++dim) {
    if (dim == window.minor)
      choice.guard.push_back({Condition::UnitStride, dim});
    choice.guard.push_back({Condition::OffsetAligned, dim, kVectorBytes});
    choice.guard.push_back({Condition::StartsInside, dim});
    choice.guard.push_back({Condition::EndsInside, dim});
  }
  if (window.simplify(choice.guard))
    return std::nullopt;
  return choice;
}

static bool isPlacedFreely(const CopyChoice &choice) {
  return llvm::all_of(choice.guard, std::mem_fn(&Condition::isOnHost));
}

static std::optional<CopyChoice> planTma(const Window &window, Value tile,
                                         bool isStore, bool isManual,
                                         std::string &why) {
  std::optional<CopyChoice> bulk = planBulk(window, tile);
  if (bulk && isPlacedFreely(*bulk))
    return bulk;
  std::optional<TensorMapPlan> map =
      planTensorMap(window, getSharedLayout(tile.getType()),
                    getSharedAlignment(tile), 1, &why);
  if (!map)
    return bulk;
  CopyChoice choice{CopyMethod::TensorMap,
                    0,
                    getTensorMapConditions(window, *map, isStore),
                    {*map}};
  if (std::optional<Condition> failed = window.simplify(choice.guard)) {
    why = window.describeFailure(*failed);
    return bulk;
  }
  // A map clips at the memref's edges, which is worth a few more instructions.
  constexpr size_t kFewBoxes = 4;
  return bulk && !isManual && map->boxes.size() > kFewBoxes ? *bulk : choice;
}

/// Appends the choices in which threads do the copy.
static void planThreads(const Window &window, Value tile, bool isStore,
                        SmallVectorImpl<CopyChoice> &choices) {
  auto getMethod = [&](int64_t bytes) {
    return !isStore && bytes >= kMinCpAsyncBytes ? CopyMethod::CpAsync
                                                 : CopyMethod::Plain;
  };
  SharedLayout layout = getSharedLayout(tile.getType());
  int64_t widest =
      window.getTileMinor() != layout.minor
          ? 0
          : getSharedVectorBytes(layout,
                                 cast<SharedType>(tile.getType()).getShape(),
                                 getSharedAlignment(tile));
  // Each thread of a gather keeps to its own rows, whatever the access.
  if (window.hasRows) {
    ArrayRef<int64_t> shape = cast<SharedType>(tile.getType()).getShape();
    int64_t threads =
        tile.getDefiningOp()->getParentOfType<KernelOp>().getTeamThreads();
    int64_t run = ThreadLayout::getCopying(shape, window.elementBytes, threads)
                      .getRun(layout.minor, shape[layout.minor]);
    widest = widest ? std::gcd(widest, run * window.elementBytes) : 0;
  }
  // Take the widest access that needs no guard. If there is none, guard the
  // narrowest, since TMA has already taken the well-aligned cases.
  std::optional<CopyChoice> guarded;
  bool hasInterior = false;
  for (int64_t bytes = widest;
       bytes > window.elementBytes && bytes >= kMinCpAsyncBytes; bytes /= 2) {
    CopyChoice choice{getMethod(bytes), bytes,
                      window.getVectorConditions(bytes)};
    if (window.simplify(choice.guard))
      continue;
    bool isAligned = choice.guard.empty();
    // cp.async can fill the rest of a vector with zeros, which serves `until`.
    // But all of the vector counts as read, so it must lie in the memref.
    if (isStore || window.evaluate({Condition::SizeAligned, *window.minor,
                                    bytes}) != Truth::Always)
      choice.guard.push_back({Condition::WholeTail, *window.minor, bytes});
    if (window.simplify(choice.guard))
      continue;
    if (choice.guard.empty()) {
      choices.push_back(choice);
      return;
    }
    // Only the windows at the end of the rows need narrower loads.
    if (isAligned && !isStore) {
      if (!std::exchange(hasInterior, true))
        choices.push_back(choice);
      continue;
    }
    if (!guarded || !choices.empty())
      guarded = choice;
  }
  if (guarded && !hasInterior)
    choices.push_back(*guarded);
  choices.push_back({getMethod(window.elementBytes), window.elementBytes, {}});
}

CopyPlan tiles::planCopy(const Window &window, Value tile, bool isStore,
                         bool isManual) {
  CopyPlan plan;
  std::optional<CopyChoice> tma;
  if (!window.hasRows &&
      tile.getDefiningOp()->getParentOfType<KernelOp>().getTarget().hasTma)
    tma = planTma(window, tile, isStore, isManual, plan.whyNotTma);
  if (tma) {
    plan.choices.push_back(*tma);
    plan.whyNotTma.clear();
    if (tma->guard.empty())
      return plan;
    for (Condition condition : tma->guard)
      plan.whyNotTma += (plan.whyNotTma.empty() ? "" : ", or ") +
                        window.describeFailure(condition);
  }
  planThreads(window, tile, isStore, plan.choices);
  return plan;
}

bool tiles::alwaysLoadsByTma(const Window &window, Value tile) {
  return isTma(planCopy(window, tile, /*isStore=*/false).choices.back().method);
}

SmallVector<StagedPiece> tiles::getStagedPieces(RankedTensorType type) {
  ThreadLayout layout = getThreadLayout(type);
  int64_t bytes = getElementBytes(type);
  if (type.getRank() != 2 || !layout.hasAccumulatorLanes())
    return {};
  // The layout of whole warps: each holds a band of rows and a run of columns.
  ThreadLayout warps(
      ArrayRef<ThreadDigit>(layout.getSplitDigits()).drop_front(2));
  int64_t columns = warps.getRun(1, type.getDimSize(1));
  SmallVector<int64_t> rows = warps.getOffsets(0, type.getDimSize(0));
  if (columns * bytes % kVectorBytes || columns % kWgmmaColumnStep ||
      columns + warps.getReach(1) != type.getDimSize(1) ||
      rows.size() % kWgmmaWarpRows ||
      rows.back() + warps.getReach(0) >= type.getDimSize(0))
    return {};

  SmallVector<StagedPiece> pieces;
  for (size_t row = 0; row < rows.size(); row += kWgmmaWarpRows) {
    for (int64_t column = 0; column < columns;) {
      int64_t width = llvm::bit_floor<uint64_t>(
          std::min(kMaxSwizzleBytes / bytes, columns - column));
      pieces.push_back({rows[row], column, width});
      column += width;
    }
  }
  return pieces;
}

SmallVector<int64_t> tiles::getPieceWidths(ArrayRef<StagedPiece> pieces) {
  SmallVector<int64_t> widths;
  for (const StagedPiece &piece : pieces)
    if (!llvm::is_contained(widths, piece.columns))
      widths.push_back(piece.columns);
  return widths;
}

std::pair<Window, SharedLayout> tiles::describeStagedPiece(const Window &whole,
                                                           int64_t columns) {
  Window window = whole;
  std::array<int64_t, 2> shape = {kWgmmaWarpRows, columns};
  llvm::copy(shape, window.extents.end() - 2);
  int64_t minor = window.getTileMinor().value_or(1);
  SharedLayout layout =
      SharedLayout::get(shape, window.elementBytes, minor, shape[minor],
                        shape[minor] * window.elementBytes > kVectorBytes);
  return {window, layout};
}

static std::optional<TensorMapPlan> planStagedPiece(const Window &whole,
                                                    int64_t columns) {
  auto [window, layout] = describeStagedPiece(whole, columns);
  // Pieces start anywhere in the tile, so its dimensions must not be merged.
  for (int64_t dim : {window.getRank() - 2, window.getRank() - 1})
    window.offsets[dim] = Builder(window.memref.getContext()).getIndexAttr(1);
  return planTensorMap(window, layout, kStagingSlotBytes, 1);
}

CopyPlan tiles::planStagedStore(StoreOp store) {
  CopyPlan plan;
  if (isa<SharedType>(store.getMemory().getType()) || store.getRows())
    return plan;
  RankedTensorType type = store.getValue().getType();
  SmallVector<StagedPiece> pieces = getStagedPieces(type);
  if (pieces.empty())
    return plan;
  auto kernel = store->getParentOfType<KernelOp>();
  Window window(store);
  SmallVector<TensorMapPlan, 1> maps;
  for (int64_t columns : getPieceWidths(pieces)) {
    std::optional<TensorMapPlan> map = planStagedPiece(window, columns);
    if (!map) {
      if (kernel.getTarget().hasTma)
        plan.whyNotTma = "no dimension of the tile is dense in global memory";
      return plan;
    }
    maps.push_back(*map);
  }
  // TMA cannot add f64. Nor does a fallback, with its smaller budget, have the
  // registers to keep a tile for either of two ways out.
  if (kernel.getTarget().hasTma && !kernel.getFallback() &&
      !(store.getAdd() && type.getElementType().isF64())) {
    CopyChoice tma{CopyMethod::TensorMap, 0,
                   getTensorMapConditions(window, maps[0], /*isStore=*/true),
                   maps};
    if (std::optional<Condition> failed = window.simplify(tma.guard))
      plan.whyNotTma = window.describeFailure(*failed);
    else
      plan.choices.push_back(tma);
    if (!plan.choices.empty() && tma.guard.empty())
      return plan;
  }
  // Atomics gain nothing by the detour.
  if (store.getAdd())
    return plan;
  int64_t bytes = kVectorBytes;
  for (; bytes > window.elementBytes; bytes /= 2) {
    Conditions guard = window.getVectorConditions(bytes);
    guard.push_back({Condition::WholeTail, *window.minor, bytes});
    if (window.alwaysMeets(guard))
      break;
  }
  plan.choices.push_back({CopyMethod::Plain, bytes, {}});
  return plan;
}

int64_t tiles::countUsefulSlots(StoreOp store, const CopyPlan &plan) {
  if (plan.choices.empty())
    return 0;
  // Lanes are done with one piece before they start on the next.
  if (!isTma(plan.choices.front().method))
    return 1;
  return static_cast<int64_t>(
      getStagedPieces(store.getValue().getType()).size());
}
