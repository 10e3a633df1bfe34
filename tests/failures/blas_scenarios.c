#include "tests/failures/scenarios.h"

enum { COUNT = 9, N = 4 };

/* Each a is all twos, so each c is all 4 n. A factorization of c then stops at its second pivot. */
void use_blas(void) {
  start_unharmed();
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
  /* This goes through a copy, whose allocation another stream must wait for. */
  gn_stream other = NULL;
  GN_VIEW(double, 3) wide, tall;
  gn_view_wrap(&wide, factors.data, (COUNT, N / 2, N + N), .layout = GN_LAYOUT_LEFT);
  gn_view_wrap(&tall, factors.data, (COUNT, N + N, N / 2), .layout = GN_LAYOUT_LEFT);
  STEP(gn_stream_create(&other));
  STEP(gn_imatcopy(1, wide, tall, .trans = GN_TRANS));
  LAST_STEP(gn_stream_destroy(&other));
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

/* The product runs on the host, so even a fake driver gets it right. */
void use_cblas(void) {
  start_unharmed();
  gn_blas_handle handle = NULL;
  GN_VIEW(double, 3) a, c;
  STEP(gn_blas_create(&handle, .provider = GN_BLAS_CBLAS));
  STEP(gn_view_alloc(&a, "a", (COUNT, N, N), .space = GN_HOST));
  STEP(gn_view_alloc(&c, "c", (COUNT, N, N), .space = GN_HOST));
  for (int e = 0; e < COUNT * N * N; e++) a.data[e] = 2;
  STEP(gn_gemm(1, a, a, 0, c, .handle = handle));
  for (int e = 0; e < COUNT * N * N; e++) expect(c.data[e] == 4 * N, "wrong answer");
  LAST_STEP(gn_view_free(&a));
  LAST_STEP(gn_view_free(&c));
  LAST_STEP(gn_blas_destroy(&handle));
}
