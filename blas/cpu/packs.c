/* Small matrices on a CPU: every lane of a vector works on a matrix of its own. */
#include "blas/cpu/packing.h"
// The above chooses the numbers that the algorithms work on.
#include <granum/kernel.h>
#include <stdlib.h>

#include "blas/cpu/cpu.h"
#include "runtime/errors.h"

enum {
  NEAR_BYTES = 8 << 10,    /* small packs move several at once, within the first cache */
  GROUP_BYTES = 768 << 10, /* and interleaved ones within the second */
  INTERLEAVED_RUN_BYTES = 1024,
  VECTORS_PER_TEAM = 1 << 15,
  FEW_STREAMS = 12,
  SOME_STREAMS = 128,
  CACHE_WAY_BYTES = 4096
};

typedef struct pack_plan {
  const gn_blas_job *job;
  packing of[GN_C + 1];
  bool is_direct;    /* the batch is interleaved, and is worked on where it lies */
  int group;         /* how many matrices move at once */
  gn_index per_team; /* a whole number of groups */
} pack_plan;

typedef struct aligned_vector {
  _Alignas(VECTOR_BYTES) char bytes[VECTOR_BYTES];
} aligned_vector;

typedef int lane_ints __attribute__((vector_size(GN_BLAS_LANES * sizeof(int)), aligned(sizeof(int))));

GN_INLINE void store_statuses(const gn_blas_job *job, gn_index first, int count, gn_real statuses) {
  const lane_ints ints = __builtin_convertvector(statuses, lane_ints);
  if (count == gn_lanes && job->results_stride == sizeof(int))
    ((lane_ints *)((int *)job->results + first))[0] = ints;
  else
    for (int lane = 0; lane < count; lane++) *(int *)(job->results + (first + lane) * job->results_stride) = ints[lane];
}

/* The `count` matrices from `first` on. `pattern` has the first pack's operands, and the next are `steps` further. */
static __attribute__((noinline)) void work_on_packs(const gn_blas_job *job, const gn_task *pattern,
                                                    const gn_index *steps, gn_index first, gn_index count) {
  gn_task task = *pattern;
  task.of[GN_PIVOTS].across = job->batches[GN_PIVOTS].stride;
  for (const gn_index end = first + count; first < end; first += gn_lanes) {
    const int lanes = (int)gn_index_min(gn_lanes, end - first);
    task.of[GN_PIVOTS].data = pattern->of[GN_PIVOTS].data + first * task.of[GN_PIVOTS].across;
    task.of[GN_PIVOTS].columns = lanes;
    const gn_real statuses = perform(gn_known_crew((gn_crew){0}), task);
    if (job->results) store_statuses(job, first, lanes, statuses);
    task.of[GN_A].data += steps[GN_A];
    task.of[GN_B].data += steps[GN_B];
    task.of[GN_C].data += steps[GN_C];
  }
}

static __attribute__((noinline)) void run_matrices(const pack_plan *plan, gn_index first, gn_index end,
                                                   gn_real *scratch) {
  const gn_blas_job *job = plan->job;
  gn_task task = job->task;
  gn_index steps[] = {VECTOR_BYTES, VECTOR_BYTES, VECTOR_BYTES};
  if (plan->is_direct) {
    const gn_index count = (end - first) / gn_lanes * gn_lanes;
    for (int role = GN_A; role <= GN_C; role++) task.of[role].data += first * ELEMENT_BYTES;
    work_on_packs(job, &task, steps, first, count);
    first += count;
  }

  for (int role = GN_A; role <= GN_C; role++) {
    task.of[role] = packed_matrix(&plan->of[role], scratch);
    steps[role] = (gn_index)plan->of[role].vectors * VECTOR_BYTES;
    scratch += (gn_index)plan->of[role].vectors * (plan->group / gn_lanes);
  }
  for (; first < end; first += plan->group) {
    const int count = (int)gn_index_min(plan->group, end - first);
    for (int role = GN_A; role <= GN_C; role++)
      if (plan->of[role].is_read) load_packs(&plan->of[role], first, count, (gn_real *)task.of[role].data);
    work_on_packs(job, &task, steps, first, count);
    store_packs(&plan->of[GN_C], first, count, (gn_real *)task.of[GN_C].data);
  }
}

static GN_TEAM_KERNEL(gn_blas_packs, team, host_only(), value(const pack_plan *, plan), value(gn_index, vectors)) {
  const gn_index first = team.league_rank * plan->per_team;
  run_matrices(plan, first, gn_index_min(first + plan->per_team, plan->job->count),
               (gn_real *)gn_team_scratch(team, aligned_vector, vectors));
}

/* Each element of an interleaved batch is a stream. The processor follows only some through memory, and only a few if
 * they all fall in the same sets of its cache. */
static bool suits_the_cache(const pack_plan *plan) {
  gn_index streams = 0;
  for (const packing *how = plan->of; how <= &plan->of[GN_C]; how++) streams += how->lines.rows * how->lines.columns;
  if (streams <= FEW_STREAMS) return true;
  return plan->of[GN_C].lines.across % CACHE_WAY_BYTES != 0 &&
         (streams <= SOME_STREAMS || streams * plan->job->count * ELEMENT_BYTES <= CACHED_BYTES);
}

gn_status GN_FOR_THIS_BUILD(gn_run_packs)(const gn_blas_job *job, gn_stream stream) {
  pack_plan plan = {.job = job, .is_direct = !GN_BLAS_IS_COMPLEX && !job->overwrites_a};
  gn_index vectors = 0, run_room = 1, packs = 1;
  for (gn_role role = GN_A; role <= GN_C; role++) {
    packing *how = &plan.of[role];
    *how = plan_packing(job, role);
    vectors += how->vectors;
    run_room += most_runs(how);
    plan.is_direct &= how->is_interleaved || !how->region;
    if (how->is_interleaved) packs = INTERLEAVED_RUN_BYTES / VECTOR_BYTES;
  }
  plan.is_direct = plan.is_direct && suits_the_cache(&plan);
  packs = gn_items_per_team(
      gn_divide_up(job->count, gn_lanes),
      gn_index_max(NEAR_BYTES / VECTOR_BYTES / vectors, gn_index_min(packs, GROUP_BYTES / VECTOR_BYTES / vectors)));
  plan.group = (int)packs * gn_lanes;
  plan.per_team =
      plan.group * gn_items_per_team(gn_divide_up(job->count, plan.group), VECTORS_PER_TEAM / vectors / packs);

  run *const runs = malloc((size_t)run_room * sizeof *runs), *next = runs;
  if (!runs) return gn_fail(GN_ERROR_MEMORY, "out of host memory");
  for (packing *how = plan.of; how <= &plan.of[GN_C]; how++) {
    if (!how->region || (how->lines.across != ELEMENT_BYTES && how->lines.columns > 1)) continue;
    how->runs = next;
    next += how->run_count = list_runs(how, next);
  }
  const gn_status status =
      gn_blas_packs(gn_teams(gn_divide_up(job->count, plan.per_team), .team_size = 1,
                             .scratch_bytes = (size_t)(vectors * packs) * VECTOR_BYTES, .stream = stream),
                    &plan, vectors * packs);
  free(runs);
  return status;
}
