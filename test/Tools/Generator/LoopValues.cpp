//===- LoopValues.cpp - Vector work and stores between gemms --------------===//

#include "LoopBuilder.h"

namespace tile::generator {

std::optional<Tile> LoopBuilder::pickSource() {
  for (size_t i = scope.values.size(); i--;)
    if (!isUsed(body, scope.values[i].name) && chance(90))
      return scope.values[i];
  std::vector<Tile> choices;
  for (const State &state : states)
    if (state.role == Role::Latch ||
        (state.role == Role::Accumulator && features.readsAccumulators))
      choices.push_back(state.tile);
  if (!scope.values.empty())
    choices.insert(choices.end(), {scope.values.back(), pick(scope.values)});
  if (choices.empty() || chance(25))
    return std::nullopt;
  return pick(choices);
}

Tile LoopBuilder::apply(const char *op, const Tile &left, const Tile &right,
                        int64_t bound, bool mayReassociate) {
  Tile result = left;
  result.bound = bound;
  result.name = define("arith.", op, " ", left.name, ", ", right.name,
                       mayReassociate && chance(90) ? " fastmath<reassoc>" : "",
                       " : ", left.getType());
  return result;
}

Tile LoopBuilder::reduceRows(const char *kind, const Tile &value) {
  return emitReduce(kind, convert(value, Element::F32), 1);
}

//===----------------------------------------------------------------------===//
// Updating states
//===----------------------------------------------------------------------===//

void LoopBuilder::rescale(State &state) {
  Tile row = {"", {state.tile.shape[0]}};
  if (const State *max = findState(Role::RowMax, row.shape))
    row = max->tile;
  else if (std::optional<Tile> source = pickSource();
           source && source->shape[0] == row.shape[0])
    row = reduceRows("max", *source);
  else
    row = load(makeWindow(row));
  // A factor of zero would hide what the earlier trips did.
  row = tame(row, kSmall);
  Tile one = makeConstant(row, 1);
  Tile mask = {"", row.shape, Element::I1};
  mask.name = define("arith.cmpf oeq, ", row.name, ", ", one.name, " : ",
                     row.getType());
  row.name =
      define("arith.select ", mask.name, ", ", makeConstant(row, -1).name, ", ",
             one.name, " : ", mask.getType(), ", ", row.getType());
  if (state.role == Role::Accumulator)
    row = broadcast(row, 1, state.tile.shape[1]);
  state.tile = apply("mulf", state.tile, row, kStateBound,
                     /*mayReassociate=*/state.role == Role::RowSum);
}

void LoopBuilder::addTo(State &state, Tile value) {
  value = convert(value, Element::F32);
  if (state.role == Role::RowSum)
    value = reduceRows("add", tame(value, kProductBound / value.shape[1]));
  value = tame(value, kProductBound);
  spend(value.bound);
  state.tile =
      apply("addf", state.tile, value, kStateBound, /*mayReassociate=*/true);
}

bool LoopBuilder::fillLatch() {
  State *latch = findState(Role::Latch);
  if (!latch)
    return false;
  Tile &tile = latch->tile;
  std::vector<Tile> choices;
  for (const Tile &value : scope.values)
    if (value.shape == tile.shape)
      choices.push_back(value);
  for (const State &state : states)
    if (choices.empty() && state.role == Role::Accumulator &&
        state.tile.shape == tile.shape)
      choices.push_back(state.tile);
  if (choices.empty())
    return false;
  // The value that is dropped becomes a temporary, so that it still counts.
  scope.values.push_back(tile);
  tile.name = convert(tame(choices.back(), tile.bound), tile.element).name;
  return true;
}

void LoopBuilder::absorb(size_t first) {
  for (size_t i = first; i < scope.values.size(); ++i) {
    Tile value = scope.values[i];
    std::string text = body;
    for (const State &state : states)
      text += state.tile.name + " ";
    if (isUsed(text, value.name))
      continue;
    State *state = findState(Role::RowSum, {value.shape[0]});
    if (!state)
      state = findState(Role::Accumulator, value.shape);
    if (state)
      addTo(*state, value);
  }
}

//===----------------------------------------------------------------------===//
// Temporaries
//===----------------------------------------------------------------------===//

Tile LoopBuilder::makePositions(const Shape &shape, int64_t origin) {
  Tile result = {"", shape, Element::I32};
  std::string start =
      define("arith.constant ", origin + random.between(-70, 70), " : index");
  if (!scope.variables.empty() && chance(70))
    start =
        define("arith.addi ", start, ", ",
               scale(scope.variables.back(), pick({1, 16, 48})), " : index");
  result.name = define("tensor.splat ",
                       define("arith.index_cast ", start, " : index to i32"),
                       " : ", result.getType());
  for (int dim : {0, 1})
    if (chance(40))
      result.name =
          define(chance(70) ? "arith.addi " : "arith.subi ", result.name, ", ",
                 define("tile.iota dim ", dim, " : ", result.getType()), " : ",
                 result.getType());
  return result;
}

Tile LoopBuilder::makeMask(const Shape &shape) {
  Tile mask = {"", shape, Element::I1};
  if (chance(20)) {
    std::string first = makeMask(shape).name, second = makeMask(shape).name;
    mask.name = define(chance(50) ? "arith.andi " : "arith.ori ", first, ", ",
                       second, " : ", mask.getType());
    return mask;
  }
  // Positions near these wrap round within a tile, as unsigned or as signed.
  int64_t origin = pick({0, 0, 200, INT32_MAX});
  Tile left = makePositions(shape, origin),
       right = makePositions(shape, origin);
  mask.name = define("arith.cmpi ",
                     pick<std::string>({"slt", "sle", "sgt", "sge", "ult",
                                        "ule", "ugt", "uge", "ne"}),
                     ", ", left.name, ", ", right.name, " : ", left.getType());
  return mask;
}

Tile LoopBuilder::applyMask(Tile value) {
  Tile mask = makeMask(value.shape);
  std::vector<Tile> sides = {value, makeConstant(value, -1)};
  if (chance(30))
    std::swap(sides[0], sides[1]);
  value.name = define("arith.select ", mask.name, ", ", joinNames(sides), " : ",
                      mask.getType(), ", ", value.getType());
  return value;
}

Tile LoopBuilder::subtractMax(const Tile &value) {
  Tile row = reduceRows("max", value);
  if (State *max = findState(Role::RowMax, row.shape))
    row = max->tile = apply("maxnumf", max->tile, row, kStateBound);
  return apply("subf", value, broadcast(row, 1, value.shape[1]),
               value.bound + row.bound);
}

Tile LoopBuilder::transform(Tile value) {
  value = tame(convert(value, Element::F32), kStateBound);
  auto give = [&](Tile result) {
    value = std::move(result);
    return true;
  };
  auto withShared = [&] {
    for (const Tile &shared : scope.shared)
      if (shared.shape == value.shape && chance(50))
        return give(combine(value, load(shared)));
    return false;
  };
  auto withState = [&] {
    Tile other = pick(states).tile;
    if (other.shape == Shape{value.shape[0]})
      other = broadcast(other, 1, value.shape[1]);
    return other.shape == value.shape && give(combine(value, other));
  };
  auto withVector = [&](bool isReduced) {
    size_t dim = chance(isReduced ? 85 : 50);
    Tile vector = isReduced ? reduce(value, dim)
                            : load(makeWindow({"", {value.shape[1 - dim]}}));
    return give(combine(value, broadcast(vector, dim, value.shape[dim])));
  };
  bool hasMax = findState(Role::RowMax, {value.shape[0]});
  perform({
      {hasMax ? 24 : 2, [&] { return give(subtractMax(value)); }},
      {3, [&] { return give(combine(value, makeConstant(value, 2))); }},
      {3, [&] { return give(combine(value, obtain(value))); }},
      {2, [&] { return withVector(/*isReduced=*/true); }},
      {2, [&] { return withVector(/*isReduced=*/false); }},
      {2, withShared},
      {features.readsAccumulators ? 6 : 0, withState},
  });
  return value;
}

bool LoopBuilder::addVectorWork() {
  std::optional<Tile> source = pickSource();
  if (!source)
    return false;
  Tile value = transform(*source);
  State *sum = findState(Role::RowSum, {value.shape[0]});
  if (sum && chance(75)) {
    if (chance(50))
      rescale(*sum);
    value = tame(value, kSmall);
    addTo(*sum, value);
  }
  scope.values.push_back(value);
  return true;
}

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

void LoopBuilder::emitStore(Tile value) {
  if (chance(15))
    return output(value);
  if (chance(20)) {
    value = convert(value, Element::F32);
    value = tame(value,
                 getExactLimit(Element::F32) / (scope.countExecutions() + 1));
    WindowNeeds needs;
    needs.mayOverlap = false;
    return store(value, makeWindow(value, needs), /*add=*/true);
  }
  if (chance(60))
    value = convert(value, operandType);
  WindowNeeds needs;
  needs.isPrivate = true;
  if (chance(60) || !hasRoom(value.shape, value.element))
    return store(value, makeWindow(value, needs), /*add=*/false);
  Tile shared = allocate(value.shape, value.element, value.bound);
  store(value, shared);
  copyOut(shared, makeWindow(shared, needs));
}

} // namespace tile::generator
