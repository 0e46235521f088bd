//===- Index.h - Polynomials of loops and sizes -----------------*- C++ -*-===//
//
// Every subscript, size and stride of a graph is a sum of products of atoms.
// An atom is an expression of type `index`: a loop, a size that only the call
// knows, a quotient, or a value that was computed from data.
//
// A remainder is written `x - n * (x / n)`. So when a subscript that was taken
// apart for a reshape is multiplied by its strides, the quotients cancel.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_GRAPH_INDEX_H
#define TILEDIALECT_GRAPH_INDEX_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace mlir::tiles::graph {

struct Node;
/// Equal expressions are one node.
using Expr = const Node *;
using Loops = SmallVector<Expr, 4>;

/// Sets of loops are kept in the order in which the loops were made.
Loops unite(ArrayRef<Expr> first, ArrayRef<Expr> second);
Loops intersect(ArrayRef<Expr> first, ArrayRef<Expr> second);
Loops subtract(ArrayRef<Expr> first, ArrayRef<Expr> second);

class Index {
public:
  struct Term {
    int64_t factor;
    SmallVector<Expr, 2> atoms;

    /// Whether it is a loop times what the host knows, or the latter alone.
    bool isLinear() const;
    bool operator==(const Term &other) const {
      return factor == other.factor && atoms == other.atoms;
    }
  };

  Index(int64_t constant = 0);
  explicit Index(ArrayRef<Term> terms);
  static Index of(Expr atom) { return Index(Term{1, {atom}}); }

  ArrayRef<Term> getTerms() const { return terms; }
  std::optional<int64_t> getConstant() const;
  /// The atom that it consists of, or null.
  Expr getAtom() const;
  Loops getLoops() const;
  bool isLinear() const;

  Index filter(function_ref<bool(const Term &)> keep) const;
  /// The terms that the host can work out.
  Index getBase() const;
  /// What its linear terms multiply `loop` by.
  Index getCoefficient(Expr loop) const;
  /// The quotient of the terms that a single term divides, and the others.
  std::pair<Index, Index> divide(const Index &divisor) const;
  std::optional<Index> divideExactly(const Index &divisor) const;

  /// Bounds that hold for every value of the loops, and have no loop in them.
  /// They are reached if it is linear.
  std::optional<Index> getLeast() const;
  std::optional<Index> getMost() const;
  /// False if that cannot be proved.
  bool isNonNegative() const;

  bool operator==(const Index &other) const { return terms == other.terms; }
  bool operator!=(const Index &other) const { return !(*this == other); }

private:
  SmallVector<Term, 2> terms;
};

Index operator+(const Index &left, const Index &right);
Index operator-(const Index &left, const Index &right);
Index operator*(const Index &left, const Index &right);

/// The largest single term that divides every term of both.
Index getCommonFactor(const Index &first, const Index &second);

/// Orders strides by magnitude. A size that only the call knows counts as more
/// than any constant.
bool isSmallerStride(const Index &first, const Index &second);

/// The number of points of some loops.
Index countPoints(ArrayRef<Expr> loops);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_INDEX_H
