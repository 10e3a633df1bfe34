/* Kernels. Each macro defines `gn_status name(policy, one argument per clause)`, and is followed by the body:
 *
 *   GN_RANGE_KERNEL(name, i, clauses...)
 *   GN_BOX_KERNEL(name, (i, j, k), clauses...)
 *   GN_SCAN_KERNEL(name, i, final, clauses...)
 *   GN_TEAM_KERNEL(name, team, clauses...)
 */
#ifndef GRANUM_KERNEL_H
#define GRANUM_KERNEL_H

#include <granum/clauses.h>
#include <granum/policy.h>
#include <granum/team.h>

#ifdef GN_DEVICE
#include <granum/gpu/kernel.h>
#else
#include <granum/cpu/kernel.h>
#endif

/* Each starts with the launcher's prototype, so that `static` may precede it, and ends with the body's. */
#define GN_RANGE_KERNEL(name, ...) GN_INDEX_KERNEL(name, range, (GN_FIRST(__VA_ARGS__)), __VA_ARGS__)
#define GN_BOX_KERNEL(name, ...) GN_INDEX_KERNEL(name, box, GN_FIRST(__VA_ARGS__), __VA_ARGS__)
#define GN_SCAN_KERNEL(name, index, ...)                                                                              \
  GN_KERNEL(name, range, SCAN, (index), (GN_UNUSED const gn_index index, GN_UNUSED const bool GN_FIRST(__VA_ARGS__)), \
            __VA_ARGS__)
#define GN_TEAM_KERNEL(name, ...) \
  GN_KERNEL(name, team, TEAM, (~), (GN_MARK(gn_own_team) GN_UNUSED const gn_team GN_FIRST(__VA_ARGS__)), __VA_ARGS__)

/* For headers: GN_DECLARE_RANGE_KERNEL(name, clauses...); */
#define GN_DECLARE_RANGE_KERNEL(...) GN_LAUNCHER(GN_FIRST(__VA_ARGS__), range, __VA_ARGS__)
#define GN_DECLARE_BOX_KERNEL(...) GN_LAUNCHER(GN_FIRST(__VA_ARGS__), box, __VA_ARGS__)
#define GN_DECLARE_SCAN_KERNEL(...) GN_LAUNCHER(GN_FIRST(__VA_ARGS__), range, __VA_ARGS__)
#define GN_DECLARE_TEAM_KERNEL(...) GN_LAUNCHER(GN_FIRST(__VA_ARGS__), team, __VA_ARGS__)

#define GN_LAUNCHER(name, policy, ...) \
  gn_status name(gn_##policy##_policy gn_policy GN_CLAUSES(PARAMETER, ~, __VA_ARGS__))

#define GN_INDEX_KERNEL(name, policy, indices, ...) \
  GN_KERNEL(name, policy, INDEX, indices, (GN_ENUMERATE(GN_INDEX_PARAMETER, ~, GN_UNWRAP indices)), __VA_ARGS__)
#define GN_INDEX_PARAMETER(context, position, index) GN_COMMA_BEFORE(position) GN_UNUSED const gn_index index
#define GN_COMMA_BEFORE(position) GN_ANSWER(GN_SECOND(GN_NO_COMMA_BEFORE_##position, (, )))
#define GN_NO_COMMA_BEFORE_0 GN_IS()

/* What a kernel is on every backend. GN_BACKEND_KERNEL adds the loops around the body, and the way in. The member
 * gn_end keeps the structs from being empty, and its offset is their size. */
#define GN_KERNEL(name, policy, pattern, indices, parameters, ...)                   \
  GN_LAUNCHER(name, policy, __VA_ARGS__);                                            \
  typedef struct {                                                                   \
    GN_CLAUSES(MEMBER, ~, __VA_ARGS__) char gn_end;                                  \
  } name##_gn_arguments;                                                             \
  typedef struct {                                                                   \
    GN_CLAUSES(TOTAL, ~, __VA_ARGS__) char gn_end;                                   \
  } name##_gn_totals;                                                                \
  static inline GN_UNUSED void name##_gn_start(void *gn_untyped) {                   \
    GN_UNUSED name##_gn_totals *const gn_into = gn_untyped;                          \
    GN_CLAUSES(START, ~, __VA_ARGS__)                                                \
  }                                                                                  \
  static inline GN_UNUSED void name##_gn_join(void *gn_left, const void *gn_right) { \
    GN_UNUSED name##_gn_totals *const gn_into = gn_left;                             \
    GN_UNUSED const name##_gn_totals *const gn_from = gn_right;                      \
    GN_CLAUSES(JOIN, ~, __VA_ARGS__)                                                 \
  }                                                                                  \
  GN_BODY name##_gn_body(GN_UNWRAP parameters GN_CLAUSES(RECEIVE, ~, __VA_ARGS__));  \
  GN_BACKEND_KERNEL(name, policy, pattern, indices, __VA_ARGS__)                     \
  GN_BODY name##_gn_body(GN_UNWRAP parameters GN_CLAUSES(RECEIVE, ~, __VA_ARGS__))

#define GN_IN_TOTALS(T, name) gn_totals.name

#endif
