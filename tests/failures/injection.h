/* Makes the allocations and driver calls that libgranum makes fail, from outside it. */
#ifndef TESTS_FAILURES_INJECTION_H
#define TESTS_FAILURES_INJECTION_H

#include <granum.h>

typedef struct injection {
  long calls_to_spare; /* the next one fails; negative for none */
  bool persists;       /* so do all after it, until the step returns */
  bool is_on, has_struck;
  long held; /* blocks and driver objects that were made and not yet given back */
} injection;
extern injection injected;

/* The fake CUDA driver calls these. */
bool should_fail(void);
void count_held(int change);

/* A call that gives the same result if it is repeated. If it fails, it must say why, and then work. */
#define STEP(call)                                                              \
  do {                                                                          \
    injected.is_on = true;                                                      \
    if (end_step((call), #call)) expect((call) == GN_OK, #call " fails again"); \
  } while (0)

/* A call that lets something go even if it fails. */
#define LAST_STEP(call) (injected.is_on = true, end_step((call), #call))

/* Returns whether the call failed. */
bool end_step(gn_status status, const char *call);
void expect(bool is_so, const char *otherwise);

typedef struct scenario {
  const char *name;
  void (*play)(void);
} scenario;
extern const scenario scenarios[]; /* the last has no name */

#endif
