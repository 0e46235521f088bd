//===- compiler.c - Uses all that CAPI/Compiler.h declares ----------------===//
//
// Compiles standard input into the file that it is given, a shared library.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/CAPI/Compiler.h"

#include <stdio.h>
#include <string.h>

_Static_assert(TILE_FORMAT_PTX == 0 && TILE_FORMAT_CUBIN == 1 &&
                   TILE_FORMAT_OBJECT == 2 && TILE_FORMAT_SHARED_LIBRARY == 3 &&
                   TILE_FORMAT_HEADER == 4,
               "the formats");
_Static_assert(TILE_SEVERITY_ERROR == 0 && TILE_SEVERITY_WARNING == 1 &&
                   TILE_SEVERITY_NOTE == 2 && TILE_SEVERITY_REMARK == 3,
               "the severities");
_Static_assert(offsetof(TileDiagnostic, message) == 8 &&
                   offsetof(TileDiagnostic, file) == 24 &&
                   offsetof(TileDiagnostic, line) == 40 &&
                   offsetof(TileDiagnostic, column) == 44,
               "a diagnostic");

static TileStringRef wrap(const char *text) {
  return (TileStringRef){.data = text, .length = strlen(text)};
}

static void print(const TileDiagnostic *said, void *stream) {
  if (said->severity == TILE_SEVERITY_ERROR)
    fprintf(stream, "error at %.*s:%u:%u\n", (int)said->file.length,
            said->file.data, said->line, said->column);
}

static void save(TileStringRef bytes, void *file) {
  fwrite(bytes.data, 1, bytes.length, file);
}

int main(int argc, char **argv) {
  static char source[1 << 16];
  TileDiagnosticHandler handler = print;
  TileStringCallback callback = save;
  if (!tileProgramIsNull(tileProgramCreate(wrap("bad.mlir"), wrap("\n  }"),
                                           wrap(""), handler, stdout)))
    return 1;

  TileStringRef bytes = {source, fread(source, 1, sizeof source, stdin)};
  TileProgram program =
      tileProgramCreate(wrap("k.mlir"), bytes,
                        wrap("arch=sm_80 sms=4 explain define=release=9 tf32 "
                             "strict-math assume-aligned"),
                        handler, stdout);
  FILE *file = fopen(argv[argc - 1], "wb");
  bool isDone =
      program.ptr &&
      tileProgramEmit(program, TILE_FORMAT_SHARED_LIBRARY, callback, file);
  tileProgramDestroy(program);
  return fclose(file) || !isDone;
}
