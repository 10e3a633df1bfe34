/* The text that a GPU compiler is given: a kernel's embedded source, specialised for one launch. */
#ifndef RUNTIME_GPU_SOURCE_H
#define RUNTIME_GPU_SOURCE_H

#include <granum/device_source.h>
#include <stdio.h>

#include "runtime/gpu/driver.h"

typedef enum gn_fact_kind {
  GN_FACT_CONSTANT,  /* gn_jit_<name> is `value` */
  GN_FACT_FIXED,     /* so is the `fixed` clause <name> */
  GN_FACT_ONE,       /* the gn_index at byte `value` of the arguments is 1 */
  GN_FACT_UNALIASED, /* nothing else reaches the memory behind the pointer at byte `value` */
} gn_fact_kind;

typedef struct gn_fact {
  gn_fact_kind kind;
  const char *name;
  gn_index value;
} gn_fact;

enum { GN_MAX_FACTS = 384 };

/* What the compiler may take for granted. */
typedef struct gn_specialisation {
  int block_threads;
  int fact_count;
  gn_fact facts[GN_MAX_FACTS];
} gn_specialisation;

typedef struct gn_gpu_kernel {
  const char *name;
  const gn_device_source *source;
  size_t argument_bytes;
} gn_gpu_kernel;

/* The compiled function is named after the kernel, with this behind, which keeps it clear of the vendors' built-ins. */
#define GN_ENTRY_SUFFIX "_kernel"

void gn_write_preludes(FILE *text, const gn_gpu_compiler *compiler);
void gn_write_kernel_source(FILE *text, const gn_gpu_compiler *compiler, int warp_size, const gn_gpu_kernel *kernel,
                            const gn_specialisation *specialisation);

#endif
