/* Views that borrow their memory: subviews, and views over a pointer. Both work in kernels too. */
#ifndef GRANUM_SUBVIEW_H
#define GRANUM_SUBVIEW_H

#include <granum/errors.h>
#include <granum/policy.h>
#include <granum/target.h>
#include <granum/view.h>
#include <granum/view_bounds.h>

typedef struct gn_slice {
  enum { GN_SLICE_INDEX, GN_SLICE_SPAN, GN_SLICE_ALL } kind;
  gn_index begin, end, step;
} gn_slice;

#define GN_ALL ((gn_slice){GN_SLICE_ALL, 0, 0, 1})
#define GN_SPAN(begin, end) GN_SPAN_BY(begin, end, 1)
#define GN_SPAN_BY(begin, end, step) gn_slice_between((gn_index)(begin), (gn_index)(end), (gn_index)(step))

/* gn_subview(&part, view, a slice or an index for each dimension). An index drops its dimension. `part` may be a
 * GN_CONST_VIEW. On the CPU, bounds outside the view fail with GN_ERROR_ARGUMENT. Both views are evaluated more than
 * once. */
#define gn_subview(part, view, ...)                                                                    \
  gn_cut_view(GN_FIELDS_OF(part), (view).data, (view).extent, (view).stride,                           \
              GN_RANK(view) + GN_REQUIRE_ELEMENTS(*(part), (view).data) +                              \
                  GN_REQUIRE(GN_RANK(view) == GN_COUNT(__VA_ARGS__),                                   \
                             "gn_subview needs a slice or an index for each dimension") +              \
                  GN_REQUIRE(GN_RANK(*(part)) == 0 GN_ENUMERATE(GN_COUNT_SLICE, ~, __VA_ARGS__),       \
                             "the subview's rank must be the number of GN_ALL and GN_SPAN arguments"), \
              (gn_slices){{GN_ENUMERATE(GN_AS_SLICE, ~, __VA_ARGS__)}, __FILE__, __LINE__})

typedef struct gn_wrap_options {
  gn_extents extents;
  gn_layout layout;             /* right by default, like a C array */
  gn_index stride[GN_MAX_RANK]; /* in place of a layout; one for each dimension, and not zero */
} gn_wrap_options;

/* gn_view_wrap(&view, pointer, (n0, n1), options...): a view of memory that stays the caller's, such as scratch. */
#define gn_view_wrap(view, pointer, ...) GN_VIEW_WRAP(view, pointer, __VA_ARGS__, )
#define GN_VIEW_WRAP(view, pointer, sizes, ...)                                                               \
  gn_wrap_view(GN_FIELDS_OF(view), pointer,                                                                   \
               GN_REQUIRE_EXTENTS(*(view), sizes) + GN_REQUIRE_ELEMENTS(*(view), pointer) + GN_RANK(*(view)), \
               (gn_wrap_options){.extents = {{GN_UNWRAP sizes}}, __VA_ARGS__})

/* The rest serves those macros. */

typedef struct gn_view_fields {
  void *data; /* the address of the pointer */
  gn_index *extent, *stride;
  int rank;
  size_t element_bytes;
} gn_view_fields;

#define GN_FIELDS_OF(view) \
  ((gn_view_fields){(void *)&(view)->data, (view)->extent, (view)->stride, GN_RANK(*(view)), sizeof *(view)->data})

typedef struct gn_slices {
  gn_slice of[GN_MAX_RANK];
  const char *file;
  int line;
} gn_slices;

GN_INLINE gn_slice gn_slice_itself(gn_slice slice) { return slice; }
GN_INLINE gn_slice gn_slice_between(gn_index begin, gn_index end, gn_index step) {
  return (gn_slice){GN_SLICE_SPAN, begin, end, step};
}
GN_INLINE gn_slice gn_slice_at(gn_index index) { return (gn_slice){GN_SLICE_INDEX, index, index, 1}; }
#define GN_AS_SLICE(context, d, slice) _Generic(slice, gn_slice : gn_slice_itself, default : gn_slice_at)(slice),
#define GN_COUNT_SLICE(context, d, slice) +_Generic(slice, gn_slice : 1, default : 0)

/* In a kernel these do not return, since the body would go on to use the empty view. */
GN_API __attribute__((cold)) gn_status gn_refuse_slice(const void *data, int dimension, gn_index extent, bool is_index,
                                                       gn_index begin, gn_index end, gn_index step);
GN_API __attribute__((cold)) gn_status gn_refuse_extent(int dimension, gn_index extent);
GN_API __attribute__((cold)) gn_status gn_refuse_stride(int dimension);

GN_INLINE gn_status gn_leave_empty(gn_view_fields view, gn_status refusal) {
#ifndef GN_DEVICE
  if (gn_is_in_kernel()) __builtin_unreachable(); /* which leaves a body its constant extents */
#endif
  const void *const nothing = NULL;
  gn_copy_bytes(view.data, &nothing, sizeof nothing);
#pragma GCC unroll 8
  for (int d = 0; d < view.rank; d++) view.extent[d] = view.stride[d] = 0;
  return refusal;
}

GN_INLINE bool gn_slice_fits(gn_slice slice, gn_index extent) {
  if (slice.kind == GN_SLICE_INDEX) return slice.begin >= 0 && slice.begin < extent;
  return slice.step > 0 && (slice.end <= slice.begin || (slice.begin >= 0 && slice.end <= extent));
}

#ifdef GN_DEVICE
/* Reports a slice that does not fit by the end of it that lies outside. */
GN_INLINE GN_MARK(gn_bounds_check) void gn_check_slices(const void *data, const gn_index *extent, int rank,
                                                        gn_slices slices) {
  gn_extents extents, at;
  bool all_fit = true;
  for (int d = 0; d < rank; d++) {
    const gn_slice slice = slices.of[d];
    all_fit &= gn_slice_fits(slice, extent[d]);
    extents.of[d] = extent[d];
    at.of[d] = slice.kind == GN_SLICE_SPAN && slice.end > extent[d] ? slice.end - 1 : slice.begin;
  }
  if (!all_fit) gn_report_bounds(data, extents, rank, at, slices.file, slices.line);
}
#endif

GN_INLINE gn_status gn_cut_view(gn_view_fields part, const void *data, const gn_index *extent, const gn_index *stride,
                                int rank, gn_slices slices) {
#ifdef GN_DEVICE
  if (gn_jit_checks_bounds) gn_check_slices(data, extent, rank, slices);
#else
#pragma GCC unroll 8
  for (int d = 0; d < rank; d++)
    if (!gn_slice_fits(slices.of[d], extent[d]))
      return gn_leave_empty(part, gn_refuse_slice(data, d, extent[d], slices.of[d].kind == GN_SLICE_INDEX,
                                                  slices.of[d].begin, slices.of[d].end, slices.of[d].step));
#endif
  gn_index offset = 0;
  int kept = 0;
#pragma GCC unroll 8
  for (int d = 0; d < rank; d++) {
    const gn_slice slice = slices.of[d];
    const gn_index length = slice.kind == GN_SLICE_ALL ? extent[d] : gn_index_max(slice.end - slice.begin, 0),
                   pitch = stride[d];
    if (length > 0 || slice.kind == GN_SLICE_INDEX) offset += slice.begin * pitch;
    if (slice.kind == GN_SLICE_INDEX) continue;
    part.extent[kept] = gn_divide_up(length, slice.step);
    part.stride[kept++] = pitch * slice.step;
  }
  const char *const first = (const char *)data + offset * (gn_index)part.element_bytes;
  gn_copy_bytes(part.data, &first, sizeof first);
  return GN_OK;
}

GN_INLINE gn_status gn_wrap_view(gn_view_fields view, const void *data, int rank, gn_wrap_options options) {
  bool has_strides = false;
#pragma GCC unroll 8
  for (int d = 0; d < rank; d++) {
#ifndef GN_DEVICE
    if (options.extents.of[d] < 0) return gn_leave_empty(view, gn_refuse_extent(d, options.extents.of[d]));
#endif
    has_strides |= options.stride[d] != 0;
  }
#ifndef GN_DEVICE
  if (rank > 1 && has_strides) {
#pragma GCC unroll 8
    for (int d = 0; d < rank; d++)
      if (options.stride[d] == 0 && options.extents.of[d] > 1 && gn_product(options.extents.of, rank) > 0)
        return gn_leave_empty(view, gn_refuse_stride(d));
  }
#endif
  gn_index packed = 1;
#pragma GCC unroll 8
  for (int speed = 0; speed < rank; speed++) {
    const int d = options.layout == GN_LAYOUT_LEFT ? speed : rank - 1 - speed;
    view.extent[d] = options.extents.of[d];
    view.stride[d] = has_strides ? options.stride[d] : packed;
    packed *= options.extents.of[d];
  }
  gn_copy_bytes(view.data, &data, sizeof data);
  return GN_OK;
}

#endif
