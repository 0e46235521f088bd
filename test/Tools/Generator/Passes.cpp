//===- Passes.cpp - Generating several passes over long rows --------------===//

#include "Builder.h"

namespace tile::generator {

constexpr int64_t kMostPasses = 4;

namespace {
/// Most passes load the same windows of X. Some differ in one thing, or write
/// where a later one reads.
class PassBuilder : Builder {
public:
  explicit PassBuilder(uint64_t seed)
      : Builder(Family::Layer, seed, /*makesDemands=*/false) {}

  Program build() {
    program.sms = 2;
    Element element =
        pick<Element>({Element::BF16, Element::BF16, Element::F16, Element::F32,
                       Element::I8, Element::I16, Element::I64});
    int64_t threads = pick({32, 96, 128, 128, 256, 512});
    step = std::max<int64_t>(threads * pick({4, 6, 8, 16, 32}), 512);
    step = std::min<int64_t>(step, 4096) - (chance(10) ? 8 : 0);
    width = step * random.between(0, 5) +
            pick({16, 64, step, step / 2 + 1, step - 3});
    tile = {"", chance(70) ? Shape{1, step} : Shape{step}, element};
    total = {"", {1}, isFloat(element) ? Element::F32 : Element::I64};
    parts = chance(50) ? pick({2, 3, 4}) : 0;

    int64_t rows = pick({1, 2, 3});
    std::string shape = concat(rows, "x", width);
    memref = concat("memref<", chance(50) ? shape : "?x?", "x",
                    getName(element), ">");
    x = addParameter(memref, shape);
    y = addParameter(memref, shape);
    sumsType =
        concat("memref<?x", kMostPasses, "x", getName(total.element), ">");
    sums = addParameter(sumsType, concat(rows, "x", kMostPasses));
    upper = makeIndex(width, /*mayBeLiteral=*/false);
    for (int64_t pass = 0, count = random.between(2, kMostPasses); pass < count;
         ++pass)
      addPass(pass, /*writes=*/chance(pass + 1 == count ? 90 : 25));
    program.isOptimized = chance(35);
    return finish(concat("  tile.launch (%m) to (",
                         addParameter("index", concat(rows)),
                         ") step (1) attributes {threads = ", threads,
                         chance(20) ? ", persistent = true}" : "}"),
                  /*ampereOdds=*/20);
  }

private:
  std::string add(const std::string &a, const std::string &b,
                  const Tile &like) {
    return define(isFloat(like.element) ? "arith.addf " : "arith.addi ", a,
                  ", ", b, " : ", like.getType());
  }

  std::string at(const std::string &array, const std::string &index,
                 int64_t shift) {
    if (!shift)
      return concat(array, "[%m, ", index, "]");
    return concat(
        array, "[%m, ",
        define("arith.addi ", index, ", ", makeConstant(shift), " : index"),
        "]");
  }

  /// Loads a window, perhaps stores it changed, and gives its sum.
  std::string emitTrip(const std::string &index, bool writes, bool isSplit) {
    int64_t shift = chance(85) ? 0 : pick({1, -3, step});
    std::string source = at(x, index, shift);
    if (chance(10))
      source += concat(" until [3, ", width / 2, "]");
    if (chance(35))
      source += concat(" pad ", define("arith.constant ", pick({1, 2}),
                                       isFloat(tile.element) ? ".0 : " : " : ",
                                       getName(tile.element)));
    Tile value = tile;
    value.name =
        define("tile.load ", source, " : ", memref, " to ", tile.getType());
    if (writes) {
      // A part may not write where another reads.
      int64_t ahead = isSplit || chance(75) ? 0 : pick({1, step, -step});
      std::string changed = add(value.name, makeConstant(tile, 1).name, tile);
      std::string target = at(chance(60) ? x : y, index, shift + ahead);
      emit("tile.store ", changed, ", ", target, " : ", tile.getType(), " to ",
           memref);
    }
    value = convert(value, total.element);
    Tile row{"", {1, step}, total.element};
    if (value.shape != row.shape)
      value.name = define("tile.broadcast ", value.name,
                          " dim 0 : ", value.getType(), " to ", row.getType());
    return define("tile.reduce add ", value.name, " dim 1 : ", row.getType(),
                  " to ", total.getType());
  }

  std::string emitWalk(const std::string &begin, const std::string &end,
                       bool writes, bool isSplit) {
    std::string zero = makeConstant(total, 0).name, stride = makeConstant(step);
    std::string result = makeName(), index = makeName(), sum = makeName();
    bool isPipeline = chance(15);
    emit(result, isPipeline ? " = tile.pipeline " : " = scf.for ", index, " = ",
         begin, " to ", end, " step ", stride, " iter_args(", sum, " = ", zero,
         ") -> (", total.getType(), ") {");
    emit(isPipeline ? "tile.yield " : "scf.yield ",
         add(sum, emitTrip(index, writes, isSplit), total), " : ",
         total.getType());
    emit("}");
    return result;
  }

  void addPass(int64_t number, bool writes) {
    std::string type = total.getType(), result;
    std::string lower = makeConstant(chance(90) ? 0 : step);
    std::string limit = chance(90) ? upper : makeConstant(width / 2);
    if (parts) {
      result = makeName();
      std::string begin = makeName(), end = makeName(), a = makeName(),
                  b = makeName();
      emit(result, " = tile.split (", begin, ", ", end, ") = ", lower, " to ",
           limit, " step ", step * (chance(90) ? 1 : 2), " parts ", parts,
           " -> (", type, ") {");
      emit("tile.yield ", emitWalk(begin, end, writes, /*isSplit=*/true), " : ",
           type);
      emit("} combine (", a, ": ", type, ", ", b, ": ", type, ") {");
      emit("tile.yield ", add(a, b, total), " : ", type);
      emit("}");
    } else {
      result = emitWalk(lower, limit, writes, /*isSplit=*/false);
    }
    emit("tile.store ", result, ", ", sums, "[%m, ", number, "] : ", type,
         " to ", sumsType);
  }

  Tile tile, total;
  int64_t step = 0, width = 0, parts = 0;
  std::string memref, sumsType, x, y, sums, upper;
};
} // namespace

Program generatePasses(uint64_t seed) { return PassBuilder(seed).build(); }

} // namespace tile::generator
