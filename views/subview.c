/* The errors of gn_subview and gn_view_wrap on the host. */
#include <granum/subview.h>
#include <inttypes.h>
#include <stdio.h>

#include "policies/cpu/cpu.h"
#include "runtime/allocations.h"
#include "runtime/errors.h"

static gn_status refuse(gn_status status) {
  gn_report(status);
  gn_cpu_abandon_body();
  return status;
}

gn_status gn_refuse_slice(const void *data, int dimension, gn_index extent, bool is_index, gn_index begin, gn_index end,
                          gn_index step) {
  char wanted[96];
  if (is_index)
    snprintf(wanted, sizeof wanted, "index %" PRId64, begin);
  else
    snprintf(wanted, sizeof wanted, "span [%" PRId64 ", %" PRId64 ") in steps of %" PRId64, begin, end, step);
  return refuse(gn_fail(GN_ERROR_ARGUMENT, "gn_subview: dimension %d of the view %s has extent %" PRId64 ", and no %s",
                        dimension, gn_label_of(data).text, extent, wanted));
}

gn_status gn_refuse_extent(int dimension, gn_index extent) {
  return refuse(
      gn_fail(GN_ERROR_ARGUMENT, "gn_view_wrap: dimension %d has a negative extent (%" PRId64 ")", dimension, extent));
}

gn_status gn_refuse_stride(int dimension) {
  return refuse(gn_fail(GN_ERROR_ARGUMENT, "gn_view_wrap: the .stride of dimension %d is missing or zero", dimension));
}
