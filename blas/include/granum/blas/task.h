/* A call on one matrix, with its options folded into its operands. Host code and kernels both start from here. */
#ifndef GRANUM_BLAS_TASK_H
#define GRANUM_BLAS_TASK_H

#include <granum/blas/forms.h>
#include <granum/blas/matrix.h>

/* c is always the output, and a triangle is always on the left. */
typedef enum gn_operation {
  GN_MULTIPLY,          /* c = alpha a b + beta c */
  GN_ADD,               /* c = alpha a + beta b */
  GN_MULTIPLY_TRIANGLE, /* c = alpha a c */
  GN_SOLVE_TRIANGLE,    /* c = alpha a \ c */
  GN_SOLVE_CHOLESKY,    /* c = (a a') \ c */
  GN_SOLVE_LU,
  GN_INVERT_LU,
  GN_FACTOR_LU,
  GN_FACTOR_CHOLESKY, /* of c's lower triangle */
  GN_SUM_PRODUCTS,    /* of a and b */
  GN_MEASURE          /* the length of a */
} gn_operation;

/* An operand's part in an operation. GN_FITS is none, for gn_find_misfit. */
typedef enum gn_role { GN_A, GN_B, GN_C, GN_PIVOTS, GN_ROLES, GN_FITS = GN_ROLES } gn_role;

typedef struct gn_task {
  gn_operation operation;
  gn_complex_double alpha, beta;
  gn_matrix of[GN_ROLES];
  bool is_upper, is_unit; /* of a's triangle */
  bool is_transposed;     /* the LU factors in a are */
  int first_column;       /* of an inverse, if c is a block of it */
} gn_task;

GN_INLINE gn_operation gn_operation_of(int routine) {
  switch (routine) {
    case GN_GEMM:
    case GN_GEMV: return GN_MULTIPLY;
    case GN_TRMM: return GN_MULTIPLY_TRIANGLE;
    case GN_TRSM:
    case GN_TRSV: return GN_SOLVE_TRIANGLE;
    case GN_DOT:
    case GN_DOTC: return GN_SUM_PRODUCTS;
    case GN_NRM2: return GN_MEASURE;
    case GN_GETRF: return GN_FACTOR_LU;
    case GN_GETRS: return GN_SOLVE_LU;
    case GN_GETRI: return GN_INVERT_LU;
    case GN_POTRF: return GN_FACTOR_CHOLESKY;
    case GN_POTRS: return GN_SOLVE_CHOLESKY;
    default: return GN_ADD;
  }
}

GN_INLINE bool gn_transposes(gn_trans trans) { return trans == GN_TRANS || trans == GN_CONJ_TRANS; }

GN_INLINE gn_matrix gn_apply_trans(gn_matrix m, gn_trans trans) {
  if (trans == GN_CONJ_TRANS || trans == GN_CONJ) m = gn_conjugated(m);
  return gn_transposes(trans) ? gn_transposed(m) : m;
}

GN_INLINE gn_task gn_make_task(gn_complex_double alpha, gn_complex_double beta, gn_matrix a, gn_matrix b, gn_matrix c,
                               gn_matrix pivots, gn_blas_options options) {
  const gn_trans trans = options.trans ? options.trans : options.trans_a;
  bool is_upper = (options.uplo == GN_UPPER) != gn_transposes(trans);
  a = gn_apply_trans(a, trans);
  b = gn_apply_trans(b, options.trans_b);
  if (options.side == GN_SIDE_RIGHT) {
    a = gn_transposed(a);
    c = gn_transposed(c);
    is_upper = !is_upper;
  }
  if (options.routine == GN_POTRF && is_upper) c = gn_transposed(c);
  if (options.routine == GN_POTRS && is_upper) a = gn_adjoint(a);
  if (options.routine == GN_POTRF || options.routine == GN_POTRS) is_upper = false;
  if (options.routine == GN_DOTC) a = gn_conjugated(a);
  if (options.routine == GN_SCAL) a = c;
  if (options.routine == GN_AXPY) beta = 1;
  if (options.routine != GN_OMATADD && gn_operation_of(options.routine) == GN_ADD) b = c;
  return (gn_task){gn_operation_of(options.routine),
                   alpha,
                   beta,
                   {a, b, c, pivots},
                   is_upper,
                   options.diag == GN_UNIT,
                   gn_transposes(trans),
                   0};
}

GN_INLINE bool gn_has_shape(gn_matrix m, gn_index rows, gn_index columns) {
  return m.rows == rows && m.columns == columns;
}

/* The first operand whose shape does not go with the others'. */
GN_INLINE gn_role gn_find_misfit(gn_task task) {
  const gn_matrix a = task.of[GN_A], b = task.of[GN_B], c = task.of[GN_C], pivots = task.of[GN_PIVOTS];
  switch (task.operation) {
    case GN_MULTIPLY: return b.rows != a.columns ? GN_B : gn_has_shape(c, a.rows, b.columns) ? GN_FITS : GN_C;
    case GN_ADD:
      return !gn_has_shape(c, a.rows, a.columns) ? GN_C : gn_has_shape(b, a.rows, a.columns) ? GN_FITS : GN_B;
    case GN_FACTOR_LU: return pivots.rows == gn_index_min(c.rows, c.columns) ? GN_FITS : GN_PIVOTS;
    case GN_FACTOR_CHOLESKY: return c.rows == c.columns ? GN_FITS : GN_C;
    case GN_SUM_PRODUCTS: return b.rows == a.rows ? GN_FITS : GN_B;
    case GN_MEASURE: return GN_FITS;
    default: break;
  }
  if (a.rows != a.columns) return GN_A;
  if (c.rows != a.rows || (task.operation == GN_INVERT_LU && c.columns != a.rows)) return GN_C;
  const bool has_pivots = task.operation == GN_SOLVE_LU || task.operation == GN_INVERT_LU;
  return has_pivots && pivots.rows != a.rows ? GN_PIVOTS : GN_FITS;
}

/* A product with a zero factor must not read its operands, and so only scales the output. */
GN_INLINE bool gn_vanishes(gn_task task) {
  if (task.operation == GN_MULTIPLY && task.of[GN_A].columns == 0) return true;
  return task.alpha == 0 && (task.operation == GN_MULTIPLY || task.operation == GN_MULTIPLY_TRIANGLE ||
                             task.operation == GN_SOLVE_TRIANGLE);
}

GN_INLINE gn_task gn_without_product(gn_task task) {
  task.operation = GN_ADD;
  task.alpha = 0;
  task.of[GN_A] = task.of[GN_B] = task.of[GN_C];
  return task;
}

#endif
