//===- LoopProgram.cpp - The launch around loops of gemms -----------------===//

#include "LoopBuilder.h"

#include <cassert>

namespace tile::generator {

LoopBuilder::State *LoopBuilder::findState(Role role, const Shape &shape) {
  std::vector<State *> matches;
  for (State &state : states)
    if (state.isWritable && state.role == role &&
        (shape.empty() || state.tile.shape == shape))
      matches.push_back(&state);
  return matches.empty() ? nullptr : pick(matches);
}

void LoopBuilder::spend(int64_t growth) {
  headroom -= growth * scope.countExecutions(/*atOnePoint=*/true);
  assert(headroom >= 0 && "a sum may be inexact");
}

void LoopBuilder::pickShapes() {
  int64_t rows = chance(92) ? pick({64, 128, 128}) : 192;
  for (int i = 0; i < 2; ++i)
    shapes.push_back({rows, rows > 128 || chance(75) ? pick({16, 16, 32})
                                                     : pick({48, 64, 64})});
  if (features.decodes)
    shapes = {{kWgmmaRows, 256}, {kWgmmaRows, 64}};
  gemmShape = std::max(shapes[0], shapes[1]);
  // A result of 64 columns, transposed, is the A of a gemm with fewer rows.
  if (gemmShape[0] == 128 && gemmShape[1] == kWgmmaRows && chance(50))
    shapes.push_back({kWgmmaRows, pick({16, 32})});
  operandType = chance(65) ? Element::F16 : Element::BF16;
}

void LoopBuilder::addStates() {
  auto add = [&](Role role, Tile like, int64_t bound) {
    // As an operand, a state that starts at zero could stay there.
    bool isRead = role == Role::Latch ||
                  (role == Role::Accumulator && features.readsAccumulators);
    Tile tile =
        !isRead && chance(90) ? makeConstant(like, 0) : load(makeWindow(like));
    tile.bound = bound;
    states.push_back({role, tile});
  };
  int64_t count = features.shuffles ? pick({2, 2, 3}) : pick({1, 1, 2});
  for (int64_t i = 0; i < count; ++i)
    add(Role::Accumulator,
        {"", (features.shuffles && i < 2) || (features.decodes && !i)
                 ? shapes[0]
                 : pick(shapes)},
        kStateBound);
  if (count < 3 && !features.decodes && chance(30)) {
    bool isOperand = chance(50);
    add(Role::Latch, {"", pick(shapes), isOperand ? operandType : Element::F32},
        isOperand ? kSmall : kProductBound);
  }
  for (Role role : {Role::RowSum, Role::RowMax})
    if (chance(features.decodes ? 85 : 45))
      add(role, {"", {gemmShape[0]}}, kStateBound);
}

void LoopBuilder::addOutputs() {
  constexpr size_t kMaxOutputs = 3;
  std::vector<Tile> outputs;
  for (const State &state : states) {
    auto matrix = std::find_if(outputs.begin(), outputs.end(), [&](Tile &tile) {
      return tile.shape.size() == 2 && tile.shape[0] == state.tile.shape[0];
    });
    if (state.tile.shape.size() == 2 || matrix == outputs.end() ||
        (outputs.size() < kMaxOutputs && chance(30))) {
      outputs.push_back(state.tile);
      continue;
    }
    Tile left = tame(convert(*matrix, Element::F32), kStateBound);
    Tile right = broadcast(state.tile, 1, left.shape[1]);
    *matrix = apply("subf", left, right, left.bound + right.bound);
  }
  for (const Tile &value : outputs)
    emitStore(value);
}

std::string LoopBuilder::pickSchedule() {
  size_t rank = scope.variables.size();
  std::vector<std::string> attributes;
  auto maybe = [&](int64_t percent, const char *name, const auto &value) {
    if (chance(percent))
      attributes.push_back(concat(name, " = ", value));
  };
  auto flip = [&](int64_t percent) {
    return chance(percent) ? "true" : "false";
  };
  // One warpgroup has the registers for several accumulators of this size.
  bool isSmall = product(gemmShape) <= 128 * 32;
  int64_t warpgroups = gemmShape[0] / kWgmmaRows;
  if (chance(features.decodes ? 70 : 50))
    warpgroups = warpgroups == 1 ? 2 : isSmall ? 1 : warpgroups;
  if (rank > 0 && isSmall && makesDemands && chance(6)) {
    maybe(100, "threads", kWarpgroupThreads);
    maybe(100, "teams", pick({2, 2, 3}));
  } else {
    maybe(features.decodes ? 100 : 25, "threads",
          kWarpgroupThreads * warpgroups);
    maybe(20, "warp_specialize", flip(35));
    maybe(rank > 0 ? 25 : 0, "persistent", flip(60));
  }
  maybe(15, "overlap", flip(40));
  maybe(25, "take_turns", flip(70));
  if (rank > 0) {
    Shape cluster(rank, 1);
    cluster[random.next() % rank] = pick({1, 2, 2, 2, 3});
    maybe(15, "cluster", concat("[", join(cluster), "]"));
  }
  return attributes.empty() ? ""
                            : concat(" attributes {", join(attributes), "}");
}

Program LoopBuilder::build() {
  program.sms = pick({1, 1, 1, 2});
  tidyOdds = pick({100, 100, 100, 100, 90, 50});
  hoistOdds = pick({100, 50, 0});
  features.innerLoops = chance(25);
  features.branches = chance(35);
  features.stores = chance(35);
  features.staging = chance(50);
  features.rewrites = chance(30);
  features.slices = chance(35);
  features.shuffles = chance(20);
  features.readsAccumulators = chance(30);
  if (chance(10)) {
    features = {};
    features.decodes = true;
  }
  pickShapes();
  std::string launch = emitLaunch({0, 1, 1, 1, 1, 1, 2, 2, 2}, {2, 3, 3, 4, 5});
  addStates();

  // Fuel counts gemms.
  fuel = 7;
  for (int64_t loops = pick({1, 1, 1, 1, 1, 2, 2, 3}); loops-- && fuel > 0;) {
    if (chance(10))
      addProduct();
    addLoopOf(features.decodes ? 2
              : loops          ? pick({1, 1, 2, 3})
                               : pick({1, 2, 2, 2, 3, 3, 4, 5}));
    if (chance(10))
      accumulate();
  }
  absorb(0);
  addOutputs();
  observe(0);
  program.isOptimized = chance(35);
  return finish(launch + pickSchedule(), /*ampereOdds=*/10);
}

} // namespace tile::generator
