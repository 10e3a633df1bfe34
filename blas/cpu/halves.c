/* Factors of a few large real matrices on a CPU, and solves with them. Halving each problem leaves nearly all the work
 * to products and triangles, which have vectors along one matrix's lines and share it among threads. */
#define GN_MAX_TILE 4
#include <granum/blas/algorithms.h>

#include "blas/cpu/cpu.h"
#include "blas/run.h"
#include "runtime/errors.h"

enum { NARROW = 8, CORNER = 16 }; /* the most columns of a scalar LU, and of a scalar Cholesky */

static const gn_crew alone = {.size = 1, .is_alone = true, .tile_rows = GN_MAX_TILE, .tile_columns = GN_MAX_TILE};

static gn_index first_half(gn_index whole, gn_index multiple) { return gn_divide_up(whole / 2, multiple) * multiple; }

static gn_matrix from(gn_matrix m, gn_index row, gn_index column) {
  return gn_submatrix(m, row, column, m.rows - row, m.columns - column);
}

static gn_matrix up_to(gn_matrix m, gn_index rows, gn_index columns) { return gn_submatrix(m, 0, 0, rows, columns); }

static gn_status run(gn_task task, gn_stream stream) {
  return gn_blas_run_step(&(gn_blas_job){.task = task, .count = 1, .element = GN_BLAS_ELEMENT}, stream);
}

static gn_status subtract_product(gn_matrix a, gn_matrix b, gn_matrix c, gn_stream stream) {
  return run((gn_task){GN_MULTIPLY, -1, 1, .of = {a, b, c, c}}, stream);
}

static gn_status solve(gn_matrix a, gn_matrix c, bool is_upper, bool is_unit, gn_stream stream) {
  return run((gn_task){GN_SOLVE_TRIANGLE, 1, .of = {a, c, c, c}, is_upper, is_unit}, stream);
}

/* Columns with no gaps take all their swaps a few at a time, while they are in the cache. */
static void swap_rows(gn_matrix a, gn_matrix pivots) {
  const gn_index width = gn_lies_by_columns(a) ? NARROW : a.columns;
  for (gn_index j = 0; j < a.columns; j += width)
    for (int k = 0; k < pivots.rows; k++)
      gn_swap_rows(alone, gn_submatrix(a, 0, j, a.rows, gn_index_min(width, a.columns - j)), k,
                   *gn_pivot_at(pivots, k, 0) - 1, 0);
}

static gn_status factor_lu(gn_matrix a, gn_matrix pivots, gn_stream stream) {
  if (a.columns <= NARROW) {
    gn_factor_lu(alone, (gn_task){.of = {[GN_C] = a, pivots}});
    return GN_OK;
  }
  const gn_index half = gn_index_min(first_half(gn_index_max(pivots.rows, NARROW), NARROW), a.rows);
  const gn_matrix left = up_to(a, a.rows, half), right = from(a, 0, half), top = up_to(right, half, right.columns);
  GN_TRY(factor_lu(left, up_to(pivots, half, 1), stream));
  swap_rows(right, up_to(pivots, half, 1));
  GN_TRY(solve(up_to(a, half, half), top, false, true, stream));
  if (half == a.rows) return GN_OK;
  GN_TRY(subtract_product(from(left, half, 0), top, from(a, half, half), stream));
  GN_TRY(factor_lu(from(a, half, half), from(pivots, half, 0), stream));
  swap_rows(from(left, half, 0), from(pivots, half, 0));
  for (int k = (int)half; k < pivots.rows; k++) *gn_pivot_at(pivots, k, 0) += (int)half;
  return GN_OK;
}

static gn_status subtract_from_lower(gn_matrix a, gn_matrix b, gn_matrix c, gn_stream stream) {
  if (c.rows <= CORNER) {
    gn_scalar room[CORNER][CORNER] = {0};
    const gn_matrix lines = {(char *)room, c.rows, c.rows, sizeof *room, sizeof **room, false};
    const gn_matrix change = gn_lies_by_columns(c) ? gn_transposed(lines) : lines;
    GN_TRY(subtract_product(a, b, change, stream));
    for (gn_index i = 0; i < c.rows; i++)
      for (gn_index j = 0; j <= i; j++) gn_put(c, i, j, gn_get(c, i, j) + gn_get(change, i, j));
    return GN_OK;
  }
  const gn_index half = first_half(c.rows, CORNER);
  GN_TRY(subtract_from_lower(up_to(a, half, a.columns), up_to(b, b.rows, half), up_to(c, half, half), stream));
  GN_TRY(subtract_product(from(a, half, 0), up_to(b, b.rows, half), from(up_to(c, c.rows, half), half, 0), stream));
  return subtract_from_lower(from(a, half, 0), from(b, 0, half), from(c, half, half), stream);
}

static gn_status factor_cholesky(gn_matrix a, gn_stream stream) {
  if (a.rows <= CORNER) {
    gn_factor_cholesky(alone, (gn_task){.of = {[GN_C] = a}});
    return GN_OK;
  }
  const gn_index half = first_half(a.rows, CORNER);
  const gn_matrix below = from(up_to(a, a.rows, half), half, 0);
  GN_TRY(factor_cholesky(up_to(a, half, half), stream));
  GN_TRY(solve(up_to(a, half, half), gn_transposed(below), false, false, stream));

  /* The product needs a factor whose columns have no gaps. */
  gn_blas_job factor = {.task.of = {below}, .count = 1, .element = GN_BLAS_ELEMENT};
  gn_block copy = {0};
  gn_status status = gn_lies_by_columns(a) ? GN_OK : gn_blas_repack(&factor, GN_A, false, stream, &copy);
  if (status == GN_OK)
    status = subtract_from_lower(below, gn_transposed(factor.task.of[GN_A]), from(a, half, half), stream);
  GN_TRY(gn_blas_release(status, copy));
  return factor_cholesky(from(a, half, half), stream);
}

static gn_status solve_lu(const gn_task *task, gn_stream stream) {
  const gn_matrix a = task->of[GN_A], c = task->of[GN_C];
  if (task->operation == GN_INVERT_LU)
    gn_write_permutation(alone, c, task->of[GN_PIVOTS], 0);
  else if (!task->is_transposed)
    gn_permute(alone, c, task->of[GN_PIVOTS], false);
  GN_TRY(solve(a, c, false, !task->is_transposed, stream));
  GN_TRY(solve(a, c, true, task->is_transposed, stream));
  if (task->is_transposed) gn_permute(alone, c, task->of[GN_PIVOTS], true);
  return GN_OK;
}

static gn_status perform_in_halves(const gn_task *task, gn_stream stream) {
  const gn_matrix a = task->of[GN_A], c = task->of[GN_C];
  switch (task->operation) {
    case GN_FACTOR_LU: return factor_lu(c, task->of[GN_PIVOTS], stream);
    case GN_FACTOR_CHOLESKY: return factor_cholesky(c, stream);
    case GN_SOLVE_CHOLESKY:
      GN_TRY(solve(a, c, false, false, stream));
      return solve(gn_transposed(a), c, true, false, stream);
    default: return solve_lu(task, stream);
  }
}

gn_status GN_TYPED(gn_run_in_halves)(const gn_blas_job *job, GN_UNUSED int threads, gn_stream stream) {
  for (gn_index member = 0; member < job->count; member++) {
    const gn_task task = gn_task_of_member(job, member);
    GN_TRY(perform_in_halves(&task, stream));
    if (job->results)
      *(int *)(job->results + member * job->results_stride) = (int)gn_find_bad_diagonal(
          task.of[task.operation == GN_INVERT_LU ? GN_A : GN_C], task.operation == GN_FACTOR_CHOLESKY);
  }
  return GN_OK;
}
