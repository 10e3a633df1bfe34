/* LU factors of small matrices on a GPU. The rows stay in the registers of a crew within one warp, and only note where
 * the swaps would have put them. Every lane of the warp takes part in each shuffle. */
#ifndef BLAS_KERNELS_LU_IN_REGISTERS_H
#define BLAS_KERNELS_LU_IN_REGISTERS_H

#include "blas/perform.h"

enum { MAX_HELD_COLUMNS = 32, SLOT_BITS = 3, LANE_BITS = 6 };

typedef struct held_rows {
  gn_number at[GN_MAX_TILE][MAX_HELD_COLUMNS];
  int position[GN_MAX_TILE]; /* negative if there is no such row */
  int count;
} held_rows;

#define SHUFFLE(variable, lane) gn_shuffle(gn_segment_of(gn_one_warp()), &(variable), &(variable), sizeof(variable), lane)

/* The pivot's position, slot and lane, from the high bits down. As in LAPACK, the first of equals wins. */
GN_INLINE int find_pivot(gn_crew crew, const held_rows *rows, int k) {
  gn_real magnitudes[GN_MAX_TILE], largest = -1;
  GN_IN_TILE(r, rows->count) {
    magnitudes[r] = rows->position[r] >= k ? gn_magnitude(rows->at[r][k]) : -1;
    largest = gn_if_greater(magnitudes[r], largest, magnitudes[r], largest);
  }
#pragma GCC unroll 6
  for (int distance = 1; distance < crew.size; distance *= 2) {
    gn_real other = largest;
    SHUFFLE(other, gn_warp_lane() ^ distance);
    largest = gn_if_greater(other, largest, other, largest);
  }
  /* A NaN is not less, so some row always qualifies. */
  int first = INT32_MAX;
  GN_IN_TILE(r, rows->count) {
    const int key = (rows->position[r] << SLOT_BITS | r) << LANE_BITS | gn_warp_lane();
    if (!(magnitudes[r] < largest) && rows->position[r] >= k && key < first) first = key;
  }
#pragma GCC unroll 6
  for (int distance = 1; distance < crew.size; distance *= 2) {
    int other = first;
    SHUFFLE(other, gn_warp_lane() ^ distance);
    first = other < first ? other : first;
  }
  return first;
}

GN_INLINE gn_number share_pivot_row(const held_rows *rows, int pivot, int column) {
  gn_number x = rows->at[0][column];
  GN_IN_TILE(r, rows->count) if (r > 0 && r == (pivot >> LANE_BITS) % (1 << SLOT_BITS)) x = rows->at[r][column];
  SHUFFLE(x, pivot % (1 << LANE_BITS));
  return x;
}

/* An idle crew works on zeros. */
GN_INLINE gn_real factor_lu_in_registers(gn_crew crew, gn_task task) {
  const gn_matrix a = task.of[GN_C];
  const int m = (int)a.rows, n = (int)a.columns;
  held_rows rows;
  rows.count = (m + crew.size - 1) / crew.size;
  GN_IN_TILE(r, rows.count) {
    const int row = crew.rank + r * crew.size;
    const bool is_there = (r + 1) * crew.size <= m || row < m;
    rows.position[r] = is_there ? row : -1;
#pragma GCC unroll 32
    for (int j = 0; j < n; j++) rows.at[r][j] = is_there && !crew.is_idle ? gn_get(a, row, j) : gn_constant(0);
  }

  int status = 0, own_pivot = 0;
  const int steps = m < n ? m : n;
#pragma GCC unroll 32
  for (int k = 0; k < steps; k++) {
    const int pivot = find_pivot(crew, &rows, k), from = pivot >> (SLOT_BITS + LANE_BITS);
    const gn_number diagonal = share_pivot_row(&rows, pivot, k);
    const gn_divisor divisor = gn_divisor_of(diagonal);
    if (status == 0 && gn_magnitude(diagonal) == 0) status = k + 1;
    if (crew.rank == k % crew.size) own_pivot = from + 1;
    const bool ends_turn = k % crew.size == crew.size - 1 || k == steps - 1;
    if (ends_turn && crew.rank <= k % crew.size && !crew.is_idle) *gn_pivot_at(task.of[GN_PIVOTS], k - k % crew.size + crew.rank, 0) = own_pivot;

    GN_IN_TILE(r, rows.count) {
      rows.position[r] = rows.position[r] == from ? k : rows.position[r] == k ? from : rows.position[r];
      if (rows.position[r] > k) rows.at[r][k] = gn_divided(rows.at[r][k], divisor);
    }
#pragma GCC unroll 32
    for (int j = 0; j < n; j++) {
      if (j <= k) continue;
      const gn_number above = gn_negated(share_pivot_row(&rows, pivot, j));
      GN_IN_TILE(r, rows.count) if (rows.position[r] > k) rows.at[r][j] = gn_plus_product(rows.at[r][j], rows.at[r][k], above);
    }
  }

  gn_group_sync(gn_one_warp());
  GN_IN_TILE(r, rows.count) {
#pragma GCC unroll 32
    for (int j = 0; j < n; j++)
      if (rows.position[r] >= 0 && !crew.is_idle) gn_put(a, rows.position[r], j, rows.at[r][j]);
  }
  return (gn_real)status;
}

#endif
