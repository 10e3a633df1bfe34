/* Reduction operators. An operator `op` is a pair of names, gn_identity_<op> and gn_join_<op>, which take a null
 * pointer for its type alone and give the identity and the joining function. */
#ifndef GRANUM_REDUCERS_H
#define GRANUM_REDUCERS_H

#include <granum/target.h>

/* into = into op from */
typedef void gn_join(void *into, const void *from);

enum { GN_MAX_REDUCED_BYTES = 1024 };

#define GN_IDENTITY(op, T) GN_CAT(gn_identity_, op)((T *)0)
#define GN_JOIN(op, T) GN_CAT(gn_join_, op)((T *)0)

/* Joins a value, or a braced initializer, into `*accumulator`:  GN_COMBINE(minloc, lowest, {x, i}); */
#define GN_COMBINE(op, accumulator, ...)                                 \
  do {                                                                   \
    const __typeof__(*(accumulator)) gn_operand = __VA_ARGS__;           \
    GN_JOIN(op, __typeof__(*(accumulator)))((accumulator), &gn_operand); \
  } while (0)

/* Makes `op` an operator on T, given `T identity(void)` and `T combine(T, T)`. Combining must be associative; in
 * reductions, but not in scans, it must also be commutative. */
#define GN_DECLARE_REDUCER(op, T, identity, combine)                                                 \
  GN_DEFINE_JOIN(GN_CAT(gn_combine_, op), T, combine(gn_a, gn_b))                                    \
  GN_INLINE T GN_CAT(gn_identity_, op)(GN_UNUSED T * gn_type) { return identity(); }                 \
  GN_INLINE gn_join *GN_CAT(gn_join_, op)(GN_UNUSED T * gn_type) { return GN_CAT(gn_combine_, op); } \
  GN_ASSERT_REDUCIBLE(T)

#define GN_ASSERT_REDUCIBLE(T) \
  _Static_assert(sizeof(T) <= GN_MAX_REDUCED_BYTES, "a reducer's type holds at most 1024 bytes")

#define GN_DEFINE_JOIN(name, T, result)                                   \
  static inline GN_UNUSED void name(void *gn_into, const void *gn_from) { \
    const T gn_a = *(T *)gn_into, gn_b = *(const T *)gn_from;             \
    *(T *)gn_into = result;                                               \
  }

// clang-format off
#define GN_INTEGER_TYPES(X, op) \
  X(op, _Bool, boolean, 0, 1) \
  X(op, char, char, (char)-1 < 0 ? INT8_MIN : 0, (char)-1 < 0 ? INT8_MAX : UINT8_MAX) \
  X(op, signed char, int8, INT8_MIN, INT8_MAX) \
  X(op, unsigned char, uint8, 0, UINT8_MAX) \
  X(op, short, int16, INT16_MIN, INT16_MAX) \
  X(op, unsigned short, uint16, 0, UINT16_MAX) \
  X(op, int, int32, INT32_MIN, INT32_MAX) \
  X(op, unsigned, uint32, 0, UINT32_MAX) \
  X(op, long, int64, INT64_MIN, INT64_MAX) \
  X(op, unsigned long, uint64, 0, UINT64_MAX) \
  X(op, long long, long_long, INT64_MIN, INT64_MAX) \
  X(op, unsigned long long, unsigned_long_long, 0, UINT64_MAX)
#define GN_REAL_TYPES(X, op) \
  GN_INTEGER_TYPES(X, op) \
  X(op, float, float, -__builtin_inff(), __builtin_inff()) \
  X(op, double, double, -__builtin_inf(), __builtin_inf()) \
  X(op, long double, long_double, -__builtin_infl(), __builtin_infl())
#define GN_NUMBER_TYPES(X, op) \
  GN_REAL_TYPES(X, op) \
  X(op, float _Complex, complex_float, ~, ~) \
  X(op, double _Complex, complex_double, ~, ~)
// clang-format on

#define GN_RESULT_sum gn_a + gn_b
#define GN_RESULT_prod gn_a *gn_b
#define GN_RESULT_min gn_b < gn_a ? gn_b : gn_a
#define GN_RESULT_max gn_b > gn_a ? gn_b : gn_a
#define GN_RESULT_land gn_a != 0 && gn_b != 0
#define GN_RESULT_lor gn_a != 0 || gn_b != 0
#define GN_RESULT_band gn_a &gn_b
#define GN_RESULT_bor gn_a | gn_b
#define GN_DEFINE_BUILT_IN(op, T, tag, lowest, highest) GN_DEFINE_JOIN(gn_##op##_##tag, T, (T)(GN_RESULT_##op))

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wfloat-equal"
GN_NUMBER_TYPES(GN_DEFINE_BUILT_IN, sum)
GN_NUMBER_TYPES(GN_DEFINE_BUILT_IN, prod)
GN_REAL_TYPES(GN_DEFINE_BUILT_IN, min)
GN_REAL_TYPES(GN_DEFINE_BUILT_IN, max)
GN_REAL_TYPES(GN_DEFINE_BUILT_IN, land)
GN_REAL_TYPES(GN_DEFINE_BUILT_IN, lor)
GN_INTEGER_TYPES(GN_DEFINE_BUILT_IN, band)
GN_INTEGER_TYPES(GN_DEFINE_BUILT_IN, bor)
#pragma GCC diagnostic pop

#define GN_SELECT(type, types, association, op) _Generic(*(type)types(association, op))
#define GN_JOIN_FOR(op, T, tag, lowest, highest) , T : gn_##op##_##tag
#define GN_LOWEST_OF(op, T, tag, lowest, highest) , T : (T)(lowest)
#define GN_HIGHEST_OF(op, T, tag, lowest, highest) , T : (T)(highest)

#define gn_join_sum(type) GN_SELECT(type, GN_NUMBER_TYPES, GN_JOIN_FOR, sum)
#define gn_join_prod(type) GN_SELECT(type, GN_NUMBER_TYPES, GN_JOIN_FOR, prod)
#define gn_join_min(type) GN_SELECT(type, GN_REAL_TYPES, GN_JOIN_FOR, min)
#define gn_join_max(type) GN_SELECT(type, GN_REAL_TYPES, GN_JOIN_FOR, max)
#define gn_join_land(type) GN_SELECT(type, GN_REAL_TYPES, GN_JOIN_FOR, land)
#define gn_join_lor(type) GN_SELECT(type, GN_REAL_TYPES, GN_JOIN_FOR, lor)
#define gn_join_band(type) GN_SELECT(type, GN_INTEGER_TYPES, GN_JOIN_FOR, band)
#define gn_join_bor(type) GN_SELECT(type, GN_INTEGER_TYPES, GN_JOIN_FOR, bor)

#define gn_identity_sum(type) ((__typeof__(*(type)))0)
#define gn_identity_prod(type) ((__typeof__(*(type)))1)
#define gn_identity_min(type) GN_SELECT(type, GN_REAL_TYPES, GN_HIGHEST_OF, ~)
#define gn_identity_max(type) GN_SELECT(type, GN_REAL_TYPES, GN_LOWEST_OF, ~)
#define gn_identity_land(type) ((__typeof__(*(type)))1)
#define gn_identity_lor(type) ((__typeof__(*(type)))0)
#define gn_identity_band(type) ((__typeof__(*(type)))-1)
#define gn_identity_bor(type) ((__typeof__(*(type)))0)

/* A value and where it was found, for `minloc` and `maxloc`. Ties go to the lowest index. T is float, double, int,
 * int64_t or gn_index. Until something is found, the index is GN_NOWHERE. */
#define GN_LOCATED(T) GN_CAT(gn_located_, T)
#define GN_NOWHERE INT64_MAX

#define GN_LOCATED_TYPES(X, op) X(op, float) X(op, double) X(op, int) X(op, int64_t)
#define GN_DEFINE_LOCATED(unused, T)                                      \
  typedef struct gn_located_##T {                                         \
    T value;                                                              \
    gn_index index;                                                       \
  } gn_located_##T;                                                       \
  GN_DEFINE_JOIN(gn_minloc_##T, gn_located_##T, GN_LOCATED_WINNER(<, <=)) \
  GN_DEFINE_JOIN(gn_maxloc_##T, gn_located_##T, GN_LOCATED_WINNER(>, >=))
#define GN_LOCATED_WINNER(beats, ties)                                                                               \
  __builtin_expect(gn_b.value ties gn_a.value, 0) && (gn_b.value beats gn_a.value || gn_b.index < gn_a.index) ? gn_b \
                                                                                                              : gn_a
GN_LOCATED_TYPES(GN_DEFINE_LOCATED, ~)
typedef gn_located_int64_t gn_located_gn_index;

#define GN_LOCATED_JOIN_FOR(op, T) , gn_located_##T : gn_##op##_##T
#define gn_join_minloc(type) GN_SELECT(type, GN_LOCATED_TYPES, GN_LOCATED_JOIN_FOR, minloc)
#define gn_join_maxloc(type) GN_SELECT(type, GN_LOCATED_TYPES, GN_LOCATED_JOIN_FOR, maxloc)
#define gn_identity_minloc(type) ((__typeof__(*(type))){gn_identity_min(&(type)->value), GN_NOWHERE})
#define gn_identity_maxloc(type) ((__typeof__(*(type))){gn_identity_max(&(type)->value), GN_NOWHERE})

#endif
