/* Batched BLAS on views of float, double or either complex type, in any layout. Rank 2 is one matrix, and rank 3 is
 * (batch, row, column); rank 1 is one vector, and rank 2 is (batch, element). An input with no batch dimension serves
 * every matrix of the output.
 *
 * Each call evaluates its arguments once, takes options after them, is queued like a kernel, and returns a gn_status.
 * GN_ERROR_ARGUMENT means a bad shape, option or overlap, and that nothing was written. */
#ifndef GRANUM_BLAS_H
#define GRANUM_BLAS_H

#include <granum/blas/forms.h>

/* (alpha, a, b, beta, c, .trans_a, .trans_b): c = alpha op(a) op(b) + beta c */
#define gn_gemm(...) GN_PRODUCT(GN_GEMM, __VA_ARGS__, )
/* (alpha, a, x, beta, y, .trans): y = alpha op(a) x + beta y */
#define gn_gemv(...) GN_PRODUCT(GN_GEMV, __VA_ARGS__, )

/* (alpha, a, b, .side, .uplo, .trans, .diag): b = alpha op(a) b, or alpha b op(a), for a triangular a */
#define gn_trmm(...) GN_ONTO(GN_TRMM, __VA_ARGS__, )
/* The same with the inverse of op(a). */
#define gn_trsm(...) GN_ONTO(GN_TRSM, __VA_ARGS__, )
/* (a, x, .uplo, .trans, .diag) */
#define gn_trsv(...) GN_ONTO(GN_TRSV, 1, __VA_ARGS__, )

/* (alpha, x, y): y += alpha x */
#define gn_axpy(...) GN_ONTO(GN_AXPY, __VA_ARGS__, )
/* (alpha, x): x *= alpha */
#define gn_scal(...) GN_SCALING(GN_SCAL, __VA_ARGS__, )

/* A result or a status goes to a pointer, or for a batch to a view of rank 1. One in host memory makes the call wait.
 */

/* (x, y, result); gn_dotc conjugates x */
#define gn_dot(...) GN_INNER_PRODUCT(GN_DOT, __VA_ARGS__, )
#define gn_dotc(...) GN_INNER_PRODUCT(GN_DOTC, __VA_ARGS__, )
/* (x, result), which is real */
#define gn_nrm2(...) GN_LENGTH(GN_NRM2, __VA_ARGS__, )

/* Pivots and statuses are LAPACK's ints, which count from 1. In the solves, b may hold vectors. */

/* (a, pivots, info): a = P L U */
#define gn_getrf(...) GN_LU(GN_GETRF, __VA_ARGS__, )
/* (a, pivots, b, .trans) */
#define gn_getrs(...) GN_LU_SOLVE(GN_GETRS, __VA_ARGS__, )
/* (a, pivots, inverse, info); the inverse may be a itself */
#define gn_getri(...) GN_LU_INVERSE(GN_GETRI, __VA_ARGS__, )
/* (a, info, .uplo) */
#define gn_potrf(...) GN_CHOLESKY(GN_POTRF, __VA_ARGS__, )
/* (a, b, .uplo) */
#define gn_potrs(...) GN_ONTO(GN_POTRS, 1, __VA_ARGS__, )

/* (alpha, a, b, .trans): b = alpha op(a) */
#define gn_omatcopy(...) GN_ONTO(GN_OMATCOPY, __VA_ARGS__, )
/* The same, where b is a itself, or another shape over the same memory. */
#define gn_imatcopy(...) GN_ONTO(GN_IMATCOPY, __VA_ARGS__, )
/* (alpha, a, beta, b, c, .trans_a, .trans_b): c = alpha op(a) + beta op(b); c may be an a or b that is not transposed
 */
#define gn_omatadd(...) GN_SUM(GN_OMATADD, __VA_ARGS__, )

/* The rest serves those macros. */

typedef struct gn_blas_view {
  const void *view; /* or for rank 0, the pointer */
  int rank;
  gn_element element;
} gn_blas_view;

typedef struct gn_blas_views {
  gn_blas_view inputs[2], output, pivots, results;
} gn_blas_views;

GN_API gn_status gn_blas_on_views(gn_complex_double alpha, gn_complex_double beta, const gn_blas_views *views,
                                  const gn_blas_options *options);

#define GN_READ(v) \
  { GN_COPY_OF(v), GN_RANK(v), GN_ELEMENT_OF(v) }
#define GN_WRITTEN(v) \
  { GN_COPY_OF(v), GN_RANK(v) + GN_REQUIRE_WRITABLE(v), GN_ELEMENT_OF(v) }
#define GN_IF_RESULT(T, element) T * : element, GN_VIEW(T, 1) : element
#define GN_IF_POINTER(T, element) T * : 0
#define GN_RESULTS(r)                                                                             \
  {                                                                                               \
    (__typeof__((void)0, (r))[1]){r}, _Generic((r), GN_EACH_ELEMENT(GN_IF_POINTER), default : 1), \
        _Generic((r), GN_EACH_ELEMENT(GN_IF_RESULT))                                              \
  }

#define GN_ON_VIEWS(alpha, beta, views, options) \
  gn_blas_on_views((gn_complex_double)(alpha), (gn_complex_double)(beta), &(gn_blas_views){GN_UNWRAP views}, &options)

#define GN_PRODUCT(which, alpha, a, b, beta, c, ...)                                      \
  GN_ON_VIEWS(alpha, beta, (.inputs = {GN_READ(a), GN_READ(b)}, .output = GN_WRITTEN(c)), \
              GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_SUM(which, alpha, a, beta, b, ...) GN_PRODUCT(which, alpha, a, b, beta, __VA_ARGS__)
#define GN_ONTO(which, alpha, a, b, ...) \
  GN_ON_VIEWS(alpha, 0, (.inputs = {GN_READ(a)}, .output = GN_WRITTEN(b)), GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_SCALING(which, alpha, x, ...) \
  GN_ON_VIEWS(alpha, 0, (.output = GN_WRITTEN(x)), GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_INNER_PRODUCT(which, x, y, r, ...) \
  GN_ON_VIEWS(1, 0, (.inputs = {GN_READ(x), GN_READ(y)}, .results = GN_RESULTS(r)), GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_LENGTH(which, x, r, ...) \
  GN_ON_VIEWS(1, 0, (.inputs = {GN_READ(x)}, .results = GN_RESULTS(r)), GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_LU(which, a, p, info, ...)                                                                \
  GN_ON_VIEWS(1, 0, (.output = GN_WRITTEN(a), .pivots = GN_WRITTEN(p), .results = GN_RESULTS(info)), \
              GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_LU_SOLVE(which, a, p, b, ...)                                                     \
  GN_ON_VIEWS(1, 0, (.inputs = {GN_READ(a)}, .output = GN_WRITTEN(b), .pivots = GN_READ(p)), \
              GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_LU_INVERSE(which, a, p, b, info, ...)                                                                    \
  GN_ON_VIEWS(1, 0,                                                                                                 \
              (.inputs = {GN_READ(a)}, .output = GN_WRITTEN(b), .pivots = GN_READ(p), .results = GN_RESULTS(info)), \
              GN_BLAS_OPTIONS(which, __VA_ARGS__))
#define GN_CHOLESKY(which, a, info, ...) \
  GN_ON_VIEWS(1, 0, (.output = GN_WRITTEN(a), .results = GN_RESULTS(info)), GN_BLAS_OPTIONS(which, __VA_ARGS__))

#endif
