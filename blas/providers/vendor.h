/* Vendors' libraries, opened at run time. Each handle has a copy of its own of all that it needs to call one. */
#ifndef BLAS_PROVIDERS_VENDOR_H
#define BLAS_PROVIDERS_VENDOR_H

#include "blas/handle.h"
#include "runtime/gpu/gpu.h"

/* A strided batch in column-major order. */
typedef struct gn_vendor_operand {
  char *data;
  int leading;
  gn_index stride;       /* in elements */
  int trans;             /* a gn_trans, but never GN_CONJ */
  void *const *pointers; /* on the GPU, if the vendor wants them */
} gn_vendor_operand;

typedef union gn_factor {
  float s;
  double d;
  gn_complex_float c;
  _Alignas(16) gn_complex_double z; /* as the vendors' own type is */
} gn_factor;

typedef struct gn_vendor_call {
  gn_operation operation;
  gn_element element;
  int m, n, k, count;
  int side, uplo, diag;
  gn_factor alpha, beta;
  gn_vendor_operand a, b, c;
  void *stream;
} gn_vendor_call;

static inline char *gn_vendor_matrix(const gn_vendor_call *call, const gn_vendor_operand *operand, int member) {
  return operand->data + member * operand->stride * gn_element_bytes(call->element);
}

/* Real factors are passed by value in CBLAS, and all of them in MAGMA, so each type needs a call of its own. */
#define GN_WITH_FACTORS(call, statement_of)                          \
  switch ((call)->element) {                                         \
    case GN_FLOAT: statement_of(float, s); break;                    \
    case GN_DOUBLE: statement_of(double, d); break;                  \
    case GN_COMPLEX_FLOAT: statement_of(gn_complex_float, c); break; \
    default: statement_of(gn_complex_double, z);                     \
  }

/* The operations that a vendor may offer come first in gn_operation. */
enum { GN_VENDOR_OPERATIONS = GN_SOLVE_TRIANGLE + 1 };

typedef void gn_function(void);

typedef struct gn_provider {
  const char *backend; /* NULL if it runs on the host */
  const char *files[6];
  /* Each operation's function is `prefix`, the type's letter from `letters`, and `suffix`. */
  struct {
    const char *prefix, *suffix;
    bool wants_pointers, is_optional;
  } functions[GN_VENDOR_OPERATIONS];
  const char *letters;
  const char *helpers[5];
  bool only_copies;  /* its GN_ADD has no b */
  bool reads_unused; /* it multiplies c by a beta of zero */

  /* These return the vendor's code, where 0 is success. */
  int (*start)(gn_vendor *vendor);
  int (*run)(gn_vendor *vendor, const gn_vendor_call *call);
  void (*stop)(gn_vendor *vendor);
} gn_provider;

extern const gn_provider gn_cblas, gn_cublas, gn_magma, gn_hipblas;

struct gn_vendor {
  const gn_provider *provider;
  const char *name;
  const gn_gpu *gpu;
  gn_function *functions[GN_VENDOR_OPERATIONS][GN_INT], *helpers[5];
  void *state, *stream; /* the library's own handle, and the stream that it is bound to */
};

gn_status gn_vendor_open(gn_blas_provider which, const char *library, gn_vendor **vendor);
void gn_vendor_close(gn_vendor *vendor);

/* Once the process is ending, a library may have shut itself down. */
bool gn_vendors_are_gone(void);

/* Has the handle's vendor run the job, if it offers the operation and was named, or is the faster. */
gn_status gn_offer_to_vendor(const gn_blas_job *job, const gn_blas_venue *venue, bool *is_done);

#endif
