/* A kernel as the host compiler sees it: the loops around the body, a copy of them for each instruction set, and the
 * launcher. No loop here claims that its iterations are independent, because compilers miscompile valid bodies then. */
#ifndef GRANUM_CPU_KERNEL_H
#define GRANUM_CPU_KERNEL_H

#include <granum/cpu/extremes.h>
#include <granum/cpu/launch.h>

/* Flattening gives a body's helpers the worker's instruction set and constants too. Below -O3, gcc does not unroll a
 * body's short loops in time to vectorise the loop around it. */
#ifdef __clang__
#define GN_BODY GN_INLINE __attribute__((flatten)) void
#define GN_WORKER(options) static __attribute__((flatten, noinline, unused))
#elif defined __OPTIMIZE__ && !defined __OPTIMIZE_SIZE__
#define GN_BODY GN_INLINE void
#define GN_WORKER(options) \
  static __attribute__((flatten, noinline, unused, optimize("O3", "prefetch-loop-arrays" GN_UNWRAP options)))
#else
#define GN_BODY static inline void
#define GN_WORKER(options) static GN_UNUSED
#endif

#define GN_BACKEND_KERNEL(name, policy, pattern, indices, ...)                                        \
  enum { name##_gn_has_layout = GN_COUNT indices > 1 GN_CLAUSES(HAS_LAYOUT, ~, __VA_ARGS__) };        \
  GN_INLINE void name##_gn_run(const gn_part *gn_work, GN_UNUSED gn_strides gn_known,                 \
                               GN_UNUSED char *restrict gn_row) {                                     \
    if (!gn_is_in_kernel()) __builtin_unreachable();                                                  \
    GN_UNUSED name##_gn_arguments gn_arguments = *(const name##_gn_arguments *)gn_work->arguments;    \
    GN_UNUSED char *const gn_copies = gn_work->copies;                                                \
    GN_CLAUSES(PIN, gn_known, __VA_ARGS__)                                                            \
    GN_##pattern##_LOOPS(name, indices, __VA_ARGS__)                                                  \
  }                                                                                                   \
  GN_WORKERS(name, (GN_CLAUSES(GCC_OPTION, ~, __VA_ARGS__)))                                          \
  static const gn_device_source name##_gn_source; /* granum-cc gives it a value */                    \
  GN_LAUNCHER(name, policy, __VA_ARGS__) {                                                            \
    static const gn_clause gn_clauses[] = {GN_CLAUSES(DESCRIBE, name, __VA_ARGS__){.prepare = NULL}}; \
    static gn_kernel_memory gn_memory;                                                                \
    static const gn_kernel gn_description = {#name,                                                   \
                                             __FILE__,                                                \
                                             GN_COUNT indices,                                        \
                                             gn_clauses,                                              \
                                             sizeof(name##_gn_arguments),                             \
                                             offsetof(name##_gn_totals, gn_end),                      \
                                             name##_gn_start,                                         \
                                             name##_gn_join,                                          \
                                             GN_WORKER_TABLE(name),                                   \
                                             &name##_gn_source,                                       \
                                             &gn_memory};                                             \
    name##_gn_arguments gn_arguments = {GN_CLAUSES(STORE, ~, __VA_ARGS__) 0};                         \
    return GN_LAUNCH_##pattern(policy)(&gn_description, &gn_policy, &gn_arguments);                   \
  }

#define GN_LAUNCH_INDEX(policy) gn_launch_##policy
#define GN_LAUNCH_SCAN(policy) gn_launch_scan
#define GN_LAUNCH_TEAM(policy) gn_launch_team

/* Every copy costs compile time, so the rarer cases share the next best one. */
#define GN_WORKER_FOR(name, options, suffix, attribute, otherwise)               \
  GN_WORKER(options) attribute void name##_gn_##suffix(const gn_part *gn_work) { \
    if (gn_work->strides == GN_LAST_STRIDE_IS_ONE)                               \
      name##_gn_run(gn_work, GN_LAST_STRIDE_IS_ONE, gn_work->row);               \
    else if (name##_gn_has_layout && gn_work->strides == GN_FIRST_STRIDE_IS_ONE) \
      name##_gn_run(gn_work, GN_FIRST_STRIDE_IS_ONE, gn_work->row);              \
    else                                                                         \
      otherwise;                                                                 \
  }
#define GN_PLAIN_WORKER(name, options)                                 \
  GN_WORKER(options) void name##_gn_baseline(const gn_part *gn_work) { \
    name##_gn_run(gn_work, GN_ANY_STRIDES, gn_work->row);              \
  }

#if !defined __OPTIMIZE__ || defined __OPTIMIZE_SIZE__
#define GN_WORKERS(name, options) GN_PLAIN_WORKER(name, options)
#define GN_WORKER_TABLE(name) \
  { name##_gn_baseline, name##_gn_baseline, name##_gn_baseline }
#elif defined __x86_64__ && !defined __AVX512F__
#define GN_AVX2_TARGET __attribute__((target("avx2,fma,bmi2")))
#define GN_AVX512_TARGET __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma,bmi2")))
#define GN_WORKERS(name, options)                                                                          \
  GN_PLAIN_WORKER(name, options)                                                                           \
  GN_WORKER_FOR(name, options, avx2, GN_AVX2_TARGET, name##_gn_run(gn_work, GN_ANY_STRIDES, gn_work->row)) \
  GN_WORKER_FOR(name, options, avx512, GN_AVX512_TARGET, name##_gn_avx2(gn_work))
#define GN_WORKER_TABLE(name) \
  { name##_gn_baseline, name##_gn_avx2, name##_gn_avx512 }
#else
#define GN_WORKERS(name, options) \
  GN_WORKER_FOR(name, options, baseline, , name##_gn_run(gn_work, GN_ANY_STRIDES, gn_work->row))
#define GN_WORKER_TABLE(name) \
  { name##_gn_baseline, name##_gn_baseline, name##_gn_baseline }
#endif

/* Ranges and boxes run line by line along their fastest index. */
typedef struct gn_line {
  gn_index at[GN_MAX_BOX_RANK], length;
  bool is_left;
} gn_line;

GN_INLINE gn_line gn_first_line(const gn_part *part, int rank, gn_strides known) {
  gn_line line = {.is_left = rank == 1 || (known == GN_ANY_STRIDES ? part->is_left : known == GN_FIRST_STRIDE_IS_ONE)};
  for (int d = 0; d < rank; d++) line.at[d] = part->begin[d];
  const int fastest = line.is_left ? 0 : rank - 1;
  line.length = part->end[fastest] - part->begin[fastest];
  return line;
}

GN_INLINE bool gn_next_line(const gn_part *part, int rank, gn_line *line) {
  for (int speed = 1; speed < rank; speed++) {
    const int d = line->is_left ? speed : rank - 1 - speed;
    if (++line->at[d] < part->end[d]) return true;
    line->at[d] = part->begin[d];
  }
  return false;
}

GN_INLINE gn_index gn_line_coordinate(const gn_line *line, int rank, int d, gn_index along) {
  return line->at[d] + (d == 0 ? line->is_left : d == rank - 1 && !line->is_left) * along;
}

/* Consecutive indices accumulate in separate lanes, so a reduction vectorises without reordering any one sum. What the
 * compiler will not vectorise is quicker in a register: located values, and under gcc, flags. */
enum { GN_ACCUMULATOR_LANES = 32 };
#ifdef __clang__
#define GN_FLAG_LANES GN_ACCUMULATOR_LANES
#else
#define GN_FLAG_LANES 1
#endif
#define GN_ONE_LANE_FOR(unused, T) , gn_located_##T * : 1
#define GN_LANES_OF(T) \
  _Generic((T *)0 GN_LOCATED_TYPES(GN_ONE_LANE_FOR, ~), bool * : GN_FLAG_LANES, default \
           : sizeof(T) <= 2 * sizeof(double) ? GN_ACCUMULATOR_LANES : 1)
#define GN_IN_LANES(T, name) gn_lanes_##name[GN_LANES_OF(T) > 1 ? gn_lane : 0]

GN_INLINE void gn_fold_lanes(void *lanes, size_t bytes, int count, gn_join *join) {
  for (size_t half = (size_t)count / 2; half > 0; half /= 2)
    for (size_t lane = 0; lane < half; lane++)
      join((char *)lanes + lane * bytes, (char *)lanes + (lane + half) * bytes);
}

#define GN_LINE_COORDINATE(rank, d, index) \
  GN_COMMA_BEFORE(d) gn_line_coordinate(&gn_current, rank, d, gn_done + gn_lane)
#define GN_INDEX_LOOPS(name, indices, ...)                                                                    \
  GN_UNUSED name##_gn_totals *const gn_totals = gn_work->totals;                                              \
  GN_CLAUSES(OPEN_LANES, ~, __VA_ARGS__)                                                                      \
  gn_line gn_current = gn_first_line(gn_work, GN_COUNT indices, gn_known);                                    \
  const gn_index gn_run = 0 GN_CLAUSES(HAS_LANES, ~, __VA_ARGS__) ? GN_ACCUMULATOR_LANES : gn_current.length; \
  do {                                                                                                        \
    for (gn_index gn_done = 0; gn_done < gn_current.length; gn_done += gn_run) {                              \
      const gn_index gn_count = gn_index_min(gn_run, gn_current.length - gn_done);                            \
      for (gn_index gn_lane = 0; gn_lane < gn_count; gn_lane++)                                               \
        name##_gn_body(GN_ENUMERATE(GN_LINE_COORDINATE, GN_COUNT indices, GN_UNWRAP indices)                  \
                           GN_CLAUSES(PASS, GN_IN_LANES, __VA_ARGS__));                                       \
    }                                                                                                         \
  } while (gn_next_line(gn_work, GN_COUNT indices, &gn_current));                                             \
  GN_CLAUSES(CLOSE_LANES, ~, __VA_ARGS__)

#define GN_SCAN_LOOPS(name, indices, ...)                                       \
  name##_gn_totals gn_totals = *(name##_gn_totals *)gn_work->totals;            \
  const gn_index gn_end = gn_work->end[0];                                      \
  if (gn_work->is_final)                                                        \
    for (gn_index gn_at = gn_work->begin[0]; gn_at < gn_end; gn_at++)           \
      name##_gn_body(gn_at, true GN_CLAUSES(PASS, GN_IN_TOTALS, __VA_ARGS__));  \
  else                                                                          \
    for (gn_index gn_at = gn_work->begin[0]; gn_at < gn_end; gn_at++)           \
      name##_gn_body(gn_at, false GN_CLAUSES(PASS, GN_IN_TOTALS, __VA_ARGS__)); \
  *(name##_gn_totals *)gn_work->totals = gn_totals;

GN_INLINE void gn_begin_team(const gn_part *part, gn_team team) {
  if (part->waits_between_teams && team.league_rank > part->begin[0]) gn_member_wait(team.member);
  for (int level = 0; level < 2; level++) team.member->scratch[level].taken = team.member->scratch[level].used = 0;
}

#define GN_TEAM_LOOPS(name, indices, ...)                                                    \
  name##_gn_totals gn_totals = *(name##_gn_totals *)gn_work->totals;                         \
  gn_team gn_current = gn_work->team;                                                        \
  gn_current.vector_length = 1;                                                              \
  for (gn_current.league_rank = gn_work->begin[0]; gn_current.league_rank < gn_work->end[0]; \
       gn_current.league_rank++) {                                                           \
    gn_begin_team(gn_work, gn_current);                                                      \
    name##_gn_body(gn_current GN_CLAUSES(PASS, GN_IN_TOTALS, __VA_ARGS__));                  \
  }                                                                                          \
  *(name##_gn_totals *)gn_work->totals = gn_totals;

#endif
