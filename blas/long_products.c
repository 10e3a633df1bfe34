/* The terms are cut into runs, whose products are a batch. Those are then summed, as a product with a row of ones. */
#include "blas/long_products.h"

#include "blas/run.h"
#include "runtime/errors.h"
#include "runtime/memory.h"
#include "runtime/streams.h"

enum {
  BLOCK_SIDE = 64,
  TERMS_PER_MATRIX = 1024, /* matrices take turns, and a turn must pay for its launches */
  LEAST_RUN = 64,
  INPUTS_PER_PARTIAL = 8
};

bool gn_is_long_product(const gn_blas_job *job, const gn_runtime *runtime, gn_stream stream) {
  const gn_matrix *of = job->task.of;
  if (job->task.operation != GN_MULTIPLY || of[GN_A].columns / TERMS_PER_MATRIX < job->count) return false;
  if (job->batches[GN_A].pointers || job->batches[GN_B].pointers || job->batches[GN_C].pointers) return false;
  const gn_index blocks = gn_divide_up(of[GN_C].rows, BLOCK_SIDE) * gn_divide_up(of[GN_C].columns, BLOCK_SIDE);
  return 2 * blocks * job->count <= (stream->gpu ? stream->gpu->limits.processors : runtime->host_threads);
}

static gn_index terms_in_run(const gn_task *task) {
  const gn_matrix c = task->of[GN_C];
  gn_index terms = LEAST_RUN;
  while (terms * (c.rows + c.columns) < INPUTS_PER_PARTIAL * c.rows * c.columns && 4 * terms <= task->of[GN_A].columns)
    terms *= 2;
  return terms;
}

/* `count` runs of `terms` each, from the `first` term on. */
static gn_status multiply_runs(gn_blas_job runs, gn_index first, gn_index terms, gn_index count, gn_stream stream) {
  if (terms == 0) return GN_OK;
  gn_matrix *const a = &runs.task.of[GN_A], *const b = &runs.task.of[GN_B];
  *a = gn_submatrix(*a, 0, first, a->rows, terms);
  *b = gn_submatrix(*b, first, 0, terms, b->columns);
  runs.batches[GN_A].stride = terms * a->across;
  runs.batches[GN_B].stride = terms * b->down;
  runs.count = count;
  return gn_blas_run_step(&runs, stream);
}

static gn_status multiply_one(gn_blas_job one, gn_index terms, gn_matrix ones, char *partials, gn_stream stream) {
  const gn_matrix c = one.task.of[GN_C];
  const gn_index depth = one.task.of[GN_A].columns, whole_runs = depth / terms, bytes = ones.across,
                 each = c.rows * c.columns * bytes;
  gn_blas_job runs = one;
  runs.task.alpha = 1;
  runs.task.beta = 0;
  runs.task.of[GN_C] = (gn_matrix){partials, c.rows, c.columns, c.columns * bytes, bytes, false};
  runs.batches[GN_C].stride = each;
  GN_TRY(multiply_runs(runs, 0, terms, whole_runs, stream));
  runs.task.of[GN_C].data += whole_runs * each;
  GN_TRY(multiply_runs(runs, whole_runs * terms, depth % terms, 1, stream));

  one.task.of[GN_A] = ones;
  one.task.of[GN_B] = (gn_matrix){partials, ones.columns, c.columns, each, bytes, false};
  one.task.of[GN_C].rows = 1;
  one.batches[GN_A].stride = 0;
  one.batches[GN_B].stride = c.columns * bytes;
  one.batches[GN_C].stride = c.down;
  one.count = c.rows;
  return gn_blas_run_step(&one, stream);
}

gn_status gn_run_long_product(const gn_blas_job *job, gn_stream stream) {
  const gn_matrix c = job->task.of[GN_C];
  const gn_index bytes = gn_element_bytes(job->element), terms = terms_in_run(&job->task),
                 runs = gn_divide_up(job->task.of[GN_A].columns, terms);
  gn_block block;
  GN_TRY(gn_memory_allocate((gn_memory_request){"partial products", (size_t)(runs * (c.rows * c.columns + 1) * bytes),
                                                GN_BACKEND_SPACE, false, stream},
                            &block));
  const gn_matrix ones = {(char *)block.data + runs * c.rows * c.columns * bytes, 1, runs, 0, bytes, false};
  gn_status status = gn_blas_write_ones(ones, job->element, stream);
  for (gn_index member = 0; member < job->count && status == GN_OK; member++)
    status = multiply_one(gn_part_of_batch(job, member, 1), terms, ones, block.data, stream);
  return gn_blas_release(status, block);
}
