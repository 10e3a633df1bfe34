/* The driver table for NVIDIA GPUs. */
#include <cuda.h>
#include <stdio.h>

#include "runtime/errors.h"
#include "runtime/gpu/driver.h"
#include "runtime/gpu/shared_library.h"

// clang-format off
#define FUNCTIONS(X) \
  X(cuInit) X(cuGetErrorString) X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetAttribute) \
  X(cuDeviceGetName) X(cuDeviceGetPCIBusId) X(cuDeviceTotalMem) X(cuMemAlloc) X(cuMemFree) \
  X(cuDevicePrimaryCtxRetain) X(cuCtxSetCurrent) X(cuCtxSynchronize) \
  X(cuMemPoolCreate) X(cuMemPoolSetAttribute) X(cuMemPoolTrimTo) X(cuMemAllocFromPoolAsync) X(cuMemFreeAsync) \
  X(cuMemHostAlloc) X(cuMemFreeHost) X(cuMemsetD8Async) X(cuMemcpyAsync) X(cuPointerGetAttributes) \
  X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamQuery) X(cuStreamSynchronize) X(cuStreamWaitEvent) \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) \
  X(cuModuleLoadData) X(cuModuleGetFunction) X(cuFuncSetAttribute) \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuLaunchKernelEx)
// clang-format on

static struct { FUNCTIONS(GN_SYMBOL_MEMBER) } api;

static const char *describe(int code) {
  const char *text = NULL;
  return api.cuGetErrorString((CUresult)code, &text) == CUDA_SUCCESS ? text : "unknown CUDA error";
}

static bool is_kernel_fault(int code) {
  return code == CUDA_ERROR_ILLEGAL_ADDRESS || code == CUDA_ERROR_LAUNCH_TIMEOUT || code == CUDA_ERROR_ASSERT ||
         (code >= CUDA_ERROR_HARDWARE_STACK_ERROR && code <= CUDA_ERROR_LAUNCH_FAILED);
}

static int count_devices(int *count) {
  const CUresult code = api.cuInit(0);
  return (int)(code ? code : api.cuDeviceGetCount(count));
}

static int identify_device(int ordinal, gn_gpu_identity *identity) {
  CUdevice device = 0;
  CUresult code = api.cuDeviceGet(&device, ordinal);
  if (!code) code = api.cuDeviceGetName(identity->name, sizeof identity->name, device);
  if (!code) code = api.cuDeviceGetPCIBusId(identity->bus_id, sizeof identity->bus_id, device);
  return (int)(code ? code : api.cuDeviceTotalMem(&identity->memory_bytes, device));
}

static int open_device(int ordinal, gn_gpu_context *context, gn_gpu_limits *limits) {
  int major = 0, minor = 0;
  const struct {
    int *value;
    CUdevice_attribute attribute;
  } queries[] = {
      {&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
      {&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
      {&limits->processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
      {&limits->threads_per_processor, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
      {&limits->warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
      {&limits->max_blocks, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
      {&limits->max_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
  };
  CUdevice device = 0;
  CUresult code = api.cuDeviceGet(&device, ordinal);
  for (size_t q = 0; q < sizeof queries / sizeof *queries && !code; q++)
    code = api.cuDeviceGetAttribute(queries[q].value, queries[q].attribute, device);
  snprintf(limits->architecture, sizeof limits->architecture, "sm_%d%d", major, minor);
  limits->starts_early = major >= 9;
  /* The primary context is the one that CUDA libraries in the same process use. */
  return (int)(code ? code : api.cuDevicePrimaryCtxRetain((CUcontext *)&context->handle, device));
}

static int create_pool(int device, void **pool) {
  const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                     .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
  cuuint64_t kept_bytes = UINT64_MAX;
  const CUresult code = *pool ? CUDA_SUCCESS : api.cuMemPoolCreate((CUmemoryPool *)pool, &properties);
  return (int)(code ? code : api.cuMemPoolSetAttribute(*pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept_bytes));
}

static int empty_pool(void *pool) {
  const CUresult code = api.cuCtxSynchronize();
  return (int)(code ? code : api.cuMemPoolTrimTo(pool, 0));
}

static int allocate(void **data, size_t bytes, void *pool, void *stream) {
  CUdeviceptr address = 0;
  const CUresult code =
      pool ? api.cuMemAllocFromPoolAsync(&address, bytes, pool, stream) : api.cuMemAlloc(&address, bytes);
  *data = (void *)address; // NOLINT(performance-no-int-to-ptr): the driver's addresses are integers
  return (int)code;
}

static unsigned reach(const void *address) {
  unsigned type = 0, is_managed = 0;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  void *values[] = {&type, &is_managed};
  api.cuPointerGetAttributes(2, attributes, values, (CUdeviceptr)address);
  if (is_managed || type == CU_MEMORYTYPE_HOST) return GN_HOST_REACHES | GN_GPU_REACHES;
  return type == CU_MEMORYTYPE_DEVICE ? GN_GPU_REACHES : GN_HOST_REACHES;
}

static int load_function(const gn_bytes *image, const char *name, int max_shared_bytes, void **function) {
  CUmodule module = NULL;
  CUresult code = api.cuModuleLoadData(&module, image->data);
  if (!code) code = api.cuModuleGetFunction((CUfunction *)function, module, name);
  if (!code)
    code = api.cuFuncSetAttribute(*function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, max_shared_bytes);
  return (int)code;
}

static int count_resident_blocks(void *function, int threads, size_t shared_bytes, int *per_processor) {
  return (int)api.cuOccupancyMaxActiveBlocksPerMultiprocessor(per_processor, function, threads, shared_bytes);
}

static int launch(void *function, const gn_gpu_launch *shape, void *stream) {
  CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                             .value.programmaticStreamSerializationAllowed = 1};
  const CUlaunchConfig configuration = {(unsigned)shape->blocks,       1,      1,      (unsigned)shape->threads, 1, 1,
                                        (unsigned)shape->shared_bytes, stream, &early, shape->starts_early};
  return (int)api.cuLaunchKernelEx(&configuration, function, shape->parameters, NULL);
}

static int enter(gn_gpu_context context) { return (int)api.cuCtxSetCurrent(context.handle); }
static int release(void *data, void *stream) { return (int)api.cuMemFreeAsync((CUdeviceptr)data, stream); }
static int allocate_unpooled(void **data, size_t bytes) { return allocate(data, bytes, NULL, NULL); }
static int release_unpooled(void *data) { return (int)api.cuMemFree((CUdeviceptr)data); }
static int allocate_pinned(void **data, size_t bytes) {
  return (int)api.cuMemHostAlloc(data, bytes, CU_MEMHOSTALLOC_PORTABLE);
}
static int release_pinned(void *data) { return (int)api.cuMemFreeHost(data); }
static int zero(void *data, size_t bytes, void *stream) {
  return (int)api.cuMemsetD8Async((CUdeviceptr)data, 0, bytes, stream);
}
static int copy(void *to, const void *from, size_t bytes, void *stream) {
  return (int)api.cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, stream);
}
static int create_stream(void **stream) { return (int)api.cuStreamCreate((CUstream *)stream, CU_STREAM_DEFAULT); }
static int destroy_stream(void *stream) { return (int)api.cuStreamDestroy(stream); }
static int query_stream(void *stream) { return (int)api.cuStreamQuery(stream); }
static int finish_stream(void *stream) { return (int)api.cuStreamSynchronize(stream); }
static int create_event(void **event) { return (int)api.cuEventCreate((CUevent *)event, CU_EVENT_DISABLE_TIMING); }
static int destroy_event(void *event) { return (int)api.cuEventDestroy(event); }
static int record_event(void *event, void *stream) { return (int)api.cuEventRecord(event, stream); }
static int finish_event(void *event) { return (int)api.cuEventSynchronize(event); }
static int queue_wait(void *stream, void *event) { return (int)api.cuStreamWaitEvent(stream, event, 0); }

gn_status gn_load_cuda_driver(const gn_gpu_driver **driver) {
  static const gn_gpu_driver table = {
      .compiler = &gn_cuda_compiler,
      .code_not_ready = CUDA_ERROR_NOT_READY,
      .code_out_of_memory = CUDA_ERROR_OUT_OF_MEMORY,
      .code_shut_down = CUDA_ERROR_DEINITIALIZED,
      .describe = describe,
      .is_kernel_fault = is_kernel_fault,
      .count_devices = count_devices,
      .identify_device = identify_device,
      .open_device = open_device,
      .enter = enter,
      .create_pool = create_pool,
      .empty_pool = empty_pool,
      .allocate = allocate,
      .release = release,
      .allocate_unpooled = allocate_unpooled,
      .release_unpooled = release_unpooled,
      .allocate_pinned = allocate_pinned,
      .release_pinned = release_pinned,
      .zero = zero,
      .copy = copy,
      .reach = reach,
      .create_stream = create_stream,
      .destroy_stream = destroy_stream,
      .query_stream = query_stream,
      .finish_stream = finish_stream,
      .create_event = create_event,
      .destroy_event = destroy_event,
      .record_event = record_event,
      .finish_event = finish_event,
      .queue_wait = queue_wait,
      .load_function = load_function,
      .count_resident_blocks = count_resident_blocks,
      .launch = launch,
  };
  static const gn_symbol symbols[] = {FUNCTIONS(GN_SYMBOL_ENTRY){0}};
  if (gn_load_symbols((const char *[]){"libcuda.so.1", NULL}, symbols) != GN_OK)
    return gn_fail(GN_ERROR_BACKEND, "cannot load the NVIDIA driver (%s)", gn_last_error());
  *driver = &table;
  return GN_OK;
}
