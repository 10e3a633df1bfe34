/* Declaration specifiers: storage, qualifiers, attributes and the basic types. */
#include <string.h>

#include "tools/cc/front/parser.h"

enum { LARGEST_ALIGNMENT = 16 };

static const struct {
  const char *name;
  unsigned mark;
} marking_attributes[] = {{"gn_entry", MARK_ENTRY},           {"gn_host_only", MARK_HOST_ONLY},
                          {"gn_own_team", MARK_TEAM},         {"gn_burst", MARK_BURST},
                          {"gn_fixed", MARK_FIXED},           {"gn_reduction", MARK_REDUCTION},
                          {"gn_split_loop", MARK_SPLIT_LOOP}, {"gn_vector_loop", MARK_VECTOR_LOOP},
                          {"gn_once_block", MARK_ONCE_BLOCK}, {"gn_takes_scratch", MARK_TAKES_SCRATCH},
                          {"gn_signals", MARK_SIGNALS},       {"gn_bounds_check", MARK_BOUNDS_CHECK},
                          {"gn_uses_slots", MARK_USES_SLOTS}, {"always_inline", MARK_ALWAYS_INLINE},
                          {"noinline", MARK_NO_INLINE},       {"gnu_inline", MARK_GNU_INLINE}};

static const char refused_attributes[] =
    "packed vector_size ext_vector_type mode cleanup transparent_union scalar_storage_order ms_struct overloadable "
    "weak ";

bool starts_type(const token *at) {
  return at->word->kind == TOKEN_SPECIFIER || (at->word->symbol && at->word->symbol->kind == SYMBOL_TYPEDEF);
}

/* From the opening parenthesis of _Alignas or `aligned`. */
static long parse_alignment(parser *p) {
  expect(p, "(");
  long alignment = 0;
  if (starts_type(p->at)) {
    alignment = alignment_of(parse_type_name(p));
  } else {
    const expression asked = parse_conditional(p);
    if (!asked.has_value || asked.value < 0 || asked.value > 1 << 28)
      give_up(p, "the alignment is not a simple constant");
    alignment = asked.value;
  }
  expect(p, ")");
  return alignment;
}

static void require_alignment(attributes *known, long alignment, token *first, token *end) {
  if (alignment > known->alignment) known->alignment = alignment;
  replace_tokens(first, end, alignment ? format_text("__attribute__((aligned(%ld)))", alignment) : "");
}

/* Returns the alignment that it asks for, or 0. */
static long parse_attribute(parser *p, attributes *known) {
  const token *at = p->at;
  if (at->word->kind == TOKEN_END) give_up(p, "an attribute is cut short");
  const char *name = p->at++->word->spelling;
  if (starts_with(name, "__") && ends_with(name + 2, "__")) name = copy_text(name + 2, strlen(name) - 4);

  if (same_text(name, "aligned")) return is_at(p, "(") ? parse_alignment(p) : LARGEST_ALIGNMENT;
  if (is_among(name, refused_attributes))
    refuse(p, at, "the attribute '%s' would not mean the same on a GPU; do without it here", name);
  for (size_t a = 0; a < sizeof marking_attributes / sizeof *marking_attributes; a++)
    if (same_text(name, marking_attributes[a].name)) known->marks |= marking_attributes[a].mark;
  if (is_at(p, "(")) p->at = after_brackets(p->at);
  return 0;
}

/* Of all attributes, only alignment goes on to the GPU compiler. */
attributes parse_attributes(parser *p, attributes known) {
  while (is_at(p, "__attribute__")) {
    token *first = p->at++;
    long alignment = 0;
    expect(p, "(");
    expect(p, "(");
    while (!accept(p, ")")) {
      const long asked = accept(p, ",") ? 0 : parse_attribute(p, &known);
      if (asked > alignment) alignment = asked;
    }
    expect(p, ")");
    require_alignment(&known, alignment, first, p->at);
  }
  return known;
}

static void refuse_atomic(parser *p) {
  refuse(p, p->at, "_Atomic types do not exist on a GPU; use a plain type, with gn_atomic_add and its kin");
}

unsigned parse_qualifiers(parser *p) {
  for (unsigned qualifiers = 0;; p->at++) {
    if (is_at(p, "const"))
      qualifiers |= QUALIFIED_CONST;
    else if (is_at(p, "volatile"))
      qualifiers |= QUALIFIED_VOLATILE;
    else if (is_at(p, "restrict"))
      p->at->text = "GN_RESTRICT";
    else if (is_at(p, "_Atomic") && !is_token(p->at + 1, "("))
      refuse_atomic(p);
    else
      return qualifiers;
  }
}

/* An arithmetic type is written out, since C++ gives comparisons and characters other types than C does. */
static const type *parse_typeof(parser *p) {
  token *first = p->at++;
  const findings before = p->found;
  expect(p, "(");
  const bool takes_type = starts_type(p->at);
  const type *found = takes_type ? parse_type_name(p) : parse_expression(p).type;
  expect(p, ")");
  first->text = takes_type ? "GN_TYPE" : "GN_TYPE_OF";
  if (is_arithmetic(found)) {
    p->found = before;
    replace_tokens(first, p->at, format_text("GN_TYPE(%s)", spell_type(found)));
  }
  return found;
}

/* The keywords that together name an arithmetic type. */
typedef struct type_words {
  const token *first;
  token *noun;
  int longs;
  bool is_short, is_signed, is_unsigned, is_complex;
} type_words;

static bool accept_type_word(parser *p, type_words *words) {
  const char *spelling = p->at->word->spelling;
  if (!is_among(spelling, "int long unsigned char double float void short signed _Bool _Complex __int128 "))
    return false;
  if (is_among(spelling, "char double float void _Bool __int128 ")) words->noun = p->at;
  if (is_at(p, "_Bool")) p->at->text = "GN_BOOL";
  words->longs += is_at(p, "long");
  words->is_short |= is_at(p, "short");
  words->is_signed |= is_at(p, "signed");
  words->is_unsigned |= is_at(p, "unsigned");
  if (is_at(p, "_Complex")) p->at->text = "";
  words->is_complex |= is_at(p, "_Complex");
  if (!words->first) words->first = p->at;
  p->at++;
  return true;
}

static type_kind kind_named_by(parser *p, const type_words *words) {
  const char *noun = words->noun ? words->noun->word->spelling : NULL;
  if (words->is_complex && noun && !words->longs && is_among(noun, "float double ")) {
    const type *whole = complex_of(basic_type(same_text(noun, "float") ? TYPE_FLOAT : TYPE_DOUBLE));
    words->noun->text = spell_type(whole);
    return whole->kind;
  }
  if (words->is_complex) {
    refuse(p, words->first, "this _Complex type does not exist on a GPU; use float _Complex or double _Complex");
    return TYPE_FOREIGN;
  }
  if (!noun)
    return (words->is_short    ? TYPE_SHORT
            : words->longs > 1 ? TYPE_LONG_LONG
            : words->longs     ? TYPE_LONG
                               : TYPE_INT) +
           words->is_unsigned;
  if (same_text(noun, "char"))
    return words->is_unsigned ? TYPE_UNSIGNED_CHAR : words->is_signed ? TYPE_SIGNED_CHAR : TYPE_CHAR;
  if (same_text(noun, "void")) return TYPE_VOID;
  if (same_text(noun, "_Bool")) return TYPE_BOOL;
  if (same_text(noun, "float")) return TYPE_FLOAT;
  if (same_text(noun, "double") && !words->longs) return TYPE_DOUBLE;
  if (same_text(noun, "double"))
    refuse(p, words->first, "long double would be only a double on a GPU; use double");
  else
    refuse(p, words->first, "%s is not available in kernels; use a 64-bit type", noun);
  return TYPE_FOREIGN;
}

/* Whoever emits a declaration at file scope says how it is stored. */
static bool accept_storage(parser *p, specifiers *found) {
  if (!is_among(p->at->word->spelling, "extern static typedef inline register auto _Thread_local _Noreturn "))
    return false;
  found->is_typedef |= is_at(p, "typedef");
  found->is_static |= is_at(p, "static");
  found->is_extern |= is_at(p, "extern");
  found->is_thread_local |= is_at(p, "_Thread_local");
  if (!is_at(p, "typedef") && !(is_at(p, "static") && p->depth > 0)) p->at->text = "";
  p->at++;
  return true;
}

static const type *parse_named_type(parser *p, specifiers *found) {
  if (is_at(p, "struct") || is_at(p, "union")) return parse_record(p, found);
  if (is_at(p, "enum")) return parse_enum(p);
  if (is_at(p, "typeof")) return parse_typeof(p);
  if (is_at(p, "__auto_type")) {
    p->at++->text = "GN_AUTO_TYPE";
    return NULL;
  }
  if (is_at(p, "_Atomic")) {
    refuse_atomic(p);
    p->at = after_brackets(p->at + 1);
    return basic_type(TYPE_FOREIGN);
  }
  symbol *named = p->at->word->symbol;
  if (!named) give_up(p, "a type was expected");
  note_use(p, named, p->at++);
  return named->type;
}

specifiers parse_specifiers(parser *p) {
  specifiers found = {0};
  type_words words = {0};
  unsigned qualifiers = 0;
  bool is_named = false;
  descend(p);
  while (qualifiers |= parse_qualifiers(p), starts_type(p->at)) {
    token *first = p->at;
    if (first->word->kind == TOKEN_IDENTIFIER && (is_named || words.first)) break;
    if (is_at(p, "__attribute__")) {
      found.attributes = parse_attributes(p, found.attributes);
    } else if (accept(p, "_Alignas")) {
      const long alignment = parse_alignment(p);
      require_alignment(&found.attributes, alignment, first, p->at);
    } else if (!accept_storage(p, &found) && !accept_type_word(p, &words)) {
      found.type = parse_named_type(p, &found);
      is_named = true;
    }
  }
  p->nesting--;
  if (!is_named && !words.first) give_up(p, "a type was expected");
  if (words.first) found.type = basic_type(kind_named_by(p, &words));
  if (found.type) found.type = qualified(found.type, qualifiers);
  return found;
}
