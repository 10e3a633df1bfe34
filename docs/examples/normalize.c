/* A shared library for normalize.py: a kernel that works in place on any array that speaks DLPack. */
#include <granum.h>
#include <granum/dlpack.h>
#include <math.h>

static GN_TEAM_KERNEL(normalize, team, view(double, 2, a), view(double, 1, norms)) {
  const gn_index row = team.league_rank;
  double squared = 0;
  GN_TEAM_VECTOR_REDUCE(team, col, 0, a.extent[1], sum, squared) {
    squared += GN_AT(a, row, col) * GN_AT(a, row, col);
  }
  const double norm = sqrt(squared);
  GN_TEAM_VECTOR_FOR(team, col, 0, a.extent[1]) {
    if (norm > 0) GN_AT(a, row, col) /= norm;
  }
  GN_ONCE_PER_TEAM(team) {
    GN_AT(norms, row) = norm;
  }
}

/* Scales each row to length 1, and returns the old lengths; or NULL, and then gn_last_error() says why. */
GN_API DLManagedTensor *normalize_rows(const DLTensor *tensor) {
  gn_set_error_handler(gn_errors_return);
  GN_VIEW(double, 2) a;
  if (gn_view_from_dlpack(&a, tensor) != GN_OK) return NULL;

  gn_stream stream = NULL; /* an array on the host is worked on there, whatever the backend */
  if (tensor->device.device_type == kDLCPU && gn_stream_create(&stream, .space = GN_HOST) != GN_OK) return NULL;

  GN_VIEW(double, 1) norms;
  DLManagedTensor *result = NULL;
  if (gn_view_alloc(&norms, "norms", (a.extent[0]), .stream = stream) == GN_OK &&
      normalize(gn_teams(a.extent[0], .stream = stream), a, norms) == GN_OK)
    gn_view_to_dlpack(&result, norms);
  gn_view_free(&norms);
  gn_stream_destroy(&stream);
  return result;
}
