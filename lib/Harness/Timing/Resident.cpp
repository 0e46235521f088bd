//===- Resident.cpp - Arguments that stay on the GPU ----------------------===//

#include "Resident.h"

using namespace tile::harness;
using namespace tile::timing;

static Error toError(TileStatus status) {
  if (status.code == TILE_OK)
    return {};
  return Error(*status.message ? status.message : "the device failed");
}

Error Resident::upload(const TileFunction &signature) {
  places.resize(images.size());
  for (size_t i = 0; i < images.size(); ++i) {
    const TileParameter &parameter = signature.parameters[i];
    const Buffer &image = images[i];
    Place &place = places[i];
    if (parameter.rank == TILE_SCALAR) {
      pointers.push_back(image.getOrigin());
      continue;
    }
    place.host = image.getImage();
    for (char **copy : {&place.spare, &place.working}) {
      void *memory = nullptr;
      if (Error error = toError(backend.allocate(
              backend.self, &memory, image.getImageBytes(), stream)))
        return error;
      *copy = static_cast<char *>(memory);
    }
    if (parameter.onHost)
      place.working = place.host;
    const Layout &layout = image.getLayout();
    place.buffer = {place.working + (image.getOrigin() - image.getImage()),
                    parameter.rank, layout.sizes.data(),
                    parameter.strides ? layout.strides.data() : nullptr};
    pointers.push_back(&place.buffer);
  }
  return copy(&Place::spare, &Place::host);
}

Error Resident::restore() const { return copy(&Place::working, &Place::spare); }

Error Resident::download() const { return copy(&Place::host, &Place::working); }

Error Resident::enqueue(Function function) const {
  return toError(function.library->call(function.function, pointers.data(),
                                        stream, &backend));
}

Error Resident::copy(char *Place::*target, char *Place::*source) const {
  for (size_t i = 0; i < images.size(); ++i) {
    char *to = places[i].*target, *from = places[i].*source;
    if (to == from)
      continue;
    for (Buffer::Extent extent : images[i].getExtents()) {
      int64_t bytes = extent.end - extent.begin;
      if (Error error = toError(
              backend.copy(backend.self, {to + extent.begin, bytes},
                           {from + extent.begin, bytes}, bytes, 1, stream)))
        return error;
    }
  }
  return toError(backend.synchronize(backend.self, stream));
}
