/* Every routine by OpenBLAS and LAPACKE, in double complex, which holds the other types' values exactly. */
#include <cblas.h>
#include <lapacke.h>

#include "tests/blas/problems.h"

static int leading(const matrices *given, int which) { return given->rows[which] > 0 ? given->rows[which] : 1; }

/* c = alpha op(a) + beta c, which OpenBLAS takes in two steps. */
static void add(const matrices *given, int which, gn_trans op, number alpha, number beta) {
  const int size = given->rows[C] * given->columns[C];
  number *const term = calloc((size_t)size + 1, sizeof *term);
  if (alpha != 0 && size > 0)
    cblas_zomatcopy(CblasColMajor, (enum CBLAS_TRANSPOSE)op, given->rows[which], given->columns[which],
                    (double *)&alpha, (double *)given->of[which], leading(given, which), (double *)term,
                    leading(given, C));
  for (int e = 0; e < size; e++) given->of[C][e] = term[e] + (beta == 0 ? 0 : beta * given->of[C][e]);
  free(term);
}

static void use_lu(const problem *posed, const matrices *given) {
  const int m = given->rows[C], n = given->columns[C], ld = leading(given, C), steps = given->rows[PIVOTS];
  const gn_trans op = posed->options.trans;
  number *const a = given->of[A], *const c = given->of[C];
  int *const pivots = calloc((size_t)steps + 1, sizeof *pivots);
  for (int k = 0; k < steps; k++) pivots[k] = (int)given->of[PIVOTS][k];
  if (posed->options.routine == GN_GETRF) {
    *given->of[RESULTS] = LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, m, n, c, ld, pivots);
  } else if (posed->options.routine == GN_GETRI) {
    add(given, A, GN_NO_TRANS, 1, 0);
    *given->of[RESULTS] = m ? LAPACKE_zgetri(LAPACK_COL_MAJOR, m, c, ld, pivots) : 0;
  } else {
    if (op == GN_CONJ) LAPACKE_zlacgv(m * n, c, 1);
    LAPACKE_zgetrs(LAPACK_COL_MAJOR, "NTCN"[op - GN_NO_TRANS], m, n, a, ld, pivots, c, ld);
    if (op == GN_CONJ) LAPACKE_zlacgv(m * n, c, 1);
  }
  for (int k = 0; k < steps; k++) given->of[PIVOTS][k] = pivots[k];
  free(pivots);
}

void openblas_reference(const problem *posed, const matrices *given) {
  const gn_blas_options *options = &posed->options;
  const enum CBLAS_TRANSPOSE op_a = (enum CBLAS_TRANSPOSE)options->trans, op_b = (enum CBLAS_TRANSPOSE)options->trans_b;
  const enum CBLAS_UPLO uplo = (enum CBLAS_UPLO)options->uplo;
  const enum CBLAS_DIAG diag = (enum CBLAS_DIAG)options->diag;
  const int m = (int)posed->m, n = given->columns[C], lda = leading(given, A), ldb = leading(given, B),
            ldc = leading(given, C);
  const char triangle = options->uplo == GN_UPPER ? 'U' : 'L';
  number *const a = given->of[A], *const b = given->of[B], *const c = given->of[C], *const result = given->of[RESULTS];
  switch (options->routine) {
    case GN_GEMM:
    case GN_GEMV:
      add(given, C, GN_NO_TRANS, posed->beta, 0); /* so that nothing rests on how OpenBLAS treats zero factors */
      if (posed->alpha != 0)
        cblas_zgemm(CblasColMajor, op_a, options->routine == GN_GEMV ? CblasNoTrans : op_b, m, n, (int)posed->k,
                    &posed->alpha, a, lda, b, ldb, &(number){1}, c, ldc);
      break;
    case GN_TRMM:
    case GN_TRSM:
      add(given, C, GN_NO_TRANS, posed->alpha, 0);
      if (posed->alpha != 0)
        (options->routine == GN_TRMM ? cblas_ztrmm : cblas_ztrsm)(CblasColMajor, (enum CBLAS_SIDE)options->side, uplo,
                                                                  op_a, diag, m, n, &(number){1}, a, lda, c, ldc);
      break;
    case GN_TRSV: cblas_ztrsv(CblasColMajor, uplo, op_a, diag, m, a, lda, c, 1); break;
    case GN_AXPY: cblas_zaxpy(m, &posed->alpha, a, 1, c, 1); break;
    case GN_SCAL: add(given, C, GN_NO_TRANS, posed->alpha, 0); break;
    case GN_DOT: cblas_zdotu_sub(m, a, 1, b, 1, result); break;
    case GN_DOTC: cblas_zdotc_sub(m, a, 1, b, 1, result); break;
    case GN_NRM2: *result = cblas_dznrm2(m, a, 1); break;
    case GN_GETRF:
    case GN_GETRS:
    case GN_GETRI: use_lu(posed, given); break;
    case GN_POTRF: *result = LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, triangle, m, c, ldc); break;
    case GN_POTRS: LAPACKE_zpotrs_work(LAPACK_COL_MAJOR, triangle, m, n, a, lda, c, ldc); break;
    default:
      add(given, A, options->trans, posed->alpha, 0);
      if (options->routine == GN_OMATADD) add(given, B, options->trans_b, posed->beta, 1);
  }
}
