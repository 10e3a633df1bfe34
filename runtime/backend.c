#include "runtime/backend.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/errors.h"
#include "runtime/instruction_sets.h"
#include "runtime/node.h"
#include "runtime/profile/profile.h"
#include "runtime/settings.h"
#include "runtime/spare_memory.h"
#include "runtime/streams.h"
#include "runtime/threads.h"

/* In the order that `auto` tries them; it never gets past openmp. */
const gn_backend gn_backends[GN_BACKEND_COUNT] = {
    {.name = "cuda", .load_driver = gn_load_cuda_driver},
    {.name = "hip", .load_driver = gn_load_hip_driver},
    {.name = "openmp"},
    {.name = "serial", .is_serial = true},
    {.name = "check", .load_driver = gn_load_check_driver},
};

enum { MAX_DEVICE = 4095, ANY_DEVICE = -1 };

typedef struct request {
  const gn_backend *backend; /* NULL for `auto` */
  int device;
} request;

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static gn_runtime current;
static atomic_bool is_started;
static bool was_ever_started;

static bool is_word_in_any_case(const char *text, size_t length, const char *word) {
  return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

/* Reads "name" or "name:device". */
static gn_status parse_request(const char *setting, request *parsed) {
  const char *name = gn_skip_spaces(setting);
  const size_t length = strcspn(name, ": \t\r\n");
  const char *rest = gn_skip_spaces(name + length);
  *parsed = (request){.device = ANY_DEVICE};
  for (int b = 0; b < GN_BACKEND_COUNT; b++)
    if (is_word_in_any_case(name, length, gn_backends[b].name)) parsed->backend = &gn_backends[b];

  if (*rest == ':' && parsed->backend && parsed->backend->load_driver) {
    char *end = NULL;
    const long device = strtol(rest + 1, &end, 10);
    if (end == rest + 1 || *gn_skip_spaces(end) || device < 0 || device > MAX_DEVICE)
      return gn_fail(GN_ERROR_BACKEND, "GRANUM_BACKEND=%s: the device must be a number from 0 to %d, as in %s:1",
                     setting, MAX_DEVICE, parsed->backend->name);
    parsed->device = (int)device;
    return GN_OK;
  }
  if (!*rest && (parsed->backend || length == 0 || is_word_in_any_case(name, length, "auto"))) return GN_OK;
  return gn_fail(GN_ERROR_BACKEND,
                 "GRANUM_BACKEND=%s: unknown backend; choose auto, openmp, serial, cuda, hip or check, with an "
                 "optional device as in cuda:1",
                 setting);
}

static const gn_backend *choose_automatically(void) {
  const gn_backend *backend = gn_backends;
  while (backend->load_driver && !gn_gpu_is_present(backend->load_driver)) backend++;
  return backend;
}

static void finalize_at_exit(void) {
  if (gn_is_exiting_on_error() || !is_started) return;
  /* A fault that no fence saw must still fail the process, and exit() may not be called from here. */
  gn_error_handler *const handler = gn_set_error_handler(gn_errors_return);
  if (gn_finalize() != GN_OK && handler == gn_errors_exit) {
    fflush(NULL);
    fprintf(stderr, "granum: error: %s\n", gn_last_error());
    _Exit(EXIT_FAILURE);
  }
  gn_set_error_handler(handler);
}

static gn_status start(void) {
  const char *setting = getenv("GRANUM_BACKEND");
  request wanted;
  GN_TRY(parse_request(setting ? setting : "", &wanted));
  const gn_backend *backend = wanted.backend ? wanted.backend : choose_automatically();

  current = (gn_runtime){.backend = backend, .host_threads = backend->is_serial ? 1 : gn_threads_count()};
  GN_TRY(gn_choose_instruction_set(&current.instruction_set));
  if (backend->load_driver && wanted.device == ANY_DEVICE) wanted.device = gn_node_choose_gpu(backend->load_driver);
  if (backend->load_driver && gn_gpu_open(backend->load_driver, wanted.device, &current.gpu) != GN_OK)
    return gn_fail(GN_ERROR_BACKEND, "the %s backend is unavailable: %s; set GRANUM_BACKEND=openmp to run on the CPU",
                   backend->name, gn_last_error());
  GN_TRY(gn_stream_default(NULL, &current.host_stream));
  GN_TRY(gn_stream_default(current.gpu, &current.default_stream));
  GN_TRY(gn_profile_open(&current));

  /* Registered after the driver's own handler, so that it runs while the driver is alive. */
  atexit(finalize_at_exit);
  is_started = was_ever_started = true;
  return GN_OK;
}

gn_status gn_runtime_get(const gn_runtime **runtime) {
  *runtime = &current;
  if (atomic_load_explicit(&is_started, memory_order_acquire)) return GN_OK;
  pthread_mutex_lock(&start_lock);
  const gn_status status = is_started ? GN_OK : start();
  pthread_mutex_unlock(&start_lock);
  return status;
}

/* NULL, after reporting why, if the runtime cannot start. */
static const gn_runtime *started_runtime(void) {
  const gn_runtime *runtime = NULL;
  return gn_report(gn_runtime_get(&runtime)) == GN_OK ? runtime : NULL;
}

gn_status gn_initialize(void) {
  const gn_runtime *runtime = NULL;
  return gn_report(gn_runtime_get(&runtime));
}

gn_status gn_initialize_among(gn_ranks ranks, const gn_cpu_set *cpus) {
  pthread_mutex_lock(&start_lock);
  const bool is_late = was_ever_started;
  const gn_status status = is_late ? GN_OK : gn_node_set_ranks(ranks, cpus);
  pthread_mutex_unlock(&start_lock);
  if (is_late) return gn_raise(GN_ERROR_ARGUMENT, "gn_mpi_initialize must come before any other call of Granum");
  return status == GN_OK ? gn_initialize() : gn_report(status);
}

gn_status gn_finalize(void) {
  pthread_mutex_lock(&start_lock);
  gn_status status = GN_OK;
  if (is_started) {
    status = gn_streams_finish_all();
    if (current.gpu) gn_gpu_return_cached_memory(current.gpu);
  }
  gn_free_spare_memory();
  is_started = false;
  pthread_mutex_unlock(&start_lock);
  return gn_report(status);
}

const char *gn_backend_name(void) {
  const gn_runtime *runtime = started_runtime();
  return runtime ? runtime->backend->name : "none";
}

bool gn_backend_is_gpu(void) {
  const gn_runtime *runtime = started_runtime();
  return runtime && runtime->gpu;
}

int gn_device(void) {
  const gn_runtime *runtime = started_runtime();
  return runtime && gn_runtime_has_real_gpu(runtime) ? runtime->gpu->ordinal : -1;
}

int gn_concurrency(void) {
  const gn_runtime *runtime = started_runtime();
  if (!runtime) return 0;
  if (!runtime->gpu) return runtime->host_threads;
  return runtime->gpu->limits.processors * runtime->gpu->limits.threads_per_processor;
}
