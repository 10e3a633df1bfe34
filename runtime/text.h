/* Text that grows in memory. open_memstream would silently drop what it has no room for. */
#ifndef RUNTIME_TEXT_H
#define RUNTIME_TEXT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct gn_bytes {
  char *data; /* from malloc */
  size_t size;
} gn_bytes;

/* What is written to the stream goes to `*text`, with a zero behind it. NULL if there is no memory. */
FILE *gn_text_open(gn_bytes *text);

/* False, with `*text` freed and empty, if any of it was lost. The stream may be NULL. */
bool gn_text_close(FILE *stream, gn_bytes *text);

#endif
