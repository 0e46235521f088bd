//===- Contraction.h - A sum of products, as a gemm -------------*- C++ -*-===//

#ifndef TILEDIALECT_GRAPH_CONTRACTION_H
#define TILEDIALECT_GRAPH_CONTRACTION_H

#include "TileDialect/Graph/Nest.h"
#include "TileDialect/IR/TileDialect.h"

namespace mlir::tiles::graph {

/// A reduction that adds up `a · b`.
struct Product {
  Expr sum, a, b;
  /// The kept loops of `a` alone; of `b` alone; and the others.
  Loops m, n, batch;
  /// The loops of the sum.
  Loops k;
};

/// Succeeds if `sum` is such a sum. `kept` are the loops around it.
std::optional<Product> matchProduct(Expr sum, ArrayRef<Expr> kept);
/// Succeeds if the nest has one reduction, and that is such a sum.
std::optional<Product> matchProduct(const Nest &nest);

/// The products of a nest whose reductions all are such sums, with one `a` and
/// the same loops. Otherwise it is empty.
SmallVector<Product, 2> matchSiblings(const Nest &nest);

/// A gemm's stores may have several sets of loops for N. This gives a nest for
/// each.
SmallVector<Nest, 1> getParts(const Nest &gemm);

/// Whether each element of both factors serves several results. A side of one
/// row is still worth a gemm's pipeline and its split of K, unless the other
/// side is a sliding window.
bool isMatrixProduct(const Nest &nest, const Product &product);

/// The value that `factor` is an exact widening of, or `factor` itself.
Expr skipWidening(Expr factor);

/// A convolution whose image `tile.copy` can gather with `im2col`.
struct Im2col {
  Im2colAttr geometry;
  /// The loops over the batch and the output's rows and columns.
  Loops pixels;
  /// The loops over the filter's taps, and then the one over the channels.
  /// Null stands for a loop of one trip.
  Loops taps;
  /// Whether the image must first be copied, to move its channels from the
  /// second dimension to the last.
  bool hasChannelsFirst = false;
};

/// Succeeds if `load` reads such an image.
std::optional<Im2col> matchIm2col(Expr load, ArrayRef<Expr> m,
                                  ArrayRef<Expr> k);

/// A convolution whose image suits neither `im2col` nor a view of overlapping
/// windows, until it has been copied: with its border, with its channels last,
/// and with as many of them as put every window at a multiple of 16 bytes.
struct Packing {
  /// A subscript that holds `pixel * stride + tap * dilation`.
  struct Slide {
    size_t dim;
    Expr pixel, tap;
    int64_t stride, dilation;
  };
  /// Outermost first, as are the other loops of the sum.
  SmallVector<Slide, 3> slides;
  Loops channels;
};

std::optional<Packing> matchPacking(Expr load, ArrayRef<Expr> m,
                                    ArrayRef<Expr> k);

/// Whether `load` is an image that either of those takes.
inline bool isImage(Expr load, ArrayRef<Expr> m, ArrayRef<Expr> k) {
  return matchIm2col(load, m, k) || matchPacking(load, m, k);
}

/// Reorders the dimensions of an image that `hasChannelsFirst`.
void moveChannelsLast(MutableArrayRef<Index> dims);

/// Whether `tile.copy` can fetch `load` through a strided view.
bool isCopyable(Expr load);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_CONTRACTION_H
