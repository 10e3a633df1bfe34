/* Handles, and the vendors' libraries behind them. MAGMA_LIBRARY may name a file that has MAGMA in it. */
#include <pthread.h>
#include <string.h>

#include "tests/blas/problems.h"

/* NULL if this machine lacks the provider. */
static gn_blas_handle try_provider(gn_blas_provider provider) {
  gn_blas_handle handle = NULL;
  gn_error_handler *const previous = gn_set_error_handler(gn_errors_return);
  const gn_status status = gn_blas_create(&handle, .provider = provider,
                                          .library = provider == GN_BLAS_MAGMA ? getenv("MAGMA_LIBRARY") : NULL);
  cr_assert(status == GN_OK ||
                (status == GN_ERROR_BACKEND && !handle && strstr(gn_last_error(), gn_blas_provider_name(provider))),
            "%s", gn_last_error());
  gn_set_error_handler(previous);
  return handle;
}

static gn_blas_handle need_provider(gn_blas_provider provider) {
  gn_blas_handle handle = try_provider(provider);
  if (!handle) cr_skip_test("%s", gn_last_error());
  return handle;
}

static problem random_problem_for(gn_blas_handle handle, int turn) {
  static const gn_routine offered[] = {GN_GEMM, GN_TRSM, GN_TRMM, GN_OMATCOPY, GN_OMATADD, GN_GEMV, GN_TRSV};
  problem posed = usual_problem(offered[turn % (int)COUNT_OF(offered)], (gn_element)random_between(0, 3), 13, 9, 6,
                                turn % 2 ? 1 : 7, (arrangement)random_between(BY_ROWS, BY_COLUMNS));
  randomize_options(&posed);
  posed.options.handle = handle;
  posed.is_padded = true;
  if (random_between(0, 1)) posed.beta = 0; /* over NaNs */
  if (turn % 5 == 4) posed.orders[random_between(A, C)] = INTERLEAVED;
  if (turn % 5 == 3) posed.through = ON_POINTERS;
  return posed;
}

static void check_provider(gn_blas_provider provider) {
  gn_blas_handle handle = need_provider(provider);
  for (int turn = 0; turn < (provider == GN_BLAS_CBLAS ? 700 : 140); turn++) {
    problem posed = random_problem_for(handle, turn);
    if (provider == GN_BLAS_CBLAS) posed.space = GN_HOST;
    check_problem(posed);
  }
  gn_blas_destroy(&handle);
}

Test(blas_providers, cblas) { check_provider(GN_BLAS_CBLAS); }
Test(blas_providers, cublas) { check_provider(GN_BLAS_CUBLAS); }
Test(blas_providers, magma) { check_provider(GN_BLAS_MAGMA); }
Test(blas_providers, hipblas) { check_provider(GN_BLAS_HIPBLAS); }

Test(blas_providers, native_cublas_and_magma_work_side_by_side) {
  gn_blas_handle handles[] = {need_provider(GN_BLAS_NATIVE), need_provider(GN_BLAS_CUBLAS),
                              need_provider(GN_BLAS_MAGMA), need_provider(GN_BLAS_CUBLAS),
                              need_provider(GN_BLAS_MAGMA)};
  gn_stream streams[] = {NULL, NULL};
  gn_stream_create(&streams[1]);
  for (size_t left = COUNT_OF(handles); left > 0; left--) {
    for (int turn = 0; turn < 10; turn++) {
      problem posed = random_problem_for(handles[COUNT_OF(handles) - 1 - (size_t)turn % left], turn);
      posed.options.stream = streams[random_between(0, 1)];
      check_problem(posed);
    }
    gn_blas_destroy(&handles[COUNT_OF(handles) - left]);
  }
  gn_stream_destroy(&streams[1]);
}

Test(blas_providers, large_matrices_are_right_whoever_is_chosen) {
  if (is_checking()) cr_skip_test("check has no vendor");
  for (gn_routine routine = GN_GEMM; routine <= GN_TRSM; routine++)
    for (arrangement order = BY_ROWS; order <= INTERLEAVED; order++)
      check_problem(usual_problem(routine, order == BY_ROWS ? GN_COMPLEX_FLOAT : GN_DOUBLE, 2, 270, 260, 280, order));
}

Test(blas_providers, bad_settings_are_refused) {
  gn_blas_handle handle = NULL;
  assert_fails(gn_blas_create(&handle, .provider = GN_BLAS_CBLAS, .library = "libno-such-blas.so"), GN_ERROR_BACKEND,
               "CBLAS", "libno-such-blas.so");
  assert_fails(gn_blas_create(&handle, .provider = GN_BLAS_CBLAS, .library = "libm.so.6"), GN_ERROR_BACKEND,
               "cblas_sgemm");
  assert_fails(gn_blas_create(&handle, .provider = strcmp(gn_backend_name(), "hip") ? GN_BLAS_HIPBLAS : GN_BLAS_CUBLAS),
               GN_ERROR_BACKEND, "needs the", gn_backend_name());
  assert_fails(gn_blas_create(&handle, .provider = 99), GN_ERROR_ARGUMENT, ".provider");
  assert_fails(gn_blas_create(&handle, .algorithm = GN_BLAS_TEAM, .team_size = 2000), GN_ERROR_ARGUMENT, ".team_size");
  assert_fails(gn_blas_create(&handle, .algorithm = GN_BLAS_TEAM, .vector_length = 4), GN_ERROR_ARGUMENT,
               ".vector_length");
  cr_assert(!handle && gn_blas_destroy(&handle) == GN_OK);
}

static gn_blas_handle lasting[2][GN_BLAS_PROVIDERS];
static pthread_barrier_t meeting;

static void use_each(gn_blas_handle *handles) {
  for (int provider = 0; provider < GN_BLAS_PROVIDERS; provider++) {
    problem posed = usual_problem(GN_GEMM, GN_DOUBLE, 3, 4, 4, 4, BY_ROWS);
    if (!handles[provider]) handles[provider] = try_provider((gn_blas_provider)provider);
    posed.options.handle = handles[provider];
    if (provider == GN_BLAS_CBLAS) posed.space = GN_HOST;
    if (handles[provider]) check_problem(posed);
  }
}

static void destroy_each(gn_blas_handle *handles) {
  for (int provider = 0; provider < GN_BLAS_PROVIDERS; provider++)
    if (gn_blas_destroy(&handles[provider]) != GN_OK) abort();
}

static void *outlive_the_runtime(void *handles) {
  use_each(handles);
  pthread_barrier_wait(&meeting);
  pthread_barrier_wait(&meeting);
  destroy_each(handles);
  return NULL;
}

static void destroy_at_exit(void) { destroy_each(lasting[1]); }

Test(blas_providers, handles_survive_any_order_of_teardown) {
  cr_assert(atexit(destroy_at_exit) == 0); /* first, so that it runs after every library's own */
  pthread_t thread;
  pthread_barrier_init(&meeting, NULL, 2);
  cr_assert(pthread_create(&thread, NULL, outlive_the_runtime, lasting[0]) == 0);
  pthread_barrier_wait(&meeting);
  use_each(lasting[1]);
  cr_assert(gn_finalize() == GN_OK);
  pthread_barrier_wait(&meeting);
  pthread_join(thread, NULL);
  use_each(lasting[1]);
}
