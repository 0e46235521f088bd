//===- ArgumentsTest.cpp - From --arg to buffers --------------------------===//

#include "TileDialect/Harness/Arguments.h"
#include "Values.h"

#include <cmath>
#include <gtest/gtest.h>
#include <set>

using namespace tile::harness;

constexpr int64_t kDynamic = Parameter::kDynamic;

static Parameter makeMemRef(const Shape &sizes, const Shape &strides = {}) {
  return {"", true, strides.empty(), {Element::F16, sizes, strides, 0}};
}

static Buffer make(const Parameter &parameter, const std::string &spec,
                   uint64_t seed = 0) {
  return std::move(makeArguments({parameter}, {{spec}, seed})->front());
}

static std::string refuse(const Parameter &parameter, const std::string &spec) {
  return makeArguments({parameter}, {{spec}}).getError().getMessage();
}

TEST(Arguments, RandomDataDependOnSeedAndPosition) {
  Parameter parameter = makeMemRef({64});
  Result<Arguments> two = makeArguments({parameter, parameter}, {});
  EXPECT_NE(getValues(two->front()), getValues(two->back()));
  EXPECT_EQ(getValues(two->front()), getValues(make(parameter, "64")));
  EXPECT_NE(getValues(two->front()), getValues(make(parameter, "64", 1)));
}

TEST(Arguments, TakeRangesAndLists) {
  Values values = getValues(make(makeMemRef({100}), "_:range=-1,1"));
  EXPECT_EQ(std::set(values.begin(), values.end()),
            (std::set<double>{-1, 0, 1}));
  EXPECT_EQ(getValues(make(makeMemRef({kDynamic}), "[1,-2.5]")),
            (Values{1, -2.5}));
}

static Parameter makeList(Element type, bool isUnsigned = false) {
  return {"", true, true, {type, {kDynamic}, {}, 0, isUnsigned}};
}

TEST(Arguments, AreValuesAsPeopleTypeThem) {
  for (const char *list : {"[1, 2, 3]", " [ +1,\t2 , 3, ] "})
    EXPECT_EQ(getValues(make(makeList(Element::I32), list)), (Values{1, 2, 3}));
  EXPECT_EQ(getValues(make(makeList(Element::F32), "[ ]")), Values());
  EXPECT_EQ(getValues(make(makeList(Element::I1), "[true, False]")),
            (Values{1, 0}));
  EXPECT_EQ(
      getValues(make({"", false, true, {Element::I1, {}, {}, 0}}, "true")),
      Values{1});
  EXPECT_EQ(
      getValues(make({"", false, true, {Element::F32, {}, {}, 0}}, "+1.0")),
      Values{1});
  for (const char *list : {"[+-1]", "[++1]", "[1 2]", "[1,,2]", "[,]"})
    EXPECT_NE(refuse(makeList(Element::F32), list), "") << list;
}

TEST(Arguments, KeepAnInfinityThatTheirTypeHas) {
  EXPECT_EQ(getValues(make(makeList(Element::F8E5M2), "[inf, -inf, 1, 1e9]")),
            (Values{INFINITY, -INFINITY, 1, 57344}));
  EXPECT_EQ(getValues(make(makeList(Element::F8E4M3FN), "[-inf]")),
            Values{-448});
}

TEST(Arguments, TakeOnlyIntegersThatFit) {
  Parameter i8 = makeList(Element::I8), ui8 = makeList(Element::I8, true);
  EXPECT_EQ(make(i8, "[-128, 127]").pack(), "\x80\x7F");
  EXPECT_EQ(make(ui8, "[1, 255]").pack(), "\x01\xFF");
  EXPECT_EQ(refuse(i8, "[128]"), "argument 0: '128' is no value of i8");
  EXPECT_EQ(refuse(i8, "[-129]"), "argument 0: '-129' is no value of i8");
  EXPECT_EQ(refuse(ui8, "[-1]"), "argument 0: '-1' is no value of ui8");
  EXPECT_EQ(refuse(ui8, "[256]"), "argument 0: '256' is no value of ui8");
  EXPECT_EQ(refuse(i8, "4:range=0,200"),
            "argument 0: range: '200' is no value of i8");
  EXPECT_EQ(make(makeList(Element::I64, true), "[18446744073709551615]").pack(),
            std::string(8, '\xFF'));
  EXPECT_NE(refuse(makeList(Element::I64), "[9223372036854775808]"), "");
}

TEST(Arguments, CompleteTheirStrides) {
  EXPECT_EQ(make(makeMemRef({3, 5}, {1, kDynamic}), "_").getLayout().strides,
            (Shape{1, 3}));
  EXPECT_EQ(
      make(makeMemRef({2, 3, 5}, {kDynamic, 8, 1}), "_").getLayout().strides,
      (Shape{24, 8, 1}));
}

TEST(Arguments, CanBeMisaligned) {
  Buffer buffer = make(makeMemRef({4}), "4:offset=3");
  EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.getOrigin()) % 256, 6U);
}

TEST(Arguments, HaveSentinelsAroundAndBetweenRows) {
  for (int64_t element : {-1, 3, 11}) {
    Buffer buffer = make(makeMemRef({2, 3}, {8, 1}), "_");
    writeFloat(Element::F16, buffer.getOrigin() + 16, 0);
    EXPECT_FALSE(buffer.checkSentinels());
    writeFloat(Element::F16, buffer.getOrigin() + 2 * element, 0);
    EXPECT_EQ(buffer.checkSentinels().getMessage(),
              "2 bytes outside its elements were written, the first at byte " +
                  std::to_string(2 * element) + " from its start");
  }
}

TEST(Arguments, LeaveHugeGapsUntouched) {
  Buffer buffer = make(makeMemRef({3, 8}, {int64_t{1} << 32, -1}), "_");
  ASSERT_EQ(buffer.getExtents().size(), 3U);
  for (Buffer::Extent extent : buffer.getExtents())
    EXPECT_EQ(extent.end - extent.begin, 16 + 2 * Buffer::kGuardBytes);
  EXPECT_EQ(getValues(*buffer.clone()), getValues(buffer));
}

TEST(Arguments, SayWhatIsWrong) {
  Parameter matrix = makeMemRef({kDynamic, 4});
  EXPECT_EQ(refuse(matrix, "3x5"),
            "argument 0: its shape is 3x5, but the parameter's is ?x4");
  EXPECT_EQ(refuse(matrix, "3x4:strides=8,1"),
            "argument 0: its strides contradict the parameter's type");
  EXPECT_EQ(refuse(matrix, "3by4"), "argument 0: '3by4' is not a shape such as "
                                    "512x256, a list or a .npy file");
  EXPECT_EQ(refuse(matrix, "9223372036854775807x4"),
            "argument 0: an array of 9223372036854775807x4 is too large for "
            "this machine");
  EXPECT_EQ(refuse({"n", false, true, {Element::I8, {}, {}, 0}}, "256"),
            "argument 0 (n): '256' is no value of i8");
}
