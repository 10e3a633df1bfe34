/* The host's side of BLAS inside kernels. */
#include <granum/blas_in_kernels.h>
#include <stdio.h>

#include "runtime/errors.h"
#include "runtime/streams.h"

void gn_refuse_shapes(const char *routine) {
  gn_fault fault = {.kind = GN_SHAPE_FAULT};
  snprintf(fault.file, sizeof fault.file, "%s", routine);
  gn_report(gn_fail_with_fault(&fault));
}
