/* A plan in the making. */
#ifndef BLAS_KERNELS_PLANNER_H
#define BLAS_KERNELS_PLANNER_H

#include "blas/kernels/plan.h"
#include "runtime/gpu/driver.h"

typedef struct planner {
  const gn_blas_job *job;
  const gn_gpu_limits *limits; /* NULL on a CPU */
  int bytes;                   /* of an element */
  bool is_interleaved;
  gn_team_plan plan;
} planner;

void gn_plan_for_gpu(planner *p);

static inline int divide_up(int count, int size) { return (count + size - 1) / size; }
static inline int lesser(gn_index a, gn_index b) { return (int)gn_index_min(a, b); }

static inline int power_of_two_from(gn_index least) {
  int power = 1;
  while (power < least) power *= 2;
  return power;
}

static inline bool is_factorisation(int operation) {
  return operation == GN_FACTOR_LU || operation == GN_FACTOR_CHOLESKY;
}
static inline bool may_split_rows(int operation) { return operation == GN_MULTIPLY || operation == GN_ADD; }

static inline void set_blocks(planner *p, int rows, int columns, int depth) {
  const gn_matrix *of = p->job->task.of;
  gn_team_plan *plan = &p->plan;
  plan->rows = rows;
  plan->columns = columns;
  plan->depth = plan->operation == GN_MULTIPLY ? depth : 0;
  plan->traits &= ~(GN_SPLITS_ROWS | GN_SPLITS_COLUMNS | GN_SPLITS_DEPTH);
  plan->traits |= (rows && rows < of[GN_C].rows ? GN_SPLITS_ROWS : 0) |
                  (columns && columns < of[GN_C].columns ? GN_SPLITS_COLUMNS : 0) |
                  (plan->depth && depth < of[GN_A].columns ? GN_SPLITS_DEPTH : 0);
}

/* Blocks of the output, with nothing staged. */
static inline void split_output(planner *p, int rows, int columns) {
  const gn_matrix c = p->job->task.of[GN_C];
  set_blocks(p, may_split_rows(p->plan.operation) && c.rows > rows ? rows : 0,
             !is_factorisation(p->plan.operation) && c.columns > columns ? columns : 0, 0);
}

#endif
