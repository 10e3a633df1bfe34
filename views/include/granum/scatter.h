/* Accumulating into a view from many iterations. With the clause scatter(T, rank, name), the body may be given a
 * zero-filled copy of the view, for its thread on a CPU or its block on a GPU, which is added in afterwards. So it may
 * only call gn_scatter_add(&GN_AT(name, ...), x), which is atomic unless the copy is the thread's own. */
#ifndef GRANUM_SCATTER_H
#define GRANUM_SCATTER_H

#include <granum/atomics.h>
#include <granum/view_clauses.h>

#ifdef GN_DEVICE
/* Nothing but additions reaches the view, so a complex number needs no lock. */
#define gn_scatter_add(p, x)                                       \
  _Generic(*(p), gn_complex_float                                  \
           : gn_add_parts_float((void *)(p), x), gn_complex_double \
           : gn_add_parts_double((void *)(p), x), default          \
           : gn_atomic_add(p, x))
#define GN_DEFINE_ADD_PARTS(T)                                  \
  GN_INLINE void gn_add_parts_##T(T *parts, gn_complex_##T x) { \
    gn_atomic_add(&parts[0], __real__ x);                       \
    gn_atomic_add(&parts[1], __imag__ x);                       \
  }
GN_DEFINE_ADD_PARTS(float)
GN_DEFINE_ADD_PARTS(double)
#else
#define gn_scatter_add(p, x) GN_SELECT(p, GN_ATOMIC_NUMBERS, GN_ATOMIC_FOR, scatter)(p, x)

/* Whether the address is in this thread's own copy, which then is ready for it. */
GN_INLINE bool gn_is_in_own_copy(const void *address) {
  const size_t offset = (uintptr_t)address - (uintptr_t)gn_private_copies.begin;
  if (__builtin_expect(offset >= gn_private_copies.bytes, 0)) return false;
  if (__builtin_expect(!gn_private_copies.is_in_use[offset / GN_COPY_BLOCK_BYTES], 0))
    gn_begin_copy_block(offset / GN_COPY_BLOCK_BYTES);
  return true;
}

/* Adding a block skips its zeros, because the view's gaps and what lies past its end must not be written. */
#define GN_DEFINE_SCATTER(unused, T, tag, lowest, highest)                             \
  GN_INLINE void gn_atomic_scatter_##tag(T *p, T x) {                                  \
    if (gn_is_in_own_copy(p))                                                          \
      gn_sum_##tag(p, &x);                                                             \
    else                                                                               \
      gn_atomic_update_##tag(GN_ATOMIC_ADD, GN_NO_VALUE, p, x);                        \
  }                                                                                    \
  static inline GN_UNUSED void gn_add_block_##tag(void *into, const void *from) {      \
    for (size_t k = 0; k < GN_COPY_BLOCK_BYTES / sizeof(T); k++)                       \
      if (((const T *)from)[k] != 0) gn_sum_##tag((T *)into + k, (const T *)from + k); \
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wfloat-equal"
GN_ATOMIC_NUMBERS(GN_DEFINE_SCATTER, ~)
#pragma GCC diagnostic pop

GN_API gn_prepare gn_prepare_scatter;
#endif

/* The copy spans the same memory as the view, gaps and all. Its length is 0 if there is none. */
#define GN_CLAUSE_scatter(T, rank, name) SCATTER, T, name, rank
#define GN_SCATTER_PARAMETER(context, T, name, rank) GN_IS(, GN_VIEW(T, rank) name)
#define GN_SCATTER_MEMBER(context, T, name, rank) GN_IS(GN_VIEW(T, rank) name; gn_array_reduction gn_copy_of_##name;)
#define GN_SCATTER_STORE(context, T, name, rank) \
  GN_IS(name, {NULL, 0, 1, GN_SELECT((T *)0, GN_ATOMIC_NUMBERS, GN_JOIN_FOR, add_block), 0}, )
#define GN_SCATTER_RECEIVE(context, T, name, rank) GN_IS(, GN_UNUSED const GN_VIEW(T, rank) name)
#define GN_SCATTER_PASS(context, T, name, rank)                                                          \
  GN_IS(, (GN_VIEW(T, rank)){GN_SCATTER_DATA(T, gn_arguments.name.data, gn_arguments.gn_copy_of_##name), \
                             {GN_ELEMENTS(gn_arguments.name.extent, rank)},                              \
                             {GN_ELEMENTS(gn_arguments.name.stride, rank)}})
#define GN_SCATTER_DESCRIBE(kernel, T, name, dimensions)                        \
  GN_IS(GN_DESCRIPTION(kernel, T, name, gn_prepare_scatter, .rank = dimensions, \
                       .inner_offset = offsetof(kernel##_gn_arguments, gn_copy_of_##name)))
#define GN_SCATTER_PIN GN_VIEW_PIN
#define GN_SCATTER_HAS_LAYOUT GN_VIEW_HAS_LAYOUT

#ifdef GN_DEVICE
/* A kernel's copies are all in shared memory, or it has none. */
extern const int gn_jit_has_copies;
#define GN_COPY_IN_BLOCK(T, copy) ((T *)(gn_target_shared_memory() + copy.row_offset))
#define GN_SCATTER_DATA(T, data, copy) gn_jit_has_copies ? GN_COPY_IN_BLOCK(T, copy) + (data - (T *)copy.result) : data

#define GN_EACH_COPIED(copy) \
  for (gn_index gn_k = gn_target_thread(); gn_jit_has_copies && gn_k < copy.length; gn_k += gn_jit_block_threads)
#define GN_SCATTER_OPEN_BLOCK(context, T, name, rank)                                                                 \
  GN_IS(GN_EACH_COPIED(gn_arguments.gn_copy_of_##name) GN_COPY_IN_BLOCK(T, gn_arguments.gn_copy_of_##name)[gn_k] = 0; \
        if (gn_jit_has_copies) gn_group_sync(gn_whole_block());)
#define GN_SCATTER_CLOSE_BLOCK(context, T, name, rank)                                                           \
  GN_IS(if (gn_jit_has_copies) gn_group_sync(gn_whole_block()); GN_EACH_COPIED(gn_arguments.gn_copy_of_##name) { \
    const T gn_sum = GN_COPY_IN_BLOCK(T, gn_arguments.gn_copy_of_##name)[gn_k];                                  \
    if (gn_sum != 0) gn_scatter_add((T *)gn_arguments.gn_copy_of_##name.result + gn_k, gn_sum);                  \
  })
#else
#define GN_SCATTER_DATA(T, data, copy) \
  copy.length ? (T *)(void *)(gn_copies + copy.row_offset) + (data - (T *)copy.result) : data
#endif

#endif
