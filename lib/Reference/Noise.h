//===- Noise.h - The errors that a kernel is allowed ----------------------===//
//
// A run with noise makes a random error wherever docs/reference/numbers.md
// leaves a kernel some freedom, and nowhere else. How far an element moves over
// several such runs is how far a right kernel can be from the reference there,
// through any depth of cancellation, masking and scaling.
//
// An error has a part that all the values of an op share, and a part that
// follows from the value. So equal values stay equal, as they do in a kernel.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_REFERENCE_NOISE_H
#define TILE_LIB_REFERENCE_NOISE_H

#include "TileDialect/Harness/Element.h"

namespace tile::reference {

/// Half the distance from 1 to the next value of a float type.
double getRoundingUnit(harness::Element type);

/// How far a kernel's result of one scalar op may be off.
struct OpFreedom {
  harness::Element type = harness::Element::F32;
  /// The error is `relative` times the result, plus `absolute`.
  double relative = 0;
  double absolute = 0;
  /// What each of those grows by, for each unit of the operands' size.
  double relativeGrowth = 0;
  double absoluteGrowth = 0;
  /// Whether a subnormal f32 may become zero.
  bool mayFlush = false;
  /// Whether the result may reach its users without being rounded.
  bool mayStayWide = false;
  /// Tells the op from others.
  uint64_t site = 0;
};

/// How a kernel may add up the terms of one op, in any order.
struct SumFreedom {
  /// The rounding unit of the running sum.
  double unit = 0;
  /// The unit of a tensor core that may do the work, and the most terms that it
  /// adds before `unit` takes over. It cuts bits off, so its errors add up.
  double coreUnit = 0;
  double coreTerms = 0;
  /// The relative error of each term.
  double termUnit = 0;
  uint64_t site = 0;
};

struct Sum {
  double start;
  /// Of the terms, and of their squares.
  double total;
  double squares;
  double count;
};

class Noise {
public:
  /// Seed 0 makes no errors. It must run first.
  void start(uint64_t newSeed);
  bool isOn() const { return seed != 0; }

  uint64_t addSite() { return ++sites; }
  bool hasSites() const { return sites != 0; }

  /// Gives what is then rounded to the op's type.
  double shake(const OpFreedom &freedom, double value, double operands);
  double shake(const SumFreedom &freedom, const Sum &sum);
  /// For an add that other blocks may come before or after.
  double shakeAtomic(uint64_t site, harness::Element type, double old,
                     double term);

private:
  /// Both are from -1 to 1.
  struct Draw {
    double shared = 0;
    double own = 0;
  };
  std::optional<Draw> draw(uint64_t site, double value);

  uint64_t seed = 0;
  uint64_t sites = 0;
  /// The draws of this run, and of the one without noise.
  uint64_t draws = 0;
  uint64_t exactDraws = 0;
};

} // namespace tile::reference

#endif // TILE_LIB_REFERENCE_NOISE_H
