//===- CarriedTiles.cpp - Narrow tiles that go round a loop ---------------===//
//
// LLVM gives each carried scalar a register of its own. Every trip would so
// take the words of a narrow tile apart, and put them together again for its
// gemm.
//
//===----------------------------------------------------------------------===//

#include "Distribute.h"
#include "TileDialect/Analysis/Storage.h"

using namespace mlir;
using namespace mlir::tiles;

static ValueRange castTo(Emitter &e, TypeRange types, ValueRange values) {
  return UnrealizedConversionCastOp::create(e, types, values).getResults();
}

/// The words that stand for `tile`, or its own type if it stays as it is.
static SmallVector<Type> getCarriedTypes(Type tile) {
  if (!isRegisterTile(tile) || getElementBytes(tile) >= kRegisterBytes ||
      !fillsRegisters(tile))
    return {tile};
  return SmallVector<Type>(getRegisterCount(tile),
                           IntegerType::get(tile.getContext(), 32));
}

static Values pack(Emitter &e, ValueRange values) {
  Values packed;
  for (Value value : values) {
    SmallVector<Type> types = getCarriedTypes(value.getType());
    llvm::append_range(packed, types[0] == value.getType()
                                   ? ValueRange(value)
                                   : castTo(e, types, value));
  }
  return packed;
}

static Values unpack(Emitter &e, TypeRange types, ValueRange packed) {
  return llvm::map_to_vector(types, [&](Type type) {
    ValueRange own = packed.take_front(getCarriedTypes(type).size());
    packed = packed.drop_front(own.size());
    return own[0].getType() == type ? own[0] : castTo(e, type, own)[0];
  });
}

void tiles::packCarriedTiles(KernelOp kernel) {
  for (scf::ForOp loop : collectOps<scf::ForOp>(kernel)) {
    if (loop.getOps<AsyncGemmOp>().empty() ||
        llvm::all_of(loop.getResultTypes(), [](Type type) {
          return getCarriedTypes(type)[0] == type;
        }))
      continue;
    Emitter e(loop);
    auto packed = scf::ForOp::create(
        e, loop.getLowerBound(), loop.getUpperBound(), loop.getStep(),
        pack(e, loop.getInitArgs()), nullptr, loop.getUnsignedCmp());
    loop->replaceAllUsesWith(
        unpack(e, loop.getResultTypes(), packed.getResults()));
    e.setInsertionPointToStart(packed.getBody());
    loop.getInductionVar().replaceAllUsesWith(packed.getInductionVar());
    for (auto [old, value] : llvm::zip(
             loop.getRegionIterArgs(),
             unpack(e, loop.getResultTypes(), packed.getRegionIterArgs())))
      old.replaceAllUsesWith(value);
    Operation *yield = loop.getBody()->getTerminator();
    packed.getBody()->getOperations().splice(packed.getBody()->end(),
                                             loop.getBody()->getOperations());
    e.setInsertionPoint(yield);
    yield->setOperands(pack(e, yield->getOperands()));
    loop.erase();
  }
}

SmallVector<Values> tiles::lowerPacking(const Site &site,
                                        UnrealizedConversionCastOp op) {
  if (Type tile = op.getResultTypes()[0]; isRegisterTile(tile)) {
    Values words = llvm::map_to_vector(
        op.getInputs(), [&](Value word) { return site[word][0]; });
    return {unpackWords(site.e, words, getElementTypeOrSelf(tile))};
  }
  // Unpinned, LLVM would carry what they are made of.
  return llvm::map_to_vector(
      pin(site.e, packWords(site.e, site[op.getInputs()[0]])),
      [](Value word) { return Values{word}; });
}
