/* Memory that is never freed. It has a file to itself so that the fuzzer can link one that sanitizers see into. */
#include <stdlib.h>

#include "tools/cc/support.h"

enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = 16 };

void *allocate(size_t bytes) {
  static struct chunk { _Alignas(ALIGNMENT) struct chunk *previous; } * latest;
  static char *next;
  static size_t left;
  bytes = (bytes / ALIGNMENT + 1) * ALIGNMENT;
  if (bytes > left) {
    left = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    struct chunk *chunk = calloc(1, sizeof *chunk + left);
    if (!chunk) die("out of memory");
    chunk->previous = latest;
    latest = chunk;
    next = (char *)(chunk + 1);
  }
  next += bytes;
  left -= bytes;
  return next - bytes;
}
