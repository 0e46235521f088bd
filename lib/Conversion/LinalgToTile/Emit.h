//===- Emit.h - Turning a group into launches -----------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EMIT_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EMIT_H

#include "Contraction.h"
#include "TileDialect/Conversion/LinalgToTile/CostModel.h"
#include "TileEmitter.h"

namespace mlir::tiles {

/// What the user has said about a gemm.
struct GemmOptions {
  GemmDemands demands;
  int64_t sms = 0;
  bool tf32 = false, fastAccumulate = false;
};

GemmProblem describeGemm(ImplicitLocOpBuilder &builder, const Group &group,
                         const Contraction &contraction,
                         const GemmOptions &options);

/// Emits a group whose root is a contraction, and returns the tilings used.
std::vector<GemmTiling> emitGemm(ImplicitLocOpBuilder &builder,
                                 const Group &group,
                                 const Contraction &contraction,
                                 const GemmOptions &options);

/// Emits any group, without tensor cores.
void emitLoops(ImplicitLocOpBuilder &builder, const Group &group);

/// Creates a launch whose tiles cover `parallel`, and suit moving `accesses` to
/// and from registers. `emitTile` fills it.
void emitElementwise(ImplicitLocOpBuilder &builder, const LoopNest &nest,
                     const Loops &parallel, ArrayRef<Access> accesses,
                     function_ref<void(TileEmitter &)> emitTile);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EMIT_H
