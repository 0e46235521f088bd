//===- CostModelTest.cpp - The choice of a gemm's tiling ------------------===//

#include "TileDialect/Planning/CostModel.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Registers.h"

#include <gtest/gtest.h>

#include <algorithm>

using namespace mlir::tiles;

constexpr int64_t kUnknown = GemmAxis::kUnknown;

static GemmProblem makeProblem(int64_t m, int64_t n, int64_t k) {
  GemmProblem problem;
  problem.m.inner = m;
  problem.n.inner = n;
  problem.k.inner = k;
  return problem;
}

static GemmTiling chooseOne(const GemmProblem &problem, int64_t sms = kSms) {
  GpuTarget target = getDefaultTarget();
  target.sms = sms;
  std::vector<GemmTiling> tilings = chooseTilings(problem, target);
  EXPECT_EQ(tilings.size(), 1U);
  return tilings.at(0);
}

static double estimate(const GemmProblem &problem, const GemmTiling &tiling) {
  return estimateGemm(problem, tiling, getDefaultTarget());
}

static int64_t countBlocks(const GemmProblem &problem, GemmTiling tiling) {
  return ((problem.m.inner + tiling.m - 1) / tiling.m) *
         ((problem.n.inner + tiling.n - 1) / tiling.n) * tiling.splits;
}

TEST(CostModel, PredictsMeasuredKernels) {
  // Microseconds of bf16 kernels on an H200.
  struct Timing {
    int64_t m, n, k;
    GemmTiling tiling;
    double time;
  };
  const Timing timings[] = {{1024, 1024, 1024, {64, 128, 64}, 5.0},
                            {1024, 1024, 1024, {128, 128, 64}, 7.2},
                            {2048, 2048, 2048, {128, 256, 64}, 23.2},
                            {2048, 2048, 2048, {256, 64, 64}, 26.8},
                            {3072, 3072, 3072, {128, 192, 64}, 73.9},
                            {4096, 4096, 4096, {128, 256, 64}, 172.5},
                            {8192, 8192, 8192, {128, 256, 64}, 1369.7},
                            {8192, 8192, 512, {128, 256, 64}, 94.8},
                            {128, 8192, 8192, {64, 128, 64}, 37.4},
                            {4144, 512, 2112, {192, 128, 64}, 17.4}};
  for (auto [m, n, k, tiling, time] : timings)
    EXPECT_NEAR(estimate(makeProblem(m, n, k), tiling) / 1000 / time, 1, 0.15)
        << m << "x" << n << "x" << k;
}

TEST(CostModel, RanksKernelsOfAnotherCard) {
  // Microseconds of persistent bf16 kernels on an H100 80GB HBM3.
  struct Timing {
    int64_t m, n, k;
    double times[3];
  };
  const GemmTiling tilings[] = {{128, 256, 64}, {128, 128, 64}, {64, 128, 64}};
  const Timing timings[] = {{1024, 1024, 1024, {13.2, 7.8, 6.1}},
                            {2048, 2048, 2048, {24.5, 24.0, 28.5}},
                            {4096, 4096, 4096, {180, 187, 234}},
                            {8192, 8192, 8192, {1406, 1464, 1821}},
                            {4096, 14336, 4096, {628, 661, 816}},
                            {4096, 4096, 14336, {607, 646, 821}},
                            {8192, 8192, 512, {110, 113, 133}},
                            {128, 8192, 8192, {76.8, 53.8, 49.4}}};
  for (const Timing &timing : timings) {
    GemmProblem problem = makeProblem(timing.m, timing.n, timing.k);
    const GemmTiling *chosen =
        std::min_element(std::begin(tilings), std::end(tilings),
                         [&](const GemmTiling &a, const GemmTiling &b) {
                           return estimate(problem, a) < estimate(problem, b);
                         });
    EXPECT_LT(timing.times[chosen - tilings],
              1.03 * *std::min_element(timing.times, timing.times + 3))
        << timing.m << "x" << timing.n << "x" << timing.k;
  }
}

TEST(CostModel, LargeProblemsGetLargeTiles) {
  GemmTiling tiling = chooseOne(makeProblem(8192, 8192, 8192));
  EXPECT_GE(tiling.m * tiling.n, 128 * 256);
  EXPECT_EQ(tiling.splits, 1);
}

TEST(CostModel, SmallProblemsFillOneWave) {
  GemmProblem problem = makeProblem(1024, 1024, 1024);
  for (int64_t sms : {32, 66, 132}) {
    int64_t blocks = countBlocks(problem, chooseOne(problem, sms));
    EXPECT_LE(blocks, sms);
    EXPECT_GT(blocks, sms * 3 / 4);
  }
}

TEST(CostModel, WidthAvoidsANearlyEmptyWave) {
  // Tiles of 128x256 would leave 4 blocks for a second wave.
  GemmProblem problem = makeProblem(1024, 17 * 256, 4096);
  EXPECT_LT(estimate(problem, chooseOne(problem)),
            0.7 * estimate(problem, {128, 256, 64}));
}

TEST(CostModel, FewRowsSwapTheOperands) {
  GemmTiling tiling = chooseOne(makeProblem(16, 14336, 4096));
  EXPECT_TRUE(tiling.isSwapped());
  EXPECT_EQ(tiling.m, 16);
}

TEST(CostModel, DeepProblemsSplit) {
  GemmProblem problem = makeProblem(256, 256, 65536);
  EXPECT_GT(chooseOne(problem).splits, 1);
  EXPECT_EQ(chooseTilings(problem, getDefaultTarget(), {{}, 1}).at(0).splits,
            1);
  EXPECT_EQ(chooseTilings(problem, getDefaultTarget(), {{}, 3}).at(0).splits,
            3);
}

TEST(CostModel, ClustersServeRowsThatStraddleLines) {
  GemmProblem problem = makeProblem(4096, 4096, 4072);
  EXPECT_EQ(chooseOne(problem).cluster.getSize(), 1);
  problem.pitchOfA = problem.pitchOfB = 2 * int64_t{4072};
  EXPECT_GT(chooseOne(problem).cluster.getSize(), 1);
  problem.mayCluster = false;
  EXPECT_EQ(chooseOne(problem).cluster.getSize(), 1);
}

TEST(CostModel, DepthFollowsK) {
  EXPECT_EQ(chooseOne(makeProblem(4096, 4096, 4072)).k, 64);
  EXPECT_EQ(chooseOne(makeProblem(16, 4096, 4096)).k, 128);
  EXPECT_EQ(chooseOne(makeProblem(512, 512, 32)).k, 32);
  EXPECT_EQ(chooseOne(makeProblem(512, 512, 3)).k, 16);
}

TEST(CostModel, ATileMaySpanTwoLoops) {
  EXPECT_EQ((GemmAxis{16, 12}.getInnerSize(192)), 16);
  EXPECT_EQ((GemmAxis{96, 96}.getInnerSize(128)), 32);
  EXPECT_EQ((GemmAxis{256, 7}.getInnerSize(128)), 128);
  EXPECT_EQ((GemmAxis{kUnknown, 7}.getInnerSize(128)), 128);
}

TEST(CostModel, EveryTilingSuitsTheHardware) {
  for (int64_t bytes : {1, 2, 4}) {
    GemmProblem problem = makeProblem(1000, 1000, 1000);
    problem.operandBytes = bytes;
    problem.isInteger = bytes == 1;
    for (GemmTiling tiling : listTilings(problem, getDefaultTarget())) {
      int64_t rows = tiling.isSwapped() ? tiling.n : tiling.m;
      int64_t columns = tiling.isSwapped() ? tiling.m : tiling.n;
      EXPECT_EQ(rows % kWgmmaRows, 0);
      EXPECT_EQ(columns % (bytes == 1 && columns > 32 ? 16 : 8), 0);
      EXPECT_EQ(tiling.k * bytes % kWgmmaDepthBytes, 0);
      EXPECT_LT(rows * columns, kRegistersPerSm * 3 / 4);
      EXPECT_LT(4 * (rows + columns) * tiling.k * bytes, kMaxSharedBytes);
    }
  }
}

TEST(CostModel, PartialSumsLeaveRoomForTwoAccumulators) {
  GemmProblem problem = makeProblem(8192, 8192, 8192);
  problem.operandBytes = 1;
  problem.needsPartialSums = true;
  GemmTiling tiling = chooseOne(problem);
  EXPECT_LE(2 * tiling.getRegisters() + kScalarRegisters,
            RegisterBudget::get(getDefaultTarget(),
                                tiling.getWarpgroups() * kWarpgroupThreads)
                .consumer);
}

TEST(CostModel, AMenuServesUnknownRows) {
  std::vector<GemmTiling> menu =
      chooseTilings(makeProblem(kUnknown, 4096, 4096), getDefaultTarget());
  EXPECT_GT(menu.size(), 1U);
  for (int64_t m : {1, 50, 256, 1000, 4096, 30000}) {
    GemmProblem problem = makeProblem(m, 4096, 4096);
    double least = estimate(problem, menu[0]);
    for (GemmTiling tiling : menu)
      least = std::min(least, estimate(problem, tiling));
    EXPECT_LT(least, 1.1 * estimate(problem, chooseOne(problem))) << m;
  }
}

TEST(CostModel, BoundsShortenTheMenu) {
  GemmProblem problem = makeProblem(kUnknown, 4096, 4096);
  size_t all = chooseTilings(problem, getDefaultTarget()).size();
  problem.m.most = 16;
  std::vector<GemmTiling> menu = chooseTilings(problem, getDefaultTarget());
  EXPECT_LT(4 * menu.size(), all);
  for (GemmTiling tiling : menu)
    EXPECT_LE(tiling.m, 64);
}
