//===- Operands.cpp - Nests that put a gemm's operands in order -----------===//

#include "Operands.h"

#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/Graph/Stencils.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

constexpr int64_t kLongRowBytes = 256;

/// The fewest steps of so many bytes that make whole vectors.
static int64_t countToVector(int64_t bytes) {
  return kVectorBytes / std::gcd(bytes, kVectorBytes);
}

/// A temporary in which the last `run` loops are one row, and each row starts
/// at a multiple of 16 bytes if its length is known.
Access OperandPlanner::addAlignedTemporary(Type element, ArrayRef<Expr> loops,
                                           size_t run) {
  auto sizes = llvm::map_to_vector(loops, std::mem_fn(&Node::getExtent));
  if (loops.size() > run) {
    Index &size = sizes[loops.size() - run];
    std::optional<int64_t> step =
        countPoints(loops.take_back(run - 1)).getConstant();
    if (std::optional<int64_t> known = size.getConstant(); known && step)
      size = llvm::alignTo(*known,
                           countToVector(*step * getElementBytes(element)));
  }
  return {graph.addTemporary(element, sizes),
          llvm::map_to_vector<0>(loops, Index::of)};
}

Expr OperandPlanner::compute(Expr value, const Access &target) {
  graph.nests.push_back(withNewLoops(pool, {{{target, value}}, source}));
  return pool.load(target);
}

Expr OperandPlanner::computeOperand(Expr core, ArrayRef<Expr> k) {
  SmallVector<Expr> loads =
      llvm::filter_to_vector(listNodes(core), [&](Expr node) {
        return node->kind == Kind::Load && node->dependsOn(k);
      });
  // Windows that overlap, as a convolution's do, share their elements.
  if (loads.size() == 1 && isCopyable(loads[0]) &&
      !isInjective(pool, loads[0]->access)) {
    const Access &windows = loads[0]->access;
    Access whole = getWhole(pool, windows.buffer);
    Rewriter rewriter(pool);
    rewriter.map(loads[0], pool.load(whole));
    Expr value = rewriter.rewrite(core);
    if (value->loops == whole.getLoops() && subtract(k, core->loops).empty()) {
      whole.buffer = graph.addTemporary(core->type, whole.buffer->sizes);
      compute(value, whole);
      return pool.load({whole.buffer, windows.indices});
    }
  }
  // Every type goes to the tensor cores if it is dense along K.
  Loops outer = subtract(core->loops, k), inner(k);
  if (!loads.empty())
    for (Loops *loops : {&outer, &inner})
      sortByStride(*loops, loads[0]->access);
  outer.append(inner);
  return compute(core, addAlignedTemporary(core->type, outer));
}

/// An `im2col` copy takes its trips along the channels, so both operands must
/// be dense there, or the filter along N.
void OperandPlanner::arrangeConvolution(Operands &operands,
                                        const Product &product) {
  if (std::optional<Packing> packing =
          matchPacking(operands.a, product.m, operands.k))
    pack(operands, *packing);
  Expr &image = operands.a, &filter = operands.b;
  std::optional<Im2col> im2col = matchIm2col(image, product.m, operands.k);
  if (!im2col)
    return;
  if (im2col->hasChannelsFirst) {
    Access windows = image->access, whole = getWhole(pool, windows.buffer);
    Expr value = pool.load(whole);
    SmallVector<Index> sizes = whole.buffer->sizes;
    moveChannelsLast(sizes);
    moveChannelsLast(whole.indices);
    moveChannelsLast(windows.indices);
    windows.buffer = whole.buffer = graph.addTemporary(image->type, sizes);
    compute(value, whole);
    image = pool.load(windows);
  }
  Loops taps = intersect(im2col->taps, operands.k), dense = product.n;
  dense.push_back(taps.back());
  if (llvm::none_of(dense,
                    [&](Expr loop) { return isDense(filter->access, loop); })) {
    Loops order = subtract(filter->loops, taps);
    order.append(taps);
    filter = compute(filter, addAlignedTemporary(filter->type, order));
  }
}

/// A window's row of taps and its channels then lie in one run, which is what a
/// trip takes. The added channels are zero in both operands.
void OperandPlanner::pack(Operands &operands, const Packing &packing) {
  Access image = operands.a->access, filter = operands.b->access;
  const Packing::Slide &last = packing.slides.back();
  int64_t bytes = getElementBytes(operands.a->type);
  // Rows of an unknown length are aligned only if each pixel is.
  bool isRun = last.dilation == 1 && last.pixel->getExtent().getConstant();
  Loops channels = packing.channels;
  Expr given = channels.empty() ? nullptr : channels.pop_back_val();
  int64_t count = given ? *given->getExtent().getConstant() : 1;
  int64_t padded =
      llvm::alignTo(count, countToVector(bytes * (isRun ? last.stride : 1)));
  Expr channel = padded > count ? pool.forceLoop(padded) : given;
  if (channel)
    channels.push_back(channel);
  if (channel != given) {
    Rewriter widen(pool);
    if (given)
      widen.map(given, channel);
    for (Access *access : {&image, &filter}) {
      *access = widen.rewrite(*access);
      access->guards.push_back(count - 1 - Index::of(channel));
    }
  }

  Loops taps, order = subtract(image.getLoops(), channels), places;
  Rewriter toWindows(pool);
  for (auto [dim, pixel, tap, stride, dilation] : packing.slides) {
    Index moving = Index::of(pixel) * stride + Index::of(tap) * dilation;
    // The slack keeps a size from being negative where there are no pixels.
    Index extent =
        *moving.getMost() + (pixel->getExtent().getConstant() ? 1 : stride);
    Expr place = places.emplace_back(pool.forceLoop(extent));
    Index change = Index::of(place) - moving, &index = image.indices[dim];
    for (Index &guard : image.guards)
      guard =
          guard + change * *guard.getCoefficient(tap).divideExactly(dilation);
    index = index + change;
    image.guards.append({index, image.buffer->sizes[dim] - 1 - index});
    toWindows.map(place, moving);
    order = subtract(order, {pixel, tap});
    taps.push_back(tap);
  }
  // The loops of a group of channels come first, with those of the batch.
  sortByStride(order, filter);
  order.append(places);
  order.append(channels);
  Expr packed =
      compute(pool.load(image), addAlignedTemporary(operands.a->type, order,
                                                    channels.size() + 1));
  operands.a = toWindows.rewrite(packed);

  operands.k = taps;
  operands.k.append(channels);
  Index offset = filter.getOffset();
  Loops run(ArrayRef(operands.k).take_back(channels.size() + 1));
  int64_t length = *countPoints(run).getConstant();
  int64_t step = kWgmmaDepthBytes / bytes;
  if (length % step && length * bytes < kLongRowBytes && last.dilation == 1) {
    // TMA takes several times as long for a row that ends within its box. So
    // each window gets a row of its own, which zeros fill up.
    Expr along = pool.forceLoop(llvm::alignTo(length, step));
    Rewriter toRows(pool);
    toRows.map(places.back(), Index::of(last.pixel) * last.stride);
    for (Expr loop : channels)
      toRows.map(loop, Index(0));
    Access rows = toRows.rewrite(packed->access);
    rows.indices.back() = rows.indices.back() + Index::of(along);
    rows.guards.push_back(length - 1 - Index::of(along));
    order.truncate(order.size() - run.size());
    order.append({last.pixel, along});
    operands.a = toWindows.rewrite(
        compute(pool.load(rows), graph.addTemporaryOver(packed->type, order)));

    Rewriter toRow(pool);
    auto extents = llvm::map_to_vector(run, std::mem_fn(&Node::getExtent));
    for (auto [loop, digit] :
         llvm::zip(run, pool.delinearize(Index::of(along), extents)))
      toRow.map(loop, digit);
    filter = toRow.rewrite(filter);
    filter.guards.push_back(length - 1 - Index::of(along));
    operands.k.truncate(operands.k.size() - run.size());
    run = {along};
    operands.k.push_back(along);
  } else if (channel == given && run.size() > 1 &&
             llvm::all_of(
                 llvm::zip(run, llvm::drop_begin(run)), [&](auto pair) {
                   auto [outer, inner] = pair;
                   return offset.getCoefficient(outer) ==
                          offset.getCoefficient(inner) * inner->getExtent();
                 })) {
    return;
  }
  order = subtract(filter.getLoops(), operands.k);
  sortByStride(order, filter);
  order.append(operands.k);
  operands.b =
      compute(pool.load(filter),
              addAlignedTemporary(operands.b->type, order, run.size()));
}

Nest OperandPlanner::arrangeStencil(const Nest &nest, const Product &product) {
  constexpr int64_t kLeastPixels = 1 << 12;
  Expr image = skipWidening(product.a), filter = skipWidening(product.b);
  if (!slides(image, product.m, product.k) || !isCopyable(filter) ||
      graph.getBounds(countPoints(product.m)).max < kLeastPixels)
    return nest;
  for (Expr channel : intersect(product.batch, filter->loops)) {
    if (!isDense(image->access, channel) || isDense(filter->access, channel))
      continue;
    Loops order = subtract(filter->loops, channel);
    order.push_back(channel);
    Rewriter rewriter(pool);
    rewriter.map(filter,
                 compute(filter, addAlignedTemporary(filter->type, order)));
    return rewriter.rewrite(nest);
  }
  return nest;
}

/// A factor is its high part, which tf32 holds, and a low one. Number `low` of
/// the first two parts is the latter, and the others are the former. Only the
/// last has infinities and NaNs, since they would meet the other factor's
/// zeros.
Expr OperandPlanner::computeTf32Parts(Expr factor, ArrayRef<Expr> k, Expr part,
                                      int64_t low) {
  constexpr int64_t kCutBits = 13, kExponent = 0x7f800000;
  // Windows that overlap share their elements.
  Access windows = factor->access;
  bool isWhole = !windows.guards.empty() || !isInjective(pool, windows);
  Access each = isWhole ? getWhole(pool, windows.buffer) : windows;
  Expr value = pool.load(each);

  Type single = value->type, word = pool.getBuilder().getI32Type();
  auto mask = [&](Expr bits, int64_t kept) {
    return pool.apply<arith::AndIOp>(word, {bits, pool.getInteger(word, kept)});
  };
  auto toBits = [&](Expr real) {
    return pool.apply<arith::BitcastOp>(word, real);
  };
  auto cut = [&](Expr bits) {
    return pool.apply<arith::BitcastOp>(single, mask(bits, -(1 << kCutBits)));
  };
  Expr isFinite = pool.compare(
      pool.getBuilder().getAttr<arith::CmpIPredicateAttr>(
          arith::CmpIPredicate::ne),
      mask(toBits(value), kExponent), pool.getInteger(word, kExponent));
  Expr finite = pool.select(isFinite, value, pool.getZero(single));
  Expr high = cut(toBits(finite));
  Expr rest = toBits(pool.apply<arith::SubFOp>(single, {finite, high}));
  std::array<Expr, 3> parts = {
      high, high,
      // A sum makes a NaN quiet, so that the cut leaves it one.
      pool.select(isFinite, high,
                  pool.apply<arith::AddFOp>(single, {value, value}))};
  parts[low] = cut(pool.apply<arith::AddIOp>(
      word, {rest, pool.getInteger(word, 1 << (kCutBits - 1))}));

  // tf32 must be dense along K.
  Loops outer = subtract(value->loops, k), inner = intersect(value->loops, k);
  for (Loops *loops : {&outer, &inner})
    sortByStride(*loops, each);
  outer.append(inner);
  Access target = addAlignedTemporary(single, outer);
  SmallVector<Index> sizes =
      isWhole ? windows.buffer->sizes : target.buffer->sizes;
  if (isWhole)
    target = each;
  sizes.insert(sizes.begin(), static_cast<int64_t>(parts.size()));
  target.buffer = graph.addTemporary(single, sizes);
  Nest nest = {{}, source};
  for (auto [number, stored] : llvm::enumerate(parts)) {
    Access plane = target;
    plane.indices.insert(plane.indices.begin(), static_cast<int64_t>(number));
    nest.stores.push_back({plane, stored});
  }
  graph.nests.push_back(withNewLoops(pool, nest));
  if (isWhole)
    target = {target.buffer, windows.indices, windows.guards};
  target.indices.insert(target.indices.begin(), Index::of(part));
  return pool.load(target);
}

/// The small products come first, while the sum is small too.
void OperandPlanner::splitIntoTf32(Operands &operands) {
  Expr part = pool.forceLoop(3);
  operands.a = computeTf32Parts(operands.a, operands.k, part, /*low=*/0);
  operands.b = computeTf32Parts(operands.b, operands.k, part, /*low=*/1);
  operands.k.push_back(part);
}
