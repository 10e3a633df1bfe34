/* The hardware's limit for a workload: the time to stream its bytes once, or for a launch that does nothing. */
#include <granum.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/gpu/driver.h"
#include "tools/bench/workload.h"

typedef struct streams {
  GN_VIEW(char, 1) from, to;
} streams;

static size_t share_start(size_t bytes, int thread) { return bytes * (size_t)thread / (size_t)omp_get_num_threads(); }

/* The C library's loops are the best that this processor has for copying, writing and reading. */
static void stream_on_cpu(void *context) {
  const streams *memory = context;
  const size_t read = (size_t)memory->from.extent[0], written = (size_t)memory->to.extent[0];
#pragma omp parallel num_threads(gn_concurrency())
  {
    const int thread = omp_get_thread_num();
    const char *from = memory->from.data + share_start(read, thread);
    char *to = memory->to.data + share_start(written, thread);
    const size_t to_read = share_start(read, thread + 1) - share_start(read, thread);
    const size_t to_write = share_start(written, thread + 1) - share_start(written, thread);
    const size_t copied = to_read < to_write ? to_read : to_write;
    memcpy(to, from, copied);
    memset(to + copied, 0, to_write - copied);
    if (memchr(from + copied, 1, to_read - copied)) abort(); /* it is all zeros */
  }
}

static void stream_on_gpu(void *context) {
  const streams *memory = context;
  gn_deep_copy(memory->to, memory->from);
}

/* An empty kernel through the driver table alone, with none of a launch's checks or parameters. */
typedef struct bare_launch {
  const gn_gpu_driver *driver;
  void *function, *stream;
} bare_launch;

static void launch_bare(void *context) {
  const bare_launch *bare = context;
  bare->driver->launch(bare->function, &(gn_gpu_launch){.blocks = 1, .threads = 1}, bare->stream);
}

static void finish_bare(void *context) {
  const bare_launch *bare = context;
  bare->driver->finish_stream(bare->stream);
}

static double time_bare_launches(int calls) {
  static char empty_kernel[] = ".version 7.0\n.target sm_50\n.address_size 64\n.visible .entry empty() { ret; }\n";
  bare_launch bare = {0};
  if (strcmp(gn_backend_name(), "cuda") != 0 || gn_load_cuda_driver(&bare.driver) != GN_OK ||
      bare.driver->load_function(&(gn_bytes){empty_kernel, sizeof empty_kernel}, "empty", 0, &bare.function) ||
      bare.driver->create_stream(&bare.stream))
    return NAN;
  const double time = time_calls(launch_bare, finish_bare, &bare, calls);
  bare.driver->destroy_stream(bare.stream);
  return time;
}

static void do_nothing(void *context) { (void)context; }

double run_bare_hardware(const problem *posed) {
  const bool is_gpu = gn_backend_is_gpu();
  const int calls = posed->of.task <= EMPTY_TEAMS ? QUEUED_LAUNCHES : 1;
  if (is_gpu && calls > 1) return time_bare_launches(calls);

  /* A GPU's copy is what reaches its bandwidth, so half of the bytes go each way. */
  const gn_index half = (gn_index)(posed->bytes_read + posed->bytes_written) / 2;
  streams memory;
  gn_view_alloc(&memory.from, "read", (is_gpu ? half : (gn_index)posed->bytes_read));
  gn_view_alloc(&memory.to, "written", (is_gpu ? half : (gn_index)posed->bytes_written));
  const double time = time_calls(is_gpu ? stream_on_gpu : stream_on_cpu, do_nothing, &memory, calls);
  gn_view_free(&memory.from);
  gn_view_free(&memory.to);
  return time;
}
