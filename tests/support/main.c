/* Runs the suites on the backend that GRANUM_BACKEND names. If this machine lacks it, CTest is told to report a skip.
 */
#include <stdio.h>
#include <string.h>

#include "tests/support/testing.h"

enum { SKIPPED = 77 };

int main(int count, char **words) {
  struct criterion_test_set *tests = criterion_initialize();
  int status = 0;
  if (criterion_handle_args(count, words, true)) {
    gn_set_error_handler(gn_errors_return);
    if (gn_initialize() == GN_OK) {
      printf("Testing the %s backend\n", gn_backend_name());
      fflush(stdout);
      status = !criterion_run_all_tests(tests);
    } else {
      puts(gn_last_error());
      status = strstr(gn_last_error(), "unavailable") ? SKIPPED : 1;
    }
  }
  criterion_finalize(tests);
  return status;
}
