/* Tells the profile, the trace and Kokkos Tools what the runtime does. With none of them on, a hook is one test. */
#ifndef RUNTIME_PROFILE_PROFILE_H
#define RUNTIME_PROFILE_PROFILE_H

#include <stdatomic.h>

#include "runtime/allocations.h"
#include "runtime/backend.h"

extern atomic_bool gn_is_profiling __attribute__((visibility("hidden")));

typedef enum gn_activity { GN_REGION, GN_LOOP, GN_REDUCTION, GN_SCAN, GN_COPY, GN_COMPILE, GN_CACHE_LOAD } gn_activity;

typedef struct gn_copy_side {
  const void *data;
  const char *label; /* by default that of its allocation */
  gn_space space;    /* set by gn_interval_begin */
} gn_copy_side;

/* A stretch of one thread's time. */
typedef struct gn_interval {
  gn_activity activity;
  const char *name; /* a copy is named after its sides */
  gn_stream stream; /* that the work is queued on, if any */
  bool is_on_gpu;
  gn_copy_side to, from;
  size_t bytes;

  /* Set along the way. */
  struct gn_interval *outer;
  gn_status earlier_status; /* of the work that was waited for first */
  double start, end, compile_seconds;
  uint64_t tool_id;
  char copy_name[256];
} gn_interval;

/* Yields the status of `work`, which is timed as the interval that the designated initializers describe. */
#define GN_PROFILED(work, ...)                                                                                    \
  (__builtin_expect(gn_is_profiling, 0) ? (gn_interval_begin(&(gn_interval){__VA_ARGS__}), gn_interval_end(work)) \
                                        : (work))
void gn_interval_begin(gn_interval *interval);
gn_status gn_interval_end(gn_status status);

/* Makes the running GN_CACHE_LOAD a GN_COMPILE. */
void gn_profile_cache_miss(void);

void gn_profile_memory(const gn_block *block, const char *label, bool is_allocated);

/* Regions nest among themselves only, so they are announced directly. */
void gn_announce_begin(gn_interval *interval);
void gn_announce_end(gn_interval *interval);
void gn_pop_all_regions(void);

/* Reads the settings, once for the process. The reports are finished at exit. */
gn_status gn_profile_open(const gn_runtime *runtime);

#endif
