/* The machine that this process runs on, and its share of it among the ranks of a job. */
#ifndef RUNTIME_NODE_H
#define RUNTIME_NODE_H

#include <granum/ranks.h>
#include <hwloc.h>

#include "runtime/gpu/driver.h"

typedef struct gn_node {
  hwloc_topology_t topology; /* of the whole machine; NULL if hwloc cannot read it, and then there are no `cpus` */
  hwloc_cpuset_t cpus;       /* that this process may use */
  const char *launcher;      /* NULL outside a job */
  gn_ranks ranks;
  hwloc_cpuset_t *rank_cpus; /* of each local rank; NULL unless they have told each other */
} gn_node;

const gn_node *gn_node_get(void);

/* Not thread safe. */
gn_status gn_node_set_ranks(gn_ranks ranks, const gn_cpu_set *cpus);

/* The cores of this process's CPU set, less what other ranks on the same ones need. Needs the topology. */
int gn_node_share_of_cores(void);

/* Empty if Linux does not say. */
void gn_node_cpus_near(const gn_gpu_identity *gpu, hwloc_cpuset_t near);

/* Device 0 outside a job, and if the driver fails, which opening the device then explains. */
int gn_node_choose_gpu(gn_gpu_driver_loader *load_driver);

#endif
