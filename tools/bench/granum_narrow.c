#include <granum.h>

typedef float real;
typedef int32_t integer;
GN_DECLARE_VIEW_ALIAS(real, float);
GN_DECLARE_VIEW_ALIAS(integer, int32_t);

#define RUN_WORKLOAD run_granum_narrow
#include "tools/bench/granum_workloads.h"
