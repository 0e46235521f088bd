//===- Expr.h - The value of one element ------------------------*- C++ -*-===//
//
// An expression says how one element is computed from loops and from memory.
// A reduction is an expression too, which binds the loops that it runs over. So
// fusing two ops is putting one's expression in place of the other's load, and
// reductions nest to any depth.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_GRAPH_EXPR_H
#define TILEDIALECT_GRAPH_EXPR_H

#include "TileDialect/Graph/Index.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/FoldingSet.h"

#include <deque>

namespace mlir::tiles::graph {

/// A memref that is no view of another, or a temporary of the graph's own.
struct Buffer {
  /// Null for a temporary.
  Value memory;
  Type element;
  SmallVector<Index> sizes, strides;
  /// Equal for buffers that may share memory.
  const Buffer *aliasClass = nullptr;
  /// Whether zeros follow each dense row up to a multiple of 16 bytes, so that
  /// views may take them in.
  bool hasWholeVectors = false;
  /// Whether its sizes and strides are not those of `memory`.
  bool isRestrided = false;

  bool isTemporary() const { return !memory; }
};

/// An element of a buffer.
struct Access {
  const Buffer *buffer = nullptr;
  /// One for each dimension, or only the offset if it `isFlat`.
  SmallVector<Index, 0> indices = {};
  /// A load gives zero, and touches no memory, if one of these is negative.
  SmallVector<Index, 0> guards = {};
  bool isFlat = false;

  /// In elements from the buffer's first.
  Index getOffset() const;
  Loops getLoops() const;
  /// Whether the elements are a window of a strided view, and need no gather.
  bool isWindow() const;
  bool isSameElement(const Access &other) const {
    return buffer == other.buffer && indices == other.indices;
  }
};

/// The loop that a guard bounds, if it is no more than the edge of a window.
Expr getBoundedLoop(const Index &guard);

enum class Kind : uint8_t {
  Constant, ///< `attribute`.
  Scalar,   ///< The host's `value`.
  Size,     ///< Of dimension `number` of the memref `value`.
  Stride,   ///< Likewise.
  Loop,     ///< Runs from 0 up to `indices[0]`.
  Quotient, ///< `indices[0] / indices[1]`, rounded down.
  Sum,      ///< `indices[0]`.
  Holds,    ///< `indices[0] >= 0`.
  Apply,    ///< Result `number` of the elementwise op `name` on `operands`.
  Load,     ///< The element at `access`.
  Reduce,   ///< Combines `operands[0]` over `bound` by `name`, in any order.
  Peak,     ///< A finite number that `operands[0]` nowhere along `bound` passes
            ///< by much, and comes near unless it is all -inf. Its maker may
            ///< pick any. `operands[1]` is the rate of `getWeight`.
  Fold,     ///< Result `number` of a loop over `bound`, in order. `operands`
            ///< are the first values of what it carries, then the next ones.
  Carried,  ///< Value `number` that the fold over `bound` carries.
  Opaque    ///< Stands for a value along `bound` that its maker provides.
};

struct Node : llvm::FoldingSetNode {
  Node(Kind kind, Type type) : kind(kind), type(type) {}

  Kind kind;
  Type type;
  unsigned number = 0;
  /// A constant's value, or an op's attributes.
  Attribute attribute;
  Value value;
  std::optional<OperationName> name;
  /// Of an op with several results.
  TupleType resultTypes;
  SmallVector<Expr, 2> operands;
  SmallVector<Index, 0> indices;
  Access access;
  Loops bound;

  // The rest is no part of its identity.
  unsigned id = 0;
  LocationAttr loc;
  /// Its operands, its bound loops and the atoms of its indices.
  SmallVector<Expr, 2> children;
  /// Those that its value depends on.
  Loops loops;
  bool isOnHost = false;
  /// Whether it is known not to be negative.
  mutable bool isSize = false;

  template <typename... OpTs>
  bool hasName() const {
    return name && ((name->getTypeID() == TypeID::get<OpTs>()) || ...);
  }
  template <typename... OpTs>
  bool is() const {
    return kind == Kind::Apply && hasName<OpTs...>();
  }
  bool isReduction() const {
    return kind == Kind::Reduce || kind == Kind::Peak || kind == Kind::Fold;
  }
  const Index &getExtent() const { return indices[0]; }
  bool dependsOn(ArrayRef<Expr> others) const {
    return !intersect(loops, others).empty();
  }
  /// Whether it is a constant whose bits are all zero.
  bool isZero() const;
  /// The value of a constant float.
  std::optional<double> getReal() const;
  void Profile(llvm::FoldingSetNodeID &key) const;
};

/// The nodes that `roots` are made of, each after its children. It neither
/// lists nor enters those that `isDone`.
SmallVector<Expr> listNodes(ArrayRef<Expr> roots,
                            function_ref<bool(Expr)> isDone = nullptr);

/// The value that a combiner ignores.
TypedAttr getNeutral(OperationName combiner, Type type);

/// Makes and owns expressions, and simplifies them as it does.
class ExprPool {
public:
  explicit ExprPool(Location loc) : loc(loc), builder(loc.getContext()) {}

  Builder &getBuilder() { return builder; }
  /// Where the nodes that are made from now on come from.
  void setLoc(Location from) { loc = from; }

  Expr getConstant(TypedAttr value);
  Expr getZero(Type type) { return getConstant(builder.getZeroAttr(type)); }
  Expr getInteger(Type type, int64_t value);
  Expr getFloat(Type type, double value);
  Expr getScalar(Value value);
  /// A `Size` or a `Stride`.
  Index getMetadata(Kind kind, Value memref, unsigned dim);

  /// A new loop, or 0 if there would be one trip.
  Index createLoop(const Index &extent);
  /// A new loop, whatever its extent.
  Expr forceLoop(const Index &extent);

  /// These two convert between an index and an expression of type `index`.
  Expr getValue(const Index &index);
  Index getIndex(Expr value);
  /// An integer as an index of loops and sizes, if it cannot overflow.
  std::optional<Index> matchIndex(Expr value);
  /// The divisor must be positive.
  Index floorDiv(const Index &dividend, const Index &divisor);
  Index mod(const Index &dividend, const Index &divisor);
  /// The digits of `flat`, most significant first.
  SmallVector<Index> delinearize(const Index &flat, ArrayRef<Index> sizes);

  /// True if no guard is negative.
  Expr holds(ArrayRef<Index> guards);
  Expr apply(OperationName name, TypeRange types, unsigned number,
             ArrayRef<Expr> operands, Attribute attributes);
  template <typename OpT>
  Expr apply(Type type, ArrayRef<Expr> operands, Attribute attributes = {}) {
    return apply(getName<OpT>(), type, 0, operands, attributes);
  }
  Expr select(Expr condition, Expr chosen, Expr otherwise);
  /// Takes a predicate of `arith.cmpi` or of `arith.cmpf`.
  Expr compare(Attribute predicate, Expr left, Expr right);
  /// The constant that an op of constants gives, or else `op` itself.
  Expr foldConstants(Expr op);
  /// Widens or narrows a float, or a signed integer.
  Expr convert(Expr value, Type type);
  Expr load(Access access);
  Expr reduce(OperationName combiner, ArrayRef<Expr> bound, Expr term);
  Expr getPeak(ArrayRef<Expr> bound, Expr score, Expr rate);
  /// 2 to the power of `(score - peak) * rate`.
  Expr getWeight(Expr peak);
  Expr fold(ArrayRef<Expr> bound, ArrayRef<Expr> operands, unsigned number);
  Expr getCarried(ArrayRef<Expr> bound, Type type, unsigned number);
  Expr getOpaque(ArrayRef<Expr> loops, Type type);

  /// An `Apply` like `op`, on other operands.
  Expr reapply(Expr op, ArrayRef<Expr> operands);
  /// A `Loop` like `loop`, with another extent.
  Index resize(Expr loop, const Index &extent);

  template <typename OpT>
  OperationName getName() {
    return OperationName(OpT::getOperationName(), builder.getContext());
  }

private:
  Expr intern(Node node);
  Expr simplify(const Node &op);
  Expr simplifyIndexOp(const Node &op);

  Location loc;
  Builder builder;
  std::deque<Node> nodes;
  llvm::FoldingSet<Node> known;
  unsigned loopCount = 0;
};

/// Whether any of the nodes that `root` is made of passes `test`.
bool contains(Expr root, function_ref<bool(Expr)> test);

/// The comparisons of indices that hold wherever `condition` does, as guards.
SmallVector<Index> getImpliedGuards(Expr condition);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_EXPR_H
