//===- TensorMemory.h - A block's tensor memory -----------------*- C++ -*-===//

#ifndef TILE_SIMULATOR_TENSORMEMORY_H
#define TILE_SIMULATOR_TENSORMEMORY_H

#include "History.h"

#include <map>
#include <optional>
#include <string>

namespace tile::sim {

class Warp;
struct Block;

/// Every access takes whole groups of so many lanes.
constexpr unsigned kTensorLaneGroup = 16;

/// What a block has done of the steps that a pair takes together.
struct PairLog {
  std::vector<std::string> steps;
  /// For each warp, the index of its last.
  std::map<unsigned, size_t> latest;
};

class TensorMemory {
public:
  /// Raises a finding if the block may not ask for so many columns.
  void checkRequest(const Warp &warp, uint32_t columns) const;
  /// Returns the first column, or nothing while there is no room.
  std::optional<uint32_t> allocate(Warp &warp, uint32_t columns);
  void free(Warp &warp, uint32_t first, uint32_t columns);
  void relinquish() { mayAllocate = false; }
  void checkExit(const Block &block) const;

  /// Checks and records an access to the group of lanes that starts at `lane`.
  /// It comes after what `lanes` know, and is over at `stamp`.
  void touch(Warp &warp, LaneMask lanes, Stamp stamp, Mode mode, uint32_t lane,
             uint32_t first, uint32_t columns);
  /// The columns of a lane that has been touched.
  uint32_t *operator[](uint32_t lane) {
    return &words[size_t(lane) * kTensorColumns];
  }

  PairLog pairLog;

private:
  struct Range {
    uint32_t columns;
    Event allocation;
  };

  void checkAllocated(Warp &warp, LaneMask lanes, uint32_t first,
                      uint32_t columns) const;

  /// By first column.
  std::map<uint32_t, Range> ranges;
  uint32_t lastRequest = kTensorColumns;
  bool mayAllocate = true;
  /// Both are empty until the first allocation.
  std::vector<uint32_t> words;
  /// One for each group of lanes and 16 columns, which stand for its bytes.
  std::vector<History::Cell> cells;
};

/// The accumulators and shapes of one warp's `tcgen05.mma`s, since only those
/// that share both are sure to run in order.
class ProductLog {
public:
  void add(uint32_t time, uint64_t key) {
    if (changes.empty() || changes.rbegin()->second != key)
      changes.emplace_hint(changes.end(), time, key);
  }
  bool isLikeLatest(uint32_t time) const {
    return std::prev(changes.upper_bound(time))->second ==
           changes.rbegin()->second;
  }

private:
  std::map<uint32_t, uint64_t> changes;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_TENSORMEMORY_H
