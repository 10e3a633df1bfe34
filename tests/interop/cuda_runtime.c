/* Pointers and streams pass both ways between Granum and code that uses the CUDA runtime. */
#include <cuda_runtime_api.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/testing.h"

enum { COUNT = 1 << 20, DELAY_MICROSECONDS = 50000 };

static GN_RANGE_KERNEL(add_index, i, view(int, 1, x)) { GN_AT(x, i) += (int)i; }

static void use_granums_device(void) {
  if (strcmp(gn_backend_name(), "cuda") != 0) cr_skip_test("it needs the cuda backend");
  cr_assert(cudaSetDevice(gn_device()) == cudaSuccess);
}

TestSuite(cuda_runtime, .init = use_granums_device);

/* Holds a stream up, so that whatever fails to wait for it goes first. */
static void delay(void *unused) {
  (void)unused;
  usleep(DELAY_MICROSECONDS);
}

static void assert_ones_plus_index(const int *found) {
  for (int i = 0; i < COUNT; i++)
    if (found[i] != 0x01010101 + i) cr_assert_fail("element %d is %d", i, found[i]);
}

Test(cuda_runtime, a_kernel_runs_on_cudas_memory_and_stream) {
  int *pointer = NULL, *found = NULL;
  cudaStream_t native = NULL;
  cr_assert(!cudaMalloc((void **)&pointer, COUNT * sizeof(int)) &&
            !cudaMallocHost((void **)&found, COUNT * sizeof(int)) &&
            !cudaStreamCreateWithFlags(&native, cudaStreamNonBlocking));

  GN_VIEW(int, 1) x;
  gn_stream stream;
  gn_view_wrap(&x, pointer, (COUNT));
  gn_stream_wrap(&stream, native);
  add_index(gn_range(0, COUNT, .stream = stream), x);

  cudaLaunchHostFunc(native, delay, NULL);
  cudaMemsetAsync(pointer, 1, COUNT * sizeof(int), native);
  add_index(gn_range(0, COUNT, .stream = stream), x);
  cudaMemcpyAsync(found, pointer, COUNT * sizeof(int), cudaMemcpyDeviceToHost, native);
  cr_assert(gn_stream_native(stream) == native && gn_stream_destroy(&stream) == GN_OK);
  assert_ones_plus_index(found);
  cr_assert(!cudaStreamQuery(native) && !cudaStreamDestroy(native) && !cudaFree(pointer) && !cudaFreeHost(found));
}

Test(cuda_runtime, cuda_works_on_granums_memory_and_stream_and_a_fence_waits_for_it) {
  GN_VIEW(int, 1) x, found;
  gn_view_alloc(&x, "x", (COUNT));
  gn_view_alloc(&found, "found", (COUNT), .space = GN_PINNED);

  cudaStream_t native = gn_stream_native(NULL);
  cudaMemsetAsync(x.data, 1, COUNT * sizeof(int), native);
  add_index(gn_range(0, COUNT), x);

  gn_fence(); /* after which Granum has nothing of its own to wait for */
  cudaLaunchHostFunc(native, delay, NULL);
  cudaMemcpyAsync(found.data, x.data, COUNT * sizeof(int), cudaMemcpyDeviceToHost, native);
  gn_fence();
  assert_ones_plus_index(found.data);
  gn_view_free(&x);
  gn_view_free(&found);
}
