//===- Syntax.h - Syntax and checks that several ops share ----------------===//

#ifndef TILEDIALECT_LIB_IR_SYNTAX_H
#define TILEDIALECT_LIB_IR_SYNTAX_H

#include "TileDialect/IR/TileOps.h"

namespace mlir::tiles {

constexpr StringLiteral kMemoryElements =
    "i4, i8 to i64, f16, bf16, f32, f64, f8E4M3FN, f8E5M2 or f8E8M0FNU";

using UnresolvedOperands = SmallVectorImpl<OpAsmParser::UnresolvedOperand>;

/// `[%m, 0] until [%end, 64]`, of which all or the second half may be absent.
ParseResult parseWindow(OpAsmParser &parser, UnresolvedOperands &offsets,
                        DenseI64ArrayAttr &staticOffsets,
                        UnresolvedOperands &edges,
                        DenseI64ArrayAttr &staticEdges);
void printWindow(OpAsmPrinter &printer, Operation *op, OperandRange offsets,
                 ArrayRef<int64_t> staticOffsets, OperandRange edges,
                 ArrayRef<int64_t> staticEdges);

/// A window and then any `rows(%ids : tensor<8xi32>)`, which end `offsets`.
ParseResult parseGather(OpAsmParser &parser, UnresolvedOperands &offsets,
                        SmallVectorImpl<Type> &types,
                        DenseI64ArrayAttr &staticOffsets,
                        UnresolvedOperands &edges,
                        DenseI64ArrayAttr &staticEdges);
void printGather(OpAsmPrinter &printer, Operation *op, OperandRange offsets,
                 TypeRange, ArrayRef<int64_t> staticOffsets, OperandRange edges,
                 ArrayRef<int64_t> staticEdges);

/// `combine (%a: f32, %b: f32) {...}`
ParseResult parseCombiner(OpAsmParser &parser, Region &region);
void printCombiner(OpAsmPrinter &printer, Operation *, Region &region);
/// Checks that a combiner takes values of `types` twice over, and yields them.
LogicalResult verifyCombiner(Operation *op, Region &combiner, TypeRange types);

/// An integer, `true`, `false` or an element type.
inline ParseResult parseLiteral(OpAsmParser &parser, Attribute &value) {
  return parser.parseAttribute(value);
}
inline void printLiteral(OpAsmPrinter &printer, Operation *, Attribute value) {
  printer.printAttributeWithoutType(value);
}

/// An entry of a `#tile.shape`: an integer, a name, or an array of an operator
/// and its two operands.
ParseResult parseExtent(AsmParser &parser, Attribute &extent);
void printExtent(AsmPrinter &printer, Attribute extent);

/// Whether the op's types wait for parameters, so that it is checked only once
/// it has them.
bool isGeneric(Operation *op);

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

/// Checks that `dim` is one of the dimensions of `type`.
LogicalResult verifyDim(Operation *op, RankedTensorType type, int64_t dim);
/// Checks that `narrow` is `wide` without its dimension `dim`.
LogicalResult verifyOneDimApart(Operation *op, RankedTensorType wide,
                                RankedTensorType narrow, int64_t dim);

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
