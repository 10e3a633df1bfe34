/* The part of the C library that kernels may call. */
#ifndef CC_FRONT_LIBRARY_H
#define CC_FRONT_LIBRARY_H

#include "tools/cc/front/parser.h"

/* NULL unless GPUs have the function. */
definition *library_definition(const symbol *function);

/* Why a kernel cannot call a function that has no definition, and what to do. */
const char *explain_missing_function(const symbol *function);

#endif
