/* OpenBLAS, MKL and libxsmm, in double and on one thread. */
#include "tools/blas_bench/contest.h"

enum { MKL_COMPACT_AVX512 = 183 };

typedef void small_product(const double *a, const double *b, double *c);

static function *chosen;

static function *in_mkl(const char *name) {
  return name ? find_function("MKL_LIBRARY", "libmkl_rt.so", name, "", GN_DOUBLE) : NULL;
}
static bool is_comparable(const workload *of) { return of->element == GN_DOUBLE && gn_concurrency() == 1; }

#define PRODUCT_HEAD GN_COLUMN_MAJOR, GN_NO_TRANS + of->is_transposed, GN_NO_TRANS, of->m, of->n, of->k, 1
#define TRIANGLE_HEAD                                                                                               \
  GN_COLUMN_MAJOR, GN_SIDE_LEFT + of->is_transposed, GN_LOWER, GN_NO_TRANS + of->is_transposed, GN_NON_UNIT, of->m, \
      of->n, 1

static double *matrix_of(const batch *of, gn_index member) { return (double *)of->data + member * of->pack_stride; }

static void run_in_a_loop(const contest *given) {
  const workload *of = &given->of;
  const int lda = (int)given->a.rows;
  for (gn_index q = 0; q < of->count; q++) {
    double *const a = matrix_of(&given->a, q), *const c = matrix_of(&given->c, q);
    if (of->routine == GN_GEMM)
      ((void (*)(int, int, int, int, int, int, double, void *, int, void *, int, double, void *, int))chosen)(
          PRODUCT_HEAD, a, lda, matrix_of(&given->b, q), of->k, 0, c, of->m);
    else if (of->routine == GN_GETRF)
      ((void (*)(const int *, const int *, void *, const int *, int *, int *))chosen)(
          &of->m, &of->n, c, &of->m, given->pivots + q * of->n, given->info + q);
    else if (of->routine == GN_POTRF)
      ((void (*)(const char *, const int *, void *, const int *, int *, size_t))chosen)("L", &of->n, c, &of->m,
                                                                                        given->info + q, 1);
    else
      ((void (*)(int, int, int, int, int, int, int, double, void *, int, void *, int))chosen)(TRIANGLE_HEAD, a, lda, c,
                                                                                              of->m);
  }
}

static const char *const plain_names[GN_ROUTINES] = {[GN_GEMM] = "cblas_dgemm",
                                                     [GN_TRMM] = "cblas_dtrmm",
                                                     [GN_TRSM] = "cblas_dtrsm",
                                                     [GN_GETRF] = "dgetrf_",
                                                     [GN_POTRF] = "dpotrf_"};

static entrant *enter_openblas(const workload *of) {
  if (!is_comparable(of) || !plain_names[of->routine]) return NULL;
  chosen = find_function("OPENBLAS_LIBRARY", "libopenblas.so.0", plain_names[of->routine], "", GN_DOUBLE);
  return chosen ? run_in_a_loop : NULL;
}

static void run_mkl_strided(const contest *given) {
  const workload *of = &given->of;
  const int count = (int)of->count, a_stride = (int)given->a.pack_stride, c_stride = (int)given->c.pack_stride;
  if (of->routine == GN_TRSM)
    ((void (*)(int, int, int, int, int, int, int, double, void *, int, int, void *, int, int, int))chosen)(
        TRIANGLE_HEAD, given->a.data, (int)given->a.rows, a_stride, given->c.data, of->m, c_stride, count);
  else
    ((void (*)(const int *, const int *, void *, const int *, const int *, int *, const int *, const int *,
               int *))chosen)(&of->m, &of->n, given->c.data, &of->m, &c_stride, given->pivots, &of->n, &count,
                              given->info);
}

static entrant *enter_mkl(const workload *of) {
  static const char *const strided[GN_ROUTINES] = {
      [GN_TRSM] = "cblas_dtrsm_batch_strided", [GN_GETRF] = "dgetrf_batch_strided"};
  if (!is_comparable(of) || !(chosen = in_mkl(strided[of->routine] ? strided[of->routine] : plain_names[of->routine])))
    return NULL;
  return strided[of->routine] ? run_mkl_strided : run_in_a_loop;
}

static void run_mkl_compact(const contest *given) {
  const workload *of = &given->of;
  const int count = (int)of->count, lda = (int)given->a.rows;
  if (of->routine == GN_GEMM)
    ((void (*)(int, int, int, int, int, int, double, void *, int, void *, int, double, void *, int, int, int))chosen)(
        PRODUCT_HEAD, given->a.data, lda, given->b.data, of->k, 0, given->c.data, of->m, MKL_COMPACT_AVX512, count);
  else if (of->routine == GN_TRSM)
    ((void (*)(int, int, int, int, int, int, int, double, void *, int, void *, int, int, int))chosen)(
        TRIANGLE_HEAD, given->a.data, lda, given->c.data, of->m, MKL_COMPACT_AVX512, count);
  else
    ((void (*)(int, int, int, void *, int, int *, int, int))chosen)(
        GN_COLUMN_MAJOR, of->routine == GN_POTRF ? GN_LOWER : of->m, of->n, given->c.data, of->m, given->info,
        MKL_COMPACT_AVX512, count);
}

static entrant *enter_mkl_compact(const workload *of) {
  static const char *const names[GN_ROUTINES] = {[GN_GEMM] = "mkl_dgemm_compact",
                                                 [GN_TRSM] = "mkl_dtrsm_compact",
                                                 [GN_GETRF] = "mkl_dgetrfnp_compact",
                                                 [GN_POTRF] = "mkl_dpotrf_compact"};
  if (!is_comparable(of) || of->count % 8 || !(chosen = in_mkl(names[of->routine]))) return NULL;
  return ((int (*)(void))in_mkl("mkl_get_format_compact"))() == MKL_COMPACT_AVX512 ? run_mkl_compact : NULL;
}

static void run_libxsmm(const contest *given) {
  for (gn_index q = 0; q < given->of.count; q++)
    ((small_product *)chosen)(matrix_of(&given->a, q), matrix_of(&given->b, q), matrix_of(&given->c, q));
}

static entrant *enter_libxsmm(const workload *of) {
  typedef function *dispatch(int, int, int, const int *, const int *, const int *, const double *, const double *,
                             const int *, const int *);
  dispatch *const generate =
      (dispatch *)find_function("XSMM_LIBRARY", "libxsmm.so.1", "libxsmm_dmmdispatch", "", GN_DOUBLE);
  if (!is_comparable(of) || of->routine != GN_GEMM || of->is_transposed || !generate) return NULL;
  chosen = generate(of->m, of->n, of->k, NULL, NULL, NULL, &(double){1}, &(double){0}, &(int){0}, &(int){0});
  return chosen ? run_libxsmm : NULL;
}

const peer cpu_peers[] = {{"libxsmm", enter_libxsmm, BY_COLUMNS},
                          {"OpenBLAS", enter_openblas, BY_COLUMNS},
                          {"MKL", enter_mkl, BY_COLUMNS},
                          {"MKL compact", enter_mkl_compact, COMPACT},
                          {0}};
