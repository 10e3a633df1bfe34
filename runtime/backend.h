/* The table of backends, and the one that this process runs on. */
#ifndef RUNTIME_BACKEND_H
#define RUNTIME_BACKEND_H

#include <granum/runtime.h>

#include "runtime/gpu/gpu.h"

typedef struct gn_backend {
  const char *name;
  bool is_serial;
  gn_gpu_driver_loader *load_driver; /* NULL on the CPU */
} gn_backend;

enum { GN_BACKEND_COUNT = 5 };
extern const gn_backend gn_backends[GN_BACKEND_COUNT];

typedef struct gn_runtime {
  const gn_backend *backend;
  gn_gpu *gpu;      /* NULL on the CPU */
  int host_threads; /* for the CPU backends, and for host work beside a GPU */
  gn_instruction_set instruction_set;
  gn_stream default_stream, host_stream;
} gn_runtime;

/* Starts the runtime if need be. */
gn_status gn_runtime_get(const gn_runtime **runtime);

static inline bool gn_runtime_has_real_gpu(const gn_runtime *runtime) {
  return runtime->gpu && runtime->gpu->driver->identify_device;
}

#endif
