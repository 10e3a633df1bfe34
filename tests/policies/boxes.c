#include "tests/support/testing.h"

/* A cell's number among those of a box with a margin of one all round, so that stray visits show. */
typedef struct numbering {
  gn_index begin[GN_MAX_BOX_RANK], end[GN_MAX_BOX_RANK];
} numbering;

static gn_index number_along(gn_index so_far, const numbering *box, int d, gn_index i) {
  return so_far * (box->end[d] - box->begin[d] + 2) + i - box->begin[d] + 1;
}

#define VISITING_KERNEL(name, number, ...)                                               \
  static GN_BOX_KERNEL(name, (__VA_ARGS__), value(numbering, box), view(int, 1, visits), \
                       reduce(sum, gn_index, total)) {                                   \
    const gn_index cell = number;                                                        \
    GN_AT(visits, cell) += 1;                                                            \
    *total += cell;                                                                      \
  }
#define NUMBER_2 number_along(number_along(0, &box, 0, i), &box, 1, j)
#define NUMBER_3 number_along(NUMBER_2, &box, 2, k)
#define NUMBER_4 number_along(NUMBER_3, &box, 3, l)
#define NUMBER_5 number_along(NUMBER_4, &box, 4, m)
VISITING_KERNEL(visit_2, NUMBER_2, i, j)
VISITING_KERNEL(visit_3, NUMBER_3, i, j, k)
VISITING_KERNEL(visit_4, NUMBER_4, i, j, k, l)
VISITING_KERNEL(visit_5, NUMBER_5, i, j, k, l, m)
VISITING_KERNEL(visit_6, number_along(NUMBER_5, &box, 5, n), i, j, k, l, m, n)

static bool is_inside(const numbering *box, int rank, gn_index cell) {
  for (int d = rank - 1; d >= 0; d--) {
    const gn_index width = box->end[d] - box->begin[d] + 2;
    if (cell % width == 0 || cell % width == width - 1) return false;
    cell /= width;
  }
  return true;
}

static void check_visits(gn_box_policy policy) {
  static gn_status (*const kernels[])(gn_box_policy, numbering, GN_VIEW(int, 1), gn_index *) = {
      visit_2, visit_3, visit_4, visit_5, visit_6};
  const int rank = policy.begin_rank;
  numbering box = {{0}, {0}};
  gn_index cells = 1, total = -1, expected_total = 0;
  for (int d = 0; d < rank; d++) {
    box.begin[d] = policy.begin[d];
    box.end[d] = policy.end[d];
    cells *= box.end[d] - box.begin[d] + 2;
  }
  GN_VIEW(int, 1) visits;
  gn_view_alloc(&visits, "visits", (cells));
  kernels[rank - 2](policy, box, visits, &total);
  for (gn_index cell = 0; cell < cells; cell++) expected_total += is_inside(&box, rank, cell) ? cell : 0;
  cr_assert(total == expected_total);
  assert_elements_and_free(visits, cell, is_inside(&box, rank, cell));
}

static void check_random_boxes(int rank, gn_index longest) {
  for (int trial = 0; trial < 16; trial++) {
    gn_box_policy policy = {
        .begin_rank = rank, .end_rank = rank, .order = (gn_layout)(trial % 3), .schedule = (gn_schedule)(trial / 8)};
    const gn_index long_dimension = random_between(0, rank - 1);
    for (int d = 0; d < rank; d++) {
      policy.begin[d] = random_between(-9, 9) * (trial == 5 ? (gn_index)1 << 33 : 1);
      policy.end[d] = policy.begin[d] + random_between(1, d == long_dimension ? 4 * longest : longest);
      policy.tile[d] = trial % 4 == 3 ? random_between(0, 40) : 0;
    }
    check_visits(policy);
  }
}

Test(boxes, rank_2_visits_each_cell_once) { check_random_boxes(2, 300); }
Test(boxes, rank_3_visits_each_cell_once) { check_random_boxes(3, 50); }
Test(boxes, rank_4_visits_each_cell_once) { check_random_boxes(4, 18); }
Test(boxes, rank_5_visits_each_cell_once) { check_random_boxes(5, 8); }
Test(boxes, rank_6_visits_each_cell_once) { check_random_boxes(6, 5); }

Test(boxes, tiles_stop_at_the_edges) {
  check_visits(gn_box((0, 0), (17, 9), .tile = {8, 4}));
  check_visits(gn_box((0, 0, 0), (5, 70, 300), .tile = {5000, 5000, 5000}));
  check_visits(gn_box((0, 0, 0), (40, 40, 600)));
}

static GN_BOX_KERNEL(sum_indices, (i, j), reduce(sum, gn_index, total), reduce(sum, int, count)) {
  *total += i + j;
  *count += 1;
}

Test(boxes, bounds_may_be_negative_or_reversed) {
  gn_index total = 1;
  int count = 1;
  sum_indices(gn_box((-4, -4), (4, 4)), &total, &count);
  cr_assert(total == -64 && count == 64);
  sum_indices(gn_box((100, 100), (95, 105)), &total, &count);
  cr_assert(total == 0 && count == 0);
}

static GN_BOX_KERNEL(add_numbers, (i, j, k), view(int, 3, from), view(int, 3, to)) {
  GN_AT(to, i, j, k) += GN_AT(from, i, j, k) + (int)(10000 * i + 100 * j + k);
}

Test(boxes, any_mix_of_layouts_and_order_gives_the_same) {
  for (int mix = 0; mix < 12; mix++) {
    GN_VIEW(int, 3) from, to, host;
    gn_view_alloc(&from, "from", (19, 33, 70), .layout = mix & 1 ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT);
    gn_view_alloc(&to, "to", (19, 33, 70), .layout = mix & 2 ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT, .padded = true);
    gn_view_fill(from, 1000000);
    add_numbers(gn_box((0, 0, 0), (19, 33, 70), .order = (gn_layout)(mix / 4)), from, to);
    gn_view_mirror(&host, to);
    for (int i = 0; i < 19; i++)
      for (int j = 0; j < 33; j++)
        for (int k = 0; k < 70; k++) cr_assert(GN_AT(host, i, j, k) == 1000000 + 10000 * i + 100 * j + k);
    gn_view_free(&from);
    gn_view_free(&to);
    gn_view_free(&host);
  }
}

Test(boxes, bad_policies_are_errors) {
  assert_fails(sum_indices(gn_box((0, 0, 0), (1, 1, 1)), NULL, NULL), GN_ERROR_ARGUMENT, "sum_indices", "2 indices",
               "3 lower");
  assert_fails(sum_indices(gn_box((0, 0), (1, 1), .tile = {-1}), NULL, NULL), GN_ERROR_ARGUMENT, "sum_indices",
               ".tile");
  assert_fails(sum_indices(gn_box((0, 0), (1L << 40, 1L << 40)), NULL, NULL), GN_ERROR_ARGUMENT, "sum_indices", "2^62");
}
