/* Every routine against the references: in each variant, at each small size, in awkward shapes, and at random. */
#include "tests/blas/problems.h"

/* Enough to give a real GPU's teams their full size. */
static gn_index many_of(gn_index elements) {
  return gn_backend_is_gpu() ? unless_checking(200000 / elements + 1200, 600 / elements + 37) : 53;
}

static gn_routine random_routine(void) {
  const gn_routine routine = (gn_routine)random_between(0, GN_ROUTINES - 2);
  return routine == GN_IMATCOPY ? GN_OMATADD : routine;
}

static void check_variant(gn_routine routine, gn_element element, gn_blas_options options) {
  static int turn;
  problem posed = usual_problem(routine, element, many_of(35), 7, 5, 6, (arrangement)(turn++ % 3));
  options.routine = (int)routine;
  posed.options = options;
  posed.is_padded = true;
  check_sampled(posed, 19 + (int)(options.trans - GN_NO_TRANS + 4 * element));
}

static void check_variants(gn_element element, gn_trans op) {
  gn_blas_options options = usual_problem(GN_GEMM, element, 0, 0, 0, 0, BY_ROWS).options;
  options.trans = options.trans_a = op;
  static const gn_routine others[] = {GN_AXPY,  GN_SCAL,  GN_DOT,  GN_DOTC,  GN_NRM2,
                                      GN_GETRF, GN_GETRI, GN_GEMV, GN_GETRS, GN_OMATCOPY};
  FOR_EACH(routine, others) check_variant(*routine, element, options);
  for (options.trans_b = GN_NO_TRANS; options.trans_b <= GN_CONJ; options.trans_b++) {
    check_variant(GN_GEMM, element, options);
    check_variant(GN_OMATADD, element, options);
  }
  options.trans_b = GN_NO_TRANS;
  for (options.uplo = GN_UPPER; options.uplo <= GN_LOWER; options.uplo++) {
    check_variant(GN_POTRF, element, options);
    check_variant(GN_POTRS, element, options);
    for (options.diag = GN_NON_UNIT; options.diag <= GN_UNIT; options.diag++) {
      check_variant(GN_TRSV, element, options);
      for (options.side = GN_SIDE_LEFT; options.side <= GN_SIDE_RIGHT; options.side++) {
        check_variant(GN_TRMM, element, options);
        check_variant(GN_TRSM, element, options);
      }
    }
  }
}

#define TEST_VARIANTS(name, element)                                                           \
  Test(blas_variants, plain_##name) { check_variants(element, GN_NO_TRANS); }                  \
  Test(blas_variants, transposed_##name) { check_variants(element, GN_TRANS); }                \
  Test(blas_variants, conjugate_transposed_##name) { check_variants(element, GN_CONJ_TRANS); } \
  Test(blas_variants, conjugated_##name) { check_variants(element, GN_CONJ); }
TEST_VARIANTS(in_float, GN_FLOAT)
TEST_VARIANTS(in_double, GN_DOUBLE)
TEST_VARIANTS(in_complex_float, GN_COMPLEX_FLOAT)
TEST_VARIANTS(in_complex_double, GN_COMPLEX_DOUBLE)

static void check_sizes(gn_routine routine, gn_element element) {
  for (gn_index n = 1; n <= 33; n++)
    for (int is_interleaved = 0; is_interleaved < 2; is_interleaved++) {
      problem posed = usual_problem(routine, element, many_of(n * n), n, n, n,
                                    is_interleaved ? INTERLEAVED
                                    : n % 2        ? BY_ROWS
                                                   : BY_COLUMNS);
      if (routine == GN_OMATCOPY) posed.options.trans = GN_TRANS;
      if (n % 3) posed.beta = 0;
      check_sampled(posed, element == GN_FLOAT ? 37 : 42);
    }
}

#define TEST_SIZES(name, routine)                                       \
  Test(blas_sizes, name##_in_float) { check_sizes(routine, GN_FLOAT); } \
  Test(blas_sizes, name##_in_double) { check_sizes(routine, GN_DOUBLE); }
TEST_SIZES(gemm, GN_GEMM)
TEST_SIZES(trmm, GN_TRMM)
TEST_SIZES(trsm, GN_TRSM)
TEST_SIZES(getrf, GN_GETRF)
Test(blas_sizes, getrf_in_complex_float) { check_sizes(GN_GETRF, GN_COMPLEX_FLOAT); }
Test(blas_sizes, getrf_in_complex_double) { check_sizes(GN_GETRF, GN_COMPLEX_DOUBLE); }
TEST_SIZES(potrf, GN_POTRF)
TEST_SIZES(omatcopy, GN_OMATCOPY)

/* A CPU has kernels for tiny triangles, and for those whose other operand fills vectors along its rows or columns. */
static void check_triangles(gn_routine routine, gn_element element, arrangement order) {
  static const gn_index shapes[][3] = {{35, 4, 3},  {35, 8, 2},  {21, 6, 7},  {9, 15, 23},
                                       {9, 31, 16}, {5, 37, 70}, {2, 150, 61}};
  FOR_EACH(shape, shapes)
    for (int variant = 0; variant < 8; variant++) {
      problem posed = usual_problem(routine, element, (*shape)[0], (*shape)[1], (*shape)[2], 0, order);
      posed.options.uplo = variant & 1 ? GN_UPPER : GN_LOWER;
      posed.options.diag = variant & 2 ? GN_UNIT : GN_NON_UNIT;
      posed.options.trans = variant & 4 ? GN_TRANS : GN_NO_TRANS;
      posed.is_padded = true;
      gn_blas_create(&posed.options.handle, .provider = GN_BLAS_NATIVE);
      check_problem(posed);
      gn_blas_destroy(&posed.options.handle);
    }
}

Test(blas_shapes, triangles_on_a_cpu) {
  if (gn_backend_is_gpu()) cr_skip_test("the backend is a GPU");
  for (gn_element element = GN_FLOAT; element <= GN_DOUBLE; element++)
    for (arrangement order = BY_ROWS; order <= INTERLEAVED; order++) {
      check_triangles(GN_TRMM, element, order);
      check_triangles(GN_TRSM, element, order);
    }
}

/* Enough vectors, and enough rows, for a CPU to take them in several blocks. */
Test(blas_shapes, many_inner_products) {
  if (gn_backend_is_gpu()) cr_skip_test("the backend is a GPU");
  for (gn_element element = GN_FLOAT; element <= GN_DOUBLE; element++)
    for (arrangement order = BY_ROWS; order <= INTERLEAVED; order++) {
      check_problem(usual_problem(GN_DOT, element, 9001, 21, 1, 1, order));
      check_problem(usual_problem(GN_NRM2, element, 9001, 21, 1, 1, order));
      check_problem(usual_problem(GN_GEMV, element, 3, 1101, 1, 37, order));
    }
}

/* A CPU halves these, down to blocks that are square, tall and wide. */
Test(blas_shapes, a_few_large_factors) {
  if (gn_backend_is_gpu()) cr_skip_test("the backend is a GPU");
  static const gn_index shapes[][3] = {{1, 43, 43}, {2, 131, 97}, {1, 67, 150}, {1, 90, 1}};
  static const gn_routine routines[] = {GN_GETRF, GN_GETRS, GN_GETRI, GN_POTRF, GN_POTRS};
  FOR_EACH(shape, shapes)
    FOR_EACH(routine, routines)
      for (int variant = 0; variant < 16; variant++) {
        problem posed = usual_problem(*routine, variant & 1 ? GN_FLOAT : GN_DOUBLE, (*shape)[0], (*shape)[1],
                                      (*shape)[2], 0, variant & 2 ? BY_ROWS : BY_COLUMNS);
        posed.options.uplo = variant & 4 ? GN_UPPER : GN_LOWER;
        posed.options.trans = variant & 4 ? GN_TRANS : GN_NO_TRANS;
        posed.through = variant & 8 ? ON_POINTERS : ON_VIEWS;
        posed.is_padded = true;
        check_problem(posed);
      }
}

/* A GPU takes these a panel at a time. The last panel is short, and a wide matrix has some with no pivots. */
Test(blas_shapes, factors_by_panels) {
  if (!gn_backend_is_gpu()) cr_skip_test("the backend is not a GPU");
  static const gn_index shapes[][2] = {{83, 83}, {131, 70}, {85, 131}};
  int turn = 0;
  FOR_EACH(shape, shapes)
    for (gn_element element = GN_FLOAT; element <= GN_COMPLEX_DOUBLE; element++, turn++) {
      problem posed = usual_problem(turn % 3 ? GN_GETRF : GN_POTRF, element, unless_checking(300, 2), (*shape)[0],
                                    (*shape)[1], 0, (arrangement)(turn / 2 % 3));
      posed.options.uplo = turn % 2 ? GN_UPPER : GN_LOWER;
      posed.through = turn == 1 || turn == 6 ? ON_POINTERS : ON_VIEWS;
      posed.is_padded = true;
      check_problem(posed);
    }
}

static void check_shape(gn_index count, gn_index m, gn_index n, gn_index k) {
  gn_blas_handle native = NULL;
  gn_blas_create(&native, .provider = GN_BLAS_NATIVE);
  for (gn_routine routine = 0; routine < GN_ROUTINES; routine++) {
    if (routine == GN_IMATCOPY || routine == GN_OMATCOPY2) continue;
    problem posed = usual_problem(routine, (gn_element)random_between(0, 3), count, m, n, k,
                                  (arrangement)random_between(BY_ROWS, INTERLEAVED));
    randomize_options(&posed);
    if (n > 400) posed.options.side = GN_SIDE_LEFT;
    posed.options.handle = native;
    if (m * m * m < unless_checking(1 << 26, 1 << 19) || routine == GN_GEMM || routine >= GN_OMATCOPY ||
        (routine >= GN_AXPY && routine <= GN_NRM2))
      check_sampled(posed, 7 + (int)(m + n) % 5);
  }
  gn_blas_destroy(&native);
}

Test(blas_shapes, medium) { check_shape(unless_checking(19, 5), 64, 48, 57); }
Test(blas_shapes, large) {
  check_shape(2, unless_checking(301, 70), unless_checking(270, 131), unless_checking(263, 70));
}
Test(blas_shapes, tall) { check_shape(3, unless_checking(20011, 2500), 3, 4); }
Test(blas_shapes, wide) { check_shape(3, 5, unless_checking(20011, 2500), 2); }
Test(blas_shapes, deep) {
  for (arrangement order = 0; order < ARRANGEMENTS; order++)
    check_sampled(usual_problem(GN_GEMM, GN_DOUBLE, 5, 3, 4, 3001, order), 3);
}

Test(blas_shapes, a_cpu_multiplies_a_few_complex_matrices_by_parts) {
  if (gn_backend_is_gpu()) cr_skip_test("the backend is a GPU");
  for (int turn = 0; turn < 96; turn++) {
    problem posed =
        usual_problem(GN_GEMM, turn % 2 ? GN_COMPLEX_FLOAT : GN_COMPLEX_DOUBLE, 1 + turn % 3, random_between(20, 60),
                      random_between(20, 60), random_between(12, 20), turn / 2 % 2 ? BY_ROWS : BY_COLUMNS);
    randomize_options(&posed);
    posed.through = (interface)(turn / 4 % 3);
    posed.is_padded = true;
    if (turn % 5 < 2) posed.beta = turn % 5;
    check_problem(posed);
  }
}

/* With one term short of whole runs, and long enough for the partial sums to be cut again. */
Test(blas_shapes, long_products) {
  for (gn_element element = GN_FLOAT; element <= GN_COMPLEX_DOUBLE; element += is_checking() ? 3 : 1)
    for (arrangement order = BY_ROWS; order <= BY_COLUMNS; order++) {
      problem posed = usual_problem(GN_GEMM, element, 1 + order, 5, 7, element == GN_DOUBLE ? 150015 : 4095, order);
      posed.options.trans_a = GN_CONJ_TRANS;
      posed.is_padded = true;
      check_problem(posed);
    }
}

Test(blas_shapes, long_rows_times_a_vector) {
  static const gn_index shapes[][3] = {{1, 9, 30011}, {2, 301, 517}, {70, 3, 45}};
  int turn = 0;
  FOR_EACH(shape, shapes)
    for (arrangement order = BY_ROWS; order <= INTERLEAVED; order++, turn++) {
      problem posed = usual_problem(GN_GEMV, (gn_element)(turn % 4), (*shape)[0], (*shape)[1], 1, (*shape)[2], order);
      posed.options.trans = turn % 2 ? GN_CONJ : GN_NO_TRANS;
      if (turn % 3 == 0) posed.beta = 0;
      check_problem(posed);
    }
}

Test(blas_shapes, large_plain_transposes) {
  for (arrangement order = BY_ROWS; order <= INTERLEAVED; order++) {
    problem posed = usual_problem(GN_OMATCOPY, (gn_element)(order + 1), 3, 70, 131, 0, order);
    posed.options.trans = GN_TRANS;
    posed.alpha = 1;
    posed.is_padded = true;
    check_problem(posed);
  }
}

Test(blas_shapes, a_cpu_scales_a_huge_transpose_afterwards) {
  if (gn_backend_is_gpu()) cr_skip_test("the backend is a GPU");
  problem posed = usual_problem(GN_OMATCOPY, GN_COMPLEX_FLOAT, 2, 1031, 2041, 0, BY_ROWS);
  posed.options.trans = GN_CONJ_TRANS;
  posed.is_padded = true;
  check_problem(posed);
}

Test(blas_shapes, empty) {
  static const gn_index shapes[][4] = {{0, 3, 3, 3}, {3, 0, 0, 0}, {3, 0, 2, 2}};
  FOR_EACH(shape, shapes)
    for (gn_routine routine = 0; routine < GN_ROUTINES; routine++)
      if (routine != GN_IMATCOPY)
        check_problem(usual_problem(routine, GN_DOUBLE, (*shape)[0], (*shape)[1], (*shape)[2], (*shape)[3], BY_ROWS));
  check_problem(usual_problem(GN_GEMM, GN_DOUBLE, 3, 2, 2, 0, BY_ROWS));
}

static problem random_problem(interface through) {
  problem posed =
      usual_problem(random_routine(), (gn_element)random_between(0, 3), random_between(1, 70), random_between(1, 19),
                    random_between(1, 19), random_between(1, 19), (arrangement)random_between(BY_ROWS, BY_COLUMNS));
  const int routine = posed.options.routine;
  randomize_options(&posed);
  posed.through = through;
  posed.is_padded = random_between(0, 1);
  posed.alpha = random_between(0, 7) ? posed.alpha : (double)random_between(0, 1);
  posed.beta = random_between(0, 2) ? posed.beta : (double)random_between(0, 1);
  posed.shares_a = through == ON_VIEWS && (routine == GN_GEMM || routine == GN_TRSM) && random_between(0, 2) == 0;
  for (int o = A; o <= C; o++)
    if (through != ON_STRIDES && through != ON_POINTERS)
      posed.orders[o] = (arrangement)random_between(0, ARRANGEMENTS - 1);
    else if (routine == GN_OMATCOPY2)
      posed.orders[o] = SCATTERED;
  return posed;
}

static void check_random(interface through) {
  for (int trial = 0; trial < (gn_backend_is_gpu() ? 90 : 1500); trial++) check_sampled(random_problem(through), 23);
}

Test(blas_at_random, on_views) { check_random(ON_VIEWS); }
Test(blas_at_random, on_strides) { check_random(ON_STRIDES); }
Test(blas_at_random, on_pointers) { check_random(ON_POINTERS); }

static void check_in_kernels(gn_element element) {
  for (gn_routine routine = 0; routine < GN_ROUTINES; routine++) {
    if (routine == GN_IMATCOPY || routine == GN_OMATCOPY2 || (is_checking() && routine % 2 != element % 2)) continue;
    for (int trial = 0; trial < unless_checking(12, 4); trial++) {
      problem posed = random_problem((interface)(BY_ONE_THREAD + trial % 4));
      const problem typed = usual_problem(routine, element, 0, 0, 0, 0, BY_ROWS);
      posed.options.routine = (int)routine;
      posed.element = element;
      posed.count = random_between(1, 7);
      posed.alpha = trial == 5 ? 0 : typed.alpha;
      posed.beta = trial == 6 ? 0 : typed.beta;
      check_problem(posed);
    }
  }
}

Test(blas_in_kernels, in_double) { check_in_kernels(GN_DOUBLE); }
Test(blas_in_kernels, in_complex_float) { check_in_kernels(GN_COMPLEX_FLOAT); }

Test(blas_algorithms, each_gives_the_same_answers) {
  static const gn_blas_settings choices[] = {
      {.algorithm = GN_BLAS_SERIAL},      {.algorithm = GN_BLAS_SERIAL, .team_size = 5},
      {.algorithm = GN_BLAS_TEAM},        {.algorithm = GN_BLAS_TEAM, .team_size = 3},
      {.algorithm = GN_BLAS_TEAM_VECTOR}, {.algorithm = GN_BLAS_TEAM_VECTOR, .team_size = 3, .vector_length = 6}};
  FOR_EACH(choice, choices) {
    gn_blas_handle handle = NULL;
    gn_blas_create(&handle, .algorithm = choice->algorithm, .team_size = choice->team_size,
                   .vector_length = choice->vector_length);
    for (int trial = 0; trial < (gn_backend_is_gpu() ? 12 : 60); trial++) {
      problem posed = trial ? random_problem(ON_VIEWS) : usual_problem(GN_GEMM, GN_DOUBLE, 9, 4, 5, 3, BY_ROWS);
      if (!trial) posed.beta = 0; /* over NaNs */
      posed.options.handle = handle;
      check_sampled(posed, 17);
    }
    gn_blas_destroy(&handle);
  }
}
