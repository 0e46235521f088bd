//===- Layers.cpp - Generating combiners, atomics, splits and odd gemms ---===//

#include "Builder.h"

#include <numeric>

namespace tile::generator {

using Names = std::vector<std::string>;

static const char *suffix(Element element) {
  return isFloat(element) ? "f " : "i ";
}

//===----------------------------------------------------------------------===//
// Combiners
//===----------------------------------------------------------------------===//

Tile Builder::pickTerms(size_t &dim) {
  Tile value = pickValue();
  dim = random.next() % value.shape.size();
  value =
      convert(value, pick<Element>({Element::F32, Element::F32, Element::I32,
                                    Element::I64, Element::F64}));
  return tame(value, getExactLimit(value.element) / value.shape[dim]);
}

void Builder::emitCombiner(
    const std::vector<Element> &elements,
    const std::function<std::string(const Names &)> &ops) {
  Names arguments;
  Names declarations;
  Names types;
  for (size_t i = 0; i < 2 * elements.size(); ++i) {
    arguments.push_back(makeName());
    types.emplace_back(getName(elements[i % elements.size()]));
    declarations.push_back(concat(arguments[i], ": ", types[i]));
  }
  types.resize(elements.size());
  emit("combine (", join(declarations), ") {");
  emit("tile.yield ", ops(arguments), " : ", join(types));
  emit("}");
}

/// A sum, and the last key that is not zero, which shows the order.
Tile Builder::fold() {
  size_t dim = 0;
  Tile value = pickTerms(dim);
  Tile keys = obtain({"", value.shape, Element::I32});
  bool isCommutative = chance(40);
  std::vector<Tile> results = {value, keys};
  Names types;
  for (Tile &result : results) {
    result.name = makeName();
    result.shape.erase(result.shape.begin() + static_cast<int64_t>(dim));
    types.push_back(result.shape.empty() ? getName(result.element)
                                         : result.getType());
  }
  results[0].bound *= value.shape[dim];
  emit(joinNames(results), " = tile.fold ", value.name, ", ", keys.name,
       " dim ", dim, isCommutative ? " commutative : " : " : ", value.getType(),
       ", ", keys.getType(), " to ", join(types));
  emitCombiner({value.element, Element::I32}, [&](const Names &x) {
    std::string sum = define("arith.add", suffix(value.element), x[0], ", ",
                             x[2], " : ", getName(value.element));
    if (isCommutative)
      return concat(sum, ", ",
                    define("arith.xori ", x[1], ", ", x[3], " : i32"));
    std::string isZero = define("arith.cmpi eq, ", x[3], ", ",
                                define("arith.constant 0 : i32"), " : i32");
    return concat(
        sum, ", ",
        define("arith.select ", isZero, ", ", x[1], ", ", x[3], " : i32"));
  });
  results[1].bound = kSmall + 1;
  for (Tile &result : results) {
    if (!result.shape.empty())
      continue;
    result.shape = {pick({1, 40})};
    result.name = define("tensor.splat ", result.name, " : ", result.getType());
  }
  scope.values.push_back(results[1]);
  return results[0];
}

/// A prefix sum, or a linear recurrence whose factors are 1 or -1.
Tile Builder::scan() {
  size_t dim = 0;
  Tile value = pickTerms(dim);
  Tile result = value;
  result.name = makeName();
  result.bound *= value.shape[dim];
  auto apply = [&](const char *op, const std::string &a, const std::string &b) {
    return define("arith.", op, suffix(value.element), a, ", ", b, " : ",
                  getName(value.element));
  };
  if (chance(50)) {
    emit(result.name, " = tile.scan ", value.name, " dim ", dim, " : ",
         value.getType());
    emitCombiner({value.element},
                 [&](const Names &x) { return apply("add", x[0], x[1]); });
    return result;
  }
  Tile signs = obtain({"", value.shape, Element::I32, 1});
  signs.name = define("arith.ori ", signs.name, ", ",
                      makeConstant(signs, 1).name, " : ", signs.getType());
  signs = convert(signs, value.element);
  emit(makeName(), ", ", result.name, " = tile.scan ", signs.name, ", ",
       value.name, " dim ", dim, " : ", value.getType(), ", ", value.getType());
  emitCombiner({value.element, value.element}, [&](const Names &x) {
    std::string both = apply("mul", x[0], x[2]);
    return concat(both, ", ", apply("add", apply("mul", x[2], x[1]), x[3]));
  });
  return result;
}

//===----------------------------------------------------------------------===//
// Pieces of register tiles
//===----------------------------------------------------------------------===//

Tile Builder::sliceRegisters(const Tile &value) {
  Tile result = value;
  Names offsets;
  Shape strides;
  for (int64_t &size : result.shape) {
    int64_t whole = size;
    strides.push_back(pick({1, 1, 1, 1, 2, 2, 3}));
    size = std::max<int64_t>(1, pick({whole, whole, whole / 2, whole / 4,
                                      random.between(1, whole)}) /
                                    strides.back());
    int64_t room = whole - 1 - (size - 1) * strides.back();
    int64_t offset = pick({0, room, random.between(0, room)});
    offsets.push_back(chance(20) ? makeIndex(offset) : concat(offset));
  }
  result.name = define("tensor.extract_slice ", value.name, "[", join(offsets),
                       "] [", join(result.shape), "] [", join(strides),
                       "] : ", value.getType(), " to ", result.getType());
  return result;
}

Tile Builder::joinRegisters(const Tile &value) {
  size_t dim = random.next() % value.shape.size();
  bool interleaves = chance(50);
  std::vector<Tile> parts = {value};
  Names types = {value.getType()};
  Tile result = value;
  for (int64_t more = pick({1, 1, 2, 3});
       more-- && product(result.shape) <= kMaxTileElements;) {
    Tile like = value;
    if (!interleaves && chance(30))
      like.shape[dim] = random.between(1, like.shape[dim]);
    parts.push_back(obtain(like));
    types.push_back(like.getType());
    result.shape[dim] += like.shape[dim];
  }
  if (parts.size() == 1)
    return sliceRegisters(value);
  result.name = interleaves
                    ? define("tile.interleave ", joinNames(parts), " dim ", dim,
                             " : ", value.getType(), " to ", result.getType())
                    : define("tensor.concat dim(", dim, ") ", joinNames(parts),
                             " : (", join(types), ") -> ", result.getType());
  return result;
}

Tile Builder::spreadElement(const Tile &value) {
  Names indices;
  for (int64_t size : value.shape)
    indices.push_back(
        makeIndex(random.between(0, size - 1), /*mayBeLiteral=*/false));
  Tile spread = value;
  spread.name = define("tensor.splat ",
                       define("tensor.extract ", value.name, "[", join(indices),
                              "] : ", value.getType()),
                       " : ", value.getType());
  return combine(value, spread);
}

/// Adds a parameter to the value, in a function that does not know its shape.
Tile Builder::callGeneric(Tile value) {
  value = convert(tame(value, getExactLimit(Element::F32) / 2), Element::F32);
  std::string name = makeName().substr(1);
  Names extents;
  for (size_t dim = 0; dim < value.shape.size(); ++dim)
    extents.push_back(concat("extent", dim));
  std::string type = concat("tensor<", join(Names(extents.size(), "?"), "x"),
                            "xf32, #tile.shape<", join(extents), ">>");
  preamble += concat(
      "tile.param @", name, " = ", random.between(-kSmall, kSmall), "\n",
      "func.func private @add_", name, "(%x: ", type, ") -> ", type, " {\n",
      "  %c = tile.constant 2 * ", name, " + extent0 : ", type, "\n",
      "  %y = arith.addf %x, %c : ", type, "\n  return %y : ", type, "\n}\n");
  value.bound += 2 * kSmall + value.shape[0];
  value.name = define("tile.call @add_", name, "(", value.name, ") : (",
                      value.getType(), ") -> ", value.getType());
  return value;
}

Tile Builder::scaleByPowers(const Tile &value) {
  // The bytes stand for a quarter, a half and one.
  Tile result =
      convert(tame(value, getExactLimit(Element::F32) / 4), Element::F32);
  result.name = define("arith.mulf ", result.name, ", ",
                       makeConstant(result, 4).name, " : ", result.getType());
  std::string shape = join(value.shape, "x");
  std::string memref = concat("memref<", shape, "xf8E8M0FNU>");
  std::string type = concat("tensor<", shape, "xf8E8M0FNU>");
  std::string powers =
      define("tile.load ", addParameter(memref, shape + ":range=125,127"), "[",
             join(Shape(value.shape.size())), "] : ", memref, " to ", type);
  result.name = define(
      "arith.mulf ", result.name, ", ",
      define("arith.extf ", powers, " : ", type, " to ", result.getType()),
      " : ", result.getType());
  result.bound *= 4;
  return result;
}

//===----------------------------------------------------------------------===//
// Rows and atomics
//===----------------------------------------------------------------------===//

/// Rows below `limit`. If they may repeat, a few lie outside.
Tile Builder::makeRows(int64_t count, int64_t limit, bool mayRepeat) {
  Shape order(std::max(count, limit));
  std::iota(order.begin(), order.end(), 0);
  for (int64_t &row : order) {
    if (mayRepeat)
      row = random.between(-1, limit);
    else
      std::swap(row, order[random.next() % order.size()]);
  }
  order.resize(count);
  Tile rows{"",
            {count},
            pick<Element>({Element::I32, Element::I32, Element::I64}),
            limit};
  std::string type = concat("memref<", count, "x", getName(rows.element), ">");
  rows.name = define("tile.load ",
                     addParameter(type, concat("[", join(order, ","), "]")),
                     "[0] : ", type, " to ", rows.getType());
  return rows;
}

bool Builder::copyRows() {
  Element element = pickElement();
  Shape shape = pickShape(element);
  // Few long rows are pages.
  if (chance(35))
    shape = {pick({1, 2, 4}), pick({8, 16}), 128 / getBytes(element)};
  if (!hasRoom(shape, element))
    return false;
  Tile shared = allocate(shape, element, kSmall);
  Window source = makeWindow(shared);
  source.until += formatRows(makeRows(shape[0], shape[0], /*mayRepeat=*/true));
  copyIn(source, shared);
  scope.shared.push_back(shared);
  if (chance(65)) {
    scope.values.push_back(load(shared));
    return true;
  }
  WindowNeeds needs;
  needs.isPrivate = true;
  Window target = makeWindow(shared, needs);
  target.until += formatRows(makeRows(shape[0], shape[0], /*mayRepeat=*/false));
  copyOut(shared, target);
  scope.written.pop_back();
  return true;
}

static Element pickAtomic(harness::Random &random) {
  constexpr Element kElements[] = {Element::F32, Element::I32, Element::I64,
                                   Element::F64, Element::F16, Element::BF16};
  return kElements[random.next() % std::size(kElements)];
}

bool Builder::updateGlobal() {
  Tile value = convert(tame(pickValue(), kSmall), pickAtomic(random));
  bool canAdd =
      (scope.countExecutions() + 1) * kSmall <= getExactLimit(value.element);
  std::string kind = pick<std::string>({canAdd ? "add" : "max", "max", "min"});
  value.bound = kSmall;
  // Old values are the same on every run only if no other point updates them.
  WindowNeeds needs;
  needs.isPrivate = chance(50);
  needs.mayOverlap = false;
  Window window = makeWindow(value, needs);
  std::string op =
      concat("tile.atomic ", kind, " ", value.name, ", ", window.str(), " : ",
             value.getType(), " to ", window.type);
  if (!needs.isPrivate) {
    emit(op);
    return true;
  }
  value.name = define(op, " -> ", value.getType());
  value.bound *= kind == "add" ? scope.countExecutions() + 1 : 1;
  scope.values.push_back(value);
  return true;
}

bool Builder::updateShared() {
  Tile value = convert(tame(pickValue(), kSmall), pickAtomic(random));
  Shape shape = value.shape;
  shape[0] = pick({shape[0], shape[0] / 4 + 1});
  if (!hasRoom(shape, value.element))
    return false;
  int64_t sum = (value.shape[0] + 1) * kSmall;
  std::string kind = pick<std::string>(
      {sum <= getExactLimit(value.element) ? "add" : "min", "max", "min"});
  Tile shared = allocate(shape, value.element, kSmall);
  fill(shared);
  bool mayRepeat = chance(60);
  std::string rows =
      shape == value.shape && !mayRepeat
          ? ""
          : formatRows(makeRows(value.shape[0], shape[0], mayRepeat));
  std::string op =
      concat("tile.atomic ", kind, " ", value.name, ", ", shared.name, rows,
             " : ", value.getType(), " to ", shared.getType());
  value.bound = kSmall;
  if (mayRepeat) {
    emit(op);
  } else {
    value.name = define(op, " -> ", value.getType());
    scope.values.push_back(value);
  }
  shared.bound = kind == "add" ? sum : kSmall;
  scope.values.push_back(load(shared));
  return true;
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

/// It counts down from an element of a tile.
bool Builder::addWhile() {
  if (scope.depth > 1)
    return false;
  Tile counts = convert(tame(pickValue(), kSmall), Element::I32);
  Names origin(counts.shape.size(), makeConstant(0));
  std::string count = define("tensor.extract ", counts.name, "[", join(origin),
                             "] : ", counts.getType());
  std::string limit =
      define("arith.index_cast ", define("math.absi ", count, " : i32"),
             " : i32 to index");
  Tile carried = pickValue();
  carried.bound = getExactLimit(carried.element) / 2;
  Tile result = obtain(carried);
  result.bound = carried.bound;
  std::string types = concat("index, ", carried.getType());
  std::string start = makeConstant(0);
  std::string trip = makeName();
  std::string init = std::exchange(result.name, makeName());
  carried.name = makeName();
  emit(makeName(), ", ", result.name, " = scf.while (", trip, " = ", start,
       ", ", carried.name, " = ", init, ") : (", types, ") -> (", types, ") {");
  emit("scf.condition(",
       define("arith.cmpi slt, ", trip, ", ", limit, " : index"), ") ", trip,
       ", ", carried.name, " : ", types);
  trip = makeName();
  carried.name = makeName();
  emit("} do {\n^body(", trip, ": index, ", carried.name, ": ",
       carried.getType(), "):");
  Tile next;
  emitRegion("", [&] {
    scope.variables.push_back(
        {trip, kSmall, 1, /*isGrid=*/false, /*isPlain=*/false});
    addStatements(random.between(0, 2));
    next = combine(carried, obtain({"", carried.shape, carried.element}));
    next = convert(tame(next, carried.bound), carried.element);
    return std::vector<Tile>();
  });
  emit("scf.yield ",
       define("arith.addi ", trip, ", ", makeConstant(1), " : index"), ", ",
       next.name, " : ", types);
  emit("}");
  scope.values.push_back(result);
  return true;
}

/// The parts' sums are added, or subtracted, which shows their order.
bool Builder::addSplit() {
  if (scope.depth > 1 || (scope.depth && chance(70)))
    return false;
  Loop loop = pickLoop(pick({1, 16, 64}));
  std::vector<Tile> results;
  if (chance(80))
    results.push_back({makeName(), pickShape(Element::F32),
                       pick<Element>({Element::F32, Element::I32}),
                       kSmall * (loop.trips + 1)});
  std::string upper =
      makeIndex(loop.trips * loop.step - pick({0, 0, loop.step / 2}));
  std::string parts =
      chance(90) ? concat(pick({1, 2, 2, 3, 4, 8, 11})) : makeIndex(3);
  loop.partStart = makeName();
  loop.upper = makeName();
  std::string header =
      concat("tile.split (", loop.partStart, ", ", loop.upper, ") = 0 to ",
             upper, " step ", loop.step, " parts ", parts);
  emit(results.empty() ? header
                       : concat(results[0].name, " = ", header, " -> (",
                                results[0].getType(), ")"),
       " {");
  emitRegion("tile.yield", [&] {
    // One part may not store where another reads.
    scope.written.clear();
    std::vector<Tile> inits;
    if (!results.empty())
      inits.push_back(makeConstant(results[0], 0));
    return emitLoop(loop, inits, [&](std::vector<Tile> sums) {
      fuel += sums.empty();
      addStatements(random.between(sums.empty(), 2));
      for (Tile &sum : sums)
        sum.name = define("arith.add", suffix(sum.element), sum.name, ", ",
                          obtain({"", sum.shape, sum.element}).name, " : ",
                          sum.getType());
      return sums;
    });
  });
  for (const Tile &result : results) {
    std::string type = result.getType();
    std::string a = makeName();
    std::string b = makeName();
    emit("} combine (", a, ": ", type, ", ", b, ": ", type, ") {");
    emit("tile.yield ",
         define(chance(50) ? "arith.add" : "arith.sub", suffix(result.element),
                a, ", ", b, " : ", type),
         " : ", type);
    scope.values.push_back(result);
  }
  emit("}");
  return true;
}

//===----------------------------------------------------------------------===//
// Gemms of any shape
//===----------------------------------------------------------------------===//

Tile Builder::makeFactor(const Shape &shape, Element element) {
  if (chance(35) || !hasRoom(shape, element))
    return obtain({"", shape, element});
  Tile shared = allocate(shape, element, kSmall);
  fill(shared);
  return shared;
}

bool Builder::addOddGemm() {
  using E = Element;
  if (scope.depth > 1)
    return false;
  int64_t rows = pick({1, 4, 8, 16, 16, 24, 50, 64, 80});
  int64_t columns = pick({1, 7, 8, 20, 64, 64, 100, 128});
  int64_t depth = pick({2, 10, 16, 32, 40, 64, 64});
  E wide = pick<E>({E::F16, E::BF16, E::BF16, E::I8});
  E narrow = wide == E::I8 || chance(60) ? wide : pick<E>({E::I8, E::F8E4M3FN});
  bool hasNibbles = chance(25) && hasRoom({columns, depth}, E::I8);
  bool transposeA = chance(25);
  bool transposeB = hasNibbles || chance(65);
  bool isNarrowA = chance(30);
  Loop loop = pickLoop(depth);
  Tile zero =
      makeConstant({"", {rows, columns}, wide == E::I8 ? E::I32 : E::F32}, 0);
  constexpr int64_t kLargestNibble = 8;
  zero.bound = (loop.trips + 1) * depth * kSmall * kLargestNibble;
  Body trip = [&](std::vector<Tile> sums) {
    Tile a = makeFactor(transposeA ? Shape{depth, rows} : Shape{rows, depth},
                        isNarrowA && !hasNibbles ? narrow : wide);
    if (!hasNibbles) {
      Tile b =
          makeFactor(transposeB ? Shape{columns, depth} : Shape{depth, columns},
                     isNarrowA ? wide : narrow);
      return std::vector<Tile>{emitGemm(a, transposeA, b, transposeB, sums[0])};
    }
    std::string shape = concat(columns, "x", depth, "xi4>");
    std::string weights = addParameter(
        "memref<" + shape, concat(columns, "x", depth / 2, ":range=-128,127"));
    std::string b = define("tile.alloc : !tile.shared<", shape);
    emit("tile.copy ", weights, "[0, 0], ", b, " : memref<", shape,
         " to !tile.shared<", shape);
    sums[0].name = define("tile.gemm ", a.name, ", ", b, ", ", sums[0].name,
                          transposeA ? " {transpose_a, " : " {",
                          "transpose_b} : ", a.getType(), ", !tile.shared<",
                          shape, " -> ", sums[0].getType());
    return sums;
  };
  if (chance(60))
    emitLoop(loop, {zero}, trip);
  else
    scope.values.push_back(trip({zero})[0]);
  return true;
}

void Builder::addLayerStatement() {
  auto keep = [&](Tile value) {
    scope.values.push_back(std::move(value));
    return true;
  };
  perform({
      {4, [&] { return keep(fold()); }},
      {4, [&] { return keep(scan()); }},
      {4, [&] { return keep(sliceRegisters(pickValue())); }},
      {4, [&] { return keep(joinRegisters(pickValue())); }},
      {2, [&] { return keep(spreadElement(pickValue())); }},
      {1, [&] { return keep(callGeneric(pickValue())); }},
      {1, [&] { return keep(scaleByPowers(pickValue())); }},
      {scope.depth ? 8 : 3, [&] { return copyRows(); }},
      {3, [&] { return updateGlobal(); }},
      {3, [&] { return updateShared(); }},
      {2, [&] { return addWhile(); }},
      {5, [&] { return addSplit(); }},
      {5, [&] { return addOddGemm(); }},
  });
}

} // namespace tile::generator
