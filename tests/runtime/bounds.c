/* GRANUM_BOUNDS_CHECK on a real GPU, which the check backend always has on. */
#include "tests/support/testing.h"

static void turn_checks_on(void) {
  setenv("GRANUM_BOUNDS_CHECK", " On\r", 1);
  if (!gn_backend_is_gpu()) cr_skip_test("the CPU backends do not check bounds");
}

TestSuite(bounds, .init = turn_checks_on);

enum { SHIFT_LINE = __LINE__ + 2 };
static GN_RANGE_KERNEL(shift, i, view(double, 2, field), value(int, by), reduce(sum, int, count)) {
  GN_AT(field, 1, i + by) = 1;
  *count += 1;
}

Test(bounds, an_index_outside_its_dimension_is_reported_and_the_runtime_goes_on) {
  char place[64];
  snprintf(place, sizeof place, "bounds.c:%d:", SHIFT_LINE);
  GN_VIEW(double, 2) field;
  gn_view_alloc(&field, "temperature", (4, 8000), .layout = GN_LAYOUT_RIGHT);
  int count = 0;
  assert_fails(shift(gn_range(0, 8000), field, 1, NULL), GN_ERROR_KERNEL, "'shift'", place, "(1, 8000)",
               "'temperature'", "4 x 8000");
  assert_fails(shift(gn_range(0, 8000), field, -1, &count), GN_ERROR_KERNEL, "(1, -1)");
  shift(gn_range(0, 8000), field, 0, &count);
  cr_assert(count == 8000);
  gn_view_free(&field);
}

static GN_TEAM_KERNEL(slice_rows, team, view(int, 2, grid), value(int, end)) {
  GN_VIEW(int, 1) row, staged;
  gn_subview(&row, grid, team.league_rank, GN_SPAN(0, end));
  gn_view_wrap(&staged, gn_team_scratch(team, int, 5), (4));
  GN_TEAM_FOR(team, i, 0, end) {
    GN_AT(staged, i) = GN_AT(row, i);
  }
  gn_team_barrier(team);
}

Test(bounds, slices_and_views_over_scratch_are_checked) {
  GN_VIEW(int, 2) grid;
  gn_view_alloc(&grid, "grid", (3, 5));
  cr_assert(slice_rows(gn_teams(3, .scratch_bytes = 20), grid, 4) == GN_OK);
  assert_fails(slice_rows(gn_teams(3, .scratch_bytes = 20), grid, 5), GN_ERROR_KERNEL, "'slice_rows'",
               "(4) is out of bounds", "which is 4");
  assert_fails(slice_rows(gn_teams(3, .scratch_bytes = 20), grid, 6), GN_ERROR_KERNEL, "'grid'",
               ", 5) is out of bounds");
  assert_fails(slice_rows(gn_teams(4, .scratch_bytes = 20), grid, 4), GN_ERROR_KERNEL, "'grid'", "(3, 0)");
  gn_view_free(&grid);
}
