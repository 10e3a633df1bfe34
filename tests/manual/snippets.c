/* The manual's pieces of code that are in no example. check_pages.py finds them here, word for word. */
#include <math.h>

#include "tests/support/testing.h"

GN_RANGE_KERNEL(find_lowest, i, view(double, 1, x), reduce(minloc, GN_LOCATED(double), lowest)) {
  GN_COMBINE(minloc, lowest, {GN_AT(x, i), i});
}

GN_SCAN_KERNEL(prefix_sums, i, final, reduce(sum, int, running), view(int, 1, x)) {
  const int count = GN_AT(x, i);
  if (final) GN_AT(x, i) = *running;
  *running += count;
}

GN_RANGE_KERNEL(histogram, i, view(int, 1, keys), scatter(double, 1, bins)) {
  gn_scatter_add(&GN_AT(bins, GN_AT(keys, i)), 1.0);
}

typedef struct bounds {
  double low, high;
} bounds;

static bounds widen(bounds a, bounds b) { return (bounds){fmin(a.low, b.low), fmax(a.high, b.high)}; }
GN_DECLARE_ATOMIC(widen_atomically, bounds, widen); /* bounds widen_atomically(bounds *p, bounds operand) */

GN_DECLARE_VIEWS(bounds); /* any complete type */
typedef double real;
GN_DECLARE_VIEW_ALIAS(real, double); /* GN_VIEW(real, 2) is GN_VIEW(double, 2) */

static GN_RANGE_KERNEL(enclose, i, view(real, 1, x), view(bounds, 1, all)) {
  widen_atomically(&GN_AT(all, 0), (bounds){GN_AT(x, i), GN_AT(x, i)});
}

Test(manual, the_snippets_do_what_the_pages_say) {
  enum { COUNT = 5, BINS = 11 };
  GN_VIEW(int, 1) keys;
  GN_VIEW(real, 1) bins;
  gn_view_alloc(&keys, "keys", (COUNT));
  gn_view_alloc(&bins, "bins", (BINS));
  gn_view_fill(keys, 2);
  prefix_sums(gn_range(0, COUNT), NULL, keys);
  histogram(gn_range(0, COUNT), keys, bins);

  GN_LOCATED(double) lowest;
  find_lowest(gn_range(0, BINS), bins, &lowest);
  cr_assert(lowest.value == 0 && lowest.index == 1);

  GN_VIEW(bounds, 1) all, found;
  gn_view_alloc(&all, "all", (1));
  gn_view_fill(all, ((bounds){0.5, 0.5}));
  enclose(gn_range(0, BINS), bins, all);
  gn_view_mirror(&found, all);
  cr_assert(GN_AT(found, 0).low == 0 && GN_AT(found, 0).high == 1);
  gn_view_free(&found);
  gn_view_free(&all);
  assert_elements_and_free(keys, i, 2 * i);
  assert_elements_and_free(bins, i, i % 2 == 0 && i < BINS - 1);
}
