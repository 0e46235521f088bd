//===- Alignment.cpp - Which of a launch's kernels a call takes -----------===//

#include "TileDialect/Transforms/Alignment.h"

#include "TileDialect/Analysis/Walks.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/WindowEmitter.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::tiles;

static bool startsWithinVector(Value memref, int64_t elementBytes) {
  auto view = memref.getDefiningOp<memref::ReinterpretCastOp>();
  return view && ShapedType::isStatic(view.getStaticOffsets().front()) &&
         view.getStaticOffsets().front() % (kVectorBytes / elementBytes) != 0;
}

llvm::SetVector<Value> tiles::findVectorMemRefs(LaunchOp launch) {
  llvm::SetVector<Value> memrefs;
  auto countElements = [](WindowOpInterface op) {
    return cast<ShapedType>(op.getMovedTile().getType()).getNumElements();
  };
  int64_t largest = 0;
  launch.walk([&](WindowOpInterface op) {
    largest = std::max(largest, countElements(op));
  });
  bool hasGemm = containsOp<GemmOp>(launch);
  launch.walk([&](WindowOpInterface op) {
    if (!isa<MemRefType>(op.getMemory().getType()))
      return;
    Window window(op);
    // A view that starts within a vector must not keep the others from theirs.
    if (startsWithinVector(op.getMemory(), window.elementBytes))
      return;
    // Nor must a few values for each row, which gain nothing by vectors.
    // Beside a gemm, such a load may be a bias, of which a thread needs many.
    constexpr int64_t kFewBytes = 32, kSmallShare = 64;
    if (isa<TensorType>(op.getMovedTile().getType()) &&
        (countElements(op) * window.elementBytes <= kFewBytes ||
         (window.tileRank == 1 && ShapedType::isDynamic(window.sizes.back()) &&
          countElements(op) * kSmallShare <= largest &&
          (op.isStore() || !hasGemm))))
      return;
    if (window.getTileMinor() &&
        (window.isContiguous() ? computeProduct(window.extents)
                               : window.extents[*window.minor]) *
                window.elementBytes % kVectorBytes ==
            0)
      memrefs.insert(window.memref);
  });
  return memrefs;
}

Value tiles::emitIsAligned(Emitter &e, LaunchOp launch) {
  Value all = e.i1(true);
  for (Value memref : findVectorMemRefs(launch)) {
    Window window(memref);
    all = e.both(WindowEmitter(e, window).test(window.getAlignedConditions()),
                 all);
  }
  return all;
}

std::optional<bool> tiles::getPromisedAlignment(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto promise = op->getAttrOfType<BoolAttr>(TileDialect::kAlignedAttr))
      return promise.getValue();
  return std::nullopt;
}

void tiles::promiseAlignment(Operation *op, bool isAligned) {
  op->setDiscardableAttr(TileDialect::kAlignedAttr,
                         BoolAttr::get(op->getContext(), isAligned));
}
