/* A stand-in for hipBLAS, so that its provider's code runs with HIP on NVIDIA's platform. It refuses options that are
 * not numbered as hipBLAS's are. */
#include <cublas_v2.h>
#include <stdlib.h>

static int option(int value, int first, int second) {
  if (value != first && value != second && !(first == 111 && value == 113)) abort();
  return value == first ? 0 : value == second ? 1 : 2;
}

#define OP(value) (cublasOperation_t) option(value, 111, 112)
#define TRIANGLE                                                                               \
  (cublasSideMode_t) option(side, 141, 142), (cublasFillMode_t)option(uplo, 122, 121), OP(op), \
      (cublasDiagType_t)option(diag, 131, 132)

cublasStatus_t hipblasCreate(cublasHandle_t *handle) { return cublasCreate(handle); }
cublasStatus_t hipblasDestroy(cublasHandle_t handle) { return cublasDestroy(handle); }
cublasStatus_t hipblasSetStream(cublasHandle_t handle, cudaStream_t stream) { return cublasSetStream(handle, stream); }

#define DEFINE_ROUTINES(L, T)                                                                                          \
  cublasStatus_t hipblas##L##gemmStridedBatched(cublasHandle_t handle, int op_a, int op_b, int m, int n, int k,        \
                                                const T *alpha, const T *a, int lda, long long stride_a, const T *b,   \
                                                int ldb, long long stride_b, const T *beta, T *c, int ldc,             \
                                                long long stride_c, int count) {                                       \
    return cublas##L##gemmStridedBatched(handle, OP(op_a), OP(op_b), m, n, k, alpha, a, lda, stride_a, b, ldb,         \
                                         stride_b, beta, c, ldc, stride_c, count);                                     \
  }                                                                                                                    \
  cublasStatus_t hipblas##L##geam(cublasHandle_t handle, int op_a, int op_b, int m, int n, const T *alpha, const T *a, \
                                  int lda, const T *beta, const T *b, int ldb, T *c, int ldc) {                        \
    return cublas##L##geam(handle, OP(op_a), OP(op_b), m, n, alpha, a, lda, beta, b, ldb, c, ldc);                     \
  }                                                                                                                    \
  cublasStatus_t hipblas##L##trmm(cublasHandle_t handle, int side, int uplo, int op, int diag, int m, int n,           \
                                  const T *alpha, const T *a, int lda, const T *b, int ldb, T *c, int ldc) {           \
    return cublas##L##trmm_v2(handle, TRIANGLE, m, n, alpha, a, lda, b, ldb, c, ldc);                                  \
  }                                                                                                                    \
  cublasStatus_t hipblas##L##trsmBatched(cublasHandle_t handle, int side, int uplo, int op, int diag, int m, int n,    \
                                         const T *alpha, const T *const *a, int lda, T *const *b, int ldb,             \
                                         int count) {                                                                  \
    return cublas##L##trsmBatched(handle, TRIANGLE, m, n, alpha, a, lda, b, ldb, count);                               \
  }

DEFINE_ROUTINES(S, float)
DEFINE_ROUTINES(D, double)
DEFINE_ROUTINES(C, cuComplex)
DEFINE_ROUTINES(Z, cuDoubleComplex)
