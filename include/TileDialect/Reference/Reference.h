//===- Reference.h - A program's meaning, on the CPU ----------------------===//
//
// Scalars, elementwise ops, control flow and linalg go through upstream's
// lowerings to MLIR's execution engine. Each tile op becomes a call of a plain
// loop. Nothing is shared with the passes that compile for the GPU.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_REFERENCE_REFERENCE_H
#define TILEDIALECT_REFERENCE_REFERENCE_H

#include "TileDialect/Harness/Arguments.h"
#include "TileDialect/Harness/Compare.h"
#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace mlir {
class ExecutionEngine;

namespace tiles {
class Machine;

/// One function, ready to run. Failures are diagnostics on the module's
/// context.
class Reference {
public:
  /// Works on a copy of `module`. `entry` names one of its `func.func`s.
  /// `isStrict` is `--strict-math`.
  static FailureOr<std::unique_ptr<Reference>>
  create(ModuleOp module, StringRef entry, bool isStrict = false);
  ~Reference();

  const ::tile::harness::Parameters &getParameters() const {
    return parameters;
  }

  /// The tolerance that suits a result of `type`, given the roundings that the
  /// function makes on the way to it, where it is too large to run.
  double getTolerance(::tile::harness::Element type) const;

  /// Whether a kernel's floats may differ from the reference's at all.
  bool hasFreedom() const;

  /// Runs the function in place. Whatever the program leaves undefined is made
  /// of the byte `undefined`, so that two runs tell which results depend on it.
  /// After such a run, a seed for `noise` other than 0 makes errors as large as
  /// a kernel's may be. A fault is then not reported.
  LogicalResult run(::tile::harness::Arguments &arguments,
                    uint8_t undefined = 0, uint64_t noise = 0);

private:
  explicit Reference(Location location);

  ::tile::harness::Parameters parameters;
  /// For each parameter: whether its bytes each hold two elements.
  SmallVector<bool> packed;
  std::optional<double> leastTolerance;
  std::unique_ptr<Machine> machine;
  std::unique_ptr<ExecutionEngine> engine;
  void (*entry)(void **) = nullptr;
};

} // namespace tiles
} // namespace mlir

#endif // TILEDIALECT_REFERENCE_REFERENCE_H
