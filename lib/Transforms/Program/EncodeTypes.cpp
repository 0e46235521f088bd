//===- EncodeTypes.cpp - Four-bit integers and e8m0 scales, as bytes ------===//

#include "TileDialect/Analysis/IndexFacts.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEENCODETYPES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

constexpr int64_t kNibbleBits = 4;

/// Whether it is memory that holds two elements in each byte.
static bool isPacked(Type type) {
  return isa<MemRefType, SharedType>(type) &&
         getElementTypeOrSelf(type).isInteger(kNibbleBits);
}

static bool isScale(Type type) {
  return isa<Float8E8M0FNUType>(getElementTypeOrSelf(type));
}

/// Null if a row may start within a byte.
static Type encode(Type type) {
  Type byte = IntegerType::get(type.getContext(), CHAR_BIT);
  auto shaped = dyn_cast<ShapedType>(type);
  if (isScale(type))
    return shaped ? shaped.clone(byte) : byte;
  if (!isPacked(type))
    return type;
  bool isEven = shaped.getRank() > 0;
  auto halve = [&](int64_t &count) {
    isEven &= ShapedType::isDynamic(count) || count % 2 == 0;
    count = ShapedType::isDynamic(count) ? count : count / 2;
  };
  SmallVector<int64_t> shape(shaped.getShape());
  if (isEven)
    halve(shape.back());
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || memref.getLayout().isIdentity())
    return isEven ? shaped.clone(shape, byte) : Type();
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!isEven || failed(memref.getStridesAndOffset(strides, offset)) ||
      strides.back() != 1)
    return {};
  llvm::for_each(MutableArrayRef(strides).drop_back(), halve);
  halve(offset);
  return isEven ? MemRefType::get(shape, byte,
                                  StridedLayoutAttr::get(type.getContext(),
                                                         offset, strides),
                                  memref.getMemorySpace())
                : Type();
}

static LogicalResult encode(Location loc, Value value) {
  Type type = encode(value.getType());
  if (!type)
    return emitError(loc)
           << value.getType()
           << " needs dense rows, with an even number of elements "
              "in each and between them";
  value.setType(type);
  return success();
}

/// Makes the last entry of a list count bytes.
static FailureOr<SmallVector<int64_t>> halveLast(Operation *op,
                                                 ArrayRef<int64_t> literals,
                                                 MutableOperandRange values) {
  SmallVector<int64_t> halved(literals);
  if (halved.empty())
    return halved;
  OpOperand *use =
      ShapedType::isDynamic(halved.back())
          ? &values[llvm::count_if(literals, ShapedType::isDynamic) - 1]
          : nullptr;
  if (use ? getKnownDivisor(use->get()) < 2 : halved.back() % 2)
    return emitError(
        op->getLoc(),
        "along the rows of 'i4' memory, an offset or an edge must be "
        "known to be even; multiply it by 2, or take it from a step");
  Emitter e(op);
  if (use)
    use->set(e.createOrFold<arith::ShRSIOp>(use->get(), e.index(1)));
  else
    halved.back() /= 2;
  return halved;
}

template <typename OpT>
static LogicalResult halveWindow(OpT op) {
  if (op.getRowIndices() &&
      cast<ShapedType>(op.getMovedTile().getType()).getRank() == 1)
    return emitError(op.getLoc(), "'rows' cannot name single elements of 'i4'");
  std::optional<SmallVector<int64_t>> offsets =
      halveLast(op, op.getStaticOffsets(), op.getOffsetsMutable());
  std::optional<SmallVector<int64_t>> edges =
      halveLast(op, op.getStaticEdges(), op.getEdgesMutable());
  if (!offsets || !edges)
    return failure();
  op.setStaticOffsets(*offsets);
  op.setStaticEdges(*edges);
  return success();
}

static Value splat(Emitter &e, RankedTensorType type, int64_t value) {
  return arith::ConstantOp::create(
      e, DenseElementsAttr::get(
             type, e.getIntegerAttr(type.getElementType(), value)));
}

static FailureOr<RankedTensorType> getBytesType(Operation *op,
                                                RankedTensorType nibbles) {
  auto bytes = dyn_cast_if_present<SharedType>(encode(inSharedMemory(nibbles)));
  if (!bytes)
    return emitError(
        op->getLoc(),
        "a tile of 'i4' moves only if its rows have an even length");
  return inRegisters(bytes);
}

static LogicalResult unpack(LoadOp load) {
  RankedTensorType type = load.getType();
  std::optional<RankedTensorType> bytes = getBytesType(load, type);
  if (!bytes)
    return failure();
  Emitter e(load);
  if (Value pad = load.getPad()) {
    pad = toStored(e, pad);
    load.getPadMutable().assign(e.either(pad, e.shiftLeft(pad, kNibbleBits)));
  }
  auto uses = llvm::to_vector(llvm::make_pointer_range(load->getUses()));
  load.getResult().setType(*bytes);
  e.setInsertionPointAfter(load);
  Value low = fromStored(e, load, type.getElementType());
  Value high = fromStored(e, e.shiftRight(load, splat(e, *bytes, kNibbleBits)),
                          type.getElementType());
  Value both =
      InterleaveOp::create(e, type, ValueRange{low, high}, type.getRank() - 1);
  for (OpOperand *use : uses)
    use->set(both);
  return success();
}

static LogicalResult pack(StoreOp store) {
  std::optional<RankedTensorType> bytes =
      getBytesType(store, store.getValue().getType());
  if (!bytes)
    return failure();
  Emitter e(store);
  Value wide = toStored(e, store.getValue());
  auto takeEveryOther = [&](int64_t first) -> Value {
    SmallVector<int64_t> offsets(bytes->getRank(), 0),
        strides(bytes->getRank(), 1);
    offsets.back() = first;
    strides.back() = 2;
    return tensor::ExtractSliceOp::create(e, *bytes, wide, ValueRange(),
                                          ValueRange(), ValueRange(), offsets,
                                          bytes->getShape(), strides);
  };
  Value low = takeEveryOther(0), high = takeEveryOther(1);
  store.getValueMutable().set(
      e.either(low, e.shiftLeft(high, splat(e, *bytes, kNibbleBits))));
  return success();
}

/// A scale's byte is the exponent of an f32, but for the least and for NaN.
static void extendScale(arith::ExtFOp op) {
  constexpr int64_t kMantissaBits = 23, kNan = 0xFF;
  Emitter e(op);
  auto tile = dyn_cast<RankedTensorType>(op.getType());
  auto with = [&](Type element) {
    return tile ? tile.clone(element) : element;
  };
  auto constant = [&](int64_t value) {
    return tile ? splat(e, tile.clone(e.getI32Type()), value) : e.i32(value);
  };
  Value byte = arith::BitcastOp::create(e, with(e.getI8Type()), op.getIn());
  Value exponent = arith::ExtUIOp::create(e, with(e.getI32Type()), byte);
  Value bits = e.shiftLeft(exponent, constant(kMantissaBits));
  Value isSpecial = e.eq(exponent, constant(0));
  isSpecial = e.either(isSpecial, e.eq(exponent, constant(kNan)));
  bits = e.select(isSpecial, e.either(bits, constant(1 << (kMantissaBits - 1))),
                  bits);
  Value result = arith::BitcastOp::create(e, with(e.getF32Type()), bits);
  if (getElementBytes(op.getType()) < getElementBytes(result.getType()))
    result = arith::TruncFOp::create(e, op.getType(), result);
  else if (op.getType() != result.getType())
    result = arith::ExtFOp::create(e, op.getType(), result);
  op.replaceAllUsesWith(result);
  op.erase();
}

static LogicalResult rewriteScales(Operation *op) {
  if (auto extend = dyn_cast<arith::ExtFOp>(op)) {
    extendScale(extend);
  } else if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    Type byte = IntegerType::get(op->getContext(), CHAR_BIT);
    if (auto tile = dyn_cast<DenseElementsAttr>(constant.getValue()))
      constant.setValueAttr(tile.bitcast(byte));
    else if (auto scalar = dyn_cast<FloatAttr>(constant.getValue()))
      constant.setValueAttr(
          IntegerAttr::get(byte, scalar.getValue().bitcastToAPInt()));
  } else if (isa_and_present<arith::ArithDialect, math::MathDialect>(
                 op->getDialect()) &&
             !isa<arith::BitcastOp, arith::SelectOp>(op)) {
    return emitError(op->getLoc(),
                     "cannot compute with 'f8E8M0FNU'; read one with "
                     "'arith.extf', and make one with 'arith.bitcast'");
  }
  return success();
}

static LogicalResult rewritePacked(Operation *op) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<CopyOp, TmaStoreOp>([](auto copy) { return halveWindow(copy); })
      .Case([](LoadOp load) {
        return failed(halveWindow(load)) ? failure() : unpack(load);
      })
      .Case([](StoreOp store) {
        return failed(halveWindow(store)) ? failure() : pack(store);
      })
      .Case([](SliceOp slice) {
        std::optional<SmallVector<int64_t>> offsets = halveLast(
            slice, slice.getStaticOffsets(), slice.getOffsetsMutable());
        if (offsets)
          slice.setStaticOffsets(*offsets);
        return success(offsets.has_value());
      })
      .Case([](GemmOp gemm) {
        Emitter e(gemm);
        return failure(llvm::any_of(gemm->getOpOperands(), [&](OpOperand &use) {
          if (!isPacked(use.get().getType()))
            return false;
          use.set(loadIfShared(e, use.get()));
          return failed(unpack(use.get().getDefiningOp<LoadOp>()));
        }));
      })
      .Case([](memref::DimOp size) {
        Emitter e(size);
        int64_t last =
            cast<ShapedType>(size.getSource().getType()).getRank() - 1;
        Value count = e.clone(*size)->getResult(0);
        size.replaceAllUsesWith(
            e.select(e.eq(size.getIndex(), last), e.mul(count, 2), count));
        size.erase();
        return success();
      })
      .Case<AllocOp, ReshapeOp, memref::CastOp, CallOpInterface>(
          [](auto) { return success(); })
      .Default([](Operation *other) {
        return emitError(other->getLoc())
               << "this '" << other->getName()
               << "' cannot take 'i4' memory; use 'tile.copy', "
                  "'tile.load' and 'tile.store'";
      });
}

/// Whether an operand or a result of `op` has such a type.
static bool has(Operation *op, bool (*isSuch)(Type)) {
  return llvm::any_of(op->getOperandTypes(), isSuch) ||
         llvm::any_of(op->getResultTypes(), isSuch);
}

static LogicalResult encodeTypes(Operation *root) {
  for (Operation *op : collectOps<Operation *>(root))
    if (has(op, isPacked) ? failed(rewritePacked(op))
                          : has(op, isScale) && failed(rewriteScales(op)))
      return failure();
  for (Operation *op : collectOps<Operation *>(root)) {
    SmallVector<Value> values(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(values, block.getArguments());
    for (Value value : values)
      if (failed(encode(value.getLoc(), value)))
        return failure();
    if (auto function = dyn_cast<FunctionOpInterface>(op);
        function && !function.isExternal() &&
        isa<FunctionType>(function.getFunctionType()))
      function.setFunctionTypeAttr(TypeAttr::get(function.cloneTypeWith(
          function.front().getArgumentTypes(),
          llvm::map_to_vector(function.getResultTypes(), [](Type type) {
            return isScale(type) ? encode(type) : type;
          }))));
  }
  return success();
}

namespace {
struct EncodeTypesPass : tiles::impl::TileEncodeTypesBase<EncodeTypesPass> {
  void runOnOperation() override {
    if (containsOp<LaunchOp>(getOperation()) &&
        failed(encodeTypes(getOperation())))
      signalPassFailure();
  }
};
} // namespace
