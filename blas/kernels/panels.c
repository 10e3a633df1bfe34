/* Factors of large matrices on a GPU. A team has a matrix, and each thread one of its rows, which passes through
 * registers a panel of columns at a time. A panel first replays the steps before it, and then takes its own. Rows only
 * note where the swaps would have put them, and move at the end. */
#include <granum/blas/algorithms.h>
#include <granum/kernel.h>

#include "blas/kernels/kernels.h"
#include "runtime/streams.h"

enum { WIDTH = 128 / sizeof(gn_number), STEPS_AT_ONCE = 8, POSITION_MASK = GN_MAX_TEAM_SIZE - 1 };

/* A row of a panel. */
typedef struct line {
  _Alignas(GN_WIDEST_MOVE) gn_number at[WIDTH];
} line;

#ifdef GN_DEVICE
extern const bool gn_fixed_is_lu, gn_fixed_has_pointers;

#define FOR_COLUMNS(j) \
  GN_UNROLLED          \
  for (int j = 0; j < WIDTH; j++)
#define FOR_STEPS(s) \
  GN_UNROLLED        \
  for (int s = 0; s < STEPS_AT_ONCE; s++)
#define ROLLED _Pragma("unroll 1")

typedef struct worker {
  gn_team team;
  gn_matrix row, pivots;
  line *shared; /* the pivot rows of the latest steps */
  int rows, columns;
  int position; /* -1 for a thread that has no row */
  int length;   /* of the part of the row that is used */
  int status;
  line held;
} worker;

/* `count` elements from the `first` on, with zeros from the `end` on. */
GN_INLINE void load(gn_number *to, int count, gn_matrix row, int first, int end) {
  const char *next = gn_address_of(row, 0, first);
  GN_UNROLLED
  for (int j = 0; j < count; j++, next += row.across)
    to[j] = j < end - first ? gn_read_number(next, false) : gn_constant(0);
}

/* It leaves the difference `shift` places nearer the start. A copy of the whole line takes the widest loads. */
GN_INLINE void subtract(line *from, gn_number multiplier, line pivot_row, int shift) {
  FOR_COLUMNS(j)
    if (j >= shift) from->at[j - shift] = gn_plus_product(from->at[j], gn_negated(multiplier), pivot_row.at[j]);
}

/* Cholesky's pivot row is the conjugate of a column, of which each thread has one element. */
GN_INLINE void show_element(const worker *self, line *to, int first, gn_number x) {
  const int j = self->team.team_rank - first;
  if (j >= 0 && j < WIDTH) to->at[j] = gn_conjugate(x);
}

/* The steps before `first`, of which this row took part in `used`. Multipliers are loaded a turn ahead. */
GN_INLINE void replay(worker *self, int first) {
  const int end = first < self->rows ? first : self->rows;
  const int used = self->position >= end ? end : gn_fixed_is_lu ? self->position : 0;
  gn_number now[STEPS_AT_ONCE], next[STEPS_AT_ONCE];
  load(next, STEPS_AT_ONCE, self->row, 0, used);
  ROLLED
  for (int k = 0; k < end; k += STEPS_AT_ONCE) {
    FOR_STEPS(s) now[s] = next[s];
    load(next, STEPS_AT_ONCE, self->row, k + STEPS_AT_ONCE, used);
    FOR_STEPS(s)
      if (!gn_fixed_is_lu) show_element(self, &self->shared[s], first, now[s]);
    FOR_STEPS(s) {
      if (gn_fixed_is_lu && self->position == k + s) self->shared[s] = self->held;
      if (gn_fixed_is_lu || s == 0) gn_team_barrier(self->team);
      if (gn_fixed_is_lu ? k + s < used : used > 0) subtract(&self->held, now[s], self->shared[s], 0);
    }
    if (!gn_fixed_is_lu) gn_team_barrier(self->team);
  }
}

/* Magnitudes compare as their bits do. A double's last bits make way for the position, so that as in LAPACK the first
 * of equals wins. */
GN_INLINE int find_pivot(const worker *self, int k) {
  const gn_real magnitude = gn_magnitude(self->held.at[0]);
  unsigned long bits = 0;
  gn_copy_bytes(&bits, &magnitude, sizeof magnitude);
  bits = GN_BLAS_IS_DOUBLE ? bits + POSITION_MASK : bits << 32; /* rounding up keeps the tiniest above zero */
  bits = self->position >= k ? (bits | POSITION_MASK) - (unsigned)(self->position - k) : 0;
  GN_COLLECTIVE(gn_reduce_across(self->team, GN_THREADS, &bits, sizeof bits, GN_JOIN(max, unsigned long)));
  return k + POSITION_MASK - (int)(bits & POSITION_MASK);
}

/* These finish the first element that is held, and return the row's multiplier. */

GN_INLINE gn_number step_of_lu(worker *self, line *pivot_row, int k) {
  const int pivot = find_pivot(self, k);
  if (self->position == pivot) {
    *pivot_row = self->held;
    *gn_pivot_at(self->pivots, k, 0) = pivot + 1;
  }
  self->position = self->position == pivot ? k : self->position == k ? pivot : self->position;
  gn_team_barrier(self->team);
  if (gn_magnitude(pivot_row->at[0]) == 0 && !self->status) self->status = k + 1;
  if (self->position <= k) return gn_constant(0);
  return self->held.at[0] = gn_divided(self->held.at[0], gn_divisor_of(pivot_row->at[0]));
}

GN_INLINE gn_number step_of_cholesky(worker *self, line *pivot_row, int k) {
  show_element(self, pivot_row, k, self->held.at[0]);
  gn_team_barrier(self->team);
  const gn_real square = gn_real_part(pivot_row->at[0]);
  if (!(square > 0) && !self->status) self->status = k + 1;
  if (self->position < k) return gn_constant(0);
  const gn_real root = gn_root(square), reciprocal = 1 / root;
  self->held.at[0] = self->position == k ? gn_number_of(root, 0) : gn_scaled(self->held.at[0], reciprocal);
  return gn_scaled(self->held.at[0], reciprocal);
}

/* Each step shifts the row along its registers, so that one step's code serves for all. */
GN_INLINE void factor_panel(worker *self, int first) {
  load(self->held.at, WIDTH, self->row, first, self->length);
  replay(self, first);
  ROLLED
  for (int k = first; k < first + WIDTH && k < self->columns; k++) {
    line *const pivot_row = &self->shared[k % 2];
    const gn_number multiplier = k >= self->rows  ? gn_constant(0)
                                 : gn_fixed_is_lu ? step_of_lu(self, pivot_row, k)
                                                  : step_of_cholesky(self, pivot_row, k);
    if (k < self->length) gn_put(self->row, 0, k, self->held.at[0]);
    if (gn_fixed_is_lu || self->position > k) subtract(&self->held, multiplier, *pivot_row, 1);
  }
  gn_team_barrier(self->team);
}

/* Each thread fetches the row that belongs in its place, which keeps the stores together. */
GN_INLINE void move_rows(worker *self, int *sources) {
  const int own = self->team.team_rank;
  sources[self->position < 0 ? own : self->position] = own;
  gn_team_barrier(self->team);
  const gn_matrix source = gn_submatrix(self->row, sources[own] - own, 0, 1, self->columns);
  const int end = sources[own] == own ? 0 : self->columns;
  ROLLED
  for (int first = 0; first < self->columns; first += WIDTH) {
    load(self->held.at, WIDTH, source, first, end);
    gn_team_barrier(self->team);
    char *next = gn_address_of(self->row, 0, first);
    FOR_COLUMNS(j) {
      if (j < end - first) gn_write_number(next, self->held.at[j]);
      next += self->row.across;
    }
  }
}

GN_INLINE char *member_of(gn_batch batch, char *first, gn_index member) {
  if (!gn_fixed_has_pointers) batch.pointers = NULL; /* so that the compiler knows which memory it is */
  return gn_member_of(batch, first, member);
}

GN_INLINE void factor(gn_team team, const gn_blas_job *job) {
  const gn_matrix a = job->task.of[GN_C];
  worker self = {.team = team,
                 .row = gn_submatrix(a, team.team_rank, 0, 1, a.columns),
                 .pivots = job->task.of[GN_PIVOTS],
                 .rows = (int)a.rows,
                 .columns = (int)a.columns};
  self.shared = gn_team_scratch(team, line, STEPS_AT_ONCE);
  self.position = team.team_rank < a.rows ? team.team_rank : -1;
  self.length = self.position < 0 ? 0 : gn_fixed_is_lu ? self.columns : self.position + 1;
  self.row.data = member_of(job->batches[GN_C], self.row.data, team.league_rank);
  if (gn_fixed_is_lu) self.pivots.data = member_of(job->batches[GN_PIVOTS], self.pivots.data, team.league_rank);
  ROLLED
  for (int first = 0; first < self.columns; first += WIDTH) factor_panel(&self, first);
  if (gn_fixed_is_lu) move_rows(&self, gn_team_scratch(team, int, team.team_size));
  if (team.team_rank == 0) *(int *)(job->results + team.league_rank * job->results_stride) = self.status;
}
#endif

static GN_TEAM_KERNEL(gn_blas_panels, team, value(gn_blas_job, job), fixed(bool, is_lu), fixed(bool, has_pointers)) {
#ifdef GN_DEVICE
  factor(team, &job);
#endif
}

gn_status GN_TYPED(gn_factor_by_panels)(const gn_blas_job *job, gn_stream stream) {
  const int registers = GN_BLAS_ELEMENT == GN_FLOAT ? 64 : 80; /* left alone, the compiler takes far more */
  const int threads = (int)gn_align_up((size_t)job->task.of[GN_C].rows, (size_t)stream->gpu->limits.warp_size);
  return gn_blas_panels(gn_teams(job->count, .team_size = threads,
                                 .scratch_bytes = STEPS_AT_ONCE * sizeof(line) + (size_t)threads * sizeof(int),
                                 .resident_teams = GN_PROCESSOR_REGISTERS / registers / threads, .stream = stream),
                        *job, job->task.operation == GN_FACTOR_LU,
                        job->batches[GN_C].pointers || gn_has_pivots_by_pointers(job));
}
