//===- CallTest.cpp - Checking arguments against a signature --------------===//

#include "TileDialect/Runtime/Library.h"
#include "gtest/gtest.h"

namespace {
using Numbers = std::vector<int64_t>;

Numbers received;
constexpr int64_t kAddress = 4096;
constexpr int64_t kSizes[] = {TILE_DYNAMIC, 4};

/// Calls a function that takes a memref<?x4xf32> and an i16.
std::string call(TileBuffer buffer, const int64_t *strides = nullptr,
                 int64_t offset = 0, int64_t version = TILE_ABI_VERSION) {
  TileParameter parameters[] = {
      {"X", TILE_F32, 2, kSizes, strides, offset, 0},
      {"", TILE_I16, TILE_SCALAR, nullptr, nullptr, 0, 0}};
  TileFunction function = {
      version,
      "f",
      2,
      parameters,
      [](const int64_t *words) { received.assign(words, words + 8); },
      nullptr,
      nullptr};
  int16_t scalar = 77;
  const void *arguments[] = {&buffer, &scalar};
  received.clear();
  TileStatus status = tileCall(&function, arguments, nullptr, nullptr);
  EXPECT_EQ(status.code == TILE_OK, !received.empty());
  return status.message;
}

TileBuffer describe(const Numbers &sizes, const Numbers &strides = {},
                    int64_t address = kAddress) {
  return {reinterpret_cast<void *>(address), static_cast<int64_t>(sizes.size()),
          sizes.data(), strides.empty() ? nullptr : strides.data()};
}

TEST(CallTest, ExpandsAMemRef) {
  EXPECT_EQ(call(describe({3, 4})), "");
  EXPECT_EQ(received, (Numbers{kAddress, kAddress, 0, 3, 4, 4, 1, 77}));
}

TEST(CallTest, StepsBackOverAStaticOffset) {
  const int64_t strides[] = {TILE_DYNAMIC, 2};
  EXPECT_EQ(call(describe({3, 4}, {-9, 2}), strides, 5), "");
  EXPECT_EQ(received,
            (Numbers{kAddress - 20, kAddress - 20, 5, 3, 4, -9, 2, 77}));
}

TEST(CallTest, IgnoresStridesThatAreNeverTaken) {
  EXPECT_EQ(call(describe({1, 4}, {99, 1})), "");
  EXPECT_EQ(received[5], 4);
  EXPECT_EQ(call(describe({0, 4}, {1, 7}, 0)), "");
}

TEST(CallTest, RefusesContradictions) {
  std::string prefix = "argument 0 (X) of f ";
  EXPECT_EQ(call(describe({12})), prefix + "has rank 1, but needs 2");
  EXPECT_EQ(call(describe({3, 5})),
            prefix + "has size 5 in dimension 1, but needs 4");
  EXPECT_EQ(call(describe({-3, 4})),
            prefix + "has a negative size in dimension 0");
  EXPECT_EQ(call(describe({INT64_MAX / 8, 4})),
            prefix + "has 2^63 bytes or more");
  EXPECT_EQ(call(describe({3, 4}, {8, 1})),
            prefix + "has stride 8 in dimension 0, but needs 4");
  EXPECT_EQ(call(describe({3, 4}, {}, 0)), prefix + "has null data");
  EXPECT_EQ(call(describe({3, 4}, {}, kAddress + 2)),
            prefix + "is not aligned to its elements of 4 bytes");
}

TEST(CallTest, RefusesAnotherVersion) {
  EXPECT_EQ(call(describe({3, 4}), nullptr, 0, TILE_ABI_VERSION + 1),
            "the code was compiled for another version of the tile runtime");
}
} // namespace
