//===- Judge.h - Whether a candidate's results are right ------------------===//

#ifndef TILEDIALECT_LIB_TIMING_JUDGE_H
#define TILEDIALECT_LIB_TIMING_JUDGE_H

#include "TileDialect/Timing/Folder.h"

namespace tile::timing {

class Judge {
public:
  Judge(const Folder &folder, const runner::Parameters &parameters,
        const runner::Arguments &initial)
      : parameters(parameters), initial(initial),
        expectations(folder.expectations), hasReference(folder.hasReference) {}

  /// The first results must be the default schedule's. Where there is no
  /// reference, they are what the others must match.
  runner::Error check(const runner::Arguments &results);

private:
  runner::Error check(size_t index, const runner::Buffer &result);

  const runner::Parameters &parameters;
  const runner::Arguments &initial;
  std::vector<runner::Expectation> expectations;
  bool hasReference;
  /// The first results. Most candidates give the same bits, which is far
  /// quicker to see than that each element is close.
  runner::Arguments accepted;
};

} // namespace tile::timing

#endif // TILEDIALECT_LIB_TIMING_JUDGE_H
