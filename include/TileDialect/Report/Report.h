//===- Report.h - A page that shows what the compiler did -----------------===//

#ifndef TILEDIALECT_REPORT_REPORT_H
#define TILEDIALECT_REPORT_REPORT_H

#include "TileDialect/Codegen/DeviceCode.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::tiles {

class Report {
public:
  /// `program` was just read from `input`, and is yet to be lowered with
  /// explanations. While this lives it sees every diagnostic, and holds back
  /// the mere explanations unless it `printsAll`.
  Report(ModuleOp program, llvm::MemoryBufferRef input, bool printsAll);
  ~Report();

  /// Looks at the kernels between the passes that lower them for one target.
  void watch(PassManager &passes, StringRef target);
  void addDeviceCode(StringRef target, const DeviceCode &code);

  /// One HTML file, with no script, that refers to no other.
  std::string render() const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_REPORT_REPORT_H
