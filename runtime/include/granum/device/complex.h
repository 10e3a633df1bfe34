/* <complex.h> as kernels see it: GPUs have no library for it. The float functions work in double. */
#pragma GCC system_header
#include_next <complex.h>

#ifndef GRANUM_DEVICE_COMPLEX_H
#define GRANUM_DEVICE_COMPLEX_H

double atan2(double, double), copysign(double, double), cos(double), cosh(double), exp(double), fabs(double);
double hypot(double, double), log(double), sin(double), sinh(double), sqrt(double);

#define GN_Z double _Complex

static inline GN_Z gn_cmplx(double real, double imaginary) {
  GN_Z z;
  __real__ z = real;
  __imag__ z = imaginary;
  return z;
}

static inline double gn_cabs(GN_Z z) { return hypot(__real__ z, __imag__ z); }
static inline double gn_carg(GN_Z z) { return atan2(__imag__ z, __real__ z); }
static inline GN_Z gn_conj(GN_Z z) { return gn_cmplx(__real__ z, -__imag__ z); }
static inline GN_Z gn_cexp(GN_Z z) { return exp(__real__ z) * gn_cmplx(cos(__imag__ z), sin(__imag__ z)); }
static inline GN_Z gn_clog(GN_Z z) { return gn_cmplx(log(gn_cabs(z)), gn_carg(z)); }
static inline GN_Z gn_cpow(GN_Z z, GN_Z power) { return z == 0 ? (GN_Z)(power == 0) : gn_cexp(power * gn_clog(z)); }
static inline GN_Z gn_csin(GN_Z z) {
  return gn_cmplx(sin(__real__ z) * cosh(__imag__ z), cos(__real__ z) * sinh(__imag__ z));
}
static inline GN_Z gn_ccos(GN_Z z) {
  return gn_cmplx(cos(__real__ z) * cosh(__imag__ z), -sin(__real__ z) * sinh(__imag__ z));
}

/* The larger part comes from a sum, so nothing cancels. */
static inline GN_Z gn_csqrt(GN_Z z) {
  const double larger = sqrt(gn_cabs(z) / 2 + fabs(__real__ z) / 2),
               smaller = larger == 0 ? 0 : fabs(__imag__ z) / (2 * larger);
  return __real__ z >= 0 ? gn_cmplx(larger, copysign(smaller, __imag__ z))
                         : gn_cmplx(smaller, copysign(larger, __imag__ z));
}

#undef CMPLX
#undef CMPLXF
#define CMPLXF(real, imaginary) __builtin_complex((float)(real), (float)(imaginary))
#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#define creal(z) (__real__(GN_Z)(z))
#define cimag(z) (__imag__(GN_Z)(z))
#define crealf(z) (__real__(float _Complex)(z))
#define cimagf(z) (__imag__(float _Complex)(z))
#define cabs(z) gn_cabs(z)
#define carg(z) gn_carg(z)
#define conj(z) gn_conj(z)
#define cexp(z) gn_cexp(z)
#define clog(z) gn_clog(z)
#define cpow(z, power) gn_cpow(z, power)
#define csin(z) gn_csin(z)
#define ccos(z) gn_ccos(z)
#define csqrt(z) gn_csqrt(z)
#define GN_IN_FLOAT(T, function, z) ((T)function((float _Complex)(z)))
#define cabsf(z) GN_IN_FLOAT(float, gn_cabs, z)
#define cargf(z) GN_IN_FLOAT(float, gn_carg, z)
#define conjf(z) GN_IN_FLOAT(float _Complex, gn_conj, z)
#define cexpf(z) GN_IN_FLOAT(float _Complex, gn_cexp, z)
#define clogf(z) GN_IN_FLOAT(float _Complex, gn_clog, z)
#define csinf(z) GN_IN_FLOAT(float _Complex, gn_csin, z)
#define ccosf(z) GN_IN_FLOAT(float _Complex, gn_ccos, z)
#define csqrtf(z) GN_IN_FLOAT(float _Complex, gn_csqrt, z)
#define cpowf(z, power) ((float _Complex)gn_cpow((float _Complex)(z), (float _Complex)(power)))

#endif
