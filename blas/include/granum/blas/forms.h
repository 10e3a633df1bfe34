/* What the macros of the three interfaces share: the list of routines, their options and their element types. */
#ifndef GRANUM_BLAS_FORMS_H
#define GRANUM_BLAS_FORMS_H

#include <granum/blas_options.h>
#include <granum/view_memory.h>

typedef enum gn_routine {
  GN_GEMM,
  GN_TRMM,
  GN_TRSM,
  GN_GEMV,
  GN_TRSV,
  GN_AXPY,
  GN_SCAL,
  GN_DOT,
  GN_DOTC,
  GN_NRM2,
  GN_GETRF,
  GN_GETRS,
  GN_GETRI,
  GN_POTRF,
  GN_POTRS,
  GN_OMATCOPY,
  GN_OMATCOPY2,
  GN_IMATCOPY,
  GN_OMATADD,
  GN_ROUTINES
} gn_routine;

/* The options that each takes, besides the handle and the stream. */
#define GN_GEMM_TAKES trans_a, trans_b,
#define GN_TRMM_TAKES side, uplo, trans, diag,
#define GN_TRSM_TAKES side, uplo, trans, diag,
#define GN_GEMV_TAKES trans,
#define GN_TRSV_TAKES uplo, trans, diag,
#define GN_AXPY_TAKES
#define GN_SCAL_TAKES
#define GN_DOT_TAKES
#define GN_DOTC_TAKES
#define GN_NRM2_TAKES
#define GN_GETRF_TAKES
#define GN_GETRS_TAKES trans,
#define GN_GETRI_TAKES
#define GN_POTRF_TAKES uplo,
#define GN_POTRS_TAKES uplo,
#define GN_OMATCOPY_TAKES trans,
#define GN_IMATCOPY_TAKES trans,
#define GN_OMATADD_TAKES trans_a, trans_b,

/* Zero, or a compile-time error if an option is not among `members`, a list in parentheses. */
#ifdef GN_DEVICE
#define GN_ONLY_OPTIONS(members, ...) 0
#else
#define GN_ONLY_OPTIONS(members, ...) \
  (0 * (int)sizeof((struct {          \
     int GN_UNWRAP members routine;   \
     const void *handle, *stream;     \
   }){.routine = 0, __VA_ARGS__}))
#endif
#define GN_BLAS_OPTIONS(which, ...) \
  ((gn_blas_options){.routine = which + GN_ONLY_OPTIONS((which##_TAKES), __VA_ARGS__), __VA_ARGS__})

typedef enum gn_element {
  GN_FLOAT,
  GN_DOUBLE,
  GN_COMPLEX_FLOAT,
  GN_COMPLEX_DOUBLE,
  GN_INT,
  GN_ELEMENT_TYPES
} gn_element;

/* Associations for _Generic: f(T, element) for each type. */
#define GN_EACH_ELEMENT(f)                                                         \
  f(float, GN_FLOAT), f(double, GN_DOUBLE), f(gn_complex_float, GN_COMPLEX_FLOAT), \
      f(gn_complex_double, GN_COMPLEX_DOUBLE), f(int, GN_INT)
#define GN_IF_ELEMENT(T, element) \
  T:                              \
  element
#define GN_ELEMENT_OF(view) _Generic(*(view).data, GN_EACH_ELEMENT(GN_IF_ELEMENT))

#endif
