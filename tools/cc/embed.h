/* What becomes of a translation: a header for the host's compiler, and a trial run of the GPU's. */
#ifndef CC_EMBED_H
#define CC_EMBED_H

#include "tools/cc/front/translation.h"

/* A header that gives each kernel's <name>_gn_source its value. */
const char *embedding_header(const translation *translated, bool contracts);

/* The errors that NVRTC finds in the device text, in the compiler's usual form; "" if none, or if it is not installed.
 */
const char *check_with_gpu_compiler(const translation *translated);

#endif
