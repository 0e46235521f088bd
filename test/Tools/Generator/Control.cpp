//===- Control.cpp - Generating loops, branches and gemms -----------------===//

#include "Builder.h"

namespace tile::generator {

constexpr int kMaxDepth = 2;

std::string joinNames(const std::vector<Tile> &tiles) {
  std::string text;
  for (const Tile &tile : tiles)
    text += concat(text.empty() ? "" : ", ", tile.name);
  return text;
}

static std::string joinTypes(const std::vector<Tile> &tiles) {
  std::string text;
  for (const Tile &tile : tiles)
    text += concat(text.empty() ? "" : ", ", tile.getType());
  return text;
}

bool isUsed(const std::string &text, const std::string &name) {
  int count = 0;
  for (size_t at = 0; (at = text.find(name, at)) != std::string::npos;) {
    at += name.size();
    count += !std::isdigit(static_cast<unsigned char>(text[at]));
  }
  return count > 1;
}

void Builder::observe(size_t first, const std::vector<Tile> &kept) {
  for (size_t i = first; i < scope.values.size(); ++i)
    if (!isUsed(body + joinNames(kept), scope.values[i].name))
      output(scope.values[i]);
}

void Builder::emitRegion(const char *yield,
                         const std::function<std::vector<Tile>()> &ops) {
  Scope outer = scope;
  ++scope.depth;
  std::vector<Tile> results = ops();
  observe(outer.values.size(), results);
  if (!results.empty())
    emit(yield, " ", joinNames(results), " : ", joinTypes(results));
  scope = outer;
}

Builder::Loop Builder::pickLoop(int64_t step) {
  int64_t stages = random.between(1, 4);
  int64_t trips = pick({0, 1, stages - 1, stages, stages + 1, stages + 1,
                        2 * stages + 1, 2 * stages + 1});
  return {scope.depth ? std::min<int64_t>(trips, 3) : trips, step,
          chance(85) ? stages : 0};
}

std::vector<Tile> Builder::emitLoop(Loop loop, std::vector<Tile> inits,
                                    const Body &trip) {
  bool isPipeline = loop.stages;
  std::string upper = loop.upper;
  if (upper.empty() && !scope.variables.empty() && chance(20)) {
    Variable outer = pick(scope.variables);
    Shape ends(std::max<int64_t>(outer.count, 1));
    for (int64_t &end : ends)
      end = random.between(-1, loop.trips * loop.step);
    upper = lookUp(outer, ends);
  } else if (upper.empty()) {
    upper = makeIndex(loop.trips * loop.step - pick({0, 0, loop.step / 2}),
                      isPipeline);
  }
  bool isPart = !loop.partStart.empty();
  std::string lower =
      isPart ? loop.partStart
             : makeIndex(loop.step * pick({0, 0, 0, 0, 0, 1}), isPipeline);
  std::string step = makeIndex(loop.step, isPipeline);
  std::string variable = makeName();
  std::string header =
      concat(isPipeline ? "tile.pipeline " : "scf.for ", variable, " = ", lower,
             " to ", upper, " step ", step);
  if (isPipeline && chance(loop.stagesOdds))
    header += concat(" stages(", loop.stages, ")");
  std::vector<Tile> arguments = inits;
  std::vector<Tile> results = inits;
  std::vector<std::string> bindings;
  for (size_t i = 0; i < inits.size(); ++i) {
    arguments[i].name = makeName();
    results[i].name = makeName();
    bindings.push_back(concat(arguments[i].name, " = ", inits[i].name));
  }
  if (!inits.empty())
    header = concat(joinNames(results), " = ", header, " iter_args(",
                    join(bindings), ") -> (", joinTypes(inits), ")");
  emit(header, " {");
  emitRegion(isPipeline ? "tile.yield" : "scf.yield", [&] {
    scope.variables.push_back({variable, loop.trips, loop.step, isPart,
                               lower[0] != '%' && step[0] != '%'});
    scope.stages *= std::max<int64_t>(loop.stages, 1);
    return trip(arguments);
  });
  emit("}");
  scope.values.insert(scope.values.end(), results.begin(), results.end());
  return results;
}

bool Builder::addLoop() {
  if (scope.depth >= kMaxDepth || fuel < 1)
    return false;
  std::vector<Tile> inits;
  for (int64_t count = pick({0, computes(), 1, 2}); count--;) {
    inits.push_back(pickValue());
    inits.back().bound = getExactLimit(inits.back().element) / 2;
    inits.back().name = obtain(inits.back()).name;
  }
  emitLoop(
      pickLoop(pick({1, 1, 16, 32, 64})), inits,
      [&](std::vector<Tile> carried) {
        scope.values.insert(scope.values.end(), carried.begin(), carried.end());
        addStatements(random.between(1, 5));
        for (Tile &value : carried) {
          Tile small = value;
          small.bound = kSmall;
          Tile next = combine(value, obtain(small));
          value = convert(tame(next, value.bound), value.element);
        }
        if (carried.size() == 2 && carried[0].getType() == carried[1].getType())
          std::swap(carried[0], carried[1]);
        return carried;
      });
  return true;
}

std::string Builder::pickCondition() {
  if (scope.variables.empty() || chance(20))
    return addParameter("i1", concat(pick({0, 1, 1})));
  Variable variable = pick(scope.variables);
  std::string point = makeConstant(variable.step * pick({0, 1, 1, 2}));
  return define("arith.cmpi ", pick<std::string>({"eq", "ne", "sge"}), ", ",
                variable.name, ", ", point, " : index");
}

std::vector<Tile>
Builder::emitIf(const std::string &condition, std::vector<Tile> results,
                const std::function<std::vector<Tile>(bool)> &branch) {
  for (Tile &result : results)
    result.name = makeName();
  if (results.empty())
    emit("scf.if ", condition, " {");
  else
    emit(joinNames(results), " = scf.if ", condition, " -> (",
         joinTypes(results), ") {");
  emitRegion("scf.yield", [&] { return branch(true); });
  if (!results.empty() || chance(30)) {
    emit("} else {");
    emitRegion("scf.yield", [&] { return branch(false); });
  }
  emit("}");
  scope.values.insert(scope.values.end(), results.begin(), results.end());
  return results;
}

bool Builder::addIf() {
  if (scope.depth >= kMaxDepth || fuel < 1)
    return false;
  std::string condition = pickCondition();
  std::vector<Tile> results;
  if (chance(computes() ? 70 : 20))
    results.push_back(pickValue());
  emitIf(condition, results, [&](bool) {
    addStatements(random.between(results.empty(), 2));
    return results.empty() ? results : std::vector<Tile>{obtain(results[0])};
  });
  return true;
}

Tile Builder::emitGemm(const Tile &a, bool transposeA, const Tile &b,
                       bool transposeB, Tile acc) {
  std::vector<std::string> attributes;
  if (transposeA)
    attributes.emplace_back("transpose_a");
  if (transposeB)
    attributes.emplace_back("transpose_b");
  if (a.element == Element::F32 && chance(85))
    attributes.emplace_back("tf32");
  if (isFp8(a.element) && getBytes(b.element) == 1 && chance(50))
    attributes.emplace_back("fast_accumulate");
  acc.name =
      define("tile.gemm ", a.name, ", ", b.name, ", ", acc.name,
             attributes.empty() ? "" : concat(" {", join(attributes), "}"),
             " : ", a.getType(), ", ", b.getType(), " -> ", acc.getType());
  return acc;
}

bool Builder::addGemmLoop() {
  using E = Element;
  // Sums of these stay exact in f16, and in the fp8 tensor cores' accumulator.
  constexpr int64_t kMaxNarrowTerms = 2000;
  bool isRich = computes();
  E element = chance(isRich ? 55 : 80)
                  ? pick<E>({E::F16, E::BF16})
                  : pick<E>({E::F8E4M3FN, E::F8E4M3FN, E::F8E5M2, E::I8, E::I8,
                             E::F32, E::F32, E::F64});
  E elementB = isFp8(element) && chance(30) ? E::F8E5M2 : element;
  E sumType = element == E::I8 ? E::I32 : E::F32;
  if (element == E::F64 ||
      ((element == E::F16 || isFp8(element)) && chance(15)))
    sumType = element == E::F64 ? E::F64 : E::F16;
  int64_t bound = isFp8(element) || sumType == E::F16 ? 1 : kSmall;
  int64_t rows = gemmShape[0];
  int64_t columns = gemmShape[1];
  int64_t depth =
      chance(95) ? pick({16, 32, 32, 48, 64, 64, 80, 128}) : pick({4, 8, 24});
  enum class Form : uint8_t { Single, SharedA, Chain };
  Form form =
      rows * columns <= 128 * 64 && chance(isRich ? 55 : 20)
          ? pick<Form>({Form::SharedA, isRich ? Form::Chain : Form::SharedA})
          : Form::Single;
  Loop loop = pickLoop(depth);
  auto getSlotBytes = [&] {
    return (rows + 2 * columns) * depth * getBytes(element);
  };
  int64_t ringBudget = (128 << 10) * sharedPercent / 100;
  while (loop.stages > 1 &&
         sharedBytes + getSlotBytes() * loop.stages > ringBudget)
    --loop.stages;
  while (depth > 16 && sharedBytes + getSlotBytes() > ringBudget)
    loop.step = depth = 16;
  int64_t terms = std::max(depth, columns);
  loop.trips = std::min(loop.trips, kMaxNarrowTerms / terms - 1);

  // Only 16-bit operands may be stored either way at full speed.
  int64_t oddLayouts = getBytes(element) == 2 ? 40 : 20;
  bool transposeA = chance(oddLayouts);
  auto makeOperand = [&](Shape shape, bool transpose, E type,
                         bool inRegisters) {
    if (transpose)
      std::swap(shape[0], shape[1]);
    if (inRegisters) {
      operandBytes = product(shape) * getBytes(type);
      return obtain({"", shape, type, bound});
    }
    Tile tile = allocate(shape, type, bound);
    fill(tile);
    scope.shared.push_back(tile);
    return tile;
  };
  auto makeA = [&] {
    return makeOperand({rows, depth}, transposeA, element,
                       chance(isRich ? 35 : 5));
  };
  auto multiply = [&](const Tile &a, bool isTransposed, const Tile &acc) {
    bool transposeB = !chance(oddLayouts);
    Tile b = makeOperand({a.shape[!isTransposed], acc.shape[1]}, transposeB,
                         elementB, false);
    return emitGemm(a, isTransposed, b, transposeB, acc);
  };

  Tile like{"", gemmShape, sumType, kSmall};
  std::vector<Tile> inits(form == Form::SharedA ? 2 : 1, like);
  if (form == Form::Chain)
    inits = {{"", {rows, depth}, sumType, kSmall},
             {"", {rows}, sumType, kSmall}};
  for (Tile &init : inits) {
    init = chance(75) ? makeConstant(init, 0) : obtain(init);
    init.bound = kSmall + (loop.trips + 1) * terms * bound * bound;
  }
  std::optional<Tile> fixedA;
  if (chance(form == Form::Chain ? 70 : 15))
    fixedA = makeA();
  Body trip = [&](std::vector<Tile> sums) {
    Tile a = fixedA ? *fixedA : makeA();
    if (form != Form::Chain) {
      for (Tile &sum : sums) {
        addStatements(chance(12));
        sum = multiply(a, transposeA, sum);
      }
      addStatements(chance(12));
      return sums;
    }
    // One product, worked on in registers, is the A of the next.
    Tile scores = multiply(a, transposeA, makeConstant(like, 0));
    scores.bound = depth * bound * bound;
    Tile row = reduce(scores, 1);
    Tile state = convert(tame(combine(sums[1], row), sums[1].bound), sumType);
    if (chance(70))
      scores = combine(scores, broadcast(state, 1, columns));
    if (chance(60)) {
      Tile signs = broadcast(tame(state, 1), 1, depth);
      sums[0].name =
          define(isFloat(sumType) ? "arith.mulf " : "arith.muli ", sums[0].name,
                 ", ", signs.name, " : ", signs.getType());
    }
    return std::vector<Tile>{
        multiply(convert(tame(scores, bound), element), false, sums[0]), state};
  };
  if (chance(88)) {
    emitLoop(loop, inits, trip);
    return true;
  }
  for (const Tile &sum : trip(inits))
    scope.values.push_back(sum);
  return true;
}

void Builder::addStatements(int64_t count) {
  int copy = family == Family::Copy ? 4 : 1;
  int compute = computes() ? 4 : 0;
  auto keep = [&](Tile value) {
    scope.values.push_back(std::move(value));
    return true;
  };
  auto consume = [&](const Tile &shared) {
    if (chance(family == Family::Copy ? 50 : 15))
      drain(pickView(shared));
    else
      keep(load(pickView(shared)));
    return true;
  };
  auto addTile = [&] {
    Element element = pickElement();
    Shape shape = pickShape(element);
    if (!hasRoom(shape, element))
      return false;
    Tile shared = allocate(shape, element, getExactLimit(element));
    fill(shared);
    scope.shared.push_back(shared);
    return chance(20) || consume(shared);
  };
  auto refill = [&] {
    if (scope.shared.empty())
      return false;
    Tile shared = pick(scope.shared);
    // The tile may now need slots.
    if (!hasRoom(shared.shape, shared.element))
      return false;
    sharedBytes +=
        product(shared.shape) * getBytes(shared.element) * (scope.stages - 1);
    bool readsFirst = chance(50);
    if (readsFirst)
      consume(shared);
    fill(pickView(shared));
    return (readsFirst && chance(50)) || consume(shared);
  };
  auto addReduction = [&] {
    Tile value = pickValue();
    if (value.shape.size() < 2)
      return false;
    size_t dim = random.next() % value.shape.size();
    Tile result = reduce(value, dim);
    return keep(chance(50)
                    ? result
                    : combine(value, broadcast(result, dim, value.shape[dim])));
  };
  auto addBroadcast = [&] {
    Tile value = pickValue();
    int64_t size = pick({1, 2, 3, 8, 16, 64});
    return product(value.shape) * size <= kMaxTileElements &&
           value.shape.size() < 5 &&
           keep(broadcast(value, random.next() % (value.shape.size() + 1),
                          size));
  };
  auto addBinary = [&] {
    Tile value = pickValue();
    return keep(combine(value, obtain(value)));
  };
  for (; count > 0 && fuel > 0; --count) {
    --fuel;
    if (family == Family::Layer && chance(60)) {
      addLayerStatement();
      continue;
    }
    perform({
        {3 * copy, addTile},
        {2 * copy, refill},
        {copy,
         [&] { return !scope.shared.empty() && consume(pick(scope.shared)); }},
        {2 * copy, [&] { return readBack(); }},
        {copy, [&] { return passToNextTrip(); }},
        {copy, [&] { return writeOverlapping(); }},
        {scope.depth ? 3 : 4 * copy + compute, [&] { return addLoop(); }},
        {2 + compute / 2, [&] { return addIf(); }},
        {3 + 2 * compute, addBinary},
        {1 + compute, [&] { return keep(applyUnary(pickValue())); }},
        {3 * compute, addReduction},
        {compute, addBroadcast},
        {compute, [&] { return keep(transpose(pickValue())); }},
        {compute, [&] { return keep(reshape(pickValue())); }},
        {compute / 2, [&] { return scatterRows(pickValue()), true; }},
        {2, [&] { return output(pickValue()), true; }},
    });
  }
}

} // namespace tile::generator
