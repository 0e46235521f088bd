//===- Pictures.h - The parts of a kernel's page --------------------------===//
//
// Each is the data for its part of Page.html, where all text is escaped.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_REPORT_PICTURES_H
#define TILEDIALECT_LIB_REPORT_PICTURES_H

#include "Listing.h"
#include "TileDialect/Codegen/DeviceCode.h"
#include "TileDialect/IR/ScheduledOps.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tiles {

/// These two need planned schedules that are not yet expanded. `id` starts the
/// names that the kernel's elements have in the page.
llvm::json::Value drawMainLoop(KernelOp kernel, const Listing &listing);
llvm::json::Value drawTiles(KernelOp kernel, const Listing &listing,
                            const std::string &id);

/// This one needs allocated shared memory.
llvm::json::Value drawSharedMemory(KernelOp kernel, const Listing &listing);

/// For one thread of each kind.
struct RegisterFacts {
  /// From a kernel whose schedules are planned.
  explicit RegisterFacts(KernelOp kernel);

  int64_t tiles, budget;
  /// 0 unless the roles trade registers.
  int64_t helperBudget;
};
llvm::json::Value drawRegisters(const RegisterFacts &facts,
                                std::optional<RegisterUse> use);

/// "producer", "store warp" and so on.
StringRef nameRole(KernelOp kernel, int64_t role);
/// The name that the program gave a buffer, or else what it is for.
StringRef nameBuffer(BufferOp buffer, const Listing &listing);
/// As in "128×64 bf16".
std::string describeTile(Type tile);

inline std::string formatCount(int64_t count) {
  return llvm::formatv("{0:N}", count);
}
inline std::string formatPercent(int64_t part, int64_t whole) {
  return llvm::formatv("{0:P3}",
                       static_cast<double>(part) / static_cast<double>(whole));
}

/// Spreads bars over as few rows as keep them apart.
class Rows {
public:
  /// Bars must come in the order of their starts.
  void add(int64_t begin, int64_t end, int64_t whole, llvm::json::Object bar);
  llvm::json::Array take();

private:
  std::vector<std::pair<int64_t, llvm::json::Array>> rows;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_REPORT_PICTURES_H
