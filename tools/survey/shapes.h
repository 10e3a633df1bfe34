/* Views over the arenas, in the type `number`. */
#ifndef TOOLS_SURVEY_SHAPES_H
#define TOOLS_SURVEY_SHAPES_H

#include <granum.h>
#include <math.h>

#include "tools/survey/survey.h"

typedef NUMBER number;
GN_DECLARE_VIEW_ALIAS(number, NUMBER);

static GN_VIEW(number, 1) vector(const setting *of, int arena, gn_index length) {
  return (GN_VIEW(number, 1)){of->arenas[arena], {length}, {1}};
}

static GN_VIEW(number, 2) matrix(const setting *of, int arena, gn_index rows, gn_index columns) {
  GN_VIEW(number, 2) made;
  gn_view_wrap(&made, (number *)of->arenas[arena], (rows, columns), .layout = of->layout);
  return made;
}

static GN_VIEW(number, 3) block(const setting *of, int arena, gn_index planes, gn_index rows, gn_index columns) {
  GN_VIEW(number, 3) made;
  gn_view_wrap(&made, (number *)of->arenas[arena], (planes, rows, columns), .layout = of->layout);
  return made;
}

#endif
