/* Bytes in any space: allocating, releasing and copying them. */
#ifndef RUNTIME_MEMORY_H
#define RUNTIME_MEMORY_H

#include "runtime/allocations.h"

typedef struct gn_memory_request {
  const char *label;
  size_t bytes;
  gn_space space;
  bool is_zeroed;
  gn_stream stream; /* resolved */
} gn_memory_request;

/* Work queued later on any stream may use the block. The caller enters it in the table of allocations, if it likes. */
gn_status gn_memory_allocate(gn_memory_request request, gn_block *block);

/* GPU memory from the vendor's plain allocator. Many MPI libraries fail on a pool's. */
gn_status gn_memory_allocate_unpooled(gn_gpu *gpu, size_t bytes, gn_block *block);

/* Work already queued on any stream may still be using the block. */
gn_status gn_memory_release(gn_block block);

/* Linux may promise more than it has, and then kill the process as the pages are touched. */
bool gn_exceeds_machine(size_t bytes);

/* gn_reach flags for any address, ours or not. */
unsigned gn_memory_reach(const gn_gpu *gpu, const void *address);

/* GN_BACKEND_SPACE is only ever a GPU's memory here. */
static inline gn_space gn_space_with_reach(unsigned reach) {
  return reach == GN_GPU_REACHES ? GN_BACKEND_SPACE : reach == GN_HOST_REACHES ? GN_HOST : GN_PINNED;
}

/* The ranges do not overlap. With a GPU stream the copy is queued; on a host stream both sides are host memory. */
gn_status gn_memory_copy(void *to, const void *from, size_t bytes, gn_stream stream);

/* The same for host memory, on all threads. */
gn_status gn_copy_on_host(void *to, const void *from, size_t bytes, bool bypasses_cache);

/* Whether a copy of this many bytes is quicker if it is written past the cache. */
bool gn_outgrows_cache(gn_index bytes);

/* A memcpy that neither reads the destination nor keeps it in the cache. Call gn_memory_fence after the last. */
void gn_write_past_cache(char *to, const char *from, size_t bytes);

#endif
