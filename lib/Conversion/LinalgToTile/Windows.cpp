//===- Windows.cpp - The view and the offsets of an access ----------------===//

#include "Windows.h"

#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Layout/Hardware.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

NestWindow tiles::getWindow(Host &host, const Access &access,
                            ArrayRef<Expr> tiled, const Offsets &offsets,
                            const std::optional<ExtraDim> &extra) {
  IndexBuilder &math = host.math;
  Index offset = access.getOffset();
  Loops loops = subtract(offset.getLoops(), tiled);
  sortByStride(loops, access);
  size_t untiled = loops.size();
  llvm::append_range(loops, tiled);

  SmallVector<OpFoldResult> firsts;
  NestWindow window;
  window.view = host.beforeLaunch([&] {
    OpFoldResult base = host.get(offset.getBase());
    SmallVector<Host::Dim> dims;
    for (Expr loop : loops) {
      // The view holds just the part of the loop that the guards leave.
      OpFoldResult first = math.get(0), end = host.getExtent(loop);
      for (const Index &guard : access.guards) {
        if (guard.getCoefficient(loop) == 1)
          first =
              math.create<arith::MaxSIOp>(first, host.get(0 - guard.getBase()));
        else if (guard.getCoefficient(loop) == -1)
          end = math.create<arith::MinSIOp>(end, host.get(guard.getBase() + 1));
      }
      if (!access.guards.empty())
        end = math.create<arith::MaxSIOp>(
            math.create<arith::SubIOp>(end, first), math.get(0));
      // A loop of one trip stands in for none. Its stride must suit TMA.
      Index stride =
          loop->getExtent() == 1 ? kL2LineBytes : offset.getCoefficient(loop);
      if (access.buffer->hasWholeVectors && stride == 1)
        end = math.roundUp(end, kVectorBytes /
                                    getElementBytes(access.buffer->element));
      base = math.add(base, math.multiply(first, host.get(stride)));
      dims.push_back({end, stride});
      firsts.push_back(first);
    }
    if (extra)
      dims.insert(dims.begin() + untiled, extra->dim);
    // A view cannot have a constant offset below zero, so it steps back
    // instead.
    if (std::optional<int64_t> back = getConstantIntValue(base);
        back && *back < 0) {
      dims.insert(dims.begin(), {math.get(2), *back});
      window.offsets.push_back(math.get(1));
      base = math.get(0);
      ++untiled;
    }
    return host.makeView(access.buffer, base, dims);
  });
  for (auto [loop, first] : llvm::zip_equal(loops, firsts))
    window.offsets.push_back(
        math.create<arith::SubIOp>(offsets.at(loop), first));
  if (extra)
    window.offsets.insert(window.offsets.begin() + untiled, extra->offset);
  return window;
}
