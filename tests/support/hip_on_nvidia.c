/* A libamdhip64 and libhiprtc made of HIP's NVIDIA platform, so that the hip backend's host code, as shipped, can run
 * on an NVIDIA GPU. That platform is inline functions in headers, which the wrappers here export. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/gpu/hip_api.h"

/* Debian's HIP 5.2 mentions things that CUDA 13 has changed or dropped. None of them is used here. */
#if CUDA_VERSION >= 13000
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#define clockRate asyncEngineCount
#define memoryClockRate unifiedAddressing
#define computeMode streamPrioritiesSupported
#define cooperativeMultiDeviceLaunch globalL1CacheSupported
#define kernelExecTimeoutEnabled localL1CacheSupported
#endif

/* The headers' functions have the names that are exported below, so no copy of them may be left in the object. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define inline inline __attribute__((always_inline))
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#define EXPORT(T, name, parameters)            \
  T exported_##name parameters __asm__(#name); \
  T exported_##name parameters
#define FORWARD(name, parameters, arguments) \
  EXPORT(int, name, parameters) { return name arguments; }

/* AMD's values for these flags and kinds differ from NVIDIA's. */
static hipError_t allocate_pinned(void **data, size_t bytes, unsigned flags) {
  return hipHostMalloc(data, bytes, flags & ~(unsigned)GN_HIP_COHERENT);
}

static hipError_t copy(void *to, const void *from, size_t bytes, int kind, hipStream_t stream) {
  return kind == GN_HIP_COPY_EITHER_WAY ? hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream)
                                        : hipErrorInvalidValue;
}

/* ROCm 6 renumbered the kinds of memory. */
static hipError_t describe_pointer(gn_hip_pointer_attributes *found, const void *address) {
  hipPointerAttribute_t attributes;
  const hipError_t code = hipPointerGetAttributes(&attributes, address);
  if (code == hipSuccess)
    found->type = attributes.memoryType == hipMemoryTypeDevice ? GN_HIP_DEVICE_MEMORY : GN_HIP_HOST_MEMORY;
  return code;
}

#define hipHostMalloc(...) allocate_pinned(__VA_ARGS__)
#define hipMemcpyAsync(...) copy(__VA_ARGS__)
#define hipPointerGetAttributes(...) describe_pointer(__VA_ARGS__)
GN_HIP_FUNCTIONS(FORWARD)

EXPORT(const char *, hipGetErrorString, (int code)) { return hipGetErrorString(code); }

EXPORT(int, hipGetDevicePropertiesR0600, (gn_hip_properties * properties, int device)) {
  int major = 0, minor = 0;
  int code = hipDeviceGetAttribute(&major, hipDeviceAttributeComputeCapabilityMajor, device);
  if (!code) code = hipDeviceGetAttribute(&minor, hipDeviceAttributeComputeCapabilityMinor, device);
  snprintf(properties->architecture, sizeof properties->architecture, "sm_%d%d", major, minor);
  return code;
}

FORWARD(hiprtcVersion, (int *major, int *minor), (major, minor))
FORWARD(hiprtcDestroyProgram, (void *program), (program))
FORWARD(hiprtcGetProgramLogSize, (void *program, size_t *size), (program, size))
FORWARD(hiprtcGetProgramLog, (void *program, char *text), (program, text))
FORWARD(hiprtcGetCodeSize, (void *program, size_t *size), (program, size))
FORWARD(hiprtcGetCode, (void *program, char *image), (program, image))
EXPORT(const char *, hiprtcGetErrorString, (int code)) { return hiprtcGetErrorString(code); }

static const char amd_prelude[] = {
#include "hip_prelude.hpp.inc"
    0};
static const char nvidia_prelude[] = {
#include "widths.hpp.inc"
// The prelude uses the above.
#include "cuda_prelude.cuh.inc"
    0};

/* AMD's built-ins and options mean nothing to NVIDIA's compiler, so they are exchanged. */
EXPORT(int, hiprtcCreateProgram,
       (void *program, const char *text, const char *name, int headers, const char **texts, const char **names)) {
  const char *prelude = strstr(text, amd_prelude);
  char *exchanged = NULL;
  if (!prelude || asprintf(&exchanged, "%s%s", nvidia_prelude, prelude + strlen(amd_prelude)) < 0)
    return HIPRTC_ERROR_INVALID_INPUT;
  const int code = hiprtcCreateProgram(program, exchanged, name, headers, texts, names);
  free(exchanged);
  return code;
}

EXPORT(int, hiprtcCompileProgram, (void *program, int count, const char **options)) {
  char target[64];
  snprintf(target, sizeof target, "-arch=compute_%s", strchr(options[count - 1], '_') + 1);
  const char *exchanged[] = {"-std=c++20", "-default-device", "-w", target};
  return hiprtcCompileProgram(program, sizeof exchanged / sizeof *exchanged, exchanged);
}
