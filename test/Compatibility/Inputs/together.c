//===- together.c - Libraries of several releases in one process ----------===//
//
// Each has an entry of the same name, which gives the number of its release.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Runtime/Types.h"

#include <dlfcn.h>
#include <stdio.h>

static void stamp(void *library) {
  TileStatus (*entry)(const TileBuffer *, void *) =
      dlsym(library, "tile_stamp");
  int32_t release = 0;
  TileStatus status =
      entry(&(TileBuffer){&release, 1, (int64_t[]){1}, NULL}, NULL);
  printf(" %d%s", release, status.message);
}

int main(int argc, char **argv) {
  void *libraries[argc];
  for (int i = 1; i < argc; ++i)
    if (!(libraries[i] = dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL))) {
      puts(dlerror());
      return 1;
    }
  // Unloading one must leave the others whole.
  for (int count = argc - 1; count > 0; --count) {
    printf("releases:");
    for (int i = 1; i <= count; ++i)
      stamp(libraries[i]);
    puts("");
    dlclose(libraries[count]);
  }
  return 0;
}
