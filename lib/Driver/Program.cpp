//===- Program.cpp - Reading and lowering a whole program -----------------===//

#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/TensorsToMemRefs/TorchOps.h"
#include "TileDialect/Driver/Compiler.h"
#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Pipelines/Pipelines.h"
#include "TileDialect/Pipelines/Registration.h"
#include "TileDialect/Report/Report.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::tiles;

void tiles::registerCompilerDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerTileDialects(registry);
  registry.insert<torch::TorchDialect>();
}

std::unique_ptr<MLIRContext> tiles::createCompilerContext() {
  DialectRegistry registry;
  registerCompilerDialects(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  return context;
}

/// The parser recurses on brackets, takes quadratic time over a shape, and has
/// no limit of its own.
static LogicalResult checkText(StringRef path, StringRef text,
                               MLIRContext &context) {
  constexpr int kMaxBracketDepth = 256;
  constexpr size_t kMaxShapeCharacters = 1024;
  auto isInShape = [](char c) {
    return llvm::isDigit(c) || c == '?' || c == 'x';
  };
  int depth = 0;
  unsigned lineNumber = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++lineNumber;
    bool inString = false;
    for (size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '"' || inString) {
        inString ^= line[at] == '"';
        at += line[at] == '\\';
      } else if (line.substr(at).starts_with("//")) {
        break;
      } else if (line.substr(at).starts_with("->") ||
                 line.substr(at).starts_with("<=")) {
        ++at;
      } else if (line[at] == '<' &&
                 line.substr(at + 1).take_while(isInShape).size() >
                     kMaxShapeCharacters) {
        return emitError(
                   FileLineColLoc::get(&context, path, lineNumber, at + 1))
               << "a shape has more than " << kMaxShapeCharacters
               << " characters";
      } else if (StringRef(")]}>").contains(line[at])) {
        depth -= depth > 0;
      } else if (StringRef("([{<").contains(line[at]) &&
                 ++depth > kMaxBracketDepth) {
        return emitError(
                   FileLineColLoc::get(&context, path, lineNumber, at + 1))
               << "brackets nest more than " << kMaxBracketDepth << " deep";
      }
    }
  }
  return success();
}

/// Front ends on a later MLIR print a byte for each `i1` of a large constant,
/// where this one reads a bit. Spaces keep everything else at its column.
static void packFlags(MutableArrayRef<char> text) {
  constexpr StringLiteral kStart = "dense<\"0x", kEnd = "\"> : tensor<";
  StringRef rest(text.data(), text.size());
  while (!(rest = rest.split(kStart).second).empty()) {
    StringRef digits = rest.take_while(llvm::isHexDigit);
    rest = rest.drop_front(digits.size());
    if (!rest.consume_front(kEnd))
      continue;
    uint64_t count = 1, size = 0;
    while (!rest.consumeInteger(10, size) && rest.consume_front("x"))
      count = llvm::SaturatingMultiply(count, size);
    std::string bytes = llvm::fromHex(digits);
    if (!rest.starts_with("i1>") || bytes.size() != count ||
        digits.size() != 2 * count || count < 2)
      continue;
    SmallVector<uint8_t> bits(llvm::divideCeil(count, CHAR_BIT));
    for (auto [place, byte] : llvm::enumerate(bytes))
      bits[place / CHAR_BIT] |= (byte != 0) << place % CHAR_BIT;
    std::string packed = llvm::toHex(bits) + '"';
    packed.resize(digits.size() + 1, ' ');
    llvm::copy(packed, text.begin() + (digits.data() - text.data()));
  }
}

/// Adds to the parser's error about an op or a type that an export left over.
static LogicalResult adviseOnExport(Diagnostic &error) {
  std::string text = error.str();
  auto mentions = [&](StringRef name) {
    return StringRef(text).contains(name);
  };
  if (mentions("'tm_tensor."))
    error.attachNote() << "of this dialect only 'tm_tensor.scan' has kernels; "
                          "sort, scatter or take the top k outside the model";
  else if (llvm::any_of(ArrayRef<StringRef>{"stablehlo", "chlo", "!\"torch\"",
                                            "'torch."},
                        mentions))
    error.attachNote() << "lower the model to linalg on tensors first, as "
                          "docs/guide/linalg.md shows under \"Exporting\"";
  return failure();
}

static OwningOpRef<ModuleOp> parse(llvm::SourceMgr &sources,
                                   MLIRContext &context) {
  ScopedDiagnosticHandler adviser(&context, adviseOnExport);
  return parseSourceFile<ModuleOp>(
      sources, ParserConfig(&context, /*verifyAfterParse=*/false));
}

OwningOpRef<ModuleOp>
tiles::readProgram(std::unique_ptr<llvm::MemoryBuffer> buffer,
                   llvm::SourceMgr &sources, MLIRContext &context) {
  StringRef text = buffer->getBuffer(), name = buffer->getBufferIdentifier();
  if (!isBytecode(*buffer)) {
    if (failed(checkText(name, text, context)))
      return nullptr;
    constexpr StringLiteral kByteOrderMark = "\xEF\xBB\xBF";
    text.consume_front(kByteOrderMark);
    auto copy =
        llvm::WritableMemoryBuffer::getNewUninitMemBuffer(text.size(), name);
    llvm::copy(text, copy->getBufferStart());
    packFlags(copy->getBuffer());
    buffer = std::move(copy);
  }
  sources.AddNewSourceBuffer(std::move(buffer), llvm::SMLoc());
  OwningOpRef<ModuleOp> program = parse(sources, context);
  if (!program)
    return nullptr;
  // The body of a named linalg op has no locations, and may be invalid.
  program->walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isa<UnknownLoc>(op->getLoc()) && op->getParentOp())
      op->setLoc(op->getParentOp()->getLoc());
  });
  // Upstream's verifier crashes on these.
  WalkResult result = program->walk([](tensor::ConcatOp concat) {
    IntegerAttr dim = concat.getDimAttr();
    return dim && dim.getValue().isNegative()
               ? WalkResult(concat.emitOpError("has a negative dimension"))
               : WalkResult::advance();
  });
  if (result.wasInterrupted() || failed(verify(*program)))
    return nullptr;
  return program;
}

OwningOpRef<ModuleOp> tiles::readProgram(StringRef path,
                                         llvm::SourceMgr &sources,
                                         MLIRContext &context) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file) {
    emitError(UnknownLoc::get(&context))
        << "cannot read '" << path << "': " << file.getError().message();
    return nullptr;
  }
  return readProgram(std::move(*file), sources, context);
}

LogicalResult
tiles::withParsedProgram(StringRef path,
                         function_ref<LogicalResult(ModuleOp)> body) {
  llvm::SourceMgr sources;
  return withParsedProgram(path, sources, body);
}

LogicalResult
tiles::withParsedProgram(StringRef path, llvm::SourceMgr &sources,
                         function_ref<LogicalResult(ModuleOp)> body) {
  std::unique_ptr<MLIRContext> context = createCompilerContext();
  SourceMgrDiagnosticHandler handler(sources, context.get());
  // The many kernels of one op would each make the same remark.
  DenseSet<std::pair<Attribute, StringAttr>> made;
  ScopedDiagnosticHandler once(context.get(), [&](Diagnostic &said) {
    LocationAttr loc = said.getLocation();
    auto line = loc.findInstanceOf<FileLineColLoc>();
    return success(said.getSeverity() == DiagnosticSeverity::Remark &&
                   !made.insert({line ? line : loc,
                                 StringAttr::get(context.get(), said.str())})
                        .second);
  });
  OwningOpRef<ModuleOp> program = readProgram(path, sources, *context);
  return program ? body(*program) : failure();
}

LogicalResult tiles::specializeProgram(ModuleOp module,
                                       CompileOptions &options) {
  TileSpecializeOptions given;
  llvm::erase_if(options.defines, [&](const std::string &define) {
    bool isParameter = !StringRef(define).starts_with(kSchedulePrefix);
    if (isParameter)
      given.defines.push_back(define);
    return isParameter;
  });
  PassManager passes(module.getContext());
  passes.enableVerifier(false);
  passes.addPass(createTileSpecialize(given));
  return passes.run(module);
}

LogicalResult tiles::lowerProgram(ModuleOp module,
                                  const CompileOptions &options,
                                  Report *report) {
  MLIRContext *context = module.getContext();
  if (options.explain || report)
    module->setAttr(TileDialect::kExplainAttr, UnitAttr::get(context));

  PassManager passes(context);
  passes.enableVerifier(options.verifyEach);
  if (report)
    report->watch(passes, options.arch);
  TensorsToTileOptions frontEnd;
  frontEnd.arch = options.arch;
  frontEnd.sms = static_cast<int64_t>(options.sms);
  frontEnd.entryName = options.entryName;
  frontEnd.defines = options.defines;
  frontEnd.tf32 = options.tf32;
  frontEnd.tf32x3 = options.tf32x3;
  frontEnd.assumeAligned = options.assumeAligned;
  frontEnd.bounds = options.bounds;
  frontEnd.strictMath = options.strictMath;
  buildTensorsToTilePipeline(passes, frontEnd);
  passes.addPass(createTileEncodeTypes());
  passes.addPass(createTileCutLaunches({options.arch}));
  passes.addPass(createTilePlaceBuffers(
      {/*wholeProgram=*/true, options.arch, frontEnd.sms}));
  PipelineOptions pipeline;
  pipeline.arch = options.arch;
  pipeline.sms = static_cast<int64_t>(options.sms);
  buildTileToNVVMPipeline(passes, pipeline);
  passes.addPass(createTileLowerHost({/*wholeProgram=*/true}));
  return failure(failed(passes.run(module)) || failed(verify(module)));
}
