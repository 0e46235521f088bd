//===- Chooser.h - The random choices of a generator ----------------------===//

#ifndef TILE_TEST_TOOLS_GENERATOR_CHOOSER_H
#define TILE_TEST_TOOLS_GENERATOR_CHOOSER_H

#include "TileDialect/Harness/Support.h"

namespace tile::generator {

class Chooser {
public:
  explicit Chooser(uint64_t seed) : random(seed) {}

  int64_t between(int64_t low, int64_t high) {
    return random.between(low, high);
  }
  bool chance(int64_t percent) { return between(1, 100) <= percent; }
  template <typename T>
  T pick(const std::vector<T> &items) {
    return items[between(0, items.size() - 1)];
  }
  int64_t pick(std::initializer_list<int64_t> items) {
    return pick(std::vector<int64_t>(items));
  }
  template <typename T>
  std::vector<T> shuffle(std::vector<T> items, int percent) {
    for (size_t at = chance(percent) ? items.size() : 0; at > 1; --at)
      std::swap(items[at - 1], items[between(0, at - 1)]);
    return items;
  }

protected:
  harness::Random random;
};

} // namespace tile::generator

#endif // TILE_TEST_TOOLS_GENERATOR_CHOOSER_H
