/* The BLAS routines and interfaces that granum-blas-bench leaves out. */
#include <granum/blas_in_kernels.h>

#include "tools/survey/shapes.h"

#ifdef IS_REAL
typedef number magnitude;
GN_DECLARE_VIEW_ALIAS(magnitude, number);
#else
typedef double magnitude;
GN_DECLARE_VIEW_ALIAS(magnitude, double);
#endif

static GN_BOX_KERNEL(set_factors, (q, i, j), view(number, 3, a), view(int, 2, pivots)) {
  GN_AT(a, q, i, j) = (number)(i == j);
  if (j == 0) GN_AT(pivots, q, i) = (int)(i + 1 + (q + 5 * i) % (a.extent[1] - i));
}

static GN_RANGE_KERNEL(point_at, q, value(number **, pointers), value(number *, first), value(gn_index, stride)) {
  pointers[q] = first + q * stride;
}

static GN_RANGE_KERNEL(multiply_in_kernel, q, view(number, 3, a), view(number, 3, c)) {
  GN_VIEW(number, 2) factor, product;
  gn_subview(&factor, a, q, GN_SPAN(0, 4), GN_SPAN(0, 4));
  gn_subview(&product, c, q, GN_SPAN(0, 4), GN_SPAN(0, 4));
  gn_gemm_by(gn_one_thread(), 1, factor, factor, 0, product);
}

static void survey_long_vectors(const setting *of) {
  const gn_index n = of->items;
  const GN_VIEW(number, 1) x = vector(of, 0, n), y = vector(of, 1, n);
  number result;
  magnitude length;
  TIME("axpy", 2 * n, n) gn_axpy(2, x, y);
  TIME("scal", n, n) gn_scal(-1, y);
  TIME("dot", 2 * n, 0) gn_dot(x, y, &result);
  TIME("nrm2", n, 0) gn_nrm2(x, &length);
}

#define SIZED(name) (m == 4 ? name ", batch of 4" : name ", batch of 25")

static void survey_batches(const setting *of, gn_index m) {
  const gn_index vectors = of->items / m, count = vectors / m, all = count * m * m, sides = count * m;
  const GN_VIEW(number, 2) x = matrix(of, 0, vectors, m), y = matrix(of, 1, vectors, m), b = matrix(of, 1, count, m);
  const GN_VIEW(number, 3) a = block(of, 2, count, m, m), c = block(of, 1, count, m, m);
  const GN_VIEW(magnitude, 1) lengths = {of->arenas[2], {vectors}, {1}};
  TIME(SIZED("dot"), 2 * vectors * m, vectors) gn_dot(x, y, vector(of, 2, vectors));
  TIME(SIZED("nrm2"), vectors * m, vectors) gn_nrm2(x, lengths);

  GN_VIEW(int, 2) pivots;
  GN_VIEW(int, 1) info;
  gn_view_alloc(&pivots, "pivots", (count, m), .layout = of->layout);
  gn_view_alloc(&info, "info", (count));
  set_factors(gn_box((0, 0, 0), (count, m, m)), a, pivots);
  TIME(SIZED("gemv"), all + sides, sides) gn_gemv(1, a, matrix(of, 0, count, m), 0, b);
  TIME(SIZED("trsv"), all + sides, sides) gn_trsv(a, b);
  TIME(SIZED("potrs"), all + sides, sides) gn_potrs(a, b);
  TIME(SIZED("getrs"), all + 2 * sides, sides) gn_getrs(a, pivots, b);
  TIME(SIZED("getri"), all + sides, all) gn_getri(a, pivots, c, info);
  TIME(SIZED("imatcopy"), all, all) gn_imatcopy(1, c, c, .trans = GN_TRANS);
  TIME(SIZED("gemm by one matrix"), all, all) gn_gemm(1, matrix(of, 0, m, m), a, 0, c);
  if (m == 4) TIME("gemm in a kernel, batch of 4", all, all) multiply_in_kernel(gn_range(0, count), a, c);
  gn_view_free(&pivots);
  gn_view_free(&info);

  GN_VIEW(size_t, 1) addresses;
  gn_view_alloc(&addresses, "pointers", (count));
  number **const pointers = (number **)addresses.data;
  point_at(gn_range(0, count), pointers, c.data, m * m);
  const gn_major order = of->layout == GN_LAYOUT_LEFT ? GN_COLUMN_MAJOR : GN_ROW_MAJOR;
  const number *const first = x.data;
  TIME(SIZED("gemm on pointers"), 2 * all, all)
  gn_gemm_batch(order, GN_NO_TRANS, GN_NO_TRANS, m, m, m, 1, a.data, m, m * m, first, m, m * m, 0, pointers, m, 0,
                count);
  TIME(SIZED("gemm, padded"), 2 * all, all)
  gn_gemm_batch(order, GN_NO_TRANS, GN_NO_TRANS, m - 1, m - 1, m - 1, 1, a.data, m, m * m, first, m, m * m, 0, c.data,
                m, m * m, count);
  gn_view_free(&addresses);
}

static void survey_large_matrices(const setting *of) {
  const gn_index n = of->items, side = edge_of(n, 2), all = side * side;
  const GN_VIEW(number, 2) a = matrix(of, 0, side, side), b = matrix(of, 1, side, side);
  TIME("gemv, square", all, side) gn_gemv(1, a, vector(of, 2, side), 0, vector(of, 1, side));
  TIME("gemv, n x 10", n, n / 10) gn_gemv(1, matrix(of, 0, n / 10, 10), vector(of, 2, 10), 0, vector(of, 1, n / 10));
  TIME("gemv, 10 x n", n + n / 10, 10)
  gn_gemv(1, matrix(of, 0, n / 10, 10), vector(of, 2, n / 10), 0, vector(of, 1, 10), .trans = GN_TRANS);
  TIME("gemm, n x 10 by 10 x 10", n, n)
  gn_gemm(1, matrix(of, 0, n / 10, 10), matrix(of, 2, 10, 10), 0, matrix(of, 1, n / 10, 10));
  TIME("gemm, 10 x n by n x 10", 2 * n, 100)
  gn_gemm(1, matrix(of, 0, n / 10, 10), matrix(of, 2, n / 10, 10), 0, matrix(of, 1, 10, 10), .trans_a = GN_TRANS);
  if (n / 200 >= 200) TIME("gemv, batch of 200", n, n / 200)
  gn_gemv(1, block(of, 0, n / 200 / 200, 200, 200), vector(of, 2, 200), 0, matrix(of, 1, n / 200 / 200, 200));
  TIME("omatcopy, square", all, all) gn_omatcopy(1, a, b, .trans = GN_TRANS);
  TIME("omatcopy, square and scaled", all, all) gn_omatcopy(2, a, b, .trans = GN_TRANS);
}
