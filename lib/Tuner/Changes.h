//===- Changes.h - What the tuner may change in a program -----------------===//

#ifndef TILEDIALECT_LIB_TUNER_CHANGES_H
#define TILEDIALECT_LIB_TUNER_CHANGES_H

#include "TileDialect/Harness/Arguments.h"
#include "TileDialect/Target/GpuTarget.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tiles {

/// Attributes that the user left open, with values to try.
struct Change {
  SmallVector<Operation *> ops;
  SmallVector<NamedAttribute, 2> attributes;
  std::string label;
  /// Changes with less doubt are tried first, and the doubts of several add up.
  /// One point weighs as much as a forecast loss of a few percent.
  double doubt = 0;
  /// Values for parameters, each as NAME=VALUE.
  std::vector<std::string> defines = {};

  bool conflictsWith(const Change &other) const;
  /// Sets the attributes on the copies of the ops.
  void apply(const IRMapping &copies) const;
};

/// Other schedules for the launches and pipelines of a function.
std::vector<Change> listSchedules(func::FuncOp function);

/// The most promising tilings of each linalg product in a function,
/// when it is called with `arguments`.
std::vector<Change> listTilings(func::FuncOp function,
                                const ::tile::harness::Arguments &arguments,
                                const GpuTarget &target, bool isStrict);

/// Values for the parameters that list choices, and that `defines` leave open.
/// The fewer differ from their defaults, the less doubt.
std::vector<Change> listParameters(ModuleOp program,
                                   ArrayRef<std::string> defines);

/// Tells an op from others in a label: "line 12: ".
std::string describePlace(Operation *op);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TUNER_CHANGES_H
