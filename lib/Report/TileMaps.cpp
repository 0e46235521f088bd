//===- TileMaps.cpp - Which thread holds which element --------------------===//

#include "Pictures.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tiles;
namespace json = llvm::json;

/// The corner in which each element has its thread's number.
constexpr int64_t kCornerRows = 16, kCornerColumns = 24;
constexpr int64_t kColours = 8;

static Coordinates getOrigin(const ThreadLayout &layout, size_t rank,
                             int64_t thread) {
  Coordinates origin(rank);
  for (const ThreadDigit &digit : layout.getDigits()) {
    if (!digit.isSame())
      origin[digit.dim] += thread % digit.size * digit.stride;
    thread /= digit.size;
  }
  return origin;
}

/// As in "0–3, 8".
static std::string listNumbers(ArrayRef<int64_t> numbers) {
  SmallVector<std::string> runs;
  for (size_t first = 0, next = 1; first < numbers.size(); first = next++) {
    while (next < numbers.size() && numbers[next] == numbers[next - 1] + 1)
      ++next;
    runs.push_back(std::to_string(numbers[first]));
    if (next - first > 1)
      runs.back() += "–" + std::to_string(numbers[next - 1]);
  }
  return llvm::join(runs, ", ");
}

namespace {
/// A tile as a picture: its last dimension runs across, and all others down.
class TileMap {
public:
  explicit TileMap(RankedTensorType type)
      : shape(type.getShape()), layout(getThreadLayout(type)),
        elements(layout.getElements(shape)), columns(shape.back()),
        rows(type.getNumElements() / columns) {
    for (int64_t thread = 0; thread < layout.getThreadCount(); ++thread)
      holders[getOrigin(layout, shape.size(), thread)].push_back(thread);
  }

  /// Threads that hold the same pattern share its path, which is then moved.
  json::Object draw(const std::string &id) {
    llvm::MapVector<std::string, size_t, llvm::StringMap<unsigned>> paths;
    json::Array threads, patterns;
    for (const auto &[origin, alike] : holders) {
      std::string path = trace(origin, alike);
      if (path.empty())
        continue;
      size_t number = paths.try_emplace(path, paths.size()).first->second;
      threads.push_back(
          json::Object{{"path", llvm::formatv("{0}-{1}", id, number).str()},
                       {"x", origin.back()},
                       {"y", getRow(origin)},
                       {"kind", getClass(alike.front())},
                       {"tip", describe(alike)}});
    }
    for (const auto &[path, number] : paths)
      patterns.push_back(json::Object{
          {"path", llvm::formatv("{0}-{1}", id, number).str()}, {"d", path}});
    return json::Object{{"columns", columns},
                        {"rows", rows},
                        {"height", std::clamp<int64_t>(2 * rows, 16, 256)},
                        {"isFlattened", shape.size() > 2},
                        {"held", elements.size()},
                        {"patterns", std::move(patterns)},
                        {"threads", std::move(threads)},
                        {"corner", drawCorner()}};
  }

private:
  int64_t getRow(ArrayRef<int64_t> place) const {
    int64_t row = 0;
    for (auto [index, extent] : llvm::zip(place.drop_back(), shape))
      row = row * extent + index;
    return row;
  }

  static std::string getClass(int64_t thread) {
    // Neighbouring lanes differ in shade, across a row and down a column.
    return llvm::formatv("hue{0}{1}", thread / kWarpThreads % kColours,
                         llvm::popcount<uint64_t>(thread) % 2 ? " odd" : "");
  }

  static std::string describe(ArrayRef<int64_t> threads) {
    if (threads.size() > 1)
      return "threads " + listNumbers(threads);
    return llvm::formatv("thread {0}: warp {1}, lane {2}", threads[0],
                         threads[0] / kWarpThreads, threads[0] % kWarpThreads);
  }

  /// The SVG path of what these threads hold, from their origin. It leaves out
  /// the junk beyond the tile's edges.
  std::string trace(const Coordinates &origin, ArrayRef<int64_t> threads) {
    struct Run {
      int64_t row, column, length;
    };
    SmallVector<Run> runs;
    for (const Coordinates &offsets : elements) {
      if (llvm::any_of(llvm::seq(shape.size()), [&](size_t dim) {
            return origin[dim] + offsets[dim] >= shape[dim];
          }))
        continue;
      int64_t row = getRow(offsets), column = offsets.back();
      if (runs.empty() || runs.back().row != row ||
          runs.back().column + runs.back().length != column)
        runs.push_back({row, column, 0});
      ++runs.back().length;
      row += getRow(origin);
      column += origin.back();
      if (row < kCornerRows && column < kCornerColumns)
        corner[row][column] = threads;
    }
    std::string path;
    for (auto [row, column, length] : runs)
      path += llvm::formatv("M{0} {1}h{2}v1h-{2}z", column, row, length);
    return path;
  }

  json::Array drawCorner() const {
    json::Array drawn;
    for (int64_t row = 0; row < std::min(rows, kCornerRows); ++row) {
      json::Array cells;
      for (ArrayRef<int64_t> threads :
           ArrayRef(corner[row]).take_front(columns))
        cells.push_back(json::Object{{"kind", getClass(threads.front())},
                                     {"thread", threads.front()},
                                     {"isShared", threads.size() > 1}});
      drawn.push_back(json::Object{{"cells", std::move(cells)}});
    }
    return drawn;
  }

  ArrayRef<int64_t> shape;
  ThreadLayout layout;
  SmallVector<Coordinates> elements;
  int64_t columns, rows;
  /// The threads, by where their elements start.
  std::map<Coordinates, SmallVector<int64_t>> holders;
  std::array<std::array<ArrayRef<int64_t>, kCornerColumns>, kCornerRows> corner;
};
} // namespace

json::Value tiles::drawTiles(KernelOp kernel, const Listing &listing,
                             const std::string &id) {
  struct Uses {
    llvm::SetVector<Type> elements;
    std::set<unsigned> lines;
  };
  llvm::MapVector<RankedTensorType, Uses> layouts;
  kernel.walk([&](Operation *op) {
    for (Value tile : op->getResults()) {
      auto type = dyn_cast<RankedTensorType>(tile.getType());
      if (!type || !type.getRank() || isFloating(op))
        continue;
      Uses &uses = layouts[type.clone(IndexType::get(op->getContext()))];
      uses.elements.insert(type.getElementType());
      if (unsigned line = listing.getLine(op->getLoc()))
        uses.lines.insert(line);
    }
  });
  auto sorted = layouts.takeVector();
  sortByLargest(sorted,
                [](const auto &entry) { return entry.first.getNumElements(); });

  json::Array drawn;
  for (const auto &[type, uses] : sorted) {
    json::Object map =
        TileMap(type).draw(llvm::formatv("{0}-{1}", id, drawn.size()));
    std::string name =
        describeTile(RankedTensorType(type).clone(uses.elements.front()));
    for (Type element : llvm::drop_begin(uses.elements))
      name += llvm::formatv(", {0}", element);
    map["name"] = name;
    map["places"] = json::Array(uses.lines);
    drawn.push_back(std::move(map));
  }
  return drawn;
}
