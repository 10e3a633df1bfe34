/* Copies and fills whose two sides run the same way. The views are of bytes, and index the first byte of each word. */
#include <granum/subview.h>
#include <granum/view_clauses.h>
#include <string.h>

#include "runtime/memory.h"
#include "runtime/streams.h"
#include "views/copy_kernels.h"

enum { PIECE_BYTES = 16 << 10, LEAST_RUN_BYTES = 64 };

/* On a CPU, an index stands for a piece of the fastest axis, so that the word's size is not looked at for each word. */
typedef struct pieces {
  gn_copy_axis line;
  gn_index length, step; /* of a piece; the step is 0 if the line is one piece, and then is no axis of the box */
  bool bypasses_cache;   /* of a fill */
} pieces;

#ifndef GN_DEVICE
GN_INLINE void move_each(char *to, const char *from, gn_copy_axis line, int word_bytes) {
#pragma GCC unroll 4
  for (gn_index k = 0; k < line.extent; k++)
    gn_move_word(to + k * line.to_stride, from + k * line.from_stride, word_bytes);
}

GN_INLINE void fill_run(char *to, size_t bytes, gn_wide_word pattern) {
  typedef uint64_t cache_line __attribute__((vector_size(LEAST_RUN_BYTES), aligned(1), may_alias));
  const uint64_t low = pattern.low, high = pattern.high;
  const cache_line repeated = {low, high, low, high, low, high, low, high};
  size_t done = 0;
  for (; done + sizeof repeated <= bytes; done += sizeof repeated) *(cache_line *)(to + done) = repeated;
  *(cache_line *)(to + bytes - sizeof repeated) = repeated; /* it overlaps, by whole elements */
}

static __attribute__((noinline)) void fill_past_cache(char *to, size_t bytes, gn_wide_word pattern) {
  char filled[PIECE_BYTES / 8];
  fill_run(filled, sizeof filled, pattern);
  for (size_t done = 0; done < bytes; done += sizeof filled)
    gn_write_past_cache(to + done, filled, bytes - done < sizeof filled ? bytes - done : sizeof filled);
  gn_memory_fence();
}

GN_INLINE void move_piece(char *to, const char *from, pieces cut, int word_bytes, const gn_wide_word *pattern) {
  gn_copy_axis line = cut.line;
  const size_t bytes = (size_t)(line.extent * word_bytes);
  if (bytes < LEAST_RUN_BYTES || line.to_stride != word_bytes || (from && line.from_stride != word_bytes)) {
    if (!from) from = (const char *)pattern, line.from_stride = 0;
    GN_WITH_WORD_BYTES(word_bytes, move_each, to, from, line)
  } else if (from) {
    memcpy(to, from, bytes);
  } else if (cut.bypasses_cache) {
    fill_past_cache(to, bytes, *pattern);
  } else {
    fill_run(to, bytes, *pattern);
  }
}
#endif

GN_INLINE void move_or_fill(char *to, const char *from, GN_UNUSED gn_index place, GN_UNUSED pieces cut, int word_bytes,
                            bool fills, const gn_wide_word *pattern) {
#ifdef GN_DEVICE
  gn_move_word(to, fills ? (const char *)pattern : from, word_bytes);
#else
  cut.line.extent = gn_index_min(cut.length, cut.line.extent - place * cut.step);
  move_piece(to, fills ? NULL : from, cut, word_bytes, pattern);
#endif
}

#define MOVE_KERNEL(name, dimensions, ...)                                                                             \
  static GN_BOX_KERNEL(name, (__VA_ARGS__), view(char, dimensions, to), view(char, dimensions, from),                  \
                       fixed(int, word_bytes), fixed(bool, fills), value(gn_wide_word, pattern), value(pieces, cut)) { \
    move_or_fill(&GN_AT(to, __VA_ARGS__), fills ? NULL : &GN_AT(from, __VA_ARGS__), i, cut, word_bytes, fills,         \
                 &pattern);                                                                                            \
  }                                                                                                                    \
  static gn_status launch_##name(const gn_copy_plan *plan, const gn_wide_word *pattern, pieces cut,                    \
                                 gn_box_policy box) {                                                                  \
    GN_VIEW(char, dimensions) to = {.data = plan->to}, from = {.data = pattern ? NULL : plan->from};                   \
    for (int a = 0; a < dimensions; a++) {                                                                             \
      const gn_copy_axis axis = a < plan->rank ? plan->axes[a] : (gn_copy_axis){1, 0, 0};                              \
      box.end[a] = to.extent[a] = axis.extent;                                                                         \
      from.extent[a] = pattern ? 0 : axis.extent;                                                                      \
      to.stride[a] = axis.to_stride;                                                                                   \
      from.stride[a] = axis.from_stride;                                                                               \
    }                                                                                                                  \
    box.begin_rank = box.end_rank = dimensions;                                                                        \
    return name(box, to, from, plan->word_bytes, pattern, pattern ? *pattern : (gn_wide_word){0, 0}, cut);             \
  }

MOVE_KERNEL(gn_move_line, 1, i)
MOVE_KERNEL(gn_move_plane, 2, i, j)
MOVE_KERNEL(gn_move_volume, 3, i, j, k)
MOVE_KERNEL(gn_move_box, 6, i, j, k, l, m, n)

static gn_status launch(const gn_copy_plan *plan, const gn_wide_word *pattern, pieces cut, gn_stream stream) {
  const gn_box_policy box = {.order = GN_LAYOUT_LEFT, .stream = stream};
  if (plan->rank <= 1) return launch_gn_move_line(plan, pattern, cut, box);
  if (plan->rank == 2) return launch_gn_move_plane(plan, pattern, cut, box);
  if (plan->rank == 3) return launch_gn_move_volume(plan, pattern, cut, box);
  if (plan->rank <= GN_MAX_BOX_RANK) return launch_gn_move_box(plan, pattern, cut, box);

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
    status = launch(&slab, pattern, cut, stream);
  }
  return status;
}

gn_status gn_move_words(gn_copy_plan plan, const gn_wide_word *pattern, gn_stream stream) {
  const gn_copy_axis line = plan.axes[0];
  const gn_index length = PIECE_BYTES / plan.word_bytes;
  if (stream->gpu) return launch(&plan, pattern, (pieces){0}, stream);
  if (line.extent <= length)
    gn_remove_axis(&plan, 0);
  else
    plan.axes[0] =
        (gn_copy_axis){gn_divide_up(line.extent, length), length * line.to_stride, length * line.from_stride};
  const bool bypasses_cache = pattern && line.extent > length && gn_outgrows_cache(line.extent * plan.word_bytes / 2);
  return launch(&plan, pattern, (pieces){line, length, line.extent <= length ? 0 : length, bypasses_cache}, stream);
}
