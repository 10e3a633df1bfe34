#include "blas/handle.h"

#include <granum/policy.h>
#include <stdlib.h>

#include "blas/providers/vendor.h"
#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/streams.h"

static struct gn_blas_state default_handle = {.lock = PTHREAD_MUTEX_INITIALIZER};

const char *gn_blas_provider_name(gn_blas_provider provider) {
  static const char *const names[GN_BLAS_PROVIDERS] = {"fastest", "native", "CBLAS", "cuBLAS", "MAGMA", "hipBLAS"};
  return (unsigned)provider < GN_BLAS_PROVIDERS ? names[provider] : "unknown";
}

static gn_status check_settings(const gn_blas_settings *settings) {
  if (!settings->created) return gn_fail(GN_ERROR_ARGUMENT, "it needs the address of a handle");
  *settings->created = NULL;
  if ((unsigned)settings->algorithm > GN_BLAS_TEAM_VECTOR)
    return gn_fail(GN_ERROR_ARGUMENT, ".algorithm is %d, which is no gn_blas_algorithm", settings->algorithm);
  if ((unsigned)settings->provider >= GN_BLAS_PROVIDERS)
    return gn_fail(GN_ERROR_ARGUMENT, ".provider is %d, which is no gn_blas_provider", settings->provider);
  if (settings->team_size < GN_AUTO || settings->team_size > GN_MAX_TEAM_SIZE)
    return gn_fail(GN_ERROR_ARGUMENT, ".team_size is %d; a team size is from 1 to %d, or 0 for the best",
                   settings->team_size, GN_MAX_TEAM_SIZE);
  if (settings->vector_length < GN_AUTO)
    return gn_fail(GN_ERROR_ARGUMENT, ".vector_length is negative (%d)", settings->vector_length);
  if (settings->team_size > 0 && settings->algorithm == GN_BLAS_AUTOMATIC)
    return gn_fail(GN_ERROR_ARGUMENT, ".team_size needs an .algorithm; the automatic one chooses its own");
  if (settings->vector_length > 1 && settings->algorithm != GN_BLAS_TEAM_VECTOR)
    return gn_fail(GN_ERROR_ARGUMENT, ".vector_length needs .algorithm = GN_BLAS_TEAM_VECTOR");
  if (settings->library && settings->provider <= GN_BLAS_NATIVE)
    return gn_fail(GN_ERROR_ARGUMENT, ".library needs a vendor as the .provider");
  return GN_OK;
}

static gn_status create(gn_blas_settings settings) {
  const gn_runtime *runtime = NULL;
  GN_TRY(check_settings(&settings));
  GN_TRY(gn_runtime_get(&runtime));
  gn_blas_handle handle = calloc(1, sizeof *handle);
  if (!handle) return gn_fail(GN_ERROR_MEMORY, "out of host memory");
  if (settings.provider > GN_BLAS_NATIVE) {
    const gn_status status =
        gn_vendor_open(settings.provider, settings.library, &handle->vendors[settings.provider != GN_BLAS_CBLAS]);
    if (status != GN_OK) {
      free(handle);
      return gn_fail(status, "the %s provider is unavailable: %s", gn_blas_provider_name(settings.provider),
                     gn_last_error());
    }
  }
  handle->settings = settings;
  pthread_mutex_init(&handle->lock, NULL);
  *settings.created = handle;
  return GN_OK;
}

gn_status gn_blas_create_with(gn_blas_settings settings) {
  const gn_status status = create(settings);
  return gn_report(status == GN_OK ? GN_OK : gn_fail(status, "gn_blas_create: %s", gn_last_error()));
}

gn_status gn_blas_destroy(gn_blas_handle *handle) {
  if (!handle || !*handle) return GN_OK;
  for (int side = 0; side < 2; side++) gn_vendor_close((*handle)->vendors[side]);
  pthread_mutex_destroy(&(*handle)->lock);
  free(*handle);
  *handle = NULL;
  return GN_OK;
}

gn_status gn_blas_find_venue(gn_blas_handle handle, gn_stream stream, gn_blas_venue *venue) {
  const gn_runtime *runtime = NULL;
  GN_TRY(gn_runtime_get(&runtime));
  if (!handle) handle = &default_handle;
  *venue = (gn_blas_venue){handle, stream ? stream : handle->settings.stream};
  GN_TRY(gn_stream_resolve(&venue->stream));
  const gn_blas_provider provider = handle->settings.provider;
  if (provider > GN_BLAS_CBLAS && venue->stream->gpu != handle->vendors[1]->gpu)
    return gn_fail(GN_ERROR_ARGUMENT,
                   "the handle's provider is %s, but the stream is not on the GPU that it was created for",
                   gn_blas_provider_name(provider));
  if (provider != GN_BLAS_CBLAS || !venue->stream->gpu) return GN_OK;
  GN_TRY(gn_stream_finish(venue->stream));
  venue->stream = runtime->host_stream;
  return GN_OK;
}
