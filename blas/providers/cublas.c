/* cuBLAS, and hipBLAS, which has the same functions but numbers its options as CBLAS does. */
#include "blas/providers/vendor.h"

enum { CREATE, DESTROY, SET_STREAM };

typedef int multiply(void *, int, int, int, int, int, const void *, void *, int, long long, void *, int, long long,
                     const void *, void *, int, long long, int);
typedef int add(void *, int, int, int, int, const void *, void *, int, const void *, void *, int, void *, int);
typedef int multiply_triangle(void *, int, int, int, int, int, int, const void *, void *, int, void *, int, void *,
                              int);
typedef int solve_triangle(void *, int, int, int, int, int, int, const void *, void *const *, int, void *const *, int,
                           int);

static int start(gn_vendor *vendor) { return ((int (*)(void **))vendor->helpers[CREATE])(&vendor->state); }
static void stop(gn_vendor *vendor) { ((int (*)(void *))vendor->helpers[DESTROY])(vendor->state); }

/* cuBLAS counts each kind from its default, which is `first`. */
static int option(const gn_vendor *vendor, int value, int first) {
  return vendor->provider == &gn_hipblas ? value : value > first ? value - first : first - value;
}

static int run(gn_vendor *vendor, const gn_vendor_call *call) {
  gn_function *const function = vendor->functions[call->operation][call->element];
  const gn_vendor_operand *a = &call->a, *b = &call->b, *c = &call->c;
  const int op_a = option(vendor, a->trans, GN_NO_TRANS), op_b = option(vendor, b->trans, GN_NO_TRANS);
  const int side = option(vendor, call->side, GN_SIDE_LEFT), uplo = option(vendor, call->uplo, GN_LOWER),
            diag = option(vendor, call->diag, GN_NON_UNIT);
  int code = ((int (*)(void *, void *))vendor->helpers[SET_STREAM])(vendor->state, call->stream);
  if (code) return code;
  if (call->operation == GN_MULTIPLY)
    return ((multiply *)function)(vendor->state, op_a, op_b, call->m, call->n, call->k, &call->alpha, a->data,
                                  a->leading, a->stride, b->data, b->leading, b->stride, &call->beta, c->data,
                                  c->leading, c->stride, call->count);
  if (call->operation == GN_SOLVE_TRIANGLE)
    return ((solve_triangle *)function)(vendor->state, side, uplo, op_a, diag, call->m, call->n, &call->alpha,
                                        a->pointers, a->leading, c->pointers, c->leading, call->count);

  for (int member = 0; member < call->count && !code; member++) {
    void *const own_a = gn_vendor_matrix(call, a, member), *const own_c = gn_vendor_matrix(call, c, member);
    code = call->operation == GN_ADD
               ? ((add *)function)(vendor->state, op_a, op_b, call->m, call->n, &call->alpha, own_a, a->leading,
                                   &call->beta, gn_vendor_matrix(call, b, member), b->leading, own_c, c->leading)
               : ((multiply_triangle *)function)(vendor->state, side, uplo, op_a, diag, call->m, call->n, &call->alpha,
                                                 own_a, a->leading, own_c, c->leading, own_c, c->leading);
  }
  return code;
}

#define FUNCTIONS(prefix, version)                                                                               \
  .functions = {[GN_MULTIPLY] = {prefix, "gemmStridedBatched", false, false},                                    \
                [GN_ADD] = {prefix, "geam", false, false},                                                       \
                [GN_MULTIPLY_TRIANGLE] = {prefix, "trmm" version, false, false},                                 \
                [GN_SOLVE_TRIANGLE] = {prefix, "trsmBatched", true, false}},                                     \
  .letters = "SDCZ", .helpers = {prefix "Create" version, prefix "Destroy" version, prefix "SetStream" version}, \
  .start = start, .run = run, .stop = stop

const gn_provider gn_cublas = {
    .backend = "cuda", .files = {GN_CUBLAS_FILE, GN_CUBLAS_FOLDER "/" GN_CUBLAS_FILE}, FUNCTIONS("cublas", "_v2")};

/* Those of ROCm 7 and 6. Before them, trmm had no separate output. */
const gn_provider gn_hipblas = {
    .backend = "hip",
    .files = {"libhipblas.so.3", "libhipblas.so.2", "/opt/rocm/lib/libhipblas.so.3", "/opt/rocm/lib/libhipblas.so.2"},
    FUNCTIONS("hipblas", "")};
