#include "counters.h"

/* Each library gives the kernel a name of its own. */
GN_RANGE_KERNEL(COUNTER, i, reduce(sum, int, total)) { *total += weight(); }
