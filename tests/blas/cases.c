/* Inputs on which BLAS libraries have gone wrong, with their answers worked out by hand. */
#include <math.h>

#include "tests/blas/problems.h"

#define ON_BACKEND(T, name, ...)                        \
  GN_VIEW(T, 1) name;                                   \
  do {                                                  \
    T values[] = {__VA_ARGS__};                         \
    GN_VIEW(T, 1) on_host;                              \
    gn_view_wrap(&on_host, values, (COUNT_OF(values))); \
    gn_view_alloc(&name, #name, (COUNT_OF(values)));    \
    gn_deep_copy(name, on_host);                        \
  } while (0)

#define assert_values_and_free(T, view, ...)                                     \
  do {                                                                           \
    const T expected[] = {__VA_ARGS__};                                          \
    cr_assert((view).extent[0] == COUNT_OF(expected));                           \
    assert_elements_and_free(view, i, expected[(size_t)i % COUNT_OF(expected)]); \
  } while (0)

Test(blas_cases, a_zero_comes_first_and_a_singular_matrix_spoils_no_other) {
  ON_BACKEND(double, a, 0, 2, -3, 0, /**/ 1, 2, 2, 4, /**/ 0, 0, 0, 5, /**/ 2, 0, 2, 4);
  ON_BACKEND(double, b, 1, -4, /**/ 0, 0, /**/ 0, 0, /**/ 2, 10);
  ON_BACKEND(int, pivots, 0, 0, 0, 0, 0, 0, 0, 0);
  int info[4];
  gn_getrf_batch(GN_ROW_MAJOR, 2, 2, a.data, 2, 4, pivots.data, 2, info, 4);
  cr_assert(info[0] == 0 && info[1] == 2 && info[2] == 1 && info[3] == 0);
  gn_getrs_batch(GN_ROW_MAJOR, GN_NO_TRANS, 2, 1, a.data, 2, 12, pivots.data, 6, b.data, 1, 6, 2);
  assert_values_and_free(double, b, 4.0 / 3, 0.5, 0, 0, 0, 0, 1, 2);
  assert_values_and_free(int, pivots, 2, 2, 2, 2, 1, 2, 1, 2); /* the first of equals wins */
  assert_values_and_free(double, a, -3, 0, 0, 2, /**/ 2, 4, 0.5, 0, /**/ 0, 0, 0, 5, /**/ 2, 0, 1, 4);
}

Test(blas_cases, a_tiny_pivot_does_not_overflow) {
  ON_BACKEND(double, a, 0x1p-1060, 0, 0x1p-1061, 1);
  ON_BACKEND(int, pivots, 0, 0);
  int info = -1;
  gn_getrf_batch(GN_ROW_MAJOR, 2, 2, a.data, 2, 0, pivots.data, 0, &info, 1);
  cr_assert(info == 0);
  assert_values_and_free(double, a, 0x1p-1060, 0, 0.5, 1);
  assert_values_and_free(int, pivots, 1, 2);
}

Test(blas_cases, an_indefinite_matrix_spoils_no_other) {
  ON_BACKEND(float, a, 4, -1, 2, 10, /**/ 1, -1, 2, 1, /**/ NAN, -1, 0, 1, /**/ 16, -1, 8, 5);
  int info[4];
  gn_potrf_batch(GN_ROW_MAJOR, GN_LOWER, 2, a.data, 2, 4, info, 4);
  cr_assert(info[0] == 0 && info[1] == 2 && info[2] == 1 && info[3] == 0);
  ON_BACKEND(float, good, 0, 0, 0, 0, 0, 0, 0, 0);
  gn_omatcopy_batch(GN_ROW_MAJOR, GN_NO_TRANS, 2, 4, 1, a.data, 12, 0, good.data, 4, 0, 1);
  assert_values_and_free(float, good, 2, -1, 1, 3, 4, -1, 2, 1);
  gn_view_free(&a);
}

/* Each matrix is 4 times the identity, but with zeros on the diagonal from the place that its status names. */
static void check_statuses(int n, int count, bool is_cholesky) {
  GN_VIEW(double, 1) a, start;
  GN_VIEW(int, 1) pivots;
  int info[64];
  const gn_index each = (gn_index)n * n;
#define STATUS(q) ((q) % 3 ? 0 : ((q) / 3 + n / 2) % n + 1)
#define IS_KEPT(e) ((e) % each % (n + 1) == 0 && (!STATUS((e) / each) || (e) % n + 1 < STATUS((e) / each)))
  gn_view_alloc(&a, "a", (count * each));
  gn_view_alloc(&pivots, "pivots", ((gn_index)count * n));
  gn_view_mirror(&start, a);
  for (gn_index e = 0; e < count * each; e++) GN_AT(start, e) = IS_KEPT(e) ? 4 : 0;
  gn_deep_copy(a, start);
  if (is_cholesky)
    gn_potrf_batch(GN_ROW_MAJOR, GN_LOWER, n, a.data, n, each, info, count);
  else
    gn_getrf_batch(GN_ROW_MAJOR, n, n, a.data, n, each, pivots.data, n, info, count);
  for (int q = 0; q < count; q++) cr_assert(info[q] == STATUS(q), "order %d, matrix %d: %d", n, q, info[q]);
  gn_deep_copy(start, a);
  for (gn_index e = 0; e < count * each; e++)
    if (!is_cholesky || !STATUS(e / each)) cr_assert(GN_AT(start, e) == (!IS_KEPT(e) ? 0 : is_cholesky ? 2 : 4));
  gn_view_free(&start);
  gn_view_free(&a);
  gn_view_free(&pivots);
}

Test(blas_cases, a_status_names_the_first_bad_pivot_at_each_order) {
  for (int is_cholesky = 0; is_cholesky < 2; is_cholesky++) {
    for (int n = gn_backend_is_gpu() ? 10 : 1; n <= 10; n++) check_statuses(n, 43, is_cholesky);
    check_statuses(101, 2, is_cholesky);
  }
}

static GN_BOX_KERNEL(shift_rows, (q, i, j), view(float, 3, a)) {
  GN_AT(a, q, i, j) = j == (i + q) % a.extent[1] && q % 1000 != 999 ? (float)(q + 1) : 0;
}

static GN_BOX_KERNEL(count_wrong_factors, (q, i, j), view(float, 3, a), view(int, 2, pivots), view(int, 1, info),
                     reduce(sum, int, wrong)) {
  const gn_index n = a.extent[1];
  const bool is_zero = q % 1000 == 999;
  *wrong += GN_AT(a, q, i, j) != (i == j && !is_zero ? (float)(q + 1) : 0);
  *wrong += GN_AT(info, q) != is_zero || GN_AT(pivots, q, 0) != (is_zero ? 1 : (n - q % n) % n + 1);
}

Test(blas_cases, a_batch_that_is_copied_in_parts_keeps_each_members_results) {
  if (!gn_backend_is_gpu() || is_checking()) cr_skip_test("only a real GPU is quick enough");
  enum { COUNT = 33001, ORDER = 64 };
  GN_VIEW(float, 3) a;
  GN_VIEW(int, 2) pivots;
  GN_VIEW(int, 1) info;
  gn_view_alloc(&a, "a", (COUNT, ORDER, ORDER));
  gn_view_alloc(&pivots, "pivots", (COUNT, ORDER));
  gn_view_alloc(&info, "info", (COUNT));
  const gn_box_policy all = gn_box((0, 0, 0), (COUNT, ORDER, ORDER));
  shift_rows(all, a);
  gn_getrf(a, pivots, info);
  int wrong = -1;
  count_wrong_factors(all, a, pivots, info, &wrong);
  cr_assert(wrong == 0);
  gn_view_free(&a);
  gn_view_free(&pivots);
  gn_view_free(&info);
}

Test(blas_cases, an_inverse_may_replace_its_factors) {
  ON_BACKEND(double, a, 0, 2, 4, 8, /**/ 1, 2, 2, 4);
  ON_BACKEND(int, pivots, 0, 0, 0, 0);
  int info[2];
  gn_getrf_batch(GN_ROW_MAJOR, 2, 2, a.data, 2, 4, pivots.data, 2, info, 2);
  gn_getri_batch(GN_ROW_MAJOR, 2, a.data, 2, 4, pivots.data, 2, a.data, 2, 4, info, 2);
  cr_assert(info[0] == 0 && info[1] == 2);
  gn_view_resize(&a, (4));
  assert_values_and_free(double, a, -1, 0.25, 0.5, 0);
  gn_view_free(&pivots);
}

Test(blas_cases, a_pivot_outside_the_matrix_gives_nan) {
  ON_BACKEND(double, a, 1, 0, 0, 1);
  ON_BACKEND(double, b, 1, 2);
  ON_BACKEND(int, pivots, 0, 1000000);
  gn_getrs_batch(GN_ROW_MAJOR, GN_NO_TRANS, 2, 1, a.data, 2, 0, pivots.data, 0, b.data, 1, 0, 1);
  double length = 0;
  gn_nrm2(b, &length);
  cr_assert(isnan(length));
  ON_BACKEND(double, inverse, 0, 0, 0, 0);
  gn_getri_batch(GN_ROW_MAJOR, 2, a.data, 2, 0, pivots.data, 0, inverse.data, 2, 0, (int[]){0}, 1);
  gn_nrm2(inverse, &length);
  cr_assert(isnan(length));
  gn_view_free(&inverse);
  gn_view_free(&a);
  gn_view_free(&b);
  gn_view_free(&pivots);
}

Test(blas_cases, a_transpose_in_place_writes_nothing_outside) {
  ON_BACKEND(double, a, -1, 0, 1, 2, 3, 4, 5, 6, 7, -1);
  gn_imatcopy_batch(GN_ROW_MAJOR, GN_TRANS, 4, 2, 1, a.data + 1, 2, 4, 0, 1);
  assert_values_and_free(double, a, -1, 0, 2, 4, 6, 1, 3, 5, 7, -1);
}

/* Element (r, c) of member q holds a code for all three, so each has one right place. */
static void check_in_place(gn_index count, gn_index m, gn_index n, bool transposes, gn_index lda, gn_index ldb) {
  const gn_index rows = transposes ? n : m, columns = transposes ? m : n,
                 stride = gn_index_max(m * lda, rows * ldb) + 1;
  GN_VIEW(double, 1) memory, start;
  gn_view_alloc(&memory, "memory", (count * stride));
  gn_view_mirror(&start, memory);
  for (gn_index e = 0; e < count * stride; e++) GN_AT(start, e) = (double)e;
  gn_deep_copy(memory, start);
  gn_view_free(&start);
  gn_imatcopy_batch(GN_ROW_MAJOR, transposes ? GN_TRANS : GN_NO_TRANS, m, n, -2, memory.data, lda, ldb, stride, count);
#define ROW (e % stride / ldb)
#define COLUMN (e % stride % ldb)
  assert_elements_and_free(
      memory, e,
      (double)(ROW >= rows || COLUMN >= columns
                   ? e
                   : -2 * (e - e % stride + (transposes ? COLUMN * lda + ROW : ROW * lda + COLUMN))));
}

Test(blas_cases, copies_in_place_change_shapes_and_leading_dimensions) {
  check_in_place(41, 6, 6, true, 6, 6);
  check_in_place(41, 5, 3, true, 4, 7);
  check_in_place(41, 5, 3, false, 3, 7);
  check_in_place(2, unless_checking(300, 90), 170, true, 171, 302);
}

Test(blas_cases, a_view_in_any_layout_transposes_in_place) {
  GN_VIEW(double, 3) a;
  ON_BACKEND(double, memory, 0, 1, 2, 3, 4, 5, 6, 7);
  gn_view_wrap(&a, memory.data, (2, 2, 2), .layout = GN_LAYOUT_LEFT);
  gn_imatcopy(1, a, a, .trans = GN_TRANS);
  gn_omatadd(2, a, 1, a, a);
  assert_values_and_free(double, memory, 0, 3, 12, 15, 6, 9, 18, 21);
}

Test(blas_cases, lengths_neither_overflow_nor_vanish) {
  ON_BACKEND(double, wide, 0x3p1000, 0x4p1000, 0x3p-1070, 0x4p-1070, 0, 0, INFINITY, 1);
  ON_BACKEND(float, narrow, 0x3p120F, 0x4p120F, 0x3p-149F, 0x4p-149F);
  double wides[4];
  float narrows[2];
  gn_nrm2_batch(2, wide.data, 1, 2, wides, 4);
  gn_nrm2_batch(2, narrow.data, 1, 2, narrows, 2);
  cr_assert(wides[0] == 0x5p1000 && wides[1] == 0x5p-1070 && wides[2] == 0 && wides[3] == INFINITY);
  cr_assert(narrows[0] == 0x5p120F && narrows[1] == 0x5p-149F);
  gn_view_free(&wide);
  gn_view_free(&narrow);
}

Test(blas_cases, lengths_out_of_range_spoil_no_others_in_a_batch) {
  ON_BACKEND(double, x, 3, 4, 0x3p1000, 0x4p1000, 5, 12, 0x3p-1070, 0x4p-1070, 0, 0, 8, 6, 0, 1, 2, 0, 0x4p900,
             0x3p900);
  ON_BACKEND(double, lengths, -1, -1, -1, -1, -1, -1, -1, -1, -1);
  gn_nrm2_batch(2, x.data, 1, 2, lengths.data, 9);
  assert_values_and_free(double, lengths, 5, 0x5p1000, 13, 0x5p-1070, 0, 10, 1, 2, 0x5p900);
  gn_view_free(&x);
}

Test(blas_cases, an_infinity_reaches_only_the_rows_of_a_triangular_product_that_use_it) {
  ON_BACKEND(double, a, 1, 1, 1, NAN, 1, 1, NAN, NAN, 1);
  ON_BACKEND(double, b, 1, 2, INFINITY, 1, INFINITY, 3);
  gn_trmm_batch(GN_COLUMN_MAJOR, GN_SIDE_LEFT, GN_LOWER, GN_NO_TRANS, GN_NON_UNIT, 3, 2, 1, a.data, 3, 0, b.data, 3, 0,
                1);
  assert_values_and_free(double, b, 1, 3, INFINITY, 1, INFINITY, INFINITY);
  gn_view_free(&a);
}

Test(blas_cases, a_negative_increment_runs_backwards) {
  ON_BACKEND(double, x, 1, 2, 3);
  ON_BACKEND(double, y, 10, -1, 20, -1, 30);
  gn_axpy_batch(3, 1, x.data, -1, 0, y.data, 2, 0, 1);
  double product = 0;
  gn_dot(x, x, &product);
  cr_assert(product == 14);
  assert_values_and_free(double, y, 13, -1, 22, -1, 31);
  gn_view_free(&x);
}

Test(blas_cases, blocks_of_one_matrix_do_not_overlap) {
  GN_VIEW(double, 2) whole, column, row, corner;
  ON_BACKEND(double, memory, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  gn_view_wrap(&whole, memory.data, (3, 3));
  gn_subview(&column, whole, GN_SPAN(1, 3), GN_SPAN(0, 1));
  gn_subview(&row, whole, GN_SPAN(0, 1), GN_SPAN(1, 3));
  gn_subview(&corner, whole, GN_SPAN(1, 3), GN_SPAN(1, 3));
  gn_gemm(-1, column, row, 1, corner);
  assert_values_and_free(double, memory, 1, 2, 3, 4, -3, -6, 7, -6, -12);
}

Test(blas_cases, a_host_stream_runs_host_views_beside_any_backend) {
  problem posed = usual_problem(GN_GETRF, GN_DOUBLE, 21, 6, 6, 6, BY_ROWS);
  gn_stream_create(&posed.options.stream, .space = GN_HOST);
  posed.space = GN_HOST;
  check_problem(posed);
  gn_stream_destroy(&posed.options.stream);
}
