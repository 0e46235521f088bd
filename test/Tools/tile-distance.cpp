//===- tile-distance.cpp - The relative L2 error between two .npy files ---===//

#include "TileDialect/Harness/CommandLine.h"
#include "TileDialect/Harness/Npy.h"
#include "TileDialect/Harness/Support.h"

#include <cmath>

using namespace tile::harness;

static Result<Buffer> read(const std::string &path) {
  Result<std::string> contents = readFile(path);
  if (!contents)
    return contents.getError();
  return decodeNpy(*contents, Element::F64);
}

static Error measure(const std::string &path, const std::string &expectedPath,
                     const std::string &limit) {
  Result<Buffer> actual = read(path), expected = read(expectedPath);
  if (!actual || !expected)
    return actual ? expected.getError() : actual.getError();
  if (actual->getLayout().sizes != expected->getLayout().sizes)
    return Error("the shapes differ");
  std::string first = actual->pack(), second = expected->pack();
  double error = 0, size = 0;
  for (size_t at = 0; at < first.size(); at += sizeof(double)) {
    double wanted = readNumber(Element::F64, &second[at]);
    double got = readNumber(Element::F64, &first[at]);
    error += got == wanted ? 0 : (got - wanted) * (got - wanted);
    size += wanted * wanted;
  }
  if (error == 0 || std::sqrt(error / size) <= parseFloat(limit).value_or(0))
    return {};
  return Error("the relative error is " +
               formatNumber(std::sqrt(error / size)));
}

int main(int argc, char **argv) {
  CommandLine commandLine("tile-distance", "FILE.npy",
                          "Fails if an array is far from another.");
  std::string expected, limit;
  commandLine.addText("--from", "FILE", "The right values", expected);
  commandLine.addText("--at-most", "X", "The relative L2 error (default 0)",
                      limit);
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    return measure(path, expected, limit);
  });
}
