/* Every routine by cuBLAS and cuSOLVER, in double complex, with none of Granum in between. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <math.h>
#include <string.h>

#include "tests/blas/problems.h"

enum { ROOM_BYTES = 64 << 20, WORK_BYTES = 16 << 20 };

#define MUST(call) cr_assert((call) == 0, #call)

static cublasHandle_t blas;
static cusolverDnHandle_t solver;
static char *room; /* pinned, so that the host and the GPU share it */
static cuDoubleComplex *work;

static void start(void) {
  if (blas) return;
  MUST(cublasCreate(&blas));
  MUST(cusolverDnCreate(&solver));
  MUST(cudaMallocHost((void **)&room, ROOM_BYTES));
  MUST(cudaMalloc((void **)&work, WORK_BYTES));
}

/* cuBLAS cannot conjugate without transposing, so that is done to the copy. */
static cublasOperation_t operation(gn_trans op, cuDoubleComplex *matrix, int size) {
  for (int e = 0; e < size && op == GN_CONJ; e++) matrix[e].y = -matrix[e].y;
  return op == GN_TRANS ? CUBLAS_OP_T : op == GN_CONJ_TRANS ? CUBLAS_OP_C : CUBLAS_OP_N;
}

static void solve(const problem *posed, const matrices *given, cuDoubleComplex *const *of, int *pivots, int *info) {
  const gn_blas_options *options = &posed->options;
  const int routine = options->routine, m = (int)posed->m, n = given->columns[C], lda = given->rows[A],
            ldb = given->rows[B];
  const bool has_op =
      routine != GN_AXPY && routine != GN_DOT && routine != GN_DOTC && routine != GN_GETRI && routine != GN_POTRS;
  const cublasOperation_t op_a = operation(has_op ? options->trans : GN_NO_TRANS, of[A], lda * given->columns[A]);
  const cublasOperation_t op_b = operation(routine == GN_GEMM || routine == GN_OMATADD ? options->trans_b : GN_NO_TRANS,
                                           of[B], ldb * given->columns[B]);
  const cublasSideMode_t side = options->side == GN_SIDE_RIGHT ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT;
  const cublasFillMode_t uplo = options->uplo == GN_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
  const cublasDiagType_t diag = options->diag == GN_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
  const cuDoubleComplex alpha = {creal(posed->alpha), cimag(posed->alpha)},
                        beta = {creal(posed->beta), cimag(posed->beta)}, zero = {0, 0};
  cuDoubleComplex *const a = of[A], *const b = of[B], *const c = of[C];
  switch (routine) {
    case GN_GEMM: MUST(cublasZgemm(blas, op_a, op_b, m, n, (int)posed->k, &alpha, a, lda, b, ldb, &beta, c, m)); break;
    case GN_GEMV: MUST(cublasZgemv(blas, op_a, lda, given->columns[A], &alpha, a, lda, b, 1, &beta, c, 1)); break;
    case GN_TRMM: MUST(cublasZtrmm(blas, side, uplo, op_a, diag, m, n, &alpha, a, lda, c, m, c, m)); break;
    case GN_TRSM: MUST(cublasZtrsm(blas, side, uplo, op_a, diag, m, n, &alpha, a, lda, c, m)); break;
    case GN_TRSV: MUST(cublasZtrsv(blas, uplo, op_a, diag, m, a, lda, c, 1)); break;
    case GN_AXPY: MUST(cublasZaxpy(blas, m, &alpha, a, 1, c, 1)); break;
    case GN_SCAL: MUST(cublasZgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, 1, &alpha, c, m, &zero, c, m, c, m)); break;
    case GN_DOT: MUST(cublasZdotu(blas, m, a, 1, b, 1, of[RESULTS])); break;
    case GN_DOTC: MUST(cublasZdotc(blas, m, a, 1, b, 1, of[RESULTS])); break;
    case GN_NRM2: MUST(cublasDznrm2(blas, m, a, 1, &of[RESULTS]->x)); break;
    case GN_GETRF: MUST(cusolverDnZgetrf(solver, m, n, c, m, work, pivots, info)); break;
    case GN_GETRI:
      for (int e = 0; e < m * m; e++) c[e] = (cuDoubleComplex){e % (m + 1) == 0, 0};
      /* fall through */
    case GN_GETRS: MUST(cusolverDnZgetrs(solver, op_a, m, n, a, m, pivots, c, m, info)); break;
    case GN_POTRF: MUST(cusolverDnZpotrf(solver, uplo, m, c, m, work, WORK_BYTES / sizeof *work, info)); break;
    case GN_POTRS: MUST(cusolverDnZpotrs(solver, uplo, m, n, a, m, c, m, info)); break;
    case GN_OMATADD: MUST(cublasZgeam(blas, op_a, op_b, m, n, &alpha, a, lda, &beta, b, ldb, c, m)); break;
    default: MUST(cublasZgeam(blas, op_a, CUBLAS_OP_N, m, n, &alpha, a, lda, &zero, c, m, c, m));
  }
  MUST(cudaDeviceSynchronize());
}

void cublas_reference(const problem *posed, const matrices *given) {
  start();
  cuDoubleComplex *of[OPERANDS], *next = (cuDoubleComplex *)room;
  size_t sizes[OPERANDS];
  for (int o = 0; o < OPERANDS; o++) {
    sizes[o] = (size_t)given->rows[o] * (size_t)given->columns[o];
    of[o] = next;
    next += sizes[o];
    cr_assert((char *)(next + posed->m + 1) < room + ROOM_BYTES);
    if (given->of[o]) memcpy(of[o], given->of[o], sizes[o] * sizeof(number));
  }
  int *const info = (int *)next, *const pivots = info + 1;
  for (size_t k = 0; k < sizes[PIVOTS]; k++) pivots[k] = (int)of[PIVOTS][k].x;
  solve(posed, given, of, pivots, info);

  const int routine = posed->options.routine;
  if (routine == GN_GETRF || routine == GN_GETRI || routine == GN_POTRF) of[RESULTS]->x = *info;
  for (size_t k = 0; k < sizes[PIVOTS]; k++) of[PIVOTS][k].x = pivots[k];
  for (size_t e = 0; e < sizes[C] && routine == GN_POTRF; e++) /* cuSOLVER uses the other triangle as workspace */
    if (isnan(creal(given->of[C][e]))) of[C][e].x = NAN;
  for (int o = C; o < OPERANDS; o++)
    if (given->of[o]) memcpy(given->of[o], of[o], sizes[o] * sizeof(number));
}
