//===- tool.cpp - Builds a program with the ops' classes, and lowers it ---===//
//
// Prints the program, or with an argument what the pipelines make of it.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Pipelines/Pipelines.h"
#include "TileDialect/Pipelines/Registration.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::tiles;

static const char kSkeleton[] = R"(
func.func @built(%A: memref<64x64xf16>, %C: memref<64x64xf32>,
                 %I: memref<64x64xi32>, %Copy: memref<32x64xf16>) {
  return
})";

static void build(Block &function) {
  OpBuilder b(function.getTerminator());
  Location loc = b.getUnknownLoc();
  auto index = [&](int64_t n) -> OpFoldResult { return b.getIndexAttr(n); };
  SmallVector<OpFoldResult> origin(2, index(0));
  Value matrix = function.getArgument(0), sums = function.getArgument(1);
  auto tile = RankedTensorType::get({64, 64}, b.getF32Type());

  auto launch = LaunchOp::create(b, loc, {index(1)}, {index(1)});
  launch.setThreads(128);
  b.setInsertionPointToStart(launch.getBody());
  Value shared =
      AllocOp::create(b, loc, SharedType::get({64, 64}, b.getF16Type()));
  Value start = LoadOp::create(b, loc, tile, sums, origin);
  auto loop = PipelineOp::create(b, loc, index(0), index(2), index(1), start);
  loop.setStages(2);
  {
    OpBuilder::InsertionGuard guard(b);
    loop.getBody()->clear();
    b.setInsertionPointToStart(loop.getBody());
    CopyOp::create(b, loc, matrix, shared, origin);
    Value sum = GemmOp::create(b, loc, shared, shared,
                               loop.getRegionIterArgs()[0], false, true);
    YieldOp::create(b, loc, sum);
  }
  Value peak = ReduceOp::create(b, loc, tile.clone({64}), ReduceKind::Max,
                                loop.getResult(0), 1);
  Value all = BroadcastOp::create(b, loc, tile, peak, 1);
  Value turned = TransposeOp::create(b, loc, tile, all, {1, 0});
  StoreOp::create(b, loc, turned, sums, origin, {}, /*add=*/true);
  Value flat =
      IotaOp::create(b, loc, tile.clone({4096}, b.getI32Type()), uint64_t{0});
  Value square = ReshapeOp::create(b, loc, tile.clone(b.getI32Type()), flat);
  StoreOp::create(b, loc, square, function.getArgument(2), origin);

  Value whole = AllocOp::create(b, loc, shared.getType());
  CopyOp::create(b, loc, matrix, whole, origin);
  Value half = SliceOp::create(b, loc, {32, 64}, whole, {index(32), index(0)});
  TmaStoreOp::create(b, loc, half, function.getArgument(3), ValueRange(),
                     b.getDenseI64ArrayAttr({0, 0}), ValueRange(),
                     b.getDenseI64ArrayAttr({}), StringAttr());
  TmaStoreWaitOp::create(b, loc, uint64_t{0}, /*read=*/false);
}

/// Whether the accessors give back what was built.
static bool inspect(ModuleOp module) {
  bool holds = true;
  module.walk([&](LaunchOp op) {
    holds &= op.getRank() == 1 && op.getThreads() == 128 &&
             op.getMixedBounds().size() == op.getMixedSteps().size() &&
             !op.getCluster() && !op.getTeams() && !op.getDependentLaunch();
  });
  module.walk([&](YieldOp op) {
    PipelineOp loop = op.getParentOp();
    holds &= loop.getStages() == 2 && loop.getMixedRange().size() == 3 &&
             loop.getInductionVar() && op.getValues().size() == 1;
  });
  module.walk([&](GemmOp op) {
    TypedValue<SharedType> right = op.getB();
    SharedType type = right.getType();
    holds &= op.getDepth() == 64 && op.getTransposeB() && !op.getTf32() &&
             type == SharedType::get(type.getContext(), type.getShape(),
                                     type.getElementType(), type.getLayout()) &&
             getElementBytes(type) == 2 && isTileShape(type.getShape()) &&
             isStorableElement(type.getElementType()) &&
             isRegisterTile(op.getAcc().getType());
  });
  module.walk([&](WindowOpInterface op) {
    holds &= isGlobalMemRef(op.getMemory().getType()) && op.getMovedTile() &&
             op.getMixedOffsets().size() == 2 && op.getMixedEdges().empty();
  });
  module.walk([&](CopyOp op) { holds &= !op.isStore() && !op.getIm2col(); });
  auto window = Im2colAttr::get(module.getContext(), {3}, {1}, {1}, {2}, {2});
  return holds && window.getFilter()[0] == 3 &&
         TileDialect::kNameAttr == "tile.name";
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerTileDialects(registry);
  registerTilePasses();
  MLIRContext context(registry);
  context.loadDialect<TileDialect>();
  auto module = parseSourceString<ModuleOp>(kSkeleton, &context);
  build(module->getBody()->front().getRegion(0).front());
  if (failed(verify(*module)) || !inspect(*module))
    return 1;

  PassManager passes(&context);
  passes.addPass(createLinalgToTile());
  passes.addPass(
      createLinalgToTile(LinalgToTileOptions{{64, 64, 64}, 2, kSms}));
  PipelineOptions options;
  options.arch = "sm_90a";
  options.explain = false;
  if (argc > 1 && StringRef(argv[1]) == "tma")
    buildTileLowerTmaPipeline(passes, options);
  else if (argc > 1)
    buildTileToNVVMPipeline(passes);
  if (failed(passes.run(*module)))
    return 1;
  module->print(llvm::outs());
  return 0;
}
