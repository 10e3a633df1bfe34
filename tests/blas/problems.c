#include "tests/blas/problems.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_complex(gn_element element) { return element == GN_COMPLEX_FLOAT || element == GN_COMPLEX_DOUBLE; }
static bool transposes(gn_trans op) { return op == GN_TRANS || op == GN_CONJ_TRANS; }

#define IS_ONE_OF(routine, ...) is_among(routine, (const int[]){__VA_ARGS__, GN_ROUTINES})
static bool is_among(int routine, const int *list) {
  while (*list != GN_ROUTINES && *list != routine) list++;
  return *list == routine;
}

problem usual_problem(gn_routine routine, gn_element element, gn_index count, gn_index m, gn_index n, gn_index k,
                      arrangement order) {
  const number twist = is_complex(element) ? 0.5 * I : 0;
  return (problem){
      element,
      count,
      m,
      n,
      k,
      1.25 + twist,
      -0.75 - twist,
      {(int)routine, GN_SIDE_LEFT, GN_LOWER, GN_NO_TRANS, GN_NO_TRANS, GN_NO_TRANS, GN_NON_UNIT, NULL, NULL},
      {order, order, order},
      false,
      false,
      ON_VIEWS,
      GN_BACKEND_SPACE};
}

void randomize_options(problem *posed) {
  gn_blas_options *options = &posed->options;
  options->side = (gn_side)random_between(GN_SIDE_LEFT, GN_SIDE_RIGHT);
  options->uplo = (gn_uplo)random_between(GN_UPPER, GN_LOWER);
  options->diag = (gn_diag)random_between(GN_NON_UNIT, GN_UNIT);
  options->trans = options->trans_a = (gn_trans)random_between(GN_NO_TRANS, GN_CONJ);
  options->trans_b = (gn_trans)random_between(GN_NO_TRANS, GN_CONJ);
}

typedef struct shape {
  gn_index rows, columns; /* -1 if the routine has no such operand */
} shape;

static shape stored(gn_trans op, gn_index rows, gn_index columns) {
  return transposes(op) ? (shape){columns, rows} : (shape){rows, columns};
}

static void find_shapes(const problem *posed, shape *of) {
  const gn_blas_options *options = &posed->options;
  const int routine = options->routine;
  const gn_index m = posed->m, k = posed->k;
  const gn_index n = IS_ONE_OF(routine, GN_GEMV, GN_TRSV, GN_AXPY, GN_SCAL) ? 1
                     : IS_ONE_OF(routine, GN_GETRI, GN_POTRF)               ? m
                                                                            : posed->n;
  const gn_index order = IS_ONE_OF(routine, GN_TRMM, GN_TRSM) && options->side == GN_SIDE_RIGHT ? n : m;
  for (int o = 0; o < OPERANDS; o++) of[o] = (shape){-1, -1};
  if (IS_ONE_OF(routine, GN_DOT, GN_DOTC, GN_NRM2))
    of[A] = (shape){m, 1};
  else
    of[C] = (shape){m, n};
  if (IS_ONE_OF(routine, GN_TRMM, GN_TRSM, GN_TRSV, GN_GETRS, GN_GETRI, GN_POTRS)) of[A] = (shape){order, order};
  if (IS_ONE_OF(routine, GN_GEMM, GN_GEMV)) of[A] = stored(options->trans, m, k);
  if (IS_ONE_OF(routine, GN_OMATCOPY, GN_OMATCOPY2, GN_OMATADD)) of[A] = stored(options->trans, m, n);
  if (routine == GN_AXPY) of[A] = (shape){m, 1};
  if (routine == GN_GEMM) of[B] = stored(options->trans_b, k, n);
  if (routine == GN_OMATADD) of[B] = stored(options->trans_b, m, n);
  if (IS_ONE_OF(routine, GN_GEMV, GN_DOT, GN_DOTC)) of[B] = (shape){routine == GN_GEMV ? k : m, 1};
  if (IS_ONE_OF(routine, GN_GETRF, GN_GETRS, GN_GETRI))
    of[PIVOTS] = (shape){routine == GN_GETRF ? gn_index_min(m, n) : m, 1};
  if (IS_ONE_OF(routine, GN_DOT, GN_DOTC, GN_NRM2, GN_GETRF, GN_GETRI, GN_POTRF)) of[RESULTS] = (shape){1, 1};
}

static gn_element element_of(const problem *posed, int which) {
  if (which < PIVOTS || IS_ONE_OF(posed->options.routine, GN_DOT, GN_DOTC)) return posed->element;
  return posed->options.routine == GN_NRM2 ? (gn_element)(posed->element % 2) : GN_INT;
}

/* A large diagonal keeps the answer well conditioned, and its pivots the same in every precision. What must not be read
 * becomes NaN. */
static void condition(const problem *posed, const operand *square) {
  const gn_blas_options *options = &posed->options;
  const bool is_triangle = IS_ONE_OF(options->routine, GN_TRMM, GN_TRSM, GN_TRSV),
             is_cholesky = IS_ONE_OF(options->routine, GN_POTRF, GN_POTRS);
  const gn_index m = square->extent[1], n = square->extent[2];
  for (gn_index q = 0; q < distinct_in(square); q++) {
    number *const a = matrix_in(square, q);
    for (gn_index j = 0; j < n; j++)
      for (gn_index i = 0; i < m; i++) {
        number *const x = &a[i + j * m];
        *x = i != j ? *x / (double)m : is_cholesky ? 3 + creal(*x) : 3 + *x;
        const bool is_other = options->uplo == GN_UPPER ? i > j : i < j;
        if (((is_triangle || is_cholesky) && is_other) || (is_triangle && i == j && options->diag == GN_UNIT)) *x = NAN;
      }
    for (gn_index i = 1; i < m && options->routine == GN_GETRF; i++)
      for (gn_index j = 0, other = random_between(0, i); j < n; j++) {
        const number held = a[i + j * m];
        a[i + j * m] = a[other + j * m];
        a[other + j * m] = held;
      }
  }
}

static void prepare(const problem *posed, const operand *given) {
  const int routine = posed->options.routine;
  if (IS_ONE_OF(routine, GN_TRMM, GN_TRSM, GN_TRSV, GN_GETRS, GN_GETRI, GN_POTRS)) condition(posed, &given[A]);
  if (IS_ONE_OF(routine, GN_GETRF, GN_POTRF)) condition(posed, &given[C]);
  for (gn_index q = 0; q < distinct_in(&given[PIVOTS]); q++)
    for (gn_index i = 0, m = given[PIVOTS].extent[1]; i < m; i++)
      matrix_in(&given[PIVOTS], q)[i] = (double)random_between(i + 1, m);
  set_all(&given[RESULTS], 77);

  const bool is_product = IS_ONE_OF(routine, GN_GEMM, GN_GEMV),
             has_alpha = is_product ||
                         IS_ONE_OF(routine, GN_TRMM, GN_TRSM, GN_AXPY, GN_SCAL, GN_OMATCOPY, GN_OMATCOPY2, GN_OMATADD);
  if (has_alpha && posed->alpha == 0) set_all(&given[A], NAN);
  if (is_product ? posed->alpha == 0 : routine == GN_OMATADD && posed->beta == 0) set_all(&given[B], NAN);
  if (is_product ? posed->beta == 0
                 : IS_ONE_OF(routine, GN_OMATCOPY, GN_OMATCOPY2, GN_OMATADD, GN_GETRI) ||
                       (IS_ONE_OF(routine, GN_TRMM, GN_TRSM, GN_SCAL) && posed->alpha == 0))
    set_all(&given[C], NAN);
}

static void compare(const problem *posed, const operand *given, reference *solve, const char *name) {
  operand expected[OPERANDS];
  for (int o = 0; o < OPERANDS; o++) {
    const size_t bytes =
        (size_t)(distinct_in(&given[o]) * given[o].extent[1] * given[o].extent[2] + 1) * sizeof(number);
    expected[o] = given[o];
    expected[o].values = memcpy(malloc(bytes), given[o].values, bytes);
  }
  for (gn_index q = 0; q < gn_index_min(posed->count, DISTINCT); q++) {
    matrices own = {0};
    for (int o = 0; o < OPERANDS; o++) {
      own.of[o] = given[o].extent[0] ? matrix_in(&expected[o], q) : NULL;
      own.rows[o] = (int)given[o].extent[1];
      own.columns[o] = (int)given[o].extent[2];
    }
    solve(posed, &own);
  }

  const gn_blas_options *options = &posed->options;
  const double tolerance = (posed->element % 2 ? 2e-15 : 1e-6) * sqrt((double)(4 + posed->m + posed->k));
  for (int o = 0; o < OPERANDS; o++) {
    char context[256];
    snprintf(context, sizeof context,
             "operand %d against %s; routine %d, element %d, %ld of %ld x %ld x %ld, orders %d %d %d, padded %d, "
             "interface %d, options %d %d %d %d %d",
             o, name, options->routine, posed->element, posed->count, posed->m, posed->n, posed->k, posed->orders[A],
             posed->orders[B], posed->orders[C], posed->is_padded, posed->through, options->side, options->uplo,
             options->trans, options->trans_b, options->diag);
    assert_holds(&given[o], expected[o].values, o < C || given[o].element == GN_INT ? 0 : tolerance, context);
    free(expected[o].values);
  }
}

void check_problem(problem posed) {
  static caller *const callers[] = {call_0, call_1, call_2, call_3}, *const kernels[] = {NULL, call_in_kernel_1,
                                                                                         call_in_kernel_2};
  shape shapes[OPERANDS];
  operand given[OPERANDS];
  find_shapes(&posed, shapes);
  for (int o = 0; o < OPERANDS; o++) {
    const bool is_raw = posed.through == ON_STRIDES || posed.through == ON_POINTERS, is_plain = is_raw && o >= PIVOTS;
    const gn_index count = shapes[o].rows < 0 ? 0 : o == A && posed.shares_a ? 1 : posed.count;
    given[o] =
        make_operand(element_of(&posed, o), count, gn_index_max(shapes[o].rows, 0), gn_index_max(shapes[o].columns, 0),
                     is_plain ? BY_COLUMNS : posed.orders[o < C ? o : C], posed.is_padded && !(is_raw && o == RESULTS));
  }
  prepare(&posed, given);
  for (int o = 0; o < OPERANDS; o++) upload(&given[o], posed.space);
  cr_assert((posed.through >= BY_ONE_THREAD ? kernels : callers)[posed.element](&posed, given) == GN_OK);
  gn_fence();

  compare(&posed, given, openblas_reference, "OpenBLAS");
#ifdef HAS_CUBLAS
  if (strcmp(gn_backend_name(), "cuda") == 0 && posed.m * posed.n * posed.k > 0)
    compare(&posed, given, cublas_reference, "cuBLAS");
#endif
  for (int o = 0; o < OPERANDS; o++) free_operand(&given[o]);
}

void check_sampled(problem posed, int period) {
  static int calls;
  if (!is_checking() || ++calls % period == 0) check_problem(posed);
}
