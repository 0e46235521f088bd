//===- Case.cpp - A test that needs no compiler ---------------------------===//

#include "Case.h"

#include "TileDialect/Harness/Support.h"

namespace tile::harness {
namespace {

/// Each field is its length, a colon and its bytes.
struct Writer {
  void operator()(const std::string &text) {
    bytes += std::to_string(text.size()) + ":" + text;
  }
  template <typename Number>
  void operator()(Number number) {
    (*this)(formatNumber(static_cast<double>(number), 17));
  }
  template <typename T>
  void length(const std::vector<T> &items) {
    (*this)(items.size());
  }

  std::string bytes;
};

struct Reader {
  void operator()(std::string &text) {
    size_t colon = bytes.find(':');
    std::optional<int64_t> size = parseInteger(bytes.substr(0, colon));
    if (colon == std::string_view::npos || !size ||
        static_cast<uint64_t>(*size) >= bytes.size() - colon) {
      isValid = false;
      return;
    }
    text = bytes.substr(colon + 1, *size);
    bytes.remove_prefix(colon + 1 + *size);
  }
  template <typename Number>
  void operator()(Number &number) {
    std::string text;
    (*this)(text);
    number = static_cast<Number>(parseFloat(text).value_or(0));
  }
  template <typename T>
  void length(std::vector<T> &items) {
    size_t count = 0;
    (*this)(count);
    items.resize(std::min(count, bytes.size()));
  }

  std::string_view bytes;
  bool isValid = true;
};

template <typename CaseT, typename Visitor>
void visitFields(CaseT &test, Visitor &visit) {
  visit(test.name);
  visit(test.library);
  visit(test.entry);
  visit(test.sms);
  visit(test.recipe.seed);
  visit(test.recipe.smallIntegers);
  visit.length(test.recipe.specs);
  for (auto &spec : test.recipe.specs)
    visit(spec);
  visit.length(test.digests);
  for (auto &hashes : test.digests)
    visit(hashes);
  visit.length(test.expectations);
  for (auto &expectation : test.expectations) {
    visit(expectation.tolerance);
    visit(expectation.isBitwise);
    visit(expectation.bounds);
    visit(expectation.undefined);
    visit(expectation.elements);
  }
}

} // namespace

std::string digest(std::string_view elements) {
  std::string hashes;
  for (size_t at = 0; at < elements.size(); at += kPieceBytes) {
    uint64_t hash = 0;
    for (char byte : elements.substr(at, kPieceBytes))
      hash = Random(hash + static_cast<uint8_t>(byte)).next();
    hashes.append(reinterpret_cast<const char *>(&hash), kHashBytes);
  }
  return hashes;
}

std::string Case::encode() const {
  Writer writer;
  visitFields(*this, writer);
  return writer.bytes;
}

Result<Case> Case::decode(std::string_view bytes) {
  Case test;
  Reader reader{bytes};
  visitFields(test, reader);
  if (!reader.isValid || !reader.bytes.empty())
    return Error("the case is damaged");
  return test;
}

} // namespace tile::harness
