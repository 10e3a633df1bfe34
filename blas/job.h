/* A task for a whole batch, checked and ready to run. */
#ifndef BLAS_JOB_H
#define BLAS_JOB_H

#include <granum/blas/task.h>

/* With `pointers`, a matrix's `data` only says, by its distance from that array, how far to go past each pointer. */
typedef struct gn_batch {
  gn_index stride; /* in bytes */
  char *const *pointers;
} gn_batch;

typedef struct gn_blas_job {
  gn_task task; /* for the first matrix */
  gn_batch batches[GN_ROLES];
  gn_index count;
  char *results;
  gn_index results_stride;
  gn_element element;
  bool overwrites_a; /* so all of a matrix of a must be read before c's is written */
} gn_blas_job;

GN_INLINE char *gn_member_of(gn_batch batch, char *first, gn_index member) {
  return batch.pointers ? batch.pointers[member] + (first - (const char *)batch.pointers)
                        : first + member * batch.stride;
}

GN_INLINE gn_index gn_element_bytes(gn_element element) {
  return element == GN_COMPLEX_DOUBLE ? 16 : element == GN_DOUBLE || element == GN_COMPLEX_FLOAT ? 8 : 4;
}

GN_INLINE bool gn_is_complex(gn_element element) { return element == GN_COMPLEX_FLOAT || element == GN_COMPLEX_DOUBLE; }

/* The parts of a matrix that an operation touches. */
typedef enum gn_region { GN_BELOW = 1, GN_DIAGONAL = 2, GN_ABOVE = 4, GN_WHOLE = 7 } gn_region;

GN_INLINE int gn_region_read(gn_task task, gn_role role) {
  switch (task.operation) {
    case GN_MULTIPLY: return role == GN_PIVOTS || (role == GN_C && task.beta == 0) ? 0 : GN_WHOLE;
    case GN_ADD: return (role == GN_A && task.alpha != 0) || (role == GN_B && task.beta != 0) ? GN_WHOLE : 0;
    case GN_SOLVE_LU: return role == GN_B ? 0 : GN_WHOLE;
    case GN_INVERT_LU: return role == GN_A || role == GN_PIVOTS ? GN_WHOLE : 0;
    case GN_FACTOR_LU: return role == GN_C ? GN_WHOLE : 0;
    case GN_FACTOR_CHOLESKY: return role == GN_C ? GN_BELOW | GN_DIAGONAL : 0;
    case GN_SUM_PRODUCTS: return role == GN_A || role == GN_B ? GN_WHOLE : 0;
    case GN_MEASURE: return role == GN_A ? GN_WHOLE : 0;
    default:
      return role == GN_A   ? (task.is_upper ? GN_ABOVE : GN_BELOW) | (task.is_unit ? 0 : GN_DIAGONAL)
             : role == GN_C ? GN_WHOLE
                            : 0;
  }
}

GN_INLINE int gn_region_written(gn_task task, gn_role role) {
  if (role != GN_C) return role == GN_PIVOTS && task.operation == GN_FACTOR_LU ? GN_WHOLE : 0;
  if (task.operation == GN_SUM_PRODUCTS || task.operation == GN_MEASURE) return 0;
  return task.operation == GN_FACTOR_CHOLESKY ? GN_BELOW | GN_DIAGONAL : GN_WHOLE;
}

GN_INLINE int gn_region_used(gn_task task, gn_role role) {
  return gn_region_read(task, role) | gn_region_written(task, role);
}

GN_INLINE gn_task gn_task_of_member(const gn_blas_job *job, gn_index member) {
  gn_task task = job->task;
  for (gn_role role = GN_A; role < GN_ROLES; role++)
    if (gn_region_used(task, role)) task.of[role].data = gn_member_of(job->batches[role], task.of[role].data, member);
  return task;
}

GN_INLINE gn_blas_job gn_part_of_batch(const gn_blas_job *job, gn_index first, gn_index count) {
  gn_blas_job part = *job;
  part.count = count;
  if (job->results) part.results += first * job->results_stride;
  for (gn_role role = GN_A; role < GN_ROLES; role++) {
    if (!gn_region_used(job->task, role)) continue;
    gn_batch *const batch = &part.batches[role];
    part.task.of[role].data += first * (batch->pointers ? (gn_index)sizeof *batch->pointers : batch->stride);
    if (batch->pointers) batch->pointers += first;
  }
  return part;
}

GN_INLINE bool gn_has_pivots_by_pointers(const gn_blas_job *job) {
  return job->batches[GN_PIVOTS].pointers && gn_region_used(job->task, GN_PIVOTS);
}

/* A product with a vector reads its matrix once, so copying that pays only if its lines are short. */
GN_INLINE bool gn_is_row_of_long_sums(const gn_blas_job *job) {
  enum { MOST_COPIED_TERMS = 32 };
  return job->task.operation == GN_MULTIPLY && job->task.of[GN_C].rows == 1 &&
         job->task.of[GN_A].columns > MOST_COPIED_TERMS;
}

GN_INLINE int gn_region_transposed(int region) {
  return (region & GN_DIAGONAL) | (region & GN_BELOW ? GN_ABOVE : 0) | (region & GN_ABOVE ? GN_BELOW : 0);
}

/* The size of the fewest equal pieces of at most `most`. */
GN_INLINE int gn_even_piece(gn_index whole, gn_index most) {
  return (int)gn_divide_up(whole, gn_divide_up(whole, most));
}

GN_INLINE gn_index gn_distance(gn_index stride) { return stride < 0 ? -stride : stride; }

/* Whether the elements of a column are closer together than those of a row. */
GN_INLINE bool gn_lies_by_columns(gn_matrix m) {
  return m.rows > 1 && (m.columns == 1 || gn_distance(m.down) < gn_distance(m.across));
}

GN_INLINE gn_matrix gn_by_lines(gn_matrix m) { return gn_lies_by_columns(m) ? gn_transposed(m) : m; }

/* Whether the matrices of a batch are closer together than the elements of one. */
GN_INLINE bool gn_is_interleaved(const gn_blas_job *job, gn_role role) {
  const gn_batch batch = job->batches[role];
  const gn_matrix lines = gn_by_lines(job->task.of[role]);
  return job->count > 1 && batch.stride != 0 &&
         (lines.columns == 1 || gn_distance(batch.stride) < gn_distance(lines.across));
}

/* Transposes both sides of the equation. A triangle is then on the right, which only a vendor can take. */
GN_INLINE void gn_transpose_job(gn_blas_job *job) {
  gn_matrix *const of = job->task.of;
  for (int role = GN_A; role <= GN_C; role++) of[role] = gn_transposed(of[role]);
  job->task.is_upper = !job->task.is_upper;
  if (job->task.operation != GN_MULTIPLY) return;
  const gn_matrix a = of[GN_A];
  const gn_batch a_batch = job->batches[GN_A];
  of[GN_A] = of[GN_B];
  job->batches[GN_A] = job->batches[GN_B];
  of[GN_B] = a;
  job->batches[GN_B] = a_batch;
}

#endif
