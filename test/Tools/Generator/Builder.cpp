//===- Builder.cpp - The function, its launch and its scalars -------------===//

#include "Builder.h"
#include "LoopBuilder.h"

namespace tile::generator {

int64_t product(const Shape &shape) {
  int64_t count = 1;
  for (int64_t size : shape)
    count *= size;
  return count;
}

int64_t getExactLimit(Element type) {
  switch (type) {
  case Element::F8E5M2:
    return 8;
  case Element::F8E4M3FN:
    return 16;
  case Element::I8:
    return 127;
  case Element::BF16:
    return 256;
  case Element::F16:
    return 2048;
  case Element::I16:
    return 32767;
  default:
    return 1 << 24;
  }
}

std::string Tile::getType() const {
  return concat(isShared ? "!tile.shared<" : "tensor<", join(shape, "x"), "x",
                getName(element), ">");
}

int64_t Scope::countExecutions(bool atOnePoint) const {
  int64_t count = 1;
  for (const Variable &variable : variables)
    if (!atOnePoint || !variable.isGrid)
      count *= std::max<int64_t>(variable.count, 1);
  return count;
}

Builder::Builder(Family family, uint64_t seed, bool makesDemands,
                 int64_t sharedPercent)
    : Chooser(2 * seed + static_cast<uint64_t>(family)), family(family),
      makesDemands(makesDemands), sharedPercent(sharedPercent) {}

void Builder::perform(
    const std::vector<std::pair<int, std::function<bool()>>> &actions) {
  Shape lots;
  for (size_t i = 0; i < actions.size(); ++i)
    lots.insert(lots.end(), actions[i].first, static_cast<int64_t>(i));
  while (!actions[pick(lots)].second()) {
  }
}

Element Builder::pickElement() {
  using E = Element;
  if (chance(65))
    return pick<E>({E::F32, E::F32, E::F16, E::BF16, E::I32});
  return pick<E>(
      {E::I8, E::I8, E::I16, E::I64, E::F64, E::F8E4M3FN, E::F8E5M2});
}

Shape Builder::pickShape(Element element) {
  int64_t bytes = getBytes(element);
  // Rows at and around the sizes at which the instruction must change.
  int64_t length =
      pick({16, 32, 64, 128, 128, 128, 256, 256, 512, 1024}) / bytes;
  if (chance(25))
    length += pick({-1, 1, 16 / bytes, 48 / bytes});
  else if (chance(10))
    length = pick({1, 3, 7, 24, 63, 100, 250, 300});
  Shape shape = {length};
  int64_t rank = chance(88) ? pick({1, 2, 2, 2, 2, 3}) : random.between(4, 7);
  for (int64_t dim = 1; dim < rank; ++dim) {
    int64_t size =
        rank > 3 || dim > 1
            ? pick({1, 2, 2, 3, 4})
            : pick({1, 2, 5, 8, 8, 16, 16, 24, 32, 32, 64, 128, 264});
    shape.insert(
        shape.begin(),
        std::clamp<int64_t>(kMaxTileElements / product(shape), 1, size));
  }
  return shape;
}

std::string Builder::addParameter(const std::string &type,
                                  const std::string &spec) {
  std::string name = concat("%arg", parameters.size());
  parameters.push_back(concat(name, ": ", type));
  program.arguments.push_back(spec);
  return name;
}

std::string Builder::makeConstant(int64_t value) {
  return define("arith.constant ", value, " : index");
}

std::string Builder::makeIndex(int64_t value, bool mayBeLiteral) {
  if (chance(25))
    return addParameter("index", concat(value));
  if (chance(15))
    return lookUp({makeConstant(0), 1, 1, false}, {value});
  return mayBeLiteral ? concat(value) : makeConstant(value);
}

std::string Builder::lookUp(const Variable &variable, const Shape &values) {
  std::string type = concat("memref<", values.size(), "xi32>");
  std::string table = addParameter(type, concat("[", join(values, ","), "]"));
  std::string entry =
      define("memref.load ", table, "[", scale(variable, 1), "] : ", type);
  return define("arith.index_cast ", entry, " : i32 to index");
}

std::string Builder::scale(const Variable &variable, int64_t distance) {
  std::string value = variable.name;
  if (distance % variable.step)
    value = define("arith.divui ", value, ", ", makeConstant(variable.step),
                   " : index");
  else
    distance /= variable.step;
  if (distance == 1)
    return value;
  return define("arith.muli ", value, ", ", makeConstant(distance), " : index");
}

std::string Builder::pickAttributes() {
  size_t rank = scope.variables.size();
  std::vector<std::string> attributes;
  auto maybe = [&](int64_t percent, const char *name, const auto &value) {
    if (chance(percent))
      attributes.push_back(concat(name, " = ", value));
  };
  auto flip = [&] { return chance(50) ? "true" : "false"; };
  int64_t threads = pick({32, 64, 96, 128, 128, 256, 384});
  if (!gemmShape.empty()) {
    int64_t blocks = std::max<int64_t>(gemmShape[0] / kWgmmaRows, 1);
    threads = kWarpgroupThreads * (blocks == 4 ? 2 : pick({1, blocks, blocks}));
    // A thread can spare this many registers for an accumulator and its A.
    constexpr int64_t kMostRegisters = 224;
    if (product(gemmShape) + operandBytes / 4 > threads * kMostRegisters)
      threads = kWarpgroupThreads * blocks;
  }
  bool hasTeams =
      rank > 0 && makesDemands && chance(gemmShape.empty() ? 5 : 20);
  bool hasCluster = rank > 0 && chance(30);
  if (hasTeams)
    threads = kWarpgroupThreads;
  maybe(hasTeams ? 100 : 50, "threads", threads);
  maybe(60, "warp_specialize", hasTeams || hasCluster ? "true" : flip());
  maybe(25, "overlap", flip());
  maybe(30, "take_turns", flip());
  maybe(10, "dependent_launch", flip());
  if (rank > 0) {
    Shape cluster(rank, 1);
    for (int64_t size : {pick({2, 2, 3, 4}), pick({1, 1, 2})})
      cluster[random.next() % cluster.size()] *= size;
    maybe(50, "persistent", hasTeams ? "true" : flip());
    maybe(20, "group", pick({1, 2, 3, 8}));
    maybe(hasCluster ? 100 : 0, "cluster", concat("[", join(cluster), "]"));
    maybe(hasTeams ? 100 : 0, "teams", pick({2, 2, 3}));
  }
  return attributes.empty() ? ""
                            : concat(" attributes {", join(attributes), "}");
}

std::string Builder::emitLaunch(const Shape &ranks, const Shape &sizes) {
  constexpr int64_t kMaxPoints = 8;
  std::vector<std::string> points;
  std::vector<std::string> bounds;
  Shape counts;
  Shape steps;
  for (int64_t dim = 0, rank = pick(ranks); dim < rank; ++dim) {
    counts.push_back(std::min(pick(sizes), kMaxPoints / product(counts)));
    steps.push_back(dim < 2 && !gemmShape.empty() ? gemmShape[dim]
                                                  : pick({1, 1, 8, 32, 64}));
    int64_t bound =
        counts.back() * steps.back() - random.between(0, steps.back() - 1);
    if (chance(1))
      bound = 0;
    bounds.push_back(chance(50) ? concat(bound)
                                : addParameter("index", concat(bound)));
    points.push_back(makeName());
    scope.variables.push_back(
        {points.back(), counts.back(), steps.back(), true});
  }
  std::string grid = concat(" (", join(points), ") to (", join(bounds),
                            ") step (", join(steps), ")");
  return concat("  tile.launch", points.empty() ? "" : grid);
}

Program Builder::build() {
  program.sms = pick({1, 2, 2, 4});
  if (chance(family == Family::Copy ? 35 : family == Family::Layer ? 12 : 50)) {
    int64_t rows = chance(90) ? pick({64, 64, 64, 128, 128, 192, 256})
                              : pick({8, 16, 48, 96});
    gemmShape = {rows,
                 8 * random.between(1, rows > 128 || chance(85) ? 10 : 32)};
  }
  std::string launch = emitLaunch({0, 1, 1, 2, 2, 2, 3}, {1, 2, 2, 3, 3, 5});
  fuel = gemmShape.empty() ? random.between(3, 12) : random.between(0, 5);
  if (!gemmShape.empty()) {
    addStatements(pick({0, 0, 1}));
    addGemmLoop();
  }
  addStatements(fuel);
  observe(0);
  program.isOptimized = chance(35);
  return finish(launch + pickAttributes(), /*ampereOdds=*/25);
}

Program Builder::finish(const std::string &launch, int64_t ampereOdds) {
  program.text = concat(preamble, "func.func @generated(\n    ",
                        join(parameters, ",\n    "), ") {\n", host, launch,
                        " {\n", prologue, body, "  }\n  return\n}\n");
  // Ampere has no explicit stores, no arithmetic on fp8, and less shared
  // memory.
  constexpr int64_t kAmpereBudget = 100 << 10;
  auto has = [&](const char *text) {
    return body.find(text) != std::string::npos;
  };
  if (chance(ampereOdds) && !has("tma_store") && !has("f8E") &&
      sharedBytes < kAmpereBudget)
    program.arch = "sm_80";
  return program;
}

Program generate(Family family, uint64_t seed, bool makesDemands,
                 int64_t sharedPercent) {
  if (family == Family::Linalg)
    return generateLinalg(seed);
  if (family == Family::Chain)
    return generateChain(seed);
  if (family == Family::Layer && seed % 5 == 0)
    return generatePasses(seed);
  if (family == Family::Loop)
    return LoopBuilder(seed, makesDemands, sharedPercent).build();
  return Builder(family, seed, makesDemands, sharedPercent).build();
}

} // namespace tile::generator
