//===- Semantics.h - What each op on tiles does to their elements ---------===//
//
// Plain loops over arrays, written to be read beside the ops' definitions.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_REFERENCE_SEMANTICS_H
#define TILE_LIB_REFERENCE_SEMANTICS_H

#include "Noise.h"
#include "TileDialect/Harness/Buffer.h"

#include <unordered_map>

namespace tile::reference {

using harness::Element;
using harness::Error;
using harness::Shape;

/// A memref, a shared tile or a register tile. Strides count elements.
struct Array {
  Element type = Element::F32;
  Shape sizes;
  Shape strides;
  char *data = nullptr;

  int64_t getRank() const { return static_cast<int64_t>(sizes.size()); }
  int64_t getNumElements() const;
  /// The element at these leading coordinates, the others being zero.
  char *at(const Shape &index) const;
};

/// Calls `visit` with every index below `sizes`, in row-major order.
template <typename Visitor>
void forEachIndex(const Shape &sizes, Visitor &&visit) {
  Shape index(sizes.size());
  for (size_t dim = 1; dim;) {
    visit(index);
    for (dim = sizes.size(); dim && ++index[dim - 1] == sizes[dim - 1]; --dim)
      index[dim - 1] = 0;
  }
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

enum class Access : uint8_t { Read = 1, Write = 2, Add = 4, Max = 8, Min = 16 };

/// Who has touched each element of global memory during one launch.
class Footprints {
public:
  void clear() {
    pages.clear();
    lastPage = nullptr;
  }
  void startPoint() { point = (point + 1) % kPoints; }
  /// Returns false if the access conflicts with one by an earlier grid point.
  bool record(const char *address, int64_t bytes, Access access);

private:
  static constexpr uint32_t kPoints = 1 << 22;
  static constexpr uintptr_t kPageElements = 1 << 10;
  struct Cell {
    /// The last point to touch the element, its accesses, and those before.
    uint32_t point : 22;
    uint32_t latest : 5;
    uint32_t earlier : 5;
  };

  std::unordered_map<uintptr_t, std::vector<Cell>> pages;
  uintptr_t lastKey = 0;
  Cell *lastPage = nullptr;
  uint32_t point = 0;
};

struct Window {
  Array memory;
  Shape offsets;
  /// Empty without `until`.
  Shape edges;
  /// Null without `rows`.
  const Array *rows = nullptr;
  /// The bits of what is read past an edge.
  int64_t pad = 0;
  /// Null where no other grid point can be in the way.
  Footprints *footprints = nullptr;
  /// The same for the parts of a split.
  Footprints *partFootprints = nullptr;
  /// Where an atomic update leaves the old values, or null.
  const Array *old = nullptr;
  /// Whether each byte of the memory holds two elements, the first in its low
  /// half.
  bool isPacked = false;
  bool isShared = false;
  /// For an add of floats.
  Noise *noise = nullptr;
  uint64_t site = 0;
};

struct Im2col {
  Shape filter;
  Shape strides;
  Shape dilations;
  Shape low;
  Shape high;
};

/// Reads a window into a tile, or writes or updates it with the tile.
Error move(const Window &window, const Array &tile, Access access);
Error gather(const Window &window, const Im2col &im2col, const Array &tile);
/// Checks an access to the one element at `window.offsets`.
Error touch(const Window &window, Access access);
/// Points `view` into `source`.
Error slice(const Array &source, const Shape &offsets, Array &view);
/// Copies every so many elements of `source` into a dense array.
Error extract(const Array &source, const Shape &offsets, const Shape &sizes,
              const Shape &steps, const Array &result);
/// Copies between arrays of one shape.
void copy(const Array &source, const Array &target);

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

enum class Combiner : uint8_t { Add, Max, Min };

/// `a` is M×K and `b` is K×N. The sum is made in f64, and rounded once.
void gemm(const Array &a, const Array &b, const Array &acc, bool tf32,
          const Array &result, Noise &noise, const SumFreedom &freedom);
void reduce(Combiner combiner, const Array &source, int64_t dim,
            const Array &result, Noise &noise, const SumFreedom &freedom);
void iota(int64_t dim, const Array &result);
/// Makes signed bytes of integers of four bits.
void extendNibbles(const Array &source, const Array &result);
/// Combines `*source` into `*target`, which is one element of the window.
void update(const Window &window, Access access, const char *source,
            char *target);

struct SplitRange {
  int64_t lower, upper, step, parts;
};
/// Writes the two bounds of one part.
void findPart(const SplitRange &range, int64_t part, const Array &bounds);

} // namespace tile::reference

#endif // TILE_LIB_REFERENCE_SEMANTICS_H
