/* What the suites share. Criterion runs each test in a process of its own. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <criterion/criterion.h>
#include <granum.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define FOR_EACH(element, array) \
  for (const __typeof__(*(array)) *element = (array); element < (array) + COUNT_OF(array); element++)

/* The same sequence on every run, from [low, high]. */
gn_index random_between(gn_index low, gn_index high);

/* The check backend is about a hundred times slower than the others, so the largest cases shrink there. */
bool is_checking(void);
gn_index unless_checking(gn_index usual, gn_index smaller);

typedef struct team_shape {
  int team_size, vector_length;
} team_shape;

/* Defaults, single threads, parts of a warp, ragged warps, and the largest team. */
extern const team_shape team_shapes[10];

#define teams_shaped(shape, league, ...) \
  gn_teams(league, .team_size = (shape)->team_size, .vector_length = (shape)->vector_length, __VA_ARGS__)

/* The call must return `status`, with each of the words in its message. */
#define assert_fails(call, status, ...)                                         \
  do {                                                                          \
    gn_error_handler *const previous = gn_set_error_handler(gn_errors_return);  \
    check_failure(call, status, (const char *[]){__VA_ARGS__, NULL}, __LINE__); \
    gn_set_error_handler(previous);                                             \
  } while (0)
void check_failure(gn_status found, gn_status expected, const char *const *words, int line);

/* For kernels whose fault a GPU reports only at the next fence. */
gn_status with_fence(gn_status launched);

/* Element `i` of a rank-1 view, through a mirror named `host`, must equal `expected`. Frees the view. */
#define assert_elements_and_free(view, i, expected)                                                                    \
  do {                                                                                                                 \
    __typeof__(view) host;                                                                                             \
    gn_view_mirror(&host, view);                                                                                       \
    for (gn_index i = 0; i < host.extent[0]; i++) {                                                                    \
      const __typeof__(expected) wanted = (expected);                                                                  \
      if (GN_AT(host, i) != wanted)                                                                                    \
        cr_assert_fail("%s(%ld) is %.17g, not %.17g", gn_view_label(view), i, (double)GN_AT(host, i), (double)wanted); \
    }                                                                                                                  \
    gn_view_free(&host);                                                                                               \
    gn_view_free(&(view));                                                                                             \
  } while (0)

#endif
