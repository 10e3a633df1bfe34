/* <math.h> as kernels see it: the C library's macros expand to built-ins that GPU compilers lack. */
#pragma GCC system_header
#include_next <math.h>

#ifndef GRANUM_DEVICE_MATH_H
#define GRANUM_DEVICE_MATH_H

static inline int gn_is_nan(double x) { return x != x; }
static inline int gn_is_finite(double x) { return fabs(x) < __builtin_inf(); }
static inline int gn_is_infinite(double x) { return (x == __builtin_inf()) - (x == -__builtin_inf()); }
static inline int gn_is_unordered(double x, double y) { return x != x || y != y; }
static inline int gn_is_less_or_greater(double x, double y) { return x < y || x > y; }

static inline int gn_classify(double x, double least_normal) {
  if (!gn_is_finite(x)) return gn_is_nan(x) ? FP_NAN : FP_INFINITE;
  if (x == 0) return FP_ZERO;
  return fabs(x) < least_normal ? FP_SUBNORMAL : FP_NORMAL;
}

#undef fpclassify
#undef isfinite
#undef isgreater
#undef isgreaterequal
#undef isinf
#undef isless
#undef islessequal
#undef islessgreater
#undef isnan
#undef isnormal
#undef isunordered
#undef signbit
#define fpclassify(x) gn_classify(x, sizeof(x) == sizeof(float) ? 0x1p-126 : 0x1p-1022)
#define isfinite(x) gn_is_finite(x)
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isinf(x) gn_is_infinite(x)
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define islessgreater(x, y) gn_is_less_or_greater(x, y)
#define isnan(x) gn_is_nan(x)
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define isunordered(x, y) gn_is_unordered(x, y)
#define signbit(x) (copysign(1.0, x) < 0)

#endif
