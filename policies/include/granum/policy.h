/* Policies: the indices or teams that a launch covers. Zero is the default of every option. */
#ifndef GRANUM_POLICY_H
#define GRANUM_POLICY_H

#include <granum/runtime.h>

enum { GN_AUTO = -1, GN_MAX_TEAM_SIZE = 1024, GN_MAX_BOX_RANK = 6 };

/* Which index is fastest: the first (left, as in Fortran) or the last (right, as in C). */
typedef enum gn_layout { GN_LAYOUT_DEFAULT = 0, GN_LAYOUT_LEFT, GN_LAYOUT_RIGHT } gn_layout;

/* GN_DYNAMIC hands small pieces to whichever thread is free, for uneven work. Results keep the same bits from run to
 * run. */
typedef enum gn_schedule { GN_STATIC = 0, GN_DYNAMIC } gn_schedule;

typedef struct gn_range_policy {
  gn_index begin, end;
  gn_schedule schedule;
  gn_stream stream;
} gn_range_policy;

/* gn_range(begin, end, options...) */
#define gn_range(first, ...) ((gn_range_policy){.begin = (first), .end = __VA_ARGS__})

typedef struct gn_box_policy {
  int begin_rank, end_rank;
  gn_index begin[GN_MAX_BOX_RANK], end[GN_MAX_BOX_RANK];
  gn_index tile[GN_MAX_BOX_RANK]; /* a hint; a dimension left at zero is chosen by the runtime */
  gn_layout order;                /* by default, that of the first view with two or more dimensions */
  gn_schedule schedule;
  gn_stream stream;
} gn_box_policy;

/* gn_box((b0, b1, ...), (e0, e1, ...), options...) */
#define gn_box(...) GN_BOX_POLICY(__VA_ARGS__, )
#define GN_BOX_POLICY(firsts, ends, ...)          \
  ((gn_box_policy){.begin_rank = GN_COUNT firsts, \
                   .end_rank = GN_COUNT ends,     \
                   .begin = {GN_UNWRAP firsts},   \
                   .end = {GN_UNWRAP ends},       \
                   __VA_ARGS__})

typedef struct gn_team_sizes {
  int recommended; /* what .team_size = 0 would give */
  int largest;     /* the most members that all run at once, with this vector length and with scratch in fast memory */
  int vector_length; /* what the launch would use */
} gn_team_sizes;

typedef struct gn_team_policy {
  gn_index league_size;
  int team_size;     /* honoured exactly, up to GN_MAX_TEAM_SIZE */
  int vector_length; /* an upper bound, or GN_AUTO; 1 by default */
  size_t scratch_bytes, thread_scratch_bytes;
  gn_schedule schedule;
  int resident_teams;   /* a hint: spare enough registers for this many teams on each of a GPU's processors */
  gn_team_sizes *query; /* if set, the call fills it in and runs nothing */
  gn_stream stream;
} gn_team_policy;

/* gn_teams(league_size, options...) */
#define gn_teams(...) ((gn_team_policy){.league_size = __VA_ARGS__})

#endif
