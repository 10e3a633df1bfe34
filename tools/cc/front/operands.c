/* Primary expressions: names, strings, _Generic and the compilers' built-ins. */
#include <string.h>

#include "tools/cc/front/parser.h"

static expression parse_string(parser *p) {
  token *first = p->at;
  for (; p->at->word->kind == TOKEN_STRING; p->at++) {
    if (starts_with(p->at->text, "u8")) p->at->text += 2;
    if (*p->at->text != '"') refuse(p, p->at, "wide strings are not available in kernels; use a plain string");
  }
  expression string = ending_here(p, first, array_of(basic_type(TYPE_CHAR), UNKNOWN));
  string.is_string = true;
  return string;
}

static token *end_of_argument(token *at) {
  while (!is_token(at, ",") && !is_token(at, ")") && at->word->kind != TOKEN_END) at = after_brackets(at);
  return at;
}

/* C++ has no _Generic, so the choice is made here and the rest is dropped. */
static expression parse_generic(parser *p) {
  token *first = p->at++, *chosen = NULL, *fallback = NULL;
  const findings before = p->found;
  expect(p, "(");
  const type *controlling = decayed(parse_assignment(p).type);
  if (controlling->kind == TYPE_FOREIGN)
    refuse(p, first, "_Generic chooses by a type that GPUs lack; use double or an integer type");
  const findings kept = controlling->kind == TYPE_FOREIGN ? p->found : before;
  while (accept(p, ",")) {
    const type *associated = accept(p, "default") ? NULL : parse_type_name(p);
    expect(p, ":");
    if (!associated) fallback = p->at;
    if (associated && !associated->qualifiers && are_compatible(associated, controlling)) chosen = p->at;
    p->at = end_of_argument(p->at);
  }
  expect(p, ")");
  p->found = kept;
  if (!chosen && !fallback) give_up(p, "no association of _Generic matches");

  token *end = p->at;
  p->at = chosen ? chosen : fallback;
  expression result = parse_assignment(p);
  replace_tokens(first, result.first, "(");
  replace_tokens(result.end, end, ")");
  result.first = first;
  result.end = p->at = end;
  return result;
}

static expression parse_offsetof(parser *p, token *first) {
  const type *within = parse_type_name(p);
  long offset = 0;
  expect(p, ",");
  do {
    list path = {0};
    if (within->kind != TYPE_RECORD || !find_member(within->record, expect_identifier(p)->word, &path))
      give_up(p, "there is no such member");
    for (size_t step = 0; step < path.count; step++) {
      const field *member = path.items[step];
      if (member->offset < 0) give_up(p, "the struct holds a type that GPUs lack");
      offset += member->offset;
      within = member->type;
    }
    for (; within->kind == TYPE_ARRAY && accept(p, "["); within = within->base) {
      const expression index = parse_expression(p);
      if (!index.has_value) give_up(p, "the index is not a simple constant");
      offset += (long)((unsigned long)index.value * (unsigned long)size_of(within->base));
      expect(p, "]");
    }
  } while (accept(p, "."));
  expect(p, ")");
  return fold_to(p, first, TYPE_UNSIGNED_LONG, offset);
}

static expression parse_types_compatible(parser *p, token *first) {
  const findings before = p->found;
  const type *a = parse_type_name(p);
  expect(p, ",");
  const type *b = parse_type_name(p);
  expect(p, ")");
  p->found = before;
  return fold_to(p, first, TYPE_INT, are_compatible(a, b));
}

/* What INFINITY, HUGE_VAL and NAN expand to. */
static expression parse_special_value(parser *p, token *first, const char *name) {
  const type *t = basic_type(is_among(name, "inff huge_valf nanf ") ? TYPE_FLOAT : TYPE_DOUBLE);
  p->at = after_brackets(first + 1);
  replace_tokens(first, p->at,
                 format_text("((%s)%s)", spell_type(t), starts_with(name, "nan") ? "GN_NAN" : "GN_INFINITY"));
  expression result = ending_here(p, first, t);
  result.is_constant = true;
  return result;
}

/* Steps over the arguments of something refused, so that later problems are found too. */
static expression skip_call(parser *p, token *name) {
  if (is_at(p, "(")) p->at = after_brackets(p->at);
  return ending_here(p, name, basic_type(TYPE_INT));
}

static void refuse_tgmath(parser *p, const token *at) {
  refuse(p, at, "<tgmath.h> is not available in kernels; include <math.h>, and call sqrtf or sqrt by name");
}

static expression use_symbol(parser *p, token *name, symbol *named);

static expression parse_complex(parser *p, token *first) {
  first->text = "GN_MAKE_COMPLEX";
  const type *part = parse_assignment(p).type;
  expect(p, ",");
  parse_assignment(p);
  expect(p, ")");
  return ending_here(p, first, complex_of(part));
}

static expression parse_built_in(parser *p) {
  token *first = p->at++;
  const char *name = first->word->spelling + strlen("__builtin_");
  if (is_among(name, "inf inff infl huge_val huge_valf huge_vall nan nanf nanl "))
    return parse_special_value(p, first, name);
  if (same_text(name, "complex") && accept(p, "(")) return parse_complex(p, first);
  if (same_text(name, "offsetof") && accept(p, "(")) return parse_offsetof(p, first);
  if (same_text(name, "types_compatible_p") && accept(p, "(")) return parse_types_compatible(p, first);

  symbol *plain = intern(name, strlen(name))->symbol;
  if (plain && plain->kind == SYMBOL_FUNCTION && !plain->definition) return use_symbol(p, first, plain);
  if (same_text(name, "tgmath"))
    refuse_tgmath(p, first);
  else
    refuse(p, first, "'%s' is not available in kernels; use standard C", first->word->spelling);
  return skip_call(p, first);
}

static void note_placeholder(parser *p, const char *name) {
  const word *placeholder = intern(name, strlen(name));
  for (size_t known = 0; known < p->placeholders.count; known++)
    if (p->placeholders.items[known] == placeholder) return;
  list_add(&p->placeholders, placeholder);
}

static expression use_symbol(parser *p, token *name, symbol *named) {
  const char *spelling = named->name->spelling;
  expression result = ending_here(p, name, named->type);
  result.is_constant = named->is_constant;
  if (named->kind == SYMBOL_FUNCTION) result.function = named;
  if (named->kind == SYMBOL_VARIABLE) (result.root = named)->possible_writes++;
  if (named->marks & MARK_USES_SLOTS) p->found.deeds |= DOES_USE_SLOTS;
  if (named->marks & MARK_SIGNALS) p->found.deeds |= DOES_SIGNAL;
  if (named->marks & MARK_REDUCTION && p->around.is_vector_loop)
    refuse(p, name,
           "'%s' counts once for each thread, so it cannot be updated in a vector loop; reduce into a local "
           "variable with GN_VECTOR_REDUCE or GN_TEAM_VECTOR_REDUCE, and add that afterwards",
           spelling);

  name->text = named->name->output;
  if (named->kind == SYMBOL_ENUMERATOR && !named->refusal) return fold_to(p, name, TYPE_INT, named->value);
  if (starts_with(spelling, "gn_target_")) {
    name->text = spelling;
  } else if (starts_with(spelling, "gn_jit_") || starts_with(spelling, "gn_fixed_") || named->marks & MARK_FIXED) {
    const char *constant = named->marks & MARK_FIXED ? format_text("gn_fixed_%s", spelling) : spelling;
    if (!same_text(named->name->ascii, spelling)) refuse(p, name, "a fixed clause needs a name in ASCII; rename it");
    note_placeholder(p, constant);
    name->text = format_text("((%s)%s)", spell_type(decayed(named->type)), constant);
    result.is_constant = true;
  } else {
    note_use(p, named, name);
  }
  return result;
}

static expression parse_name(parser *p) {
  token *name = p->at;
  const char *spelling = name->word->spelling;
  if (starts_with(spelling, "__builtin_")) return parse_built_in(p);
  p->at++;
  if (starts_with(spelling, "__tg_")) {
    refuse_tgmath(p, name);
    return skip_call(p, name);
  }
  if (name->word->symbol) return use_symbol(p, name, name->word->symbol);
  if (p->function && is_among(spelling, "__func__ __FUNCTION__ __PRETTY_FUNCTION__ ")) {
    name->text = format_text("\"%s\"", p->function->name->spelling);
    return ending_here(p, name, array_of(qualified(basic_type(TYPE_CHAR), QUALIFIED_CONST), UNKNOWN));
  }
  if (starts_with(spelling, "__atomic_") || starts_with(spelling, "__sync_") || starts_with(spelling, "__c11_atomic_"))
    refuse(p, name, "'%s' is an atomic operation of the host, which a GPU cannot run; use gn_atomic_add or its kin",
           spelling);
  else
    refuse(p, name, "'%s' has no declaration that a kernel can use; declare it in plain C11, above the kernel",
           spelling);
  return skip_call(p, name);
}

static expression parse_parenthesized(parser *p) {
  token *first = p->at++;
  if (is_at(p, "{")) {
    refuse(p, first, "statement expressions are not available in kernels; use a static inline function");
    p->at = after_brackets(first);
    return ending_here(p, first, basic_type(TYPE_INT));
  }
  expression inner = parse_expression(p);
  expect(p, ")");
  inner.first = first;
  inner.end = p->at;
  return inner;
}

expression parse_primary(parser *p) {
  switch (p->at->word->kind) {
    case TOKEN_NUMBER: return parse_number(p);
    case TOKEN_CHARACTER: return parse_character(p);
    case TOKEN_STRING: return parse_string(p);
    case TOKEN_IDENTIFIER: return parse_name(p);
    default: break;
  }
  if (is_at(p, "(")) return parse_parenthesized(p);
  if (is_at(p, "_Generic")) return parse_generic(p);
  give_up(p, "an expression was expected");
}
