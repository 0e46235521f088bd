//===- Remarks.h - Saying what the compiler chose -------------------------===//
//
// Every remark is offered to the context's remark engine, in the category of
// its topic. It is printed too if the user asked for explanations, or if it is
// about a slow choice and the engine did not take it.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_IR_REMARKS_H
#define TILEDIALECT_IR_REMARKS_H

#include "mlir/IR/Operation.h"

namespace mlir::tiles {

enum class Topic { Copies, Gemms, Host, Layouts, Linalg, Memory, Schedules };

/// The engine's kinds of remark.
enum class Verdict { Passed, Missed, Analysis };

/// Whether the user has asked for what `explain` says of `op`.
bool wantsExplanations(Operation *op);

/// Reports a choice at `op`.
void explain(Operation *op, Topic topic, const Twine &message,
             Verdict verdict = Verdict::Passed);

/// Reports a slow choice, or a permission that went unused, at `op` or else at
/// `loc` within its function.
void alwaysExplain(Operation *op, Topic topic, const Twine &message,
                   LocationAttr loc = {});

struct RemarkKind {
  Verdict verdict;
  /// Whether it came from `alwaysExplain`.
  bool isSlow;
};
/// Nothing, unless one of those two functions printed `said`.
std::optional<RemarkKind> getRemarkKind(Diagnostic &said);

} // namespace mlir::tiles

#endif // TILEDIALECT_IR_REMARKS_H
