//===- Changes.cpp - Other schedules for a launch -------------------------===//
//
// Nothing here knows what the compiler would choose, or what it can meet. A
// value that is the default anyway gives the same code, and one that cannot be
// met is refused; neither costs any of the budget.
//
//===----------------------------------------------------------------------===//

#include "Changes.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

bool Change::conflictsWith(const Change &other) const {
  return ops.front() == other.ops.front() &&
         attributes.front().getName() == other.attributes.front().getName();
}

void Change::apply(const IRMapping &copies) const {
  for (Operation *op : ops)
    for (NamedAttribute attribute : attributes)
      copies.lookup(op)->setAttr(attribute.getName(), attribute.getValue());
}

std::string mlir::tiles::describePlace(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place ? "line " + std::to_string(place.getLine()) + ": " : "";
}

namespace {
/// Ops that get the same attributes: the variants of one linalg op, of which a
/// call runs only one, or the copies of one inlined launch.
using Siblings = SmallVector<Operation *>;

class Lister {
public:
  explicit Lister(func::FuncOp function)
      : function(function), builder(function.getContext()) {}

  std::vector<Change> list();

private:
  template <typename OpT>
  void forEachGroup(void (Lister::*visit)(OpT));
  void visitLaunch(LaunchOp launch);
  void visitGrid(LaunchOp launch);
  void visitPipeline(PipelineOp pipeline);

  void add(StringRef name, Attribute value, double doubt);
  void addNumbers(StringRef name, ArrayRef<std::pair<int64_t, double>> values) {
    for (auto [value, doubt] : values)
      add(name, builder.getI64IntegerAttr(value), doubt);
  }
  void addFlag(StringRef name, bool value, double doubt) {
    add(name, builder.getBoolAttr(value), doubt);
  }

  func::FuncOp function;
  Builder builder;
  std::vector<Change> changes;
  /// What all changes to the ops in hand have in common.
  Change common;
};
} // namespace

void Lister::add(StringRef name, Attribute value, double doubt) {
  if (llvm::any_of(common.ops,
                   [&](Operation *op) { return op->getAttr(name); }))
    return;
  Change &change = changes.emplace_back(common);
  change.attributes.push_back(builder.getNamedAttr(name, value));
  change.doubt += doubt;
  llvm::raw_string_ostream label(change.label);
  label << name << " = ";
  value.print(label, /*elideType=*/true);
}

void Lister::visitGrid(LaunchOp launch) {
  int64_t rank = launch.getRank();
  if (rank == 0)
    return;
  bool multiplies = containsOp<GemmOp>(launch);
  addFlag("persistent", !multiplies, 2);
  addFlag("persistent", multiplies, 2.5);
  if (rank > 1)
    addNumbers("group", {{8, 2.2}, {16, 2.4}, {4, 2.6}, {1, 3.5}, {32, 4}});
  if (!containsOp<CopyOp>(launch))
    return;

  addNumbers("teams", {{2, multiplies ? 1.2 : 4}, {3, 5}});
  // Blocks seldom share a load unless they multiply.
  auto addCluster = [&](ArrayRef<int64_t> blocks, double doubt) {
    add("cluster", builder.getI64ArrayAttr(blocks),
        multiplies ? doubt : doubt + 5);
  };
  SmallVector<int64_t> single(rank, 1);
  addCluster(single, 1);
  for (int64_t dim = 0; dim < rank; ++dim) {
    SmallVector<int64_t> blocks = single;
    blocks[dim] = 4;
    addCluster(blocks, 4);
    blocks[dim] = 2;
    addCluster(blocks, 1);
    if (dim + 2 == rank) {
      blocks.back() = 2;
      addCluster(blocks, 3);
    }
  }
}

void Lister::visitLaunch(LaunchOp launch) {
  size_t gemms = collectOps<GemmOp>(launch).size();
  if (gemms)
    addNumbers("threads", {{128, 3}, {256, 3}, {384, 4}, {512, 4}});
  else
    addNumbers("threads",
               {{128, 1}, {256, 1}, {512, 1}, {64, 1.5}, {1024, 2}, {32, 3}});
  visitGrid(launch);
  if (containsOp<CopyOp>(launch)) {
    addFlag("warp_specialize", false, gemms ? 4.5 : 2);
    addFlag("warp_specialize", true, gemms ? 4.5 : 2);
  }
  // Both are allowed by default, and matter most between a loop's gemms.
  if (gemms) {
    addFlag("overlap", false, gemms > 1 ? 2 : 5);
    addFlag("take_turns", false, gemms > 1 ? 1.5 : 5);
  }
}

void Lister::visitPipeline(PipelineOp pipeline) {
  if (containsOp<CopyOp>(pipeline))
    addNumbers("stages",
               {{4, 2.3}, {3, 2.7}, {5, 3}, {6, 3}, {2, 3.6}, {8, 4}, {1, 6}});
}

template <typename OpT>
void Lister::forEachGroup(void (Lister::*visit)(OpT)) {
  llvm::MapVector<std::tuple<Location, int, unsigned>, Siblings> groups;
  function.walk([&](OpT op) {
    // The arguments tell grids of different ranks apart.
    groups[{op.getLoc(), containsOp<GemmOp>(op),
            op.getBody()->getNumArguments()}]
        .push_back(op);
  });
  bool multiplies = containsOp<GemmOp>(function);
  for (auto &[key, siblings] : groups) {
    // Beside a gemm, other launches take little of the time.
    bool isMinor = multiplies && !containsOp<GemmOp>(siblings.front());
    common.ops = siblings;
    common.doubt = isMinor ? 3 : 0;
    bool isAlone =
        llvm::count_if(groups, [&](auto &other) {
          return containsOp<GemmOp>(other.second.front()) == multiplies;
        }) == 1;
    common.label = isAlone && !isMinor ? "" : describePlace(siblings.front());
    (this->*visit)(cast<OpT>(siblings.front()));
  }
}

std::vector<Change> Lister::list() {
  forEachGroup(&Lister::visitLaunch);
  forEachGroup(&Lister::visitPipeline);
  return changes;
}

std::vector<Change> mlir::tiles::listSchedules(func::FuncOp function) {
  return Lister(function).list();
}

std::vector<Change> mlir::tiles::listParameters(ModuleOp program,
                                                ArrayRef<std::string> defines) {
  constexpr size_t kMostSettings = 4096;
  // A tile's size usually matters more than any attribute of its schedule.
  constexpr double kDoubtEach = 0.6;
  std::vector<Change> settings(1);
  for (ParamOp param : program.getOps<ParamOp>()) {
    std::string name = param.getSymName().str();
    if (!param.getChoices() || llvm::any_of(defines, [&](StringRef define) {
          return define.split('=').first == name;
        }))
      continue;
    for (size_t index = 0, count = settings.size(); index < count; ++index) {
      for (Attribute choice : param.getChoicesAttr()) {
        if (choice == param.getValue())
          continue;
        std::string value;
        llvm::raw_string_ostream stream(value);
        choice.print(stream, /*elideType=*/true);
        Change setting = settings[index];
        setting.defines.push_back(llvm::formatv("{0}={1}", name, value));
        setting.label += llvm::formatv(
            "{0}{1} = {2}", setting.label.empty() ? "" : ", ", name, value);
        setting.doubt += kDoubtEach;
        settings.push_back(std::move(setting));
      }
    }
    SmallVector<Change, 0> sorted(settings.begin(), settings.end());
    sortByLargest(sorted, [](const Change &setting) { return -setting.doubt; });
    settings.assign(sorted.begin(),
                    sorted.begin() + std::min(sorted.size(), kMostSettings));
  }
  settings.erase(settings.begin());
  return settings;
}
