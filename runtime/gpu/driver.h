/* All that a GPU vendor supplies: a table of driver calls and a compiler with its prelude. */
#ifndef RUNTIME_GPU_DRIVER_H
#define RUNTIME_GPU_DRIVER_H

#include <granum/errors.h>
#include <stdio.h>

#include "runtime/text.h"

enum { GN_MAX_BLOCK_THREADS = 1024 };

typedef union gn_gpu_context {
  void *handle;
  int device;
} gn_gpu_context;

/* How a view lies in its allocation, so that a message can turn an address into indices. */
typedef struct gn_geometry {
  int rank;
  size_t element_bytes;
  gn_index extent[GN_MAX_RANK], stride[GN_MAX_RANK];
} gn_geometry;

typedef struct gn_gpu_limits {
  char architecture[64]; /* as the compiler names it */
  int processors, threads_per_processor, warp_size;
  int max_blocks, max_shared_bytes;
  bool starts_early; /* a kernel can be started before the one ahead of it has ended, and then waits by itself */
} gn_gpu_limits;

typedef struct gn_gpu_identity {
  char name[128], bus_id[32];
  size_t memory_bytes;
} gn_gpu_identity;

typedef struct gn_gpu_launch {
  int blocks, threads;
  size_t shared_bytes;
  void **parameters;
  bool starts_early;
} gn_gpu_launch;

typedef struct gn_gpu_compiler {
  gn_status (*load)(void);
  void (*identify)(FILE *text); /* its version and fixed options, for the cache's key */

  /* The first two go before a kernel: they define what granum/target.h declares, and the macros in granum-cc's text. */
  const char *prelude, *dialect, *entry;

  /* A failure's message is the compiler's log. With no `image`, CUDA's only checks the text. */
  gn_status (*compile)(const char *text, const char *architecture, bool contracts, gn_bytes *image);
} gn_gpu_compiler;

/* Who can reach an address. */
typedef enum gn_reach { GN_HOST_REACHES = 1, GN_GPU_REACHES = 2 } gn_reach;

/* Calls that return int return the vendor's code, where 0 is success. */
typedef struct gn_gpu_driver {
  const gn_gpu_compiler *compiler;
  bool finds_mistakes; /* each launch is finished, and any fault in it explained, when the call returns */
  int code_not_ready, code_out_of_memory, code_shut_down;
  const char *(*describe)(int code);
  bool (*is_kernel_fault)(int code);

  int (*count_devices)(int *count);
  int (*identify_device)(int device, gn_gpu_identity *identity); /* NULL if the devices are not real */
  int (*open_device)(int device, gn_gpu_context *context, gn_gpu_limits *limits);
  int (*enter)(gn_gpu_context context);

  int (*create_pool)(int device, void **pool); /* unless `*pool` is one; it keeps what is released into it */
  int (*empty_pool)(void *pool);               /* waits for the device first */
  int (*allocate)(void **data, size_t bytes, void *pool, void *stream);
  int (*release)(void *data, void *stream);
  int (*allocate_unpooled)(void **data, size_t bytes);
  int (*release_unpooled)(void *data);
  int (*allocate_pinned)(void **data, size_t bytes);
  int (*release_pinned)(void *data);
  void (*label_allocation)(void *data, const char *label, const gn_geometry *geometry); /* optional */
  int (*zero)(void *data, size_t bytes, void *stream);
  int (*copy)(void *to, const void *from, size_t bytes, void *stream);
  unsigned (*reach)(const void *address); /* gn_reach flags */

  int (*create_stream)(void **stream);
  int (*destroy_stream)(void *stream);
  int (*query_stream)(void *stream);
  int (*finish_stream)(void *stream);
  int (*create_event)(void **event);
  int (*destroy_event)(void *event);
  int (*record_event)(void *event, void *stream);
  int (*finish_event)(void *event);
  int (*queue_wait)(void *stream, void *event);

  int (*load_function)(const gn_bytes *image, const char *name, int max_shared_bytes, void **function);
  int (*count_resident_blocks)(void *function, int threads, size_t shared_bytes, int *per_processor);
  int (*launch)(void *function, const gn_gpu_launch *launch, void *stream);
} gn_gpu_driver;

/* Opens the vendor's library, or says why it cannot. */
typedef gn_status gn_gpu_driver_loader(const gn_gpu_driver **driver);
gn_gpu_driver_loader gn_load_cuda_driver, gn_load_hip_driver, gn_load_check_driver;

extern const gn_gpu_compiler gn_cuda_compiler, gn_hip_compiler, gn_check_compiler;

#endif
