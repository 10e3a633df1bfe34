/* An open GPU, whoever made it. */
#ifndef RUNTIME_GPU_GPU_H
#define RUNTIME_GPU_GPU_H

#include <granum/runtime.h>

#include "runtime/gpu/driver.h"

/* It stays open until the process ends, so that views and compiled kernels outlive gn_finalize. */
typedef struct gn_gpu {
  const gn_gpu_driver *driver;
  int ordinal;
  gn_gpu_context context;
  void *pool, *locks;
  bool is_open, checks_bounds, has_read_only_cache;
  gn_gpu_limits limits;
  gn_stream default_stream;
  struct gn_gpu *next;
} gn_gpu;

bool gn_gpu_is_present(gn_gpu_driver_loader *load_driver);

/* Also loads the compiler. Not thread safe. */
gn_status gn_gpu_open(gn_gpu_driver_loader *load_driver, int ordinal, gn_gpu **opened);

/* Makes this the GPU that the calling thread's driver calls go to. */
static inline void gn_gpu_enter(const gn_gpu *gpu) { gpu->driver->enter(gpu->context); }

/* Turns a driver's code into a status; `action` reads like "creating a stream". */
gn_status gn_gpu_check(const gn_gpu *gpu, int driver_code, const char *action);

/* Returns the driver's code, after one more try with the pool's cached memory given back. */
int gn_gpu_allocate(const gn_gpu *gpu, void **data, size_t bytes, void *native_stream);
void gn_gpu_return_cached_memory(const gn_gpu *gpu);

#endif
