/* LU factors of small matrices on a GPU. The rows stay in the registers of a crew within one warp, and only note where
 * the swaps would have put them. Every lane of the warp takes part in each shuffle. */
#ifndef BLAS_KERNELS_LU_IN_REGISTERS_H
#define BLAS_KERNELS_LU_IN_REGISTERS_H

#include "blas/perform.h"

enum { MAX_HELD_COLUMNS = 32, POSITION_BITS = 8, LANE_BITS = 5, PLACE_BITS = POSITION_BITS + LANE_BITS };

#define CREW_SIZE ((unsigned)gn_fixed_crew_size)
#define FOR_HELD_ROWS(r) \
  GN_UNROLLED            \
  for (int r = 0; r < (gn_fixed_rows + gn_fixed_crew_size - 1) / gn_fixed_crew_size; r++)
#define FOR_COLUMNS(j) \
  GN_UNROLLED          \
  for (int j = 0; j < gn_fixed_columns; j++)
#define SHUFFLE(variable, lane) \
  gn_shuffle(gn_segment_of(gn_one_warp()), &(variable), &(variable), sizeof(variable), lane)

typedef struct held_rows {
  gn_number at[GN_TILE_ROOM][MAX_HELD_COLUMNS];
  int position[GN_TILE_ROOM]; /* negative if there is no such row */
} held_rows;

GN_INLINE unsigned largest_in_crew(const unsigned *held) {
  unsigned largest = 0;
  FOR_HELD_ROWS(r) largest = held[r] > largest ? held[r] : largest;
  GN_UNROLLED
  for (unsigned distance = 1; distance < CREW_SIZE; distance *= 2) {
    unsigned other = largest;
    SHUFFLE(other, gn_warp_lane() ^ (int)distance);
    largest = other > largest ? other : largest;
  }
  return largest;
}

/* The pivot's position, above its lane in the crew. Magnitudes compare as their bits do, a word at a time. A double's
 * last bits make way for the place, and as in LAPACK the first of equals wins. */
GN_INLINE unsigned find_pivot(gn_crew crew, const held_rows *rows, int k) {
  const unsigned place_mask = (1 << PLACE_BITS) - 1;
  unsigned high[GN_TILE_ROOM], low[GN_TILE_ROOM];
  FOR_HELD_ROWS(r) {
    const gn_real magnitude = gn_magnitude(rows->at[r][k]);
    unsigned long bits = 0;
    gn_copy_bytes(&bits, &magnitude, sizeof magnitude);
    bits = GN_BLAS_IS_DOUBLE ? bits + place_mask : bits << 32; /* rounding up keeps the tiniest above zero */
    high[r] = rows->position[r] >= k ? (unsigned)(bits >> 32) : 0;
    low[r] = ((unsigned)bits | place_mask) - ((unsigned)rows->position[r] << LANE_BITS | (unsigned)crew.rank);
  }
  const unsigned highest = largest_in_crew(high);
  FOR_HELD_ROWS(r) low[r] = high[r] == highest && rows->position[r] >= k ? low[r] : 0;
  return ~largest_in_crew(low) & place_mask;
}

GN_INLINE gn_number share_pivot_row(const held_rows *rows, const bool *is_pivot, int lane, int column) {
  gn_number x = rows->at[0][column];
  FOR_HELD_ROWS(r)
    if (r > 0 && is_pivot[r]) x = rows->at[r][column];
  if (CREW_SIZE > 1) SHUFFLE(x, lane);
  return x;
}

/* Returns the pivot's old position. Finished rows take a multiplier of zero, which is cheaper than skipping them. */
GN_INLINE int eliminate_column(gn_crew crew, held_rows *rows, int k, bool *is_singular) {
  const unsigned pivot = find_pivot(crew, rows, k);
  const int from = (int)(pivot >> LANE_BITS), lane = gn_warp_lane() - crew.rank + (int)(pivot % (1 << LANE_BITS));
  bool is_pivot[GN_TILE_ROOM];
  FOR_HELD_ROWS(r) is_pivot[r] = rows->position[r] == from;
  const gn_number diagonal = share_pivot_row(rows, is_pivot, lane, k);
  const gn_divisor divisor = gn_divisor_of(diagonal);
  *is_singular = gn_magnitude(diagonal) == 0;

  gn_number multipliers[GN_TILE_ROOM];
  FOR_HELD_ROWS(r) {
    rows->position[r] = is_pivot[r] ? k : rows->position[r] == k ? from : rows->position[r];
    multipliers[r] = rows->position[r] > k ? gn_divided(rows->at[r][k], divisor) : gn_constant(0);
    if (rows->position[r] > k) rows->at[r][k] = multipliers[r];
  }
  FOR_COLUMNS(j) {
    if (j <= k) continue;
    const gn_number above = gn_negated(share_pivot_row(rows, is_pivot, lane, j));
    FOR_HELD_ROWS(r) rows->at[r][j] = gn_plus_product(rows->at[r][j], multipliers[r], above);
  }
  return from;
}

/* An idle crew works on the same matrix as another, and stores nothing. */
GN_INLINE gn_real factor_lu_in_registers(gn_crew crew, gn_task task) {
  const gn_matrix a = task.of[GN_C];
  const int m = gn_fixed_rows, steps = m < gn_fixed_columns ? m : gn_fixed_columns;
  held_rows rows;
  FOR_HELD_ROWS(r) {
    const int row = crew.rank + r * gn_fixed_crew_size;
    const bool is_there = (r + 1) * gn_fixed_crew_size <= m || row < m;
    rows.position[r] = is_there ? row : -1;
    FOR_COLUMNS(j) rows.at[r][j] = gn_get(a, is_there ? row : 0, j);
  }
  gn_crew_wait(crew);

  unsigned singular_steps = 0;
  int swaps[GN_TILE_ROOM] = {0}; /* dealt out like the rows */
  GN_UNROLLED
  for (int k = 0; k < steps; k++) {
    bool is_singular;
    const int from = eliminate_column(crew, &rows, k, &is_singular);
    if (is_singular) singular_steps |= 1U << k;
    if (crew.rank == k % gn_fixed_crew_size) swaps[k / gn_fixed_crew_size] = from;
  }

  FOR_HELD_ROWS(r) {
    const int step = crew.rank + r * gn_fixed_crew_size;
    if (step < steps && !crew.is_idle) *gn_pivot_at(task.of[GN_PIVOTS], step, 0) = swaps[r] + 1;
    if (rows.position[r] < 0 || crew.is_idle) continue;
    FOR_COLUMNS(j) gn_put(a, rows.position[r], j, rows.at[r][j]);
  }
  return (gn_real)(singular_steps ? __builtin_ctz(singular_steps) + 1 : 0);
}

#endif
