/* The kernel for matrices: a team brings a block of several of them into scratch, its crews work on one each, and it
 * writes the results back. Operands that the plan does not stage are used where they are. */
#include "blas/kernels/plan.h"

#ifdef GN_DEVICE
/* Helpers read these clauses by their own names. Through parameters, the compiler would first unroll all that they
 * might need, which takes it twenty times as long. */
extern const int gn_fixed_operation, gn_fixed_traits, gn_fixed_rows, gn_fixed_columns, gn_fixed_depth,
    gn_fixed_crew_size, gn_fixed_tile_rows, gn_fixed_tile_columns;
#define KNOWN_OPERATION(task) gn_fixed_operation
#define GN_KNOWN_DEPTH (gn_fixed_traits & GN_SPLITS_DEPTH || gn_fixed_depth > 64 ? 0 : gn_fixed_depth)
#define GN_MAX_TILE (gn_fixed_tile_rows > gn_fixed_tile_columns ? gn_fixed_tile_rows : gn_fixed_tile_columns)
#endif

#include <granum/kernel.h>

#include "blas/kernels/kernels.h"
#include "blas/kernels/staging.h"

#ifdef GN_DEVICE
#include "blas/kernels/lu_in_registers.h"
#else
/* A CPU has kernels of its own for speed, so this one is compiled only once, and with no plan but its crews'. */
static __attribute__((noinline)) gn_real perform_once_compiled(gn_crew crew, const gn_task *task) {
  crew.tile_rows = crew.tile_columns = GN_MAX_TILE;
  return perform(crew, *task);
}
#endif

/* Takes one dimension's block from a team's number, and returns its length. */
GN_INLINE gn_index cut(bool splits, int size, gn_index whole, gn_index *number, gn_index *start) {
  if (!splits) return size ? size : whole;
  const gn_index count = gn_divide_up(whole, size);
  *start = *number % count * size;
  *number /= count;
  return gn_index_min(size, whole - *start);
}

GN_INLINE share share_of(gn_team team, const gn_blas_job *job, gn_team_plan plan, gn_role role, gn_index row,
                         gn_index column, gn_index rows, gn_index columns) {
  share of = {job->task.of[role], job->batches[role], plan.forms[role], gn_staging_of(plan, role, sizeof(gn_number)),
              NULL};
  of = pinned(of);
  of.first = gn_submatrix(of.first, row, column, rows, columns);
  if (of.form & GN_STAGED)
    of.scratch = (gn_element_type *)gn_team_scratch(team, widest_move, gn_scratch_moves(plan, role, sizeof(gn_number)));
  return of;
}

GN_INLINE void work_on(gn_team team, const gn_blas_job *job, gn_team_plan plan, gn_task task, const share *shares,
                       members own, unsigned rank) {
  const unsigned crews = (unsigned)plan.crews, size = (unsigned)plan.crew_size;
  const bool are_neighbours = plan.traits & GN_IN_REGISTERS;
  gn_crew crew = {team,
                  GN_THREADS_AND_LANES,
                  (int)(are_neighbours ? rank % size : rank / crews % size),
                  plan.crew_size,
                  size == 1 && !are_neighbours,
                  false,
                  plan.tile_rows,
                  plan.tile_columns};
  const gn_batch pivots = {job->batches[GN_PIVOTS].stride,
                           plan.traits & GN_PIVOTS_BY_POINTERS ? job->batches[GN_PIVOTS].pointers : NULL};
#pragma GCC unroll 1
  for (int round = 0; round < plan.rounds; round++) {
    const int wanted = round * plan.crews + (int)(are_neighbours ? rank / size : rank % crews),
              member = wanted < own.count ? wanted : 0;
    crew.is_idle = wanted >= own.count || (plan.lanes > plan.crews * plan.crew_size && rank >= crews * size);
    const bool is_needed_at_barriers =
        size > 1 && (plan.operation == GN_FACTOR_LU || plan.operation == GN_FACTOR_CHOLESKY);
    if (crew.is_idle && !is_needed_at_barriers && !are_neighbours) continue;
#pragma GCC unroll 3
    for (int role = GN_A; role <= GN_C; role++) task.of[role] = matrix_of(shares[role], own, member);
    task.of[GN_PIVOTS].data = gn_member_of(pivots, job->task.of[GN_PIVOTS].data, own.first + member);
    task.of[GN_PIVOTS].columns = 1;
#ifdef GN_DEVICE
    const gn_real status = gn_fixed_traits & GN_IN_REGISTERS ? factor_lu_in_registers(crew, task) : perform(crew, task);
#else
    const gn_real status = perform_once_compiled(crew, &task);
#endif
    const bool has_status =
        plan.operation == GN_FACTOR_LU || plan.operation == GN_FACTOR_CHOLESKY || plan.operation == GN_INVERT_LU;
    if (has_status && gn_leads(crew) && task.first_column == 0)
      *(int *)(job->results + (own.first + member) * job->results_stride) = (int)status;
  }
}

GN_INLINE void run_team(gn_team team, const gn_blas_job *job, gn_team_plan plan) {
  gn_task task = job->task;
  task.operation = (gn_operation)plan.operation;
  task.is_upper = plan.traits & GN_IS_UPPER;
  task.is_unit = plan.traits & GN_IS_UNIT;
  task.is_transposed = plan.traits & GN_IS_TRANSPOSED;
  gn_task shape = task; /* for the regions, which then are constants */
  shape.alpha = !(plan.traits & GN_NO_ALPHA);
  shape.beta = !(plan.traits & GN_NO_BETA);
  if (plan.traits & GN_NO_ALPHA) task.alpha = 0;
  if (plan.traits & GN_NO_BETA) task.beta = 0;

  gn_index number = team.league_rank, row = 0, column = 0;
  const gn_index columns = cut(plan.traits & GN_SPLITS_COLUMNS, plan.columns, task.of[GN_C].columns, &number, &column);
  const gn_index rows = cut(plan.traits & GN_SPLITS_ROWS, plan.rows, task.of[GN_C].rows, &number, &row);
  task.first_column = (int)column;
  const int capacity = plan.crews * plan.rounds;
  const members own = {number * capacity,
                       capacity == 1 ? 1 : (int)gn_index_min(capacity, job->count - number * capacity)};

  const bool is_product = plan.operation == GN_MULTIPLY, is_sum = plan.operation == GN_ADD,
             splits_depth = plan.traits & GN_SPLITS_DEPTH;
  const gn_index whole_depth = task.of[GN_A].columns, depth = plan.depth ? plan.depth : whole_depth;
  share shares[] = {share_of(team, job, plan, GN_A, row, is_sum ? column : 0, rows,
                             is_sum       ? columns
                             : is_product ? depth
                                          : rows),
                    share_of(team, job, plan, GN_B, is_sum ? row : 0, column, is_product ? depth : rows, columns),
                    share_of(team, job, plan, GN_C, row, column, rows, columns)};
  const unsigned rank = (unsigned)(team.team_rank * team.vector_length + gn_lane_rank(team));
  const bool stages = (plan.forms[GN_A] | plan.forms[GN_B] | plan.forms[GN_C]) & GN_STAGED;

  move(shares[GN_C], own, gn_region_read(shape, GN_C), true, rank, plan);
  const gn_index end = splits_depth ? whole_depth : 1;
#pragma GCC unroll 1
  for (gn_index done = 0; done < end; done += depth) {
    if (splits_depth) shares[GN_A].first.columns = shares[GN_B].first.rows = gn_index_min(depth, whole_depth - done);
    move(shares[GN_A], own, gn_region_read(shape, GN_A), true, rank, plan);
    move(shares[GN_B], own, gn_region_read(shape, GN_B), true, rank, plan);
    gn_scratch_await();
    if (stages) gn_team_barrier(team);
    work_on(team, job, plan, task, shares, own, rank);
    if (splits_depth || plan.forms[GN_C] & GN_STAGED) gn_team_barrier(team);
    if (!splits_depth) break;
    shares[GN_A].first.data += depth * shares[GN_A].first.across;
    shares[GN_B].first.data += depth * shares[GN_B].first.down;
    task.beta = 1;
  }
  move(shares[GN_C], own, gn_region_written(shape, GN_C), false, rank, plan);
}

static GN_TEAM_KERNEL(gn_blas, team, value(gn_blas_job, job), fixed(int, operation), fixed(int, traits),
                      fixed(int, form_a), fixed(int, form_b), fixed(int, form_c), fixed(int, rows), fixed(int, columns),
                      fixed(int, depth), fixed(int, crews), fixed(int, crew_size), fixed(int, rounds),
                      fixed(int, tile_rows), fixed(int, tile_columns)) {
#ifdef GN_DEVICE
  const int possible = ~0;
#else
  const int possible = GN_BY_POINTERS | GN_CONJUGATED;
#endif
  run_team(team, &job,
           (gn_team_plan){operation,
                          traits,
                          {form_a & possible, form_b & possible, form_c & possible},
                          rows,
                          columns,
                          depth,
                          crews,
                          crew_size,
                          rounds,
                          tile_rows,
                          tile_columns,
                          0,
                          team.team_size * team.vector_length,
                          0});
}

gn_status GN_TYPED(gn_run_teams)(const gn_blas_job *job, const gn_team_plan *plan, gn_stream stream) {
  const gn_matrix c = job->task.of[GN_C];
  gn_index league = gn_divide_up(job->count, (gn_index)plan->crews * plan->rounds);
  if (plan->traits & GN_SPLITS_ROWS) league *= gn_divide_up(c.rows, plan->rows);
  if (plan->traits & GN_SPLITS_COLUMNS) league *= gn_divide_up(c.columns, plan->columns);
  size_t bytes = 0;
  for (gn_role role = GN_A; role <= GN_C; role++)
    bytes += (size_t)gn_scratch_moves(*plan, role, sizeof(gn_number)) * GN_WIDEST_MOVE;
  const gn_team_policy teams =
      gn_teams(league, .team_size = plan->lanes / plan->vector_length, .vector_length = plan->vector_length,
               .scratch_bytes = bytes, .resident_teams = plan->resident_teams, .stream = stream);
  return gn_blas(teams, *job, plan->operation, plan->traits, plan->forms[GN_A], plan->forms[GN_B], plan->forms[GN_C],
                 plan->rows, plan->columns, plan->depth, plan->crews, plan->crew_size, plan->rounds, plan->tile_rows,
                 plan->tile_columns);
}
