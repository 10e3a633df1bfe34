#include "runtime/gpu/rtc.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/errors.h"
#include "runtime/gpu/shared_library.h"

const char gn_cpp_dialect[] = {
#include "atomics.hpp.inc"
#include "complex.hpp.inc"
#include "dialect.hpp.inc"
    0};

const char gn_cpp_entry[] = {
#include "entry.hpp.inc"
    0};

gn_status gn_rtc_load(gn_rtc *rtc, const char *const *files) {
  const struct {
    const char *format;
    void *pointer;
  } functions[] = {{"%sVersion", &rtc->api.version},
                   {"%sGetErrorString", &rtc->api.describe},
                   {"%sCreateProgram", &rtc->api.create},
                   {"%sDestroyProgram", &rtc->api.destroy},
                   {"%sCompileProgram", &rtc->api.compile},
                   {"%sGetProgramLogSize", &rtc->api.log_size},
                   {"%sGetProgramLog", &rtc->api.log},
                   {"%sGet%sSize", &rtc->api.image_size},
                   {"%sGet%s", &rtc->api.image}};
  enum { COUNT = sizeof functions / sizeof *functions };
  char names[COUNT][32];
  gn_symbol symbols[COUNT + 1] = {{0}};
  for (int f = 0; f < COUNT; f++) {
    snprintf(names[f], sizeof names[f], functions[f].format, rtc->prefix, rtc->image_word);
    symbols[f] = (gn_symbol){names[f], functions[f].pointer};
  }
  if (rtc->library_path) return GN_OK;
  GN_TRY(gn_load_symbols(files, symbols));

  int major = 0, minor = 0;
  rtc->api.version(&major, &minor);
  rtc->version = 100 * major + minor;
  Dl_info library;
  void *inside = NULL;
  memcpy(&inside, &rtc->api.version, sizeof inside);
  if (dladdr(inside, &library)) rtc->library_path = realpath(library.dli_fname, NULL);
  return rtc->library_path
             ? GN_OK
             : gn_fail(GN_ERROR_BACKEND, "cannot find where %s was loaded from: %s", rtc->prefix, strerror(errno));
}

void gn_rtc_identify(const gn_rtc *rtc, FILE *text) {
  fprintf(text, "%s %d", basename(rtc->library_path), rtc->version);
  for (const char *const *option = rtc->options; *option; option++) fprintf(text, " %s", *option);
}

static gn_status fail_with_log(const gn_rtc *rtc, void *program, int code) {
  size_t size = 0;
  rtc->api.log_size(program, &size);
  char *log = size > 1 ? calloc(size + 1, 1) : NULL;
  if (log) rtc->api.log(program, log);
  gn_record_error("%s", log ? log : rtc->api.describe(code));
  free(log);
  return GN_ERROR_COMPILE;
}

static gn_status take_image(const gn_rtc *rtc, void *program, gn_bytes *image) {
  int code = rtc->api.image_size(program, &image->size);
  if (!code && !(image->data = malloc(image->size))) return gn_fail(GN_ERROR_MEMORY, "out of memory");
  if (!code) code = rtc->api.image(program, image->data);
  return code ? gn_fail(GN_ERROR_COMPILE, "%s", rtc->api.describe(code)) : GN_OK;
}

gn_status gn_rtc_compile(const gn_rtc *rtc, const char *text, const char *architecture, bool contracts,
                         gn_bytes *image) {
  const char *options[GN_MAX_RTC_OPTIONS + 2] = {rtc->contraction_options[contracts]};
  int count = 1;
  for (const char *const *option = rtc->options; *option; option++) options[count++] = *option;
  char target[128];
  snprintf(target, sizeof target, "%s%s", rtc->architecture_option, architecture);
  options[count++] = target;

  void *program = NULL;
  int code = rtc->api.create(&program, text, "granum", 0, NULL, NULL);
  if (code) return gn_fail(GN_ERROR_COMPILE, "%s", rtc->api.describe(code));
  code = rtc->api.compile(program, count, options);
  gn_status status = code ? fail_with_log(rtc, program, code) : GN_OK;
  if (status == GN_OK && image) status = take_image(rtc, program, image);
  rtc->api.destroy(&program);
  return status;
}
