/* Compiled images on disk. The cache is disposable: it takes no locks, and every failure is a miss. */
#ifndef RUNTIME_GPU_CACHE_H
#define RUNTIME_GPU_CACHE_H

#include <limits.h>

#include "runtime/gpu/driver.h"

/* `key` is everything that the image depends on. The caller frees `image->data`. */
bool gn_cache_load(gn_bytes key, gn_bytes *image);
void gn_cache_store(gn_bytes key, gn_bytes image);

/* False if the environment names none. */
bool gn_cache_folder(char folder[PATH_MAX]);
gn_status gn_cache_is_read_only(bool *is_read_only);

typedef struct gn_cache_contents {
  size_t entries, bytes;
} gn_cache_contents;

/* Counts the entries, and may remove them. Other files in the folder are left alone. */
gn_status gn_cache_survey(bool removes, gn_cache_contents *contents);

#endif
