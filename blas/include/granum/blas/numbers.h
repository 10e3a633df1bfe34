/* Arithmetic for one element type; see algorithms.h. C's own complex product would call a function to recover
 * infinities, and has no form for vectors. */
#include <float.h>
#include <math.h>

#ifndef GN_BLAS_LANES
typedef GN_BLAS_SCALAR gn_scalar;
typedef GN_BLAS_ELEMENT_TYPE gn_element_type;
typedef gn_scalar gn_real;
enum { gn_lanes = 1 };

GN_INLINE gn_real gn_splat(gn_scalar x) { return x; }
GN_INLINE gn_scalar gn_in_lane(gn_real x, GN_UNUSED int lane) { return x; }
GN_INLINE bool gn_in_any_lane(gn_real x) { return x != 0; }
GN_INLINE gn_real gn_absolute(gn_real x) { return GN_BLAS_IS_DOUBLE ? (gn_real)fabs(x) : fabsf((float)x); }
GN_INLINE gn_real gn_root(gn_real x) { return GN_BLAS_IS_DOUBLE ? (gn_real)sqrt(x) : sqrtf((float)x); }
GN_INLINE gn_real gn_if_greater(gn_real a, gn_real b, gn_real then, gn_real otherwise) {
  return a > b ? then : otherwise;
}
#endif

#if GN_BLAS_IS_COMPLEX
typedef struct {
  gn_real re, im;
} gn_number;

GN_INLINE gn_number gn_number_of(gn_real re, gn_real im) { return (gn_number){re, im}; }
GN_INLINE gn_real gn_real_part(gn_number x) { return x.re; }
GN_INLINE gn_real gn_imaginary_part(gn_number x) { return x.im; }
GN_INLINE gn_number gn_times(gn_number a, gn_number b) {
  return (gn_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
GN_INLINE gn_number gn_plus_product(gn_number sum, gn_number a, gn_number b) {
  return (gn_number){sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}
GN_INLINE gn_real gn_magnitude(gn_number x) { return gn_absolute(x.re) + gn_absolute(x.im); }

/* Scaling first keeps the squares in range. */
GN_INLINE gn_number gn_reciprocal(gn_number x) {
  const gn_real scale = 1 / gn_magnitude(x), re = x.re * scale, im = x.im * scale, factor = scale / (re * re + im * im);
  return (gn_number){re * factor, -im * factor};
}
#else
typedef gn_real gn_number;

GN_INLINE gn_number gn_number_of(gn_real re, GN_UNUSED gn_real im) { return re; }
GN_INLINE gn_real gn_real_part(gn_number x) { return x; }
GN_INLINE gn_real gn_imaginary_part(GN_UNUSED gn_number x) { return gn_splat(0); }
GN_INLINE gn_number gn_times(gn_number a, gn_number b) { return a * b; }
GN_INLINE gn_number gn_plus_product(gn_number sum, gn_number a, gn_number b) { return sum + a * b; }
GN_INLINE gn_real gn_magnitude(gn_number x) { return gn_absolute(x); }
GN_INLINE gn_number gn_reciprocal(gn_number x) { return 1 / x; }
#endif

GN_INLINE gn_number gn_constant(gn_complex_double z) {
  return gn_number_of(gn_splat((gn_scalar) __real__ z), gn_splat((gn_scalar) __imag__ z));
}
GN_INLINE gn_number gn_scaled(gn_number x, gn_real factor) {
  return gn_number_of(gn_real_part(x) * factor, gn_imaginary_part(x) * factor);
}
GN_INLINE gn_number gn_negated(gn_number x) { return gn_number_of(-gn_real_part(x), -gn_imaginary_part(x)); }
GN_INLINE gn_number gn_conjugate(gn_number x) { return gn_number_of(gn_real_part(x), -gn_imaginary_part(x)); }
GN_INLINE gn_number gn_plus(gn_number a, gn_number b) {
  return gn_number_of(gn_real_part(a) + gn_real_part(b), gn_imaginary_part(a) + gn_imaginary_part(b));
}

GN_INLINE gn_number gn_read_number(const void *address, bool conjugates) {
  const gn_real *const parts = (const gn_real *)address;
  const gn_number x = gn_number_of(parts[0], parts[GN_BLAS_IS_COMPLEX]);
  return conjugates ? gn_conjugate(x) : x;
}

GN_INLINE void gn_write_number(void *address, gn_number x) {
  gn_real *const parts = (gn_real *)address;
  parts[0] = gn_real_part(x);
  if (GN_BLAS_IS_COMPLEX) parts[1] = gn_imaginary_part(x);
}

GN_INLINE gn_number gn_get(gn_matrix m, gn_index row, gn_index column) {
  return gn_read_number(gn_address_of(m, row, column), m.is_conjugated);
}

GN_INLINE void gn_put(gn_matrix m, gn_index row, gn_index column, gn_number x) {
  gn_write_number(gn_address_of(m, row, column), x);
}
