/* A kernel as granum-cc and then the GPU compiler see it: an entry point around the body. The body stays a function,
 * so that a thread that returns from it still takes part in the reductions. */
#ifndef GRANUM_GPU_KERNEL_H
#define GRANUM_GPU_KERNEL_H

#include <granum/gpu/scan.h>

extern const int gn_jit_fills_slots;

/* Every thread would write the same, so it looks first. Launches on two streams may overwrite each other's, and then a
 * fault is reported on the wrong one of them. */
GN_INLINE void gn_fill_slots(const gn_grid *grid) {
  void **const slots = gn_target_slots();
  if (slots[GN_FAULT_SLOT] != &grid->mailbox->fault) slots[GN_FAULT_SLOT] = &grid->mailbox->fault;
  if (slots[GN_KERNEL_SLOT] != grid->kernel) slots[GN_KERNEL_SLOT] = (char *)grid->kernel;
  if (slots[GN_LOCKS_SLOT] != grid->locks) slots[GN_LOCKS_SLOT] = grid->locks;
}

#define GN_BODY GN_INLINE void

#define GN_BACKEND_KERNEL(name, policy, pattern, indices, ...) GN_##pattern##_ENTRY(name, indices, __VA_ARGS__)

#define GN_ENTRY_HEAD(name, grid_type, ...)                                               \
  GN_INLINE GN_MARK(gn_entry) GN_CLAUSES(ATTRIBUTE, ~, __VA_ARGS__) void name##_gn_entry( \
      const grid_type *gn_launch, const name##_gn_arguments *gn_passed)

#define GN_START_TOTALS(name, ...) \
  name##_gn_start(&gn_totals);     \
  GN_CLAUSES(START_ROW, ~, __VA_ARGS__)

#define GN_ENTRY_LOCALS(name, ...)                     \
  const name##_gn_arguments gn_arguments = *gn_passed; \
  const gn_grid *const gn_common = &gn_launch->common; \
  char *const gn_row = gn_row_of_thread(gn_common);    \
  if (gn_jit_fills_slots) gn_fill_slots(gn_common);    \
  GN_CLAUSES(OPEN_BLOCK, ~, __VA_ARGS__)               \
  name##_gn_totals gn_totals;                          \
  GN_START_TOTALS(name, __VA_ARGS__)

#define GN_TOTALS_BYTES(name) offsetof(name##_gn_totals, gn_end)

#define GN_FINISH_TOTALS(name, ...)                                                                         \
  GN_CLAUSES(CLOSE_BLOCK, ~, __VA_ARGS__)                                                                   \
  if (!GN_TOTALS_BYTES(name) && !gn_jit_has_rows) return;                                                   \
  GN_CLAUSES(SHARE_ROW, ~, __VA_ARGS__)                                                                     \
  if (!gn_join_grid(gn_common, &gn_totals, GN_TOTALS_BYTES(name), name##_gn_start, name##_gn_join)) return; \
  GN_CLAUSES(DELIVER, ~, __VA_ARGS__)                                                                       \
  gn_post_results(gn_common);

#define GN_MARCH_COORDINATE(context, d, index) GN_COMMA_BEFORE(d) gn_march_coordinate(&gn_current, d, gn_step)
#define GN_MARCH_STEP(name, indices, ...)                                                                \
  (gn_target_begin_iteration(GN_COUNT indices, GN_ENUMERATE(GN_MARCH_COORDINATE, ~, GN_UNWRAP indices)), \
   name##_gn_body(GN_ENUMERATE(GN_MARCH_COORDINATE, ~, GN_UNWRAP indices)                                \
                      GN_CLAUSES(PASS, GN_IN_TOTALS, __VA_ARGS__)),                                      \
   gn_target_end_work())

/* Only light bodies take more than one step, so the unrolling cannot blow up the compile time. */
#define GN_INDEX_ENTRY(name, indices, ...)                                                                      \
  GN_ENTRY_HEAD(name, gn_index_grid, __VA_ARGS__) {                                                             \
    GN_ENTRY_LOCALS(name, __VA_ARGS__)                                                                          \
    GN_PRAGMA(GCC unroll 1)                                                                                     \
    for (gn_index gn_tile = gn_target_block(); gn_tile < gn_launch->tiles; gn_tile += gn_target_blocks()) {     \
      const gn_march gn_current = gn_begin_march(gn_launch, gn_tile);                                           \
      if (gn_current.steps == gn_jit_steps) {                                                                   \
        GN_PRAGMA(GCC unroll 32)                                                                                \
        for (int gn_step = 0; gn_step < gn_jit_steps; gn_step++) GN_MARCH_STEP(name, indices, __VA_ARGS__);     \
      } else if (gn_jit_steps > 1) {                                                                            \
        GN_PRAGMA(GCC unroll 1)                                                                                 \
        for (int gn_step = 0; gn_step < gn_current.steps; gn_step++) GN_MARCH_STEP(name, indices, __VA_ARGS__); \
      }                                                                                                         \
    }                                                                                                           \
    GN_FINISH_TOTALS(name, __VA_ARGS__)                                                                         \
  }

#define GN_IN_POINTED_TOTALS(T, name) gn_pointed->name

/* The host waits for the whole kernel, so nothing is posted: earlier tiles may still be writing when the total is
 * known. */
#define GN_SCAN_ENTRY(name, indices, ...)                                                                             \
  GN_INLINE void name##_gn_visit(const void *gn_passed, gn_index gn_at, bool gn_is_final, void *gn_value) {           \
    const name##_gn_arguments gn_arguments = *(const name##_gn_arguments *)gn_passed;                                 \
    name##_gn_totals *const gn_pointed = gn_value;                                                                    \
    char *const gn_row = NULL;                                                                                        \
    gn_target_begin_iteration(1, gn_at);                                                                              \
    name##_gn_body(gn_at, gn_is_final GN_CLAUSES(PASS, GN_IN_POINTED_TOTALS, __VA_ARGS__));                           \
    gn_target_end_work();                                                                                             \
  }                                                                                                                   \
  GN_ENTRY_HEAD(name, gn_index_grid, __VA_ARGS__) {                                                                   \
    GN_ENTRY_LOCALS(name, __VA_ARGS__)                                                                                \
    const gn_scanner gn_steps = {gn_passed, GN_TOTALS_BYTES(name), name##_gn_start, name##_gn_join, name##_gn_visit}; \
    if (!gn_scan_grid(gn_launch, gn_steps, &gn_totals)) return;                                                       \
    GN_CLAUSES(DELIVER, ~, __VA_ARGS__)                                                                               \
  }

/* With a block for all its work, the entry has no loop, and so nothing to hoist out of one into registers. */
extern const int gn_jit_takes_scratch, gn_jit_has_block_for_all;

#define GN_TEAM_ENTRY(name, indices, ...)                                                                 \
  GN_ENTRY_HEAD(name, gn_team_grid, __VA_ARGS__) {                                                        \
    GN_ENTRY_LOCALS(name, __VA_ARGS__)                                                                    \
    const gn_index gn_teams_at_once = (gn_index)gn_target_blocks() * gn_teams_per_block();                \
    GN_PRAGMA(GCC unroll 1)                                                                               \
    for (gn_index gn_rank = (gn_index)gn_target_block() * gn_teams_per_block() + gn_team_in_block();      \
         gn_rank < gn_launch->league_size; gn_rank += gn_teams_at_once) {                                 \
      gn_member gn_self;                                                                                  \
      const gn_team gn_current = gn_begin_team(gn_launch, gn_rank, &gn_self);                             \
      name##_gn_body(gn_current GN_CLAUSES(PASS, GN_IN_TOTALS, __VA_ARGS__));                             \
      gn_target_end_work();                                                                               \
      if (gn_jit_has_block_for_all) break;                                                                \
      if (gn_jit_takes_scratch) gn_wait_for_team(gn_current); /* the next team reuses it */               \
    }                                                                                                     \
    if (gn_participant(GN_LANES) != 0) { /* a thread contributes once, however many lanes ran the body */ \
      GN_START_TOTALS(name, __VA_ARGS__)                                                                  \
    }                                                                                                     \
    GN_FINISH_TOTALS(name, __VA_ARGS__)                                                                   \
  }

#endif
