//===- Host.h - A graph's sizes and buffers, as host values ---------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_HOST_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_HOST_H

#include "TileDialect/Graph/Graph.h"
#include "TileDialect/Transforms/Emitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::tiles {

using graph::Access;
using graph::Expr;
using graph::Index;
using graph::Loops;

/// Builds index arithmetic whose constant results stay attributes, as the sizes
/// of views and of launches need.
class IndexBuilder {
public:
  explicit IndexBuilder(ImplicitLocOpBuilder &builder) : builder(builder) {}

  OpFoldResult get(int64_t value) { return builder.getIndexAttr(value); }
  Value materialize(OpFoldResult index);

  template <typename OpT>
  OpFoldResult create(OpFoldResult left, OpFoldResult right) {
    Value first = materialize(left), second = materialize(right);
    return getAsOpFoldResult(builder.createOrFold<OpT>(first, second));
  }
  OpFoldResult add(OpFoldResult left, OpFoldResult right) {
    return create<arith::AddIOp>(left, right);
  }
  OpFoldResult multiply(OpFoldResult left, OpFoldResult right) {
    return create<arith::MulIOp>(left, right);
  }
  OpFoldResult divideUp(OpFoldResult left, int64_t right) {
    return create<arith::DivUIOp>(add(left, get(right - 1)), get(right));
  }
  OpFoldResult roundUp(OpFoldResult left, int64_t right) {
    return multiply(divideUp(left, right), get(right));
  }
  OpFoldResult select(Value condition, OpFoldResult chosen,
                      OpFoldResult otherwise);
  Value compare(arith::CmpIPredicate predicate, OpFoldResult left,
                OpFoldResult right);

private:
  ImplicitLocOpBuilder &builder;
};

/// The type that memory holds an element as.
Type getStoredType(Type element);

/// Emits the host code around a graph's launches.
class Host {
public:
  Host(Emitter &builder, graph::Graph &graph)
      : builder(builder), graph(graph), pool(graph.pool), math(builder) {}

  /// An index whose atoms are all `isOnHost`, at the builder's place.
  OpFoldResult get(const Index &index);
  OpFoldResult getExtent(Expr loop) { return get(loop->getExtent()); }
  /// The reverse, for a number that is not negative.
  Index getSize(OpFoldResult number);
  void check(const graph::Requirement &requirement);
  /// Fails the call unless `holds`, and says that `failure` is in `source`.
  void require(Operation *source, Value holds, StringRef failure,
               StringRef detail = {});

  void allocate(const graph::Buffer *temporary);
  void release(const graph::Buffer *temporary);
  /// Must come before any use of a buffer that `isRestrided`.
  void restride(const graph::Buffer *buffer);
  /// A memref of the buffer's stored type.
  Value getMemory(const graph::Buffer *buffer);

  struct Dim {
    OpFoldResult size;
    Index stride;
  };
  /// A strided view of a buffer, at the builder's place. `offset` counts from
  /// the buffer's first element.
  Value makeView(const graph::Buffer *buffer, OpFoldResult offset,
                 ArrayRef<Dim> dims);

  /// Runs `emit` just before the launch that the builder is in.
  template <typename Function>
  auto beforeLaunch(Function emit) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(getLaunch());
    return emit();
  }
  Operation *getLaunch() const;

  Emitter &builder;
  graph::Graph &graph;
  graph::ExprPool &pool;
  IndexBuilder math;

private:
  OpFoldResult getAtom(Expr atom);
  Value reinterpret(Value memory, OpFoldResult offset, ArrayRef<Dim> dims);

  DenseMap<Expr, Value> metadata;
  DenseMap<const graph::Buffer *, Value> memories;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_HOST_H
