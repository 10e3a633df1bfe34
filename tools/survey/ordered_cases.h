/* Kernels that compare real numbers. */
#include "tools/survey/shapes.h"

typedef struct bounds {
  number low, high;
} bounds;
static bounds no_bounds(void) { return (bounds){INFINITY, -INFINITY}; }
static bounds widen(bounds a, bounds b) {
  return (bounds){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}
GN_DECLARE_REDUCER(enclose, bounds, no_bounds, widen);

static GN_RANGE_KERNEL(take_roots, i, view(number, 1, x), view(number, 1, y)) {
  GN_AT(y, i) = (number)sqrt((double)GN_AT(x, i));
}
static GN_RANGE_KERNEL(clip, i, view(number, 1, x), view(number, 1, y)) {
  if (GN_AT(x, i) > (number)0.5) GN_AT(y, i) = GN_AT(x, i);
}
static GN_RANGE_KERNEL(find_most, i, view(number, 1, x), reduce(max, number, most)) {
  GN_COMBINE(max, most, GN_AT(x, i));
}
static GN_RANGE_KERNEL(find_norm, i, view(number, 1, x), reduce(max, double, most)) {
  *most = fmax(*most, fabs((double)GN_AT(x, i)));
}
static GN_RANGE_KERNEL(locate, i, view(number, 1, x), reduce(minloc, GN_LOCATED(NUMBER), least)) {
  GN_COMBINE(minloc, least, {GN_AT(x, i), i});
}
static GN_RANGE_KERNEL(find_bounds, i, view(number, 1, x), reduce(enclose, bounds, all)) {
  GN_COMBINE(enclose, all, {GN_AT(x, i), GN_AT(x, i)});
}
static GN_RANGE_KERNEL(find_moments, i, view(number, 1, x), reduce(sum, number, total), reduce(sum, number, squares),
                       reduce(sum, int, count)) {
  const number value = GN_AT(x, i);
  *total += value;
  *squares += value * value;
  *count += value > (number)0.5;
}
static GN_RANGE_KERNEL(test_all, i, view(number, 1, x), reduce(land, bool, all)) { *all = *all && GN_AT(x, i) < 2; }
static GN_RANGE_KERNEL(fill_bins, i, view(number, 1, x), reduce_array(sum, number, bins)) {
  GN_AT(bins, (int)(GN_AT(x, i) * 64)) += 1;
}
static GN_SCAN_KERNEL(compact, i, final, reduce(sum, int, kept), view(number, 1, x), view(number, 1, y)) {
  if (GN_AT(x, i) >= (number)0.5) return;
  if (final) GN_AT(y, *kept) = GN_AT(x, i);
  ++*kept;
}
static GN_BOX_KERNEL(relax, (i, j), view(number, 2, a), view(number, 2, b), reduce(max, number, change)) {
  const number mean = (GN_AT(a, i - 1, j) + GN_AT(a, i + 1, j) + GN_AT(a, i, j - 1) + GN_AT(a, i, j + 1)) / 4;
  GN_AT(b, i, j) = mean;
  GN_COMBINE(max, change, mean - GN_AT(a, i, j));
}

static void survey_ordered_ranges(const setting *of) {
  const gn_index n = of->items;
  const gn_range_policy all = gn_range(0, n);
  const GN_VIEW(number, 1) x = vector(of, 0, n), y = vector(of, 1, n);
  number first, second;
  int count;
  TIME("range, square roots", n, n) take_roots(all, x, y);
  TIME("range, conditional store", n, n) clip(all, x, y);
  TIME("reduce, max", n, 0) find_most(all, x, &first);
  TIME("reduce, max by fmax", n, 0) find_norm(all, x, &(double){0});
  TIME("reduce, minloc", n, 0) locate(all, x, &(GN_LOCATED(NUMBER)){0});
  TIME("reduce, own struct", n, 0) find_bounds(all, x, &(bounds){0});
  TIME("reduce, three sums", n, 0) find_moments(all, x, &first, &second, &count);
  TIME("reduce, land", n, 0) test_all(all, x, &(bool){0});
  TIME("reduce, 64 bins", n, 0) fill_bins(all, x, vector(of, 2, 64));
  TIME("scan, compaction", n, n / 2) compact(all, &count, x, y);
}

static void survey_ordered_boxes(const setting *of) {
  const gn_index side = edge_of(of->items, 2), square = side * side;
  const GN_VIEW(number, 2) a = matrix(of, 0, side, side), b = matrix(of, 1, side, side);
  number result;
  TIME("box, 5-point and max", square, square) relax(gn_box((1, 1), (side - 1, side - 1)), a, b, &result);
}
