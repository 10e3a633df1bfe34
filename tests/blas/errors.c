/* Bad calls name their cause, and write nothing. */
#include <complex.h>
#include <granum/blas_in_kernels.h>

#include "tests/support/testing.h"

static GN_VIEW(double, 1) memory;

static void set_up(void) {
  gn_view_alloc(&memory, "memory", (1000));
  gn_view_fill(memory, 7);
}

static void assert_untouched(void) { assert_elements_and_free(memory, i, 7.0); }

static GN_VIEW(double, 3) batch_at(gn_index offset, gn_index count, gn_index rows, gn_index columns) {
  GN_VIEW(double, 3) batch;
  gn_view_wrap(&batch, memory.data + offset, (count, rows, columns));
  return batch;
}

#define assert_refused(call, ...) assert_fails(call, GN_ERROR_ARGUMENT, __VA_ARGS__)

Test(blas_errors, shapes_types_and_options) {
  set_up();
  const GN_VIEW(double, 3) a = batch_at(0, 4, 2, 3), b = batch_at(100, 4, 3, 5), c = batch_at(200, 4, 2, 5);
  GN_VIEW(float, 3) narrow;
  GN_VIEW(int, 2) pivots;
  GN_VIEW(int, 1) info;
  gn_view_wrap(&narrow, (float *)a.data, (4, 2, 3));
  gn_view_wrap(&pivots, (int *)b.data, (4, 3));
  gn_view_wrap(&info, (int *)a.data, (4));
  assert_refused(gn_gemm(1, a, b, 0, c, .trans_b = GN_TRANS), "gn_gemm: b has the wrong shape",
                 "a is 2 x 3, b is 3 x 5");
  assert_refused(gn_gemm(1, a, b, 0, batch_at(200, 4, 2, 4)), "c has the wrong shape");
  assert_refused(gn_gemm(1, a, batch_at(100, 3, 3, 5), 0, c), "b is a batch of 3", "c is a batch of 4");
  assert_refused(gn_gemm(1, narrow, b, 0, c), "a holds float", "c holds double");
  assert_refused(gn_gemm(I, a, b, 0, c), "alpha is complex");
  assert_refused(gn_gemm(1, memory, b, 0, c), "a has rank 1");
  assert_refused(gn_trsm(1, a, c), "gn_trsm: a has the wrong shape");
  assert_refused(gn_trmm(1, batch_at(0, 4, 2, 2), c, .side = GN_SIDE_RIGHT), "b has the wrong shape");
  assert_refused(gn_trmm(1, batch_at(0, 4, 2, 2), c, .side = (gn_side)GN_UPPER), "side is 121", "GN_SIDE_LEFT");
  assert_refused(gn_getrf(c, pivots, info), "pivots has the wrong shape");
  assert_refused(gn_potrf(c, info), "a has the wrong shape");
  assert_refused(gn_potrf(batch_at(200, 4, 2, 2), info.data), "info is a batch of 1");
  assert_refused(gn_omatcopy(1, a, batch_at(200, 4, 2, 3), .trans = GN_TRANS), "b has the wrong shape");
  assert_untouched();
}

Test(blas_errors, raw_arguments) {
  set_up();
  double *const a = memory.data, *const b = a + 100, *const c = a + 200, *const none = NULL;
#define GEMM(major, m, a, lda, ldc, stride_c, count) \
  gn_gemm_batch(major, GN_NO_TRANS, GN_NO_TRANS, m, 3, 4, 1, a, lda, 20, b, 4, 20, 0, c, ldc, stride_c, count)
  assert_refused(GEMM(GN_ROW_MAJOR, 2, a, 3, 3, 20, 2), "gn_gemm_batch: lda is 3", "4 elements");
  assert_refused(GEMM(GN_COLUMN_MAJOR, 2, a, 2, 1, 20, 2), "ldc is 1");
  assert_refused(GEMM(GN_COLUMN_MAJOR, 0, a, 0, 1, 20, 2), "lda is 0");
  assert_refused(GEMM(GN_ROW_MAJOR, -2, a, 4, 3, 20, 2), "m is negative");
  assert_refused(GEMM(GN_ROW_MAJOR, 2, a, 4, 3, 20, -1), "count is negative");
  assert_refused(GEMM(7, 2, a, 4, 3, 20, 2), "layout is 7");
  assert_refused(GEMM(GN_ROW_MAJOR, 2, none, 4, 3, 20, 2), "a is NULL");
  assert_refused(GEMM(GN_ROW_MAJOR, 2, (double **)a, 4, 3, 20, 2), "a is an array of pointers", "stride");
  assert_refused(GEMM(GN_ROW_MAJOR, 2, a, 4, 3, 0, 2), "c is written", "same address");
  assert_refused(GEMM(GN_ROW_MAJOR, 2, a, 4, 3, 5, 2), "c is written", "same address");
  assert_refused(GEMM(GN_ROW_MAJOR, 2, c + 1, 4, 3, 20, 2), "c is written, but overlaps a");
  assert_refused(GEMM(GN_ROW_MAJOR, 2, a, 4, 3, INT64_MAX, 2), "c span");
  assert_refused(gn_omatcopy2_batch(GN_ROW_MAJOR, GN_NO_TRANS, 2, 3, 1, a, 4, 2, 0, b, 3, 1, 0, 1), "lda is 4");
  assert_refused(gn_omatcopy2_batch(GN_ROW_MAJOR, GN_NO_TRANS, 2, 3, 1, a, 5, 2, 0, b, 3, 0, 0, 1), "incb is 0");
  assert_refused(gn_omatadd_batch(GN_ROW_MAJOR, GN_TRANS, GN_NO_TRANS, 3, 3, 1, a, 3, 0, 1, b, 3, 0, a, 3, 0, 1),
                 "c is written, but overlaps a");
  assert_refused(gn_scal_batch(3, 2, a, 0, 0, 1), "x is written");
  assert_untouched();
}

Test(blas_errors, memory_that_the_backend_cannot_reach) {
  if (!gn_backend_is_gpu()) cr_skip_test("there is only one memory");
  set_up();
  GN_VIEW(double, 1) on_host;
  gn_view_alloc(&on_host, "on host", (1000), .space = GN_HOST);
  assert_refused(gn_axpy(1, on_host, memory), "gn_axpy: x is in host memory");
  gn_view_free(&on_host);
  assert_untouched();
}

static GN_RANGE_KERNEL(multiply_misfits, i, view(double, 2, a), view(double, 2, c)) {
  gn_gemm_by(gn_one_thread(), 1, a, a, 0, c);
}

Test(blas_errors, shapes_inside_a_kernel) {
  set_up();
  GN_VIEW(double, 2) a, c;
  gn_view_wrap(&a, memory.data, (2, 3));
  gn_view_wrap(&c, memory.data + 6, (2, 3));
  assert_fails(with_fence(multiply_misfits(gn_range(0, 1), a, c)), GN_ERROR_KERNEL, "multiply_misfits", "GEMM",
               "shapes");
  assert_untouched();
}

static GN_VIEW(float, 3) random_view(float *base, const gn_index *extent) {
  return (GN_VIEW(float, 3)){base + random_between(200, 240),
                             {extent[0], extent[1], extent[2]},
                             {random_between(-30, 30), random_between(-12, 12), random_between(-4, 4)}};
}

static void count_visits(GN_VIEW(float, 3) view, const float *base, int *visits) {
  for (gn_index e = 0; e < gn_view_size(view); e++)
    visits[&GN_AT(view, e % view.extent[0], e / view.extent[0] % view.extent[1], e / view.extent[0] / view.extent[1]) -
           base]++;
}

Test(blas_errors, exactly_the_outputs_that_overlap_are_refused) {
  static float base[512];
  gn_stream host = NULL;
  gn_stream_create(&host, .space = GN_HOST);
  gn_set_error_handler(gn_errors_return);
  int accepted = 0;
  for (int trial = 0; trial < 20000; trial++) {
    const gn_index extent[] = {random_between(1, 4), random_between(1, 3), random_between(1, 3)};
    const GN_VIEW(float, 3) a = random_view(base, extent), b = random_view(base, extent);
    int reads[COUNT_OF(base)] = {0}, writes[COUNT_OF(base)] = {0};
    count_visits(a, base, reads);
    count_visits(b, base, writes);
    bool overlaps = false;
    for (size_t e = 0; e < COUNT_OF(base); e++) overlaps |= writes[e] > 1 || (writes[e] && reads[e]);
    if (a.data == b.data) continue; /* that may be a scaling in place */
    const gn_status status = gn_omatcopy(1, a, b, .stream = host);
    if ((status != GN_OK) != overlaps) cr_assert_fail("trial %d: %s", trial, overlaps ? "accepted" : gn_last_error());
    accepted += status == GN_OK;
  }
  cr_assert(accepted > 5000 && accepted < 18000);
  gn_stream_destroy(&host);
}
