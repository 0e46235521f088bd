//===- Products.cpp - Keeping products on the tensor cores ----------------===//
//
// Tensor cores take two narrow operands straight from memory. So each product
// becomes up to three kinds of nest: those that compute an operand that is no
// plain load; the bare gemm; and whatever is done with its sum. Grouping joins
// them to their neighbours again where it can.
//
//===----------------------------------------------------------------------===//

#include "Operands.h"
#include "TileDialect/IR/Hints.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// The same number in a 16-bit float type, if that holds all its values.
static Expr narrowExactly(ExprPool &pool, Expr value, Type type) {
  if (value->type == type)
    return value;
  if (value->type.isFloat(8))
    return pool.convert(value, type);
  if (value->is<arith::ExtFOp>())
    return narrowExactly(pool, value->operands[0], type);
  if (value->is<arith::SIToFPOp, arith::UIToFPOp>()) {
    Expr integer = value->operands[0];
    // A sign's copies keep a number small only if they are read as a sign.
    while (integer->is<arith::ExtSIOp>() && value->is<arith::SIToFPOp>())
      integer = integer->operands[0];
    while (integer->is<arith::ExtUIOp>())
      integer = integer->operands[0];
    if (integer->type.isInteger(1) || integer->type.isInteger(8))
      return pool.apply(*value->name, type, 0, value->operands, {});
  }
  if (value->kind == Kind::Constant) {
    Type widest = pool.getBuilder().getF64Type();
    Expr wide = pool.convert(value, widest), narrow = pool.convert(wide, type);
    return pool.convert(narrow, widest) == wide ? narrow : nullptr;
  }
  if (!value->is<arith::SelectOp>())
    return nullptr;
  Expr chosen = narrowExactly(pool, value->operands[1], type);
  Expr otherwise = narrowExactly(pool, value->operands[2], type);
  return chosen && otherwise
             ? pool.select(value->operands[0], chosen, otherwise)
             : nullptr;
}

/// A single product of tf32 is allowed more, and is faster still.
static bool wantsThreeProducts(Operation *source, Type factor) {
  return factor.isF32() && source->hasAttr(kTf32x3Hint) &&
         !source->hasAttr(kTf32Hint);
}

namespace {
/// A factor as `core + shift`. `core` has a type that `tile.gemm` takes, and
/// `shift`, if there is one, is an `i32` that is the same all along K.
struct Factor {
  Expr core;
  Expr shift = nullptr;
};

class ProductPlanner {
public:
  explicit ProductPlanner(Graph &graph)
      : graph(graph), pool(graph.pool), builder(pool.getBuilder()),
        word(builder.getI32Type()) {}

  /// Adds the nests that stand for `nest`, or says why it stays as it is.
  std::string add(const Nest &nest);

private:
  std::optional<Factor> matchBytes(Expr value, ArrayRef<Expr> k);
  std::optional<std::pair<Factor, Factor>> matchFactors(const Product &product);
  Expr addShifts(Expr sum, Factor a, Factor b, ArrayRef<Expr> k);

  Graph &graph;
  ExprPool &pool;
  Builder &builder;
  Type word;
  Operation *source = nullptr;
};
} // namespace

std::optional<Factor> ProductPlanner::matchBytes(Expr value, ArrayRef<Expr> k) {
  Type byte = builder.getI8Type();
  if (value->is<arith::AddIOp, arith::SubIOp>() && value->type == word) {
    Expr moving = value->operands[0], still = value->operands[1];
    if (value->is<arith::AddIOp>() && still->dependsOn(k))
      std::swap(moving, still);
    std::optional<Factor> factor = matchBytes(moving, k);
    if (!factor || still->dependsOn(k))
      return std::nullopt;
    Expr shift = factor->shift ? factor->shift : pool.getZero(word);
    return Factor{factor->core, pool.reapply(value, {shift, still})};
  }
  value = skipWidening(value);
  if (value->type.isInteger(1) || value->type == byte)
    return Factor{pool.convert(value, byte)};
  if (!value->is<arith::ExtUIOp>())
    return std::nullopt;
  Expr narrow = value->operands[0];
  if (narrow->type.isInteger(1))
    return Factor{pool.apply<arith::ExtUIOp>(byte, narrow)};
  if (narrow->type != byte)
    return std::nullopt;
  // Flipping its top bit takes 128 off an unsigned byte.
  return Factor{pool.apply<arith::XOrIOp>(
                    byte, {narrow, pool.getInteger(byte, INT8_MIN)}),
                pool.getInteger(word, -INT8_MIN)};
}

std::optional<std::pair<Factor, Factor>>
ProductPlanner::matchFactors(const Product &product) {
  Type type = product.sum->type;
  if (type.isInteger()) {
    std::optional<Factor> a = matchBytes(product.a, product.k);
    std::optional<Factor> b = matchBytes(product.b, product.k);
    if (!a || !b || type.getIntOrFloatBitWidth() > word.getIntOrFloatBitWidth())
      return std::nullopt;
    return std::pair(*a, *b);
  }
  Expr a = skipWidening(product.a), b = skipWidening(product.b);
  if (type.isF64() ? a->type == type && b->type == type
                   : a->type.isFloat(8) && b->type.isFloat(8))
    return std::pair(Factor{a}, Factor{b});
  if (type.isF64())
    return std::nullopt;
  for (Type narrow : {builder.getBF16Type(), builder.getF16Type()}) {
    Expr left = narrowExactly(pool, a, narrow);
    Expr right = narrowExactly(pool, b, narrow);
    if (left && right)
      return std::pair(Factor{left}, Factor{right});
  }
  return std::pair(Factor{pool.convert(a, type)},
                   Factor{pool.convert(b, type)});
}

/// Σ(a + α)(b + β) is Σab + βΣa + αΣb + Kαβ, also when the sums wrap.
Expr ProductPlanner::addShifts(Expr sum, Factor a, Factor b, ArrayRef<Expr> k) {
  auto addProduct = [&](Expr left, Expr right) {
    sum = pool.apply<arith::AddIOp>(
        word, {sum, pool.apply<arith::MulIOp>(word, {left, right})});
  };
  for (auto [one, other] : {std::pair(a, b), {b, a}}) {
    if (!one.shift || one.shift->isZero())
      continue;
    Expr total = pool.reduce(pool.getName<arith::AddIOp>(), k,
                             pool.convert(other.core, word));
    addProduct(one.shift,
               OperandPlanner(graph, source)
                   .compute(total, graph.addTemporaryOver(word, total->loops)));
  }
  if (a.shift && b.shift)
    addProduct(
        pool.apply<arith::IndexCastOp>(word, pool.getValue(countPoints(k))),
        pool.apply<arith::MulIOp>(word, {a.shift, b.shift}));
  return sum;
}

std::string ProductPlanner::add(const Nest &nest) {
  source = nest.source;
  pool.setLoc(source->getLoc());
  std::optional<Product> product = matchProduct(nest);
  if (!product)
    return graph.options.numbers == Numbers::Strict
               ? "strict math keeps its sum in order"
               : "it is not a plain sum of two factors that both vary";
  auto [sum, a, b, m, n, batch, k] = *product;
  if (!isMatrixProduct(nest, *product))
    return "it is no product of two matrices, in which each element of both "
           "serves several results";
  if (sum->operands[0]->is<arith::ExtFOp>() &&
      graph.options.numbers != Numbers::Relaxed)
    return "each term is rounded before it is widened";
  std::optional<std::pair<Factor, Factor>> factors = matchFactors(*product);
  if (!factors)
    return llvm::formatv("they cannot sum products of {0} and {1} in {2}",
                         skipWidening(a)->type, skipWidening(b)->type,
                         sum->type);
  auto &[left, right] = *factors;
  if ((m.empty() || n.empty()) && getElementBytes(left.core->type) > 2 &&
      !source->hasAttr(kTf32Hint))
    return "one side is a vector, and its elements have more than 16 bits";

  auto isDirect = [&, k = k](Expr core) {
    return isCopyable(core) && subtract(k, core->loops).empty();
  };
  bool isSplit = wantsThreeProducts(source, left.core->type);
  OperandPlanner planner(graph, source);
  if (!isDirect(left.core) && (right.shift || !isImage(left.core, m, k) ||
                               (isSplit && !matchPacking(left.core, m, k))))
    left.core = planner.computeOperand(left.core, k);
  if (!isDirect(right.core))
    right.core = planner.computeOperand(right.core, k);
  Operands operands = {left.core, right.core, k};
  planner.arrangeConvolution(operands, *product);
  if (isSplit)
    planner.splitIntoTf32(operands);

  Type type = sum->type.isInteger() ? word : sum->type;
  SmallVector<Expr> wide = {pool.convert(operands.a, type),
                            pool.convert(operands.b, type)};
  Expr term = type.isInteger() ? pool.apply<arith::MulIOp>(type, wide)
                               : pool.apply<arith::MulFOp>(type, wide);
  Expr bare = pool.reduce(*sum->name, operands.k, term);
  // If the sum must go through memory, it does so once it has been rounded.
  Expr cut = nest.stores.front().value;
  if (cut->is<arith::TruncFOp>() && cut->operands[0] == sum &&
      nest.stores.size() == 1)
    bare = pool.reapply(cut, bare);
  else
    cut = sum;
  sortByStride(m, operands.a->access);
  Loops order = llvm::to_vector<4>(llvm::concat<Expr>(batch, m, n));
  // An `im2col` copy counts pixels by their subscripts, whatever the strides.
  Loops rows =
      subtract(operands.a->loops, unite(operands.b->loops, operands.k));
  if (std::optional<Im2col> im2col = matchIm2col(operands.a, rows, operands.k))
    order = llvm::to_vector<4>(
        llvm::concat<Expr>(im2col->pixels, subtract(order, rows)));
  Expr result = planner.compute(
      bare, graph.addTemporaryOver(bare->type, intersect(order, bare->loops)));
  graph.nests.back().isGemm = true;
  graph.nests.back().addOps(nest);

  Rewriter rewriter(pool);
  rewriter.map(cut, pool.convert(addShifts(result, left, right, k), cut->type));
  graph.nests.push_back(rewriter.rewrite(Nest{nest.stores, source}));
  return "";
}

void graph::prepareProducts(Graph &graph) {
  ProductPlanner planner(graph);
  for (const Nest &nest : std::exchange(graph.nests, {})) {
    if (nest.isChain) {
      graph.nests.push_back(nest);
      continue;
    }
    std::string obstacle = planner.add(nest);
    if (obstacle.empty())
      continue;
    std::optional<Product> product = matchProduct(nest);
    Nest kept =
        product
            ? OperandPlanner(graph, nest.source).arrangeStencil(nest, *product)
            : nest;
    graph.nests.push_back(kept);
    if ((nest.origin >= Nest::Origin::Product &&
         !nest.getReductions().empty()) ||
        (product && !product->m.empty() && !product->n.empty()))
      graph.remarks.emplace_back(nest.source->getLoc(),
                                 "multiplied without tensor cores: " +
                                     obstacle);
  }
}
