/* One routine on one batch, and those who compete to run it. */
#ifndef TOOLS_BLAS_BENCH_CONTEST_H
#define TOOLS_BLAS_BENCH_CONTEST_H

#include <granum.h>

/* COMPACT is MKL's: interleaved within packs of one AVX-512 vector. */
typedef enum arrangement { BY_COLUMNS, BY_ROWS, INTERLEAVED, COMPACT } arrangement;

typedef struct workload {
  gn_routine routine;
  gn_element element;
  arrangement order;
  int m, n, k;
  bool is_transposed; /* a is, and a triangle is on the right */
  gn_index count;     /* 0 for as many as fill `bytes` */
  gn_index bytes;
} workload;

typedef struct batch {
  char *data;
  gn_element element;
  gn_index count, rows, columns;
  gn_index pack, pack_stride, stride[3];
} batch;

typedef struct contest {
  workload of;
  batch a, b, c, pristine; /* `pristine` restores a c that is updated in place */
  int *pivots, *info;
  void **a_pointers, **b_pointers, **c_pointers, **pivot_pointers;
  GN_VIEW(char, 1) memory[10];
} contest;

gn_index element_bytes(gn_element element);

/* Sets the count, if it was 0. */
contest set_up(workload of);
void tear_down(contest *done);

typedef void entrant(const contest *given);
entrant run_granum;

/* Medians, in seconds. The floor is a copy that reads and writes as many bytes as whole matrices make the routine. */
double time_entrant(entrant *run, const contest *given);
double time_floor(const contest *given);
void time_only_once(void);

/* Whether nearly all elements of the outputs are close. Rounding can change a pivot, and so a whole matrix. */
bool outputs_agree(const contest *one, const contest *other);

typedef struct peer {
  const char *name;
  /* NULL if the library is missing, or cannot run the workload. */
  entrant *(*enter)(const workload *of);
  arrangement order;
} peer;

extern const peer gpu_peers[], cpu_peers[]; /* each ends with one of no name */

/* From the file that the environment variable names, or else `file`; NULL if either is missing. A ? in the name
 * stands for the element's letter, from `letters`. */
typedef void function(void);
function *find_function(const char *variable, const char *file, const char *name, const char *letters,
                        gn_element element);

#endif
