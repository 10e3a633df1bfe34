#include "views/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/errors.h"
#include "views/offsets.h"

/* Every GN_VIEW is a pointer, then the extents, then the strides. */
gn_shape gn_shape_load(const void *view, gn_view_type type) {
  gn_shape shape = {.type = type};
  const gn_index *numbers = (const gn_index *)((const char *)view + sizeof shape.data);
  memcpy(&shape.data, view, sizeof shape.data);
  for (int d = 0; d < type.rank; d++) {
    shape.extent[d] = numbers[d];
    shape.stride[d] = numbers[type.rank + d];
  }
  return shape;
}

void gn_shape_store(void *view, const gn_shape *shape) {
  gn_index *numbers = (gn_index *)((char *)view + sizeof shape->data);
  memcpy(view, &shape->data, sizeof shape->data);
  for (int d = 0; d < shape->type.rank; d++) {
    numbers[d] = shape->extent[d];
    numbers[shape->type.rank + d] = shape->stride[d];
  }
}

bool gn_shape_is_empty(const gn_shape *shape) {
  for (int d = 0; d < shape->type.rank; d++)
    if (shape->extent[d] == 0) return true;
  return false;
}

gn_status gn_shape_check(const gn_shape *shape) {
  for (int d = 0; d < shape->type.rank; d++)
    if (shape->extent[d] < 0)
      return gn_fail(GN_ERROR_ARGUMENT, "has a negative extent (%s)", gn_shape_describe(shape).text);
  if (!shape->data && !gn_shape_is_empty(shape))
    return gn_fail(GN_ERROR_ARGUMENT, "is %s but has no data", gn_shape_describe(shape).text);
  return GN_OK;
}

gn_span gn_shape_span(const gn_shape *shape) {
  if (gn_shape_is_empty(shape)) return (gn_span){shape->data, shape->data};
  uintptr_t begin = (uintptr_t)shape->data, end = begin + shape->type.element_bytes; /* it may have no data yet */
  for (int d = 0; d < shape->type.rank; d++) {
    const gn_index reach = (shape->extent[d] - 1) * shape->stride[d] * (gn_index)shape->type.element_bytes;
    *(reach < 0 ? &begin : &end) += (uintptr_t)reach;
  }
  return (gn_span){(char *)begin, (char *)end}; // NOLINT(performance-no-int-to-ptr)
}

gn_order gn_layout_order(gn_layout layout, int rank) {
  gn_order order = {{0}};
  for (int speed = 0; speed < rank; speed++) order.of[speed] = layout == GN_LAYOUT_LEFT ? speed : rank - 1 - speed;
  return order;
}

/* Strides tie where an extent is 1, and then the shorter dimension must be the faster. */
static bool is_faster(const gn_shape *shape, int a, int b) {
  const gn_index stride_a = labs(shape->stride[a]), stride_b = labs(shape->stride[b]);
  return stride_a != stride_b ? stride_a < stride_b : shape->extent[a] <= 1 && shape->extent[b] > 1;
}

gn_order gn_shape_order(const gn_shape *shape) {
  const int rank = shape->type.rank;
  return gn_shape_order_like(shape,
                             gn_layout_order(is_faster(shape, 0, rank - 1) ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT, rank));
}

gn_order gn_shape_order_like(const gn_shape *shape, gn_order order) {
  const int rank = shape->type.rank;
  for (int sorted = 1; sorted < rank; sorted++) {
    const int d = order.of[sorted];
    int place = sorted;
    for (; place > 0 && is_faster(shape, d, order.of[place - 1]); place--) order.of[place] = order.of[place - 1];
    order.of[place] = d;
  }
  return order;
}

bool gn_shape_overlaps_itself(const gn_shape *shape) {
  if (gn_shape_is_empty(shape)) return false;
  gn_offsets offsets = {0};
  for (int d = 0; d < shape->type.rank; d++)
    gn_offsets_add(&offsets, (gn_multiples){shape->stride[d], shape->extent[d] - 1});
  return gn_offsets_collide(&offsets, 0);
}

bool gn_shape_pack(gn_shape *shape, gn_order order, gn_index line_multiple) {
  gn_index packed = 1, bytes = 0;
  for (int speed = 0; speed < shape->type.rank; speed++) {
    const int d = order.of[speed];
    const gn_index multiple = speed == 0 ? line_multiple : 1;
    shape->stride[d] = packed;
    if (__builtin_mul_overflow(packed * multiple, gn_divide_up(gn_index_max(shape->extent[d], 1), multiple), &packed))
      return false;
  }
  return !__builtin_mul_overflow(packed, shape->type.element_bytes, &bytes);
}

gn_shape_text gn_shape_describe(const gn_shape *shape) {
  gn_shape_text described = {""};
  size_t length = 0;
  for (int d = 0; d < shape->type.rank; d++)
    length += (size_t)snprintf(described.text + length, sizeof described.text - length, "%s%" PRId64, d ? " x " : "",
                               shape->extent[d]);
  return described;
}
