/* A matrix-vector product: a team for each row, and the team's threads and lanes share the columns. */
#include <granum.h>
#include <stdio.h>
#include <time.h>

enum { SIZE = 2048 };

GN_TEAM_KERNEL(matvec, team, view(double, 2, a), view(double, 1, x), view(double, 1, y)) {
  const gn_index row = team.league_rank;
  double total = 0;
  GN_TEAM_VECTOR_REDUCE(team, col, 0, a.extent[1], sum, total) {
    total += GN_AT(a, row, col) * GN_AT(x, col);
  }
  GN_ONCE_PER_TEAM(team) {
    GN_AT(y, row) = total;
  }
}

GN_BOX_KERNEL(set_matrix, (row, col), view(double, 2, a)) { GN_AT(a, row, col) = col <= row; }

GN_RANGE_KERNEL(count_wrong, row, view(double, 1, y), reduce(sum, int, wrong)) {
  *wrong += GN_AT(y, row) != (double)row + 1;
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void) {
  GN_VIEW(double, 2) a;
  GN_VIEW(double, 1) x, y;
  gn_view_alloc(&a, "a", (SIZE, SIZE), .layout = GN_LAYOUT_RIGHT);
  gn_view_alloc(&x, "x", (SIZE));
  gn_view_alloc(&y, "y", (SIZE));
  set_matrix(gn_box((0, 0), (SIZE, SIZE)), a);
  gn_view_fill(x, 1);

  int wrong = 0;
  matvec(gn_teams(SIZE), a, x, y); /* on a GPU, the first launch compiles the kernel */
  count_wrong(gn_range(0, SIZE), y, &wrong);

  const double start = seconds();
  int repeats = 0;
  for (; seconds() - start < 0.1; repeats++) {
    matvec(gn_teams(SIZE), a, x, y);
    gn_fence();
  }
  const double gigabytes = 1e-9 * repeats * SIZE * SIZE * sizeof(double);
  printf("matvec on %s: %.0f GB/s, %d wrong\n", gn_backend_name(), gigabytes / (seconds() - start), wrong);

  gn_view_free(&a);
  gn_view_free(&x);
  gn_view_free(&y);
  return wrong != 0;
}
