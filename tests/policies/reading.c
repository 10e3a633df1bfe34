/* A GPU's compiler is told which views a team kernel only reads. A wrong claim would lose another lane's writes. */
#include "tests/support/testing.h"

typedef struct pair {
  int of[2];
} pair;
GN_DECLARE_VIEWS(pair);

static void set_first(GN_VIEW(int, 1) view) { GN_AT(view, 0) = 1; }

GN_TEAM_KERNEL(write_in_every_way, team, view(int, 1, read), view(int, 1, assigned), view(int, 1, added),
               view(int, 1, stepped), view(int, 1, stepped_first), view(int, 1, atomic), view(int, 1, passed),
               view(int, 1, cut), view(int, 1, by_pointer), view(gn_complex_float, 1, in_part), view(pair, 1, in_array),
               const_view(int, 1, constant)) {
  GN_VIEW(int, 1) part;
  gn_subview(&part, cut, GN_ALL);
  GN_ONCE_PER_TEAM(team) {
    GN_AT(assigned, 0) = (int)read.extent[0] + GN_AT(read, GN_AT(constant, 0));
    (GN_AT(added, 0)) += 1;
    GN_AT(stepped, 0)++;
    ++GN_AT(stepped_first, 0);
    gn_atomic_add(&GN_AT(atomic, 0), 1);
    set_first(passed);
    GN_AT(part, 0) = 1;
    *by_pointer.data = 1;
    __real__ GN_AT(in_part, 0) = 1;
    int *const inner = GN_AT(in_array, 0).of;
    inner[0] = 1;
  }
}

Test(reading, only_views_whose_elements_are_taken_by_value_count) {
  cr_assert(write_in_every_way_gn_source.pointers == 12);
  cr_assert(write_in_every_way_gn_source.only_read == (1U | 1U << 11));
}

/* Lanes read what others wrote to `middle` before the scan. */
static GN_TEAM_KERNEL(reverse_and_scan, team, view(int, 2, from), view(int, 2, middle), view(int, 2, to)) {
  const gn_index row = team.league_rank, n = from.extent[1];
  GN_TEAM_VECTOR_FOR(team, j, 0, n) {
    if (j == 1) continue;
    GN_AT(middle, row, j) += GN_AT(from, row, j) + 1;
  }
  int running = 0;
  GN_TEAM_SCAN(team, j, 0, n, final, sum, running) {
    running += GN_AT(middle, row, n - 1 - j);
    GN_ONCE_PER_THREAD(team)
      if (final) GN_AT(to, row, j) = running;
  }
}

static void check_rows(gn_index rows, gn_index n, gn_layout layout, bool is_aliased, const team_shape *shape) {
  GN_VIEW(int, 1) cells[3];
  GN_VIEW(int, 2) of[3];
  for (int v = 0; v < 3; v++) {
    gn_view_alloc(&cells[v], "cells", (rows * n));
    gn_view_fill(cells[v], 2);
    gn_view_wrap(&of[v], cells[v].data, (rows, n), .layout = layout);
  }
  reverse_and_scan(teams_shaped(shape, rows, ), of[is_aliased], of[1], of[2]);
#define COLUMN(e) (layout == GN_LAYOUT_LEFT ? (e) / rows : (e) % n)
  assert_elements_and_free(cells[2], e, 5 * (COLUMN(e) + 1) - (COLUMN(e) >= n - 2 ? 3 : 0));
  gn_view_free(&cells[0]);
  gn_view_free(&cells[1]);
}

Test(reading, large_teams_see_each_others_writes_and_make_each_pass_once) {
  FOR_EACH(shape, team_shapes) {
    const gn_index n = random_between(2, 1100), turn = shape - team_shapes;
    const gn_index elements = gn_backend_is_gpu() && !is_checking() ? 300000 : 1500;
    check_rows(elements / n, n, turn % 2 ? GN_LAYOUT_RIGHT : GN_LAYOUT_LEFT, turn % 4 == 3, shape);
  }
}
