/* cuBLAS, cuSOLVER and MAGMA, on their default stream. */
#include <string.h>

#include "tools/blas_bench/contest.h"

enum { CUBLAS_LOWER = 0, CUBLAS_NON_UNIT = 0 };

static function *chosen, *wait_for_gpu;
static void *cublas, *cusolver, *magma_queue;

static function *in_cublas(const char *name, gn_element element) {
  return find_function("CUBLAS_LIBRARY", "libcublas.so." CUDA_MAJOR, name, "SDCZ", element);
}
static function *in_cusolver(const char *name, gn_element element) {
  return find_function("CUSOLVER_LIBRARY", "libcusolver.so.12", name, "SDCZ", element);
}
static function *in_magma(const char *name, gn_element element) {
  return find_function("MAGMA_LIBRARY", "libmagma.so", name, "sdcz", element);
}

static bool is_on_cuda(void) {
  wait_for_gpu = find_function("CUDA_LIBRARY", "libcuda.so.1", "cuCtxSynchronize", "", GN_FLOAT);
  return strcmp(gn_backend_name(), "cuda") == 0;
}

static void run_cublas(const contest *given) {
  static const float narrow[] = {1, 0, 0};
  static const double wide[] = {1, 0, 0};
  const workload *of = &given->of;
  const void *const one = of->element % 2 ? (const void *)wide : narrow, *const zero = of->element % 2
                                                                                           ? (const void *)(wide + 1)
                                                                                           : narrow + 1;
  const int flag = of->is_transposed, lda = (int)given->a.rows, count = (int)of->count;
  if (of->routine == GN_GEMM)
    ((int (*)(void *, int, int, int, int, int, const void *, void *, int, gn_index, void *, int, gn_index, const void *,
              void *, int, gn_index, int))chosen)(cublas, flag, 0, of->m, of->n, of->k, one, given->a.data, lda,
                                                  given->a.pack_stride, given->b.data, of->k, given->b.pack_stride,
                                                  zero, given->c.data, of->m, given->c.pack_stride, count);
  else if (of->routine == GN_TRSM)
    ((int (*)(void *, int, int, int, int, int, int, const void *, void **, int, void **, int, int))chosen)(
        cublas, flag, CUBLAS_LOWER, flag, CUBLAS_NON_UNIT, of->m, of->n, one, given->a_pointers, lda, given->c_pointers,
        of->m, count);
  else if (of->routine == GN_GETRF)
    ((int (*)(void *, int, void **, int, int *, int *, int))chosen)(cublas, of->n, given->c_pointers, of->m,
                                                                    given->pivots, given->info, count);
  else if (of->routine == GN_GETRS)
    ((int (*)(void *, int, int, int, void **, int, int *, void **, int, int *, int))chosen)(
        cublas, flag, of->m, of->n, given->a_pointers, lda, given->pivots, given->c_pointers, of->m, &(int){0}, count);
  else if (of->routine == GN_GETRI)
    ((int (*)(void *, int, void **, int, int *, void **, int, int *, int))chosen)(
        cublas, of->n, given->a_pointers, lda, given->pivots, given->c_pointers, of->m, given->info, count);
  else
    ((int (*)(void *, int, int, void **, int, int *, int))chosen)(cusolver, CUBLAS_LOWER, of->n, given->c_pointers,
                                                                  of->m, given->info, count);
  wait_for_gpu();
}

static entrant *enter_cublas(const workload *of) {
  static const char *const names[GN_ROUTINES] = {[GN_GEMM] = "cublas?gemmStridedBatched",
                                                 [GN_TRSM] = "cublas?trsmBatched",
                                                 [GN_GETRF] = "cublas?getrfBatched",
                                                 [GN_GETRS] = "cublas?getrsBatched",
                                                 [GN_GETRI] = "cublas?getriBatched"};
  if (!is_on_cuda() || !names[of->routine] || !(chosen = in_cublas(names[of->routine], of->element))) return NULL;
  if (!cublas) ((int (*)(void **))in_cublas("cublasCreate_v2", GN_FLOAT))(&cublas);
  return run_cublas;
}

static entrant *enter_cusolver(const workload *of) {
  if (!is_on_cuda() || of->routine != GN_POTRF || !(chosen = in_cusolver("cusolverDn?potrfBatched", of->element)))
    return NULL;
  if (!cusolver) ((int (*)(void **))in_cusolver("cusolverDnCreate", GN_FLOAT))(&cusolver);
  return run_cublas;
}

#define CALL_MAGMA(T)                                                                                         \
  if (of->routine == GN_GEMM)                                                                                 \
    ((void (*)(int, int, int, int, int, T, void **, int, void **, int, T, void **, int, int, void *))chosen)( \
        op, GN_NO_TRANS, of->m, of->n, of->k, 1, given->a_pointers, lda, given->b_pointers, of->k, 0,         \
        given->c_pointers, of->m, count, magma_queue);                                                        \
  else                                                                                                        \
    ((void (*)(int, int, int, int, int, int, T, void **, int, void **, int, int, void *))chosen)(             \
        GN_SIDE_LEFT + of->is_transposed, GN_LOWER, op, GN_NON_UNIT, of->m, of->n, 1, given->a_pointers, lda, \
        given->c_pointers, of->m, count, magma_queue)

static void run_magma(const contest *given) {
  const workload *of = &given->of;
  const int op = GN_NO_TRANS + of->is_transposed, lda = (int)given->a.rows, count = (int)of->count;
  if (of->routine == GN_GETRF) {
    ((int (*)(int, int, void **, int, void **, int *, int, void *))chosen)(
        of->m, of->n, given->c_pointers, of->m, given->pivot_pointers, given->info, count, magma_queue);
  } else if (of->routine == GN_POTRF) {
    ((int (*)(int, int, void **, int, int *, int, void *))chosen)(GN_LOWER, of->n, given->c_pointers, of->m,
                                                                  given->info, count, magma_queue);
  } else if (of->element == GN_FLOAT) {
    CALL_MAGMA(float);
  } else if (of->element == GN_DOUBLE) {
    CALL_MAGMA(double);
  } else if (of->element == GN_COMPLEX_FLOAT) {
    CALL_MAGMA(gn_complex_float);
  } else {
    CALL_MAGMA(gn_complex_double);
  }
  wait_for_gpu();
}

static entrant *enter_magma(const workload *of) {
  static const char *const names[GN_ROUTINES] = {[GN_GEMM] = "magma_?gemm_batched",
                                                 [GN_TRMM] = "magmablas_?trmm_batched",
                                                 [GN_TRSM] = "magmablas_?trsm_batched",
                                                 [GN_GETRF] = "magma_?getrf_batched",
                                                 [GN_POTRF] = "magma_?potrf_batched"};
  if (!is_on_cuda() || !names[of->routine] || !(chosen = in_magma(names[of->routine], of->element))) return NULL;
  if (magma_queue) return run_magma;
  in_magma("magma_init", GN_FLOAT)();
  ((void (*)(int, void *, void *, void *, void **, const char *, const char *, int))in_magma(
      "magma_queue_create_from_cuda_internal", GN_FLOAT))(0, NULL, NULL, NULL, &magma_queue, __func__, __FILE__,
                                                          __LINE__);
  return run_magma;
}

const peer gpu_peers[] = {{"cuBLAS", enter_cublas, BY_COLUMNS},
                          {"cuSOLVER", enter_cusolver, BY_COLUMNS},
                          {"MAGMA", enter_magma, BY_COLUMNS},
                          {0}};
