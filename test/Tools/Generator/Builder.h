//===- Builder.h - The state of a program being generated -----------------===//

#ifndef TILE_TEST_TOOLS_GENERATOR_BUILDER_H
#define TILE_TEST_TOOLS_GENERATOR_BUILDER_H

#include "Chooser.h"
#include "Generator.h"
#include "TileDialect/Harness/Buffer.h"

#include <algorithm>
#include <functional>
#include <sstream>

namespace tile::generator {

using harness::Element;
using harness::Shape;

template <typename... Pieces>
std::string concat(const Pieces &...pieces) {
  std::ostringstream text;
  (text << ... << pieces);
  return text.str();
}

template <typename T>
std::string join(const std::vector<T> &items, const char *separator = ", ") {
  std::string text;
  for (const T &item : items)
    text += concat(text.empty() ? "" : separator, item);
  return text;
}

int64_t product(const Shape &shape);
inline bool isFp8(Element element) {
  return isFloat(element) && getBytes(element) == 1;
}

/// The type holds every whole number up to this.
int64_t getExactLimit(Element type);
/// The bound that every type can hold, and every gemm can take.
constexpr int64_t kSmall = 3;
/// Tiles of a random shape have about this many elements at most.
constexpr int64_t kMaxTileElements = 4096;
constexpr int64_t kWgmmaRows = 64;
constexpr int64_t kWarpgroupThreads = 128;

/// A register tile or a shared tile.
struct Tile {
  std::string name;
  Shape shape;
  Element element = Element::F32;
  /// No element is ever larger in magnitude.
  int64_t bound = kSmall;
  bool isShared = false;
  /// Whether it is an allocation, or a reshape of one.
  bool isWhole = true;

  std::string getType() const;
};

std::string joinNames(const std::vector<Tile> &tiles);
inline std::string formatRows(const Tile &rows) {
  return concat(" rows(", rows.name, " : ", rows.getType(), ")");
}
/// Whether `name` occurs in `text` more often than its definition does.
bool isUsed(const std::string &text, const std::string &name);

/// An induction variable. It takes at most the first `count` multiples of
/// `step`.
struct Variable {
  std::string name;
  int64_t count;
  int64_t step;
  bool isGrid;
  /// Whether the compiler can see its start and its step.
  bool isPlain = true;
};

/// A place in a memref that has been made for it.
struct Window {
  std::string memref;
  std::string type;
  std::vector<std::string> offsets;
  /// " until [...]", or empty.
  std::string until;
  /// What it is the place of. Its bound holds for the whole memref.
  Tile tile;

  std::string str() const {
    return concat(memref, "[", join(offsets), "]", until);
  }
};

struct WindowNeeds {
  /// No two grid points may share an element.
  bool isPrivate = false;
  /// It must be legal for `tile.tma_store`.
  bool suitsTma = false;
  /// Unless it is private or suits TMA, many elements may share an address.
  bool mayOverlap = true;
  /// If set, it receives the window that the innermost loop's next trip sees.
  Window *next = nullptr;
  /// If set, it receives a window with other indices, but some of the same
  /// addresses.
  Window *twin = nullptr;
};

/// What the ops of a region can use.
struct Scope {
  std::vector<Variable> variables;
  std::vector<Tile> values;
  /// Shared tiles whose every element is defined.
  std::vector<Tile> shared;
  /// Windows that this grid point has written.
  std::vector<Window> written;
  /// The slots that a tile filled here may get.
  int64_t stages = 1;
  int depth = 0;

  /// The most times that an op here runs, at all points of the grid or at one.
  int64_t countExecutions(bool atOnePoint = false) const;
};

class Builder : protected Chooser {
public:
  Builder(Family family, uint64_t seed, bool makesDemands,
          int64_t sharedPercent = 100);
  Program build();

protected:
  // Choices and text: Builder.cpp.
  /// Tries weighted actions at random, until one finds that it applies.
  void
  perform(const std::vector<std::pair<int, std::function<bool()>>> &actions);
  bool computes() const {
    return family == Family::Register || family == Family::Layer;
  }
  Element pickElement();
  Shape pickShape(Element element);

  template <typename... Pieces>
  void emit(const Pieces &...pieces) {
    body += concat(std::string(2 * (scope.depth + 2), ' '), pieces..., "\n");
  }
  /// Emits an op with one result, and returns its name.
  template <typename... Pieces>
  std::string define(const Pieces &...pieces) {
    std::string name = makeName();
    emit(name, " = ", pieces...);
    return name;
  }
  std::string makeName() { return concat("%v", names++); }
  std::string addParameter(const std::string &type, const std::string &spec);
  std::string makeConstant(int64_t value);
  /// An index that the compiler may or may not be able to see.
  std::string makeIndex(int64_t value, bool mayBeLiteral = true);
  /// An index loaded from memory: `values[i]` at step `i` of `variable`.
  std::string lookUp(const Variable &variable, const Shape &values);
  /// `distance` times the number of steps that `variable` has taken.
  std::string scale(const Variable &variable, int64_t distance);
  /// The grid's rank, and its points along each dimension, are picked from
  /// these.
  std::string emitLaunch(const Shape &ranks, const Shape &sizes);
  std::string pickAttributes();
  /// Wraps the body in its launch and its function, and picks the target.
  Program finish(const std::string &launch, int64_t ampereOdds);

  // Global and shared memory: Memory.cpp.
  /// The attributes of an access to global memory: `given`, and perhaps a hint.
  std::string pickHint(const std::string &given = "");
  Shape pickStrides(const Shape &sizes, const std::vector<size_t> &order,
                    int64_t unit, const WindowNeeds &needs);
  /// For a twin, a step along the first dimension is `twinShift`.
  Window makeMemRef(const Tile &tile, Shape sizes, const WindowNeeds &needs,
                    const Shape &twinShift = {});
  Window makeWindow(const Tile &tile, WindowNeeds needs = {});
  bool hasRoom(const Shape &shape, Element element) const;
  Tile allocate(const Shape &shape, Element element, int64_t bound);
  Tile slice(const Tile &source, const Shape &offsets, const Shape &shape);
  Tile pickView(const Tile &shared);
  void copyIn(const Window &window, const Tile &shared);
  void copyOut(const Tile &shared, const Window &window);
  void fill(const Tile &shared);
  bool gatherPixels(const Tile &shared);
  void drain(const Tile &shared);
  Tile load(const Window &window);
  Tile load(const Tile &shared);
  void store(const Tile &value, const Tile &shared);
  void store(const Tile &value, const Window &window, bool add);
  void output(Tile value);
  bool readBack();
  bool passToNextTrip();
  bool writeOverlapping();

  // Register tiles: Values.cpp.
  Tile makeConstant(const Tile &like, int64_t value);
  Tile convert(Tile value, Element element, bool mayRound = false);
  Tile tame(const Tile &value, int64_t bound);
  /// Any value of this shape and type, old or new, within this bound.
  Tile obtain(const Tile &like);
  Tile makeValue(const Tile &like);
  Tile pickValue();
  Tile combine(Tile left, Tile right);
  Tile applyUnary(Tile value);
  Tile emitReduce(const std::string &kind, const Tile &value, size_t dim);
  Tile reduce(Tile value, size_t dim);
  Tile broadcast(const Tile &value, size_t dim, int64_t size);
  Tile transpose(const Tile &value);
  Tile reshape(const Tile &value);
  Tile gatherRows(const Tile &like);
  void scatterRows(Tile value);

  // Control flow and gemms: Control.cpp.
  using Body = std::function<std::vector<Tile>(std::vector<Tile>)>;
  struct Loop {
    int64_t trips;
    int64_t step;
    /// Zero for an `scf.for`.
    int64_t stages;
    /// How often a pipeline states its stages, in percent.
    int64_t stagesOdds = 85;
    /// If set, the upper bound. It must allow no more than `trips`.
    std::string upper = "";
    /// If set, the lower bound, and the trips may belong to different blocks.
    std::string partStart = "";
  };
  Loop pickLoop(int64_t step);
  std::vector<Tile> emitLoop(Loop loop, std::vector<Tile> inits,
                             const Body &trip);
  void emitRegion(const char *yield,
                  const std::function<std::vector<Tile>()> &ops);
  std::string pickCondition();
  /// `branch` is told whether it makes the first of the two regions.
  std::vector<Tile>
  emitIf(const std::string &condition, std::vector<Tile> results,
         const std::function<std::vector<Tile>(bool)> &branch);
  bool addLoop();
  bool addIf();
  bool addGemmLoop();
  Tile emitGemm(const Tile &a, bool transposeA, const Tile &b, bool transposeB,
                Tile acc);
  void addStatements(int64_t count);
  /// Stores each value from `first` on that nothing has used.
  void observe(size_t first, const std::vector<Tile> &kept = {});

  // What only `Family::Layer` has: Layers.cpp.
  /// A value whose sums along a dimension, which this picks, are exact.
  Tile pickTerms(size_t &dim);
  void emitCombiner(
      const std::vector<Element> &elements,
      const std::function<std::string(const std::vector<std::string> &)> &ops);
  Tile fold();
  Tile scan();
  Tile sliceRegisters(const Tile &value);
  Tile joinRegisters(const Tile &value);
  Tile spreadElement(const Tile &value);
  Tile callGeneric(Tile value);
  Tile scaleByPowers(const Tile &value);
  Tile makeRows(int64_t count, int64_t limit, bool mayRepeat);
  bool copyRows();
  bool updateGlobal();
  bool updateShared();
  bool addWhile();
  bool addSplit();
  Tile makeFactor(const Shape &shape, Element element);
  bool addOddGemm();
  void addLayerStatement();

  Family family;
  bool makesDemands;
  Program program;
  std::vector<std::string> parameters;
  /// Parameters and private functions.
  std::string preamble;
  std::string host;
  /// Allocations, which open the launch's body.
  std::string prologue;
  std::string body;
  int names = 0;
  Scope scope;
  int64_t sharedBytes = 0;
  int64_t sharedPercent;
  /// The statements that may still be added.
  int64_t fuel = 0;
  /// The accumulator of the program's gemms, or empty if it has none.
  Shape gemmShape;
  /// The size of their A, if it is made in registers.
  int64_t operandBytes = 0;
  /// How often a window suits TMA though nothing needs that, in percent.
  int64_t tidyOdds = 0;
  /// How often an allocation opens the launch's body, in percent.
  int64_t hoistOdds = 80;
};

} // namespace tile::generator

#endif // TILE_TEST_TOOLS_GENERATOR_BUILDER_H
