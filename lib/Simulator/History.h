//===- History.h - The accesses that a later one may race with --*- C++ -*-===//
//
// Each 16-byte chunk of memory has a cell, which lists the last write of each
// of its bytes, and every agent's last read since.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_SIMULATOR_HISTORY_H
#define TILE_SIMULATOR_HISTORY_H

#include "Clock.h"

namespace tile::sim {

enum class Mode : uint8_t {
  Read,
  Write,
  Atomic,
  /// The bytes hold a live mbarrier.
  Reserved
};

/// Who did something, where in the code, and when it is known to be over.
struct Event {
  Stamp stamp;
  uint32_t pc;
  /// The issuing warp, counted through the grid's clusters.
  uint32_t cluster;
  uint16_t warp;

  /// The part of the event that the first lane with `isCulprit` made.
  template <typename Predicate>
  Event narrow(Predicate isCulprit) const {
    Event part = *this;
    for (LaneMask lanes = stamp.lanes; lanes; lanes &= lanes - 1) {
      part.stamp.lanes = laneBit(firstLane(lanes));
      if (stamp.channel == Channel::Wgmma)
        part.warp = stamp.agent + firstLane(lanes);
      if (isCulprit(part.stamp))
        return part;
    }
    return *this;
  }
};

struct Access : Event {
  Mode mode;
  /// One bit for each byte of the chunk.
  uint16_t bytes;
};

class History {
public:
  /// The first entry of a list; 0 if it is empty.
  using Cell = uint32_t;

  /// Calls `check` on each earlier access that conflicts with this one, then
  /// lists it. A write replaces what it overwrites, unless `check` returns
  /// false to say that the two are not ordered.
  template <typename Check>
  void add(Cell &cell, const Access &access, Check check) {
    bool listed = false;
    for (Cell *link = &cell; *link;) {
      Entry &entry = entries[*link];
      Access &old = entry.access;
      if (old.bytes & access.bytes) {
        if (old.mode == access.mode && access.mode != Mode::Write)
          listed |= absorb(old, access, listed);
        else if (check(old) && access.mode == Mode::Write)
          old.bytes &= ~access.bytes;
        else if (old.mode == access.mode)
          listed |= absorb(old, access, listed);
      }
      if (old.bytes && old.stamp.lanes)
        link = &entry.next;
      else
        unlink(*link);
    }
    if (!listed)
      prepend(cell, access);
  }

  template <typename Visit>
  void forEach(Cell cell, Visit visit) {
    for (; cell; cell = entries[cell].next)
      visit(entries[cell].access);
  }

  void clear() {
    entries.resize(1);
    unused = 0;
  }

private:
  struct Entry {
    Access access;
    Cell next;
  };

  /// Keeps lists short. Returns true if `old` now stands for both accesses.
  /// If another entry already does, `old` only gives up the lanes that it has
  /// in common with `access`.
  static bool absorb(Access &old, const Access &access, bool listed) {
    // Whatever conflicts with this access conflicts with another cluster's too.
    if (old.cluster != access.cluster)
      return !(access.bytes & ~old.bytes);
    if (old.stamp.agent != access.stamp.agent ||
        old.stamp.channel != access.stamp.channel || old.bytes & ~access.bytes)
      return false;
    bool mayStandIn = !listed && old.bytes == access.bytes;
    if (mayStandIn && old.stamp.lanes == access.stamp.lanes) {
      old = access;
      return true;
    }
    if (mayStandIn && old.pc == access.pc &&
        old.stamp.time == access.stamp.time) {
      old.stamp.lanes |= access.stamp.lanes;
      return true;
    }
    old.stamp.lanes &= ~access.stamp.lanes;
    return false;
  }

  void unlink(Cell &link) {
    Cell index = link;
    link = entries[index].next;
    entries[index].next = unused;
    unused = index;
  }

  void prepend(Cell &cell, const Access &access) {
    Cell index = unused;
    if (index) {
      unused = entries[index].next;
      entries[index] = {access, cell};
    } else {
      index = entries.size();
      entries.push_back({access, cell});
    }
    cell = index;
  }

  std::vector<Entry> entries = std::vector<Entry>(1);
  Cell unused = 0;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_HISTORY_H
