/* Sums and scalings that change no layout. */
#include <granum/blas/algorithms.h>
#include <granum/view_clauses.h>

#include "blas/kernels/kernels.h"

typedef gn_element_type element;
typedef GN_CAT(GN_CAT(gn_view_, GN_BLAS_ELEMENT_TYPE), _3) gn_view_element_3;

static GN_BOX_KERNEL(gn_blas_add, (i, j, k), view(element, 3, c), view(element, 3, a), view(element, 3, b),
                     value(gn_complex_double, alpha), value(gn_complex_double, beta), fixed(bool, reads_a),
                     fixed(bool, reads_b), fixed(bool, conjugates_a), fixed(bool, conjugates_b)) {
  const gn_blend how = {alpha, beta, reads_a, reads_b, conjugates_a, conjugates_b};
  gn_write_number(&GN_AT(c, i, j, k),
                  gn_blended(how, reads_a ? &GN_AT(a, i, j, k) : NULL, reads_b ? &GN_AT(b, i, j, k) : NULL));
}

gn_status GN_TYPED(gn_add_along_axes)(const gn_blas_job *job, const gn_common_axes *axes, gn_stream stream) {
  const gn_task *task = &job->task;
  const gn_index *extent = axes->extent;
  gn_view_element_3 views[GN_C + 1];
  for (gn_role role = GN_A; role <= GN_C; role++) {
    const gn_index *stride = axes->stride[role], planes = gn_region_used(*task, role) ? extent[0] : 0;
    /* An input that is not read is empty, and so overlaps nothing. */
    views[role] = (gn_view_element_3){planes ? (element *)task->of[role].data : NULL,
                                      {planes, extent[1], extent[2]},
                                      {stride[0], stride[1], stride[2]}};
  }
  return gn_blas_add(gn_box((0, 0, 0), (extent[0], extent[1], extent[2]), .order = GN_LAYOUT_RIGHT, .stream = stream),
                     views[GN_C], views[GN_A], views[GN_B], task->alpha, task->beta, task->alpha != 0, task->beta != 0,
                     task->of[GN_A].is_conjugated, task->of[GN_B].is_conjugated);
}
