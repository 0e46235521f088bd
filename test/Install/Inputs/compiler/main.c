//===- main.c - Compiles a file through the C API -------------------------===//
//
// Usage: compile FILE OPTIONS [FORMAT OUTPUT]...
//
//===----------------------------------------------------------------------===//

#include "TileDialect/CAPI/Compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static TileStringRef wrap(const char *text) {
  return (TileStringRef){text, strlen(text)};
}

static void print(const TileDiagnostic *said, void *stream) {
  const char *severities[] = {"error", "warning", "note", "remark"};
  fprintf(stream, "%s at %.*s:%u:%u: %.*s\n", severities[said->severity],
          (int)said->file.length, said->file.data, said->line, said->column,
          (int)said->message.length, said->message.data);
}

static void save(TileStringRef bytes, void *path) {
  FILE *file = fopen(path, "wb");
  fwrite(bytes.data, 1, bytes.length, file);
  fclose(file);
}

int main(int argc, char **argv) {
  static char source[1 << 20];
  size_t length = fread(source, 1, sizeof source, fopen(argv[1], "rb"));
  TileProgram program =
      tileProgramCreate(wrap(argv[1]), (TileStringRef){source, length},
                        wrap(argv[2]), print, stdout);
  bool succeeded = !tileProgramIsNull(program);
  for (int i = 3; succeeded && i + 1 < argc; i += 2)
    succeeded = tileProgramEmit(program, atoi(argv[i]), save, argv[i + 1]);
  tileProgramDestroy(program);
  return !succeeded;
}
