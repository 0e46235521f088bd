//===- Results.cpp - The arguments that stand for results -----------------===//

#include "TileDialect/Checker/Run.h"

#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"
#include "TileDialect/Harness/Support.h"
#include "TileDialect/IR/Unsigned.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;

/// The sizes of all the results, one after another, for these arguments. Those
/// that do not follow from the arguments' sizes and integers are missing.
static SmallVector<std::optional<int64_t>>
inferSizes(ModuleOp program, StringRef entry, const harness::Arguments &given) {
  OwningOpRef<ModuleOp> copy = program.clone();
  auto function = copy->lookupSymbol<func::FuncOp>(entry);
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  for (auto [parameter, argument] : llvm::zip(function.getArguments(), given)) {
    Type type = parameter.getType();
    if (auto tensor = dyn_cast<RankedTensorType>(type)) {
      // Sizes that are values, unlike those of a type, cannot make an op
      // invalid by disagreeing.
      SmallVector<Value> sizes;
      for (auto [dim, size] : llvm::enumerate(argument.getLayout().sizes))
        if (tensor.isDynamicDim(dim))
          sizes.push_back(arith::ConstantIndexOp::create(builder, size));
      parameter.replaceAllUsesWith(
          tensor::EmptyOp::create(builder, tensor, sizes));
    } else if (type.isIntOrIndex()) {
      parameter.replaceAllUsesWith(arith::ConstantOp::create(
          builder,
          builder.getIntegerAttr(
              type, readInteger(argument.getType(), argument.getOrigin()))));
    }
  }
  Operation *exit = function.front().getTerminator();
  builder.setInsertionPoint(exit);
  SmallVector<Value> sizes;
  for (Value result : exit->getOperands())
    if (auto type = dyn_cast<RankedTensorType>(result.getType()))
      for (int64_t dim = 0; dim < type.getRank(); ++dim)
        sizes.push_back(tensor::DimOp::create(builder, result, dim));
  exit->setOperands(sizes);
  function.setType(builder.getFunctionType(function.getArgumentTypes(),
                                           exit->getOperandTypes()));

  PassManager passes(program.getContext());
  passes.enableVerifier(false);
  passes.addPass(createTileExpandScans());
  passes.addPass(createTilePrepareModule());
  passes.addPass(createConvertElementwiseToLinalgPass());
  passes.addPass(memref::createResolveShapedTypeResultDimsPass());
  passes.addPass(createCanonicalizerPass());
  passes.addPass(memref::createResolveShapedTypeResultDimsPass());
  (void)passes.run(*copy);
  return llvm::map_to_vector(
      function.front().getTerminator()->getOperands(),
      [](Value size) { return getConstantIntValue(size); });
}

/// A model's wide integers are tokens, labels or positions, so default data for
/// them must lie within everything that it gathers from.
static void addIndexSpecs(ModuleOp program, func::FuncOp function,
                          harness::Recipe &recipe) {
  int64_t limit = INT64_MAX;
  program.walk([&](tensor::ExtractOp gather) {
    for (auto [size, index] : llvm::zip(gather.getTensor().getType().getShape(),
                                        gather.getIndices()))
      if (size > 0 && !getConstantIntValue(index) &&
          !index.getDefiningOp<linalg::IndexOp>())
        limit = std::min(limit, size);
  });
  if (limit == INT64_MAX)
    return;
  for (Type type : function.getArgumentTypes()) {
    Type element = getElementTypeOrSelf(type);
    bool isIndex = isa<TensorType>(type) &&
                   (element.isInteger(32) || element.isInteger(64));
    recipe.specs.push_back(isIndex ? "_:range=0," + std::to_string(limit - 1)
                                   : "_");
  }
}

Error mlir::tiles::addResultSpecs(ModuleOp program, StringRef entry,
                                  harness::Parameters &parameters,
                                  harness::Recipe &recipe) {
  auto function = program.lookupSymbol<func::FuncOp>(entry);
  if (!function)
    return {};
  for (auto [parameter, isUnsigned] : llvm::zip(
           parameters, findUnsigned(function, function.getFunctionType())))
    parameter.layout.isUnsigned = isUnsigned;
  if (!function.getNumResults() || recipe.specs.size() >= parameters.size())
    return {};
  if (recipe.specs.empty())
    addIndexSpecs(program, function, recipe);
  size_t inputs = function.getNumArguments();
  if (!recipe.specs.empty() && recipe.specs.size() < inputs)
    return Error("the function has " + std::to_string(inputs) +
                 " arguments, but there are " +
                 std::to_string(recipe.specs.size()) + " --arg");
  auto isDynamic = [](const harness::Parameter &parameter) {
    return llvm::is_contained(parameter.layout.sizes,
                              harness::Parameter::kDynamic);
  };
  size_t given = std::max(recipe.specs.size(), inputs);
  if (llvm::none_of(ArrayRef(parameters).drop_front(given), isDynamic)) {
    if (!recipe.specs.empty())
      recipe.specs.resize(parameters.size(), "_");
    return {};
  }

  harness::Result<harness::Arguments> arguments = makeArguments(
      harness::Parameters(parameters.begin(), parameters.begin() + given),
      recipe);
  if (!arguments)
    return arguments.getError();
  recipe.specs.resize(given, "_");
  SmallVector<std::optional<int64_t>> sizes =
      inferSizes(program, entry, *arguments);
  ArrayRef<std::optional<int64_t>> rest = sizes;
  for (size_t index = inputs; index < parameters.size(); ++index) {
    size_t rank = parameters[index].layout.sizes.size();
    auto own = rest.take_front(rank);
    rest = rest.drop_front(rank);
    if (index < given)
      continue;
    if (llvm::any_of(own, [](auto size) { return size < 0; }))
      return Error("cannot work out the shape of result " +
                   std::to_string(index - inputs) + "; give it an --arg");
    recipe.specs.push_back(
        rank ? llvm::join(
                   llvm::map_range(
                       own, [](auto size) { return std::to_string(*size); }),
                   "x")
             : "_");
  }
  return {};
}
