//===- ListSchedule.h - From a few choices to a whole schedule ------------===//

#ifndef TILEDIALECT_PLANNING_LISTSCHEDULE_H
#define TILEDIALECT_PLANNING_LISTSCHEDULE_H

#include "TileDialect/Planning/Dependences.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::tiles {

/// The choices that a search varies. All else follows from them.
struct ScheduleChoices {
  /// The nodes of the gemms, in the order of their issue. With none, every op
  /// keeps its place in the program, but for awaits and releases.
  SmallVector<unsigned> order;
  /// The nodes that are in the last stage, with all that depends on them.
  SmallVector<unsigned> late;
  /// Whether a gemm is awaited at once, and not when something needs it.
  bool isSerial = false;
  /// Whether a store runs beside the first gemm that it does not need, and so
  /// frees its registers before a second starts.
  bool storesEarly = false;
};

/// The nodes that must be late if these are.
llvm::BitVector getLateClosure(const DependenceGraph &graph,
                               ArrayRef<unsigned> late);

/// Places each op just before the first gemm that needs it, and all others
/// before the awaits that they do not need. Fails, with the dependence that
/// stands in the way if it is one, when no order has those choices.
std::optional<Schedule> listSchedule(const DependenceGraph &graph,
                                     const ScheduleChoices &choices,
                                     const Dependence **obstacle = nullptr);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_LISTSCHEDULE_H
