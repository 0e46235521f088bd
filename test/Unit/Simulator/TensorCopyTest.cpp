//===- TensorCopyTest.cpp - Tensor maps, and copies through them ----------===//

#include "Harness.h"

#include <numeric>

using namespace tile::sim;

namespace {
/// Each element of the input holds its own index plus one.
class TensorCopyTest : public SimulatorTest {
protected:
  TensorCopyTest() {
    std::vector<uint32_t> input(kBufferBytes / 4);
    std::iota(input.begin(), input.end(), 1);
    setInput(input);
    tensor.type = TensorType::U32;
    tensor.rank = 2;
    tensor.address = in;
    tensor.extents = {37, 10};
    tensor.strides = {40 * 4};
  }

  /// Loads a box of `bytes`, and puts 4096 bytes of shared memory in the
  /// output.
  Outcome load(const std::string &mode, const std::string &coordinates,
               unsigned bytes, const std::string &offsets = "") {
    return run(
        initialize("%bar", 1) +
            "@%first mbarrier.arrive.expect_tx.shared.b64 _, [%bar], " +
            std::to_string(bytes) + "; @%first cp.async.bulk.tensor." + mode +
            ".shared::cluster.global.mbarrier::complete_tx::bytes [%smem], "
            "[%map, {" +
            coordinates + "}], [%bar]" + offsets + ";" + waitFor("%bar", "0") +
            "ld.shared.b32 %r0, [%mine]; st.global.b32 [%slot], %r0;",
        1024);
  }

  /// Stores a box of sevens.
  Outcome store(const std::string &opcode, const std::string &coordinates) {
    return run(
        "st.shared.b32 [%mine], 7; fence.proxy.async; bar.sync 0; @%first " +
            opcode + ".bulk_group [%map, {" + coordinates +
            "}], [%smem]; cp.async.bulk.commit_group; cp.async.bulk.wait_group "
            "0;",
        256);
  }

  Outcome encode(TensorBox box) {
    return encodeTiledMap(map.data(), tensor, box);
  }

  TensorDescription tensor;
};
} // namespace

TEST_F(TensorCopyTest, LoadsSwizzleAndFill) {
  // How many rows share each step of the pattern, and how long the pattern is.
  struct Case {
    TensorSwizzle swizzle;
    int columns, rowsPerStep, steps;
  };
  for (Case c : {Case{TensorSwizzle::None, 12, 1, 1},
                 Case{TensorSwizzle::Bytes32, 8, 4, 2},
                 Case{TensorSwizzle::Bytes64, 16, 2, 4},
                 Case{TensorSwizzle::Bytes128, 32, 1, 8}}) {
    tensor.swizzle = c.swizzle;
    ASSERT_TRUE(isClean(encode({uint32_t(c.columns), 16})));
    for (int left : {-4, 32}) {
      ASSERT_TRUE(isClean(
          load("2d", std::to_string(left) + ", -2", c.columns * 16 * 4)));
      std::vector<uint32_t> shared = getOutput(1024);
      for (int row = 0; row < 16; ++row) {
        for (int column = 0; column < c.columns; ++column) {
          int y = row - 2, x = column + left;
          uint32_t expected =
              y >= 0 && y < 10 && x >= 0 && x < 37 ? y * 40 + x + 1 : 0;
          int place = column ^ (row / c.rowsPerStep % c.steps * 4);
          ASSERT_EQ(shared[row * c.columns + place], expected)
              << row << ", " << column;
        }
      }
    }
  }
}

TEST_F(TensorCopyTest, ANarrowBoxKeepsTheSwizzlesPitch) {
  tensor.swizzle = TensorSwizzle::Bytes128;
  tensor.elementStrides[1] = 3;
  ASSERT_TRUE(isClean(encode({4, 4})));
  ASSERT_TRUE(isClean(load("2d", "0, 0", 2 * 16)));
  EXPECT_EQ(getOutput(64)[32 + 4], 3 * 40 + 1u);
}

TEST_F(TensorCopyTest, AStoreOverwritesToTheEndOfItsChunk) {
  tensor.address = out;
  tensor.extents = {33, 2};
  ASSERT_TRUE(isClean(encode({8, 4})));
  ASSERT_TRUE(
      isClean(store("cp.async.bulk.tensor.2d.global.shared::cta", "32, 1")));
  ASSERT_TRUE(isClean(
      store("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add", "32, 1")));
  std::vector<uint32_t> expected(200, ~0u);
  std::fill_n(&expected[40 + 32], 4, 14);
  EXPECT_EQ(getOutput(200), expected);
}

TEST_F(TensorCopyTest, IllegalOperands) {
  EXPECT_TRUE(finds(load("2d", "0, 0", 128), Kind::IllegalInstruction,
                    "needs a tensor map"));
  ASSERT_TRUE(isClean(encode({8, 4})));
  EXPECT_TRUE(finds(load("2d", "1, 0", 128), Kind::IllegalInstruction,
                    "inner coordinate 1"));
  EXPECT_TRUE(
      finds(load("3d", "0, 0, 0", 128), Kind::IllegalInstruction, "rank 2"));
  EXPECT_TRUE(
      finds(store("cp.async.bulk.tensor.2d.global.shared::cta", "0, -1"),
            Kind::IllegalInstruction, "negative"));
  EXPECT_TRUE(finds(run("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group "
                        "[%map, {0, 0}], [%smem+64];"),
                    Kind::Misaligned));
  tensor.extents[1] = 1000;
  ASSERT_TRUE(isClean(encode({8, 4})));
  EXPECT_TRUE(finds(load("2d", "0, 900", 128), Kind::OutOfBounds));
}

TEST_F(TensorCopyTest, EncodingChecksAsTheDriverDoes) {
  EXPECT_TRUE(
      finds(encode({6, 4}), Kind::InvalidCall, "inner box of 24 bytes"));
  EXPECT_TRUE(finds(encode({8, 257}), Kind::InvalidCall, "box extent of 257"));
  auto encodeWith = [&](auto change) {
    TensorDescription changed = tensor;
    change(changed);
    return encodeTiledMap(map.data(), changed, {16, 4});
  };
  EXPECT_TRUE(finds(encodeWith([](auto &t) { t.address += 8; }),
                    Kind::InvalidCall, "address"));
  EXPECT_TRUE(finds(encodeWith([](auto &t) { t.strides[0] = 1000; }),
                    Kind::InvalidCall, "stride"));
  EXPECT_TRUE(finds(encodeWith([](auto &t) { t.extents[1] = 0; }),
                    Kind::InvalidCall, "extent"));
  EXPECT_TRUE(finds(encodeWith([](auto &t) { t.rank = 6; }), Kind::InvalidCall,
                    "rank"));
  EXPECT_TRUE(
      finds(encodeWith([](auto &t) { t.swizzle = TensorSwizzle::Bytes32; }),
            Kind::InvalidCall, "swizzle"));
}

TEST_F(TensorCopyTest, Im2colGathersAConvolutionsWindows) {
  // Two 5x7 images of 4 channels, under a 3x3 filter with padding 1 and a
  // stride of 2 along W. That makes 5x4 outputs for each image.
  tensor.rank = 4;
  tensor.extents = {4, 7, 5, 2};
  tensor.strides = {16, 7 * 16, 35 * 16};
  tensor.elementStrides[1] = 2;
  ASSERT_TRUE(isClean(
      encodeIm2colMap(map.data(), tensor, {{-1, -1}, {-1, -1}, 4, 40})));
  // From output 6, for the tap in row 0 and column 2.
  ASSERT_TRUE(isClean(load("4d.im2col", "0, 3, 0, 0", 40 * 16, ", {2, 0}")));
  std::vector<uint32_t> shared = getOutput(160);
  for (int row = 0; row < 40; ++row) {
    int output = row + 6, n = output / 20, h = output / 4 % 5 - 1,
        w = output % 4 * 2 + 1;
    bool isInside = n < 2 && h >= 0 && w < 7;
    EXPECT_EQ(shared[4 * row], isInside ? ((n * 5 + h) * 7 + w) * 4 + 1u : 0)
        << row;
  }
  EXPECT_TRUE(finds(load("4d.im2col", "0, 6, 0, 0", 640, ", {0, 0}"),
                    Kind::IllegalInstruction, "window"));
  EXPECT_TRUE(
      finds(encodeIm2colMap(map.data(), tensor, {{-129, 0}, {0, 0}, 4, 40}),
            Kind::InvalidCall, "corner"));
}
