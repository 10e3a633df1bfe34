/* Compiled images on disk. The cache is disposable: it takes no locks, and every failure is a miss. */
#ifndef RUNTIME_GPU_CACHE_H
#define RUNTIME_GPU_CACHE_H

#include "runtime/gpu/driver.h"

/* `key` is everything that the image depends on. The caller frees `image->data`. */
bool gn_cache_load(gn_bytes key, gn_bytes *image);
void gn_cache_store(gn_bytes key, gn_bytes image);

#endif
