//===- Error.h - Failures as values ---------------------------------------===//

#ifndef TILEDIALECT_HARNESS_ERROR_H
#define TILEDIALECT_HARNESS_ERROR_H

#include <optional>
#include <string>
#include <utility>

namespace tile::harness {

/// A message for the user, or nothing. It is true if there is a failure.
class [[nodiscard]] Error {
public:
  Error() = default;
  explicit Error(std::string message) : message(std::move(message)) {}

  explicit operator bool() const { return !message.empty(); }
  const std::string &getMessage() const { return message; }
  /// The same failure, with the place where it happened in front.
  Error within(const std::string &place) const {
    return *this ? Error(place + ": " + message) : Error();
  }

private:
  std::string message;
};

/// A value, or the reason why there is none. It is true if there is a value.
template <typename T>
class [[nodiscard]] Result {
public:
  Result(T value) : value(std::move(value)) {}
  Result(Error error) : error(std::move(error)) {}

  explicit operator bool() const { return value.has_value(); }
  // NOLINTBEGIN(bugprone-unchecked-optional-access): the caller checks.
  T &operator*() { return *value; }
  T *operator->() { return &*value; }
  // NOLINTEND(bugprone-unchecked-optional-access)
  const Error &getError() const { return error; }

private:
  std::optional<T> value;
  Error error;
};

} // namespace tile::harness

#endif // TILEDIALECT_HARNESS_ERROR_H
