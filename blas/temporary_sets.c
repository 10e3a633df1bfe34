#include <stdlib.h>
#include <string.h>

#include "runtime/instruction_sets.h"

gn_instruction_set gn_best_instruction_set(void) {
  const char *asked = getenv("GRANUM_SIMD");
  if (asked) return !strcmp(asked, "avx2") ? GN_AVX2 : GN_BASELINE;
  return __builtin_cpu_supports("avx512vl") ? GN_AVX512 : __builtin_cpu_supports("avx2") ? GN_AVX2 : GN_BASELINE;
}
