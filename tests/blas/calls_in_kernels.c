/* A problem, put to a kernel that calls the routine on each matrix. */
#include <granum/blas_in_kernels.h>

#include "tests/blas/typed.h"

typedef struct batches {
  GN_VIEW(element, 3) a, b, c;
  GN_VIEW(int, 2) pivots;
  GN_VIEW(element, 1) sums;
  GN_VIEW(real, 1) lengths;
  GN_VIEW(int, 1) info;
} batches;

enum { THREADS = 3, LANES = 4 };

/* The last member of the crew keeps the result, to show that it is not the first alone who has it. */
GN_INLINE void call(gn_crew crew, int routine, gn_blas_options options, number alpha, number beta, const batches *all,
                    gn_index q) {
  GN_VIEW(element, 2) a, b, c;
  GN_VIEW(element, 1) x, y, z;
  GN_VIEW(int, 1) pivots;
  gn_subview(&a, all->a, q, GN_ALL, GN_ALL);
  gn_subview(&b, all->b, q, GN_ALL, GN_ALL);
  gn_subview(&c, all->c, q, GN_ALL, GN_ALL);
  gn_subview(&pivots, all->pivots, q, GN_ALL);
  gn_view_wrap(&x, a.data, (a.extent[0]), .stride = {a.stride[0]});
  gn_view_wrap(&y, b.data, (b.extent[0]), .stride = {b.stride[0]});
  gn_view_wrap(&z, c.data, (c.extent[0]), .stride = {c.stride[0]});
  element result = 0;
  switch (routine) {
    case GN_GEMM: gn_gemm_by(crew, alpha, a, b, beta, c, OP_A_AND_B); return;
    case GN_TRMM: gn_trmm_by(crew, alpha, a, c, .side = options.side, TRIANGLE); return;
    case GN_TRSM: gn_trsm_by(crew, alpha, a, c, .side = options.side, TRIANGLE); return;
    case GN_GEMV: gn_gemv_by(crew, alpha, a, y, beta, z, .trans = options.trans); return;
    case GN_TRSV: gn_trsv_by(crew, a, z, TRIANGLE); return;
    case GN_AXPY: gn_axpy_by(crew, alpha, x, z); return;
    case GN_SCAL: gn_scal_by(crew, alpha, z); return;
    case GN_GETRS: gn_getrs_by(crew, a, pivots, c, .trans = options.trans); return;
    case GN_POTRS: gn_potrs_by(crew, a, c, .uplo = options.uplo); return;
    case GN_OMATADD: gn_omatadd_by(crew, alpha, a, beta, b, c, OP_A_AND_B); return;
    case GN_DOT: result = gn_dot_by(crew, x, y); break;
    case GN_DOTC: result = gn_dotc_by(crew, x, y); break;
    case GN_NRM2: result = gn_nrm2_by(crew, x); break;
    case GN_GETRF: result = (real)gn_getrf_by(crew, c, pivots); break;
    case GN_GETRI: result = (real)gn_getri_by(crew, a, pivots, c); break;
    case GN_POTRF: result = (real)gn_potrf_by(crew, c, .uplo = options.uplo); break;
    default: gn_omatcopy_by(crew, alpha, a, c, .trans = options.trans); return;
  }
  if (crew.is_idle || crew.rank != crew.size - 1) return;
  if (routine == GN_DOT || routine == GN_DOTC)
    GN_AT(all->sums, q) = result;
  else if (routine == GN_NRM2)
    GN_AT(all->lengths, q) = (real)result;
  else
    GN_AT(all->info, q) = (int)result;
}

static GN_TEAM_KERNEL(call_for_each, team, fixed(int, routine), value(interface, through),
                      value(gn_blas_options, options), value(number, alpha), value(number, beta), value(batches, all),
                      value(gn_index, count)) {
  const gn_crew crew = through == BY_ONE_THREAD     ? gn_one_thread()
                       : through == BY_THREAD_LANES ? gn_thread_lanes(team)
                       : through == BY_TEAM_THREADS ? gn_team_threads(team)
                                                    : gn_team_lanes(team);
  const gn_index q = through <= BY_THREAD_LANES ? team.league_rank * THREADS + team.team_rank : team.league_rank;
  if (q < count && (through != BY_ONE_THREAD || gn_lane_rank(team) == 0))
    call(crew, routine, options, alpha, beta, &all, q);
}

gn_status GN_CAT(call_in_kernel_, ELEMENT)(const problem *posed, const operand *given) {
  batches all = {MATRICES(element, given[A]), MATRICES(element, given[B]),      MATRICES(element, given[C]),
                 VECTORS(int, given[PIVOTS]), SCALARS(element, given[RESULTS]), SCALARS(real, given[RESULTS]),
                 SCALARS(int, given[RESULTS])};
  all.a.extent[0] = all.b.extent[0] = all.c.extent[0] = all.pivots.extent[0] = posed->count; /* the absent ones too */
  return call_for_each(gn_teams(posed->count, .team_size = THREADS, .vector_length = LANES), posed->options.routine,
                       posed->through, posed->options, posed->alpha, posed->beta, all, posed->count);
}
