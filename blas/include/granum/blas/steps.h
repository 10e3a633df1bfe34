/* What a user's kernel calls, for one element type: each algorithm between two barriers, behind a check of the shapes.
 * See algorithms.h. */
#include <granum/blas/algorithms.h>

/* Whether the algorithm is still to be run. */
GN_INLINE bool gn_begin_step(gn_crew crew, gn_task task, const char *routine) {
  gn_crew_wait(crew);
  if (gn_find_misfit(task) != GN_FITS) {
    gn_refuse_shapes(routine);
    return false;
  }
  if (gn_vanishes(task)) gn_add(crew, gn_without_product(task));
  return !gn_vanishes(task);
}

GN_INLINE gn_element_type gn_as_element(gn_number x) {
  gn_element_type element = 0;
  gn_write_number(&element, x);
  return element;
}

GN_DEFINE_STEP(gn_add)
GN_DEFINE_STEP(gn_multiply)
GN_DEFINE_STEP(gn_multiply_triangle)
GN_DEFINE_STEP(gn_solve_triangle)
GN_DEFINE_STEP(gn_solve_cholesky)
GN_DEFINE_STEP(gn_solve_lu)
GN_DEFINE_STEP_WITH_RESULT(gn_invert_lu, int, (int))
GN_DEFINE_STEP_WITH_RESULT(gn_factor_lu, int, (int))
GN_DEFINE_STEP_WITH_RESULT(gn_factor_cholesky, int, (int))
GN_DEFINE_STEP_WITH_RESULT(gn_sum_products, gn_element_type, gn_as_element)
GN_DEFINE_STEP_WITH_RESULT(gn_measure, gn_scalar, )
