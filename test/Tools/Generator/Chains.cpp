//===- Chains.cpp - Random products that feed one another -----------------===//
//
// Each program is some kin of attention or of a gated MLP, on tensors. Every
// step is written in one of several ways, and some keep the products apart.
// These results are not exact, so each element gets the bound that the
// reference finds for it.
//
//===----------------------------------------------------------------------===//

#include "LinalgWriter.h"

#include <functional>
#include <optional>

namespace tile::generator {
namespace {

/// It bounds the time that the reference takes.
constexpr int64_t kMaxScores = 30000;

class ChainGenerator : Chooser {
public:
  explicit ChainGenerator(uint64_t seed) : Chooser(seed) {}

  Program generate();

private:
  /// Gives the value of an element, from a body whose inputs are of type
  /// `work`.
  using Formula = std::function<std::string(Body &, const Texts &)>;

  std::string real(Body &body, const std::string &number) const;
  std::string apply(Body &body, const std::string &op, const Texts &inputs);
  Array map(const std::vector<Array> &inputs, Element type,
            const Formula &formula);
  Array map(const std::string &op, const Array &first,
            const std::string &number = "");
  Array map(const std::string &op, const Array &first, const Array &second);
  Array convert(const Array &source, Element type);
  Array reduce(const std::string &op, const Array &source);
  Array multiply(const Array &a, const Array &b, const Dims &summed);

  Dim pickDim(const Shape &sizes, int dynamicShare);
  Array addInput(const Dims &dims) {
    return writer.addArgument(shuffle(dims, 20), operand, {});
  }
  Array project(const Array &source, const Dims &heads, const Dim &size);
  Array rotate(const Array &source, const Dim &size, const Array &cosines);
  std::string isSeen(Body &body, const Dims &loops);
  Array addFlags();
  Array addMask(const Array &scores);
  Array changeScores(const Array &scores);
  Array addSoftmax(const Array &scores);
  Array findWeights(const Array &scores);
  void addAttention();
  void addGates();

  LinalgWriter writer{/*onTensors=*/true};
  Element operand = pick<Element>({Element::BF16, Element::BF16, Element::BF16,
                                   Element::F16, Element::F32});
  /// The type of the arithmetic at hand.
  Element work = Element::F32;
  std::string hints = operand == Element::F32 && chance(40) ? "tile.tf32" : "";
  Dim batch, rows, keys;
  std::vector<Array> results;
  /// What the sum over the keys has yet to be divided by.
  std::optional<Array> divisor;
  /// Those of the latest mask.
  std::optional<Array> flags;
};

Dims unite(Dims dims, const Dims &more) {
  for (const Dim &dim : more)
    if (!contains(dims, dim))
      dims.push_back(dim);
  return dims;
}

Dims without(Dims dims, const Dims &dropped) {
  dims.erase(
      std::remove_if(dims.begin(), dims.end(),
                     [&](const Dim &dim) { return contains(dropped, dim); }),
      dims.end());
  return dims;
}

/// The same array, with another name for one of its dimensions.
Array rename(Array array, const Dim &from, const Dim &to) {
  std::replace(array.dims.begin(), array.dims.end(), from, to);
  return array;
}

} // namespace

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

std::string ChainGenerator::real(Body &body, const std::string &number) const {
  std::string wide = body.add(concat("arith.constant ", number, " : f32"));
  return body.convert(wide, Element::F32, work);
}

std::string ChainGenerator::apply(Body &body, const std::string &op,
                                  const Texts &inputs) {
  return body.add(concat(op, " ", join(inputs), " : ", getName(work)));
}

/// Inputs that are no floats are left as they are.
Array ChainGenerator::map(const std::vector<Array> &inputs, Element type,
                          const Formula &formula) {
  Dims loops;
  for (const Array &input : inputs)
    loops = unite(loops, input.dims);
  Body body;
  Texts values;
  std::vector<Operand> operands;
  for (const Array &input : inputs) {
    values.push_back(
        body.convert(concat("%in", values.size()), input.element,
                     isFloat(input.element) ? work : input.element));
    operands.push_back(along(input, loops));
  }
  std::string value = formula(body, values);
  if (isFloat(type))
    value = body.convert(value, work, type);
  return writer.generic(operands, {along(writer.allocate(loops, type), loops)},
                        findReduced(loops, loops), body, {value})[0];
}

Array ChainGenerator::map(const std::string &op, const Array &first,
                          const std::string &number) {
  return map({first}, work, [&](Body &body, Texts inputs) {
    if (!number.empty())
      inputs.push_back(real(body, number));
    return apply(body, op, inputs);
  });
}

Array ChainGenerator::map(const std::string &op, const Array &first,
                          const Array &second) {
  return map({first, second}, work, [&](Body &body, const Texts &inputs) {
    return apply(body, op, inputs);
  });
}

Array ChainGenerator::convert(const Array &source, Element type) {
  return source.element == type
             ? source
             : map({source}, type,
                   [](Body &, const Texts &inputs) { return inputs[0]; });
}

/// Along the keys. A sum is in f32.
Array ChainGenerator::reduce(const std::string &op, const Array &source) {
  Dims kept = without(source.dims, {keys});
  Element type = op == "add" ? Element::F32 : source.element;
  Array first = writer.allocate(kept, type);
  if (op == "max") {
    Body least;
    std::string value = least.convert(
        least.add("arith.constant 0xFF800000 : f32"), Element::F32, type);
    first = writer.generic({}, {along(first, kept)}, findReduced(kept, kept),
                           least, {value})[0];
  } else {
    first = writer.fill(first, op == "all");
  }
  Body body;
  std::string term = body.convert("%in0", source.element, type);
  std::string next =
      op == "all" ? body.add("arith.andi %out0, %in0 : i1")
      : op == "max"
          ? body.add(concat("arith.maximumf %out0, %in0 : ", getName(type)))
          : body.combine(op, type, "%out0", term);
  return writer.generic({along(source, source.dims)},
                        {along(first, source.dims)},
                        findReduced(source.dims, kept), body, {next})[0];
}

Array ChainGenerator::multiply(const Array &a, const Array &b,
                               const Dims &summed) {
  Dims loops = unite(a.dims, b.dims), kept = without(loops, summed);
  Body body;
  std::string left = body.convert("%in0", a.element, Element::F32);
  std::string right = body.convert("%in1", b.element, Element::F32);
  std::string next =
      body.combine("add", Element::F32, "%out0",
                   body.combine("mul", Element::F32, left, right));
  Array first =
      writer.fill(writer.allocate(shuffle(kept, 15), Element::F32), 0);
  return writer.generic({along(a, loops), along(b, loops)},
                        {along(first, loops)}, findReduced(loops, kept), body,
                        {next}, hints)[0];
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

Dim ChainGenerator::pickDim(const Shape &sizes, int dynamicShare) {
  int64_t size = pick(sizes);
  if (!chance(dynamicShare))
    return writer.addDim(size);
  // A bound keeps a gemm's menu short.
  Dim dim = writer.addDynamicDim(size);
  dim.bounds =
      concat("min = ", size, ", max = ", size + pick<int64_t>({0, 9, 300}));
  return dim;
}

/// The source's last dimension becomes the heads, and `size` for each.
Array ChainGenerator::project(const Array &source, const Dims &heads,
                              const Dim &size) {
  Dims outputs = unite(heads, {size}), dims = outputs;
  const Dim &width = source.dims.back();
  dims.insert(hints.empty() && width.size % 16 ? dims.end() : dims.begin(),
              width);
  Array sums = multiply(source, writer.addArgument(dims, operand, {}), {width});
  sums = map("arith.mulf", sums, "0.25");
  if (chance(30))
    sums = map("arith.addf", sums, addInput(chance(70) ? outputs : heads));
  return convert(sums, operand);
}

/// `x * cosines + [-high, low] * cosines`, for the two halves along `size`. The
/// sum may come before the halves are joined.
Array ChainGenerator::rotate(const Array &source, const Dim &size,
                             const Array &cosines) {
  size_t dim = findPlace(source.dims, size);
  Slice half = {Texts(source.dims.size(), "0"), Shape(source.dims.size(), 1),
                source.dims};
  half.dims[dim] = writer.addDim(size.size / 2);
  Array low = writer.extract(source, half);
  half.offsets[dim] = half.dims[dim].str();
  Array high = writer.extract(source, half);
  bool isSummed = chance(40);
  Array first =
      isSummed ? map("arith.subf", low, high) : map("arith.negf", high);
  Array second = isSummed ? map("arith.addf", high, low) : low;
  first = convert(first, operand);
  Array turned = writer.concatenate(first, convert(second, operand), dim);
  turned.dims = source.dims;
  return map(
      {source, turned, cosines}, operand, [&](Body &body, const Texts &inputs) {
        std::string sum =
            isSummed ? inputs[1]
                     : apply(body, "arith.addf", {inputs[0], inputs[1]});
        return apply(
            body, "arith.mulf",
            {sum, apply(body, "arith.mulf", {inputs[2], real(body, "0.25")})});
      });
}

//===----------------------------------------------------------------------===//
// Scores
//===----------------------------------------------------------------------===//

/// A comparison of the row with the key, or two.
std::string ChainGenerator::isSeen(Body &body, const Dims &loops) {
  auto getIndex = [&](const Dim &dim) {
    return body.add(concat("linalg.index ", findPlace(loops, dim), " : index"));
  };
  std::string row = getIndex(rows), key = getIndex(keys);
  auto compare = [&](const std::string &predicate, int64_t shift) {
    std::string edge = body.combine("add", Element::Index, row,
                                    body.constant(Element::Index, shift));
    return body.add(
        concat("arith.cmpi ", predicate, ", ", key, ", ", edge, " : index"));
  };
  if (chance(10)) {
    std::string gap =
        body.add(concat("arith.subi ", key, ", ", row, " : index"));
    gap = body.add(concat("arith.index_cast ", gap, " : index to i64"));
    gap = body.add(concat("math.absi ", gap, " : i64"));
    return body.add(concat(
        "arith.cmpi ", pick<std::string>({"sle", "slt", "sgt"}), ", ", gap,
        ", ", body.constant(Element::I64, between(0, 70)), " : i64"));
  }
  std::string seen =
      compare(pick<std::string>({"sle", "sle", "sle", "slt", "sge", "ne"}),
              pick<int64_t>({0, 0, 0, keys.size - rows.size, -3, 20}));
  if (chance(30))
    seen = body.add(concat("arith.andi ", seen, ", ",
                           compare("sgt", -between(1, 100)), " : i1"));
  return seen;
}

Array ChainGenerator::addFlags() {
  int64_t source = between(0, 5);
  // The first input only gives the op its loops.
  std::vector<Array> inputs = {
      writer.fill(writer.allocate({batch, rows, keys}, work), 0)};
  if (source == 0) {
    inputs.push_back(writer.addArgument({batch}, Element::I32, {}));
    writer.setRange(-2, keys.size + 2);
  } else if (source <= 2) {
    Dims padded = {batch, chance(60) ? keys : rows};
    inputs.push_back(writer.addArgument(padded, Element::I8, {}));
    writer.setRange(pick<int64_t>({-1, -1, -100}), 2);
  }
  return map(inputs, Element::I1, [&](Body &body, const Texts &values) {
    std::string seen;
    if (source == 0) {
      std::string key = body.add("linalg.index 2 : index");
      key = body.add(concat("arith.index_cast ", key, " : index to i32"));
      return body.add(concat("arith.cmpi ", pick<std::string>({"slt", "sge"}),
                             ", ", key, ", ", values[1], " : i32"));
    }
    if (source == 1)
      return body.convert(values[1], Element::I8, Element::I1);
    seen = isSeen(body, inputs[0].dims);
    return source > 2 ? seen
                      : body.add(concat(
                            "arith.andi ", seen, ", ",
                            body.convert(values[1], Element::I8, Element::I1),
                            " : i1"));
  });
}

Array ChainGenerator::addMask(const Array &scores) {
  std::string fill = pick<std::string>(
      {"0xFF800000", "0xFF800000", "-3.0e38", "-1.0e9", "-10000.0", "-30.0"});
  int64_t form = between(0, 3);
  // Such a sum in 16 bits goes in steps of 8 or 64, so the last bit of a score
  // could decide the weights of a row that is wholly masked.
  if (fill == "-10000.0" && work != Element::F32)
    form %= 2;
  flags = addFlags();
  return map({scores, *flags}, work, [&](Body &body, const Texts &values) {
    const std::string &seen = values[1];
    std::string hidden = real(body, fill);
    if (form == 0)
      return apply(body, "arith.select", {seen, values[0], hidden});
    if (form == 1) {
      std::string isHidden = body.add(concat(
          "arith.xori ", seen, ", ", body.constant(Element::I1, 1), " : i1"));
      return apply(body, "arith.select", {isHidden, hidden, values[0]});
    }
    // An infinite fill times zero is no number.
    std::string bias =
        form == 2 || fill[0] == '0' || work == Element::F16
            ? apply(body, "arith.select", {seen, real(body, "0.0"), hidden})
            : apply(body, "arith.mulf",
                    {apply(body, "arith.subf",
                           {real(body, "1.0"),
                            body.convert(seen, Element::I1, work)}),
                     hidden});
    return apply(body, "arith.addf", {values[0], bias});
  });
}

Array ChainGenerator::changeScores(const Array &scores) {
  switch (between(0, 3)) {
  case 0:
    return map("arith.mulf", map("math.tanh", map("arith.divf", scores, "4.0")),
               "4.0");
  case 1: {
    Dims dims;
    for (const Dim &dim : scores.dims)
      if (chance(dim == keys ? 90 : 60))
        dims.push_back(dim);
    return map(chance(70) ? "arith.addf" : "arith.mulf", scores,
               addInput(dims));
  }
  case 2:
    return map("arith.mulf", scores, pick<std::string>({"0.5", "-0.5", "3.0"}));
  default:
    return map({scores}, work, [&](Body &body, const Texts &inputs) {
      std::string key = body.add(
          concat("linalg.index ", findPlace(scores.dims, keys), " : index"));
      key = body.add(concat("arith.index_cast ", key, " : index to i32"));
      std::string slope =
          apply(body, "arith.mulf",
                {body.convert(key, Element::I32, work),
                 real(body, pick<std::string>({"0.125", "-0.03125"}))});
      return apply(body, "arith.addf", {inputs[0], slope});
    });
  }
}

Array ChainGenerator::addSoftmax(const Array &scores) {
  Array most = reduce("max", scores), shift = most;
  // A sink is one more score, which has no value.
  std::optional<Array> sink;
  if (chance(15))
    shift = map("arith.maximumf", most, *(sink = addInput({batch})));
  std::string power = chance(85) ? "math.exp" : "math.exp2";
  Array lower = map("arith.subf", scores, shift);
  if (chance(15))
    lower = map("arith.mulf", lower, "0.5");
  Array weights = map(power, lower), sum = reduce("add", weights);
  if (sink)
    sum = map("arith.addf", sum, map(power, map("arith.subf", *sink, shift)));
  if (chance(15))
    results.push_back(map("arith.addf", shift, map("math.log", sum)));
  switch (between(0, 6)) {
  case 0:
    divisor = sum;
    return weights;
  case 1:
    return map("math.exp", map("arith.subf", lower, map("math.log", sum)));
  case 2:
    return map("arith.mulf", weights,
               map({sum}, work, [&](Body &body, const Texts &inputs) {
                 return apply(body, "arith.divf",
                              {real(body, "1.0"), inputs[0]});
               }));
  case 3: {
    Array isHidden =
        map({scores}, Element::I1, [&](Body &body, const Texts &inputs) {
          return apply(body, "arith.cmpf oeq,",
                       {inputs[0], real(body, "0xFF800000")});
        });
    return map({weights, sum, reduce("all", isHidden)}, work,
               [&](Body &body, const Texts &inputs) {
                 return apply(
                     body, "arith.select",
                     {inputs[2], real(body, "0.0"),
                      apply(body, "arith.divf", {inputs[0], inputs[1]})});
               });
  }
  default:
    return map("arith.divf", weights, sum);
  }
}

Array ChainGenerator::findWeights(const Array &given) {
  Array scores =
      map("arith.mulf", given, pick<std::string>({"0.25", "0.7", "3.0"}));
  for (int count = 0; count < 2 && chance(35); ++count)
    scores = changeScores(scores);
  if (chance(80)) {
    for (int count = 0; count < 2 && chance(count ? 20 : 75); ++count)
      scores = addMask(scores);
    if (chance(50))
      work = Element::F32;
    return addSoftmax(convert(scores, work));
  }
  Array weights = map("arith.maximumf", scores, "0.0");
  if (chance(50))
    weights = map({weights}, work, [&](Body &body, const Texts &inputs) {
      return apply(body, "arith.select",
                   {isSeen(body, weights.dims), inputs[0], real(body, "0.0")});
    });
  if (chance(40))
    return weights;
  // No algebra takes the last of these a part at a time.
  Array total = reduce(chance(70) ? "add" : "max", weights);
  return map(chance(80) ? "arith.divf" : "arith.minimumf", weights,
             map("arith.addf", total, "1.0"));
}

//===----------------------------------------------------------------------===//
// Programs
//===----------------------------------------------------------------------===//

void ChainGenerator::addAttention() {
  bool isProjected = chance(25), isSelf = isProjected || chance(30);
  int dynamicShare = chance(30) ? 60 : 0;
  rows = pickDim({1, 1, 4, 17, 40, 64, 70, 130, 160}, dynamicShare);
  int64_t room = kMaxScores / rows.size;
  keys =
      isSelf
          ? writer.addDim(rows.size, rows.value)
          : pickDim({16, 64, 77, 128, between(2, std::min<int64_t>(room, 400)),
                     std::min<int64_t>(room, 1100)},
                    dynamicShare);
  room /= keys.size;
  batch = pickDim({room > 1 ? 2 : 1, 1}, dynamicShare / 2);
  Dim heads = writer.addDim(room > 3 ? between(1, 2) : 1);
  Dim group = writer.addDim(room > 15 ? pick<int64_t>({1, 2, 4}) : 1);
  Dim depth =
      writer.addDim(pick<int64_t>({8, 16, 20, 32, 32, 40, 64, 64, 128}));
  Dim size = writer.addDim(chance(70) ? depth.size
                                      : pick<int64_t>({8, 12, 48, 64, 192}));

  // On the right, the rows go by the name of the keys.
  Dim tokens = isSelf ? rows : keys;
  Array q, k, v;
  if (isProjected) {
    Dim width = writer.addDim(pick<int64_t>({16, 24, 64, 72}));
    Array x = writer.addArgument({batch, rows, width}, operand, {});
    q = project(x, {heads, group}, depth);
    k = project(x, {heads}, depth);
    v = project(x, {heads}, size);
  } else {
    q = addInput({batch, heads, group, rows, depth});
    k = addInput({batch, heads, tokens, depth});
    v = addInput({batch, heads, tokens, size});
  }
  if (chance(isProjected ? 60 : 10) && isSelf) {
    Array cosines = addInput({rows, depth});
    q = rotate(q, depth, cosines);
    k = rotate(k, depth, cosines);
  }
  if (chance(20)) {
    q = map("arith.mulf", q, "0.75");
    k = map("arith.mulf", k, "0.5");
  }
  Array scores = multiply(q, rename(k, tokens, keys), {depth});
  if (chance(10)) {
    Dim more = writer.addDim(16);
    Array left = addInput({batch, heads, group, rows, more});
    Array right = rename(addInput({batch, tokens, more}), tokens, keys);
    scores = map("arith.addf", scores, multiply(left, right, {more}));
  }
  if (chance(50))
    scores = convert(scores, work = operand);
  Array weights = findWeights(scores);
  if (chance(10))
    weights = map("arith.mulf", weights,
                  rename(addInput({batch, tokens}), tokens, keys));
  if (flags && chance(20))
    weights =
        map({weights, *flags}, work, [&](Body &body, const Texts &inputs) {
          return apply(body, "arith.select",
                       {inputs[1], inputs[0], real(body, "0.0")});
        });
  if (chance(85))
    weights = convert(weights, operand);
  if (chance(5))
    results.push_back(weights);
  work = Element::F32;
  v = rename(v, tokens, keys);
  Array mixed =
      chance(70) ? multiply(weights, v, {keys}) : multiply(v, weights, {keys});
  if (divisor)
    mixed = map("arith.divf", mixed, *divisor);
  if (chance(15))
    mixed = map("arith.mulf", mixed, addInput({batch, rows, size}));
  if (chance(85))
    mixed = convert(mixed, operand);
  if (mixed.element == operand && chance(25))
    mixed = multiply(mixed, addInput({heads, group, size, writer.addDim(24)}),
                     {heads, group, size});
  results.push_back(mixed);
}

/// Products of one input, or the pieces of one product, that meet elementwise.
void ChainGenerator::addGates() {
  rows = pickDim({1, 8, 33, 64, 130, 200}, 25);
  Dim width = writer.addDim(pick<int64_t>({16, 40, 64, 200, 600, 1024}));
  Dim size = writer.addDim(pick<int64_t>({16, 24, 64, 72, 128, 200}));
  Dims outer = {rows};
  if (rows.size < 64 && chance(30))
    outer.insert(outer.begin(), writer.addDim(3));
  Array x = writer.addArgument(unite(outer, {width}), operand, {});
  int64_t count = pick<int64_t>({2, 2, 2, 3, 4});
  std::vector<Array> gates;
  if (chance(40)) {
    Dim all = writer.addDim(count * size.size);
    Array whole = project(x, {}, all);
    Slice piece = {Texts(whole.dims.size(), "0"), Shape(whole.dims.size(), 1),
                   rename(whole, all, size).dims};
    for (int64_t number = 0; number < count; ++number) {
      piece.offsets[findPlace(whole.dims, all)] = concat(number * size.size);
      gates.push_back(writer.extract(whole, piece));
    }
  }
  while (static_cast<int64_t>(gates.size()) < count)
    gates.push_back(project(x, {}, size));
  Array y = map("math.tanh", gates.front());
  for (size_t number = 1; number < gates.size(); ++number)
    y = map(chance(70) ? "arith.mulf" : "arith.subf", y, gates[number]);
  y = convert(y, operand);
  if (chance(20))
    results.push_back(pick(gates));
  if (chance(40))
    results.push_back(
        project(x, {}, writer.addDim(pick<int64_t>({8, 50, 136}))));
  results.push_back(
      chance(60) ? y
                 : multiply(y, addInput({size, writer.addDim(32)}), {size}));
}

Program ChainGenerator::generate() {
  if (chance(80))
    addAttention();
  else
    addGates();
  Program program = writer.finish(results);
  program.isExact = false;
  program.sms = between(1, 4);
  if (chance(10))
    program.arch = "sm_80";
  return program;
}

Program generateChain(uint64_t seed) { return ChainGenerator(seed).generate(); }

} // namespace tile::generator
