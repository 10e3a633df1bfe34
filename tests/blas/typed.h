/* For the files that are compiled once for each element type, which ELEMENT numbers. */
#ifndef TESTS_BLAS_TYPED_H
#define TESTS_BLAS_TYPED_H

#include "tests/blas/problems.h"

#if ELEMENT == 0
#define TYPES float, float
#elif ELEMENT == 1
#define TYPES double, double
#elif ELEMENT == 2
#define TYPES gn_complex_float, float
#else
#define TYPES gn_complex_double, double
#endif

typedef GN_FIRST(TYPES) element;
typedef GN_SECOND(TYPES) real;
#define DECLARE_ALIAS(alias, T) GN_DECLARE_VIEW_ALIAS(alias, T)
DECLARE_ALIAS(element, GN_FIRST(TYPES));
DECLARE_ALIAS(real, GN_SECOND(TYPES));

/* The first one, two or three of an operand's dimensions. */
#define SCALARS(T, o) ((GN_VIEW(T, 1)){data_of(&(o)), {(o).extent[0]}, {(o).stride[0]}})
#define VECTORS(T, o) ((GN_VIEW(T, 2)){data_of(&(o)), {(o).extent[0], (o).extent[1]}, {(o).stride[0], (o).stride[1]}})
#define MATRICES(T, o) \
  ((GN_VIEW(T, 3)){    \
      data_of(&(o)), {(o).extent[0], (o).extent[1], (o).extent[2]}, {(o).stride[0], (o).stride[1], (o).stride[2]}})

#define OP_A_AND_B .trans_a = options.trans, .trans_b = options.trans_b
#define TRIANGLE .uplo = options.uplo, .trans = options.trans, .diag = options.diag

#endif
