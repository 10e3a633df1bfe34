/* The compiler for NVIDIA GPUs. */
#include "runtime/errors.h"
#include "runtime/gpu/rtc.h"

static const char prelude[] = {
#include "widths.hpp.inc"
// The prelude uses the above.
#include "cuda_prelude.cuh.inc"
    0};

enum { COMMON_OPTIONS = 5 };

/* -minimal skips headers that take a quarter of a small kernel's compile time. */
static gn_rtc nvrtc = {.prefix = "nvrtc",
                       .image_word = "CUBIN",
                       .architecture_option = "-arch=",
                       .contraction_options = {"-fmad=false", "-fmad=true"},
                       .options = {"-std=c++20", "-default-device", "-lineinfo", "-w", "-minimal"}};

static gn_status load(void) {
  if (gn_rtc_load(&nvrtc, (const char *[]){GN_NVRTC_FILE, GN_NVRTC_FOLDER "/" GN_NVRTC_FILE, NULL}) != GN_OK)
    return gn_fail(GN_ERROR_BACKEND, "cannot load NVRTC, which comes with the CUDA Toolkit (%s)", gn_last_error());
  /* Granum has a cache of its own, and this one starts the driver even for a check at build time. */
  if (nvrtc.version >= 1209) nvrtc.options[COMMON_OPTIONS] = "-no-cache";
  return GN_OK;
}

static void identify(FILE *text) { gn_rtc_identify(&nvrtc, text); }

static gn_status compile(const char *text, const char *architecture, bool contracts, gn_bytes *image) {
  /* The prelude needs a newer GPU than CUDA 12 assumes. */
  return gn_rtc_compile(&nvrtc, text, image ? architecture : "compute_75", contracts, image);
}

const gn_gpu_compiler gn_cuda_compiler = {load, identify, prelude, gn_cpp_dialect, gn_cpp_entry, compile};
