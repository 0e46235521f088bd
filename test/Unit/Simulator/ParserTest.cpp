//===- ParserTest.cpp - Malformed PTX -------------------------------------===//

#include "Harness.h"

#include <algorithm>
#include <random>

using namespace tile::sim;
using ParserTest = SimulatorTest;

TEST_F(ParserTest, ErrorsSayWhatIsWrong) {
  const std::pair<const char *, const char *> cases[] = {
      {"tcgen05.alloc.b32 %r0;",
       "does not know the instruction 'tcgen05.alloc.b32'"},
      {"add.fast.s32 %r0, 1, 2;",
       "does not know the instruction 'add.fast.s32'"},
      {"add.s32 %r0, 1;", "too few operands"},
      {"add.s32 %r0, 1, 2, 3;", "too many operands"},
      {"add.s32 %r0, 1 2;", "expected ',' or ';', but found '2'"},
      {"add.s32 %r64, 1, 2;", "'%r64' is not declared"},
      {"add.s64 %rd0, %r0, 2;", "needs a register of 64 bits as operand 2"},
      {"mov.b32 1, 2;", "needs a register as operand 1"},
      {"mov.b32 %r0, 0xg;", "expected a number"},
      {"@%r0 ret;", "predicate"},
      {"bra inner; { inner: }", "there is no label 'inner'"},
      {"twice: twice:", "defined twice"},
      {"call.uni vprintf;", "'vprintf', which the module does not define"},
      {"ld.global.v2.b32 %r0, [%in];", "needs 2 registers"},
      {"/* open", "never ends"},
      {"\x01", "the byte 0x1 is not text"},
  };
  std::string prologue = makeKernel("");
  unsigned line = std::count(prologue.begin(), prologue.end(), '\n') - 2;
  for (auto [body, message] : cases) {
    Outcome outcome = run(body);
    ASSERT_TRUE(finds(outcome, Kind::InvalidPtx, message)) << body;
    EXPECT_EQ(outcome->location.ptxLine, line) << body;
  }
}

TEST_F(ParserTest, NestingIsBounded) {
  EXPECT_TRUE(finds(run(std::string(100000, '{') + std::string(100000, '}')),
                    Kind::InvalidPtx, "nest"));
  EXPECT_TRUE(
      finds(runModule(makeKernel("call f;", "", ".func f() { call f; }")),
            Kind::InvalidPtx, "recursion"));
}

TEST_F(ParserTest, LaunchesAreChecked) {
  EXPECT_TRUE(finds(runModule(makeKernel("", ".maxntid 64, 1, 1"), 96),
                    Kind::InvalidCall, "96 threads"));
  EXPECT_TRUE(finds(runModule(makeKernel("", ".reqnctapercluster 2")),
                    Kind::InvalidCall, "requires 2"));
  EXPECT_TRUE(
      finds(run("", 32, 3, 2), Kind::InvalidCall, "3 blocks in clusters of 2"));
  EXPECT_TRUE(finds(run(".shared .b8 more[200000];"), Kind::InvalidCall,
                    "shared memory"));
  EXPECT_TRUE(finds(runModule(replaced(makeKernel(""), "map[128]", "map[64]")),
                    Kind::InvalidCall, "argument 2"));
}

TEST_F(ParserTest, ResidencyFollowsResources) {
  Module module;
  ASSERT_TRUE(isClean(device.load(makeKernel(""), module)));
  device.getOptions().smCount = 3;
  auto count = [&](uint32_t threads, uint32_t clusterSize, uint32_t bytes) {
    return device.getResidentClusters(*module.kernels[0],
                                      {1, threads, clusterSize, bytes});
  };
  EXPECT_EQ(count(128, 1, 115712), 6u);
  EXPECT_EQ(count(128, 1, 115713), 3u);
  EXPECT_EQ(count(1024, 2, 0), 3u);
  EXPECT_EQ(count(128, 4, 232448), 1u);
  EXPECT_EQ(count(128, 1, 232449), 0u);
}

/// A correct kernel with something of every family in it.
static std::string makeSample() {
  return makeKernel(
      R"(
    .loc 1 3 5
    .local .align 8 .b8 depot[16];
    setmaxnreg.dec.sync.aligned.u32 64;
    )" + initialize("%bar", 1) +
          R"(
    @!%warp0 bra consume;
    elect.sync _|%p0, -1;
    @%p0 mbarrier.arrive.expect_tx.shared::cta.b64 _, [%bar], 1024;
    @%p0 cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%smem], [%map, {0, -1}], [%bar];
  consume:
    )" + waitFor("%bar", "0") +
          R"(
    wgmma.fence.sync.aligned;
    wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r0, %r1, %r2, %r3}, {%t, %t, %t, %t}, 0x4000004000010040, 0, 1, -1, 0;
    wgmma.commit_group.sync.aligned;
    wgmma.wait_group.sync.aligned 0;
    fma.rz.f32 %r0, %r0, 0f40000000, 1.5e0;
    cvt.rn.bf16x2.f32 %r4, %r0, %r1;
    shfl.sync.bfly.b32 %r4, %r4, 1, 31, -1;
    bfe.s32 %r5, %r4, 3, 9;
    mov.b32 {%rs0, _}, %r5;
    st.local.v2.b16 [depot+4], {%rs0, %rs0};
    { .param .b32 x; st.param.b32 [x], %t; call.uni twice, (x); }
    mad.lo.s32 %r6, %t, 16, %smem;
    stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%r6+2048], {%r2, %r3, %r4, %r5};
    cp.async.cg.shared.global [%r6+8192], [%in], 16, 8;
    cp.async.wait_all;
    fence.proxy.async.shared::cta;
    barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;
    @%first cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%out], [%smem+2048], 2048;
    cp.async.bulk.commit_group;
    cp.async.bulk.wait_group.read 0;)",
      ".maxntid 128, 1, 1 .minnctapersm 1", R"(
    .file 1 "sample.mlir" // A comment.
    .section .debug_str { .b8 0 }
    .global .align 4 .u32 total[2] = {1, 2};
    .func twice(.param .b32 x) {
      .reg .b32 %r<2>;
      ld.param.b32 %r0, [x];
      atom.global.add.u32 %r1, [total+4], %r0;
      ret;
    })");
}

namespace {
class FuzzTest : public SimulatorTest {
protected:
  void SetUp() override {
    TensorDescription tensor{TensorType::F16, 2, in, {64, 8}, {128}};
    tensor.swizzle = TensorSwizzle::Bytes128;
    ASSERT_TRUE(isClean(encodeTiledMap(map.data(), tensor, {64, 8})));
    device.getOptions().stepLimit = 2000;
    ASSERT_TRUE(isClean(runModule(sample, 128)));
  }
  const std::string sample = makeSample();
};
} // namespace

TEST_F(FuzzTest, EveryTruncationIsAnError) {
  for (size_t size = 0; size <= sample.rfind('}'); ++size) {
    Outcome outcome = runModule(sample.substr(0, size), 128);
    ASSERT_TRUE(outcome) << size;
    // A cut between two declarations leaves a valid module with no kernel.
    EXPECT_TRUE(outcome->kind == Kind::InvalidPtx
                    ? outcome->location.ptxLine > 0
                    : size <= sample.find(".visible"))
        << outcome->str();
  }
}

/// Pass --gtest_shuffle with --gtest_repeat to try other seeds.
TEST_F(FuzzTest, EditsRunOrAreExplained) {
  std::mt19937 random(GTEST_FLAG_GET(shuffle)
                          ? testing::UnitTest::GetInstance()->random_seed()
                          : 1);
  std::vector<std::string> words;
  for (size_t start = 0, end; start < sample.size(); start = end) {
    end = std::min(sample.find_first_of(" .,;[]{}()+\n", start), sample.size());
    end += end == start;
    words.push_back(sample.substr(start, end - start));
  }
  const char *extremes[] = {
      "0",    "-1",  "7",   "4096", "0x80000000", "18446744073709551615",
      "pred", "b8",  "s64", "f64",  "e4m3x2",     "v4",
      "_",    "smem"};
  unsigned rejected = 0, faulted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<std::string> edited = words;
    for (unsigned edits = 1 + random() % 2; edits; --edits) {
      std::string &word = edited[random() % edited.size()];
      switch (random() % 4) {
      case 0:
        word.clear();
        break;
      case 1:
        word = words[random() % words.size()];
        break;
      case 2:
        word = extremes[random() % std::size(extremes)];
        break;
      default:
        word.insert(random() % (word.size() + 1), 1, char(random()));
      }
    }
    std::string text;
    for (const std::string &word : edited)
      text += word;
    if (Outcome outcome = runModule(text, 128)) {
      ASSERT_FALSE(outcome->message.empty()) << text;
      ASSERT_TRUE(outcome->kind == Kind::InvalidCall ||
                  outcome->location.ptxLine)
          << text;
      ++(outcome->kind == Kind::InvalidPtx ? rejected : faulted);
    }
  }
  EXPECT_GT(rejected, 1000u);
  EXPECT_GT(faulted, 0u);
}
