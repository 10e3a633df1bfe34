/* What the two host interfaces know about each routine. */
#ifndef BLAS_ROUTINES_H
#define BLAS_ROUTINES_H

#include "blas/job.h"

/* The arguments are the operands, and then the results. */
enum { GN_RESULTS_ARGUMENT = GN_ROLES, GN_ARGUMENTS };

/* A dimension, by the sizes of the raw interface. */
typedef enum gn_size {
  GN_NO_SIZE, /* a vector's columns, or a scalar's rows */
  GN_M,
  GN_N,
  GN_K,
  GN_LESSER,     /* of m and n */
  GN_ORDER,      /* m for the left side, and n for the right */
  GN_M_AFTER_OP, /* n if the routine transposes */
  GN_N_AFTER_OP
} gn_size;

typedef struct gn_parameter {
  const char *name;      /* NULL if the routine has none */
  gn_size rows, columns; /* before .trans_a or .trans_b is undone */
  bool may_be_vector;
} gn_parameter;

typedef struct gn_signature {
  const char *name;
  gn_parameter parameters[GN_ARGUMENTS];
} gn_signature;

extern const gn_signature gn_signatures[GN_ROUTINES];

/* A batch of matrices, as it is stored. */
typedef struct gn_argument {
  gn_matrix matrix;
  gn_batch batch;
  gn_element element;
  gn_index count;
  bool is_single; /* it has no batch dimension */
} gn_argument;

typedef struct gn_call {
  gn_complex_double alpha, beta;
  gn_blas_options options;
  gn_argument arguments[GN_ARGUMENTS];
} gn_call;

/* Checks the call, runs it, and reports any error. `reading` is how reading its arguments went, and `suffix` ends the
 * routine's name. */
gn_status gn_blas_submit(gn_call *call, gn_status reading, const char *suffix);

#endif
