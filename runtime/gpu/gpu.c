#include "runtime/gpu/gpu.h"

#include <granum/target.h>
#include <stdlib.h>

#include "runtime/errors.h"
#include "runtime/gpu/cache.h"
#include "runtime/settings.h"

static gn_gpu *known_gpus;

bool gn_gpu_is_present(gn_gpu_driver_loader *load_driver) {
  const gn_gpu_driver *driver = NULL;
  int count = 0;
  const bool is_present = load_driver(&driver) == GN_OK && driver->count_devices(&count) == 0 && count > 0;
  gn_record_error("%s", ""); /* having no GPU is not an error */
  return is_present;
}

gn_status gn_gpu_check(const gn_gpu *gpu, int driver_code, const char *action) {
  if (!driver_code) return GN_OK;
  return gn_fail(driver_code == gpu->driver->code_out_of_memory ? GN_ERROR_MEMORY : GN_ERROR_DEVICE, "%s failed: %s",
                 action, gpu->driver->describe(driver_code));
}

/* After a failure, another attempt takes over what this one made. */
static gn_status connect(gn_gpu *gpu) {
  const gn_gpu_driver *driver = gpu->driver;
  int count = 0;
  GN_TRY(gn_gpu_check(gpu, driver->count_devices(&count), "starting the driver"));
  if (gpu->ordinal >= count)
    return gn_fail(GN_ERROR_BACKEND, "there is no device %d among the %d that this process sees", gpu->ordinal, count);
  GN_TRY(driver->compiler->load());
  GN_TRY(gn_gpu_check(gpu, driver->open_device(gpu->ordinal, &gpu->context, &gpu->limits), "opening the device"));
  gn_gpu_enter(gpu);
  GN_TRY(gn_gpu_check(gpu, driver->create_pool(gpu->ordinal, &gpu->pool), "creating a memory pool"));

  const size_t lock_bytes = GN_LOCK_WORDS * sizeof(unsigned);
  void *locks = gpu->locks;
  int code = locks ? 0 : driver->allocate(&locks, lock_bytes, gpu->pool, NULL);
  if (!code) code = driver->zero(gpu->locks = locks, lock_bytes, NULL);
  return gn_gpu_check(gpu, code ? code : driver->finish_stream(NULL), "allocating the locks");
}

static gn_gpu *find_or_add(const gn_gpu_driver *driver, int ordinal) {
  for (gn_gpu *known = known_gpus; known; known = known->next)
    if (known->driver == driver && known->ordinal == ordinal) return known;
  gn_gpu *added = malloc(sizeof *added);
  if (!added) return NULL;
  *added = (gn_gpu){.driver = driver, .ordinal = ordinal, .next = known_gpus};
  return known_gpus = added;
}

gn_status gn_gpu_open(gn_gpu_driver_loader *load_driver, int ordinal, gn_gpu **opened) {
  const gn_gpu_driver *driver = NULL;
  GN_TRY(load_driver(&driver));
  gn_gpu *gpu = find_or_add(driver, ordinal);
  if (!gpu) return gn_fail(GN_ERROR_MEMORY, "out of memory");
  if (!gpu->is_open) {
    GN_TRY(gn_read_switch("GRANUM_BOUNDS_CHECK", &gpu->checks_bounds));
    gpu->checks_bounds |= driver->finds_mistakes;
    GN_TRY(gn_cache_is_read_only(&gpu->has_read_only_cache));
    GN_TRY(connect(gpu));
    gpu->is_open = true;
  }
  *opened = gpu;
  return GN_OK;
}

void gn_gpu_return_cached_memory(const gn_gpu *gpu) {
  gn_gpu_enter(gpu);
  gpu->driver->empty_pool(gpu->pool);
}

int gn_gpu_allocate(const gn_gpu *gpu, void **data, size_t bytes, void *native_stream) {
  if (gpu->driver->allocate(data, bytes, gpu->pool, native_stream) == 0) return 0;
  gn_gpu_return_cached_memory(gpu);
  const int code = gpu->driver->allocate(data, bytes, gpu->pool, native_stream);
  if (code) gn_gpu_return_cached_memory(gpu); /* a failed attempt may keep all that it managed to reserve */
  return code;
}
