/* The steps of the tutorial, from a first kernel to three levels. Each returns how many of its results are wrong. */
#include <granum.h>
#include <stdio.h>

GN_RANGE_KERNEL(ramp, i, value(double, slope), view(double, 1, x)) { GN_AT(x, i) = slope * (double)i; }

GN_RANGE_KERNEL(dot, i, view(double, 1, x), view(double, 1, y), reduce(sum, double, total)) {
  *total += GN_AT(x, i) * GN_AT(y, i);
}

static int ranges(gn_index n) {
  GN_VIEW(double, 1) x;
  gn_view_alloc(&x, "x", (n));
  ramp(gn_range(0, n), 0.5, x);

  GN_VIEW(double, 1) host;
  gn_view_mirror(&host, x);
  int wrong = 0;
  for (gn_index i = 0; i < n; i++) wrong += GN_AT(host, i) != 0.5 * (double)i;
  gn_view_free(&host);

  GN_VIEW(double, 1) y;
  gn_view_alloc(&y, "y", (n));
  gn_view_fill(y, 4);

  double total;
  dot(gn_range(0, n), x, y, &total);

  gn_view_free(&x);
  gn_view_free(&y);
  return wrong + (total != (double)(n * (n - 1)));
}

static double entry(gn_index m, gn_index row, gn_index col) { return (double)((m + 2 * row + 3 * col) % 7); }

GN_BOX_KERNEL(set_matrices, (m, row, col), view(double, 3, a)) { GN_AT(a, m, row, col) = entry(m, row, col); }

GN_TEAM_KERNEL(sum_rows, team, view(double, 3, a), view(double, 2, sums)) {
  const gn_index m = team.league_rank;
  GN_TEAM_FOR(team, row, 0, a.extent[1]) {
    double total = 0;
    for (gn_index col = 0; col < a.extent[2]; col++) total += GN_AT(a, m, row, col);
    GN_AT(sums, m, row) = total;
  }
}

GN_TEAM_KERNEL(sum_rows_in_lanes, team, view(double, 3, a), view(double, 2, sums)) {
  const gn_index m = team.league_rank;
  GN_TEAM_FOR(team, row, 0, a.extent[1]) {
    double total = 0;
    GN_VECTOR_REDUCE(team, col, 0, a.extent[2], sum, total) {
      total += GN_AT(a, m, row, col);
    }
    GN_ONCE_PER_THREAD(team) {
      GN_AT(sums, m, row) = total;
    }
  }
}

GN_TEAM_KERNEL(transpose, team, view(double, 3, a)) {
  const gn_index m = team.league_rank, rows = a.extent[1], columns = a.extent[2];
  GN_VIEW(double, 2) tile;
  gn_view_wrap(&tile, gn_team_scratch(team, double, rows * columns), (rows, columns));
  GN_TEAM_FOR(team, row, 0, rows) {
    GN_VECTOR_FOR(team, col, 0, columns) {
      GN_AT(tile, row, col) = GN_AT(a, m, row, col);
    }
  }
  gn_team_barrier(team);
  GN_TEAM_FOR(team, row, 0, rows) {
    GN_VECTOR_FOR(team, col, 0, columns) {
      GN_AT(a, m, row, col) = GN_AT(tile, col, row);
    }
  }
}

/* Clears the sums, for the next kernel. */
static int count_wrong_sums(GN_VIEW(double, 2) sums, bool is_transposed) {
  GN_VIEW(double, 2) host;
  gn_view_mirror(&host, sums);
  int wrong = 0;
  for (gn_index m = 0; m < host.extent[0]; m++)
    for (gn_index i = 0; i < host.extent[1]; i++) {
      double total = 0;
      for (gn_index j = 0; j < host.extent[1]; j++) total += is_transposed ? entry(m, j, i) : entry(m, i, j);
      wrong += GN_AT(host, m, i) != total;
    }
  gn_view_free(&host);
  gn_view_fill(sums, 0);
  return wrong;
}

static int teams(gn_index count, gn_index n) {
  GN_VIEW(double, 3) a;
  gn_view_alloc(&a, "a", (count, n, n), .layout = GN_LAYOUT_RIGHT);
  set_matrices(gn_box((0, 0, 0), (count, n, n)), a);

  GN_VIEW(double, 2) sums;
  gn_view_alloc(&sums, "sums", (count, n));
  sum_rows(gn_teams(count), a, sums);
  int wrong = count_wrong_sums(sums, false);

  sum_rows_in_lanes(gn_teams(count, .vector_length = 32), a, sums);
  wrong += count_wrong_sums(sums, false);

  transpose(gn_teams(count, .vector_length = 32, .scratch_bytes = (size_t)(n * n) * sizeof(double)), a);
  sum_rows(gn_teams(count), a, sums);
  wrong += count_wrong_sums(sums, true);

  gn_view_free(&a);
  gn_view_free(&sums);
  return wrong;
}

int main(void) {
  const int wrong = ranges(1000) + teams(20, 40);
  printf("tutorial on %s: %d wrong\n", gn_backend_name(), wrong);
  return wrong != 0;
}
