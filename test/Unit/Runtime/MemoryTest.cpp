//===- MemoryTest.cpp - Strided copies and fills --------------------------===//

#include "TileDialect/Runtime/HostCalls.h"
#include "TileDialect/Runtime/Runtime.h"
#include "gtest/gtest.h"

#include "../../../lib/Runtime/Thread.h"
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

namespace {
using Numbers = std::vector<int64_t>;

/// Runs the runtime on host memory, and counts what it asks for.
class MemoryTest : public testing::Test {
protected:
  void SetUp() override {
    backend.self = this;
    backend.copy = [](void *self, TileRows target, TileRows source,
                      int64_t rowBytes, int64_t rows, void *) {
      ++static_cast<MemoryTest *>(self)->requests;
      EXPECT_GE(std::min(target.pitch, source.pitch), rowBytes);
      for (int64_t row = 0; row < rows; ++row)
        std::memcpy(getRow(target, row), getRow(source, row), rowBytes);
      return TileStatus{TILE_OK, ""};
    };
    backend.fill = [](void *self, TileRows target, uint32_t pattern,
                      int64_t patternBytes, int64_t rowBytes, int64_t rows,
                      void *) {
      ++static_cast<MemoryTest *>(self)->requests;
      EXPECT_GE(target.pitch, rowBytes);
      for (int64_t row = 0; row < rows; ++row)
        for (int64_t at = 0; at < rowBytes; at += patternBytes)
          std::memcpy(getRow(target, row) + at, &pattern, patternBytes);
      return TileStatus{TILE_OK, ""};
    };
    tileGetThread()->call.backend = &backend;
    tileClearStatus();
  }
  void TearDown() override { tileGetThread()->call.backend = nullptr; }

  static char *getRow(TileRows rows, int64_t row) {
    return static_cast<char *>(rows.data) + row * rows.pitch;
  }

  TileBackend backend = {};
  int requests = 0;
};

/// Strides in any order, with gaps, some of them backwards.
Numbers drawStrides(const Numbers &sizes, std::mt19937 &random) {
  Numbers order(sizes.size()), strides(sizes.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 2)
    std::shuffle(order.begin(), order.end(), random);
  int64_t span = 1;
  for (int64_t dim : order) {
    span += random() % 3 == 0;
    strides[dim] = random() % 8 ? span : -span;
    span *= std::max<int64_t>(sizes[dim], 1);
  }
  return strides;
}

Numbers listOffsets(const Numbers &sizes, const Numbers &strides) {
  Numbers offsets = {0};
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    Numbers longer;
    for (int64_t offset : offsets)
      for (int64_t i = 0; i < sizes[dim]; ++i)
        longer.push_back(offset + i * strides[dim]);
    offsets = longer;
  }
  return offsets;
}

TEST_F(MemoryTest, MovesExactlyTheElementsOfAnyLayout) {
  constexpr int64_t kMiddle = 8192;
  std::mt19937 random(1);
  std::vector<uint8_t> source(2 * kMiddle);
  std::generate(source.begin(), source.end(), random);
  for (int trial = 0; trial < 500; ++trial) {
    int64_t bytes = int64_t{1} << random() % 4;
    Numbers sizes(random() % 5);
    std::generate(sizes.begin(), sizes.end(), [&] { return random() % 5; });
    int64_t rank = sizes.size();
    Numbers to = drawStrides(sizes, random), from = drawStrides(sizes, random);
    Numbers writes = listOffsets(sizes, to), reads = listOffsets(sizes, from);

    std::vector<uint8_t> actual(source.size()), expected = actual;
    for (size_t i = 0; i < writes.size(); ++i)
      std::memcpy(&expected[kMiddle + writes[i] * bytes],
                  &source[kMiddle + reads[i] * bytes], bytes);
    tileCopy(bytes, rank, &actual[kMiddle], sizes.data(), to.data(),
             &source[kMiddle], sizes.data(), from.data(), /*wait=*/0);
    ASSERT_EQ(actual, expected) << "copy " << trial;

    uint64_t pattern = 0x0102030405060708;
    for (int64_t offset : writes)
      std::memcpy(&expected[kMiddle + offset * bytes], &pattern, bytes);
    tileFill(bytes, rank, &actual[kMiddle], sizes.data(), to.data(), pattern);
    ASSERT_EQ(actual, expected) << "fill " << trial;
  }
  EXPECT_EQ(tileGetStatus(), TILE_OK);
}

TEST_F(MemoryTest, JoinsDimensions) {
  std::vector<double> source(200), target(200);
  int64_t sizes[] = {4, 5, 6}, dense[] = {30, 6, 1}, padded[] = {40, 8, 1};
  tileCopy(8, 3, target.data(), sizes, padded, source.data(), sizes, dense, 0);
  EXPECT_EQ(requests, 1);
  tileFill(8, 3, target.data(), sizes, dense, 1);
  EXPECT_EQ(requests, 3);
}

TEST_F(MemoryTest, KeepsTheFirstFailureAndSkipsTheRest) {
  char data[4] = {};
  int64_t three = 3, four = 4, one = 1, negative = -1;
  tileCopy(1, 1, data, &three, &one, data, &four, &one, 0);
  tileFill(1, 1, data, &four, &one, 1);
  EXPECT_EQ(tileAllocate(1, 1, &negative), nullptr);
  EXPECT_EQ(requests, 0);
  EXPECT_EQ(tileGetStatus(), TILE_INVALID_ARGUMENT);
  EXPECT_STREQ(tileGetMessage(),
               "a copy reads 4 elements along dimension 0, but writes 3");
}

TEST_F(MemoryTest, RefusesAnAllocationThatOverflows) {
  int64_t sizes[] = {int64_t{1} << 32, int64_t{1} << 32};
  EXPECT_EQ(tileAllocate(4, 2, sizes), nullptr);
  EXPECT_EQ(tileGetStatus(), TILE_OUT_OF_MEMORY);
}
} // namespace
