//===- Linalg.cpp - Random chains of linalg ops ---------------------------===//
//
// Each step makes an array from earlier ones, most often the latest, so that
// there is much to fuse. On memrefs it may also overwrite an earlier array.
//
//===----------------------------------------------------------------------===//

#include "LinalgWriter.h"

#include <numeric>

namespace tile::generator {
namespace {

constexpr int64_t kMaxElements = 40000;
constexpr int64_t kMaxProducts = 1 << 21;
constexpr size_t kMaxRank = 4;
/// The bound of all that an argument or an op in place may leave in an array.
constexpr int64_t kMaxBound = 1 << 10;

class LinalgGenerator : Chooser {
public:
  explicit LinalgGenerator(uint64_t seed)
      : Chooser(seed), writer(chance(60)), dynamicShare(chance(35) ? 40 : 0) {}

  Program generate();

private:
  Element pickElement(int64_t bound);
  Element pickOperandType() {
    return pick<Element>({Element::BF16, Element::BF16, Element::F16,
                          Element::I8, Element::F32});
  }
  Dim pickDim(int64_t most);
  Array pickArray();
  Array makeArgument(const Dims &dims, Element element, bool mayOverlap = true);
  Array addInput(const Dims &dims, Element element);
  Operand pickCompanion(const Dims &loops);
  Slice pickSlice(const Dims &dims);
  Array convert(const Array &source, Element element, int64_t bound);
  std::string addExtra(Body &body, Element type, const Dims &loops,
                       const std::string &value);

  void addArgument();
  void addElementwise();
  void addUpdate();
  void addReduction();
  void addFold();
  void addContraction();
  void addConvolution();
  void addProduct(Operand a, Operand b, const Dims &loops, const Dims &kept,
                  int64_t depth);
  void addView();
  void addPieces();

  LinalgWriter writer;
  int dynamicShare;
  std::vector<Array> arrays;
};

} // namespace

//===----------------------------------------------------------------------===//
// Choices
//===----------------------------------------------------------------------===//

Element LinalgGenerator::pickElement(int64_t bound) {
  for (;;) {
    Element type = pick<Element>(
        {Element::F32, Element::F32, Element::F32, Element::BF16, Element::BF16,
         Element::F16, Element::I32, Element::I8, Element::I64, Element::F64});
    if (getExactLimit(type) >= bound)
      return type;
  }
}

Dim LinalgGenerator::pickDim(int64_t most) {
  int64_t size =
      pick<int64_t>({1, 2, 3, 4, 5, 8, 12, 16, 24, 32, 33, 48, 64, 70, 128, 200,
                     between(2, 300), between(1000, 36000)});
  if (size > most)
    size = between(1, std::max<int64_t>(most, 1));
  if (!chance(dynamicShare))
    return writer.addDim(size);
  Dim dim = writer.addDynamicDim(size);
  if (chance(50))
    dim.bounds =
        concat("min = ", between(0, size),
               ", max = ", size * pick<int64_t>({1, 2, 100}),
               ", divisor = ", std::gcd(size, pick<int64_t>({1, 8, 24, 64})));
  return dim;
}

Array LinalgGenerator::pickArray() {
  return chance(65) ? arrays.back() : pick(arrays);
}

Array LinalgGenerator::makeArgument(const Dims &dims, Element element,
                                    bool mayOverlap) {
  if (writer.onTensors || dims.empty() || chance(60))
    return writer.addArgument(dims, element, {});
  Strides strides = {Shape(dims.size()), chance(50)};
  int64_t overlap = mayOverlap && chance(50) ? between(0, dims.size() - 1) : -1;
  Shape order(dims.size());
  std::iota(order.rbegin(), order.rend(), 0);
  // Most of the fast paths want the last dimension to be dense.
  bool isLastDense = chance(60);
  Shape mixed = shuffle(Shape(order.begin() + isLastDense, order.end()), 50);
  std::copy(mixed.begin(), mixed.end(), order.begin() + isLastDense);
  bool mayReverse = chance(50);
  int64_t stride = 1;
  for (int64_t dim : order) {
    strides.values[dim] =
        (dim == overlap ? pick<int64_t>({0, 1, stride / 2}) : stride) *
        (mayReverse && chance(50) ? -1 : 1);
    stride = stride * dims[dim].size + pick<int64_t>({0, 0, 1, 8});
  }
  Array array = writer.addArgument(dims, element, strides);
  array.overlap = overlap;
  return array;
}

/// An argument or a constant.
Array LinalgGenerator::addInput(const Dims &dims, Element element) {
  constexpr int64_t kMaxConstant = 200;
  if (countElements(dims) > kMaxConstant || element == Element::I1 ||
      !chance(25) ||
      std::any_of(dims.begin(), dims.end(), std::mem_fn(&Dim::isDynamic)))
    return makeArgument(dims, element);
  Shape values(chance(30) ? 1 : countElements(dims));
  for (int64_t &value : values)
    value = between(-kSmall, kSmall);
  return writer.addConstant(dims, element, values);
}

/// An array, old or new, that can be read along some of the loops.
Operand LinalgGenerator::pickCompanion(const Dims &loops) {
  for (const Array &array : shuffle(arrays, 100)) {
    auto fits = [&](const Dim &dim) {
      return dim.size == 1 || contains(loops, dim);
    };
    if (std::all_of(array.dims.begin(), array.dims.end(), fits) && chance(70))
      return along(array, loops);
  }
  Dims dims;
  Texts subscripts;
  for (const Dim &dim : shuffle(loops, 25)) {
    std::string loop = getLoop(loops, dim);
    int64_t kind = dim.isDynamic() ? between(0, 5) : between(0, 9),
            by = between(2, 4);
    if (kind < 2)
      continue;
    if (kind < 7) {
      dims.push_back(dim);
      subscripts.push_back(kind == 6 ? concat(dim.size - 1, " - ", loop)
                                     : loop);
    } else {
      int64_t size = dim.size;
      if (chance(25))
        loop = concat("(", size - 1, " - ", loop, ")");
      if (chance(25)) {
        size = std::min(size, between(3, 9));
        loop = concat("(", loop, " mod ", size, ")");
      }
      dims.push_back(writer.addDim(kind == 7 ? by : (size + by - 1) / by));
      subscripts.push_back(
          concat(loop, kind == 7 ? " mod " : " floordiv ", by));
    }
  }
  return {addInput(dims, chance(10) ? Element::I1 : pickElement(kSmall)),
          subscripts};
}

Slice LinalgGenerator::pickSlice(const Dims &dims) {
  Slice slice;
  for (const Dim &dim : dims) {
    bool isWhole = chance(50);
    int64_t step = isWhole || chance(75) ? 1 : between(2, 3);
    int64_t first =
        isWhole ? 0
                : pick<int64_t>({0, dim.size / 2, between(0, dim.size - 1)});
    int64_t most = (dim.size - 1 - first) / step + 1;
    slice.offsets.push_back(std::to_string(first));
    slice.steps.push_back(step);
    slice.dims.push_back(
        isWhole ? dim : writer.addDim(chance(50) ? most : between(1, most)));
  }
  return slice;
}

//===----------------------------------------------------------------------===//
// Elementwise ops
//===----------------------------------------------------------------------===//

/// The array in another type and within a bound.
Array LinalgGenerator::convert(const Array &source, Element element,
                               int64_t bound) {
  if (source.element == element && source.bound <= bound)
    return source;
  Body body;
  std::string value = "%in0";
  if (source.bound > bound)
    value = body.clamp(value, source.element, bound);
  value = body.convert(value, source.element, element);
  const Dims &dims = source.dims;
  Array result = writer.generic({along(source, dims)},
                                {along(writer.allocate(dims, element), dims)},
                                findReduced(dims, dims), body, {value})[0];
  result.bound = std::min(source.bound, bound);
  return result;
}

void LinalgGenerator::addArgument() {
  Dims dims;
  for (int64_t rank = pick<int64_t>({0, 1, 2, 2, 2, 2, 3, 3, 4}); rank > 0;
       --rank)
    dims.push_back(pickDim(kMaxElements / countElements(dims)));
  arrays.push_back(makeArgument(shuffle(dims, 50), pickElement(kSmall)));
}

/// `value`, or else a small number that comes from the indices or a table.
std::string LinalgGenerator::addExtra(Body &body, Element type,
                                      const Dims &loops,
                                      const std::string &value) {
  auto index = [&] {
    return body.add(
        concat("linalg.index ", between(0, loops.size() - 1), " : index"));
  };
  auto literal = [&](int64_t number) {
    return body.constant(Element::Index, number);
  };
  std::string first = index(),
              second = chance(50) ? index() : literal(between(0, 9));
  std::string isBefore =
      body.add(concat("arith.cmpi ", pick<std::string>({"ult", "sge", "eq"}),
                      ", ", first, ", ", second, " : index"));
  if (chance(40))
    return body.add(concat("arith.select ", isBefore, ", ", value, ", ",
                           body.constant(type, between(-1, 1)), " : ",
                           getName(type)));

  Dims dims;
  Texts subscripts;
  for (int64_t rank = between(1, 2); rank > 0; --rank) {
    size_t loop = between(0, loops.size() - 1);
    if (chance(40) && countElements(dims) * loops[loop].size <= kMaxElements) {
      dims.push_back(loops[loop]);
      subscripts.push_back(body.add(concat("linalg.index ", loop, " : index")));
      continue;
    }
    dims.push_back(writer.addDim(between(1, 20)));
    std::string source =
        chance(50) ? body.combine("add", Element::Index, index(), second)
                   : body.add(concat("arith.index_cast ",
                                     body.convert(value, type, Element::I32),
                                     " : i32 to index"));
    subscripts.push_back(body.add(concat(
        "arith.remui ", source, ", ", literal(dims.back().size), " : index")));
  }
  Array table = addInput(dims, type);
  std::string load =
      concat(writer.onTensors ? "tensor.extract " : "memref.load ", table.name,
             "[", join(subscripts), "] : ", writer.getType(table));
  if (chance(60))
    return body.add(load);
  return body.add(concat("scf.if ", isBefore, " -> ", getName(type),
                         " {\n      %taken = ", load,
                         "\n      scf.yield %taken : ", getName(type),
                         "\n    } else {\n      scf.yield ", value, " : ",
                         getName(type), "\n    }"));
}

void LinalgGenerator::addElementwise() {
  Array source = pickArray();
  // A result of a reduction most often goes back to the shape that it came
  // from.
  std::vector<Operand> inputs;
  Dims loops = source.dims;
  for (const Array &other : arrays)
    if (other.dims.size() >= loops.size() &&
        countElements(other.dims) > countElements(loops) &&
        std::all_of(source.dims.begin(), source.dims.end(),
                    [&](const Dim &dim) {
                      return dim.size == 1 || contains(other.dims, dim);
                    }) &&
        chance(70)) {
      loops = other.dims;
      inputs = {along(other, loops)};
    }
  inputs.push_back(along(source, loops));
  for (int64_t count = between(0, 2 - inputs.size() / 2); count > 0; --count)
    inputs.push_back(pickCompanion(loops));

  Texts ops;
  int64_t bound = kSmall, largest = kSmall;
  for (const Operand &input : inputs) {
    int64_t own = input.array.bound;
    ops.push_back(pick<std::string>(
        {"add", "sub", "max", bound * own <= kMaxBound ? "mul" : "min"}));
    bound = ops.size() == 1       ? std::max(own, kSmall)
            : ops.back() == "mul" ? bound * std::max<int64_t>(own, 1)
                                  : bound + own;
    largest = std::max(largest, bound);
  }
  Element type = source.element != Element::I1 &&
                         getExactLimit(source.element) >= largest && chance(60)
                     ? source.element
                     : pickElement(largest);
  Body body;
  std::string value;
  for (size_t at = 0; at < inputs.size(); ++at) {
    std::string next =
        body.convert(concat("%in", at), inputs[at].array.element, type);
    value = at ? body.combine(ops[at], type, value, next) : next;
  }
  if (!loops.empty() && chance(25))
    value = addExtra(body, type, loops, value);
  if (bound > kMaxBound || chance(15))
    value = body.clamp(value, type, bound = kSmall);
  Element stored = chance(70)   ? type
                   : chance(20) ? Element::I1
                                : pickElement(bound);
  value = body.convert(value, type, stored);
  Array result = writer.generic(
      inputs, {along(writer.allocate(shuffle(loops, 20), stored), loops)},
      findReduced(loops, loops), body, {value})[0];
  result.bound = stored == Element::I1 ? 1 : bound;
  arrays.push_back(result);
}

/// Changes an array, or part of one, in place. No other array's bound may grow,
/// since it may be a view of this one.
void LinalgGenerator::addUpdate() {
  Array whole = pickArray();
  if (whole.element == Element::I1 || whole.bound < 1)
    return;
  Slice slice = pickSlice(whole.dims);
  bool isPart = !whole.dims.empty() && chance(50);
  bool fills = chance(20);
  // Only a fill may write one address twice.
  if (whole.overlap >= 0 && !fills) {
    isPart = true;
    slice.dims[whole.overlap] = writer.addDim(1);
  }
  Array target = isPart ? writer.extract(whole, slice) : whole;
  const Dims &loops = target.dims;
  if (fills) {
    target = writer.fill(target, between(-1, 1));
  } else {
    Body body;
    Array other = addInput(loops, whole.element);
    std::string value =
        body.combine(pick<std::string>({"max", "min"}), whole.element, "%out0",
                     body.clamp("%in0", whole.element, 1));
    target = writer.generic({along(other, loops)}, {along(target, loops)},
                            findReduced(loops, loops), body, {value})[0];
  }
  target.bound = whole.bound;
  if (writer.onTensors)
    arrays.push_back(isPart ? writer.insert(target, whole, slice) : target);
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

void LinalgGenerator::addReduction() {
  Array source = pickArray();
  const Dims &loops = source.dims;
  Dims kept, shape;
  bool keepsDims = chance(30), isLastOnly = chance(50);
  for (const Dim &dim : loops) {
    bool isReduced = isLastOnly ? dim == loops.back() : chance(50);
    if (!isReduced)
      kept.push_back(dim);
    if (!isReduced || keepsDims)
      shape.push_back(isReduced ? writer.addDim(1) : dim);
  }
  std::string op = pick<std::string>({"add", "add", "max", "min"});
  int64_t terms = countElements(loops) / countElements(kept);
  int64_t bound = op == "add" ? source.bound * terms + 1
                              : std::max<int64_t>(source.bound, 1);
  if (bound > getExactLimit(Element::F32))
    return;
  bool isLogic = source.element == Element::I1 && chance(50);
  Element type = isLogic ? Element::I1 : pickElement(bound);
  Body body;
  std::string term = body.convert("%in0", source.element, type);
  std::string next =
      isLogic ? body.add(concat("arith.", op == "min" ? "andi" : "ori",
                                " %out0, ", term, " : i1"))
              : body.combine(op, type, "%out0", term);
  Array first =
      writer.fill(writer.allocate(shuffle(shape, 15), type), between(0, 1));
  arrays.push_back(writer.generic({along(source, loops)}, {along(first, loops)},
                                  findReduced(loops, kept), body, {next})[0]);
  arrays.back().bound = isLogic ? 1 : bound;
}

/// The largest element and the place of its first occurrence.
void LinalgGenerator::addFold() {
  Array source = pickArray();
  const Dims &loops = source.dims;
  if (loops.empty() || source.element == Element::I1)
    return;
  size_t loop = between(0, loops.size() - 1);
  Dims kept = loops;
  kept.erase(kept.begin() + loop);
  Element type = source.element;
  Body body;
  std::string place = body.add(concat("linalg.index ", loop, " : index"));
  place = body.add(concat("arith.index_cast ", place, " : index to i32"));
  place =
      body.add(concat("arith.select ", body.isGreater(type, "%in0", "%out0"),
                      ", ", place, ", %out1 : i32"));
  std::string most = body.combine("max", type, "%in0", "%out0");
  Array values = writer.fill(writer.allocate(kept, type), -1);
  Array places = writer.fill(writer.allocate(kept, Element::I32), 0);
  std::vector<Array> results = writer.generic(
      {along(source, loops)}, {along(values, loops), along(places, loops)},
      findReduced(loops, kept), body, {most, place});
  results[0].bound = std::max<int64_t>(source.bound, 1);
  results[1].bound = loops[loop].size;
  for (const Array &result : shuffle(results, 50))
    arrays.push_back(result);
}

void LinalgGenerator::addProduct(Operand a, Operand b, const Dims &loops,
                                 const Dims &kept, int64_t depth) {
  bool isInteger = !isFloat(a.array.element);
  int64_t bound = 1 + depth * (a.array.bound + 1) * (b.array.bound + 1);
  Element type = isInteger ? Element::I32 : Element::F32;
  if (!isInteger && bound <= getExactLimit(a.array.element) && chance(60))
    type = a.array.element;
  Body body;
  Texts factors;
  for (const Operand *operand : {&a, &b}) {
    std::string value = concat("%in", factors.size());
    if (isInteger && chance(30)) {
      value = body.add(concat("arith.extui ", value, " : i8 to i32"));
      bound *= 256;
    } else {
      value = body.convert(value, operand->array.element, type);
    }
    // A zero point, or a prologue.
    if (chance(isInteger ? 40 : 12))
      value = body.combine("sub", type, value, body.constant(type, 1));
    factors.push_back(value);
  }
  if (bound > getExactLimit(Element::I32))
    return;
  std::string next = body.combine(
      "add", type, "%out0", body.combine("mul", type, factors[0], factors[1]));
  Texts hints;
  if (chance(25))
    hints.push_back(concat("tile.splits = ", pick<int64_t>({2, 2, 3, 5})));
  if (chance(40)) {
    hints.push_back(concat("tile.sizes = [", pick<int64_t>({8, 24, 64, 128}),
                           ", ", pick<int64_t>({16, 64, 80, 128}), ", ",
                           pick<int64_t>({32, 32, 64, 128}), "]"));
    if (chance(40))
      hints.push_back("tile.cluster = " +
                      pick<std::string>({"[2, 1]", "[1, 4]", "[2, 2]", "[3, 1]",
                                         "[4, 2]", "[2, 4]"}));
  }
  if (chance(60))
    hints.emplace_back(chance(60) ? "tile.tf32" : "tile.tf32x3");
  Array first = writer.allocate(kept, type);
  first = chance(80) ? writer.fill(first, chance(80) ? 0 : 1)
                     : convert(makeArgument(kept, type), type, 1);
  arrays.push_back(writer.generic({a, b}, {along(first, loops)},
                                  findReduced(loops, kept), body, {next},
                                  join(hints))[0]);
  arrays.back().bound = bound;
  if (bound > kMaxBound * kMaxBound)
    arrays.back() = convert(arrays.back(), type, kMaxBound);
}

void LinalgGenerator::addContraction() {
  Element type = pickOperandType();
  Array a = convert(pickArray(), type, kSmall);
  Dims kept, right, loops = a.dims;
  int64_t depth = 1;
  for (const Dim &dim : a.dims) {
    bool isDepth = chance(dim == a.dims.back() ? 80 : 20);
    depth *= isDepth ? dim.size : 1;
    if (!isDepth)
      kept.push_back(dim);
    if (isDepth || chance(20))
      right.push_back(dim);
  }
  for (int64_t count = pick<int64_t>({0, 1, 1, 1, 1, 2});
       count > 0 && kept.size() < kMaxRank; --count) {
    Dim dim = pickDim(std::min(kMaxElements / countElements(kept),
                               kMaxProducts / countElements(loops) / 2));
    for (Dims *dims : {&kept, &right, &loops})
      dims->push_back(dim);
  }
  // Front ends widen operands in ops of their own.
  Array b = addInput(shuffle(right, 60), type);
  if (isFloat(type) && chance(25)) {
    a = convert(a, Element::F32, kSmall);
    b = convert(b, Element::F32, kSmall);
  }
  addProduct(along(a, loops), along(b, loops), loops, shuffle(kept, 20), depth);
}

void LinalgGenerator::addConvolution() {
  Element type = pickOperandType();
  bool isFirst = chance(40), isDepthwise = chance(25);
  Array image = pickArray();
  auto isSmall = [](const Dim &dim) {
    return !dim.isDynamic() && dim.size <= 32;
  };
  if (image.dims.size() < 3 ||
      !std::all_of(image.dims.begin() + 1, image.dims.end(), isSmall)) {
    Dims dims = {pickDim(3)};
    for (int64_t count = between(1, 2); count > 0; --count)
      dims.push_back(writer.addDim(between(1, 18)));
    dims.insert(isFirst ? dims.begin() + 1 : dims.end(),
                writer.addDim(pick<int64_t>({1, 3, 8, 16, 32})));
    image = makeArgument(dims, type);
  }
  image = convert(image, type, kSmall);
  size_t rank = image.dims.size(), channel = isFirst ? 1 : rank - 1;
  Shape low(rank), high(rank);
  for (size_t dim = 1; dim < rank; ++dim) {
    low[dim] = dim == channel ? 0 : between(0, 2);
    high[dim] = dim == channel ? 0 : between(0, 2);
  }
  if (chance(70))
    image = writer.pad(image, low, high, chance(85) ? 0 : 1);

  Dims kept = image.dims, taps, loops;
  if (!isDepthwise)
    kept[channel] = writer.addDim(pick<int64_t>({1, 8, 16, 40}));
  std::vector<std::pair<int64_t, int64_t>> steps(rank);
  for (size_t dim = 1; dim < rank; ++dim) {
    if (dim == channel)
      continue;
    int64_t size = image.dims[dim].size, stride = between(1, 2),
            dilation = between(1, 2);
    taps.push_back(writer.addDim(
        std::min(pick<int64_t>({1, 2, 3, 3, 7}), (size - 1) / dilation + 1)));
    kept[dim] = writer.addDim(
        (size - 1 - (taps.back().size - 1) * dilation) / stride + 1);
    steps[dim] = {stride, dilation};
  }
  Dims filter = taps;
  filter.push_back(image.dims[channel]);
  // A group's channels are a part of the image's.
  Dim all = image.dims[channel];
  int64_t groups = isDepthwise || chance(75) ? 1 : std::gcd(all.size, 4);
  Dim group = writer.addDim(groups);
  if (groups > 1) {
    filter.back() = writer.addDim(all.size / groups);
    kept.push_back(group);
  }
  loops = kept;
  loops.insert(loops.end(), filter.begin(), filter.end() - isDepthwise);
  if (countElements(loops) > kMaxProducts || countElements(kept) > kMaxElements)
    return;
  Operand windows = along(image, loops);
  for (size_t dim = 1, tap = 0; dim < rank; ++dim)
    if (dim != channel)
      windows.subscripts[dim] =
          concat(getLoop(loops, kept[dim]), " * ", steps[dim].first, " + ",
                 getLoop(loops, taps[tap++]), " * ", steps[dim].second);
  int64_t depth = countElements(filter);
  if (groups > 1) {
    windows.subscripts[channel] =
        concat(getLoop(loops, group), " * ", filter.back().size, " + ",
               getLoop(loops, filter.back()));
    filter.push_back(group);
  }
  if (!isDepthwise)
    filter.push_back(kept[channel]);
  addProduct(windows, along(addInput(shuffle(filter, 60), type), loops), loops,
             kept, depth);
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

void LinalgGenerator::addView() {
  Array source = pickArray();
  Dims dims = source.dims;
  if (dims.empty())
    return;
  size_t dim = between(0, dims.size() - 1);
  int64_t kind = between(source.isStrided ? 2 : 0, 3);
  if (kind == 0 && dim + 1 < dims.size()) {
    dims[dim] = writer.combine("mul", dims[dim], dims[dim + 1]);
    dims.erase(dims.begin() + dim + 1);
    arrays.push_back(writer.reshape(source, dims, dim));
  } else if (kind <= 1 && dims.size() < kMaxRank && !dims[dim].isDynamic()) {
    int64_t size = dims[dim].size,
            inner = std::gcd(size, pick<int64_t>({2, 3, 4, 8, 32, 60}));
    dims[dim] = writer.addDim(inner);
    dims.insert(dims.begin() + dim, writer.addDim(size / inner));
    arrays.push_back(writer.reshape(source, dims, dim));
  } else if (kind == 2) {
    arrays.push_back(writer.extract(source, pickSlice(dims)));
  } else {
    Shape permutation(dims.size());
    std::iota(permutation.begin(), permutation.end(), 0);
    arrays.push_back(writer.transpose(source, shuffle(permutation, 100)));
  }
}

void LinalgGenerator::addPieces() {
  Array source = pickArray();
  Dims dims = source.dims;
  if (dims.empty() || countElements(dims) > kMaxElements / 2)
    return;
  size_t dim = between(0, dims.size() - 1);
  if (chance(40)) {
    Shape low(dims.size()), high(dims.size());
    for (size_t each : {dim, dims.size() - 1}) {
      low[each] = between(0, 2);
      high[each] = between(0, 2);
    }
    arrays.push_back(writer.pad(source, low, high, between(0, 1)));
    return;
  }
  Array other = source;
  if (chance(70)) {
    dims[dim] = pickDim(dims[dim].size);
    other = addInput(dims, source.element);
  }
  std::vector<Array> parts = shuffle<Array>({source, other}, 50);
  arrays.push_back(writer.concatenate(parts[0], parts[1], dim));
}

Program LinalgGenerator::generate() {
  using Self = LinalgGenerator;
  addArgument();
  for (int64_t steps = between(2, 9); steps > 0; --steps)
    (this->*pick<void (Self::*)()>(
                {&Self::addElementwise, &Self::addElementwise,
                 &Self::addElementwise, &Self::addElementwise,
                 &Self::addElementwise, &Self::addUpdate, &Self::addUpdate,
                 &Self::addReduction, &Self::addReduction, &Self::addReduction,
                 &Self::addContraction, &Self::addContraction,
                 &Self::addConvolution, &Self::addView, &Self::addView,
                 &Self::addView, &Self::addPieces,
                 chance(50) ? &Self::addFold : &Self::addArgument}))();
  std::vector<Array> results = {arrays.back()};
  while (chance(45))
    results.push_back(pick(arrays));
  if (!writer.onTensors)
    for (const Array &result : results)
      writer.copy(result, makeArgument(result.dims, result.element,
                                       /*mayOverlap=*/false));
  Program program = writer.finish(results);
  program.sms = between(1, 4);
  program.isOptimized = chance(20);
  program.strictMath = chance(10);
  if (chance(10))
    program.arch = "sm_80";
  return program;
}

Program generateLinalg(uint64_t seed) {
  return LinalgGenerator(seed).generate();
}

} // namespace tile::generator
