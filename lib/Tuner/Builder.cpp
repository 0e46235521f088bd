//===- Builder.cpp - Compiling candidates into a folder -------------------===//

#include "Builder.h"

#include "TileDialect/Checker/Run.h"
#include "TileDialect/Driver/Compiler.h"
#include "TileDialect/Harness/Isolate.h"
#include "TileDialect/Harness/Support.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;

static std::string print(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  // `<<` would leave out the resources, which hold a model's weights.
  module.print(stream);
  return text;
}

Error CandidateBuilder::compile(ModuleOp program, Build &build) const {
  bool isFirst = folder.labels.empty();
  std::string complaint = "it does not compile";
  ScopedDiagnosticHandler handler(program.getContext(), [&](Diagnostic &said) {
    build.warnings += said.getSeverity() == DiagnosticSeverity::Warning;
    if (!isFirst && said.getSeverity() != DiagnosticSeverity::Remark)
      complaint = StringRef(said.str()).split('\n').first;
    return success(!isFirst);
  });
  auto repeats = [&](uint64_t &hash, StringRef code) {
    hash = llvm::xxh3_64bits(code);
    return build.isRepeat = seen.contains(hash);
  };

  std::string text = print(program);
  eraseOtherEntries(program, folder.entry);
  CompileOptions lowering;
  lowering.arch = options.compile.arch;
  lowering.sms = options.compile.sms;
  if (failed(verify(program)) || failed(lowerProgram(program, lowering)))
    return Error(complaint);
  // Most repeats show here already, before the slow steps.
  if (repeats(build.hashes[0], print(program)))
    return {};
  std::optional<std::string> ptx = emitPtx(program);
  if (!ptx)
    return Error(complaint);
  if (repeats(build.hashes[1], *ptx))
    return {};

  build.warnings = 0;
  std::optional<std::string> cubin = "";
  if (hasPtxas())
    cubin = assemblePtx(program, *ptx);
  if (!cubin || (!isFirst && build.warnings > allowedWarnings))
    return Error(complaint);
  std::optional<std::string> library =
      options.folder.empty()
          ? LoadedProgram::compile(program, {*ptx, *cubin})
          : emitSharedLibrary(Variant{program, {*ptx, *cubin}},
                              options.runtimePath);
  if (!library)
    return Error(complaint);
  size_t number = folder.labels.size();
  if (Error error = harness::writeFile(folder.getProgramPath(number), text))
    return error;
  return harness::writeFile(folder.getLibraryPath(number), *library);
}

harness::Result<bool> CandidateBuilder::add(const Candidate &candidate) {
  if (!candidate.program)
    return Error("its parameters or its tiling do not suit the program");
  harness::Result<std::shared_ptr<Build>> shared = harness::share<Build>();
  if (!shared)
    return shared.getError();
  Build &build = **shared;
  // LLVM aborts on what it cannot compile, which must not end the search.
  Error error =
      harness::isolate([&] { return compile(*candidate.program, build); });
  seen.insert_range(build.hashes);
  if (error)
    return error;
  if (build.isRepeat)
    return false;
  if (folder.labels.empty())
    allowedWarnings = build.warnings;
  folder.labels.push_back(candidate.label);
  return true;
}
