#ifdef GN_AFTER_KERNEL
GN_AFTER_KERNEL
#endif

// AMD's second bound counts something else.
#if gn_jit_resident_blocks && defined __CUDA_ARCH__
#define GN_BOUNDS __launch_bounds__(gn_jit_block_threads, gn_jit_resident_blocks)
#else
#define GN_BOUNDS __launch_bounds__(gn_jit_block_threads)
#endif

// The function that the driver launches. The arguments are a copy, so the compiler follows what GN_JIT_PINS writes.
extern "C" __global__ void GN_BOUNDS GN_JIT_NAME(GN_GRID grid, GN_ARGUMENTS arguments GN_JIT_POINTERS) {
  static_assert(sizeof arguments == GN_JIT_ARGUMENT_BYTES, "the arguments have one size on the host and another here");
  gn_await_earlier_kernel();
  GN_JIT_PINS((char *)&arguments)
  GN_ENTRY(&grid, &arguments);
}
