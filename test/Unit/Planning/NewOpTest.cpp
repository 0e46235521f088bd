//===- NewOpTest.cpp - An op that no pass has heard of --------------------===//

#include "Kernels.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
class SquareOp : public Op<SquareOp, OpTrait::OneOperand, OpTrait::OneResult,
                           OpTrait::Elementwise, MemoryEffectOpInterface::Trait,
                           ElementOpInterface::Trait> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SquareOp)
  using Op::Op;
  static StringRef getOperationName() { return "new.square"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  static void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &) {}

  static Value buildElement(ImplicitLocOpBuilder &builder, ValueRange elements,
                            function_ref<Value(int64_t)>) {
    return arith::MulFOp::create(builder, elements[0], elements[0]);
  }
};

struct NewDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NewDialect)
  static StringRef getDialectNamespace() { return "new"; }
  explicit NewDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<NewDialect>()) {
    addOperations<SquareOp>();
    allowUnknownOperations();
  }
};
} // namespace

/// The lowered form, or the error, of a loop with `op` between its two gemms.
static std::string compile(const std::string &op) {
  std::unique_ptr<MLIRContext> context = createCompilerContext();
  context->loadDialect<NewDialect>();
  std::string body = writeTwoGemms(128), text;
  StringRef old = "math.exp2 %s fastmath<afn> : tensor<128x128xf32>";
  body.replace(body.find(old), old.size(), op);
  llvm::raw_string_ostream out(text);
  ScopedDiagnosticHandler handler(context.get(), [&](Diagnostic &diagnostic) {
    out << diagnostic;
    return success();
  });
  auto module = parseSourceString<ModuleOp>(writeLaunch(body), context.get());
  if (module && succeeded(lowerProgram(*module, {})))
    module->print(out);
  return text;
}

TEST(NewOp, IsLaidOutScheduledAndLoweredByItsInterface) {
  std::string expected = compile("arith.mulf %s, %s : tensor<128x128xf32>");
  EXPECT_TRUE(StringRef(expected).contains("wgmma"));
  EXPECT_TRUE(expected ==
              compile("\"new.square\"(%s) : (tensor<128x128xf32>) -> "
                      "tensor<128x128xf32>"));
}

TEST(NewOp, IsAnErrorWithoutIt) {
  std::string error = compile(
      "\"new.other\"(%s) : (tensor<128x128xf32>) -> tensor<128x128xf32>");
  EXPECT_TRUE(
      StringRef(error).starts_with("'new.other' cannot run in a launch"))
      << error;
}
