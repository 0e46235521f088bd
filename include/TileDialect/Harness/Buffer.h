//===- Buffer.h - A strided array among sentinels -------------------------===//

#ifndef TILEDIALECT_HARNESS_BUFFER_H
#define TILEDIALECT_HARNESS_BUFFER_H

#include "TileDialect/Harness/Element.h"
#include "TileDialect/Harness/Error.h"

#include <memory>
#include <vector>

namespace tile::harness {

using Shape = std::vector<int64_t>;

/// "512x256", or "scalar" for rank 0.
std::string formatShape(const Shape &shape);
/// The coordinates of the element at a row-major position, as "[3, 17]".
std::string formatIndex(const Shape &shape, int64_t position);

/// Where the elements of an array lie. Strides and offset count elements.
struct Layout {
  Element type = Element::F32;
  Shape sizes;
  Shape strides;
  /// The distance from an aligned address to the lowest element.
  int64_t offset = 0;
  /// How integers are read from text and files, and saved.
  bool isUnsigned = false;

  static Layout getDense(Element type, const Shape &sizes);
  int64_t getNumElements() const;
};

/// The host's image of one argument: its elements, with sentinel bytes before,
/// between and after them. Large gaps are left untouched and take no memory, so
/// a few elements can lie gigabytes apart.
class Buffer {
public:
  /// The sentinels at each end. It keeps the alignment of a device allocation.
  static constexpr int64_t kGuardBytes = 1024;

  /// A range of the image.
  struct Extent {
    int64_t begin;
    int64_t end;
  };

  /// Every byte starts as `sentinel`.
  static Result<Buffer> create(const Layout &layout, uint8_t sentinel = 0xFF);
  Result<Buffer> clone() const;

  const Layout &getLayout() const { return layout; }
  Element getType() const { return layout.type; }
  char *getImage() const { return image.get(); }
  int64_t getImageBytes() const { return image.get_deleter().bytes; }
  /// The element whose coordinates are all zero.
  char *getOrigin() const { return getImage() + origin; }
  /// The parts of the image that are in use, in order.
  const std::vector<Extent> &getExtents() const { return extents; }

  /// Calls `visit` with the address of each element, in row-major order.
  template <typename Visitor>
  void forEach(Visitor &&visit) const {
    if (layout.getNumElements())
      forEach(visit, 0, getOrigin());
  }

  /// The elements alone, in row-major order.
  std::string pack() const;
  /// Fails if a byte that is no part of an element has changed.
  Error checkSentinels() const;

private:
  struct Unmap {
    int64_t bytes;
    void operator()(char *address) const;
  };

  Buffer() = default;
  void findExtents(int64_t spanBytes);

  template <typename Visitor>
  void forEach(Visitor &visit, size_t dim, char *address) const {
    if (dim == layout.sizes.size())
      return visit(address);
    int64_t step = layout.strides[dim] * getBytes(layout.type);
    bool isLast = dim + 1 == layout.sizes.size();
    for (int64_t i = 0, size = layout.sizes[dim]; i < size; ++i) {
      if (isLast)
        visit(address + i * step);
      else
        forEach(visit, dim + 1, address + i * step);
    }
  }

  Layout layout;
  std::unique_ptr<char, Unmap> image{nullptr, Unmap{0}};
  int64_t origin = 0;
  uint8_t sentinel = 0;
  std::vector<Extent> extents;
};

} // namespace tile::harness

#endif // TILEDIALECT_HARNESS_BUFFER_H
