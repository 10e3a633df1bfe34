/* Atomic operations, relaxed in order, for kernels and host code. They are generic on `*p`: any integer, float, double
 * or complex type. For each of add, sub, mul, div, mod, min, max, and, or, xor, lshift and rshift:
 *
 *   gn_atomic_OP(p, x)   gn_atomic_fetch_OP(p, x), which returns the old value   gn_atomic_OP_fetch(p, x), the new
 */
#ifndef GRANUM_ATOMICS_H
#define GRANUM_ATOMICS_H

#include <granum/atomic_update.h>

#define gn_atomic_load(p) \
  GN_SELECT(p, GN_ATOMIC_NUMBERS, GN_ATOMIC_FOR, update)(GN_ATOMIC_LOAD, GN_OLD_VALUE, gn_unqualified(p), 0)
#define gn_atomic_store(p, x) ((void)GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_STORE, GN_NO_VALUE, p, x))
#define gn_atomic_exchange(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_STORE, GN_OLD_VALUE, p, x)

/* Stores `desired` if `*p` has the same bits as `expected`. Returns the old value. */
#define gn_atomic_compare_exchange(p, expected, desired) \
  GN_SELECT(p, GN_ATOMIC_NUMBERS, GN_ATOMIC_FOR, compare_exchange)(p, expected, desired)

#define gn_atomic_add(p, x) ((void)GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_ADD, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_add(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_ADD, GN_OLD_VALUE, p, x)
#define gn_atomic_add_fetch(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_ADD, GN_NEW_VALUE, p, x)
#define gn_atomic_sub(p, x) ((void)GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_SUB, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_sub(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_SUB, GN_OLD_VALUE, p, x)
#define gn_atomic_sub_fetch(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_SUB, GN_NEW_VALUE, p, x)
#define gn_atomic_mul(p, x) ((void)GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_MUL, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_mul(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_MUL, GN_OLD_VALUE, p, x)
#define gn_atomic_mul_fetch(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_MUL, GN_NEW_VALUE, p, x)
#define gn_atomic_div(p, x) ((void)GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_DIV, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_div(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_DIV, GN_OLD_VALUE, p, x)
#define gn_atomic_div_fetch(p, x) GN_ATOMIC(GN_ATOMIC_NUMBERS, GN_ATOMIC_DIV, GN_NEW_VALUE, p, x)
#define gn_atomic_min(p, x) ((void)GN_ATOMIC(GN_ATOMIC_REALS, GN_ATOMIC_MIN, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_min(p, x) GN_ATOMIC(GN_ATOMIC_REALS, GN_ATOMIC_MIN, GN_OLD_VALUE, p, x)
#define gn_atomic_min_fetch(p, x) GN_ATOMIC(GN_ATOMIC_REALS, GN_ATOMIC_MIN, GN_NEW_VALUE, p, x)
#define gn_atomic_max(p, x) ((void)GN_ATOMIC(GN_ATOMIC_REALS, GN_ATOMIC_MAX, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_max(p, x) GN_ATOMIC(GN_ATOMIC_REALS, GN_ATOMIC_MAX, GN_OLD_VALUE, p, x)
#define gn_atomic_max_fetch(p, x) GN_ATOMIC(GN_ATOMIC_REALS, GN_ATOMIC_MAX, GN_NEW_VALUE, p, x)
#define gn_atomic_mod(p, x) ((void)GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_MOD, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_mod(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_MOD, GN_OLD_VALUE, p, x)
#define gn_atomic_mod_fetch(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_MOD, GN_NEW_VALUE, p, x)
#define gn_atomic_and(p, x) ((void)GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_AND, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_and(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_AND, GN_OLD_VALUE, p, x)
#define gn_atomic_and_fetch(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_AND, GN_NEW_VALUE, p, x)
#define gn_atomic_or(p, x) ((void)GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_OR, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_or(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_OR, GN_OLD_VALUE, p, x)
#define gn_atomic_or_fetch(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_OR, GN_NEW_VALUE, p, x)
#define gn_atomic_xor(p, x) ((void)GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_XOR, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_xor(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_XOR, GN_OLD_VALUE, p, x)
#define gn_atomic_xor_fetch(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_XOR, GN_NEW_VALUE, p, x)
#define gn_atomic_lshift(p, x) ((void)GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_LSHIFT, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_lshift(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_LSHIFT, GN_OLD_VALUE, p, x)
#define gn_atomic_lshift_fetch(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_LSHIFT, GN_NEW_VALUE, p, x)
#define gn_atomic_rshift(p, x) ((void)GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_RSHIFT, GN_NO_VALUE, p, x))
#define gn_atomic_fetch_rshift(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_RSHIFT, GN_OLD_VALUE, p, x)
#define gn_atomic_rshift_fetch(p, x) GN_ATOMIC(GN_INTEGER_TYPES, GN_ATOMIC_RSHIFT, GN_NEW_VALUE, p, x)

/* Defines `T name(T *p, T operand)`, which atomically replaces `*p` by `combine(*p, operand)` and returns the old
 * value. T is any type that can be copied. `combine` may run more than once, and must not itself use atomics on wide
 * types. */
#define GN_DECLARE_ATOMIC(name, T, combine)                                                                     \
  GN_DEFINE_JOIN(GN_CAT(gn_combine_for_, name), T, combine(gn_a, gn_b))                                         \
  GN_INLINE T name(T *gn_target, T gn_operand) {                                                                \
    T gn_old, gn_new;                                                                                           \
    gn_update_object(                                                                                           \
        (gn_object_update){gn_target, &gn_operand, &gn_old, &gn_new, sizeof(T), GN_CAT(gn_combine_for_, name)}, \
        _Alignof(T));                                                                                           \
    return gn_old;                                                                                              \
  }                                                                                                             \
  _Static_assert(sizeof(T) > 0, "an atomic needs a complete type")

/* The rest turns each type into bits for atomic_update.h, and back. */

#define GN_ATOMIC_REALS(X, role) GN_INTEGER_TYPES(X, role) X(role, float, float, ~, ~) X(role, double, double, ~, ~)
#define GN_ATOMIC_NUMBERS(X, role) \
  GN_ATOMIC_REALS(X, role)         \
  X(role, gn_complex_float, complex_float, ~, ~) X(role, gn_complex_double, complex_double, ~, ~)

GN_INLINE void *gn_unqualified(const volatile void *pointer) {
  const union {
    const volatile void *given;
    void *plain;
  } both = {pointer};
  return both.plain;
}

#define GN_ATOMIC(types, operation, returned, p, x) \
  GN_SELECT(p, types, GN_ATOMIC_FOR, update)(operation, returned, p, x)
#define GN_ATOMIC_FOR(role, T, tag, lowest, highest) , T : gn_atomic_##role##_##tag

#define GN_DEFINE_SCALAR_ATOMICS(unused, T, tag, lowest, highest)                                                    \
  GN_INLINE T gn_atomic_update_##tag(gn_atomic_operation operation, gn_atomic_result returned, void *p, T x) {       \
    const gn_scalar_type type = {sizeof(T), (T)0.5 > 0 && sizeof(T) > 1, !((T)-1 > 0),                               \
                                 _Generic(x, bool                                                                    \
                                          : true, default                                                            \
                                          : false)};                                                                 \
    gn_set_bits(&x, sizeof x, gn_update_scalar(operation, returned, type, p, gn_bits_of(&x, sizeof x)));             \
    return x;                                                                                                        \
  }                                                                                                                  \
  GN_INLINE T gn_atomic_compare_exchange_##tag(T *p, T expected, T desired) {                                        \
    gn_set_bits(&expected, sizeof(T),                                                                                \
                gn_target_swap_if(p, sizeof(T), gn_bits_of(&expected, sizeof(T)), gn_bits_of(&desired, sizeof(T)))); \
    return expected;                                                                                                 \
  }
GN_INTEGER_TYPES(GN_DEFINE_SCALAR_ATOMICS, ~)
GN_DEFINE_SCALAR_ATOMICS(~, float, float, ~, ~)
GN_DEFINE_SCALAR_ATOMICS(~, double, double, ~, ~)

/* A complex float is worked on as a complex double, and rounded as it is stored. */
#define GN_DEFINE_COMPLEX_ATOMICS(T, tag)                                                                      \
  GN_INLINE T gn_atomic_update_##tag(gn_atomic_operation operation, gn_atomic_result returned, void *p, T x) { \
    return (T)gn_update_complex((gn_complex_update){operation, returned, p, sizeof(T), x, 0, 0});              \
  }                                                                                                            \
  GN_INLINE T gn_atomic_compare_exchange_##tag(T *p, T expected, T desired) {                                  \
    return (T)gn_update_complex(                                                                               \
        (gn_complex_update){GN_ATOMIC_SWAP_IF, GN_OLD_VALUE, p, sizeof(T), desired, expected, 0});             \
  }
GN_DEFINE_COMPLEX_ATOMICS(gn_complex_float, complex_float)
GN_DEFINE_COMPLEX_ATOMICS(gn_complex_double, complex_double)

#endif
