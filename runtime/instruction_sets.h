#ifndef RUNTIME_INSTRUCTION_SETS_H
#define RUNTIME_INSTRUCTION_SETS_H

#include <granum/errors.h>

/* The widest that the processor has and GRANUM_SIMD allows. */
gn_status gn_choose_instruction_set(gn_instruction_set *chosen);

#endif
