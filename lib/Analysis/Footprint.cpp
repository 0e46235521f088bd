//===- Footprint.cpp - Where some accesses may reach ----------------------===//

#include "TileDialect/Analysis/Footprint.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Window.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;

Footprint::Footprint(const MemoryAccess &access) {
  Value memory = access.use->get();
  if (!access.isGlobal()) {
    auto buffer = getSharedRoot(memory).getDefiningOp<BufferOp>();
    auto begin = static_cast<int64_t>(*buffer.getOffset());
    ranges.emplace_back(begin, begin + getBufferBytes(buffer));
    view = memory;
    return;
  }
  memrefs.push_back(memory);
  int64_t rank = cast<MemRefType>(memory.getType()).getRank();
  box = {SmallVector<OpFoldResult>(rank), SmallVector<int64_t>(rank, 1)};
  if (auto window = dyn_cast<WindowOpInterface>(access.getOp()))
    box = Window(window).getBox();
  else if (auto load = dyn_cast<memref::LoadOp>(access.getOp()))
    box.offsets = getAsOpFoldResult(load.getIndices());
}

Footprint Footprint::getWholeBuffer() const {
  Footprint whole = *this;
  whole.view = nullptr;
  return whole;
}

bool Footprint::meets(const Footprint &later, Operation *loop) const {
  if (memrefs.size() == 1 && memrefs == later.memrefs)
    return !hasDistinctElements(memrefs[0]) ||
           !areDisjoint(box, later.box, loop);
  for (Value memref : memrefs)
    for (Value other : later.memrefs)
      if (mayAlias(memref, other))
        return true;
  for (auto [begin, end] : ranges)
    for (auto [otherBegin, otherEnd] : later.ranges)
      if (begin < otherEnd && otherBegin < end)
        return !view || !later.view ||
               !areDisjointViews(view, later.view, loop);
  return false;
}

bool Footprint::widenBox(const Box &other) {
  bool grew = false;
  for (auto [offset, extent, otherOffset, otherExtent] :
       llvm::zip(box.offsets, box.extents, other.offsets, other.extents)) {
    if (!offset)
      continue;
    LinearForm gap = otherOffset ? LinearForm::get(otherOffset) : LinearForm();
    if (!otherOffset || !gap.add(LinearForm::get(offset), -1) ||
        !gap.terms.empty()) {
      offset = OpFoldResult();
      grew = true;
      continue;
    }
    int64_t hull = std::max(extent, gap.constant + otherExtent) -
                   std::min<int64_t>(gap.constant, 0);
    if (gap.constant < 0)
      offset = otherOffset;
    grew |= std::exchange(extent, hull) != hull;
  }
  return grew;
}

bool Footprint::widen(const Footprint &other) {
  size_t known = memrefs.size();
  for (Value memref : other.memrefs)
    if (!llvm::is_contained(memrefs, memref))
      memrefs.push_back(memref);
  if (known)
    return memrefs.size() == 1 ? widenBox(other.box) : memrefs.size() > known;

  auto all = ranges;
  all.append(other.ranges);
  llvm::sort(all);
  decltype(ranges) joined;
  for (auto [begin, end] : all) {
    if (joined.empty() || joined.back().second < begin)
      joined.emplace_back(begin, end);
    joined.back().second = std::max(joined.back().second, end);
  }
  bool grew = joined != ranges || (view && view != other.view);
  ranges = joined;
  if (grew)
    view = nullptr;
  return grew;
}
