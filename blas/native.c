/* Chooses the native kernel for a job. */
#include "blas/cpu/cpu.h"
#include "blas/kernels/kernels.h"
#include "blas/large_factors.h"
#include "blas/long_products.h"
#include "blas/run.h"
#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/streams.h"
#include "views/transfer.h"

static gn_job_runner *const sum_vectors[] = {GN_FOR_ALL_TYPES(gn_sum_vectors)};
static gn_axes_runner *const add_along_axes[] = {GN_FOR_ALL_TYPES(gn_add_along_axes)};
static gn_plan_runner *const run_teams[] = {GN_FOR_ALL_TYPES(gn_run_teams)};

static bool stays_within(gn_matrix m, gn_index bytes) {
  return m.down >= 0 && m.across >= 0 && (m.rows - 1) * m.down + (m.columns - 1) * m.across < gn_distance(bytes);
}

/* Whether each matrix of c lies over its own matrix of a, and over no other. */
static bool overwrites_only_its_own(const gn_blas_job *job) {
  const gn_matrix a = job->task.of[GN_A], c = job->task.of[GN_C];
  const gn_index stride = job->batches[GN_C].stride;
  if (job->count == 1 || job->batches[GN_C].pointers) return true;
  if (a.data != c.data || job->batches[GN_A].stride != stride) return false;
  return (a.down == c.down && a.across == c.across) ||
         (a.rows == a.columns && a.down == c.across && a.across == c.down) ||
         (stays_within(a, stride) && stays_within(c, stride));
}

static gn_status run_on_copy_of_a(gn_blas_job job, const gn_blas_settings *settings, gn_stream stream) {
  gn_block block = {0};
  job.overwrites_a = false;
  gn_status status = gn_blas_repack(&job, GN_A, false, stream, &block);
  if (status == GN_OK) status = gn_blas_run_natively(&job, settings, stream);
  return gn_blas_release(status, block);
}

/* A GPU's teams move small interleaved matrices in wider pieces than a box of three axes does. */
static bool teams_are_quicker(const gn_blas_job *job, const gn_common_axes *axes, gn_stream stream) {
  enum { MOST_ELEMENTS = 400, MOST_ELEMENTS_OF_TWO = 256 };
  const gn_matrix c = job->task.of[GN_C];
  return stream->gpu && axes->extent[0] > 1 && gn_is_interleaved(job, GN_C) &&
         c.rows * c.columns <= (job->task.beta != 0 ? MOST_ELEMENTS_OF_TWO : MOST_ELEMENTS);
}

static bool keeps_values(const gn_task *task) { return task->alpha == 1 && !task->of[GN_A].is_conjugated; }

/* The kernels behind gn_deep_copy have the best tiles for these. On a CPU and from memory, they gain more than a second
 * pass costs. */
static bool is_large_copy(const gn_blas_job *job, gn_stream stream) {
  enum { LEAST_SIDE = 64, LEAST_SCALED_ELEMENTS = 1 << 22 };
  const gn_task *task = &job->task;
  const bool may_scale =
      !stream->gpu && job->count * task->of[GN_C].rows * task->of[GN_C].columns >= LEAST_SCALED_ELEMENTS;
  return task->operation == GN_ADD && task->alpha != 0 && task->beta == 0 && (may_scale || keeps_values(task)) &&
         !job->overwrites_a && !job->batches[GN_A].pointers && !job->batches[GN_C].pointers &&
         gn_index_min(task->of[GN_C].rows, task->of[GN_C].columns) >= LEAST_SIDE;
}

static gn_status copy_and_scale(const gn_blas_job *job, gn_stream stream) {
  const gn_index bytes = gn_element_bytes(job->element);
  gn_shape shapes[GN_C + 1];
  for (gn_role role = GN_A; role <= GN_C; role++) {
    const gn_matrix m = job->task.of[role];
    shapes[role] = (gn_shape){m.data,
                              {3, (size_t)bytes},
                              {job->count, m.rows, m.columns},
                              {job->batches[role].stride / bytes, m.down / bytes, m.across / bytes}};
  }
  GN_TRY(gn_transfer(&shapes[GN_C], &shapes[GN_A], stream));
  if (keeps_values(&job->task)) return GN_OK;
  gn_blas_job scaling = *job;
  scaling.task.of[GN_A] = job->task.of[GN_A].is_conjugated ? gn_conjugated(job->task.of[GN_C]) : job->task.of[GN_C];
  scaling.batches[GN_A] = job->batches[GN_C];
  return gn_blas_run_step(&scaling, stream);
}

/* These kernels take any job. */
static gn_status run_in_general(const gn_blas_job *job, const gn_blas_settings *settings, gn_stream stream) {
  if (!gn_region_written(job->task, GN_C)) return sum_vectors[job->element](job, stream);
  const gn_team_plan plan = gn_plan_teams(job, settings, stream);
  if (job->overwrites_a && (!(plan.forms[GN_A] & GN_STAGED) || plan.traits & (GN_SPLITS_ROWS | GN_SPLITS_COLUMNS)))
    return run_on_copy_of_a(*job, settings, stream);
  return run_teams[job->element](job, &plan, stream);
}

static gn_status run_the_quickest(const gn_blas_job *job, const gn_blas_settings *settings, gn_stream stream) {
  gn_common_axes axes;
  if (gn_find_common_axes(job, &axes) && !teams_are_quicker(job, &axes, stream))
    return add_along_axes[job->element](job, &axes, stream);
  if (is_large_copy(job, stream)) return copy_and_scale(job, stream);
  if (gn_is_large_factor(job, stream)) return gn_run_large_factor(job, stream);

  const gn_runtime *runtime = NULL;
  GN_TRY(gn_runtime_get(&runtime));
  const bool is_sums = gn_is_row_of_long_sums(job);
  if (is_sums && stream->gpu) return sum_vectors[job->element](job, stream);
  if (gn_is_long_product(job, runtime, stream)) return gn_run_long_product(job, stream);
  gn_cpu_runner *const vectorised = stream->gpu ? NULL : gn_choose_cpu_kernel(job, runtime);
  if (vectorised) return vectorised(job, runtime->host_threads, stream);
  return is_sums ? sum_vectors[job->element](job, stream) : run_in_general(job, settings, stream);
}

gn_status gn_blas_run_natively(const gn_blas_job *job, const gn_blas_settings *settings, gn_stream stream) {
  if ((job->task.operation == GN_MULTIPLY || job->task.operation == GN_ADD) && gn_lies_by_columns(job->task.of[GN_C])) {
    gn_blas_job by_rows = *job;
    gn_transpose_job(&by_rows);
    return gn_blas_run_natively(&by_rows, settings, stream);
  }
  if (job->overwrites_a && !overwrites_only_its_own(job)) return run_on_copy_of_a(*job, settings, stream);
  return (settings->algorithm == GN_BLAS_AUTOMATIC ? run_the_quickest : run_in_general)(job, settings, stream);
}
