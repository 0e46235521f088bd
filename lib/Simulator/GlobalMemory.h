//===- GlobalMemory.h - The device's address space --------------*- C++ -*-===//

#ifndef TILE_SIMULATOR_GLOBALMEMORY_H
#define TILE_SIMULATOR_GLOBALMEMORY_H

#include "History.h"

#include <cstdlib>
#include <map>
#include <memory>
#include <string>

namespace tile::sim {

struct FreeMemory {
  void operator()(void *memory) const { std::free(memory); }
};

/// An array of zeros, whose pages cost nothing until they are touched.
template <typename Element>
using LazyArray = std::unique_ptr<Element[], FreeMemory>;

template <typename Element>
LazyArray<Element> makeLazyArray(size_t size) {
  void *memory = std::calloc(size + 1, sizeof(Element));
  if (!memory)
    throw std::bad_alloc();
  return LazyArray<Element>(static_cast<Element *>(memory));
}

struct Allocation {
  uint64_t address;
  uint64_t size;
  LazyArray<uint8_t> bytes;
  /// One for each chunk, during a launch.
  LazyArray<History::Cell> cells;

  bool holds(uint64_t start, uint64_t count) const {
    return start - address <= size && count <= size - (start - address);
  }
};

class GlobalMemory {
public:
  static bool isDeviceAddress(uint64_t address);

  /// Returns 0 if there is no room.
  uint64_t allocate(uint64_t size);
  bool free(uint64_t address);

  /// Returns the allocation that holds the whole range, or null.
  Allocation *find(uint64_t address, uint64_t size) {
    return recent && recent->holds(address, size) ? recent
                                                  : search(address, size);
  }
  /// Says where a range lies relative to the nearest allocation.
  std::string describe(uint64_t address, uint64_t size) const;

  /// Gives every allocation fresh cells.
  void forgetAccesses();

private:
  Allocation *search(uint64_t address, uint64_t size);

  std::map<uint64_t, Allocation> allocations;
  Allocation *recent = nullptr;
  uint64_t used = 0;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_GLOBALMEMORY_H
