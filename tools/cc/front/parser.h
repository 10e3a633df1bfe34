/* A parser for C11 that builds no tree. As it goes it works out types, rewrites the tokens that C++ would read
 * differently, and notes what each declaration uses and what in it a GPU could not run. Those problems count only if a
 * kernel reaches the declaration, and a function's body is parsed only then. */
#ifndef CC_FRONT_PARSER_H
#define CC_FRONT_PARSER_H

#include <setjmp.h>

#include "tools/cc/front/types.h"

/* What attributes say about a declaration. Most come from GN_MARK. */
enum {
  MARK_ENTRY = 1 << 0,
  MARK_HOST_ONLY = 1 << 1,
  MARK_FIXED = 1 << 2,
  MARK_REDUCTION = 1 << 3,
  MARK_SPLIT_LOOP = 1 << 4,
  MARK_VECTOR_LOOP = 1 << 5,
  MARK_ONCE_BLOCK = 1 << 6,
  MARK_TAKES_SCRATCH = 1 << 7,
  MARK_SIGNALS = 1 << 8,
  MARK_ALWAYS_INLINE = 1 << 9,
  MARK_NO_INLINE = 1 << 10,
  MARK_GNU_INLINE = 1 << 11,
  MARK_BOUNDS_CHECK = 1 << 12, /* it runs only when bounds are checked, so it says nothing about the kernel */
  MARK_USES_SLOTS = 1 << 13,
  MARK_TEAM = 1 << 14,
  MARK_BURST = 1 << 15 /* its first number is how many passes of the split loop inside go at once */
};

/* What a declaration does, that the runtime wants to know of the kernels that reach it. */
enum {
  DOES_LOOP = 1,
  DOES_FORGE_POINTERS = 2,
  DOES_SIGNAL = 4,
  DOES_PRINT = 8,
  DOES_CALL_INDIRECTLY = 16,
  DOES_TAKE_SCRATCH = 32,
  DOES_USE_SLOTS = 64
};

typedef struct problem {
  const token *at;
  const char *message;
  bool is_reported;
  struct problem *next;
} problem;

typedef struct reference {
  struct symbol *symbol;
  const token *at;
  bool is_in_loop, is_refused;
  struct reference *next;
} reference;

/* A split loop that has no loop in it. */
typedef struct inner_loop {
  token *burst;
  long tokens;
  const reference *references, *references_end;
  struct inner_loop *next;
} inner_loop;

/* The lists only grow at the front, so a copy of this is a snapshot to go back to. */
typedef struct findings {
  reference *references;
  problem *problems;
  inner_loop *inner_loops;
  unsigned deeds;
  long scratch_alignment;
  long repeated_tokens; /* that unrolling its short loops would add */
} findings;

typedef enum symbol_kind {
  SYMBOL_TAG,
  SYMBOL_TYPEDEF,
  SYMBOL_FUNCTION,
  SYMBOL_VARIABLE,
  SYMBOL_ENUMERATOR
} symbol_kind;

/* The definition of one name at file scope: the smallest thing that is embedded. */
typedef struct definition {
  token *specifiers, *specifiers_end, *declarator, *declarator_end;
  token *body, *body_end; /* of a function; `body_end` is set once it is parsed */
  const char *text;       /* in place of the tokens */
  findings found;
  list parameters; /* of symbols, or NULL where there is no name, once the body is parsed */
} definition;

typedef struct symbol {
  symbol_kind kind;
  const type *type;
  const token *declared_at;
  word *name;
  int depth; /* 0 at file scope */
  struct symbol *shadowed;
  unsigned marks;
  bool is_constant, has_value; /* to the GPU compiler; and to this one */
  long value;
  bool is_initialized;
  int possible_writes; /* the uses of a variable that are not known only to read; see reading.c */
  const char *refusal; /* why kernels cannot use it */
  const char *output;  /* for tags */
  definition *definition;
  struct reach *reach; /* see reach.h */
} symbol;

/* What surrounds a statement. The strings name a team construct that control must not leave. */
typedef struct surroundings {
  const char *barring_return, *barring_break, *barring_continue;
  bool is_loop, is_vector_loop;
  const token *switch_body;
  token *burst; /* of the split loop that comes next */
} surroundings;

typedef struct parser {
  token *at;
  int depth, nesting, record_depth, anonymous_records;
  list scopes; /* the symbols of open blocks, each block after a NULL */
  findings found;
  const symbol *function;
  surroundings around;
  list gotos;
  list entries;      /* the kernels' entry points */
  list placeholders; /* names that only a launch defines */
  jmp_buf *recovery;
} parser;

typedef struct expression {
  const type *type;
  token *first, *end;
  bool is_constant, has_value, is_string, is_temporary, is_bit_field;
  long value;
  symbol *function; /* if it names one */
  symbol *root;     /* the variable that it is, or is a pointer in, or an element behind such a pointer */
  bool is_element;
} expression;

typedef struct attributes {
  unsigned marks;
  long alignment;
} attributes;

typedef struct specifiers {
  const type *type; /* NULL for __auto_type */
  attributes attributes;
  bool is_typedef, is_static, is_extern, is_thread_local, defines_record;
} specifiers;

typedef struct declarator {
  token *name; /* NULL if it is abstract */
  const type *type;
  attributes attributes;
} declarator;

/* parser.c */
bool is_token(const token *at, const char *spelling);
bool is_at(const parser *p, const char *spelling);
bool accept(parser *p, const char *spelling);
void expect(parser *p, const char *spelling);
token *expect_identifier(parser *p);
token *after_brackets(token *opening);
expression ending_here(const parser *p, token *first, const type *t);
void descend(parser *p); /* guards the stack; undo with p->nesting-- */
__attribute__((format(printf, 3, 4))) void refuse(parser *p, const token *at, const char *format, ...);
_Noreturn void give_up(parser *p, const char *why);

/* Runs `step`. If that gives up, the reason joins p->found, the scopes close, and the result is false. */
bool attempt(parser *p, void (*step)(parser *p, void *context), void *context);

void open_scope(parser *p);
void close_scope(parser *p);
symbol *declare(parser *p, symbol_kind kind, const token *name, const type *declared_type);
void note_use(parser *p, symbol *used, const token *at);
definition *define_with_text(const char *text);

/* specifiers.c, tags.c and declarators.c */
bool starts_type(const token *at);
attributes parse_attributes(parser *p, attributes known);
unsigned parse_qualifiers(parser *p);
specifiers parse_specifiers(parser *p);
const type *parse_record(parser *p, specifiers *within);
const type *parse_enum(parser *p);
declarator parse_declarator(parser *p, const specifiers *start);
const type *parse_type_name(parser *p);

/* declarations.c */
void parse_file(parser *p);
bool skip_static_assertion(parser *p);
unsigned parse_local_declaration(parser *p); /* returns its marks */
void parse_function_body(parser *p, symbol *function);

/* initializers.c; returns the initializer's expression, if it is one, with the completed type */
expression parse_initializer(parser *p, const type *initialized);

/* statements.c */
void parse_block(parser *p);

/* expressions.c, operands.c, calls.c and constants.c */
expression parse_expression(parser *p);
expression parse_assignment(parser *p);
expression parse_conditional(parser *p);
expression parse_primary(parser *p);
expression parse_call(parser *p, expression callee);
expression parse_number(parser *p);
expression parse_character(parser *p);
expression fold_binary(const char *operation, expression left, expression right, const type *result);

/* Replaces the tokens from `first` up to the parser's place with a literal. */
expression fold_to(parser *p, token *first, type_kind kind, long value);

/* reading.c; the first two give `result` its root */
void note_member(const expression *object, expression *result);
void note_subscript(const expression *array, expression *result);
void note_possible_write(const expression *target);
void note_harmless_use(const expression *used);

/* Makes the conversion that C would make in an assignment, where C++ would not. */
void convert(parser *p, const expression *value, const type *target);
void cast_if_complex(const expression *value, const type *target);

#endif
