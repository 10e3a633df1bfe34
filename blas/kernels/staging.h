/* A team's share of an operand, and moving it between memory and scratch in one flat, coalesced loop. */
#ifndef BLAS_KERNELS_STAGING_H
#define BLAS_KERNELS_STAGING_H

#include "blas/kernels/plan.h"
#include "blas/perform.h"

enum { MOST_UNROLLED = 32 };

typedef struct share {
  gn_matrix first; /* the block of the batch's first matrix */
  gn_batch batch;
  int form;
  gn_staging staging;
  gn_element_type *scratch;
} share;

/* The matrices of a team. */
typedef struct members {
  gn_index first;
  int count;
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

/* Right for any `e` below `bound`. It is one narrow product, where a compiler would not know that it may use that. */
GN_INLINE unsigned quotient(unsigned e, unsigned divisor, unsigned bound) {
  const unsigned long reach = (unsigned long)bound * divisor;
  const int shift = 64 - __builtin_clzl(reach);
  const unsigned long factor = ((1UL << shift) + divisor - 1) / divisor;
  return (divisor & (divisor - 1)) == 0 || factor * bound >> 32 ? e / divisor : e * (unsigned)factor >> shift;
}

/* The whole team walks a batch whose matrices follow each other. In an interleaved one, each crew walks its own. */
GN_INLINE void move_in_bursts(share of, members own, int region, bool is_inward, unsigned rank, gn_team_plan plan,
                              unsigned longest) {
  const bool by_columns = of.form & GN_BY_COLUMNS, is_interleaved = of.form & GN_INTERLEAVED;
  const gn_matrix lines = by_columns ? gn_transposed(of.first) : of.first;
  const int wanted = by_columns ? gn_region_transposed(region) : region;
  const unsigned length = (unsigned)of.staging.length, each = length * (unsigned)of.staging.lines,
                 crews = (unsigned)plan.crews;
  const unsigned line_gap = (unsigned)of.staging.line_pitch - length,
                 matrix_gap = (unsigned)(of.staging.matrix_pitch - of.staging.lines * of.staging.line_pitch);
  const unsigned walkers = (unsigned)plan.lanes / (is_interleaved ? crews : 1),
                 walker = is_interleaved ? rank / crews : rank;
  const unsigned most = is_interleaved ? each : each * crews * (unsigned)plan.rounds,
                 steps = (most + walkers - 1) / walkers;
  const int passes = is_interleaved ? plan.rounds : 1;

  const unsigned bursts = (steps + longest - 1) / longest, burst = (steps + bursts - 1) / bursts;
#pragma GCC unroll 1
  for (unsigned turn = 0; turn < (unsigned)passes * bursts; turn++) {
    const int first = is_interleaved ? (int)(turn / bursts * crews + rank % crews) : 0;
    if (first >= own.count) return;
    const unsigned earlier = turn % bursts * burst * walkers, origin = walker + earlier;
    const int left = (int)each * (is_interleaved ? 1 : own.count) - (int)origin;
    char *const start = gn_member_of(of.batch, lines.data, own.first + first) + origin * lines.across;
    gn_element_type *const scratch = of.scratch + ((unsigned)(first * of.staging.matrix_pitch) + origin);
    GN_UNROLLED
    for (unsigned step = 0; step < burst; step++) {
      const unsigned done = step * walkers, e = origin + done, member = most > each ? quotient(e, each, most) : 0;
      const unsigned all_lines = quotient(e, length, most), line = all_lines - member * (unsigned)of.staging.lines,
                     place = e - all_lines * length;
      const bool is_there = (int)done < left || ((most == each || own.count == plan.crews * plan.rounds) &&
                                                 ((bursts - 1) * burst + step + 1) * walkers <= most);
      const bool is_wanted = wanted == GN_WHOLE || wanted & (place < line    ? GN_BELOW
                                                             : place == line ? GN_DIAGONAL
                                                                             : GN_ABOVE);
      const bool is_inside = (lines.rows == of.staging.lines || line < (unsigned)lines.rows) &&
                             (lines.columns == length || place < (unsigned)lines.columns);
      gn_element_type *const staged = scratch + (all_lines * line_gap + member * matrix_gap) + done;
      if (!(is_there & is_wanted & is_inside)) continue;

      char *const stored = of.form & GN_GAPLESS
                               ? start + done * lines.across
                               : gn_member_of(of.batch, gn_address_of(lines, line, place), own.first + first + member);
      if (is_inward)
        gn_scratch_fetch(staged, (const gn_element_type *)stored);
      else
        *(gn_element_type *)stored = *staged;
    }
  }
}

/* Only the last team can be short of matrices. Sparing the others its tests halves their instructions. */
GN_INLINE void move(share of, members own, int region, bool is_inward, unsigned rank, gn_team_plan plan) {
  const int capacity = plan.crews * plan.rounds;
  if (!(of.form & GN_STAGED) || !region) return;
  if (own.count == capacity)
    move_in_bursts(of, (members){own.first, capacity}, region, is_inward, rank, plan, MOST_UNROLLED);
  else
    move_in_bursts(of, own, region, is_inward, rank, plan, 1);
}

#endif
