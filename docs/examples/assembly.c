/* Finite-element assembly with Fad atomics: the residual of -(k(u) u')' = 1 on a line, with k(u) = 1 + u * u, and its
 * Jacobian, which nobody had to derive. The analytic one is here only to check it. */
#include <granum.h>
#include <granum/fad_types.h>
#include <stdio.h>

enum { ELEMENTS = 10000, NODES = ELEMENTS + 1 };

/* A node's residual depends on three neighbouring unknowns, so node n can use derivative number n % 3. */
enum { COLOURS = 3 };
GN_DECLARE_FAD(dual, COLOURS);

static const double width = 1.0 / ELEMENTS;

static double solution_at(gn_index node) { return sin(5 * width * (double)node); }
static dual unknown_at(gn_index node) { return dual_variable(solution_at(node), (int)(node % COLOURS), COLOURS); }

GN_RANGE_KERNEL(assemble, element, fad_view(1, residual)) {
  const dual left = unknown_at(element), right = unknown_at(element + 1);
  const dual middle = dual_scale(0.5, dual_add(left, right));
  const dual conductivity = dual_add(dual_constant(1), dual_mul(middle, middle));
  const dual flux = dual_mul(conductivity, dual_scale(1 / width, dual_sub(right, left)));
  const dual load = dual_constant(width / 2);
  dual_atomic_sub(GN_FAD_AT(residual, element), dual_add(flux, load));
  dual_atomic_add(GN_FAD_AT(residual, element + 1), dual_sub(flux, load));
}

/* An element's flux, or with `by` set to one of its nodes, the derivative by that node's unknown. */
static double analytic_flux(gn_index element, gn_index by) {
  if (element < 0 || element >= ELEMENTS) return 0;
  const double middle = (solution_at(element) + solution_at(element + 1)) / 2;
  const double slope = (solution_at(element + 1) - solution_at(element)) / width, conductivity = 1 + middle * middle;
  if (by == GN_NOWHERE) return conductivity * slope;
  return by == element || by == element + 1 ? middle * slope + (by == element ? -conductivity : conductivity) / width
                                            : 0;
}

int main(void) {
  GN_FAD_VIEW(1) residual, host;
  gn_fad_view_alloc(&residual, "residual", (NODES), COLOURS);
  assemble(gn_range(0, ELEMENTS), residual);
  gn_view_mirror(&host, residual);

  double worst = 0;
  for (gn_index node = 0; node < NODES; node++) {
    const gn_fad row = GN_FAD_AT(host, node);
    const double load = node == 0 || node == ELEMENTS ? width / 2 : width;
    worst = fmax(worst, fabs(gn_fad_value(row) -
                             (analytic_flux(node - 1, GN_NOWHERE) - analytic_flux(node, GN_NOWHERE) - load)));
    for (gn_index by = gn_index_max(node - 1, 0); by <= node + 1; by++)
      worst = fmax(worst, fabs(gn_fad_derivative(row, (int)(by % COLOURS)) -
                               (analytic_flux(node - 1, by) - analytic_flux(node, by))));
  }
  printf("assembly on %s: the largest error is %.1e\n", gn_backend_name(), worst);

  gn_view_free(&host);
  gn_view_free(&residual);
  return !(worst < 1e-9);
}
