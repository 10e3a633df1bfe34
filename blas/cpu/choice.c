#include "blas/cpu/cpu.h"
#include "runtime/backend.h"

/* A pack that outgrows the cache is still quicker than scalars, unless most of its lanes are spare. */
enum { CACHED_ELEMENTS = 3 << 14, MOST_PACKED_ELEMENTS = 3 << 16, TEAMS_PER_THREAD = 4 };

#ifdef __x86_64__
#define SETS(name) \
  { GN_FOR_ALL_SETS(name) }
#else
#define SETS(name) \
  { name##_0 }
#endif

static gn_job_runner *const packs[][GN_INSTRUCTION_SETS] = {SETS(gn_run_packs_0), SETS(gn_run_packs_1),
                                                            SETS(gn_run_packs_2), SETS(gn_run_packs_3)};
static gn_job_runner *const rows[][GN_INSTRUCTION_SETS] = {SETS(gn_multiply_rows_on_0), SETS(gn_multiply_rows_on_1)};

static const gn_runtime *started_runtime(void) {
  const gn_runtime *runtime = NULL;
  gn_runtime_get(&runtime);
  return runtime;
}

bool gn_has_vectors_along_rows(const gn_blas_job *job) {
  const gn_matrix *of = job->task.of;
  const gn_index bytes = gn_element_bytes(job->element);
  return job->task.operation == GN_MULTIPLY && !gn_is_complex(job->element) && of[GN_C].columns > 1 &&
         of[GN_B].across == bytes && of[GN_C].across == bytes;
}

gn_job_runner *gn_choose_cpu_kernel(const gn_blas_job *job) {
  if (gn_has_vectors_along_rows(job)) return rows[job->element][started_runtime()->instruction_set];
  if (gn_has_pivots_by_pointers(job)) return NULL; /* a pack needs them evenly spaced */
  double elements = 0;
  for (gn_role role = GN_A; role <= GN_C; role++)
    if (gn_region_used(job->task, role))
      elements += (double)job->task.of[role].rows * (double)job->task.of[role].columns;
  return elements <= (job->count < GN_FEW_MATRICES ? CACHED_ELEMENTS : MOST_PACKED_ELEMENTS)
             ? packs[job->element][started_runtime()->instruction_set]
             : NULL;
}

gn_index gn_items_per_team(gn_index count, gn_index most) {
  const int threads = started_runtime()->host_threads;
  return gn_index_max(gn_index_min(threads == 1 ? count : count / threads / TEAMS_PER_THREAD, most), 1);
}
