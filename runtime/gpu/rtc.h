/* NVRTC and hipRTC have the same interface under different names, so one piece of code drives both. */
#ifndef RUNTIME_GPU_RTC_H
#define RUNTIME_GPU_RTC_H

#include "runtime/gpu/driver.h"

enum { GN_MAX_RTC_OPTIONS = 16 };

typedef struct gn_rtc {
  const char *prefix;     /* of its functions */
  const char *image_word; /* as in nvrtcGet<word>Size */
  const char *architecture_option, *contraction_options[2];
  const char *options[GN_MAX_RTC_OPTIONS]; /* up to the first NULL */

  /* Set by gn_rtc_load. */
  char *library_path; /* with links followed, so it ends in the exact version */
  int version;        /* 100 * major + minor */
  struct {
    int (*version)(int *major, int *minor);
    const char *(*describe)(int code);
    int (*create)(void **program, const char *text, const char *name, int headers, const char **texts,
                  const char **names);
    int (*destroy)(void **program);
    int (*compile)(void *program, int count, const char **options);
    int (*log_size)(void *program, size_t *size), (*log)(void *program, char *text);
    int (*image_size)(void *program, size_t *size), (*image)(void *program, char *image);
  } api;
} gn_rtc;

gn_status gn_rtc_load(gn_rtc *rtc, const char *const *files);
void gn_rtc_identify(const gn_rtc *rtc, FILE *text);
gn_status gn_rtc_compile(const gn_rtc *rtc, const char *text, const char *architecture, bool contracts,
                         gn_bytes *image);

/* What the macros in granum-cc's text mean in C++, and the function that a driver launches. */
extern const char gn_cpp_dialect[], gn_cpp_entry[];

#endif
