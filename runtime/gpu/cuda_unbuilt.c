/* Stands where cuda_driver.c and cuda_compiler.c would, in a build without the CUDA Toolkit. */
#include "runtime/errors.h"
#include "runtime/gpu/driver.h"

static gn_status explain(void) {
  return gn_fail(GN_ERROR_BACKEND, "this copy of Granum was built without the CUDA Toolkit");
}

gn_status gn_load_cuda_driver(const gn_gpu_driver **driver) {
  *driver = NULL;
  return explain();
}

const gn_gpu_compiler gn_cuda_compiler = {.load = explain};
