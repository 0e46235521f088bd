//===- CopyPlan.h - Choosing the instruction for each copy ----------------===//

#ifndef TILEDIALECT_PLANNING_COPYPLAN_H
#define TILEDIALECT_PLANNING_COPYPLAN_H

#include "TileDialect/Planning/TensorMapPlan.h"

namespace mlir::tiles {

struct CopyChoice {
  CopyMethod method;
  /// For a copy by threads, the size of one access.
  int64_t bytes = 0;
  /// What the generated code must check before it takes this choice.
  Conditions guard;
  /// For a tensor map: its plan, or one for each width of a staged piece.
  SmallVector<TensorMapPlan, 1> maps = {};

  /// For a remark.
  std::string describe() const;
};

struct CopyPlan {
  /// Fastest first. The last has no guard.
  SmallVector<CopyChoice, 3> choices;
  /// Why TMA is not the only choice, if it is not and the GPU has it.
  std::string whyNotTma;
};

/// Plans a copy between a window and a shared tile. A manual store can take
/// only the first choice, so that gets the weakest guard, whatever it costs.
CopyPlan planCopy(const Window &window, Value tile, bool isStore,
                  bool isManual = false);

/// Whether TMA does a load into `tile`, whatever the call brings.
bool alwaysLoadsByTma(const Window &window, Value tile);

/// One piece of the 16 rows that a warp sends through its staging slots.
struct StagedPiece {
  /// The offsets from the thread layout's own start.
  int64_t row;
  int64_t column;
  int64_t columns;
};

/// A staging slot holds one piece.
constexpr int64_t kStagingSlotBytes = 2048;

/// The pieces in which each warp can stage an accumulator, or none.
SmallVector<StagedPiece> getStagedPieces(RankedTensorType type);
/// The window, and the layout in its slot, of a piece that starts where `whole`
/// does.
std::pair<Window, SharedLayout> describeStagedPiece(const Window &whole,
                                                    int64_t columns);
/// The different widths among the pieces, the widest first.
SmallVector<int64_t> getPieceWidths(ArrayRef<StagedPiece> pieces);
/// The ways in which staged pieces can leave for `store`'s window. There are
/// none if it cannot be staged.
CopyPlan planStagedStore(StoreOp store);
/// The staging slots that each warp can make use of under that plan.
int64_t countUsefulSlots(StoreOp store, const CopyPlan &plan);

/// The widest access, in bytes, with which threads can walk along the minor
/// dimension of a shared tile.
int64_t getSharedVectorBytes(const SharedLayout &layout,
                             ArrayRef<int64_t> shape, int64_t alignment);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_COPYPLAN_H
