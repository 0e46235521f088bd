//===- LowerTiles.cpp - Tile ops to loops and steps -----------------------===//
//
// Every tile value gets one array, which each execution of its op overwrites.
// That is sound because a value is dead when its op runs again, unless it has
// gone through a yield; and a yield copies.
//
//===----------------------------------------------------------------------===//

#include "Freedoms.h"
#include "TileDialect/Analysis/Buffers.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cstring>

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;
using reference::Access;
using reference::Array;
using reference::Window;

static bool isTile(Type type) { return isa<TensorType, SharedType>(type); }

static bool touchesTiles(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isTile) ||
         llvm::any_of(op->getResultTypes(), isTile);
}

/// Whether a launch can write to the buffer that `memref` views.
static bool mayWrite(LaunchOp launch, Value memref) {
  return launch
      .walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          if (isa<MemRefType>(operand.getType()) &&
              hasEffect<MemoryEffects::Write>(op, operand) &&
              mayAlias(operand, memref))
            return WalkResult::interrupt();
        return WalkResult::advance();
      })
      .wasInterrupted();
}

static Array getTransposed(Array matrix, bool transpose) {
  if (transpose) {
    std::swap(matrix.sizes[0], matrix.sizes[1]);
    std::swap(matrix.strides[0], matrix.strides[1]);
  }
  return matrix;
}

namespace {
/// Rebuilds a function's body, op by op, with no tile in it.
class Lowering {
public:
  Lowering(Machine &machine, func::FuncOp function)
      : machine(machine), builder(function.getLoc(), function.getContext()) {}

  LogicalResult lowerRegion(Region &source, Region &target);

private:
  using WindowAction = std::function<Error(const Window &)>;

  LogicalResult lowerOps(iterator_range<Block::iterator> ops);
  LogicalResult lowerOp(Operation *op);
  LogicalResult lowerOther(Operation *op);
  LogicalResult lowerLaunch(LaunchOp op);
  LogicalResult lowerLoop(LoopLikeOpInterface op);
  LogicalResult lowerIf(scf::IfOp op);
  LogicalResult lowerConstant(arith::ConstantOp op);
  LogicalResult lowerReshape(ReshapeOp op);
  void lowerTileOp(Operation *op);
  void lowerWindow(WindowOpInterface op);
  void lowerElementwise(Operation *op);

  /// Emits a step that needs no operands, and cannot fail.
  template <typename Function>
  void emit(Function function) {
    machine.emitStep(builder, {}, [function](ArrayRef<int64_t>) {
      function();
      return Error();
    });
  }
  void emitCopy(const Array *source, const Array *target) {
    emit([=] { reference::copy(*source, *target); });
  }
  /// Emits a step on `window`, whose memory, offsets, edges and pad it fills
  /// in.
  void emitWindowStep(Operation *op, Value memref,
                      ArrayRef<OpFoldResult> offsets,
                      ArrayRef<OpFoldResult> edges, Value pad, Window window,
                      WindowAction action);
  /// Starts a loop, and gives it with its index. It counts its trips, so that
  /// no index can wrap round.
  std::pair<scf::ForOp, Value> emitLoop(OpFoldResult lower, OpFoldResult upper,
                                        OpFoldResult step,
                                        ValueRange inits = {},
                                        bool isUnsigned = false);
  /// Copies the tiles among `values` to `targets`, and returns the others.
  SmallVector<Value> pass(ValueRange values, ValueRange targets);
  void mapScalars(ValueRange from, ValueRange to);

  Value getScalar(OpFoldResult value) {
    if (auto dynamic = dyn_cast<Value>(value))
      return scalars.lookup(dynamic);
    return getValueOrCreateConstantIndexOp(builder, builder.getLoc(), value);
  }
  Array *getArray(Value tile) {
    Array *&array = arrays[tile];
    if (!array)
      array = &machine.createArray(cast<ShapedType>(tile.getType()));
    return array;
  }

  Machine &machine;
  ImplicitLocOpBuilder builder;
  IRMapping scalars;
  DenseMap<Value, Array *> arrays;
};
} // namespace

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

LogicalResult Lowering::lowerRegion(Region &source, Region &target) {
  OpBuilder::InsertionGuard guard(builder);
  for (Block &block : source) {
    Block *copy = &target.emplaceBlock();
    scalars.map(&block, copy);
    for (BlockArgument argument : block.getArguments()) {
      if (isTile(argument.getType()))
        return emitError(argument.getLoc(), "the reference takes a tile only "
                                            "through scf.for, scf.if and "
                                            "tile.pipeline");
      scalars.map(argument,
                  copy->addArgument(argument.getType(), argument.getLoc()));
    }
  }
  if (source.empty())
    return success();
  // In this order, a value is defined before it is used.
  for (Block *block : getBlocksSortedByDominance(source)) {
    builder.setInsertionPointToEnd(scalars.lookup(block));
    if (failed(lowerOps(*block)))
      return failure();
  }
  return success();
}

LogicalResult Lowering::lowerOps(iterator_range<Block::iterator> ops) {
  for (Operation &op : ops)
    if (failed(lowerOp(&op)))
      return failure();
  return success();
}

std::pair<scf::ForOp, Value>
Lowering::emitLoop(OpFoldResult lower, OpFoldResult upper, OpFoldResult step,
                   ValueRange inits, bool isUnsigned) {
  Value begin = getScalar(lower), end = getScalar(upper);
  Value stride = getScalar(step);
  Type type = stride.getType();
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  Value one = arith::ConstantOp::create(builder, builder.getOneAttr(type));
  auto isLess = [&](Value a, Value b) {
    return arith::CmpIOp::create(builder,
                                 isUnsigned ? arith::CmpIPredicate::ult
                                            : arith::CmpIPredicate::slt,
                                 a, b);
  };
  if (getConstantIntValue(step).value_or(0) <= 0)
    machine.emitCheck(builder, isLess(zero, stride), "a step must be positive");
  Value trips = arith::SelectOp::create(
      builder, isLess(begin, end),
      arith::CeilDivUIOp::create(
          builder, arith::SubIOp::create(builder, end, begin), stride),
      zero);
  auto loop = scf::ForOp::create(builder, zero, trips, one, inits);
  loop.setUnsignedCmp(true);
  builder.setInsertionPointToStart(loop.getBody());
  Value distance =
      arith::MulIOp::create(builder, loop.getInductionVar(), stride);
  return {loop, arith::AddIOp::create(builder, begin, distance)};
}

LogicalResult Lowering::lowerLaunch(LaunchOp op) {
  reference::Footprints *footprints = &machine.getFootprints();
  emit([=] { footprints->clear(); });
  Operation *outermost = nullptr;
  for (auto [point, bound, step] :
       llvm::zip(op.getBody()->getArguments(), op.getMixedBounds(),
                 op.getMixedSteps())) {
    auto [loop, index] = emitLoop(builder.getIndexAttr(0), bound, step);
    scalars.map(point, index);
    outermost = outermost ? outermost : loop.getOperation();
  }
  emit([=] { footprints->startPoint(); });
  if (failed(lowerOps(*op.getBody())))
    return failure();
  if (outermost)
    builder.setInsertionPointAfter(outermost);
  return success();
}

SmallVector<Value> Lowering::pass(ValueRange values, ValueRange targets) {
  SmallVector<Value> others;
  SmallVector<std::pair<Array *, Array *>> copies;
  for (auto [value, target] : llvm::zip(values, targets)) {
    if (!isTile(value.getType())) {
      others.push_back(scalars.lookup(value));
      continue;
    }
    // A loop may yield its own arguments in another order.
    Array *source = getArray(value);
    if (llvm::is_contained(targets, value)) {
      source = &machine.createArray(cast<ShapedType>(value.getType()));
      emitCopy(getArray(value), source);
    }
    copies.emplace_back(source, getArray(target));
  }
  for (auto [source, target] : copies)
    emitCopy(source, target);
  return others;
}

void Lowering::mapScalars(ValueRange from, ValueRange to) {
  scalars.map(llvm::make_filter_range(
                  from, [](Value value) { return !isTile(value.getType()); }),
              to);
}

LogicalResult Lowering::lowerLoop(LoopLikeOpInterface op) {
  // Both kinds of loop have one induction variable and its three bounds.
  // NOLINTBEGIN(bugprone-unchecked-optional-access)
  ValueRange arguments = op.getRegionIterArgs();
  ValueRange inits = op->getOperands().take_back(arguments.size());
  auto original = dyn_cast<scf::ForOp>(*op);
  auto [loop, index] = emitLoop(
      *op.getSingleLowerBound(), *op.getSingleUpperBound(), *op.getSingleStep(),
      pass(inits, arguments), original && original.getUnsignedCmp());
  scalars.map(*op.getSingleInductionVar(), index);
  // NOLINTEND(bugprone-unchecked-optional-access)
  mapScalars(arguments, loop.getRegionIterArgs());
  Block &body = op->getRegion(0).front();
  if (failed(lowerOps(body.without_terminator())))
    return failure();
  SmallVector<Value> yielded =
      pass(body.getTerminator()->getOperands(), arguments);
  if (!yielded.empty())
    scf::YieldOp::create(builder, yielded);
  builder.setInsertionPointAfter(loop);
  mapScalars(op->getResults(), loop.getResults());
  for (auto [result, argument] : llvm::zip(op->getResults(), arguments))
    if (isTile(result.getType()))
      arrays.try_emplace(result, getArray(argument));
  return success();
}

LogicalResult Lowering::lowerIf(scf::IfOp op) {
  SmallVector<Type> types(op.getResultTypes());
  llvm::erase_if(types, isTile);
  auto branch =
      scf::IfOp::create(builder, types, scalars.lookup(op.getCondition()),
                        /*addThenBlock=*/false, /*addElseBlock=*/false);
  for (auto [source, target] :
       llvm::zip(op->getRegions(), branch->getRegions())) {
    if (source.empty())
      continue;
    builder.createBlock(&target);
    if (failed(lowerOps(source.front().without_terminator())))
      return failure();
    scf::YieldOp::create(
        builder,
        pass(source.front().getTerminator()->getOperands(), op.getResults()));
  }
  builder.setInsertionPointAfter(branch);
  mapScalars(op.getResults(), branch.getResults());
  return success();
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

void Lowering::emitWindowStep(Operation *op, Value memref,
                              ArrayRef<OpFoldResult> offsets,
                              ArrayRef<OpFoldResult> edges, Value pad,
                              Window window, WindowAction action) {
  auto launch = op->getParentOfType<LaunchOp>();
  if (launch && launch.getRank() && mayWrite(launch, memref))
    window.footprints = &machine.getFootprints();
  window.memory.type = getRunnerElement(getElementTypeOrSelf(memref))
                           .value_or(harness::Element::I8);
  memref = scalars.lookup(memref);
  auto metadata = memref::ExtractStridedMetadataOp::create(builder, memref);
  SmallVector<Value> operands = {
      memref::ExtractAlignedPointerAsIndexOp::create(builder, memref),
      metadata.getOffset(),
      getScalar(pad ? OpFoldResult(pad) : builder.getIndexAttr(0))};
  llvm::append_range(operands, metadata.getSizes());
  llvm::append_range(operands, metadata.getStrides());
  for (OpFoldResult value : llvm::concat<const OpFoldResult>(offsets, edges))
    operands.push_back(getScalar(value));
  machine.emitStep(builder, operands,
                   [window = std::move(window), action = std::move(action),
                    rank = offsets.size()](ArrayRef<int64_t> words) mutable {
                     int64_t address = words.consume_front();
                     address +=
                         words.consume_front() * getBytes(window.memory.type);
                     // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a
                     // pointer.
                     window.memory.data = reinterpret_cast<char *>(address);
                     window.pad = words.consume_front();
                     window.memory.sizes = words.take_front(rank);
                     window.memory.strides = words.slice(rank, rank);
                     window.offsets = words.slice(2 * rank, rank);
                     window.edges = words.drop_front(3 * rank);
                     return action(window);
                   });
}

void Lowering::lowerWindow(WindowOpInterface op) {
  const Array *tile = getArray(op.getMovedTile());
  if (isTile(op.getMemory().getType())) {
    const Array *shared = getArray(op.getMemory());
    return op.isStore() ? emitCopy(tile, shared) : emitCopy(shared, tile);
  }
  Access access = op.isStore() ? Access::Write : Access::Read;
  Value rows;
  Value pad;
  if (auto load = dyn_cast<LoadOp>(*op)) {
    rows = load.getRows();
    pad = load.getPad();
  } else if (auto store = dyn_cast<StoreOp>(*op)) {
    rows = store.getRows();
    access = store.getAdd() ? Access::Add : access;
  }
  WindowAction action = [=](const Window &window) {
    return reference::move(window, *tile, access);
  };
  if (auto copy = dyn_cast<CopyOp>(*op); copy && copy.getIm2colAttr()) {
    Im2colAttr attr = copy.getIm2colAttr();
    reference::Im2col im2col{attr.getFilter(), attr.getStrides(),
                             attr.getDilations(), attr.getLow(),
                             attr.getHigh()};
    action = [=](const Window &window) {
      return reference::gather(window, im2col, *tile);
    };
  }
  Window window;
  window.rows = rows ? getArray(rows) : nullptr;
  if (access == Access::Add && isFloat(tile->type)) {
    window.noise = &machine.getNoise();
    window.site = window.noise->addSite();
  }
  emitWindowStep(op, op.getMemory(), op.getMixedOffsets(), op.getMixedEdges(),
                 pad, window, action);
}

LogicalResult Lowering::lowerReshape(ReshapeOp op) {
  const Array *source = getArray(op.getSource());
  for (auto [size, stride, dense] :
       llvm::zip(source->sizes, source->strides, computeStrides(source->sizes)))
    if (size > 1 && stride != dense)
      return op.emitOpError(
          "needs a source that is contiguous in its allocation");
  Array *view = &machine.createView(cast<ShapedType>(op.getType()));
  arrays[op] = view;
  // The elements of a register tile never move, but a slice's may.
  view->data = source->data;
  emit([=] { view->data = source->data; });
  return success();
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

LogicalResult Lowering::lowerConstant(arith::ConstantOp op) {
  auto elements = dyn_cast<DenseIntOrFPElementsAttr>(op.getValue());
  if (!elements)
    return op.emitOpError("must list its elements, for the reference");
  const Array *array = getArray(op);
  int64_t bytes = getBytes(array->type);
  auto getBits = [&](int64_t i) {
    return isFloat(array->type)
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
  // Memory holds every element as an integer of its width.
  auto getStored = [&](Type type) -> Type {
    return builder.getIntegerType(
        type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
  };
  auto reinterpret = [&](Value value, Type type) -> Value {
    if (value.getType() == type)
      return value;
    if (type.isIndex() || value.getType().isIndex())
      return arith::IndexCastOp::create(builder, type, value);
    return arith::BitcastOp::create(builder, type, value);
  };
  auto getAddress = [&](Value tile) {
    return emitElementAddress(builder, getArray(tile)->data,
                              getStored(getElementTypeOrSelf(tile)), position);
  };

  SmallVector<Value> values;
  for (Value operand : op->getOperands()) {
    Type element = getElementTypeOrSelf(operand);
    values.push_back(
        isTile(operand.getType())
            ? reinterpret(LLVM::LoadOp::create(builder, getStored(element),
                                               getAddress(operand)),
                          element)
            : scalars.lookup(operand));
  }
  if (!isa<tensor::SplatOp>(op)) {
    OperationState state(op->getLoc(), op->getName(), values, {},
                         op->getAttrs());
    for (Type type : op->getResultTypes())
      state.addTypes(getElementTypeOrSelf(type));
    values = builder.create(state)->getResults();
  }
  for (auto [value, result] : llvm::zip(values, op->getResults())) {
    Value bits = reinterpret(value, getStored(value.getType()));
    LLVM::StoreOp::create(builder, bits, getAddress(result));
  }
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
        emit([=, a = getArray(gemm.getA()), b = getArray(gemm.getB()),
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
      .Case([&](ReshapeOp reshape) { return lowerReshape(reshape); })
      .Case([&](TmaStoreWaitOp) { return success(); })
      .Case<CopyOp, LoadOp, StoreOp, TmaStoreOp>([&](auto window) {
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
