/* Each workload's inputs, and the serial loops that judge its answers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/bench/workload.h"

enum { NEIGHBOURS = 27 };

static void *allocate(int64_t count, size_t bytes) {
  void *data = calloc((size_t)count + 1, bytes);
  if (data) return data;
  fputs("granum-bench: out of memory\n", stderr);
  exit(EXIT_FAILURE);
}

static uint64_t scramble(uint64_t bits) {
  for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
  return bits ^ bits >> 32;
}

static double real_at(const problem *posed, const void *array, int64_t i) {
  return posed->of.is_narrow ? ((const float *)array)[i] : ((const double *)array)[i];
}

static int64_t integer_at(const problem *posed, const void *array, int64_t i) {
  return posed->of.is_narrow ? ((const int32_t *)array)[i] : ((const int64_t *)array)[i];
}

static void *random_array(const problem *posed, int64_t count, uint64_t seed) {
  void *array = allocate(count, posed->element_bytes);
#pragma omp parallel for
  for (int64_t i = 0; i < count; i++) {
    const uint64_t bits = scramble((seed << 40) + (uint64_t)i);
    const double fraction = (double)(bits >> 11) * 0x1p-53;
    if (posed->of.task == SCAN && posed->of.is_narrow)
      ((int32_t *)array)[i] = (int32_t)(bits & 15);
    else if (posed->of.task == SCAN)
      ((int64_t *)array)[i] = (int64_t)(bits & 15);
    else if (posed->of.is_narrow)
      ((float *)array)[i] = (float)fraction;
    else
      ((double *)array)[i] = fraction;
  }
  return array;
}

/* Each cell of a cube is coupled to itself and its 26 neighbours. */
static void connect_cells(problem *posed) {
  const int64_t n = posed->edge;
  posed->row_starts = allocate(posed->items + 1, sizeof(int));
  posed->columns = allocate(NEIGHBOURS * posed->items, sizeof(int));
  for (int64_t row = 0; row < posed->items; row++) {
    for (int64_t near = 0; near < NEIGHBOURS; near++) {
      const int64_t i = row / n / n + near / 9 - 1, j = row / n % n + near / 3 % 3 - 1, k = row % n + near % 3 - 1;
      if (i >= 0 && i < n && j >= 0 && j < n && k >= 0 && k < n)
        posed->columns[posed->nonzeros++] = (int)((i * n + j) * n + k);
    }
    posed->row_starts[row + 1] = (int)posed->nonzeros;
  }
}

static void pose_histogram(problem *posed) {
  posed->parts = posed->of.task == FAD_ADD ? FAD_PARTS : 1;
  posed->first = random_array(posed, posed->items * posed->parts, 1);
  posed->columns = allocate(posed->items, sizeof(int));
  for (int64_t i = 0; i < posed->items; i++)
    posed->columns[i] = (int)(scramble((uint64_t)i + 7) % (uint64_t)posed->of.bins);
  posed->output = allocate(posed->of.bins * posed->parts, sizeof(double));
  posed->bytes_read = (size_t)posed->items * ((size_t)posed->parts * sizeof(double) + sizeof(int));
  posed->bytes_written = (size_t)(posed->of.bins * posed->parts) * sizeof(double);
}

problem pose(workload of, bool is_on_gpu) {
  problem posed = {
      .of = of, .edge = is_on_gpu ? of.gpu_edge : of.cpu_edge, .items = 1, .element_bytes = of.is_narrow ? 4 : 8};
  for (int d = 0; d < of.rank; d++) posed.items *= posed.edge;
  const size_t array_bytes = (size_t)posed.items * posed.element_bytes;
  if (of.task == ALLOCATION || of.task == DISTINCT_ADD) posed.bytes_written = array_bytes;
  if (of.bins) pose_histogram(&posed);
  if (of.task == EMPTY_RANGE || of.task == EMPTY_TEAMS || of.task >= ALLOCATION) return posed;

  if (of.task == SPARSE_PRODUCT) connect_cells(&posed);
  posed.first = random_array(&posed, of.task == SPARSE_PRODUCT ? posed.nonzeros : posed.items, 1);
  posed.bytes_read = array_bytes;
  if (of.task == TRIAD || of.task == SPARSE_PRODUCT) posed.second = random_array(&posed, posed.items, 2);
  if (of.task == TRIAD) posed.bytes_read += array_bytes;
  if (of.task == SPARSE_PRODUCT)
    posed.bytes_read +=
        (size_t)posed.nonzeros * posed.element_bytes + (size_t)(posed.nonzeros + posed.items) * sizeof(int);
  if (of.task == BILINEAR_FORM) {
    posed.second = random_array(&posed, posed.edge, 2);
    posed.third = random_array(&posed, posed.edge, 3);
  } else if (of.task != SUM && of.task != BOX_SUM) {
    posed.output = allocate(posed.items, posed.element_bytes);
    posed.bytes_written = array_bytes;
  }
  return posed;
}

void forget_answer(problem *posed) {
  if (posed->output) memset(posed->output, 0xff, posed->bytes_written);
  posed->scalar = NAN;
}

void release(problem *posed) {
  void *const arrays[] = {posed->first, posed->second, posed->third, posed->output, posed->row_starts, posed->columns};
  for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++) free(arrays[a]);
}

static bool is_close(const problem *posed, double found, double expected) {
  return fabs(found - expected) <= (posed->of.is_narrow ? 1e-4 : 1e-10) * fabs(expected);
}

static double expected_scalar(const problem *posed) {
  double sum = 0;
  for (int64_t i = 0; i < posed->items; i++) {
    const bool is_weighted = posed->of.task == BILINEAR_FORM;
    const double weight =
        is_weighted ? real_at(posed, posed->second, i % posed->edge) * real_at(posed, posed->third, i / posed->edge)
                    : 1;
    sum += weight * real_at(posed, posed->first, i);
  }
  return sum;
}

static double expected_stencil(const problem *posed, int64_t i) {
  const int64_t n = posed->edge;
  double around = 0;
  for (int64_t stride = 1; stride < posed->items; stride *= n) {
    if (i / stride % n == 0 || i / stride % n == n - 1) return 0;
    around += real_at(posed, posed->first, i - stride) + real_at(posed, posed->first, i + stride);
  }
  return 0.4 * real_at(posed, posed->first, i) + 0.1 * around;
}

static double expected_element(const problem *posed, int64_t i) {
  if (posed->of.task == TRIAD) return real_at(posed, posed->first, i) + 3 * real_at(posed, posed->second, i);
  if (posed->of.task == STENCIL) return expected_stencil(posed, i);
  if (posed->of.task == LAYOUT_CHANGE) {
    int64_t reversed = 0;
    for (int d = 0; d < posed->of.rank; d++, i /= posed->edge) reversed = reversed * posed->edge + i % posed->edge;
    return real_at(posed, posed->first, reversed);
  }
  double sum = 0;
  for (int k = posed->row_starts[i]; k < posed->row_starts[i + 1]; k++)
    sum += real_at(posed, posed->first, k) * real_at(posed, posed->second, posed->columns[k]);
  return sum;
}

static bool is_scanned(const problem *posed) {
  int64_t sum = 0;
  for (int64_t i = 0; i < posed->items; sum += integer_at(posed, posed->first, i++))
    if (integer_at(posed, posed->output, i) != sum) return false;
  return true;
}

static bool is_binned(const problem *posed) {
  const int64_t parts = posed->parts, count = posed->of.bins * parts;
  double *sums = allocate(count, sizeof(double));
  for (int64_t k = 0; k < posed->items * parts; k++)
    sums[posed->columns[k / parts] * parts + k % parts] += real_at(posed, posed->first, k);
  int64_t right = 0;
  while (right < count && is_close(posed, real_at(posed, posed->output, right), sums[right])) right++;
  free(sums);
  return right == count;
}

bool is_answered(const problem *posed) {
  if (!posed->first) return posed->scalar == 0; /* nothing, the sum of a fresh allocation, or a count of errors */
  if (posed->of.bins) return is_binned(posed);
  if (!posed->output) return is_close(posed, posed->scalar, expected_scalar(posed));
  if (posed->of.task == SCAN) return is_scanned(posed);
  bool is_right = true;
#pragma omp parallel for reduction(&& : is_right)
  for (int64_t i = 0; i < posed->items; i++)
    is_right = is_right && is_close(posed, real_at(posed, posed->output, i), expected_element(posed, i));
  return is_right;
}
