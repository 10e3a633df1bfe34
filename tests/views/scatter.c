/* Scattering, at sizes on both sides of the choice between copies and atomics. */
#include <complex.h>

#include "tests/support/testing.h"

static void deposit(GN_VIEW(double, 2) grid, gn_index i) {
  gn_scatter_add(&GN_AT(grid, i % grid.extent[0], i % 3), 0.5);
}

static GN_RANGE_KERNEL(deposit_by_index, i, scatter(double, 2, grid), scatter(int, 1, count),
                       reduce(sum, gn_index, visits)) {
  deposit(grid, i);
  gn_scatter_add(&GN_AT(count, 0), 1);
  *visits += 1;
}

static GN_TEAM_KERNEL(deposit_by_team, team, scatter(double, 2, grid), scatter(int, 1, count),
                      reduce(sum, gn_index, visits)) {
  GN_TEAM_VECTOR_FOR(team, i, 100 * team.league_rank, 100 * (team.league_rank + 1)) {
    deposit(grid, i);
    gn_scatter_add(&GN_AT(count, 0), 1);
  }
  GN_ONCE_PER_TEAM(team) {
    *visits += 100;
  }
}

static void check_deposits(gn_index rows, gn_index items, const team_shape *shape) {
  GN_VIEW(double, 1) cells, expected;
  GN_VIEW(double, 2) whole, grid;
  GN_VIEW(int, 1) count;
  gn_view_alloc(&cells, "cells", (rows * 5));
  gn_view_alloc(&expected, "expected", (rows * 5), .space = GN_HOST);
  gn_view_alloc(&count, "count", (1));
  gn_view_fill(cells, 10);
  gn_view_fill(count, 7);
  gn_view_wrap(&whole, cells.data, (rows, 5));
  gn_subview(&grid, whole, GN_ALL, GN_SPAN(1, 4));

  gn_index visits = -1;
  if (shape)
    deposit_by_team(teams_shaped(shape, items / 100, ), grid, count, &visits);
  else
    deposit_by_index(gn_range(0, items, .schedule = rows % 2 ? GN_STATIC : GN_DYNAMIC), grid, count, &visits);
  cr_assert(visits == items);
  for (gn_index i = 0; i < items; i++) GN_AT(expected, i % rows * 5 + 1 + i % 3) += 0.5;
  assert_elements_and_free(cells, c, 10 + GN_AT(expected, c));
  assert_elements_and_free(count, c, 7 + items);
  gn_view_free(&expected);
}

Test(scatter, ranges_add_to_what_is_there_and_leave_the_gaps) {
  for (gn_index rows = 1; rows < 300000; rows = 7 * rows + 1)
    for (gn_index items = 0; items < 400000; items = 60 * items + 100) check_deposits(rows, items, NULL);
}

Test(scatter, teams_of_any_shape_do_too) {
  FOR_EACH(shape, team_shapes) {
    check_deposits(10, 6000, shape);
    check_deposits(50000, 600, shape);
  }
}

static GN_RANGE_KERNEL(deposit_twice, i, scatter(int, 1, front), reduce_array(sum, int, tally), scatter(int, 1, back)) {
  gn_scatter_add(&GN_AT(front, i / 4), 1);
  gn_scatter_add(&GN_AT(back, i / 4), 10);
  GN_AT(tally, i % 4) += 1;
}

Test(scatter, overlapping_views_and_an_array_reduction_keep_apart) {
  enum { CELLS = 5000, SHIFT = 301 };
  GN_VIEW(int, 1) cells, front, back, tally;
  gn_view_alloc(&cells, "cells", (CELLS + SHIFT));
  gn_view_alloc(&tally, "tally", (4));
  gn_subview(&front, cells, GN_SPAN(0, CELLS));
  gn_subview(&back, cells, GN_SPAN(SHIFT, CELLS + SHIFT));
  deposit_twice(gn_range(0, (gn_index)4 * CELLS), front, tally, back);
  assert_elements_and_free(cells, c, 4 * (c < CELLS) + 40 * (c >= SHIFT));
  assert_elements_and_free(tally, k, (int)CELLS);
}

static GN_RANGE_KERNEL(deposit_complex, i, scatter(gn_complex_double, 1, cells)) {
  gn_scatter_add(&GN_AT(cells, i % cells.extent[0]), 1 - 2 * I);
}

Test(scatter, complex_numbers_get_both_parts) {
  for (gn_index length = 3; length <= 3000; length *= 1000) {
    GN_VIEW(gn_complex_double, 1) cells;
    gn_view_alloc(&cells, "cells", (length));
    deposit_complex(gn_range(0, 9000), cells);
    assert_elements_and_free(cells, c, 9000.0 / (double)length * (1 - 2 * I));
  }
}
