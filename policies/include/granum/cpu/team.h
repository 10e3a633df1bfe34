/* A team on the CPU: each member is a thread or a fiber, and has one lane, whose loops the compiler vectorises. */
#ifndef GRANUM_CPU_TEAM_H
#define GRANUM_CPU_TEAM_H

typedef struct gn_member {
  gn_scratch scratch[2]; /* the team's, then the thread's */
} gn_member;

/* The collectives of teams with more than one member. */
GN_API void gn_member_wait(gn_member *member);
GN_API void gn_member_reduce(gn_member *member, void *value, size_t bytes, gn_join *join);
GN_API void gn_member_scan(gn_member *member, void *value, void *carry, size_t bytes, gn_join *join);
GN_API void gn_member_broadcast(gn_member *member, void *value, size_t bytes);
GN_API _Noreturn void gn_member_overdraws(gn_member *member, bool per_thread);

GN_INLINE bool gn_is_alone(gn_team team, gn_scope scope) { return scope == GN_LANES || team.team_size == 1; }
GN_INLINE bool gn_is_leader(gn_team team, gn_scope scope) { return scope == GN_LANES || team.team_rank == 0; }
GN_INLINE int gn_lane_rank(GN_UNUSED gn_team team) { return 0; }
GN_INLINE void gn_sync_lanes(GN_UNUSED gn_team team, GN_UNUSED gn_scope scope) {}

GN_INLINE void gn_wait_for_team(gn_team team) {
  if (team.team_size > 1) gn_member_wait(team.member);
}

/* Share number `part` of [begin, end), cut into `parts` runs that differ by at most one. */
GN_INLINE gn_share gn_even_share(gn_index begin, gn_index end, gn_index part, gn_index parts) {
  const gn_index count = end > begin ? end - begin : 0, each = count / parts, longer = count % parts;
  const gn_index first = begin + part * each + gn_index_min(part, longer);
  return (gn_share){first, first + each + (part < longer), true};
}

GN_INLINE gn_share gn_open_share(gn_team team, gn_scope scope, gn_index begin, gn_index end) {
  return gn_is_alone(team, scope) ? (gn_share){begin, end, true}
                                  : gn_even_share(begin, end, team.team_rank, team.team_size);
}

GN_INLINE gn_share gn_open_scan_round(gn_team team, gn_scope scope, gn_index *next, gn_index end) {
  const gn_share share = gn_open_share(team, scope, *next, end);
  *next = end;
  return share;
}

GN_INLINE void gn_reduce_across(gn_team team, gn_scope scope, void *value, size_t bytes, gn_join *join) {
  if (!gn_is_alone(team, scope)) gn_member_reduce(team.member, value, bytes, join);
}

GN_INLINE void gn_scan_across(gn_team team, GN_UNUSED gn_scope scope, void *value, void *carry, size_t bytes,
                              gn_join *join) {
  gn_member_scan(team.member, value, carry, bytes, join);
}

GN_INLINE void gn_broadcast(gn_team team, gn_scope scope, void *value, size_t bytes) {
  if (!gn_is_alone(team, scope)) gn_member_broadcast(team.member, value, bytes);
}

GN_INLINE void *gn_take_scratch(gn_team team, bool per_thread, size_t bytes, size_t alignment) {
  void *piece = NULL;
  if (!gn_scratch_advance(&team.member->scratch[per_thread], bytes, alignment, &piece))
    gn_member_overdraws(team.member, per_thread);
  return piece;
}

#define GN_COLLECTIVE(call) call
#define GN_LOOP_STEP(scope) 1
#define GN_FREE_PASSES GN_PASSES

#if defined __clang__
/* Under `omp simd` clang shares a body's local arrays between lanes. This hint is safe, and lets sums be reordered. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define GN_SIMD() _Pragma("clang loop vectorize(enable)")
#define GN_SIMD_REDUCING(...) GN_SIMD()
#elif defined GN_OPENMP_SIMD || defined _OPENMP
#define GN_SIMD() _Pragma("omp simd")
/* gcc adds up the lanes one by one after the loop, so more of them than fill one register cost a short loop dearly. */
#define GN_SIMD_REDUCING(...)                                             \
  GN_PRAGMA(omp simd safelen(sizeof(GN_SECOND(__VA_ARGS__)) > 4 ? 8 : 16) \
                GN_EACH_PAIR(GN_SIMD_CLAUSE, ~, __VA_ARGS__) if (1 GN_EACH_PAIR(GN_SIMD_CONDITION, ~, __VA_ARGS__)))
#else
#define GN_SIMD()
#define GN_SIMD_REDUCING(...)
#endif

/* OpenMP knows the built-in operators. Any other makes the loop an ordinary one. */
#define GN_SIMD_CLAUSE(context, op, variable) GN_ANSWER(GN_SECOND(GN_SIMD_##op(variable), ()))
#define GN_SIMD_CONDITION(context, op, variable) &&(GN_COUNT(GN_SIMD_##op(variable)) == 2)
#define GN_SIMD_sum(variable) GN_IS(reduction(+ : variable))
#define GN_SIMD_prod(variable) GN_IS(reduction(* : variable))
#define GN_SIMD_min(variable) GN_IS(reduction(min : variable))
#define GN_SIMD_max(variable) GN_IS(reduction(max : variable))
#define GN_SIMD_land(variable) GN_IS(reduction(&& : variable))
#define GN_SIMD_lor(variable) GN_IS(reduction(|| : variable))
#define GN_SIMD_band(variable) GN_IS(reduction(& : variable))
#define GN_SIMD_bor(variable) GN_IS(reduction(| : variable))

#endif
