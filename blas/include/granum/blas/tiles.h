/* How the algorithms loop over a tile, so that it stays in registers. That needs its size as a constant. On a GPU the
 * crew's tile is one, and may overrun the matrix. Where numbers have lanes, each smaller size has code of its own. */
#ifndef GRANUM_BLAS_TILES_H
#define GRANUM_BLAS_TILES_H

#include <granum/blas/crew.h>

/* An includer that wants larger tiles says so. Compilers unroll this far before they learn a tile's real size. */
#ifndef GN_MAX_TILE
#define GN_MAX_TILE 2
#endif
enum { GN_TILE_ROOM = 8 };

/* The number of terms in every product, if the includer knows it. */
#ifndef GN_KNOWN_DEPTH
#define GN_KNOWN_DEPTH 0
#endif

#ifdef GN_DEVICE
#define GN_UNROLLED _Pragma("unroll") /* NVRTC leaves a loop rolled if it is given a count above the loop's own */
#define GN_FOUR_AT_ONCE _Pragma("unroll 4")
#else
#define GN_UNROLLED _Pragma("GCC unroll 8")
#define GN_FOUR_AT_ONCE
#endif

#define GN_IN_TILE(k, count)            \
  GN_UNROLLED                           \
  for (int k = 0; k < GN_MAX_TILE; k++) \
    if (k < (count))

#ifdef GN_BLAS_LANES
#define GN_OUTLINED static __attribute__((noinline, unused))
#define GN_CASE(count, value, call)               \
  if (value <= GN_MAX_TILE && (count) == value) { \
    (count) = value;                              \
    call;                                         \
  } else
#define GN_WITH_CONSTANT(count, call)                                       \
  GN_CASE(count, 4, call) GN_CASE(count, 3, call) GN_CASE(count, 2, call) { \
    (count) = 1;                                                            \
    call;                                                                   \
  }

/* Outlined functions would not know this. */
GN_INLINE gn_crew gn_known_crew(GN_UNUSED gn_crew crew) {
  return (gn_crew){.size = 1, .is_alone = true, .tile_rows = GN_MAX_TILE, .tile_columns = GN_MAX_TILE};
}

GN_INLINE gn_lines gn_dealt_lines(int first, GN_UNUSED int step, int tile, int end) {
  return gn_adjacent_lines(first, end - first < tile ? end - first : tile);
}
#else
#define GN_OUTLINED GN_INLINE
#define GN_WITH_CONSTANT(count, call) call
#define gn_known_crew(crew) (crew)

GN_INLINE gn_lines gn_dealt_lines(int first, int step, int tile, int end) {
  return (gn_lines){first, step, tile, end, end % (step * tile) != 0};
}
#endif

/* Runs `call` on blocks of `size` lines from [0, end), which it knows as `first` and `count`. The short block has a
 * call of its own, which leaves `count` a constant in both. */
#define GN_IN_BLOCKS(size, end, call)                                                 \
  do {                                                                                \
    for (int first = 0, count = (size); first + count <= (end); first += count) call; \
    const int count = (end) % (size), first = (end)-count;                            \
    if (count) call;                                                                  \
  } while (0)

#endif
