/* Hands a job to a vendor's library or to the native kernels, with the copies and results that either needs. */
#include "blas/run.h"

#include "blas/kernels/kernels.h"
#include "blas/providers/vendor.h"
#include "runtime/errors.h"
#include "runtime/memory.h"
#include "runtime/streams.h"
#include "views/copy.h"
#include "views/transfer.h"

static gn_job_attempt *const sum_one_vector[] = {GN_FOR_ALL_TYPES(gn_sum_one_vector)};

gn_status gn_blas_release(gn_status status, gn_block block) {
  const gn_status released = block.data ? gn_memory_release(block) : GN_OK;
  return status != GN_OK ? status : released;
}

gn_status gn_blas_copy(const gn_blas_job *to, const gn_blas_job *from, gn_role role, gn_stream stream) {
  const gn_matrix source = from->task.of[role], target = to->task.of[role];
  const gn_blas_job copy = {.task = {.operation = GN_ADD, .alpha = 1, .of = {source, target, target, target}},
                            .batches = {from->batches[role], to->batches[role], to->batches[role]},
                            .count = from->batches[role].stride || from->batches[role].pointers ? from->count : 1,
                            .element = from->element};
  return gn_blas_run_step(&copy, stream);
}

gn_status gn_blas_repack(gn_blas_job *job, gn_role role, bool skips_copy, gn_stream stream, gn_block *block) {
  const gn_blas_job original = *job;
  const gn_matrix old = job->task.of[role];
  const bool is_shared = !job->batches[role].stride && !job->batches[role].pointers;
  const gn_index bytes = gn_element_bytes(job->element);
  gn_index each = 0;
  size_t all = 0;
  if (__builtin_mul_overflow(old.rows * bytes, old.columns, &each) ||
      __builtin_mul_overflow(each, is_shared ? 1 : job->count, &all))
    return gn_fail(GN_ERROR_MEMORY, "a BLAS operand is too large to copy");
  GN_TRY(
      gn_memory_allocate((gn_memory_request){"a copy of a BLAS operand", all, GN_BACKEND_SPACE, false, stream}, block));
  job->task.of[role] = (gn_matrix){block->data, old.rows, old.columns, bytes, old.rows * bytes, false};
  job->batches[role] = (gn_batch){.stride = is_shared ? 0 : each};
  return skips_copy ? GN_OK : gn_blas_copy(job, &original, role, stream);
}

gn_status gn_blas_write_ones(gn_matrix row, gn_element element, gn_stream stream) {
  const gn_complex_float narrow = 1;
  const gn_complex_double wide = 1;
  const bool is_narrow = element == GN_FLOAT || element == GN_COMPLEX_FLOAT;
  return gn_transfer_word(&(gn_shape){row.data, {1, (size_t)gn_element_bytes(element)}, {row.columns}, {1}},
                          is_narrow ? (const void *)&narrow : &wide, stream);
}

/* Empty matrices have a status of 0, and empty vectors a sum of 0. An int is cleared as a float. */
static gn_status clear_results(const gn_blas_job *job, gn_element results, gn_stream stream) {
  const gn_matrix all = {job->results, job->count, 1, job->results_stride, 0, false};
  const gn_blas_job clearing = {.task = {.operation = GN_ADD, .of = {all, all, all, all}},
                                .count = 1,
                                .element = results == GN_INT ? GN_FLOAT : results};
  return gn_blas_run_step(&clearing, stream);
}

static gn_status run(const gn_blas_job *job, gn_element results, const gn_blas_venue *venue) {
  const gn_matrix main = job->task.of[gn_region_written(job->task, GN_C) ? GN_C : GN_A];
  if (main.rows == 0 || main.columns == 0) return job->results ? clear_results(job, results, venue->stream) : GN_OK;
  bool is_done = false;
  GN_TRY(gn_offer_to_vendor(job, venue, &is_done));
  return is_done ? GN_OK : gn_blas_run_natively(job, &venue->handle->settings, venue->stream);
}

static gn_status run_with_results_for_host(gn_blas_job job, gn_element results, const gn_blas_venue *venue) {
  const gn_index bytes = gn_element_bytes(results);
  const gn_shape to = {job.results, {1, (size_t)bytes}, {job.count}, {job.results_stride / bytes}};
  gn_block block;
  GN_TRY(gn_memory_allocate((gn_memory_request){"the results of a BLAS call", (size_t)(job.count * bytes),
                                                GN_BACKEND_SPACE, false, venue->stream},
                            &block));
  job.results = block.data;
  job.results_stride = bytes;
  gn_status status = run(&job, results, venue);
  if (status == GN_OK) status = gn_copy_shape(&to, &(gn_shape){block.data, to.type, {job.count}, {1}}, venue->stream);
  if (status == GN_OK) status = gn_stream_finish(venue->stream);
  return gn_blas_release(status, block);
}

static bool is_one_sum(const gn_blas_job *job) {
  return job->count == 1 && !gn_region_written(job->task, GN_C) && job->task.of[GN_A].rows > 0 &&
         !job->batches[GN_A].pointers && !job->batches[GN_B].pointers;
}

gn_status gn_blas_run(const gn_blas_job *job, gn_element results, const gn_blas_venue *venue) {
  const gn_gpu *gpu = venue->stream->gpu;
  const bool is_for_host = job->results && (!gpu || gn_memory_reach(gpu, job->results) & GN_HOST_REACHES);
  bool is_done = job->count == 0;
  if (is_for_host && is_one_sum(job)) GN_TRY(sum_one_vector[job->element](job, venue->stream, &is_done));
  if (is_done) return GN_OK;
  return gpu && is_for_host ? run_with_results_for_host(*job, results, venue) : run(job, results, venue);
}
