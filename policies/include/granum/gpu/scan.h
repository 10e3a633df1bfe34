/* Scans on a GPU, in one pass over memory. A block sums a tile, publishes the sum, and reads what came before it. Tiles
 * form groups of a warp's size. A tile's prefix is always its group's prefix joined with a fixed tree over the earlier
 * tiles of the group, and groups are always joined one after another, so timing never changes the bits. */
#ifndef GRANUM_GPU_SCAN_H
#define GRANUM_GPU_SCAN_H

#include <granum/gpu/tiles.h>
#include <granum/gpu/totals.h>

typedef void gn_scan_visit(const void *arguments, gn_index index, bool is_final, void *totals);

typedef struct gn_scanner {
  const void *arguments;
  size_t bytes;
  gn_start *start;
  gn_join *join;
  gn_scan_visit *visit;
} gn_scanner;

/* Every word of a record carries the state, so no fence is needed, and a torn read shows. */
enum { GN_RECORD_EMPTY, GN_RECORD_SUM, GN_RECORD_PREFIX };

GN_INLINE unsigned long *gn_record(const gn_index_grid *grid, gn_index index, size_t bytes) {
  return (unsigned long *)(grid->common.workspace + GN_WORKSPACE_HEADER_BYTES + (size_t)index * gn_record_bytes(bytes));
}

GN_INLINE void gn_publish(unsigned long *record, unsigned state, const void *value, size_t bytes) {
  for (size_t w = 0; w < gn_word_count(bytes); w++)
    gn_target_store(&record[w], sizeof *record, (unsigned long)state << 32 | gn_word_of(value, bytes, w));
}

GN_INLINE unsigned gn_peek(unsigned long *record, void *value, size_t bytes) {
  unsigned state = GN_RECORD_EMPTY;
  for (size_t w = 0; w < gn_word_count(bytes); w++) {
    const unsigned long word = gn_target_load(&record[w], sizeof *record);
    gn_set_word(value, bytes, w, (unsigned)word);
    state = w == 0 || word >> 32 == state ? (unsigned)(word >> 32) : GN_RECORD_EMPTY;
  }
  return state;
}

/* The sum of the tiles before this one in its group. */
GN_INLINE void gn_sum_earlier_tiles(const gn_index_grid *grid, gn_scanner scanner, gn_index tile, void *sum) {
  const int earlier = (int)((size_t)tile % gn_jit_warp_size), lane = gn_warp_lane();
  bool is_missing;
  do {
    scanner.start(sum);
    is_missing = lane < earlier && !gn_peek(gn_record(grid, tile - earlier + lane, scanner.bytes), sum, scanner.bytes);
  } while (gn_target_ballot(gn_segment_of(gn_one_warp()).mask, is_missing));
  gn_group_reduce(gn_one_warp(), sum, scanner.bytes, scanner.join);
}

/* The sum of the groups before this one. Lane k reads the group k + 1 back, until one of them has a prefix and all the
 * nearer ones have sums. */
GN_INLINE void gn_sum_earlier_groups(const gn_index_grid *grid, gn_scanner scanner, gn_index group, void *sum) {
  const gn_segment warp = gn_segment_of(gn_one_warp());
  const gn_index read = group - 1 - warp.rank;
  gn_any_value seen, next;
  gn_lane_mask prefixes, nearer;
  unsigned state;
  do {
    scanner.start(&seen);
    state =
        read < 0 ? GN_RECORD_PREFIX : gn_peek(gn_record(grid, grid->tiles + read, scanner.bytes), &seen, scanner.bytes);
    prefixes = gn_target_ballot(warp.mask, state == GN_RECORD_PREFIX);
    nearer = ~prefixes & (prefixes - 1);
  } while (!prefixes || gn_target_ballot(warp.mask, state == GN_RECORD_EMPTY) & nearer);

  int lane = gn_target_count_ones(nearer);
  gn_shuffle(warp, sum, &seen, scanner.bytes, lane);
  while (lane-- > 0) {
    gn_shuffle(warp, &next, &seen, scanner.bytes, lane);
    scanner.join(sum, &next);
  }
}

/* For one warp: given the tile's own sum, finds its prefix. */
GN_INLINE void gn_look_back(const gn_index_grid *grid, gn_scanner scanner, gn_index tile, const void *sum,
                            void *prefix) {
  const size_t bytes = scanner.bytes;
  const gn_index group = (gn_index)((size_t)tile / gn_jit_warp_size);
  const bool speaks = gn_warp_lane() == 0, closes_group = speaks && (size_t)(tile + 1) % gn_jit_warp_size == 0;
  unsigned long *const group_record = gn_record(grid, grid->tiles + group, bytes);
  gn_any_value in_group, group_sum, through_group;

  if (speaks) gn_publish(gn_record(grid, tile, bytes), GN_RECORD_SUM, sum, bytes);
  gn_sum_earlier_tiles(grid, scanner, tile, &in_group);
  gn_target_copy(&group_sum, &in_group, bytes);
  scanner.join(&group_sum, sum);
  if (closes_group) gn_publish(group_record, GN_RECORD_SUM, &group_sum, bytes);

  gn_sum_earlier_groups(grid, scanner, group, prefix);
  gn_target_copy(&through_group, prefix, bytes);
  scanner.join(&through_group, &group_sum);
  if (closes_group) gn_publish(group_record, GN_RECORD_PREFIX, &through_group, bytes);
  scanner.join(prefix, &in_group);
}

/* Turns the values staged by a block into their exclusive prefixes; each thread takes a consecutive run of them. An odd
 * number of steps keeps the runs in different banks. Leaves the sum up to the tile's end in `totals`. */
GN_INLINE void gn_scan_staged(const gn_index_grid *grid, gn_scanner scanner, gn_index tile, char *staged,
                              void *totals) {
  const size_t bytes = scanner.bytes, first = (size_t)gn_target_thread() * gn_jit_steps;
  gn_any_value in_tile, tile_sum, running, value;
  scanner.start(&in_tile);
#pragma GCC unroll 32
  for (int step = 0; step < gn_jit_steps; step++) {
    gn_load_slot(&value, staged, first + (size_t)step, bytes);
    scanner.join(&in_tile, &value);
  }
  scanner.start(&tile_sum);
  gn_group_scan(gn_whole_block(), &in_tile, &tile_sum, bytes, scanner.join);

  scanner.start(totals);
  if (grid->tiles > 1) {
    if (gn_warp_index() == 0) gn_look_back(grid, scanner, tile, &tile_sum, totals);
    gn_group_broadcast(gn_whole_block(), totals, bytes);
  }
  gn_target_copy(&running, totals, bytes);
  scanner.join(&running, &in_tile);
  scanner.join(totals, &tile_sum);
#pragma GCC unroll 32
  for (int step = 0; step < gn_jit_steps; step++) {
    gn_load_slot(&value, staged, first + (size_t)step, bytes);
    gn_store_slot(staged, first + (size_t)step, &running, bytes);
    scanner.join(&running, &value);
  }
}

/* Runs the body for the index in one slot. Warps visit their indices side by side, so that accesses coalesce. */
GN_INLINE void gn_visit_slot(gn_scanner scanner, char *staged, int step, gn_index first, gn_index room, bool is_final) {
  const int slot = (gn_warp_index() * gn_jit_steps + step) * gn_jit_warp_size + gn_warp_lane();
  const gn_index index =
      first + (gn_warp_index() * gn_jit_steps * gn_jit_warp_size + gn_warp_lane()) + (gn_index)step * gn_jit_warp_size;
  gn_any_value value;
  if (is_final)
    gn_load_slot(&value, staged, (size_t)slot, scanner.bytes);
  else
    scanner.start(&value);
  if (room < 0 || slot < room) scanner.visit(scanner.arguments, index, is_final, &value);
  if (!is_final) gn_store_slot(staged, (size_t)slot, &value, scanner.bytes);
}

/* `room` is the number of indices in the tile, or -1 for a full one, whose passes then have no branches, and whose
 * second pass can reuse what the first one loaded. */
GN_INLINE void gn_visit_slots(gn_scanner scanner, char *staged, gn_index first, gn_index room, bool is_final) {
  if (room < 0) {
#pragma GCC unroll 32
    for (int step = 0; step < gn_jit_steps; step++) gn_visit_slot(scanner, staged, step, first, room, is_final);
  } else {
#pragma GCC unroll 4
    for (int step = 0; step < gn_jit_steps; step++) gn_visit_slot(scanner, staged, step, first, room, is_final);
  }
}

GN_INLINE void gn_scan_tile(const gn_index_grid *grid, gn_scanner scanner, gn_index tile, gn_index first, gn_index room,
                            void *totals) {
  char *const staged = gn_target_shared_memory() + GN_EXCHANGE_BYTES;
  gn_visit_slots(scanner, staged, first, room, false);
  gn_group_sync(gn_one_warp());
  gn_scan_staged(grid, scanner, tile, staged, totals);
  gn_group_sync(gn_one_warp());
  gn_visit_slots(scanner, staged, first, room, true);
}

/* True in the block that has the total. Tiles go by ticket, so that all those a block waits for are already running. */
GN_INLINE bool gn_scan_grid(const gn_index_grid *grid, gn_scanner scanner, void *totals) {
  const gn_index tile_items = (gn_index)gn_jit_block_threads * gn_jit_steps;
  unsigned ticket = 0;
  if (grid->tiles > 1) {
    if (gn_target_thread() == 0)
      ticket = gn_target_take_ticket((unsigned *)grid->common.workspace, (unsigned)grid->tiles - 1);
    gn_group_broadcast(gn_whole_block(), &ticket, sizeof ticket);
  }
  const gn_index first = grid->axes[0].begin + ticket * tile_items, room = grid->axes[0].end - first;
  if (room >= tile_items)
    gn_scan_tile(grid, scanner, ticket, first, -1, totals);
  else
    gn_scan_tile(grid, scanner, ticket, first, gn_index_max(room, 0), totals);
  return ticket == grid->tiles - 1;
}

#endif
