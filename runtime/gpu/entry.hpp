#ifdef GN_AFTER_KERNEL
GN_AFTER_KERNEL
#endif

// The function that the driver launches. The arguments are a copy, so the compiler follows what GN_JIT_PINS writes.
extern "C" __global__ void __launch_bounds__(gn_jit_block_threads)
    GN_JIT_NAME(GN_GRID grid, GN_ARGUMENTS arguments GN_JIT_POINTERS) {
  static_assert(sizeof arguments == GN_JIT_ARGUMENT_BYTES, "the arguments have one size on the host and another here");
  gn_await_earlier_kernel();
  GN_JIT_PINS((char *)&arguments)
  GN_ENTRY(&grid, &arguments);
}
