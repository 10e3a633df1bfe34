/* Small matrices on a CPU: every lane of a vector works on a matrix of its own. */
#include "blas/cpu/packing.h"
// The above chooses the numbers that the algorithms work on.
#include <granum/kernel.h>
#include <stdlib.h>

#include "blas/cpu/cpu.h"
#include "runtime/errors.h"

enum { MOST_DIRECT_VECTORS = 256, GROUP_BYTES = 768 << 10, INTERLEAVED_RUN_BYTES = 1024, VECTORS_PER_TEAM = 1 << 15 };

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

GN_INLINE void work_on_pack(const gn_blas_job *job, gn_task *task, gn_index first, int count) {
  const gn_batch pivots = job->batches[GN_PIVOTS];
  task->of[GN_PIVOTS].data = gn_member_of(pivots, job->task.of[GN_PIVOTS].data, first);
  task->of[GN_PIVOTS].columns = count;
  task->of[GN_PIVOTS].across = pivots.stride;
  const gn_real status = perform(gn_known_crew((gn_crew){0}), *task);
  for (int lane = 0; lane < count && job->results; lane++)
    *(int *)(job->results + (first + lane) * job->results_stride) = (int)status[lane];
}

static __attribute__((noinline)) void run_matrices(const pack_plan *plan, gn_index begin, gn_index end,
                                                   gn_real *scratch) {
  const gn_blas_job *job = plan->job;
  gn_task task = job->task;
  gn_real *packs[GN_C + 1];
  for (int role = GN_A; role <= GN_C; role++) {
    packs[role] = scratch;
    scratch += (gn_index)plan->of[role].vectors * (plan->group / gn_lanes);
  }
  for (gn_index first = begin; first < end; first += plan->group) {
    const int count = (int)gn_index_min(plan->group, end - first);
    const bool is_direct = plan->is_direct && count == plan->group;
    for (int role = GN_A; role <= GN_C && !is_direct; role++)
      if (plan->of[role].is_read) load_packs(&plan->of[role], first, count, packs[role]);
    for (int done = 0; done < count; done += gn_lanes) {
      for (int role = GN_A; role <= GN_C; role++) {
        const packing *how = &plan->of[role];
        if (is_direct)
          task.of[role].data = job->task.of[role].data + (first + done) * ELEMENT_BYTES;
        else if (how->region)
          task.of[role] = packed_matrix(how, packs[role] + (gn_index)(done / gn_lanes) * how->vectors);
      }
      work_on_pack(job, &task, first + done, (int)gn_index_min(gn_lanes, count - done));
    }
    if (!is_direct) store_packs(&plan->of[GN_C], first, count, packs[GN_C]);
  }
}

static GN_TEAM_KERNEL(gn_blas_packs, team, host_only(), value(const pack_plan *, plan), value(gn_index, vectors)) {
  const gn_index first = team.league_rank * plan->per_team;
  run_matrices(plan, first, gn_index_min(first + plan->per_team, plan->job->count),
               (gn_real *)gn_team_scratch(team, aligned_vector, vectors));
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
  plan.is_direct &= vectors <= MOST_DIRECT_VECTORS;
  packs = plan.is_direct ? 1
                         : gn_items_per_team(gn_divide_up(job->count, gn_lanes),
                                             gn_index_min(packs, GROUP_BYTES / VECTOR_BYTES / vectors));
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
