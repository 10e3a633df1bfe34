/* The compiler for NVIDIA GPUs. */
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/errors.h"
#include "runtime/gpu/driver.h"
#include "runtime/gpu/shared_library.h"

// clang-format off
#define FUNCTIONS(X) \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) \
  X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
// clang-format on

static struct { FUNCTIONS(GN_SYMBOL_MEMBER) } api;

static const struct {
  const char *text;
  int since; /* 100 * major + minor */
} fixed_options[] = {
    {"-std=c++20", 0},   {"-default-device", 0}, {"-lineinfo", 0},
    {"-w", 0},           {"-minimal", 1204}, /* skips headers that take a quarter of a small kernel's compile time */
    {"-no-cache", 1209}, /* Granum has its own, and this one starts the driver even for a check at build time */
};
enum { FIXED_OPTIONS = sizeof fixed_options / sizeof *fixed_options };

static const char prelude[] = {
#include "cuda_prelude.cuh.inc"
};

static int version;
static char description[128];

static gn_status load(void) {
  static const gn_symbol symbols[] = {FUNCTIONS(GN_SYMBOL_ENTRY){0}};
  if (gn_load_symbols(GN_NVRTC_FILE, GN_NVRTC_FOLDER, symbols) != GN_OK)
    return gn_fail(GN_ERROR_BACKEND, "cannot load NVRTC, which comes with the CUDA Toolkit (%s)", gn_last_error());
  int major = 0, minor = 0;
  api.nvrtcVersion(&major, &minor);
  version = 100 * major + minor;
  int length = snprintf(description, sizeof description, "NVRTC %d", version);
  for (int o = 0; o < FIXED_OPTIONS; o++)
    length += snprintf(description + length, sizeof description - (size_t)length, " %s", fixed_options[o].text);
  return GN_OK;
}

static const char *identity(void) { return description; }

static gn_status fail_with_log(nvrtcProgram program, nvrtcResult code) {
  size_t size = 0;
  api.nvrtcGetProgramLogSize(program, &size);
  char *log = size > 1 ? malloc(size) : NULL;
  if (log) api.nvrtcGetProgramLog(program, log);
  gn_record_error("%s", log ? log : api.nvrtcGetErrorString(code));
  free(log);
  return GN_ERROR_COMPILE;
}

static gn_status take_image(nvrtcProgram program, gn_bytes *image) {
  nvrtcResult code = api.nvrtcGetCUBINSize(program, &image->size);
  image->data = code ? NULL : malloc(image->size);
  if (!code) code = image->data ? api.nvrtcGetCUBIN(program, image->data) : NVRTC_ERROR_OUT_OF_MEMORY;
  return code ? gn_fail(GN_ERROR_COMPILE, "%s", api.nvrtcGetErrorString(code)) : GN_OK;
}

static gn_status compile(const char *text, const char *architecture, bool contracts, gn_bytes *image) {
  const char *options[FIXED_OPTIONS + 2] = {contracts ? "-fmad=true" : "-fmad=false"};
  int count = 1;
  for (int o = 0; o < FIXED_OPTIONS; o++)
    if (version >= fixed_options[o].since) options[count++] = fixed_options[o].text;
  char target[128];
  if (architecture) {
    snprintf(target, sizeof target, "-arch=%s", architecture);
    options[count++] = target;
  }

  nvrtcProgram program = NULL;
  nvrtcResult code = api.nvrtcCreateProgram(&program, text, "granum", 0, NULL, NULL);
  if (code) return gn_fail(GN_ERROR_COMPILE, "%s", api.nvrtcGetErrorString(code));
  code = api.nvrtcCompileProgram(program, count, options);
  gn_status status = code ? fail_with_log(program, code) : GN_OK;
  if (status == GN_OK && architecture) status = take_image(program, image);
  api.nvrtcDestroyProgram(&program);
  return status;
}

const gn_gpu_compiler gn_nvrtc = {.load = load, .identity = identity, .prelude = prelude, .compile = compile};
