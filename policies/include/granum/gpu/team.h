/* A team on a GPU: team_size * vector_length consecutive threads of a block, with a thread's lanes side by side. Teams
 * that fit in a warp may share a block. */
#ifndef GRANUM_GPU_TEAM_H
#define GRANUM_GPU_TEAM_H

#include <granum/gpu/collectives.h>

extern const int gn_jit_team_size, gn_jit_vector_length;
extern const int gn_jit_scan_steps;     /* how many neighbouring indices each takes in a round of a scan */
extern const int gn_jit_global_scratch; /* a bit for each level that did not fit in shared memory */

typedef struct gn_member {
  gn_scratch scratch[2]; /* the team's, then the thread's */
  const gn_team_grid *grid;
} gn_member;

GN_INLINE gn_group gn_group_of(gn_scope scope) {
  const int team_threads = gn_jit_team_size * gn_jit_vector_length;
  return (gn_group){scope == GN_LANES ? gn_jit_vector_length : team_threads,
                    scope == GN_THREADS ? gn_jit_vector_length : 1};
}

GN_INLINE int gn_participants(gn_scope scope) { return gn_group_of(scope).size / gn_group_of(scope).step; }
GN_INLINE int gn_participant(gn_scope scope) {
  return (int)((unsigned)gn_group_rank(gn_group_of(scope)) / (unsigned)gn_group_of(scope).step);
}
GN_INLINE bool gn_is_alone(GN_UNUSED gn_team team, gn_scope scope) { return gn_participants(scope) == 1; }
GN_INLINE bool gn_is_leader(GN_UNUSED gn_team team, gn_scope scope) { return gn_participant(scope) == 0; }
GN_INLINE int gn_lane_rank(GN_UNUSED gn_team team) { return gn_participant(GN_LANES); }
GN_INLINE void gn_wait_for_team(GN_UNUSED gn_team team) { gn_group_sync(gn_group_of(GN_THREADS)); }

GN_INLINE void gn_sync_lanes(GN_UNUSED gn_team team, gn_scope scope) {
  if (scope != GN_THREADS) gn_group_sync(gn_group_of(GN_LANES));
}

GN_INLINE gn_share gn_open_share(gn_team team, gn_scope scope, gn_index begin, gn_index end) {
  gn_sync_lanes(team, scope);
  return (gn_share){begin + gn_participant(scope), end, true};
}

GN_INLINE gn_share gn_open_scan_round(GN_UNUSED gn_team team, gn_scope scope, gn_index *next, gn_index end) {
  const gn_index each = gn_index_min(gn_divide_up(end - *next, gn_participants(scope)), gn_jit_scan_steps),
                 begin = *next + each * gn_participant(scope);
  *next += each * gn_participants(scope);
  return (gn_share){begin, gn_index_min(begin + each, end), true};
}

GN_INLINE void gn_reduce_across(GN_UNUSED gn_team team, gn_scope scope, void *value, size_t bytes, gn_join *join) {
  const gn_group group = gn_group_of(scope);
  gn_group_reduce(group, value, bytes, join);
  /* A team reduction is also a barrier, and shuffles alone do not order memory. */
  if (scope != GN_LANES && group.size <= gn_jit_warp_size) gn_group_sync(group);
}

GN_INLINE void gn_scan_across(GN_UNUSED gn_team team, gn_scope scope, void *value, void *carry, size_t bytes,
                              gn_join *join) {
  gn_group_scan(gn_group_of(scope), value, carry, bytes, join);
}

GN_INLINE void gn_broadcast(GN_UNUSED gn_team team, gn_scope scope, void *value, size_t bytes) {
  const gn_group group = gn_group_of(scope);
  gn_group_broadcast(group, value, bytes);
  if (group.size <= gn_jit_warp_size) gn_group_sync(group);
}

GN_INLINE GN_MARK(gn_takes_scratch) void *gn_take_scratch(gn_team team, bool per_thread, size_t bytes,
                                                          size_t alignment) {
  gn_scratch *scratch = &team.member->scratch[per_thread];
  void *piece;
  if (!gn_scratch_advance(scratch, bytes, alignment, &piece)) {
    gn_fault *fault = &team.member->grid->common.mailbox->fault;
    if (gn_claim_fault(fault, per_thread ? GN_THREAD_SCRATCH_FAULT : GN_TEAM_SCRATCH_FAULT)) {
      fault->kernel = team.member->grid->common.kernel;
      fault->taken = scratch->taken;
      fault->stated = scratch->stated;
    }
    gn_stop_after_fault();
  }
  return gn_target_guard_scratch(piece, bytes);
}

/* The line lets the check backend tell one collective from another. */
#define GN_COLLECTIVE(call) (gn_target_name_collective(__LINE__), call, gn_target_name_collective(0))
#define GN_LOOP_STEP(scope) gn_participants(scope)
#define GN_SIMD()
#define GN_SIMD_REDUCING(...)

/* Passes that reduce nothing go in bursts, so that several loads are in flight: first those that are whole for
 * everyone, and then one with a test for each pass. The compiler's own unrolling would send lanes with different
 * numbers of passes different ways. granum-cc lengthens the bursts of a short body; any other is left with a plain
 * loop. */
GN_INLINE bool gn_has_burst(gn_share share, gn_scope scope, gn_index passes, bool is_last) {
  return is_last ? share.begin < share.end
                 : share.begin - gn_participant(scope) + passes * gn_participants(scope) <= share.end;
}

#define GN_FREE_PASSES(share, scope, i, pragma)                                                                \
  for (GN_MARK(gn_burst) gn_index gn_passes = 1, gn_is_last = gn_passes == 1; gn_is_last < 2; gn_is_last++)    \
    GN_PRAGMA(GCC unroll 1)                                                                                    \
  for (; gn_has_burst(share, scope, gn_passes, gn_is_last); share.begin += gn_passes * gn_participants(scope)) \
    for (GN_MARK_##scope gn_index i = share.begin, gn_pass = 0; gn_pass < gn_passes;                           \
         gn_pass++, i += gn_participants(scope))                                                               \
      if (gn_is_last && i >= share.end) {                                                                      \
      } else

/* The entry point's side. */

GN_INLINE int gn_teams_per_block(void) { return gn_jit_block_threads / gn_group_of(GN_THREADS).size; }
GN_INLINE int gn_team_in_block(void) {
  return gn_teams_per_block() == 1 ? 0 : (int)((unsigned)gn_target_thread() / (unsigned)gn_group_of(GN_THREADS).size);
}

GN_INLINE gn_scratch gn_fresh_scratch(const gn_team_grid *grid, int level, int owner) {
  const gn_scratch_plan plan = grid->scratch[level];
  char *const memory = gn_jit_global_scratch >> level & 1
                           ? grid->global_scratch + (size_t)gn_target_block() * grid->global_scratch_stride
                           : gn_target_shared_memory();
  return (gn_scratch){memory + plan.offset + (size_t)owner * plan.stride, plan.stated, 0, 0};
}

GN_INLINE gn_team gn_begin_team(const gn_team_grid *grid, gn_index league_rank, gn_member *member) {
  member->scratch[0] = gn_fresh_scratch(grid, 0, gn_team_in_block());
  member->scratch[1] = gn_fresh_scratch(grid, 1, (int)((unsigned)gn_target_thread() / gn_jit_vector_length));
  member->grid = grid;
  gn_target_begin_team(league_rank, gn_jit_team_size, gn_jit_vector_length);
  return (gn_team){league_rank,      grid->league_size,    gn_participant(GN_THREADS),
                   gn_jit_team_size, gn_jit_vector_length, member};
}

#endif
