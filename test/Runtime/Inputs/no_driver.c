//===- no_driver.c - Calls a kernel without linking to CUDA ---------------===//

#include "copy.h"

#include <stdio.h>

int main(void) {
  static uint16_t data[64];
  TileBuffer buffer = {data, 2, (int64_t[]){1, 64}, NULL};
  TileStatus status = tile_copy(&buffer, &buffer, 0, NULL);
  printf("status %d: %s\n", status.code, status.message);
  return 0;
}
