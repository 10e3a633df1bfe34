/* Reductions, scans and broadcasts among GPU threads, for values of any type. Sizes, groups and joining functions are
 * constants at every call, so each inlines to a few shuffles. Values are always joined in rank order. */
#ifndef GRANUM_GPU_COLLECTIVES_H
#define GRANUM_GPU_COLLECTIVES_H

#include <granum/gpu/grid.h>

/* Room for any reduced value. Compilers keep only the part that is used, and that in registers. */
typedef struct gn_any_value {
  _Alignas(16) unsigned char bytes[GN_MAX_REDUCED_BYTES];
} gn_any_value;

/* `size` consecutive threads: the whole block, or a power of two within a warp. One in every `step` has a value of its
 * own, and the threads after it hold copies. */
typedef struct gn_group {
  int size, step;
} gn_group;

GN_INLINE gn_group gn_whole_block(void) { return (gn_group){gn_jit_block_threads, 1}; }
GN_INLINE gn_group gn_one_warp(void) { return (gn_group){gn_jit_warp_size, 1}; }
GN_INLINE int gn_warp_index(void) { return (int)((unsigned)gn_target_thread() / gn_jit_warp_size); }
GN_INLINE int gn_warp_lane(void) { return (int)((unsigned)gn_target_thread() % gn_jit_warp_size); }
GN_INLINE int gn_group_rank(gn_group group) {
  return group.size == gn_jit_block_threads ? gn_target_thread()
                                            : (int)((unsigned)gn_target_thread() % (unsigned)group.size);
}
GN_INLINE int gn_group_warps(gn_group group) { return (group.size + gn_jit_warp_size - 1) / gn_jit_warp_size; }

/* The part of a group that is in this thread's warp. */
typedef struct gn_segment {
  int first_lane, lanes, rank;
  gn_lane_mask mask;
} gn_segment;

GN_INLINE gn_segment gn_segment_of(gn_group group) {
  gn_segment segment = {0, gn_jit_warp_size, gn_warp_lane(), 0};
  if (group.size < gn_jit_warp_size) {
    segment.rank = gn_group_rank(group);
    segment.first_lane = gn_warp_lane() - segment.rank;
    segment.lanes = group.size;
  } else if (group.size % gn_jit_warp_size != 0 && gn_warp_index() == group.size / gn_jit_warp_size) {
    segment.lanes = group.size % gn_jit_warp_size;
  }
  segment.mask = ~(gn_lane_mask)0 >> (64 - segment.lanes) << segment.first_lane;
  return segment;
}

GN_INLINE void gn_group_sync(gn_group group) {
  if (group.size > gn_jit_warp_size)
    gn_target_sync_block();
  else if (group.size > 1)
    gn_target_sync_lanes(gn_segment_of(group).mask);
}

GN_INLINE unsigned gn_word_of(const void *value, size_t bytes, size_t index) {
  unsigned word = 0;
  gn_target_copy(&word, (const char *)value + 4 * index, bytes - 4 * index < 4 ? bytes % 4 : 4);
  return word;
}

GN_INLINE void gn_set_word(void *value, size_t bytes, size_t index, unsigned word) {
  gn_target_copy((char *)value + 4 * index, &word, bytes - 4 * index < 4 ? bytes % 4 : 4);
}

/* Slots are in shared or global memory, where a plain copy of unknown alignment would go byte by byte. */
GN_INLINE void gn_store_slot(void *slots, size_t index, const void *value, size_t bytes) {
  if (bytes == 8) {
    unsigned long both;
    gn_target_copy(&both, value, 8);
    ((unsigned long *)slots)[index] = both;
    return;
  }
  for (size_t w = 0; w < gn_word_count(bytes); w++)
    ((unsigned *)slots)[index * gn_word_count(bytes) + w] = gn_word_of(value, bytes, w);
}

GN_INLINE void gn_load_slot(void *value, const void *slots, size_t index, size_t bytes) {
  if (bytes == 8) {
    const unsigned long both = ((const unsigned long *)slots)[index];
    gn_target_copy(value, &both, 8);
    return;
  }
  for (size_t w = 0; w < gn_word_count(bytes); w++)
    gn_set_word(value, bytes, w, ((const unsigned *)slots)[index * gn_word_count(bytes) + w]);
}

GN_INLINE void gn_shuffle(gn_segment segment, void *to, const void *from, size_t bytes, int source_rank) {
  for (size_t w = 0; w < gn_word_count(bytes); w++)
    gn_set_word(to, bytes, w,
                gn_target_shuffle(segment.mask, gn_word_of(from, bytes, w), segment.first_lane + source_rank));
}

/* Leaves the segment's total in its first lane. */
GN_INLINE void gn_segment_reduce(gn_group group, void *value, size_t bytes, gn_join *join) {
  const gn_segment segment = gn_segment_of(group);
  const bool is_ragged =
      group.size < gn_jit_warp_size ? (group.size & (group.size - 1)) != 0 : group.size % gn_jit_warp_size != 0;
  gn_any_value other;
#pragma GCC unroll 6
  for (int distance = group.step; distance < group.size && distance < gn_jit_warp_size; distance *= 2) {
    const bool has_partner = !is_ragged || (segment.rank ^ distance) < segment.lanes;
    gn_shuffle(segment, &other, value, bytes, has_partner ? segment.rank ^ distance : segment.rank);
    if (has_partner) join(value, &other);
  }
}

/* Leaves in each lane the total up to and including its own value. */
GN_INLINE void gn_segment_scan(gn_group group, void *value, size_t bytes, gn_join *join) {
  const gn_segment segment = gn_segment_of(group);
  gn_any_value earlier;
#pragma GCC unroll 6
  for (int distance = group.step; distance < group.size && distance < gn_jit_warp_size; distance *= 2) {
    const bool has_partner = segment.rank >= distance;
    gn_shuffle(segment, &earlier, value, bytes, has_partner ? segment.rank - distance : segment.rank);
    if (has_partner) {
      join(&earlier, value);
      gn_target_copy(value, &earlier, bytes);
    }
  }
}

/* Joins every warp's `value`, as held by the thread that `speaks` for it, onto `total`, or in place of it if
 * `replaces`. `before`, if given, gets `total` as it stood when this thread's warp had its turn. */
GN_INLINE void gn_join_warps(gn_group group, bool speaks, const void *value, void *total, bool replaces, void *before,
                             size_t bytes, gn_join *join) {
  const int warps = gn_group_warps(group), batch = (int)(GN_EXCHANGE_BYTES / gn_slot_bytes(bytes));
  gn_any_value other;
  for (int first = 0; first < warps; first += batch) {
    const int own = gn_warp_index() - first;
    if (speaks && own >= 0 && own < batch) gn_store_slot(gn_target_shared_memory(), (size_t)own, value, bytes);
    gn_target_sync_block();
    for (int slot = 0; slot < batch && first + slot < warps; slot++) {
      if (before && slot == own) gn_target_copy(before, total, bytes);
      gn_load_slot(&other, gn_target_shared_memory(), (size_t)slot, bytes);
      if (replaces && first + slot == 0)
        gn_target_copy(total, &other, bytes);
      else
        join(total, &other);
    }
    gn_target_sync_block();
  }
}

/* Every thread gets the total. */
GN_INLINE void gn_group_reduce(gn_group group, void *value, size_t bytes, gn_join *join) {
  gn_segment_reduce(group, value, bytes, join);
  if (group.size > gn_jit_warp_size) {
    gn_any_value total;
    gn_join_warps(group, gn_warp_lane() == 0, value, &total, true, NULL, bytes, join);
    gn_target_copy(value, &total, bytes);
  } else if (group.size > group.step) {
    gn_shuffle(gn_segment_of(group), value, value, bytes, 0);
  }
}

/* `carry` is the same in every thread. `value` becomes the carry joined with all earlier values, and `carry` takes in
 * the values of the whole group. */
GN_INLINE void gn_group_scan(gn_group group, void *value, void *carry, size_t bytes, gn_join *join) {
  const gn_segment segment = gn_segment_of(group);
  gn_any_value earlier, before;
  gn_segment_scan(group, value, bytes, join);
  const bool has_earlier = segment.rank >= group.step;
  gn_shuffle(segment, &earlier, value, bytes, has_earlier ? segment.rank - group.step : segment.rank);
  gn_target_copy(&before, carry, bytes);
  if (group.size > gn_jit_warp_size) {
    gn_join_warps(group, segment.rank == segment.lanes - 1, value, carry, false, &before, bytes, join);
  } else {
    gn_shuffle(segment, value, value, bytes, segment.lanes - 1);
    join(carry, value);
  }
  if (has_earlier) join(&before, &earlier);
  gn_target_copy(value, &before, bytes);
}

/* Every thread gets the first one's value. */
GN_INLINE void gn_group_broadcast(gn_group group, void *value, size_t bytes) {
  if (group.size <= gn_jit_warp_size) {
    if (group.size > 1) gn_shuffle(gn_segment_of(group), value, value, bytes, 0);
    return;
  }
  for (size_t done = 0; done < bytes; done += GN_EXCHANGE_BYTES) {
    const size_t piece = bytes - done < GN_EXCHANGE_BYTES ? bytes - done : GN_EXCHANGE_BYTES;
    if (gn_target_thread() == 0) gn_store_slot(gn_target_shared_memory(), 0, (char *)value + done, piece);
    gn_target_sync_block();
    gn_load_slot((char *)value + done, gn_target_shared_memory(), 0, piece);
    gn_target_sync_block();
  }
}

#endif
