//===- Resources.cpp - A kernel's shared memory and registers -------------===//

#include "Pictures.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/KernelPass.h"

using namespace mlir;
using namespace mlir::tiles;
namespace json = llvm::json;

static std::string describeContents(BufferOp buffer) {
  // These hold whatever their users put there.
  bool isRaw = llvm::any_of(getSharedUses(buffer), [](OpOperand *use) {
    return isa<StagedStoreOp, StashOp>(use->getOwner());
  });
  std::string slot =
      isRaw ? formatCount(getTileBytes(buffer.getType())) + " bytes"
            : describeTile(buffer.getType());
  return buffer.getSlots() > 1
             ? llvm::formatv("{0} slots of {1}", buffer.getSlots(), slot)
             : slot;
}

json::Value tiles::drawSharedMemory(KernelOp kernel, const Listing &listing) {
  constexpr size_t kColours = 8;
  int64_t limit = kernel.getTarget().maxSharedBytes;
  auto used = static_cast<int64_t>(kernel.getSharedBytes());
  SmallVector<BufferOp> buffers = collectOps<BufferOp>(kernel);
  sortByLargest(buffers, [](BufferOp buffer) {
    return -static_cast<int64_t>(*buffer.getOffset());
  });

  Rows rows;
  json::Array listed;
  int64_t end = 0;
  auto add = [&](int64_t offset, int64_t bytes, int64_t slots, StringRef name,
                 const std::string &holds, unsigned line, std::string kind) {
    json::Object item{{"kind", kind},
                      {"label", name.str()},
                      {"tip", llvm::formatv("{0}: {1}", name, holds).str()},
                      {"line", line ? json::Value(line) : nullptr},
                      {"slot", formatPercent(1, slots)},
                      {"holds", holds},
                      {"offset", formatCount(offset)},
                      {"bytes", formatCount(bytes)}};
    rows.add(offset, offset + bytes, limit, item);
    listed.push_back(std::move(item));
    end = std::max(end, offset + bytes);
  };
  for (auto [index, buffer] : llvm::enumerate(buffers)) {
    auto slots = static_cast<int64_t>(buffer.getSlots());
    add(static_cast<int64_t>(*buffer.getOffset()), getBufferBytes(buffer),
        slots, nameBuffer(buffer, listing), describeContents(buffer),
        listing.getLine(buffer.getLoc()),
        "hue" + std::to_string(index % kColours));
  }
  if (int64_t planned = planSharedMemory(kernel).bytes; end < planned)
    add(end, planned - end, 1, "barriers", "mbarriers", 0, "wait");
  if (end < used)
    add(end, used - end, 1, "padding",
        "keeps blocks that tensor memory has no room for off the SM", 0,
        "wait");
  return json::Object{{"used", formatCount(used)},
                      {"limit", formatCount(limit)},
                      {"rows", rows.take()},
                      {"buffers", std::move(listed)}};
}

RegisterFacts::RegisterFacts(KernelOp kernel) {
  RegisterModel model;
  kernel.walk([&](Block *block) {
    if (needsSchedule(*block))
      model.adopt(Schedule::read(*block));
  });
  RegisterBudget given = RegisterBudget::get(kernel);
  tiles = model.getPeak(*getGrid(kernel).getBody());
  budget = given.consumer;
  helperBudget = given.isSplit() ? given.helper : 0;
}

json::Value tiles::drawRegisters(const RegisterFacts &facts,
                                 std::optional<RegisterUse> use) {
  // ptxas prints only what the roles start with, before they trade.
  bool isMeasured = use && !facts.helperBudget;
  int64_t need = isMeasured ? use->registers : facts.tiles + kScalarRegisters;
  int64_t tiles = isMeasured ? 0 : facts.tiles;
  int64_t whole = std::max(need, facts.budget);
  Rows rows;
  auto add = [&](int64_t begin, int64_t end, StringRef kind, StringRef what) {
    std::string label = llvm::formatv("{0} {1}", end - begin, what);
    if (begin < end)
      rows.add(begin, end, whole,
               json::Object{{"kind", kind},
                            {"label", label},
                            {"tip", label},
                            {"line", nullptr}});
  };
  add(0, tiles, "gemm", "for tiles");
  add(tiles, need, "vector", isMeasured ? "used" : "scalars");
  return json::Object{
      {"need", need},
      {"budget", facts.budget},
      {"isMeasured", isMeasured},
      {"isAssembled", use.has_value()},
      {"helper",
       facts.helperBudget ? json::Value(facts.helperBudget) : nullptr},
      {"spills",
       use && use->spilledBytes ? json::Value(use->spilledBytes) : nullptr},
      {"rows", rows.take()}};
}
