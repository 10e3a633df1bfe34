/* Declarations, at file scope and in blocks. */
#include <string.h>

#include "tools/cc/front/parser.h"

bool skip_static_assertion(parser *p) {
  if (!is_at(p, "_Static_assert")) return false;
  token *first = p->at; /* the host's compiler checks it */
  p->at = after_brackets(p->at + 1);
  expect(p, ";");
  replace_tokens(first, p->at, "");
  return true;
}

static symbol_kind kind_declared(const specifiers *start, const declarator *declared) {
  return start->is_typedef ? SYMBOL_TYPEDEF : declared->type->kind == TYPE_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_VARIABLE;
}

static declarator parse_named_declarator(parser *p, const specifiers *start) {
  declarator declared = parse_declarator(p, start);
  if (!declared.name) give_up(p, "a name was expected");
  if (start->is_typedef && declared.attributes.alignment) {
    type *aligned = copy_type(declared.type);
    aligned->alignment = declared.attributes.alignment;
    declared.type = aligned;
  }
  return declared;
}

static void initialize(parser *p, symbol *variable, bool infers_type) {
  const expression initializer = infers_type ? parse_assignment(p) : parse_initializer(p, variable->type);
  variable->type = infers_type ? decayed(initializer.type) : initializer.type;
  if (infers_type && is_arithmetic(variable->type)) /* in C++ a comparison is a bool, and may be stored as one */
    wrap_tokens(initializer.first, initializer.end, format_text("(%s)(", spell_type(variable->type)), ")");
  variable->is_initialized = true;
  /* C++ takes such a variable as a constant, so it may size an array. */
  variable->is_constant = initializer.is_constant && is_integer(variable->type) && is_read_only(variable->type);
}

static void skip_initializer(parser *p) {
  while (!is_at(p, ",") && !is_at(p, ";") && p->at->word->kind != TOKEN_END) p->at = after_brackets(p->at);
}

static symbol *declare_at_file_scope(parser *p, const specifiers *start, const declarator *declared) {
  const symbol_kind kind = kind_declared(start, declared);
  symbol *known = declared->name->word->symbol;
  if (!known || known->kind != kind || known->refusal) known = declare(p, kind, declared->name, declared->type);
  if (!known->definition) known->type = declared->type;
  known->marks |= declared->attributes.marks;
  return known;
}

/* The `extern inline` bodies in the C library's headers only stand in for the real functions. */
static void note_function_body(parser *p, symbol *function, definition *defined) {
  defined->body = p->at;
  p->at = after_brackets(p->at);
  if (function->marks & MARK_GNU_INLINE && function->declared_at->is_in_system_header) return;
  function->definition = defined;
  if (function->marks & MARK_ENTRY) list_add(&p->entries, function);
}

/* Returns false after a function's body, which ends the declaration. `*open` is the definition being parsed. */
static bool parse_file_declarator(parser *p, const specifiers *start, definition *defined, definition **open) {
  defined->declarator = p->at;
  const declarator declared = parse_named_declarator(p, start);
  symbol *named = declare_at_file_scope(p, start, &declared);
  defined->declarator_end = p->at;
  defined->found = p->found;
  if (named->kind == SYMBOL_FUNCTION && is_at(p, "{")) {
    note_function_body(p, named, defined);
    return false;
  }
  if (named->kind == SYMBOL_TYPEDEF && !named->definition) named->definition = defined;
  if (accept(p, "=")) {
    if (is_read_only(named->type)) {
      named->definition = *open = defined;
      initialize(p, named, !start->type);
      defined->declarator_end = p->at;
      defined->found = p->found;
      *open = NULL;
    } else {
      skip_initializer(p);
    }
  }
  return true;
}

static void parse_file_declaration(parser *p, void *open) {
  if (skip_static_assertion(p) || accept(p, ";")) return;
  definition shared = {.specifiers = p->at};
  const specifiers start = parse_specifiers(p);
  shared.specifiers_end = p->at;
  shared.found = p->found;
  while (!accept(p, ";")) {
    definition *defined = NEW(definition);
    *defined = shared;
    p->found = shared.found;
    if (!parse_file_declarator(p, &start, defined, open)) return;
    if (!is_at(p, ";")) expect(p, ",");
  }
}

/* A declaration ends at a semicolon, or at the brace that closes a function's body. */
static token *after_declaration(token *first) {
  token *at = first;
  for (bool is_last = false; !is_last && at->word->kind != TOKEN_END; at = after_brackets(at))
    is_last = is_token(at, ";") || (is_token(at, "{") && (at == first || is_token(at - 1, ")")));
  return at;
}

static void declare_foreign_types(parser *p) {
  static const char *const names[] = {"__builtin_va_list", "__int128_t", "__uint128_t", "__float128",
                                      "__float80",         "_Float16",   "_Float32",    "_Float64",
                                      "_Float128",         "_Float32x",  "_Float64x",   "__bf16"};
  for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
    token *name = NEW(token);
    name->word = intern(names[n], strlen(names[n]));
    declare(p, SYMBOL_TYPEDEF, name, basic_type(TYPE_FOREIGN))->refusal =
        format_text("the type %s is not available in kernels; use a standard type", names[n]);
  }
}

void parse_file(parser *p) {
  declare_foreign_types(p);
  while (p->at->word->kind != TOKEN_END) {
    token *first = p->at;
    definition *open = NULL;
    p->found = (findings){0};
    if (attempt(p, parse_file_declaration, &open)) continue;
    if (open) open->found = p->found;
    p->at = after_declaration(first);
  }
}

/* A function or an extern variable that a block declares is the one at file scope, if there is one. */
static void declare_outside_name(parser *p, const specifiers *start, const declarator *declared) {
  const symbol *known = declared->name->word->symbol;
  if (known && known->depth == 0) return;
  declare(p, kind_declared(start, declared), declared->name, declared->type)->refusal = format_text(
      "'%s' is declared in a block and defined elsewhere; define it above the kernel, in this file or a header",
      declared->name->word->spelling);
}

unsigned parse_local_declaration(parser *p) {
  token *first = p->at;
  const specifiers start = parse_specifiers(p);
  bool is_needed = start.defines_record;
  while (!accept(p, ";")) {
    const declarator declared = parse_named_declarator(p, &start);
    if (declared.type->kind == TYPE_FUNCTION && is_at(p, "{")) give_up(p, "functions cannot be nested");
    if (start.is_extern || kind_declared(&start, &declared) == SYMBOL_FUNCTION) {
      declare_outside_name(p, &start, &declared);
    } else {
      is_needed = true;
      if ((start.is_static && !is_read_only(declared.type)) || start.is_thread_local)
        refuse(p, declared.name,
               "the static variable '%s' would be a separate copy on a GPU; make it const, or pass it in a view",
               declared.name->word->spelling);
      symbol *named = declare(p, kind_declared(&start, &declared), declared.name, declared.type);
      if (accept(p, "=")) initialize(p, named, !start.type);
    }
    if (!is_at(p, ";")) expect(p, ",");
  }
  if (!is_needed) replace_tokens(first, p->at, ";");
  return start.attributes.marks;
}

static void parse_body(parser *p, void *context) {
  const symbol *function = context;
  if (function->type->is_variadic)
    refuse(p, function->definition->declarator,
           "'%s' takes variable arguments, which a GPU cannot pass; give it fixed ones", function->name->spelling);
  open_scope(p);
  for (size_t i = 0; i < function->type->parameters.count; i++) {
    const field *parameter = function->type->parameters.items[i];
    symbol *named = parameter->name ? declare(p, SYMBOL_VARIABLE, parameter->name, parameter->type) : NULL;
    if (named) named->marks = parameter->marks;
    list_add(&function->definition->parameters, named);
  }
  parse_block(p);
  close_scope(p);
}

void parse_function_body(parser *p, symbol *function) {
  definition *defined = function->definition;
  p->at = defined->body;
  p->found = defined->found;
  p->function = function;
  p->around = (surroundings){0};
  while (p->gotos.count > 0) ((token *)p->gotos.items[--p->gotos.count])[1].word->first_goto = NULL;
  attempt(p, parse_body, function);
  defined->body_end = after_brackets(defined->body);
  defined->found = p->found;
}
