//===- BufferPlaces.h - Which memrefs are device memory -------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETORUNTIME_BUFFERPLACES_H
#define TILEDIALECT_LIB_CONVERSION_TILETORUNTIME_BUFFERPLACES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::tiles {

/// Visits the ops that the host runs, and the launches, `gpu.launch` among
/// them, but not their bodies.
void walkHostOps(Operation *root, function_ref<void(Operation *)> visit);

/// The source and the target, if the op only copies one memref to another.
std::optional<std::pair<Value, Value>> matchCopy(Operation *op);

/// Groups a module's memrefs into buffers, by following views, control flow and
/// calls, and finds who uses each buffer.
class BufferPlaces {
public:
  /// With `wholeProgram`, even the functions that do not launch are ours.
  BufferPlaces(ModuleOp module, bool wholeProgram);

  bool isOnDevice(Value memref) const { return getUses(memref).device; }
  bool isOnHost(Value memref) const { return getUses(memref).host; }

  /// The copies and fills, which work in either place.
  ArrayRef<Operation *> getTransfers() const { return transfers; }

  /// Reports a buffer that is needed in both places.
  LogicalResult verify() const;

private:
  /// The first op to need a buffer in each place.
  struct Uses {
    Operation *device = nullptr;
    Operation *host = nullptr;
  };
  using Place = Operation *Uses::*;

  void visit(Operation *op);
  void visitCall(Operation *op);
  void join(Value left, Value right);
  bool placeIfFree(Value memref, Place place, Operation *op);
  void spreadThroughCopies(Place place);
  Value getBuffer(Value memref) const;
  Uses getUses(Value memref) const { return uses.lookup(getBuffer(memref)); }

  SymbolTableCollection symbols;
  llvm::EquivalenceClasses<Value> buffers;
  SmallVector<std::pair<Value, Operation *>> deviceUses, hostUses, externalUses;
  SmallVector<Operation *> transfers;
  DenseSet<Operation *> launchers;
  llvm::MapVector<Value, Uses> uses;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETORUNTIME_BUFFERPLACES_H
