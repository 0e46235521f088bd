//===- Pack.cpp - Saving a checked run, to replay it on a GPU -------------===//

#include "Pack.h"

#include "Case.h"
#include "TileDialect/Harness/Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::tiles;
using harness::Error;

/// Past this, a smaller pack is worth more than a mismatch in full detail.
constexpr size_t kMaxStoredBytes = 64 << 10;

static std::string hash(StringRef bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(bytes), /*LowerCase=*/true);
}

static Error writeLibrary(const Outcome &outcome, const std::string &path) {
  DeviceCode code = outcome.code;
  // A cubin spares the GPU's host from assembling each kernel.
  if (hasPtxas())
    code.cubin = assemblePtx(*outcome.lowered, code.ptx).value_or("");
  std::optional<std::string> library =
      emitSharedLibrary(Variant{*outcome.lowered, code}, TILE_RUNTIME_PATH);
  if (!library || (hasPtxas() && code.cubin.empty()))
    return Error("cannot make a library of the program");
  return harness::writeFile(path, *library);
}

Error mlir::tiles::addToPack(const std::string &folder, const std::string &name,
                             ModuleOp program, const RunOptions &options,
                             const Outcome &outcome) {
  if (!outcome.lowered)
    return Error("only compiled programs can be packed");
  if (std::error_code error = llvm::sys::fs::create_directories(folder))
    return Error("cannot create '" + folder + "': " + error.message());
  std::string source;
  llvm::raw_string_ostream stream(source);
  program.print(stream);
  std::string stem = hash(source + outcome.entry + outcome.code.ptx);
  if (Error error = harness::writeFile(folder + "/" + stem + ".mlir", source))
    return error;
  harness::Case test{name,
                     stem + ".so",
                     outcome.entry,
                     options.device.sms,
                     outcome.recipe,
                     outcome.expectations,
                     {}};
  for (std::string &spec : test.recipe.specs) {
    if (!StringRef(spec).ends_with(".npy"))
      continue;
    harness::Result<std::string> data = harness::readFile(spec);
    if (!data)
      return data.getError();
    spec = "./" + hash(*data) + ".npy";
    if (Error error = harness::writeFile(folder + "/" + spec, *data))
      return error;
  }
  std::string library = folder + "/" + test.library;
  if (!llvm::sys::fs::exists(library))
    if (Error error = writeLibrary(outcome, library))
      return error;

  for (auto [expectation, initial, result] :
       llvm::zip_equal(test.expectations, outcome.initial, outcome.results)) {
    expectation.isBitwise =
        expectation.tolerance == 0 && expectation.bounds.empty();
    if (expectation.isBitwise)
      expectation.elements = result.pack();
    if (expectation.elements == initial.pack())
      expectation.elements.clear();
    std::string &hashes = test.digests.emplace_back();
    if (expectation.isBitwise && expectation.undefined.empty() &&
        expectation.elements.size() > kMaxStoredBytes)
      hashes = harness::digest(std::exchange(expectation.elements, {}));
  }
  std::string bytes = test.encode();
  return harness::writeFile(
      folder + "/" + hash(bytes) + harness::Case::kExtension, bytes);
}
