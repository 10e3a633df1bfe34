/* The way in for calls on raw pointers. */
#include <granum/blas_raw.h>
#include <inttypes.h>

#include "blas/routines.h"
#include "runtime/errors.h"

/* Leaves room for the arithmetic on addresses. */
static const double MAX_SPAN_BYTES = 0x1p60;

static gn_index size_of(gn_size size, const gn_blas_pointers *given, const gn_blas_options *options) {
  const gn_index m = given->sizes[0], n = given->sizes[1];
  switch (size) {
    case GN_M: return m;
    case GN_N: return n;
    case GN_K: return given->sizes[2];
    case GN_LESSER: return gn_index_min(m, n);
    case GN_ORDER: return options->side == GN_SIDE_RIGHT ? n : m;
    case GN_M_AFTER_OP: return gn_transposes(options->trans) ? n : m;
    case GN_N_AFTER_OP: return gn_transposes(options->trans) ? m : n;
    default: return 1;
  }
}

/* Sets the steps, in elements. A vector with a negative increment runs backwards from its end. */
static gn_status lay_out(const gn_parameter *parameter, gn_major major, gn_index leading, gn_index increment,
                         gn_matrix *matrix) {
  if (!parameter->columns) {
    matrix->down = leading;
    return GN_OK;
  }
  const bool is_by_rows = major == GN_ROW_MAJOR;
  const gn_index length = is_by_rows ? matrix->columns : matrix->rows;
  if (increment < 1)
    return gn_fail(GN_ERROR_ARGUMENT, "inc%s is %" PRId64 ", but must be at least 1", parameter->name, increment);
  if (leading < 1 || (leading - 1) / increment < length - 1)
    return gn_fail(GN_ERROR_ARGUMENT,
                   "ld%s is %" PRId64 ", but must be positive and hold a %s of %s, which has %" PRId64 " elements%s",
                   parameter->name, leading, is_by_rows ? "row" : "column", parameter->name, length,
                   increment > 1 ? " with gaps between them" : "");
  matrix->down = is_by_rows ? leading : increment;
  matrix->across = is_by_rows ? increment : leading;
  return GN_OK;
}

static double reach(gn_index count, gn_index step) {
  return (double)gn_index_max(count, 1) * (step < 0 ? -(double)step : (double)step);
}

static gn_status read_pointer(const gn_blas_pointers *given, int position, gn_blas_pointer pointer, gn_call *call) {
  const gn_blas_options *options = &call->options;
  const gn_parameter *parameter = &gn_signatures[options->routine].parameters[position];
  gn_matrix matrix = {.data = (char *)pointer.data,
                      .rows = size_of(parameter->rows, given, options),
                      .columns = size_of(parameter->columns, given, options)};
  if (gn_transposes(position == GN_A ? options->trans_a : position == GN_B ? options->trans_b : GN_NO_TRANS))
    matrix = gn_transposed(matrix);
  GN_TRY(lay_out(parameter, given->major, pointer.leading,
                 options->routine == GN_OMATCOPY2 ? given->increments[position == GN_C] : 1, &matrix));

  const gn_element element = (gn_element)(pointer.kind % GN_POINTER_ARRAY);
  const gn_index bytes = gn_element_bytes(element);
  const bool is_array = pointer.kind >= GN_POINTER_ARRAY;
  if (is_array && pointer.stride != 0)
    return gn_fail(GN_ERROR_ARGUMENT, "%s is an array of pointers, so its stride must be 0", parameter->name);
  if ((double)bytes * (reach(matrix.rows, matrix.down) + reach(matrix.columns, matrix.across) +
                       reach(given->batch_count, pointer.stride)) >
      MAX_SPAN_BYTES)
    return gn_fail(GN_ERROR_ARGUMENT, "the sizes and strides of %s span more than 2^60 bytes", parameter->name);
  matrix.down *= bytes;
  matrix.across *= bytes;
  if (matrix.down < 0 && matrix.rows > 0 && matrix.data) matrix.data -= (matrix.rows - 1) * matrix.down;
  call->arguments[position] = (gn_argument){
      matrix, {pointer.stride * bytes, is_array ? pointer.data : NULL}, element, given->batch_count, false};
  return GN_OK;
}

static gn_status read_pointers(gn_call *call, const gn_blas_pointers *given) {
  if (given->major != GN_ROW_MAJOR && given->major != GN_COLUMN_MAJOR)
    return gn_fail(GN_ERROR_ARGUMENT, "the layout is %d, which is neither GN_ROW_MAJOR nor GN_COLUMN_MAJOR",
                   given->major);
  const bool is_solve = call->options.routine == GN_GETRS || call->options.routine == GN_POTRS;
  const char *const names[] = {is_solve ? "n" : "m", is_solve ? "nrhs" : "n", "k"};
  for (int s = 0; s < 3; s++)
    if (given->sizes[s] < 0)
      return gn_fail(GN_ERROR_ARGUMENT, "%s is negative (%" PRId64 ")", names[s], given->sizes[s]);
  if (given->batch_count < 0) return gn_fail(GN_ERROR_ARGUMENT, "count is negative (%" PRId64 ")", given->batch_count);

  gn_blas_pointer pointers[GN_ARGUMENTS] = {given->inputs[0], given->inputs[1], given->output, given->pivots,
                                            given->results};
  if (call->options.routine == GN_IMATCOPY) {
    pointers[GN_A] = given->output;
    pointers[GN_A].leading = given->inputs[0].leading;
  }
  for (int a = 0; a < GN_ARGUMENTS; a++)
    if (gn_signatures[call->options.routine].parameters[a].name) GN_TRY(read_pointer(given, a, pointers[a], call));
  return GN_OK;
}

gn_status gn_blas_on_pointers(gn_complex_double alpha, gn_complex_double beta, const gn_blas_pointers *pointers,
                              const gn_blas_options *options) {
  gn_call call = {.alpha = alpha, .beta = beta, .options = *options};
  return gn_blas_submit(&call, read_pointers(&call, pointers), "_batch");
}
