#include "tests/support/testing.h"

static GN_RANGE_KERNEL(fill_with_halves, i, view(double, 1, x)) { GN_AT(x, i) = 0.5 * (double)i; }

static GN_SCAN_KERNEL(scan_in_place, i, final, reduce(sum, double, running), view(double, 1, x)) {
  const double value = GN_AT(x, i);
  if (final) GN_AT(x, i) = *running;
  *running += value;
}

/* The computation of Kokkos's incremental test 16, and longer ones. */
Test(scans, work_in_place_with_and_without_a_total) {
  const gn_index lengths[] = {10, 0, 1, 6911, 6912, 6913, 100000, unless_checking(5000011, 1000003)};
  FOR_EACH(n, lengths) {
    for (int wants_total = 0; wants_total < 2; wants_total++) {
      GN_VIEW(double, 1) x;
      gn_view_alloc(&x, "x", (*n));
      fill_with_halves(gn_range(0, *n), x);
      double total = -1;
      scan_in_place(gn_range(0, *n), wants_total ? &total : NULL, x);
      cr_assert(total == (wants_total ? 0.25 * (double)(*n * (*n - 1)) : -1));
      assert_elements_and_free(x, i, 0.25 * (double)(i * (i - 1)));
    }
  }
}

/* x -> scale * x + shift. Composing these is associative but not commutative, so any slip in the order shows. */
typedef struct affine {
  uint32_t scale, shift;
} affine;
static affine no_change(void) { return (affine){1, 0}; }
static affine then(affine first, affine second) {
  return (affine){first.scale * second.scale, first.shift * second.scale + second.shift};
}
GN_DECLARE_REDUCER(composition, affine, no_change, then);

static affine step_at(gn_index i) { return (affine){2 * (uint32_t)(i * i) + 3, (uint32_t)i}; }

static GN_SCAN_KERNEL(compose_steps, i, final, reduce(composition, affine, so_far), reduce(sum, int8_t, count),
                      value(gn_index, begin), view(uint32_t, 1, seen)) {
  if (final) GN_AT(seen, i - begin) += so_far->scale + so_far->shift + (uint8_t)*count;
  *so_far = then(*so_far, step_at(i));
  *count = (int8_t)(*count + 1);
}

Test(scans, random_ranges_keep_their_order_and_are_final_once) {
  for (int trial = 0; trial < 40; trial++) {
    const gn_index begin = random_between(-100000, 100),
                   n = random_between(0, unless_checking(30, 3) * trial * trial * trial);
    GN_VIEW(uint32_t, 1) seen, host;
    gn_view_alloc(&seen, "seen", (n));
    affine total, serial = no_change();
    compose_steps(gn_range(begin, begin + n), &total, NULL, begin, seen);
    gn_view_mirror(&host, seen);
    for (gn_index i = 0; i < n; serial = then(serial, step_at(begin + i++)))
      cr_assert(GN_AT(host, i) == serial.scale + serial.shift + (uint8_t)i);
    cr_assert(total.scale == serial.scale && total.shift == serial.shift);
    gn_view_free(&seen);
    gn_view_free(&host);
  }
}

static GN_SCAN_KERNEL(gather_multiples, i, final, reduce(sum, int, found), view(gn_index, 1, multiples)) {
  gn_index rest = i;
  while (rest > 7) rest = rest % 8 + rest / 8; /* a loop, so that the body is not a light one */
  if (rest != 0 && rest != 7) return;
  if (final) GN_AT(multiples, *found) = i;
  *found += 1;
}

Test(scans, compact_an_array_and_leave_the_total_on_the_device) {
  GN_VIEW(gn_index, 1) multiples;
  GN_VIEW(int, 1) found;
  gn_view_alloc(&multiples, "multiples", (100000));
  gn_view_alloc(&found, "found", (1));
  gather_multiples(gn_range(0, 700000), found.data, multiples);
  assert_elements_and_free(found, i, 100000);
  assert_elements_and_free(multiples, i, 7 * i);
}

static GN_SCAN_KERNEL(scan_harmonics, i, final, reduce(sum, float, running), view(float, 1, prefixes)) {
  if (final) GN_AT(prefixes, i) = *running;
  *running += 1 / (float)(i % 1000 + 1);
}

static GN_RANGE_KERNEL(count_differences, i, view(float, 1, a), view(float, 1, b), reduce(sum, int, count)) {
  *count += GN_AT(a, i) != GN_AT(b, i);
}

Test(scans, floating_point_prefixes_have_the_same_bits_on_every_run) {
  const gn_index length = unless_checking(6000000, 600000);
  GN_VIEW(float, 1) first, again;
  gn_view_alloc(&first, "first", (length));
  gn_view_alloc(&again, "again", (length));
  float total = 0;
  scan_harmonics(gn_range(0, length), &total, first);
  cr_assert_float_eq(total, 7.48547 * (double)length / 1000, 0.1 * total);
  for (int run = 0; run < unless_checking(10, 1); run++) {
    int differences = -1;
    scan_harmonics(gn_range(0, length), NULL, again);
    count_differences(gn_range(0, length), first, again, &differences);
    cr_assert(differences == 0);
  }
  gn_view_free(&first);
  gn_view_free(&again);
}
