//===- Kernels.h - Programs, lowered as far as a planner needs ------------===//

#ifndef TILEDIALECT_TEST_UNIT_PLANNING_KERNELS_H
#define TILEDIALECT_TEST_UNIT_PLANNING_KERNELS_H

#include "TileDialect/Driver/Compiler.h"
#include "TileDialect/Pipelines/Registration.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

#include <gtest/gtest.h>

namespace mlir::tiles {

/// The grid runs over `%m`, and the memrefs are `%A`, `%B` and `%C`.
inline std::string writeLaunch(const std::string &body,
                               const std::string &attributes = "") {
  return "!in = memref<?x512xf16>\n!out = memref<?x512xf32>\n"
         "func.func @f(%A: !in, %B: !in, %C: !out, %n: index) {\n"
         "tile.launch (%m) to (%n) step (128) attributes {" +
         attributes + "} {\n" + body + "}\nreturn }";
}

class KernelTest : public testing::Test {
protected:
  /// The main kernel of a launch with this body, after the phases up to `last`.
  KernelOp lower(const std::string &body, StringRef last,
                 const std::string &attributes = "") {
    module = parseSourceString<ModuleOp>(writeLaunch(body, attributes),
                                         context.get());
    registerTilePasses();
    PassManager passes(context.get());
    for (StringRef phase :
         {"form-kernels", "expand-gemms", "infer-layouts", "form-rings",
          "plan-copies", "assign-roles", "start-gemms"}) {
      EXPECT_TRUE(
          succeeded(parsePassPipeline(("tile-" + phase).str(), passes)));
      if (phase == last)
        break;
    }
    if (!module || failed(passes.run(*module)))
      llvm::reportFatalInternalError("a test's program does not compile");
    return kernel = collectOps<KernelOp>(*module).front();
  }

  template <typename Op>
  Op find(size_t index = 0) {
    return collectOps<Op>(kernel)[index];
  }

  std::unique_ptr<MLIRContext> context = createCompilerContext();
  OwningOpRef<ModuleOp> module;
  KernelOp kernel;
};

/// `text` with `value` for each `$`.
inline std::string fill(StringRef text, int64_t value) {
  return llvm::join(llvm::split(text, '$'), std::to_string(value));
}

/// C = A·Bᵀ, in tiles of 128 by `columns`.
inline std::string writeGemm(int64_t columns) {
  return fill(R"(
    %a = tile.alloc : !tile.shared<128x64xf16>
    %b = tile.alloc : !tile.shared<$x64xf16>
    %zero = arith.constant dense<0.0> : tensor<128x$xf32>
    %r = tile.pipeline %k = 0 to 512 step 64 stages(4) iter_args(%acc = %zero) -> (tensor<128x$xf32>) {
      tile.copy %A[%m, %k], %a : !in to !tile.shared<128x64xf16>
      tile.copy %B[0, %k], %b : !in to !tile.shared<$x64xf16>
      %next = tile.gemm %a, %b, %acc {transpose_b} : !tile.shared<128x64xf16>, !tile.shared<$x64xf16> -> tensor<128x$xf32>
      tile.yield %next : tensor<128x$xf32>
    }
    tile.store %r, %C[%m, 0] : tensor<128x$xf32> to !out
  )",
              columns);
}

/// A sum of exp(A·Bᵀ)·B, over `keys` rows of B at a time.
inline std::string writeTwoGemms(int64_t keys) {
  return fill(R"(
    %a = tile.alloc : !tile.shared<128x128xf16>
    %b = tile.alloc : !tile.shared<$x128xf16>
    %none = arith.constant dense<0.0> : tensor<128x$xf32>
    %zero = arith.constant dense<0.0> : tensor<128x128xf32>
    tile.copy %A[%m, 0], %a : !in to !tile.shared<128x128xf16>
    %r = tile.pipeline %k = 0 to %n step $ iter_args(%acc = %zero) -> (tensor<128x128xf32>) {
      tile.copy %B[%k, 0], %b : !in to !tile.shared<$x128xf16>
      %s = tile.gemm %a, %b, %none {transpose_b} : !tile.shared<128x128xf16>, !tile.shared<$x128xf16> -> tensor<128x$xf32>
      %e = math.exp2 %s fastmath<afn> : tensor<128x$xf32>
      %p = arith.truncf %e : tensor<128x$xf32> to tensor<128x$xf16>
      %next = tile.gemm %p, %b, %acc : tensor<128x$xf16>, !tile.shared<$x128xf16> -> tensor<128x128xf32>
      tile.yield %next : tensor<128x128xf32>
    }
    tile.store %r, %C[%m, 0] : tensor<128x128xf32> to !out
  )",
              keys);
}

} // namespace mlir::tiles

#endif // TILEDIALECT_TEST_UNIT_PLANNING_KERNELS_H
