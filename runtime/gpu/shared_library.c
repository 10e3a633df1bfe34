#include "runtime/gpu/shared_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "runtime/errors.h"

gn_status gn_load_symbols(const char *file, const char *folder, const gn_symbol *symbols) {
  void *library = dlopen(file, RTLD_LAZY);
  if (!library) {
    gn_record_error("%s", dlerror());
    char path[PATH_MAX];
    if (folder && snprintf(path, sizeof path, "%s/%s", folder, file) < (int)sizeof path)
      library = dlopen(path, RTLD_LAZY);
    if (!library) return GN_ERROR_BACKEND;
  }
  for (; symbols->name; symbols++) {
    void *address = dlsym(library, symbols->name);
    if (!address) return gn_fail(GN_ERROR_BACKEND, "%s is too old: it has no %s", file, symbols->name);
    memcpy(symbols->pointer, &address, sizeof address);
  }
  return GN_OK;
}
