//===- LinalgWriter.cpp - The text of linalg ops, on tensors or memrefs ---===//

#include "LinalgWriter.h"

namespace tile::generator {

int64_t countElements(const Dims &dims) {
  int64_t count = 1;
  for (const Dim &dim : dims)
    count *= dim.size;
  return count;
}

size_t findPlace(const Dims &dims, const Dim &dim) {
  return std::find(dims.begin(), dims.end(), dim) - dims.begin();
}

std::string getLoop(const Dims &loops, const Dim &dim) {
  return concat("d", findPlace(loops, dim));
}

bool contains(const Dims &dims, const Dim &dim) {
  return std::find(dims.begin(), dims.end(), dim) != dims.end();
}

Operand along(const Array &array, const Dims &loops) {
  Operand operand = {array, {}};
  for (const Dim &dim : array.dims)
    operand.subscripts.push_back(contains(loops, dim) ? getLoop(loops, dim)
                                                      : "0");
  return operand;
}

std::vector<bool> findReduced(const Dims &loops, const Dims &kept) {
  std::vector<bool> isReduced;
  for (const Dim &dim : loops)
    isReduced.push_back(!contains(kept, dim));
  return isReduced;
}

static std::string printNumber(Element type, int64_t value) {
  if (type == Element::I1)
    return value ? "true" : "false";
  return concat(value, isFloat(type) ? ".0" : "");
}

static std::string printConstant(Element type, int64_t value) {
  return concat("arith.constant ", printNumber(type, value),
                type == Element::I1 ? "" : concat(" : ", getName(type)));
}

//===----------------------------------------------------------------------===//
// Bodies
//===----------------------------------------------------------------------===//

std::string Body::add(const std::string &op) {
  std::string name = concat("%b", count++);
  text += concat("    ", name, " = ", op, "\n");
  return name;
}

std::string Body::constant(Element type, int64_t value) {
  return add(printConstant(type, value));
}

std::string Body::combine(const std::string &name, Element type,
                          const std::string &left, const std::string &right) {
  const char *suffix = isFloat(type) ? "f" : "i";
  if (name == "max" || name == "min")
    suffix = !isFloat(type) ? "si" : count % 2 ? "numf" : "imumf";
  return add(concat("arith.", name, suffix, " ", left, ", ", right, " : ",
                    getName(type)));
}

std::string Body::isGreater(Element type, const std::string &left,
                            const std::string &right) {
  return add(concat(isFloat(type) ? "arith.cmpf ogt, " : "arith.cmpi sgt, ",
                    left, ", ", right, " : ", getName(type)));
}

std::string Body::convert(const std::string &value, Element from, Element to) {
  if (from == to)
    return value;
  if (to == Element::I1)
    return isGreater(from, value, constant(from, 0));
  if (isFloat(from) && isFloat(to) && getBytes(from) == getBytes(to))
    return convert(convert(value, from, Element::F32), Element::F32, to);
  bool widens = getBytes(from) < getBytes(to);
  const char *op = widens ? "extsi" : "trunci";
  if (from == Element::I1)
    op = isFloat(to) ? "uitofp" : "extui";
  else if (isFloat(from))
    op = !isFloat(to) ? "fptosi" : widens ? "extf" : "truncf";
  else if (isFloat(to))
    op = "sitofp";
  return add(concat("arith.", op, " ", value, " : ", getName(from), " to ",
                    getName(to)));
}

std::string Body::clamp(const std::string &value, Element type, int64_t bound) {
  std::string capped = combine("min", type, value, constant(type, bound));
  return combine("max", type, capped, constant(type, -bound));
}

//===----------------------------------------------------------------------===//
// Arrays
//===----------------------------------------------------------------------===//

std::string LinalgWriter::define(const std::string &op) {
  std::string name = concat("%v", names++);
  ops += concat("  ", name, " = ", op, "\n");
  return name;
}

std::string LinalgWriter::getType(const Array &array) const {
  std::string text = getDialect() + "<";
  for (const Dim &dim : array.dims)
    text += dim.isDynamic() ? "?x" : dim.str() + "x";
  text += getName(array.element);
  if (array.isStrided)
    text += concat(", strided<[", join(Texts(array.dims.size(), "?")),
                   "], offset: ?>");
  return text + ">";
}

Dim LinalgWriter::addDim(int64_t size, std::string value) {
  return {dimCount++, size, std::move(value)};
}

Dim LinalgWriter::addDynamicDim(int64_t size) {
  undefinedDims.push_back(dimCount);
  return addDim(size, concat("%size", dimCount));
}

Dim LinalgWriter::combine(const char *op, const Dim &first, const Dim &second) {
  bool isSum = op == std::string("add");
  int64_t size = isSum ? first.size + second.size : first.size * second.size;
  if (!first.isDynamic() && !second.isDynamic())
    return addDim(size);
  Texts values;
  for (const Dim &dim : {first, second})
    values.push_back(dim.isDynamic()
                         ? dim.value
                         : define(printConstant(Element::Index, dim.size)));
  return addDim(size,
                define(concat("arith.", op, "i ", join(values), " : index")));
}

Array LinalgWriter::addArgument(const Dims &dims, Element element,
                                const Strides &strides) {
  Array array = {concat("%arg", parameters.size()), dims, element,
                 element == Element::I1 ? 1 : kSmall};
  std::string type = getType(array);
  array.isStrided = !strides.values.empty();
  if (strides.isStatic)
    type.insert(type.size() - 1,
                concat(", strided<[", join(strides.values), "], offset: ?>"));
  else
    type = getType(array);
  Texts bounds;
  for (size_t dim = 0; dim < dims.size(); ++dim)
    if (!dims[dim].bounds.empty())
      bounds.push_back(concat("{dim = ", dim, ", ", dims[dim].bounds, "}"));
  parameters.push_back(
      concat(array.name, ": ", type,
             bounds.empty() ? "" : " {tile.bounds = [" + join(bounds) + "]}"));
  if (strides.isStatic)
    array.name = define(concat("memref.cast ", array.name, " : ", type, " to ",
                               getType(array)));
  Shape sizes;
  for (const Dim &dim : dims) {
    auto undefined =
        std::find(undefinedDims.begin(), undefinedDims.end(), dim.id);
    if (undefined != undefinedDims.end()) {
      undefinedDims.erase(undefined);
      std::string position =
          define(printConstant(Element::Index, sizes.size()));
      ops += concat("  ", dim.value, " = ", getDialect(), ".dim ", array.name,
                    ", ", position, " : ", getType(array), "\n");
    }
    sizes.push_back(dim.size);
  }
  specs.push_back(sizes.empty() ? "_" : join(sizes, "x"));
  if (array.isStrided)
    specs.back() += ":strides=" + join(strides.values, ",");
  return array;
}

void LinalgWriter::setRange(int64_t low, int64_t high) {
  specs.back() += concat(":range=", low, ",", high);
}

Array LinalgWriter::addConstant(const Dims &dims, Element element,
                                const Shape &values) {
  Texts items;
  for (int64_t value : values)
    items.push_back(printNumber(element, value));
  for (auto dim = dims.rbegin(); dim != dims.rend() && values.size() > 1;
       ++dim) {
    Texts rows;
    for (auto first = items.begin(); first != items.end(); first += dim->size)
      rows.push_back("[" + join(Texts(first, first + dim->size)) + "]");
    items = rows;
  }
  Array array = {"", dims, element};
  std::string type = getType(array), value = "dense<" + items[0] + ">";
  if (!onTensors)
    globals += concat("memref.global \"private\" constant @g", names, " : ",
                      type, " = ", value, "\n");
  array.name =
      define(onTensors ? concat("arith.constant ", value, " : ", type)
                       : concat("memref.get_global @g", names, " : ", type));
  return array;
}

Array LinalgWriter::allocate(const Dims &dims, Element element) {
  Array array = {"", dims, element};
  Texts sizes;
  for (const Dim &dim : dims)
    if (dim.isDynamic())
      sizes.push_back(dim.value);
  array.name = define(concat(onTensors ? "tensor.empty(" : "memref.alloc(",
                             join(sizes), ") : ", getType(array)));
  if (!onTensors)
    deallocs +=
        concat("  memref.dealloc ", array.name, " : ", getType(array), "\n");
  return array;
}

Array LinalgWriter::fill(const Array &target, int64_t value) {
  Array result = target;
  result.bound = std::abs(value);
  std::string op =
      concat("linalg.fill ins(", define(printConstant(target.element, value)),
             " : ", getName(target.element), ") outs(", target.name, " : ",
             getType(target), ")");
  if (onTensors)
    result.name = define(op + " -> " + getType(target));
  else
    ops += "  " + op + "\n";
  return result;
}

void LinalgWriter::copy(const Array &source, const Array &target) {
  ops += concat("  linalg.copy ins(", source.name, " : ", getType(source),
                ") outs(", target.name, " : ", getType(target), ")\n");
}

std::vector<Array> LinalgWriter::generic(const std::vector<Operand> &inputs,
                                         const std::vector<Operand> &outputs,
                                         const std::vector<bool> &isReduced,
                                         const Body &body, const Texts &yielded,
                                         const std::string &hints) {
  Texts loops, iterators, maps, arguments;
  for (bool reduces : isReduced) {
    loops.push_back(concat("d", loops.size()));
    iterators.push_back(reduces ? "\"reduction\"" : "\"parallel\"");
  }
  Texts types, elements;
  auto print = [&](const char *kind, const std::vector<Operand> &operands) {
    Texts values;
    types = elements = {};
    for (const auto &[array, subscripts] : operands) {
      maps.push_back(concat("affine_map<(", join(loops), ") -> (",
                            join(subscripts), ")>"));
      elements.push_back(getName(array.element));
      arguments.push_back(
          concat("%", kind, values.size(), ": ", elements.back()));
      values.push_back(array.name);
      types.push_back(getType(array));
    }
    return values.empty()
               ? ""
               : concat(" ", kind, "s(", join(values), " : ", join(types), ")");
  };
  std::string operands = print("in", inputs);
  operands += print("out", outputs);
  std::vector<Array> results;
  Texts defined;
  for (const Operand &output : outputs) {
    results.push_back(output.array);
    if (onTensors)
      defined.push_back(results.back().name = concat("%v", names++));
  }
  ops += concat("  ", onTensors ? join(defined) + " = " : "",
                "linalg.generic {indexing_maps = [", join(maps),
                "],\n      iterator_types = [", join(iterators), "]}", operands,
                hints.empty() ? "" : " attrs = {" + hints + "}", " {\n  ^bb0(",
                join(arguments), "):\n", body.text, "    linalg.yield ",
                join(yielded), " : ", join(elements), "\n  }",
                onTensors ? " -> (" + join(types) + ")" : "", "\n");
  return results;
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

Array LinalgWriter::makeStrided(const Array &array) {
  Array result = array;
  result.isStrided = !onTensors;
  if (result.isStrided != array.isStrided)
    result.name = define(concat("memref.cast ", array.name, " : ",
                                getType(array), " to ", getType(result)));
  return result;
}

std::string LinalgWriter::printSlice(const Slice &slice) const {
  Texts sizes;
  for (const Dim &dim : slice.dims)
    sizes.push_back(dim.str());
  return concat("[", join(slice.offsets), "] [", join(sizes), "] [",
                join(slice.steps), "]");
}

Array LinalgWriter::extract(const Array &source, const Slice &slice) {
  Array whole = makeStrided(source), part = whole;
  part.dims = slice.dims;
  part.name = define(concat(
      onTensors ? "tensor.extract_slice " : "memref.subview ", whole.name,
      printSlice(slice), " : ", getType(whole), " to ", getType(part)));
  return part;
}

Array LinalgWriter::insert(const Array &part, const Array &whole,
                           const Slice &slice) {
  Array result = whole;
  result.bound = std::max(whole.bound, part.bound);
  if (onTensors) {
    result.name = define(concat("tensor.insert_slice ", part.name, " into ",
                                whole.name, printSlice(slice), " : ",
                                getType(part), " into ", getType(whole)));
    return result;
  }
  Array target = extract(whole, slice);
  ops += concat("  memref.copy ", part.name, ", ", target.name, " : ",
                getType(part), " to ", getType(target), "\n");
  return result;
}

static Slice getCorner(const Dims &dims) {
  return {Texts(dims.size(), "0"), Shape(dims.size(), 1), dims};
}

Array LinalgWriter::concatenate(const Array &first, const Array &second,
                                size_t dim) {
  Array result = {"", first.dims, first.element,
                  std::max(first.bound, second.bound)};
  result.dims[dim] = combine("add", first.dims[dim], second.dims[dim]);
  if (onTensors) {
    result.name = define(concat("tensor.concat dim(", dim, ") ", first.name,
                                ", ", second.name, " : (", getType(first), ", ",
                                getType(second), ") -> ", getType(result)));
    return result;
  }
  Slice rest = getCorner(second.dims);
  rest.offsets[dim] = first.dims[dim].str();
  result = insert(first, allocate(result.dims, first.element),
                  getCorner(first.dims));
  return insert(second, result, rest);
}

Array LinalgWriter::pad(const Array &source, const Shape &low,
                        const Shape &high, int64_t value) {
  Array result = {"", source.dims, source.element,
                  std::max(source.bound, std::abs(value))};
  Slice inside = getCorner(source.dims);
  Texts indices;
  for (size_t dim = 0; dim < low.size(); ++dim) {
    if (low[dim] || high[dim])
      result.dims[dim] =
          combine("add", source.dims[dim], addDim(low[dim] + high[dim]));
    inside.offsets[dim] = std::to_string(low[dim]);
    indices.push_back(concat("%i", dim, ": index"));
  }
  if (!onTensors)
    return insert(source, fill(allocate(result.dims, source.element), value),
                  inside);
  std::string border = define(printConstant(source.element, value));
  result.name = define(
      concat("tensor.pad ", source.name, " low[", join(low), "] high[",
             join(high), "] {\n  ^bb0(", join(indices), "):\n    tensor.yield ",
             border, " : ", getName(source.element),
             "\n  } : ", getType(source), " to ", getType(result)));
  return result;
}

Array LinalgWriter::reshape(const Array &source, const Dims &dims, size_t dim) {
  Array result = source;
  result.dims = dims;
  bool expands = dims.size() > source.dims.size();
  Texts groups, sizes;
  for (size_t each = 0; each < std::max(dims.size(), source.dims.size());
       ++each)
    if (each != dim + 1)
      groups.push_back(each == dim ? concat("[", dim, ", ", dim + 1, "]")
                                   : concat("[", each, "]"));
  for (const Dim &each : dims)
    sizes.push_back(each.str());
  result.name = define(
      concat(getDialect(), expands ? ".expand_shape " : ".collapse_shape ",
             source.name, " [", join(groups), "]",
             expands ? " output_shape [" + join(sizes) + "]" : "", " : ",
             getType(source), " into ", getType(result)));
  return result;
}

Array LinalgWriter::transpose(const Array &source, const Shape &permutation) {
  Array result = makeStrided(source);
  Texts from, to;
  for (size_t dim = 0; dim < permutation.size(); ++dim) {
    result.dims[dim] = source.dims[permutation[dim]];
    if (permutation[dim] == source.overlap)
      result.overlap = static_cast<int64_t>(dim);
    from.push_back(concat("d", dim));
    to.push_back(concat("d", permutation[dim]));
  }
  std::string op =
      onTensors
          ? concat("linalg.transpose ins(", source.name, " : ", getType(source),
                   ") outs(", allocate(result.dims, source.element).name, " : ",
                   getType(result), ") permutation = [", join(permutation), "]")
          : concat("memref.transpose ", result.name, " (", join(from), ") -> (",
                   join(to),
                   ") : ", getType({"", source.dims, source.element, 0, true}),
                   " to ", getType(result));
  result.name = define(op);
  return result;
}

Program LinalgWriter::finish(const std::vector<Array> &results) {
  Texts values, types;
  for (const Array &result : results) {
    values.push_back(result.name);
    types.push_back(getType(result));
  }
  Program program;
  program.arguments = specs;
  program.text = concat(
      globals, "func.func @f(", join(parameters), ")",
      onTensors ? " -> (" + join(types) + ")" : "", " {\n", ops, deallocs,
      "  return", onTensors ? " " + join(values) + " : " + join(types) : "",
      "\n}\n");
  return program;
}

} // namespace tile::generator
