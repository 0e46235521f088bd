//===- GuardMinima.h - Keeping ptxas from losing a minus sign -------------===//

#ifndef TILEDIALECT_LIB_CODEGEN_DEVICE_GUARDMINIMA_H
#define TILEDIALECT_LIB_CODEGEN_DEVICE_GUARDMINIMA_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlir::tiles {

/// ptxas 12.9 to 13.4 fuse a difference with the minimum or maximum that takes
/// it. If unrolling then makes a constant of `a`, they compute `b - a` for
/// `a - b`. So such a difference first passes through an XOR with a zero that
/// only the GPU knows. This works on the PTX of one kernel, since LLVM's back
/// end makes both kinds of instruction by itself.
std::string guardMinima(llvm::StringRef ptx);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CODEGEN_DEVICE_GUARDMINIMA_H
