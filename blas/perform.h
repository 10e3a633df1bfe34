/* The algorithms for GN_BLAS_ELEMENT, behind one function. */
#ifndef BLAS_PERFORM_H
#define BLAS_PERFORM_H

#include <granum/blas/algorithms.h>

#ifndef KNOWN_OPERATION
#define KNOWN_OPERATION(task) (task).operation
#endif

/* Returns the status of a factorisation or an inverse. */
GN_INLINE gn_real perform(gn_crew crew, gn_task task) {
  switch (KNOWN_OPERATION(task)) {
    case GN_MULTIPLY: gn_multiply(crew, task); break;
    case GN_ADD: gn_add(crew, task); break;
    case GN_MULTIPLY_TRIANGLE: gn_multiply_triangle(crew, task); break;
    case GN_SOLVE_TRIANGLE: gn_solve_triangle(crew, task); break;
    case GN_SOLVE_CHOLESKY: gn_solve_cholesky(crew, task); break;
    case GN_SOLVE_LU: gn_solve_lu(crew, task); break;
    case GN_INVERT_LU: return gn_invert_lu(crew, task);
    case GN_FACTOR_LU: return gn_factor_lu(crew, task);
    case GN_FACTOR_CHOLESKY: return gn_factor_cholesky(crew, task);
    default: break;
  }
  return gn_splat(0);
}

#endif
