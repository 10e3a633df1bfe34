/* Any CBLAS with 32-bit sizes. It is called for one matrix after another, and may use threads of its own. */
#include "blas/providers/vendor.h"

/* CBLAS passes real factors by value, and complex ones by address. */
#define FACTOR_s(x) float, (x).s
#define FACTOR_d(x) double, (x).d
#define FACTOR_c(x) const void *, &(x)
#define FACTOR_z(x) const void *, &(x)
#define TYPE(letter) GN_FIRST(FACTOR_##letter(~))
#define VALUE(letter, x) GN_SECOND(FACTOR_##letter(x))

#define MULTIPLY(T, l)                                                                                         \
  ((void (*)(int, int, int, int, int, int, TYPE(l), void *, int, void *, int, TYPE(l), void *, int))function)( \
      GN_COLUMN_MAJOR, call->a.trans, call->b.trans, call->m, call->n, call->k, VALUE(l, call->alpha), a,      \
      call->a.leading, b, call->b.leading, VALUE(l, call->beta), c, call->c.leading)

#define TRIANGULAR(T, l)                                                                                              \
  ((void (*)(int, int, int, int, int, int, int, TYPE(l), void *, int, void *, int))function)(                         \
      GN_COLUMN_MAJOR, call->side, call->uplo, call->a.trans, call->diag, call->m, call->n, VALUE(l, call->alpha), a, \
      call->a.leading, c, call->c.leading)

#define COPY(T, l)                                                                      \
  ((void (*)(int, int, int, int, TYPE(l), void *, int, void *, int))function)(          \
      GN_COLUMN_MAJOR, call->a.trans, call->a.trans == GN_NO_TRANS ? call->m : call->n, \
      call->a.trans == GN_NO_TRANS ? call->n : call->m, VALUE(l, call->alpha), a, call->a.leading, c, call->c.leading)

static int run(gn_vendor *vendor, const gn_vendor_call *call) {
  gn_function *const function = vendor->functions[call->operation][call->element];
  for (int member = 0; member < call->count; member++) {
    void *const a = gn_vendor_matrix(call, &call->a, member), *const b = gn_vendor_matrix(call, &call->b, member),
                *const c = gn_vendor_matrix(call, &call->c, member);
    if (call->operation == GN_MULTIPLY) {
      GN_WITH_FACTORS(call, MULTIPLY)
    } else if (call->operation == GN_ADD) {
      GN_WITH_FACTORS(call, COPY)
    } else {
      GN_WITH_FACTORS(call, TRIANGULAR)
    }
  }
  return 0;
}

/* The reference BLAS is not listed, since it is never the faster. Only OpenBLAS has the copy. */
const gn_provider gn_cblas = {.files = {"libopenblas.so.0", "libflexiblas.so.3", "libmkl_rt.so", "libblis.so.4"},
                              .functions = {[GN_MULTIPLY] = {"cblas_", "gemm", false, false},
                                            [GN_ADD] = {"cblas_", "omatcopy", false, true},
                                            [GN_MULTIPLY_TRIANGLE] = {"cblas_", "trmm", false, false},
                                            [GN_SOLVE_TRIANGLE] = {"cblas_", "trsm", false, false}},
                              .letters = "sdcz",
                              .only_copies = true,
                              .run = run};
