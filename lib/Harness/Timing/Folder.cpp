//===- Folder.cpp - Compiled candidates, ready to travel ------------------===//
//
// The index has one fact to a line: a key, a space and a value.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Harness/Timing/Folder.h"

#include "TileDialect/Harness/Support.h"

#include <filesystem>

using namespace tile::harness;
using namespace tile::timing;

constexpr std::string_view kFirstLine = "tile-tune 1";

static std::string getIndexPath(const std::string &folder) {
  return folder + "/candidates.txt";
}

static std::string getName(const char *kind, size_t number, const char *type) {
  return std::string(kind) + "-" + std::to_string(number) + "." + type;
}

static std::string getExpectedPath(const std::string &folder, size_t argument) {
  return folder + "/" + getName("expected", argument, "bin");
}

std::string Folder::getProgramPath(size_t candidate) const {
  return path + "/" + getName("candidate", candidate, "mlir");
}

std::string Folder::getLibraryPath(size_t candidate) const {
  return path + "/" + getName("candidate", candidate, "so");
}

std::vector<std::string> Folder::listPaths() const {
  std::vector<std::string> paths = listFiles(recipe);
  paths.push_back(getIndexPath(path));
  for (size_t i = 0; i < expectations.size(); ++i)
    paths.push_back(getExpectedPath(path, i));
  for (size_t i = 0; i < labels.size(); ++i) {
    paths.push_back(getProgramPath(i));
    paths.push_back(getLibraryPath(i));
  }
  return paths;
}

/// The start of `spec` that names a file, or nothing.
static std::string getFile(const std::string &spec) {
  std::error_code ignored;
  // A scalar may have a dot too.
  for (const std::string &file : listFiles({{spec}}))
    if (!parseFloat(file) && std::filesystem::is_regular_file(file, ignored))
      return file;
  return "";
}

Error Folder::finish() const {
  std::string index(kFirstLine);
  auto add = [&](const char *key, const std::string &value) {
    index += std::string("\n") + key + " " + value;
  };
  add("entry", entry);
  for (size_t i = 0; i < recipe.specs.size(); ++i) {
    const std::string &spec = recipe.specs[i];
    std::string file = getFile(spec);
    if (file.empty()) {
      add("argument", spec);
      continue;
    }
    std::string name = getName("argument", i, "npy");
    Result<std::string> data = readFile(file);
    if (Error error =
            data ? writeFile(path + "/" + name, *data) : data.getError())
      return error;
    add("file", name + spec.substr(file.size()));
  }
  add("check", hasReference ? "reference" : "default");
  for (size_t i = 0; i < expectations.size(); ++i) {
    const Expectation &expected = expectations[i];
    add("tolerance", formatNumber(expected.tolerance));
    if (hasReference)
      if (Error error = writeFile(getExpectedPath(path, i),
                                  expected.elements + expected.undefined +
                                      expected.bounds))
        return error;
    add("bytes", std::to_string(expected.elements.size()));
    if (!expected.bounds.empty())
      add("bounds", std::to_string(expected.bounds.size()));
  }
  for (const std::string &label : labels)
    add("candidate", label);
  return writeFile(getIndexPath(path), index + "\n");
}

/// The file has the elements, the marks of those that are undefined, and the
/// bounds.
static Error readExpected(Folder &folder, size_t bytes) {
  if (!folder.hasReference)
    return {};
  size_t index = folder.expectations.size() - 1;
  Result<std::string> data = readFile(getExpectedPath(folder.path, index));
  if (!data)
    return data.getError();
  if (data->size() < bytes)
    return Error("the reference's results are cut short");
  folder.expectations[index].elements = data->substr(0, bytes);
  folder.expectations[index].undefined = data->substr(bytes);
  return {};
}

static Error takeBounds(Expectation &expected, size_t bytes) {
  if (expected.undefined.size() < bytes)
    return Error("the reference's results are cut short");
  expected.bounds =
      expected.undefined.substr(expected.undefined.size() - bytes);
  expected.undefined.resize(expected.undefined.size() - bytes);
  return {};
}

static Error readLine(Folder &folder, std::string_view line) {
  std::string_view key = line.substr(0, line.find(' '));
  std::string value(line.substr(std::min(key.size() + 1, line.size())));
  std::optional<double> tolerance = parseFloat(value);
  std::optional<int64_t> bytes = parseInteger(value);
  if (key == "entry")
    folder.entry = value;
  else if (key == "argument")
    folder.recipe.specs.push_back(value);
  else if (key == "file")
    folder.recipe.specs.push_back(folder.path + "/" + value);
  else if (key == "check")
    folder.hasReference = value == "reference";
  else if (key == "tolerance" && tolerance)
    folder.expectations.emplace_back().tolerance = *tolerance;
  else if (key == "bytes" && bytes && !folder.expectations.empty())
    return readExpected(folder, *bytes);
  else if (key == "bounds" && bytes && !folder.expectations.empty())
    return takeBounds(folder.expectations.back(), *bytes);
  else if (key == "candidate" && folder.labels.size() < kMaxCandidates)
    folder.labels.push_back(value);
  else if (!line.empty())
    return Error("cannot understand '" + std::string(line) + "'");
  return {};
}

Result<Folder> Folder::read(const std::string &path) {
  std::string advice = "; make the folder with tile-tune --prepare";
  Result<std::string> index = readFile(getIndexPath(path));
  if (!index)
    return Error(index.getError().getMessage() + advice);
  std::vector<std::string_view> lines = split(*index, '\n');
  if (lines.empty() || lines.front() != kFirstLine)
    return Error("'" + path + "' is not from this version" + advice);
  Folder folder;
  folder.path = path;
  for (size_t i = 1; i < lines.size(); ++i)
    if (Error error = readLine(folder, lines[i]))
      return error.within(getIndexPath(path));
  if (folder.labels.empty())
    return Error("'" + path + "' holds no candidate" + advice);
  return folder;
}
