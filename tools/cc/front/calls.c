/* Calls, and the conversions that C makes in passing and assigning values. */
#include <string.h>

#include "tools/cc/front/library.h"

enum { MAX_PRINTF_VALUES = 32, MAX_SCRATCH_ALIGNMENT = 128 };

void cast_if_complex(const expression *value, const type *target) {
  if ((is_complex(value->type) || is_complex(target)) && is_arithmetic(target) && value->type->kind != target->kind)
    wrap_tokens(value->first, value->end, format_text("((%s)(", spell_type(decayed(target))), "))");
}

void convert(parser *p, const expression *value, const type *target) {
  cast_if_complex(value, target);
  if (target->kind != TYPE_POINTER) return;
  if (value->has_value && value->value == 0) {
    replace_tokens(value->first, value->end, "GN_NULL");
    return;
  }
  if (value->is_temporary && value->type->kind == TYPE_ARRAY)
    refuse(p, value->first, "a compound literal does not outlive its expression on a GPU; copy it to a variable first");
  const type *source = decayed(value->type);
  if (source->kind != TYPE_POINTER || source->base->kind == TYPE_FUNCTION || value->is_string) return;
  const bool keeps_qualifiers = !(source->base->qualifiers & ~target->base->qualifiers);
  if (!keeps_qualifiers || (target->base->kind != TYPE_VOID && !are_compatible(source->base, target->base)))
    wrap_tokens(value->first, value->end, "GN_ANY_POINTER(", ")");
}

/* A GPU's printf knows only the length modifiers h and l. Here z, t and j all mean the same as l. */
static void rewrite_lengths(const expression *format) {
  bool is_in_conversion = false;
  for (token *piece = format->first; piece < format->end; piece++) {
    if (piece->word->kind != TOKEN_STRING) continue;
    char *text = copy_text(piece->text, strlen(piece->text));
    for (char *c = text; *c; c++) {
      if (is_in_conversion && strchr("ztj", *c)) *c = 'l';
      is_in_conversion = is_in_conversion ? strchr("-+ #.*0123456789\"", *c) != NULL : *c == '%';
    }
    piece->text = text;
  }
}

static void check_argument(parser *p, const symbol *callee, size_t position, const expression *argument) {
  if (same_text(callee->name->spelling, "printf")) {
    p->found.deeds |= DOES_PRINT;
    if (position == 0 && argument->is_string) rewrite_lengths(argument);
    if (position == MAX_PRINTF_VALUES + 1)
      refuse(p, argument->first, "a GPU's printf takes at most %d values; split the call", MAX_PRINTF_VALUES);
  }
  if (callee->marks & MARK_BOUNDS_CHECK) note_harmless_use(argument);
  if (callee->marks & MARK_TAKES_SCRATCH && position + 1 == callee->type->parameters.count) {
    p->found.deeds |= DOES_TAKE_SCRATCH;
    if (argument->value > p->found.scratch_alignment) p->found.scratch_alignment = argument->value;
    if (argument->value > MAX_SCRATCH_ALIGNMENT)
      refuse(p, argument->first, "scratch is aligned to at most %d bytes; ask for less", MAX_SCRATCH_ALIGNMENT);
  }
}

expression parse_call(parser *p, expression callee) {
  const type *pointer = decayed(callee.type);
  if (pointer->kind != TYPE_POINTER || pointer->base->kind != TYPE_FUNCTION)
    give_up(p, "what is called is not a function");
  const type *function = pointer->base;
  if (!callee.function) p->found.deeds |= DOES_CALL_INDIRECTLY;
  if (p->function && callee.function && is_host_function(callee.function)) {
    p->at = after_brackets(p->at); /* the call will be refused, and faults in its arguments would only hide that */
    return ending_here(p, callee.first, function->base);
  }

  expect(p, "(");
  for (size_t position = 0; !accept(p, ")"); position++) {
    const expression argument = parse_assignment(p);
    if (position < function->parameters.count)
      convert(p, &argument, ((field *)function->parameters.items[position])->type);
    if (callee.function) check_argument(p, callee.function, position, &argument);
    if (!is_at(p, ")")) expect(p, ",");
  }
  return ending_here(p, callee.first, function->base);
}
