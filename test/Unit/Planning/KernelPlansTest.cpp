//===- KernelPlansTest.cpp - Gemms, layouts, rings, copies and roles ------===//

#include "Kernels.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Planning/RingPlan.h"
#include "TileDialect/Planning/RolePlan.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Planning/SplitPlan.h"

using namespace mlir;
using namespace mlir::tiles;

using KernelPlans = KernelTest;

TEST_F(KernelPlans, WgmmaNeedsWholeWarpgroups) {
  lower(writeGemm(256), "form-kernels");
  EXPECT_FALSE(whyNotWgmma(find<GemmOp>(), 256));
  EXPECT_TRUE(whyNotWgmma(find<GemmOp>(), 96));
  EXPECT_TRUE(fitsMma(find<GemmOp>()));
  EXPECT_FALSE(needsExpansion(find<GemmOp>()));
}

TEST_F(KernelPlans, OnlyADeepAndNarrowGemmGoesToOneWarpgroup) {
  auto countSoloOps = [&](int64_t depth) {
    lower(fill(R"(
      %a = tile.alloc : !tile.shared<64x$xf16>
      %zero = arith.constant dense<0.0> : tensor<64x64xf32>
      tile.pipeline %k = 0 to %n step 64 {
        %s = tile.gemm %a, %a, %zero {transpose_b} : !tile.shared<64x$xf16>, !tile.shared<64x$xf16> -> tensor<64x64xf32>
        %top = tile.reduce max %s dim 1 : tensor<64x64xf32> to tensor<64xf32>
        tile.store %top, %C[%k, 0] : tensor<64xf32> to !out
      })",
               depth),
          "form-kernels", "threads = 256");
    std::optional<SoloWork> work = planSolo(find<GemmOp>());
    return work ? work->ops.size() : 0;
  };
  EXPECT_EQ(countSoloOps(1024), 2U);
  EXPECT_EQ(countSoloOps(64), 0U);
}

TEST_F(KernelPlans, AConversionTakesTheCheapestWay) {
  lower(writeGemm(64), "infer-layouts");
  RankedTensorType type = find<GemmOp>().getType();
  ThreadLayout own = getThreadLayout(type);
  EXPECT_EQ(own, ThreadLayout::getFragments(2, 2, 1, 64));
  EXPECT_EQ(planConversion(type, own), Conversion::None);
  EXPECT_EQ(planConversion(type, ThreadLayout::getFragments(4, 2, 1, 64)),
            Conversion::WithinWarps);
  EXPECT_EQ(planConversion(type, own.permute({1, 0})),
            Conversion::ThroughShared);
}

TEST_F(KernelPlans, TilesThatAreReadTogetherShareARing) {
  lower(writeGemm(256), "infer-layouts");
  SmallVector<RingCandidate> rings = findRings(
      kernel, [](CopyOp, StringRef why) { ADD_FAILURE() << why.str(); });
  ASSERT_EQ(rings.size(), 1U);
  EXPECT_EQ(rings[0].tiles.size(), 2U);
  EXPECT_TRUE(rings[0].feedsGemm && rings[0].followsFromIndex());
}

TEST_F(KernelPlans, ACopyOfWrittenMemoryGetsNoRing) {
  lower(R"(
    %a = tile.alloc : !tile.shared<64x64xf16>
    tile.pipeline %k = 0 to %n step 64 {
      tile.copy %A[%k, 0], %a : !in to !tile.shared<64x64xf16>
      tile.copy %a, %A[%m, 0] : !tile.shared<64x64xf16> to !in
    })",
        "infer-layouts");
  int refusals = 0;
  EXPECT_TRUE(
      findRings(kernel, [&](CopyOp, StringRef) { ++refusals; }).empty());
  EXPECT_EQ(refusals, 1);
}

TEST_F(KernelPlans, ACopyIsCutAtTheSwizzlesWidth) {
  lower(writeTwoGemms(64), "form-rings");
  auto load = find<AsyncLoadOp>();
  CopyPlan plan = planCopy(Window(load), load.getTile(), /*isStore=*/false);
  ASSERT_EQ(plan.choices.size(), 1U);
  EXPECT_EQ(plan.choices[0].method, CopyMethod::TensorMap);
  const TensorMapPlan &map = plan.choices[0].maps[0];
  EXPECT_EQ(map.swizzle, 128);
  ASSERT_EQ(map.boxes.size(), 2U);
  EXPECT_EQ(map.boxes[1].start, SmallVector<int64_t>({64, 0}));
  EXPECT_EQ(map.boxes[1].shape, SmallVector<int64_t>({64, 128}));
  EXPECT_EQ(map.boxes[1].sharedOffset, 128 * 128);
  BoxesAttr stored = map.getAttr(context.get());
  EXPECT_EQ(TensorMapPlan::get(stored).getAttr(context.get()), stored);
}

TEST_F(KernelPlans, BuffersAndBarriersLieApart) {
  lower(writeGemm(256), "plan-copies");
  SharedMemoryPlan plan = planSharedMemory(kernel);
  EXPECT_FALSE(plan.isCrowded);
  llvm::sort(plan.items,
             [](const auto &a, const auto &b) { return a.offset < b.offset; });
  int64_t end = 0;
  for (const SharedMemoryPlan::Item &item : plan.items) {
    EXPECT_GE(item.offset, end);
    end = item.offset + item.bytes;
  }
  // Four slots of 48 KB, two of 2 KB for each warp, and eight barriers.
  EXPECT_EQ(plan.bytes, 4 * 49152 + 16 * 2048 + 8 * 8);
  EXPECT_EQ(end, plan.bytes);
}

TEST_F(KernelPlans, AStoreWarpTakesOnlyMemoryThatNothingElseTouches) {
  auto planWith = [&](const std::string &after) {
    lower(R"(
      %a = tile.alloc : !tile.shared<64x64xf16>
      %b = tile.alloc : !tile.shared<64x64xf16>
      tile.pipeline %k = 0 to %n step 64 {
        tile.copy %A[%k, 0], %a : !in to !tile.shared<64x64xf16>
        %x = tile.load %a : !tile.shared<64x64xf16> to tensor<64x64xf16>
        tile.store %x, %b : tensor<64x64xf16> to !tile.shared<64x64xf16>
        tile.copy %b, %B[%k, 0] : !tile.shared<64x64xf16> to !in
      })" + after,
          "plan-copies");
    return planRoles(KernelFacts(kernel));
  };
  RolePlan plan = planWith("");
  EXPECT_EQ(plan.producerThreads, 1);
  ASSERT_EQ(plan.handOvers.size(), 1U);
  EXPECT_TRUE(plan.handOvers[0].isRewritten);
  EXPECT_TRUE(planWith(R"(
      %zero = arith.constant dense<0.0> : tensor<64xf16>
      tile.store %zero, %B[0, 0] : tensor<64xf16> to !in)")
                  .handOvers.empty());
}
