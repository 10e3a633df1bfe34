#include "runtime/threads.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "runtime/node.h"
#include "runtime/topology.h"

enum { SPINS_BEFORE_YIELD = 500 };

static pthread_once_t surveyed = PTHREAD_ONCE_INIT;
static int thread_count;
static const gn_node *filled; /* NULL when placement is left to OpenMP */

static bool user_places_threads(void) { return getenv("OMP_PROC_BIND") || omp_get_proc_bind() != omp_proc_bind_false; }
static bool user_counts_threads(void) {
  return getenv("OMP_NUM_THREADS") || omp_get_max_threads() != omp_get_num_procs();
}

static void survey_machine(void) {
  const gn_node *node = gn_node_get();
  thread_count = omp_get_max_threads();
  if (!user_places_threads() && node->topology) {
    if (!user_counts_threads()) thread_count = gn_node_share_of_cores();
    /* A process that fills only part of its CPU set may have neighbours, which only the scheduler can see. */
    if (thread_count == gn_topology_cores(node->topology, node->cpus)) filled = node;
  }
  if (thread_count > omp_get_thread_limit()) thread_count = omp_get_thread_limit();
}

int gn_threads_count(void) {
  pthread_once(&surveyed, survey_machine);
  return thread_count;
}

/* Thread 0 is the user's own, and what it starts would inherit a binding, so it is left alone. */
static void move_home(int thread, int granted) {
  static _Thread_local bool is_home;
  if (is_home || thread == 0 || !filled || granted != thread_count) return;
  is_home = true;
  hwloc_cpuset_t home = hwloc_bitmap_alloc();
  if (home && gn_topology_home(filled->topology, filled->cpus, thread, home))
    hwloc_set_cpubind(filled->topology, home, HWLOC_CPUBIND_THREAD);
  hwloc_bitmap_free(home);
}

void gn_threads_run(int threads, gn_thread_job *job, void *context) {
  if (threads == 1) {
    job(context, 0, 1);
    return;
  }
#pragma omp parallel num_threads(threads)
  {
    const int thread = omp_get_thread_num(), granted = omp_get_num_threads();
    move_home(thread, granted);
    job(context, thread, granted);
  }
}

void gn_threads_pause(unsigned *spins) {
  if (++*spins > SPINS_BEFORE_YIELD)
    sched_yield();
  else
    gn_relax();
}

double gn_seconds(void) { return omp_get_wtime(); }
