/* The table on standard output, and the same results as JSON. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <stdio.h>

#include "tools/bench/workload.h"

/* Times are in microseconds, and NaN if there is none or the answer was wrong. */
typedef struct result {
  const problem *posed;
  const char *variant; /* NULL for the usual size, type and layout */
  double time, limit, peer;
  double usual_rate; /* for a variant, in bytes per microsecond */
} result;

typedef struct report {
  FILE *json; /* NULL if it is not wanted */
  int rows, ratio_count;
  double ratio_log_sum;
} report;

static inline double bytes_of(const problem *posed) { return (double)(posed->bytes_read + posed->bytes_written); }

report begin_report(const char *json_path, bool has_peer);
void add_result(report *to, const result *found, bool has_peer);

/* The first launch's times are in milliseconds, or NaN. False if the JSON could not be written. */
bool end_report(report *ended, double cold, double cached);

#endif
