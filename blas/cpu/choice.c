#include "blas/cpu/cpu.h"

/* A pack that outgrows the cache is still quicker than scalars, unless most of its lanes are spare. */
enum { CACHED_ELEMENTS = 3 << 14, MOST_PACKED_ELEMENTS = 3 << 16 };

/* The least orders at which vectors along a triangular task's lines beat packs. */
enum { ALONG_LINES_FROM = 5, TRANSPOSED_FROM = 14, WITH_SPARE_LANES_FROM = 29, FEW_SPARE_LANES = 4 };

/* The least sizes at which the other kernels gain, and the limits of what counts as short, and as in the cache. */
enum {
  DOTS_FROM = 8,
  HALVES_FROM = 32,
  SHORT_MEASURED = 128,
  LONG_VECTOR = 4096,
  MOST_LANES = 16,
  CACHED_VECTOR_ELEMENTS = 1 << 19
};

#ifdef __x86_64__
#define SETS(name) \
  { GN_FOR_ALL_SETS(name) }
#else
#define SETS(name) \
  { name##_0 }
#endif

static gn_cpu_runner *const packs[][GN_INSTRUCTION_SETS] = {SETS(gn_run_packs_0), SETS(gn_run_packs_1),
                                                            SETS(gn_run_packs_2), SETS(gn_run_packs_3)};
static gn_cpu_runner *const rows[][GN_INSTRUCTION_SETS] = {SETS(gn_multiply_rows_on_0), SETS(gn_multiply_rows_on_1)};
static gn_cpu_runner *const triangles[][GN_INSTRUCTION_SETS] = {SETS(gn_apply_triangles_0), SETS(gn_apply_triangles_1)};
static gn_cpu_runner *const dots[][GN_INSTRUCTION_SETS] = {SETS(gn_take_dots_0), SETS(gn_take_dots_1)};
static gn_cpu_runner *const halves[] = {gn_run_in_halves_0, gn_run_in_halves_1};

bool gn_has_vectors_along_rows(const gn_blas_job *job) {
  const gn_matrix *of = job->task.of;
  const gn_index bytes = gn_element_bytes(job->element);
  return job->task.operation == GN_MULTIPLY && !gn_is_complex(job->element) && of[GN_C].columns > 1 &&
         of[GN_B].across == bytes && of[GN_C].across == bytes;
}

bool gn_has_vectors_down_columns(const gn_blas_job *job, gn_instruction_set set) {
  const gn_index bytes = gn_element_bytes(job->element);
  return set == GN_AVX512 && job->task.operation == GN_MULTIPLY_TRIANGLE && job->task.of[GN_A].down == bytes &&
         job->task.of[GN_C].down == bytes;
}

/* Transposing costs a whole square of vectors, however little of it the matrix fills. */
static bool suits_triangles(const gn_blas_job *job, gn_instruction_set set) {
  const gn_matrix c = job->task.of[GN_C];
  const gn_index bytes = gn_element_bytes(job->element);
  if (job->task.operation != GN_MULTIPLY_TRIANGLE && job->task.operation != GN_SOLVE_TRIANGLE) return false;
  if (c.across != bytes && c.down != bytes) return false;
  if (job->count < GN_FEW_MATRICES) return true;
  const size_t lanes = (16U << set) / (unsigned)bytes, padded_rows = gn_align_up((size_t)c.rows, lanes);
  if (gn_has_vectors_down_columns(job, set))
    return c.rows >= ((gn_index)padded_rows - c.rows <= FEW_SPARE_LANES ? ALONG_LINES_FROM : WITH_SPARE_LANES_FROM);
  if (c.columns <= (gn_index)lanes / 2) return false;
  if (c.across == bytes) return c.rows >= ALONG_LINES_FROM;
  const double moved = (double)padded_rows * (double)gn_align_up((size_t)c.columns, lanes);
  return c.rows >= ((double)c.rows * (double)c.columns >= 0.8 * moved ? TRANSPOSED_FROM : WITH_SPARE_LANES_FROM);
}

static bool suits_dots(const gn_blas_job *job, int threads) {
  const gn_matrix *of = job->task.of;
  const gn_index bytes = gn_element_bytes(job->element), length = of[GN_A].rows;
  if (job->task.operation == GN_MULTIPLY)
    return of[GN_C].rows == 1 && of[GN_C].columns >= DOTS_FROM && of[GN_A].columns >= DOTS_FROM &&
           of[GN_A].across == bytes && of[GN_B].down == bytes;
  const gn_role other = job->task.operation == GN_MEASURE ? GN_A : GN_B;
  const gn_batch x = job->batches[GN_A], y = job->batches[other];
  if (gn_region_written(job->task, GN_C) || x.pointers || y.pointers) return false;
  /* A few long vectors are better cut into segments, and memory is quicker when read one vector at a time. */
  if (job->count < (length < LONG_VECTOR ? DOTS_FROM : (gn_index)MOST_LANES * threads)) return false;
  if (x.stride == bytes && y.stride == bytes) return true;
  return of[GN_A].down == bytes && of[other].down == bytes &&
         (length <= (other == GN_A ? SHORT_MEASURED : DOTS_FROM) ||
          length <= CACHED_VECTOR_ELEMENTS / job->count * threads);
}

/* A pack needs its pivots evenly spaced. For a few sums or vectors, packing would be most of the work. */
static bool fits_packs(const gn_blas_job *job) {
  if (!gn_region_written(job->task, GN_C) || gn_has_pivots_by_pointers(job)) return false;
  if (job->count < GN_FEW_MATRICES && (job->task.operation == GN_ADD || gn_by_lines(job->task.of[GN_C]).rows == 1))
    return false;
  double elements = 0;
  for (gn_role role = GN_A; role <= GN_C; role++)
    if (gn_region_used(job->task, role))
      elements += (double)job->task.of[role].rows * (double)job->task.of[role].columns;
  return elements <= (job->count < GN_FEW_MATRICES ? CACHED_ELEMENTS : MOST_PACKED_ELEMENTS);
}

/* It takes the matrices one at a time, so many threads are better given one each. */
static bool suits_halves(const gn_blas_job *job, int threads) {
  const gn_matrix c = job->task.of[GN_C];
  if (job->task.operation < GN_SOLVE_CHOLESKY || job->task.operation > GN_FACTOR_CHOLESKY || job->overwrites_a)
    return false;
  if (gn_by_lines(c).across != gn_element_bytes(job->element) || gn_index_min(job->count, threads) > GN_FEW_MATRICES)
    return false;
  return c.rows / (fits_packs(job) ? job->count : 1) >= HALVES_FROM;
}

/* It copies b, and so needs enough rows to pay for that. */
static bool suits_parts(const gn_blas_job *job) {
  enum { LEAST_ROWS = 8, LEAST_TERMS = 1 << 12 };
  const gn_matrix b = job->task.of[GN_B], c = job->task.of[GN_C];
  if (job->task.operation != GN_MULTIPLY || c.columns == 1 || c.across != gn_element_bytes(job->element)) return false;
  if (c.rows < LEAST_ROWS || c.rows < gn_index_min(b.rows, b.columns) || c.rows * c.columns < LEAST_TERMS / b.rows)
    return false;
  return job->count < GN_FEW_MATRICES || !fits_packs(job);
}

gn_cpu_runner *gn_choose_cpu_kernel(const gn_blas_job *job, const gn_runtime *runtime) {
  const gn_instruction_set set = runtime->instruction_set;
  if (!gn_is_complex(job->element)) {
    if (gn_has_vectors_along_rows(job)) return rows[job->element][set];
    if (suits_triangles(job, set)) return triangles[job->element][set];
    if (suits_dots(job, runtime->host_threads)) return dots[job->element][set];
    if (suits_halves(job, runtime->host_threads)) return halves[job->element];
  } else if (suits_parts(job)) {
    return gn_multiply_by_parts;
  }
  return fits_packs(job) && !gn_is_row_of_long_sums(job) ? packs[job->element][set] : NULL;
}
