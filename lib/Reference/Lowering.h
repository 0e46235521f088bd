//===- Lowering.h - Tile ops to loops and steps ---------------------------===//

#ifndef TILEDIALECT_LIB_REFERENCE_LOWERING_H
#define TILEDIALECT_LIB_REFERENCE_LOWERING_H

#include "Freedoms.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles::interpreted {

using harness::Error;
using reference::Access;
using reference::Array;
using reference::Window;

inline bool isTile(Type type) { return isa<TensorType, SharedType>(type); }

/// Rebuilds a function's body, op by op, with no tile in it.
///
/// Every tile value gets one array, which each execution of its op overwrites.
/// That is sound because a value is dead when its op runs again, unless it has
/// gone through a yield; and a yield copies.
class Lowering {
public:
  Lowering(Machine &machine, func::FuncOp function)
      : machine(machine), builder(function.getLoc(), function.getContext()) {}

  LogicalResult lowerRegion(Region &source, Region &target);

private:
  using WindowAction = std::function<Error(const Window &)>;

  LogicalResult lowerOps(iterator_range<Block::iterator> ops);
  LogicalResult lowerOp(Operation *op);
  LogicalResult lowerOther(Operation *op);
  LogicalResult lowerLaunch(LaunchOp op);
  LogicalResult lowerLoop(LoopLikeOpInterface op);
  LogicalResult lowerWhile(scf::WhileOp op);
  LogicalResult lowerSplit(SplitOp op);
  LogicalResult lowerCombining(Operation *op, int64_t dim);
  void lowerSlice(Value source, ArrayRef<OpFoldResult> offsets,
                  ArrayRef<int64_t> sizes, ArrayRef<OpFoldResult> strides,
                  const Array &result);
  void lowerJoin(Operation *op, int64_t dim, bool interleaves);
  LogicalResult lowerIf(scf::IfOp op);
  LogicalResult lowerConstant(arith::ConstantOp op);
  LogicalResult lowerReshape(ReshapeOp op);
  void lowerTileOp(Operation *op);
  void lowerWindow(WindowOpInterface op);
  void lowerElementwise(Operation *op);

  /// Emits a step that needs no operands, and cannot fail.
  template <typename Function>
  void emit(Function function) {
    machine.emitStep(builder, {}, [function](ArrayRef<int64_t>) {
      function();
      return Error();
    });
  }
  void emitCopy(const Array *source, const Array *target) {
    emit([=] { reference::copy(*source, *target); });
  }
  /// Emits a step on `window`, whose memory, offsets, edges and pad it fills
  /// in.
  void emitWindowStep(Operation *op, Value memref,
                      ArrayRef<OpFoldResult> offsets,
                      ArrayRef<OpFoldResult> edges, Value pad, Window window,
                      WindowAction action);
  /// Starts a loop, and gives it with its index. It counts its trips, so that
  /// no index can wrap round.
  std::pair<scf::ForOp, Value> emitLoop(OpFoldResult lower, OpFoldResult upper,
                                        OpFoldResult step,
                                        ValueRange inits = {},
                                        bool isUnsigned = false);
  /// Goes on after `loop`, which stands for `op`. The tiles among the results
  /// of `op` stay in the arrays of `carried`.
  void leaveLoop(Operation *op, Operation *loop, ValueRange carried);
  /// Copies the tiles among `values` to `targets`, and returns the others.
  SmallVector<Value> pass(ValueRange values, ValueRange targets);
  /// Lowers a region's block, and passes what it yields to `targets`.
  FailureOr<SmallVector<Value>> lowerBlock(Region &region, ValueRange targets);
  /// These take the `i64` position of an element in a dense array.
  Value loadElement(const Array &array, Type type, Value position);
  void storeElement(const Array &array, Value value, Value position);
  /// The array of a gemm's operand, with its integers as bytes.
  const Array *getFactor(Value tile);
  void mapScalars(ValueRange from, ValueRange to);

  Value getScalar(OpFoldResult value) {
    if (auto dynamic = dyn_cast<Value>(value))
      return scalars.lookup(dynamic);
    return getValueOrCreateConstantIndexOp(builder, builder.getLoc(), value);
  }
  Array *getArray(Value tile) {
    Array *&array = arrays[tile];
    if (!array)
      array = &machine.createArray(cast<ShapedType>(tile.getType()));
    return array;
  }

  Machine &machine;
  ImplicitLocOpBuilder builder;
  IRMapping scalars;
  DenseMap<Value, Array *> arrays;
};

} // namespace mlir::tiles::interpreted

#endif // TILEDIALECT_LIB_REFERENCE_LOWERING_H
