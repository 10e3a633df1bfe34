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

Test(scratch, more_than_the_machine_has_is_an_error) {
  assert_fails(take_some(gn_teams(500, .team_size = 1024, .scratch_bytes = 8, .thread_scratch_bytes = (size_t)1 << 39),
                         1, 1, NULL),
               GN_ERROR_MEMORY, "take_some", "memory");
}
