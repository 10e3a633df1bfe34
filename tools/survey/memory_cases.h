/* Allocations, fills and copies. */
#include "tools/survey/shapes.h"

static void survey_runs(const setting *of) {
  const gn_index n = of->items;
  const GN_VIEW(number, 1) x = vector(of, 0, n), y = vector(of, 1, n), pinned = {of->pinned, {n}, {1}},
                           pageable = {of->pageable, {n}, {1}}, evens = {x.data, {n / 2}, {2}};
  GN_VIEW(number, 1) fresh;
  TIME("allocate and free", 0, n) {
    gn_view_alloc(&fresh, "fresh", (n));
    gn_view_free(&fresh);
  }
  TIME("allocate, resize and free", n / 2, n + n / 2) {
    gn_view_alloc(&fresh, "fresh", (n / 2));
    gn_view_resize(&fresh, (n));
    gn_view_free(&fresh);
  }
  TIME("fill", 0, n) gn_view_fill(y, 1);
  TIME("copy", n, n) gn_deep_copy(y, x);
  TIME("copy every other", n, n / 2) gn_deep_copy(vector(of, 1, n / 2), evens);
  if (!gn_backend_is_gpu()) return;
  TIME_ON_BUS("copy from pinned memory", n) gn_deep_copy(y, pinned);
  TIME_ON_BUS("copy to pinned memory", n) gn_deep_copy(pinned, x);
  TIME_ON_BUS("copy from the host", n) gn_deep_copy(y, pageable);
  TIME_ON_BUS("copy to the host", n) gn_deep_copy(pageable, x);
  TIME_ON_BUS("mirror and free", n) {
    gn_view_mirror(&fresh, x);
    gn_view_free(&fresh);
  }
}

static void survey_layout_change(const setting *of, const char *name, int rows, int columns) {
  setting other = *of;
  other.layout = of->layout == GN_LAYOUT_LEFT ? GN_LAYOUT_RIGHT : GN_LAYOUT_LEFT;
  const gn_index count = of->items / rows / columns, n = count * rows * columns;
  TIME(name, n, n) gn_deep_copy(block(of, 1, count, rows, columns), block(&other, 0, count, rows, columns));
}

static void survey_copies(const setting *of) {
  const gn_index edge = edge_of(of->items, 3), inner = (edge - 2) * (edge - 2) * (edge - 2), face = edge * edge;
  const GN_VIEW(number, 3) cube = block(of, 0, edge, edge, edge), packed = block(of, 1, edge - 2, edge - 2, edge - 2);
  GN_VIEW(number, 3) interior;
  GN_VIEW(number, 2) side;
  gn_subview(&interior, cube, GN_SPAN(1, edge - 1), GN_SPAN(1, edge - 1), GN_SPAN(1, edge - 1));
  gn_subview(&side, cube, GN_ALL, 1, GN_ALL);
  TIME("fill an interior", 0, inner) gn_view_fill(interior, 1);
  TIME("copy an interior", inner, inner) gn_deep_copy(packed, interior);
  TIME("copy a face", face, face) gn_deep_copy(matrix(of, 1, edge, edge), side);
  for_each_layout_change(of, survey_layout_change);
}
