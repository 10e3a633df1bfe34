/* Real products on a CPU, when the rows of b and c have no gaps: vectors run along them, and nothing is copied. */
#include "blas/cpu/simd.h"
// The above chooses the vector.
#include <granum/kernel.h>

#include "blas/cpu/cpu.h"

enum {
  MOST_VECTORS = VECTOR_REGISTERS / 8, /* across a tile */
  MOST_SUMS = VECTOR_REGISTERS * 3 / 4,
  MOST_ROWS = 8,
  BLOCK = 128,           /* a team's share of a large c, and how deep it goes at once */
  GROUP_BYTES = 8 << 10, /* matrices take each tile together, so that choosing its code is paid for once */
  TEAM_BYTES = 1 << 20,
  CACHE_LINE = 64
};

typedef struct tile {
  gn_index first, end; /* of the batch */
  gn_index row, column, start, depth;
  lane_mask last_lanes;
  gn_scalar alpha, beta;
} tile;

GN_INLINE void multiply_tile(const gn_blas_job *job, const tile *at, const int rows, const int vectors) {
  const gn_matrix *of = job->task.of;
  const gn_index a_down = of[GN_A].down, a_across = of[GN_A].across, b_down = of[GN_B].down, c_down = of[GN_C].down,
                 depth = at->depth;
  const gn_batch a_batch = job->batches[GN_A], b_batch = job->batches[GN_B], c_batch = job->batches[GN_C];
  char *const first_a = gn_address_of(of[GN_A], at->row, at->start),
              *const first_b = gn_address_of(of[GN_B], at->start, at->column),
              *const first_c = gn_address_of(of[GN_C], at->row, at->column);
  const gn_scalar alpha = at->alpha, beta = at->beta;
  const lane_mask last_lanes = at->last_lanes;
#define FOR_ROWS _Pragma("GCC unroll 8") for (int r = 0; r < rows; r++)
#define FOR_VECTORS _Pragma("GCC unroll 4") for (int v = 0; v < vectors; v++)
#define LOAD(line) \
  (v < vectors - 1 ? ((const gn_real *)(line))[v] : load_lanes((const gn_real *)(line) + v, last_lanes))
  for (gn_index member = at->first, end = at->end; member < end; member++) {
    const char *a = gn_member_of(a_batch, first_a, member), *b = gn_member_of(b_batch, first_b, member);
    char *const c = gn_member_of(c_batch, first_c, member);
    gn_real sums[MOST_ROWS][MOST_VECTORS], right[MOST_VECTORS];
    FOR_ROWS FOR_VECTORS sums[r][v] = gn_splat(0);
    gn_index k = depth;
    do {
      FOR_VECTORS right[v] = LOAD(b);
      FOR_ROWS FOR_VECTORS sums[r][v] += *(const gn_scalar *)(a + r * a_down) * right[v];
      a += a_across;
      b += b_down;
    } while (--k);
    if (alpha != 1) FOR_ROWS FOR_VECTORS sums[r][v] *= alpha;
    if (beta != 0) FOR_ROWS FOR_VECTORS sums[r][v] += beta * LOAD(c + r * c_down);
    FOR_ROWS FOR_VECTORS {
      if (v < vectors - 1)
        ((gn_real *)(c + r * c_down))[v] = sums[r][v];
      else
        store_lanes((gn_real *)(c + r * c_down) + v, last_lanes, sums[r][v]);
    }
  }
}

#define WITH_ROWS(r, v) \
  if (r * v <= MOST_SUMS && v <= MOST_VECTORS && rows == r) return multiply_tile(job, at, r, v), true;
#define WITH_VECTORS(v)                                                                                             \
  if (vectors == v) {                                                                                               \
    WITH_ROWS(1, v)                                                                                                 \
    WITH_ROWS(2, v) WITH_ROWS(3, v) WITH_ROWS(4, v) WITH_ROWS(5, v) WITH_ROWS(6, v) WITH_ROWS(7, v) WITH_ROWS(8, v) \
  }

static __attribute__((noinline)) bool multiply_any_tile(const gn_blas_job *job, const tile *at, gn_index rows,
                                                        gn_index vectors) {
  WITH_VECTORS(1) WITH_VECTORS(2) WITH_VECTORS(3) WITH_VECTORS(4) return false;
}

typedef struct row_plan {
  const gn_blas_job *job;
  int tile_rows, tile_columns;
  gn_index group, per_team, row_blocks, column_blocks;
} row_plan;

static void multiply_block(const row_plan *plan, tile at, gn_index row, gn_index column) {
  const gn_task *task = &plan->job->task;
  const gn_index row_end = gn_index_min(row + BLOCK, task->of[GN_C].rows),
                 column_end = gn_index_min(column + BLOCK, task->of[GN_C].columns);
  for (at.start = 0; at.start < task->of[GN_A].columns; at.start += BLOCK, at.beta = 1) {
    at.depth = gn_index_min(BLOCK, task->of[GN_A].columns - at.start);
    for (at.column = column; at.column < column_end; at.column += plan->tile_columns) {
      const gn_index columns = gn_index_min(plan->tile_columns, column_end - at.column),
                     vectors = gn_divide_up(columns, gn_lanes);
      at.last_lanes = (lane_mask)(ALL_LANES >> (vectors * gn_lanes - columns));
      for (at.row = row; at.row < row_end; at.row += plan->tile_rows)
        multiply_any_tile(plan->job, &at, gn_index_min(plan->tile_rows, row_end - at.row), vectors);
    }
  }
}

static GN_TEAM_KERNEL(gn_blas_rows, team, host_only(), value(const row_plan *, plan)) {
  const gn_index blocks = plan->row_blocks * plan->column_blocks, block = team.league_rank % blocks;
  const gn_index first = team.league_rank / blocks * plan->per_team,
                 end = gn_index_min(first + plan->per_team, plan->job->count);
  tile at = {.alpha = (gn_scalar)plan->job->task.alpha, .beta = (gn_scalar)plan->job->task.beta};
  for (at.first = first; at.first < end; at.first += plan->group) {
    at.end = gn_index_min(at.first + plan->group, end);
    multiply_block(plan, at, block / plan->column_blocks * BLOCK, block % plan->column_blocks * BLOCK);
  }
}

gn_status GN_FOR_THIS_BUILD(gn_multiply_rows_on)(const gn_blas_job *job, gn_stream stream) {
  const gn_index m = job->task.of[GN_C].rows, n = job->task.of[GN_C].columns, k = job->task.of[GN_A].columns;
  const gn_index block_rows = gn_index_min(m, BLOCK), block_columns = gn_index_min(n, BLOCK);
  const gn_index bytes = (block_rows * block_columns + (block_rows + block_columns) * k) * (gn_index)sizeof(gn_scalar);
  const int vectors = gn_even_piece(gn_divide_up(block_columns, gn_lanes), MOST_VECTORS);
  const row_plan plan = {job,
                         gn_even_piece(block_rows, gn_index_min(MOST_SUMS / vectors, MOST_ROWS)),
                         vectors * gn_lanes,
                         gn_index_max(GROUP_BYTES / bytes, 1),
                         gn_items_per_team(job->count, TEAM_BYTES / bytes),
                         gn_divide_up(m, BLOCK),
                         gn_divide_up(n, BLOCK)};
  return gn_blas_rows(gn_teams(gn_divide_up(job->count, plan.per_team) * plan.row_blocks * plan.column_blocks,
                               .team_size = 1, .stream = stream),
                      &plan);
}
