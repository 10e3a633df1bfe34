/* The atomic workloads in Granum. */
#include <granum.h>
#include <granum/fad_types.h>

#include "tools/bench/workload.h"

GN_DECLARE_FAD(fad, FAD_PARTS - 1);

static GN_RANGE_KERNEL(add_atomically, i, view(double, 1, bins), view(int, 1, where), view(double, 1, addends)) {
  gn_atomic_add(&GN_AT(bins, GN_AT(where, i)), GN_AT(addends, i));
}

static GN_RANGE_KERNEL(add_by_scatter, i, scatter(double, 1, bins), view(int, 1, where), view(double, 1, addends)) {
  gn_scatter_add(&GN_AT(bins, GN_AT(where, i)), GN_AT(addends, i));
}

static GN_RANGE_KERNEL(add_fads, i, fad_view(1, bins), view(int, 1, where), fad_view(1, addends)) {
  fad_atomic_add(GN_FAD_AT(bins, GN_AT(where, i)), fad_load(GN_FAD_AT(addends, i)));
}

static GN_RANGE_KERNEL(count_each, i, fixed(bool, is_bare), view(int64_t, 1, counts)) {
  if (is_bare)
    gn_target_add(&GN_AT(counts, i), sizeof(int64_t), 1);
  else
    gn_atomic_add(&GN_AT(counts, i), 1);
}

static GN_RANGE_KERNEL(count_wrong, i, view(int64_t, 1, counts), reduce(sum, double, wrong)) {
  *wrong += GN_AT(counts, i) != 1;
}

typedef struct contest {
  const problem *posed;
  bool is_bare;
  GN_VIEW(double, 2) bins, addends;
  GN_VIEW(double, 1) flat_bins, flat_addends;
  GN_VIEW(int, 1) where;
  GN_VIEW(int64_t, 1) counts;
} contest;

static void call(void *context) {
  const contest *c = context;
  const gn_range_policy all = gn_range(0, c->posed->items);
  switch (c->posed->of.task) {
    case ATOMIC_ADD: add_atomically(all, c->flat_bins, c->where, c->flat_addends); break;
    case SCATTER_ADD: add_by_scatter(all, c->flat_bins, c->where, c->flat_addends); break;
    case FAD_ADD: add_fads(all, c->bins, c->where, c->addends); break;
    default: count_each(all, c->is_bare, c->counts);
  }
}

static double time_distinct(problem *posed, bool is_bare) {
  contest c = {.posed = posed, .is_bare = is_bare};
  gn_view_alloc(&c.counts, "counts", (posed->items));
  const double time = time_calls(call, fence_granum, &c, 1);
  gn_view_fill(c.counts, 0);
  call(&c);
  count_wrong(gn_range(0, posed->items), c.counts, &posed->scalar);
  gn_view_free(&c.counts);
  return time;
}

double run_bare_atomics(problem *posed) { return time_distinct(posed, true); }

double run_granum_atomics(problem *posed) {
  if (posed->of.task == DISTINCT_ADD) return time_distinct(posed, false);
  contest c = {.posed = posed};
  GN_VIEW(double, 2) numbers;
  GN_VIEW(int, 1) places;
  gn_view_alloc(&c.bins, "bins", (posed->of.bins, posed->parts), .layout = GN_LAYOUT_RIGHT);
  gn_view_alloc(&c.addends, "addends", (posed->items, posed->parts), .layout = GN_LAYOUT_RIGHT);
  gn_view_alloc(&c.where, "where", (posed->items));
  gn_subview(&c.flat_bins, c.bins, GN_ALL, 0);
  gn_subview(&c.flat_addends, c.addends, GN_ALL, 0);
  gn_view_wrap(&numbers, (double *)posed->first, (posed->items, posed->parts));
  gn_view_wrap(&places, posed->columns, (posed->items));
  gn_deep_copy(c.addends, numbers);
  gn_deep_copy(c.where, places);

  const double time = time_calls(call, fence_granum, &c, 1);
  gn_view_fill(c.bins, 0);
  call(&c);
  gn_view_wrap(&numbers, (double *)posed->output, (posed->of.bins, posed->parts));
  gn_deep_copy(numbers, c.bins);
  gn_view_free(&c.bins);
  gn_view_free(&c.addends);
  gn_view_free(&c.where);
  return time;
}
