/* A team's share of an operand, and moving it between memory and scratch in one flat, coalesced loop. */
#ifndef BLAS_KERNELS_STAGING_H
#define BLAS_KERNELS_STAGING_H

#include "blas/kernels/plan.h"
#include "blas/perform.h"

typedef struct share {
  gn_matrix first; /* the block of the batch's first matrix */
  gn_batch batch;
  int form;
  gn_staging staging;
  gn_element_type *scratch;
} share;

/* The matrices of a team: room for `capacity`, of which `count` are left. */
typedef struct members {
  gn_index first;
  int count, capacity;
} members;

/* Tells the compiler what the form implies. */
GN_INLINE share pinned(share of) {
  const bool by_columns = of.form & GN_BY_COLUMNS;
  const gn_index bytes = sizeof(gn_number), given = by_columns ? of.first.down : of.first.across;
  of.first.is_conjugated = of.form & GN_CONJUGATED;
  if (!(of.form & GN_BY_POINTERS)) of.batch.pointers = NULL;
  if (!(of.form & GN_GAPLESS)) return of;
  const gn_index step = of.form & GN_INTERLEAVED ? given : bytes, line_step = step * of.staging.length;
  of.first.down = by_columns ? step : line_step;
  of.first.across = by_columns ? line_step : step;
  of.batch.stride = of.form & GN_INTERLEAVED ? bytes : line_step * of.staging.lines;
  return of;
}

GN_INLINE gn_matrix matrix_of(share of, members own, int member) {
  gn_matrix m = of.first;
  if (!(of.form & GN_STAGED)) {
    m.data = gn_member_of(of.batch, m.data, own.first + member);
    return m;
  }
  const gn_index step = sizeof(gn_number), line_step = step * of.staging.line_pitch;
  m.data = (char *)(of.scratch + member * of.staging.matrix_pitch);
  m.down = of.form & GN_BY_COLUMNS ? step : line_step;
  m.across = of.form & GN_BY_COLUMNS ? line_step : step;
  return m;
}

GN_INLINE void move(share of, members own, int region, bool is_inward, unsigned rank, unsigned movers) {
  if (!(of.form & GN_STAGED) || !region) return;
  const bool by_columns = of.form & GN_BY_COLUMNS, is_interleaved = of.form & GN_INTERLEAVED;
  const gn_matrix lines = by_columns ? gn_transposed(of.first) : of.first;
  const int wanted = by_columns ? gn_region_transposed(region) : region;
  const unsigned length = (unsigned)of.staging.length, each = length * (unsigned)of.staging.lines;
  const unsigned capacity = (unsigned)own.capacity, all = each * capacity;
  const unsigned line_gap = (unsigned)of.staging.line_pitch - length, matrix_gap = (unsigned)of.staging.matrix_pitch - (unsigned)of.staging.lines * (unsigned)of.staging.line_pitch;
  char *const start = of.batch.pointers ? lines.data : lines.data + own.first * of.batch.stride;
#pragma GCC unroll 16
  for (unsigned step = 0; step < (all + movers - 1) / movers; step++) {
    const unsigned e = rank + step * movers;
    const unsigned member = is_interleaved ? e % capacity : e / each, within = is_interleaved ? e / capacity : e % each;
    const unsigned line = within / length, place = within % length;
    const bool is_there = is_interleaved ? member < (unsigned)own.count && (all % movers == 0 || e < all) : e < (unsigned)own.count * each;
    const int part = place < line ? GN_BELOW : place == line ? GN_DIAGONAL : GN_ABOVE;
    if (!is_there || (wanted != GN_WHOLE && !(wanted & part))) continue;
    if ((lines.rows != of.staging.lines && line >= lines.rows) || (lines.columns != length && place >= lines.columns)) continue;

    gn_element_type *const staged = of.scratch + (is_interleaved ? member * (unsigned)of.staging.matrix_pitch + within + line * line_gap : e + e / length * line_gap + member * matrix_gap);
    const gn_index offset = of.form & GN_GAPLESS ? (is_interleaved ? within : e) * lines.across : line * lines.down + place * lines.across;
    char *const matrix = of.batch.pointers ? gn_member_of(of.batch, start, own.first + member) : (of.form & GN_GAPLESS) && !is_interleaved ? start : start + member * of.batch.stride;
    if (is_inward)
      gn_scratch_fetch(staged, (const gn_element_type *)(matrix + offset));
    else
      *(gn_element_type *)(matrix + offset) = *staged;
  }
}

#endif
