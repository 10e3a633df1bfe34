/* A problem, put to the host's interfaces. */
#include "tests/blas/typed.h"

#define WHERE .handle = options.handle, .stream = options.stream

static gn_status call_on_views(const problem *posed, const operand *given) {
  const gn_blas_options options = posed->options;
  const number alpha = posed->alpha, beta = posed->beta;
  const GN_VIEW(element, 3) a = MATRICES(element, given[A]), b = MATRICES(element, given[B]),
                            c = MATRICES(element, given[C]);
  const GN_VIEW(element, 2) x = VECTORS(element, given[A]), y = VECTORS(element, given[B]),
                            z = VECTORS(element, given[C]);
  const GN_CONST_VIEW(element, 2) shared = {a.data, {a.extent[1], a.extent[2]}, {a.stride[1], a.stride[2]}};
  const GN_VIEW(int, 2) pivots = VECTORS(int, given[PIVOTS]);
  const GN_VIEW(int, 1) info = SCALARS(int, given[RESULTS]);
  if (posed->shares_a)
    return options.routine == GN_GEMM ? gn_gemm(alpha, shared, b, beta, c, OP_A_AND_B, WHERE)
                                      : gn_trsm(alpha, shared, c, .side = options.side, TRIANGLE, WHERE);
  switch (options.routine) {
    case GN_GEMM: return gn_gemm(alpha, a, b, beta, c, OP_A_AND_B, WHERE);
    case GN_TRMM: return gn_trmm(alpha, a, c, .side = options.side, TRIANGLE, WHERE);
    case GN_TRSM: return gn_trsm(alpha, a, c, .side = options.side, TRIANGLE, WHERE);
    case GN_GEMV: return gn_gemv(alpha, a, y, beta, z, .trans = options.trans, WHERE);
    case GN_TRSV: return gn_trsv(a, z, TRIANGLE, WHERE);
    case GN_AXPY: return gn_axpy(alpha, x, z, WHERE);
    case GN_SCAL: return gn_scal(alpha, z, WHERE);
    case GN_DOT: return gn_dot(x, y, SCALARS(element, given[RESULTS]), WHERE);
    case GN_DOTC: return gn_dotc(x, y, SCALARS(element, given[RESULTS]), WHERE);
    case GN_NRM2: return gn_nrm2(x, SCALARS(real, given[RESULTS]), WHERE);
    case GN_GETRF: return gn_getrf(c, pivots, info, WHERE);
    case GN_GETRS:
      return posed->n == 1 ? gn_getrs(a, pivots, z, .trans = options.trans, WHERE)
                           : gn_getrs(a, pivots, c, .trans = options.trans, WHERE);
    case GN_GETRI: return gn_getri(a, pivots, c, info, WHERE);
    case GN_POTRF: return gn_potrf(c, info, .uplo = options.uplo, WHERE);
    case GN_POTRS:
      return posed->n == 1 ? gn_potrs(a, z, .uplo = options.uplo, WHERE) : gn_potrs(a, c, .uplo = options.uplo, WHERE);
    case GN_OMATADD: return gn_omatadd(alpha, a, beta, b, c, OP_A_AND_B, WHERE);
    default: return gn_omatcopy(alpha, a, c, .trans = options.trans, WHERE);
  }
}

/* MATRIX and VECTOR each stand for three arguments, so the routine's macro must see them expanded. */
#define CALL(routine, ...) routine(__VA_ARGS__, posed->count, WHERE)
#define MATRIX(o) POINTER(element, o), given[o].stride[major == GN_ROW_MAJOR ? 1 : 2], STRIDE(o)
#define VECTOR(o) POINTER(element, o), given[o].stride[1], STRIDE(o)
#define SPACED(o)                                                                                                      \
  POINTER(element, o), given[o].stride[major == GN_ROW_MAJOR ? 1 : 2], given[o].stride[major == GN_ROW_MAJOR ? 2 : 1], \
      STRIDE(o)
#define SWAPS POINTER(int, PIVOTS), STRIDE(PIVOTS)
#define RESULT(T) (T *)data_of(&given[RESULTS])

#define DEFINE_RAW_CALLS(name)                                                                                         \
  static gn_status name(const problem *posed, const operand *given) {                                                  \
    const gn_blas_options options = posed->options;                                                                    \
    const gn_major major = posed->orders[C] == BY_COLUMNS ? GN_COLUMN_MAJOR : GN_ROW_MAJOR;                            \
    const gn_trans op = options.trans;                                                                                 \
    const number alpha = posed->alpha, beta = posed->beta;                                                             \
    const gn_index m = posed->m, n = posed->n, a_rows = given[A].extent[1], a_columns = given[A].extent[2];            \
    switch (options.routine) {                                                                                         \
      case GN_GEMM:                                                                                                    \
        return CALL(gn_gemm_batch, major, op, options.trans_b, m, n, posed->k, alpha, MATRIX(A), MATRIX(B), beta,      \
                    MATRIX(C));                                                                                        \
      case GN_TRMM:                                                                                                    \
        return CALL(gn_trmm_batch, major, options.side, options.uplo, op, options.diag, m, n, alpha, MATRIX(A),        \
                    MATRIX(C));                                                                                        \
      case GN_TRSM:                                                                                                    \
        return CALL(gn_trsm_batch, major, options.side, options.uplo, op, options.diag, m, n, alpha, MATRIX(A),        \
                    MATRIX(C));                                                                                        \
      case GN_GEMV:                                                                                                    \
        return CALL(gn_gemv_batch, major, op, a_rows, a_columns, alpha, MATRIX(A), VECTOR(B), beta, VECTOR(C));        \
      case GN_TRSV: return CALL(gn_trsv_batch, major, options.uplo, op, options.diag, m, MATRIX(A), VECTOR(C));        \
      case GN_AXPY: return CALL(gn_axpy_batch, m, alpha, VECTOR(A), VECTOR(C));                                        \
      case GN_SCAL: return CALL(gn_scal_batch, m, alpha, VECTOR(C));                                                   \
      case GN_DOT: return CALL(gn_dot_batch, m, VECTOR(A), VECTOR(B), RESULT(element));                                \
      case GN_DOTC: return CALL(gn_dotc_batch, m, VECTOR(A), VECTOR(B), RESULT(element));                              \
      case GN_NRM2: return CALL(gn_nrm2_batch, m, VECTOR(A), RESULT(real));                                            \
      case GN_GETRF: return CALL(gn_getrf_batch, major, m, n, MATRIX(C), SWAPS, RESULT(int));                          \
      case GN_GETRS: return CALL(gn_getrs_batch, major, op, m, n, MATRIX(A), SWAPS, MATRIX(C));                        \
      case GN_GETRI: return CALL(gn_getri_batch, major, m, MATRIX(A), SWAPS, MATRIX(C), RESULT(int));                  \
      case GN_POTRF: return CALL(gn_potrf_batch, major, options.uplo, m, MATRIX(C), RESULT(int));                      \
      case GN_POTRS: return CALL(gn_potrs_batch, major, options.uplo, m, n, MATRIX(A), MATRIX(C));                     \
      case GN_OMATCOPY: return CALL(gn_omatcopy_batch, major, op, a_rows, a_columns, alpha, MATRIX(A), MATRIX(C));     \
      case GN_OMATCOPY2: return CALL(gn_omatcopy2_batch, major, op, a_rows, a_columns, alpha, SPACED(A), SPACED(C));   \
      default:                                                                                                         \
        return CALL(gn_omatadd_batch, major, op, options.trans_b, m, n, alpha, MATRIX(A), beta, MATRIX(B), MATRIX(C)); \
    }                                                                                                                  \
  }

#define POINTER(T, o) (T *)data_of(&given[o])
#define STRIDE(o) given[o].stride[0]
DEFINE_RAW_CALLS(call_on_strides)
#undef POINTER
#undef STRIDE

#define POINTER(T, o) (T **)given[o].pointers.data
#define STRIDE(o) 0
DEFINE_RAW_CALLS(call_on_pointers)

gn_status GN_CAT(call_, ELEMENT)(const problem *posed, const operand *given) {
  return (posed->through == ON_VIEWS     ? call_on_views
          : posed->through == ON_STRIDES ? call_on_strides
                                         : call_on_pointers)(posed, given);
}
