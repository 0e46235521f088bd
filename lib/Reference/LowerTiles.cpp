//===- LowerTiles.cpp - Ops on register tiles -----------------------------===//

#include "Lowering.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cstring>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::interpreted;

static bool touchesTiles(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isTile) ||
         llvm::any_of(op->getResultTypes(), isTile);
}

static Array getTransposed(Array matrix, bool transpose) {
  if (transpose) {
    std::swap(matrix.sizes[0], matrix.sizes[1]);
    std::swap(matrix.strides[0], matrix.strides[1]);
  }
  return matrix;
}

LogicalResult Lowering::lowerConstant(arith::ConstantOp op) {
  auto elements = dyn_cast<DenseIntOrFPElementsAttr>(op.getValue());
  if (!elements)
    return op.emitOpError("must list its elements, for the reference");
  const Array *array = getArray(op);
  int64_t bytes = getBytes(array->type);
  auto getBits = [&](int64_t i) {
    return isa<FloatType>(elements.getElementType())
               ? elements.getValues<APFloat>()[i].bitcastToAPInt()
               : elements.getValues<APInt>()[i];
  };
  uint64_t bits = 0;
  for (int64_t i = 0, count = array->getNumElements(); i < count; ++i) {
    if (i == 0 || !elements.isSplat())
      bits = getBits(i).getZExtValue();
    std::memcpy(array->data + i * bytes, &bits, bytes);
  }
  return success();
}

/// An array holds every element as an integer of its width.
static Type getStored(Type type) {
  return IntegerType::get(type.getContext(),
                          type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
}

static Value reinterpret(ImplicitLocOpBuilder &builder, Value value,
                         Type type) {
  if (value.getType() == type)
    return value;
  if (type.isIndex() || value.getType().isIndex())
    return arith::IndexCastOp::create(builder, type, value);
  return arith::BitcastOp::create(builder, type, value);
}

Value Lowering::loadElement(const Array &array, Type type, Value position) {
  Type stored = getStored(type);
  Type whole = builder.getIntegerType(getBytes(array.type) * CHAR_BIT);
  Value bits = LLVM::LoadOp::create(
      builder, whole, emitElementAddress(builder, array.data, whole, position));
  return reinterpret(
      builder,
      whole == stored ? bits : arith::TruncIOp::create(builder, stored, bits),
      type);
}

void Lowering::storeElement(const Array &array, Value value, Value position) {
  Value bits = reinterpret(builder, value, getStored(value.getType()));
  Type whole = builder.getIntegerType(getBytes(array.type) * CHAR_BIT);
  if (whole != bits.getType())
    bits = arith::ExtUIOp::create(builder, whole, bits);
  LLVM::StoreOp::create(
      builder, bits, emitElementAddress(builder, array.data, whole, position));
}

void Lowering::lowerElementwise(Operation *op) {
  OpBuilder::InsertionGuard guard(builder);
  int64_t count = getArray(op->getResult(0))->getNumElements();
  Value begin = getScalar(builder.getIndexAttr(0));
  Value end = getScalar(builder.getIndexAttr(count));
  auto loop = scf::ForOp::create(builder, begin, end,
                                 getScalar(builder.getIndexAttr(1)));
  builder.setInsertionPointToStart(loop.getBody());
  Value position = arith::IndexCastOp::create(builder, builder.getI64Type(),
                                              loop.getInductionVar());
  SmallVector<Value> values;
  for (Value operand : op->getOperands())
    values.push_back(isTile(operand.getType())
                         ? loadElement(*getArray(operand),
                                       getElementTypeOrSelf(operand), position)
                         : scalars.lookup(operand));
  if (!isa<tensor::SplatOp>(op)) {
    OperationState state(op->getLoc(), op->getName(), values, {},
                         op->getAttrs());
    for (Type type : op->getResultTypes())
      state.addTypes(getElementTypeOrSelf(type));
    values = builder.create(state)->getResults();
  }
  for (auto [value, result] : llvm::zip(values, op->getResults()))
    storeElement(*getArray(result), value, position);
}

/// Goes along each line of a fold's or a scan's sources, one element at a time.
LogicalResult Lowering::lowerCombining(Operation *op, int64_t dim) {
  const Array *first = getArray(op->getOperand(0));
  int64_t extent = first->sizes[dim], step = first->strides[dim];
  auto number = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(builder, value, 64);
  };
  SmallVector<const Array *> results;
  for (Value result : op->getResults())
    results.push_back(isTile(result.getType())
                          ? getArray(result)
                          : &machine.createArray(
                                RankedTensorType::get({1}, result.getType())));
  auto load = [&](Value position) {
    return llvm::map_to_vector(op->getOperands(), [&](Value source) {
      return loadElement(*getArray(source), getElementTypeOrSelf(source),
                         position);
    });
  };
  auto store = [&](ValueRange values, Value position) {
    for (auto [result, value] : llvm::zip(results, values))
      storeElement(*result, value, position);
  };

  auto lines = scf::ForOp::create(
      builder, number(0), number(first->getNumElements() / extent), number(1));
  builder.setInsertionPointToStart(lines.getBody());
  Value line = lines.getInductionVar();
  Value outer = arith::DivUIOp::create(builder, line, number(step));
  Value start = arith::AddIOp::create(
      builder, line,
      arith::MulIOp::create(builder, outer, number((extent - 1) * step)));
  SmallVector<Value> values = load(start);
  if (isa<ScanOp>(op))
    store(values, start);
  auto along = scf::ForOp::create(builder, number(step), number(extent * step),
                                  number(step), values);
  if (isa<FoldOp>(op))
    store(along.getResults(), line);
  builder.setInsertionPointToStart(along.getBody());
  Value position =
      arith::AddIOp::create(builder, start, along.getInductionVar());
  Region &combiner = op->getRegion(0);
  values.assign(along.getRegionIterArgs().begin(),
                along.getRegionIterArgs().end());
  values.append(load(position));
  mapScalars(combiner.getArguments(), values);
  allowAnyOrder(combiner);
  std::optional<SmallVector<Value>> combined = lowerBlock(
      combiner, combiner.getArguments().take_front(op->getNumOperands()));
  if (!combined)
    return failure();
  if (isa<ScanOp>(op))
    store(*combined, position);
  scf::YieldOp::create(builder, *combined);
  builder.setInsertionPointAfter(lines);
  for (auto [result, array] : llvm::zip(op->getResults(), results))
    if (!isTile(result.getType()))
      scalars.map(result, loadElement(*array, result.getType(), number(0)));
  return success();
}

void Lowering::lowerSlice(Value source, ArrayRef<OpFoldResult> offsets,
                          ArrayRef<int64_t> sizes,
                          ArrayRef<OpFoldResult> strides, const Array &result) {
  SmallVector<Value> operands;
  for (OpFoldResult value : llvm::concat<const OpFoldResult>(offsets, strides))
    operands.push_back(getScalar(value));
  machine.emitStep(builder, operands,
                   [whole = getArray(source), shape = harness::Shape(sizes),
                    result](ArrayRef<int64_t> words) {
                     return reference::extract(
                         *whole, words.take_front(shape.size()), shape,
                         words.drop_front(shape.size()), result);
                   });
}

void Lowering::lowerJoin(Operation *op, int64_t dim, bool interleaves) {
  Array place = *getArray(op->getResult(0));
  int64_t bytes = place.strides[dim] * getBytes(place.type);
  if (interleaves)
    place.strides[dim] *= op->getNumOperands();
  for (Value operand : op->getOperands()) {
    const Array *source = getArray(operand);
    place.sizes = source->sizes;
    emit([=] { reference::copy(*source, place); });
    place.data += bytes * (interleaves ? 1 : source->sizes[dim]);
  }
}

const Array *Lowering::getFactor(Value tile) {
  const Array *source = getArray(tile);
  if (!getElementTypeOrSelf(tile).isInteger(4))
    return source;
  const Array *bytes = &machine.createArray(cast<ShapedType>(tile.getType()));
  emit([=] { reference::extendNibbles(*source, *bytes); });
  return bytes;
}

void Lowering::lowerTileOp(Operation *op) {
  if (auto slice = dyn_cast<SliceOp>(op)) {
    const Array *source = getArray(slice.getSource());
    Array *view = &machine.createView(slice.getType());
    view->strides = ArrayRef(source->strides).take_back(view->getRank());
    arrays[slice] = view;
    SmallVector<Value> offsets;
    for (OpFoldResult offset : slice.getMixedOffsets())
      offsets.push_back(getScalar(offset));
    return machine.emitStep(builder, offsets, [=](ArrayRef<int64_t> words) {
      return reference::slice(*source, words, *view);
    });
  }
  const Array *result = getArray(op->getResult(0));
  reference::Noise *noise = &machine.getNoise();
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](AllocOp) {
        emit([=, undefined = &machine.getUndefined()] {
          std::memset(result->data, *undefined,
                      result->getNumElements() * getBytes(result->type));
        });
      })
      .Case([&](GemmOp gemm) {
        reference::SumFreedom freedom;
        if (isFloat(result->type))
          freedom = machine.addSite(getFreedom(gemm));
        emit([=, a = getFactor(gemm.getA()), b = getFactor(gemm.getRhs()),
              acc = getArray(gemm.getAcc()), flipA = gemm.getTransposeA(),
              flipB = gemm.getTransposeB(), tf32 = gemm.getTf32()] {
          reference::gemm(getTransposed(*a, flipA), getTransposed(*b, flipB),
                          *acc, tf32, *result, *noise, freedom);
        });
      })
      .Case([&](ReduceOp reduce) {
        auto combiner = reference::Combiner::Add;
        reference::SumFreedom freedom;
        if (reduce.getKind() != ReduceKind::Add)
          combiner = reduce.getKind() == ReduceKind::Max
                         ? reference::Combiner::Max
                         : reference::Combiner::Min;
        else if (isFloat(result->type))
          freedom = machine.addSite(getFreedom(reduce));
        emit([=, source = getArray(reduce.getSource()),
              dim = reduce.getDimAttr().getInt()] {
          reference::reduce(combiner, *source, dim, *result, *noise, freedom);
        });
      })
      .Case([&](IotaOp iota) {
        reference::iota(iota.getDimAttr().getInt(), *result);
      })
      .Case([&](BroadcastOp broadcast) {
        Array source = *getArray(broadcast.getSource());
        source.sizes = result->sizes;
        source.strides.insert(
            source.strides.begin() + broadcast.getDimAttr().getInt(), 0);
        emit([=] { reference::copy(source, *result); });
      })
      .Case([&](TransposeOp transpose) {
        Array source = *getArray(transpose.getSource());
        source.sizes = result->sizes;
        source.strides = ArrayRef<int64_t>(applyPermutation(
            ArrayRef(source.strides), transpose.getPermutation()));
        emit([=] { reference::copy(source, *result); });
      });
}

//===----------------------------------------------------------------------===//
// Dispatch
//===----------------------------------------------------------------------===//

LogicalResult Lowering::lowerOther(Operation *op) {
  if (isa_and_nonnull<TileDialect>(op->getDialect()))
    return op->emitOpError("is internal; the reference needs the program from "
                           "before any tile pass");
  if (touchesTiles(op)) {
    if (!op->hasTrait<OpTrait::Scalarizable>() && !isa<tensor::SplatOp>(op))
      return op->emitOpError("is not an op on tiles that the reference knows");
    lowerElementwise(op);
    return success();
  }
  Operation *copy = builder.cloneWithoutRegions(*op, scalars);
  for (auto [source, target] : llvm::zip(op->getRegions(), copy->getRegions()))
    if (failed(lowerRegion(source, target)))
      return failure();
  return success();
}

LogicalResult Lowering::lowerOp(Operation *op) {
  builder.setLoc(op->getLoc());
  for (Type type : op->getResultTypes())
    if (isa<TensorType>(type) &&
        !(isRegisterTile(type) && getRunnerElement(getElementTypeOrSelf(type))))
      return op->emitOpError()
             << "gives " << type << ", which is no register tile";
  auto checkElement = [&](auto access, Access kind) {
    if (access.getMemRefType().isStrided())
      emitWindowStep(op, access.getMemRef(),
                     llvm::to_vector_of<OpFoldResult>(access.getIndices()), {},
                     Value(), {}, [=](const Window &window) {
                       return reference::touch(window, kind);
                     });
    return lowerOther(op);
  };
  return llvm::TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](LaunchOp launch) { return lowerLaunch(launch); })
      .Case<PipelineOp, scf::ForOp>([&](auto loop) { return lowerLoop(loop); })
      .Case([&](scf::IfOp branch) { return lowerIf(branch); })
      .Case([&](scf::WhileOp loop) { return lowerWhile(loop); })
      .Case([&](SplitOp split) { return lowerSplit(split); })
      .Case<FoldOp, ScanOp>([&](auto combining) {
        return lowerCombining(op, combining.getDimAttr().getInt());
      })
      .Case<tensor::ConcatOp, InterleaveOp>([&](auto join) {
        lowerJoin(op, join.getDimAttr().getInt(), isa<InterleaveOp>(op));
        return success();
      })
      .Case([&](tensor::ExtractSliceOp slice) {
        lowerSlice(slice.getSource(), slice.getMixedOffsets(),
                   slice.getStaticSizes(), slice.getMixedStrides(),
                   *getArray(slice));
        return success();
      })
      .Case([&](tensor::ExtractOp extract) {
        size_t rank = extract.getIndices().size();
        const Array &one =
            machine.createArray(RankedTensorType::get({1}, extract.getType()));
        lowerSlice(extract.getTensor(),
                   llvm::to_vector_of<OpFoldResult>(extract.getIndices()),
                   SmallVector<int64_t>(rank, 1),
                   SmallVector<OpFoldResult>(rank, builder.getIndexAttr(1)),
                   one);
        scalars.map(extract.getResult(),
                    loadElement(one, extract.getType(),
                                arith::ConstantIntOp::create(builder, 0, 64)));
        return success();
      })
      .Case([&](ReshapeOp reshape) { return lowerReshape(reshape); })
      .Case([&](TmaStoreWaitOp) { return success(); })
      .Case([&](DescribeDeviceOp device) {
        scalars.map(device.getSms(),
                    arith::ConstantIndexOp::create(builder, kSms));
        scalars.map(device.getMemoryRate(),
                    arith::ConstantIndexOp::create(builder, kMemoryRate));
        return success();
      })
      .Case<AtomicOp, CopyOp, LoadOp, StoreOp, TmaStoreOp>([&](auto window) {
        lowerWindow(window);
        return success();
      })
      .Case<AllocOp, SliceOp, GemmOp, ReduceOp, IotaOp, BroadcastOp,
            TransposeOp>([&](auto) {
        lowerTileOp(op);
        return success();
      })
      .Case([&](arith::ConstantOp constant) {
        return touchesTiles(op) ? lowerConstant(constant) : lowerOther(op);
      })
      .Case(
          [&](memref::LoadOp load) { return checkElement(load, Access::Read); })
      .Case([&](memref::StoreOp store) {
        return checkElement(store, Access::Write);
      })
      .Default([&](Operation *) { return lowerOther(op); });
}

LogicalResult mlir::tiles::lowerTiles(ModuleOp module, Machine &machine) {
  for (auto function : module.getOps<func::FuncOp>()) {
    Region body;
    if (failed(
            Lowering(machine, function).lowerRegion(function.getBody(), body)))
      return failure();
    function.getBody().takeBody(body);
  }
  return success();
}
