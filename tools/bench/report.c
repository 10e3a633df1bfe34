#include "tools/bench/report.h"

#include <granum/runtime.h>
#include <math.h>
#include <stdlib.h>

report begin_report(const char *json_path, bool has_peer) {
  const report begun = {.json = json_path ? fopen(json_path, "w") : NULL};
  if (json_path && !begun.json) {
    fprintf(stderr, "granum-bench: cannot write ");
    perror(json_path);
    exit(EXIT_FAILURE);
  }
  if (begun.json)
    fprintf(begun.json,
            "{\"version\": \"" GN_VERSION "\", \"backend\": \"%s\", \"threads\": %d, \"peer\": %s,\n \"results\": [",
            gn_backend_name(), gn_concurrency(), has_peer ? "\"Kokkos\"" : "null");

  printf("%s, %d threads. Times are in microseconds; a ratio above 1 means that Granum is quicker.\n",
         gn_backend_name(), gn_concurrency());
  printf("%-28s %9s %10s %7s %10s %7s", "workload", "size", "Granum", "GB/s", "limit", "ratio");
  if (has_peer) printf(" %10s %7s", "Kokkos", "ratio");
  putchar('\n');
  return begun;
}

static void write_number(FILE *json, const char *key, double number) {
  fprintf(json, isfinite(number) ? ", \"%s\": %.6g" : ", \"%s\": null", key, number);
}

/* The names are the benchmark's own, and need no escapes. */
static void write_result(FILE *json, const result *found, const char *size, bool is_first) {
  fprintf(json, "%s\n  {\"name\": \"%s\", \"variant\": \"%s\", \"size\": \"%s\", \"bytes\": %.0f", is_first ? "" : ",",
          found->posed->of.name, found->variant ? found->variant : "", size, bytes_of(found->posed));
  write_number(json, "granum_us", found->time);
  write_number(json, "limit_us", found->limit);
  write_number(json, "peer_us", found->peer);
  fputc('}', json);
}

void add_result(report *to, const result *found, bool has_peer) {
  const problem *posed = found->posed;
  char size[32];
  snprintf(size, sizeof size, posed->of.rank > 1 ? "%ld^%d" : "%ld", (long)posed->edge, posed->of.rank);
  if (to->json) write_result(to->json, found, size, to->rows++ == 0);

  const double rate = bytes_of(posed) / found->time;
  printf(found->variant ? "  %-26s" : "%-28s", found->variant ? found->variant : posed->of.name);
  printf(" %9s %10.2f %7.0f", size, found->time, 1e-3 * rate);
  if (found->variant)
    printf("   %3.0f%% of the usual rate", 100 * rate / found->usual_rate);
  else
    printf(" %10.2f %7.2f", found->limit, found->limit / found->time);
  if (has_peer) printf(" %10.2f %7.2f", found->peer, found->peer / found->time);
  putchar('\n');
  if (!has_peer || posed->of.task >= ATOMIC_ADD) return;
  to->ratio_log_sum += log(found->peer / found->time);
  to->ratio_count++;
}

bool end_report(report *ended, double cold, double cached) {
  const double mean = ended->ratio_count > 0 ? exp(ended->ratio_log_sum / ended->ratio_count) : NAN;
  if (ended->ratio_count > 0) printf("geometric mean over Kokkos, without the atomics: %.2f\n", mean);
  if (!isnan(cold)) printf("first launch: %.1f ms cold, %.2f ms from the cache\n", cold, cached);
  if (!ended->json) return true;
  fputs("\n ]", ended->json);
  write_number(ended->json, "geometric_mean", mean);
  write_number(ended->json, "cold_launch_ms", cold);
  write_number(ended->json, "cached_launch_ms", cached);
  fputs("}\n", ended->json);
  const bool has_failed = ferror(ended->json);
  if (fclose(ended->json) == 0 && !has_failed) return true;
  perror("granum-bench: cannot write the JSON");
  return false;
}
