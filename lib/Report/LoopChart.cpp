//===- LoopChart.cpp - A main loop, with a lane for each role and unit ----===//

#include "Pictures.h"
#include "TileDialect/Planning/Timeline.h"
#include "TileDialect/Planning/Trace.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tiles;
namespace json = llvm::json;
using Unit = Trace::Unit;

/// The class of a span's bar, which gives its colour.
static StringRef classify(const Trace::Span &span) {
  if (span.waits)
    return "wait";
  if (span.unit == Unit::TensorCores || isa<MmaOp, IssueGemmOp>(span.op))
    return "gemm";
  if (isa<WindowOpInterface, RelayOp>(span.op))
    return "copy";
  return isSpecialFunction(span.op) ? "special" : "vector";
}

static std::string nameWork(const Trace::Span &span, const Listing &listing) {
  Operation *op = span.op;
  if (isa<AwaitOp>(op))
    return "gemm";
  if (isa<AcquireOp, WaitOp>(op))
    return isa<WaitOp>(op) ? "full slot" : "empty slot";
  if (auto load = dyn_cast<AsyncLoadOp>(op)) {
    llvm::SetVector<StringRef> names;
    for (Value buffer : getRingBuffers(load.getRing()))
      names.insert(nameBuffer(buffer.getDefiningOp<BufferOp>(), listing));
    return "load " + llvm::join(names, ", ");
  }
  if (isa<AsyncStoreOp, StagedStoreOp>(op))
    return "store";
  if (span.unit != Unit::TensorCores)
    return op->getName().stripDialect().str();
  const Listing::Origin *origin = listing.find(op->getLoc());
  StringRef name =
      origin && origin->name.getStringRef() == GemmOp::getOperationName()
          ? listing.getValueName(origin->line)
          : "";
  return name.empty() ? "gemm" : name.str();
}

static json::Object describe(const Trace::Span &span, bool isLoop,
                             const Listing &listing) {
  std::string work = nameWork(span, listing);
  unsigned line = listing.getLine(span.op->getLoc());
  std::string tip = (span.waits ? "waits: " : "") + work;
  if (line)
    tip += ", line " + std::to_string(line);
  if (isLoop)
    tip += llvm::formatv(", trip i{0}{1}", span.trip < 0 ? "" : "+", span.trip);
  if (int64_t clocks = span.end - span.begin; clocks > 1)
    tip += ": " + formatCount(clocks) + " clocks";
  return json::Object{{"kind", classify(span)},
                      {"isOdd", span.trip % 2 != 0},
                      {"label", span.waits ? "" : work},
                      {"tip", tip},
                      {"line", line ? json::Value(line) : nullptr}};
}

json::Value tiles::drawMainLoop(KernelOp kernel, const Listing &listing) {
  Trace trace = traceMainLoop(kernel, getGrid(kernel));
  if (trace.spans.empty())
    return nullptr;
  Operation *loop = trace.block->getParentOp();
  bool isLoop = trace.clocks != trace.period;

  // The helpers' lanes come first, as their work does.
  std::map<std::pair<Unit, int64_t>, Rows> lanes;
  std::map<Unit, int64_t> busy;
  sortByLargest(trace.spans,
                [](const Trace::Span &span) { return -span.begin; });
  for (const Trace::Span &span : trace.spans) {
    int64_t role = span.unit == Unit::Warps ? getRole(span.op) : kConsumerRole;
    int64_t begin = std::max<int64_t>(span.begin, 0),
            end = std::min(span.end, trace.clocks);
    lanes[{span.unit, -role}].add(begin, end, trace.clocks,
                                  describe(span, isLoop, listing));
    if (!span.waits && role == kConsumerRole)
      busy[span.unit] += end - begin;
  }

  json::Array drawn;
  for (auto &[lane, rows] : lanes) {
    auto [unit, role] = lane;
    drawn.push_back(json::Object{
        {"name", unit == Unit::Warps    ? nameRole(kernel, -role)
                 : unit == Unit::Memory ? "copies in flight"
                                        : "tensor cores"},
        {"isThin", unit == Unit::Memory},
        {"busy", unit == Unit::Memory || role != kConsumerRole
                     ? json::Value(nullptr)
                     : llvm::divideNearest(100 * busy[unit], trace.clocks)},
        {"rows", rows.take()}});
  }
  unsigned line = listing.getLine(loop->getLoc());
  return json::Object{{"isLoop", isLoop},
                      {"isGrid", isa<GridOp>(loop)},
                      {"line", line ? json::Value(line) : nullptr},
                      {"period", formatCount(trace.period)},
                      {"clocks", formatCount(trace.clocks)},
                      {"lanes", std::move(drawn)}};
}
