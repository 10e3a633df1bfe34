/* Initializers. C++ lacks most of C's designators and forbids narrowing in braces, so a braced initializer is read into
 * a tree and written back in order, with every brace and conversion spelled out. */
#include "tools/cc/front/parser.h"

enum { MAX_LEVELS = 64, MAX_ELEMENTS = 1 << 24 };

typedef struct node {
  const char *text; /* if one expression sets all of it */
  list children;    /* by index or field, with NULL for those left at zero */
} node;

/* A place in an object that is being initialized. */
typedef struct level {
  const type *type;
  node *node;
  size_t index;
} level;

typedef struct cursor {
  level levels[MAX_LEVELS], *top;
} cursor;

static node *parse_braces(parser *p, const type *whole);

static const field *field_at(const type *holder, size_t index) { return holder->record->fields.items[index]; }
static bool is_padding(const field *member) { return !member->name && member->bits >= 0; }

static const type *type_at(const type *holder, size_t index) {
  return holder->kind == TYPE_RECORD  ? field_at(holder, index)->type
         : holder->kind == TYPE_ARRAY ? holder->base
                                      : holder;
}

static bool is_exhausted(level *place) {
  const type *holder = place->type;
  if (holder->kind == TYPE_ARRAY) return holder->length >= 0 && place->index >= (size_t)holder->length;
  if (holder->kind != TYPE_RECORD) return place->index > 0;
  while (place->index < holder->record->fields.count && is_padding(field_at(holder, place->index))) place->index++;
  return place->index >= holder->record->fields.count;
}

static void advance(level *place) {
  const bool is_union = place->type->kind == TYPE_RECORD && place->type->record->is_union;
  place->index = is_union ? place->type->record->fields.count : place->index + 1;
}

static node **child_at(parser *p, level *place) {
  list *children = &place->node->children;
  if (is_exhausted(place) || place->index >= MAX_ELEMENTS) give_up(p, "the initializer has too many elements");
  if (place->type->kind == TYPE_RECORD && place->type->record->is_union && children->count != place->index + 1)
    *children = (list){0};
  while (children->count <= place->index) list_add(children, NULL);
  return (node **)&children->items[place->index];
}

static void enter_child(parser *p, cursor *place) {
  node **child = child_at(p, place->top);
  if (!*child) *child = NEW(node);
  if ((*child)->text) give_up(p, "part of an object is initialized after the whole");
  if (place->top == &place->levels[MAX_LEVELS - 1]) give_up(p, "it is nested too deeply");
  place->top[1] = (level){type_at(place->top->type, place->top->index), *child, 0};
  place->top++;
}

static void designate_member(parser *p, cursor *place) {
  const token *name = expect_identifier(p);
  list path = {0};
  if (place->top->type->kind != TYPE_RECORD || !find_member(place->top->type->record, name->word, &path))
    give_up(p, "there is no such member");
  for (size_t step = 0; step < path.count; step++) {
    if (step > 0) enter_child(p, place);
    place->top->index = 0;
    while (field_at(place->top->type, place->top->index) != path.items[step]) place->top->index++;
  }
}

static void designate_element(parser *p, cursor *place) {
  const expression index = parse_conditional(p);
  if (!index.has_value || index.value < 0 || place->top->type->kind != TYPE_ARRAY)
    give_up(p, "the index is not a simple constant");
  place->top->index = (size_t)index.value;
  expect(p, "]");
}

/* Moves to the object that the next initializer sets. */
static void move_to_next(parser *p, cursor *place) {
  if (!is_at(p, ".") && !is_at(p, "[")) {
    while (place->top > place->levels && is_exhausted(place->top)) advance(--place->top);
    return;
  }
  place->top = place->levels;
  for (bool is_first = true; !accept(p, "="); is_first = false) {
    if (!is_first) enter_child(p, place);
    if (accept(p, ".")) {
      designate_member(p, place);
    } else {
      expect(p, "[");
      designate_element(p, place);
    }
  }
}

static bool is_string_for(const expression *value, const type *target) {
  return value->is_string && target->kind == TYPE_ARRAY && is_integer(target->base);
}

static node *leaf(parser *p, const expression *value, const type *target) {
  if (!is_string_for(value, target)) convert(p, value, target);
  node *made = NEW(node);
  made->text = render_inline(value->first, value->end);
  if (is_arithmetic(target) && target->kind != value->type->kind)
    made->text = format_text("(%s)(%s)", spell_type(decayed(target)), made->text);
  return made;
}

static void parse_element(parser *p, cursor *place) {
  move_to_next(p, place);
  node **child = child_at(p, place->top);
  const type *target = type_at(place->top->type, place->top->index);
  if (is_at(p, "{")) {
    *child = parse_braces(p, target);
  } else {
    const expression value = parse_assignment(p);
    while (is_aggregate(target) && !is_string_for(&value, target) &&
           !(target->record && target->record == value.type->record)) {
      enter_child(p, place); /* its braces are left out */
      child = child_at(p, place->top);
      target = type_at(place->top->type, place->top->index);
    }
    *child = leaf(p, &value, target);
  }
  advance(place->top);
}

static node *parse_braces(parser *p, const type *whole) {
  descend(p);
  expect(p, "{");
  node *root = NEW(node);
  cursor place = {.levels = {{whole, root, 0}}};
  place.top = place.levels;
  while (!accept(p, "}")) {
    if (p->at->word->kind == TOKEN_STRING && whole->kind == TYPE_ARRAY && is_integer(whole->base)) {
      const expression string = parse_assignment(p);
      root = leaf(p, &string, whole);
    } else {
      parse_element(p, &place);
    }
    if (!is_at(p, "}")) expect(p, ",");
  }
  p->nesting--;
  return root;
}

static void write_node(parser *p, FILE *out, const node *written, const type *whole, bool is_outermost);

static void write_union_member(parser *p, FILE *out, const node *written, const type *whole) {
  const size_t index = written->children.count - 1;
  const field *member = field_at(whole, index);
  if (member->name)
    fprintf(out, ".m_%s = ", member->name->word->ascii);
  else if (index > 0)
    refuse(p, p->at - 1,
           "an anonymous member of a union can be initialized only if it comes first; assign to it instead");
  write_node(p, out, written->children.items[index], member->type, false);
}

static void write_node(parser *p, FILE *out, const node *written, const type *whole, bool is_outermost) {
  if (written && written->text) {
    fputs(written->text, out);
    return;
  }
  const size_t count = written ? written->children.count : 0;
  const bool has_braces = is_aggregate(whole) || is_outermost;
  if (has_braces) fputc('{', out);
  if (count == 0 && !is_aggregate(whole)) fputc('0', out);
  if (count > 0 && whole->kind == TYPE_RECORD && whole->record->is_union) {
    write_union_member(p, out, written, whole);
  } else {
    for (size_t index = 0; index < count; index++) {
      if (whole->kind == TYPE_RECORD && is_padding(field_at(whole, index))) continue;
      write_node(p, out, written->children.items[index], type_at(whole, index), false);
      if (index + 1 < count) fputs(", ", out);
    }
  }
  if (has_braces) fputc('}', out);
}

expression parse_initializer(parser *p, const type *initialized) {
  expression result = {.first = p->at};
  long length = UNKNOWN;
  if (is_at(p, "{")) {
    const node *root = parse_braces(p, initialized);
    text_builder text;
    write_node(p, text_open(&text), root, initialized, true);
    replace_tokens(result.first, p->at, text_close(&text));
    if (!root->text) length = (long)root->children.count;
  } else {
    result = parse_assignment(p);
    if (!is_string_for(&result, initialized)) convert(p, &result, initialized);
  }
  result.end = p->at;
  result.type = initialized->kind == TYPE_ARRAY && initialized->length == OMITTED ? array_of(initialized->base, length)
                                                                                  : initialized;
  return result;
}
