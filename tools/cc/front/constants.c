/* Literals, and integer arithmetic on them: enumerators, array lengths and designators need the values. */
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "tools/cc/front/parser.h"

expression fold_to(parser *p, token *first, type_kind kind, long value) {
  replace_tokens(first, p->at, format_text(kind == TYPE_INT ? "((int)%ld)" : "%ldUL", value));
  return (expression){
      .type = basic_type(kind), .first = first, .end = p->at, .is_constant = true, .has_value = true, .value = value};
}

/* The first type that the suffix allows and the value fits. */
static type_kind integer_kind(unsigned long value, const char *suffix, bool is_decimal) {
  const bool is_unsigned = strpbrk(suffix, "uU");
  const size_t longs = strlen(suffix) - is_unsigned;
  type_kind kind = longs > 1 ? TYPE_LONG_LONG : longs ? TYPE_LONG : TYPE_INT;
  if (kind == TYPE_INT && value > (is_decimal && !is_unsigned ? INT_MAX : UINT_MAX)) kind = TYPE_LONG;
  return kind + (is_unsigned || value > (kind == TYPE_INT ? INT_MAX : LONG_MAX));
}

static void refuse_suffix(parser *p, const token *number) {
  refuse(p, number, "the suffix of %s gives it a type that GPUs lack; use a plain or an f literal",
         number->word->spelling);
}

/* gcc's DBL_MAX is a long double literal, so those are allowed, as doubles. `I` is an imaginary literal. */
static expression parse_floating(parser *p, expression number, const char *suffix) {
  const char *spelling = number.first->word->spelling;
  const bool is_imaginary = strpbrk(suffix, "ijIJ"), is_float = strpbrk(suffix, "fF");
  if (suffix[strspn(suffix, "fFlLijIJ")]) refuse_suffix(p, number.first);
  number.type = basic_type(is_float ? TYPE_FLOAT : TYPE_DOUBLE);
  /* NVRTC rounds some decimal literals, such as 16777217.f, the wrong way, so the exact value is written. */
  const double value = is_float ? strtof(spelling, NULL) : strtod(spelling, NULL);
  number.first->text = value > DBL_MAX ? format_text("((%s)GN_INFINITY)", spell_type(number.type))
                                       : format_text("%a%s", value, is_float ? "f" : "");
  if (!is_imaginary) return number;
  number.first->text = format_text("GN_MAKE_COMPLEX(%s, %s)", is_float ? "0.0f" : "0.0", number.first->text);
  number.type = complex_of(number.type);
  return number;
}

expression parse_number(parser *p) {
  token *number = p->at++;
  const char *spelling = number->word->spelling;
  expression result = {.first = number, .end = p->at, .is_constant = true};
  const int base_letter = spelling[0] == '0' ? tolower((unsigned char)spelling[1]) : 0;
  char *suffix = NULL;
  if (strpbrk(spelling, base_letter == 'x' ? ".pP" : ".eE")) {
    strtod(spelling, &suffix);
    return parse_floating(p, result, suffix);
  }
  const unsigned long value = base_letter == 'b' ? strtoul(spelling + 2, &suffix, 2) : strtoul(spelling, &suffix, 0);
  if (suffix[strspn(suffix, "uUlL")]) refuse_suffix(p, number);
  result.type = basic_type(integer_kind(value, suffix, spelling[0] != '0'));
  result.has_value = true;
  result.value = (long)value;
  return result;
}

expression parse_character(parser *p) {
  static const char escapes[] = "abfnrtv", escaped[] = "\a\b\f\n\r\t\v";
  token *literal = p->at++;
  char *at = strchr(literal->word->spelling, '\'') + 1;
  if (at != literal->word->spelling + 1)
    refuse(p, literal, "wide characters are not available in kernels; use their numbers");

  long value = *at ? (unsigned char)*at++ : 0;
  if (value == '\\' && (*at == 'x' || isdigit((unsigned char)*at))) {
    value = *at == 'x' ? strtol(at + 1, &at, 16) : strtol(at, &at, 8);
  } else if (value == '\\' && *at) {
    value = strchr(escapes, *at) ? escaped[strchr(escapes, *at) - escapes] : *at;
    at++;
  }
  if (!same_text(at, "'"))
    refuse(p, literal, "a constant of several characters may have another value on a GPU; use its number");
  return fold_to(p, literal, TYPE_INT, wrap_to(basic_type(TYPE_CHAR), value));
}

static bool compare(const char *operation, long a, long b, bool is_unsigned) {
  const bool less = is_unsigned ? (unsigned long)a < (unsigned long)b : a < b;
  if (same_text(operation, "!=")) return a != b;
  if (a == b) return operation[1] == '=';
  return operation[0] == (less ? '<' : '>');
}

/* False where C gives no value. */
static bool calculate(const char *operation, long a, long b, bool is_unsigned, long *result) {
  const unsigned long x = (unsigned long)a, y = (unsigned long)b;
  const bool divides = b != 0 && (is_unsigned || a != LONG_MIN || b != -1);
  switch (operation[0]) {
    case '+': *result = (long)(x + y); return true;
    case '-': *result = (long)(x - y); return true;
    case '*': *result = (long)(x * y); return true;
    case '^': *result = a ^ b; return true;
    case '&': *result = operation[1] ? a && b : a & b; return true;
    case '|': *result = operation[1] ? a || b : a | b; return true;
    case '/': *result = !divides ? 0 : is_unsigned ? (long)(x / y) : a / b; return divides;
    case '%': *result = !divides ? 0 : is_unsigned ? (long)(x % y) : a % b; return divides;
    default: break;
  }
  if (!is_among(operation, "<< >> ")) {
    *result = compare(operation, a, b, is_unsigned);
    return true;
  }
  if (y >= CHAR_BIT * sizeof x) return false;
  *result = operation[0] == '<' ? (long)(x << y) : is_unsigned ? (long)(x >> y) : a >> y;
  return true;
}

expression fold_binary(const char *operation, expression left, expression right, const type *result) {
  expression folded = {
      .type = result, .first = left.first, .end = right.end, .is_constant = left.is_constant && right.is_constant};
  if (!left.has_value || !right.has_value || !is_integer(left.type) || !is_integer(right.type)) return folded;
  const bool shifts = is_among(operation, "<< >> ");
  const type *operands = shifts ? result : common_type(left.type, right.type);
  folded.has_value =
      calculate(operation, wrap_to(operands, left.value), shifts ? right.value : wrap_to(operands, right.value),
                !is_signed(operands), &folded.value);
  folded.value = wrap_to(result, folded.value);
  return folded;
}
