/* The kernels behind copies and fills. They move words of a run-time size, so they serve every element type. */
#ifndef VIEWS_COPY_KERNELS_H
#define VIEWS_COPY_KERNELS_H

#include <granum/runtime.h>
#include <granum/view.h>

enum { GN_WIDEST_WORD = 16 };

typedef struct gn_wide_word {
  _Alignas(GN_WIDEST_WORD) uint64_t low;
  uint64_t high;
} gn_wide_word;

typedef struct gn_copy_axis {
  gn_index extent, to_stride, from_stride; /* the strides are in bytes */
} gn_copy_axis;

typedef struct gn_copy_plan {
  char *to, *from;
  int rank, word_bytes;
  gn_copy_axis axes[GN_MAX_RANK + 1]; /* the destination's fastest first; an element of several words adds one */
} gn_copy_plan;

static inline void gn_remove_axis(gn_copy_plan *plan, int a) {
  for (plan->rank--; a < plan->rank; a++) plan->axes[a] = plan->axes[a + 1];
}

/* With a `pattern`, writes its first word everywhere and reads nothing. */
gn_status gn_move_words(gn_copy_plan plan, const gn_wide_word *pattern, gn_stream stream);

/* Two short axes that run on from each other on one side count as one. On the other side it then starts afresh after
 * every `period` words, `leap` bytes on. A period of 0 is a plain axis. */
typedef struct gn_fold {
  int period;
  gn_index leap;
} gn_fold;

/* The first axis, down a tile's rows, is the destination's fastest, and the second is the source's. */
typedef struct gn_transposition {
  gn_copy_plan plan;
  gn_fold rows_in_source, columns_in_destination;
} gn_transposition;

gn_status gn_transpose_on_gpu(const gn_transposition *of, gn_stream stream);
gn_status gn_transpose_on_host(const gn_transposition *of, gn_stream stream);

GN_INLINE void gn_move_word(void *to, const void *from, int word_bytes) {
  if (word_bytes == sizeof(uint64_t))
    *(uint64_t *)to = *(const uint64_t *)from;
  else if (word_bytes == sizeof(gn_wide_word))
    *(gn_wide_word *)to = *(const gn_wide_word *)from;
  else if (word_bytes == sizeof(uint32_t))
    *(uint32_t *)to = *(const uint32_t *)from;
  else if (word_bytes == sizeof(uint16_t))
    *(uint16_t *)to = *(const uint16_t *)from;
  else
    *(uint8_t *)to = *(const uint8_t *)from;
}

/* Calls a function with the word's size as a last argument that is a constant. */
#define GN_WITH_WORD_BYTES(bytes, function, ...)    \
  switch (bytes) {                                  \
    case 1: function(__VA_ARGS__, 1); break;        \
    case 2: function(__VA_ARGS__, 2); break;        \
    case 4: function(__VA_ARGS__, 4); break;        \
    case 8: function(__VA_ARGS__, 8); break;        \
    default: function(__VA_ARGS__, GN_WIDEST_WORD); \
  }

#endif
