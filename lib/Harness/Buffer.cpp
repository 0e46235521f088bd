//===- Buffer.cpp - A strided array among sentinels -----------------------===//

#include "TileDialect/Harness/Buffer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace tile::harness {

/// More than any GPU holds, and far from overflow.
constexpr double kMaxImageBytes = 0x1p38;
/// A gap between rows that is wider than this stays out of the extents.
constexpr int64_t kMaxFilledGapBytes = int64_t{1} << 20;

std::string formatShape(const Shape &shape) {
  std::string text;
  for (int64_t size : shape)
    text += (text.empty() ? "" : "x") + (size < 0 ? "?" : std::to_string(size));
  return shape.empty() ? "scalar" : text;
}

std::string formatIndex(const Shape &shape, int64_t position) {
  std::string text;
  for (size_t dim = shape.size(); dim--; position /= shape[dim])
    text.insert(0, (dim ? ", " : "") + std::to_string(position % shape[dim]));
  return "[" + text + "]";
}

Layout Layout::getDense(Element type, const Shape &sizes) {
  Layout layout{type, sizes, sizes, 0};
  // Unsigned, since sizes that overflow are only refused by Buffer::create.
  uint64_t stride = 1;
  for (size_t dim = sizes.size(); dim--; stride *= sizes[dim])
    layout.strides[dim] = static_cast<int64_t>(stride);
  return layout;
}

int64_t Layout::getNumElements() const {
  int64_t count = 1;
  for (int64_t size : sizes)
    count *= size;
  return count;
}

void Buffer::Unmap::operator()(char *address) const { munmap(address, bytes); }

/// Refuses a layout that would overflow, or exhaust the machine's memory.
static Error checkSize(const Layout &layout) {
  auto bytes = static_cast<double>(getBytes(layout.type));
  double span = bytes * static_cast<double>(layout.offset);
  double unlessEmpty = bytes;
  double held = bytes;
  for (size_t dim = 0; dim < layout.sizes.size(); ++dim) {
    auto size = static_cast<double>(layout.sizes[dim]);
    held *= size;
    unlessEmpty *= std::max(size, 1.0);
    span += bytes * std::max(size - 1, 0.0) *
            std::fabs(static_cast<double>(layout.strides[dim]));
  }
  double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                  static_cast<double>(sysconf(_SC_PAGESIZE));
  if (std::max(span, unlessEmpty) > kMaxImageBytes || held > memory / 2)
    return Error("an array of " + formatShape(layout.sizes) +
                 " is too large for this machine");
  return {};
}

Result<Buffer> Buffer::create(const Layout &layout, uint8_t sentinel) {
  if (Error error = checkSize(layout))
    return error;
  int64_t bytes = getBytes(layout.type);
  int64_t below = 0;
  int64_t span = 0;
  if (layout.getNumElements()) {
    span = bytes;
    for (size_t dim = 0; dim < layout.sizes.size(); ++dim) {
      int64_t reach = (layout.sizes[dim] - 1) * layout.strides[dim] * bytes;
      below += std::max<int64_t>(-reach, 0);
      span += std::abs(reach);
    }
  }
  int64_t total = 2 * kGuardBytes + layout.offset * bytes + span;
  void *address = mmap(nullptr, total, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address == MAP_FAILED)
    return Error("cannot allocate " + std::to_string(total) + " bytes");

  Buffer buffer;
  buffer.layout = layout;
  buffer.image = {static_cast<char *>(address), Unmap{total}};
  buffer.origin = kGuardBytes + layout.offset * bytes + below;
  buffer.sentinel = sentinel;
  buffer.findExtents(span);
  for (Extent extent : buffer.extents)
    std::memset(buffer.getImage() + extent.begin, sentinel,
                extent.end - extent.begin);
  return buffer;
}

void Buffer::findExtents(int64_t spanBytes) {
  int64_t bytes = getBytes(layout.type);
  int64_t lowest = getImageBytes() - kGuardBytes - spanBytes;
  std::vector<std::pair<int64_t, int64_t>> dims;
  for (size_t dim = 0; dim < layout.sizes.size() && spanBytes; ++dim)
    if (layout.sizes[dim] > 1)
      dims.emplace_back(std::abs(layout.strides[dim]) * bytes,
                        layout.sizes[dim]);
  std::sort(dims.begin(), dims.end());

  // From the smallest stride up, a dimension either lengthens the extents or
  // repeats them.
  extents = {{lowest - kGuardBytes, lowest + bytes + kGuardBytes}};
  for (auto [stride, size] : dims) {
    if (stride <=
        extents.back().end - extents.front().begin + kMaxFilledGapBytes) {
      extents = {
          {extents.front().begin, extents.back().end + (size - 1) * stride}};
      continue;
    }
    size_t count = extents.size();
    for (int64_t i = 1; i < size; ++i)
      for (size_t j = 0; j < count; ++j)
        extents.push_back(
            {extents[j].begin + i * stride, extents[j].end + i * stride});
  }
  extents.back().end = getImageBytes();
}

Result<Buffer> Buffer::clone() const {
  Result<Buffer> copy = create(layout, sentinel);
  if (copy)
    for (Extent extent : extents)
      std::memcpy(copy->getImage() + extent.begin, getImage() + extent.begin,
                  extent.end - extent.begin);
  return copy;
}

std::string Buffer::pack() const {
  int64_t bytes = getBytes(layout.type);
  std::string packed(layout.getNumElements() * bytes, '\0');
  if (layout.strides == Layout::getDense(layout.type, layout.sizes).strides) {
    std::memcpy(packed.data(), getOrigin(), packed.size());
    return packed;
  }
  char *next = packed.data();
  forEach(
      [&](const char *element) { next = std::copy_n(element, bytes, next); });
  return packed;
}

Error Buffer::checkSentinels() const {
  Result<Buffer> rest = clone();
  if (!rest)
    return rest.getError();
  int64_t bytes = getBytes(layout.type);
  rest->forEach([&](char *element) { std::memset(element, sentinel, bytes); });
  int64_t count = 0;
  int64_t first = 0;
  for (Extent extent : extents)
    for (int64_t at = extent.begin; at < extent.end; ++at)
      if (static_cast<uint8_t>(rest->getImage()[at]) != sentinel && !count++)
        first = at;
  if (!count)
    return {};
  return Error(std::to_string(count) +
               " bytes outside its elements were written, the first at byte " +
               std::to_string(first - origin) + " from its start");
}

} // namespace tile::harness
