//===- Contraction.cpp - A sum of products, as a gemm ---------------------===//

#include "TileDialect/Graph/Contraction.h"

#include "TileDialect/Graph/Stencils.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

Expr graph::skipWidening(Expr factor) {
  while (factor->is<arith::ExtFOp, arith::ExtSIOp>())
    factor = factor->operands[0];
  return factor;
}

std::optional<Product> graph::matchProduct(Expr sum, ArrayRef<Expr> kept) {
  if (sum->kind != Kind::Reduce ||
      !sum->hasName<arith::AddFOp, arith::AddIOp>())
    return std::nullopt;
  Expr term = sum->operands[0];
  if (term->is<arith::ExtFOp>())
    term = term->operands[0];
  if (!term->is<arith::MulFOp, arith::MulIOp>())
    return std::nullopt;
  Expr a = term->operands[0], b = term->operands[1];
  if (!a->dependsOn(sum->bound) || !b->dependsOn(sum->bound))
    return std::nullopt;
  Loops m = subtract(intersect(kept, a->loops), b->loops);
  Loops n = subtract(intersect(kept, b->loops), a->loops);
  return Product{sum, a, b, m, n, subtract(kept, unite(m, n)), sum->bound};
}

std::optional<Product> graph::matchProduct(const Nest &nest) {
  SmallVector<Expr> reductions = nest.getReductions();
  if (reductions.size() != 1)
    return std::nullopt;
  return matchProduct(reductions[0], nest.getKeptLoops());
}

SmallVector<Product, 2> graph::matchSiblings(const Nest &nest) {
  SmallVector<Product, 2> products;
  Loops kept = nest.getKeptLoops();
  for (Expr sum : nest.getReductions()) {
    std::optional<Product> product = matchProduct(sum, kept);
    if (!product)
      return {};
    products.push_back(*product);
    if (const Product &first = products.front();
        product->a != first.a || product->b->loops != first.b->loops ||
        product->k != first.k)
      return {};
  }
  return products;
}

SmallVector<Nest, 1> graph::getParts(const Nest &gemm) {
  SmallVector<Nest, 1> parts;
  for (const Store &store : gemm.stores) {
    if (parts.empty() ||
        parts.back().stores.back().access.getLoops() != store.access.getLoops())
      parts.emplace_back(gemm).stores.clear();
    parts.back().stores.push_back(store);
  }
  return parts;
}

bool graph::isMatrixProduct(const Nest &nest, const Product &product) {
  if (product.m.empty() == product.n.empty())
    return !product.m.empty();
  return nest.origin == Nest::Origin::MatrixProduct &&
         llvm::none_of(listNodes(product.sum), [&](Expr node) {
           return slides(node, unite(product.m, product.n), product.k);
         });
}

bool graph::isCopyable(Expr load) {
  if (load->kind != Kind::Load || !load->access.guards.empty())
    return false;
  Index offset = load->access.getOffset();
  return offset.isLinear() && llvm::all_of(load->loops, [&](Expr loop) {
           return llvm::all_of(
               offset.getCoefficient(loop).getTerms(),
               [](const Index::Term &term) { return term.factor > 0; });
         });
}

namespace {
/// A subscript of an image that is `pixel * stride + tap * dilation - before`.
struct Slide {
  Expr pixel = nullptr, tap = nullptr;
  int64_t outputs = 1, stride = 1, taps = 1, dilation = 1, before = 0;
};
} // namespace

static std::optional<Slide> matchSlide(const Index &index, ArrayRef<Expr> m,
                                       ArrayRef<Expr> k) {
  Slide slide;
  std::optional<int64_t> base = index.getBase().getConstant();
  if (!index.isLinear() || !base || *base > 0)
    return std::nullopt;
  slide.before = -*base;
  for (Expr loop : index.getLoops()) {
    std::optional<int64_t> extent = loop->getExtent().getConstant();
    std::optional<int64_t> step = index.getCoefficient(loop).getConstant();
    if (extent < 1 || step < 1)
      return std::nullopt;
    if (!slide.pixel && llvm::is_contained(m, loop))
      std::tie(slide.pixel, slide.outputs, slide.stride) =
          std::tuple(loop, *extent, *step);
    else if (!slide.tap && llvm::is_contained(k, loop))
      std::tie(slide.tap, slide.taps, slide.dilation) =
          std::tuple(loop, *extent, *step);
    else
      return std::nullopt;
  }
  return slide;
}

static std::optional<Im2col>
matchChannelsLast(const Access &access, ArrayRef<Expr> m, ArrayRef<Expr> k) {
  const Buffer &image = *access.buffer;
  auto spatialRank = static_cast<int64_t>(image.sizes.size()) - 2;
  if (spatialRank < 1 || spatialRank > kMaxIm2colRank ||
      image.strides.back() != 1)
    return std::nullopt;
  // Each tap is a trip, which few channels would leave mostly empty.
  if (std::optional<int64_t> bytes =
          (image.sizes.back() * getElementBytes(image.element)).getConstant();
      bytes && (*bytes < kWgmmaDepthBytes || *bytes % kVectorBytes))
    return std::nullopt;
  // The copy goes through the whole batch, and all the channels.
  auto spans = [&](size_t dim, ArrayRef<Expr> loops) {
    Expr loop = access.indices[dim].getAtom();
    return image.sizes[dim] == 1 ? access.indices[dim] == 0
                                 : llvm::is_contained(loops, loop) &&
                                       loop->getExtent() == image.sizes[dim];
  };
  if (!spans(0, m) || !spans(spatialRank + 1, k))
    return std::nullopt;

  Im2col result;
  result.pixels = access.indices.front().getLoops();
  SmallVector<int64_t> filter, strides, dilations, low, high;
  SmallVector<Index> edges;
  int64_t maxCorner = llvm::maxIntN(getIm2colCornerBits(spatialRank));
  bool isPointwise = true;
  for (int64_t dim = 1; dim <= spatialRank; ++dim) {
    const Index &index = access.indices[dim];
    std::optional<Slide> slide = matchSlide(index, m, k);
    std::optional<int64_t> size = image.sizes[dim].getConstant();
    if (!slide || size < 1)
      return std::nullopt;
    auto [pixel, tap, outputs, stride, taps, dilation, before] = *slide;
    // With channels in blocks, overlapping views give longer trips.
    if (tap && !pixel && access.guards.empty())
      return std::nullopt;
    // The copy visits every window that fits, so the output must have them all.
    int64_t reach = (taps - 1) * dilation;
    int64_t spare = before + *size - ((outputs - 1) * stride + reach + 1);
    if (!pixel)
      stride = std::max<int64_t>(spare + 1, 1);
    if (spare >= stride || stride > kMaxIm2colStride ||
        std::max({before, -spare, reach, dilation}) > maxCorner)
      return std::nullopt;
    if (pixel)
      result.pixels.push_back(pixel);
    result.taps.push_back(tap);
    filter.push_back(taps);
    strides.push_back(stride);
    dilations.push_back(dilation);
    low.push_back(before);
    high.push_back(std::max<int64_t>(-spare, 0));
    edges.append({index, *size - 1 - index});
    isPointwise &= !reach && stride == 1 && !before && !spare;
  }
  result.taps.push_back(access.indices.back().getAtom());
  Loops used = result.pixels;
  llvm::copy_if(result.taps, std::back_inserter(used),
                [](Expr tap) { return tap; });
  auto isEdge = [&](const Index &guard) {
    return llvm::is_contained(edges, guard);
  };
  // A pointwise convolution is a plain gemm.
  if (isPointwise || m.empty() || unite(used, {}) != unite(m, k) ||
      !llvm::all_of(access.guards, isEdge))
    return std::nullopt;
  result.geometry = Im2colAttr::get(image.element.getContext(), filter, strides,
                                    dilations, low, high);
  return result;
}

std::optional<Im2col> graph::matchIm2col(Expr load, ArrayRef<Expr> m,
                                         ArrayRef<Expr> k) {
  if (load->kind != Kind::Load)
    return std::nullopt;
  std::optional<Im2col> result = matchChannelsLast(load->access, m, k);
  Buffer image = *load->access.buffer;
  // A copy pays only if TMA can then fetch the pixels.
  if (result || image.sizes.size() < 3 ||
      !(image.sizes[1] * getElementBytes(image.element))
           .divideExactly(kVectorBytes))
    return result;
  Access access = load->access;
  access.buffer = &image;
  moveChannelsLast(access.indices);
  moveChannelsLast(image.sizes);
  image.strides.back() = 1;
  if ((result = matchChannelsLast(access, m, k)))
    result->hasChannelsFirst = true;
  return result;
}

/// Whether TMA can fetch windows as they lie, in trips that fill a wgmma.
static bool suitsViews(const Access &access, const Packing &packing) {
  Index offset = access.getOffset();
  int64_t bytes = getElementBytes(access.buffer->element);
  Loops others = access.getLoops(), k = packing.channels;
  for (const Packing::Slide &slide : packing.slides)
    k.push_back(slide.tap);
  sortByStride(k, access);
  Index run = 1;
  for (Expr loop : llvm::reverse(k)) {
    if (offset.getCoefficient(loop) != run)
      break;
    run = run * loop->getExtent();
    llvm::erase(others, loop);
  }
  return access.guards.empty() &&
         (run * bytes).getConstant().value_or(INT64_MAX) >= kWgmmaDepthBytes &&
         llvm::all_of(others, [&](Expr loop) {
           return (offset.getCoefficient(loop) * bytes)
                          .getConstant()
                          .value_or(0) %
                      kVectorBytes ==
                  0;
         });
}

std::optional<Packing> graph::matchPacking(Expr load, ArrayRef<Expr> m,
                                           ArrayRef<Expr> k) {
  const Access &access = load->access;
  if (load->kind != Kind::Load || access.isFlat ||
      !access.getOffset().isLinear() || !subtract(k, load->loops).empty())
    return std::nullopt;
  Packing packing;
  packing.channels.assign(k);
  for (auto [dim, index] : llvm::enumerate(access.indices)) {
    Loops pixels = intersect(index.getLoops(), m),
          taps = intersect(index.getLoops(), k);
    if (pixels.empty() || taps.empty())
      continue;
    std::optional<int64_t> stride =
        index.getCoefficient(pixels[0]).getConstant();
    std::optional<int64_t> dilation =
        index.getCoefficient(taps[0]).getConstant();
    if (index.getLoops().size() > 2 || stride < 1 || dilation < 1 ||
        taps[0]->getExtent().getConstant() < 1)
      return std::nullopt;
    packing.slides.push_back({dim, pixels[0], taps[0], *stride, *dilation});
    llvm::erase(packing.channels, taps[0]);
  }
  // Those loops must matter only through their own subscript.
  for (const Packing::Slide &slide : packing.slides) {
    auto holds = [&](const Index &index) {
      return !intersect(index.getLoops(), {slide.pixel, slide.tap}).empty();
    };
    const Index &own = access.indices[slide.dim];
    if (llvm::count_if(access.indices, holds) > 1 ||
        llvm::any_of(access.guards, [&](const Index &guard) {
          return holds(guard - own) && holds(guard + own) && holds(guard);
        }))
      return std::nullopt;
  }
  sortByStride(packing.channels, access);
  if (packing.slides.empty() || !countPoints(packing.channels).getConstant() ||
      suitsViews(access, packing) || matchIm2col(load, m, k))
    return std::nullopt;
  return packing;
}

void graph::moveChannelsLast(MutableArrayRef<Index> dims) {
  std::rotate(dims.begin() + 1, dims.begin() + 2, dims.end());
}
