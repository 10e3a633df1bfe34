#ifndef COUNTERS_H
#define COUNTERS_H

#include <granum.h>

static inline int weight(void) { return 1; }

GN_DECLARE_RANGE_KERNEL(count_in_archive, reduce(sum, int, total));
GN_DECLARE_RANGE_KERNEL(count_in_shared_library, reduce(sum, int, total));

#endif
