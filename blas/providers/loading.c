/* Opening and closing a vendor's library. It stays loaded, because its threads and exit handlers point into it. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "blas/providers/vendor.h"
#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/gpu/shared_library.h"

static const gn_provider *const providers[GN_BLAS_PROVIDERS] = {[GN_BLAS_CBLAS] = &gn_cblas,
                                                                [GN_BLAS_CUBLAS] = &gn_cublas,
                                                                [GN_BLAS_MAGMA] = &gn_magma,
                                                                [GN_BLAS_HIPBLAS] = &gn_hipblas};

static atomic_bool is_exiting;

static void note_exit(void) { is_exiting = true; }
bool gn_vendors_are_gone(void) { return is_exiting; }

static gn_status load(gn_vendor *vendor, const char *const *files) {
  const gn_provider *provider = vendor->provider;
  for (int operation = 0; operation < GN_VENDOR_OPERATIONS; operation++)
    for (int element = 0; element < GN_INT && provider->functions[operation].prefix; element++) {
      char name[64];
      snprintf(name, sizeof name, "%s%c%s", provider->functions[operation].prefix, provider->letters[element],
               provider->functions[operation].suffix);
      const gn_status status =
          gn_load_symbols(files, (gn_symbol[]){{name, &vendor->functions[operation][element]}, {NULL, NULL}});
      if (!provider->functions[operation].is_optional) GN_TRY(status);
    }
  for (int h = 0; provider->helpers[h]; h++)
    GN_TRY(gn_load_symbols(files, (gn_symbol[]){{provider->helpers[h], &vendor->helpers[h]}, {NULL, NULL}}));
  return GN_OK;
}

static gn_status start(gn_vendor *vendor, const char *library) {
  const gn_runtime *runtime = NULL;
  const gn_provider *provider = vendor->provider;
  GN_TRY(gn_runtime_get(&runtime));
  if (provider->backend && strcmp(provider->backend, runtime->backend->name) != 0)
    return gn_fail(GN_ERROR_BACKEND, "it needs the %s backend, and this is %s", provider->backend,
                   runtime->backend->name);
  if (is_exiting) return gn_fail(GN_ERROR_BACKEND, "the process is ending");
  GN_TRY(load(vendor, library ? (const char *const[]){library, NULL} : provider->files));
  if (!provider->backend) return GN_OK;
  vendor->gpu = runtime->gpu;
  gn_gpu_enter(vendor->gpu);
  const int code = provider->start(vendor);
  return code ? gn_fail(GN_ERROR_BACKEND, "it failed to start, with code %d", code) : GN_OK;
}

gn_status gn_vendor_open(gn_blas_provider which, const char *library, gn_vendor **vendor) {
  gn_vendor *opened = calloc(1, sizeof *opened);
  if (!opened) return gn_fail(GN_ERROR_MEMORY, "out of host memory");
  *opened = (gn_vendor){.provider = providers[which], .name = gn_blas_provider_name(which)};
  const gn_status status = start(opened, library);
  if (status != GN_OK) {
    free(opened);
    return status;
  }
  /* Registered after the library's own handlers, so that it runs before them. */
  static atomic_bool is_watched[GN_BLAS_PROVIDERS];
  if (!atomic_exchange(&is_watched[which], true)) atexit(note_exit);
  *vendor = opened;
  return GN_OK;
}

void gn_vendor_close(gn_vendor *vendor) {
  if (vendor && vendor->gpu && !is_exiting) {
    gn_gpu_enter(vendor->gpu);
    vendor->provider->stop(vendor);
  }
  free(vendor);
}
