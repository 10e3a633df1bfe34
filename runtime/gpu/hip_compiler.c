/* The compiler for AMD GPUs. */
#include "runtime/errors.h"
#include "runtime/gpu/hip_api.h"
#include "runtime/gpu/rtc.h"

static const char prelude[] = {
#include "widths.hpp.inc"
// The prelude uses the above.
#include "hip_prelude.hpp.inc"
    0};

/* Values move between threads as words, whatever their type, hence the aliasing option. */
static gn_rtc hiprtc = {.prefix = "hiprtc",
                        .image_word = "Code",
                        .architecture_option = "--offload-arch=",
                        .contraction_options = {"-ffp-contract=off", "-ffp-contract=fast"},
                        .options = {"-std=c++17", "-O3", "-w", "-Wno-c++11-narrowing", "-fno-strict-aliasing"}};

static gn_status load(void) {
  if (gn_rtc_load(&hiprtc, GN_ROCM_FILES("libhiprtc")) == GN_OK) return GN_OK;
  return gn_fail(GN_ERROR_BACKEND, "cannot load hipRTC, which comes with ROCm 6 and 7 (%s)", gn_last_error());
}

static void identify(FILE *text) { gn_rtc_identify(&hiprtc, text); }

static gn_status compile(const char *text, const char *architecture, bool contracts, gn_bytes *image) {
  return gn_rtc_compile(&hiprtc, text, architecture, contracts, image);
}

const gn_gpu_compiler gn_hip_compiler = {load, identify, prelude, gn_cpp_dialect, gn_cpp_entry, compile};
