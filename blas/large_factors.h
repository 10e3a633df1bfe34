/* LU and Cholesky factors on a GPU that are large enough to go by panels. */
#ifndef BLAS_LARGE_FACTORS_H
#define BLAS_LARGE_FACTORS_H

#include <granum/runtime.h>

#include "blas/job.h"

bool gn_is_large_factor(const gn_blas_job *job, gn_stream stream);
gn_status gn_run_large_factor(const gn_blas_job *job, gn_stream stream);

#endif
