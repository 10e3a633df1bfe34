/* A matrix of any element type, and the views of it that reduce every variant of a routine to one. */
#ifndef GRANUM_BLAS_MATRIX_H
#define GRANUM_BLAS_MATRIX_H

#include <granum/base.h>

/* A vector is one column. */
typedef struct gn_matrix {
  char *data;
  gn_index rows, columns;
  gn_index down, across; /* bytes to the next row, and to the next column */
  bool is_conjugated;    /* on reading */
} gn_matrix;

GN_INLINE char *gn_address_of(gn_matrix m, gn_index row, gn_index column) {
  return m.data + row * m.down + column * m.across;
}

GN_INLINE gn_matrix gn_submatrix(gn_matrix m, gn_index row, gn_index column, gn_index rows, gn_index columns) {
  return (gn_matrix){gn_address_of(m, row, column), rows, columns, m.down, m.across, m.is_conjugated};
}

GN_INLINE gn_matrix gn_transposed(gn_matrix m) {
  return (gn_matrix){m.data, m.columns, m.rows, m.across, m.down, m.is_conjugated};
}

GN_INLINE gn_matrix gn_conjugated(gn_matrix m) {
  return (gn_matrix){m.data, m.rows, m.columns, m.down, m.across, !m.is_conjugated};
}

GN_INLINE gn_matrix gn_adjoint(gn_matrix m) { return gn_conjugated(gn_transposed(m)); }

GN_INLINE gn_matrix gn_upside_down(gn_matrix m) {
  return (gn_matrix){gn_address_of(m, m.rows - 1, 0), m.rows, m.columns, -m.down, m.across, m.is_conjugated};
}

/* Makes an upper triangle a lower one. */
GN_INLINE gn_matrix gn_half_turned(gn_matrix m) {
  return gn_transposed(gn_upside_down(gn_transposed(gn_upside_down(m))));
}

#endif
