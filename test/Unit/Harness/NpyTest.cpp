//===- NpyTest.cpp - Reading and writing .npy files -----------------------===//

#include "TileDialect/Harness/Npy.h"
#include "TileDialect/Harness/Support.h"
#include "Values.h"

#include <gtest/gtest.h>

using namespace tile::harness;
using namespace std::string_literals;

static std::string makeFile(const std::string &descr, const std::string &shape,
                            const std::string &data, char version = 1,
                            const std::string &order = "False") {
  std::string header = "{'descr': " + descr + ", 'fortran_order': " + order +
                       ", 'shape': " + shape + ", }  \n";
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

static Values decode(const std::string &file, Element type = Element::F64) {
  Result<Buffer> buffer = decodeNpy(file, type);
  EXPECT_EQ(buffer.getError().getMessage(), "");
  return buffer ? getValues(*buffer) : Values();
}

static std::string refuse(const std::string &file,
                          Element type = Element::F64) {
  return decodeNpy(file, type).getError().getMessage();
}

TEST(Npy, ReadsEveryVersion) {
  for (char version : {1, 2, 3})
    EXPECT_EQ(decode(makeFile("'<f4'", "(1,)", "\0\0\xC0\x3F"s, version)),
              Values{1.5});
}

TEST(Npy, ReadsEveryType) {
  EXPECT_EQ(decode(makeFile("'>f8'", "()", "\xC0\x04\0\0\0\0\0\0"s)),
            Values{-2.5});
  EXPECT_EQ(decode(makeFile("'<f2'", "(1,)", "\0\x3C"s)), Values{1});
  EXPECT_EQ(decode(makeFile("'>i2'", "(1L,)", "\xFF\xFE")), Values{-2});
  EXPECT_EQ(decode(makeFile("'|u1'", "(1,)", "\xFF")), Values{255});
  EXPECT_EQ(decode(makeFile("'<u8'", "(1,)", "\0\0\0\0\0\0\0\x80"s)),
            Values{0x1p63});
  EXPECT_EQ(decode(makeFile("'|b1'", "(2,)", "\1\0"s)), (Values{1, 0}));
  EXPECT_EQ(decode(makeFile("'<i4'", "(0, 3)", "")), Values());
}

TEST(Npy, ReadsFortranOrder) {
  EXPECT_EQ(decode(makeFile("'|i1'", "(2, 3)", "\1\2\3\4\5\6", 1, "True")),
            (Values{1, 3, 5, 2, 4, 6}));
}

TEST(Npy, RoundsFloatsButNeverIntegers) {
  std::string file = encodeNpy(makeBuffer(Element::F64, {2}, {257, 1000}));
  EXPECT_EQ(decode(file, Element::BF16), (Values{256, 1000}));
  EXPECT_EQ(decode(file, Element::F8E4M3FN), (Values{256, 448}));
  EXPECT_EQ(decode(file, Element::I16), (Values{257, 1000}));
  EXPECT_EQ(refuse(file, Element::I8), "its element 0 is no value of i8");
  EXPECT_EQ(
      refuse(encodeNpy(makeBuffer(Element::F32, {2}, {1, 0.5})), Element::I32),
      "its element 1 is no value of i32");
}

// The bytes are those that NumPy saves for ml_dtypes' arrays of 1.5 and -2.
TEST(Npy, ReadsBf16AndFp8) {
  std::string bf16 = makeFile("'<V2'", "(2,)", "\xC0\x3F\0\xC0"s);
  std::string e4m3 = makeFile("'<V1'", "(2,)", "\x3C\xC0");
  std::string e5m2 = makeFile("'<f1'", "(2,)", "\x3E\xC0");
  Values values = {1.5, -2};
  EXPECT_EQ(decode(bf16, Element::BF16), values);
  EXPECT_EQ(decode(bf16, Element::F16), values);
  EXPECT_EQ(decode(e4m3, Element::F8E4M3FN), values);
  EXPECT_EQ(decode(e5m2, Element::F8E5M2), values);
  EXPECT_EQ(decode(e5m2, Element::F8E4M3FN), values);
  EXPECT_EQ(refuse(e4m3, Element::F8E5M2),
            "its type is 'V1', which could be any of several, and fits only "
            "f8E4M3FN; for f8E5M2, save it as float32");
}

TEST(Npy, TellsSignedFromUnsigned) {
  std::string high = makeFile("'|u1'", "(2,)", "\x7F\xC8");
  EXPECT_EQ(refuse(high, Element::I8),
            "its element 1 is no value of i8; to "
            "pass its bits, save a signed view of it");
  EXPECT_EQ(decode(high, Element::I16), (Values{127, 200}));
  EXPECT_EQ(refuse(makeFile("'<i2'", "()", "\xC8\0"s), Element::I8),
            "its element 0 is no value of i8");
  EXPECT_NE(
      refuse(makeFile("'<u8'", "()", "\0\0\0\0\0\0\0\x80"s), Element::I64), "");

  Result<Buffer> bytes = decodeNpy(high, Element::I8, /*isUnsigned=*/true);
  ASSERT_TRUE(bytes);
  EXPECT_EQ(decode(encodeNpy(*bytes)), (Values{127, 200}));
  EXPECT_EQ(decodeNpy(makeFile("'|i1'", "()", "\xFF"), Element::I8,
                      /*isUnsigned=*/true)
                .getError()
                .getMessage(),
            "its element 0 is no value of ui8");
}

TEST(Npy, WritesWhatItReads) {
  Values values = {0, 1, 1, 0, 1, 1};
  for (int type = 0; type <= static_cast<int>(Element::F64); ++type) {
    std::string file =
        encodeNpy(makeBuffer(static_cast<Element>(type), {3, 2}, values));
    EXPECT_EQ(decode(file), values);
    EXPECT_EQ((file.find('\n') + 1) % 64, 0U);
  }
  EXPECT_NE(encodeNpy(makeBuffer(Element::BF16, {1}, {1})).find("'<f4'"),
            std::string::npos);
}

TEST(Npy, SaysWhatIsWrong) {
  EXPECT_EQ(refuse("PK"), "it is not a .npy file");
  EXPECT_EQ(refuse(makeFile("'<f4'", "()", "", 4)),
            "it has format version 4, not 1, 2 or 3");
  EXPECT_EQ(refuse(makeFile("'<f4'", "(2, 3)", "abcd")),
            "it has 4 bytes of data, but its shape 2x3 needs 24");
  EXPECT_EQ(refuse(makeFile("'<f4'", "(-1,)", "")), "its header is malformed");
  EXPECT_EQ(refuse(makeFile("[('x', '<f4')]", "()", "")),
            "it holds records; save a plain array of numbers");
  EXPECT_EQ(
      refuse(makeFile("'<c8'", "()", "")),
      "its type is not bool, an integer, float16, float32 or float64, nor "
      "bfloat16 or fp8");
  EXPECT_NE(refuse(makeFile("'<f4'", "(0, 4294967296, 4294967296)", "")), "");
}

TEST(Npy, RefusesEveryTruncation) {
  std::string file = encodeNpy(makeBuffer(Element::I16, {2}, {1, 2}));
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_NE(refuse(file.substr(0, size)), "") << size;
}

TEST(Npy, SurvivesMutations) {
  const std::string alphabet = "0123456789(),:'{}<>|fiub \0\xFF"s;
  Random random(1);
  int accepted = 0;
  for (int trial = 0; trial < 30000; ++trial) {
    std::string file = makeFile("'<i2'", "(2, 3)", std::string(12, '\1'),
                                static_cast<char>(random.between(1, 3)));
    for (int64_t edits = random.between(1, 3); edits--;) {
      size_t at = random.next() % file.size();
      size_t removed = random.between(0, 1);
      size_t added = random.next() % 8 ? random.between(0, 1) : 20;
      file.replace(at, removed, added,
                   alphabet[random.next() % alphabet.size()]);
    }
    Result<Buffer> buffer = decodeNpy(file, Element::F32);
    if (!buffer) {
      ASSERT_NE(buffer.getError().getMessage(), "");
      continue;
    }
    ++accepted;
    ASSERT_LE(getValues(*buffer).size(), file.size());
    ASSERT_FALSE(buffer->checkSentinels());
  }
  EXPECT_GT(accepted, 100);
}
