#include "tests/support/testing.h"

#include <string.h>

const team_shape team_shapes[] = {{0, 0}, {0, GN_AUTO}, {1, 1},  {1, 32},  {2, 4},
                                  {3, 1}, {13, 4},      {64, 8}, {127, 1}, {1024, 2}};

gn_index random_between(gn_index low, gn_index high) {
  static uint64_t state = 20270102;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return low + (gn_index)((state >> 16) % (uint64_t)(high - low + 1));
}

bool is_checking(void) { return strcmp(gn_backend_name(), "check") == 0; }
gn_index unless_checking(gn_index usual, gn_index smaller) { return is_checking() ? smaller : usual; }

void check_failure(gn_status found, gn_status expected, const char *const *words, int line) {
  cr_assert(found == expected, "line %d: the status is %d, not %d: %s", line, found, expected, gn_last_error());
  for (; *words; words++)
    cr_assert(strstr(gn_last_error(), *words), "line %d: no \"%s\" in: %s", line, *words, gn_last_error());
}

gn_status with_fence(gn_status launched) { return launched != GN_OK ? launched : gn_fence(); }
