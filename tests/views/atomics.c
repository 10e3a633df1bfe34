/* Atomics on scalars, complex numbers and structs. */
#include <complex.h>
#include <math.h>

#include "tests/support/testing.h"

// NOLINTBEGIN(bugprone-*): each type's own arithmetic is the reference
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"

/* Each form, from a known start, against the plain operator. The neighbours share a word with narrow types. */
#define CHECK(T, name, start, operand, expression)                                                     \
  {                                                                                                    \
    const T a = (T)(start), b = (T)(operand), expected = (T)(expression);                              \
    gn_atomic_store(cell, a);                                                                          \
    wrong += gn_atomic_fetch_##name(cell, b) != a || gn_atomic_exchange(cell, a) != expected;          \
    wrong += gn_atomic_##name##_fetch(cell, b) != expected || gn_atomic_exchange(cell, a) != expected; \
    gn_atomic_##name(cell, b);                                                                         \
    wrong += gn_atomic_load((const T *)cell) != expected;                                              \
  }
#define CHECK_NUMBER(T)                                                    \
  CHECK(T, add, x, y, a + b)                                               \
  CHECK(T, sub, x, y, a - b)                                               \
  CHECK(T, mul, x, y, a *_Generic(b, uint16_t : (unsigned)b, default : b)) \
  CHECK(T, div, x, -4, a / b)                                              \
  gn_atomic_store(cell, (T)x);                                             \
  wrong += gn_atomic_compare_exchange(cell, (T)(x + 1), (T)9) != (T)x ||   \
           gn_atomic_compare_exchange(cell, (T)x, (T)7) != (T)x;           \
  wrong += gn_atomic_load(cell) != (T)7;
#define CHECK_REAL(T) CHECK_NUMBER(T) CHECK(T, min, x, y, b < a ? b : a) CHECK(T, max, x, y, b > a ? b : a)
#define CHECK_INTEGER(T)     \
  CHECK_REAL(T)              \
  CHECK(T, mod, x, 7, a % b) \
  CHECK(T, and, x, y, a &b)  \
  CHECK(T, or, x, y, a | b)  \
  CHECK(T, xor, x, y, a ^ b) CHECK(T, lshift, x & 63, 3, a << b) CHECK(T, rshift, x, 2, a >> b)

#define TEST_TYPE(T, checks, imaginary)                                                                  \
  static int count_wrong_##T(T *cell, gn_index i) {                                                      \
    const __typeof__(i + imaginary) x = i % 199 - 99 + imaginary, y = i % 23 - 11 - 2 * imaginary;       \
    int wrong = 0;                                                                                       \
    checks(T) return wrong;                                                                              \
  }                                                                                                      \
  static GN_TEAM_KERNEL(try_##T, team, view(T, 1, cells), reduce(sum, int, wrong)) {                     \
    T *const in_scratch = gn_team_scratch(team, T, team.team_size);                                      \
    const gn_index i = team.league_rank * team.team_size + team.team_rank;                               \
    *wrong += count_wrong_##T(team.league_rank % 2 ? &in_scratch[team.team_rank] : &GN_AT(cells, i), i); \
  }                                                                                                      \
  Test(atomics, every_operation_on_##T) {                                                                \
    GN_VIEW(T, 1) cells;                                                                                 \
    gn_view_alloc(&cells, "cells", (6L * 70));                                                           \
    int wrong = -1;                                                                                      \
    try_##T(gn_teams(6, .team_size = 70, .scratch_bytes = 70 * sizeof(T)), cells, &wrong);               \
    T on_host = 0;                                                                                       \
    cr_assert(wrong == 0 && count_wrong_##T(&on_host, 5) == 0, "%d wrong", wrong);                       \
    gn_view_free(&cells);                                                                                \
  }

TEST_TYPE(int8_t, CHECK_INTEGER, 0)
TEST_TYPE(uint8_t, CHECK_INTEGER, 0)
TEST_TYPE(int16_t, CHECK_INTEGER, 0)
TEST_TYPE(uint16_t, CHECK_INTEGER, 0)
TEST_TYPE(int32_t, CHECK_INTEGER, 0)
TEST_TYPE(uint32_t, CHECK_INTEGER, 0)
TEST_TYPE(int64_t, CHECK_INTEGER, 0)
TEST_TYPE(uint64_t, CHECK_INTEGER, 0)
TEST_TYPE(float, CHECK_REAL, 0)
TEST_TYPE(double, CHECK_REAL, 0)
TEST_TYPE(gn_complex_float, CHECK_NUMBER, 0.5 * I)
TEST_TYPE(gn_complex_double, CHECK_NUMBER, 0.5 * I)

#define TEST_CONTENTION(T)                                                                      \
  static GN_RANGE_KERNEL(contend_##T, i, view(T, 1, cells), view(int, 1, holders)) {            \
    const int values[] = {-5, 3, -1, 7};                                                        \
    gn_atomic_min(&GN_AT(cells, 0), values[i % 4]);                                             \
    gn_atomic_max(&GN_AT(cells, 1), values[i % 4]);                                             \
    gn_atomic_sub(&GN_AT(cells, 2 + i % 2), i % 3);                                             \
    if (i % 1000 < 900 || i % 7 == 0)                                                           \
      gn_atomic_add(&GN_AT(holders, (gn_index)gn_atomic_fetch_add(&GN_AT(cells, 4), 1)), 1);    \
    gn_atomic_add(&GN_AT(holders, -(gn_index)gn_atomic_sub_fetch(&GN_AT(cells, 5), 1) - 1), 2); \
  }                                                                                             \
  Test(atomics, contended_##T##_keep_their_signs_and_hand_out_each_ticket_once) {               \
    enum { ITEMS = 30000 };                                                                     \
    gn_index tickets = 0;                                                                       \
    for (gn_index i = 0; i < ITEMS; i++) tickets += i % 1000 < 900 || i % 7 == 0;               \
    GN_VIEW(T, 1) cells;                                                                        \
    GN_VIEW(int, 1) holders;                                                                    \
    gn_view_alloc(&cells, "cells", (6));                                                        \
    gn_view_alloc(&holders, "holders", (ITEMS));                                                \
    contend_##T(gn_range(0, ITEMS), cells, holders);                                            \
    const gn_index expected[] = {-5, 7, -ITEMS / 2, -ITEMS / 2, tickets, -ITEMS};               \
    assert_elements_and_free(cells, c, expected[c]);                                            \
    assert_elements_and_free(holders, ticket, 2 + (ticket < tickets));                          \
  }

TEST_CONTENTION(int16_t)
TEST_CONTENTION(int32_t)
TEST_CONTENTION(int64_t)
TEST_CONTENTION(float)
TEST_CONTENTION(double)
// NOLINTEND(bugprone-*)

/* Runs of up to `longest` neighbours share a counter. Each takes as many tickets as its weight, and must own them. */
static gn_index run_of(gn_index i, gn_index longest) { return i / longest * 2 + (i % longest > i / longest % longest); }

static GN_RANGE_KERNEL(take_tickets, i, value(gn_index, longest), view(int, 1, counters), view(double, 1, sums),
                       view(int, 1, holders)) {
  const gn_index run = run_of(i, longest);
  const int weight = 1 + (int)(i % 2), first = gn_atomic_fetch_add(&GN_AT(counters, run), weight);
  for (int t = first; t < first + weight; t++) gn_atomic_add(&GN_AT(holders, 2 * run * longest + t), 1);
  gn_atomic_sub(&GN_AT(sums, run), weight);
}

Test(atomics, runs_of_neighbours_share_an_address) {
  enum { COUNT = 700 };
  for (gn_index longest = 3; longest < 200; longest = 2 * longest + 1) {
    const gn_index runs = 2 * gn_divide_up(COUNT, longest);
    int totals[COUNT] = {0};
    for (gn_index i = 0; i < COUNT; i++) totals[run_of(i, longest)] += 1 + (int)(i % 2);
    GN_VIEW(int, 1) counters, holders;
    GN_VIEW(double, 1) sums;
    gn_view_alloc(&counters, "counters", (runs));
    gn_view_alloc(&sums, "sums", (runs));
    gn_view_alloc(&holders, "holders", (2 * runs * longest));
    take_tickets(gn_range(0, COUNT), longest, counters, sums, holders);
    assert_elements_and_free(counters, run, totals[run]);
    assert_elements_and_free(sums, run, -totals[run]);
    assert_elements_and_free(holders, t, t % (2 * longest) < totals[t / (2 * longest)]);
  }
}

static GN_TEAM_KERNEL(count_in_complex, team, view(gn_complex_double, 1, counter), view(int, 1, holders),
                      value(int, lanes)) {
  GN_TEAM_VECTOR_FOR(team, lane, 0, lanes) {
    const double complex old = gn_atomic_fetch_add(&GN_AT(counter, 0), 1);
    gn_atomic_add(&GN_AT(counter, 0), I);
    gn_atomic_add(&GN_AT(holders, (gn_index)creal(old)), 1);
  }
}

Test(atomics, lanes_of_one_warp_share_a_complex_number) {
  for (int lanes = 2; lanes < 500; lanes *= 9) {
    GN_VIEW(gn_complex_double, 1) counter;
    GN_VIEW(int, 1) holders;
    const gn_index league = lanes / 2, count = league * lanes;
    gn_view_alloc(&counter, "counter", (1));
    gn_view_alloc(&holders, "holders", (count));
    count_in_complex(gn_teams(league, .team_size = lanes / 2, .vector_length = 2), counter, holders, lanes);
    assert_elements_and_free(counter, c, (double)count * (1 + I));
    assert_elements_and_free(holders, ticket, 1);
  }
}

typedef struct ledger {
  int entries;
  double total, total_again;
  char last[5];
} ledger;
typedef struct pair {
  _Alignas(4) int16_t count;
  int16_t most;
} pair;
GN_DECLARE_VIEWS(ledger);
GN_DECLARE_VIEWS(pair);

static ledger merge_ledgers(ledger a, ledger b) {
  return (ledger){a.entries + b.entries, a.total + b.total, a.total_again + b.total, {0}};
}
static pair merge_pairs(pair a, pair b) {
  return (pair){(int16_t)(a.count + 1), (int16_t)(a.most > b.most ? a.most : b.most)};
}
GN_DECLARE_ATOMIC(post_to_ledger, ledger, merge_ledgers);
GN_DECLARE_ATOMIC(post_to_pair, pair, merge_pairs);

/* A torn read would show two different totals. */
static GN_TEAM_KERNEL(post_entries, team, view(ledger, 1, ledgers), view(pair, 1, pairs), reduce(sum, int, torn)) {
  ledger *own = gn_team_scratch(team, ledger, 1);
  GN_ONCE_PER_TEAM(team) {
    *own = (ledger){0};
  }
  gn_team_barrier(team);
  int seen_torn = 0;
  GN_TEAM_VECTOR_REDUCE(team, i, 0, 99, sum, seen_torn) {
    const ledger old = post_to_ledger(i % 3 ? &GN_AT(ledgers, i % 3) : own, (ledger){.entries = 1, .total = (double)i});
    seen_torn += old.total != old.total_again;
    post_to_pair(&GN_AT(pairs, i % 3), (pair){0, (int16_t)i});
  }
  GN_ONCE_PER_TEAM(team) {
    post_to_ledger(&GN_AT(ledgers, 0), *own);
    *torn += seen_torn;
  }
}

Test(atomics, structs_are_updated_whole_in_views_and_scratch) {
  enum { LEAGUE = 30 };
  FOR_EACH(shape, team_shapes) {
    GN_VIEW(ledger, 1) ledgers, host_ledgers;
    GN_VIEW(pair, 1) pairs, host_pairs;
    gn_view_alloc(&ledgers, "ledgers", (3));
    gn_view_alloc(&pairs, "pairs", (3));
    int torn = -1;
    post_entries(teams_shaped(shape, LEAGUE, .scratch_bytes = sizeof(ledger)), ledgers, pairs, &torn);
    gn_view_mirror(&host_ledgers, ledgers);
    gn_view_mirror(&host_pairs, pairs);
    cr_assert(torn == 0);
    for (int k = 0; k < 3; k++) {
      cr_assert(GN_AT(host_ledgers, k).entries == 33 * LEAGUE &&
                GN_AT(host_ledgers, k).total == LEAGUE * (1584 + 33 * k));
      cr_assert(GN_AT(host_pairs, k).count == 33 * LEAGUE && GN_AT(host_pairs, k).most == 96 + k);
    }
    gn_view_free(&ledgers);
    gn_view_free(&pairs);
    gn_view_free(&host_ledgers);
    gn_view_free(&host_pairs);
  }
}
