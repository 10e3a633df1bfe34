/* Critical sections, for values too wide for one atomic instruction. An address picks one of a table of locks. Nobody
 * waits while holding one, which is why neither the lanes of a warp nor the fibers of a thread can deadlock. */
#ifndef GRANUM_LOCKS_H
#define GRANUM_LOCKS_H

#include <granum/team.h>

typedef void gn_critical_section(void *context);

/* The low bits of a lock count those who share it. */
#define GN_LOCK_IS_HELD 0x80000000U

GN_INLINE unsigned gn_lock_number(uintptr_t address) {
  return (unsigned)(address * 0x9e3779b97f4a7c15U >> 40) % GN_LOCK_COUNT;
}

#ifndef GN_DEVICE

GN_INLINE void gn_sync_lanes_of(GN_UNUSED int lanes) {}
GN_INLINE int gn_lane_among(GN_UNUSED int lanes) { return 0; }

GN_INLINE void gn_run_exclusively(const void *address, GN_UNUSED int lanes, gn_critical_section *section,
                                  void *context) {
  unsigned *const lock = &gn_host_locks[(size_t)gn_lock_number((uintptr_t)address) * GN_LOCK_SPACING];
  gn_target_prepare_write(lock);
  gn_target_prepare_write(address);
  /* The order is in the atomics, since ThreadSanitizer does not see fences. */
  for (int failures = 0; __atomic_exchange_n(lock, GN_LOCK_IS_HELD, __ATOMIC_ACQUIRE);) {
    do gn_target_pause(failures++);
    while (gn_target_load(lock, sizeof *lock) != 0);
  }
  section(context);
  __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

#else

GN_INLINE bool gn_try_lock(unsigned *lock) {
  if (gn_target_swap_if(lock, sizeof *lock, 0, GN_LOCK_IS_HELD) != 0) return false;
  gn_target_fence();
  return true;
}

/* `lanes` is 1, or the vector length when a thread's lanes act together. */
GN_INLINE void gn_sync_lanes_of(int lanes) { gn_group_sync((gn_group){lanes, 1}); }
GN_INLINE int gn_lane_among(int lanes) { return gn_warp_lane() & (lanes - 1); }

/* Every block has the same addresses in shared memory, and should not have the same locks. */
GN_INLINE unsigned gn_lock_number_on_gpu(const void *address) {
  const bool is_shared = (uintptr_t)address - (uintptr_t)gn_target_shared_memory() < 1 << 18;
  return gn_lock_number((uintptr_t)address + (is_shared ? (uintptr_t)gn_target_block() << 18 : 0));
}

GN_INLINE unsigned *gn_lock_at(unsigned number) {
  return (unsigned *)gn_target_slots()[GN_LOCKS_SLOT] + (size_t)number * GN_LOCK_SPACING;
}

/* The lanes among `present` that want the same lock as this one. */
GN_INLINE gn_lane_mask gn_lock_peers(gn_lane_mask present, unsigned number) {
  gn_lane_mask peers = present;
  for (unsigned bit = 1; bit < GN_LOCK_COUNT; bit *= 2) {
    const gn_lane_mask have_bit = gn_target_ballot(present, number & bit);
    peers &= number & bit ? have_bit : ~have_bit;
  }
  return peers;
}

/* Lanes that want the same lock take it once and go through in turn. They all leave the loop together, so a GPU whose
 * lanes run in step cannot park the holder while the others spin. */
GN_INLINE void gn_run_exclusively(const void *address, int lanes, gn_critical_section *section, void *context) {
  const unsigned number = gn_lock_number_on_gpu(address);
  unsigned *const lock = gn_lock_at(number);
  const gn_lane_mask present = lanes > 1 ? gn_segment_of((gn_group){lanes, 1}).mask : gn_target_active_lanes();
  const gn_lane_mask peers = lanes > 1 ? present : gn_lock_peers(present, number);
  const int leader = gn_trailing_zeros(peers);
  const int turn = lanes > 1 ? 0 : gn_target_count_ones(peers & (((gn_lane_mask)1 << gn_warp_lane()) - 1));
  bool is_done = false;
  for (int failures = 0; gn_target_ballot(present, !is_done);) {
    const bool tries =
        !is_done && gn_warp_lane() == leader && (failures == 0 || gn_target_load(lock, sizeof *lock) == 0);
    const bool holds = tries && gn_try_lock(lock);
    const gn_lane_mask holders = gn_target_ballot(present, holds);
    const bool is_admitted = holders >> leader & 1;
    gn_target_sync_lanes(present);
    for (int now = 0; gn_target_ballot(present, is_admitted && turn >= now); now++) {
      if (is_admitted && turn == now) section(context);
      gn_target_sync_lanes(present);
    }
    if (holds) {
      gn_target_fence();
      gn_target_add(lock, sizeof *lock, GN_LOCK_IS_HELD);
    }
    is_done |= is_admitted;
    gn_target_pause(holders ? 0 : failures);
    failures++;
  }
}

/* For sections that commute with each other, such as atomic additions: they overlap, but never with an exclusive one.
 */
GN_INLINE void gn_run_shared(const void *address, int lanes, gn_critical_section *section, void *context) {
  unsigned *const lock = gn_lock_at(gn_lock_number_on_gpu(address));
  const gn_segment together = gn_segment_of((gn_group){lanes, 1});
  const gn_lane_mask present = lanes > 1 ? together.mask : gn_target_active_lanes();
  bool is_done = false;
  for (int failures = 0; gn_target_ballot(present, !is_done); failures++) {
    const bool tries =
        !is_done && together.rank == 0 && (failures == 0 || !(gn_target_load(lock, sizeof *lock) & GN_LOCK_IS_HELD));
    bool is_admitted = tries && !(gn_target_add(lock, sizeof *lock, 1) & GN_LOCK_IS_HELD);
    if (is_admitted) gn_target_fence();
    gn_group_broadcast((gn_group){lanes, 1}, &is_admitted, sizeof is_admitted);
    gn_sync_lanes_of(lanes);
    if (is_admitted) section(context);
    gn_sync_lanes_of(lanes);
    if (is_admitted && tries) gn_target_fence();
    if (tries) gn_target_add(lock, sizeof *lock, ~0U);
    is_done |= is_admitted;
    if (!is_done) gn_target_pause(failures);
  }
}

#endif

#endif
