/* Batched BLAS on raw pointers, with the arguments of CBLAS, LAPACKE and oneAPI in their order. Each matrix or vector
 * is followed by its leading dimension or increment, and then by the stride to the next in the batch, all in elements.
 * `count` ends the list, and `.handle` and `.stream` may follow it.
 *
 * Any matrix or vector may instead be an array of pointers, in memory that the backend reaches, with a stride of 0.
 * Results and statuses are plain arrays of `count`. All else is as in <granum/blas.h>. */
#ifndef GRANUM_BLAS_RAW_H
#define GRANUM_BLAS_RAW_H

#include <granum/blas/forms.h>

#define gn_gemm_batch(major, op_a, op_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, \
                      ...)                                                                                           \
  GN_ON_POINTERS(GN_GEMM, (major, m, n, k), alpha, beta,                                                             \
                 (.inputs = {GN_IN(a, lda, stride_a), GN_IN(b, ldb, stride_b)}, .output = GN_OUT(c, ldc, stride_c)), \
                 (.trans_a = (gn_trans)(op_a), .trans_b = (gn_trans)(op_b), ), __VA_ARGS__, )

#define gn_trmm_batch(...) GN_TRIANGULAR_BATCH(GN_TRMM, __VA_ARGS__)
#define gn_trsm_batch(...) GN_TRIANGULAR_BATCH(GN_TRSM, __VA_ARGS__)
#define GN_TRIANGULAR_BATCH(which, major, hand, triangle, op, diagonal, m, n, alpha, a, lda, stride_a, b, ldb, \
                            stride_b, ...)                                                                     \
  GN_ON_POINTERS(which, (major, m, n, 0), alpha, 0,                                                            \
                 (.inputs = {GN_IN(a, lda, stride_a)}, .output = GN_OUT(b, ldb, stride_b)),                    \
                 (.side = (gn_side)(hand), GN_TRIANGLE(triangle, op, diagonal), ), __VA_ARGS__, )

#define gn_gemv_batch(major, op, m, n, alpha, a, lda, stride_a, x, incx, stride_x, beta, y, incy, stride_y, ...)       \
  GN_ON_POINTERS(GN_GEMV, (major, m, n, 0), alpha, beta,                                                               \
                 (.inputs = {GN_IN(a, lda, stride_a), GN_IN(x, incx, stride_x)}, .output = GN_OUT(y, incy, stride_y)), \
                 (.trans = (gn_trans)(op), ), __VA_ARGS__, )

#define gn_trsv_batch(major, triangle, op, diagonal, n, a, lda, stride_a, x, incx, stride_x, ...) \
  GN_ON_POINTERS(GN_TRSV, (major, 0, n, 0), 1, 0,                                                 \
                 (.inputs = {GN_IN(a, lda, stride_a)}, .output = GN_OUT(x, incx, stride_x)),      \
                 (GN_TRIANGLE(triangle, op, diagonal), ), __VA_ARGS__, )

#define gn_axpy_batch(n, alpha, x, incx, stride_x, y, incy, stride_y, ...) \
  GN_ON_POINTERS(GN_AXPY, (GN_ROW_MAJOR, 0, n, 0), alpha, 0,               \
                 (.inputs = {GN_IN(x, incx, stride_x)}, .output = GN_OUT(y, incy, stride_y)), (), __VA_ARGS__, )

#define gn_scal_batch(n, alpha, x, incx, stride_x, ...) \
  GN_ON_POINTERS(GN_SCAL, (GN_ROW_MAJOR, 0, n, 0), alpha, 0, (.output = GN_OUT(x, incx, stride_x)), (), __VA_ARGS__, )

#define gn_dot_batch(...) GN_INNER_PRODUCT_BATCH(GN_DOT, __VA_ARGS__)
#define gn_dotc_batch(...) GN_INNER_PRODUCT_BATCH(GN_DOTC, __VA_ARGS__)
#define GN_INNER_PRODUCT_BATCH(which, n, x, incx, stride_x, y, incy, stride_y, r, ...)                            \
  GN_ON_POINTERS(which, (GN_ROW_MAJOR, 0, n, 0), 1, 0,                                                            \
                 (.inputs = {GN_IN(x, incx, stride_x), GN_IN(y, incy, stride_y)}, .results = GN_EACH_ONE(r)), (), \
                 __VA_ARGS__, )

#define gn_nrm2_batch(n, x, incx, stride_x, r, ...)      \
  GN_ON_POINTERS(GN_NRM2, (GN_ROW_MAJOR, 0, n, 0), 1, 0, \
                 (.inputs = {GN_IN(x, incx, stride_x)}, .results = GN_EACH_ONE(r)), (), __VA_ARGS__, )

#define gn_getrf_batch(major, m, n, a, lda, stride_a, p, stride_p, info, ...)                                          \
  GN_ON_POINTERS(GN_GETRF, (major, m, n, 0), 1, 0,                                                                     \
                 (.output = GN_OUT(a, lda, stride_a), .pivots = GN_OUT(p, 1, stride_p), .results = GN_EACH_ONE(info)), \
                 (), __VA_ARGS__, )

#define gn_getrs_batch(major, op, n, nrhs, a, lda, stride_a, p, stride_p, b, ldb, stride_b, ...)                  \
  GN_ON_POINTERS(                                                                                                 \
      GN_GETRS, (major, n, nrhs, 0), 1, 0,                                                                        \
      (.inputs = {GN_IN(a, lda, stride_a)}, .output = GN_OUT(b, ldb, stride_b), .pivots = GN_IN(p, 1, stride_p)), \
      (.trans = (gn_trans)(op), ), __VA_ARGS__, )

#define gn_getri_batch(major, n, a, lda, stride_a, p, stride_p, b, ldb, stride_b, info, ...) \
  GN_ON_POINTERS(GN_GETRI, (major, 0, n, 0), 1, 0,                                           \
                 (.inputs = {GN_IN(a, lda, stride_a)}, .output = GN_OUT(b, ldb, stride_b),   \
                  .pivots = GN_IN(p, 1, stride_p), .results = GN_EACH_ONE(info)),            \
                 (), __VA_ARGS__, )

#define gn_potrf_batch(major, triangle, n, a, lda, stride_a, info, ...)                                                \
  GN_ON_POINTERS(GN_POTRF, (major, 0, n, 0), 1, 0, (.output = GN_OUT(a, lda, stride_a), .results = GN_EACH_ONE(info)), \
                 (.uplo = (gn_uplo)(triangle), ), __VA_ARGS__, )

#define gn_potrs_batch(major, triangle, n, nrhs, a, lda, stride_a, b, ldb, stride_b, ...)   \
  GN_ON_POINTERS(GN_POTRS, (major, n, nrhs, 0), 1, 0,                                       \
                 (.inputs = {GN_IN(a, lda, stride_a)}, .output = GN_OUT(b, ldb, stride_b)), \
                 (.uplo = (gn_uplo)(triangle), ), __VA_ARGS__, )

/* In the three copies, m x n is the shape of the input. */
#define gn_omatcopy_batch(major, op, m, n, alpha, a, lda, stride_a, b, ldb, stride_b, ...)  \
  GN_ON_POINTERS(GN_OMATCOPY, (major, m, n, 0), alpha, 0,                                   \
                 (.inputs = {GN_IN(a, lda, stride_a)}, .output = GN_OUT(b, ldb, stride_b)), \
                 (.trans = (gn_trans)(op), ), __VA_ARGS__, )

/* Along a line, the elements are `inca` and `incb` apart. */
#define gn_omatcopy2_batch(major, op, m, n, alpha, a, lda, inca, stride_a, b, ldb, incb, stride_b, ...) \
  GN_ON_POINTERS(GN_OMATCOPY2, (major, m, n, 0), alpha, 0,                                              \
                 (.inputs = {GN_IN(a, lda, stride_a)}, .output = GN_OUT(b, ldb, stride_b),              \
                  .increments = {(gn_index)(inca), (gn_index)(incb)}),                                  \
                 (.trans = (gn_trans)(op), ), __VA_ARGS__, )

#define gn_imatcopy_batch(major, op, m, n, alpha, a, lda, ldb, stride_a, ...)                    \
  GN_ON_POINTERS(GN_IMATCOPY, (major, m, n, 0), alpha, 0,                                        \
                 (.inputs = {{.leading = (gn_index)(lda)}}, .output = GN_OUT(a, ldb, stride_a)), \
                 (.trans = (gn_trans)(op), ), __VA_ARGS__, )

#define gn_omatadd_batch(major, op_a, op_b, m, n, alpha, a, lda, stride_a, beta, b, ldb, stride_b, c, ldc, stride_c, \
                         ...)                                                                                        \
  GN_ON_POINTERS(GN_OMATADD, (major, m, n, 0), alpha, beta,                                                          \
                 (.inputs = {GN_IN(a, lda, stride_a), GN_IN(b, ldb, stride_b)}, .output = GN_OUT(c, ldc, stride_c)), \
                 (.trans_a = (gn_trans)(op_a), .trans_b = (gn_trans)(op_b), ), __VA_ARGS__, )

/* The rest serves those macros. */

typedef struct gn_blas_pointer {
  const void *data;
  int kind; /* a gn_element, plus GN_POINTER_ARRAY */
  gn_index leading, stride;
} gn_blas_pointer;

enum { GN_POINTER_ARRAY = 8 };

typedef struct gn_blas_pointers {
  gn_major major;
  gn_index sizes[3], batch_count; /* m, n and k */
  gn_blas_pointer inputs[2], output, pivots, results;
  gn_index increments[2];
} gn_blas_pointers;

GN_API gn_status gn_blas_on_pointers(gn_complex_double alpha, gn_complex_double beta, const gn_blas_pointers *pointers,
                                     const gn_blas_options *options);

#define GN_IF_OUTPUT(T, element) \
  T * : element, T ** : element + GN_POINTER_ARRAY, T *const * : element + GN_POINTER_ARRAY
#define GN_IF_INPUT(T, element) GN_IF_OUTPUT(T, element), GN_IF_OUTPUT(const T, element)
#define GN_IF_PLAIN(T, element) T * : element
#define GN_POINTER(association, pointer, ld, step) \
  { pointer, _Generic((pointer), GN_EACH_ELEMENT(association)), (gn_index)(ld), (gn_index)(step) }
#define GN_IN(...) GN_POINTER(GN_IF_INPUT, __VA_ARGS__)
#define GN_OUT(...) GN_POINTER(GN_IF_OUTPUT, __VA_ARGS__)
#define GN_EACH_ONE(pointer) GN_POINTER(GN_IF_PLAIN, pointer, 1, 1)

#define GN_TRIANGLE(triangle, op, diagonal) \
  .uplo = (gn_uplo)(triangle), .trans = (gn_trans)(op), .diag = (gn_diag)(diagonal)
#define GN_SIZES(order, m, n, k) .major = (gn_major)(order), .sizes = {(gn_index)(m), (gn_index)(n), (gn_index)(k)}

#define GN_ON_POINTERS(which, shape, alpha, beta, operands, given, count, ...)                   \
  gn_blas_on_pointers(                                                                           \
      (gn_complex_double)(alpha), (gn_complex_double)(beta),                                     \
      &(gn_blas_pointers){GN_SIZES shape, .batch_count = (gn_index)(count), GN_UNWRAP operands}, \
      &(gn_blas_options){.routine = which + GN_ONLY_OPTIONS((), __VA_ARGS__), GN_UNWRAP given __VA_ARGS__})

#endif
