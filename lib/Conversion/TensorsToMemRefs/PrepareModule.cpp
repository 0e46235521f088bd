//===- PrepareModule.cpp - The options that hold for a whole module -------===//

#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/Bounds.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEPREPAREMODULE
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Null, after an error that starts with `purpose`, if there is none.
static func::FuncOp findEntry(ModuleOp module, const Twine &purpose) {
  auto functions = llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [](func::FuncOp function) {
        return function.isPublic() && !function.isExternal();
      });
  if (functions.size() > 1)
    llvm::erase_if(functions, [](func::FuncOp other) {
      return other.getName() != "main";
    });
  if (functions.size() == 1)
    return functions[0];
  emitError(module.getLoc())
      << purpose << ", there must be one public function, or one called 'main'";
  return nullptr;
}

static LogicalResult nameEntry(ModuleOp module, StringRef name) {
  func::FuncOp entry = findEntry(module, "to name the entry '" + name + "'");
  if (!entry)
    return failure();
  SymbolTable symbols(module);
  if (Operation *other = symbols.lookup(name); other && other != entry)
    return emitError(other->getLoc()) << "this has the name '" << name
                                      << "' already; give the entry another";
  return symbols.rename(entry, name);
}

/// Takes `ARG.DIM=MIN..MAX/DIVISOR`, with either part of the right side.
static LogicalResult addBounds(ModuleOp module, StringRef text) {
  unsigned argument = 0;
  SizeBounds bounds;
  StringRef rest = text;
  auto take = [&](StringRef before, auto &number) {
    return rest.consume_front(before) && !rest.consumeInteger(10, number);
  };
  if (!take("", argument) || !take(".", bounds.dim) ||
      !rest.consume_front("=") ||
      (!rest.starts_with("/") &&
       !(take("", bounds.min) && take("..", bounds.max))) ||
      (!rest.empty() && !take("/", bounds.divisor)) || !rest.empty())
    return emitError(module.getLoc())
           << "cannot read the bound '" << text
           << "'; write ARG.DIM=MIN..MAX, ARG.DIM=/DIVISOR or "
              "ARG.DIM=MIN..MAX/DIVISOR";
  func::FuncOp entry = findEntry(module, "to bound a size");
  if (!entry)
    return failure();
  if (argument >= entry.getNumArguments())
    return emitError(entry.getLoc())
           << "the bound '" << text << "' names argument " << argument
           << ", but there are " << entry.getNumArguments();
  SmallVector<Attribute> entries = {bounds.getAttr(module.getContext())};
  for (const SizeBounds &other : getBounds(entry.getArgument(argument)))
    if (other.dim != bounds.dim)
      entries.push_back(other.getAttr(module.getContext()));
  auto list = ArrayAttr::get(module.getContext(), entries);
  if (failed(verifyBounds(entry.getLoc(), list,
                          entry.getArgumentTypes()[argument])))
    return failure();
  entry.setArgAttr(argument, TileDialect::kBoundsAttr, list);
  return success();
}

/// Splitting an operand pays only if the other side uses each element often.
static void allowTf32x3(linalg::LinalgOp op) {
  constexpr int64_t kLeastUses = 256;
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  auto isNarrow = [&](ArrayRef<unsigned> loops) {
    auto own = llvm::map_to_vector(
        loops, [&](unsigned loop) { return extents[loop]; });
    return ShapedType::isStaticShape(own) &&
           ShapedType::getNumElements(own) < kLeastUses;
  };
  FailureOr<linalg::ContractionDimensions> loops =
      linalg::inferContractionDims(op);
  if (op.getNumReductionLoops() &&
      !(linalg::isaContractionOpInterface(op) && succeeded(loops) &&
        (isNarrow(loops->m) || isNarrow(loops->n))))
    op->setAttr(kTf32x3Hint, UnitAttr::get(op->getContext()));
}

static void allowTf32(Operation *op) {
  if (auto gemm = dyn_cast<GemmOp>(op); gemm && gemm.getFactorType().isF32())
    gemm.setTf32(true);
  if (auto structured = dyn_cast<linalg::LinalgOp>(op);
      structured && structured.getNumReductionLoops())
    op->setAttr(kTf32Hint, UnitAttr::get(op->getContext()));
}

namespace {
struct PrepareModule : tiles::impl::TilePrepareModuleBase<PrepareModule> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!entryName.empty() && failed(nameEntry(module, entryName)))
      return signalPassFailure();
    for (const std::string &text : bounds)
      if (failed(addBounds(module, text)))
        return signalPassFailure();
    if (assumeAligned)
      module->setAttr(TileDialect::kAlignedAttr,
                      BoolAttr::get(&getContext(), true));
    auto functions = module.getOps<func::FuncOp>();
    bool hasTensors = llvm::any_of(functions, isTensorFunction);
    // Tensors have no calling convention.
    for (auto function : functions)
      if (hasTensors &&
          function.getFunctionType()
              .walk([](TensorType) { return WalkResult::interrupt(); })
              .wasInterrupted())
        function.setNoInline(false);
    OpPassManager passes(ModuleOp::getOperationName());
    // With no pipeline of its own, the inliner changes nothing but the calls.
    if (containsOp<func::CallOp>(module))
      passes.addPass(createInlinerPass({}, [](OpPassManager &) {}));
    // Front ends leave globals of their own dialects, which nothing uses.
    if (hasTensors)
      passes.addPass(createSymbolDCEPass());
    if (failed(runPipeline(passes, module)))
      return signalPassFailure();
    if (tf32)
      module.walk(allowTf32);
    if (tf32x3)
      module.walk(allowTf32x3);
  }
};
} // namespace
