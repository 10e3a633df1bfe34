/* Deep copies and fills. */
#include <string.h>

#include "tests/support/testing.h"

typedef struct trio {
  char bytes[3];
} trio;
typedef struct point {
  double x, y, z;
} point;
GN_DECLARE_VIEWS(trio);
GN_DECLARE_VIEWS(point);

/* A random arrangement of given extents in a buffer: permuted, padded, stepped and reversed. */
typedef struct arrangement {
  gn_index offset, stride[GN_MAX_RANK], buffer_elements;
} arrangement;

static arrangement arrange(const gn_index *extent) {
  int order[GN_MAX_RANK] = {0};
  const bool is_dense = random_between(0, 2) == 0, is_shuffled = random_between(0, 3) > 0;
  for (int d = 0; d < GN_MAX_RANK; d++) {
    const gn_index other = is_shuffled ? random_between(0, d) : d;
    order[d] = order[other];
    order[other] = d;
  }
  arrangement made = {.offset = is_dense ? 0 : random_between(0, 3)};
  gn_index pitch = is_dense ? 1 : random_between(1, 2);
  for (int speed = 0; speed < GN_MAX_RANK; speed++) {
    const int d = order[speed];
    const bool is_reversed = !is_dense && extent[d] > 1 && random_between(0, 7) == 0;
    made.stride[d] = is_reversed ? -pitch : pitch;
    if (is_reversed) made.offset += (extent[d] - 1) * pitch;
    if (extent[d] > 1) pitch *= extent[d] + (is_dense ? 0 : random_between(0, 1));
  }
  made.buffer_elements = pitch + 3;
  return made;
}

static gn_index position_of(const arrangement *placed, const gn_index *extent, gn_index element) {
  gn_index position = placed->offset;
  for (int d = 0; d < GN_MAX_RANK; element /= extent[d++]) position += element % extent[d] * placed->stride[d];
  return position;
}

static void choose_extents(gn_index *extent) {
  static const gn_index longest[] = {3000, 150, 40, 12, 7, 5, 4, 3};
  const gn_index rank = random_between(0, 2) ? random_between(1, 3) : random_between(4, GN_MAX_RANK);
  for (int d = 0; d < GN_MAX_RANK; d++) extent[d] = d >= rank ? 1 : random_between(rank > 4 ? 2 : 1, longest[rank - 1]);
  if (random_between(0, 30) == 0) extent[0] = 0;
}

/* Random bytes in a random space, and the same bytes in plain memory. */
typedef struct buffer {
  GN_VIEW(char, 1) stored, plain;
} buffer;

static buffer random_buffer(gn_index bytes) {
  static const gn_space spaces[] = {GN_BACKEND_SPACE, GN_BACKEND_SPACE, GN_BACKEND_SPACE, GN_HOST, GN_PINNED};
  buffer made;
  gn_view_alloc(&made.stored, "stored", (bytes), .space = spaces[random_between(0, COUNT_OF(spaces) - 1)]);
  gn_view_alloc(&made.plain, "plain", (bytes), .space = GN_HOST);
  for (gn_index b = 0; b < bytes; b++) made.plain.data[b] = (char)random_between(-128, 127);
  gn_deep_copy(made.stored, made.plain);
  return made;
}

static void assert_same_and_free(buffer *checked) {
  assert_elements_and_free(checked->stored, b, checked->plain.data[b]);
  gn_view_free(&checked->plain);
}

typedef struct typed_calls {
  gn_index element_bytes;
  void (*copy_or_fill)(const gn_index *extent, void *to, const gn_index *to_stride, void *from,
                       const gn_index *from_stride, const void *element);
} typed_calls;

#define DEFINE_CALLS(T)                                                                                             \
  static void copy_or_fill_##T(const gn_index *extent, void *to, const gn_index *to_stride, void *from,             \
                               const gn_index *from_stride, const void *element) {                                  \
    GN_VIEW(T, 8) views[2] = {{.data = to}, {.data = from}};                                                        \
    for (int v = 0; v < 2; v++) {                                                                                   \
      memcpy(views[v].extent, extent, sizeof views[v].extent);                                                      \
      memcpy(views[v].stride, v ? from_stride : to_stride, sizeof views[v].stride);                                 \
    }                                                                                                               \
    cr_assert((element ? gn_view_fill(views[0], *(const T *)element) : gn_deep_copy(views[0], views[1])) == GN_OK); \
  }                                                                                                                 \
  Test(copies, random_##T##_views_match_a_plain_loop) {                                                             \
    check_random_transfers((typed_calls){sizeof(T), copy_or_fill_##T});                                             \
  }

/* Every byte of the destination's buffer is compared, so a write to a gap shows too. */
static void check_random_transfers(typed_calls calls) {
  const gn_index bytes = calls.element_bytes;
  for (int trial = 0; trial < unless_checking(90, 30); trial++) {
    gn_index extent[GN_MAX_RANK];
    choose_extents(extent);
    const arrangement to = arrange(extent), from = arrange(extent);
    const bool fills = trial % 5 == 0, overlaps = trial % 5 == 1;
    buffer source = random_buffer(gn_index_max(from.buffer_elements, to.buffer_elements) * bytes);
    buffer destination = overlaps ? source : random_buffer(to.buffer_elements * bytes);
    char *const original =
        memcpy(malloc((size_t)source.plain.extent[0]), source.plain.data, (size_t)source.plain.extent[0]);

    calls.copy_or_fill(extent, destination.stored.data + to.offset * bytes, to.stride,
                       source.stored.data + from.offset * bytes, from.stride, fills ? original : NULL);
    for (gn_index element = 0; element < gn_product(extent, GN_MAX_RANK); element++)
      memcpy(destination.plain.data + position_of(&to, extent, element) * bytes,
             original + (fills ? 0 : position_of(&from, extent, element) * bytes), (size_t)bytes);
    free(original);
    assert_same_and_free(&destination);
    if (!overlaps) assert_same_and_free(&source);
  }
}

DEFINE_CALLS(char)
DEFINE_CALLS(short)
DEFINE_CALLS(int)
DEFINE_CALLS(int64_t)
DEFINE_CALLS(trio)
DEFINE_CALLS(point)

static GN_RANGE_KERNEL(number, i, view(int, 1, numbers)) { GN_AT(numbers, i) = (int)i; }

Test(copies, overlap_behaves_as_memmove_does) {
  GN_VIEW(int, 1) numbers, front, back;
  gn_view_alloc(&numbers, "numbers", (10));
  number(gn_range(0, 10), numbers);
  gn_subview(&front, numbers, GN_SPAN(0, 8));
  gn_subview(&back, numbers, GN_SPAN(2, 10));
  gn_deep_copy(back, front);
  gn_deep_copy(numbers, numbers);
  assert_elements_and_free(numbers, i, i < 2 ? i : i - 2);
}

Test(copies, empty_views_touch_nothing) {
  GN_VIEW(int, 2) grid, none, other, mirror;
  GN_VIEW(int, 1) flat;
  gn_view_alloc(&flat, "flat", (20));
  gn_view_wrap(&grid, flat.data, (5, 4), .layout = GN_LAYOUT_LEFT);
  gn_subview(&none, grid, GN_SPAN(5, 5), GN_ALL);
  gn_view_alloc(&other, "other", (0, 4));
  gn_deep_copy(none, other);
  gn_view_fill(none, 9);
  gn_view_mirror(&mirror, none);
  cr_assert(mirror.extent[0] == 0 && mirror.extent[1] == 4);
  gn_view_free(&mirror);
  gn_view_free(&other);
  assert_elements_and_free(flat, i, 0);
}

static GN_RANGE_KERNEL(count_from_one, i, view(char, 1, bytes)) { GN_AT(bytes, i) = (char)(i + 1); }

Test(copies, offsets_pass_32_bits) {
  GN_VIEW(char, 1) sparse, dense;
  gn_view_alloc(&sparse, "sparse", (3), .stride = {(1L << 31) + 8}, .uninitialized = true);
  gn_view_alloc(&dense, "dense", (3));
  count_from_one(gn_range(0, 3), sparse);
  gn_deep_copy(dense, sparse);
  assert_elements_and_free(dense, i, i + 1);
  assert_elements_and_free(sparse, i, i + 1);
}

/* Large enough to cross between the host and a GPU in several pieces. */
Test(copies, large_transposes_cross_spaces_both_ways) {
  const gn_index rows = unless_checking(6001, 301), columns = unless_checking(7003, 203);
  GN_VIEW(int, 1) numbers, returned;
  GN_VIEW(int, 2) by_rows, by_columns, on_host;
  gn_view_alloc(&numbers, "numbers", (rows * columns));
  gn_view_alloc(&returned, "returned", (rows * columns));
  gn_view_alloc(&on_host, "on_host", (rows, columns), .layout = GN_LAYOUT_LEFT, .space = GN_HOST, .padded = true);
  number(gn_range(0, numbers.extent[0]), numbers);
  gn_view_wrap(&by_rows, numbers.data, (rows, columns));
  gn_view_wrap(&by_columns, returned.data, (rows, columns), .layout = GN_LAYOUT_LEFT);
  gn_deep_copy(on_host, by_rows);
  gn_deep_copy(by_columns, on_host);
  assert_elements_and_free(returned, i, i % rows * columns + i / rows);
  gn_view_free(&numbers);
  gn_view_free(&on_host);
}

Test(copies, batches_of_small_matrices_change_layout_both_ways) {
  static const gn_index shapes[][3] = {{5003, 3, 1}, {777, 5, 5}, {90, 2, 45}, {131, 20, 7}};
  FOR_EACH(shape, shapes) {
    const gn_index count = (*shape)[0], rows = (*shape)[1], columns = (*shape)[2], each = rows * columns;
    GN_VIEW(int, 1) numbers, interleaved;
    GN_VIEW(int, 3) right, left;
    gn_view_alloc(&numbers, "numbers", (count * each));
    gn_view_alloc(&interleaved, "interleaved", (count * each));
    number(gn_range(0, count * each), numbers);
    gn_view_wrap(&right, numbers.data, (count, rows, columns));
    gn_view_wrap(&left, interleaved.data, (count, rows, columns), .layout = GN_LAYOUT_LEFT);
    gn_deep_copy(left, right);
    gn_view_fill(numbers, -1);
    gn_deep_copy(right, left);
    assert_elements_and_free(interleaved, i, i % count * each + i / count % rows * columns + i / count / rows);
    assert_elements_and_free(numbers, i, i);
  }
}

/* On both sides of the least run that goes through the pinned buffer, and with a short last piece. */
Test(copies, long_runs_cross_to_pageable_memory_and_back) {
  for (gn_index length = (1 << 18) - 1; length < unless_checking(20 << 20, 1 << 20); length = 3 * length + 5) {
    GN_VIEW(int, 1) on_host, numbers;
    gn_view_alloc(&on_host, "on_host", (length), .space = GN_HOST);
    gn_view_alloc(&numbers, "numbers", (length));
    for (gn_index i = 0; i < length; i++) GN_AT(on_host, i) = (int)i;
    gn_deep_copy(numbers, on_host, .async = true);
    gn_view_free(&on_host);
    assert_elements_and_free(numbers, i, i);
  }
}

Test(copies, mismatched_shapes_name_both_views) {
  GN_VIEW(double, 2) wide, tall;
  gn_view_alloc(&wide, "wide", (2, 3));
  gn_view_alloc(&tall, "tall", (3, 2));
  assert_fails(gn_deep_copy(wide, tall), GN_ERROR_ARGUMENT, "'wide' is 2 x 3", "'tall' is 3 x 2");
  gn_view_free(&wide);
  gn_view_free(&tall);
}

/* Longer than a piece, and for the fill than most caches; the ends are off every boundary. */
Test(copies, long_lines_are_filled_and_copied_to_their_ends) {
  const gn_index n = unless_checking(17000003, 30031), few = 10007;
  GN_VIEW(int, 1) cells, inner, evens, front;
  gn_view_alloc(&cells, "cells", (n));
  gn_subview(&inner, cells, GN_SPAN(few, n - 2));
  gn_subview(&evens, cells, GN_SPAN_BY(n - 2 * few, n, 2));
  gn_subview(&front, cells, GN_SPAN(0, few));
  gn_view_fill(inner, 0x01020304);
  gn_deep_copy(front, evens);
  assert_elements_and_free(cells, i, i == few - 1 || i >= n - 2 ? 0 : 0x01020304);
}
