/* Statuses, and what happens when a call fails. */
#ifndef GRANUM_ERRORS_H
#define GRANUM_ERRORS_H

#include <granum/base.h>

typedef enum gn_status {
  GN_OK = 0,
  GN_ERROR_ARGUMENT, /* a bad policy, shape, view or setting */
  GN_ERROR_BACKEND,  /* the backend is unknown, or cannot run on this machine */
  GN_ERROR_MEMORY,   /* an allocation failed */
  GN_ERROR_COMPILE,  /* a kernel has no device text, or the GPU compiler rejected it */
  GN_ERROR_KERNEL,   /* a kernel took too much scratch or skipped a collective; the runtime stays usable */
  GN_ERROR_DEVICE    /* the GPU faulted or its driver failed; the GPU may be lost to this process */
} gn_status;

/* Called once for each failed call, on the thread that made it. If it returns, so does the call. */
typedef void gn_error_handler(gn_status status, const char *message);

/* The default: prints the message and ends the process with status 1. */
GN_API void gn_errors_exit(gn_status status, const char *message);
GN_API void gn_errors_return(gn_status status, const char *message);

/* Returns the previous handler. NULL restores the default. */
GN_API gn_error_handler *gn_set_error_handler(gn_error_handler *handler);

/* Fails as Granum's own calls do, for layers on top of it: calls the handler, and returns `status`. */
GN_API __attribute__((format(printf, 2, 3))) gn_status gn_raise(gn_status status, const char *format, ...);

/* The text of this thread's latest error, or "". */
GN_API const char *gn_last_error(void);

#endif
