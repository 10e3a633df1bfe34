#include "blas/overlap.h"

#include "views/offsets.h"

enum { AXES = 3 };
_Static_assert(2 * AXES <= GN_MAX_RANK, "the offsets of two batches must fit");

static inline gn_multiples axis_of(const gn_argument *batch, int axis) {
  return axis == 0   ? (gn_multiples){batch->matrix.down, batch->matrix.rows - 1}
         : axis == 1 ? (gn_multiples){batch->matrix.across, batch->matrix.columns - 1}
                     : (gn_multiples){batch->batch.stride, batch->batch.pointers ? 0 : batch->count - 1};
}

/* The address of its lowest byte, or of its highest. */
static inline gn_index end_of(const gn_argument *batch, bool is_high) {
  gn_index end = (gn_index)batch->matrix.data + (is_high ? gn_element_bytes(batch->element) - 1 : 0);
  for (int a = 0; a < AXES; a++)
    if ((axis_of(batch, a).stride > 0) == is_high) end += axis_of(batch, a).stride * axis_of(batch, a).most;
  return end;
}

/* Adds the offsets of a batch's elements from the lowest. */
static void add_offsets(gn_offsets *to, const gn_argument *batch) {
  for (int a = 0; a < AXES; a++)
    gn_offsets_add(to, (gn_multiples){gn_distance(axis_of(batch, a).stride), axis_of(batch, a).most});
}

bool gn_overlaps_itself(const gn_argument *batch) {
  gn_offsets offsets = {0};
  add_offsets(&offsets, batch);
  return gn_offsets_collide(&offsets, gn_element_bytes(batch->element) - 1);
}

/* Counting the other's offsets down from its highest makes the two into one sum. */
bool gn_overlaps(const gn_argument *one, const gn_argument *other) {
  if (one->batch.pointers != other->batch.pointers) return false;
  const gn_index gap = end_of(other, true) - end_of(one, false);
  if (gap < 0 || end_of(one, true) < end_of(other, false)) return false;
  gn_offsets offsets = {0};
  add_offsets(&offsets, one);
  add_offsets(&offsets, other);
  return gn_offsets_reach(&offsets, gap - gn_element_bytes(one->element) - gn_element_bytes(other->element) + 2, gap);
}
