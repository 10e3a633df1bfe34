/* What the survey's cases share: their size, their memory and the clock. */
#ifndef TOOLS_SURVEY_SURVEY_H
#define TOOLS_SURVEY_SURVEY_H

#include <granum/policy.h>
#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ARENAS = 3, MOST_SAMPLES = 201 };

typedef enum number_type { IN_FLOAT, IN_DOUBLE, IN_INT, IN_COMPLEX, NUMBER_TYPES } number_type;

/* Cases lay their views over the arenas, each of which has room for `items` elements. */
typedef struct setting {
  gn_index items;
  gn_layout layout; /* GN_LAYOUT_DEFAULT for the cases that have none */
  number_type type;
  bool is_peer;
  gn_index element_bytes;
  void *arenas[ARENAS], *pinned, *pageable;
} setting;

/* The elements that a case cannot help moving. */
typedef struct traffic {
  gn_index read, written;
  bool crosses_bus;
} traffic;

typedef struct trial {
  const setting *of;
  const char *name;
  traffic moved;
  int calls;
  double started, sampling_since, samples[MOST_SAMPLES];
} trial;

trial begin_trial(const setting *of, const char *name, gn_index read, gn_index written, bool crosses_bus);
bool wants_call(trial *timed);

/* Times the statement that follows, with a fence. */
#define TIME(name, read, written) TIME_TRIAL(name, read, written, false)
#define TIME_ON_BUS(name, count) TIME_TRIAL(name, count, count, true)
#define TIME_TRIAL(...) for (trial timed = begin_trial(of, __VA_ARGS__); wants_call(&timed);)

/* The edge of the largest cube of this many dimensions that holds at most `items`. */
static inline gn_index edge_of(gn_index items, int rank) { return (gn_index)pow((double)items, 1.0 / rank); }

/* Rows of the table are matched by name, so both sides take these shapes from here. */
typedef void layout_change(const setting *of, const char *name, int rows, int columns);
static inline void for_each_layout_change(const setting *of, layout_change *change) {
  const int edge = (int)edge_of(of->items, 3);
  change(of, "change layout, square", (int)edge_of(of->items, 2), 1);
  change(of, "change layout, cube", edge, edge);
  change(of, "change layout, n x 3", 3, 1);
  change(of, "change layout, n x 12", 12, 1);
  change(of, "change layout, n x 5 x 5", 5, 5);
  change(of, "change layout, n x 20 x 20", 20, 20);
}

typedef void survey(const setting *of);
survey survey_in_float, survey_in_double, survey_in_int, survey_in_gn_complex_double;
survey fill_arenas_with_float, fill_arenas_with_double, fill_arenas_with_int, fill_arenas_with_gn_complex_double;

/* False if there is no Kokkos whose default execution space is this backend. */
bool start_kokkos(const char *backend);
survey survey_kokkos;
void fence_kokkos(void);
void stop_kokkos(void);

#ifdef __cplusplus
}
#endif

#endif
