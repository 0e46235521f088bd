//===- CommandLine.cpp - Options without LLVM -----------------------------===//

#include "TileDialect/Harness/CommandLine.h"

#include "TileDialect/Harness/Support.h"

#include "TileDialect/Support/Config.h"
#include <algorithm>
#include <cctype>
#include <cstdio>

namespace tile::harness {

CommandLine::CommandLine(std::string tool, std::string operand,
                         std::string summary)
    : tool(std::move(tool)), operand(std::move(operand)),
      summary(std::move(summary)) {}

void CommandLine::addOption(std::string name, std::string value,
                            std::string help, Handler handler) {
  options.push_back(
      {std::move(name), std::move(value), std::move(help), std::move(handler)});
}

void CommandLine::addFlag(std::string name, std::string help, bool &flag) {
  addOption(std::move(name), "", std::move(help), [&flag](const std::string &) {
    flag = true;
    return Error();
  });
}

void CommandLine::addText(std::string name, std::string value, std::string help,
                          std::string &text) {
  addOption(std::move(name), std::move(value), std::move(help),
            [&text](const std::string &given) {
              text = given;
              return Error();
            });
}

void CommandLine::addNumber(std::string name, std::string help,
                            uint64_t &number, int64_t least, int64_t most) {
  help += " (default " + std::to_string(number) + ")";
  addOption(std::move(name), "N", std::move(help),
            [&number, least, most](const std::string &given) {
              std::optional<int64_t> value = parseInteger(given);
              if (!value || *value < least || *value > most)
                return Error("'" + given + "' is not a whole number from " +
                             std::to_string(least) + " to " +
                             std::to_string(most));
              number = *value;
              return Error();
            });
}

Result<std::string>
CommandLine::parse(const std::vector<std::string> &words) const {
  std::vector<std::string> operands;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string &word = words[i];
    if (word.size() < 2 || word.front() != '-') {
      operands.push_back(word);
      continue;
    }
    // An option of one capital may have its value right after it.
    bool isShort = word[1] != '-' && word.size() > 2 && word[2] != '=' &&
                   std::isupper(word[1]);
    std::string name = word.substr(0, isShort ? 2 : word.find('='));
    auto option = std::find_if(options.begin(), options.end(),
                               [&](const Option &o) { return o.name == name; });
    if (option == options.end())
      return Error("unknown option '" + name + "'; try --help");
    std::string value;
    if (name != word) {
      if (option->value.empty())
        return Error(name + " takes no value");
      value = word.substr(name.size() + (isShort ? 0 : 1));
    } else if (!option->value.empty()) {
      if (++i == words.size())
        return Error(name + " needs a value");
      value = words[i];
    }
    if (Error error = option->handler(value))
      return error.within(name);
  }
  if (operands.size() != 1)
    return Error("needs one " + operand + ", but has " +
                 std::to_string(operands.size()) + "; try --help");
  for (const Handler &check : checks)
    if (Error error = check(operands.front()))
      return error;
  return operands.front();
}

void CommandLine::printHelp() const {
  std::printf("usage: %s %s [options]\n\n%s\n\n", tool.c_str(), operand.c_str(),
              summary.c_str());
  for (const Option &option : options)
    std::printf("  %-18s %s\n", (option.name + " " + option.value).c_str(),
                option.help.c_str());
}

int CommandLine::run(const std::vector<std::string> &words,
                     const Handler &body) const {
  if (std::count(words.begin(), words.end(), "--help") ||
      std::count(words.begin(), words.end(), "-h")) {
    printHelp();
    return 0;
  }
  if (std::count(words.begin(), words.end(), "--version")) {
    std::printf("%s %s\n", tool.c_str(), mlir::tiles::kVersion);
    return 0;
  }
  Result<std::string> given = parse(words);
  Error error = given ? body(*given) : given.getError();
  if (!error)
    return 0;
  std::fflush(stdout);
  std::fprintf(stderr, "%s: error: %s\n", tool.c_str(),
               error.getMessage().c_str());
  return 1;
}

} // namespace tile::harness
