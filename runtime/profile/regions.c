/* Named regions. NVTX always hears of them: it does nothing unless one of NVIDIA's tools has started the process. */
#include <stdlib.h>
#include <string.h>
#ifdef GN_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

#include "runtime/errors.h"
#include "runtime/profile/profile.h"

static _Thread_local size_t depth;
static _Thread_local gn_interval *innermost; /* only while profiling */

static gn_status begin_region(const char *name) {
  const size_t name_bytes = strlen(name) + 1;
  gn_interval *region = malloc(sizeof *region + name_bytes);
  if (!region) return gn_fail(GN_ERROR_MEMORY, "out of memory for the region '%s'", name);
  *region = (gn_interval){.activity = GN_REGION, .name = memcpy(region + 1, name, name_bytes), .outer = innermost};
  innermost = region;
  gn_announce_begin(region);
  return GN_OK;
}

gn_status gn_push_region(const char *name) {
  if (!name) return gn_raise(GN_ERROR_ARGUMENT, "gn_push_region needs a name");
  GN_TRY(gn_initialize());
  if (gn_is_profiling) GN_TRY(gn_report(begin_region(name)));
  nvtxRangePushA(name);
  depth++;
  return GN_OK;
}

gn_status gn_pop_region(void) {
  if (depth == 0) return gn_raise(GN_ERROR_ARGUMENT, "gn_pop_region: this thread has no region left to pop");
  depth--;
  nvtxRangePop();
  gn_interval *region = innermost;
  if (!region) return GN_OK;
  innermost = region->outer;
  gn_announce_end(region);
  free(region);
  return GN_OK;
}

void gn_pop_all_regions(void) {
  while (depth > 0) gn_pop_region();
}
