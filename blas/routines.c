#include "blas/routines.h"

#define MATRIX(name, rows, columns) \
  { name, rows, columns, false }
#define VECTOR(name, length) \
  { name, length, GN_NO_SIZE, true }
#define RIGHT_SIDES(name) \
  { name, GN_M, GN_N, true }
#define SCALAR(label) [GN_RESULTS_ARGUMENT] = {.name = (label)}

#define TRIANGULAR \
  { MATRIX("a", GN_ORDER, GN_ORDER), [GN_C] = MATRIX("b", GN_M, GN_N) }
#define INNER_PRODUCT \
  { VECTOR("x", GN_N), VECTOR("y", GN_N), SCALAR("result") }
#define COPY \
  { MATRIX("a", GN_M, GN_N), [GN_C] = MATRIX("b", GN_M_AFTER_OP, GN_N_AFTER_OP) }

const gn_signature gn_signatures[] = {
    [GN_GEMM] = {"gn_gemm", {MATRIX("a", GN_M, GN_K), MATRIX("b", GN_K, GN_N), MATRIX("c", GN_M, GN_N)}},
    [GN_TRMM] = {"gn_trmm", TRIANGULAR},
    [GN_TRSM] = {"gn_trsm", TRIANGULAR},
    [GN_GEMV] = {"gn_gemv", {MATRIX("a", GN_M, GN_N), VECTOR("x", GN_N_AFTER_OP), VECTOR("y", GN_M_AFTER_OP)}},
    [GN_TRSV] = {"gn_trsv", {MATRIX("a", GN_N, GN_N), [GN_C] = VECTOR("x", GN_N)}},
    [GN_AXPY] = {"gn_axpy", {VECTOR("x", GN_N), [GN_C] = VECTOR("y", GN_N)}},
    [GN_SCAL] = {"gn_scal", {[GN_C] = VECTOR("x", GN_N)}},
    [GN_DOT] = {"gn_dot", INNER_PRODUCT},
    [GN_DOTC] = {"gn_dotc", INNER_PRODUCT},
    [GN_NRM2] = {"gn_nrm2", {VECTOR("x", GN_N), SCALAR("result")}},
    [GN_GETRF] = {"gn_getrf", {[GN_C] = MATRIX("a", GN_M, GN_N), VECTOR("pivots", GN_LESSER), SCALAR("info")}},
    [GN_GETRS] = {"gn_getrs", {MATRIX("a", GN_M, GN_M), [GN_C] = RIGHT_SIDES("b"), VECTOR("pivots", GN_M)}},
    [GN_GETRI] = {"gn_getri",
                  {MATRIX("a", GN_N, GN_N), [GN_C] = MATRIX("inverse", GN_N, GN_N), VECTOR("pivots", GN_N),
                   SCALAR("info")}},
    [GN_POTRF] = {"gn_potrf", {[GN_C] = MATRIX("a", GN_N, GN_N), SCALAR("info")}},
    [GN_POTRS] = {"gn_potrs", {MATRIX("a", GN_M, GN_M), [GN_C] = RIGHT_SIDES("b")}},
    [GN_OMATCOPY] = {"gn_omatcopy", COPY},
    [GN_OMATCOPY2] = {"gn_omatcopy2", COPY},
    [GN_IMATCOPY] = {"gn_imatcopy", COPY},
    [GN_OMATADD] = {"gn_omatadd", {MATRIX("a", GN_M, GN_N), MATRIX("b", GN_M, GN_N), MATRIX("c", GN_M, GN_N)}}};
