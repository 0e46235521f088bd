//===- LoopGemms.cpp - The gemms of a loop, and their operands ------------===//
//
// Every tile in `scope.shared` has the operand type and the bound `kSmall`, and
// its sizes are multiples of `kMinDepth`. So any gemm can read any that is
// large enough.
//
//===----------------------------------------------------------------------===//

#include "LoopBuilder.h"

namespace tile::generator {

static Shape flip(const Shape &shape, bool isTransposed = true) {
  return isTransposed ? Shape{shape[1], shape[0]} : shape;
}

static bool covers(const Tile &tile, const Shape &shape) {
  return tile.shape[0] >= shape[0] && tile.shape[1] >= shape[1];
}

//===----------------------------------------------------------------------===//
// Writing shared tiles
//===----------------------------------------------------------------------===//

Shape LoopBuilder::pickOperandShape() {
  Shape shape = pick(shapes);
  if (chance(35))
    shape[0] = pick(shapes)[1];
  if (features.slices && chance(50))
    shape[shape[0] < shape[1] || shape[1] > 32 ? 0 : 1] *= 2;
  return flip(shape, chance(20));
}

std::optional<Tile> LoopBuilder::copyTile(const Shape &shape) {
  if (!hasRoom(shape, operandType))
    return std::nullopt;
  Tile shared = allocate(shape, operandType, kSmall);
  if (features.slices && chance(20))
    fill(shared);
  else
    copyIn(makeWindow(shared), shared);
  scope.shared.push_back(shared);
  return shared;
}

std::optional<Tile> LoopBuilder::stage(Tile value) {
  if (!hasRoom(value.shape, operandType))
    return std::nullopt;
  value = convert(tame(value, kSmall), operandType);
  if (chance(12))
    value = transpose(value);
  scope.shared.push_back(allocate(value.shape, operandType, kSmall));
  store(value, scope.shared.back());
  return scope.shared.back();
}

void LoopBuilder::rewrite(const Tile &shared) {
  if (!hasRoom(shared.shape, operandType))
    return;
  // The tile may now need slots.
  sharedBytes +=
      product(shared.shape) * getBytes(operandType) * (scope.stages - 1);
  std::optional<Tile> source = pickSource();
  if (source && covers(shared, source->shape) && chance(85)) {
    Tile value = convert(tame(*source, kSmall), operandType);
    store(value, cut(shared, value.shape, false).tile);
  } else if (std::count(shapes.begin(), shapes.end(), shared.shape) &&
             chance(60)) {
    store(obtain(shared), shared);
  } else {
    copyIn(makeWindow(shared), shared);
  }
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

LoopBuilder::Operand LoopBuilder::cut(const Tile &shared, Shape shape,
                                      bool isTransposed) {
  shape = flip(shape, isTransposed);
  if (shape == shared.shape)
    return {shared, isTransposed};
  Shape offsets;
  for (size_t dim = 0; dim < shape.size(); ++dim)
    offsets.push_back(shape[dim] *
                      random.between(0, shared.shape[dim] / shape[dim] - 1));
  return {slice(shared, offsets, shape), isTransposed};
}

LoopBuilder::Operand LoopBuilder::fetch(const Shape &shape) {
  std::vector<Operand> matches;
  for (const Tile &shared : scope.shared)
    for (bool isTransposed : {false, true})
      if (Shape stored = flip(shape, isTransposed);
          features.slices ? covers(shared, stored) : shared.shape == stored)
        matches.push_back({shared, isTransposed});
  if (!matches.empty() && chance(35)) {
    Operand match = pick(matches);
    return cut(match.tile, shape, match.isTransposed);
  }
  bool isTransposed = chance(35);
  return {copyTile(flip(shape, isTransposed)).value(), isTransposed};
}

std::optional<Tile> LoopBuilder::pickLead(const Shape &shape) {
  if (!awaited.empty() && chance(85)) {
    Tile shared = awaited.back();
    awaited.pop_back();
    return shared;
  }
  if (std::optional<Tile> source = chance(85) ? pickSource() : std::nullopt) {
    // The tile must leave room for the other operand.
    Shape all = {source->shape[0] + shape[0] + shape[1], 2 * source->shape[1]};
    if (features.staging && chance(65) && hasRoom(all, operandType))
      return stage(*source);
    if (source->shape[0] == shape[0])
      return source;
  }
  if (!scope.shared.empty() && chance(55))
    return pick(scope.shared);
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Gemms
//===----------------------------------------------------------------------===//

bool LoopBuilder::hasRoomForGemm() const {
  // Twice the size covers the padding of both operands.
  return hasRoom({gemmShape[0] + gemmShape[1], 2 * kMinDepth}, operandType);
}

Tile LoopBuilder::multiply(const Tile &acc, int64_t limit) {
  --fuel;
  int64_t rows = acc.shape[0];
  int64_t columns = acc.shape[1];
  auto fits = [&](int64_t depth) {
    return depth <= kMaxDepth &&
           hasRoom({rows + columns, depth + kMinDepth}, operandType);
  };
  int64_t depth = features.decodes ? kMaxDepth : pick(shapes)[1];
  std::optional<Operand> a, b;
  std::optional<Tile> lead = pickLead(acc.shape);
  if (lead && !lead->isShared && fits(lead->shape[1])) {
    depth = lead->shape[1];
    limit = std::min(limit / (depth * kSmall), getExactLimit(operandType));
    a = {convert(lead->bound <= limit ? *lead : tame(*lead, kSmall),
                 operandType)};
  } else if (lead && lead->isShared) {
    // Each way to read the tile: as B or not, with its K along which dimension.
    std::vector<std::pair<bool, size_t>> ways;
    for (bool isB : {false, true})
      for (size_t dim : {0, 1})
        if (int64_t spare = lead->shape[1 - dim] - acc.shape[isB]; spare >= 0)
          ways.insert(ways.end(), spare && !features.slices ? 1 : 8,
                      {isB, dim});
    if (!ways.empty()) {
      auto [isB, dim] = pick(ways);
      depth = lead->shape[dim];
      if (!fits(depth) || (features.slices && depth > kMinDepth && chance(40)))
        depth = depth > 32 && fits(32) ? 32 : kMinDepth;
      if (isB)
        b = cut(*lead, {depth, columns}, dim == 1);
      else
        a = cut(*lead, {rows, depth}, dim == 0);
    }
  }
  if (!a && !b && !fits(depth))
    depth = kMinDepth;
  if (!a)
    a = fetch({rows, depth});
  if (!b)
    b = fetch({depth, columns});
  Tile result =
      emitGemm(a->tile, a->isTransposed, b->tile, b->isTransposed, acc);
  result.bound += depth * a->tile.bound * b->tile.bound;
  return result;
}

void LoopBuilder::addProduct() {
  if (!hasRoomForGemm())
    return;
  std::optional<Tile> source = chance(15) ? pickSource() : std::nullopt;
  Tile acc =
      source
          ? tame(convert(*source, Element::F32), kStateBound)
          : makeConstant({"", features.decodes ? shapes[1] : pick(shapes)}, 0);
  Tile result = multiply(acc, kStateBound);
  scope.values.push_back(chance(20) ? applyMask(result) : result);
}

void LoopBuilder::accumulate() {
  State *state = findState(Role::Accumulator);
  if (!state || !hasRoomForGemm())
    return;
  if (chance(features.decodes ? 70 : 25))
    rescale(*state);
  // An eighth leaves enough for all the updates that may follow.
  int64_t limit = headroom / 8 / scope.countExecutions(/*atOnePoint=*/true);
  bool isSeparate = chance(20);
  Tile acc = isSeparate ? makeConstant(state->tile, 0) : state->tile;
  acc.bound = 0;
  acc = multiply(acc, limit);
  if (fuel > 0 && hasRoomForGemm() && chance(10))
    acc = multiply(acc, kProductBound);
  spend(acc.bound);
  if (isSeparate)
    acc = apply("addf", state->tile, acc, kStateBound, /*mayReassociate=*/true);
  state->tile.name = acc.name;
}

} // namespace tile::generator
