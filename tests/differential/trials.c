/* Compares each generated kernel with its serial twin. */
#include <stdio.h>

#include "harness.h"

static outcome allocate_outcome(gn_index items, gn_space space) {
  outcome made = {0};
  gn_view_alloc(&made.hashes, "hashes", (items), .space = space);
  gn_view_alloc(&made.reals, "reals", (items), .space = space);
  return made;
}

static void free_outcome(outcome freed) {
  gn_view_free(&freed.hashes);
  gn_view_free(&freed.reals);
}

static bool is_same(int seed, outcome found, outcome wanted) {
  for (gn_index n = 0; n < wanted.hashes.extent[0]; n++) {
    const double real = GN_AT(found.reals, n), wanted_real = GN_AT(wanted.reals, n);
    if (GN_AT(found.hashes, n) == GN_AT(wanted.hashes, n) && fabs(real - wanted_real) < 1e-13) continue;
    printf("seed %d differs at item %ld: %lx and %.17g, not %lx and %.17g\n", seed, n, GN_AT(found.hashes, n), real,
           GN_AT(wanted.hashes, n), wanted_real);
    return false;
  }
  if (found.total != wanted.total)
    printf("seed %d differs in its total: %lx, not %lx\n", seed, found.total, wanted.total);
  return found.total == wanted.total;
}

static bool passes(const trial *tried) {
  const mixture given = {.first = -100, .low = 5, .tilt = -3, .flag = true, .pair = {0.25F, -8.3F}};
  const int width = 1 + tried->seed % 3;
  outcome found = allocate_outcome(tried->items, GN_BACKEND_SPACE), wanted = allocate_outcome(tried->items, GN_HOST);
  tried->serial(given, width, wanted.hashes.data, wanted.reals.data, &wanted.total);

  gn_set_error_handler(gn_errors_return);
  const bool has_run = tried->launch(given, width, &found) == GN_OK;
  if (!has_run) printf("seed %d fails: %s\n", tried->seed, gn_last_error());
  gn_set_error_handler(gn_errors_exit);

  outcome mirror = found;
  gn_view_mirror(&mirror.hashes, found.hashes);
  gn_view_mirror(&mirror.reals, found.reals);
  const bool has_passed = has_run && is_same(tried->seed, mirror, wanted);
  free_outcome(mirror);
  free_outcome(found);
  free_outcome(wanted);
  return has_passed;
}

int main(void) {
  int tried = 0, passed = 0;
  for (; trials[tried]; tried++) passed += passes(trials[tried]);
  printf("%d of %d kernels on %s agree with serial C\n", passed, tried, gn_backend_name());
  return passed != tried;
}
