/* Every case in one type, NUMBER. A case that the type has no use for is left out. */
#include "tools/survey/index_cases.h"
#include "tools/survey/memory_cases.h"
#include "tools/survey/team_cases.h"
#ifndef IS_INTEGER
#include "tools/survey/blas_cases.h"
#endif
#ifdef IS_REAL
#include "tools/survey/ordered_cases.h"
#endif

static void survey_without_layout(const setting *of) {
  survey_ranges(of);
#ifdef IS_REAL
  survey_ordered_ranges(of);
#endif
#ifndef IS_INTEGER
  survey_long_vectors(of);
#endif
  survey_runs(of);
}

static void survey_with_layout(const setting *of) {
  survey_boxes(of);
#ifdef IS_REAL
  survey_ordered_boxes(of);
#endif
  survey_teams(of);
#ifndef IS_INTEGER
  survey_large_matrices(of);
  survey_batches(of, 4);
  survey_batches(of, 25);
#endif
  survey_copies(of);
}

void GN_CAT(fill_arenas_with_, NUMBER)(const setting *of) {
  for (int arena = 0; arena < ARENAS; arena++) set_values(gn_range(0, of->items), vector(of, arena, of->items));
}

void GN_CAT(survey_in_, NUMBER)(const setting *of) {
  (of->layout == GN_LAYOUT_DEFAULT ? survey_without_layout : survey_with_layout)(of);
}
