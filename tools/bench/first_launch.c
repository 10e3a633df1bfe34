/* What a kernel's first launch costs on a GPU. Only a new process forgets a kernel, so each is timed in a child. */
#include <ftw.h>
#include <granum.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/bench/workload.h"

enum { ITEMS = 1000, OPEN_FOLDERS = 4 };

static GN_RANGE_KERNEL(scale_and_shift, i, fixed(int, shift), view(double, 1, x)) {
  GN_AT(x, i) = 2 * GN_AT(x, i) + shift;
}

static double time_in_this_process(int shift) {
  if (!gn_backend_is_gpu()) return -1;
  GN_VIEW(double, 1) x;
  gn_view_alloc(&x, "x", (ITEMS));
  gn_fence();
  const double start = seconds_now();
  scale_and_shift(gn_range(0, ITEMS), shift, x);
  gn_fence();
  return 1e3 * (seconds_now() - start);
}

/* Negative if the child has nothing to tell. */
static double time_in_child(const char *cache, int shift) {
  int ends[2];
  double time = -1;
  if (pipe(ends) != 0) return time;
  const pid_t child = fork();
  if (child == 0) {
    setenv("GRANUM_CACHE_DIR", cache, 1);
    gn_set_error_handler(gn_errors_return); /* the parent will meet the same error */
    time = time_in_this_process(shift);
    _exit(write(ends[1], &time, sizeof time) < 0);
  }
  close(ends[1]);
  if (read(ends[0], &time, sizeof time) != sizeof time) time = -1;
  close(ends[0]);
  waitpid(child, NULL, 0);
  return time;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

bool time_first_launches(double *cold, double *cached) {
  char cache[] = P_tmpdir "/granum-bench-XXXXXX";
  if (!mkdtemp(cache)) return false;
  const int shift = (int)(1e3 * seconds_now()) % 1000000; /* new text, which the vendor's own cache cannot have */
  *cold = time_in_child(cache, shift);
  *cached = *cold < 0 ? -1 : time_in_child(cache, shift);
  nftw(cache, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  return *cached >= 0;
}
