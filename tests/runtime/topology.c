/* Thread counts and homes on machines that hwloc makes up. */
#include "runtime/topology.h"

#include "tests/support/testing.h"

static hwloc_topology_t machine;
static hwloc_cpuset_t allowed, home;

/* CPUs 0 to 7 are the first node's, and each core has two. */
static void make_machine(void) {
  cr_assert(hwloc_topology_init(&machine) == 0 &&
            hwloc_topology_set_synthetic(machine, "pack:2 numa:1 core:4 pu:2") == 0);
  cr_assert(hwloc_topology_load(machine) == 0);
  allowed = hwloc_bitmap_alloc();
  home = hwloc_bitmap_alloc();
}

TestSuite(topology, .init = make_machine);

static int cores_among(const char *cpus) {
  hwloc_bitmap_list_sscanf(allowed, cpus);
  return gn_topology_cores(machine, allowed);
}

static const char *home_of(int thread, const char *cpus) {
  static char text[64];
  hwloc_bitmap_list_sscanf(allowed, cpus);
  if (!gn_topology_home(machine, allowed, thread, home)) return "anywhere";
  hwloc_bitmap_list_snprintf(text, sizeof text, home);
  return text;
}

Test(topology, there_is_a_thread_for_each_allowed_core) {
  cr_assert(cores_among("0-15") == 8 && cores_among("0-3") == 2 && cores_among("0,2,5,15") == 4 &&
            cores_among("99") == 1);
}

Test(topology, threads_keep_to_a_node_and_never_to_a_core) {
  cr_assert_str_eq(home_of(3, "0-15"), "0-7");
  cr_assert_str_eq(home_of(4, "0-15"), "8-15");
  cr_assert_str_eq(home_of(2, "4-11"), "8-11");
  cr_assert_str_eq(home_of(1, "0-7"), "anywhere");
}
