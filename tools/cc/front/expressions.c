/* Operators, and the types of their results. */
#include "tools/cc/front/parser.h"

static expression parse_cast(parser *p);
static expression parse_unary(parser *p);

static const type *pointee(parser *p, const type *t) {
  if (t->kind != TYPE_POINTER && t->kind != TYPE_ARRAY && t->kind != TYPE_FUNCTION)
    give_up(p, "what precedes is not a pointer");
  return decayed(t)->base;
}

static void check_stepping(parser *p, const token *at, const type *stepped) {
  if (stepped->kind == TYPE_POINTER && stepped->base->kind == TYPE_VOID)
    refuse(p, at, "arithmetic on void * is a GNU extension; cast it to char * first");
}

static void check_increment(parser *p, const token *at, const expression *operand) {
  const type *stepped = operand->type;
  note_possible_write(operand);
  if (stepped->kind == TYPE_BOOL)
    refuse(p, at, "GPU compilers do not take '%s' on a bool; assign to it", at->word->spelling);
  check_stepping(p, at, stepped);
}

/* A bit-field is promoted by its width, not by the type that it was declared with. */
static const type *type_in_expressions(const field *member) {
  enum { INT_BITS = 32 };
  if (member->bits < 0 || member->bits > INT_BITS || member->type->kind < TYPE_INT) return member->type;
  return basic_type(member->bits < INT_BITS || is_signed(member->type) ? TYPE_INT : TYPE_UNSIGNED);
}

static expression parse_member_access(parser *p, expression object) {
  const bool is_arrow = is_token(p->at++, "->");
  const type *holder = is_arrow ? pointee(p, object.type) : object.type;
  token *name = expect_identifier(p);
  list path = {0};
  if (holder->kind != TYPE_RECORD || !find_member(holder->record, name->word, &path))
    give_up(p, "there is no such member");
  name->text = format_text("m_%s", name->word->ascii);
  const field *member = path.items[path.count - 1];
  expression result = ending_here(p, object.first, qualified(type_in_expressions(member), holder->qualifiers));
  result.is_temporary = object.is_temporary && !is_arrow;
  result.is_bit_field = member->bits >= 0;
  note_member(&object, &result);
  return result;
}

static expression parse_subscript(parser *p, expression array) {
  expect(p, "[");
  const expression index = parse_expression(p);
  expect(p, "]");
  expression result = ending_here(p, array.first, pointee(p, is_integer(array.type) ? index.type : array.type));
  result.is_temporary = array.is_temporary && array.type->kind == TYPE_ARRAY;
  note_subscript(&array, &result);
  return result;
}

static expression parse_postfix(parser *p, expression operand) {
  for (;;) {
    if (is_at(p, "[")) {
      operand = parse_subscript(p, operand);
    } else if (is_at(p, "(")) {
      operand = parse_call(p, operand);
    } else if (is_at(p, ".") || is_at(p, "->")) {
      operand = parse_member_access(p, operand);
    } else if (is_at(p, "++") || is_at(p, "--")) {
      check_increment(p, p->at++, &operand);
      operand = ending_here(p, operand.first, decayed(operand.type));
    } else {
      return operand;
    }
  }
}

/* From the opening brace. `first` is the parenthesis before the type. */
static expression parse_compound_literal(parser *p, token *first, const type *t) {
  if (t->kind == TYPE_ARRAY)
    refuse(p, first, "an array literal does not outlive its expression on a GPU; use a named array");
  const type *completed = parse_initializer(p, t).type;
  expression literal = ending_here(p, first, completed);
  literal.is_temporary = t->kind != TYPE_ARRAY;
  wrap_tokens(first, p->at, "(GN_LITERAL", ")");
  return parse_postfix(p, literal);
}

static bool is_at_parenthesized_type(const parser *p) { return is_at(p, "(") && starts_type(p->at + 1); }

static const type *parse_parenthesized_type(parser *p) {
  expect(p, "(");
  const type *named = parse_type_name(p);
  expect(p, ")");
  return named;
}

/* A size that is known here is written out: C++ gives some expressions other types, and the operand need not exist on
 * the GPU at all. */
static expression parse_measure(parser *p) {
  token *first = p->at++, *operand = p->at;
  const findings before = p->found;
  const bool takes_type = is_at_parenthesized_type(p);
  const type *measured = takes_type ? parse_parenthesized_type(p) : parse_unary(p).type;
  if (takes_type && is_at(p, "{")) measured = parse_compound_literal(p, operand, measured).type;

  if (size_of(measured) < 0) {
    if (!is_token(first, "sizeof")) first->text = takes_type ? "alignof" : "__alignof__";
    expression result = ending_here(p, first, basic_type(TYPE_UNSIGNED_LONG));
    result.is_constant = true;
    return result;
  }
  p->found = before;
  return fold_to(p, first, TYPE_UNSIGNED_LONG, is_token(first, "sizeof") ? size_of(measured) : alignment_of(measured));
}

static expression apply_prefix(parser *p, token *operation, expression operand) {
  if (is_token(operation, "*")) return ending_here(p, operation, pointee(p, operand.type));
  if (is_token(operation, "&")) {
    note_possible_write(&operand);
    if (operand.is_temporary)
      refuse(p, operation,
             "a compound literal does not outlive its expression on a GPU, so it has no address; use a variable");
    if (operand.is_constant && operand.end == operand.first + 1)
      operand.first->text = operand.first->word->output; /* a fixed parameter */
    return ending_here(p, operation, pointer_to(operand.type));
  }
  if (is_token(operation, "++") || is_token(operation, "--")) {
    check_increment(p, operation, &operand);
    return ending_here(p, operation, decayed(operand.type));
  }
  /* -x, +x, ~x and !x are 0 - x, 0 + x, -1 ^ x and 0 == x. */
  const bool negates = is_token(operation, "!"), inverts = is_token(operation, "~");
  const expression other = {
      .type = basic_type(TYPE_INT), .first = operation, .is_constant = true, .has_value = true, .value = -inverts};
  return fold_binary(negates   ? "=="
                     : inverts ? "^"
                               : operation->word->spelling,
                     other, operand, negates ? other.type : promoted(operand.type));
}

static expression parse_complex_part(parser *p) {
  token *first = p->at++;
  const expression whole = parse_cast(p);
  if (!is_complex(whole.type)) give_up(p, "what precedes is not a complex number");
  first->text = is_token(first, "__real__") ? "GN_REAL_PART" : "GN_IMAGINARY_PART";
  wrap_tokens(whole.first, whole.end, "(", ")");
  expression part = ending_here(p, first, qualified(real_part_of(whole.type), whole.type->qualifiers));
  part.root = whole.root;
  part.is_element = whole.is_element;
  return part;
}

static expression parse_unary(parser *p) {
  descend(p);
  expression result;
  if (is_at(p, "sizeof") || is_at(p, "_Alignof")) {
    result = parse_measure(p);
  } else if (is_at(p, "__real__") || is_at(p, "__imag__")) {
    result = parse_complex_part(p);
  } else if (p->at->word->kind == TOKEN_PUNCTUATOR && is_among(p->at->word->spelling, "* & - + ! ~ ++ -- ")) {
    token *operation = p->at++;
    result = apply_prefix(p, operation, parse_cast(p));
  } else {
    result = parse_postfix(p, parse_primary(p));
  }
  p->nesting--;
  return result;
}

static expression parse_cast(parser *p) {
  if (!is_at_parenthesized_type(p)) return parse_unary(p);
  token *first = p->at;
  const type *target = parse_parenthesized_type(p);
  if (is_at(p, "{")) return parse_compound_literal(p, first, target);

  descend(p);
  const expression operand = parse_cast(p);
  p->nesting--;
  expression result = ending_here(p, first, decayed(target));
  const bool is_zero = operand.has_value && operand.value == 0;
  if (target->kind == TYPE_RECORD)
    refuse(p, first, "a cast to a struct or union is a GNU extension; use a compound literal");
  if (target->kind == TYPE_POINTER && is_integer(operand.type) && !is_zero) p->found.deeds |= DOES_FORGE_POINTERS;
  if (target->kind == TYPE_POINTER && target->base->kind == TYPE_VOID) result.has_value = is_zero; /* NULL */
  if (is_integer(target) && operand.type->kind == TYPE_POINTER) /* C++ will not truncate a pointer */
    wrap_tokens(operand.first, operand.end, "(unsigned long)", "");
  if (is_arithmetic(target) && is_arithmetic(operand.type)) {
    result.is_constant = operand.is_constant;
    result.has_value = operand.has_value && is_integer(target);
    result.value = wrap_to(target, operand.value);
  }
  return result;
}

/* 0 if the token is not a binary operator. */
static int precedence_of(const token *at) {
  static const char *const levels[] = {"|| ",    "&& ",        "| ",     "^ ",   "& ",
                                       "== != ", "< > <= >= ", "<< >> ", "+ - ", "* / % "};
  for (int level = 0; at->word->kind == TOKEN_PUNCTUATOR && level < (int)(sizeof levels / sizeof *levels); level++)
    if (is_among(at->word->spelling, levels[level])) return level + 1;
  return 0;
}

/* Gives a null pointer constant the type of the pointer beside it, and complex numbers their common type. */
static void match_operands(parser *p, const expression *a, const expression *b) {
  if (is_arithmetic(a->type) && is_arithmetic(b->type)) {
    cast_if_complex(a, common_type(a->type, b->type));
    cast_if_complex(b, common_type(a->type, b->type));
    return;
  }
  if (a->has_value && !b->has_value) convert(p, a, decayed(b->type));
  if (b->has_value && !a->has_value) convert(p, b, decayed(a->type));
}

static const type *type_of_binary(parser *p, const token *operation, const expression *left, const expression *right) {
  const char *spelling = operation->word->spelling;
  if (is_among(spelling, "== != ")) match_operands(p, left, right);
  if (is_among(spelling, "|| && == != < > <= >= ")) return basic_type(TYPE_INT);
  if (is_among(spelling, "<< >> ")) return promoted(left->type);
  const type *a = decayed(left->type), *b = decayed(right->type);
  check_stepping(p, operation, a);
  check_stepping(p, operation, b);
  if (a->kind == TYPE_POINTER) return b->kind == TYPE_POINTER ? basic_type(TYPE_LONG) : a;
  return b->kind == TYPE_POINTER ? b : common_type(a, b);
}

static expression parse_binary(parser *p, int least_precedence) {
  expression left = parse_cast(p);
  for (int precedence; (precedence = precedence_of(p->at)) >= least_precedence;) {
    const token *operation = p->at++;
    const expression right = parse_binary(p, precedence + 1);
    left = fold_binary(operation->word->spelling, left, right, type_of_binary(p, operation, &left, &right));
  }
  return left;
}

static const type *type_of_choice(const expression *first, const expression *second) {
  const type *a = decayed(first->type), *b = decayed(second->type);
  if (is_arithmetic(a) && is_arithmetic(b)) return common_type(a, b);
  if (a->kind != TYPE_POINTER && b->kind != TYPE_POINTER) return a;
  if (a->kind != TYPE_POINTER || first->has_value) return b;
  if (b->kind != TYPE_POINTER || second->has_value) return a;
  return pointer_to(
      qualified(b->base->kind == TYPE_VOID ? b->base : a->base, a->base->qualifiers | b->base->qualifiers));
}

expression parse_conditional(parser *p) {
  const expression condition = parse_binary(p, 1);
  if (!accept(p, "?")) return condition;
  if (is_at(p, ":")) give_up(p, "?: without a middle operand is a GNU extension");
  descend(p);
  const expression first = parse_expression(p);
  expect(p, ":");
  const expression second = parse_conditional(p);
  p->nesting--;

  expression result = ending_here(p, condition.first, type_of_choice(&first, &second));
  match_operands(p, &first, &second);
  if (first.is_bit_field) wrap_tokens(first.first, first.end, "+(", ")"); /* or C++ might promote neither */
  const expression *chosen = condition.value ? &first : &second;
  result.is_constant = condition.is_constant && first.is_constant && second.is_constant;
  result.has_value = result.is_constant && condition.has_value && chosen->has_value && is_integer(result.type);
  result.value = wrap_to(result.type, chosen->value);
  return result;
}

expression parse_assignment(parser *p) {
  const expression target = parse_conditional(p);
  const token *operation = p->at;
  if (operation->word->kind != TOKEN_PUNCTUATOR ||
      !is_among(operation->word->spelling, "= += -= *= /= %= <<= >>= &= |= ^= "))
    return target;
  note_possible_write(&target);
  p->at++;
  descend(p);
  const expression value = parse_assignment(p);
  p->nesting--;
  if (is_token(operation, "="))
    convert(p, &value, target.type);
  else
    check_stepping(p, operation, target.type);
  /* C lets a real number be updated by a complex one. Apart from a division, only the real part then counts. */
  if (is_complex(value.type) && !is_complex(target.type) && target.type->kind != TYPE_BOOL &&
      is_among(operation->word->spelling, "+= -= *= "))
    cast_if_complex(&value, real_part_of(value.type));
  return ending_here(p, target.first, decayed(target.type));
}

expression parse_expression(parser *p) {
  expression result = parse_assignment(p);
  while (accept(p, ",")) {
    const type *last = decayed(parse_assignment(p).type);
    result = ending_here(p, result.first, last);
  }
  return result;
}
