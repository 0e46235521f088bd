//===- GpuTarget.cpp - What each GPU has and costs ------------------------===//

#include "TileDialect/Target/GpuTarget.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tiles;

/// An H100 or H200, in its SXM form.
static constexpr GpuTarget describeHopper() {
  GpuTarget target{"sm_90a", 90, "+ptx80", kSms, kMaxSharedBytes, {}};
  target.rates = {/*tensorBytes=*/4096, /*sharedBytes=*/128,
                  /*globalBytes=*/24,
                  /*vectorLanes=*/128,  /*specialLanes=*/16,
                  /*gemmLatency=*/100,
                  /*copyLatency=*/700,  /*shuffleLatency=*/25,
                  /*barrierLatency=*/50};
  target.hasTma = target.hasWgmma = target.hasClusters = true;
  target.hasDependentLaunch = target.hasSetMaxNReg = target.hasStMatrix = true;
  target.hasElect = target.hasTryWait = target.hasFp8 = true;
  target.hasFullBf16 = true;
  target.hasVectorAtomics = true;
  return target;
}

/// An A100.
static constexpr GpuTarget describeAmpere() {
  GpuTarget target{
      "sm_80", 80, "+ptx74", /*sms=*/108, /*maxSharedBytes=*/166912, {}};
  target.rates = {/*tensorBytes=*/2048, /*sharedBytes=*/128,
                  /*globalBytes=*/16,
                  /*vectorLanes=*/64,   /*specialLanes=*/16,
                  /*gemmLatency=*/35,
                  /*copyLatency=*/600,  /*shuffleLatency=*/25,
                  /*barrierLatency=*/50};
  target.memoryRate = 2039;
  return target;
}

GpuTarget GpuTarget::share(int64_t blocks) const {
  GpuTarget part = *this;
  part.blockRegisters /= blocks;
  part.maxSharedBytes =
      (maxSharedBytes + kReservedSharedBytes) / blocks - kReservedSharedBytes;
  return part;
}

ArrayRef<GpuTarget> tiles::getTargets() {
  static constexpr std::array kTargets = {describeHopper(), describeAmpere()};
  return kTargets;
}

const GpuTarget *tiles::findTarget(StringRef name) {
  for (const GpuTarget &target : getTargets())
    if (target.name == name)
      return &target;
  return nullptr;
}

FailureOr<GpuTarget> tiles::parseTarget(Location loc, StringRef name,
                                        int64_t sms) {
  const GpuTarget *known = findTarget(name);
  if (!known)
    return emitError(loc) << "cannot compile for '" << name << "'; use "
                          << llvm::join(
                                 llvm::map_range(getTargets(),
                                                 [](const GpuTarget &target) {
                                                   return target.name;
                                                 }),
                                 " or ");
  if (sms < 0 || sms > kMaxSms)
    return emitError(loc) << "'sms' must be from 1 to " << kMaxSms
                          << ", or 0 for the target's own";
  GpuTarget target = *known;
  if (sms)
    target.sms = sms;
  return target;
}
