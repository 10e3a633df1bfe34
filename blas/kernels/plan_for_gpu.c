/* Choosing blocks, crews and tiles on a GPU. The figures come from sweeps on an H100. */
#include <granum/policy.h>

#include "blas/kernels/planner.h"

enum {
  MOST_SCRATCH_BYTES = 220 << 10,
  BLOCK_SCRATCH_BYTES = 56 << 10, /* the aim, once a matrix has to be cut anyway */
  AIMED_SCRATCH_BYTES = 36 << 10,
  TINY_SCRATCH_BYTES = 3 << 10, /* below it, starting teams is what takes the time */
  RESERVED_SCRATCH_BYTES = 4 << 10,
  /* Shorter runs of an interleaved batch than a line cost a fifth of the speed, and shorter than a sector most of it.
   */
  SECTOR_BYTES = 32,
  LINE_BYTES = 128,
  AIMED_LANES = 128,
  MOST_CREW = 256,
  MOST_LANES = 512,
  SPARE_REGISTERS = 38,
  COMPLEX_SPARE_REGISTERS = 54,
  LEAST_BLOCK = 8,
  LONGEST_BLOCK = 1024
};

static gn_index scratch_bytes(const planner *p) {
  gn_index moves = 0;
  for (gn_role role = GN_A; role <= GN_C; role++) moves += gn_scratch_moves(p->plan, role, p->bytes);
  return moves * GN_WIDEST_MOVE;
}

static bool is_aligned(const planner *p, gn_role role) {
  const gn_matrix m = p->job->task.of[role];
  const gn_index strides = (m.rows > 1 ? m.down : 0) | (m.columns > 1 ? m.across : 0);
  return p->job->batches[role].stride == p->bytes && ((gn_index)m.data | strides) % GN_WIDEST_MOVE == 0;
}

static bool is_gapless(const planner *p, gn_role role) {
  const gn_matrix lines = gn_by_lines(p->job->task.of[role]);
  const gn_batch batch = p->job->batches[role];
  const bool is_interleaved = p->plan.forms[role] & GN_INTERLEAVED;
  const gn_index step = is_interleaved ? lines.across : p->bytes;
  if (batch.pointers || step != (unsigned)step ||
      p->plan.traits & (GN_SPLITS_ROWS | GN_SPLITS_COLUMNS | GN_SPLITS_DEPTH))
    return false;
  return (lines.columns == 1 || lines.across == step) && (lines.rows == 1 || lines.down == lines.columns * step) &&
         (p->job->count == 1 || batch.stride == (is_interleaved ? p->bytes : lines.rows * lines.columns * step));
}

static gn_index scratch_limit(const planner *p, gn_index wanted) {
  return gn_index_min(wanted, p->limits->max_shared_bytes - RESERVED_SCRATCH_BYTES);
}

/* Halves the longest side that may be cut until the crews fit. False if they never do. */
static bool fit_blocks(planner *p) {
  const gn_matrix *of = p->job->task.of;
  const int operation = p->plan.operation;
  const gn_index whole[] = {of[GN_C].rows, of[GN_C].columns, operation == GN_MULTIPLY ? of[GN_A].columns : 1};
  const bool may_cut[] = {may_split_rows(operation), !is_factorisation(operation), true};
  int sides[3];
  for (int s = 0; s < 3; s++) {
    if (whole[s] > LONGEST_BLOCK && !may_cut[s]) return false;
    sides[s] = lesser(whole[s], LONGEST_BLOCK);
  }
  for (gn_index budget = MOST_SCRATCH_BYTES / (may_cut[0] ? 2 : 1);;
       budget = may_cut[0] ? BLOCK_SCRATCH_BYTES : budget) {
    set_blocks(p, sides[0], sides[1], sides[2]);
    if (scratch_bytes(p) <= scratch_limit(p, budget)) return true;
    int cut = -1;
    for (int s = 0; s < 3; s++)
      if (may_cut[s] && sides[s] > LEAST_BLOCK && (cut < 0 || sides[s] >= sides[cut])) cut = s;
    if (cut < 0) return false;
    sides[cut] = power_of_two_from(sides[cut]) / 2;
  }
}

static void choose_product_crew(planner *p) {
  gn_team_plan *plan = &p->plan;
  const bool is_tall = p->bytes <= 8 && !gn_is_complex(p->job->element) && plan->rows > (p->is_interleaved ? 16 : 32);
  plan->tile_rows = gn_even_piece(plan->rows, is_tall ? 8 : 4);
  plan->tile_columns = gn_even_piece(plan->columns, p->bytes > 8 ? 2 : 4);
  plan->crew_size = divide_up(plan->rows, plan->tile_rows) * divide_up(plan->columns, plan->tile_columns);
  /* Scratch is for coalescing c's stores, which these crews do by themselves. */
  const bool is_wide = !p->is_interleaved && plan->columns * p->bytes >= 112 && plan->crew_size >= 24;
  if ((plan->forms[GN_C] & GN_INTERLEAVED || is_wide) && !(plan->traits & GN_SPLITS_DEPTH))
    plan->forms[GN_C] &= ~GN_STAGED;
}

/* The fewer lanes share a matrix, the fewer shuffles it takes, until its rows no longer fit their registers. */
static void choose_lu_crew(planner *p) {
  static const int largest_orders[][6] = {[GN_FLOAT] = {5, 10, 20, 24, 32},
                                          [GN_DOUBLE] = {4, 7, 13, 24, 30, 32},
                                          [GN_COMPLEX_FLOAT] = {4, 6, 12, 16, 24, 32},
                                          [GN_COMPLEX_DOUBLE] = {2, 6, 7, 14, 20, 32}};
  gn_team_plan *plan = &p->plan;
  const int *largest = largest_orders[p->job->element], order = (int)gn_index_max(plan->rows, plan->columns);
  for (int doublings = 0; doublings < 6; doublings++) {
    if (order > largest[doublings]) continue;
    plan->traits |= GN_IN_REGISTERS;
    plan->crew_size = 1 << doublings;
    plan->crews = (int)gn_index_max(plan->crews, p->limits->warp_size >> doublings);
    return;
  }
  plan->tile_rows = lesser(lesser(plan->rows, plan->columns), p->bytes > 8 ? 4 : 8);
  plan->crew_size = power_of_two_from(divide_up(order, 3));
}

static void choose_crew(planner *p) {
  gn_team_plan *plan = &p->plan;
  const int m = plan->rows, n = plan->columns, tallest = p->bytes > 8 ? 4 : 8;
  switch (plan->operation) {
    case GN_MULTIPLY: choose_product_crew(p); break;
    case GN_ADD: plan->crew_size = m * n <= 25 ? 1 : n * divide_up(m, 32); break;
    case GN_FACTOR_LU: choose_lu_crew(p); break;
    case GN_FACTOR_CHOLESKY:
      plan->tile_rows = lesser(m, m <= 20 ? tallest : 4);
      plan->tile_columns = 1;
      plan->crew_size = m <= 3 ? 1 : m <= 8 ? 4 : m <= 20 ? 8 : power_of_two_from(divide_up(m, 2));
      break;
    default:
      plan->tile_rows = gn_even_piece(m, tallest);
      plan->tile_columns = m <= 3 && n <= 3 ? n : n >= 10 && m <= (p->is_interleaved ? 32 : 24) ? 2 : 1;
      plan->crew_size = divide_up(n, plan->tile_columns);
  }
  plan->crew_size = lesser(plan->crew_size, lesser(MOST_CREW, MOST_LANES / plan->crews));
}

/* What longer runs of an interleaved batch are worth. The more arithmetic there is, the more teams must fit beside each
 * other to hide it. */
static int scratch_for_longer_runs(int operation, int run) {
  const bool fills_line = run >= LINE_BYTES / 2;
  if (is_factorisation(operation)) return (fills_line ? 2 : 4) * AIMED_SCRATCH_BYTES;
  if (operation == GN_MULTIPLY_TRIANGLE || operation == GN_SOLVE_TRIANGLE)
    return fills_line ? MOST_SCRATCH_BYTES : 2 * BLOCK_SCRATCH_BYTES;
  return may_split_rows(operation) ? MOST_SCRATCH_BYTES : BLOCK_SCRATCH_BYTES;
}

static bool wants_more_crews(const planner *p) {
  const gn_team_plan *plan = &p->plan;
  const int lanes = plan->crews * plan->crew_size, run = plan->crews * p->bytes;
  const bool is_elementary = may_split_rows(plan->operation);
  planner larger = *p;
  larger.plan.crews *= 2;
  const int doubled = (int)scratch_bytes(&larger);
  if (doubled > scratch_limit(p, MOST_SCRATCH_BYTES) || 2 * lanes > (p->bytes == 4 ? 2 : 1) * MOST_LANES) return false;
  /* Lanes that work alone take long, so several teams must fit for one to load while another works. */
  if (2 * lanes <= p->limits->warp_size)
    return plan->crew_size > 1 || p->is_interleaved || doubled <= AIMED_SCRATCH_BYTES;
  if (plan->traits & GN_IN_REGISTERS) return lanes < AIMED_LANES;
  if (p->is_interleaved && run < LINE_BYTES) return doubled <= scratch_for_longer_runs(plan->operation, run);
  if (p->is_interleaved)
    return doubled <= 2 * BLOCK_SCRATCH_BYTES && (lanes < AIMED_LANES || (is_elementary && run == LINE_BYTES));
  if (!(plan->forms[GN_C] & GN_STAGED) && plan->crews >= (p->bytes > 4 && plan->crew_size >= 64 ? 1 : 4)) return false;
  if (!is_elementary && !is_factorisation(plan->operation) && plan->crew_size > 24) return false;
  return 2 * lanes <= (is_elementary ? 2 * AIMED_LANES : AIMED_LANES + AIMED_LANES / 4) &&
         doubled <= (is_factorisation(plan->operation) ? 2 : 1) * AIMED_SCRATCH_BYTES;
}

/* A small batch gets small teams, so that it spreads over the processors. */
static void add_crews(planner *p) {
  gn_team_plan *plan = &p->plan;
  const gn_index most = p->job->count / p->limits->processors;
  while (plan->crews < most && wants_more_crews(p)) plan->crews *= 2;
  while (!p->is_interleaved && (gn_index)plan->crews * plan->rounds < most && scratch_bytes(p) <= TINY_SCRATCH_BYTES)
    plan->rounds *= 2;
}

/* Left alone, the compiler takes nearly twice as many as the rows need. */
static void limit_registers(planner *p) {
  gn_team_plan *plan = &p->plan;
  const int held = divide_up(plan->rows, plan->crew_size) * plan->columns * p->bytes / 4;
  const int spare = gn_is_complex(p->job->element) ? COMPLEX_SPARE_REGISTERS : SPARE_REGISTERS;
  if (held >= spare) plan->resident_teams = GN_PROCESSOR_REGISTERS / (held + spare) / (plan->crews * plan->crew_size);
}

/* With one right-hand side, each element of a is read once. If that is coalesced already, scratch only takes room. */
static bool streams_past_scratch(const gn_blas_job *job, gn_role role) {
  const int operation = (int)job->task.operation;
  return role == GN_A && !may_split_rows(operation) && job->task.of[GN_C].columns == 1 && gn_is_interleaved(job, role);
}

static bool stage(planner *p) {
  const gn_blas_job *job = p->job;
  gn_team_plan *plan = &p->plan;
  for (gn_role role = GN_A; role <= GN_C; role++) {
    if (!gn_region_used(job->task, role)) continue;
    plan->forms[role] |= GN_STAGED | (gn_lies_by_columns(job->task.of[role]) ? GN_BY_COLUMNS : 0) |
                         (gn_is_interleaved(job, role) ? GN_INTERLEAVED : 0);
    if (streams_past_scratch(job, role)) plan->forms[role] &= ~GN_STAGED;
    p->is_interleaved |= gn_is_interleaved(job, role);
  }
  plan->crew_size = 2; /* for the padding that a crew may need */
  plan->crews = p->is_interleaved
                    ? lesser(SECTOR_BYTES / p->bytes, power_of_two_from(gn_index_min(job->count, SECTOR_BYTES)))
                    : 1;
  while (!fit_blocks(p))
    if ((plan->crews /= 2) == 0) return false;
  return true;
}

void gn_plan_for_gpu(planner *p) {
  gn_team_plan *plan = &p->plan;
  const gn_team_plan unstaged = *plan;
  if (!stage(p)) {
    *plan = unstaged;
    plan->tile_rows = 4;
    plan->tile_columns = 1;
    plan->crew_size = is_factorisation(plan->operation) ? MOST_CREW : AIMED_LANES;
    split_output(p, 0, AIMED_LANES);
    return;
  }
  choose_crew(p);
  add_crews(p);
  if (plan->traits & GN_IN_REGISTERS) limit_registers(p);
  for (gn_role role = GN_A; role <= GN_C; role++) {
    if (gn_region_used(p->job->task, role) && is_gapless(p, role)) plan->forms[role] |= GN_GAPLESS;
    if (plan->forms[role] & GN_INTERLEAVED && is_aligned(p, role)) plan->forms[role] |= GN_ALIGNED;
  }
}
