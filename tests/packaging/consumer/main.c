#include <stdio.h>

#include "counters.h"

static GN_RANGE_KERNEL(count_here, i, reduce(sum, int, total)) { *total += weight(); }

int main(void) {
  int here = 0, archived = 0, shared = 0;
  count_here(gn_range(0, 10), &here);
  count_in_archive(gn_range(0, 20), &archived);
  count_in_shared_library(gn_range(0, 30), &shared);
  printf("%s: %d %d %d\n", gn_backend_name(), here, archived, shared);
  return 0;
}
