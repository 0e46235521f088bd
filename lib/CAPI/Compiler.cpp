//===- Compiler.cpp - What tile-compile does, from C ----------------------===//

#include "TileDialect/CAPI/Compiler.h"

#include "TileDialect/Driver/CompileFile.h"
#include "TileDialect/Pipelines/Pipelines.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::tiles;

namespace {
struct Program {
  std::unique_ptr<MLIRContext> context = createCompilerContext();
  llvm::SourceMgr sources;
  std::optional<SourceMgrDiagnosticHandler> printer;
  LoweredProgram lowered;
};
} // namespace

static StringRef unwrap(TileStringRef text) { return {text.data, text.length}; }
static TileStringRef wrap(StringRef text) { return {text.data(), text.size()}; }

static TileSeverity wrap(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return TILE_SEVERITY_ERROR;
  case DiagnosticSeverity::Warning:
    return TILE_SEVERITY_WARNING;
  case DiagnosticSeverity::Note:
    return TILE_SEVERITY_NOTE;
  case DiagnosticSeverity::Remark:
    return TILE_SEVERITY_REMARK;
  }
  llvm_unreachable("unknown severity");
}

static std::optional<Format> unwrap(TileFormat format) {
  switch (format) {
  case TILE_FORMAT_PTX:
    return Format::Ptx;
  case TILE_FORMAT_CUBIN:
    return Format::Cubin;
  case TILE_FORMAT_OBJECT:
    return Format::Object;
  case TILE_FORMAT_SHARED_LIBRARY:
    return Format::SharedLibrary;
  case TILE_FORMAT_HEADER:
    return Format::Header;
  }
  return std::nullopt;
}

static void deliver(const Diagnostic &said, TileDiagnosticHandler handler,
                    void *userData) {
  std::string message = said.str();
  TileDiagnostic diagnostic{wrap(said.getSeverity()), wrap(message), wrap(""),
                            0, 0};
  if (auto place = said.getLocation()->findInstanceOf<FileLineColLoc>()) {
    diagnostic.file = wrap(place.getFilename().getValue());
    diagnostic.line = place.getLine();
    diagnostic.column = place.getColumn();
  }
  handler(&diagnostic, userData);
  for (const Diagnostic &note : said.getNotes())
    deliver(note, handler, userData);
}

static FailureOr<CompileOptions> parseOptions(StringRef text,
                                              MLIRContext *context) {
  TensorsToTileOptions options;
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  if (failed(options.parseFromString(text.trim(), stream)))
    return emitError(UnknownLoc::get(context))
           << "cannot read the options '" << text
           << "'; they are arch=NAME, assume-aligned, bound=BOUND, "
              "define=NAME=VALUE, entry-name=NAME, explain, sms=N, "
              "strict-math, tf32 and tf32x3";
  CompileOptions compile;
  compile.arch = options.arch;
  compile.explain = options.explain;
  compile.tf32 = options.tf32;
  compile.tf32x3 = options.tf32x3;
  compile.strictMath = options.strictMath;
  compile.assumeAligned = options.assumeAligned;
  compile.entryName = options.entryName;
  compile.sms = static_cast<uint64_t>(options.sms);
  compile.defines = *options.defines;
  compile.bounds = *options.bounds;
  return compile;
}

/// This is found as the library is loaded, since the path that it was loaded by
/// may be relative.
static const std::string runtimePath = [] {
  Dl_info library{};
  dladdr(&runtimePath, &library);
  SmallString<128> path;
  llvm::sys::fs::real_path(library.dli_fname, path);
  return (llvm::sys::path::parent_path(path) + "/libTileRuntime.a").str();
}();

TileProgram tileProgramCreate(TileStringRef name, TileStringRef source,
                              TileStringRef options,
                              TileDiagnosticHandler handler, void *userData) {
  auto program = std::make_unique<Program>();
  MLIRContext *context = program->context.get();
  if (handler)
    context->getDiagEngine().registerHandler(
        [=](Diagnostic &said) { deliver(said, handler, userData); });
  else
    program->printer.emplace(program->sources, context);

  FailureOr<CompileOptions> parsed = parseOptions(unwrap(options), context);
  if (failed(parsed))
    return {nullptr};
  OwningOpRef<ModuleOp> module = readProgram(
      llvm::MemoryBuffer::getMemBufferCopy(unwrap(source), unwrap(name)),
      program->sources, *context);
  if (!module)
    return {nullptr};
  FailureOr<LoweredProgram> lowered = lowerForOutput(*module, *parsed);
  if (failed(lowered))
    return {nullptr};
  program->lowered = std::move(*lowered);
  return {program.release()};
}

bool tileProgramEmit(TileProgram program, TileFormat format,
                     TileStringCallback callback, void *userData) {
  if (tileProgramIsNull(program))
    return false;
  Program &own = *static_cast<Program *>(program.ptr);
  std::optional<Format> known = unwrap(format);
  if (!known) {
    emitError(UnknownLoc::get(own.context.get()))
        << "there is no format " << static_cast<int>(format);
    return false;
  }
  FailureOr<std::string> bytes = emitOutput(own.lowered, *known, runtimePath);
  if (succeeded(bytes))
    callback(wrap(*bytes), userData);
  return succeeded(bytes);
}

void tileProgramDestroy(TileProgram program) {
  delete static_cast<Program *>(program.ptr);
}
