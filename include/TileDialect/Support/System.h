//===- System.h - Other programs ------------------------------------------===//
//
// Each failure is reported as an error at the given location.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_SUPPORT_SYSTEM_H
#define TILEDIALECT_SUPPORT_SYSTEM_H

#include "mlir/IR/Location.h"

#include <string>

namespace mlir::tiles {

/// Another program, which turns one file into another.
struct Filter {
  std::string program;
  /// The input file comes before these, and `-o` and the output file after.
  SmallVector<std::string> arguments;
  StringRef inputExtension;
};

struct FilterResult {
  /// Empty if the program failed, which is left for the caller to report.
  std::string output;
  /// What it printed, or why it could not run.
  std::string log;
};

FailureOr<FilterResult> runFilter(Location loc, const Filter &filter,
                                  StringRef input);

} // namespace mlir::tiles

#endif // TILEDIALECT_SUPPORT_SYSTEM_H
