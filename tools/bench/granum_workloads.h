/* The workloads in Granum. A file includes this once, after naming the types `real` and `integer` and the function
 * RUN_WORKLOAD. */
#include <granum.h>

#include "tools/bench/workload.h"

enum { LANES_PER_ROW = 4, LANES_PER_MATRIX_ROW = 32 };

static GN_RANGE_KERNEL(do_nothing, i) {}
static GN_TEAM_KERNEL(do_nothing_together, team) {}

static GN_RANGE_KERNEL(add_up, i, view(real, 1, x), reduce(sum, real, total)) { *total += GN_AT(x, i); }

static GN_RANGE_KERNEL(triad, i, view(real, 1, a), view(real, 1, b), view(real, 1, c)) {
  GN_AT(a, i) = GN_AT(b, i) + 3 * GN_AT(c, i);
}

static GN_TEAM_KERNEL(bilinear_form, team, view(real, 2, a), view(real, 1, x), view(real, 1, y),
                      reduce(sum, real, total)) {
  const gn_index row = team.league_rank;
  real product = 0;
  GN_TEAM_VECTOR_REDUCE(team, col, 0, a.extent[1], sum, product) {
    product += GN_AT(a, row, col) * GN_AT(x, col);
  }
  GN_ONCE_PER_TEAM(team) {
    *total += GN_AT(y, row) * product;
  }
}

static GN_TEAM_KERNEL(sparse_product, team, value(gn_index, rows_per_team), view(int, 1, starts), view(int, 1, columns),
                      view(real, 1, values), view(real, 1, x), view(real, 1, y)) {
  const gn_index first = team.league_rank * rows_per_team;
  GN_TEAM_FOR(team, row, first, gn_index_min(first + rows_per_team, y.extent[0])) {
    real product = 0;
    GN_VECTOR_REDUCE(team, k, GN_AT(starts, row), GN_AT(starts, row + 1), sum, product) {
      product += GN_AT(values, k) * GN_AT(x, GN_AT(columns, k));
    }
    GN_ONCE_PER_THREAD(team) {
      GN_AT(y, row) = product;
    }
  }
}

static GN_SCAN_KERNEL(prefix_sums, i, final, reduce(sum, integer, running), view(integer, 1, in),
                      view(integer, 1, out)) {
  const integer value = GN_AT(in, i);
  if (final) GN_AT(out, i) = *running;
  *running += value;
}

static GN_BOX_KERNEL(stencil, (i, j, k), view(real, 3, a), view(real, 3, b)) {
  const real around = GN_AT(a, i - 1, j, k) + GN_AT(a, i + 1, j, k) + GN_AT(a, i, j - 1, k) + GN_AT(a, i, j + 1, k) +
                      GN_AT(a, i, j, k - 1) + GN_AT(a, i, j, k + 1);
  GN_AT(b, i, j, k) = (real)0.4 * GN_AT(a, i, j, k) + (real)0.1 * around;
}

static GN_BOX_KERNEL(add_up_box, (i, j, k), view(real, 3, a), reduce(sum, real, total)) { *total += GN_AT(a, i, j, k); }

/* A problem's arrays in the backend's memory, and the same arrays as matrices and cubes. */
typedef struct contest {
  const problem *posed;
  GN_VIEW(real, 1) first, second, third, output;
  GN_VIEW(int, 1) row_starts, columns;
  GN_VIEW(integer, 1) addends, prefixes;
  GN_VIEW(real, 2) matrix, output_matrix;
  GN_VIEW(real, 3) cube, output_cube;
  gn_team_policy teams;
  gn_index rows_per_team;
  real scalar;
} contest;

static void allocate_and_free(const contest *c) {
  GN_VIEW(real, 1) fresh;
  gn_view_alloc(&fresh, "fresh", (c->posed->items));
  gn_view_free(&fresh);
}

static void call(void *context) {
  contest *c = context;
  const gn_index n = c->posed->edge;
  switch (c->posed->of.task) {
    case EMPTY_RANGE: do_nothing(gn_range(0, 1)); break;
    case EMPTY_TEAMS: do_nothing_together(gn_teams(EMPTY_LEAGUE)); break;
    case SUM: add_up(gn_range(0, n), c->first, &c->scalar); break;
    case TRIAD: triad(gn_range(0, n), c->output, c->first, c->second); break;
    case BILINEAR_FORM:
      bilinear_form(gn_teams(n, .vector_length = LANES_PER_MATRIX_ROW), c->matrix, c->second, c->third, &c->scalar);
      break;
    case SPARSE_PRODUCT:
      sparse_product(c->teams, c->rows_per_team, c->row_starts, c->columns, c->first, c->second, c->output);
      break;
    case SCAN: prefix_sums(gn_range(0, n), NULL, c->addends, c->prefixes); break;
    case STENCIL: stencil(gn_box((1, 1, 1), (n - 1, n - 1, n - 1)), c->cube, c->output_cube); break;
    case BOX_SUM: add_up_box(gn_box((0, 0, 0), (n, n, n)), c->cube, &c->scalar); break;
    case LAYOUT_CHANGE:
      c->posed->of.rank == 2 ? gn_deep_copy(c->output_matrix, c->matrix) : gn_deep_copy(c->output_cube, c->cube);
      break;
    default: allocate_and_free(c);
  }
}

#define UPLOAD(view, source, count)          \
  if (source) {                              \
    __typeof__(view) on_host;                \
    gn_view_wrap(&on_host, source, (count)); \
    gn_view_alloc(&(view), #view, (count));  \
    gn_deep_copy(view, on_host);             \
  }

static void upload(contest *c) {
  const problem *posed = c->posed;
  UPLOAD(c->first, (real *)posed->first, posed->nonzeros ? posed->nonzeros : posed->items)
  UPLOAD(c->second, (real *)posed->second, posed->third ? posed->edge : posed->items)
  UPLOAD(c->third, (real *)posed->third, posed->edge)
  UPLOAD(c->row_starts, posed->row_starts, posed->items + 1)
  UPLOAD(c->columns, posed->columns, posed->nonzeros)
  if (posed->output) gn_view_alloc(&c->output, "output", (posed->items));
}

/* The stencil and the box sum treat all dimensions alike, so their arrays can be read in either layout. */
static void shape_arrays(contest *c) {
  const workload *of = &c->posed->of;
  const gn_index n = c->posed->edge;
  const bool is_usually_left = gn_backend_is_gpu() && (of->task == STENCIL || of->task == BOX_SUM);
  const gn_layout layout = is_usually_left != of->has_other_layout ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT;
  const gn_layout output_layout =
      (layout == GN_LAYOUT_LEFT) != (of->task == LAYOUT_CHANGE) ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT;
  gn_view_wrap(&c->addends, (integer *)c->first.data, (c->first.extent[0]));
  gn_view_wrap(&c->prefixes, (integer *)c->output.data, (c->output.extent[0]));
  if (of->rank == 2) {
    gn_view_wrap(&c->matrix, c->first.data, (n, n), .layout = layout);
    gn_view_wrap(&c->output_matrix, c->output.data, (n, n), .layout = output_layout);
  } else if (of->rank == 3) {
    gn_view_wrap(&c->cube, c->first.data, (n, n, n), .layout = layout);
    gn_view_wrap(&c->output_cube, c->output.data, (n, n, n), .layout = output_layout);
  }
  if (of->task == BILINEAR_FORM && of->has_other_layout) { /* y'Ax is x'A'y */
    const GN_VIEW(real, 1) x = c->second;
    c->second = c->third;
    c->third = x;
  }
}

/* On a GPU, a row for each thread of the default team. */
static void plan_sparse_product(contest *c) {
  gn_team_sizes sizes;
  c->teams = gn_teams(c->posed->items, .vector_length = LANES_PER_ROW, .query = &sizes);
  call(c);
  c->rows_per_team = gn_backend_is_gpu() ? sizes.recommended : CPU_ROWS_PER_TEAM;
  c->teams.league_size = gn_divide_up(c->posed->items, c->rows_per_team);
  c->teams.query = NULL;
}

double RUN_WORKLOAD(problem *posed) {
  contest c = {.posed = posed};
  upload(&c);
  shape_arrays(&c);
  if (posed->of.task == SPARSE_PRODUCT) plan_sparse_product(&c);
  const double time = time_calls(call, fence_granum, &c, posed->of.task <= EMPTY_TEAMS ? QUEUED_LAUNCHES : 1);

  if (posed->of.task == ALLOCATION) {
    gn_view_alloc(&c.first, "fresh", (posed->items));
    add_up(gn_range(0, posed->items), c.first, &c.scalar);
  }
  posed->scalar = c.scalar;
  GN_VIEW(real, 1) answer;
  gn_view_wrap(&answer, (real *)posed->output, (c.output.extent[0]));
  gn_deep_copy(answer, c.output);
  gn_view_free(&c.first);
  gn_view_free(&c.second);
  gn_view_free(&c.third);
  gn_view_free(&c.output);
  gn_view_free(&c.row_starts);
  gn_view_free(&c.columns);
  return time;
}
