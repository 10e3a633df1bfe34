#include "runtime/errors.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096 };

static gn_error_handler *_Atomic current_handler = gn_errors_exit;
static atomic_bool exiting;
static _Thread_local char last_error[MESSAGE_BYTES];
static _Thread_local bool awaits_handler; /* so that nested public calls report an error once */

void gn_record_error(const char *format, ...) {
  char message[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  memcpy(last_error, message, strlen(message) + 1);
  awaits_handler = true;
}

void gn_call_error_handler(gn_status status) {
  if (!awaits_handler) return;
  awaits_handler = false;
  gn_error_handler *const handler = current_handler;
  handler(status, last_error);
}

bool gn_is_exiting_on_error(void) { return exiting; }

void gn_errors_exit(gn_status status, const char *message) {
  (void)status;
  fflush(NULL);
  fprintf(stderr, "granum: error: %s\n", message);
  /* exit() must not be entered twice, as an exit handler or another thread that fails too would do. */
  if (atomic_exchange(&exiting, true)) _Exit(EXIT_FAILURE);
  exit(EXIT_FAILURE);
}

void gn_errors_return(gn_status status, const char *message) {
  (void)status;
  (void)message;
}

gn_error_handler *gn_set_error_handler(gn_error_handler *handler) {
  return atomic_exchange(&current_handler, handler ? handler : gn_errors_exit);
}

const char *gn_last_error(void) { return last_error; }
