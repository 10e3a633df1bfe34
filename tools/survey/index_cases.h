/* Ranges, boxes, reductions and scans that suit any type of number. */
#include "tools/survey/shapes.h"

static GN_RANGE_KERNEL(set_values, i, view(number, 1, x)) { GN_AT(x, i) = (number)(i * 37 % 64) / 64; }
static GN_RANGE_KERNEL(update, i, value(number, a), view(number, 1, x), view(number, 1, y)) {
  GN_AT(y, i) += a * GN_AT(x, i);
}
static GN_RANGE_KERNEL(update_pointers, i, value(const number *, x), value(number *, y)) { y[i] += 2 * x[i]; }
static GN_RANGE_KERNEL(add_to_nodes, i, view(number, 1, x), scatter(number, 1, y)) {
  gn_scatter_add(&GN_AT(y, i / 8), GN_AT(x, i));
}
static GN_RANGE_KERNEL(dot, i, view(number, 1, x), view(number, 1, y), reduce(sum, number, total)) {
  *total += GN_AT(x, i) * GN_AT(y, i);
}
static GN_SCAN_KERNEL(accumulate, i, final, reduce(sum, number, running), view(number, 1, x), view(number, 1, y)) {
  *running += GN_AT(x, i);
  if (final) GN_AT(y, i) = *running;
}

static void survey_ranges(const setting *of) {
  const gn_index n = of->items;
  const gn_range_policy all = gn_range(0, n);
  const GN_VIEW(number, 1) x = vector(of, 0, n), y = vector(of, 1, n);
  number total;
  TIME("range, update", 2 * n, n) update(all, 2, x, y);
  TIME("range, update, dynamic", 2 * n, n) update(gn_range(0, n, .schedule = GN_DYNAMIC), 2, x, y);
  TIME("range, update by pointers", 2 * n, n) update_pointers(all, x.data, y.data);
  TIME("range, scatter to n / 8", n + n / 8, n / 8) add_to_nodes(all, x, vector(of, 1, n / 8 + 1));
  TIME("reduce, dot", 2 * n, 0) dot(all, x, y, &total);
  TIME("reduce, dot, left in memory", 2 * n, 0) dot(all, x, y, of->arenas[2]);
  TIME("scan, sums", n, n) accumulate(all, NULL, x, y);
}

static GN_RANGE_KERNEL(push, i, view(number, 2, v), view(number, 2, x)) {
  for (int d = 0; d < 3; d++) GN_AT(x, i, d) += 2 * GN_AT(v, i, d);
}
static GN_RANGE_KERNEL(find_centre, i, view(number, 2, x), reduce_array(sum, number, centre)) {
  for (int d = 0; d < 3; d++) GN_AT(centre, d) += GN_AT(x, i, d);
}
static GN_BOX_KERNEL(scale_2, (i, j), view(number, 2, a), view(number, 2, b)) { GN_AT(b, i, j) = 2 * GN_AT(a, i, j); }
static GN_BOX_KERNEL(scale_3, (i, j, k), view(number, 3, a), view(number, 3, b)) {
  GN_AT(b, i, j, k) = 2 * GN_AT(a, i, j, k);
}
static GN_BOX_KERNEL(scale_4, (i, j, k, l), view(number, 4, a), view(number, 4, b)) {
  GN_AT(b, i, j, k, l) = 2 * GN_AT(a, i, j, k, l);
}
static GN_BOX_KERNEL(sum_2, (i, j), view(number, 2, a), reduce(sum, number, total)) { *total += GN_AT(a, i, j); }
static GN_BOX_KERNEL(smooth_5, (i, j), view(number, 2, a), view(number, 2, b)) {
  GN_AT(b, i, j) = GN_AT(a, i - 1, j) + GN_AT(a, i + 1, j) + GN_AT(a, i, j - 1) + GN_AT(a, i, j + 1) + GN_AT(a, i, j);
}
static GN_BOX_KERNEL(smooth_27, (i, j, k), view(number, 3, a), view(number, 3, b)) {
  number total = 0;
  for (int p = -1; p <= 1; p++)
    for (int q = -1; q <= 1; q++)
      for (int r = -1; r <= 1; r++) total += GN_AT(a, i + p, j + q, k + r);
  GN_AT(b, i, j, k) = total;
}

static void survey_boxes(const setting *of) {
  const gn_index n = of->items, side = edge_of(n, 2), edge = edge_of(n, 3), cells = edge_of(n / 5, 3);
  const gn_index square = side * side, cube = edge * edge * edge, fields = 5 * cells * cells * cells;
  const GN_VIEW(number, 2) v = matrix(of, 0, n / 3, 3), x = matrix(of, 1, n / 3, 3), a = matrix(of, 0, side, side),
                           b = matrix(of, 1, side, side);
  GN_VIEW(number, 4) from, to;
  gn_view_wrap(&from, a.data, (cells, cells, cells, 5), .layout = of->layout);
  gn_view_wrap(&to, b.data, (cells, cells, cells, 5), .layout = of->layout);
  number result;
  TIME("range, n x 3", 2 * n, n) push(gn_range(0, n / 3), v, x);
  TIME("reduce, n x 3 to 3", n, 0) find_centre(gn_range(0, n / 3), v, vector(of, 2, 3));
  TIME("box, n x 3", n, n) scale_2(gn_box((0, 0), (n / 3, 3)), v, x);
  TIME("box, n x 5 x 5", n, n)
  scale_3(gn_box((0, 0, 0), (n / 25, 5, 5)), block(of, 0, n / 25, 5, 5), block(of, 1, n / 25, 5, 5));
  TIME("box, square", square, square) scale_2(gn_box((0, 0), (side, side)), a, b);
  TIME("box, cube x 5", fields, fields) scale_4(gn_box((0, 0, 0, 0), (cells, cells, cells, 5)), from, to);
  TIME("box, sum of n x 3", n, 0) sum_2(gn_box((0, 0), (n / 3, 3)), v, &result);
  TIME("box, sum of a square", square, 0) sum_2(gn_box((0, 0), (side, side)), a, &result);
  TIME("box, 5-point", square, square) smooth_5(gn_box((1, 1), (side - 1, side - 1)), a, b);
  TIME("box, 27-point", cube, cube)
  smooth_27(gn_box((1, 1, 1), (edge - 1, edge - 1, edge - 1)), block(of, 0, edge, edge, edge),
            block(of, 1, edge, edge, edge));
}
