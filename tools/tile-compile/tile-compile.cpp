//===- tile-compile.cpp - From a program to PTX or a library --------------===//

#include "TileDialect/Driver/CompileFile.h"
#include "TileDialect/Driver/Tool.h"
#include "TileDialect/Support/Config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
namespace cl = llvm::cl;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  tiles::exitOnFatalError();

  tiles::CompileOptions defaults;
  cl::OptionCategory category("Options");
  cl::opt<std::string> input(cl::Positional, cl::Required,
                             cl::desc("<input.mlir, or - for standard input>"));
  cl::opt<std::string> output(
      "o", cl::value_desc("file"), cl::cat(category),
      cl::desc("A .ptx, .cubin, .o or .so file (default: print the PTX)"));
  cl::opt<std::string> header("header", cl::value_desc("file"),
                              cl::cat(category), cl::desc("Write a C header"));
  cl::opt<std::string> report(
      "report", cl::value_desc("file"), cl::cat(category),
      cl::desc("Write an HTML page that shows what the compiler did"));
  cl::opt<std::string> arch(
      "arch", cl::init(defaults.arch), cl::cat(category),
      cl::desc(
          "The target GPU: sm_90a, sm_80, sm_100a or sm_120a. An object or a "
          "library can have several, with commas between"));
  cl::opt<unsigned> sms(
      "sms", cl::value_desc("N"), cl::cat(category),
      cl::desc("The SMs to plan for (default: the target's own)"));
  cl::list<std::string> defines("D", cl::Prefix, cl::value_desc("NAME=VALUE"),
                                cl::cat(category), cl::desc("Set a parameter"));
  cl::opt<bool> explain("explain", cl::cat(category),
                        cl::desc("Say what the compiler chose, and why"));
  cl::opt<bool> tf32("tf32", cl::cat(category),
                     cl::desc("Let every product of f32 use tf32"));
  cl::opt<bool> tf32x3(
      "tf32x3", cl::cat(category),
      cl::desc("Let every linalg product of f32 be three of tf32"));
  cl::opt<bool> assumeAligned(
      "assume-aligned", cl::cat(category),
      cl::desc("Compile no fallback kernels; a call that needs one fails"));
  cl::list<std::string> bounds(
      "bound", cl::value_desc("ARG.DIM=MIN..MAX/DIVISOR"), cl::cat(category),
      cl::desc("Say what a dynamic size can be"));
  cl::opt<bool> strictMath(
      "strict-math", cl::cat(category),
      cl::desc("Round every linalg op to its type, and keep sums in order"));
  cl::opt<std::string> entryName(
      "entry-name", cl::value_desc("name"), cl::cat(category),
      cl::desc("A new name for the one public function, or for 'main'"));
  cl::opt<std::string> remarks("remarks-output-file", cl::value_desc("file"),
                               cl::cat(category),
                               cl::desc("Write the remarks there, as YAML"));
  cl::opt<std::string> remarksFilter(
      "remarks-filter", cl::init(".*"), cl::value_desc("pattern"),
      cl::cat(category), cl::desc("Write only those of these categories"));
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter([](raw_ostream &out) {
    out << "tile-compile " << tiles::kVersion << '\n';
  });
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles tile and linalg programs\n");

  if (output.empty() && header.empty() && report.empty())
    output = "-";
  tiles::CompileJob job{input,
                        output,
                        header,
                        report,
                        tiles::findRuntime(argv[0]),
                        {arch, explain, /*verifyEach=*/false, tf32, strictMath,
                         entryName, sms, defines, tf32x3, assumeAligned,
                         bounds},
                        remarks,
                        remarksFilter};
  return succeeded(tiles::compileFile(job)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
