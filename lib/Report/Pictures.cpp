//===- Pictures.cpp - What the parts of a kernel's page share -------------===//

#include "Pictures.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Planning/Schedule.h"

using namespace mlir;
using namespace mlir::tiles;
namespace json = llvm::json;

StringRef tiles::nameRole(KernelOp kernel, int64_t role) {
  if (role == kConsumerRole)
    return "computing warps";
  StringRef name = "store warp";
  kernel.walk([&](Operation *op) {
    if (getRole(op) != role)
      return WalkResult::advance();
    if (isa<AsyncLoadOp>(op)) {
      name = "producer";
      return WalkResult::interrupt();
    }
    if (isa<IssueGemmOp, RelayOp>(op))
      name = isa<RelayOp>(op) ? "transposing warps" : "issuing warp";
    return WalkResult::advance();
  });
  return name;
}

StringRef tiles::nameBuffer(BufferOp buffer, const Listing &listing) {
  const Listing::Origin *origin = listing.find(buffer.getLoc());
  if (origin && origin->name.getStringRef() == AllocOp::getOperationName())
    if (StringRef name = listing.getValueName(origin->line); !name.empty())
      return name;
  for (OpOperand *use : getSharedUses(buffer)) {
    Operation *user = use->getOwner();
    if (isa<AsyncGemmOp, IssueGemmOp>(user))
      return use->getOperandNumber() ? "gemm's B" : "gemm's A";
    if (isa<StagedStoreOp, AsyncStoreOp>(user))
      return "staged result";
    if (isa<StashOp>(user))
      return "kept loads";
    if (isa<SendOp>(user))
      return "inbox";
  }
  return llvm::any_of(
             getSharedUses(buffer),
             [](OpOperand *use) { return isa<AsyncLoadOp>(use->getOwner()); })
             ? "loaded tile"
             : "exchange";
}

std::string tiles::describeTile(Type tile) {
  auto type = cast<ShapedType>(tile);
  ArrayRef<int64_t> shape = type.getShape();
  return llvm::formatv("{0:$[×]} {1}",
                       llvm::make_range(shape.begin(), shape.end()),
                       type.getElementType());
}

void Rows::add(int64_t begin, int64_t end, int64_t whole, json::Object bar) {
  auto row = llvm::find_if(rows, [&](auto &row) { return row.first <= begin; });
  if (row == rows.end())
    row = rows.emplace(row);
  row->first = end;
  bar["left"] = formatPercent(begin, whole);
  bar["width"] = formatPercent(end - begin, whole);
  row->second.push_back(std::move(bar));
}

json::Array Rows::take() {
  json::Array taken;
  for (json::Array &bars : llvm::make_second_range(rows))
    taken.push_back(json::Object{{"bars", std::move(bars)}});
  return taken;
}
