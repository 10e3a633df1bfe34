/* Changes of layout. A team reads a tile into scratch along the source's lines, and writes it out along the
 * destination's. */
#include <granum/kernel.h>
#include <string.h>
#include <unistd.h>

#include "runtime/memory.h"
#include "runtime/streams.h"
#include "views/copy_kernels.h"

/* A tile holds this many bytes of each source line, and of each destination line. */
enum { GPU_READ_BYTES = 256, GPU_WRITTEN_BYTES = 512, GPU_LEAST_SIDE = 16, GPU_WARP_SIDE = 32, GPU_TEAM_SIZE = 256 };
enum {
  CPU_READ_BYTES = 4096,
  CPU_WRITTEN_BYTES = 512,
  CPU_MAX_COLUMNS = 512,
  CPU_ROWS_AT_ONCE = 8,
  CPU_RUNS_AHEAD = 16,
  CPU_LINE_BYTES = 64
};

typedef struct tile {
  char *to;
  const char *from;
  int rows, columns; /* a row is a piece of a source line */
} tile;

GN_INLINE tile locate_tile(const gn_copy_plan *plan, int rank, int rows, int columns, gn_index number) {
  tile found = {plan->to, plan->from, 0, 0};
#pragma GCC unroll 9
  for (int a = 0; a < rank; a++) {
    const gn_copy_axis axis = plan->axes[a];
    const gn_index length = a == 0 ? rows : a == 1 ? columns : 1;
    const size_t count = (size_t)gn_divide_up(axis.extent, length);
    const gn_index at = length * (a == rank - 1 ? number : (gn_index)((size_t)number % count));
    number = (gn_index)((size_t)number / count);
    found.to += at * axis.to_stride;
    found.from += at * axis.from_stride;
    if (a == 0) found.rows = (int)gn_index_min(rows, axis.extent - at);
    if (a == 1) found.columns = (int)gn_index_min(columns, axis.extent - at);
  }
  return found;
}

/* Each thread has all of its loads in flight at once, which is why they are clamped to the tile and not skipped. */
static GN_TEAM_KERNEL(gn_transpose, team, value(gn_copy_plan, plan), fixed(int, rank), fixed(int, word_bytes),
                      fixed(int, rows), fixed(int, columns)) {
  const int pitch = columns + 1, steps = rows * columns / GPU_TEAM_SIZE;
  char *const staged =
      (char *)gn_team_scratch(team, gn_wide_word, gn_divide_up((gn_index)rows * pitch * word_bytes, GN_WIDEST_WORD));
  const tile own = locate_tile(&plan, rank, rows, columns, team.league_rank);

  const int read_column = team.team_rank % columns;
  const char *const from = own.from + (read_column < own.columns ? read_column : 0) * plan.axes[1].from_stride;
#pragma GCC unroll 32
  for (int step = 0; step < steps; step++) {
    const int row = team.team_rank / columns + step * (GPU_TEAM_SIZE / columns);
    gn_move_word(staged + (gn_index)(row * pitch + read_column) * word_bytes,
                 from + (row < own.rows ? row : 0) * plan.axes[0].from_stride, word_bytes);
  }
  gn_team_barrier(team);

  const int written_row = team.team_rank % rows;
  if (written_row >= own.rows) return;
  char *const to = own.to + written_row * plan.axes[0].to_stride;
#pragma GCC unroll 32
  for (int step = 0; step < steps; step++) {
    const int column = team.team_rank / rows + step * (GPU_TEAM_SIZE / rows);
    if (column < own.columns)
      gn_move_word(to + column * plan.axes[1].to_stride, staged + (gn_index)(written_row * pitch + column) * word_bytes,
                   word_bytes);
  }
}

typedef struct host_tiling {
  const gn_copy_plan *plan;
  int rows, columns;
  gn_index pitch; /* of the destination's lines in scratch */
  bool bypasses_cache;
} host_tiling;

/* Several source lines are read side by side, and the next ones are fetched meanwhile: a tile's runs are too short for
 * the processor to do that by itself. */
GN_INLINE void gather_rows(const host_tiling *tiles, const char *from, int rows, int columns, char *staged,
                           int word_bytes) {
  const gn_index down = tiles->plan->axes[0].from_stride, across = tiles->plan->axes[1].from_stride,
                 pitch = tiles->pitch;
  for (gn_index column = 0; column < columns; column++) {
    if (word_bytes >= 8 || column % (8 / word_bytes) == 0)
      __builtin_prefetch(
          from + (CPU_ROWS_AT_ONCE + column * word_bytes / 8 % CPU_ROWS_AT_ONCE) * down + column * across, 0, 2);
#pragma GCC unroll 8
    for (gn_index row = 0; row < rows; row++)
      gn_move_word(staged + column * pitch + row * word_bytes, from + row * down + column * across, word_bytes);
  }
}

/* Only whole cache lines bypass the cache. Waiting for the others would hold up all the stores behind them. */
GN_INLINE void fetch_ragged_ends(const char *run, gn_index bytes) {
  if ((uintptr_t)run % CPU_LINE_BYTES) __builtin_prefetch(run, 1, 2);
  if ((uintptr_t)(run + bytes) % CPU_LINE_BYTES) __builtin_prefetch(run + bytes, 1, 2);
}

GN_INLINE void transpose_tile(const host_tiling *tiles, tile own, char *staged, int word_bytes) {
  const gn_copy_axis down = tiles->plan->axes[0], across = tiles->plan->axes[1];
  gn_index row = 0;
  for (; row + CPU_ROWS_AT_ONCE <= own.rows; row += CPU_ROWS_AT_ONCE)
    gather_rows(tiles, own.from + row * down.from_stride, CPU_ROWS_AT_ONCE, own.columns, staged + row * word_bytes,
                word_bytes);
  for (; row < own.rows; row++)
    gather_rows(tiles, own.from + row * down.from_stride, 1, own.columns, staged + row * word_bytes, word_bytes);

  for (gn_index column = 0; column < own.columns; column++) {
    char *const to = own.to + column * across.to_stride;
    const char *const line = staged + column * tiles->pitch;
    if (tiles->bypasses_cache && down.to_stride == word_bytes)
      fetch_ragged_ends(to + CPU_RUNS_AHEAD * across.to_stride, (gn_index)own.rows * word_bytes);
    if (down.to_stride != word_bytes)
      for (row = 0; row < own.rows; row++) gn_move_word(to + row * down.to_stride, line + row * word_bytes, word_bytes);
    else if (tiles->bypasses_cache)
      gn_write_past_cache(to, line, (size_t)own.rows * (size_t)word_bytes);
    else
      memcpy(to, line, (size_t)own.rows * (size_t)word_bytes);
  }
  if (tiles->bypasses_cache) gn_memory_fence();
}

/* A CPU wants longer runs, and the word's size as a constant. */
static GN_TEAM_KERNEL(gn_transpose_on_host, team, host_only(), value(host_tiling, tiles)) {
  char *const staged = (char *)gn_team_scratch(team, gn_wide_word, tiles.columns * tiles.pitch / GN_WIDEST_WORD);
  const tile own = locate_tile(tiles.plan, tiles.plan->rank, tiles.rows, tiles.columns, team.league_rank);
  switch (tiles.plan->word_bytes) {
    case 1: transpose_tile(&tiles, own, staged, 1); break;
    case 2: transpose_tile(&tiles, own, staged, 2); break;
    case 4: transpose_tile(&tiles, own, staged, 4); break;
    case 8: transpose_tile(&tiles, own, staged, 8); break;
    default: transpose_tile(&tiles, own, staged, GN_WIDEST_WORD);
  }
}

static gn_index count_tiles(const gn_copy_plan *plan, int rows, int columns) {
  gn_index tiles = 1;
  for (int a = 0; a < plan->rank; a++)
    tiles *= gn_divide_up(plan->axes[a].extent, a == 0 ? rows : a == 1 ? columns : 1);
  return tiles;
}

/* A power of two that holds `bytes`, or less if much of the last tile would be empty. */
static int gpu_tile_side(gn_index extent, int bytes, int word_bytes) {
  int side = (int)gn_index_min(bytes / word_bytes, bytes / 4);
  while (side > GPU_LEAST_SIDE && side >= 2 * extent) side /= 2;
  if (side > GPU_WARP_SIDE && gn_divide_up(extent, side) * side - extent > extent / 8) side /= 2;
  return side;
}

static gn_status transpose_on_gpu(const gn_copy_plan *plan, gn_stream stream) {
  const int rows = gpu_tile_side(plan->axes[0].extent, GPU_WRITTEN_BYTES, plan->word_bytes);
  const int columns = gpu_tile_side(plan->axes[1].extent, GPU_READ_BYTES, plan->word_bytes);
  const size_t bytes = gn_align_up((size_t)rows * (size_t)(columns + 1) * (size_t)plan->word_bytes, GN_WIDEST_WORD);
  return gn_transpose(
      gn_teams(count_tiles(plan, rows, columns), .team_size = GPU_TEAM_SIZE, .scratch_bytes = bytes, .stream = stream),
      *plan, plan->rank, plan->word_bytes, rows, columns);
}

static gn_status transpose_on_host(const gn_copy_plan *plan, gn_stream stream) {
  const int word_bytes = plan->word_bytes;
  /* Past two dimensions, both sides' lines lie far apart, and fewer rows in a tile are a sixth quicker. Runs that end
   * within a cache line need their length more. */
  const bool is_aligned = ((gn_index)plan->to | plan->axes[1].to_stride) % CPU_LINE_BYTES == 0;
  const int written_bytes = plan->rank > 2 && is_aligned ? CPU_WRITTEN_BYTES / 2 : CPU_WRITTEN_BYTES;
  const host_tiling tiles = {
      .plan = plan,
      .rows = written_bytes / word_bytes,
      .columns = (int)gn_index_min(CPU_READ_BYTES / word_bytes, CPU_MAX_COLUMNS),
      .pitch = written_bytes + CPU_LINE_BYTES,
      .bypasses_cache = count_tiles(plan, 1, 1) * word_bytes > sysconf(_SC_LEVEL3_CACHE_SIZE) / 4};
  return gn_transpose_on_host(gn_teams(count_tiles(plan, tiles.rows, tiles.columns), .team_size = 1,
                                       .scratch_bytes = (size_t)(tiles.columns * tiles.pitch), .stream = stream),
                              tiles);
}

gn_status gn_transpose_words(const gn_copy_plan *plan, gn_stream stream) {
  return stream->gpu ? transpose_on_gpu(plan, stream) : transpose_on_host(plan, stream);
}
