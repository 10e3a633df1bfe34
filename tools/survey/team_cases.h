/* Teams, each with a row of a matrix or a plane of a block. */
#include "tools/survey/shapes.h"

static GN_TEAM_KERNEL(sum_by_threads, team, view(number, 2, a), view(number, 1, y)) {
  number total = 0;
  GN_TEAM_REDUCE(team, j, 0, a.extent[1], sum, total) total += GN_AT(a, team.league_rank, j);
  GN_ONCE_PER_TEAM(team) GN_AT(y, team.league_rank) = total;
}

static GN_TEAM_KERNEL(sum_by_lanes, team, view(number, 2, a), view(number, 1, y)) {
  number total = 0;
  GN_TEAM_VECTOR_REDUCE(team, j, 0, a.extent[1], sum, total) total += GN_AT(a, team.league_rank, j);
  GN_ONCE_PER_TEAM(team) GN_AT(y, team.league_rank) = total;
}

static GN_TEAM_KERNEL(scale_rows, team, view(number, 2, a), view(number, 2, b)) {
  GN_TEAM_FOR(team, j, 0, a.extent[1]) GN_AT(b, team.league_rank, j) = 2 * GN_AT(a, team.league_rank, j);
}

static GN_TEAM_KERNEL(scale_planes, team, view(number, 3, a), view(number, 3, b)) {
  GN_TEAM_FOR(team, j, 0, a.extent[1])
    GN_VECTOR_FOR(team, k, 0, a.extent[2]) GN_AT(b, team.league_rank, j, k) = 2 * GN_AT(a, team.league_rank, j, k);
}

static GN_TEAM_KERNEL(scan_rows, team, view(number, 2, a), view(number, 2, b)) {
  number running = 0;
  GN_TEAM_SCAN(team, j, 0, a.extent[1], final, sum, running) {
    running += GN_AT(a, team.league_rank, j);
    if (final) GN_AT(b, team.league_rank, j) = running;
  }
}

static GN_TEAM_KERNEL(reverse_rows, team, view(number, 2, a), view(number, 2, b)) {
  const gn_index n = a.extent[1];
  number *const row = gn_team_scratch(team, number, n);
  GN_TEAM_VECTOR_FOR(team, j, 0, n) row[j] = GN_AT(a, team.league_rank, j);
  gn_team_barrier(team);
  GN_TEAM_VECTOR_FOR(team, j, 0, n) GN_AT(b, team.league_rank, j) = row[n - 1 - j];
}

static void survey_teams(const setting *of) {
  const gn_index n = of->items, rows = n / 500, whole = rows * 500, planes = n / 900;
  const GN_VIEW(number, 2) a = matrix(of, 0, rows, 500), b = matrix(of, 1, rows, 500);
  const GN_VIEW(number, 1) y = vector(of, 1, rows);
  TIME("teams, sum rows of 500 by threads", whole, rows) sum_by_threads(gn_teams(rows), a, y);
  TIME("teams, sum rows of 500 by lanes", whole, rows) sum_by_lanes(gn_teams(rows, .vector_length = GN_AUTO), a, y);
  TIME("teams, sum rows of 20", n, n / 20)
  sum_by_lanes(gn_teams(n / 20, .vector_length = GN_AUTO), matrix(of, 0, n / 20, 20), vector(of, 1, n / 20));
  TIME("teams, sum 200 rows", n, 200)
  sum_by_lanes(gn_teams(200, .vector_length = GN_AUTO), matrix(of, 0, 200, n / 200), vector(of, 1, 200));
  TIME("teams, scale rows of 500", whole, whole) scale_rows(gn_teams(rows), a, b);
  TIME("teams, scale planes of 30 x 30", planes * 900, planes * 900)
  scale_planes(gn_teams(planes, .vector_length = GN_AUTO), block(of, 0, planes, 30, 30), block(of, 1, planes, 30, 30));
  TIME("teams, scan rows of 500", whole, whole) scan_rows(gn_teams(rows), a, b);
  TIME("teams, rows through scratch", whole, whole)
  reverse_rows(gn_teams(rows, .scratch_bytes = 500 * sizeof(number)), a, b);
}
