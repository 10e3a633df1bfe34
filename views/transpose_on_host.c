/* Changes of layout on a CPU, which wants long runs on both sides, and the word's size as a constant. */
#include <granum/kernel.h>
#include <string.h>

#include "runtime/memory.h"
#include "views/tiles.h"

/* A tile holds this many bytes of each source line, and of each destination line. */
enum { READ_BYTES = 4096, WRITTEN_BYTES = 512, LEAST_TILE_BYTES = 16 << 10, MAX_COLUMNS = 512 };
enum { ROWS_AT_ONCE = 8, RUNS_AHEAD = 16, LINE_BYTES = 64 };

typedef struct host_tiling {
  const gn_transposition *of;
  int rows, columns;
  gn_index pitch;  /* of the destination's lines in scratch */
  bool is_one_run; /* a tile's lines follow each other in the destination */
  bool bypasses_cache;
} host_tiling;

GN_INLINE const char *row_in_source(const host_tiling *tiles, tile own, gn_index row) {
  return own.from + offset_along(own.first_row + row, tiles->of->plan.axes[0].from_stride, tiles->of->rows_in_source);
}

/* Several source lines are read side by side, and the next ones are fetched meanwhile: a tile's runs are too short for
 * the processor to do that by itself. */
GN_INLINE void gather_rows(const host_tiling *tiles, tile own, gn_index first, int rows, char *staged, int word_bytes) {
  const gn_index down = tiles->of->plan.axes[0].from_stride, across = tiles->of->plan.axes[1].from_stride,
                 pitch = tiles->pitch;
  const char *from[ROWS_AT_ONCE];
  for (int row = 0; row < rows; row++) from[row] = row_in_source(tiles, own, first + row);
  staged += first * word_bytes;
  for (gn_index column = 0; column < own.columns; column++) {
    if (rows == ROWS_AT_ONCE && (word_bytes >= 8 || column % (8 / word_bytes) == 0))
      __builtin_prefetch(from[0] + (ROWS_AT_ONCE + column * word_bytes / 8 % ROWS_AT_ONCE) * down + column * across, 0,
                         2);
#pragma GCC unroll 8
    for (gn_index row = 0; row < rows; row++)
      gn_move_word(staged + column * pitch + row * word_bytes, from[row] + column * across, word_bytes);
  }
}

/* Only whole cache lines bypass the cache. Waiting for the others would hold up all the stores behind them. */
GN_INLINE void fetch_ragged_ends(const char *run, gn_index bytes) {
  if ((uintptr_t)run % LINE_BYTES) __builtin_prefetch(run, 1, 2);
  if ((uintptr_t)(run + bytes) % LINE_BYTES) __builtin_prefetch(run + bytes, 1, 2);
}

GN_INLINE void transpose_tile(const host_tiling *tiles, tile own, char *staged, int word_bytes) {
  const gn_copy_axis down = tiles->of->plan.axes[0], across = tiles->of->plan.axes[1];
  gn_index row = 0;
  for (; row + ROWS_AT_ONCE <= own.rows; row += ROWS_AT_ONCE)
    gather_rows(tiles, own, row, ROWS_AT_ONCE, staged, word_bytes);
  for (; row < own.rows; row++) gather_rows(tiles, own, row, 1, staged, word_bytes);

  const gn_index runs = tiles->is_one_run ? 1 : own.columns,
                 bytes = (gn_index)own.rows * (tiles->is_one_run ? own.columns : 1) * word_bytes;
  for (gn_index column = 0; column < runs; column++) {
    char *const to =
        own.to + offset_along(own.first_column + column, across.to_stride, tiles->of->columns_in_destination);
    const char *const line = staged + column * tiles->pitch;
    if (tiles->bypasses_cache && down.to_stride == word_bytes && column + RUNS_AHEAD < runs)
      fetch_ragged_ends(to + RUNS_AHEAD * across.to_stride, bytes);
    if (down.to_stride != word_bytes)
      for (row = 0; row < own.rows; row++) gn_move_word(to + row * down.to_stride, line + row * word_bytes, word_bytes);
    else if (tiles->bypasses_cache)
      gn_write_past_cache(to, line, (size_t)bytes);
    else
      memcpy(to, line, (size_t)bytes);
  }
  if (tiles->bypasses_cache) gn_memory_fence();
}

static gn_index scratch_words(const host_tiling *tiles) {
  return gn_divide_up(tiles->columns * tiles->pitch, GN_WIDEST_WORD);
}

static GN_TEAM_KERNEL(gn_transpose_tiles, team, host_only(), value(host_tiling, tiles)) {
  const gn_copy_plan *plan = &tiles.of->plan;
  char *const staged = (char *)gn_team_scratch(team, gn_wide_word, scratch_words(&tiles));
  const tile own = locate_tile(plan, plan->rank, tiles.rows, tiles.columns, team.league_rank);
  GN_WITH_WORD_BYTES(plan->word_bytes, transpose_tile, &tiles, own, staged)
}

gn_status gn_transpose_on_host(const gn_transposition *of, gn_stream stream) {
  const gn_copy_plan *plan = &of->plan;
  const gn_copy_axis down = plan->axes[0], across = plan->axes[1];
  const gn_index word_bytes = plan->word_bytes,
                 columns = gn_index_min(across.extent, gn_index_min(READ_BYTES / word_bytes, MAX_COLUMNS));
  /* Past two dimensions, both sides' lines lie far apart, and fewer rows in a tile are a sixth quicker. Runs that end
   * within a cache line need their length more. */
  const bool is_aligned = ((gn_index)plan->to | across.to_stride) % LINE_BYTES == 0;
  gn_index written_bytes = plan->rank > 2 && is_aligned ? WRITTEN_BYTES / 2 : WRITTEN_BYTES;
  while (written_bytes * columns < LEAST_TILE_BYTES) written_bytes *= 2;
  const gn_index line_bytes = down.extent * word_bytes;
  const bool is_one_run = line_bytes < written_bytes && down.to_stride == word_bytes &&
                          across.to_stride == line_bytes && !of->columns_in_destination.period;
  const host_tiling tiles = {.of = of,
                             .rows = (int)(written_bytes / word_bytes),
                             .columns = (int)columns,
                             .pitch = is_one_run ? line_bytes : written_bytes + LINE_BYTES,
                             .is_one_run = is_one_run,
                             .bypasses_cache = gn_outgrows_cache(count_tiles(plan, 1, 1) * word_bytes)};
  return gn_transpose_tiles(gn_teams(count_tiles(plan, tiles.rows, tiles.columns), .team_size = 1,
                                     .scratch_bytes = (size_t)scratch_words(&tiles) * GN_WIDEST_WORD, .stream = stream),
                            tiles);
}
