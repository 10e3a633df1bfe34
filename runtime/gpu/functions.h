/* Compiled kernels: one function for each kernel, GPU and specialisation, made when it is first needed. */
#ifndef RUNTIME_GPU_FUNCTIONS_H
#define RUNTIME_GPU_FUNCTIONS_H

#include "runtime/gpu/gpu.h"
#include "runtime/gpu/source.h"

typedef struct gn_gpu_function gn_gpu_function;

/* `known` belongs to the kernel, and starts as zeros. */
gn_status gn_gpu_find_function(const gn_gpu *gpu, const gn_gpu_kernel *kernel, const gn_specialisation *specialisation,
                               gn_gpu_functions *known, gn_gpu_function **function);

/* How many blocks the whole GPU holds at once. */
int gn_gpu_resident_blocks(gn_gpu_function *function, size_t shared_bytes);

/* Returns the driver's code. */
int gn_gpu_launch_function(const gn_gpu_function *function, int blocks, size_t shared_bytes, void *grid,
                           char *arguments, void *native_stream);

#endif
