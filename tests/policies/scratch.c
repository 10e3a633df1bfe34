#include "tests/support/testing.h"

typedef struct wide {
  _Alignas(16) int number;
} wide;

static char *take_half(gn_team team) { return gn_team_scratch(team, char, 8190); }

static GN_TEAM_KERNEL(take_halves, team, reduce(sum, int, wrong)) {
  char *first = take_half(team), *second = take_half(team);
  GN_TEAM_VECTOR_FOR(team, i, 0, 8190) {
    first[i] = (char)(team.league_rank + 1);
    second[i] = (char)(team.league_rank + 2);
  }
  gn_team_barrier(team);
  GN_TEAM_FOR(team, i, 0, 8190) {
    *wrong += (first[8189 - i] != (char)(team.league_rank + 1)) + (second[i] != (char)(team.league_rank + 2));
  }
}

Test(scratch, pieces_that_helpers_take_do_not_overlap) {
  FOR_EACH(shape, team_shapes) {
    int wrong = -1;
    take_halves(teams_shaped(shape, 40, .scratch_bytes = 16380), &wrong);
    cr_assert(wrong == 0);
  }
}

enum { PAIRS = 20, PAIR_BYTES = 1 + sizeof(wide) };

/* The worst case for padding: a byte before each aligned object. */
static GN_TEAM_KERNEL(take_pairs, team, reduce(sum, int, wrong)) {
  char *bytes[PAIRS];
  wide *objects[PAIRS];
  wide *shared = (gn_team_scratch(team, char, 1), gn_team_scratch(team, wide, 1));
  for (int pair = 0; pair < PAIRS; pair++) {
    bytes[pair] = gn_thread_scratch(team, char, 1);
    objects[pair] = gn_thread_scratch(team, wide, 1);
    GN_ONCE_PER_THREAD(team) {
      *bytes[pair] = (char)pair;
      *objects[pair] = (wide){team.team_rank * PAIRS + pair};
    }
  }
  GN_ONCE_PER_TEAM(team) {
    shared->number = -7;
  }
  gn_team_barrier(team);
  *wrong += ((uintptr_t)shared % 16 != 0) + (shared->number != -7);
  for (int pair = 0; pair < PAIRS; pair++)
    *wrong += ((uintptr_t)objects[pair] % 16 != 0) + (*bytes[pair] != pair) +
              (objects[pair]->number != team.team_rank * PAIRS + pair);
}

Test(scratch, the_runtime_allows_for_alignment) {
  FOR_EACH(shape, team_shapes) {
    int wrong = -1;
    take_pairs(teams_shaped(shape, 9, .scratch_bytes = PAIR_BYTES, .thread_scratch_bytes = (size_t)PAIRS * PAIR_BYTES),
               &wrong);
    cr_assert(wrong == 0);
  }
}

static GN_TEAM_KERNEL(take_some, team, value(gn_index, for_team), value(gn_index, for_thread),
                      reduce(sum, int, teams)) {
  double *shared = gn_team_scratch(team, double, team.league_rank == 333 ? for_team : 1);
  double *own = gn_thread_scratch(team, double, team.team_rank == team.team_size - 1 ? for_thread : 1);
  GN_ONCE_PER_TEAM(team) {
    *shared = 1;
  }
  GN_ONCE_PER_THREAD(team) {
    *own = team.team_rank == 0;
  }
  gn_team_barrier(team);
  *teams += (int)(*shared * *own);
}

Test(scratch, taking_too_much_is_an_error_and_the_runtime_goes_on) {
  for (int team_size = 1; team_size < 200; team_size *= 8) {
    const gn_team_policy policy =
        gn_teams(500, .team_size = team_size, .scratch_bytes = 80, .thread_scratch_bytes = 16);
    int teams = 0;
    assert_fails(take_some(policy, 11, 2, &teams), GN_ERROR_KERNEL, "take_some", "88 bytes of team scratch", "is 80");
    assert_fails(with_fence(take_some(policy, 10, 3, NULL)), GN_ERROR_KERNEL, "take_some", "24 bytes of thread scratch",
                 "is 16");
    assert_fails(take_some(policy, -1, 2, &teams), GN_ERROR_KERNEL, "take_some", "team scratch");
    take_some(policy, 10, 2, &teams);
    cr_assert(teams == 500);
  }
}

typedef struct pair {
  _Alignas(16) double first;
  double second;
} pair;
GN_DECLARE_VIEWS(pair);

enum { FETCHED = 37 };

/* Each lane reads what others fetched, in pieces of 1, 4 and 16 bytes. */
static GN_TEAM_KERNEL(reverse_through_scratch, team, view(char, 1, letters), view(int, 1, numbers),
                      view(pair, 1, pairs), view(double, 1, sums)) {
  const gn_index first = team.league_rank * FETCHED;
  pair *const own_pairs = gn_team_scratch(team, pair, FETCHED);
  int *const own_numbers = gn_team_scratch(team, int, FETCHED);
  char *const own_letters = gn_team_scratch(team, char, FETCHED);
  GN_TEAM_VECTOR_FOR(team, i, 0, FETCHED) {
    gn_scratch_fetch(&own_pairs[i], &GN_AT(pairs, first + i));
    gn_scratch_fetch(&own_numbers[i], &GN_AT(numbers, first + i));
    gn_scratch_fetch(&own_letters[i], &GN_AT(letters, first + i));
  }
  gn_scratch_await();
  gn_team_barrier(team);
  GN_TEAM_VECTOR_FOR(team, i, 0, FETCHED) {
    const gn_index mirrored = FETCHED - 1 - i;
    GN_AT(sums, first + i) =
        own_pairs[mirrored].first + own_pairs[mirrored].second + own_numbers[mirrored] + own_letters[mirrored];
  }
}

static GN_RANGE_KERNEL(number_all, i, view(char, 1, letters), view(int, 1, numbers), view(pair, 1, pairs)) {
  GN_AT(letters, i) = (char)(i % 100);
  GN_AT(numbers, i) = (int)(100 * i);
  GN_AT(pairs, i) = (pair){1e6 * (double)i, 0.5};
}

Test(scratch, fetches_arrive_wherever_the_scratch_is) {
  static const size_t sizes[] = {FETCHED * (sizeof(pair) + sizeof(int) + 1), 1 << 20}; /* in shared memory, and not */
  const gn_index league = 9, count = league * FETCHED;
  GN_VIEW(char, 1) letters;
  GN_VIEW(int, 1) numbers;
  GN_VIEW(pair, 1) pairs;
  GN_VIEW(double, 1) sums;
  gn_view_alloc(&letters, "letters", (count));
  gn_view_alloc(&numbers, "numbers", (count));
  gn_view_alloc(&pairs, "pairs", (count));
  number_all(gn_range(0, count), letters, numbers, pairs);
  FOR_EACH(bytes, sizes) {
    gn_view_alloc(&sums, "sums", (count));
    reverse_through_scratch(
        gn_teams(league, .team_size = 5, .vector_length = 4, .scratch_bytes = *bytes, .resident_teams = 1000), letters,
        numbers, pairs, sums);
#define SOURCE (i - i % FETCHED + FETCHED - 1 - i % FETCHED)
    assert_elements_and_free(sums, i, (double)(1000100 * SOURCE + SOURCE % 100) + 0.5);
  }
  gn_view_free(&letters);
  gn_view_free(&numbers);
  gn_view_free(&pairs);
}

Test(scratch, more_than_the_machine_has_is_an_error) {
  assert_fails(take_some(gn_teams(500, .team_size = 1024, .scratch_bytes = 8, .thread_scratch_bytes = (size_t)1 << 39),
                         1, 1, NULL),
               GN_ERROR_MEMORY, "take_some", "memory");
}
