//===- simulator.c - Uses all that CAPI/Simulator.h declares --------------===//
//
// Standard input is scale.ptx.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/CAPI/Simulator.h"

#include <stdio.h>

_Static_assert(TILE_SIM_LENIENT == 0 && TILE_SIM_SMS == 1 &&
                   TILE_SIM_STEP_LIMIT == 2 && TILE_SIM_JOBS == 3 &&
                   TILE_SIM_MAP_BYTES == 128,
               "the constants");
_Static_assert(sizeof(TileSimLaunch) == 40 && sizeof(TileSimArgument) == 16 &&
                   sizeof(TileSimMap) == 136,
               "the structures");

int main(void) {
  static char ptx[4096];
  uint32_t values[] = {1, 2, 3, 4}, factor = 7;
  TileSim *sim = tileSimCreate();
  uint64_t data = tileSimAllocate(sim, sizeof values);
  TileSimArgument argument = {.data = &data, .size = sizeof data};
  TileSimLaunch launch = {
      .grid = {1}, .block = {4}, .cluster = {1}, .sharedBytes = 16};
  TileSimMap map = {.address = data,
                    .sizes = {4, 1},
                    .strides = {16},
                    .box = {4, 1},
                    .elementStrides = {1, 1},
                    .rank = 2,
                    .type = 2,
                    .swizzle = 0,
                    .fill = 0};
  char encoded[TILE_SIM_MAP_BYTES];
  bool isClean = fread(ptx, 1, sizeof(ptx) - 1, stdin) &&
                 tileSimSetOption(sim, TILE_SIM_LENIENT, 1) &&
                 tileSimSetOption(sim, TILE_SIM_SMS, 2) &&
                 tileSimSetOption(sim, TILE_SIM_STEP_LIMIT, 1000) &&
                 tileSimSetOption(sim, TILE_SIM_JOBS, 1) &&
                 tileSimLoad(sim, "scale.ptx", ptx, NULL) &&
                 tileSimWrite(sim, tileSimGetVariable(sim, "factor"), &factor,
                              sizeof factor) &&
                 tileSimWrite(sim, data, values, sizeof values) &&
                 tileSimEncodeMap(sim, encoded, &map) &&
                 tileSimLaunch(sim, "scale", &launch, &argument, 1) &&
                 tileSimRead(sim, values, data, sizeof values) &&
                 tileSimFree(sim, data);
  printf("%ssimulated: %u %u\n", tileSimGetMessages(sim), values[0], values[3]);
  tileSimDestroy(sim);
  return !isClean;
}
