//===- Hints.cpp - Attributes that steer --linalg-to-tile -----------------===//

#include "TileDialect/IR/Hints.h"
#include "TileDialect/Layout/Hardware.h"

using namespace mlir;

bool tiles::isHint(StringRef name) {
  return llvm::is_contained({kSizesHint, kSplitsHint, kClusterHint, kTf32Hint,
                             kTf32x3Hint, kFastAccumulateHint},
                            name);
}

LogicalResult tiles::verifySizes(Location loc, StringRef name,
                                 ArrayRef<int64_t> sizes) {
  auto isValid = [](int64_t size) {
    return size >= 1 && size <= kMaxHintedSize;
  };
  if (sizes.size() == 3 && llvm::all_of(sizes, isValid))
    return success();
  return emitError(loc) << "'" << name
                        << "' must list M, N and K, each from 1 to "
                        << kMaxHintedSize;
}

LogicalResult tiles::verifySplits(Location loc, StringRef name,
                                  int64_t splits) {
  if (splits >= 1 && splits <= kMaxSplits)
    return success();
  return emitError(loc) << "'" << name << "' must be from 1 to " << kMaxSplits;
}

/// Gives 0, which no hint takes, for anything but an `i64`.
static int64_t getIntegerOrZero(Attribute attr) {
  auto integer = dyn_cast<IntegerAttr>(attr);
  return integer && integer.getType().isSignlessInteger(64) ? integer.getInt()
                                                            : 0;
}

LogicalResult tiles::verifyHint(Operation *op, NamedAttribute hint) {
  StringRef name = hint.getName();
  if (op->getName().getDialectNamespace() != "linalg")
    return emitError(op->getLoc()) << "'" << name << "' belongs on a linalg op";
  if (name == kSplitsHint)
    return verifySplits(op->getLoc(), name, getIntegerOrZero(hint.getValue()));
  SmallVector<int64_t> numbers;
  if (auto list = dyn_cast<ArrayAttr>(hint.getValue()))
    numbers = llvm::map_to_vector(list, getIntegerOrZero);
  if (name == kSizesHint)
    return verifySizes(op->getLoc(), name, numbers);
  if (name == kClusterHint) {
    if (numbers.size() == 2 && numbers[0] > 0 && numbers[1] > 0 &&
        numbers[0] <= kMaxClusterBlocks / numbers[1])
      return success();
    return emitError(op->getLoc())
           << "'" << name << "' must list the blocks along M and N, at most "
           << kMaxClusterBlocks << " in all";
  }
  if (!isa<UnitAttr>(hint.getValue()))
    return emitError(op->getLoc()) << "'" << name << "' takes no value";
  return success();
}
