/* Whether batches share any bytes. Blocks of one matrix interleave without doing so, so their spans cannot tell. */
#ifndef BLAS_OVERLAP_H
#define BLAS_OVERLAP_H

#include "blas/routines.h"

/* Both are exact, unless the strides are so tangled that a million steps do not settle it: that counts as overlap.
 * Arrays of pointers are not looked into, so of them only the first matrices are compared, and only in one array. */
bool gn_overlaps_itself(const gn_argument *batch);
bool gn_overlaps(const gn_argument *one, const gn_argument *other);

#endif
