/* How the processes of a job share a node. <granum/mpi.h> calls these; so may code that has another way to talk. */
#ifndef GRANUM_RANKS_H
#define GRANUM_RANKS_H

#include <granum/errors.h>

typedef struct gn_ranks {
  int world;              /* this process's number in the job */
  int local, local_count; /* and among those on its node */
} gn_ranks;

/* A bit for each CPU, by the number that Linux gives it. */
typedef struct gn_cpu_set {
  unsigned long words[64];
} gn_cpu_set;

GN_API gn_cpu_set gn_process_cpus(void);

/* Starts the runtime, with a GPU and a thread count that suit `cpus`, the set of each local rank in order. Fails with
 * GN_ERROR_ARGUMENT if the runtime has been started before. */
GN_API gn_status gn_initialize_among(gn_ranks ranks, const gn_cpu_set *cpus);

#endif
