#include "runtime/gpu/shared_library.h"

#include <dlfcn.h>
#include <string.h>

#include "runtime/errors.h"

gn_status gn_load_symbols(const char *const *files, const gn_symbol *symbols) {
  void *library = dlopen(*files, RTLD_LAZY);
  if (!library) gn_record_error("%s", dlerror());
  while (!library && *++files) library = dlopen(*files, RTLD_LAZY);
  if (!library) return GN_ERROR_BACKEND;
  for (; symbols->name; symbols++) {
    void *address = dlsym(library, symbols->name);
    if (!address) return gn_fail(GN_ERROR_BACKEND, "%s is too old: it has no %s", *files, symbols->name);
    memcpy(symbols->pointer, &address, sizeof address);
  }
  return GN_OK;
}
