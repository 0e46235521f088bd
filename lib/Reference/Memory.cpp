//===- Memory.cpp - The meaning of windows, views and copies --------------===//

#include "Semantics.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace tile::reference {

using harness::getBytes;

constexpr int kNibbleBits = 4, kNibble = 0xF;

int64_t Array::getNumElements() const {
  int64_t count = 1;
  for (int64_t size : sizes)
    count *= size;
  return count;
}

char *Array::at(const Shape &index) const {
  int64_t offset = 0;
  for (size_t dim = 0; dim < index.size(); ++dim)
    offset += index[dim] * strides[dim];
  return data + offset * getBytes(type);
}

bool Footprints::record(const char *address, int64_t bytes, Access access) {
  uintptr_t element = reinterpret_cast<uintptr_t>(address) / bytes;
  // Elements of different sizes are kept on different pages.
  uintptr_t key = element - element % kPageElements + bytes;
  if (!lastPage || key != lastKey) {
    lastKey = key;
    lastPage = pages.try_emplace(key, kPageElements).first->second.data();
  }
  Cell &cell = lastPage[element % kPageElements];
  if (cell.point != point)
    cell = {point, 0, static_cast<uint32_t>(cell.earlier | cell.latest)};
  auto kind = static_cast<uint32_t>(access);
  cell.latest |= kind;
  return !cell.earlier || (cell.earlier == kind && access != Access::Write);
}

static std::string format(const Shape &index) {
  std::string text;
  for (int64_t coordinate : index)
    text += (text.empty() ? "" : ", ") + std::to_string(coordinate);
  return "[" + text + "]";
}

/// A sum that overflows lies outside every memref, as -1 does.
static int64_t addCoordinates(int64_t x, int64_t y) {
  int64_t sum = 0;
  return __builtin_add_overflow(x, y, &sum) ? -1 : sum;
}

static bool isInside(const Window &window, const Shape &index) {
  for (size_t dim = 0; dim < index.size(); ++dim)
    if (index[dim] < 0 || index[dim] >= window.memory.sizes[dim] ||
        (!window.edges.empty() && index[dim] >= window.edges[dim]))
      return false;
  return true;
}

namespace {
/// Moves single elements, and remembers the first conflict among them.
class Mover {
public:
  Mover(const Window &window, Access access)
      : window(window), access(access), bytes(getBytes(window.memory.type)) {}

  /// The element's byte, and its first bit there.
  std::pair<char *, int> locate(const Shape &index) const {
    char *address = window.memory.at(index);
    if (!window.isPacked)
      return {address, 0};
    ptrdiff_t nibbles = address - window.memory.data;
    return {window.memory.data + (nibbles >> 1), nibbles & 1 ? kNibbleBits : 0};
  }

  void claim(const Shape &index) {
    for (auto [footprints, who] : {std::pair(window.footprints, "grid points"),
                                   {window.partFootprints, "parts of a split"}})
      if (footprints &&
          !footprints->record(locate(index).first, bytes, access) && !error)
        error = Error(std::string("two ") + who + " conflict at element " +
                      format(index) +
                      ": one may touch what another writes only if both make "
                      "the same kind of atomic update");
  }

  /// `old` is null unless the old value is wanted.
  void move(const Shape &index, char *local, char *old = nullptr) {
    if (!isInside(window, index)) {
      if (access == Access::Read || old)
        std::memcpy(old ? old : local, &window.pad, bytes);
      return;
    }
    claim(index);
    auto [global, shift] = locate(index);
    if (old)
      std::memcpy(old, global, bytes);
    if (window.isPacked && access == Access::Read)
      *local = static_cast<char>(*global >> shift & kNibble);
    else if (window.isPacked)
      *global = static_cast<char>((*global & ~(kNibble << shift)) |
                                  (*local & kNibble) << shift);
    else if (access == Access::Read)
      std::memcpy(local, global, bytes);
    else if (access == Access::Write)
      std::memcpy(global, local, bytes);
    else
      update(window, access, local, global);
  }

  const Error &getError() const { return error; }

private:
  const Window &window;
  Access access;
  int64_t bytes;
  Error error;
};
} // namespace

Error move(const Window &window, const Array &tile, Access access) {
  int64_t leading = window.memory.getRank() - tile.getRank();
  Shape rows(tile.sizes.front());
  std::set<int64_t> written;
  for (int64_t i = 0; i < tile.sizes.front(); ++i) {
    rows[i] = addCoordinates(
        window.offsets[leading],
        window.rows ? readInteger(window.rows->type, window.rows->at({i})) : i);
    if (window.rows && access == Access::Write && rows[i] >= 0 &&
        rows[i] < window.memory.sizes[leading] &&
        (window.edges.empty() || rows[i] < window.edges[leading]) &&
        !written.insert(rows[i]).second)
      return Error("row " + std::to_string(rows[i]) +
                   " is named twice, which needs {add}");
  }
  Mover mover(window, access);
  Shape global = window.offsets;
  auto place = [&](const Shape &index) -> const Shape & {
    global[leading] = rows[index.front()];
    for (size_t dim = 1; dim < index.size(); ++dim)
      global[leading + dim] =
          addCoordinates(window.offsets[leading + dim], index[dim]);
    return global;
  };
  forEachIndex(tile.sizes, [&](const Shape &index) {
    mover.move(place(index), tile.at(index),
               window.old ? window.old->at(index) : nullptr);
  });
  Error error = mover.getError();
  if (access != Access::Write || window.isPacked)
    return error;
  // Strides may give two elements one address.
  forEachIndex(tile.sizes, [&](const Shape &index) {
    if (!error && isInside(window, place(index)) &&
        std::memcmp(window.memory.at(global), tile.at(index),
                    getBytes(tile.type)) != 0)
      error = Error("element " + format(global) +
                    " shares its address with one that gets another value, "
                    "which needs {add}");
  });
  return error;
}

Error gather(const Window &window, const Im2col &im2col, const Array &tile) {
  size_t spatial = im2col.filter.size();
  Shape outputs(spatial);
  for (size_t dim = 0; dim < spatial; ++dim) {
    int64_t tap = window.offsets[dim + 1];
    if (tap < 0 || tap >= im2col.filter[dim])
      return Error("tap " + std::to_string(tap) + " lies outside a filter of " +
                   std::to_string(im2col.filter[dim]));
    int64_t room = window.memory.sizes[dim + 1] + im2col.low[dim] +
                   im2col.high[dim] -
                   (im2col.filter[dim] - 1) * im2col.dilations[dim];
    outputs[dim] = room > 0 ? (room - 1) / im2col.strides[dim] + 1 : 0;
  }
  bool isEmpty = std::count(outputs.begin(), outputs.end(), 0);
  Mover mover(window, Access::Read);
  Shape global(spatial + 2);
  forEachIndex(tile.sizes, [&](const Shape &index) {
    int64_t pixel = isEmpty ? -1 : addCoordinates(window.offsets[0], index[0]);
    for (size_t dim = spatial; pixel >= 0 && dim--; pixel /= outputs[dim])
      global[dim + 1] = pixel % outputs[dim] * im2col.strides[dim] +
                        window.offsets[dim + 1] * im2col.dilations[dim] -
                        im2col.low[dim];
    global.front() = pixel;
    global.back() = addCoordinates(window.offsets.back(), index[1]);
    mover.move(global, tile.at(index));
  });
  return mover.getError();
}

Error touch(const Window &window, Access access) {
  if (!isInside(window, window.offsets))
    return Error("element " + format(window.offsets) +
                 " lies outside a memref of " +
                 harness::formatShape(window.memory.sizes));
  Mover mover(window, access);
  mover.claim(window.offsets);
  return mover.getError();
}

Error slice(const Array &source, const Shape &offsets, Array &view) {
  int64_t leading = source.getRank() - view.getRank();
  for (int64_t dim = 0; dim < source.getRank(); ++dim) {
    int64_t size = dim < leading ? 1 : view.sizes[dim - leading];
    if (offsets[dim] < 0 || offsets[dim] > source.sizes[dim] - size)
      return Error("a slice of " + harness::formatShape(view.sizes) + " at " +
                   format(offsets) + " leaves its source of " +
                   harness::formatShape(source.sizes));
  }
  view.data = source.at(offsets);
  return {};
}

Error extract(const Array &source, const Shape &offsets, const Shape &sizes,
              const Shape &steps, const Array &result) {
  Array span = source;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (steps[dim] < 1 || steps[dim] > INT32_MAX)
      return Error("a slice's strides must be positive");
    span.sizes[dim] = (sizes[dim] - 1) * steps[dim] + 1;
  }
  if (Error error = slice(source, offsets, span))
    return error;
  char *next = result.data;
  int64_t bytes = getBytes(source.type);
  forEachIndex(sizes, [&](Shape index) {
    for (size_t dim = 0; dim < index.size(); ++dim)
      index[dim] *= steps[dim];
    std::memcpy(next, span.at(index), bytes);
    next += bytes;
  });
  return {};
}

void copy(const Array &source, const Array &target) {
  int64_t bytes = getBytes(source.type);
  int64_t from = source.strides.back() * bytes;
  int64_t to = target.strides.back() * bytes;
  int64_t length = source.sizes.back();
  forEachIndex(Shape(source.sizes.begin(), source.sizes.end() - 1),
               [&](const Shape &index) {
                 const char *input = source.at(index);
                 char *output = target.at(index);
                 if (from == bytes && to == bytes)
                   std::memcpy(output, input, length * bytes);
                 else
                   for (int64_t i = 0; i < length; ++i)
                     std::memcpy(output + i * to, input + i * from, bytes);
               });
}

} // namespace tile::reference
