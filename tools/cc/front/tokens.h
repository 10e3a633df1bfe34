/* Preprocessed C as tokens. Translation edits the text of each token in place, and rendering reads it back. */
#ifndef CC_FRONT_TOKENS_H
#define CC_FRONT_TOKENS_H

#include "tools/cc/support.h"

typedef enum token_kind {
  TOKEN_END,
  TOKEN_IDENTIFIER,
  TOKEN_SPECIFIER, /* a keyword that can start a declaration */
  TOKEN_KEYWORD,
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  TOKEN_PUNCTUATOR
} token_kind;

/* There is one of these for each spelling. */
typedef struct word {
  const char *spelling; /* GNU's other spellings of a keyword have the standard one */
  const char *ascii;    /* the same, unless it is a name with other letters, which GPU compilers reject */
  const char *output; /* an identifier gets a prefix, which keeps it clear of C++'s keywords and the GPU's built-ins */
  token_kind kind;
  struct symbol *symbol, *tag;    /* its innermost meanings */
  const struct token *label;      /* where it was last defined as one */
  const struct token *first_goto; /* to it, in the function that is being parsed */
} word;

typedef struct token {
  word *word;
  const char *text;   /* what the GPU compiler will see */
  const char *file;   /* as a string literal */
  const char *pragma; /* one before this token that changes what the code means */
  int line;
  bool is_in_system_header, is_packed;
} token;

/* Ends with a TOKEN_END. */
token *tokenize(const char *source);
word *intern(const char *spelling, size_t length);

const char *file_name_of(const token *at);

/* Ranges are half open. */
void replace_tokens(token *first, token *end, const char *text);
void wrap_tokens(token *first, token *end, const char *before, const char *after);
char *render_inline(const token *first, const token *end);

/* Keeps each token on its line of the user's file. */
typedef struct line_writer {
  FILE *out;
  const char *file;
  int line;
} line_writer;
void render_lines(line_writer *writer, const token *first, const token *end);

#endif
