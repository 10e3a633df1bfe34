/* Inside a team: split loops, their reductions and scans, once-blocks and scratch. The macros are the same on every
 * backend; the functions under them are in cpu/team.h and gpu/team.h. */
#ifndef GRANUM_TEAM_H
#define GRANUM_TEAM_H

#include <granum/clauses.h>
#include <granum/target.h>

typedef struct gn_team {
  gn_index league_rank, league_size;
  int team_rank, team_size, vector_length;
  struct gn_member *member; /* the runtime's */
} gn_team;

/* Who shares a loop: a team's threads, one thread's lanes, or all the lanes of the team. */
typedef enum gn_scope { GN_THREADS, GN_LANES, GN_THREADS_AND_LANES } gn_scope;

/* One participant's share of a loop. */
typedef struct gn_share {
  gn_index begin, end;
  bool is_open;
} gn_share;

/* The team's scratch or a thread's. Pieces are aligned, so `used` may run ahead of `taken`. */
typedef struct gn_scratch {
  char *base;
  size_t stated, taken, used;
} gn_scratch;

enum { GN_SCRATCH_ALIGNMENT = 128 }; /* the most that a piece's type may ask for */

/* Sets `*piece` to the next `bytes` of scratch. False if that is more than the policy stated. */
GN_INLINE bool gn_scratch_advance(gn_scratch *scratch, size_t bytes, size_t alignment, void **piece) {
  const size_t start = bytes ? gn_align_up(scratch->used, alignment) : scratch->used;
  *piece = scratch->base + start;
  scratch->used = start + bytes;
  scratch->taken += bytes;
  return bytes <= scratch->stated && scratch->taken <= scratch->stated;
}

/* A negative or absurd count must not wrap round to a size that fits. */
GN_INLINE size_t gn_scratch_bytes(gn_index count, size_t element_bytes) {
  const size_t too_many = (size_t)1 << 60;
  return (size_t)count > too_many / element_bytes ? too_many : (size_t)count * element_bytes;
}

#ifdef GN_DEVICE
#include <granum/gpu/team.h>
#else
#include <granum/cpu/team.h>
#endif

/* Waits for the team, and sees its writes. */
#define gn_team_barrier(team) GN_COLLECTIVE(gn_wait_for_team(team))

#define gn_team_scratch(team, T, count) GN_TAKE_SCRATCH(team, false, T, count)
#define gn_thread_scratch(team, T, count) GN_TAKE_SCRATCH(team, true, T, count)
#define GN_TAKE_SCRATCH(team, per_thread, T, count) \
  ((T *)gn_take_scratch(team, per_thread, gn_scratch_bytes((gn_index)(count), sizeof(T)), _Alignof(T)))

/* Starts to copy `*from` into scratch. Where a GPU can, it does that without waiting and without a register, so that
 * many copies are in flight. gn_scratch_await waits for all of this lane's; others then need a barrier to see them. */
#define gn_scratch_fetch(to, from) gn_fetch_pieces(1 ? (to) : (from), from, sizeof *(to), _Alignof(__typeof__(*(to))))

GN_INLINE void gn_fetch_pieces(const void *to, const void *from, size_t bytes, size_t alignment) {
  const size_t piece = alignment < 16 ? alignment : 16;
  for (size_t done = 0; done < bytes; done += piece)
    gn_target_fetch((char *)to + done, (const char *)from + done, piece);
}

GN_INLINE void gn_scratch_await(void) { gn_target_await_fetches(); }

/* (team, i, begin, end) { body } */
#define GN_TEAM_FOR(team, i, begin, end) GN_FOR(GN_NAME(share), team, GN_THREADS, i, begin, end, )
#define GN_VECTOR_FOR(team, i, begin, end) GN_FOR(GN_NAME(share), team, GN_LANES, i, begin, end, GN_SIMD())
#define GN_TEAM_VECTOR_FOR(team, i, begin, end) \
  GN_FOR(GN_NAME(share), team, GN_THREADS_AND_LANES, i, begin, end, GN_SIMD())

/* (team, i, begin, end, op, variable, op, variable, ...) { body } */
#define GN_TEAM_REDUCE(team, i, begin, end, ...) GN_REDUCE_LOOP(team, GN_THREADS, i, begin, end, , __VA_ARGS__)
#define GN_VECTOR_REDUCE(team, i, begin, end, ...) \
  GN_REDUCE_LOOP(team, GN_LANES, i, begin, end, GN_SIMD_REDUCING(__VA_ARGS__), __VA_ARGS__)
#define GN_TEAM_VECTOR_REDUCE(team, i, begin, end, ...) \
  GN_REDUCE_LOOP(team, GN_THREADS_AND_LANES, i, begin, end, GN_SIMD_REDUCING(__VA_ARGS__), __VA_ARGS__)

/* (team, i, begin, end, final, op, variable) { body } */
#define GN_TEAM_SCAN(team, ...) GN_SCAN_LOOP(GN_NAME(scan), team, GN_THREADS, __VA_ARGS__)
#define GN_VECTOR_SCAN(team, ...) GN_SCAN_LOOP(GN_NAME(scan), team, GN_LANES, __VA_ARGS__)

/* (team, variables to broadcast...) { body } */
#define GN_ONCE_PER_TEAM(...) GN_ONCE(GN_NAME(once), GN_FIRST(__VA_ARGS__), GN_THREADS_AND_LANES, __VA_ARGS__)
#define GN_ONCE_PER_THREAD(...) GN_ONCE(GN_NAME(once), GN_FIRST(__VA_ARGS__), GN_LANES, __VA_ARGS__)

/* The macros below are `for` statements that run once, which lets them do something after the user's body. */
#define GN_NAME(role) GN_CAT(gn_##role##_, __LINE__)
#define GN_MARK_GN_THREADS GN_MARK(gn_split_loop)
#define GN_MARK_GN_LANES GN_MARK(gn_vector_loop)
#define GN_MARK_GN_THREADS_AND_LANES GN_MARK(gn_vector_loop)

#define GN_WITH_SHARE(share, team, scope, first, last)                                                  \
  for (gn_share share = gn_open_share(team, scope, (gn_index)(first), (gn_index)(last)); share.is_open; \
       share.is_open = false, GN_COLLECTIVE(gn_sync_lanes(team, scope)))
#define GN_PASSES(share, scope, i, pragma) \
  pragma for (GN_MARK_##scope gn_index i = share.begin; i < share.end; i += GN_LOOP_STEP(scope))

#define GN_FOR(share, team, scope, i, first, last, pragma) \
  GN_WITH_SHARE(share, team, scope, first, last) GN_FREE_PASSES(share, scope, i, pragma)

#define GN_REDUCE_LOOP(team, scope, i, first, last, pragma, ...)                                  \
  for (gn_share GN_NAME(all) = {(gn_index)(first), (gn_index)(last), true}; GN_NAME(all).is_open; \
       GN_NAME(all).is_open = false)                                                              \
    GN_EACH_PAIR(GN_REDUCING, (team, scope), __VA_ARGS__)                                         \
  GN_WITH_SHARE(GN_NAME(share), team, scope, GN_NAME(all).begin, GN_NAME(all).end)                \
  GN_PASSES(GN_NAME(share), scope, i, pragma)

/* The loop starts from the identity; the earlier value is joined in afterwards. Only a copy's address leaves the
 * function, so the variable itself stays in a register. */
#define GN_REDUCING(where, op, variable) GN_REDUCING_(GN_UNWRAP where, op, variable, GN_CAT(GN_NAME(held), variable))
#define GN_REDUCING_(...) GN_REDUCING__(__VA_ARGS__)
#define GN_REDUCING__(team, scope, op, variable, held)                                                         \
  for (__typeof__(variable) held##_before = variable, held##_part,                                             \
                            *held##_open = (variable = GN_IDENTITY(op, __typeof__(variable)), &held##_before); \
       held##_open; held##_open = NULL, held##_part = variable,                                                \
                            GN_COLLECTIVE(gn_reduce_across(team, scope, &held##_part, sizeof held##_part,      \
                                                           GN_JOIN(op, __typeof__(variable)))),                \
                            GN_JOIN(op, __typeof__(variable))(&held##_before, &held##_part), variable = held##_before)

/* A scan goes in rounds. In each, participants run their indices from the identity, exchange what they found, and run
 * them again from their prefix. */
typedef struct gn_scan {
  gn_index next, end;
  gn_share share;
  bool is_final;
} gn_scan;

GN_INLINE bool gn_scan_next_pass(gn_team team, gn_scope scope, gn_scan *scan) {
  if (!scan->is_final) {
    scan->is_final = true;
    return true;
  }
  if (scan->next >= scan->end) return false;
  scan->share = gn_open_scan_round(team, scope, &scan->next, scan->end);
  scan->is_final = gn_is_alone(team, scope);
  return true;
}

/* A scan deals out its indices differently from other loops, and so must see what they wrote, and they what it did. */
GN_INLINE void gn_wait_around_scan(gn_team team, gn_scope scope) {
  if (scope == GN_LANES)
    gn_sync_lanes(team, scope);
  else
    gn_wait_for_team(team);
}

#define GN_SCAN_LOOP(scan, team, scope, i, first, last, final, op, variable)                                           \
  for (__typeof__(variable) GN_NAME(carry) = variable, GN_NAME(part),                                                  \
                            *GN_NAME(open) = (GN_COLLECTIVE(gn_wait_around_scan(team, scope)), &GN_NAME(carry));       \
       GN_NAME(open); GN_NAME(open) = NULL, variable = gn_is_alone(team, scope) ? variable : GN_NAME(carry),           \
                            GN_COLLECTIVE(gn_wait_around_scan(team, scope)))                                           \
    for (gn_scan scan = {(gn_index)(first), (gn_index)(last), {0, 0, false}, true};                                    \
         gn_scan_next_pass(team, scope, &scan) &&                                                                      \
         (variable = gn_is_alone(team, scope) ? variable                                                               \
                     : scan.is_final                                                                                   \
                         ? (GN_NAME(part) = variable,                                                                  \
                           GN_COLLECTIVE(gn_scan_across(team, scope, &GN_NAME(part), &GN_NAME(carry), sizeof variable, \
                                                        GN_JOIN(op, __typeof__(variable)))),                           \
                           GN_NAME(part))                                                                              \
                         : GN_IDENTITY(op, __typeof__(variable)),                                                      \
         true);)                                                                                                       \
      for (GN_UNUSED bool final = scan.is_final, GN_NAME(pass) = true; GN_NAME(pass); GN_NAME(pass) = false)           \
        for (GN_MARK_##scope gn_index i = scan.share.begin; i < scan.share.end; i++)

#define GN_ONCE(once, team, scope, ...)                                                            \
  for (bool once = (GN_COLLECTIVE(gn_sync_lanes(team, scope)), true); once;                        \
       once = false, gn_sync_lanes(team, scope) GN_EACH(GN_BROADCAST, (team, scope), __VA_ARGS__)) \
    for (GN_MARK(gn_once_block) bool GN_NAME(leads) = gn_is_leader(team, scope); GN_NAME(leads); GN_NAME(leads) = false)
#define GN_BROADCAST(where, variable) , GN_COLLECTIVE(gn_broadcast(GN_UNWRAP where, &(variable), sizeof(variable)))

#endif
