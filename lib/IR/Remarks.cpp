//===- Remarks.cpp - Saying what the compiler chose -----------------------===//

#include "TileDialect/IR/Remarks.h"

#include "TileDialect/IR/ScheduledOps.h"
#include "mlir/IR/Remarks.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::tiles;

static StringRef getCategory(Topic topic) {
  switch (topic) {
  case Topic::Copies:
    return "tile-copies";
  case Topic::Gemms:
    return "tile-gemms";
  case Topic::Host:
    return "tile-host";
  case Topic::Layouts:
    return "tile-layouts";
  case Topic::Linalg:
    return "tile-linalg";
  case Topic::Memory:
    return "tile-memory";
  case Topic::Schedules:
    return "tile-schedules";
  }
  llvm_unreachable("unknown topic");
}

static void report(Operation *op, Location loc, Topic topic, Verdict verdict,
                   bool isSlow, const Twine &message) {
  auto options = remark::RemarkOpts::name(isSlow ? "SlowChoice" : "Choice")
                     .category(getCategory(topic));
  for (Operation *outer = op; outer; outer = outer->getParentOp()) {
    // A fallback would only repeat its twin, for a case that is known to be
    // slow.
    if (auto kernel = dyn_cast<KernelOp>(outer); kernel && kernel.getFallback())
      return;
    if (auto function = dyn_cast<FunctionOpInterface>(outer))
      options = options.function(function.getName());
  }
  // The engine's files drop any place that is not a plain line.
  auto line = loc->findInstanceOf<FileLineColLoc>();
  Location place = line ? line : loc;
  auto offered = verdict == Verdict::Passed ? remark::passed(place, options)
                 : verdict == Verdict::Missed
                     ? remark::missed(place, options)
                     : remark::analysis(place, options);
  if (offered)
    offered << StringRef(message.str());
  if (!wantsExplanations(op) && (!isSlow || offered))
    return;
  InFlightDiagnostic said = emitRemark(loc, message);
  for (int fact : {static_cast<int>(verdict), static_cast<int>(isSlow)})
    said.getUnderlyingDiagnostic()->getMetadata().emplace_back(fact);
}

std::optional<RemarkKind> tiles::getRemarkKind(Diagnostic &said) {
  ArrayRef<DiagnosticArgument> metadata = said.getMetadata();
  if (metadata.empty())
    return std::nullopt;
  return RemarkKind{static_cast<Verdict>(metadata[0].getAsInteger()),
                    metadata[1].getAsInteger() != 0};
}

bool tiles::wantsExplanations(Operation *op) {
  for (Operation *outer = op; outer; outer = outer->getParentOp())
    if (outer->hasAttr(TileDialect::kExplainAttr))
      return true;
  return false;
}

void tiles::explain(Operation *op, Topic topic, const Twine &message,
                    Verdict verdict) {
  report(op, op->getLoc(), topic, verdict, /*isSlow=*/false, message);
}

void tiles::alwaysExplain(Operation *op, Topic topic, const Twine &message,
                          LocationAttr loc) {
  report(op, loc ? Location(loc) : op->getLoc(), topic, Verdict::Missed,
         /*isSlow=*/true, message);
}
