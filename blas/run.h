/* Running a job that has passed its checks. */
#ifndef BLAS_RUN_H
#define BLAS_RUN_H

#include "blas/handle.h"
#include "runtime/allocations.h"

gn_status gn_blas_run(const gn_blas_job *job, gn_element results, const gn_blas_venue *venue);

/* For a job that is not empty, and whose results the kernel can reach. */
gn_status gn_blas_run_natively(const gn_blas_job *job, const gn_blas_settings *settings, gn_stream stream);

/* The same, for the steps that a routine is built from, to which a handle's settings do not apply. */
static inline gn_status gn_blas_run_step(const gn_blas_job *job, gn_stream stream) {
  return gn_blas_run_natively(job, &(gn_blas_settings){.algorithm = GN_BLAS_AUTOMATIC}, stream);
}

/* Copies an operand into a temporary, column by column with no gaps and no longer conjugated, and puts that in its
 * place in the job. With `skips_copy` it is left uninitialised. The caller releases the block if it has data. */
gn_status gn_blas_repack(gn_blas_job *job, gn_role role, bool skips_copy, gn_stream stream, gn_block *block);

/* Copies the operand of one job to that of another. */
gn_status gn_blas_copy(const gn_blas_job *to, const gn_blas_job *from, gn_role role, gn_stream stream);

/* Fills a row that has no gaps. */
gn_status gn_blas_write_ones(gn_matrix row, gn_element element, gn_stream stream);

/* Returns the first failure. */
gn_status gn_blas_release(gn_status status, gn_block block);

#endif
