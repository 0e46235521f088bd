//===- Judge.cpp - Whether a candidate's results are right ----------------===//

#include "Judge.h"

#include <algorithm>
#include <cstring>

using namespace tile::harness;
using namespace tile::timing;

/// The sentinels count too.
static bool areIdentical(const Buffer &x, const Buffer &y) {
  return std::all_of(x.getExtents().begin(), x.getExtents().end(),
                     [&](Buffer::Extent extent) {
                       return !std::memcmp(x.getImage() + extent.begin,
                                           y.getImage() + extent.begin,
                                           extent.end - extent.begin);
                     });
}

Error Judge::check(size_t index, const Buffer &result) {
  bool isFirst = accepted.empty();
  if (!isFirst && areIdentical(result, accepted[index]))
    return {};
  if (Error error = result.checkSentinels())
    return error;
  Expectation &expected = expectations[index];
  if (hasReference) {
    auto count = static_cast<size_t>(result.getLayout().getNumElements());
    if (!expected.undefined.empty() && expected.undefined.size() != count)
      return Error("the folder's copy of the reference's result is damaged");
    return compare(result, expected).within("differs from the reference");
  }
  if (isFirst)
    return {};
  if (expected.elements.empty()) {
    expected.elements = accepted[index].pack();
    if (areIdentical(accepted[index], initial[index]))
      expected.tolerance = 0;
  }
  return compare(result, expected).within("differs from the default schedule");
}

Error Judge::check(const Arguments &results) {
  if (expectations.size() != results.size())
    return Error("the folder describes another number of arguments");
  for (size_t i = 0; i < results.size(); ++i)
    if (Error error = check(i, results[i]))
      return error.within(describeArgument(parameters, i));
  if (!accepted.empty())
    return {};
  Result<Arguments> copy = cloneArguments(results);
  if (copy)
    accepted = std::move(*copy);
  return copy.getError();
}
