#include <granum/runtime.h>

#include "tools/bench/workload.h"

enum { LEAST_SAMPLES = 5, MOST_SAMPLES = 20000 };
static const double WARM_UP_SECONDS = 0.05, SAMPLING_SECONDS = 0.25, HOPELESS_SECONDS = 2;

static bool repeats = true;

void stop_repeating(void) { repeats = false; }

void fence_granum(void *unused) {
  (void)unused;
  gn_fence();
}

static double time_once(void (*call)(void *), void (*fence)(void *), void *context, int calls) {
  const double start = seconds_now();
  for (int c = 0; c < calls; c++) call(context);
  fence(context);
  return (seconds_now() - start) / calls;
}

double time_calls(void (*call)(void *), void (*fence)(void *), void *context, int calls) {
  static double samples[MOST_SAMPLES];
  const double first = time_once(call, fence, context, 1); /* this one may compile */
  if (first > HOPELESS_SECONDS) return 1e6 * time_once(call, fence, context, calls);
  if (!repeats) return 1e6 * time_once(call, fence, context, calls);
  for (const double start = seconds_now(); seconds_now() - start < WARM_UP_SECONDS;)
    time_once(call, fence, context, calls);

  size_t count = 0;
  const double start = seconds_now();
  while (count < LEAST_SAMPLES || (count < MOST_SAMPLES && seconds_now() - start < SAMPLING_SECONDS))
    samples[count++] = time_once(call, fence, context, calls);
  return 1e6 * median_of(samples, count);
}
