// What granum/target.h declares, for AMD GPUs. The lanes of a wavefront run in step, so synchronising them is only a
// matter of ordering their accesses.
#define GN_TARGET static __device__ __forceinline__

extern __shared__ __attribute__((aligned(128))) char gn_shared_memory[];

GN_TARGET int gn_target_thread() { return __builtin_amdgcn_workitem_id_x(); }
GN_TARGET int gn_target_block() { return __builtin_amdgcn_workgroup_id_x(); }
GN_TARGET int gn_target_blocks() { return gridDim.x; }
GN_TARGET char *gn_target_shared_memory() { return gn_shared_memory; }

GN_TARGET unsigned gn_target_shuffle(unsigned long lanes, unsigned word, int source_lane) {
  return __builtin_amdgcn_ds_bpermute(4 * source_lane, word);
}
GN_TARGET unsigned long gn_target_ballot(unsigned long lanes, bool vote) { return __ballot(vote) & lanes; }

GN_TARGET void gn_await_earlier_kernel() {} // none starts early

GN_TARGET unsigned long gn_target_active_lanes() { return __ballot(true); }

GN_TARGET void gn_target_sync_lanes(unsigned long lanes) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
GN_TARGET void gn_target_sync_block() { __syncthreads(); }

GN_TARGET void gn_target_fence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
GN_TARGET void gn_target_fence_host() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

GN_TARGET unsigned gn_target_take_ticket(unsigned *counter, unsigned last) { return atomicInc(counter, last); }

#define GN_RELAXED __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT

GN_TARGET unsigned long gn_target_load(const void *address, unsigned long bytes) {
  GN_FOR_EACH_WIDTH(return __hip_atomic_load((word *)address, GN_RELAXED));
}

GN_TARGET void gn_target_store(void *address, unsigned long bytes, unsigned long bits) {
  GN_FOR_EACH_WIDTH(__hip_atomic_store((word *)address, (word)bits, GN_RELAXED));
}

GN_TARGET
unsigned long gn_target_swap_if(void *address, unsigned long bytes, unsigned long expected, unsigned long desired) {
  GN_FOR_EACH_WIDTH(word seen = expected; __hip_atomic_compare_exchange_strong((word *)address, &seen, (word)desired,
                                                                               __ATOMIC_RELAXED, GN_RELAXED);
                    return seen);
}

GN_TARGET void gn_target_fetch(void *to, const void *from, unsigned long bytes) { gn_copy_aligned(to, from, bytes); }
GN_TARGET void gn_target_await_fetches() {}

GN_TARGET void gn_target_pause(int failures) {
  for (int nap = 0; nap < failures && nap < 16; nap++) __builtin_amdgcn_s_sleep(8);
}

// This ends the whole wavefront, which is as good: the launch has failed.
GN_TARGET void gn_target_stop() { __builtin_amdgcn_endpgm(); }

GN_TARGET int gn_target_count_ones(unsigned long bits) { return __builtin_popcountl(bits); }
GN_TARGET int gn_target_leading_zeros(unsigned long bits) { return bits ? __builtin_clzl(bits) : 64; }
GN_TARGET void gn_target_copy(void *to, const void *from, unsigned long bytes) { __builtin_memcpy(to, from, bytes); }

GN_TARGET void gn_target_fail_assertion(const char *condition, const char *file, int line, const char *function) {
  printf("%s:%d: %s: Assertion `%s' failed.\n", file, line, function, condition);
  __builtin_trap();
}

// Kernels and their helpers carry no annotations.
#pragma clang force_cuda_host_device begin
#define GN_AFTER_KERNEL _Pragma("clang force_cuda_host_device end")
