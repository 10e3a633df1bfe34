/* What the check backend reports, at both widths and under both compilers. */
#include <stdio.h>
#include <string.h>

#include "tests/support/shell.h"

SHELL_SUITE(mistakes);

/* The kernel is on line 3 and the host's statements are on line 8. */
typedef struct mistake {
  const char *kernel, *host;
  const char *words[4];
} mistake;

static void build(const mistake *made) {
  char text[2048];
  snprintf(text, sizeof text,
           "#include <granum.h>\n#include <string.h>\n%s\nint main(void) {\n"
           "  GN_VIEW(int, 2) grid;\n  gn_view_alloc(&grid, \"grid\", (4, 300), .layout = GN_LAYOUT_RIGHT);\n"
           "  const gn_team_policy teams = gn_teams(2, .team_size = 40, .vector_length = 4, .scratch_bytes = 512);\n"
           "  %s\n  gn_view_free(&grid);\n}\n",
           made->kernel, made->host);
  save("wrong.c", text);
  assert_succeeds("granum-cc -w -g -O2 wrong.c");
}

static void check_mistakes(const mistake *cases, size_t count) {
  const bool has_clang = system("command -v clang >/dev/null") == 0; // NOLINT(cert-env33-c): a fixed command
  for (const mistake *made = cases; made < cases + count; made++) {
    build(made);
    const char *const *words = made->words;
    assert_command_fails("GRANUM_BACKEND=check ./a.out", words[0], words[1], words[2], words[3]);
    assert_command_fails(
        has_clang ? "GRANUM_CC=clang GRANUM_BACKEND=check:64 ./a.out" : "GRANUM_BACKEND=check:64 ./a.out", words[0],
        words[1], words[2], words[3]);
  }
}

#define RANGE(body) "GN_RANGE_KERNEL(k, i, view(int, 2, grid)) { " body " }"
#define TEAM(body) "GN_TEAM_KERNEL(k, team, view(int, 2, grid)) { " body " }"
#define ON_RANGE "k(gn_range(0, 300), grid);"
#define ON_TEAMS "k(teams, grid);"

Test(mistakes, stray_accesses) {
  static const mistake cases[] = {
      {RANGE("GN_AT(grid, 1, i + 1) = 1;"), ON_RANGE, {"kernel 'k'", "wrong.c:3", "(1, 300)", "'grid'"}},
      {RANGE("grid.data[4 * i + 4] = 1;"),
       ON_RANGE,
       {"wrong.c:3", "iteration (299) writes the view 'grid'", "out of bounds"}},
      {TEAM("int *a = gn_team_scratch(team, int, 64), *b = gn_team_scratch(team, int, 64); GN_TEAM_VECTOR_FOR(team, i, "
            "0, 65) { a[i] = 1; }"),
       ON_TEAMS,
       {"wrong.c:3", "scratch at byte 256 of its 256", "out of bounds"}},
      {RANGE("GN_AT(grid, 0, i) = 1;"),
       "GN_VIEW(int, 2) stale = grid; gn_view_free(&grid); k(gn_range(0, 9), stale);",
       {"wrong.c:3", "'grid' at (0, 0)", "after it was freed"}},
      {"GN_RANGE_KERNEL(k, i, value(int *, p)) { p[i] = 1; }",
       "int local[9]; k(gn_range(0, 9), local);",
       {"wrong.c:3", "host memory"}},
      {"GN_RANGE_KERNEL(k, i, value(int *, p)) { p[i] = 1; }",
       "GN_VIEW(int, 2) h; gn_view_mirror(&h, grid); k(gn_range(0, 9), h.data);",
       {"wrong.c:3", "'grid', which is in host memory"}},
      {"",
       "if (GN_AT(grid, 2, 7)) return 0;",
       {"wrong.c:8", "host code touches the view 'grid' at (2, 7)", "gn_view_mirror"}},
      {"", "memset(grid.data, 1, gn_view_size(grid)); gn_fence();", {"wrong.c:8", "host code touches the view 'grid'"}},
      {"",
       "GN_VIEW(int, 2) stale = grid, h; gn_view_mirror(&h, grid); gn_view_free(&grid); gn_deep_copy(h, stale);",
       {"'grid'", "after it was freed"}},
  };
  check_mistakes(cases, COUNT_OF(cases));
}

Test(mistakes, races) {
  static const mistake cases[] = {
      {RANGE("GN_AT(grid, 3, i % 4) += 1;"), ON_RANGE, {"wrong.c:3", "'grid' at (3, 0) in a race", "atomic"}},
      /* These two iterations share a thread here, but need not on another GPU. */
      {RANGE("if (i % 256 == 0) GN_AT(grid, 0, 0) += 1;"),
       ON_RANGE,
       {"iteration (256)", "race: iteration (0), at", "wrong.c:3,"}},
      {RANGE("GN_AT(grid, 0, i) = GN_AT(grid, 0, (i + 1) % 300);"), ON_RANGE, {"wrong.c:3", "race"}},
      {RANGE("memset(grid.data + i, 0, 8 + i % 2);"), ON_RANGE, {"wrong.c:3", "race"}},
      {"typedef struct { int n[50]; } big; " RANGE("big b = {{i}}; *(big *)&GN_AT(grid, 1, i / 2) = b;"),
       ON_RANGE,
       {"wrong.c:3", "race"}},
      {TEAM("GN_TEAM_FOR(team, i, 0, 99) { GN_AT(grid, team.league_rank, i) += 1; }"),
       ON_TEAMS,
       {"wrong.c:3", "lane 1 of thread 0", "GN_ONCE_PER_THREAD"}},
      {TEAM("GN_ONCE_PER_TEAM(team) { GN_AT(grid, 0, 0) = 1; }"), ON_TEAMS, {"of team 1 writes", "of team 0, at"}},
      {TEAM("int *s = gn_team_scratch(team, int, 99); GN_TEAM_VECTOR_FOR(team, i, 0, 99) { s[i] = 1; } "
            "GN_TEAM_VECTOR_FOR(team, i, 4, 99) { GN_AT(grid, team.league_rank, i) = s[i - 4 + i % 1] * s[0]; }"),
       ON_TEAMS,
       {"wrong.c:3", "scratch", "gn_team_barrier"}},
  };
  check_mistakes(cases, COUNT_OF(cases));
}

Test(mistakes, collectives_and_scratch) {
  static const mistake cases[] = {
      {TEAM("GN_TEAM_FOR(team, i, 0, 41) { gn_team_barrier(team); }"),
       ON_TEAMS,
       {"kernel 'k'", "wrong.c:3", "not all of its partners"}},
      {TEAM("int n = 0; if (team.team_rank == 39) return; GN_TEAM_REDUCE(team, i, 0, 9, sum, n) { n++; }"),
       ON_TEAMS,
       {"wrong.c:3", "partners"}},
      {TEAM("if (team.team_rank % 2) gn_team_barrier(team);\nelse gn_team_barrier(team);"),
       ON_TEAMS,
       {"wrong.c:", "partners"}},
      {TEAM("int *s = gn_team_scratch(team, int, 9); GN_ONCE_PER_TEAM(team) { s[0] = 1; GN_AT(grid, team.league_rank, "
            "0) = s[1]; }"),
       ON_TEAMS,
       {"wrong.c:3", "at byte 4", "nothing has written"}},
  };
  check_mistakes(cases, COUNT_OF(cases));
}

Test(mistakes, a_view_that_is_never_freed_is_a_warning) {
  build(&(mistake){"", "GN_VIEW(char, 1) lost; gn_view_alloc(&lost, \"lost\", (9), .space = GN_HOST);", {NULL}});
  const char *output =
      assert_succeeds("GRANUM_BACKEND=check ./a.out", "warning: the view 'lost' (9 bytes) was never freed");
  cr_assert(!strstr(output, "grid"));
}

Test(mistakes, other_crashes_stay_what_they_are) {
  build(&(mistake){"", "*(volatile int *)8 = 1;", {NULL}});
  assert_succeeds("GRANUM_BACKEND=check ./a.out; echo status $?", "status 139");
}
