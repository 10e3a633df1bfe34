/* From a file preprocessed with GN_DEVICE to the device text of each of its kernels. */
#ifndef CC_FRONT_TRANSLATION_H
#define CC_FRONT_TRANSLATION_H

#include <granum/device_source.h>

#include "tools/cc/support.h"

/* Text that kernels share. Pieces must be concatenated in the order of their numbers. */
typedef struct piece {
  const char *text;
  size_t number;
  int phase;
  size_t position; /* within its phase */
} piece;

typedef struct translated_kernel {
  const char *name;
  list pieces;
  const char *epilogue; /* names the entry point and its types for the runtime */
  gn_device_source traits;
} translated_kernel;

typedef struct translation {
  list kernels, pieces;
  const char *placeholders; /* stand-ins for the constants of a launch, so that the pieces compile without one */
  const char *errors;       /* "" if every kernel can run on a GPU */
} translation;

/* Cheap, and true of every file that has a kernel. */
bool may_have_kernels(const char *preprocessed);

translation translate(const char *preprocessed);

#endif
