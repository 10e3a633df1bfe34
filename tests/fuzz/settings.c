/* Fuzzes the settings. Each line of the input is the value of one variable; none names a file or a program. */
#include <granum/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/ranks.h"
#include "runtime/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const variables[] = {"GRANUM_BACKEND", "GRANUM_SIMD",  "GRANUM_BOUNDS_CHECK",      "SLURM_PROCID",
                                        "SLURM_LOCALID",  "SLURM_NODEID", "SLURM_STEP_TASKS_PER_NODE"};

static void expect_cause(gn_status status) {
  if (status != GN_OK && !strstr(gn_last_error(), "GRANUM_")) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  /* putenv, unlike setenv, keeps no copy of each value. */
  static char entries[sizeof variables / sizeof *variables][2 * PATH_MAX];
  char *const text = strndup((const char *)data, size), *rest = text;
  for (size_t v = 0; v < sizeof variables / sizeof *variables; v++) {
    const char *value = strsep(&rest, "\n");
    snprintf(entries[v], sizeof entries[v], "%s=%s", variables[v], value ? value : "");
    putenv(entries[v]);
  }
  free(text);

  gn_ranks ranks;
  gn_read_ranks(&ranks);
  if (ranks.world < 0 || ranks.local < 0 || ranks.local >= ranks.local_count) abort();

  bool is_on = false;
  gn_set_error_handler(gn_errors_return);
  expect_cause(gn_read_switch("GRANUM_BOUNDS_CHECK", &is_on));
  expect_cause(gn_initialize());
  expect_cause(gn_finalize());
  return 0;
}
