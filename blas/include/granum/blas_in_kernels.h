/* BLAS inside a kernel, on one matrix in views of rank 2 and 1, so that steps fuse. Each routine of <granum/blas.h> has
 * a twin here whose first argument says who does the work:
 *
 *   gn_gemm_by(gn_team_threads(team), 1, a, b, 0, c);
 *   const int info = gn_getrf_by(gn_one_thread(), a, pivots);
 *
 * Everyone in that crew makes the call. It waits for them at both ends, and returns its result or status to all. Views
 * are evaluated more than once, and overlap is not checked. Shapes that do not fit fail the launch. */
#ifndef GRANUM_BLAS_IN_KERNELS_H
#define GRANUM_BLAS_IN_KERNELS_H

#include <granum/blas/task.h>
#include <granum/blas/tiles.h>

/* The caller alone: an index of a range or box kernel, a pass of a split loop, or a once-block. */
GN_INLINE gn_crew gn_one_thread(void) {
  return (gn_crew){.size = 1, .is_alone = true, .tile_rows = GN_MAX_TILE, .tile_columns = GN_MAX_TILE};
}

GN_INLINE gn_crew gn_thread_lanes(gn_team team) {
  return (gn_crew){team, GN_LANES, gn_lane_rank(team), team.vector_length, false, false, GN_MAX_TILE, GN_MAX_TILE};
}

GN_INLINE gn_crew gn_team_threads(gn_team team) {
  return (gn_crew){team,        GN_THREADS, team.team_rank, team.team_size, false, gn_lane_rank(team) > 0,
                   GN_MAX_TILE, GN_MAX_TILE};
}

GN_INLINE gn_crew gn_team_lanes(gn_team team) {
  const int rank = team.team_rank * team.vector_length + gn_lane_rank(team), size = team.team_size * team.vector_length;
  return (gn_crew){team, GN_THREADS_AND_LANES, rank, size, false, false, GN_MAX_TILE, GN_MAX_TILE};
}

#define gn_gemm_by(crew, ...) GN_PRODUCT_BY(crew, GN_GEMM, gn_multiply_step, __VA_ARGS__, )
#define gn_gemv_by(crew, ...) GN_PRODUCT_BY(crew, GN_GEMV, gn_multiply_step, __VA_ARGS__, )
#define gn_trmm_by(crew, ...) GN_ONTO_BY(crew, GN_TRMM, gn_multiply_triangle_step, __VA_ARGS__, )
#define gn_trsm_by(crew, ...) GN_ONTO_BY(crew, GN_TRSM, gn_solve_triangle_step, __VA_ARGS__, )
#define gn_trsv_by(crew, ...) GN_ONTO_BY(crew, GN_TRSV, gn_solve_triangle_step, 1, __VA_ARGS__, )
#define gn_axpy_by(crew, alpha, x, y) GN_ONTO_BY(crew, GN_AXPY, gn_add_step, alpha, x, y, )
#define gn_scal_by(crew, alpha, x) GN_ONTO_BY(crew, GN_SCAL, gn_add_step, alpha, x, x, )
#define gn_dot_by(crew, x, y) GN_STEP(crew, GN_DOT, gn_sum_products_step, 1, 0, x, y, x, x, )
#define gn_dotc_by(crew, x, y) GN_STEP(crew, GN_DOTC, gn_sum_products_step, 1, 0, x, y, x, x, )
#define gn_nrm2_by(crew, x) GN_STEP(crew, GN_NRM2, gn_measure_step, 1, 0, x, x, x, x, )
#define gn_getrf_by(crew, a, pivots) GN_LU_BY(crew, GN_GETRF, gn_factor_lu_step, a, pivots, a, )
#define gn_getrs_by(crew, ...) GN_LU_BY(crew, GN_GETRS, gn_solve_lu_step, __VA_ARGS__, )
#define gn_getri_by(crew, a, pivots, inverse) GN_LU_BY(crew, GN_GETRI, gn_invert_lu_step, a, pivots, inverse, )
#define gn_potrf_by(crew, ...) \
  GN_ONTO_BY(crew, GN_POTRF, gn_factor_cholesky_step, 1, GN_FIRST(__VA_ARGS__), __VA_ARGS__, )
#define gn_potrs_by(crew, ...) GN_ONTO_BY(crew, GN_POTRS, gn_solve_cholesky_step, 1, __VA_ARGS__, )
#define gn_omatcopy_by(crew, ...) GN_ONTO_BY(crew, GN_OMATCOPY, gn_add_step, __VA_ARGS__, )
#define gn_omatadd_by(crew, alpha, a, beta, b, ...) \
  GN_PRODUCT_BY(crew, GN_OMATADD, gn_add_step, alpha, a, b, beta, __VA_ARGS__, )

/* The rest serves those macros. */

#define GN_PRODUCT_BY(crew, which, step, alpha, a, b, beta, c, ...) \
  GN_STEP(crew, which, step, (GN_REQUIRE_WRITABLE(c) + (alpha)), beta, a, b, c, c, __VA_ARGS__)
#define GN_ONTO_BY(crew, which, step, alpha, a, b, ...) GN_PRODUCT_BY(crew, which, step, alpha, a, a, 0, b, __VA_ARGS__)
#define GN_LU_BY(crew, which, step, a, pivots, b, ...)                        \
  GN_STEP(crew, which, step, 1 + GN_REQUIRE_WRITABLE(b),                      \
          GN_REQUIRE(GN_ELEMENT_OF(pivots) == GN_INT && GN_RANK(pivots) == 1, \
                     "the pivots must be a view of int, of rank 1"),          \
          a, a, b, pivots, __VA_ARGS__)

#define GN_STEP(crew, which, step, alpha, beta, a, b, c, pivots, ...)                                              \
  GN_STEP_FOR(c, step)                                                                                             \
  (crew,                                                                                                           \
   gn_make_task((gn_complex_double)(alpha), (gn_complex_double)(beta), GN_MATRIX_LIKE(a, c), GN_MATRIX_LIKE(b, c), \
                GN_MATRIX_LIKE(c, c), GN_MATRIX_LIKE(pivots, pivots), GN_BLAS_OPTIONS(which, __VA_ARGS__)),        \
   &#which[sizeof "GN"])
#define GN_STEP_FOR(view, step) \
  _Generic(*(view).data, float : step##_0, double : step##_1, gn_complex_float : step##_2, gn_complex_double : step##_3)

#define GN_MATRIX_LIKE(v, model)                                                                                    \
  ((gn_matrix){(char *)(v).data, (v).extent[0], GN_RANK(v) == 2 ? (v).extent[GN_RANK(v) - 1] : 1,                   \
               (v).stride[0] * (gn_index)sizeof *(v).data, (v).stride[GN_RANK(v) - 1] * (gn_index)sizeof *(v).data, \
               GN_REQUIRE(GN_RANK(v) <= 2 && GN_ELEMENT_OF(v) == GN_ELEMENT_OF(model),                              \
                          "in a kernel, BLAS takes views of rank 1 or 2, all with one element type")})

#ifdef GN_DEVICE
static __attribute__((noinline)) void gn_refuse_shapes(const char *routine) {
  gn_fault *fault = gn_target_slots()[GN_FAULT_SLOT];
  if (!gn_claim_fault(fault, GN_SHAPE_FAULT)) return;
  fault->kernel = gn_target_slots()[GN_KERNEL_SLOT];
  for (int c = 0; c == 0 || routine[c - 1]; c++) fault->file[c] = routine[c];
  gn_target_fence_host();
}
#else
GN_API __attribute__((cold)) void gn_refuse_shapes(const char *routine);
#endif

#define GN_DEFINE_STEP(algorithm)                                                              \
  GN_INLINE void GN_TYPED(algorithm##_step)(gn_crew crew, gn_task task, const char *routine) { \
    if (gn_begin_step(crew, task, routine)) algorithm(crew, task);                             \
    gn_crew_wait(crew);                                                                        \
  }
#define GN_DEFINE_STEP_WITH_RESULT(algorithm, T, convert)                                      \
  GN_INLINE T GN_TYPED(algorithm##_step)(gn_crew crew, gn_task task, const char *routine) {    \
    const T result = gn_begin_step(crew, task, routine) ? convert(algorithm(crew, task)) : -1; \
    gn_crew_wait(crew);                                                                        \
    return result;                                                                             \
  }

#define GN_BLAS_ELEMENT 0
#include <granum/blas/steps.h>
#undef GN_BLAS_ELEMENT
#define GN_BLAS_ELEMENT 1
#include <granum/blas/steps.h>
#undef GN_BLAS_ELEMENT
#define GN_BLAS_ELEMENT 2
#include <granum/blas/steps.h>
#undef GN_BLAS_ELEMENT
#define GN_BLAS_ELEMENT 3
#include <granum/blas/steps.h>
#undef GN_BLAS_ELEMENT

#endif
