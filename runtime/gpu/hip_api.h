/* The part of HIP's binary interface that Granum uses, which is the same in ROCm 6 and 7. Stating it here lets a build
 * on a machine with no ROCm run on either. */
#ifndef RUNTIME_GPU_HIP_API_H
#define RUNTIME_GPU_HIP_API_H

#include <stddef.h>

#define GN_ROCM_FILES(name) \
  ((const char *[]){name ".so.7", name ".so.6", "/opt/rocm/lib/" name ".so.7", "/opt/rocm/lib/" name ".so.6", NULL})

/* X(our name, HIP's name, value) */
// clang-format off
#define GN_HIP_CONSTANTS(X) \
  X(GN_HIP_OUT_OF_MEMORY, hipErrorOutOfMemory, 2) \
  X(GN_HIP_DEINITIALIZED, hipErrorDeinitialized, 4) \
  X(GN_HIP_NOT_READY, hipErrorNotReady, 600) \
  X(GN_HIP_ILLEGAL_ADDRESS, hipErrorIllegalAddress, 700) \
  X(GN_HIP_LAUNCH_TIME_OUT, hipErrorLaunchTimeOut, 702) \
  X(GN_HIP_ASSERT, hipErrorAssert, 710) \
  X(GN_HIP_LAUNCH_FAILURE, hipErrorLaunchFailure, 719) \
  X(GN_HIP_THREADS_PER_PROCESSOR, hipDeviceAttributeMaxThreadsPerMultiProcessor, 57) \
  X(GN_HIP_PROCESSOR_COUNT, hipDeviceAttributeMultiprocessorCount, 63) \
  X(GN_HIP_SHARED_BYTES_PER_BLOCK, hipDeviceAttributeMaxSharedMemoryPerBlock, 74) \
  X(GN_HIP_WARP_SIZE, hipDeviceAttributeWarpSize, 87) \
  X(GN_HIP_PINNED_ALLOCATION, hipMemAllocationTypePinned, 1) \
  X(GN_HIP_DEVICE_LOCATION, hipMemLocationTypeDevice, 1) \
  X(GN_HIP_RELEASE_THRESHOLD, hipMemPoolAttrReleaseThreshold, 4) \
  X(GN_HIP_HOST_MEMORY, hipMemoryTypeHost, 1) \
  X(GN_HIP_DEVICE_MEMORY, hipMemoryTypeDevice, 2) \
  X(GN_HIP_COPY_EITHER_WAY, hipMemcpyDefault, 4) \
  X(GN_HIP_PORTABLE, hipHostMallocPortable, 1) \
  X(GN_HIP_COHERENT, hipHostMallocCoherent, 0x40000000) \
  X(GN_HIP_UNTIMED_EVENT, hipEventDisableTiming, 2)

/* X(name, parameters, arguments); each returns a hipError_t. */
#define GN_HIP_FUNCTIONS(X) \
  X(hipGetDeviceCount, (int *count), (count)) \
  X(hipSetDevice, (int device), (device)) \
  X(hipDeviceGetAttribute, (int *value, int attribute, int device), (value, attribute, device)) \
  X(hipDeviceGetName, (char *name, int size, int device), (name, size, device)) \
  X(hipDeviceGetPCIBusId, (char *bus_id, int size, int device), (bus_id, size, device)) \
  X(hipDeviceTotalMem, (size_t *bytes, int device), (bytes, device)) \
  X(hipDeviceSynchronize, (void), ()) \
  X(hipMemPoolCreate, (void *pool, const void *properties), (pool, properties)) \
  X(hipMemPoolSetAttribute, (void *pool, int attribute, void *value), (pool, attribute, value)) \
  X(hipMemPoolTrimTo, (void *pool, size_t kept), (pool, kept)) \
  X(hipMallocFromPoolAsync, (void **data, size_t bytes, void *pool, void *stream), (data, bytes, pool, stream)) \
  X(hipFreeAsync, (void *data, void *stream), (data, stream)) \
  X(hipMalloc, (void **data, size_t bytes), (data, bytes)) \
  X(hipFree, (void *data), (data)) \
  X(hipHostMalloc, (void **data, size_t bytes, unsigned flags), (data, bytes, flags)) \
  X(hipHostFree, (void *data), (data)) \
  X(hipMemsetAsync, (void *data, int value, size_t bytes, void *stream), (data, value, bytes, stream)) \
  X(hipMemcpyAsync, (void *to, const void *from, size_t bytes, int kind, void *stream), (to, from, bytes, kind, stream)) \
  X(hipPointerGetAttributes, (void *attributes, const void *address), (attributes, address)) \
  X(hipStreamCreate, (void *stream), (stream)) \
  X(hipStreamDestroy, (void *stream), (stream)) \
  X(hipStreamQuery, (void *stream), (stream)) \
  X(hipStreamSynchronize, (void *stream), (stream)) \
  X(hipStreamWaitEvent, (void *stream, void *event, unsigned flags), (stream, event, flags)) \
  X(hipEventCreateWithFlags, (void *event, unsigned flags), (event, flags)) \
  X(hipEventDestroy, (void *event), (event)) \
  X(hipEventRecord, (void *event, void *stream), (event, stream)) \
  X(hipEventSynchronize, (void *event), (event)) \
  X(hipModuleLoadData, (void *module, const void *image), (module, image)) \
  X(hipModuleGetFunction, (void *function, void *module, const char *name), (function, module, name)) \
  X(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, (int *blocks, void *function, int threads, size_t shared), \
    (blocks, function, threads, shared)) \
  X(hipModuleLaunchKernel, (void *function, unsigned gx, unsigned gy, unsigned gz, unsigned x, unsigned y, unsigned z, \
                            unsigned shared, void *stream, void **parameters, void **extra), \
    (function, gx, gy, gz, x, y, z, shared, stream, parameters, extra))
// clang-format on

#define GN_HIP_ENUMERATOR(ours, theirs, value) ours = (value),
enum { GN_HIP_CONSTANTS(GN_HIP_ENUMERATOR) };

/* hipDeviceProp_t has changed before. The version in the name of hipGetDevicePropertiesR0600 fixes this layout, and no
 * attribute gives the architecture. */
typedef struct gn_hip_properties {
  _Alignas(8) char before[1160];
  char architecture[256];
  char after[56];
} gn_hip_properties;

/* hipMemPoolProps */
typedef struct gn_hip_pool_properties {
  int allocation_type, handle_types, location_type, location_id;
  _Alignas(8) char zeros[72];
} gn_hip_pool_properties;

/* hipPointerAttribute_t */
typedef struct gn_hip_pointer_attributes {
  int type, device;
  void *device_pointer, *host_pointer;
  int is_managed;
  unsigned flags;
} gn_hip_pointer_attributes;

#endif
