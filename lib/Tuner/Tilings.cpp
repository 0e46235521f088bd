//===- Tilings.cpp - Other tilings for a linalg product -------------------===//

#include "Changes.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Conversion/LinalgToTile/DescribeGemm.h"
#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/Planning/CostModel.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>

using namespace mlir;
using namespace mlir::tiles;
namespace harness = ::tile::harness;

constexpr size_t kMaxTilings = 256;

/// Gives a function the shapes and the integers of one call.
static LogicalResult specialize(func::FuncOp function,
                                const harness::Arguments &arguments) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (auto [parameter, argument] :
       llvm::zip_equal(function.getArguments(), arguments)) {
    Location loc = parameter.getLoc();
    Type type = parameter.getType();
    if (type.isIntOrIndex()) {
      int64_t value = readInteger(argument.getType(), argument.getOrigin());
      parameter.replaceAllUsesWith(arith::ConstantOp::create(
          builder, loc, builder.getIntegerAttr(type, value)));
    } else if (auto shaped = dyn_cast<MemRefType>(type)) {
      parameter.setType(shaped.clone(argument.getLayout().sizes));
      auto cast = memref::CastOp::create(builder, loc, type, parameter);
      parameter.replaceAllUsesExcept(cast, cast);
    }
  }
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(),
                                           function.getResultTypes()));
  PassManager passes = PassManager::on<func::FuncOp>(function.getContext());
  passes.addPass(createCanonicalizerPass());
  return passes.run(function);
}

/// The tilings that the op's own attributes leave open, the best first.
static std::multimap<double, GemmTiling> rankTilings(Operation *op,
                                                     const GemmProblem &problem,
                                                     const GpuTarget &target) {
  std::multimap<double, GemmTiling> ranked;
  for (const GemmTiling &tiling : listTilings(problem, target, getDemands(op)))
    ranked.emplace(estimateGemm(problem, tiling, target), tiling);
  return ranked;
}

/// The work of whole tiles, over that of the problem.
static double getPadding(const GemmProblem &problem, const GemmTiling &tiling) {
  auto along = [](int64_t extent, int64_t size) {
    return static_cast<double>(llvm::alignTo(extent, size)) /
           static_cast<double>(extent);
  };
  return along(problem.m.inner * problem.m.outer, tiling.m) *
         along(problem.n.inner * problem.n.outer, tiling.n);
}

/// By their doubt.
static std::multimap<double, Change> proposeTilings(Operation *op,
                                                    const std::string &place,
                                                    const GemmProblem &problem,
                                                    const GpuTarget &target) {
  constexpr double kDoubtOfLoss = 15, kDoubtOfRepeat = 1.2;
  // Where DRAM is the limit, the model sees no harm in tiles that are mostly
  // empty.
  constexpr double kDoubtOfPadding = 2;
  // The model errs alike on tilings that are alike, so each further one of a
  // family is worth less than the first of another.
  constexpr int64_t kFamilyWidth = 64;
  std::map<std::array<int64_t, 4>, int> families;
  std::multimap<double, GemmTiling> ranked = rankTilings(op, problem, target);
  std::multimap<double, Change> changes;
  Builder builder(op);
  for (auto [time, tiling] : ranked) {
    Change change;
    change.ops = {op};
    change.attributes = {
        builder.getNamedAttr(kSizesHint, builder.getI64ArrayAttr(
                                             {tiling.m, tiling.n, tiling.k})),
        builder.getNamedAttr(kSplitsHint,
                             builder.getI64IntegerAttr(tiling.splits)),
        builder.getNamedAttr(
            kClusterHint,
            builder.getI64ArrayAttr({tiling.cluster.m, tiling.cluster.n}))};
    change.label =
        llvm::formatv("{0}{1}x{2}x{3}", place, tiling.m, tiling.n, tiling.k);
    if (tiling.splits > 1)
      change.label += " split " + std::to_string(tiling.splits);
    if (tiling.cluster.getSize() > 1)
      change.label +=
          llvm::formatv(" cluster {0}x{1}", tiling.cluster.m, tiling.cluster.n);
    int &earlier = families[{llvm::divideCeilSigned(tiling.m, kFamilyWidth),
                             llvm::divideCeilSigned(tiling.n, kFamilyWidth),
                             tiling.splits > 1, tiling.cluster.getSize()}];
    change.doubt = kDoubtOfLoss * std::log(time / ranked.begin()->first) +
                   kDoubtOfPadding * std::log(getPadding(problem, tiling)) +
                   kDoubtOfRepeat * earlier++;
    changes.emplace(change.doubt, change);
  }
  return changes;
}

std::vector<Change>
mlir::tiles::listTilings(func::FuncOp function,
                         const harness::Arguments &arguments,
                         const GpuTarget &target, bool isStrict) {
  IRMapping copies;
  // The function may refer to its module's constants.
  OwningOpRef<Operation *> module = function->getParentOp()->clone(copies);
  auto sized = cast<func::FuncOp>(copies.lookup(function.getOperation()));
  // A location survives the patterns that rebuild an op.
  function.walk([&](linalg::LinalgOp op) {
    copies.lookup(op.getOperation())
        ->setLoc(OpaqueLoc::get(op.getOperation(), op.getLoc()));
  });
  if (failed(specialize(sized, arguments)))
    return {};

  SmallVector<std::pair<Operation *, GemmProblem>> products;
  for (auto &[op, problem] : describeGemms(sized, target, isStrict))
    if (auto *original =
            OpaqueLoc::getUnderlyingLocationOrNull<Operation *>(op->getLoc());
        original && problem.isKnown())
      products.emplace_back(original, problem);
  std::vector<Change> changes;
  for (auto &[op, problem] : products) {
    std::string place = products.size() > 1 ? describePlace(op) : "";
    for (auto [rank, entry] :
         llvm::enumerate(proposeTilings(op, place, problem, target)))
      if (rank < kMaxTilings)
        changes.push_back(entry.second);
  }
  return changes;
}
