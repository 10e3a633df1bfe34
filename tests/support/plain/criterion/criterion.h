/* Criterion cannot start under ThreadSanitizer, which forbids the addresses that its sandbox maps. This stands in for
 * as much of it as the suites of host threads use. */
#ifndef TESTS_PLAIN_CRITERION_H
#define TESTS_PLAIN_CRITERION_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct plain_test {
  const char *name;
  void (*run)(void);
  const struct plain_test *next;
} plain_test;
extern const plain_test *plain_tests;

enum { PLAIN_SKIPPED = 77 };

/* Ends the test's process. */
_Noreturn void plain_end(int status, const char *file, int line, const char *format, ...);

#define Test(suite, name)                                               \
  static void suite##_##name(void);                                     \
  static __attribute__((constructor)) void add_##suite##_##name(void) { \
    static plain_test test = {#suite "/" #name, suite##_##name, NULL};  \
    test.next = plain_tests;                                            \
    plain_tests = &test;                                                \
  }                                                                     \
  static void suite##_##name(void)

#define cr_assert_fail(...) plain_end(EXIT_FAILURE, __FILE__, __LINE__, __VA_ARGS__)
#define cr_skip_test(...) plain_end(PLAIN_SKIPPED, __FILE__, __LINE__, __VA_ARGS__)
#define PLAIN_ASSERT(condition, ...) ((condition) ? (void)0 : cr_assert_fail(__VA_ARGS__ 0))
#define cr_assert(...) PLAIN_ASSERT(__VA_ARGS__, "", )
#define cr_assert_str_eq(a, b) cr_assert(strcmp(a, b) == 0)
#define cr_assert_arr_eq(a, b, ...) PLAIN_COMPARE(a, b, __VA_ARGS__, "", )
#define PLAIN_COMPARE(a, b, bytes, ...) PLAIN_ASSERT(memcmp(a, b, bytes) == 0, __VA_ARGS__)
#define cr_assert_float_eq(a, b, ...) PLAIN_NEAR(a, b, __VA_ARGS__, "", )
#define PLAIN_NEAR(a, b, tolerance, ...) PLAIN_ASSERT(fabs((a) - (b)) <= (tolerance), __VA_ARGS__)

#endif
