//===- LoopControl.cpp - Loops and branches that carry states -------------===//

#include "LoopBuilder.h"

namespace tile::generator {

constexpr int kMaxNesting = 3;

//===----------------------------------------------------------------------===//
// Carrying states
//===----------------------------------------------------------------------===//

LoopBuilder::Indices LoopBuilder::pickCarried(int64_t odds) {
  const State *accumulator = findState(Role::Accumulator);
  Indices carried;
  for (size_t i = 0; i < states.size(); ++i)
    if (states[i].isWritable && (&states[i] == accumulator || chance(odds)))
      carried.push_back(i);
  return carried;
}

std::vector<Tile> LoopBuilder::getStates(const Indices &carried) const {
  std::vector<Tile> tiles;
  for (size_t index : carried)
    tiles.push_back(states[index].tile);
  return tiles;
}

void LoopBuilder::setStates(const Indices &carried,
                            const std::vector<Tile> &tiles) {
  for (size_t i = 0; i < carried.size(); ++i)
    states[carried[i]].tile = tiles[i];
}

std::vector<Tile> LoopBuilder::carry(const Indices &carried,
                                     const std::vector<Tile> &tiles,
                                     const std::function<void()> &ops) {
  std::vector<State> outerStates = states;
  std::vector<Tile> outerAwaited = awaited;
  for (size_t i = 0; i < states.size(); ++i)
    states[i].isWritable = std::count(carried.begin(), carried.end(), i);
  setStates(carried, tiles);
  size_t first = scope.values.size();
  ops();
  absorb(first);
  std::vector<Tile> results = getStates(carried);
  states = outerStates;
  awaited = outerAwaited;
  return results;
}

void LoopBuilder::shuffleStates() {
  State *first = findState(Role::Accumulator, shapes[0]);
  for (State &second : states) {
    if (!first || &second == first || !second.isWritable ||
        second.role != first->role || second.tile.shape != shapes[0])
      continue;
    if (chance(65))
      return std::swap(first->tile, second.tile);
    // The value that is dropped becomes a temporary, so that it still counts.
    scope.values.push_back(second.tile);
    second.tile = first->tile;
    return;
  }
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

Builder::Loop LoopBuilder::pickTrips() {
  Loop loop = {0, pick({1, 1, 16, 32}), chance(80) ? random.between(1, 4) : 0};
  loop.stagesOdds = 45;
  // With no `stages`, a ring has up to 8 slots.
  if (chance(97))
    loop.trips = scope.depth ? pick({1, 2, 2, 3, 3})
                             : pick({1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 10});
  if (!scope.variables.empty() && chance(20)) {
    // As in causal attention, each point or outer trip runs one trip more.
    std::string start = scale(pick(scope.variables), loop.step);
    std::string extra = makeConstant(loop.step * pick({0, 1, 1, 2, 2, 3}));
    std::string end = define("arith.addi ", start, ", ", extra, " : index");
    loop.upper = define("arith.minsi ", end, ", ",
                        makeConstant(loop.trips * loop.step), " : index");
  }
  return loop;
}

void LoopBuilder::addLoopOf(int64_t gemms) {
  for (int64_t count = scope.depth ? pick({0, 1}) : pick({0, 1, 1, 2});
       count--;)
    copyTile(pickOperandShape());
  // Each trip reads what the one before it left in this tile.
  std::optional<Tile> mailbox;
  if (features.rewrites && chance(60))
    mailbox = chance(70) ? stage(obtain({"", shapes[0]})) : copyTile(shapes[0]);

  Loop loop = pickTrips();
  Indices carried = pickCarried(90);
  int64_t slots = std::max(scope.stages, loop.stages);
  Body trip = [&](const std::vector<Tile> &arguments) {
    scope.stages = slots;
    return carry(carried, arguments, [&] {
      if (const State *latch = findState(Role::Latch))
        scope.values.push_back(latch->tile);
      if (mailbox)
        awaited.push_back(*mailbox);
      int64_t early = mailbox ? random.between(1, gemms) : gemms;
      addTrip(early);
      if (mailbox)
        rewrite(*mailbox);
      addTrip(gemms - early);
      if (features.shuffles && chance(75))
        shuffleStates();
    });
  };
  size_t count = scope.values.size();
  setStates(carried, emitLoop(loop, getStates(carried), trip));
  scope.values.resize(count);
}

void LoopBuilder::addTrip(int64_t gemms) {
  // Some copies are far ahead of their gemms.
  if (gemms > 1 && chance(30))
    if (std::optional<Tile> tile = copyTile(pickOperandShape()))
      awaited.push_back(*tile);
  while (gemms > 0 && fuel > 0) {
    bool mayNest = scope.depth < kMaxNesting;
    int64_t count = 1;
    if (mayNest && features.innerLoops && chance(scope.depth > 1 ? 10 : 45)) {
      count = random.between(1, std::min<int64_t>(gemms, 3));
      addLoopOf(count);
    } else if (mayNest && features.branches && chance(25)) {
      count = random.between(1, std::min<int64_t>(gemms, 2));
      addBranch(pickCarried(30), [&] { addTrip(count); });
    } else if (gemms > 1 && chance(scope.values.empty() ? 80 : 45)) {
      addProduct();
      if (chance(75))
        addVectorWork();
    } else {
      accumulate();
    }
    gemms -= count;
    if (chance(50))
      addSideStatement();
  }
  if (gemms == 0 && chance(70))
    fillLatch();
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

std::string LoopBuilder::pickBranchCondition() {
  if (scope.variables.empty() || chance(50))
    return pickCondition();
  Variable variable = scope.variables.back();
  Shape flags(std::max<int64_t>(variable.count, 1));
  for (int64_t &flag : flags)
    flag = chance(60);
  std::string flag = chance(50) ? lookUp(variable, flags) : scale(variable, 1);
  std::string bit =
      define("arith.remui ", flag, ", ", makeConstant(2), " : index");
  return define("arith.cmpi ne, ", bit, ", ", makeConstant(0), " : index");
}

void LoopBuilder::addBranch(const Indices &carried,
                            const std::function<void()> &ops) {
  std::vector<Tile> before = getStates(carried);
  std::string condition = pickBranchCondition();
  size_t count = scope.values.size();
  setStates(carried, emitIf(condition, before, [&](bool isFirst) {
              return isFirst || chance(30) ? carry(carried, before, ops)
                                           : before;
            }));
  scope.values.resize(count);
}

bool LoopBuilder::addBranchOnValue() {
  std::optional<Tile> source = pickSource();
  if (!source)
    return false;
  Tile value = tame(convert(*source, Element::F32), kStateBound);
  bool hasGemm = fuel > 0 && hasRoomForGemm() && chance(35);
  int64_t bound = value.bound;
  emitIf(pickBranchCondition(), {value}, [&](bool isFirst) {
    Tile result = value;
    if (isFirst)
      carry({}, {}, [&] {
        result = hasGemm ? multiply(value, kProductBound) : transform(value);
      });
    bound = std::max(bound, result.bound);
    return std::vector<Tile>{result};
  });
  scope.values.back().bound = bound;
  return true;
}

void LoopBuilder::addSideStatement() {
  bool mayBranch = features.branches && scope.depth < kMaxNesting;
  auto guard = [&](const std::function<void()> &ops) {
    if (mayBranch && chance(40))
      addBranch({}, ops);
    else
      ops();
    return true;
  };
  auto addStore = [&] {
    std::optional<Tile> source = pickSource();
    return guard([&] { emitStore(source ? *source : pick(states).tile); });
  };
  auto addRewrite = [&] {
    if (scope.shared.empty())
      return false;
    Tile shared = chance(60) ? scope.shared.back() : pick(scope.shared);
    guard([&] { rewrite(shared); });
    awaited.push_back(shared);
    return true;
  };
  perform({
      {1, [] { return true; }},
      {3, [&] { return addVectorWork(); }},
      {2, [&] { return fillLatch(); }},
      {mayBranch ? 4 : 0, [&] { return addBranchOnValue(); }},
      {features.stores ? 8 : 0, addStore},
      {features.rewrites ? 5 : 0, addRewrite},
  });
}

} // namespace tile::generator
