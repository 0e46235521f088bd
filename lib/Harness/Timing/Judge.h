//===- Judge.h - Whether a candidate's results are right ------------------===//

#ifndef TILEDIALECT_LIB_HARNESS_TIMING_JUDGE_H
#define TILEDIALECT_LIB_HARNESS_TIMING_JUDGE_H

#include "TileDialect/Harness/Timing/Folder.h"

namespace tile::timing {

class Judge {
public:
  Judge(const Folder &folder, const harness::Parameters &parameters,
        const harness::Arguments &initial)
      : parameters(parameters), initial(initial),
        expectations(folder.expectations), hasReference(folder.hasReference) {}

  /// The first results must be the default schedule's. Where there is no
  /// reference, they are what the others must match.
  harness::Error check(const harness::Arguments &results);

private:
  harness::Error check(size_t index, const harness::Buffer &result);

  const harness::Parameters &parameters;
  const harness::Arguments &initial;
  std::vector<harness::Expectation> expectations;
  bool hasReference;
  /// The first results. Most candidates give the same bits, which is far
  /// quicker to see than that each element is close.
  harness::Arguments accepted;
};

} // namespace tile::timing

#endif // TILEDIALECT_LIB_HARNESS_TIMING_JUDGE_H
