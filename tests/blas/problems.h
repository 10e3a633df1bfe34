/* One call of any routine, through any interface, checked against the references. */
#ifndef TESTS_BLAS_PROBLEMS_H
#define TESTS_BLAS_PROBLEMS_H

#include "tests/blas/operands.h"

typedef enum interface {
  ON_VIEWS,
  ON_STRIDES,
  ON_POINTERS,
  BY_ONE_THREAD,
  BY_THREAD_LANES,
  BY_TEAM_THREADS,
  BY_TEAM_LANES
} interface;

/* The output is m x n, and a product has k terms. A vector has m elements. */
typedef struct problem {
  gn_element element;
  gn_index count, m, n, k;
  number alpha, beta;
  gn_blas_options options; /* with the routine */
  arrangement orders[3];
  bool is_padded;
  bool shares_a; /* all members have the same */
  interface through;
  gn_space space;
} problem;

enum { A, B, C, PIVOTS, RESULTS, OPERANDS };

/* Both factors are far from special, and every operand is laid out alike. */
problem usual_problem(gn_routine routine, gn_element element, gn_index count, gn_index m, gn_index n, gn_index k,
                      arrangement order);
void randomize_options(problem *posed);
void check_problem(problem posed);

/* Under the check backend each problem is a slow compile, so only one in `period` is run. */
void check_sampled(problem posed, int period);

/* Each overwrites the outputs among one member's matrices. The options have no defaults left. */
typedef struct matrices {
  number *of[OPERANDS];
  int rows[OPERANDS], columns[OPERANDS];
} matrices;
typedef void reference(const problem *posed, const matrices *given);
reference openblas_reference, cublas_reference;

/* One for each element type. */
typedef gn_status caller(const problem *posed, const operand *given);
caller call_0, call_1, call_2, call_3, call_in_kernel_1, call_in_kernel_2;

#endif
