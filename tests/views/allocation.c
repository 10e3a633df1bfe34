/* Allocating, mirroring, resizing and freeing views. */
#include "tests/support/testing.h"

Test(allocation, layouts_set_the_strides) {
  GN_VIEW(double, 3) left, right, padded, spaced, usual;
  gn_view_alloc(&left, "left", (3, 5, 7), .layout = GN_LAYOUT_LEFT);
  gn_view_alloc(&right, "right", (3, 5, 7), .layout = GN_LAYOUT_RIGHT);
  gn_view_alloc(&padded, "padded", (3, 5, 17), .layout = GN_LAYOUT_RIGHT, .padded = true);
  gn_view_alloc(&spaced, "spaced", (3, 5, 7), .stride = {100, 2, 11});
  gn_view_alloc(&usual, "usual", (3, 5, 7));
  cr_assert_arr_eq(left.stride, ((gn_index[]){1, 3, 15}), sizeof left.stride);
  cr_assert_arr_eq(right.stride, ((gn_index[]){35, 7, 1}), sizeof left.stride);
  cr_assert_arr_eq(padded.stride, ((gn_index[]){160, 32, 1}), sizeof left.stride);
  cr_assert_arr_eq(spaced.stride, ((gn_index[]){100, 2, 11}), sizeof left.stride);
  cr_assert_arr_eq(usual.stride, gn_backend_is_gpu() ? left.stride : right.stride, sizeof left.stride);
  cr_assert((uintptr_t)padded.data % 128 == 0 && gn_view_size(padded) == 255);
  cr_assert_str_eq(gn_view_label(spaced), "spaced");
  GN_VIEW(double, 3) *const all[] = {&left, &right, &padded, &spaced, &usual};
  FOR_EACH(view, all) {
    gn_view_free(*view);
    cr_assert(!(*view)->data && (*view)->extent[0] == 0);
  }
}

Test(allocation, recycled_memory_is_zero_in_every_space) {
  for (gn_space space = GN_BACKEND_SPACE; space <= GN_PINNED; space++) {
    for (gn_index n = 0; n < 3000000; n = 11 * n + 1) {
      GN_VIEW(int, 1) fresh;
      gn_view_alloc(&fresh, "dirty", (n), .space = space, .uninitialized = true);
      gn_view_fill(fresh, -1);
      gn_view_free(&fresh);
      gn_view_alloc(&fresh, "fresh", (n), .space = space);
      assert_elements_and_free(fresh, i, 0);
    }
  }
}

static GN_BOX_KERNEL(number_cells, (i, j), view(int, 2, cells)) { GN_AT(cells, i, j) = (int)(100 * i + j); }

Test(allocation, mirrors_keep_the_layout_and_outlive_their_source) {
  for (gn_layout layout = GN_LAYOUT_LEFT; layout <= GN_LAYOUT_RIGHT; layout++) {
    GN_VIEW(int, 2) cells, part, whole_mirror, part_mirror, blank;
    gn_view_alloc(&cells, "cells", (6, 9), .layout = layout);
    number_cells(gn_box((0, 0), (6, 9)), cells);
    gn_subview(&part, cells, GN_SPAN(1, 4), GN_SPAN(2, 9));
    gn_view_mirror(&whole_mirror, cells);
    gn_view_mirror(&part_mirror, part, .pinned = true);
    gn_view_mirror(&blank, cells, .uninitialized = true);
    cr_assert_arr_eq(whole_mirror.stride, cells.stride, sizeof cells.stride);
    cr_assert_arr_eq(blank.extent, cells.extent, sizeof cells.extent);
    cr_assert((whole_mirror.data == cells.data) == !gn_backend_is_gpu());
    cr_assert(part_mirror.stride[layout == GN_LAYOUT_RIGHT] == 1);
    gn_view_free(&cells);
    gn_view_free(&blank);
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 9; j++) cr_assert(GN_AT(whole_mirror, i, j) == 100 * i + j);
    gn_view_free(&whole_mirror);
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 7; j++) cr_assert(GN_AT(part_mirror, i, j) == 100 * (i + 1) + j + 2);
    gn_view_free(&part_mirror);
  }
}

Test(allocation, resizing_keeps_what_both_shapes_have) {
  GN_VIEW(int, 2) cells, host;
  gn_view_alloc(&cells, "cells", (6, 9), .layout = GN_LAYOUT_LEFT);
  number_cells(gn_box((0, 0), (6, 9)), cells);
  gn_view_resize(&cells, (4, 20));
  assert_fails(gn_view_resize(&cells, (4, -1)), GN_ERROR_ARGUMENT, "'cells'", "negative");
  cr_assert(cells.stride[0] == 1 && cells.extent[1] == 20);
  cr_assert_str_eq(gn_view_label(cells), "cells");
  gn_view_mirror(&host, cells);
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 20; j++) cr_assert(GN_AT(host, i, j) == (j < 9 ? 100 * i + j : 0));
  gn_view_free(&host);
  gn_view_free(&cells);
}

Test(allocation, resizing_keeps_the_layout_of_views_with_one_element_or_none) {
  static const gn_index strides[3][3] = {{1, 3, 9}, {9, 3, 1}, {3, 9, 1}}, extents[] = {0, 1, 3};
  for (int trial = 0; trial < 3 * 27; trial++) {
    const int layout = trial / 27;
    GN_VIEW(int, 3) cells, host;
    gn_view_alloc(&cells, "cells", (extents[trial % 3], extents[trial / 3 % 3], extents[trial / 9 % 3]),
                  .layout = layout == 1 ? GN_LAYOUT_RIGHT : GN_LAYOUT_LEFT, .last_is_fastest = layout == 2,
                  .space = GN_HOST);
    gn_view_mirror(&host, cells);
    gn_view_resize(&cells, (0, 0, 0));
    gn_view_resize(&cells, (3, 3, 3));
    gn_view_resize(&host, (3, 3, 3));
    cr_assert_arr_eq(cells.stride, strides[layout], sizeof cells.stride, "trial %d", trial);
    cr_assert_arr_eq(host.stride, strides[layout], sizeof host.stride, "trial %d", trial);
    gn_view_free(&cells);
    gn_view_free(&host);
  }
}

Test(allocation, strides_are_refused_only_if_elements_overlap) {
  GN_VIEW(char, 3) cells;
  assert_fails(gn_view_alloc(&cells, "cells", (2, 2, 1), .stride = {1, 1, 1}), GN_ERROR_ARGUMENT, "'cells'", "overlap");
  GN_VIEW(char, 8) tangled;
#define STRIDE(d) ((1L << 52) + (1L << 6 * (d)))
  assert_fails(
      gn_view_alloc(&tangled, "tangled", (30, 30, 30, 30, 30, 30, 30, 30),
                    .stride = {STRIDE(0), STRIDE(1), STRIDE(2), STRIDE(3), STRIDE(4), STRIDE(5), STRIDE(6), STRIDE(7)}),
      GN_ERROR_ARGUMENT, "'tangled'", "intricately");
  gn_set_error_handler(gn_errors_return);
  for (int trial = 0; trial < 1000; trial++) {
    gn_index n[3], step[3];
    for (int d = 0; d < 3; d++) {
      n[d] = random_between(0, 4);
      step[d] = random_between(1, 12);
    }
    bool is_taken[128] = {false}, overlaps = false;
    for (gn_index cell = 0; cell < n[0] * n[1] * n[2]; cell++) {
      const gn_index offset = cell % n[0] * step[0] + cell / n[0] % n[1] * step[1] + cell / n[0] / n[1] * step[2];
      overlaps |= is_taken[offset];
      is_taken[offset] = true;
    }
    const gn_status status =
        gn_view_alloc(&cells, "cells", (n[0], n[1], n[2]), .stride = {step[0], step[1], step[2]}, .space = GN_HOST);
    cr_assert(status == (overlaps ? GN_ERROR_ARGUMENT : GN_OK), "trial %d", trial);
    gn_view_free(&cells);
  }
}

Test(allocation, bad_requests_name_the_view_and_leave_it_empty) {
  GN_VIEW(double, 2) field;
  assert_fails(gn_view_alloc(&field, "pressure", (3, -4)), GN_ERROR_ARGUMENT, "'pressure'", "negative", "3 x -4");
  assert_fails(gn_view_alloc(&field, "pressure", (1L << 20, 1L << 23)), GN_ERROR_MEMORY, "'pressure'", "memory");
  assert_fails(gn_view_alloc(&field, "pressure", (1L << 20, 1L << 23), .space = GN_HOST), GN_ERROR_MEMORY, "'pressure'",
               "memory");
  assert_fails(gn_view_alloc(&field, "pressure", (1L << 40, 1L << 40)), GN_ERROR_MEMORY, "'pressure'", "overflows");
  assert_fails(gn_view_alloc(&field, "pressure", (3, 4), .stride = {4}), GN_ERROR_ARGUMENT, "'pressure'", ".stride");
  cr_assert(!field.data && field.extent[0] == 0 && gn_view_free(&field) == GN_OK);
  cr_assert(gn_view_alloc(&field, "pressure", (3, 4)) == GN_OK);
  gn_view_free(&field);
}

Test(allocation, only_owners_can_free_or_resize) {
  GN_VIEW(int, 1) whole, front;
  gn_view_alloc(&whole, "whole", (10));
  gn_subview(&front, whole, GN_SPAN(0, 5));
  assert_fails(gn_view_free(&front), GN_ERROR_ARGUMENT, "borrows from 'whole'");
  assert_fails(gn_view_resize(&front, (1L << 50)), GN_ERROR_ARGUMENT, "cannot resize", "borrows from 'whole'");
  GN_VIEW(int, 1) stale = whole;
  assert_elements_and_free(whole, i, 0);
  assert_fails(gn_view_free(&stale), GN_ERROR_ARGUMENT, "freed already");
  if (is_checking()) assert_fails(gn_view_mirror(&front, stale), GN_ERROR_ARGUMENT, "freed already");
}

Test(allocation, kernels_refuse_views_that_they_cannot_use) {
  GN_VIEW(int, 2) cells = {.extent = {2, 2}};
  assert_fails(number_cells(gn_box((0, 0), (2, 2)), cells), GN_ERROR_ARGUMENT, "number_cells", "cells", "no data");
  if (!gn_backend_is_gpu()) return;
  int on_stack[4];
  gn_view_wrap(&cells, on_stack, (2, 2));
  assert_fails(number_cells(gn_box((0, 0), (2, 2)), cells), GN_ERROR_ARGUMENT, "number_cells", "host memory");
  gn_view_alloc(&cells, "on the host", (2, 2), .space = GN_HOST);
  assert_fails(number_cells(gn_box((0, 0), (2, 2)), cells), GN_ERROR_ARGUMENT, "number_cells", "'on the host'",
               "host memory");
  gn_view_free(&cells);
}

typedef struct table {
  int entries[8100];
} table;
static GN_RANGE_KERNEL(take_one_table, i, value(table, a)) {}
static GN_RANGE_KERNEL(take_two_tables, i, value(table, a), value(table, b)) {}

/* The ranges are empty, to spare the compile. */
Test(allocation, gpus_refuse_arguments_that_do_not_fit) {
  static const table numbers = {{0}};
  cr_assert(take_one_table(gn_range(0, 0), numbers) == GN_OK);
  if (gn_backend_is_gpu())
    assert_fails(take_two_tables(gn_range(0, 0), numbers, numbers), GN_ERROR_ARGUMENT, "take_two_tables", "64804 bytes",
                 "32508");
  else
    cr_assert(take_two_tables(gn_range(0, 0), numbers, numbers) == GN_OK);
}

Test(allocation, cached_gpu_memory_is_returned_before_running_out) {
  if (!gn_backend_is_gpu()) cr_skip_test("only GPUs have a pool");
  if (!getenv("GRANUM_TEST_FILL_GPU"))
    cr_skip_test("it takes all of the GPU's memory; set GRANUM_TEST_FILL_GPU and run it alone");
  enum { PIECE_BYTES = 1 << 30 };
  GN_VIEW(char, 1) pieces[1024], large;
  gn_index count = 0;
  gn_set_error_handler(gn_errors_return);
  while (count < 1024 && gn_view_alloc(&pieces[count], "piece", (PIECE_BYTES)) == GN_OK) count++;
  cr_assert(count > 1 && count < 1024);
  for (gn_index p = 0; p < count; p++) gn_view_free(&pieces[p]);
  cr_assert(gn_view_alloc(&large, "large", ((count - 1) * PIECE_BYTES)) == GN_OK, "%s", gn_last_error());
  gn_view_free(&large);
}
