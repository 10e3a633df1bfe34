/* The driver table for AMD GPUs. */
#include <string.h>

#include "runtime/errors.h"
#include "runtime/gpu/driver.h"
#include "runtime/gpu/hip_api.h"
#include "runtime/gpu/shared_library.h"

#define MEMBER(name, parameters, arguments) int(*name) parameters;
#define ENTRY(name, parameters, arguments) {#name, &api.name},

static struct {
  GN_HIP_FUNCTIONS(MEMBER)
  const char *(*hipGetErrorString)(int code);
  int (*hipGetDevicePropertiesR0600)(gn_hip_properties *properties, int device);
} api;

static bool is_kernel_fault(int code) {
  return code == GN_HIP_ILLEGAL_ADDRESS || code == GN_HIP_LAUNCH_TIME_OUT || code == GN_HIP_ASSERT ||
         code == GN_HIP_LAUNCH_FAILURE;
}

static int identify_device(int device, gn_gpu_identity *identity) {
  int code = api.hipDeviceGetName(identity->name, sizeof identity->name, device);
  if (!code) code = api.hipDeviceGetPCIBusId(identity->bus_id, sizeof identity->bus_id, device);
  return code ? code : api.hipDeviceTotalMem(&identity->memory_bytes, device);
}

static int open_device(int device, gn_gpu_context *context, gn_gpu_limits *limits) {
  gn_hip_properties properties = {0};
  int code = api.hipGetDevicePropertiesR0600(&properties, device);
  if (!code) code = api.hipDeviceGetAttribute(&limits->processors, GN_HIP_PROCESSOR_COUNT, device);
  if (!code) code = api.hipDeviceGetAttribute(&limits->threads_per_processor, GN_HIP_THREADS_PER_PROCESSOR, device);
  if (!code) code = api.hipDeviceGetAttribute(&limits->warp_size, GN_HIP_WARP_SIZE, device);
  if (!code) code = api.hipDeviceGetAttribute(&limits->max_shared_bytes, GN_HIP_SHARED_BYTES_PER_BLOCK, device);
  memcpy(limits->architecture, properties.architecture, sizeof limits->architecture - 1);
  limits->max_blocks = UINT32_MAX / GN_MAX_BLOCK_THREADS; /* a grid has fewer than 2^32 threads */
  context->device = device;
  return code;
}

static int create_pool(int device, void **pool) {
  const gn_hip_pool_properties properties = {
      .allocation_type = GN_HIP_PINNED_ALLOCATION, .location_type = GN_HIP_DEVICE_LOCATION, .location_id = device};
  uint64_t kept_bytes = UINT64_MAX;
  const int code = *pool ? 0 : api.hipMemPoolCreate(pool, &properties);
  return code ? code : api.hipMemPoolSetAttribute(*pool, GN_HIP_RELEASE_THRESHOLD, &kept_bytes);
}

static int empty_pool(void *pool) {
  const int code = api.hipDeviceSynchronize();
  return code ? code : api.hipMemPoolTrimTo(pool, 0);
}

static unsigned reach(const void *address) {
  gn_hip_pointer_attributes found = {0};
  if (api.hipPointerGetAttributes(&found, address)) return GN_HOST_REACHES;
  if (found.is_managed || found.type == GN_HIP_HOST_MEMORY) return GN_HOST_REACHES | GN_GPU_REACHES;
  return found.type == GN_HIP_DEVICE_MEMORY ? GN_GPU_REACHES : GN_HOST_REACHES;
}

static int load_function(const gn_bytes *image, const char *name, int max_shared_bytes, void **function) {
  (void)max_shared_bytes; /* a kernel may use all of it without asking */
  void *module = NULL;
  const int code = api.hipModuleLoadData(&module, image->data);
  return code ? code : api.hipModuleGetFunction(function, module, name);
}

static int count_resident_blocks(void *function, int threads, size_t shared_bytes, int *per_processor) {
  return api.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(per_processor, function, threads, shared_bytes);
}

static int launch(void *function, const gn_gpu_launch *shape, void *stream) {
  return api.hipModuleLaunchKernel(function, (unsigned)shape->blocks, 1, 1, (unsigned)shape->threads, 1, 1,
                                   (unsigned)shape->shared_bytes, stream, shape->parameters, NULL);
}

/* The host polls pinned memory while a kernel runs, which needs it to be coherent. */
static int allocate_pinned(void **data, size_t bytes) {
  return api.hipHostMalloc(data, bytes, GN_HIP_PORTABLE | GN_HIP_COHERENT);
}
static int enter(gn_gpu_context context) { return api.hipSetDevice(context.device); }
static int zero(void *data, size_t bytes, void *stream) { return api.hipMemsetAsync(data, 0, bytes, stream); }
static int copy(void *to, const void *from, size_t bytes, void *stream) {
  return api.hipMemcpyAsync(to, from, bytes, GN_HIP_COPY_EITHER_WAY, stream);
}
static int create_stream(void **stream) { return api.hipStreamCreate(stream); }
static int create_event(void **event) { return api.hipEventCreateWithFlags(event, GN_HIP_UNTIMED_EVENT); }
static int queue_wait(void *stream, void *event) { return api.hipStreamWaitEvent(stream, event, 0); }

gn_status gn_load_hip_driver(const gn_gpu_driver **driver) {
  static const gn_symbol symbols[] = {GN_HIP_FUNCTIONS(ENTRY) ENTRY(hipGetErrorString, , )
                                          ENTRY(hipGetDevicePropertiesR0600, , ){0}};
  static gn_gpu_driver table;
  *driver = &table;
  if (table.compiler) return GN_OK;
  if (gn_load_symbols(GN_ROCM_FILES("libamdhip64"), symbols) != GN_OK)
    return gn_fail(GN_ERROR_BACKEND, "cannot load the HIP runtime of ROCm 6 or 7 (%s)", gn_last_error());
  table = (gn_gpu_driver){
      .compiler = &gn_hip_compiler,
      .code_not_ready = GN_HIP_NOT_READY,
      .code_out_of_memory = GN_HIP_OUT_OF_MEMORY,
      .code_shut_down = GN_HIP_DEINITIALIZED,
      .describe = api.hipGetErrorString,
      .is_kernel_fault = is_kernel_fault,
      .count_devices = api.hipGetDeviceCount,
      .identify_device = identify_device,
      .open_device = open_device,
      .enter = enter,
      .create_pool = create_pool,
      .empty_pool = empty_pool,
      .allocate = api.hipMallocFromPoolAsync,
      .release = api.hipFreeAsync,
      .allocate_unpooled = api.hipMalloc,
      .release_unpooled = api.hipFree,
      .allocate_pinned = allocate_pinned,
      .release_pinned = api.hipHostFree,
      .zero = zero,
      .copy = copy,
      .reach = reach,
      .create_stream = create_stream,
      .destroy_stream = api.hipStreamDestroy,
      .query_stream = api.hipStreamQuery,
      .finish_stream = api.hipStreamSynchronize,
      .create_event = create_event,
      .destroy_event = api.hipEventDestroy,
      .record_event = api.hipEventRecord,
      .finish_event = api.hipEventSynchronize,
      .queue_wait = queue_wait,
      .load_function = load_function,
      .count_resident_blocks = count_resident_blocks,
      .launch = launch,
  };
  return GN_OK;
}
