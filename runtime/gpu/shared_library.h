/* Vendor libraries are opened at run time, so that one binary also starts on machines that have none. */
#ifndef RUNTIME_GPU_SHARED_LIBRARY_H
#define RUNTIME_GPU_SHARED_LIBRARY_H

#include <granum/errors.h>

typedef struct gn_symbol {
  const char *name;
  void *pointer; /* the address of the function pointer to set */
} gn_symbol;

/* For an X-macro that lists a library's functions. They become members of a struct named `api`, typed by the vendor's
 * header. Vendors rename versioned functions with macros, which GN_STRING follows. */
#define GN_SYMBOL_MEMBER(function) __typeof__(function) *function;
#define GN_SYMBOL_ENTRY(function) {GN_STRING(function), &api.function},

/* From the first of the files that opens. Both lists end with a NULL. */
gn_status gn_load_symbols(const char *const *files, const gn_symbol *symbols);

#endif
