/* Statements, and the rules for leaving a team's split loops and once-blocks. */
#include <stdlib.h>

#include "tools/cc/front/parser.h"

enum { FEW_PASSES = 9, MOST_REPEATED_TOKENS = 1 << 16 };

static void parse_statement(parser *p);

static expression parse_condition(parser *p) {
  expect(p, "(");
  const expression condition = parse_expression(p);
  expect(p, ")");
  return condition;
}

static bool starts_declaration(const parser *p) { return starts_type(p->at) && !is_token(p->at + 1, ":"); }

static void parse_if(parser *p) {
  do {
    parse_condition(p);
    parse_statement(p);
    if (!accept(p, "else")) return;
  } while (accept(p, "if"));
  parse_statement(p);
}

static void enter_loop(parser *p) {
  p->around.is_loop = true;
  p->around.barring_break = p->around.barring_continue = NULL;
}

static void enter_team_construct(parser *p, unsigned marks) {
  surroundings *around = &p->around;
  if (marks & MARK_ONCE_BLOCK)
    around->barring_return = around->barring_break = around->barring_continue = "GN_ONCE block";
  if (marks & (MARK_SPLIT_LOOP | MARK_VECTOR_LOOP))
    around->barring_return = around->barring_break = "loop that a team splits";
  around->is_vector_loop |= (marks & MARK_VECTOR_LOOP) != 0;
}

static void refuse_leaving(parser *p, const token *keyword, const char *construct) {
  if (construct)
    refuse(p, keyword,
           "'%s' cannot leave a %s, because what it skips differs between backends; put the rest under an 'if'",
           keyword->word->spelling, construct);
}

static void check_gotos(parser *p, size_t first_goto, const token *body) {
  for (size_t g = first_goto; g < p->gotos.count; g++) {
    const token *keyword = p->gotos.items[g], *label = keyword[1].word->label;
    if (!label || label < body || label >= p->at) refuse_leaving(p, keyword, p->around.barring_return);
  }
}

/* Of a number or an enumerator that is followed by a semicolon. */
static bool has_last_value(const token *at, long *value) {
  const symbol *named = at->word->symbol;
  if (at->word->kind == TOKEN_END || !is_token(at + 1, ";")) return false;
  *value = named ? named->value : strtol(at->word->spelling, NULL, 0);
  return named ? named->has_value : at->word->kind == TOKEN_NUMBER;
}

/* For `for (... = a; i < b; ...)` with constant bounds that are close together, and otherwise 0. The step is taken on
 * trust, since this only tunes launches. */
static long count_few_passes(const token *condition) {
  const bool is_negative = is_token(condition - 3, "-");
  long first = 0, last = 0;
  if (!is_token(condition - 3 - is_negative, "=") || !has_last_value(condition - 2, &first) ||
      condition->word->kind != TOKEN_IDENTIFIER)
    return 0;
  const bool includes_last = is_token(condition + 1, "<=");
  if (!(includes_last || is_token(condition + 1, "<")) || !has_last_value(condition + 2, &last)) return 0;
  const unsigned long passes =
      (unsigned long)last + includes_last - (is_negative ? -(unsigned long)first : (unsigned long)first);
  return passes <= FEW_PASSES ? (long)passes : 0;
}

static token *first_number(token *at, const token *end) {
  while (at < end && at->word->kind != TOKEN_NUMBER) at++;
  return at < end ? at : NULL;
}

static void parse_split_body(parser *p) {
  token *const body = p->at, *const burst = p->around.burst;
  const findings before = p->found;
  p->around.burst = NULL;
  p->found.deeds &= ~(unsigned)DOES_LOOP;
  parse_statement(p);
  if (burst && !(p->found.deeds & DOES_LOOP)) {
    inner_loop *noted = NEW(inner_loop);
    *noted = (inner_loop){burst, p->at - body + p->found.repeated_tokens - before.repeated_tokens, p->found.references,
                          before.references, p->found.inner_loops};
    p->found.inner_loops = noted;
  }
  p->found.deeds |= before.deeds;
}

/* Returns whether it may run many times. */
static bool parse_for(parser *p) {
  expect(p, "(");
  open_scope(p);
  unsigned marks = 0;
  if (starts_declaration(p)) {
    token *const declaration = p->at;
    marks = parse_local_declaration(p);
    if (marks & MARK_BURST) p->around.burst = first_number(declaration, p->at);
  } else {
    if (!is_at(p, ";")) parse_expression(p);
    expect(p, ";");
  }
  const long passes = count_few_passes(p->at), repeated_before = p->found.repeated_tokens;
  enter_loop(p);
  if (!is_at(p, ";")) parse_expression(p);
  expect(p, ";");
  if (!is_at(p, ")")) parse_expression(p);
  expect(p, ")");

  enter_team_construct(p, marks);
  const size_t first_goto = p->gotos.count;
  token *body = p->at;
  (marks & (MARK_SPLIT_LOOP | MARK_VECTOR_LOOP) ? parse_split_body : parse_statement)(p);
  if (marks & (MARK_ONCE_BLOCK | MARK_SPLIT_LOOP | MARK_VECTOR_LOOP)) check_gotos(p, first_goto, body);
  if (is_token(body, "{"))
    wrap_tokens(body, p->at, "{", "}"); /* in C, the body may declare the loop's variable again */
  close_scope(p);
  const long each_pass = p->at - body + p->found.repeated_tokens - repeated_before;
  if (!passes || each_pass > MOST_REPEATED_TOKENS) return true;
  p->found.repeated_tokens += (passes - 1) * each_pass;
  return false;
}

/* Returns whether it may run more than once. */
static bool parse_do(parser *p) {
  enter_loop(p);
  parse_statement(p);
  expect(p, "while");
  const expression condition = parse_condition(p);
  expect(p, ";");
  return !condition.has_value || condition.value != 0;
}

/* False if the statement is not a loop or a switch. */
static bool parse_breakable(parser *p) {
  const surroundings outside = p->around;
  bool repeats = true;
  if (accept(p, "for")) {
    repeats = parse_for(p);
  } else if (accept(p, "while")) {
    enter_loop(p);
    parse_condition(p);
    parse_statement(p);
  } else if (accept(p, "do")) {
    repeats = parse_do(p);
  } else if (accept(p, "switch")) {
    repeats = false;
    parse_condition(p);
    p->around.barring_break = NULL;
    p->around.switch_body = p->at;
    parse_statement(p);
  } else {
    return false;
  }
  if (repeats) p->found.deeds |= DOES_LOOP;
  p->around = outside;
  return true;
}

/* False if the statement is not a jump. */
static bool parse_jump(parser *p) {
  const token *keyword = p->at;
  if (accept(p, "return")) {
    refuse_leaving(p, keyword, p->around.barring_return);
    if (!is_at(p, ";")) {
      const expression returned = parse_expression(p);
      convert(p, &returned, p->function->type->base);
    }
  } else if (accept(p, "break")) {
    refuse_leaving(p, keyword, p->around.barring_break);
  } else if (accept(p, "continue")) {
    refuse_leaving(p, keyword, p->around.barring_continue);
  } else if (accept(p, "goto")) {
    word *label = expect_identifier(p)->word;
    if (!label->first_goto) label->first_goto = keyword;
    list_add(&p->gotos, keyword);
  } else {
    return false;
  }
  expect(p, ";");
  return true;
}

/* AMD's compiler does not let a jump from `origin` to here pass an initializer whose variable is still in scope. */
static void check_jump_from(parser *p, const token *origin) {
  for (size_t s = p->scopes.count; origin && s > 0; s--) {
    symbol *passed = p->scopes.items[s - 1];
    if (passed && passed->declared_at < origin) return;
    if (!passed || !passed->is_initialized) continue;
    passed->is_initialized = false;
    refuse(p, passed->declared_at,
           "a jump passes the initializer of '%s', which GPU compilers reject; put braces around the "
           "statements that use it, or assign its value in a statement of its own",
           passed->name->spelling);
  }
}

static bool accept_label(parser *p) {
  if (is_at(p, "case") || is_at(p, "default")) check_jump_from(p, p->around.switch_body);
  if (accept(p, "case")) {
    parse_conditional(p);
    if (is_at(p, "...")) give_up(p, "case ranges are a GNU extension");
  } else if (p->at->word->kind == TOKEN_IDENTIFIER && is_token(p->at + 1, ":")) {
    check_jump_from(p, p->at->word->first_goto);
    p->at->word->label = p->at;
    p->at++;
    p->found.deeds |= DOES_LOOP; /* a goto may come back to it */
    p->around.is_loop = true;
  } else if (!accept(p, "default")) {
    return false;
  }
  expect(p, ":");
  p->at[-1].text = is_at(p, "}") ? ": ;" : ":";
  return true;
}

static void parse_simple_statement(parser *p) {
  if (is_at(p, "asm")) {
    refuse(p, p->at, "inline assembly cannot run on a GPU; write it in C");
    while (!is_at(p, "(") && p->at->word->kind != TOKEN_END) p->at++;
    p->at = after_brackets(p->at);
  } else if (!is_at(p, ";")) {
    parse_expression(p);
  }
  expect(p, ";");
}

static void parse_statement(parser *p) {
  descend(p);
  if (p->at->pragma)
    refuse(p, p->at, "'#pragma %s' means nothing on a GPU; use a reduce clause or a team's own constructs",
           p->at->pragma);
  while (accept_label(p)) continue;
  if (is_at(p, "__attribute__") && is_token(after_brackets(p->at + 1), ";")) parse_attributes(p, (attributes){0});

  if (is_at(p, "{"))
    parse_block(p);
  else if (accept(p, "if"))
    parse_if(p);
  else if (starts_declaration(p))
    parse_local_declaration(p);
  else if (!is_at(p, "}") && !skip_static_assertion(p) && !parse_breakable(p) && !parse_jump(p))
    parse_simple_statement(p);
  p->nesting--;
}

void parse_block(parser *p) {
  expect(p, "{");
  open_scope(p);
  while (!accept(p, "}")) parse_statement(p);
  close_scope(p);
}
