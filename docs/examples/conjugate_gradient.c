/* Conjugate gradients for the 7-point Laplacian of a cube, held as a sparse matrix. In the product, a team takes a
 * block of rows, a thread takes a row, and its lanes share that row's entries. */
#include <granum.h>
#include <math.h>
#include <stdio.h>

enum { EDGE = 12, PLANE = EDGE * EDGE, ROWS = EDGE * PLANE, MOST_PER_ROW = 7, ROWS_PER_TEAM = 64, MOST_STEPS = 500 };

typedef GN_VIEW(double, 1) vector;

typedef struct sparse_matrix {
  GN_VIEW(int, 1) row_starts, columns;
  GN_VIEW(double, 1) values;
} sparse_matrix;
GN_DECLARE_VIEW_STRUCT(sparse_matrix, row_starts, columns, values);

/* A scan gives each row its place among the entries. */
GN_SCAN_KERNEL(assemble, row, final, reduce(sum, int, entries), views(sparse_matrix, a)) {
  const gn_index steps[MOST_PER_ROW] = {-PLANE, -EDGE, -1, 0, 1, EDGE, PLANE};
  for (int s = 0; s < MOST_PER_ROW; s++) {
    const gn_index step = steps[s];
    if (step != 0 && row / (step < 0 ? -step : step) % EDGE == (step < 0 ? 0 : EDGE - 1)) continue;
    if (final) {
      GN_AT(a.columns, *entries) = (int)(row + step);
      GN_AT(a.values, *entries) = step == 0 ? 6 : -1;
    }
    ++*entries;
  }
  if (final) GN_AT(a.row_starts, row + 1) = *entries;
}

/* y = A x, and x'y on the way. */
GN_TEAM_KERNEL(multiply, team, views(sparse_matrix, a), view(double, 1, x), view(double, 1, y),
               reduce(sum, double, energy)) {
  const gn_index first = team.league_rank * ROWS_PER_TEAM;
  GN_TEAM_FOR(team, row, first, gn_index_min(first + ROWS_PER_TEAM, ROWS)) {
    double total = 0;
    GN_VECTOR_REDUCE(team, k, GN_AT(a.row_starts, row), GN_AT(a.row_starts, row + 1), sum, total) {
      total += GN_AT(a.values, k) * GN_AT(x, GN_AT(a.columns, k));
    }
    GN_ONCE_PER_THREAD(team) {
      GN_AT(y, row) = total;
    }
    *energy += GN_AT(x, row) * total;
  }
}

GN_RANGE_KERNEL(descend, i, value(double, step), view(double, 1, direction), view(double, 1, product),
                view(double, 1, x), view(double, 1, residual), reduce(sum, double, squared)) {
  GN_AT(x, i) += step * GN_AT(direction, i);
  GN_AT(residual, i) -= step * GN_AT(product, i);
  *squared += GN_AT(residual, i) * GN_AT(residual, i);
}

GN_RANGE_KERNEL(turn, i, value(double, kept), view(double, 1, residual), view(double, 1, direction)) {
  GN_AT(direction, i) = GN_AT(residual, i) + kept * GN_AT(direction, i);
}

/* `x` starts at zero, and `residual` as the right-hand side. Returns the number of steps. */
static int solve(sparse_matrix a, vector residual, vector x) {
  const gn_range_policy rows = gn_range(0, ROWS);
  const gn_team_policy blocks = gn_teams(gn_divide_up(ROWS, ROWS_PER_TEAM), .vector_length = 4);
  vector direction, product;
  gn_view_alloc(&direction, "direction", (ROWS));
  gn_view_alloc(&product, "product", (ROWS));

  double squared = 0, kept = 0, energy = 0;
  descend(rows, 0, direction, product, x, residual, &squared);
  int steps = 0;
  for (const double goal = 1e-24 * squared; squared > goal && steps < MOST_STEPS; steps++) {
    const double before = squared;
    turn(rows, kept, residual, direction);
    multiply(blocks, a, direction, product, &energy);
    descend(rows, before / energy, direction, product, x, residual, &squared);
    kept = squared / before;
  }
  gn_view_free(&direction);
  gn_view_free(&product);
  return steps;
}

static double solution_at(gn_index i, gn_index j, gn_index k) {
  const bool is_inside = i >= 0 && i < EDGE && j >= 0 && j < EDGE && k >= 0 && k < EDGE;
  return is_inside ? sin((double)(i + 2 * j * k)) : 0;
}

/* From the stencil, and not the matrix, so that a wrong matrix gives a wrong answer. */
GN_BOX_KERNEL(set_right_side, (i, j, k), view(double, 1, b)) {
  GN_AT(b, (i * EDGE + j) * EDGE + k) = 6 * solution_at(i, j, k) - solution_at(i - 1, j, k) - solution_at(i + 1, j, k) -
                                        solution_at(i, j - 1, k) - solution_at(i, j + 1, k) - solution_at(i, j, k - 1) -
                                        solution_at(i, j, k + 1);
}

int main(void) {
  sparse_matrix a;
  vector b, x, host;
  gn_view_alloc(&a.row_starts, "row starts", (ROWS + 1));
  gn_view_alloc(&a.columns, "columns", ((gn_index)MOST_PER_ROW * ROWS));
  gn_view_alloc(&a.values, "values", ((gn_index)MOST_PER_ROW * ROWS));
  gn_view_alloc(&b, "b", (ROWS));
  gn_view_alloc(&x, "x", (ROWS));
  assemble(gn_range(0, ROWS), NULL, a);
  set_right_side(gn_box((0, 0, 0), (EDGE, EDGE, EDGE)), b);

  gn_push_region("solve");
  const int steps = solve(a, b, x);
  gn_pop_region();

  gn_view_mirror(&host, x);
  int wrong = 0;
  for (gn_index row = 0; row < ROWS; row++)
    wrong += !(fabs(GN_AT(host, row) - solution_at(row / PLANE, row / EDGE % EDGE, row % EDGE)) < 1e-9);
  printf("conjugate gradient on %s: %d steps, %d wrong\n", gn_backend_name(), steps, wrong);

  gn_view_free(&host);
  gn_view_free(&x);
  gn_view_free(&b);
  gn_view_free(&a.values);
  gn_view_free(&a.columns);
  gn_view_free(&a.row_starts);
  return wrong != 0;
}
