//===- Values.h - Buffers as lists of numbers -----------------------------===//

#ifndef TILE_TEST_UNIT_HARNESS_VALUES_H
#define TILE_TEST_UNIT_HARNESS_VALUES_H

#include "TileDialect/Harness/Buffer.h"

namespace tile::harness {

using Values = std::vector<double>;

inline Values getValues(const Buffer &buffer) {
  Values values;
  buffer.forEach([&](const char *element) {
    values.push_back(readNumber(buffer.getType(), element));
  });
  return values;
}

inline Buffer makeBuffer(Element type, const Shape &shape,
                         const Values &values) {
  Buffer buffer = std::move(*Buffer::create(Layout::getDense(type, shape)));
  size_t next = 0;
  buffer.forEach([&](char *element) {
    double value = values.at(next++);
    if (isFloat(type))
      writeFloat(type, element, value);
    else
      writeInteger(type, element, static_cast<int64_t>(value));
  });
  return buffer;
}

} // namespace tile::harness

#endif // TILE_TEST_UNIT_HARNESS_VALUES_H
