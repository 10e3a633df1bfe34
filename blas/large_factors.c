#include "blas/large_factors.h"

#include "blas/kernels/kernels.h"
#include "blas/run.h"
#include "runtime/errors.h"
#include "runtime/streams.h"

static gn_job_runner *const factor_by_panels[] = {GN_FOR_ALL_TYPES(gn_factor_by_panels)};

bool gn_is_large_factor(const gn_blas_job *job, gn_stream stream) {
  enum { LEAST_ROWS = 57 };
  const gn_index rows = job->task.of[GN_C].rows;
  return stream->gpu && (job->task.operation == GN_FACTOR_LU || job->task.operation == GN_FACTOR_CHOLESKY) &&
         rows >= LEAST_ROWS && rows <= GN_MAX_TEAM_SIZE;
}

/* In place, if the GPU is full. */
static gn_status factor_a_copy(gn_blas_job original, gn_stream stream) {
  gn_blas_job packed = original;
  gn_block block = {0};
  gn_status status = gn_blas_repack(&packed, GN_C, false, stream, &block);
  if (status == GN_ERROR_MEMORY && !block.data) return factor_by_panels[original.element](&original, stream);
  if (status == GN_OK) status = factor_by_panels[packed.element](&packed, stream);
  if (status == GN_OK) status = gn_blas_copy(&original, &packed, GN_C, stream);
  return gn_blas_release(status, block);
}

/* A thread has a row, and an LU moves the rows, which takes several times as long unless they lie side by side. */
gn_status gn_run_large_factor(const gn_blas_job *job, gn_stream stream) {
  enum { COPIED_BYTES = 512 << 20 };
  const gn_matrix c = job->task.of[GN_C];
  const gn_index bytes = gn_element_bytes(job->element), at_once = COPIED_BYTES / bytes / c.rows / c.columns;
  if (job->task.operation != GN_FACTOR_LU || c.down == bytes || at_once == 0)
    return factor_by_panels[job->element](job, stream);
  const gn_index each = gn_even_piece(job->count, at_once);
  for (gn_index first = 0; first < job->count; first += each)
    GN_TRY(factor_a_copy(gn_part_of_batch(job, first, gn_index_min(each, job->count - first)), stream));
  return GN_OK;
}
