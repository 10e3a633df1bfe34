// What granum/target.h declares, for NVIDIA GPUs.
#define GN_TARGET static __forceinline__

extern __shared__ __align__(128) char gn_shared_memory[];

GN_TARGET int gn_target_thread() { return threadIdx.x; }
GN_TARGET int gn_target_block() { return blockIdx.x; }
GN_TARGET int gn_target_blocks() { return gridDim.x; }
GN_TARGET char *gn_target_shared_memory() { return gn_shared_memory; }

GN_TARGET unsigned gn_target_shuffle(unsigned long lanes, unsigned word, int source_lane) {
  return __shfl_sync(lanes, word, source_lane);
}
GN_TARGET unsigned long gn_target_ballot(unsigned long lanes, bool vote) { return __ballot_sync(lanes, vote); }
GN_TARGET unsigned long gn_target_active_lanes() { return __activemask(); }
GN_TARGET void gn_target_sync_lanes(unsigned long lanes) { __syncwarp(lanes); }
GN_TARGET void gn_target_sync_block() { __syncthreads(); }

// __threadfence() is sequentially consistent, which costs more than publishing a result needs.
GN_TARGET void gn_target_fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
GN_TARGET void gn_target_fence_host() { asm volatile("fence.acq_rel.sys;" ::: "memory"); }

GN_TARGET void gn_await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

GN_TARGET unsigned gn_target_take_ticket(unsigned *counter, unsigned last) { return atomicInc(counter, last); }

GN_TARGET unsigned long gn_target_load(const void *address, unsigned long bytes) {
  GN_FOR_EACH_WIDTH(return *(const volatile word *)address);
}
GN_TARGET
void gn_target_store(void *address, unsigned long bytes, unsigned long bits) {
  GN_FOR_EACH_WIDTH(*(volatile word *)address = bits);
}

// A narrow value is swapped inside the word that holds it.
GN_TARGET
unsigned long gn_target_swap_if(void *address, unsigned long bytes, unsigned long expected, unsigned long desired) {
  if (bytes == 8) return atomicCAS((unsigned long long *)address, expected, desired);
  if (bytes == 4) return atomicCAS((unsigned *)address, expected, desired);
  const unsigned offset = (unsigned long)address & 3, shift = 8 * offset, mask = (bytes == 1 ? 0xff : 0xffff) << shift;
  unsigned *const holder = (unsigned *)((char *)address - offset);
  unsigned seen = *(volatile unsigned *)holder, assumed;
  do {
    assumed = seen & ~mask | expected << shift;
    seen = atomicCAS(holder, assumed, seen & ~mask | desired << shift);
  } while (seen != assumed && (seen & mask) == (assumed & mask));
  return (seen & mask) >> shift;
}

#if __CUDA_ARCH__ >= 800
#define GN_COPY_LATER(cache, size)                                   \
  asm volatile("cp.async." cache ".shared.global [%0], [%1], " #size \
               ";" ::"r"((unsigned)__cvta_generic_to_shared(to)),    \
               "l"(__cvta_generic_to_global(from))                   \
               : "memory")

GN_TARGET void gn_target_fetch(void *to, const void *from, unsigned long bytes) {
  if (bytes < 4 || !__isShared(to) || !__isGlobal(from)) return gn_copy_aligned(to, from, bytes);
  if (bytes == 4) GN_COPY_LATER("ca", 4);
  if (bytes == 8) GN_COPY_LATER("ca", 8);
  if (bytes == 16) GN_COPY_LATER("cg", 16); // only this size can pass the first cache by
}
GN_TARGET void gn_target_await_fetches() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#else
GN_TARGET void gn_target_fetch(void *to, const void *from, unsigned long bytes) { gn_copy_aligned(to, from, bytes); }
GN_TARGET void gn_target_await_fetches() {}
#endif

GN_TARGET void gn_target_pause(int failures) {
  if (failures > 0) __nanosleep(32 << (failures < 8 ? failures : 8));
}

GN_TARGET void gn_target_stop() {
  asm volatile("exit;" ::: "memory");
  __builtin_unreachable();
}

GN_TARGET int gn_target_count_ones(unsigned long bits) { return __popcll(bits); }
GN_TARGET int gn_target_leading_zeros(unsigned long bits) { return __clzll(bits); }
GN_TARGET void gn_target_copy(void *to, const void *from, unsigned long bytes) { memcpy(to, from, bytes); }

GN_TARGET void gn_target_fail_assertion(const char *condition, const char *file, int line, const char *function) {
  __assertfail(condition, file, line, function, 1);
}
