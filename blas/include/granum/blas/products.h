/* General and triangular products, and triangular solves; see algorithms.h. None of them waits for the crew: a member
 * reads only what it wrote itself. */

typedef struct {
  gn_number at[GN_TILE_ROOM][GN_TILE_ROOM];
} gn_registers;

GN_INLINE void gn_add_term(gn_registers *sums, gn_matrix a, gn_lines rows, gn_matrix b, gn_lines columns, int k) {
  gn_number right[GN_TILE_ROOM];
  GN_IN_TILE(s, columns.count) right[s] = gn_get(b, k, gn_line_at(columns, s));
  GN_IN_TILE(r, rows.count) {
    const gn_number left = gn_get(a, gn_line_at(rows, r), k);
    GN_IN_TILE(s, columns.count) sums->at[r][s] = gn_plus_product(sums->at[r][s], left, right[s]);
  }
}

/* Some rows of a times some columns of b, over the first `depth` terms. */
GN_INLINE void gn_accumulate(gn_registers *sums, gn_matrix a, gn_lines rows, gn_matrix b, gn_lines columns, int depth) {
  GN_IN_TILE(r, GN_MAX_TILE)
    GN_IN_TILE(s, GN_MAX_TILE) sums->at[r][s] = gn_constant(0);
  if (GN_KNOWN_DEPTH) {
    GN_UNROLLED
    for (int k = 0; k < GN_KNOWN_DEPTH; k++) gn_add_term(sums, a, rows, b, columns, k);
  } else {
    GN_FOUR_AT_ONCE
    for (int k = 0; k < depth; k++) gn_add_term(sums, a, rows, b, columns, k);
  }
}

GN_INLINE void gn_store_tile(const gn_registers *tile, gn_matrix c, gn_lines rows, gn_lines columns) {
  GN_IN_TILE(r, rows.count)
    GN_IN_TILE(s, columns.count) {
      if (gn_has_line(rows, r) && gn_has_line(columns, s))
        gn_put(c, gn_line_at(rows, r), gn_line_at(columns, s), tile->at[r][s]);
    }
}

typedef struct {
  gn_number alpha, beta;
  gn_matrix a, b, c;
  bool reads_c;
} gn_general;

GN_INLINE void gn_multiply_tile(const gn_general *of, gn_lines rows, gn_lines columns) {
  gn_registers tile;
  gn_accumulate(&tile, of->a, rows, of->b, columns, (int)of->a.columns);
  GN_IN_TILE(r, rows.count)
    GN_IN_TILE(s, columns.count) tile.at[r][s] = gn_times(of->alpha, tile.at[r][s]);
  if (of->reads_c) {
    GN_IN_TILE(r, rows.count)
      GN_IN_TILE(s, columns.count) {
        tile.at[r][s] =
            gn_plus_product(tile.at[r][s], of->beta, gn_get(of->c, gn_line_at(rows, r), gn_line_at(columns, s)));
      }
  }
  gn_store_tile(&tile, of->c, rows, columns);
}

GN_OUTLINED void gn_multiply_tiles(gn_crew any_crew, gn_general of) {
  const gn_crew crew = gn_known_crew(any_crew);
  const int m = (int)of.c.rows, n = (int)of.c.columns;
  const gn_seat seat = gn_seat_of(crew, gn_divide_up(n, crew.tile_columns));
  for (int i = seat.row; i < m && seat.is_taken; i += seat.rows * crew.tile_rows)
    for (int j = seat.column; j < n; j += seat.columns * crew.tile_columns) {
      gn_lines rows = gn_dealt_lines(i, seat.rows, crew.tile_rows, m);
      gn_lines columns = gn_dealt_lines(j, seat.columns, crew.tile_columns, n);
      GN_WITH_CONSTANT(rows.count, GN_WITH_CONSTANT(columns.count, gn_multiply_tile(&of, rows, columns)));
    }
}

GN_INLINE void gn_multiply(gn_crew crew, gn_task task) {
  gn_multiply_tiles(crew, (gn_general){gn_constant(task.alpha), gn_constant(task.beta), task.of[GN_A], task.of[GN_B],
                                       task.of[GN_C], task.beta != 0});
}

/* The lower triangle of a, applied to c. Members are dealt c's columns. */
typedef struct {
  gn_number alpha;
  gn_matrix a, c;
  bool is_unit;
} gn_triangular;

GN_INLINE gn_triangular gn_as_lower(gn_number alpha, gn_matrix a, gn_matrix c, bool is_upper, bool is_unit) {
  return (gn_triangular){alpha, is_upper ? gn_half_turned(a) : a, is_upper ? gn_upside_down(c) : c, is_unit};
}

GN_INLINE void gn_multiply_triangle_tile(const gn_triangular *of, gn_lines rows, gn_lines columns) {
  gn_registers tile;
  gn_accumulate(&tile, of->a, rows, of->c, columns, rows.first);
  GN_IN_TILE(k, rows.count) {
    gn_number right[GN_TILE_ROOM];
    GN_IN_TILE(s, columns.count) right[s] = gn_get(of->c, rows.first + k, gn_line_at(columns, s));
    GN_IN_TILE(r, rows.count) {
      if (r < k) continue;
      const gn_number left = r == k && of->is_unit ? gn_constant(1) : gn_get(of->a, rows.first + r, rows.first + k);
      GN_IN_TILE(s, columns.count) tile.at[r][s] = gn_plus_product(tile.at[r][s], left, right[s]);
    }
    GN_IN_TILE(s, columns.count) tile.at[k][s] = gn_times(of->alpha, tile.at[k][s]);
  }
  gn_store_tile(&tile, of->c, rows, columns);
}

GN_OUTLINED void gn_multiply_rows(gn_crew any_crew, gn_triangular of, int first, int count) {
  const gn_crew crew = gn_known_crew(any_crew);
  const int n = (int)of.c.columns;
  for (int j = gn_first_dealt(crew, n); j < n; j += crew.size * crew.tile_columns) {
    gn_lines rows = gn_adjacent_lines(first, count), columns = gn_dealt_lines(j, crew.size, crew.tile_columns, n);
    GN_WITH_CONSTANT(rows.count, GN_WITH_CONSTANT(columns.count, gn_multiply_triangle_tile(&of, rows, columns)));
  }
}

/* From the last rows up, since each needs the old values of those above it. */
GN_INLINE void gn_multiply_triangle(gn_crew crew, gn_task task) {
  const gn_triangular of =
      gn_as_lower(gn_constant(task.alpha), task.of[GN_A], task.of[GN_C], task.is_upper, task.is_unit);
  const int m = (int)of.c.rows;
  GN_IN_BLOCKS(crew.tile_rows, m, gn_multiply_rows(crew, of, m - first - count, count));
}

GN_INLINE void gn_solve_tile(const gn_triangular *of, const gn_number *reciprocals, gn_lines rows, gn_lines columns) {
  gn_registers tile;
  gn_accumulate(&tile, of->a, rows, of->c, columns, rows.first);
  GN_IN_TILE(r, rows.count) {
    GN_IN_TILE(s, columns.count) {
      tile.at[r][s] =
          gn_plus_product(gn_negated(tile.at[r][s]), of->alpha, gn_get(of->c, rows.first + r, gn_line_at(columns, s)));
    }
    GN_IN_TILE(k, r) {
      const gn_number left = gn_negated(gn_get(of->a, rows.first + r, rows.first + k));
      GN_IN_TILE(s, columns.count) tile.at[r][s] = gn_plus_product(tile.at[r][s], left, tile.at[k][s]);
    }
    GN_IN_TILE(s, columns.count) tile.at[r][s] = gn_times(reciprocals[r], tile.at[r][s]);
  }
  gn_store_tile(&tile, of->c, rows, columns);
}

/* Solves for `count` rows, once those before `first` are solved. The factorisations are built on this too. */
GN_OUTLINED void gn_solve_rows(gn_crew any_crew, gn_triangular of, int first, int count) {
  const gn_crew crew = gn_known_crew(any_crew);
  const int n = (int)of.c.columns;
  if (gn_first_dealt(crew, n) >= n) return;
  gn_number reciprocals[GN_TILE_ROOM];
  GN_IN_TILE(r, GN_MAX_TILE) {
    reciprocals[r] = of.is_unit || r >= count ? gn_constant(1) : gn_reciprocal(gn_get(of.a, first + r, first + r));
  }
  for (int j = crew.rank; j < n; j += crew.size * crew.tile_columns) {
    gn_lines rows = gn_adjacent_lines(first, count), columns = gn_dealt_lines(j, crew.size, crew.tile_columns, n);
    GN_WITH_CONSTANT(rows.count, GN_WITH_CONSTANT(columns.count, gn_solve_tile(&of, reciprocals, rows, columns)));
  }
}

GN_INLINE void gn_substitute(gn_crew crew, gn_triangular of) {
  const int m = (int)of.c.rows;
  GN_IN_BLOCKS(crew.tile_rows, m, gn_solve_rows(crew, of, first, count));
}

GN_INLINE void gn_solve_triangle(gn_crew crew, gn_task task) {
  gn_substitute(crew, gn_as_lower(gn_constant(task.alpha), task.of[GN_A], task.of[GN_C], task.is_upper, task.is_unit));
}
