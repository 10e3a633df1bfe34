/* Peers are opened at run time, so that the benchmark builds, and runs, with any of them missing. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/blas_bench/contest.h"

function *find_function(const char *variable, const char *file, const char *name, const char *letters,
                        gn_element element) {
  const char *const chosen = getenv(variable);
  char symbol[64];
  snprintf(symbol, sizeof symbol, "%s", name);
  if (strchr(symbol, '?')) *strchr(symbol, '?') = letters[element];
  void *const library = dlopen(chosen ? chosen : file, RTLD_LAZY), *const address =
                                                                       library ? dlsym(library, symbol) : NULL;
  function *found = NULL;
  memcpy(&found, &address, sizeof found);
  return found;
}
