//===- Syntax.h - Syntax and checks that several ops share ----------------===//

#ifndef TILEDIALECT_LIB_IR_SYNTAX_H
#define TILEDIALECT_LIB_IR_SYNTAX_H

#include "TileDialect/IR/TileOps.h"

namespace mlir::tiles {

using UnresolvedOperands = SmallVectorImpl<OpAsmParser::UnresolvedOperand>;

/// `[%m, 0] until [%end, 64]`, of which all or the second half may be absent.
ParseResult parseWindow(OpAsmParser &parser, UnresolvedOperands &offsets,
                        DenseI64ArrayAttr &staticOffsets,
                        UnresolvedOperands &edges,
                        DenseI64ArrayAttr &staticEdges);
void printWindow(OpAsmPrinter &printer, Operation *op, OperandRange offsets,
                 ArrayRef<int64_t> staticOffsets, OperandRange edges,
                 ArrayRef<int64_t> staticEdges);

/// A pad's type is not written: it is the tile's element type.
ParseResult parsePadType(OpAsmParser &parser,
                         std::optional<OpAsmParser::UnresolvedOperand> pad,
                         Type tile, Type &padType);
inline void printPadType(OpAsmPrinter &, Operation *, Value, Type, Type) {}

/// `(%m, %n) to (%M, %N) step (128, 256) attributes {...} {...}`
ParseResult parseGrid(OpAsmParser &parser, OperationState &state);
void printGrid(OpAsmPrinter &printer, Operation *op,
               ArrayRef<OpFoldResult> bounds, ArrayRef<OpFoldResult> steps);
void printMixed(OpAsmPrinter &printer, OpFoldResult value);

/// Checks that a list of literals has one gap for each of `values`.
LogicalResult verifyMixedList(Operation *op, ArrayRef<int64_t> literals,
                              ValueRange values);

/// Rejects an attribute that has no dialect prefix and is not the op's own,
/// since it is most likely misspelt.
LogicalResult verifyKnownAttributes(Operation *op);

template <typename OpT>
LogicalResult verifyGrid(OpT op) {
  if (failed(verifyMixedList(op, op.getStaticBounds(), op.getBounds())) ||
      failed(verifyMixedList(op, op.getStaticSteps(), op.getSteps())))
    return failure();
  if (op.getRank() > kMaxGridRank)
    return op.emitOpError()
           << "has " << op.getRank() << " dimensions, but a grid has at most "
           << kMaxGridRank;
  Block *body = op.getBody();
  if (op.getStaticSteps().size() != op.getRank() ||
      body->getNumArguments() != op.getRank() ||
      !llvm::all_of(body->getArgumentTypes(), llvm::IsaPred<IndexType>))
    return op.emitOpError(
        "needs one index, one bound and one step for each dimension");
  for (int64_t step : op.getStaticSteps())
    if (ShapedType::isStatic(step) && step < 1)
      return op.emitOpError()
             << "has the step " << step << ", but steps must be positive";
  return verifyKnownAttributes(op);
}

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_IR_SYNTAX_H
