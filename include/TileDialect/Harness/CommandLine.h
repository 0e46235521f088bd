//===- CommandLine.h - Options without LLVM -------------------------------===//

#ifndef TILEDIALECT_HARNESS_COMMANDLINE_H
#define TILEDIALECT_HARNESS_COMMANDLINE_H

#include "TileDialect/Harness/Error.h"

#include <cstdint>
#include <functional>
#include <vector>

namespace tile::harness {

/// Options of the forms `--name`, `--name value` and `--name=value`, and one
/// word that is no option.
class CommandLine {
public:
  using Handler = std::function<Error(const std::string &)>;

  CommandLine(std::string tool, std::string operand, std::string summary);

  void addFlag(std::string name, std::string help, bool &flag);
  void addOption(std::string name, std::string value, std::string help,
                 Handler handler);
  void addText(std::string name, std::string value, std::string help,
               std::string &text);
  void addNumber(std::string name, std::string help, uint64_t &number,
                 int64_t least, int64_t most = INT64_MAX);
  /// `check` gets the operand once every option has been read.
  void addCheck(Handler check) { checks.push_back(std::move(check)); }

  /// Parses the words after the tool's name, and calls `body` with the operand.
  /// Prints the help or any failure, and returns the exit status.
  int run(const std::vector<std::string> &words, const Handler &body) const;

private:
  struct Option {
    std::string name;
    /// What the help calls its value. Empty for a flag.
    std::string value;
    std::string help;
    Handler handler;
  };

  Result<std::string> parse(const std::vector<std::string> &words) const;
  void printHelp() const;

  std::string tool;
  std::string operand;
  std::string summary;
  std::vector<Option> options;
  std::vector<Handler> checks;
};

} // namespace tile::harness

#endif // TILEDIALECT_HARNESS_COMMANDLINE_H
