/* The primitives of target.h that make sense on the host too, so that code written on them serves both. */
#ifndef GRANUM_HOST_TARGET_H
#define GRANUM_HOST_TARGET_H

GN_API extern unsigned gn_host_locks[GN_LOCK_WORDS];

/* It cannot change while a function runs. So once a kernel's loops have asked, the compiler knows it in the body too.
 */
GN_API __attribute__((const)) bool gn_is_in_kernel(void);

/* Waits longer after each failed attempt, so that whoever has the cache line gets some work done with it. */
GN_API void gn_target_pause(int failures);
GN_API void gn_target_note_contention(const void *address);

#define GN_FOR_EACH_WIDTH(statement) \
  switch (bytes) {                   \
    case 1: {                        \
      typedef uint8_t word;          \
      statement;                     \
    }                                \
    case 2: {                        \
      typedef uint16_t word;         \
      statement;                     \
    }                                \
    case 4: {                        \
      typedef uint32_t word;         \
      statement;                     \
    }                                \
    default: {                       \
      typedef uint64_t word;         \
      statement;                     \
    }                                \
  }

GN_INLINE unsigned long gn_target_load(const void *address, size_t bytes){
    GN_FOR_EACH_WIDTH(return __atomic_load_n((const word *)address, __ATOMIC_RELAXED))}

GN_INLINE void gn_target_store(void *address, size_t bytes, unsigned long bits) {
  GN_FOR_EACH_WIDTH(__atomic_store_n((word *)address, (word)bits, __ATOMIC_RELAXED); return )
}

GN_INLINE unsigned long gn_target_swap_if(void *address, size_t bytes, unsigned long expected, unsigned long desired) {
  GN_FOR_EACH_WIDTH(word seen = (word)expected; __atomic_compare_exchange_n((word *)address, &seen, (word)desired,
                                                                            false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
                    return seen)
}

#define GN_DEFINE_UPDATE(name, built_in)                                                      \
  GN_INLINE unsigned long gn_target_##name(void *address, size_t bytes, unsigned long bits) { \
    GN_FOR_EACH_WIDTH(return built_in((word *)address, (word)bits, __ATOMIC_RELAXED))         \
  }
GN_DEFINE_UPDATE(exchange, __atomic_exchange_n)
GN_DEFINE_UPDATE(add, __atomic_fetch_add)
GN_DEFINE_UPDATE(and, __atomic_fetch_and)
GN_DEFINE_UPDATE(or, __atomic_fetch_or)
GN_DEFINE_UPDATE(xor, __atomic_fetch_xor)

GN_INLINE void gn_target_fetch(void *to, const void *from, size_t bytes) { __builtin_memcpy(to, from, bytes); }
GN_INLINE void gn_target_await_fetches(void) {}

GN_INLINE void gn_target_fence(void) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }

/* Asks for the line in one step, where a read and then a write would take two. */
GN_INLINE void gn_target_prepare_write(const void *address) {
#ifdef __x86_64__
  __asm__("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

/* How many more of this thread's swaps are to be made warily, since recent ones met contention. */
GN_API extern _Thread_local int gn_wary_swaps;

/* Left alone, the processor runs ahead and fetches the lines of later swaps. That is four times quicker without
 * contention, but with it those lines are taken back before their turn. */
GN_INLINE void gn_target_prepare_swap(const void *address) {
#ifdef __x86_64__
  if (__builtin_expect(gn_wary_swaps > 0, 0)) {
    gn_wary_swaps--;
    __builtin_ia32_lfence();
  }
#endif
  gn_target_prepare_write(address);
}

#endif
