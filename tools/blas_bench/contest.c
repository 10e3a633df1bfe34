#include "tools/blas_bench/contest.h"

#include <math.h>

#include "tools/bench/clock.h"

enum { LEAST_SAMPLES = 5, MOST_SAMPLES = 2001, COMPARED_MATRICES = 2000, COMPACT_BYTES = 64 };
static const double SAMPLING_SECONDS = 0.01;

static bool repeats = true;
void time_only_once(void) { repeats = false; }

gn_index element_bytes(gn_element element) { return element == GN_FLOAT ? 4 : element == GN_COMPLEX_DOUBLE ? 16 : 8; }

static gn_index offset_of(const batch *of, gn_index q, gn_index i, gn_index j) {
  const gn_index elements = (of->pack == 1 ? q * of->pack_stride : q / of->pack * of->pack_stride + q % of->pack) +
                            i * of->stride[1] + j * of->stride[2];
  return elements * (of->element >= GN_COMPLEX_FLOAT ? 2 : 1);
}

static double real_part(const batch *of, gn_index offset) {
  return of->element % 2 ? ((double *)of->data)[offset] : ((float *)of->data)[offset];
}

static double noise(gn_index seed) {
  uint64_t bits = (uint64_t)seed * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  return (double)(int64_t)((bits ^ bits >> 27) * 0x94d049bb133111ebU) * 0x1p-63;
}

/* A dominant matrix is symmetric too. Complex elements are real, which costs the same. */
static GN_BOX_KERNEL(fill, (q, j, i), value(batch, of), value(gn_index, seed), value(bool, is_dominant)) {
  const gn_index place = is_dominant ? gn_index_min(i, j) * of.rows + gn_index_max(i, j) : j * of.rows + i,
                 offset = offset_of(&of, q, i, j);
  const double x =
      noise(seed + 3 * (q * of.rows * of.columns + place)) + (is_dominant && i == j ? (double)of.rows + 1 : 0);
  if (of.element % 2)
    ((double *)of.data)[offset] = x;
  else
    ((float *)of.data)[offset] = (float)x;
}

static GN_BOX_KERNEL(count_differences, (q, j, i), value(batch, one), value(batch, other), value(gn_index, first),
                     value(bool, is_lower), reduce(sum, gn_index, count)) {
  const double x = real_part(&one, offset_of(&one, first + q, i, j)),
               y = real_part(&other, offset_of(&other, first + q, i, j));
  *count += (i >= j || !is_lower) && !(fabs(x - y) <= 1e-2 * (fabs(x) + 0.01));
}

static GN_RANGE_KERNEL(list_pointers, q, value(void **, pointers), value(char *, first), value(gn_index, stride)) {
  pointers[q] = first + q * stride;
}

static void *allocate(contest *owner, gn_index bytes) {
  GN_VIEW(char, 1) *next = owner->memory;
  while (next->data) next++;
  gn_view_alloc(next, "contest", (bytes));
  return next->data;
}

static gn_index bytes_of(const batch *of) { return of->count * of->rows * of->columns * element_bytes(of->element); }

static batch make_batch(contest *owner, gn_index rows, gn_index columns, gn_index seed, bool is_dominant) {
  const workload *of = &owner->of;
  const gn_index pack = of->order == COMPACT       ? COMPACT_BYTES / element_bytes(of->element)
                        : of->order == INTERLEAVED ? of->count
                                                   : 1;
  batch made = {NULL,
                of->element,
                of->count,
                rows,
                columns,
                pack,
                pack * rows * columns,
                {1, of->order == BY_ROWS ? columns : pack, of->order == BY_ROWS ? 1 : pack * rows}};
  made.data = allocate(owner, bytes_of(&made) + COMPACT_BYTES * rows * columns);
  fill(gn_box((0, 0, 0), (of->count, columns, rows),
              .order = of->order == INTERLEAVED ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT),
       made, seed, is_dominant);
  return made;
}

static void **point_at(contest *owner, void *first, gn_index stride) {
  void **const pointers = allocate(owner, owner->of.count * (gn_index)sizeof(void *));
  list_pointers(gn_range(0, owner->of.count), pointers, first, stride);
  return pointers;
}

static bool is_in_place(gn_routine routine) {
  return routine != GN_GEMM && routine != GN_OMATCOPY && routine != GN_OMATADD && routine != GN_GETRI;
}

static bool takes_factors(gn_routine routine) { return routine == GN_GETRS || routine == GN_GETRI; }

static GN_BOX_KERNEL(choose_pivots, (q, k), view(int, 2, pivots)) {
  GN_AT(pivots, q, k) = (int)(k + 1 + (q + 5 * k) % (pivots.extent[1] - k));
}

static GN_VIEW(int, 2) pivots_of(const contest *given) {
  GN_VIEW(int, 2) pivots;
  gn_view_wrap(&pivots, given->pivots, (given->of.count, given->of.m),
               .layout = given->of.order == INTERLEAVED ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT);
  return pivots;
}

contest set_up(workload of) {
  const bool is_product = of.routine == GN_GEMM,
             is_triangle = of.routine == GN_TRMM || of.routine == GN_TRSM || takes_factors(of.routine),
             is_factor = of.routine == GN_GETRF || of.routine == GN_POTRF;
  const gn_index order = of.is_transposed && !takes_factors(of.routine) ? of.n : of.m;
  const gn_index a_rows = is_factor     ? 0
                          : is_triangle ? order
                                        : of.m,
                 a_columns = is_triangle  ? order
                             : is_product ? of.k
                                          : of.n;
  const gn_index b_rows = is_product ? of.k : of.routine == GN_OMATADD ? of.m : 0, bytes = element_bytes(of.element);
  const gn_index multiple = gn_backend_is_gpu() ? 32 : 8; /* as .padded would align an interleaved batch */
  if (!of.count)
    of.count = (of.bytes / bytes / (a_rows * a_columns + (b_rows + of.m) * of.n) / multiple + 1) * multiple;
  contest made = {.of = of};
  made.a = of.is_transposed ? make_batch(&made, a_columns, a_rows, 0, is_triangle)
                            : make_batch(&made, a_rows, a_columns, 0, is_triangle);
  made.b = make_batch(&made, b_rows, of.n, 1, false);
  /* MKL's compact LU cannot pivot, so what it is compared on needs no swaps. */
  const bool is_dominant =
      of.routine == GN_POTRF || (of.routine == GN_GETRF && of.order >= INTERLEAVED && !gn_backend_is_gpu());
  made.c = make_batch(&made, of.m, of.n, 2, is_dominant);
  if (is_in_place(of.routine)) made.pristine = make_batch(&made, of.m, of.n, 2, is_dominant);
  made.pivots = allocate(&made, is_factor || takes_factors(of.routine) ? of.count * of.m * (gn_index)sizeof(int) : 0);
  if (takes_factors(of.routine)) choose_pivots(gn_box((0, 0), (of.count, of.m)), pivots_of(&made));
  made.info = allocate(&made, of.count * (gn_index)sizeof(int));
  if (gn_backend_is_gpu() && of.order == BY_COLUMNS) {
    made.a_pointers = point_at(&made, made.a.data, made.a.pack_stride * bytes);
    made.b_pointers = point_at(&made, made.b.data, made.b.pack_stride * bytes);
    made.c_pointers = point_at(&made, made.c.data, made.c.pack_stride * bytes);
    made.pivot_pointers = point_at(&made, made.pivots, of.n * (gn_index)sizeof(int));
  }
  return made;
}

void tear_down(contest *done) {
  for (size_t m = 0; m < sizeof done->memory / sizeof *done->memory; m++) gn_view_free(&done->memory[m]);
}

#define AS_VIEW(T, of)                                    \
  ((GN_VIEW(T, 3)){(T *)(of).data,                        \
                   {(of).count, (of).rows, (of).columns}, \
                   {(of).pack == 1 ? (of).pack_stride : 1, (of).stride[1], (of).stride[2]}})
#define RUN_IN(T)                                                                                     \
  {                                                                                                   \
    const GN_VIEW(T, 3) a = AS_VIEW(T, given->a), b = AS_VIEW(T, given->b), c = AS_VIEW(T, given->c); \
    switch (of->routine) {                                                                            \
      case GN_GEMM: gn_gemm(1, a, b, 0, c, .trans_a = op); break;                                     \
      case GN_TRMM: gn_trmm(1, a, c, .side = side, .trans = op); break;                               \
      case GN_TRSM: gn_trsm(1, a, c, .side = side, .trans = op); break;                               \
      case GN_GETRF: gn_getrf(c, pivots, info); break;                                                \
      case GN_GETRS: gn_getrs(a, pivots, c, .trans = op); break;                                      \
      case GN_GETRI: gn_getri(a, pivots, c, info); break;                                             \
      case GN_POTRF: gn_potrf(c, info); break;                                                        \
      case GN_OMATCOPY: gn_omatcopy(2, a, c, .trans = op); break;                                     \
      default: gn_omatadd(2, a, 3, b, c, .trans_a = op);                                              \
    }                                                                                                 \
  }

void run_granum(const contest *given) {
  const workload *of = &given->of;
  const gn_trans op = of->is_transposed ? GN_TRANS : GN_NO_TRANS;
  const gn_side side = of->is_transposed ? GN_SIDE_RIGHT : GN_SIDE_LEFT;
  const GN_VIEW(int, 2) pivots = pivots_of(given);
  GN_VIEW(int, 1) info;
  gn_view_wrap(&info, given->info, (of->count));
  switch (of->element) {
    case GN_FLOAT: RUN_IN(float) break;
    case GN_DOUBLE: RUN_IN(double) break;
    case GN_COMPLEX_FLOAT: RUN_IN(gn_complex_float) break;
    default: RUN_IN(gn_complex_double)
  }
}

static void copy_bytes(char *to, char *from, gn_index bytes) {
  const GN_VIEW(char, 1) target = {to, {bytes}, {1}}, source = {from, {bytes}, {1}};
  gn_deep_copy(target, source, .async = true);
}

double time_entrant(entrant *run, const contest *given) {
  static double samples[MOST_SAMPLES];
  int count = -1; /* the first call may compile */
  for (double spent = 0;
       count < (repeats ? LEAST_SAMPLES : 0) || (repeats && count < MOST_SAMPLES && spent < SAMPLING_SECONDS);
       count++) {
    if (given->pristine.data) copy_bytes(given->c.data, given->pristine.data, bytes_of(&given->c));
    gn_fence();
    const double start = seconds_now();
    run(given);
    gn_fence();
    samples[count < 0 ? 0 : count] = seconds_now() - start;
    spent += count < 0 ? 0 : samples[count];
  }
  return median_of(samples, (size_t)count);
}

static void copy_half_onto_half(const contest *given) {
  copy_bytes(given->c.data, given->c.data + given->c.count / 2, given->c.count / 2);
}

double time_floor(const contest *given) {
  const workload *of = &given->of;
  const gn_index ints = of->routine == GN_GETRF || takes_factors(of->routine) ? of->m + 1 : of->routine == GN_POTRF;
  contest copy = {.c.count = bytes_of(&given->a) + bytes_of(&given->b) +
                             (1 + is_in_place(of->routine)) * bytes_of(&given->c) +
                             ints * of->count * (gn_index)sizeof(int)};
  copy.c.count = (gn_index)gn_align_up((size_t)copy.c.count, 1024);
  copy.c.data = allocate(&copy, copy.c.count);
  const double seconds = time_entrant(copy_half_onto_half, &copy);
  tear_down(&copy);
  return seconds;
}

bool outputs_agree(const contest *one, const contest *other) {
  const batch *c = &one->c;
  const gn_index count = gn_index_min(c->count, COMPARED_MATRICES);
  gn_index differences = 0;
  count_differences(gn_box((0, 0, 0), (count, c->columns, c->rows)), *c, other->c, c->count - count,
                    one->of.routine == GN_POTRF, &differences);
  return 100 * differences <= count * c->rows * c->columns;
}
