/* The offsets of a strided array's elements, as sums of multiples of its strides, and exact tests of whether they meet.
 * Dimensions may interleave without touching, so these search. One that takes over a million steps answers yes. */
#ifndef VIEWS_OFFSETS_H
#define VIEWS_OFFSETS_H

#include <granum/view.h>

/* Any multiple of `stride`, from 0 to `most` times. */
typedef struct gn_multiples {
  gn_index stride, most;
} gn_multiples;

typedef struct gn_offsets {
  int count;
  gn_multiples terms[GN_MAX_RANK]; /* the longest stride first */
} gn_offsets;

/* The stride is not negative. */
static inline void gn_offsets_add(gn_offsets *to, gn_multiples added) {
  if (added.most == 0) return;
  int place = 0;
  while (place < to->count && to->terms[place].stride > added.stride) place++;
  for (int t = to->count++; t > place; t--) to->terms[t] = to->terms[t - 1];
  to->terms[place] = added;
}

/* Whether one of them is in [low, high]. */
bool gn_offsets_reach(const gn_offsets *offsets, gn_index low, gn_index high);

/* Whether those of two elements are at most `slack` apart. */
bool gn_offsets_collide(const gn_offsets *offsets, gn_index slack);

#endif
