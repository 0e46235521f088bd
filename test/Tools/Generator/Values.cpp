//===- Values.cpp - Generating arithmetic on register tiles ---------------===//

#include "Builder.h"

#include <numeric>

namespace tile::generator {

static Tile withElement(Tile tile, Element element) {
  tile.element = element;
  return tile;
}

static Tile withShape(Tile tile, Shape shape) {
  tile.shape = std::move(shape);
  return tile;
}

Tile Builder::makeConstant(const Tile &like, int64_t value) {
  Tile constant{"", like.shape, like.element,
                std::max<int64_t>(std::abs(value), 1)};
  constant.name =
      define("arith.constant dense<", value, isFloat(like.element) ? ".0" : "",
             "> : ", constant.getType());
  return constant;
}

Tile Builder::convert(Tile value, Element element, bool mayRound) {
  if (value.element == element)
    return value;
  // `arith` cannot convert between floats of one width.
  bool fromFloat = isFloat(value.element);
  if ((fromFloat && isFloat(element) &&
       getBytes(value.element) == getBytes(element)) ||
      (fromFloat != isFloat(element) &&
       (isFp8(element) || isFp8(value.element))))
    return convert(convert(value, Element::F32), element, mayRound);
  if (!mayRound)
    value = tame(value, getExactLimit(element));
  bool widens = getBytes(element) > getBytes(value.element);
  const char *op = widens ? "extsi" : "trunci";
  if (fromFloat != isFloat(element))
    op = fromFloat ? "fptosi" : "sitofp";
  else if (fromFloat)
    op = widens ? "extf" : "truncf";
  Tile result = withElement(value, element);
  result.name = define("arith.", op, " ", value.name, " : ", value.getType(),
                       " to ", result.getType());
  return result;
}

Tile Builder::tame(const Tile &value, int64_t bound) {
  if (value.bound <= bound)
    return value;
  // Unlike a clamp, a remainder still shows a wrong value.
  Tile integer = convert(value, Element::I32);
  integer.name =
      define("arith.remsi ", integer.name, ", ",
             makeConstant(integer, std::max<int64_t>(bound | 1, 2)).name, " : ",
             integer.getType());
  integer.bound = bound;
  return convert(integer, value.element);
}

Tile Builder::makeValue(const Tile &like) {
  Tile value = like;
  value.isShared = false;
  size_t dim = random.next() % like.shape.size();
  int64_t extra = computes() ? 3 : 0;
  auto give = [&](Tile result) {
    value = std::move(result);
    return true;
  };
  perform({
      {10, [&] { return give(load(makeWindow(value))); }},
      {1,
       [&] {
         return give(makeConstant(value, random.between(-kSmall, kSmall)));
       }},
      {1,
       [&] {
         value.name = define(
             "tensor.splat ",
             addParameter(getName(value.element), concat(pick({-2, 1, 3}))),
             " : ", value.getType());
         value.bound = kSmall;
         return true;
       }},
      {extra,
       [&] {
         Tile iota{"", like.shape, Element::I32, like.shape[dim]};
         iota.name = define("tile.iota dim ", dim, " : ", iota.getType());
         return give(iota);
       }},
      {2 * extra,
       [&] {
         Shape shape = like.shape;
         shape.erase(shape.begin() + static_cast<int64_t>(dim));
         return !shape.empty() &&
                give(broadcast(obtain(withShape(value, shape)), dim,
                               like.shape[dim]));
       }},
      {extra, [&] { return give(gatherRows(value)); }},
  });
  return value;
}

Tile Builder::obtain(const Tile &like) {
  std::vector<Tile> matches;
  for (const Tile &value : scope.values)
    if (value.shape == like.shape)
      matches.push_back(value);
  Tile value = !matches.empty() && chance(60) ? pick(matches) : makeValue(like);
  return convert(tame(value, like.bound), like.element);
}

Tile Builder::pickValue() {
  if (scope.values.empty() || chance(8)) {
    Tile like;
    like.element = pickElement();
    like.shape = pickShape(like.element);
    return makeValue(like);
  }
  return chance(70) ? scope.values.back() : pick(scope.values);
}

Tile Builder::combine(Tile left, Tile right) {
  Element element = isFp8(left.element) ? Element::F32 : left.element;
  bool isReal = isFloat(element);
  int64_t limit = getExactLimit(element);
  enum class Kind : uint8_t { Sum, Product, Extreme, Select };
  Kind kind = pick<Kind>({Kind::Sum, Kind::Sum, Kind::Sum, Kind::Product,
                          Kind::Extreme, Kind::Select});
  if (kind == Kind::Sum) {
    left = tame(left, limit / 2);
    right = tame(right, limit / 2);
  } else if (kind == Kind::Product) {
    right = tame(right, 9);
    left = tame(left, limit / right.bound);
  }
  left = convert(left, element);
  right = convert(right, element);
  Tile result = left;
  result.bound = std::max(left.bound, right.bound);
  std::string operands = concat(" ", left.name, ", ", right.name);
  std::string type = " : " + left.getType();
  std::string op;
  if (kind == Kind::Select) {
    std::string predicate = pick<std::string>({"lt", "ge", "gt"});
    std::string mask = define(isReal ? "arith.cmpf o" : "arith.cmpi s",
                              predicate, ",", operands, type);
    result.name =
        define("arith.select ", mask, ",", operands, " : ",
               withElement(left, Element::I1).getType(), ", ", left.getType());
    return result;
  }
  if (kind == Kind::Extreme) {
    op = pick<std::string>({"max", "min"});
    op += isReal ? pick<std::string>({"numf", "imumf"}) : "si";
  } else {
    op = kind == Kind::Sum ? pick<std::string>({"add", "sub"}) : "mul";
    op += isReal ? "f" : "i";
    result.bound =
        kind == Kind::Sum ? left.bound + right.bound : left.bound * right.bound;
  }
  result.name =
      define("arith.", op, operands,
             isReal && chance(30) ? " fastmath<contract, reassoc>" : "", type);
  return result;
}

Tile Builder::applyUnary(Tile value) {
  if (isFp8(value.element) || chance(50))
    return convert(value, pickElement());
  if (isFloat(value.element))
    value.name =
        define(pick<std::string>({"arith.negf ", "math.absf ", "math.floor "}),
               value.name, " : ", value.getType());
  else
    value.name = define("math.absi ", value.name, " : ", value.getType());
  return value;
}

Tile Builder::reduce(Tile value, size_t dim) {
  std::string kind = pick<std::string>({"add", "add", "max", "min"});
  int64_t terms = kind == "add" ? value.shape[dim] : 1;
  if (isFp8(value.element) || getExactLimit(value.element) / terms < kSmall)
    value =
        convert(value, isFloat(value.element) ? Element::F32 : Element::I32);
  return emitReduce(kind, tame(value, getExactLimit(value.element) / terms),
                    dim);
}

Tile Builder::emitReduce(const std::string &kind, const Tile &value,
                         size_t dim) {
  Tile result = value;
  result.shape.erase(result.shape.begin() + static_cast<int64_t>(dim));
  result.bound *= kind == "add" ? value.shape[dim] : 1;
  result.name = define("tile.reduce ", kind, " ", value.name, " dim ", dim,
                       " : ", value.getType(), " to ", result.getType());
  return result;
}

Tile Builder::broadcast(const Tile &value, size_t dim, int64_t size) {
  Tile result = value;
  result.shape.insert(result.shape.begin() + static_cast<int64_t>(dim), size);
  result.name = define("tile.broadcast ", value.name, " dim ", dim, " : ",
                       value.getType(), " to ", result.getType());
  return result;
}

Tile Builder::transpose(const Tile &value) {
  Shape permutation(value.shape.size());
  std::iota(permutation.rbegin(), permutation.rend(), 0);
  if (permutation.size() > 2)
    std::swap(permutation[0], permutation[random.next() % permutation.size()]);
  Tile result = value;
  for (size_t dim = 0; dim < permutation.size(); ++dim)
    result.shape[dim] = value.shape[permutation[dim]];
  result.name = define("tile.transpose ", value.name, " [", join(permutation),
                       "] : ", value.getType(), " to ", result.getType());
  return result;
}

Tile Builder::reshape(const Tile &value) {
  // Merge two dimensions, split one, or do both.
  Shape shape = value.shape;
  bool merges = shape.size() > 1 && chance(65);
  if (merges) {
    auto dim = shape.begin() +
               random.between(1, static_cast<int64_t>(shape.size()) - 1);
    dim[-1] *= *dim;
    shape.erase(dim);
  }
  if (!merges || chance(40)) {
    auto dim = shape.begin() +
               random.between(0, static_cast<int64_t>(shape.size()) - 1);
    int64_t factor = std::gcd(*dim, pick({2, 3, 4, 8, 16, 64}));
    factor = chance(50) ? factor : *dim / factor;
    *dim /= factor;
    shape.insert(dim, factor);
  }
  Tile result = withShape(value, shape);
  result.name = define("tile.reshape ", value.name, " : ", value.getType(),
                       " to ", result.getType());
  return result;
}

Tile Builder::gatherRows(const Tile &like) {
  Tile rows{"",
            {like.shape[0]},
            pick<Element>({Element::I32, Element::I32, Element::I64}),
            like.shape[0]};
  rows = load(makeWindow(rows));
  Window window = makeWindow(like);
  Tile value = like;
  value.name = define("tile.load ", window.str(), formatRows(rows), " : ",
                      window.type, " to ", value.getType());
  return value;
}

void Builder::scatterRows(Tile value) {
  // The rows stay inside the window, and so clear of other grid points.
  int64_t count = value.shape[0];
  bool add = chance(40);
  if (add)
    value = convert(tame(value, kSmall),
                    pick<Element>({Element::F32, Element::I32}));
  Shape order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int64_t &row : order) {
    int64_t &other = order[random.next() % count];
    if (add)
      row = other;
    else
      std::swap(row, other);
  }
  Tile rows{"", {count}, Element::I32, count};
  std::string type = concat("memref<", count, "xi32>");
  rows = load(Window{addParameter(type, concat("[", join(order, ","), "]")),
                     type,
                     {"0"},
                     "",
                     rows});
  WindowNeeds needs;
  needs.isPrivate = !add;
  needs.mayOverlap = false;
  Window window = makeWindow(value, needs);
  window.until += formatRows(rows);
  store(value, window, add);
}

} // namespace tile::generator
