/* Fuzzes granum-cc's front end, which must translate or refuse any text. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tools/cc/front/translation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* In place of the arena, so that each block has its own bounds and can be freed. */
static struct block { _Alignas(16) struct block *previous; } * latest;

void *allocate(size_t bytes) {
  struct block *block = calloc(1, sizeof *block + bytes);
  if (!block) abort();
  block->previous = latest;
  latest = block;
  return block + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const translation translated = translate(copy_text((const char *)data, size));
  if (*translated.errors && !strstr(translated.errors, ": error: ")) abort();
  while (latest) {
    struct block *freed = latest;
    latest = freed->previous;
    free(freed);
  }
  return 0;
}
