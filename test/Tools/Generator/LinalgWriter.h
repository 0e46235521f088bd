//===- LinalgWriter.h - The text of linalg ops, on tensors or memrefs -----===//

#ifndef TILE_TEST_TOOLS_GENERATOR_LINALGWRITER_H
#define TILE_TEST_TOOLS_GENERATOR_LINALGWRITER_H

#include "Builder.h"

namespace tile::generator {

using Texts = std::vector<std::string>;

/// Arrays that have the same dimension can be combined along it.
struct Dim {
  int id = 0;
  int64_t size = 1;
  /// The value that holds its size, if it is dynamic.
  std::string value;
  /// What the arguments that have it say of it, if anything.
  std::string bounds = {};

  bool isDynamic() const { return !value.empty(); }
  std::string str() const { return isDynamic() ? value : std::to_string(size); }
  bool operator==(const Dim &other) const { return id == other.id; }
};
using Dims = std::vector<Dim>;

int64_t countElements(const Dims &dims);

/// A tensor or a memref.
struct Array {
  std::string name;
  Dims dims;
  Element element = Element::F32;
  /// No element is ever larger in magnitude.
  int64_t bound = kSmall;
  /// Whether it is a memref with strides of its own.
  bool isStrided = false;
  /// The dimension along which elements may share addresses, or -1.
  int64_t overlap = -1;
};

/// The layout of an argument. With no values, it is dense.
struct Strides {
  Shape values;
  bool isStatic = false;
};

/// An operand of a `linalg.generic`, whose loops are `d0`, `d1` and so on.
struct Operand {
  Array array;
  Texts subscripts;
};

size_t findPlace(const Dims &dims, const Dim &dim);
bool contains(const Dims &dims, const Dim &dim);
/// The name of `dim` in the maps of an op that has these loops.
std::string getLoop(const Dims &loops, const Dim &dim);
/// The array, with each of its dimensions along its loop, or else at 0.
Operand along(const Array &array, const Dims &loops);
std::vector<bool> findReduced(const Dims &loops, const Dims &kept);

/// Part of an array.
struct Slice {
  Texts offsets;
  Shape steps;
  Dims dims;
};

/// Collects the ops of a `linalg.generic`'s body.
class Body {
public:
  /// Adds an op with one result, and gives that.
  std::string add(const std::string &op);
  std::string constant(Element type, int64_t value);
  /// `name` is "add", "sub", "mul", "max" or "min".
  std::string combine(const std::string &name, Element type,
                      const std::string &left, const std::string &right);
  std::string isGreater(Element type, const std::string &left,
                        const std::string &right);
  /// Exact for every value that both types hold.
  std::string convert(const std::string &value, Element from, Element to);
  std::string clamp(const std::string &value, Element type, int64_t bound);

  std::string text;

private:
  int count = 0;
};

class LinalgWriter {
public:
  explicit LinalgWriter(bool onTensors) : onTensors(onTensors) {}

  std::string getType(const Array &array) const;
  Dim addDim(int64_t size, std::string value = "");
  /// A dynamic dimension, which the next argument that has it defines.
  Dim addDynamicDim(int64_t size);
  /// `first * second` or `first + second`.
  Dim combine(const char *op, const Dim &first, const Dim &second);
  Array addArgument(const Dims &dims, Element element, const Strides &strides);
  /// For the data of the latest argument.
  void setRange(int64_t low, int64_t high);
  Array addConstant(const Dims &dims, Element element, const Shape &values);
  Array allocate(const Dims &dims, Element element);
  Array fill(const Array &target, int64_t value);
  void copy(const Array &source, const Array &target);

  /// The body's arguments are `%in0`, `%in1` and so on, then `%out0` and so on.
  std::vector<Array> generic(const std::vector<Operand> &inputs,
                             const std::vector<Operand> &outputs,
                             const std::vector<bool> &isReduced,
                             const Body &body, const Texts &yielded,
                             const std::string &hints = "");
  Array extract(const Array &source, const Slice &slice);
  Array insert(const Array &part, const Array &whole, const Slice &slice);
  Array concatenate(const Array &first, const Array &second, size_t dim);
  Array pad(const Array &source, const Shape &low, const Shape &high,
            int64_t value);
  /// Joins dimensions `dim` and `dim + 1` of the larger of the two ranks.
  Array reshape(const Array &source, const Dims &dims, size_t dim);
  Array transpose(const Array &source, const Shape &permutation);

  /// The function. On tensors, it returns `results`.
  Program finish(const std::vector<Array> &results);

  const bool onTensors;

private:
  std::string define(const std::string &op);
  std::string getDialect() const { return onTensors ? "tensor" : "memref"; }
  Array makeStrided(const Array &array);
  std::string printSlice(const Slice &slice) const;

  int names = 0, dimCount = 0;
  std::vector<int> undefinedDims;
  Texts parameters, specs;
  std::string globals, ops, deallocs;
};

} // namespace tile::generator

#endif // TILE_TEST_TOOLS_GENERATOR_LINALGWRITER_H
