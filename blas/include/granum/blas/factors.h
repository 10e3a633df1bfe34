/* LU and Cholesky factors, and solves with them; see algorithms.h. Both factorisations go by panels as wide as a tile
 * is high. Where numbers have lanes, the pivots' matrix has a column for each lane that is in use. */

/* LAPACK's status: the first diagonal element, from 1, that is zero, or with `must_be_positive` not above zero. A NaN
 * is not zero. */
GN_INLINE gn_real gn_find_bad_diagonal(gn_matrix a, bool must_be_positive) {
  const gn_real zero = gn_splat(0);
  gn_real found = zero;
  for (int k = (int)gn_index_min(a.rows, a.columns); k > 0; k--) {
    const gn_number x = gn_get(a, k - 1, k - 1);
    const gn_real here = gn_splat((gn_scalar)k);
    found = must_be_positive
                ? gn_if_greater(gn_real_part(x), zero, found, here)
                : gn_if_greater(gn_magnitude(x), zero, found, gn_if_greater(here, gn_magnitude(x), here, found));
  }
  return found;
}

GN_INLINE int *gn_pivot_at(gn_matrix pivots, int k, int lane) { return (int *)gn_address_of(pivots, k, lane); }

/* Of the columns that this member is dealt. */
GN_INLINE void gn_swap_rows(gn_crew crew, gn_matrix a, int one, int other, int lane) {
  const int n = (int)a.columns;
  for (int j = gn_first_dealt(crew, n); j < n; j += crew.size)
    for (int part = 0; part <= GN_BLAS_IS_COMPLEX; part++) {
      gn_scalar *const x = (gn_scalar *)gn_address_of(a, one, j) + (part * gn_lanes + lane);
      gn_scalar *const y = (gn_scalar *)gn_address_of(a, other, j) + (part * gn_lanes + lane);
      const gn_scalar held = *x;
      *x = *y;
      *y = held;
    }
}

GN_INLINE gn_real gn_if_row_is(gn_real row, int wanted, gn_real then, gn_real otherwise) {
  return gn_if_greater(gn_splat((gn_scalar)0.5), gn_absolute(row - (gn_scalar)wanted), then, otherwise);
}

/* Swaps row k with another, from `first` on, in every lane at once. That beats going lane by lane if the rows are few.
 */
GN_INLINE void gn_swap_in_all_lanes(gn_matrix a, int k, gn_real other, int first) {
  for (int i = first; i < a.rows; i++)
    for (int j = 0; j < a.columns; j++)
      for (int part = 0; part <= GN_BLAS_IS_COMPLEX; part++) {
        gn_real *const x = (gn_real *)gn_address_of(a, k, j) + part;
        gn_real *const y = (gn_real *)gn_address_of(a, i, j) + part;
        const gn_real upper = *x, lower = *y;
        *x = gn_if_row_is(other, i, lower, upper);
        *y = gn_if_row_is(other, i, upper, lower);
      }
}

/* Brings the largest element at or below the diagonal onto it. Every member finds it for itself. */
GN_INLINE void gn_pivot(gn_crew crew, gn_matrix a, gn_matrix pivots, int k) {
  gn_real largest = gn_magnitude(gn_get(a, k, k)), offset = gn_splat(0), distance = offset;
  for (int i = k + 1; i < (int)a.rows; i++) {
    const gn_real magnitude = gn_magnitude(gn_get(a, i, k));
    distance += 1;
    offset = gn_if_greater(magnitude, largest, distance, offset);
    largest = gn_if_greater(magnitude, largest, magnitude, largest);
  }
  gn_crew_wait(crew);
  int rows[gn_lanes];
  for (int lane = 0; lane < gn_lanes; lane++) rows[lane] = k + 1 + (int)gn_in_lane(offset, lane);
  if (gn_leads(crew))
    for (int lane = 0; lane < gn_lanes && lane < pivots.columns; lane++) *gn_pivot_at(pivots, k, lane) = rows[lane];
  if (gn_in_any_lane(offset) && a.rows - k < gn_lanes)
    gn_swap_in_all_lanes(a, k, offset + (gn_scalar)k, k + 1);
  else if (gn_in_any_lane(offset))
    for (int lane = 0; lane < gn_lanes; lane++) gn_swap_rows(crew, a, k, rows[lane] - 1, lane);
  gn_crew_wait(crew);
}

/* Division by a pivot, as two products, because the reciprocal of a tiny one would overflow. A zero pivot has only
 * zeros below it, and they stay. */
typedef struct {
  gn_real scale;
  gn_number reciprocal;
} gn_divisor;
#define GN_TINY_PIVOT ((gn_scalar)0x1p-60)

GN_INLINE gn_divisor gn_divisor_of(gn_number pivot) {
  const gn_real one = gn_splat(1), zero = gn_splat(0), tiny = gn_splat(GN_TINY_PIVOT), magnitude = gn_magnitude(pivot);
  const gn_real scale = gn_if_greater(tiny, magnitude, gn_splat((gn_scalar)0x1p60), one);
  const gn_number stand_in = gn_number_of(gn_if_greater(magnitude, zero, zero, one), zero);
  return (gn_divisor){scale, gn_reciprocal(gn_plus(gn_scaled(pivot, scale), stand_in))};
}

GN_INLINE gn_number gn_divided(gn_number x, gn_divisor by) { return gn_times(gn_scaled(x, by.scale), by.reciprocal); }

/* Eliminates column k from the `width` columns after it. */
GN_INLINE void gn_eliminate(gn_crew crew, gn_matrix a, int k, int width) {
  const int m = (int)a.rows;
  const gn_divisor pivot = gn_divisor_of(gn_get(a, k, k));
  gn_number above[GN_TILE_ROOM];
  GN_IN_TILE(s, GN_MAX_TILE) above[s] = s < width ? gn_negated(gn_get(a, k, k + 1 + s)) : gn_constant(0);
  for (int i = k + 1 + gn_first_dealt(crew, m); i < m; i += crew.size) {
    const gn_number multiplier = gn_divided(gn_get(a, i, k), pivot);
    gn_put(a, i, k, multiplier);
    GN_IN_TILE(s, width) gn_put(a, i, k + 1 + s, gn_plus_product(gn_get(a, i, k + 1 + s), multiplier, above[s]));
  }
  gn_crew_wait(crew);
}

/* Crout's order: the panel of L, and then the rows of U beside it, take in all that went before. */
GN_OUTLINED void gn_factor_lu_panel(gn_crew any_crew, gn_matrix a, gn_matrix pivots, int first, int count) {
  const gn_crew crew = gn_known_crew(any_crew);
  const int end = first + count;
  gn_crew by_rows = crew;
  by_rows.tile_rows = crew.tile_columns;
  by_rows.tile_columns = crew.tile_rows;
  if (first > 0) {
    gn_multiply_tiles(by_rows,
                      (gn_general){gn_constant(-1), gn_constant(1), gn_submatrix(a, first, 0, a.rows - first, first),
                                   gn_submatrix(a, 0, first, first, count),
                                   gn_submatrix(a, first, first, a.rows - first, count), true});
    gn_crew_wait(crew);
  }
  GN_PRAGMA(GCC unroll 1)
  for (int k = first; k < end; k++) {
    gn_pivot(crew, a, pivots, k);
    gn_eliminate(crew, a, k, end - 1 - k);
  }
  gn_solve_rows(crew, (gn_triangular){gn_constant(1), a, gn_submatrix(a, 0, end, end, a.columns - end), true}, first,
                count);
  gn_crew_wait(crew);
}

GN_INLINE gn_real gn_factor_lu(gn_crew crew, gn_task task) {
  const gn_matrix a = task.of[GN_C];
  const int steps = (int)gn_index_min(a.rows, a.columns);
  GN_IN_BLOCKS(crew.tile_rows, steps, gn_factor_lu_panel(crew, a, task.of[GN_PIVOTS], first, count));
  return gn_find_bad_diagonal(a, false);
}

/* The row that step k swapped with, from 0. A pivot that is no row cannot have come from a factorisation: it gives -1,
 * and makes the answer NaN. */
GN_INLINE int gn_swapped_row(gn_matrix pivots, int k, int lane) {
  const int pivot = *gn_pivot_at(pivots, k, lane < pivots.columns ? lane : (int)pivots.columns - 1);
  return pivot >= 1 && pivot <= pivots.rows ? pivot - 1 : -1;
}

GN_INLINE gn_real gn_swapped_rows(gn_matrix pivots, int k) {
  gn_real rows = gn_splat(0);
  for (int lane = 0; lane < gn_lanes; lane++) ((gn_scalar *)&rows)[lane] = (gn_scalar)gn_swapped_row(pivots, k, lane);
  return rows;
}

GN_INLINE void gn_permute(gn_crew crew, gn_matrix c, gn_matrix pivots, bool undoes) {
  const int m = (int)c.rows, n = (int)c.columns;
  for (int step = 0; step < m; step++) {
    const int k = undoes ? m - 1 - step : step;
    if (m < gn_lanes) {
      const gn_real others = gn_swapped_rows(pivots, k);
      if (!gn_in_any_lane(gn_if_row_is(others, -1, gn_splat(1), gn_splat(0)))) {
        gn_swap_in_all_lanes(c, k, others, 0);
        continue;
      }
    }
    for (int lane = 0; lane < gn_lanes; lane++) {
      const int other = gn_swapped_row(pivots, k, lane);
      if (other >= 0)
        gn_swap_rows(crew, c, k, other, lane);
      else
        for (int j = gn_first_dealt(crew, n); j < n; j += crew.size) ((gn_scalar *)gn_address_of(c, k, j))[lane] = NAN;
    }
  }
}

/* The permuted identity, from its `first_column` on. Only each column's one is followed through the swaps; the top of
 * the column holds its row meanwhile. */
GN_INLINE void gn_write_permutation(gn_crew crew, gn_matrix c, gn_matrix pivots, int first_column) {
  const int m = (int)c.rows, n = (int)c.columns;
  const gn_real zero = gn_splat(0), half = gn_splat((gn_scalar)0.5);
  gn_real blank = zero;
  for (int j = gn_first_dealt(crew, n); j < n; j += crew.size)
    *(gn_real *)gn_address_of(c, 0, j) = gn_splat((gn_scalar)(first_column + j));
  GN_FOUR_AT_ONCE
  for (int k = 0; k < m; k++) {
    const gn_real other = gn_swapped_rows(pivots, k);
    blank = gn_if_greater(zero, other, gn_splat(NAN), blank);
    GN_PRAGMA(GCC unroll 1)
    for (int j = gn_first_dealt(crew, n); j < n; j += crew.size) {
      gn_real *const row = (gn_real *)gn_address_of(c, 0, j);
      *row = gn_if_row_is(*row, k, other, gn_if_greater(half, gn_absolute(*row - other), gn_splat((gn_scalar)k), *row));
    }
  }
  for (int j = gn_first_dealt(crew, n); j < n; j += crew.size) {
    const gn_real row = *(gn_real *)gn_address_of(c, 0, j);
    for (int i = 0; i < m; i++) gn_put(c, i, j, gn_number_of(gn_if_row_is(row, i, blank + 1, blank), zero));
  }
}

GN_INLINE void gn_substitute_both(gn_crew crew, gn_task task) {
  const gn_matrix a = task.of[GN_A], c = task.of[GN_C];
  gn_substitute(crew, gn_as_lower(gn_constant(1), a, c, false, !task.is_transposed));
  gn_substitute(crew, gn_as_lower(gn_constant(1), a, c, true, task.is_transposed));
}

GN_INLINE void gn_solve_lu(gn_crew crew, gn_task task) {
  if (!task.is_transposed) gn_permute(crew, task.of[GN_C], task.of[GN_PIVOTS], false);
  gn_substitute_both(crew, task);
  if (task.is_transposed) gn_permute(crew, task.of[GN_C], task.of[GN_PIVOTS], true);
}

GN_INLINE gn_real gn_invert_lu(gn_crew crew, gn_task task) {
  gn_write_permutation(crew, task.of[GN_C], task.of[GN_PIVOTS], task.first_column);
  gn_substitute_both(crew, task);
  return gn_find_bad_diagonal(task.of[GN_A], false);
}

/* One tile on the diagonal. An element that is not positive stays there, for the status to find. */
GN_INLINE void gn_factor_cholesky_tile(gn_matrix a, gn_lines lines) {
  const gn_real zero = gn_splat(0), one = gn_splat(1);
  gn_registers tile;
  gn_accumulate(&tile, a, lines, gn_adjoint(a), lines, lines.first);
  GN_IN_TILE(s, lines.count) {
    gn_real reciprocal = one;
    GN_IN_TILE(r, lines.count) {
      if (r < s) continue;
      gn_number x = gn_plus(gn_get(a, lines.first + r, lines.first + s), gn_negated(tile.at[r][s]));
      GN_IN_TILE(k, s) x = gn_plus_product(x, gn_negated(tile.at[r][k]), gn_conjugate(tile.at[s][k]));
      if (r == s) {
        const gn_real square = gn_real_part(x), root = gn_root(gn_if_greater(square, zero, square, one));
        reciprocal = 1 / root;
        tile.at[r][s] = gn_number_of(gn_if_greater(square, zero, root, square), zero);
      } else {
        tile.at[r][s] = gn_scaled(x, reciprocal);
      }
      gn_put(a, lines.first + r, lines.first + s, tile.at[r][s]);
    }
  }
}

/* The rows below a diagonal tile are the columns of a triangular solve. */
GN_OUTLINED void gn_factor_cholesky_panel(gn_crew any_crew, gn_matrix a, int first, int count) {
  const gn_crew crew = gn_known_crew(any_crew);
  const int end = first + count;
  gn_lines lines = gn_adjacent_lines(first, count);
  if (gn_leads(crew)) {
    GN_WITH_CONSTANT(lines.count, gn_factor_cholesky_tile(a, lines));
  }
  gn_crew_wait(crew);
  if (end == a.rows) return;
  gn_solve_rows(crew,
                (gn_triangular){gn_constant(1), gn_conjugated(a),
                                gn_transposed(gn_submatrix(a, end, 0, a.rows - end, end)), false},
                first, count);
  gn_crew_wait(crew);
}

GN_INLINE gn_real gn_factor_cholesky(gn_crew crew, gn_task task) {
  const gn_matrix a = task.of[GN_C];
  const int n = (int)a.rows;
  GN_IN_BLOCKS(crew.tile_rows, n, gn_factor_cholesky_panel(crew, a, first, count));
  return gn_find_bad_diagonal(a, true);
}

GN_INLINE void gn_solve_cholesky(gn_crew crew, gn_task task) {
  const gn_matrix a = task.of[GN_A], c = task.of[GN_C];
  gn_substitute(crew, gn_as_lower(gn_constant(1), a, c, false, false));
  gn_substitute(crew, gn_as_lower(gn_constant(1), gn_adjoint(a), c, true, false));
}
