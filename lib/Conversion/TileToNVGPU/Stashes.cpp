//===- Stashes.cpp - Register tiles that wait in shared memory ------------===//

#include "Distribute.h"

using namespace mlir;
using namespace mlir::tiles;

/// Where a thread keeps each vector of its share of `tile`. The threads'
/// vectors of one number lie side by side, so that no banks conflict.
static Values getPlaces(const Site &site, Type tile, Value stash, Value slot) {
  Emitter &e = site.e;
  int64_t vectors = llvm::divideCeilSigned(
      static_cast<int64_t>(Share(tile).elements.size()) * getElementBytes(tile),
      kVectorBytes);
  int64_t stride = site.role.threads * kVectorBytes;
  Value start = e.add(ThreadBlock::getSharedOffset(e, stash),
                      e.mul(site.role.thread, kVectorBytes));
  start = e.add(start, e.mul(e.toI32(slot), vectors * stride));
  return llvm::map_to_vector(llvm::seq(vectors), [&](int64_t number) {
    return site.cta.getSharedPointer(e, e.add(start, number * stride));
  });
}

void tiles::lowerStash(const Site &site, StashOp op) {
  Type type = op.getValue().getType();
  Values places = getPlaces(site, type, op.getStash(), op.getSlot());
  size_t length = kVectorBytes / getElementBytes(type);
  Values elements(site[op.getValue()]);
  elements.resize(places.size() * length, elements.back());
  for (auto [number, place] : llvm::enumerate(places))
    storeShared(
        site.e, place,
        packWords(site.e, ArrayRef(elements).slice(number * length, length)));
}

Values tiles::lowerUnstash(const Site &site, UnstashOp op) {
  Values elements;
  for (Value place : getPlaces(site, op.getType(), op.getStash(), op.getSlot()))
    elements.append(unpackWords(site.e, loadShared(site.e, place, kVectorBytes),
                                op.getType().getElementType()));
  elements.truncate(Share(op.getType()).elements.size());
  return elements;
}
