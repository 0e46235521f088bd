//===- Tables.cpp - Constants that follow from their indices --------------===//

#include "Tables.h"

#include "TileDialect/IR/TileDialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// A smaller constant may have such a form by chance, and costs little anyway.
constexpr int64_t kMinElements = 16;

namespace {
/// The bits of each element, sign-extended.
class Table {
public:
  explicit Table(ElementsAttr table) : type(table.getShapedType()) {
    Type element = type.getElementType();
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(table))
      data = resource.getData();
    else if (auto dense = dyn_cast<DenseElementsAttr>(table))
      data = dense.getRawData();
    if (auto dense = dyn_cast<DenseElementsAttr>(table); element.isInteger(1))
      flags = dense;
    for (auto [dim, size] : llvm::enumerate(type.getShape()))
      if (size != 1)
        dims.push_back(dim);
  }

  bool isReadable() const {
    return flags || static_cast<int64_t>(data.size()) ==
                        type.getNumElements() * getElementBytes(type);
  }
  int64_t operator[](int64_t place) const {
    if (flags)
      return flags.getValues<bool>()[place];
    int64_t bytes = getElementBytes(type);
    uint64_t bits = 0;
    std::memcpy(&bits, &data[place * bytes], bytes);
    return llvm::SignExtend64(bits, bytes * CHAR_BIT);
  }
  Expr getConstant(ExprPool &pool, int64_t bits) const {
    auto real = dyn_cast<FloatType>(type.getElementType());
    if (!real)
      return pool.getInteger(type.getElementType(), bits);
    return pool.getConstant(
        FloatAttr::get(real, APFloat(real.getFloatSemantics(),
                                     APInt(real.getWidth(), bits, true))));
  }

  ShapedType type;
  /// Those whose size is not 1.
  SmallVector<size_t> dims;

private:
  ArrayRef<char> data;
  DenseElementsAttr flags;
};
} // namespace

static Formula findProgression(ExprPool &pool, const Table &table) {
  Type element = table.type.getElementType();
  if (!element.isSignlessInteger(32) && !element.isSignlessInteger(64))
    return nullptr;
  int64_t first = table[0], count = table.type.getNumElements();
  if (!llvm::isInt<32>(first) || !llvm::isInt<32>(table[1]))
    return nullptr;
  int64_t step = table[1] - first;
  for (int64_t place = 2; place < count; ++place)
    if (table[place] != table[place - 1] + step)
      return nullptr;
  return [=, &pool, dim = table.dims[0]](ArrayRef<Index> indices) {
    return pool.apply<arith::IndexCastOp>(
        element, pool.getValue(indices[dim] * step + first));
  };
}

static Formula findBand(ExprPool &pool, const Table &table) {
  size_t down = table.dims[0], across = table.dims[1];
  int64_t rows = table.type.getDimSize(down);
  int64_t columns = table.type.getDimSize(across);
  // Diagonal `d` has the elements whose column is their row plus `d`.
  auto getDiagonal = [&](int64_t d) { return table[d < 0 ? -d * columns : d]; };
  int64_t outside = getDiagonal(1 - rows), first = 1 - rows;
  while (first < columns && getDiagonal(first) == outside)
    ++first;
  if (first == columns)
    return nullptr;
  int64_t inside = getDiagonal(first), end = first;
  while (end < columns && getDiagonal(end) == inside)
    ++end;
  for (int64_t place = 0; place < rows * columns; ++place)
    if (int64_t d = place % columns - place / columns;
        table[place] != (d >= first && d < end ? inside : outside))
      return nullptr;
  return
      [=, &pool, chosen = table.getConstant(pool, inside),
       otherwise = table.getConstant(pool, outside)](ArrayRef<Index> indices) {
        Index d = indices[across] - indices[down];
        SmallVector<Index, 2> guards = {d - first};
        if (end < columns)
          guards.push_back(end - 1 - d);
        return pool.select(pool.holds(guards), chosen, otherwise);
      };
}

Formula graph::findFormula(ExprPool &pool, ElementsAttr given) {
  Table table(given);
  if (given.getNumElements() < kMinElements || !table.isReadable())
    return nullptr;
  if (table.dims.size() == 1)
    return findProgression(pool, table);
  return table.dims.size() == 2 ? findBand(pool, table) : nullptr;
}
