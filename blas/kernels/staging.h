/* A team's share of an operand, and moving it between memory and scratch in one flat, coalesced loop. */
#ifndef BLAS_KERNELS_STAGING_H
#define BLAS_KERNELS_STAGING_H

#include "blas/kernels/plan.h"
#include "blas/perform.h"

enum { MOST_UNROLLED = 32 };

typedef struct widest_move {
  _Alignas(GN_WIDEST_MOVE) gn_scalar parts[GN_WIDEST_MOVE / sizeof(gn_scalar)];
} widest_move;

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
  const gn_index step = of.form & GN_INTERLEAVED ? (gn_index)(unsigned)given : bytes,
                 line_step = step * of.staging.length;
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
  const gn_index bytes = sizeof(gn_number), step = bytes * of.staging.step, line_step = bytes * of.staging.line_pitch;
  m.data = (char *)(of.scratch + (gn_index)member * of.staging.matrix_pitch);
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

GN_INLINE void move_one(gn_element_type *staged, char *stored, bool is_inward, bool is_wide) {
  if (is_wide && is_inward)
    gn_scratch_fetch((widest_move *)staged, (const widest_move *)stored);
  else if (is_wide)
    *(widest_move *)stored = *(widest_move *)staged;
  else if (is_inward)
    gn_scratch_fetch(staged, (const gn_element_type *)stored);
  else
    *(gn_element_type *)stored = *staged;
}

/* The whole team walks a batch whose matrices follow each other. In an interleaved one, a few lanes walk each matrix,
 * or as many matrices as one move holds. Within a burst, all addresses are constant distances apart. */
GN_INLINE void move_in_bursts(share of, members own, int region, bool is_inward, unsigned rank, gn_team_plan plan,
                              bool is_full) {
  const bool by_columns = of.form & GN_BY_COLUMNS, is_interleaved = of.form & GN_INTERLEAVED;
  const gn_matrix lines = by_columns ? gn_transposed(of.first) : of.first;
  const int wanted = by_columns ? gn_region_transposed(region) : region;
  const gn_staging staging = of.staging;
  const unsigned length = (unsigned)staging.length, each = length * (unsigned)staging.lines,
                 capacity = (unsigned)(plan.crews * plan.rounds);
  const unsigned line_gap = (unsigned)(staging.line_pitch - staging.length * staging.step),
                 matrix_gap = (unsigned)(staging.matrix_pitch - staging.lines * staging.line_pitch);

  const unsigned per_move = GN_WIDEST_MOVE / sizeof(gn_number);
  const bool is_wide = is_full && of.form & GN_ALIGNED && staging.matrix_pitch == 1 && capacity % per_move == 0;
  const unsigned abreast = !is_interleaved ? 1
                           : is_wide       ? capacity / per_move
                                           : capacity,
                 walkers = (unsigned)plan.lanes / abreast;
  /* Finding a place in a triangle is dear, so in large ones a lane moves that place of every matrix. */
  const unsigned copies = is_full && !is_interleaved && wanted != GN_WHOLE && each >= 7 * walkers ? capacity : 1;
  const unsigned first = rank % abreast * (is_wide ? per_move : 1),
                 most = is_interleaved || copies > 1 ? each : each * capacity;
  const unsigned steps = (most + walkers - 1) / walkers,
                 bursts = is_full ? (steps * copies - 1) / MOST_UNROLLED + 1 : steps,
                 burst = is_full ? (steps + bursts - 1) / bursts : 1;
  if (!is_full && first >= (unsigned)own.count) return;
#pragma GCC unroll 1
  for (unsigned turn = 0; turn < bursts; turn++) {
    const unsigned origin = rank / abreast + turn * burst * walkers;
    const int left = (int)(is_full || is_interleaved ? most : each * (unsigned)own.count) - (int)origin;
    char *const start = gn_member_of(of.batch, lines.data, own.first + first) + origin * lines.across;
    gn_element_type *const scratch =
        of.scratch + (first * (unsigned)staging.matrix_pitch + origin * (unsigned)staging.step);
    GN_UNROLLED
    for (unsigned step = 0; step < burst; step++) {
      const unsigned done = step * walkers, e = origin + done, member = most > each ? quotient(e, each, most) : 0;
      const unsigned all_lines = quotient(e, length, most), line = all_lines - member * (unsigned)staging.lines,
                     place = e - all_lines * length;
      const bool is_there = (int)done < left || (is_full && ((bursts - 1) * burst + step + 1) * walkers <= most);
      const bool is_wanted = wanted == GN_WHOLE || wanted & (place < line    ? GN_BELOW
                                                             : place == line ? GN_DIAGONAL
                                                                             : GN_ABOVE);
      const bool is_inside = (lines.rows == staging.lines || line < (unsigned)lines.rows) &&
                             (lines.columns == length || place < (unsigned)lines.columns);
      if (!(is_there & is_wanted & is_inside)) continue;
      gn_element_type *const staged =
          scratch + (all_lines * line_gap + member * matrix_gap) + (size_t)done * (unsigned)staging.step;
      GN_UNROLLED
      for (unsigned copy = 0; copy < copies; copy++)
        move_one(staged + (size_t)copy * (unsigned)staging.matrix_pitch,
                 of.form & GN_GAPLESS
                     ? start + done * lines.across + copy * of.batch.stride
                     : gn_member_of(of.batch, gn_address_of(lines, line, place), own.first + first + member + copy),
                 is_inward, is_wide);
    }
  }
}

/* Only the last team can be short of matrices. Sparing the others its tests halves their instructions. */
GN_INLINE void move(share of, members own, int region, bool is_inward, unsigned rank, gn_team_plan plan) {
  if (!(of.form & GN_STAGED) || !region) return;
  if (own.count == plan.crews * plan.rounds)
    move_in_bursts(of, own, region, is_inward, rank, plan, true);
  else
    move_in_bursts(of, own, region, is_inward, rank, plan, false);
}

#endif
