//===- ReferenceTest.cpp - The reference against worked results -----------===//

#include "TileDialect/Reference/Reference.h"
#include "../Harness/Values.h"
#include "TileDialect/IR/TileDialect.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

using namespace tile::harness;

/// Runs `body` in a launch, with `%X` holding 1, 2, 3, ... and `%Y` holding
/// -1s, and returns `%Y`. Their types, `!x` and `!y`, are memrefs of these
/// shapes.
static Values run(const std::string &x, const std::string &y,
                  const std::string &body, uint8_t undefined = 0) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  registry.insert<mlir::tiles::TileDialect>();
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  auto module = mlir::parseSourceString<mlir::ModuleOp>(
      "!x = memref<" + x + ">\n!y = memref<" + y + ">\n!tx = tensor<" + x +
          ">\n!ty = tensor<" + y + ">\n!sy = !tile.shared<" + y +
          ">\nfunc.func @f(%X: !x, %Y: !y) { tile.launch {\n" + body +
          "\n}\nreturn }",
      &context);
  if (!module)
    return {};
  auto reference =
      mlir::tiles::Reference::create(*module, "f").value_or(nullptr);
  if (!reference)
    return {};
  Arguments arguments;
  for (const Parameter &parameter : reference->getParameters()) {
    Values values(parameter.layout.getNumElements(), -1);
    for (size_t i = 0; arguments.empty() && i < values.size(); ++i)
      values[i] = static_cast<double>(i + 1);
    arguments.push_back(
        makeBuffer(parameter.layout.type, parameter.layout.sizes, values));
  }
  EXPECT_TRUE(succeeded(reference->run(arguments, undefined)));
  return getValues(arguments.back());
}

TEST(Reference, ReadsPastEdgesAsZeroOrPad) {
  EXPECT_EQ(run("2x3xf16", "2x3xf16", R"(
      %s = tile.alloc : !sy
      tile.copy %X[-1, 1], %s : !x to !sy
      tile.copy %s, %Y[0, 0] : !sy to !y)"),
            (Values{0, 0, 0, 2, 3, 0}));
  EXPECT_EQ(run("2x3xbf16", "3xbf16", R"(
      %pad = arith.constant 9.0 : bf16
      %t = tile.load %X[1, 0] until [2, 2] pad %pad : !x to !ty
      tile.store %t, %Y[0] : !ty to !y)"),
            (Values{4, 5, 9}));
}

TEST(Reference, NeverWritesPastEdges) {
  EXPECT_EQ(run("2x3xi8", "2x3xi8", R"(
      %t = tile.load %X[0, 0] : !x to !tx
      tile.store %t, %Y[1, -1] until [9, 1] : !tx to !y)"),
            (Values{-1, -1, -1, 2, -1, -1}));
}

TEST(Reference, GathersAndScattersRows) {
  EXPECT_EQ(run("3x2xi32", "3x2xi32", R"(
      %from = arith.constant dense<[1, 2, -1]> : tensor<3xi8>
      %to = arith.constant dense<[2, 0, 2]> : tensor<3xindex>
      %t = tile.load %X[1, 0] rows(%from : tensor<3xi8>) : !x to !tx
      tile.store %t, %Y[0, 0] rows(%to : tensor<3xindex>) {add} : !tx to !y)"),
            (Values{-1, -1, -1, -1, 5, 7}));
}

TEST(Reference, GathersConvolutionWindows) {
  // Two 3x3 images, each with 2x2 outputs; the tap sees rows -1, 1 and columns
  // 1, 3.
  EXPECT_EQ(run("2x3x3x1xf32", "7x1xf32", R"(
      %s = tile.alloc : !sy
      tile.copy %X[2, 0, 1, 0], %s {im2col = #tile.im2col<filter = [3, 2],
          strides = [2, 2], dilations = [1, 2], low = [1, 1], high = [1, 1]>} : !x to !sy
      tile.copy %s, %Y[0, 0] : !sy to !y)"),
            (Values{5, 0, 0, 0, 14, 0, 0}));
}

TEST(Reference, WritesThroughViews) {
  std::string body = R"(
      %s = tile.alloc : !sy
      %square = tile.reshape %s : !sy to !tile.shared<2x3xi8>
      %part = tile.slice %square[0, 1] : !tile.shared<2x3xi8> to !tile.shared<2x2xi8>
      tile.copy %X[0, 0], %part : !x to !tile.shared<2x2xi8>
      tile.copy %s, %Y[0] : !sy to !y)";
  EXPECT_EQ(run("2x2xi8", "6xi8", body, 7), (Values{7, 1, 2, 7, 3, 4}));
}

TEST(Reference, MultipliesWithEachTranspose) {
  auto multiply = [](const std::string &attributes) {
    return run("2x2xf32", "2x2xf32",
               R"(
        %s = tile.alloc : !sy
        tile.copy %X[0, 0], %s : !x to !sy
        %acc = tile.load %Y[0, 0] : !y to !ty
        %t = tile.gemm %s, %s, %acc )" +
                   attributes + R"( : !sy, !sy -> !ty
        tile.store %t, %Y[0, 0] : !ty to !y)");
  };
  EXPECT_EQ(multiply(""), (Values{6, 9, 14, 21}));
  EXPECT_EQ(multiply("{transpose_a}"), (Values{9, 13, 13, 19}));
  EXPECT_EQ(multiply("{transpose_b}"), (Values{4, 10, 10, 24}));
  EXPECT_EQ(multiply("{transpose_a, transpose_b}"), (Values{6, 14, 9, 21}));
}

TEST(Reference, TruncatesToTf32) {
  EXPECT_EQ(run("1x1xf32", "1x1xf32", R"(
      %s = tile.alloc : !sy
      tile.copy %X[0, 0], %s : !x to !sy
      %a = arith.constant dense<4095.0> : !ty
      %acc = arith.constant dense<0.0> : !ty
      %t = tile.gemm %a, %s, %acc {tf32} : !ty, !sy -> !ty
      tile.store %t, %Y[0, 0] : !ty to !y)"),
            Values{4094});
}

TEST(Reference, ReducesBroadcastsAndTransposes) {
  EXPECT_EQ(run("2x3xi32", "3x2xi32", R"(
      %x = tile.load %X[0, 0] : !x to !tx
      %sums = tile.reduce add %x dim 1 : !tx to tensor<2xi32>
      %all = tile.broadcast %sums dim 0 : tensor<2xi32> to !ty
      %flipped = tile.transpose %x [1, 0] : !tx to !ty
      %row = tile.iota dim 0 : !ty
      %product = arith.muli %flipped, %row : !ty
      %t = arith.addi %product, %all : !ty
      tile.store %t, %Y[0, 0] : !ty to !y)"),
            (Values{6, 15, 8, 20, 12, 27}));
}

TEST(Reference, IgnoresNanInMax) {
  EXPECT_EQ(run("2x2xf16", "2xf16", R"(
      %x = arith.constant dense<[[0x7E00, -2.0], [-3.0, -5.0]]> : !tx
      %t = tile.reduce max %x dim 0 : !tx to !ty
      tile.store %t, %Y[0] : !ty to !y)"),
            (Values{-3, -2}));
}

TEST(Reference, SaturatesFp8) {
  EXPECT_EQ(run("4xf32", "4xf8E4M3FN", R"(
      %x = arith.constant dense<[17.0, 19.0, 1000.0, 0xFF800000]> : !tx
      %t = arith.truncf %x : !tx to !ty
      tile.store %t, %Y[0] : !ty to !y)"),
            (Values{16, 20, 448, -448}));
}

TEST(Reference, RoundsEachNarrowOp) {
  EXPECT_EQ(run("3xbf16", "3xbf16", R"(
      %x = tile.load %X[0] : !x to !tx
      %eight = arith.constant 8.0 : bf16
      %eights = tensor.splat %eight : !tx
      %big = math.exp2 %eights fastmath<afn> : !tx
      %sum = arith.addf %x, %big fastmath<reassoc> : !tx
      %t = arith.subf %sum, %big fastmath<reassoc> : !tx
      tile.store %t, %Y[0] : !ty to !y)"),
            (Values{0, 2, 4}));
}

TEST(Reference, LeavesDivisionByZeroUndefined) {
  EXPECT_EQ(run("2xi32", "3xi32", R"(
      %x = tile.load %X[0] : !x to !ty
      %six = arith.constant dense<6> : !ty
      %t = arith.divsi %six, %x : !ty
      tile.store %t, %Y[0] : !ty to !y)",
                42),
            (Values{6, 3, 42}));
}

TEST(Reference, CarriesTilesAndScalarsRoundALoop) {
  // Fibonacci numbers, by yielding one argument in the place of another.
  EXPECT_EQ(run("2xi64", "2xi64", R"(
      %x = tile.load %X[0] : !x to !tx
      %no = arith.constant false
      %r:3 = tile.pipeline %i = 1 to 10 step 2 iter_args(%a = %x, %flag = %no, %b = %x)
          -> (!tx, i1, !tx) {
        %sum = arith.addi %a, %b : !tx
        %yes = arith.constant true
        tile.yield %sum, %yes, %a : !tx, i1, !tx
      }
      %t = scf.if %r#1 -> !tx { scf.yield %r#2 : !tx } else { scf.yield %x : !tx }
      tile.store %t, %Y[0] : !ty to !y)"),
            (Values{8, 16}));
}
