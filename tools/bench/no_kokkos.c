/* Stands where kokkos.cpp would, in a build without Kokkos. */
#include <math.h>

#include "tools/bench/workload.h"

bool start_kokkos(const char *backend) {
  (void)backend;
  return false;
}

double run_kokkos(problem *posed) {
  (void)posed;
  return NAN;
}

void stop_kokkos(void) {}
