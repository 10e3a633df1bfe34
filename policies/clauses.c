/* What the `fixed` and reduction clauses do before a launch. */
#include <string.h>

#include "policies/launch.h"
#include "runtime/errors.h"
#include "runtime/memory.h"

enum { ROW_ALIGNMENT = 16 };

/* Facts about views are only hints, so they leave room for the ones that a compile cannot do without. */
enum { MAX_HINTS = GN_MAX_FACTS - GN_MAX_CLAUSES - 16 };

void gn_launch_add_fact(gn_launch *launch, gn_fact_kind kind, const char *name, gn_index value) {
  gn_specialisation *specialisation = &launch->specialisation;
  if (!launch->gpu || (!name && specialisation->fact_count >= MAX_HINTS)) return;
  specialisation->facts[specialisation->fact_count++] = (gn_fact){kind, name, value};
}

static void add_footprint(gn_launch *launch, const char *begin, const char *end, ptrdiff_t pointer_offset) {
  if (launch->footprint_count < GN_MAX_FOOTPRINTS)
    launch->footprints[launch->footprint_count] = (gn_footprint){(uintptr_t)begin, (uintptr_t)end, pointer_offset};
  launch->footprint_count++;
}

gn_status gn_launch_touch(gn_launch *launch, const char *noun, const char *name, const char *begin, const char *end,
                          ptrdiff_t pointer_offset) {
  if (!launch->runtime->gpu) return GN_OK;
  add_footprint(launch, begin, end, pointer_offset);
  if (begin == end || gn_memory_reach(launch->runtime->gpu, begin) & (launch->gpu ? GN_GPU_REACHES : GN_HOST_REACHES))
    return GN_OK;
  if (launch->gpu)
    return gn_fail(GN_ERROR_ARGUMENT,
                   "its argument %s is the %s %s, in host memory that the GPU cannot reach; pass one "
                   "allocated without .space = GN_HOST, and gn_deep_copy into that",
                   name, noun, gn_label_of(begin).text);
  return gn_fail(GN_ERROR_ARGUMENT,
                 "it runs on the host, but its argument %s is the %s %s, in GPU memory; pass a mirror", name, noun,
                 gn_label_of(begin).text);
}

gn_status gn_prepare_fixed(gn_launch *launch, const gn_clause *clause) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow integer must land in the low bytes");
  gn_index bits = 0;
  memcpy(&bits, launch->arguments + clause->offset, clause->bytes < sizeof bits ? clause->bytes : sizeof bits);
  gn_launch_add_fact(launch, GN_FACT_FIXED, clause->name, bits);
  return GN_OK;
}

static gn_status add_result(gn_launch *launch, gn_result result) {
  const bool is_wanted = result.data && result.length > 0;
  result.is_on_host =
      is_wanted && (!launch->runtime->gpu || gn_memory_reach(launch->runtime->gpu, result.data) & GN_HOST_REACHES);
  launch->results[launch->result_count++] = result;
  if (!is_wanted || result.is_on_host) return GN_OK;
  const gn_index bytes = (gn_index)result.clause->bytes, last = (result.length - 1) * result.stride * bytes;
  return gn_launch_touch(launch, "result", result.clause->name, result.data + gn_index_min(last, 0),
                         result.data + gn_index_max(last, 0) + bytes, -1);
}

gn_status gn_prepare_reduction(gn_launch *launch, const gn_clause *clause) {
  gn_result result = {.clause = clause, .length = 1, .stride = 1};
  memcpy(&result.data, launch->arguments + clause->offset, sizeof result.data);
  return add_result(launch, result);
}

gn_status gn_prepare_array_reduction(gn_launch *launch, const gn_clause *clause) {
  gn_array_reduction *array = (gn_array_reduction *)(launch->arguments + clause->offset);
  if (array->length < 0 || (array->length > 0 && !array->result))
    return gn_fail(GN_ERROR_ARGUMENT, "its argument %s is not an allocated view", clause->name);
  array->row_offset = launch->row_bytes;
  launch->row_bytes += gn_align_up((size_t)gn_index_max(array->length, 1) * clause->bytes, ROW_ALIGNMENT);
  return add_result(
      launch,
      (gn_result){
          .clause = clause, .array = array, .data = array->result, .length = array->length, .stride = array->stride});
}
