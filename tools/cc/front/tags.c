/* Structs, unions and enums. C++ would scope a nested record to its parent, so at file scope each becomes a definition
 * of its own. Enums have other rules in C++, so they become plain integers. */
#include <limits.h>

#include "tools/cc/front/parser.h"

enum { MAX_MEMBERS = 4096 };

static long parse_bit_width(parser *p) {
  if (!accept(p, ":")) return UNKNOWN;
  const expression width = parse_conditional(p);
  if (!width.has_value || width.value < 0 || width.value > 128) give_up(p, "the width is not a simple constant");
  return width.value;
}

static void parse_member(parser *p, const specifiers *start, record *holder) {
  const token *first = p->at;
  declarator declared = parse_declarator(p, start);
  const long bits = parse_bit_width(p);
  declared.attributes = parse_attributes(p, declared.attributes);
  if (declared.name) declared.name->text = format_text("m_%s", declared.name->word->ascii);
  if (declared.type->kind == TYPE_ARRAY && declared.type->length == OMITTED)
    refuse(p, first, "GPU compilers have no flexible array members; give the array a size, or use a pointer");
  const record *held = without_arrays(declared.type)->record;
  if (holder->is_complete || (held && !held->is_complete)) {
    refuse(p, first,
           "this member's type is incomplete, or its struct is defined twice; define each once, in plain C11");
    return;
  }
  if (holder->fields.count == MAX_MEMBERS) {
    refuse(p, first, "a struct in a kernel has at most %d members; use an array", MAX_MEMBERS);
    return;
  }
  field *member = NEW(field);
  *member =
      (field){.name = declared.name, .type = declared.type, .bits = bits, .alignment = declared.attributes.alignment};
  list_add(&holder->fields, member);
}

static void parse_members(parser *p, record *holder) {
  const token *opening = p->at;
  expect(p, "{");
  p->record_depth++;
  while (!accept(p, "}")) {
    if (skip_static_assertion(p) || accept(p, ";")) continue;
    token *first = p->at;
    const specifiers start = parse_specifiers(p);
    if (is_at(p, ";") && !start.defines_record) {
      replace_tokens(first, ++p->at, ""); /* it only declared a tag */
      continue;
    }
    do parse_member(p, &start, holder);
    while (accept(p, ","));
    expect(p, ";");
  }
  p->record_depth--;
  if (opening->is_packed)
    refuse(p, opening, "#pragma pack would give this struct another layout on a GPU; define it outside the pragma");
  if (holder->fields.count == 0) refuse(p, opening, "an empty struct has another size on a GPU; give it a member");
}

static symbol *make_tag(parser *p, const token *keyword, const token *name) {
  record *holder = NEW(record);
  holder->is_union = is_token(keyword, "union");
  const type *made = copy_type(&(type){.kind = TYPE_RECORD, .record = holder});
  symbol *tag = name ? declare(p, SYMBOL_TAG, name, made) : NEW(symbol);
  if (!name)
    *tag = (symbol){.kind = SYMBOL_TAG, .type = made, .declared_at = keyword, .name = keyword->word, .depth = p->depth};
  tag->output = name ? format_text("%s t_%s", keyword->word->spelling, name->word->ascii)
                     : format_text("%s t_%d", keyword->word->spelling, p->anonymous_records++);
  return tag;
}

static symbol *find_or_make_tag(parser *p, const token *keyword, const token *name) {
  symbol *known = name ? name->word->tag : NULL;
  const bool declares_anew = is_at(p, "{") || is_at(p, ";");
  if (known && known->type->kind == TYPE_RECORD && (known->depth == p->depth || !declares_anew)) return known;
  return make_tag(p, keyword, name);
}

static void parse_record_body(parser *p, record *holder, attributes given) {
  parse_members(p, holder);
  holder->alignment = parse_attributes(p, given).alignment;
  lay_out_record(holder);
}

/* Moves the definition, which ends at the parser's place, out of the declaration that holds it. */
static void hoist(parser *p, symbol *tag, token *keyword, const token *opening, const token *closing) {
  text_builder text;
  line_writer writer = {.out = text_open(&text)};
  fprintf(writer.out, "%s ", tag->output);
  render_lines(&writer, opening, closing);
  fprintf(writer.out, "__attribute__((aligned(%ld)));\n", tag->type->record->alignment);
  tag->definition = define_with_text(text_close(&text));
  tag->definition->found = p->found;
  tag->definition->declarator_end = p->at;
  replace_tokens(keyword, p->at, tag->output);
}

const type *parse_record(parser *p, specifiers *within) {
  const findings outer = p->found;
  token *keyword = p->at++;
  const attributes given = parse_attributes(p, (attributes){0});
  token *name = p->at->word->kind == TOKEN_IDENTIFIER ? p->at++ : NULL, *opening = p->at;
  if (name) name->text = format_text("t_%s", name->word->ascii);
  symbol *tag = find_or_make_tag(p, keyword, name);
  if (!is_at(p, "{")) {
    note_use(p, tag, keyword);
    return tag->type;
  }

  token *closing = after_brackets(opening);
  const bool is_anonymous_member = !name && p->record_depth > 0 && is_token(closing, ";");
  if (p->depth > 0 && name && p->record_depth > 0)
    refuse(p, name, "inside a function, a struct with a tag cannot be defined within another; define '%s' first",
           name->word->spelling);
  parse_record_body(p, tag->type->record, given);
  if (p->found.problems != outer.problems)
    tag->type->record->size = UNKNOWN; /* it may be packed, so no size is folded */
  within->defines_record = p->depth > 0 || is_anonymous_member;
  if (within->defines_record) return tag->type;

  hoist(p, tag, keyword, opening, closing);
  p->found = outer;
  note_use(p, tag, keyword);
  return tag->type;
}

/* Returns the type that gcc and clang give the enum, or NULL if that is not an int or an unsigned. */
static const type *parse_enumerators(parser *p) {
  bool is_known = true, are_all_known = true, has_negative = false;
  for (long value = 0; !accept(p, "}"); value++) {
    const token *name = expect_identifier(p);
    parse_attributes(p, (attributes){0});
    if (accept(p, "=")) {
      const expression given = parse_conditional(p);
      is_known = given.has_value && (given.value >= 0 || is_signed(given.type));
      value = given.value;
    }
    is_known = is_known && value >= INT_MIN && value <= INT_MAX;
    if (!is_known) value = 0;
    are_all_known &= is_known;
    has_negative |= value < 0;

    symbol *enumerator = declare(p, SYMBOL_ENUMERATOR, name, basic_type(TYPE_INT));
    enumerator->value = value;
    if (!is_known)
      enumerator->refusal =
          format_text("the enumerator '%s' is not a simple constant that fits an int; make it a static const",
                      name->word->spelling);
    if (!is_at(p, "}")) expect(p, ",");
  }
  return are_all_known ? basic_type(has_negative ? TYPE_INT : TYPE_UNSIGNED) : NULL;
}

const type *parse_enum(parser *p) {
  token *keyword = p->at++;
  const findings before = p->found;
  parse_attributes(p, (attributes){0});
  const token *name = p->at->word->kind == TOKEN_IDENTIFIER ? p->at++ : NULL;
  const type *found = name && name->word->tag && is_integer(name->word->tag->type) ? name->word->tag->type : NULL;
  if (accept(p, "{")) {
    const findings outside = p->found;
    found = parse_enumerators(p);
    p->found = outside;
    parse_attributes(p, (attributes){0});
    if (p->found.problems != before.problems) found = NULL; /* it is packed */
    p->found = before;
    if (name) declare(p, SYMBOL_TAG, name, found ? found : basic_type(TYPE_FOREIGN));
    if (!found && is_at(p, ";")) found = basic_type(TYPE_INT); /* nothing has the type */
  }
  if (!found) {
    refuse(p, keyword,
           "this enum is packed, or not all of its values are simple constants that fit an int; use an integer type");
    found = basic_type(TYPE_INT);
  }
  replace_tokens(keyword, p->at, spell_type(found));
  return found;
}
