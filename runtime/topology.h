/* How many threads suit a machine, and where they should run. */
#ifndef RUNTIME_TOPOLOGY_H
#define RUNTIME_TOPOLOGY_H

#include <hwloc.h>
#include <stdbool.h>

/* The number of cores that `allowed` touches, and at least 1: a core's second hardware thread rarely helps. */
int gn_topology_cores(hwloc_topology_t topology, hwloc_const_cpuset_t allowed);

/* With one thread for each allowed core, sets `home` to the allowed part of the NUMA node of thread number `thread`,
 * so that the pages it first touches stay near it. Within a node the scheduler is left to choose, which is why
 * independent processes never end up pinned to the same cores. False if there is only one such node. */
bool gn_topology_home(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, int thread, hwloc_cpuset_t home);

#endif
