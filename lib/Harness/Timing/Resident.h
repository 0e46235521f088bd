//===- Resident.h - Arguments that stay on the GPU ------------------------===//

#ifndef TILEDIALECT_LIB_HARNESS_TIMING_RESIDENT_H
#define TILEDIALECT_LIB_HARNESS_TIMING_RESIDENT_H

#include "TileDialect/Harness/Call.h"

namespace tile::timing {

/// Serves any number of functions with one signature. The GPU holds a spare
/// copy of the arguments, so each starts afresh without another upload. The
/// memory lasts as long as the process.
class Resident {
public:
  /// `images` holds the first values, and later whatever `download` brings.
  Resident(harness::Arguments &images, void *stream)
      : images(images), stream(stream) {}

  harness::Error upload(const TileFunction &signature);
  /// Gives the arguments their first values again.
  harness::Error restore() const;
  harness::Error enqueue(harness::Function function) const;
  harness::Error download() const;

private:
  /// Where each copy of an argument's image starts.
  struct Place {
    char *host = nullptr, *spare = nullptr, *working = nullptr;
    TileBuffer buffer = {};
  };

  harness::Error copy(char *Place::*target, char *Place::*source) const;

  const TileBackend &backend = *tileGetCudaBackend();
  harness::Arguments &images;
  void *stream;
  std::vector<Place> places;
  std::vector<const void *> pointers;
};

} // namespace tile::timing

#endif // TILEDIALECT_LIB_HARNESS_TIMING_RESIDENT_H
