//===- CallRuntime.cpp - From the host's tile ops to runtime calls --------===//

#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cstring>

namespace mlir::tiles {
#define GEN_PASS_DEF_TILECALLRUNTIME
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static FailureOr<TileMapFormat> getMapFormat(TensorMapOp op) {
  std::optional<TileElement> element = getRuntimeElement(op.getElementType());
  std::optional<Im2colAttr> windows = op.getIm2col();
  size_t rank = op.getSizes().size();
  if (!element || rank < 1 || rank > TILE_MAX_MAP_RANK ||
      op.getStrides().size() != rank - 1 ||
      op.getBox().size() != (windows ? 2 : rank) ||
      (windows && windows->getFilter().size() + 2 != rank))
    return op.emitOpError("does not describe a map that TMA takes");

  TileMapFormat format{};
  format.element = *element;
  format.rank = static_cast<int64_t>(rank);
  format.swizzle = static_cast<int64_t>(op.getSwizzle());
  format.im2col = windows.has_value();
  llvm::copy(op.getBox(), format.box);
  llvm::fill(format.elementStrides, 1);
  for (size_t inner = 0; windows && inner < rank - 2; ++inner) {
    size_t dim = rank - 3 - inner;
    // The corners bound the filter's first tap, relative to the image's edges.
    int64_t reach =
        (windows->getFilter()[dim] - 1) * windows->getDilations()[dim];
    format.lowerCorner[inner] = -windows->getLow()[dim];
    format.upperCorner[inner] = windows->getHigh()[dim] - reach;
    format.elementStrides[inner + 1] = windows->getStrides()[dim];
  }
  return format;
}

namespace {
/// Replaces one op at a time. The calls are those of Runtime/HostCalls.h.
class RuntimeCaller {
public:
  explicit RuntimeCaller(ModuleOp module)
      : module(module), builder(module.getLoc(), module.getContext()),
        converter(module.getContext()), word(builder.getI64Type()),
        pointer(builder.getType<LLVM::LLVMPointerType>()),
        symbols(tables.getSymbolTable(module)),
        declaration(findModuleDeclaration(module)) {}

  LogicalResult lower(Operation *op);

private:
  /// A memref as the runtime takes it.
  struct Strided {
    Value data, sizes, strides;
  };

  LogicalResult lowerOp(RequireOp op);
  LogicalResult lowerOp(DescribeDeviceOp op);
  LogicalResult lowerOp(TensorMapOp op);
  LogicalResult lowerOp(LaunchKernelOp op);
  LogicalResult lowerOp(DeviceAllocOp op);
  LogicalResult lowerOp(DeviceConstantOp op);
  LogicalResult lowerOp(BorrowWorkspaceOp op);
  LogicalResult lowerOp(ReturnWorkspaceOp op);
  LogicalResult lowerOp(DeviceFreeOp op);
  LogicalResult lowerOp(DeviceCopyOp op);
  LogicalResult lowerOp(DeviceFillOp op);
  LogicalResult lowerOp(SynchronizeOp op);

  Value number(int64_t value) {
    return LLVM::ConstantOp::create(builder, word, value);
  }
  Value address(LLVM::GlobalOp global) {
    return LLVM::AddressOfOp::create(builder, global);
  }
  Value toPointer(Value index) {
    return LLVM::IntToPtrOp::create(builder, pointer, toWord(index));
  }
  LogicalResult call(StringRef name, ValueRange arguments) {
    return callExternal(builder, symbols, name, {}, arguments);
  }
  Value toWord(Value scalar);
  Value reserve(Type type, int64_t count, unsigned alignment = 0);
  Value spill(Type type, ValueRange values);
  Value spillWords(ValueRange values);
  Strided describe(Value memref);
  /// Replaces the result of `op` with a dense memref at `data`.
  LogicalResult replaceWithMemRef(Operation *op, Value data, ValueRange sizes);
  LLVM::GlobalOp getModuleDeclaration();

  ModuleOp module;
  ImplicitLocOpBuilder builder;
  LLVMTypeConverter converter;
  Type word, pointer;
  SymbolTableCollection tables;
  SymbolTable &symbols;
  LLVM::GlobalOp declaration;
  /// Where the back end notes its copies of each constant.
  DenseMap<StringAttr, LLVM::GlobalOp> constantCopies;
};
} // namespace

/// The scalar's bits, in the low end of an i64.
Value RuntimeCaller::toWord(Value scalar) {
  Type type = scalar.getType();
  if (type.isIndex())
    return arith::IndexCastOp::create(builder, word, scalar);
  if (isa<FloatType>(type))
    scalar = arith::BitcastOp::create(
        builder, builder.getIntegerType(type.getIntOrFloatBitWidth()), scalar);
  return scalar.getType() == word
             ? scalar
             : arith::ExtUIOp::create(builder, word, scalar).getResult();
}

/// Stack space. It is taken on entry, so that a loop does not take it each
/// trip.
Value RuntimeCaller::reserve(Type type, int64_t count, unsigned alignment) {
  OpBuilder::InsertionGuard guard(builder);
  Region *region = builder.getInsertionBlock()->getParent();
  // The trips of a parallel loop each need their own.
  while (!region->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
         !isa<scf::ParallelOp, scf::ForallOp>(region->getParentOp()))
    region = region->getParentRegion();
  builder.setInsertionPointToStart(&region->front());
  return LLVM::AllocaOp::create(builder, pointer, type,
                                number(std::max<int64_t>(count, 1)), alignment);
}

Value RuntimeCaller::spill(Type type, ValueRange values) {
  Value array = reserve(type, static_cast<int64_t>(values.size()));
  for (auto [index, value] : llvm::enumerate(values))
    LLVM::StoreOp::create(
        builder, value,
        LLVM::GEPOp::create(builder, pointer, type, array,
                            ArrayRef<LLVM::GEPArg>{static_cast<int>(index)}));
  return array;
}

Value RuntimeCaller::spillWords(ValueRange values) {
  return spill(word, llvm::map_to_vector(
                         values, [&](Value value) { return toWord(value); }));
}

RuntimeCaller::Strided RuntimeCaller::describe(Value memref) {
  auto layout = memref::ExtractStridedMetadataOp::create(builder, memref);
  Value base = toPointer(
      memref::ExtractAlignedPointerAsIndexOp::create(builder, memref));
  Type element = LLVM::LLVMArrayType::get(builder.getI8Type(),
                                          getElementBytes(memref.getType()));
  Value data = LLVM::GEPOp::create(builder, pointer, element, base,
                                   toWord(layout.getOffset()));
  return {data, spillWords(layout.getSizes()), spillWords(layout.getStrides())};
}

LLVM::GlobalOp RuntimeCaller::getModuleDeclaration() {
  if (declaration)
    return declaration;
  OpBuilder detached(module.getContext());
  declaration = LLVM::GlobalOp::create(
      detached, module.getLoc(), detached.getI8Type(), /*isConstant=*/false,
      LLVM::Linkage::External, "tile.module", Attribute());
  declaration->setAttr(TileDialect::kKernelsAttr, detached.getUnitAttr());
  symbols.insert(declaration, module.getBody()->begin());
  return declaration;
}

LogicalResult RuntimeCaller::lowerOp(RequireOp op) {
  LLVM::GlobalOp message =
      addString(symbols, op.getLoc(), "tile.message", op.getMessage());
  return call("tileRequire", {toWord(op.getCondition()), address(message)});
}

LogicalResult RuntimeCaller::lowerOp(DescribeDeviceOp op) {
  Value device = reserve(word, sizeof(TileDevice) / sizeof(int64_t));
  if (failed(call("tileDescribeDevice", device)))
    return failure();
  for (OpResult result : op->getResults()) {
    Value field = LLVM::GEPOp::create(
        builder, pointer, word, device,
        ArrayRef<LLVM::GEPArg>{static_cast<int>(result.getResultNumber())});
    result.replaceAllUsesWith(arith::IndexCastOp::create(
        builder, result.getType(), LLVM::LoadOp::create(builder, word, field)));
  }
  return success();
}

LogicalResult RuntimeCaller::lowerOp(TensorMapOp op) {
  FailureOr<TileMapFormat> format = getMapFormat(op);
  if (failed(format))
    return failure();
  if (!llvm::all_of(op->getUsers(), llvm::IsaPred<LaunchKernelOp>))
    return op.emitOpError("must be passed straight to its launches");
  int64_t words[sizeof(TileMapFormat) / sizeof(int64_t)];
  std::memcpy(words, &*format, sizeof words);
  LLVM::GlobalOp constants = addStructure(symbols, op.getLoc(), "tile.format",
                                          llvm::to_vector_of<Field>(words));
  Value map = reserve(builder.getI8Type(), TILE_MAP_BYTES, TILE_MAP_BYTES);
  op.getResult().replaceAllUsesWith(map);
  return call("tileEncodeMap",
              {map, address(constants), toWord(op.getEnabled()),
               toPointer(op.getAddress()), spillWords(op.getSizes()),
               spillWords(op.getStrides())});
}

LogicalResult RuntimeCaller::lowerOp(LaunchKernelOp op) {
  auto kernel = tables.lookupSymbolIn<LLVM::LLVMFuncOp>(module, op.getKernel());
  if (!kernel || !kernel->getParentOp()->hasAttr(TileDialect::kKernelsAttr))
    return op.emitOpError(
        "needs a kernel that --tile-lower-kernels has lowered");
  if (kernel.getNumArguments() != op.getArguments().size())
    return op.emitOpError()
           << "passes " << op.getArguments().size()
           << " arguments, but its kernel takes " << kernel.getNumArguments();
  if (op.getClusterSize() < 1)
    return op.emitOpError("needs a 'cluster_size' of at least 1");

  SmallVector<Value> arguments;
  for (Value argument : op.getArguments()) {
    // A tensor map is in memory by now.
    if (argument.getType() == pointer) {
      arguments.push_back(argument);
      continue;
    }
    Type type = argument.getType();
    if (!type.isIndex() &&
        (!type.isSignlessIntOrFloat() ||
         type.getIntOrFloatBitWidth() > word.getIntOrFloatBitWidth()))
      return emitError(op.getLoc())
             << "a launch cannot use a value of type " << type
             << " from outside; pass scalars of up to 64 bits";
    arguments.push_back(spillWords(argument));
  }
  LLVM::GlobalOp name =
      addString(symbols, op.getLoc(), "tile.name", kernel.getName());
  LLVM::GlobalOp constants = addStructure(
      symbols, op.getLoc(), "tile.kernel",
      {getModuleDeclaration(), name, op.getThreadsAttr().getInt(),
       op.getClusterSizeAttr().getInt(), op.getSharedBytesAttr().getInt(),
       int64_t{op.getPersistent()}, int64_t{op.getDependentLaunch()},
       LLVM::GlobalOp()});
  return call("tileLaunch", {address(constants), toWord(op.getClusters()),
                             spill(pointer, arguments)});
}

LogicalResult RuntimeCaller::replaceWithMemRef(Operation *op, Value data,
                                               ValueRange sizes) {
  Type type = op->getResult(0).getType();
  Type descriptorType = converter.convertType(type);
  if (!descriptorType)
    return emitError(op->getLoc())
           << "cannot allocate " << type << "; use the default memory space";
  Location loc = op->getLoc();
  auto descriptor = MemRefDescriptor::poison(builder, loc, descriptorType);
  if (descriptor.getElementPtrType() != pointer)
    data = LLVM::AddrSpaceCastOp::create(builder,
                                         descriptor.getElementPtrType(), data);
  descriptor.setAllocatedPtr(builder, loc, data);
  descriptor.setAlignedPtr(builder, loc, data);
  descriptor.setConstantOffset(builder, loc, 0);
  Value stride = number(1);
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(sizes.size()))) {
    descriptor.setSize(builder, loc, dim, sizes[dim]);
    descriptor.setStride(builder, loc, dim, stride);
    if (dim > 0)
      stride = LLVM::MulOp::create(builder, stride, sizes[dim]);
  }
  op->replaceAllUsesWith(
      UnrealizedConversionCastOp::create(builder, type, Value(descriptor)));
  return success();
}

LogicalResult RuntimeCaller::lowerOp(DeviceAllocOp op) {
  MemRefType type = op.getType();
  SmallVector<Value> sizes;
  auto dynamicSize = op.getDynamicSizes().begin();
  for (int64_t size : type.getShape())
    sizes.push_back(ShapedType::isDynamic(size) ? toWord(*dynamicSize++)
                                                : number(size));
  if (op.getAddress())
    return replaceWithMemRef(op, toPointer(op.getAddress()), sizes);
  FailureOr<Value> data =
      callExternal(builder, symbols, "tileAllocate", pointer,
                   {number(getElementBytes(type)), number(type.getRank()),
                    spill(word, sizes)});
  return failure(failed(data) || failed(replaceWithMemRef(op, *data, sizes)));
}

LogicalResult RuntimeCaller::lowerOp(DeviceConstantOp op) {
  MemRefType type = op.getType();
  LLVM::GlobalOp &copies = constantCopies[op.getNameAttr()];
  if (!copies)
    copies =
        addStructure(symbols, op.getLoc(), "tile.copies", {LLVM::GlobalOp()});
  Value source =
      memref::ExtractAlignedPointerAsIndexOp::create(builder, op.getSource());
  FailureOr<Value> data =
      callExternal(builder, symbols, "tileGetConstant", pointer,
                   {address(copies), toPointer(source),
                    number(type.getNumElements() * getElementBytes(type))});
  SmallVector<Value> sizes = llvm::map_to_vector(
      type.getShape(), [&](int64_t size) { return number(size); });
  return failure(failed(data) || failed(replaceWithMemRef(op, *data, sizes)));
}

LogicalResult RuntimeCaller::lowerOp(BorrowWorkspaceOp op) {
  FailureOr<Value> data = callExternal(builder, symbols, "tileBorrowWorkspace",
                                       pointer, toWord(op.getBytes()));
  if (succeeded(data))
    op->replaceAllUsesWith(arith::IndexCastOp::create(
        builder, op.getType(), LLVM::PtrToIntOp::create(builder, word, *data)));
  return data;
}

LogicalResult RuntimeCaller::lowerOp(ReturnWorkspaceOp op) {
  return call("tileReturnWorkspace", toPointer(op.getAddress()));
}

LogicalResult RuntimeCaller::lowerOp(DeviceFreeOp op) {
  return call("tileRelease",
              toPointer(memref::ExtractAlignedPointerAsIndexOp::create(
                  builder, op.getMemref())));
}

LogicalResult RuntimeCaller::lowerOp(DeviceCopyOp op) {
  MemRefType type = op.getTarget().getType();
  Strided target = describe(op.getTarget()), source = describe(op.getSource());
  return call("tileCopy",
              {number(getElementBytes(type)), number(type.getRank()),
               target.data, target.sizes, target.strides, source.data,
               source.sizes, source.strides, number(op.getWait())});
}

LogicalResult RuntimeCaller::lowerOp(DeviceFillOp op) {
  MemRefType type = op.getTarget().getType();
  Strided target = describe(op.getTarget());
  return call("tileFill", {number(getElementBytes(type)),
                           number(type.getRank()), target.data, target.sizes,
                           target.strides, toWord(op.getValue())});
}

LogicalResult RuntimeCaller::lowerOp(SynchronizeOp) {
  // Runtime.h offers this to the program too, which may have declared it.
  constexpr StringLiteral kName = "tileSynchronize";
  auto declared = symbols.lookup<func::FuncOp>(kName);
  if (!declared || !declared.isExternal() ||
      declared.getFunctionType() != builder.getFunctionType({}, {}))
    return call(kName, {});
  func::CallOp::create(builder, declared);
  return success();
}

LogicalResult RuntimeCaller::lower(Operation *op) {
  builder.setLoc(op->getLoc());
  builder.setInsertionPoint(op);
  if (!op->getParentOfType<FunctionOpInterface>())
    return op->emitOpError("must be inside a function");
  LogicalResult result =
      llvm::TypeSwitch<Operation *, LogicalResult>(op)
          .Case<RequireOp, DescribeDeviceOp, TensorMapOp, LaunchKernelOp,
                DeviceAllocOp, DeviceConstantOp, BorrowWorkspaceOp,
                ReturnWorkspaceOp, DeviceFreeOp, DeviceCopyOp, DeviceFillOp,
                SynchronizeOp>([&](auto host) { return lowerOp(host); })
          .Default([](Operation *other) {
            return other->emitOpError(
                "is not in an outlined kernel; it must be inside a "
                "'tile.launch', and --tile-to-nvvm runs the passes in order");
          });
  if (succeeded(result))
    op->erase();
  return result;
}

namespace {
struct CallRuntime : tiles::impl::TileCallRuntimeBase<CallRuntime> {
  void runOnOperation() override {
    // A launch needs its maps lowered, and blocks may be in any order.
    SmallVector<Operation *> ops, launches;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa_and_present<TileDialect>(op->getDialect()))
        (isa<LaunchKernelOp>(op) ? launches : ops).push_back(op);
    });
    ops.append(launches);
    RuntimeCaller caller(getOperation());
    for (Operation *op : ops)
      if (failed(caller.lower(op)))
        return signalPassFailure();
  }
};
} // namespace
