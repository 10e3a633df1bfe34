/* What atomics on the host do when they meet each other. */
#include <granum/target.h>
#include <sched.h>

#include "runtime/threads.h"

unsigned gn_host_locks[GN_LOCK_WORDS] __attribute__((aligned(GN_CACHE_LINE)));

_Thread_local int gn_wary_swaps;

void gn_target_pause(int failures) {
  enum { LONGEST_DOUBLING = 9, FAILURES_BEFORE_YIELD = 16 };
  if (failures > FAILURES_BEFORE_YIELD) sched_yield();
  for (int spin = 0; spin < 1 << (failures < LONGEST_DOUBLING ? failures : LONGEST_DOUBLING); spin++) gn_relax();
}

/* A swap that fails usually succeeds at the next try, so a crowd shows only as one failure after another at one
 * address. */
void gn_target_note_contention(const void *address) {
  enum { MOST_FAILURES = 9, WARY_AFTER_ONE = 16, WARY_AFTER_MORE = 256 };
  static const double RECENT_SECONDS = 10e-6;
  static _Thread_local struct {
    const void *address;
    int failures;
    double resumed;
  } latest;
  gn_wary_swaps = gn_wary_swaps > 0 ? WARY_AFTER_MORE : WARY_AFTER_ONE;
  const bool is_again = address == latest.address;
  latest.address = address;
  latest.failures = !is_again ? 0
                    : gn_seconds() - latest.resumed > RECENT_SECONDS
                        ? latest.failures / 2
                        : latest.failures + (latest.failures < MOST_FAILURES);
  if (!is_again) return;
  gn_target_pause(latest.failures);
  latest.resumed = gn_seconds();
}
