//===- TileDialect.cpp - The dialect and its interfaces -------------------===//

#include "TileDialect/IR/TileDialect.h"

#include "TileDialect/IR/Bounds.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/ReadOnly.h"
#include "TileDialect/IR/ScheduledOps.h"
#include "TileDialect/IR/Unsigned.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::tiles;

#include "TileDialect/IR/TileDialect.cpp.inc"
#include "TileDialect/IR/TileInterfaces.cpp.inc"

namespace {
struct TileInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

/// Keeps a kernel's constants, whose types carry its layouts, inside it.
struct TileFolder : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  bool shouldMaterializeInto(Region *region) const final {
    return isa<KernelOp>(region->getParentOp());
  }
};

/// Stamps bytecode, so that a later compiler can upgrade it and an earlier one
/// can refuse it. Raise the version when an op is added, or its stored form
/// changes. Version 2 stores the ops of version 1 as that did.
struct TileBytecode : BytecodeDialectInterface {
  explicit TileBytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  static constexpr uint64_t kVersion = 2;

  void writeVersion(DialectBytecodeWriter &writer) const final {
    writer.writeVarInt(kVersion);
  }
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const final {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version <= kVersion)
      return std::make_unique<DialectVersion>();
    reader.emitError() << "the bytecode has version " << version
                       << " of the tile dialect, but this compiler reads up to "
                       << kVersion;
    return nullptr;
  }
};
} // namespace

void TileDialect::initialize() {
  registerAttributes();
  registerTypes();
  registerProgramOps();
  registerScheduledOps();
  registerHostOps();
  addInterfaces<TileBytecode, TileInliner, TileFolder>();
}

LogicalResult TileDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                    unsigned index,
                                                    NamedAttribute attribute) {
  if (attribute.getName() == kTensorMapAttr)
    return success();
  if (auto function = dyn_cast<FunctionOpInterface>(op);
      function && attribute.getName() == kBoundsAttr)
    return verifyBounds(op->getLoc(), attribute.getValue(),
                        function.getArgumentTypes()[index]);
  if (attribute.getName() != kNameAttr)
    return op->emitError() << "argument " << index
                           << " has the unknown attribute '"
                           << attribute.getName().getValue()
                           << "'; did you mean '" << kNameAttr << "' or '"
                           << kBoundsAttr << "'?";
  if (!isa<StringAttr>(attribute.getValue()))
    return op->emitError() << "'" << kNameAttr << "' of argument " << index
                           << " must be a string";
  return success();
}

LogicalResult TileDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  if (llvm::is_contained({kKernelsAttr, kExplainAttr, kSignatureAttr,
                          kReadOnlyAttr, kRelaxedAttr, kStatusAttr,
                          kUnsignedAttr},
                         attribute.getName().getValue()))
    return success();
  if (attribute.getName() == kAlignedAttr) {
    if (isa<BoolAttr>(attribute.getValue()) &&
        isa<LaunchOp, FunctionOpInterface, ModuleOp>(op))
      return success();
    return emitError(op->getLoc())
           << "'" << kAlignedAttr
           << "' must be true or false, on a launch, a function or a module";
  }
  if (attribute.getName() == kStartsNextAttr) {
    auto points = dyn_cast<IntegerAttr>(attribute.getValue());
    if (points && points.getType().isSignlessInteger(64) && isa<LaunchOp>(op))
      return success();
    return emitError(op->getLoc())
           << "'" << kStartsNextAttr
           << "' must be a number of points, on a launch";
  }
  if (attribute.getName() == kStartsEarlyAttr) {
    if (isa<UnitAttr>(attribute.getValue()) && isa<LaunchOp>(op))
      return success();
    return emitError(op->getLoc())
           << "'" << kStartsEarlyAttr
           << "' takes no value, and must be on a launch";
  }
  if (attribute.getName() == kStepAttr) {
    auto kernel = op->getParentOfType<KernelOp>();
    if (isa<StepAttr>(attribute.getValue()) && kernel &&
        kernel.getForm() == Form::Asynchronous)
      return success();
    return op->emitError()
           << "'" << kStepAttr
           << "' must be a #tile.step, within an asynchronous kernel";
  }
  if (isHint(attribute.getName()))
    return verifyHint(op, attribute);
  return op->emitError() << "unknown attribute '"
                         << attribute.getName().getValue() << "'";
}
