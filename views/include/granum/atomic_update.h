/* How atomic operations are carried out, once for all types and backends: by an instruction where there is one, else by
 * a compare-and-swap loop, else under a lock. Operations and types are constants at each call, so one path remains. */
#ifndef GRANUM_ATOMIC_UPDATE_H
#define GRANUM_ATOMIC_UPDATE_H

#include <granum/locks.h>

/* Those up to GN_ATOMIC_XOR can be combined among lanes before they are applied. */
typedef enum gn_atomic_operation {
  GN_ATOMIC_ADD,
  GN_ATOMIC_SUB,
  GN_ATOMIC_MIN,
  GN_ATOMIC_MAX,
  GN_ATOMIC_AND,
  GN_ATOMIC_OR,
  GN_ATOMIC_XOR,
  GN_ATOMIC_MUL,
  GN_ATOMIC_DIV,
  GN_ATOMIC_MOD,
  GN_ATOMIC_LSHIFT,
  GN_ATOMIC_RSHIFT,
  GN_ATOMIC_LOAD,
  GN_ATOMIC_STORE,
  GN_ATOMIC_SWAP_IF
} gn_atomic_operation;

typedef enum gn_atomic_result { GN_NO_VALUE, GN_OLD_VALUE, GN_NEW_VALUE } gn_atomic_result;

typedef struct gn_scalar_type {
  size_t bytes;
  bool is_real, is_signed, is_boolean;
} gn_scalar_type;

/* A scalar travels as its bytes in the low end of an unsigned long. */
GN_INLINE unsigned long gn_bits_of(const void *value, size_t bytes) {
  unsigned long bits = 0;
  gn_copy_bytes(&bits, value, bytes);
  return bits;
}

GN_INLINE void gn_set_bits(void *value, size_t bytes, unsigned long bits) { gn_copy_bytes(value, &bits, bytes); }

#define GN_DEFINE_REAL_ARITHMETIC(T)                                                                                  \
  GN_INLINE unsigned long gn_calculate_##T(gn_atomic_operation operation, unsigned long old, unsigned long operand) { \
    T a, b;                                                                                                           \
    gn_set_bits(&a, sizeof a, old);                                                                                   \
    gn_set_bits(&b, sizeof b, operand);                                                                               \
    if (operation == GN_ATOMIC_MIN || operation == GN_ATOMIC_MAX)                                                     \
      return (operation == GN_ATOMIC_MIN ? b < a : b > a) ? operand : old;                                            \
    a = GN_ARITHMETIC(operation, a, b);                                                                               \
    return gn_bits_of(&a, sizeof a);                                                                                  \
  }
#define GN_ARITHMETIC(operation, a, b) \
  (operation == GN_ATOMIC_ADD ? a + b : operation == GN_ATOMIC_SUB ? a - b : operation == GN_ATOMIC_MUL ? a * b : a / b)
GN_DEFINE_REAL_ARITHMETIC(float)
GN_DEFINE_REAL_ARITHMETIC(double)

/* The operands are extended to 64 bits. Signed results wrap, as they do in the instructions. */
GN_INLINE unsigned long gn_calculate_integer(gn_atomic_operation operation, bool is_signed, unsigned long a,
                                             unsigned long b) {
  const bool is_less = is_signed ? (long)b < (long)a : b < a;
  switch (operation) {
    case GN_ATOMIC_MIN: return is_less ? b : a;
    case GN_ATOMIC_MAX: return is_less ? a : b;
    case GN_ATOMIC_AND: return a & b;
    case GN_ATOMIC_OR: return a | b;
    case GN_ATOMIC_XOR: return a ^ b;
    case GN_ATOMIC_DIV: return is_signed ? (unsigned long)((long)a / (long)b) : a / b;
    case GN_ATOMIC_MOD: return is_signed ? (unsigned long)((long)a % (long)b) : a % b;
    case GN_ATOMIC_LSHIFT: return a << b;
    case GN_ATOMIC_RSHIFT: return is_signed ? (unsigned long)((long)a >> b) : a >> b;
    default: return GN_ARITHMETIC(operation, a, b);
  }
}

GN_INLINE unsigned long gn_calculate(gn_atomic_operation operation, gn_scalar_type type, unsigned long old,
                                     unsigned long operand) {
  if (operation == GN_ATOMIC_STORE) return operand;
  if (type.is_real)
    return type.bytes == sizeof(float) ? gn_calculate_float(operation, old, operand)
                                       : gn_calculate_double(operation, old, operand);
  const int unused = 64 - 8 * (int)type.bytes;
  if (type.is_signed) {
    old = (unsigned long)((long)(old << unused) >> unused);
    operand = (unsigned long)((long)(operand << unused) >> unused);
  }
  const unsigned long result = gn_calculate_integer(operation, type.is_signed, old, operand);
  return type.is_boolean ? result != 0 : result << unused >> unused;
}

/* Sets `*old` and returns true if the hardware has an instruction for this. */
GN_INLINE bool gn_update_natively(gn_atomic_operation operation, gn_scalar_type type, void *p, unsigned long operand,
                                  unsigned long *old) {
  const bool adds = operation == GN_ATOMIC_ADD || operation == GN_ATOMIC_SUB;
  if (operation == GN_ATOMIC_SUB) operand = type.is_real ? operand ^ 1UL << (8 * type.bytes - 1) : -operand;
#ifdef GN_DEVICE
  if (type.bytes < 4) return false;
  if (type.is_real && adds) return *old = gn_target_add_real(p, type.bytes, operand), true;
  if (!type.is_real && operation == GN_ATOMIC_MIN)
    return *old = gn_target_min(p, type.bytes, type.is_signed, operand), true;
  if (!type.is_real && operation == GN_ATOMIC_MAX)
    return *old = gn_target_max(p, type.bytes, type.is_signed, operand), true;
#endif
  if (operation == GN_ATOMIC_STORE) return *old = gn_target_exchange(p, type.bytes, operand), true;
  if (type.is_real || type.is_boolean) return false;
  if (adds) return *old = gn_target_add(p, type.bytes, operand), true;
  if (operation == GN_ATOMIC_AND) return *old = gn_target_and(p, type.bytes, operand), true;
  if (operation == GN_ATOMIC_OR) return *old = gn_target_or(p, type.bytes, operand), true;
  if (operation == GN_ATOMIC_XOR) return *old = gn_target_xor(p, type.bytes, operand), true;
  return false;
}

/* Returns the old value. An update that changes nothing, as most minima and maxima do, is only a read. */
GN_INLINE unsigned long gn_update_alone(gn_atomic_operation operation, gn_scalar_type type, void *p,
                                        unsigned long operand) {
  unsigned long old = 0;
  if (gn_update_natively(operation, type, p, operand, &old)) return old;
  const bool selects = operation == GN_ATOMIC_MIN || operation == GN_ATOMIC_MAX;
  if (!selects) gn_target_prepare_swap(p);
  old = gn_target_load(p, type.bytes);
  for (bool has_failed = false;; has_failed = true) {
    const unsigned long assumed = old, updated = gn_calculate(operation, type, assumed, operand);
    if (selects && updated == assumed) return old;
    old = gn_target_swap_if(p, type.bytes, assumed, updated);
    if (old != assumed) continue;
    /* A failed swap leaves the cache line here, so the time to stand back is after the retry. */
    if (has_failed) gn_target_note_contention(p);
    return old;
  }
}

#ifdef GN_DEVICE
/* The lanes whose address is that of the lane before them, if the whole warp is here and most lanes are such; else
 * none. The low half is compared first, since it nearly always decides. */
GN_INLINE gn_lane_mask gn_lanes_that_repeat(const void *address) {
  const gn_segment warp = gn_segment_of(gn_one_warp());
  if (gn_jit_block_threads < gn_jit_warp_size || gn_target_active_lanes() != warp.mask) return 0;
  gn_lane_mask repeats = warp.mask - 1;
#pragma GCC unroll 2
  for (int shift = 0; shift < 64; shift += 32) {
    const unsigned half = (unsigned)((uintptr_t)address >> shift);
    repeats &=
        gn_target_ballot(warp.mask, half == gn_target_shuffle(warp.mask, half, (warp.rank - 1) & (warp.lanes - 1)));
    if (gn_target_count_ones(repeats) <= gn_jit_warp_size / 2) return 0;
  }
  return repeats;
}

/* Each run of lanes makes one update, and each lane learns the value that it would have found had they gone in order.
 */
GN_INLINE unsigned long gn_update_in_runs(gn_atomic_operation operation, gn_atomic_result returned, gn_scalar_type type,
                                          void *p, unsigned long operand, gn_lane_mask repeats) {
  const gn_segment warp = gn_segment_of(gn_one_warp());
  const int last = gn_jit_warp_size - 1;
  unsigned long earlier = 0, old = 0;
  gn_lane_mask reaching = repeats; /* the lanes whose run goes `distance` back */
#pragma GCC unroll 6
  for (int distance = 1; distance < gn_jit_warp_size && reaching; distance *= 2) {
    gn_shuffle(warp, &earlier, &operand, type.bytes, (warp.rank - distance) & last);
    if (reaching >> warp.rank & 1)
      operand = gn_calculate(operation == GN_ATOMIC_SUB ? GN_ATOMIC_ADD : operation, type, earlier, operand);
    reaching &= reaching << distance;
  }
  const gn_lane_mask followers = repeats >> warp.rank >> 1;
  if (!(followers & 1)) old = gn_update_alone(operation, type, p, operand);
  if (returned == GN_NO_VALUE) return 0;
  gn_shuffle(warp, &old, &old, type.bytes, warp.rank + gn_trailing_zeros(~followers));
  gn_shuffle(warp, &earlier, &operand, type.bytes, (warp.rank - 1) & last);
  return repeats >> warp.rank & 1 ? gn_calculate(operation, type, old, earlier) : old;
}
#endif

GN_INLINE unsigned long gn_update_scalar(gn_atomic_operation operation, gn_atomic_result returned, gn_scalar_type type,
                                         void *p, unsigned long operand) {
  if (operation == GN_ATOMIC_LOAD) return gn_target_load(p, type.bytes);
  if (operation == GN_ATOMIC_STORE && returned == GN_NO_VALUE) return gn_target_store(p, type.bytes, operand), operand;
#ifdef GN_DEVICE
  const bool combines = operation <= GN_ATOMIC_XOR && !type.is_boolean && !(type.is_real && operation > GN_ATOMIC_SUB);
  const gn_lane_mask repeats = combines ? gn_lanes_that_repeat(p) : 0;
  const unsigned long old = repeats ? gn_update_in_runs(operation, returned, type, p, operand, repeats)
                                    : gn_update_alone(operation, type, p, operand);
#else
  const unsigned long old = gn_update_alone(operation, type, p, operand);
#endif
  return returned == GN_NEW_VALUE ? gn_calculate(operation, type, old, operand) : old;
}

/* Any object, through a function. */
typedef struct gn_object_update {
  void *target;
  const void *operand;
  void *old, *updated; /* room for one each */
  size_t bytes;
  gn_join *combine;
} gn_object_update;

static inline void gn_combine_in_place(void *context) {
  const gn_object_update *update = context;
  gn_copy_bytes(update->old, update->target, update->bytes);
  update->combine(update->target, update->operand);
}

GN_INLINE void gn_update_object(gn_object_update update, size_t alignment) {
  if (update.bytes > sizeof(long) || alignment < update.bytes) {
    gn_run_exclusively(update.target, 1, gn_combine_in_place, &update);
    return;
  }
  for (int failures = 0;; gn_target_pause(failures++)) {
    const unsigned long old = gn_target_load(update.target, update.bytes);
    gn_set_bits(update.old, update.bytes, old);
    gn_set_bits(update.updated, update.bytes, old);
    update.combine(update.updated, update.operand);
    if (gn_target_swap_if(update.target, update.bytes, old, gn_bits_of(update.updated, update.bytes)) == old) return;
  }
}

/* Complex numbers are aligned only to one of their parts, so they always take the lock. */
typedef struct gn_complex_update {
  gn_atomic_operation operation;
  gn_atomic_result returned;
  void *target;
  size_t bytes;
  gn_complex_double operand, expected, result;
} gn_complex_update;

GN_INLINE bool gn_have_same_bits(gn_complex_double a, gn_complex_double b) {
  const double parts[] = {__real__ a, __real__ b, __imag__ a, __imag__ b};
  return gn_bits_of(&parts[0], 8) == gn_bits_of(&parts[1], 8) && gn_bits_of(&parts[2], 8) == gn_bits_of(&parts[3], 8);
}

static inline void gn_calculate_complex(void *context) {
  gn_complex_update *update = context;
  const gn_atomic_operation operation = update->operation;
  const bool is_float = update->bytes == sizeof(gn_complex_float);
  gn_complex_double old = 0;
  if (operation != GN_ATOMIC_STORE || update->returned != GN_NO_VALUE)
    old = is_float ? *(gn_complex_float *)update->target : *(gn_complex_double *)update->target;
  update->result = old;
  if (operation == GN_ATOMIC_LOAD || (operation == GN_ATOMIC_SWAP_IF && !gn_have_same_bits(old, update->expected)))
    return;
  const gn_complex_double updated =
      operation >= GN_ATOMIC_STORE ? update->operand : GN_ARITHMETIC(operation, old, update->operand);
  if (is_float)
    *(gn_complex_float *)update->target = (gn_complex_float)updated;
  else
    *(gn_complex_double *)update->target = updated;
  if (update->returned == GN_NEW_VALUE) update->result = updated;
}

#ifdef GN_DEVICE
GN_INLINE void gn_add_real(void *target, size_t bytes, double addend) {
  const float narrow = (float)addend;
  gn_target_add_real(target, bytes,
                     bytes == sizeof narrow ? gn_bits_of(&narrow, sizeof narrow) : gn_bits_of(&addend, sizeof addend));
}

static inline void gn_add_complex_parts(void *context) {
  const gn_complex_update *update = context;
  const gn_complex_double addend = update->operation == GN_ATOMIC_SUB ? -update->operand : update->operand;
  gn_add_real(update->target, update->bytes / 2, __real__ addend);
  gn_add_real((char *)update->target + update->bytes / 2, update->bytes / 2, __imag__ addend);
}
#endif

GN_INLINE gn_complex_double gn_update_complex(gn_complex_update update) {
#ifdef GN_DEVICE
  if (update.operation <= GN_ATOMIC_SUB && update.returned == GN_NO_VALUE)
    return gn_run_shared(update.target, 1, gn_add_complex_parts, &update), update.result;
#endif
  gn_run_exclusively(update.target, 1, gn_calculate_complex, &update);
  return update.result;
}

#endif
