/* Views that own their memory: allocations and mirrors. */
#include <string.h>

#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/hash.h"
#include "runtime/memory.h"
#include "runtime/streams.h"
#include "views/copy.h"

enum { PADDED_LINE_BYTES = 128 };

/* A subview may start at its parent's address, so an owner is known by its shape too. */
static gn_owner owner_of(const gn_shape *shape) {
  return (uintptr_t)shape->data ^ gn_hash(shape->extent, (size_t)shape->type.rank * sizeof(gn_index));
}

/* Strides tie where extents are 0 or 1, so the block remembers the order that was asked for. */
static gn_order order_in(const gn_block *block, const gn_shape *shape) {
  if (block->rank != shape->type.rank) return gn_shape_order(shape);
  gn_order order = {{0}};
  for (int speed = 0; speed < block->rank; speed++) order.of[speed] = block->order[speed];
  return gn_shape_order_like(shape, order);
}

static gn_status allocate_shape(gn_shape *shape, gn_order order, gn_memory_request request) {
  const gn_span span = gn_shape_span(shape);
  request.bytes = (uintptr_t)span.end - (uintptr_t)span.begin;
  gn_block block;
  GN_TRY(gn_memory_allocate(request, &block));
  shape->data = block.data;
  block.rank = (uint8_t)shape->type.rank;
  for (int speed = 0; speed < block.rank; speed++) block.order[speed] = (uint8_t)order.of[speed];
  gn_geometry geometry = {.rank = shape->type.rank, .element_bytes = shape->type.element_bytes};
  memcpy(geometry.extent, shape->extent, sizeof geometry.extent);
  memcpy(geometry.stride, shape->stride, sizeof geometry.stride);
  const gn_status status = gn_allocations_add(block, request.label, &geometry, owner_of(shape));
  if (status != GN_OK) gn_memory_release(block);
  return status;
}

static gn_status free_shape(const gn_shape *shape) {
  if (!shape->data) return GN_OK;
  gn_block orphan;
  if (gn_allocations_drop(shape->data, owner_of(shape), &orphan) != GN_OK)
    return gn_fail(GN_ERROR_ARGUMENT, "cannot free the view of shape (%s): %s", gn_shape_describe(shape).text,
                   gn_last_error());
  return orphan.data ? gn_memory_release(orphan) : GN_OK;
}

static gn_status take_extents(gn_shape *shape, const gn_extents *extents) {
  memcpy(shape->extent, extents->of, sizeof shape->extent);
  for (int d = 0; d < shape->type.rank; d++)
    if (shape->extent[d] < 0) return gn_fail(GN_ERROR_ARGUMENT, "it has a negative extent");
  return GN_OK;
}

static gn_status too_large(void) { return gn_fail(GN_ERROR_MEMORY, "its size in bytes overflows 63 bits"); }

static gn_status take_strides(gn_shape *shape, const gn_index *stride) {
  memcpy(shape->stride, stride, sizeof shape->stride);
  gn_index elements = 1, reach = 0;
  for (int d = 0; d < shape->type.rank; d++) {
    if (stride[d] <= 0) return gn_fail(GN_ERROR_ARGUMENT, "its .stride needs a positive number for every dimension");
    if (__builtin_mul_overflow(gn_index_max(shape->extent[d] - 1, 0), stride[d], &reach) ||
        __builtin_add_overflow(elements, reach, &elements))
      return too_large();
  }
  if (__builtin_mul_overflow(elements, shape->type.element_bytes, &reach)) return too_large();
  return gn_shape_overlaps_itself(shape)
             ? gn_fail(GN_ERROR_ARGUMENT,
                       "its .stride makes elements overlap, or interleaves them too intricately to tell")
             : GN_OK;
}

static gn_index padded_line_multiple(const gn_shape *shape) {
  gn_index multiple = 1;
  while ((size_t)multiple * shape->type.element_bytes % PADDED_LINE_BYTES != 0) multiple *= 2;
  return multiple;
}

static gn_order order_for(const gn_alloc_options *options, int rank, bool is_for_gpu) {
  const gn_layout layout = options->layout ? options->layout : is_for_gpu ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT;
  gn_order order = gn_layout_order(layout, rank);
  for (int speed = 0; options->last_is_fastest && layout == GN_LAYOUT_LEFT && speed < rank; speed++)
    order.of[speed] = speed == 0 ? rank - 1 : speed - 1;
  return order;
}

static gn_status lay_out(gn_shape *shape, gn_order order, const gn_alloc_options *options) {
  GN_TRY(take_extents(shape, &options->extents));
  if ((unsigned)options->layout > GN_LAYOUT_RIGHT)
    return gn_fail(GN_ERROR_ARGUMENT, "its .layout is neither GN_LAYOUT_LEFT nor GN_LAYOUT_RIGHT");
  if ((unsigned)options->space > GN_PINNED)
    return gn_fail(GN_ERROR_ARGUMENT, "its .space is neither GN_HOST nor GN_PINNED");
  for (int d = 0; d < shape->type.rank; d++)
    if (options->stride[d] != 0) return take_strides(shape, options->stride);
  return gn_shape_pack(shape, order, options->padded ? padded_line_multiple(shape) : 1) ? GN_OK : too_large();
}

static gn_status allocate_view(gn_shape *shape, const char *label, const gn_alloc_options *options) {
  gn_stream stream = options->stream;
  GN_TRY(gn_stream_resolve(&stream));
  const gn_order order = order_for(options, shape->type.rank, stream->gpu);
  const gn_status status = lay_out(shape, order, options);
  if (status != GN_OK)
    return gn_fail(status, "cannot allocate the %s view '%s': %s", gn_shape_describe(shape).text, label,
                   gn_last_error());
  return allocate_shape(shape, order, (gn_memory_request){label, 0, options->space, !options->uninitialized, stream});
}

static gn_status hand_over(void *view, const gn_shape *shape, gn_status status) {
  gn_shape_store(view, status == GN_OK ? shape : &(gn_shape){.type = shape->type});
  return gn_report(status);
}

gn_status gn_allocate_view(void *view, gn_view_type type, const char *label, const gn_alloc_options *options) {
  gn_shape shape = {.type = type};
  return hand_over(view, &shape, allocate_view(&shape, label ? label : "", options));
}

gn_status gn_free_view(void *view, gn_view_type type) {
  const gn_shape shape = gn_shape_load(view, type);
  const gn_status status = free_shape(&shape);
  if (status != GN_ERROR_ARGUMENT) gn_shape_store(view, &(gn_shape){.type = type});
  return gn_report(status);
}

/* Copies what both shapes have, and gives up the new one if that fails. */
static gn_status fill_or_free(const gn_shape *fresh, const gn_shape *source, gn_stream stream) {
  gn_shape to = *fresh, from = *source;
  for (int d = 0; d < to.type.rank; d++) to.extent[d] = from.extent[d] = gn_index_min(to.extent[d], from.extent[d]);
  gn_status status = gn_copy_shape(&to, &from, stream);
  if (status == GN_OK) status = gn_stream_finish(stream);
  if (status != GN_OK) free_shape(fresh);
  return status;
}

static gn_status resize_view(gn_shape *shape, gn_extents extents) {
  gn_stream stream = NULL;
  GN_TRY(gn_stream_resolve(&stream));
  gn_block block;
  if (!gn_allocations_find(shape->data, &block))
    return gn_fail(GN_ERROR_ARGUMENT, "cannot resize a view that is not allocated");
  if (gn_allocations_check_owner(shape->data, owner_of(shape)) != GN_OK)
    return gn_fail(GN_ERROR_ARGUMENT, "cannot resize the view of shape (%s): %s", gn_shape_describe(shape).text,
                   gn_last_error());
  const char *label = gn_label_at(shape->data);

  const gn_order order = order_in(&block, shape);
  gn_shape resized = {.type = shape->type};
  gn_status status = take_extents(&resized, &extents);
  if (status == GN_OK && !gn_shape_pack(&resized, order, 1)) status = too_large();
  if (status != GN_OK)
    return gn_fail(status, "cannot resize the view '%s' to %s: %s", label, gn_shape_describe(&resized).text,
                   gn_last_error());

  const gn_space space = gn_space_with_reach(block.reach);
  GN_TRY(gn_streams_finish_all());
  GN_TRY(allocate_shape(&resized, order, (gn_memory_request){label, 0, space, true, stream}));
  GN_TRY(fill_or_free(&resized, shape, stream));
  status = free_shape(shape);
  *shape = resized;
  return status;
}

gn_status gn_resize_view(void *view, gn_view_type type, gn_extents extents) {
  gn_shape shape = gn_shape_load(view, type);
  const gn_status status = resize_view(&shape, extents);
  gn_shape_store(view, &shape);
  return gn_report(status);
}

/* For memory that is in no allocation. On a real GPU it may be another library's, but `check` has no other source. */
static bool is_freed(const gn_shape *shape, gn_gpu *gpu) {
  return gpu && gpu->driver->finds_mistakes && !gn_shape_is_empty(shape) &&
         gn_memory_reach(gpu, shape->data) == GN_GPU_REACHES;
}

static gn_status mirror_view(gn_shape *mirror, gn_mirror_options options) {
  const gn_shape source = *mirror;
  if (gn_shape_check(&source) != GN_OK)
    return gn_fail(GN_ERROR_ARGUMENT, "gn_view_mirror: the view %s", gn_last_error());
  gn_stream stream = options.stream;
  GN_TRY(gn_stream_resolve(&stream));

  gn_block block = {0};
  if (!gn_allocations_find(source.data, &block) && is_freed(&source, stream->gpu))
    return gn_fail(GN_ERROR_ARGUMENT, "gn_view_mirror: the view is freed already");
  const unsigned needed = GN_HOST_REACHES | (options.pinned && stream->gpu ? GN_GPU_REACHES : 0);
  if (!gn_shape_is_empty(&source) && (block.reach & needed) == needed) {
    GN_TRY(gn_stream_finish(stream));
    if (gn_allocations_share(source.data, owner_of(&source))) return GN_OK;
  }

  mirror->data = NULL;
  const gn_order order = order_in(&block, &source);
  if (!gn_shape_pack(mirror, order, 1)) return too_large();
  GN_TRY(allocate_shape(
      mirror, order,
      (gn_memory_request){gn_label_at(source.data), 0, options.pinned ? GN_PINNED : GN_HOST, false, stream}));
  return options.uninitialized ? GN_OK : fill_or_free(mirror, &source, stream);
}

gn_status gn_mirror_view(void *host, gn_view_type type, gn_mirror_options options) {
  gn_shape mirror = gn_shape_load(options.view, type);
  return hand_over(host, &mirror, mirror_view(&mirror, options));
}

const char *gn_label_at(const void *address) {
  const char *label = gn_allocations_label(address);
  return label ? label : "";
}
