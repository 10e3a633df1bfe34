/* A complex product on a CPU as two real ones, which have vectors along their rows. With the parts of each row of b and
 * c side by side as reals, a b is re(a) b + im(a) (i b). */
#include <complex.h>

#include "blas/cpu/cpu.h"
#include "blas/run.h"
#include "runtime/errors.h"
#include "runtime/memory.h"

static gn_status scale(gn_complex_double factor, gn_matrix from, gn_matrix to, gn_element element, gn_stream stream) {
  return gn_blas_run_step(
      &(gn_blas_job){.task = {GN_ADD, factor, .of = {from, to, to, to}}, .count = 1, .element = element}, stream);
}

static gn_matrix as_reals(gn_matrix m) {
  return (gn_matrix){m.data, m.rows, 2 * m.columns, m.down, m.across / 2, false};
}

static gn_status multiply_one(gn_task task, gn_element element, gn_matrix copy, gn_stream stream) {
  const gn_matrix a = task.of[GN_A], c = task.of[GN_C];
  const bool scales_first = cimag(task.beta) != 0;
  if (scales_first) GN_TRY(scale(task.beta, c, c, element, stream));
  gn_blas_job part = {.task = {GN_MULTIPLY, 1, scales_first ? 1 : task.beta, .of = {a, as_reals(copy), as_reals(c), c}},
                      .count = 1,
                      .element = element == GN_COMPLEX_FLOAT ? GN_FLOAT : GN_DOUBLE};
  part.task.of[GN_A].is_conjugated = false;
  GN_TRY(scale(task.alpha, task.of[GN_B], copy, element, stream));
  GN_TRY(gn_blas_run_step(&part, stream));

  part.task.of[GN_A].data += gn_element_bytes(part.element);
  part.task.beta = 1;
  GN_TRY(scale(a.is_conjugated ? -I : I, copy, copy, element, stream));
  return gn_blas_run_step(&part, stream);
}

gn_status gn_multiply_by_parts(const gn_blas_job *job, GN_UNUSED int threads, gn_stream stream) {
  const gn_matrix b = job->task.of[GN_B];
  const gn_index bytes = gn_element_bytes(job->element);
  gn_block block;
  GN_TRY(gn_memory_allocate((gn_memory_request){"a copy of a BLAS operand", (size_t)(b.rows * b.columns * bytes),
                                                GN_BACKEND_SPACE, false, stream},
                            &block));
  const gn_matrix copy = {block.data, b.rows, b.columns, b.columns * bytes, bytes, false};
  gn_status status = GN_OK;
  for (gn_index member = 0; member < job->count && status == GN_OK; member++)
    status = multiply_one(gn_task_of_member(job, member), job->element, copy, stream);
  return gn_blas_release(status, block);
}
