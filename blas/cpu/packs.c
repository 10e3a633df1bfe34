/* Small matrices on a CPU: every lane of a vector works on a matrix of its own. */
#include "blas/cpu/packing.h"
// The above chooses the numbers that the algorithms work on.
#include <granum/kernel.h>
#include <stdlib.h>

#include "blas/cpu/cpu.h"
#include "blas/cpu/tiny.h"
#include "runtime/errors.h"

enum {
  NEAR_BYTES = 8 << 10,    /* small packs move several at once, within the first cache */
  GROUP_BYTES = 768 << 10, /* and interleaved ones within the second */
  INTERLEAVED_RUN_BYTES = 1024,
  VECTORS_PER_TEAM = 1 << 15,
  FEW_STREAMS = 12,
  SOME_STREAMS = 128,
  PREFETCHED_STREAMS = 256, /* tiny packs ask for what comes next */
  CLASHING_BYTES = 2048     /* streams that are a multiple of this apart share two sets of the first cache, or one */
};

typedef struct pack_plan {
  const gn_blas_job *job;
  pack_worker *work_on;
  packing of[GN_C + 1];
  bool is_direct;    /* the batch is interleaved, and is worked on where it lies */
  int group;         /* how many matrices move at once */
  gn_index per_team; /* a whole number of groups */
} pack_plan;

static void work_on_any_packs(const pack_series *packs) {
  for (pack_series left = *packs; left.first < left.end; drop_first_pack(&left)) {
    left.task.of[GN_PIVOTS] = pivots_of(&left);
    const gn_real statuses = perform(gn_known_crew((gn_crew){0}), left.task);
    if (left.job->results) store_statuses(&left, statuses);
  }
}

static __attribute__((noinline)) void run_matrices(const pack_plan *plan, gn_index first, gn_index end,
                                                   gn_real *scratch) {
  pack_series packs = {plan->job, plan->job->task, {VECTOR_BYTES, VECTOR_BYTES, VECTOR_BYTES}, first, 0};
  gn_matrix *const of = packs.task.of;
  if (plan->is_direct) {
    packs.end = end - (end - first) % gn_lanes;
    for (int role = GN_A; role <= GN_C; role++) of[role].data += first * ELEMENT_BYTES;
    plan->work_on(&packs);
    packs.first = packs.end;
  }
  if (packs.first == end) return;

  for (int role = GN_A; role <= GN_C; role++) {
    of[role] = packed_matrix(&plan->of[role], scratch);
    packs.steps[role] = (gn_index)plan->of[role].vectors * VECTOR_BYTES;
    scratch += (gn_index)plan->of[role].vectors * (plan->group / gn_lanes);
  }
  for (; packs.first < end; packs.first += plan->group) {
    const int count = (int)gn_index_min(plan->group, end - packs.first);
    packs.end = packs.first + count;
    for (int role = GN_A; role <= GN_C; role++)
      if (plan->of[role].is_read) load_packs(&plan->of[role], packs.first, count, (gn_real *)of[role].data);
    plan->work_on(&packs);
    store_packs(&plan->of[GN_C], packs.first, count, (gn_real *)of[GN_C].data);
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
  return plan->of[GN_C].lines.across % CLASHING_BYTES != 0 &&
         (streams <= (plan->work_on == work_on_any_packs ? SOME_STREAMS : PREFETCHED_STREAMS) ||
          streams * plan->job->count * ELEMENT_BYTES <= CACHED_BYTES);
}

gn_status GN_FOR_THIS_BUILD(gn_run_packs)(const gn_blas_job *job, int threads, gn_stream stream) {
  pack_worker *const tiny = find_tiny_worker(&job->task);
  pack_plan plan = {
      .job = job, .work_on = tiny ? tiny : work_on_any_packs, .is_direct = !GN_BLAS_IS_COMPLEX && !job->overwrites_a};
  gn_index vectors = 0, run_room = 0, packs = 1;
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
      gn_index_max(NEAR_BYTES / VECTOR_BYTES / vectors, gn_index_min(packs, GROUP_BYTES / VECTOR_BYTES / vectors)),
      threads);
  plan.group = (int)packs * gn_lanes;
  plan.per_team =
      plan.group * gn_items_per_team(gn_divide_up(job->count, plan.group), VECTORS_PER_TEAM / vectors / packs, threads);

  if (plan.is_direct && job->count % gn_lanes == 0) vectors = 0; /* no matrix is left over to pack */

  run *const runs = run_room ? malloc((size_t)run_room * sizeof *runs) : NULL, *next = runs;
  if (run_room && !runs) return gn_fail(GN_ERROR_MEMORY, "out of host memory");
  for (packing *how = plan.of; how <= &plan.of[GN_C] && runs; how++) {
    if (!most_runs(how)) continue;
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
