/* Copies and fills whose two sides run the same way. The views are of bytes, and index the first byte of each word. */
#include <granum/subview.h>
#include <granum/view_clauses.h>

#include "views/copy_kernels.h"

#define MOVE_KERNEL(name, dimensions, ...)                                                                   \
  static GN_BOX_KERNEL(name, (__VA_ARGS__), view(char, dimensions, to), view(char, dimensions, from),        \
                       fixed(int, word_bytes), fixed(bool, fills), value(gn_wide_word, pattern)) {           \
    if (fills)                                                                                               \
      gn_move_word(&GN_AT(to, __VA_ARGS__), &pattern, word_bytes);                                           \
    else                                                                                                     \
      gn_move_word(&GN_AT(to, __VA_ARGS__), &GN_AT(from, __VA_ARGS__), word_bytes);                          \
  }                                                                                                          \
  static gn_status launch_##name(const gn_copy_plan *plan, const gn_wide_word *pattern, gn_box_policy box) { \
    GN_VIEW(char, dimensions) to = {.data = plan->to}, from = {.data = pattern ? NULL : plan->from};         \
    for (int a = 0; a < dimensions; a++) {                                                                   \
      const gn_copy_axis axis = a < plan->rank ? plan->axes[a] : (gn_copy_axis){1, 0, 0};                    \
      box.end[a] = to.extent[a] = axis.extent;                                                               \
      from.extent[a] = pattern ? 0 : axis.extent;                                                            \
      to.stride[a] = axis.to_stride;                                                                         \
      from.stride[a] = axis.from_stride;                                                                     \
    }                                                                                                        \
    box.begin_rank = box.end_rank = dimensions;                                                              \
    return name(box, to, from, plan->word_bytes, pattern, pattern ? *pattern : (gn_wide_word){0, 0});        \
  }

MOVE_KERNEL(gn_move_line, 1, i)
MOVE_KERNEL(gn_move_plane, 2, i, j)
MOVE_KERNEL(gn_move_volume, 3, i, j, k)
MOVE_KERNEL(gn_move_box, 6, i, j, k, l, m, n)

gn_status gn_move_words(const gn_copy_plan *plan, const gn_wide_word *pattern, gn_stream stream) {
  const gn_box_policy box = {.order = GN_LAYOUT_LEFT, .stream = stream};
  if (plan->rank == 1) return launch_gn_move_line(plan, pattern, box);
  if (plan->rank == 2) return launch_gn_move_plane(plan, pattern, box);
  if (plan->rank == 3) return launch_gn_move_volume(plan, pattern, box);
  if (plan->rank <= GN_MAX_BOX_RANK) return launch_gn_move_box(plan, pattern, box);

  /* Too many axes for a box: loop over the shortest of the slower ones. */
  int looped = plan->rank - 1;
  for (int a = 2; a < plan->rank; a++)
    if (plan->axes[a].extent < plan->axes[looped].extent) looped = a;
  gn_copy_plan slab = *plan;
  slab.axes[looped] = slab.axes[--slab.rank];
  gn_status status = GN_OK;
  for (gn_index i = 0; i < plan->axes[looped].extent && status == GN_OK; i++) {
    slab.to = plan->to + i * plan->axes[looped].to_stride;
    slab.from = plan->from + i * plan->axes[looped].from_stride;
    status = gn_move_words(&slab, pattern, stream);
  }
  return status;
}
