/* The computations of Kokkos's incremental tests 10 to 13, with every element checked over many shapes of team. */
#include "tests/support/testing.h"

typedef struct sizes {
  gn_index league, x, y, z;
} sizes;

static gn_index triangle(gn_index n) { return n * (n - 1) / 2; }

static GN_TEAM_KERNEL(number_threads, team, view(gn_index, 1, numbers)) {
  const gn_index number = team.league_rank * team.team_size + team.team_rank;
  GN_ONCE_PER_THREAD(team) {
    GN_AT(numbers, number) += number + 1;
  }
}

Test(hierarchical_for, every_thread_of_every_team_runs_once) {
  static const struct {
    gn_index league;
    int team_size;
  } cases[] = {{1, 4}, {8, 16}, {11, 13}, {3, 1}, {2, 1024}};
  FOR_EACH(size, cases) {
    for (int lanes = 1; lanes <= 32; lanes *= 5) {
      GN_VIEW(gn_index, 1) numbers;
      gn_view_alloc(&numbers, "numbers", (size->league * size->team_size));
      number_threads(gn_teams(size->league, .team_size = size->team_size, .vector_length = lanes), numbers);
      assert_elements_and_free(numbers, i, i + 1);
    }
  }
}

/* Teams take equal runs of rows, and the last also takes the rest. */
static gn_index first_row(gn_team team, gn_index rows) { return rows / team.league_size * team.league_rank; }
static gn_index end_row(gn_team team, gn_index rows) {
  return team.league_rank == team.league_size - 1 ? rows : rows / team.league_size * (team.league_rank + 1);
}

static GN_TEAM_KERNEL(number_by_threads, team, value(sizes, n), view(gn_index, 1, cells)) {
  for (gn_index x = first_row(team, n.x); x < end_row(team, n.x); x++) {
    GN_TEAM_FOR(team, y, 0, n.y) {
      GN_ONCE_PER_THREAD(team) {
        GN_AT(cells, x * n.y + y) += x * n.y + y + 1;
      }
    }
  }
}

static GN_TEAM_KERNEL(number_by_all_lanes, team, value(sizes, n), view(gn_index, 1, cells)) {
  for (gn_index x = first_row(team, n.x); x < end_row(team, n.x); x++) {
    GN_TEAM_VECTOR_FOR(team, y, 0, n.y) {
      GN_AT(cells, x * n.y + y) += x * n.y + y + 1;
    }
  }
}

static GN_TEAM_KERNEL(number_by_threads_then_lanes, team, value(sizes, n), view(gn_index, 1, cells)) {
  for (gn_index x = first_row(team, n.x); x < end_row(team, n.x); x++) {
    GN_TEAM_FOR(team, y, 0, n.y) {
      GN_VECTOR_FOR(team, z, 0, n.z) {
        GN_AT(cells, (x * n.y + y) * n.z + z) += (x * n.y + y) * n.z + z + 1;
      }
    }
  }
}

static void check_numbering(gn_status (*kernel)(gn_team_policy, sizes, GN_VIEW(gn_index, 1)), sizes n, size_t shapes) {
  for (const team_shape *shape = team_shapes; shape < team_shapes + shapes; shape++) {
    GN_VIEW(gn_index, 1) cells;
    gn_view_alloc(&cells, "cells", (n.x * n.y * n.z));
    kernel(teams_shaped(shape, n.league, ), n, cells);
    assert_elements_and_free(cells, i, i + 1);
  }
}

Test(hierarchical_for, team_loops_cover_a_matrix) {
  static const sizes cases[] = {{4, 5, 200, 1}, {4, 7, 19, 1}, {14, 277, 321, 1}};
  FOR_EACH(n, cases) check_numbering(number_by_threads, *n, COUNT_OF(team_shapes));
}

Test(hierarchical_for, team_vector_loops_cover_a_matrix) {
  static const sizes cases[] = {{1, 6, 400, 1}, {6, 7, 19, 1}, {12, 277, 321, 1}};
  FOR_EACH(n, cases) check_numbering(number_by_all_lanes, *n, COUNT_OF(team_shapes));
}

Test(hierarchical_for, vector_loops_inside_team_loops_cover_a_cube) {
  static const sizes cases[] = {{4, 16, 16, 16}, {8, 12, 333, 16}};
  FOR_EACH(n, cases) check_numbering(number_by_threads_then_lanes, *n, COUNT_OF(team_shapes));
  check_numbering(number_by_threads_then_lanes, (sizes){12, unless_checking(277, 13), 321, 345}, 2);
}

static GN_TEAM_KERNEL(sum_in_thread_scratch, team, value(sizes, n), view(gn_index, 1, sums)) {
  gn_index *slots = gn_thread_scratch(team, gn_index, n.y);
  GN_VECTOR_FOR(team, y, 0, n.y) {
    slots[y] = 0;
  }
  GN_TEAM_FOR(team, x, 0, n.x) {
    GN_VECTOR_FOR(team, y, 0, n.y) {
      slots[y] += (team.league_rank * n.x + x) * n.y + y;
    }
  }
  for (gn_index y = 0; y < n.y; y++) {
    gn_index total = 0;
    GN_TEAM_REDUCE(team, thread, 0, team.team_size, sum, total) {
      total += slots[y];
    }
    GN_ONCE_PER_TEAM(team) {
      GN_AT(sums, team.league_rank * n.y + y) = total;
    }
  }
}

Test(hierarchical_for, each_thread_has_scratch_of_its_own) {
  const sizes cases[] = {{1, 55, 9, 1}, {2, 4, 22, 1}, {14, 277, GN_IS_SANITIZED ? 9 : unless_checking(321, 70), 1}};
  FOR_EACH(n, cases)
    FOR_EACH(shape, team_shapes) {
      GN_VIEW(gn_index, 1) sums;
      gn_view_alloc(&sums, "sums", (n->league * n->y));
      sum_in_thread_scratch(teams_shaped(shape, n->league, .thread_scratch_bytes = (size_t)n->y * sizeof(gn_index)), *n,
                            sums);
      assert_elements_and_free(sums, i, (i / n->y * n->x * n->x + triangle(n->x)) * n->y + n->x * (i % n->y));
    }
}

/* Each row is summed by another thread than the one that wrote it. */
static GN_TEAM_KERNEL(sum_in_team_scratch, team, value(sizes, n), view(gn_index, 1, sums)) {
  GN_VIEW(gn_index, 2) terms;
  gn_view_wrap(&terms, gn_team_scratch(team, gn_index, n.x * n.y), (n.x, n.y));
  GN_TEAM_FOR(team, x, 0, n.x) {
    GN_VECTOR_FOR(team, y, 0, n.y) {
      GN_AT(terms, x, y) = (team.league_rank * n.x + x) * n.y + y;
    }
  }
  gn_team_barrier(team);
  GN_TEAM_FOR(team, from_end, 0, n.x) {
    const gn_index x = n.x - 1 - from_end;
    gn_index total = 0;
    GN_VECTOR_REDUCE(team, y, 0, n.y, sum, total) {
      total += GN_AT(terms, x, y);
    }
    GN_ONCE_PER_THREAD(team) {
      GN_AT(sums, team.league_rank * n.x + x) = total;
    }
  }
}

Test(hierarchical_for, a_team_shares_its_scratch) {
  static const sizes cases[] = {{1, 4, 4, 1}, {4, 7, 10, 1}, {14, 277, 321, 1}};
  FOR_EACH(n, cases)
    FOR_EACH(shape, team_shapes) {
      GN_VIEW(gn_index, 1) sums;
      gn_view_alloc(&sums, "sums", (n->league * n->x));
      sum_in_team_scratch(teams_shaped(shape, n->league, .scratch_bytes = (size_t)(n->x * n->y) * sizeof(gn_index)), *n,
                          sums);
      assert_elements_and_free(sums, row, row * n->y * n->y + triangle(n->y));
    }
}

/* Every lane checks that it holds the result, and the last thread stores it. */
static void store_agreed(gn_team team, GN_VIEW(int, 1) sums, int total) {
  int lowest = total, highest = total;
  GN_TEAM_VECTOR_REDUCE(team, lane, 0, team.team_size * team.vector_length, min, lowest, max, highest) {
    lowest = total < lowest ? total : lowest;
    highest = total > highest ? total : highest;
  }
  GN_ONCE_PER_THREAD(team) {
    if (team.team_rank == team.team_size - 1) GN_AT(sums, team.league_rank) = lowest == highest ? total : -1;
  }
}

static GN_TEAM_KERNEL(reduce_by_threads, team, value(sizes, n), view(int, 1, sums)) {
  int total = 0;
  GN_TEAM_REDUCE(team, x, 0, n.x, sum, total) {
    total += (int)(team.league_rank * n.league + x);
  }
  store_agreed(team, sums, total);
}

static GN_TEAM_KERNEL(reduce_by_all_lanes, team, value(sizes, n), view(int, 1, sums)) {
  int total = 0;
  GN_TEAM_VECTOR_REDUCE(team, x, 0, n.x, sum, total) {
    total += (int)(team.league_rank * n.league + x);
  }
  store_agreed(team, sums, total);
}

static void check_team_sums(gn_status (*kernel)(gn_team_policy, sizes, GN_VIEW(int, 1))) {
  static const sizes cases[] = {{4, 16, 1, 1}, {2, 39, 1, 1}, {39, 3, 1, 1}};
  FOR_EACH(n, cases)
    FOR_EACH(shape, team_shapes) {
      GN_VIEW(int, 1) sums;
      gn_view_alloc(&sums, "sums", (n->league));
      kernel(teams_shaped(shape, n->league, ), *n, sums);
      assert_elements_and_free(sums, team, team * n->league * n->x + triangle(n->x));
    }
}

Test(hierarchical_for, team_reductions_reach_every_lane) { check_team_sums(reduce_by_threads); }
Test(hierarchical_for, team_vector_reductions_reach_every_lane) { check_team_sums(reduce_by_all_lanes); }

static GN_TEAM_KERNEL(reduce_by_threads_then_lanes, team, value(sizes, n), view(int, 1, sums)) {
  int total = 0;
  GN_TEAM_REDUCE(team, x, 0, n.x, sum, total) {
    int row = 0;
    GN_VECTOR_REDUCE(team, y, 0, n.y, sum, row) {
      row += (int)(team.league_rank * n.x * n.league + n.x * x + y);
    }
    total += row;
  }
  store_agreed(team, sums, total);
}

Test(hierarchical_for, vector_reductions_nest_in_team_reductions) {
  static const sizes cases[] = {{1, 4, 8, 1}, {2, 39, 12, 1}, {39, 3, 235, 1}};
  FOR_EACH(n, cases)
    FOR_EACH(shape, team_shapes) {
      GN_VIEW(int, 1) sums;
      gn_view_alloc(&sums, "sums", (n->league));
      reduce_by_threads_then_lanes(teams_shaped(shape, n->league, ), *n, sums);
      assert_elements_and_free(sums, team,
                               n->x * n->y * (team * n->x * n->league + triangle(n->x)) + n->x * triangle(n->y));
    }
}
