/* An implicit time step for many small linear systems, such as the reactions in each cell of a mesh: solves
 * (I - dt J) x = b. One kernel builds each matrix in scratch, factors it and solves, so no matrix is ever written to
 * memory. Batched calls then check the answer. */
#include <granum.h>
#include <granum/blas_in_kernels.h>
#include <math.h>
#include <stdio.h>

enum { CELLS = 500, SPECIES = 6 };

static GN_BOX_KERNEL(set_up, (cell, i, j), view(double, 3, jacobians), view(double, 2, b)) {
  GN_AT(jacobians, cell, i, j) = i == j ? -3 : sin((double)(cell + 2 * i + 5 * j));
  if (j == 0) GN_AT(b, cell, i) = 1 + cos((double)(cell + i));
}

static GN_TEAM_KERNEL(step, team, value(double, dt), view(double, 3, jacobians), view(double, 2, states),
                      reduce(sum, int, singular)) {
  const gn_index cell = team.league_rank;
  GN_VIEW(double, 2) jacobian, matrix;
  GN_VIEW(double, 1) state;
  GN_VIEW(int, 1) pivots;
  gn_subview(&jacobian, jacobians, cell, GN_ALL, GN_ALL);
  gn_subview(&state, states, cell, GN_ALL);
  gn_view_wrap(&matrix, gn_team_scratch(team, double, SPECIES * SPECIES), (SPECIES, SPECIES));
  gn_view_wrap(&pivots, gn_team_scratch(team, int, SPECIES), (SPECIES));

  const gn_crew crew = gn_team_threads(team);
  gn_omatcopy_by(crew, -dt, jacobian, matrix);
  GN_TEAM_FOR(team, i, 0, SPECIES) {
    GN_AT(matrix, i, i) += 1;
  }
  const int info = gn_getrf_by(crew, matrix, pivots);
  if (info == 0) gn_getrs_by(crew, matrix, pivots, state);
  GN_ONCE_PER_TEAM(team) {
    *singular += info != 0;
  }
}

static GN_RANGE_KERNEL(find_worst, cell, view(double, 1, norms), reduce(max, double, worst)) {
  GN_COMBINE(max, worst, isnan(GN_AT(norms, cell)) ? INFINITY : GN_AT(norms, cell));
}

int main(void) {
  const double dt = 0.25;
  GN_VIEW(double, 3) jacobians;
  GN_VIEW(double, 2) b, x;
  GN_VIEW(double, 1) norms;
  gn_view_alloc(&jacobians, "jacobians", (CELLS, SPECIES, SPECIES));
  gn_view_alloc(&b, "b", (CELLS, SPECIES));
  gn_view_alloc(&x, "x", (CELLS, SPECIES));
  gn_view_alloc(&norms, "norms", (CELLS));
  set_up(gn_box((0, 0, 0), (CELLS, SPECIES, SPECIES)), jacobians, b);
  gn_deep_copy(x, b);

  int singular;
  const size_t scratch = SPECIES * (SPECIES * sizeof(double) + sizeof(int));
  step(gn_teams(CELLS, .team_size = gn_backend_is_gpu() ? 4 : 1, .scratch_bytes = scratch), dt, jacobians, x,
       &singular);

  gn_axpy(-1, x, b);
  gn_gemv(dt, jacobians, x, 1, b);
  gn_nrm2(b, norms);

  double worst;
  find_worst(gn_range(0, CELLS), norms, &worst);
  printf("%d systems on %s: %d singular, largest residual %.1e\n", CELLS, gn_backend_name(), singular, worst);
  gn_view_free(&jacobians);
  gn_view_free(&b);
  gn_view_free(&x);
  gn_view_free(&norms);
  return singular != 0 || !(worst < 1e-13);
}
