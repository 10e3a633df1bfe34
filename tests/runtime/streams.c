/* Streams, events, and launches from several host threads. */
#include <pthread.h>

#include "tests/support/testing.h"

enum { LENGTH = 200000, CALLERS = 4, ROUNDS = 50 };

/* Enough on a real GPU that work which did not wait for them would overtake them. */
static int slow_steps(void) { return gn_backend_is_gpu() && !is_checking() ? 100000 : 10; }

static GN_RANGE_KERNEL(add_slowly, i, view(int, 1, x), value(int, steps)) {
  volatile int sum = GN_AT(x, i);
  for (int step = 0; step < steps; step++) sum = sum + 1;
  GN_AT(x, i) = sum;
}

static GN_RANGE_KERNEL(double_into, i, view(int, 1, to), view(int, 1, from)) { GN_AT(to, i) = 2 * GN_AT(from, i); }

Test(streams, events_order_work_across_streams) {
  const int steps = slow_steps();
  gn_stream producer = NULL, consumer = NULL;
  gn_event produced = NULL;
  gn_stream_create(&producer);
  gn_stream_create(&consumer);
  GN_VIEW(int, 1) x, doubled, pinned;
  gn_view_alloc(&x, "x", (LENGTH));
  gn_view_alloc(&doubled, "doubled", (LENGTH));
  gn_view_alloc(&pinned, "pinned", (LENGTH), .space = GN_PINNED);
  for (int round = 1; round <= 3; round++) {
    add_slowly(gn_range(0, LENGTH, .stream = producer), x, steps);
    gn_event_record(&produced, producer);
    gn_stream_wait(consumer, produced);
    double_into(gn_range(0, LENGTH, .stream = consumer), doubled, x);
    gn_deep_copy(pinned, doubled, .stream = consumer, .async = true);
    gn_event_record(&produced, consumer);
    gn_event_fence(produced);
    for (int i = 0; i < LENGTH; i++) cr_assert(GN_AT(pinned, i) == 2 * round * steps);
  }
  gn_event_destroy(&produced);
  gn_stream_destroy(&producer);
  gn_stream_destroy(&consumer);
  cr_assert(!produced && !producer);
  assert_fails(gn_event_fence(produced), GN_ERROR_ARGUMENT, "event");
  gn_view_free(&x);
  gn_view_free(&doubled);
  gn_view_free(&pinned);
}

Test(streams, a_view_may_be_freed_while_another_stream_uses_it) {
  gn_stream stream = NULL;
  gn_stream_create(&stream);
  GN_VIEW(int, 1) x, recycled;
  gn_view_alloc(&x, "x", (LENGTH));
  add_slowly(gn_range(0, LENGTH, .stream = stream), x, slow_steps());
  gn_view_free(&x);
  gn_view_alloc(&recycled, "recycled", (LENGTH));
  gn_fence();
  assert_elements_and_free(recycled, i, 0);
  gn_stream_destroy(&stream);
}

Test(streams, a_host_stream_runs_on_the_cpu_beside_any_backend) {
  gn_stream on_host = NULL;
  gn_stream_create(&on_host, .space = GN_HOST);
  GN_VIEW(int, 1) x, doubled;
  gn_view_alloc(&x, "x", (LENGTH), .stream = on_host);
  gn_view_alloc(&doubled, "doubled", (LENGTH));
  add_slowly(gn_range(0, LENGTH, .stream = on_host), x, 3);
  cr_assert(GN_AT(x, LENGTH - 1) == 3);
  if (gn_backend_is_gpu())
    assert_fails(double_into(gn_range(0, LENGTH, .stream = on_host), doubled, x), GN_ERROR_ARGUMENT, "double_into",
                 "'doubled'", "GPU memory");
  gn_deep_copy(doubled, x, .stream = on_host);
  double_into(gn_range(0, LENGTH), doubled, doubled);
  assert_elements_and_free(doubled, i, 6);
  gn_view_free(&x);
  gn_stream_destroy(&on_host);
}

static GN_TEAM_KERNEL(sum_by_teams, team, view(int, 1, x), reduce(sum, gn_index, total)) {
  gn_index own = 0;
  GN_TEAM_REDUCE(team, i, 100 * team.league_rank, 100 * (team.league_rank + 1), sum, own) {
    own += GN_AT(x, i);
  }
  GN_ONCE_PER_TEAM(team) {
    *total += own;
  }
}

static GN_SCAN_KERNEL(sum_by_scanning, i, final, reduce(sum, gn_index, total), view(int, 1, x)) {
  *total += GN_AT(x, i);
}

/* Even callers share the default stream. Sets `*wrong` to the number of wrong sums. */
static void *launch_repeatedly(void *wrong) {
  const int caller = *(int *)wrong;
  gn_stream stream = NULL;
  if (caller % 2) gn_stream_create(&stream);
  *(int *)wrong = 0;
  for (int round = 0; round < ROUNDS; round++) {
    GN_VIEW(int, 1) x;
    gn_view_alloc(&x, "x", (3000), .stream = stream);
    add_slowly(gn_range(0, 3000, .stream = stream), x, caller + round);
    gn_index by_teams = -1, by_scanning = -1;
    sum_by_teams(gn_teams(30, .team_size = 1 + round % 3, .stream = stream), x, &by_teams);
    sum_by_scanning(gn_range(0, 3000, .stream = stream), &by_scanning, x);
    *(int *)wrong += (by_teams != 3000L * (caller + round)) + (by_scanning != by_teams);
    gn_view_free(&x);
  }
  gn_stream_destroy(&stream);
  return NULL;
}

Test(streams, several_threads_may_launch_at_once) {
  pthread_t threads[CALLERS];
  int wrong[CALLERS];
  for (int caller = 0; caller < CALLERS; caller++) {
    wrong[caller] = caller;
    cr_assert(pthread_create(&threads[caller], NULL, launch_repeatedly, &wrong[caller]) == 0);
  }
  for (int caller = 0; caller < CALLERS; caller++) {
    pthread_join(threads[caller], NULL);
    cr_assert(wrong[caller] == 0);
  }
}

Test(streams, launches_work_inside_an_openmp_region) {
  int wrong[CALLERS];
#pragma omp parallel for num_threads(CALLERS)
  for (int caller = 0; caller < CALLERS; caller++) {
    wrong[caller] = caller;
    launch_repeatedly(&wrong[caller]);
  }
  FOR_EACH(count, wrong) cr_assert(*count == 0);
}

/* One team is slow, and each reads what another wrote, so a kernel that overtook the one before would see old values.
 */
static GN_TEAM_KERNEL(pass_along, team, view(int, 1, to), view(int, 1, from), value(int, steps)) {
  const gn_index each = from.extent[0] / team.league_size, first = team.league_rank * each;
  GN_TEAM_VECTOR_FOR(team, i, first, first + each) {
    volatile int value = GN_AT(from, (i + each + 1) % from.extent[0]);
    for (int step = 0; step < steps && team.league_rank == 0; step++) value = value ^ 1;
    GN_AT(to, i) = value + 1;
  }
}

Test(streams, each_queued_kernel_sees_all_that_the_one_before_wrote) {
  enum { TEAMS = 64, EACH = 37, CELLS = TEAMS * EACH };
  const int passes = (int)unless_checking(2000, 6);
  GN_VIEW(int, 1) cells[2], host;
  gn_view_alloc(&cells[0], "even", (CELLS));
  gn_view_alloc(&cells[1], "odd", (CELLS));
  gn_view_alloc(&host, "host", (CELLS), .space = GN_PINNED);
  for (int i = 0; i < CELLS; i++) GN_AT(host, i) = 10000 * i;
  gn_deep_copy(cells[0], host, .async = true);
  for (int pass = 0; pass < passes; pass++)
    pass_along(gn_teams(TEAMS), cells[(pass + 1) % 2], cells[pass % 2], pass % 3 ? 0 : slow_steps() / 5);
  gn_deep_copy(host, cells[0]);
  for (int i = 0; i < CELLS; i++) cr_assert(GN_AT(host, i) == 10000 * ((i + passes * (EACH + 1)) % CELLS) + passes);
  gn_view_free(&cells[0]);
  gn_view_free(&cells[1]);
  gn_view_free(&host);
}

Test(streams, the_vendors_default_stream_can_be_wrapped_and_only_a_real_gpu_has_others) {
  gn_stream stream = NULL;
  GN_VIEW(int, 1) x;
  cr_assert(gn_stream_wrap(&stream, NULL) == GN_OK && !gn_stream_native(stream));
  gn_view_alloc(&x, "x", (1000));
  gn_view_fill(x, 3, .stream = stream);
  gn_stream_destroy(&stream);
  assert_elements_and_free(x, i, 3);
  cr_assert((gn_stream_native(NULL) != NULL) == (gn_device() >= 0));
  if (gn_device() < 0) assert_fails(gn_stream_wrap(&stream, &x), GN_ERROR_ARGUMENT, "has no native streams");
}
