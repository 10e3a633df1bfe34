/* Plays each scenario once for every allocation and driver call in it, in a fresh process in which that one fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/failures/injection.h"

enum { SECONDS_TO_HANG = 120 };

void expect(bool is_so, const char *otherwise) {
  if (is_so) return;
  fprintf(stderr, "%s (the last error: %s)\n", otherwise, gn_last_error());
  _exit(EXIT_FAILURE);
}

bool end_step(gn_status status, const char *call) {
  injected.is_on = false;
  expect(status == GN_OK || (injected.has_struck && strstr(gn_last_error(), "memory")), call);
  if (injected.has_struck) injected.persists = false;
  injected.is_on = status != GN_OK;
  return status != GN_OK;
}

/* False if the process went wrong. `*shared` holds the plan, and afterwards the outcome. */
static bool play_apart(const scenario *played, injection *shared) {
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(SECONDS_TO_HANG);
    injected = *shared;
    gn_set_error_handler(gn_errors_return);
    played->play();
    LAST_STEP(gn_finalize());
    *shared = injected;
    _exit(EXIT_SUCCESS);
  }
  int status = 0;
  if (waitpid(child, &status, 0) == child && WIFSIGNALED(status)) puts(strsignal(WTERMSIG(status)));
  return child > 0 && status == 0;
}

static int count_faults(const scenario *played, injection *shared, long *all_calls) {
  /* The first play fills the kernel cache. */
  for (int play = 0; play < 2; play++) {
    *shared = (injection){.calls_to_spare = -1};
    if (!play_apart(played, shared)) return 1;
  }
  const long calls = -1 - shared->calls_to_spare, held = shared->held;
  int faults = 0;
  for (long spared = 0; spared < calls; spared++)
    for (int persists = 0; persists < 2; persists++) {
      *shared = (injection){.calls_to_spare = spared, .persists = persists};
      if (play_apart(played, shared) && shared->held <= held) continue;
      printf("%s: wrong when call %ld fails%s; %ld things are held, and %ld without a failure\n", played->name, spared,
             persists ? ", and those after it" : "", shared->held, held);
      faults++;
    }
  printf("%s: %d faults over %ld calls\n", played->name, faults, calls);
  *all_calls += calls;
  return faults;
}

int main(int count, char **names) {
  injection *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  expect(shared != MAP_FAILED, "cannot share memory");
  int faults = 0;
  long calls = 0;
  for (const scenario *played = scenarios; played->name; played++)
    if (count == 1 || strcmp(names[1], played->name) == 0) faults += count_faults(played, shared, &calls);
  expect(faults || calls, "no call was made to fail");
  return faults != 0;
}
