/* Declarators: the pointers, arrays and functions around a name. */
#include <string.h>

#include "tools/cc/front/parser.h"

enum { MAX_LENGTH_TEXT = 1 << 16 };

static const type *parse_suffixes(parser *p, const type *base, bool decays);
static void parse_around(parser *p, declarator *declared, bool is_parameter);

static long parse_array_length(parser *p) {
  if (is_at(p, "]")) return OMITTED;
  const expression length = parse_assignment(p);
  if (!length.is_constant)
    refuse(p, length.first,
           "variable-length arrays do not exist on a GPU; size it with a constant, or in the kernel's body "
           "with a fixed() clause, or use scratch");
  if (length.has_value && length.value <= 0) refuse(p, length.first, "an array in a kernel needs at least one element");
  if (length.has_value) return length.value > 0 ? length.value : UNKNOWN;
  /* A fixed size of zero must still compile. */
  const char *text = render_inline(length.first, length.end);
  if (strlen(text) > MAX_LENGTH_TEXT) give_up(p, "it is nested too deeply"); /* each level doubles it */
  replace_tokens(length.first, length.end, format_text("(%s) > 0 ? (%s) : 1", text, text));
  return UNKNOWN;
}

static const type *parse_array(parser *p, const type *base, bool decays) {
  long length = OMITTED;
  token *opening = p->at++;
  if (decays) {
    p->at = after_brackets(opening);
    replace_tokens(opening + 1, p->at - 1, ""); /* `static`, qualifiers and the length mean nothing to a pointer */
  } else {
    length = parse_array_length(p);
    expect(p, "]");
  }
  return array_of(parse_suffixes(p, base, false), length);
}

static field *parse_parameter(parser *p) {
  const specifiers start = parse_specifiers(p);
  if (!start.type) give_up(p, "a parameter needs a type");
  declarator declared = {.type = start.type, .attributes = start.attributes};
  parse_around(p, &declared, true);
  if (declared.type->kind == TYPE_ARRAY || declared.type->kind == TYPE_FUNCTION) declared.type = decayed(declared.type);
  if (declared.name) declare(p, SYMBOL_VARIABLE, declared.name, declared.type);
  field *parameter = NEW(field);
  *parameter =
      (field){.name = declared.name, .type = declared.type, .bits = UNKNOWN, .marks = declared.attributes.marks};
  return parameter;
}

static const type *parse_function(parser *p, const type *returned) {
  type *function = copy_type(&(type){.kind = TYPE_FUNCTION, .base = returned});
  expect(p, "(");
  if (is_at(p, "void") && is_token(p->at + 1, ")")) p->at++;
  open_scope(p);
  while (!accept(p, ")")) {
    if (accept(p, "..."))
      function->is_variadic = true;
    else
      list_add(&function->parameters, parse_parameter(p));
    if (!is_at(p, ")")) expect(p, ",");
  }
  close_scope(p);
  return function;
}

static const type *parse_suffixes(parser *p, const type *base, bool decays) {
  descend(p);
  const type *found = is_at(p, "[") ? parse_array(p, base, decays) : is_at(p, "(") ? parse_function(p, base) : base;
  p->nesting--;
  return found;
}

static bool opens_inner_declarator(const token *at) {
  return is_token(at, "(") && !is_token(at + 1, ")") && !starts_type(at + 1);
}

static void parse_around(parser *p, declarator *declared, bool is_parameter) {
  descend(p);
  while (declared->attributes = parse_attributes(p, declared->attributes), accept(p, "*"))
    declared->type = qualified(pointer_to(declared->type), parse_qualifiers(p));

  if (opens_inner_declarator(p->at)) {
    /* What follows the parentheses binds first. */
    token *inner = p->at + 1;
    p->at = after_brackets(p->at);
    declared->type = parse_suffixes(p, declared->type, false);
    token *end = p->at;
    p->at = inner;
    parse_around(p, declared, is_parameter);
    expect(p, ")");
    p->at = end;
  } else {
    if (p->at->word->kind == TOKEN_IDENTIFIER) declared->name = p->at++;
    declared->type = parse_suffixes(p, declared->type, is_parameter);
  }
  if (is_at(p, "asm")) {
    token *label = p->at;
    p->at = after_brackets(p->at + 1);
    replace_tokens(label, p->at, "");
  }
  declared->attributes = parse_attributes(p, declared->attributes);
  p->nesting--;
}

declarator parse_declarator(parser *p, const specifiers *start) {
  declarator declared = {.type = start->type ? start->type : basic_type(TYPE_INT), .attributes = start->attributes};
  parse_around(p, &declared, false);
  return declared;
}

const type *parse_type_name(parser *p) {
  const specifiers start = parse_specifiers(p);
  return parse_declarator(p, &start).type;
}
