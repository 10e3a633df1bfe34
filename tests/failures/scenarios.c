/* Small programs that between them reach each allocation and driver call. Whatever fails, their answers stay right. */
#include <stdlib.h>
#include <string.h>

#include "tests/failures/injection.h"

enum { ROWS = 20, COLUMNS = 17, ITEMS = 600 };

/* The fake driver runs no kernels. */
static void expect_answer(bool is_right) { expect(is_right || strcmp(gn_backend_name(), "cuda") == 0, "wrong answer"); }

static GN_BOX_KERNEL(number, (i, j), view(double, 2, x)) { GN_AT(x, i, j) = (double)(i * COLUMNS + j); }

static void use_views(void) {
  GN_VIEW(double, 2) x, pinned, host, top, bottom;
  STEP(gn_view_alloc(&x, "x", (ROWS, COLUMNS), .layout = GN_LAYOUT_LEFT));
  STEP(gn_view_alloc(&pinned, "pinned", (ROWS, COLUMNS), .layout = GN_LAYOUT_RIGHT, .space = GN_PINNED));
  STEP(number(gn_box((0, 0), (ROWS, COLUMNS)), pinned));
  STEP(gn_deep_copy(x, pinned));
  STEP(gn_view_resize(&x, (ROWS + 1, COLUMNS)));
  gn_subview(&top, x, GN_SPAN(0, 1), GN_ALL);
  gn_subview(&bottom, x, GN_SPAN(ROWS, ROWS + 1), GN_ALL);
  STEP(gn_deep_copy(bottom, top));
  STEP(gn_view_fill(top, -1));
  STEP(gn_view_mirror(&host, x));
  for (gn_index i = 0; i <= ROWS; i++)
    for (gn_index j = 0; j < COLUMNS; j++)
      expect_answer(GN_AT(host, i, j) == (double)(i ? i % ROWS * COLUMNS + j : -1));
  LAST_STEP(gn_view_free(&x));
  LAST_STEP(gn_view_free(&pinned));
  LAST_STEP(gn_view_free(&host));
}

static GN_SCAN_KERNEL(count_up, i, final, reduce(sum, int, running), view(int, 1, x)) {
  if (final) GN_AT(x, i) = *running;
  *running += 1;
}

static GN_TEAM_KERNEL(add_backwards, team, view(int, 1, x), reduce(sum, int, total), reduce_array(sum, int, counts)) {
  int *kept = gn_team_scratch(team, int, 3);
  kept[team.team_rank] = GN_AT(x, 3 * team.league_rank + team.team_rank);
  gn_team_barrier(team);
  *total += kept[2 - team.team_rank];
  GN_AT(counts, 3 * team.league_rank + team.team_rank) += 1;
}

static void use_kernels(void) {
  GN_VIEW(int, 1) x, counts;
  int total = 0;
  STEP(gn_view_alloc(&x, "x", (ITEMS)));
  STEP(gn_view_alloc(&counts, "counts", (ITEMS), .space = GN_HOST));
  STEP(count_up(gn_range(0, ITEMS), &total, x));
  expect_answer(total == ITEMS);
  STEP(add_backwards(gn_teams(2, .team_size = 3, .scratch_bytes = 3 * sizeof(int)), x, &total, counts));
  expect_answer(total == 15);
  for (gn_index i = 0; i < ITEMS; i++) expect_answer(GN_AT(counts, i) == (i < 6));
  LAST_STEP(gn_view_free(&x));
  LAST_STEP(gn_view_free(&counts));
}

static GN_RANGE_KERNEL(complain, i, host_only()) { gn_raise(GN_ERROR_ARGUMENT, "a complaint"); }

static void fail_in_a_kernel(void) {
  STEP(gn_initialize());
  injected.is_on = true;
  expect(complain(gn_range(0, 1)) != GN_OK, "an error in a kernel was lost");
  end_step(GN_OK, "complain");
}

static void use_streams(void) {
  gn_stream stream = NULL;
  gn_event event = NULL;
  GN_VIEW(double, 2) x;
  STEP(gn_view_alloc(&x, "x", (ROWS, COLUMNS)));
  STEP(gn_stream_create(&stream));
  STEP(gn_view_resize(&x, (ROWS, COLUMNS + 1)));
  STEP(number(gn_box((0, 0), (ROWS, COLUMNS), .stream = stream), x));
  STEP(gn_event_record(&event, stream));
  STEP(gn_stream_wait(NULL, event));
  STEP(gn_event_fence(event));
  LAST_STEP(gn_view_free(&x));
  STEP(gn_fence());
  LAST_STEP(gn_event_destroy(&event));
  LAST_STEP(gn_stream_destroy(&stream));
}

static GN_RANGE_KERNEL(add_indices, i, reduce(sum, gn_index, total)) { *total += i; }

static void compile_a_kernel(void) {
  gn_index total = 0;
  setenv("GRANUM_CACHE_READ_ONLY", "1", 1);
  STEP(add_indices(gn_range(0, 10), &total));
  expect_answer(total == 45);
}

/* Each a is all twos, so each c is all 4 n. A factorization of c then stops at its second pivot. */
static void use_blas(void) {
  enum { COUNT = 9, N = 4 };
  gn_blas_handle handle = NULL;
  GN_VIEW(double, 3) a, c, factors;
  GN_VIEW(int, 2) pivots;
  GN_VIEW(int, 1) infos;
  STEP(gn_blas_create(&handle));
  STEP(gn_view_alloc(&a, "a", (COUNT, N, N), .space = GN_PINNED, .layout = GN_LAYOUT_RIGHT));
  STEP(gn_view_alloc(&c, "c", (COUNT, N, N), .space = GN_PINNED, .layout = GN_LAYOUT_RIGHT));
  STEP(gn_view_alloc(&factors, "factors", (COUNT, N, N)));
  STEP(gn_view_alloc(&pivots, "pivots", (COUNT, N)));
  STEP(gn_view_alloc(&infos, "infos", (COUNT), .space = GN_HOST));
  for (int e = 0; e < COUNT * N * N; e++) a.data[e] = 2;
  STEP(gn_gemm(1, a, a, 0, c, .handle = handle));
  STEP(gn_imatcopy(1, c, c, .trans = GN_TRANS));
  STEP(gn_omatcopy(1, c, factors));
  STEP(gn_getrf(factors, pivots, infos));
  double length = 0;
  GN_VIEW(double, 1) flat;
  gn_view_wrap(&flat, c.data, (gn_view_size(c)));
  STEP(gn_nrm2(flat, &length));
  expect_answer(length == 4 * N * 3 * N);
  for (int e = 0; e < COUNT * N * N; e++) expect_answer(c.data[e] == 4 * N);
  for (int m = 0; m < COUNT; m++) expect_answer(GN_AT(infos, m) == 2);
  LAST_STEP(gn_view_free(&a));
  LAST_STEP(gn_view_free(&c));
  LAST_STEP(gn_view_free(&factors));
  LAST_STEP(gn_view_free(&pivots));
  LAST_STEP(gn_view_free(&infos));
  LAST_STEP(gn_blas_destroy(&handle));
}

const scenario scenarios[] = {{"views", use_views},
                              {"kernels", use_kernels},
                              {"errors", fail_in_a_kernel},
                              {"streams", use_streams},
                              {"compiling", compile_a_kernel},
                              {"blas", use_blas},
                              {0}};
