/* The plans that need no tuning: a CPU's, and those that a handle asks for. */
#include <granum/policy.h>

#include "blas/kernels/planner.h"
#include "runtime/streams.h"

enum { CPU_BLOCK = 64, CPU_ELEMENTS_PER_TEAM = 2048, SERIAL_THREADS = 128, TEAM_THREADS = 32, TEAM_VECTOR_SIDE = 8 };

static gn_team_plan describe(const gn_blas_job *job) {
  const gn_task *task = &job->task;
  const bool has_triangle = task->operation == GN_MULTIPLY_TRIANGLE || task->operation == GN_SOLVE_TRIANGLE;
  gn_team_plan plan = {.operation = (int)task->operation,
                       .crews = 1,
                       .crew_size = 1,
                       .rounds = 1,
                       .tile_rows = 2,
                       .tile_columns = 2,
                       .vector_length = 1};
  plan.traits = (has_triangle && task->is_upper ? GN_IS_UPPER : 0) | (task->is_unit ? GN_IS_UNIT : 0) |
                (task->operation == GN_SOLVE_LU && task->is_transposed ? GN_IS_TRANSPOSED : 0) |
                (task->alpha == 0 ? GN_NO_ALPHA : 0) | (task->beta == 0 ? GN_NO_BETA : 0) |
                (gn_has_pivots_by_pointers(job) ? GN_PIVOTS_BY_POINTERS : 0);
  for (gn_role role = GN_A; role <= GN_C; role++)
    if (gn_region_used(*task, role))
      plan.forms[role] =
          (job->batches[role].pointers ? GN_BY_POINTERS : 0) | (task->of[role].is_conjugated ? GN_CONJUGATED : 0);
  return plan;
}

static void plan_for_cpu(planner *p) {
  const gn_matrix c = p->job->task.of[GN_C];
  split_output(p, CPU_BLOCK, CPU_BLOCK);
  p->plan.rounds = (int)gn_index_max(CPU_ELEMENTS_PER_TEAM / c.rows / c.columns, 1);
}

static void plan_as_asked(planner *p, const gn_blas_settings *settings) {
  const bool is_serial = settings->algorithm == GN_BLAS_SERIAL;
  const int threads = settings->team_size > 0               ? settings->team_size
                      : !p->limits                          ? 1
                      : is_serial                           ? SERIAL_THREADS
                      : settings->algorithm == GN_BLAS_TEAM ? TEAM_THREADS
                                                            : TEAM_VECTOR_SIDE;
  *(is_serial ? &p->plan.crews : &p->plan.crew_size) = threads;
  if (settings->algorithm != GN_BLAS_TEAM_VECTOR || !p->limits) return;
  const int most = lesser(settings->vector_length > 0 ? settings->vector_length : TEAM_VECTOR_SIDE,
                          lesser(p->limits->warp_size, GN_MAX_TEAM_SIZE / threads));
  p->plan.vector_length = power_of_two_from(most + 1) / 2;
  p->plan.crew_size *= p->plan.vector_length;
}

gn_team_plan gn_plan_teams(const gn_blas_job *job, const gn_blas_settings *settings, gn_stream stream) {
  planner p = {job, stream->gpu ? &stream->gpu->limits : NULL, (int)gn_element_bytes(job->element), false,
               describe(job)};
  if (settings->algorithm != GN_BLAS_AUTOMATIC)
    plan_as_asked(&p, settings);
  else if (stream->gpu)
    gn_plan_for_gpu(&p);
  else
    plan_for_cpu(&p);
  const int working = p.plan.crews * p.plan.crew_size,
            warp = stream->gpu && settings->algorithm == GN_BLAS_AUTOMATIC ? p.limits->warp_size : 1;
  p.plan.lanes = divide_up(working, warp) * warp;
  return p.plan;
}
