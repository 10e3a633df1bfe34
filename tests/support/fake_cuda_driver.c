/* A libcuda.so.1 with no GPU behind it. Its memory is the host's and its launches do nothing, so it can test only what
 * the host does: compiling, caching and refusing. FAKE_CUDA_FAULT makes every wait after a launch fail, and
 * FAKE_CUDA_DEVICES says how many devices there are. */
#include <cuda.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(readability-*, performance-no-int-to-ptr, misc-unused-parameters): the signatures are cuda.h's

enum { MEMORY_BYTES = 1 << 30 };
static bool has_launched;

static CUresult make_handle(void *handle) {
  static char object;
  *(void **)handle = &object;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult code, const char **text) {
  *text = code == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "an illegal memory access was encountered";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 9; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 132; break;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: *value = 2048; break;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: *value = 32; break;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: *value = INT32_MAX; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = 227 << 10; break;
    default: *value = 0;
  }
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **data, size_t bytes, unsigned flags) {
  *data = bytes <= MEMORY_BYTES ? malloc(bytes) : NULL;
  return *data ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFreeHost(void *data) {
  free(data);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  void *data = NULL;
  const CUresult code = cuMemHostAlloc(&data, bytes, 0);
  *address = (CUdeviceptr)data;
  return code;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) {
  return cuMemAlloc(address, bytes);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
  memset((void *)to, value, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  memcpy((void *)to, (void *)from, bytes);
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return memcmp(image, "\177ELF", 4) == 0 ? make_handle(module) : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *shape, CUfunction function, void **parameters, void **extra) {
  has_launched = true;
  return shape->gridDimX > 0 && shape->blockDimX > 0 && shape->blockDimX <= 1024 ? CUDA_SUCCESS
                                                                                 : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamSynchronize(CUstream stream) {
  return has_launched && getenv("FAKE_CUDA_FAULT") ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

#define ANSWERS(call, answer) \
  CUresult call {             \
    answer;                   \
    return CUDA_SUCCESS;      \
  }

ANSWERS(cuInit(unsigned flags), )
ANSWERS(cuDeviceGetCount(int *count), const char *devices = getenv("FAKE_CUDA_DEVICES");
        *count = devices ? (int)strtol(devices, NULL, 10) : 1)
ANSWERS(cuDeviceGetName(char *name, int size, CUdevice device), snprintf(name, (size_t)size, "Fake GPU"))
ANSWERS(cuDeviceGetPCIBusId(char *id, int size, CUdevice device), snprintf(id, (size_t)size, "FFFF:%02X:00.0", device))
ANSWERS(cuDeviceTotalMem(size_t *bytes, CUdevice device), *bytes = MEMORY_BYTES)
ANSWERS(cuDeviceGet(CUdevice *device, int ordinal), *device = ordinal)
ANSWERS(cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device), make_handle(context))
ANSWERS(cuCtxSetCurrent(CUcontext context), )
ANSWERS(cuCtxSynchronize(void), )
ANSWERS(cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties), make_handle(pool))
ANSWERS(cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value), )
ANSWERS(cuMemPoolTrimTo(CUmemoryPool pool, size_t kept), )
ANSWERS(cuMemFree(CUdeviceptr address), free((void *)address))
ANSWERS(cuMemFreeAsync(CUdeviceptr address, CUstream stream), free((void *)address))
ANSWERS(cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values, CUdeviceptr address), )
ANSWERS(cuStreamCreate(CUstream *stream, unsigned flags), make_handle(stream))
ANSWERS(cuStreamDestroy(CUstream stream), )
ANSWERS(cuStreamQuery(CUstream stream), )
ANSWERS(cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags), )
ANSWERS(cuEventCreate(CUevent *event, unsigned flags), make_handle(event))
ANSWERS(cuEventDestroy(CUevent event), )
ANSWERS(cuEventRecord(CUevent event, CUstream stream), )
ANSWERS(cuEventSynchronize(CUevent event), )
ANSWERS(cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name), make_handle(function))
ANSWERS(cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value), )
ANSWERS(cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads, size_t shared_bytes),
        *blocks = 2048 / threads)
// NOLINTEND(readability-*, performance-no-int-to-ptr, misc-unused-parameters)
