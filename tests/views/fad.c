/* Fad arithmetic and Fad views. */
#include <granum/fad_types.h>

#include "tests/support/testing.h"

GN_DECLARE_FAD(dual, 2);
GN_DECLARE_LIMITED_FAD(limited, 4);

enum { FUNCTIONS = 31 };

static GN_RANGE_KERNEL(differentiate, i, fad_view(1, results), value(double, x), value(double, y)) {
  const dual a = dual_variable(x, 0, 2), b = dual_variable(y, 1, 2), above_one = dual_add(a, dual_constant(1));
  const dual all[FUNCTIONS] = {dual_neg(a),
                               dual_abs(dual_neg(a)),
                               dual_sqrt(a),
                               dual_cbrt(a),
                               dual_exp(a),
                               dual_expm1(a),
                               dual_log(a),
                               dual_log1p(a),
                               dual_log10(a),
                               dual_sin(a),
                               dual_cos(a),
                               dual_tan(a),
                               dual_asin(a),
                               dual_acos(a),
                               dual_atan(a),
                               dual_sinh(a),
                               dual_cosh(a),
                               dual_tanh(a),
                               dual_asinh(a),
                               dual_acosh(above_one),
                               dual_atanh(a),
                               dual_erf(a),
                               dual_sub(a, b),
                               dual_mul(a, b),
                               dual_div(a, b),
                               dual_max(a, b),
                               dual_min(a, b),
                               dual_pow(a, b),
                               dual_atan2(a, b),
                               dual_hypot(a, b),
                               dual_scale(3, dual_add(a, b))};
  dual_store(GN_FAD_AT(results, i), all[i]);
}

static double plain(int function, double x, double y) {
  const double all[FUNCTIONS] = {-x,          x,           sqrt(x),    cbrt(x), exp(x),     expm1(x),     log(x),
                                 log1p(x),    log10(x),    sin(x),     cos(x),  tan(x),     asin(x),      acos(x),
                                 atan(x),     sinh(x),     cosh(x),    tanh(x), asinh(x),   acosh(x + 1), atanh(x),
                                 erf(x),      x - y,       x * y,      x / y,   fmax(x, y), fmin(x, y),   pow(x, y),
                                 atan2(x, y), hypot(x, y), 3 * (x + y)};
  return all[function];
}

Test(fad, derivatives_match_finite_differences) {
  GN_FAD_VIEW(1) results, host;
  gn_fad_view_alloc(&results, "results", (FUNCTIONS), 2);
  for (int trial = 0; trial < 20; trial++) {
    const double x = (double)random_between(100, 900) / 1000, y = (double)random_between(100, 900) / 1000 + 0.0005,
                 h = 1e-6;
    differentiate(gn_range(0, FUNCTIONS), results, x, y);
    gn_view_mirror(&host, results);
    for (int f = 0; f < FUNCTIONS; f++) {
      const dual found = dual_load(GN_FAD_AT(host, f));
      cr_assert_float_eq(found.value, plain(f, x, y), 1e-14, "function %d", f);
      cr_assert_float_eq(found.derivatives[0], (plain(f, x + h, y) - plain(f, x - h, y)) / (2 * h), 1e-7, "function %d",
                         f);
      cr_assert_float_eq(found.derivatives[1], (plain(f, x, y + h) - plain(f, x, y - h)) / (2 * h), 1e-7, "function %d",
                         f);
    }
    gn_view_free(&host);
  }
  gn_view_free(&results);
}

static GN_RANGE_KERNEL(try_edges, i, reduce(sum, int, wrong)) {
  const dual square = dual_pow(dual_variable(-1, 0, 2), dual_constant(2)), root = dual_sqrt(dual_constant(0));
  *wrong += square.value != 1 || square.derivatives[0] != -2 || square.derivatives[1] != 0 || root.derivatives[0] != 0;

  const limited constant = limited_exp(limited_constant(0)), x = limited_variable(3, 2, 3),
                product = limited_mul(constant, x);
  *wrong += constant.count != 0 || product.count != 3 || product.derivatives[2] != 1 || product.derivatives[0] != 0;
  const limited tie = limited_max(limited_constant(3), x), other_tie = limited_min(x, limited_constant(3));
  *wrong += tie.count != 3 || tie.derivatives[2] != 0 || other_tie.derivatives[2] != 1;
  *wrong += !limited_equal(tie, x) || !limited_less(constant, x) || limited_less_equal(x, constant);
}

Test(fad, constants_ties_and_powers_of_negative_numbers) {
  int wrong = -1;
  try_edges(gn_range(0, 1), &wrong);
  cr_assert(wrong == 0);
}

/* With no limit on the count, the numbers stay in the view. */
static GN_TEAM_KERNEL(square_and_shift, team, fad_view(2, numbers)) {
  GN_TEAM_FOR(team, j, 0, numbers.extent[1]) {
    const gn_fad x = gn_fad_spread(team, GN_FAD_AT(numbers, team.league_rank, j));
    gn_fad_seed(x, gn_fad_value(x) + (double)j, (int)(10 * team.league_rank + j));
    gn_fad_mul(x, x, x);
    gn_fad_add(x, x, gn_fad_constant(1));
  }
}

Test(fad, views_in_four_layouts_fill_slice_copy_and_mirror) {
  enum { COUNT = 70 };
  static const gn_index strides[4][3] = {{1, 7, 63}, {639, 71, 1}, {71, 497, 1}, {639, 71, 1}};
  for (int layout = 0; layout < 4; layout++) {
    GN_FAD_VIEW(2) numbers;
    GN_FAD_VIEW(1) row, copy, host;
    gn_fad_view_alloc(&numbers, "numbers", (7, 9), COUNT, .layout = layout % 2 ? GN_LAYOUT_RIGHT : GN_LAYOUT_LEFT,
                      .last_is_fastest = layout > 1);
    cr_assert_arr_eq(numbers.stride, strides[layout], sizeof numbers.stride);
    gn_view_fill(numbers, 99);
    gn_fad_view_fill(numbers, 2);
    square_and_shift(gn_teams(6, .vector_length = 1 << layout), numbers);

    gn_fad_view_alloc(&copy, "copy", (9), COUNT);
    for (int i = 0; i < 7; i++) {
      gn_subview(&row, numbers, i, GN_ALL, GN_ALL);
      gn_deep_copy(copy, row);
      gn_view_mirror(&host, copy);
      for (int j = 0; j < 9; j++) {
        const gn_fad x = GN_FAD_AT(host, j);
        cr_assert(gn_fad_count(x) == COUNT && gn_fad_value(x) == (i < 6 ? (2 + j) * (2 + j) + 1 : 2));
        for (int k = 0; k < COUNT; k++)
          cr_assert(gn_fad_derivative(x, k) == (i < 6 && k == 10 * i + j ? 2 * (2 + j) : 0));
      }
      gn_view_free(&host);
    }
    gn_view_free(&copy);
    gn_view_free(&numbers);
  }
}

static GN_RANGE_KERNEL(mismatch, i, fad_view(1, numbers), value(int, how)) {
  const gn_fad target = GN_FAD_AT(numbers, i % 2);
  if (how == 0) limited_atomic_add(target, limited_variable(1, 0, 2));
  if (how == 1) limited_atomic_mul(target, limited_variable(0, 0, 4));
  if (how == 2) limited_add(limited_variable(1, 0, 2), limited_variable(1, 0, 1));
  if (how == 3) dual_load(target);
  if (how == 4) limited_variable(1, 0, 5);
}

Test(fad, mismatched_counts_are_an_error_and_change_nothing) {
  static const char *const counts[] = {"3 and 2", "3 and 4", "2 and 1", "2 and 3", "4 and 5"};
  GN_FAD_VIEW(1) numbers;
  GN_VIEW(double, 1) parts;
  gn_view_alloc(&parts, "parts", (8));
  gn_view_wrap(&numbers, parts.data, (2, 4));
  gn_view_fill(parts, 5);
  for (int how = 0; how < 5; how++)
    assert_fails(with_fence(mismatch(gn_range(0, 500), numbers, how)), GN_ERROR_KERNEL, "kernel 'mismatch'",
                 counts[how]);
  assert_elements_and_free(parts, p, 5);
  assert_fails(gn_fad_view_alloc(&numbers, "numbers", (2), -1), GN_ERROR_ARGUMENT, "'numbers'", "negative");
}
