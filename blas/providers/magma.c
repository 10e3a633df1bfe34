/* MAGMA for CUDA, built with 32-bit sizes. It numbers its options as CBLAS does. */
#include "blas/providers/vendor.h"

enum { INITIALIZE, FINALIZE, CREATE_QUEUE, DESTROY_QUEUE };

typedef void create_queue(int device, void *stream, void *cublas, void *cusparse, void **queue, const char *function,
                          const char *file, int line);
typedef void destroy_queue(void *queue, const char *function, const char *file, int line);

/* MAGMA counts its users. */
static int start(gn_vendor *vendor) { return ((int (*)(void))vendor->helpers[INITIALIZE])(); }

static void drop_queue(gn_vendor *vendor) {
  if (vendor->state) ((destroy_queue *)vendor->helpers[DESTROY_QUEUE])(vendor->state, __func__, "granum", 0);
  vendor->state = NULL;
}

static void stop(gn_vendor *vendor) {
  drop_queue(vendor);
  ((int (*)(void))vendor->helpers[FINALIZE])();
}

#define MULTIPLY(T, letter)                                                                                     \
  ((void (*)(int, int, int, int, int, T, void *const *, int, void *const *, int, T, void *const *, int, int,    \
             void *))function)(a->trans, b->trans, call->m, call->n, call->k, call->alpha.letter, a->pointers,  \
                               a->leading, b->pointers, b->leading, call->beta.letter, c->pointers, c->leading, \
                               call->count, vendor->state)

#define TRIANGULAR(T, letter)                                                                                      \
  ((void (*)(int, int, int, int, int, int, T, void *const *, int, void *const *, int, int, void *))function)(      \
      call->side, call->uplo, a->trans, call->diag, call->m, call->n, call->alpha.letter, a->pointers, a->leading, \
      c->pointers, c->leading, call->count, vendor->state)

static int run(gn_vendor *vendor, const gn_vendor_call *call) {
  /* A queue belongs to one stream, and makes a cuBLAS handle of its own. */
  if (!vendor->state || vendor->stream != call->stream) {
    drop_queue(vendor);
    ((create_queue *)vendor->helpers[CREATE_QUEUE])(vendor->gpu->ordinal, call->stream, NULL, NULL, &vendor->state,
                                                    __func__, "granum", 0);
    vendor->stream = call->stream;
  }
  gn_function *const function = vendor->functions[call->operation][call->element];
  const gn_vendor_operand *a = &call->a, *b = &call->b, *c = &call->c;
  if (call->operation == GN_MULTIPLY) {
    GN_WITH_FACTORS(call, MULTIPLY)
  } else {
    GN_WITH_FACTORS(call, TRIANGULAR)
  }
  return 0;
}

const gn_provider gn_magma = {.backend = "cuda",
                              .files = {"libmagma.so.2", "libmagma.so"},
                              .functions = {[GN_MULTIPLY] = {"magma_", "gemm_batched", true, false},
                                            [GN_MULTIPLY_TRIANGLE] = {"magmablas_", "trmm_batched", true, true},
                                            [GN_SOLVE_TRIANGLE] = {"magmablas_", "trsm_batched", true, false}},
                              .letters = "sdcz",
                              .helpers = {"magma_init", "magma_finalize", "magma_queue_create_from_cuda_internal",
                                          "magma_queue_destroy_internal"},
                              .reads_unused = true,
                              .start = start,
                              .run = run,
                              .stop = stop};
