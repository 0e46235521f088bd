//===- Backend.h - The simulator as the runtime's back end ------*- C++ -*-===//

#ifndef TILEDIALECT_SIMULATOR_BACKEND_H
#define TILEDIALECT_SIMULATOR_BACKEND_H

#include "TileDialect/Runtime/Backend.h"
#include "TileDialect/Simulator/Gpu.h"

#include <map>

namespace tile::sim {

/// A finding fails the call that met it, and is that status's message. Streams
/// are ignored, since every call ends before it returns.
class Backend {
public:
  /// Findings call the PTX `ptxName`.
  explicit Backend(GpuOptions options = {}, std::string ptxName = "<ptx>");
  Backend(const Backend &) = delete;
  Backend &operator=(const Backend &) = delete;

  const TileBackend &get() const { return table; }

private:
  using Outcome = std::optional<Finding>;

  TileStatus report(const Outcome &outcome);
  Outcome launch(const TileKernel &kernel, int64_t clusters, void **arguments);
  TileStatus getConstant(void **data, std::string_view contents);
  Outcome copy(TileRows target, TileRows source, int64_t rowBytes,
               int64_t rows);

  Gpu device;
  std::string ptxName;
  /// Both by their contents, since a later program may reuse an address.
  std::map<std::string, Module, std::less<>> modules;
  std::map<std::string, void *, std::less<>> constants;
  std::string message;
  TileBackend table = {};
};

} // namespace tile::sim

#endif // TILEDIALECT_SIMULATOR_BACKEND_H
