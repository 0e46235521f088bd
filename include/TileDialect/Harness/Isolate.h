//===- Isolate.h - Work that may crash or hang ----------------------------===//

#ifndef TILEDIALECT_HARNESS_ISOLATE_H
#define TILEDIALECT_HARNESS_ISOLATE_H

#include "TileDialect/Harness/Error.h"

#include <functional>
#include <memory>
#include <type_traits>

namespace tile::harness {

/// Runs `body` in a copy of this process, which must have a single thread. A
/// crash becomes a failure, and so does the signal of an `alarm`.
Error isolate(const std::function<Error()> &body);

/// Zeroed memory in which an isolated body can leave its results.
Result<std::shared_ptr<void>> shareBytes(size_t bytes);

template <typename T>
Result<std::shared_ptr<T>> share() {
  static_assert(std::is_trivially_copyable_v<T>);
  Result<std::shared_ptr<void>> memory = shareBytes(sizeof(T));
  if (!memory)
    return memory.getError();
  return std::shared_ptr<T>(*memory, new (memory->get()) T());
}

} // namespace tile::harness

#endif // TILEDIALECT_HARNESS_ISOLATE_H
