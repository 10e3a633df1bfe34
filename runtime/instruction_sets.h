#ifndef RUNTIME_INSTRUCTION_SETS_H
#define RUNTIME_INSTRUCTION_SETS_H

#include <granum/cpu/launch.h>

/* The widest that the processor has, and that GRANUM_SIMD allows. */
gn_instruction_set gn_best_instruction_set(void);

#endif
