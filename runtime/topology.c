#include "runtime/topology.h"

static hwloc_obj_t next_core(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, hwloc_obj_t previous) {
  const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
  return hwloc_get_next_obj_covering_cpuset_by_depth(topology, allowed, depth, previous);
}

int gn_topology_cores(hwloc_topology_t topology, hwloc_const_cpuset_t allowed) {
  int cores = 0;
  for (hwloc_obj_t core = NULL; (core = next_core(topology, allowed, core));) cores++;
  return cores > 0 ? cores : 1;
}

bool gn_topology_home(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, int thread, hwloc_cpuset_t home) {
  hwloc_obj_t core = next_core(topology, allowed, NULL);
  for (int skipped = 0; core && skipped < thread; skipped++) core = next_core(topology, allowed, core);
  if (!core) return false;
  hwloc_cpuset_from_nodeset(topology, home, core->nodeset);
  hwloc_bitmap_and(home, home, allowed);
  return !hwloc_bitmap_iszero(home) && !hwloc_bitmap_isequal(home, allowed);
}
