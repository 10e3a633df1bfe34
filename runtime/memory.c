#include "runtime/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/spare_memory.h"
#include "runtime/streams.h"
#include "runtime/threads.h"

enum { HUGE_PAGE_BYTES = 2 << 20, LEAST_PARALLEL_BYTES = 256 << 10 };

typedef struct host_transfer {
  char *to;
  const char *from; /* NULL writes zeros */
  size_t bytes;
  bool bypasses_cache;
} host_transfer;

/* Threads take the same shares as they do of a range, so each is first to touch the pages that it will work on. */
static void transfer_share(void *context, int thread, int threads) {
  const host_transfer *transfer = context;
  const size_t share = gn_align_up(transfer->bytes / (size_t)threads + 1, GN_CACHE_LINE),
               first = share * (size_t)thread;
  if (first >= transfer->bytes) return;
  const size_t bytes = transfer->bytes - first < share ? transfer->bytes - first : share;
  if (transfer->bypasses_cache) {
    gn_write_past_cache(transfer->to + first, transfer->from + first, bytes);
    gn_memory_fence();
  } else if (transfer->from) {
    memcpy(transfer->to + first, transfer->from + first, bytes);
  } else {
    memset(transfer->to + first, 0, bytes);
  }
}

static gn_status transfer_on_host(host_transfer transfer) {
  const gn_runtime *runtime = NULL;
  GN_TRY(gn_runtime_get(&runtime));
  gn_threads_run(transfer.bytes < LEAST_PARALLEL_BYTES ? 1 : runtime->host_threads, transfer_share, &transfer);
  return GN_OK;
}

bool gn_exceeds_machine(size_t bytes) {
  struct sysinfo machine;
  return bytes > HUGE_PAGE_BYTES && sysinfo(&machine) == 0 &&
         bytes / machine.mem_unit > machine.totalram + machine.totalswap;
}

static gn_status allocate_on_host(gn_memory_request request, gn_block *block) {
  void *data = gn_take_spare_memory(request.bytes);
  if (!data) {
    if (gn_exceeds_machine(request.bytes) || posix_memalign(&data, GN_CACHE_LINE, request.bytes) != 0)
      return gn_fail(GN_ERROR_MEMORY, "out of host memory");
    if (request.bytes >= 2 * (size_t)HUGE_PAGE_BYTES) gn_advise_on_pages(data, request.bytes, MADV_HUGEPAGE);
  }
  *block = (gn_block){.data = data, .bytes = request.bytes, .reach = GN_HOST_REACHES};
  return GN_OK;
}

static gn_status allocate_pinned(gn_memory_request request, gn_gpu *gpu, gn_block *block) {
  void *data = NULL;
  if (gn_exceeds_machine(request.bytes)) return gn_fail(GN_ERROR_MEMORY, "out of host memory");
  gn_gpu_enter(gpu);
  GN_TRY(gn_gpu_check(gpu, gpu->driver->allocate_pinned(&data, request.bytes), "pinning host memory"));
  *block = (gn_block){.data = data, .bytes = request.bytes, .reach = GN_HOST_REACHES | GN_GPU_REACHES, .gpu = gpu};
  return GN_OK;
}

static gn_status allocate_on_gpu(gn_memory_request request, gn_block *block) {
  gn_stream stream = request.stream;
  gn_gpu *gpu = stream->gpu;
  void *data = NULL;
  gn_stream_lock(stream);
  int code = gn_gpu_allocate(gpu, &data, request.bytes, stream->native);
  if (!code && request.is_zeroed) code = gpu->driver->zero(data, request.bytes, stream->native);
  gn_status status = gn_stream_queued(stream, code, "allocating GPU memory");
  gn_stream_unlock(stream);

  if (status == GN_OK) status = gn_stream_precede_others(stream);
  if (status != GN_OK && data) gpu->driver->release(data, stream->native);
  if (status == GN_OK) *block = (gn_block){.data = data, .bytes = request.bytes, .reach = GN_GPU_REACHES, .gpu = gpu};
  return status;
}

static gn_status allocate(gn_memory_request request, gn_block *block) {
  const gn_runtime *runtime = NULL;
  GN_TRY(gn_runtime_get(&runtime));
  if (request.stream->gpu && request.space == GN_BACKEND_SPACE) return allocate_on_gpu(request, block);
  GN_TRY(runtime->gpu && request.space == GN_PINNED ? allocate_pinned(request, runtime->gpu, block)
                                                    : allocate_on_host(request, block));
  return request.is_zeroed ? transfer_on_host((host_transfer){block->data, NULL, block->bytes, false}) : GN_OK;
}

gn_status gn_memory_allocate(gn_memory_request request, gn_block *block) {
  if (request.bytes == 0) request.bytes = 1; /* an empty view still has an address, and so a label */
  const gn_status status = allocate(request, block);
  if (status == GN_OK) return GN_OK;
  return gn_fail(status, "cannot allocate %zu bytes for '%s': %s", request.bytes, request.label, gn_last_error());
}

gn_status gn_memory_allocate_unpooled(gn_gpu *gpu, size_t bytes, gn_block *block) {
  void *data = NULL;
  gn_gpu_enter(gpu);
  if (gpu->driver->allocate_unpooled(&data, bytes) != 0) {
    gn_gpu_return_cached_memory(gpu);
    GN_TRY(gn_gpu_check(gpu, gpu->driver->allocate_unpooled(&data, bytes), "allocating GPU memory"));
  }
  *block = (gn_block){.data = data, .bytes = bytes, .reach = GN_GPU_REACHES, .gpu = gpu, .is_unpooled = true};
  return GN_OK;
}

static gn_status release_on_gpu(gn_block block) {
  gn_stream stream = block.gpu->default_stream;
  /* The block is no longer anyone's, so it goes back even if the streams cannot be ordered. */
  const gn_status waited = gn_stream_follow_others(stream) == GN_OK ? GN_OK : gn_streams_finish_all();
  gn_stream_lock(stream);
  const int code = block.gpu->driver->release(block.data, stream->native);
  /* An exit handler may free a view after the driver has gone, and its memory with it. */
  const gn_status status =
      code == block.gpu->driver->code_shut_down ? GN_OK : gn_stream_queued(stream, code, "freeing GPU memory");
  gn_stream_unlock(stream);
  return status != GN_OK ? status : waited;
}

gn_status gn_memory_release(gn_block block) {
  if (!block.gpu) {
    gn_keep_or_free(block.data);
    return GN_OK;
  }
  if (!(block.reach & GN_HOST_REACHES) && !block.is_unpooled) return release_on_gpu(block);
  const gn_status status = gn_streams_finish_all();
  gn_gpu_enter(block.gpu);
  (block.is_unpooled ? block.gpu->driver->release_unpooled : block.gpu->driver->release_pinned)(block.data);
  return status;
}

unsigned gn_memory_reach(const gn_gpu *gpu, const void *address) {
  gn_block block;
  if (gn_allocations_find(address, &block)) return block.reach;
  if (!gpu) return GN_HOST_REACHES;
  gn_gpu_enter(gpu);
  return gpu->driver->reach(address);
}

gn_status gn_copy_on_host(void *to, const void *from, size_t bytes, bool bypasses_cache) {
  return transfer_on_host((host_transfer){to, from, bytes, bypasses_cache});
}

gn_status gn_memory_copy(void *to, const void *from, size_t bytes, gn_stream stream) {
  if (!stream->gpu) return gn_copy_on_host(to, from, bytes, false);
  gn_stream_lock(stream);
  const gn_status status =
      gn_stream_queued(stream, stream->gpu->driver->copy(to, from, bytes, stream->native), "copying");
  gn_stream_unlock(stream);
  return status;
}

bool gn_outgrows_cache(gn_index bytes) { return bytes > sysconf(_SC_LEVEL3_CACHE_SIZE) / 4; }

void gn_write_past_cache(char *to, const char *from, size_t bytes) {
  size_t done = 0;
#ifdef __x86_64__
  enum { LINE_BYTES = 64 }; /* only whole lines gain */
  const size_t head = gn_align_up((uintptr_t)to, LINE_BYTES) - (uintptr_t)to;
  if (head + LINE_BYTES <= bytes) {
    memcpy(to, from, head);
    for (done = head; done + LINE_BYTES <= bytes;)
      for (const size_t end = done + LINE_BYTES; done < end; done += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
  }
#endif
  memcpy(to + done, from + done, bytes - done);
}
