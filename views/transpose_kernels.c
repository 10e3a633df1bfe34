/* Changes of layout. A team reads a square tile into scratch along the source's lines, and writes it out along the
 * destination's. */
#include <granum/kernel.h>
#include <string.h>

#include "runtime/streams.h"
#include "runtime/tune.h"
#include "views/copy_kernels.h"

enum { GPU_TEAM_SIZE = 256, GPU_EDGE = 64, CPU_LINE_BYTES = 1024, CPU_MAX_EDGE = 256, CPU_PADDING_BYTES = 64 };

typedef struct tile {
  char *to;
  const char *from;
  int rows, columns; /* a row is a piece of a source line */
} tile;

GN_INLINE tile locate_tile(const gn_copy_plan *plan, int rank, int edge, gn_index number) {
  tile found = {plan->to, plan->from, 0, 0};
#pragma GCC unroll 9
  for (int a = 0; a < rank; a++) {
    const gn_copy_axis axis = plan->axes[a];
    const gn_index length = a < 2 ? edge : 1;
    const size_t count = (size_t)gn_divide_up(axis.extent, length);
    const gn_index at = length * (a == rank - 1 ? number : (gn_index)((size_t)number % count));
    number = (gn_index)((size_t)number / count);
    found.to += at * axis.to_stride;
    found.from += at * axis.from_stride;
    if (a == 0) found.rows = (int)gn_index_min(edge, axis.extent - at);
    if (a == 1) found.columns = (int)gn_index_min(edge, axis.extent - at);
  }
  return found;
}

/* Each thread has all of its loads in flight at once, which is why they are clamped to the tile and not skipped. */
static GN_TEAM_KERNEL(gn_transpose, team, value(gn_copy_plan, plan), fixed(int, rank), fixed(int, word_bytes), fixed(int, edge)) {
  const int pitch = edge + 1, lines_at_once = GPU_TEAM_SIZE / edge;
  const int along = team.team_rank % edge, first_line = team.team_rank / edge;
  char *const staged = (char *)gn_team_scratch(team, gn_wide_word, gn_divide_up(edge * pitch * word_bytes, GN_WIDEST_WORD));
  const tile own = locate_tile(&plan, rank, edge, team.league_rank);

  const char *const from = own.from + (along < own.columns ? along : 0) * plan.axes[1].from_stride;
#pragma GCC unroll 16
  for (int step = 0; step < edge / lines_at_once; step++) {
    const int row = first_line + step * lines_at_once;
    gn_move_word(staged + (row * pitch + along) * word_bytes, from + (row < own.rows ? row : 0) * plan.axes[0].from_stride, word_bytes);
  }
  gn_team_barrier(team);
  if (along >= own.rows) return;

  char *const to = own.to + along * plan.axes[0].to_stride;
#pragma GCC unroll 16
  for (int step = 0; step < edge / lines_at_once; step++) {
    const int column = first_line + step * lines_at_once;
    if (column < own.columns) gn_move_word(to + column * plan.axes[1].to_stride, staged + (along * pitch + column) * word_bytes, word_bytes);
  }
}

GN_INLINE void transpose_tile(const gn_copy_plan *plan, tile own, char *staged, gn_index pitch, int word_bytes) {
  const gn_copy_axis down = plan->axes[0], across = plan->axes[1];
  for (gn_index row = 0; row < own.rows; row++) {
    const char *const from = own.from + row * down.from_stride;
    if (across.from_stride == word_bytes)
      memcpy(staged + row * pitch, from, (size_t)own.columns * (size_t)word_bytes);
    else
      for (gn_index column = 0; column < own.columns; column++)
        gn_move_word(staged + row * pitch + column * word_bytes, from + column * across.from_stride, word_bytes);
  }
  for (gn_index column = 0; column < own.columns; column++) {
    char *const to = own.to + column * across.to_stride;
#pragma GCC unroll 8
    for (gn_index row = 0; row < own.rows; row++) gn_move_word(to + row * down.to_stride, staged + row * pitch + column * word_bytes, word_bytes);
  }
}

/* A CPU wants long runs for its prefetcher, and the word's size as a constant. */
static GN_TEAM_KERNEL(gn_transpose_on_host, team, host_only(), value(const gn_copy_plan *, plan), value(int, edge), value(gn_index, pitch)) {
  char *const staged = (char *)gn_team_scratch(team, gn_wide_word, edge * pitch / GN_WIDEST_WORD);
  const tile own = locate_tile(plan, plan->rank, edge, team.league_rank);
  switch (plan->word_bytes) {
    case 1: transpose_tile(plan, own, staged, pitch, 1); break;
    case 2: transpose_tile(plan, own, staged, pitch, 2); break;
    case 4: transpose_tile(plan, own, staged, pitch, 4); break;
    case 8: transpose_tile(plan, own, staged, pitch, 8); break;
    default: transpose_tile(plan, own, staged, pitch, GN_WIDEST_WORD);
  }
}

static gn_index count_tiles(const gn_copy_plan *plan, int edge) {
  gn_index tiles = 1;
  for (int a = 0; a < plan->rank; a++) tiles *= gn_divide_up(plan->axes[a].extent, a < 2 ? edge : 1);
  return tiles;
}

gn_status gn_transpose_words(const gn_copy_plan *plan, gn_stream stream) {
  const int word_bytes = plan->word_bytes;
  if (stream->gpu) {
    const bool is_narrow = gn_index_min(plan->axes[0].extent, plan->axes[1].extent) <= GPU_EDGE / 2;
    const int edge = gn_tune("EDGE", word_bytes == GN_WIDEST_WORD || is_narrow ? GPU_EDGE / 2 : GPU_EDGE);
    const size_t bytes = gn_align_up((size_t)edge * (size_t)(edge + 1) * (size_t)word_bytes, GN_WIDEST_WORD);
    return gn_transpose(gn_teams(count_tiles(plan, edge), .team_size = GPU_TEAM_SIZE, .scratch_bytes = bytes, .stream = stream), *plan,
                        plan->rank, word_bytes, edge);
  }
  const int edge = gn_tune("CEDGE", (int)gn_index_min(CPU_LINE_BYTES / word_bytes, CPU_MAX_EDGE));
  const gn_index pitch = (gn_index)edge * word_bytes + CPU_PADDING_BYTES;
  return gn_transpose_on_host(gn_teams(count_tiles(plan, edge), .team_size = 1, .scratch_bytes = (size_t)(edge * pitch), .stream = stream),
                              plan, edge, pitch);
}
