/* A workload, its data on the host, and the contenders that run it. C++ includes this too. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tools/bench/clock.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum task {
  EMPTY_RANGE,
  EMPTY_TEAMS,
  SUM,
  TRIAD,
  BILINEAR_FORM,
  SPARSE_PRODUCT,
  SCAN,
  STENCIL,
  BOX_SUM,
  LAYOUT_CHANGE,
  ALLOCATION,
  ATOMIC_ADD, /* the atomic tasks come last */
  SCATTER_ADD,
  FAD_ADD,
  DISTINCT_ADD
} task;

typedef struct workload {
  const char *name;
  task task;
  int rank;                   /* the data is a cube of this many dimensions */
  int64_t gpu_edge, cpu_edge; /* and this long */
  bool is_narrow;             /* float or int32_t in place of double or int64_t */
  bool has_other_layout;
  int bins; /* that atomics add to */
} workload;

enum { QUEUED_LAUNCHES = 1000, EMPTY_LEAGUE = 16, CPU_ROWS_PER_TEAM = 256, FAD_PARTS = 6 };

/* Matrices are in row-major order. Contenders copy the inputs, and write their answer to `output` or `scalar`. */
typedef struct problem {
  workload of;
  int64_t edge, items, nonzeros, parts; /* `parts` is the doubles in each addend */
  size_t element_bytes, bytes_read, bytes_written;
  void *first, *second, *third, *output;
  int *row_starts, *columns; /* `columns` also says which bin each addend goes to */
  double scalar;
} problem;

problem pose(workload of, bool is_on_gpu);

/* Clears the answer, for the next contender. */
void forget_answer(problem *posed);

/* Compares every element with a plain serial loop. */
bool is_answered(const problem *posed);
void release(problem *posed);

/* Each returns microseconds per call. */
double run_granum_wide(problem *posed);
double run_granum_narrow(problem *posed);
double run_granum_atomics(problem *posed);
double run_bare_hardware(const problem *posed);
double run_bare_atomics(problem *posed);

/* False if this Kokkos has no execution space for the backend. */
bool start_kokkos(const char *backend);
double run_kokkos(problem *posed);
void stop_kokkos(void);

/* The median time of `calls` calls and one fence, per call, in microseconds. */
double time_calls(void (*call)(void *), void (*fence)(void *), void *context, int calls);
void fence_granum(void *unused);
void stop_repeating(void);

/* Milliseconds for a small kernel's first launch in a new process, with an empty cache and then with a warm one. Call
 * before the runtime starts. False on a CPU backend. */
bool time_first_launches(double *cold, double *cached);

#ifdef __cplusplus
}
#endif

#endif
