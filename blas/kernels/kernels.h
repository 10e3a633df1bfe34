/* The native kernels that run on every backend. Each file of them is compiled once for each element type. */
#ifndef BLAS_KERNELS_KERNELS_H
#define BLAS_KERNELS_KERNELS_H

#include <granum/blas/typed_names.h>

#include "blas/job.h"
#include "blas/kernels/plan.h"

/* The three dimensions of a sum, from the slowest to the fastest, with strides in elements. */
typedef struct gn_common_axes {
  gn_index extent[3], stride[GN_C + 1][3];
} gn_common_axes;

/* False unless the job is a sum whose operands all have the same fastest dimension. */
bool gn_find_common_axes(const gn_blas_job *job, gn_common_axes *axes);

typedef gn_status gn_job_runner(const gn_blas_job *job, gn_stream stream);
typedef gn_status gn_job_attempt(const gn_blas_job *job, gn_stream stream, bool *is_done);
typedef gn_status gn_axes_runner(const gn_blas_job *job, const gn_common_axes *axes, gn_stream stream);
typedef gn_status gn_plan_runner(const gn_blas_job *job, const gn_team_plan *plan, gn_stream stream);

#define GN_FOR_ALL_TYPES(name) name##_0, name##_1, name##_2, name##_3
gn_job_runner GN_FOR_ALL_TYPES(gn_sum_vectors), GN_FOR_ALL_TYPES(gn_factor_by_panels);
gn_job_attempt GN_FOR_ALL_TYPES(gn_sum_one_vector);
gn_axes_runner GN_FOR_ALL_TYPES(gn_add_along_axes);
gn_plan_runner GN_FOR_ALL_TYPES(gn_run_teams);

#endif
