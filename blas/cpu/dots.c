/* Many real inner products on a CPU: those of a batch, its lengths, or the rows of a matrix with one vector. */
#include "blas/cpu/simd.h"
// The above chooses the vector.
#include <float.h>
#include <granum/kernel.h>

#include "blas/cpu/cpu.h"

enum { BLOCK_VECTORS = 64, BYTES_AHEAD = 4 << 10, TEAM_ELEMENTS = 1 << 16 };

/* Lane n of the result is the total of the nth vector. Each round halves their number. */
GN_INLINE gn_real totals_of(gn_real *vectors) {
  FOR_ALL(round, 0, __builtin_ctz(gn_lanes)) {
    const int size = 1 << round;
    FOR_ALL(v, 0, gn_lanes >> (round + 1)) {
      const gn_real one = vectors[v + v], other = vectors[v + v + 1];
      vectors[v] = pick_lanes(one, other, even_blocks(size)) + pick_lanes(one, other, even_blocks(size) + size);
    }
  }
  return vectors[0];
}

/* For rows with no gaps. A vector that they do not fill repeats the last. */
GN_INLINE void sum_along_rows(const gn_matrix *x, const gn_matrix *y, gn_index rows_ahead, gn_real *totals) {
  for (gn_index first = 0; first < x->rows; first += gn_lanes) {
    const gn_index last = x->rows - 1 - first;
    /* Later rows are asked for in the order of their addresses, as if they had no gaps between them. */
    const gn_real *const later_left = (gn_real *)gn_address_of(*x, first + rows_ahead, 0), *const later_right =
                                                                                               (gn_real *)gn_address_of(
                                                                                                   *y,
                                                                                                   first + rows_ahead,
                                                                                                   0);
    gn_real sums[gn_lanes];
    FOR_LANES(lane) sums[lane] = gn_splat(0);
    for (gn_index k = 0; k < x->columns; k += gn_lanes) {
      const lane_mask mask = first_lanes(gn_index_min(x->columns - k, gn_lanes));
      const char *left = gn_address_of(*x, first, k), *right = gn_address_of(*y, first, k);
      FOR_LANES(lane) {
        sums[lane] += load_lanes(left, mask) * load_lanes(right, mask);
        __builtin_prefetch(later_left + k + lane, 0, 2);
        __builtin_prefetch(later_right + (y->down ? k + lane : 0), 0, 2);
        if (lane >= last) continue;
        STEP(left, x->down);
        STEP(right, y->down);
      }
    }
    *totals++ = totals_of(sums);
  }
}

/* For columns with no gaps, which are read in runs as long as the block. */
GN_INLINE void sum_down_columns(const gn_matrix *x, const gn_matrix *y, gn_real *totals) {
  const gn_index whole = x->rows / gn_lanes;
  const lane_mask rest = first_lanes(x->rows % gn_lanes);
  for (gn_index v = 0; v * gn_lanes < x->rows; v++) totals[v] = gn_splat(0);
  for (gn_index k = 0; k < x->columns; k++) {
    const gn_real *const left = (gn_real *)gn_address_of(*x, 0, k), *const right = (gn_real *)gn_address_of(*y, 0, k);
    const bool is_last = k == x->columns - 1;
    const char *const later_left = gn_address_of(*x, is_last ? x->rows : 0, is_last ? 0 : k + 1),
                      *const later_right = gn_address_of(*y, is_last ? x->rows : 0, is_last ? 0 : k + 1);
    for (gn_index v = 0; v < whole; v++) {
      __builtin_prefetch((const gn_real *)later_left + v, 0, 2);
      __builtin_prefetch((const gn_real *)later_right + v, 0, 2);
      totals[v] += left[v] * right[v];
    }
    if (rest) totals[whole] += load_lanes(left + whole, rest) * load_lanes(right + whole, rest);
  }
}

/* c = alpha (x y summed along their rows) + beta c, for each of several members of a batch. */
typedef struct dot_plan {
  gn_matrix of[GN_C + 1];
  gn_batch batches[GN_C + 1];
  gn_index members, per_team, block_rows, blocks, rows_ahead;
  gn_scalar alpha, beta;
  bool takes_roots;
} dot_plan;

static void take_roots(const gn_matrix *x, gn_real *squares) {
  for (gn_index first = 0; first < x->rows; first += gn_lanes, squares++) {
    const gn_real found = *squares, least = gn_splat(GN_LEAST_SQUARES), most = gn_splat(GN_MOST_SQUARES);
    *squares = gn_root(found);
    if (!is_greater_in_any_lane(least, found) && !is_greater_in_any_lane(found, most)) continue;
    for (int lane = 0; lane < gn_lanes && first + lane < x->rows; lane++)
      if (found[lane] < GN_LEAST_SQUARES || found[lane] > GN_MOST_SQUARES)
        (*squares)[lane] =
            (gn_scalar)GN_TYPED(gn_length_of)(gn_transposed(gn_submatrix(*x, first + lane, 0, 1, x->columns)));
  }
}

GN_INLINE void store_totals(const dot_plan *plan, const gn_real *totals, gn_matrix c) {
  const gn_scalar alpha = plan->alpha, beta = plan->beta;
  gn_index i = 0;
  for (; c.down == sizeof(gn_scalar) && i + gn_lanes <= c.rows; i += gn_lanes) {
    gn_real *const results = (gn_real *)gn_address_of(c, i, 0), sums = alpha * totals[i / gn_lanes];
    if (beta != 0) sums += beta * *results;
    *results = sums;
  }
  for (; i < c.rows; i++) {
    gn_scalar *const result = (gn_scalar *)gn_address_of(c, i, 0), sum = alpha * ((const gn_scalar *)totals)[i];
    *result = beta != 0 ? sum + beta * *result : sum;
  }
}

static __attribute__((noinline)) void sum_block(const dot_plan *plan, gn_index team) {
  const gn_index begin = team / plan->blocks * plan->per_team, row = team % plan->blocks * plan->block_rows;
  gn_real totals[BLOCK_VECTORS];
  gn_matrix of[GN_C + 1];
  FOR_ALL(role, GN_A, GN_C + 1) {
    of[role] = plan->of[role];
    of[role].rows = gn_index_min(plan->block_rows, plan->of[GN_C].rows - row);
  }
  for (gn_index member = begin; member < gn_index_min(begin + plan->per_team, plan->members); member++) {
    FOR_ALL(role, GN_A, GN_C + 1)
      of[role].data = gn_member_of(plan->batches[role], gn_address_of(plan->of[role], row, 0), member);
    if (of[GN_A].across == sizeof(gn_scalar) && of[GN_B].across == sizeof(gn_scalar))
      sum_along_rows(&of[GN_A], &of[GN_B], plan->rows_ahead, totals);
    else
      sum_down_columns(&of[GN_A], &of[GN_B], totals);
    if (plan->takes_roots) take_roots(&of[GN_A], totals);
    store_totals(plan, totals, of[GN_C]);
  }
}

static GN_TEAM_KERNEL(gn_blas_dots, team, host_only(), value(const dot_plan *, plan)) {
  sum_block(plan, team.league_rank);
}

/* A batch of vectors, as the rows of one matrix. */
static gn_matrix as_rows(const gn_blas_job *job, gn_role role) {
  const gn_matrix vector = job->task.of[role];
  return (gn_matrix){vector.data, job->count, vector.rows, job->batches[role].stride, vector.down, false};
}

static dot_plan pose(const gn_blas_job *job) {
  const gn_task *task = &job->task;
  const gn_matrix a = task->of[GN_A], b = gn_transposed(task->of[GN_B]);
  const bool measures = task->operation == GN_MEASURE;
  if (task->operation != GN_MULTIPLY)
    return (dot_plan){.of = {as_rows(job, GN_A),
                             as_rows(job, measures ? GN_A : GN_B),
                             {job->results, job->count, 1, job->results_stride, 0, false}},
                      .members = 1,
                      .alpha = 1,
                      .takes_roots = measures};
  return (dot_plan){.of = {b, {a.data, b.rows, b.columns, 0, a.across, false}, gn_transposed(task->of[GN_C])},
                    .batches = {job->batches[GN_B], job->batches[GN_A], job->batches[GN_C]},
                    .members = job->count,
                    .alpha = (gn_scalar)task->alpha,
                    .beta = (gn_scalar)task->beta};
}

gn_status GN_FOR_THIS_BUILD(gn_take_dots)(const gn_blas_job *job, int threads, gn_stream stream) {
  dot_plan plan = pose(job);
  const gn_matrix x = plan.of[GN_A];
  const gn_index vectors = gn_divide_up(x.rows, gn_lanes);
  plan.block_rows = gn_lanes * gn_items_per_team(vectors * plan.members, gn_index_min(vectors, BLOCK_VECTORS), threads);
  plan.rows_ahead = gn_divide_up(BYTES_AHEAD / VECTOR_BYTES, x.columns) * gn_lanes;
  plan.blocks = gn_divide_up(x.rows, plan.block_rows);
  plan.per_team = gn_items_per_team(plan.members, TEAM_ELEMENTS / x.columns / plan.block_rows, threads);
  return gn_blas_dots(
      gn_teams(gn_divide_up(plan.members, plan.per_team) * plan.blocks, .team_size = 1, .stream = stream), &plan);
}
