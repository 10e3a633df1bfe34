/* Choosing blocks, crews and tiles. The figures for GPUs come from sweeps on an H100. */
#include "blas/kernels/plan.h"

#include <granum/policy.h>

#include "runtime/backend.h"
#include "runtime/streams.h"

enum {
  MOST_SCRATCH_BYTES = 112 << 10, /* two teams still share a processor */
  BLOCK_SCRATCH_BYTES = 56 << 10, /* the aim, once a matrix has to be cut anyway */
  AIMED_SCRATCH_BYTES = 24 << 10,
  RESERVED_SCRATCH_BYTES = 4 << 10,
  SECTOR_BYTES = 32,
  AIMED_LANES = 128,
  MOST_CREW = 256,
  LEAST_BLOCK = 8,
  CPU_BLOCK = 64,
  CPU_ELEMENTS_PER_TEAM = 2048
};

typedef struct planner {
  const gn_blas_job *job;
  const gn_gpu_limits *limits;
  int bytes; /* of an element */
  bool is_interleaved;
  gn_team_plan plan;
} planner;

static int divide_up(int count, int size) { return (count + size - 1) / size; }
static int lesser(gn_index a, gn_index b) { return (int)gn_index_min(a, b); }

static int power_of_two_from(gn_index least) {
  int power = 1;
  while (power < least) power *= 2;
  return power;
}

/* The size of the fewest equal pieces of at most `most`. */
static int even_piece(int whole, int most) { return divide_up(whole, divide_up(whole, most)); }

static bool is_factorisation(int operation) { return operation == GN_FACTOR_LU || operation == GN_FACTOR_CHOLESKY; }
static bool may_split_rows(int operation) { return operation == GN_MULTIPLY || operation == GN_ADD; }

static gn_team_plan describe(const gn_blas_job *job) {
  const gn_task *task = &job->task;
  const bool has_triangle = task->operation == GN_MULTIPLY_TRIANGLE || task->operation == GN_SOLVE_TRIANGLE;
  gn_team_plan plan = {.operation = (int)task->operation,
                       .crews = 1,
                       .crew_size = 1,
                       .rounds = 1,
                       .tile_rows = 2,
                       .tile_columns = 2,
                       .vector_length = 1};
  plan.traits = (has_triangle && task->is_upper ? GN_IS_UPPER : 0) | (task->is_unit ? GN_IS_UNIT : 0) |
                (task->operation == GN_SOLVE_LU && task->is_transposed ? GN_IS_TRANSPOSED : 0) |
                (task->alpha == 0 ? GN_NO_ALPHA : 0) | (task->beta == 0 ? GN_NO_BETA : 0) |
                (job->batches[GN_PIVOTS].pointers && gn_region_used(*task, GN_PIVOTS) ? GN_PIVOTS_BY_POINTERS : 0);
  for (gn_role role = GN_A; role <= GN_C; role++)
    if (gn_region_used(*task, role))
      plan.forms[role] =
          (job->batches[role].pointers ? GN_BY_POINTERS : 0) | (task->of[role].is_conjugated ? GN_CONJUGATED : 0);
  return plan;
}

static void set_blocks(planner *p, int rows, int columns, int depth) {
  const gn_matrix *of = p->job->task.of;
  gn_team_plan *plan = &p->plan;
  plan->rows = rows;
  plan->columns = columns;
  plan->depth = plan->operation == GN_MULTIPLY ? depth : 0;
  plan->traits &= ~(GN_SPLITS_ROWS | GN_SPLITS_COLUMNS | GN_SPLITS_DEPTH);
  plan->traits |= (rows && rows < of[GN_C].rows ? GN_SPLITS_ROWS : 0) |
                  (columns && columns < of[GN_C].columns ? GN_SPLITS_COLUMNS : 0) |
                  (plan->depth && depth < of[GN_A].columns ? GN_SPLITS_DEPTH : 0);
}

/* Blocks of the output, with nothing staged. */
static void split_output(planner *p, int rows, int columns) {
  const gn_matrix c = p->job->task.of[GN_C];
  set_blocks(p, may_split_rows(p->plan.operation) && c.rows > rows ? rows : 0,
             !is_factorisation(p->plan.operation) && c.columns > columns ? columns : 0, 0);
}

static gn_index scratch_bytes(const planner *p) {
  gn_index elements = 0;
  for (gn_role role = GN_A; role <= GN_C; role++) elements += gn_scratch_elements(p->plan, role, p->bytes);
  return elements * p->bytes;
}

static bool is_gapless(const planner *p, gn_role role) {
  const gn_matrix lines = gn_by_lines(p->job->task.of[role]);
  const gn_batch batch = p->job->batches[role];
  const bool is_interleaved = p->plan.forms[role] & GN_INTERLEAVED;
  const gn_index step = is_interleaved ? lines.across : p->bytes;
  if (batch.pointers || p->plan.traits & (GN_SPLITS_ROWS | GN_SPLITS_COLUMNS | GN_SPLITS_DEPTH)) return false;
  return (lines.columns == 1 || lines.across == step) && (lines.rows == 1 || lines.down == lines.columns * step) &&
         (p->job->count == 1 || batch.stride == (is_interleaved ? p->bytes : lines.rows * lines.columns * step));
}

/* Halves the longest side that may be cut until the fewest crews fit. False if they never do. */
static bool fit_blocks(planner *p) {
  const gn_matrix *of = p->job->task.of;
  const int most = lesser(MOST_SCRATCH_BYTES, p->limits->max_shared_bytes - RESERVED_SCRATCH_BYTES), longest = 1024;
  const int operation = p->plan.operation;
  if ((!may_split_rows(operation) && of[GN_C].rows > longest) ||
      (is_factorisation(operation) && of[GN_C].columns > longest))
    return false;
  int sides[] = {lesser(of[GN_C].rows, longest), lesser(of[GN_C].columns, longest), lesser(of[GN_A].columns, longest)};
  const bool may_cut[] = {may_split_rows(operation), !is_factorisation(operation), operation == GN_MULTIPLY};
  for (int budget = most;; budget = may_cut[0] ? lesser(most, BLOCK_SCRATCH_BYTES) : most) {
    set_blocks(p, sides[0], sides[1], sides[2]);
    if (scratch_bytes(p) <= budget) return true;
    int cut = -1;
    for (int s = 0; s < 3; s++)
      if (may_cut[s] && sides[s] > LEAST_BLOCK && (cut < 0 || sides[s] >= sides[cut])) cut = s;
    if (cut < 0) return false;
    sides[cut] = power_of_two_from(sides[cut]) / 2;
  }
}

static void choose_crew(planner *p) {
  gn_team_plan *plan = &p->plan;
  const int m = plan->rows, n = plan->columns, side = p->bytes > 8 ? 2 : 4;
  switch (plan->operation) {
    case GN_MULTIPLY:
      plan->tile_rows = even_piece(m, 4);
      plan->tile_columns = even_piece(n, side);
      plan->crew_size = divide_up(m, plan->tile_rows) * divide_up(n, plan->tile_columns);
      break;
    case GN_ADD: plan->crew_size = lesser(n, MOST_CREW) * divide_up(m, 16); break;
    case GN_FACTOR_LU:
    case GN_FACTOR_CHOLESKY:
      plan->tile_rows = lesser(lesser(m, n), 4);
      plan->tile_columns = 2;
      plan->crew_size = power_of_two_from(divide_up(m, 4));
      break;
    default:
      plan->tile_rows = even_piece(m, 2 * side);
      plan->tile_columns = n >= 16 ? 2 : 1;
      plan->crew_size = divide_up(n, plan->tile_columns);
  }
  plan->crew_size = lesser(plan->crew_size, lesser(MOST_CREW, GN_MAX_TEAM_SIZE / 2 / plan->crews));
}

static void choose_register_crew(planner *p) {
  gn_team_plan *plan = &p->plan;
  const int row_bytes = plan->columns * p->bytes, held = lesser(gn_index_max(288 / row_bytes, 1), 4);
  const int size = power_of_two_from(divide_up(plan->rows, held));
  if (plan->operation != GN_FACTOR_LU || plan->columns > 32 || row_bytes > 256 || size > 32) return;
  plan->traits |= GN_IN_REGISTERS;
  plan->crew_size = size;
  plan->crews = (int)gn_index_max(plan->crews, p->limits->warp_size / size);
}

/* A small batch gets small teams, so that it spreads over the processors. */
static void add_crews(planner *p) {
  gn_team_plan *plan = &p->plan;
  const gn_index most = power_of_two_from(gn_index_min(p->job->count / p->limits->processors, GN_MAX_TEAM_SIZE));
  while (plan->crews < most && plan->crews * plan->crew_size < AIMED_LANES &&
         2 * scratch_bytes(p) <=
             (plan->crews * plan->crew_size < p->limits->warp_size ? BLOCK_SCRATCH_BYTES : AIMED_SCRATCH_BYTES))
    plan->crews *= 2;
  while ((gn_index)plan->crews * plan->rounds < most && 8 * scratch_bytes(p) <= AIMED_SCRATCH_BYTES) plan->rounds *= 2;
}

static void plan_for_gpu(planner *p) {
  const gn_blas_job *job = p->job;
  gn_team_plan *plan = &p->plan;
  const gn_team_plan unstaged = *plan;
  for (gn_role role = GN_A; role <= GN_C; role++) {
    if (!gn_region_used(job->task, role)) continue;
    plan->forms[role] |= GN_STAGED | (gn_lies_by_columns(job->task.of[role]) ? GN_BY_COLUMNS : 0) |
                         (gn_is_interleaved(job, role) ? GN_INTERLEAVED : 0);
    p->is_interleaved |= gn_is_interleaved(job, role);
  }
  plan->crew_size = 2; /* for the padding that a crew may need */
  plan->crews = p->is_interleaved
                    ? lesser(SECTOR_BYTES / p->bytes, power_of_two_from(gn_index_min(job->count, SECTOR_BYTES)))
                    : 1;
  bool fits = fit_blocks(p);
  while (!fits && plan->crews > 1) {
    plan->crews /= 2;
    fits = fit_blocks(p);
  }
  if (!fits) {
    *plan = unstaged;
    plan->tile_rows = 4;
    plan->tile_columns = 1;
    plan->crew_size = is_factorisation(plan->operation) ? MOST_CREW : AIMED_LANES;
    split_output(p, 0, AIMED_LANES);
    return;
  }
  choose_crew(p);
  choose_register_crew(p);
  add_crews(p);
  for (gn_role role = GN_A; role <= GN_C; role++)
    if (plan->forms[role] && is_gapless(p, role)) plan->forms[role] |= GN_GAPLESS;
}

static void plan_for_cpu(planner *p) {
  const gn_matrix c = p->job->task.of[GN_C];
  split_output(p, CPU_BLOCK, CPU_BLOCK);
  p->plan.rounds = (int)gn_index_max(CPU_ELEMENTS_PER_TEAM / c.rows / c.columns, 1);
}

static void plan_as_asked(planner *p, const gn_blas_settings *settings) {
  const bool is_serial = settings->algorithm == GN_BLAS_SERIAL;
  const int threads = settings->team_size > 0               ? settings->team_size
                      : !p->limits                          ? 1
                      : is_serial                           ? AIMED_LANES
                      : settings->algorithm == GN_BLAS_TEAM ? 32
                                                            : 8;
  *(is_serial ? &p->plan.crews : &p->plan.crew_size) = threads;
  if (settings->algorithm != GN_BLAS_TEAM_VECTOR || !p->limits) return;
  const int most = lesser(settings->vector_length > 0 ? settings->vector_length : 8,
                          lesser(p->limits->warp_size, GN_MAX_TEAM_SIZE / threads));
  p->plan.vector_length = power_of_two_from(most + 1) / 2;
  p->plan.crew_size *= p->plan.vector_length;
}

#ifdef GN_TUNING
GN_API void (*gn_tune)(gn_team_plan *plan);
#endif

gn_team_plan gn_plan_teams(const gn_blas_job *job, const gn_blas_settings *settings, gn_stream stream) {
  planner p = {job, stream->gpu ? &stream->gpu->limits : NULL, (int)gn_element_bytes(job->element), false,
               describe(job)};
  if (settings->algorithm != GN_BLAS_AUTOMATIC)
    plan_as_asked(&p, settings);
  else if (stream->gpu)
    plan_for_gpu(&p);
  else
    plan_for_cpu(&p);
#ifdef GN_TUNING
  if (gn_tune) gn_tune(&p.plan);
#endif
  const int working = p.plan.crews * p.plan.crew_size,
            warp = stream->gpu && settings->algorithm == GN_BLAS_AUTOMATIC ? p.limits->warp_size : 1;
  p.plan.lanes = divide_up(working, warp) * warp;
  return p.plan;
}
