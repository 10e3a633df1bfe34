#include "views/offsets.h"

enum { MOST_STEPS = 1 << 20 };

static gn_index largest_from(const gn_offsets *of, int first) {
  gn_index largest = 0;
  for (int t = first; t < of->count; t++) largest += of->terms[t].stride * of->terms[t].most;
  return largest;
}

static gn_index common_divisor(gn_index a, gn_index b) { return b ? common_divisor(b, a % b) : a; }

/* Whether the terms from `first` on can add up to something in [low, high]. */
static bool can_reach(const gn_offsets *of, int first, gn_index low, gn_index high, gn_index *steps_left) {
  if (high < 0 || low <= 0) return high >= 0;
  if (first == of->count || of->terms[first].stride == 0 || low > largest_from(of, first)) return false;
  gn_index divisor = 0;
  for (int t = first; t < of->count; t++) divisor = common_divisor(of->terms[t].stride, divisor);
  if (divisor > 1 && high / divisor * divisor < low) return false;

  gn_multiples own = of->terms[first++];
  while (first < of->count && of->terms[first].stride == own.stride) own.most += of->terms[first++].most;
  const gn_index least = gn_divide_up(gn_index_max(low - largest_from(of, first), 0), own.stride);
  for (gn_index times = least; times <= gn_index_min(own.most, high / own.stride); times++)
    if (--*steps_left < 0 || can_reach(of, first, low - times * own.stride, high - times * own.stride, steps_left))
      return true;
  return false;
}

bool gn_offsets_reach(const gn_offsets *offsets, gn_index low, gn_index high) {
  return can_reach(offsets, 0, low, high, &(gn_index){MOST_STEPS});
}

/* Two elements meet if they differ in some first index, and the later indices, moved either way, make up for it. */
bool gn_offsets_collide(const gn_offsets *offsets, gn_index slack) {
  const gn_multiples *terms = offsets->terms;
  gn_index steps_left = MOST_STEPS;
  for (int t = 0; t < offsets->count; t++) {
    const gn_index gap = largest_from(offsets, t + 1) - terms[t].stride;
    if (gap + slack < 0) continue; /* the usual case, in which a step clears all the shorter ones */
    gn_offsets difference = {0};
    for (int u = t; u < offsets->count; u++)
      gn_offsets_add(&difference, (gn_multiples){terms[u].stride, u == t ? terms[u].most - 1 : 2 * terms[u].most});
    if (can_reach(&difference, 0, gap - slack, gap + slack, &steps_left)) return true;
  }
  return false;
}
