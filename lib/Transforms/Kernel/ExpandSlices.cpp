//===- ExpandSlices.cpp - Slices of register tiles, as parts and joins ----===//

#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEEXPANDSLICES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Every `stride`th element along `dim`, which is one of each group of so many.
static Value takeStrided(Emitter &e, Value tile, int64_t dim, int64_t offset,
                         int64_t extent, int64_t stride) {
  if (stride == 1 || extent == 1)
    return takePart(e, tile, dim, offset, extent);
  SmallVector<int64_t> shape(getTileType(tile).getShape());
  int64_t first = offset - offset % stride;
  tile = takePart(e, tile, dim, first,
                  std::min(extent * stride, shape[dim] - first));
  tile = takePart(e, tile, dim, 0, extent * stride);
  shape[dim] = extent;
  SmallVector<int64_t> grouped = shape;
  grouped.insert(grouped.begin() + dim + 1, stride);
  tile = takePart(e, reshape(e, tile, grouped), dim + 1, offset - first, 1);
  return reshape(e, tile, shape);
}

static FailureOr<Value> slice(Emitter &e, Value tile,
                              ArrayRef<OpFoldResult> offsets,
                              ArrayRef<int64_t> sizes,
                              ArrayRef<int64_t> strides) {
  SmallVector<int64_t> spans(sizes);
  SmallVector<OpFoldResult> varying(offsets.size(), e.getIndexAttr(0));
  for (auto [dim, offset, size, stride] :
       llvm::enumerate(offsets, sizes, strides)) {
    std::optional<int64_t> start = getConstantIntValue(offset);
    int64_t extent = getTileType(tile).getDimSize(dim);
    if (stride < 1 || stride > kMaxTileElements || size < 1)
      return emitError(e.getLoc(), "a slice of a tile needs sizes and strides "
                                   "that are positive constants");
    int64_t span = (size - 1) * stride + 1;
    if (start.value_or(0) < 0 || start.value_or(0) > extent - span)
      return emitError(e.getLoc())
             << "this leaves its tile along dimension " << dim << ", which has "
             << extent << " elements";
    if (start) {
      tile =
          takeStrided(e, tile, static_cast<int64_t>(dim), *start, size, stride);
    } else {
      spans[dim] = span;
      varying[dim] = offset;
    }
  }
  if (llvm::all_of(varying, isZeroInteger))
    return tile;
  explain(&*e.getInsertionPoint(), Topic::Layouts,
          "sliced through shared memory: an offset is not constant",
          Verdict::Missed);
  Value shared = storeInShared(e, toStored(e, tile));
  tile =
      fromStored(e, loadIfShared(e, SliceOp::create(e, spans, shared, varying)),
                 getElementTypeOrSelf(tile));
  for (auto [dim, size, stride] : llvm::enumerate(sizes, strides))
    if (spans[dim] != size)
      tile = takeStrided(e, tile, static_cast<int64_t>(dim), 0, size, stride);
  return tile;
}

static Value interleave(Emitter &e, InterleaveOp op) {
  SmallVector<int64_t> shape(getTileType(op.getSources()[0]).getShape());
  int64_t inner = op.getDimAttr().getInt() + 1;
  shape.insert(shape.begin() + inner, 1);
  auto sources = llvm::map_to_vector(
      op.getSources(), [&](Value source) { return reshape(e, source, shape); });
  Value groups = JoinOp::create(
      e, withExtent(getTileType(sources[0]), inner, op.getNumOperands()),
      sources, inner);
  return reshape(e, groups, op.getType().getShape());
}

/// A fold of vectors is one of single rows, which gives tiles.
static void foldAsRows(FoldOp fold) {
  Emitter e(fold);
  for (OpOperand &use : fold->getOpOperands())
    use.set(
        reshape(e, use.get(), {1, getTileType(use.get()).getNumElements()}));
  fold.setDim(1);
  e.setInsertionPointAfter(fold);
  for (Value result : fold.getResults()) {
    result.setType(RankedTensorType::get({1}, result.getType()));
    Value scalar = toScalar(e, result);
    result.replaceAllUsesExcept(scalar, scalar.getDefiningOp());
  }
}

static LogicalResult expand(Operation *op) {
  Emitter e(op);
  std::optional<Value> result;
  if (auto part = dyn_cast<tensor::ExtractSliceOp>(op)) {
    auto strides =
        llvm::map_to_vector(part.getMixedStrides(), [](OpFoldResult stride) {
          return getConstantIntValue(stride).value_or(0);
        });
    result = slice(e, part.getSource(), part.getMixedOffsets(),
                   part.getStaticSizes(), strides);
    if (result)
      result = reshape(e, *result, part.getType().getShape());
  } else if (auto element = dyn_cast<tensor::ExtractOp>(op)) {
    SmallVector<int64_t> ones(element.getIndices().size(), 1);
    result = slice(e, element.getTensor(),
                   getAsOpFoldResult(element.getIndices()), ones, ones);
    if (result)
      result = toScalar(e, *result);
  } else if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
    result = JoinOp::create(e, concat.getType(), concat.getInputs(),
                            concat.getDim());
  } else {
    result = interleave(e, cast<InterleaveOp>(op));
  }
  if (!result)
    return failure();
  op->getResult(0).replaceAllUsesWith(*result);
  op->erase();
  return success();
}

static LogicalResult expandSlices(KernelOp kernel) {
  for (Operation *op : collectOps<Operation *>(kernel)) {
    if (auto fold = dyn_cast<FoldOp>(op);
        fold && !isa<TensorType>(fold.getType(0)))
      foldAsRows(fold);
    if (isa<tensor::ExtractSliceOp, tensor::ExtractOp, tensor::ConcatOp,
            InterleaveOp>(op) &&
        failed(expand(op)))
      return failure();
  }
  eraseDeadOps(kernel);
  for (ReshapeOp op : collectOps<ReshapeOp>(kernel))
    if (!isTileShape(cast<ShapedType>(op.getType()).getShape()))
      return emitError(op.getLoc(), "this tile has too many dimensions or "
                                    "elements to be sliced with a stride");
  return success();
}

namespace {
struct ExpandSlicesPass : tiles::impl::TileExpandSlicesBase<ExpandSlicesPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Sequential, expandSlices)))
      signalPassFailure();
  }
};
} // namespace
