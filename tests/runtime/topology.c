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

enum { MOST_RANKS = 24, MOST_GPUS = 8 };

static void match(const char *const *rank_cpus, int ranks, const char *const *gpu_cpus, int gpus, int *chosen) {
  hwloc_cpuset_t sets[MOST_RANKS + MOST_GPUS];
  for (int s = 0; s < ranks + gpus; s++)
    hwloc_bitmap_list_sscanf(sets[s] = hwloc_bitmap_alloc(), s < ranks ? rank_cpus[s] : gpu_cpus[s - ranks]);
  gn_topology_match(sets, ranks, sets + ranks, gpus, chosen);
  for (int s = 0; s < ranks + gpus; s++) hwloc_bitmap_free(sets[s]);
}

Test(topology, ranks_take_near_gpus_but_never_share_one_while_another_is_idle) {
  static const struct {
    const char *rank_cpus[4];
    int ranks, expected[4];
  } cases[] = {{{"0-3", "4-7", "8-11", "12-15"}, 4, {2, 3, 0, 1}},
               {{"0-7", "8-15", "0-7", "8-15"}, 4, {2, 0, 3, 1}},
               {{"0", "1", "2", "3"}, 4, {2, 3, 0, 1}},
               {{"0-15", "0-15", "0-15", "0-15"}, 4, {0, 1, 2, 3}},
               {{"0-7", "8-15"}, 2, {2, 0}}};
  FOR_EACH(tried, cases) {
    int chosen[4] = {0};
    match(tried->rank_cpus, tried->ranks, (const char *[]){"8-15", "8-15", "0-7", "0-7"}, 4, chosen);
    cr_assert_arr_eq(chosen, tried->expected, sizeof chosen, "case %td", tried - cases);
  }
}

Test(topology, any_ranks_load_any_gpus_evenly) {
  static const char *const places[] = {"0-3", "4-7", "8-15", "0-15", "2", "99"};
  for (int trial = 0; trial < 500; trial++) {
    const int ranks = (int)random_between(1, MOST_RANKS), gpus = (int)random_between(1, MOST_GPUS);
    const char *cpus[MOST_RANKS + MOST_GPUS];
    for (int s = 0; s < ranks + gpus; s++) cpus[s] = places[random_between(0, COUNT_OF(places) - 1)];
    int chosen[MOST_RANKS], loads[MOST_GPUS] = {0};
    match(cpus, ranks, cpus + ranks, gpus, chosen);
    for (int r = 0; r < ranks; r++) {
      cr_assert(chosen[r] >= 0 && chosen[r] < gpus);
      loads[chosen[r]]++;
    }
    for (int g = 0; g < gpus; g++) cr_assert(loads[g] == ranks / gpus || loads[g] == (ranks + gpus - 1) / gpus);
  }
}
