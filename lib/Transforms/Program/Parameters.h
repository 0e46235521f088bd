//===- Parameters.h - The values of names in shapes -----------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_PROGRAM_PARAMETERS_H
#define TILEDIALECT_LIB_TRANSFORMS_PROGRAM_PARAMETERS_H

#include "TileDialect/IR/TileOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::tiles {

/// A module's parameters and, within a generic function, the names that its
/// call has bound. Failures are errors at `loc`.
class Parameters {
public:
  explicit Parameters(ModuleOp module);

  /// Gives a parameter the value that `text` spells.
  LogicalResult define(StringRef name, StringRef text);
  /// Binds the new names that stand alone in `generic` to the extents of
  /// `actual`.
  void bind(Type generic, Type actual);

  FailureOr<int64_t> evaluate(Location loc, Attribute extent) const;
  /// `type` with what each `#tile.shape` stands for, or null.
  Type resolve(Location loc, Type type) const;

private:
  struct TypeParameter {
    /// Its default, which the program's types are written with.
    Type standIn;
    Type value;
  };

  Type resolveElement(Location loc, ShapedType type) const;

  ModuleOp module;
  llvm::MapVector<StringRef, int64_t> values;
  llvm::MapVector<StringRef, TypeParameter> types;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_PROGRAM_PARAMETERS_H
