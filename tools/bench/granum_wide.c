#include <granum.h>

typedef double real;
typedef int64_t integer;
GN_DECLARE_VIEW_ALIAS(real, double);
GN_DECLARE_VIEW_ALIAS(integer, int64_t);

#define RUN_WORKLOAD run_granum_wide
#include "tools/bench/granum_workloads.h"
