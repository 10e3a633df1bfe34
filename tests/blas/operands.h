/* Batches of any element type and layout, whose every byte is accounted for. */
#ifndef TESTS_BLAS_OPERANDS_H
#define TESTS_BLAS_OPERANDS_H

#include <complex.h>

#include "tests/support/testing.h"

typedef gn_complex_double number;

/* SCATTERED has a gap after each element, and runs backwards through the batch. */
typedef enum arrangement { BY_ROWS, BY_COLUMNS, INTERLEAVED, SCATTERED, ARRANGEMENTS } arrangement;

/* The matrices of a batch repeat with this period, which no team's or vector's size shares a factor with. */
enum { DISTINCT = 11 };

typedef struct operand {
  gn_element element;
  gn_index extent[3], stride[3], offset; /* (batch, row, column) */
  number *values;                        /* the distinct matrices, column by column */
  GN_VIEW(char, 1) memory;
  GN_VIEW(uintptr_t, 1) pointers;
} operand;

/* With random values. Padding adds an offset, and gaps after each line and each matrix. */
operand make_operand(gn_element element, gn_index count, gn_index rows, gn_index columns, arrangement order,
                     bool is_padded);

number *matrix_in(const operand *of, gn_index member);
gn_index distinct_in(const operand *of);
void set_all(const operand *of, number value);

/* Rounds the values to the type, and stores them among NaNs. */
void upload(operand *of, gn_space space);
void *data_of(const operand *of);

/* The memory must hold the values, to within `tolerance` of the matrix's largest; and its padding as it was. */
void assert_holds(const operand *of, const number *values, double tolerance, const char *context);

void free_operand(operand *of);

#endif
