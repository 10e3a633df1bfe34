#include "tests/blas/operands.h"

#include <math.h>
#include <string.h>

enum { PADDING_BYTE = 0xff }; /* a NaN in every type */

static gn_index bytes_of(gn_element element) {
  static const gn_index sizes[] = {sizeof(float), sizeof(double), sizeof(gn_complex_float), sizeof(gn_complex_double),
                                   sizeof(int)};
  return sizes[element];
}

static number load(gn_element element, const void *from) {
  switch (element) {
    case GN_FLOAT: return *(const float *)from;
    case GN_DOUBLE: return *(const double *)from;
    case GN_COMPLEX_FLOAT: return *(const gn_complex_float *)from;
    case GN_COMPLEX_DOUBLE: return *(const gn_complex_double *)from;
    default: return *(const int *)from;
  }
}

static void store(gn_element element, void *to, number value) {
  switch (element) {
    case GN_FLOAT: *(float *)to = (float)value; break;
    case GN_DOUBLE: *(double *)to = (double)value; break;
    case GN_COMPLEX_FLOAT: *(gn_complex_float *)to = (gn_complex_float)value; break;
    case GN_COMPLEX_DOUBLE: *(gn_complex_double *)to = value; break;
    default: *(int *)to = (int)value;
  }
}

gn_index distinct_in(const operand *of) { return gn_index_min(of->extent[0], DISTINCT); }
static gn_index value_count(const operand *of) { return distinct_in(of) * of->extent[1] * of->extent[2]; }
number *matrix_in(const operand *of, gn_index member) {
  return of->values + member % distinct_in(of) * of->extent[1] * of->extent[2];
}

void set_all(const operand *of, number value) {
  for (gn_index e = 0; e < value_count(of); e++) of->values[e] = value;
}

operand make_operand(gn_element element, gn_index count, gn_index rows, gn_index columns, arrangement order,
                     bool is_padded) {
  static const int fastest_first[ARRANGEMENTS][3] = {{2, 1, 0}, {1, 2, 0}, {0, 1, 2}, {2, 1, 0}};
  operand made = {.element = element, .extent = {count, rows, columns}, .offset = is_padded ? 3 : 0};
  gn_index step = order == SCATTERED ? 2 : 1;
  for (int speed = 0; speed < 3; speed++) {
    const int d = fastest_first[order][speed];
    made.stride[d] = step;
    step = step * gn_index_max(made.extent[d], 1) + (is_padded ? 1 + speed : 0);
  }
  made.memory.extent[0] = (made.offset + step) * bytes_of(element);
  if (order == SCATTERED) {
    made.offset += gn_index_max(count - 1, 0) * made.stride[0];
    made.stride[0] = -made.stride[0];
  }
  made.values = malloc((size_t)(value_count(&made) + 1) * sizeof(number));
  for (gn_index e = 0; e < value_count(&made); e++)
    made.values[e] = (double)random_between(-999999, 999999) / 1e6 + (double)random_between(-999999, 999999) / 1e6 * I;
  return made;
}

#define FOR_ELEMENTS(of, q, i, j)                  \
  for (gn_index q = 0; q < (of)->extent[0]; q++)   \
    for (gn_index j = 0; j < (of)->extent[2]; j++) \
      for (gn_index i = 0; i < (of)->extent[1]; i++)

static char *element_in(const operand *of, char *memory, gn_index q, gn_index i, gn_index j) {
  return memory + (of->offset + q * of->stride[0] + i * of->stride[1] + j * of->stride[2]) * bytes_of(of->element);
}

void *data_of(const operand *of) { return element_in(of, of->memory.data, 0, 0, 0); }

void upload(operand *of, gn_space space) {
  GN_VIEW(char, 1) bytes;
  GN_VIEW(uintptr_t, 1) pointers;
  gn_view_alloc(&of->memory, "operand", (of->memory.extent[0]), .space = space);
  gn_view_alloc(&of->pointers, "pointers", (of->extent[0]), .space = space);
  gn_view_mirror(&bytes, of->memory, .uninitialized = true);
  gn_view_mirror(&pointers, of->pointers, .uninitialized = true);
  memset(bytes.data, PADDING_BYTE, (size_t)bytes.extent[0]);
  FOR_ELEMENTS(of, q, i, j) {
    number *const value = &matrix_in(of, q)[i + j * of->extent[1]];
    store(of->element, element_in(of, bytes.data, q, i, j), *value);
    *value = load(of->element, element_in(of, bytes.data, q, i, j));
  }
  for (gn_index q = 0; q < of->extent[0]; q++) GN_AT(pointers, q) = (uintptr_t)element_in(of, of->memory.data, q, 0, 0);
  gn_deep_copy(of->memory, bytes);
  gn_deep_copy(of->pointers, pointers);
  gn_view_free(&bytes);
  gn_view_free(&pointers);
}

static double size_of(number x) { return fabs(creal(x)) + fabs(cimag(x)); }

void assert_holds(const operand *of, const number *values, double tolerance, const char *context) {
  const gn_index each = of->extent[1] * of->extent[2];
  double largest[DISTINCT] = {0};
  for (gn_index e = 0; e < value_count(of); e++)
    largest[e / each] = fmax(largest[e / each], fmax(size_of(values[e]), 1));

  GN_VIEW(char, 1) bytes;
  gn_view_alloc(&bytes, "found", (of->memory.extent[0]), .space = GN_HOST, .uninitialized = true);
  gn_deep_copy(bytes, of->memory);
  FOR_ELEMENTS(of, q, i, j) {
    char *const address = element_in(of, bytes.data, q, i, j);
    const number found = load(of->element, address), wanted = values[q % DISTINCT * each + i + j * of->extent[1]];
    if (isnan(creal(wanted)) ? !isnan(creal(found)) : !(size_of(found - wanted) <= tolerance * largest[q % DISTINCT]))
      cr_assert_fail("%s: element (%ld, %ld, %ld) is %.17g%+.17gi, not %.17g%+.17gi", context, q, i, j, creal(found),
                     cimag(found), creal(wanted), cimag(wanted));
    memset(address, PADDING_BYTE, (size_t)bytes_of(of->element));
  }
  for (gn_index b = 0; b < bytes.extent[0]; b++)
    if ((unsigned char)GN_AT(bytes, b) != PADDING_BYTE)
      cr_assert_fail("%s: byte %ld, in the padding, was written", context, b);
  gn_view_free(&bytes);
}

void free_operand(operand *of) {
  gn_view_free(&of->memory);
  gn_view_free(&of->pointers);
  free(of->values);
}
