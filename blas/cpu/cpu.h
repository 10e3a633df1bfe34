/* The kernels that use a CPU's vector registers. Each file of them is compiled for each element type and each
 * instruction set. */
#ifndef BLAS_CPU_CPU_H
#define BLAS_CPU_CPU_H

#include "blas/kernels/kernels.h"
#include "runtime/backend.h"

enum { GN_FEW_MATRICES = 4 };

/* Whether it is a real product whose b and c have rows with no gaps. */
bool gn_has_vectors_along_rows(const gn_blas_job *job);

/* Whether it is a triangular product whose operands have columns with no gaps, and the processor has masks. */
bool gn_has_vectors_down_columns(const gn_blas_job *job, gn_instruction_set set);

typedef gn_status gn_cpu_runner(const gn_blas_job *job, int threads, gn_stream stream);

/* NULL if none suits the job. */
gn_cpu_runner *gn_choose_cpu_kernel(const gn_blas_job *job, const gn_runtime *runtime);

/* The number that ends each name is a gn_instruction_set. */
#define GN_FOR_ALL_SETS(name) name##_0, name##_1, name##_2
gn_cpu_runner GN_FOR_ALL_SETS(gn_run_packs_0), GN_FOR_ALL_SETS(gn_run_packs_1), GN_FOR_ALL_SETS(gn_run_packs_2),
    GN_FOR_ALL_SETS(gn_run_packs_3);
gn_cpu_runner GN_FOR_ALL_SETS(gn_multiply_rows_on_0), GN_FOR_ALL_SETS(gn_multiply_rows_on_1);
gn_cpu_runner GN_FOR_ALL_SETS(gn_apply_triangles_0), GN_FOR_ALL_SETS(gn_apply_triangles_1);
gn_cpu_runner GN_FOR_ALL_SETS(gn_take_dots_0), GN_FOR_ALL_SETS(gn_take_dots_1);
gn_cpu_runner gn_run_in_halves_0, gn_run_in_halves_1, gn_multiply_by_parts;

/* Of one vector, whatever the range of its elements. */
typedef double gn_measurer(gn_matrix vector);
gn_measurer GN_FOR_ALL_TYPES(gn_length_of);

#define GN_FOR_THIS_BUILD(name) GN_CAT(GN_CAT(GN_TYPED(name), _), GN_BLAS_SET)

/* How many of `count` items a team should take, so that every thread gets several teams. */
GN_INLINE gn_index gn_items_per_team(gn_index count, gn_index most, int threads) {
  enum { TEAMS_PER_THREAD = 4 };
  return gn_index_max(gn_index_min(threads == 1 ? count : count / threads / TEAMS_PER_THREAD, most), 1);
}

#endif
