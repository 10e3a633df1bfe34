/* Starting, finishing and failing. */
#undef NDEBUG
#include <assert.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/testing.h"

#include <criterion/redirect.h>

static GN_RANGE_KERNEL(count_up, i, view(int, 1, x)) { GN_AT(x, i) += (int)i; }

Test(lifetime, views_outlive_finalize_and_the_runtime_starts_again) {
  GN_VIEW(int, 1) kept, freed_late;
  gn_view_alloc(&kept, "kept", (1000));
  gn_view_alloc(&freed_late, "freed_late", (1000));
  count_up(gn_range(0, 1000), kept);
  cr_assert(gn_finalize() == GN_OK && gn_finalize() == GN_OK);
  cr_assert(gn_view_free(&freed_late) == GN_OK);
  count_up(gn_range(0, 1000), kept);
  assert_elements_and_free(kept, i, 2 * i);
}

static GN_TEAM_KERNEL(count_members, team, reduce(sum, int, members)) { *members += 1; }

static size_t heap_bytes(void) {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

static size_t heap_bytes_after(int rounds) {
  for (int round = 0; round < rounds; round++) {
    GN_VIEW(int, 1) x;
    gn_view_alloc(&x, "x", (1 + round % 100));
    count_up(gn_range(0, 1), x);
    int members = 3;
    if (round % 1000 == 0) count_members(gn_teams(1, .team_size = 3, .scratch_bytes = 100), &members);
    if (members != 3) cr_assert_fail("%d members", members);
    gn_view_free(&x);
  }
  gn_fence();
  return heap_bytes();
}

Test(lifetime, a_million_launches_and_allocations_leave_memory_flat) {
  if (is_checking() || GN_IS_SANITIZED) cr_skip_test("checkers remember what was freed");
  const size_t early = heap_bytes_after(20000), late = heap_bytes_after(1000000);
  cr_assert(late < early + 100000, "the heap grew from %zu to %zu bytes", early, late);
}

Test(lifetime, freed_host_memory_is_reused_and_never_raises_the_peak) {
  if (GN_IS_SANITIZED) cr_skip_test("sanitizers have a heap of their own");
  const gn_index megabyte = 1 << 20;
  gn_initialize();
  const size_t before = heap_bytes();
  GN_VIEW(char, 1) block;
  for (gn_index size = 40; size > 2; size = size * 3 / 4) {
    gn_view_alloc(&block, "dirty", (size * megabyte), .space = GN_HOST);
    const char *const first = block.data;
    memset(block.data, 1, (size_t)(size * megabyte));
    gn_view_free(&block);
    gn_view_alloc(&block, "fresh", (size * megabyte - 100), .space = GN_HOST);
    cr_assert(block.data == first && !memchr(block.data, 1, (size_t)block.extent[0]));
    cr_assert(heap_bytes() < before + (size_t)(41 * megabyte));
    gn_view_free(&block);
  }
  gn_finalize();
  cr_assert(heap_bytes() < before + (size_t)megabyte);
}

static GN_VIEW(int, 1) freed_at_exit;

static void clean_up(void) {
  gn_view_free(&freed_at_exit);
  gn_finalize();
}

/* The handler is older than the runtime, so it runs after the runtime's own and the driver's. */
Test(lifetime, an_exit_handler_may_free_and_finalize, .exit_code = 42) {
  atexit(clean_up);
  gn_view_alloc(&freed_at_exit, "freed_at_exit", (1000));
  count_up(gn_range(0, 1000), freed_at_exit);
  exit(42);
}

Test(lifetime, an_error_ends_the_process_by_default, .exit_code = 1, .init = cr_redirect_stderr) {
  GN_VIEW(int, 1) x;
  gn_view_alloc(&x, "x", (-1));
}

static int handled;
static void count_errors(gn_status status, const char *message) {
  handled += status == GN_ERROR_ARGUMENT && strstr(message, "'x'");
}

Test(lifetime, a_handler_hears_of_each_error_once) {
  GN_VIEW(int, 1) x;
  cr_assert_str_eq(gn_last_error(), "");
  cr_assert(gn_set_error_handler(count_errors) == gn_errors_exit);
  cr_assert(gn_view_alloc(&x, "x", (-1)) == GN_ERROR_ARGUMENT && handled == 1);
  cr_assert(gn_fence() == GN_OK && handled == 1);
}

static GN_RANGE_KERNEL(print_index, i, reduce(sum, int, count)) {
  printf("%zu %td %s %.1f\n", (size_t)i, (ptrdiff_t)-i, __func__[0] ? "named" : "", 0.5F);
  *count += 1;
}

Test(lifetime, kernels_print, .init = cr_redirect_stdout) {
  int count = 0;
  print_index(gn_range(5000000000, 5000000001), &count);
  fflush(stdout);
  cr_assert_stdout_eq_str("5000000000 -5000000000 named 0.5\n");
}

static GN_RANGE_KERNEL(write_far_away, i, view(int, 1, x)) { GN_AT(x, i + ((gn_index)1 << 42)) = 1; }
static GN_RANGE_KERNEL(insist, i, value(gn_index, limit)) { assert(i < limit); }

Test(device_faults, a_bad_address_names_the_kernel) {
  if (!gn_backend_is_gpu() || is_checking()) cr_skip_test("only a real GPU faults");
  GN_VIEW(int, 1) x;
  gn_view_alloc(&x, "x", (10));
  gn_fence();
  assert_fails(with_fence(write_far_away(gn_range(0, 10), x)), GN_ERROR_DEVICE, "kernel 'write_far_away' faulted",
               "illegal");
  gn_set_error_handler(gn_errors_return);
}

Test(device_faults, a_failed_assertion_names_the_kernel, .init = cr_redirect_stderr) {
  cr_assert(with_fence(insist(gn_range(0, 10), 10)) == GN_OK);
  if (!gn_backend_is_gpu()) cr_skip_test("on a CPU it aborts");
  assert_fails(with_fence(insist(gn_range(0, 10), 9)), is_checking() ? GN_ERROR_KERNEL : GN_ERROR_DEVICE,
               "kernel 'insist'", "assert");
  gn_set_error_handler(gn_errors_return);
}
