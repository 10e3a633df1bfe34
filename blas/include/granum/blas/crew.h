/* A crew is whoever works on one matrix, from one thread to all the lanes of a team. Each member computes tiles of the
 * output in registers. */
#ifndef GRANUM_BLAS_CREW_H
#define GRANUM_BLAS_CREW_H

#include <granum/team.h>

typedef struct gn_crew {
  gn_team team;
  gn_scope scope;
  int rank, size;
  bool is_alone; /* there is no team to wait for */
  bool is_idle;  /* this member only keeps the others company at barriers */
  int tile_rows, tile_columns;
} gn_crew;

GN_INLINE void gn_crew_wait(gn_crew crew) {
  if (crew.is_alone) return;
  if (crew.scope == GN_LANES)
    gn_sync_lanes(crew.team, GN_LANES);
  else
    gn_team_barrier(crew.team);
}

GN_INLINE bool gn_leads(gn_crew crew) { return crew.rank == 0 && !crew.is_idle; }

/* Where a member starts, when `count` items are dealt out in turn. */
GN_INLINE int gn_first_dealt(gn_crew crew, int count) { return crew.is_idle ? count : crew.rank; }

/* A member's place when the crew stands in rows, for dealing out both dimensions of a matrix. */
typedef struct gn_seat {
  int row, column, rows, columns;
  bool is_taken;
} gn_seat;

GN_INLINE gn_seat gn_seat_of(gn_crew crew, gn_index wanted_columns) {
  const int columns = (int)gn_index_max(gn_index_min(crew.size, wanted_columns), 1), rows = crew.size / columns;
  return (gn_seat){(int)((unsigned)crew.rank / (unsigned)columns), (int)((unsigned)crew.rank % (unsigned)columns), rows,
                   columns, !crew.is_idle && crew.rank < rows * columns};
}

/* The rows, or the columns, of a tile. Members take turns, so that they read different banks of shared memory. */
typedef struct gn_lines {
  int first, step, count, end;
  bool may_overrun;
} gn_lines;

GN_INLINE gn_lines gn_adjacent_lines(int first, int count) { return (gn_lines){first, 1, count, first + count, false}; }

GN_INLINE bool gn_has_line(gn_lines lines, int k) {
  return !lines.may_overrun || lines.first + k * lines.step < lines.end;
}

/* Lines past the end repeat the first, which keeps branches out of the inner loops. */
GN_INLINE int gn_line_at(gn_lines lines, int k) { return lines.first + (gn_has_line(lines, k) ? k * lines.step : 0); }

#endif
