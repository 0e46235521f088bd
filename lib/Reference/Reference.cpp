//===- Reference.cpp - A program's meaning, on the CPU --------------------===//

#include "TileDialect/Reference/Reference.h"

#include "Freedoms.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/RuntimeOpVerification.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/RuntimeOpVerification.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/TargetSelect.h"

using namespace mlir;
using namespace mlir::tiles;

/// No function of a program has this name, and neither has one of libc.
constexpr StringLiteral kEntryName = "tile.reference.entry";

//===----------------------------------------------------------------------===//
// Reading the function
//===----------------------------------------------------------------------===//

static bool isPacked(Value argument) {
  auto memref = dyn_cast<MemRefType>(argument.getType());
  return memref && memref.getRank() && memref.getElementType().isInteger(4);
}

/// Converts a layout between bytes, which callers count, and their halves.
static void scaleRows(harness::Layout &layout,
                      function_ref<int64_t(int64_t)> scale) {
  auto convert = [&](int64_t &count) {
    count = ShapedType::isDynamic(count) ? count : scale(count);
  };
  convert(layout.offset);
  convert(layout.sizes.back());
  std::for_each(layout.strides.begin(), layout.strides.end() - 1, convert);
}

static FailureOr<harness::Parameter> describe(func::FuncOp function,
                                              BlockArgument argument) {
  harness::Parameter parameter;
  auto memref = dyn_cast<MemRefType>(argument.getType());
  std::optional<harness::Element> element =
      getRunnerElement(memref ? memref.getElementType() : argument.getType());
  SmallVector<int64_t> strides;
  if (!element || (memref && failed(memref.getStridesAndOffset(
                                 strides, parameter.layout.offset))))
    return emitError(argument.getLoc())
           << "cannot pass an argument of " << argument.getType()
           << "; use a strided memref or a scalar";
  if (auto name = function.getArgAttrOfType<StringAttr>(argument.getArgNumber(),
                                                        TileDialect::kNameAttr))
    parameter.name = name.str();
  parameter.layout.type = *element;
  if (memref) {
    static_assert(harness::Parameter::kDynamic == ShapedType::kDynamic);
    parameter.isMemRef = true;
    parameter.isDense = memref.getLayout().isIdentity();
    parameter.layout.sizes = memref.getShape();
    parameter.layout.strides = ArrayRef(strides);
  }
  if (isPacked(argument))
    scaleRows(parameter.layout, [](int64_t count) { return count / 2; });
  return parameter;
}

/// The error that the function's own roundings put into even its widest result,
/// or nothing if it only moves floats.
static std::optional<double> findLeastTolerance(ModuleOp module) {
  bool computes = false;
  double least = 0;
  module.walk([&](Operation *op) {
    if (auto store = dyn_cast<StoreOp>(op))
      computes |= store.getAdd();
    computes |= isa<AtomicOp>(op);
    // Tensor cores keep about 14 bits of a sum of fp8 products.
    if (auto gemm = dyn_cast<GemmOp>(op);
        gemm && gemm.getFactorType().isFloat(8))
      least = std::max(least, getDefaultTolerance(harness::Element::F16));
    // Here linalg is exact, though its hint lets the device use tf32.
    if (isa<arith::MulFOp>(op) && op->getResult(0).getType().isF32() &&
        op->getParentOp()->hasAttr(kTf32Hint))
      least = std::max(least, getDefaultTolerance(harness::Element::F16));
    if (!isa<GemmOp, ReduceOp>(op) &&
        (!op->hasTrait<OpTrait::Elementwise>() ||
         isa<arith::ExtFOp, arith::SelectOp, arith::BitcastOp>(op)))
      return;
    auto type = getRunnerElement(getElementTypeOrSelf(op->getResult(0)));
    if (!type || !isFloat(*type))
      return;
    computes = true;
    // A value that is only stored reaches no other result.
    if (!llvm::all_of(op->getUsers(), [](Operation *user) {
          auto store = dyn_cast<StoreOp>(user);
          return isa<linalg::YieldOp>(user) ||
                 (store && isa<MemRefType>(store.getMemory().getType()));
        }))
      least = std::max(least, getDefaultTolerance(*type));
  });
  if (!computes)
    return std::nullopt;
  return std::min(least, getDefaultTolerance(harness::Element::BF16));
}

//===----------------------------------------------------------------------===//
// Lowering
//===----------------------------------------------------------------------===//

static void loadDialects(MLIRContext &context) {
  DialectRegistry registry;
  func::registerInlinerExtension(registry);
  linalg::registerRuntimeVerifiableOpInterfaceExternalModels(registry);
  memref::registerRuntimeVerifiableOpInterfaceExternalModels(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  context.appendDialectRegistry(registry);
  context.loadDialect<
      affine::AffineDialect, arith::ArithDialect, cf::ControlFlowDialect,
      bufferization::BufferizationDialect, tensor::TensorDialect,
      index::IndexDialect, linalg::LinalgDialect, LLVM::LLVMDialect,
      math::MathDialect, memref::MemRefDialect, scf::SCFDialect>();
}

/// Leaves the entry, under `kEntryName`, and what it cannot do without.
static LogicalResult isolate(ModuleOp module, func::FuncOp entry) {
  for (auto symbol : module.getOps<SymbolOpInterface>())
    symbol.setPrivate();
  // Bufferization needs to see through calls on tensors.
  for (auto function : module.getOps<func::FuncOp>())
    if (llvm::any_of(function.getResultTypes(), llvm::IsaPred<TensorType>))
      function.setNoInline(false);
  entry.setPublic();
  if (failed(SymbolTable(module).rename(entry, kEntryName)))
    return failure();
  PassManager passes(module.getContext());
  // The default pipeline would fold conversions to fp8, without saturating.
  if (containsOp<func::CallOp>(entry))
    passes.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  passes.addPass(createSymbolDCEPass());
  return passes.run(module);
}

/// Turns linalg into loops, after checks that its shapes agree.
static LogicalResult lowerHostOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<linalg::LinalgOp, memref::CopyOp, memref::CastOp,
            memref::SubViewOp>(op))
      ops.push_back(op);
  });
  IRRewriter rewriter(module.getContext());
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    if (auto copy = dyn_cast<memref::CopyOp>(op))
      op = rewriter.replaceOpWithNewOp<linalg::CopyOp>(copy, copy.getSource(),
                                                       copy.getTarget());
    rewriter.setInsertionPoint(op);
    if (auto verifiable = dyn_cast<RuntimeVerifiableOpInterface>(op))
      verifiable.generateRuntimeVerification(
          rewriter, op->getLoc(),
          [](Operation *, StringRef message) { return message.str(); });
  }
  if (!containsOp<linalg::LinalgOp>(module))
    return success();
  PassManager passes(module.getContext());
  passes.addPass(createConvertLinalgToLoopsPass());
  return passes.run(module);
}

static LogicalResult lowerToLlvm(ModuleOp module) {
  MLIRContext *context = module.getContext();
  PassManager passes(context);
  if (containsOp<math::IPowIOp>(module))
    passes.addPass(createConvertMathToFuncs());
  passes.addPass(memref::createExpandStridedMetadataPass());
  passes.addPass(createLowerAffinePass());
  passes.addPass(createSCFToControlFlowPass());
  if (failed(passes.run(module)))
    return failure();

  LowerToLLVMOptions options(context);
  options.useGenericFunctions = true;
  LLVMTypeConverter types(context, options);
  types.addConversion([](FloatType type) -> Type {
    if (type.getWidth() < 32)
      return IntegerType::get(type.getContext(), type.getWidth());
    return type;
  });
  types.addTypeAttributeConversion([](BaseMemRefType type, Attribute) {
    return IntegerAttr::get(IntegerType::get(type.getContext(), 64), 0);
  });
  RewritePatternSet patterns(context);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  index::populateIndexToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(types, patterns);
  populateFuncToLLVMConversionPatterns(types, patterns);
  // libm's expm1 and log1p are exact near zero, where the expansions are not.
  populateMathToLibmConversionPatterns(patterns, /*benefit=*/2);
  populateMathToLLVMConversionPatterns(types, patterns);
  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  if (failed(applyFullConversion(module, target, std::move(patterns))))
    return failure();
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  // Upstream promises LLVM that no stride is negative.
  module.walk([](Operation *op) {
    if (auto address = dyn_cast<LLVM::GEPOp>(op))
      address.setNoWrapFlags(LLVM::GEPNoWrapFlags::none);
    else if (auto arithmetic =
                 dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op))
      arithmetic.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
  });
  return success();
}

//===----------------------------------------------------------------------===//
// Reference
//===----------------------------------------------------------------------===//

Reference::Reference(Location location)
    : machine(std::make_unique<Machine>(location)) {}
Reference::~Reference() = default;

FailureOr<std::unique_ptr<Reference>>
Reference::create(ModuleOp original, StringRef name, bool isStrict) {
  loadDialects(*original.getContext());
  OwningOpRef<ModuleOp> module = original.clone();
  auto function = module->lookupSymbol<func::FuncOp>(name);
  auto refuse = [&] {
    return emitError(function ? function.getLoc() : original.getLoc())
           << "the reference needs '" << name
           << "' to be a 'func.func' with a body, and with no results unless "
              "it works on tensors";
  };
  if (!function || function.isExternal())
    return refuse();
  if (failed(isolate(*module, function)) || failed(lowerTensors(function)))
    return failure();
  if (function.getNumResults())
    return refuse();
  Location location = function.getLoc();
  std::unique_ptr<Reference> reference(new Reference(location));
  for (BlockArgument argument : function.getArguments()) {
    FailureOr<harness::Parameter> parameter = describe(function, argument);
    if (failed(parameter))
      return failure();
    reference->parameters.push_back(*parameter);
    reference->packed.push_back(isPacked(argument));
  }
  // The export to LLVM would warn of each.
  module->walk([](func::FuncOp each) { each.removeArgAttrsAttr(); });
  reference->leastTolerance = findLeastTolerance(*module);
  // Only linalg leaves long loops to the compiled code.
  bool isWorthOptimising = containsOp<linalg::LinalgOp>(*module);
  Machine &machine = *reference->machine;
  if (!isStrict) {
    for (auto each : module->getOps<func::FuncOp>())
      if (function->hasAttr(TileDialect::kRelaxedAttr) ||
          each->hasAttr(TileDialect::kRelaxedAttr))
        relax(each);
    widenSums(*module, machine);
  }
  if (failed(lowerTiles(*module, machine)) || failed(lowerHostOps(*module)) ||
      failed(lowerScalars(*module, machine)) || failed(lowerToLlvm(*module)))
    return failure();

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto optimise = makeOptimizingTransformer(2, 0, nullptr);
  ExecutionEngineOptions options;
  options.enableGDBNotificationListener = false;
  options.enablePerfNotificationListener = false;
  options.jitCodeGenOptLevel = llvm::CodeGenOptLevel::None;
  if (isWorthOptimising) {
    options.transformer = optimise;
    options.jitCodeGenOptLevel = llvm::CodeGenOptLevel::Default;
  }
  auto engine = ExecutionEngine::create(*module, options);
  if (!engine)
    return emitError(location) << toString(engine.takeError());
  reference->engine = std::move(*engine);
  reference->engine->registerSymbols([](llvm::orc::MangleAndInterner mangle) {
    auto define = [](auto *function) {
      return llvm::orc::ExecutorSymbolDef::fromPtr(
          function, llvm::JITSymbolFlags::Exported);
    };
    llvm::orc::SymbolMap symbols;
    symbols[mangle("_mlir_memref_to_llvm_alloc")] = define(&Machine::allocate);
    symbols[mangle("_mlir_memref_to_llvm_free")] = define(&Machine::release);
    // Upstream expects these of libm, and few have them.
    symbols[mangle("rsqrt")] =
        define(+[](double x) { return 1 / std::sqrt(x); });
    symbols[mangle("rsqrtf")] = define(
        +[](float x) { return static_cast<float>(1 / std::sqrt(double{x})); });
    return symbols;
  });
  auto entry = reference->engine->lookupPacked(kEntryName);
  if (!entry)
    return emitError(location) << toString(entry.takeError());
  reference->entry = *entry;
  return reference;
}

double Reference::getTolerance(harness::Element type) const {
  return leastTolerance ? std::max(*leastTolerance, getDefaultTolerance(type))
                        : 0;
}

bool Reference::hasFreedom() const { return machine->getNoise().hasSites(); }

LogicalResult Reference::run(harness::Arguments &arguments, uint8_t undefined,
                             uint64_t noise) {
  // MLIR expands a memref to two pointers, an offset, sizes and strides.
  SmallVector<int64_t> words;
  for (auto [parameter, argument, isHalved] :
       llvm::zip_equal(parameters, arguments, packed)) {
    int64_t bytes = getBytes(argument.getType());
    if (!parameter.isMemRef) {
      std::memcpy(&words.emplace_back(), argument.getOrigin(), bytes);
      continue;
    }
    int64_t offset = ShapedType::isDynamic(parameter.layout.offset)
                         ? 0
                         : parameter.layout.offset;
    int64_t base =
        reinterpret_cast<intptr_t>(argument.getOrigin()) - offset * bytes;
    harness::Layout layout = argument.getLayout();
    layout.offset = offset;
    if (isHalved)
      scaleRows(layout, [](int64_t count) { return count * 2; });
    words.append({base, base, layout.offset});
    llvm::append_range(words, layout.sizes);
    llvm::append_range(words, layout.strides);
  }
  SmallVector<void *> pointers;
  for (int64_t &word : words)
    pointers.push_back(&word);
  return machine->run(entry, pointers.data(), undefined, noise);
}
