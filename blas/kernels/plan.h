/* How teams share out a job. On a GPU every field is a constant of the compile. */
#ifndef BLAS_KERNELS_PLAN_H
#define BLAS_KERNELS_PLAN_H

#include "blas/job.h"

/* How an operand lies in memory, and whether it passes through scratch. */
typedef enum gn_form {
  GN_STAGED = 1,
  GN_BY_COLUMNS = 2,
  GN_INTERLEAVED = 4,
  GN_GAPLESS = 8, /* so its strides follow from its shape, or if it is interleaved, from one of them */
  GN_BY_POINTERS = 16,
  GN_CONJUGATED = 32,
  GN_ALIGNED = 64 /* interleaved, and each element's run starts on a multiple of GN_WIDEST_MOVE bytes */
} gn_form;

typedef enum gn_trait {
  GN_IS_UPPER = 1,
  GN_IS_UNIT = 2,
  GN_IS_TRANSPOSED = 4,
  GN_NO_ALPHA = 8,
  GN_NO_BETA = 16,
  GN_SPLITS_ROWS = 32, /* among teams */
  GN_SPLITS_COLUMNS = 64,
  GN_SPLITS_DEPTH = 128, /* into steps of one team */
  GN_IN_REGISTERS = 256, /* LU factors, by crews of neighbouring threads */
  GN_PIVOTS_BY_POINTERS = 512
} gn_trait;

/* A team has `crews` of `crew_size` lanes, and each crew takes `rounds` matrices. Neighbouring lanes are in different
 * crews, which keeps an interleaved batch coalesced. */
typedef struct gn_team_plan {
  int operation, traits, forms[GN_C + 1];
  int rows, columns, depth; /* of a team's block of c, and of a product; 0 for all, which then is no constant */
  int crews, crew_size, rounds;
  int tile_rows, tile_columns;
  int resident_teams;
  int lanes, vector_length; /* lanes beyond the crews' only help to stage */
} gn_team_plan;

gn_team_plan gn_plan_teams(const gn_blas_job *job, const gn_blas_settings *settings, gn_stream stream);

/* An operand's block in scratch, in the order that it has in memory, interleaved if it is there. The distances are
 * in elements. */
typedef struct gn_staging {
  int lines, length, step, line_pitch, matrix_pitch, size;
} gn_staging;

enum { GN_BANK_BYTES = 128, GN_WIDEST_MOVE = 16, GN_PROCESSOR_REGISTERS = 1 << 16 };

/* The lanes of a warp are in several crews, and read neighbouring lines or elements. An odd pitch spreads those over
 * consecutive banks, and the matrices fill the gaps between. */
GN_INLINE gn_staging gn_staging_of(gn_team_plan plan, gn_role role, int element_bytes) {
  const bool is_product = plan.operation == GN_MULTIPLY,
             is_square = role == GN_A && !is_product && plan.operation != GN_ADD;
  const int rows = is_product && role == GN_B ? plan.depth : plan.rows;
  const int columns = is_square ? plan.rows : is_product && role == GN_A ? plan.depth : plan.columns;
  const int lines = plan.forms[role] & GN_BY_COLUMNS ? columns : rows,
            length = plan.forms[role] & GN_BY_COLUMNS ? rows : columns;
  const int banks = GN_BANK_BYTES / element_bytes,
            neighbours = plan.traits & GN_IN_REGISTERS ? plan.crew_size : banks / plan.crews;
  const int spread = neighbours < 1 || neighbours >= banks ? 1 : neighbours,
            line_pitch = plan.crew_size > 1 && length > 1 && neighbours > 1 ? length | 1 : length;
  const int padded = (((lines * line_pitch + spread - 1) / spread) | 1) * spread, count = plan.crews * plan.rounds;
  if (plan.forms[role] & GN_INTERLEAVED && !(plan.traits & GN_IN_REGISTERS))
    return (gn_staging){lines, length, count, line_pitch * count, 1, lines * line_pitch * count};
  return (gn_staging){lines, length, 1, line_pitch, padded, padded * count};
}

/* Whole moves, so that the next piece is aligned too. */
GN_INLINE int gn_scratch_moves(gn_team_plan plan, gn_role role, int element_bytes) {
  const int bytes = plan.forms[role] & GN_STAGED ? gn_staging_of(plan, role, element_bytes).size * element_bytes : 0;
  return (bytes + GN_WIDEST_MOVE - 1) / GN_WIDEST_MOVE;
}

#endif
