//===- Run.h - Running a program, and checking it -------------------------===//

#ifndef TILEDIALECT_CHECKER_RUN_H
#define TILEDIALECT_CHECKER_RUN_H

#include "TileDialect/Driver/Compiler.h"
#include "TileDialect/Harness/Call.h"
#include "TileDialect/Harness/Compare.h"
#include "TileDialect/Reference/Reference.h"

namespace mlir::tiles {

namespace harness = ::tile::harness;

/// What tile-run is told.
struct RunOptions {
  harness::CallOptions call;
  harness::DeviceOptions device;
  CompileOptions compile;
  /// A file to run in place of the compiler's PTX.
  std::string ptxPath;
  bool check = false;
  std::optional<double> tolerance;
  /// Whether the check's expectations must suit other devices' results too.
  bool expectsAnyDevice = false;

  void addTo(harness::CommandLine &commandLine);
};

/// All that a run leaves behind.
struct Outcome {
  std::string entry;
  harness::Parameters parameters;
  /// It has a spec for each of them, or none at all.
  harness::Recipe recipe;
  harness::Arguments initial;
  harness::Arguments results;
  harness::Launches launches;
  /// One for each argument, after a check.
  std::vector<harness::Expectation> expectations;
  /// Both are empty if only the reference ran.
  OwningOpRef<ModuleOp> lowered;
  DeviceCode code;
};

/// Runs a program as the options say. The details of a failure to compile it,
/// or of a fault that the reference finds, are diagnostics on its context.
harness::Result<Outcome> runProgram(ModuleOp program,
                                    const RunOptions &options);

/// Adds `--tolerance`.
void addTolerance(harness::CommandLine &commandLine, const std::string &help,
                  std::optional<double> &tolerance);

/// Adds `--arch`, and the options that say how to read the program.
void addProgramFlags(harness::CommandLine &commandLine,
                     CompileOptions &options);

/// The reference for `program` as `options` would compile it.
FailureOr<std::unique_ptr<Reference>>
createReference(ModuleOp program, StringRef entry,
                const CompileOptions &options);

/// Gives a spec to each result of a function on tensors that has none.
/// `parameters` are those of its compiled form, whose integers are signless, so
/// those that the source calls unsigned are marked.
harness::Error addResultSpecs(ModuleOp program, StringRef entry,
                              harness::Parameters &parameters,
                              harness::Recipe &recipe);

/// The name of the public function that `entry` picks. Empty picks the only
/// one.
harness::Result<std::string> findEntry(ModuleOp program,
                                       const std::string &entry);
void eraseOtherEntries(ModuleOp module, StringRef entry);

/// The arguments as `Reference::run` leaves a copy of them.
harness::Result<harness::Arguments>
runReference(Reference &reference, const harness::Arguments &initial,
             uint8_t undefined = 0, uint64_t noise = 0);

/// What a call may leave in each argument. With no `tolerance`, each element's
/// bound follows from how it is computed. That takes many runs, so it stops as
/// soon as it allows `results`, if they are given.
harness::Result<std::vector<harness::Expectation>>
findExpectations(Reference &reference, const harness::Arguments &initial,
                 std::optional<double> tolerance,
                 const harness::Arguments *results = nullptr);

/// Reads a program, and calls `body` with its diagnostics going to stderr.
harness::Error withProgram(const std::string &path,
                           function_ref<harness::Error(ModuleOp)> body);

/// Says what a check has compared, in one line.
std::string summarizeCheck(const Outcome &outcome);

} // namespace mlir::tiles

#endif // TILEDIALECT_CHECKER_RUN_H
