//===- runtime.c - Uses all that Runtime.h and Types.h declare ------------===//

#include "TileDialect/Runtime/Runtime.h"
#include "TileDialect/Runtime/Types.h"

#include <stddef.h>
#include <stdio.h>

_Static_assert(TILE_OK == 0 && TILE_INVALID_ARGUMENT == 1 &&
                   TILE_NO_DRIVER == 2 && TILE_WRONG_DEVICE == 3 &&
                   TILE_OUT_OF_MEMORY == 4 && TILE_DEVICE_ERROR == 5 &&
                   TILE_WRONG_ABI == 6,
               "the codes");
_Static_assert(offsetof(TileStatus, code) == 0 &&
                   offsetof(TileStatus, message) == 8 &&
                   sizeof(TileStatus) == 16,
               "a status");
_Static_assert(offsetof(TileBuffer, data) == 0 &&
                   offsetof(TileBuffer, rank) == 8 &&
                   offsetof(TileBuffer, sizes) == 16 &&
                   offsetof(TileBuffer, strides) == 24 &&
                   sizeof(TileBuffer) == 32,
               "a buffer");

void (*setStream)(void *) = tileSetStream;
int32_t (*getStatus)(void) = tileGetStatus;
const char *(*getMessage)(void) = tileGetMessage;
void (*clearStatus)(void) = tileClearStatus;
void (*synchronize)(void) = tileSynchronize;

int main(void) {
  setStream(NULL);
  synchronize();
  clearStatus();
  TileCode code = (TileCode)getStatus();
  printf("status %d '%s'\n", code, getMessage());
  return 0;
}
