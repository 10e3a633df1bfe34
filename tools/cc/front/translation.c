/* Finds the kernels, and turns the definitions that they reach into pieces of text. */
#include "tools/cc/front/translation.h"

#include <stdlib.h>
#include <string.h>

#include "tools/cc/front/reach.h"

#define ENTRY_SUFFIX "_gn_entry"

/* In this order, each piece needs only those before it. */
enum { PHASE_TAGS, PHASE_TYPES, PHASE_PROTOTYPES, PHASE_CONSTANTS, PHASE_FUNCTIONS };

typedef struct translator {
  parser parser;
  const token *first_token;
  translation result;
} translator;

bool may_have_kernels(const char *preprocessed) { return strstr(preprocessed, ENTRY_SUFFIX); }

static void add_piece(translator *t, symbol *owner, int phase, const token *place, const char *text) {
  piece *added = NEW(piece);
  *added = (piece){.text = text, .phase = phase, .position = (size_t)(place - t->first_token)};
  list_add(&owner->reach->pieces, added);
  list_add(&t->result.pieces, added);
}

static char *render_definition(const definition *defined, const char *storage, bool with_body) {
  text_builder text;
  line_writer writer = {.out = text_open(&text)};
  fputs(storage, writer.out);
  render_lines(&writer, defined->specifiers, defined->specifiers_end);
  render_lines(&writer, defined->declarator, defined->declarator_end);
  if (with_body) render_lines(&writer, defined->body, defined->body_end);
  fputs(with_body ? "\n" : ";\n", writer.out);
  return text_close(&text);
}

static void make_function_pieces(translator *t, symbol *function) {
  const definition *defined = function->definition;
  if (!defined->body) {
    add_piece(t, function, PHASE_PROTOTYPES, function->declared_at, defined->text);
    return;
  }
  const char *storage = function->marks & MARK_ALWAYS_INLINE ? "GN_INLINED_FUNCTION"
                        : function->marks & MARK_NO_INLINE   ? "GN_OUTLINED_FUNCTION"
                                                             : "GN_FUNCTION";
  add_piece(t, function, PHASE_PROTOTYPES, defined->body, render_definition(defined, storage, false));
  add_piece(t, function, PHASE_FUNCTIONS, defined->body, render_definition(defined, storage, true));
}

static void make_pieces(translator *t, symbol *reached) {
  const definition *defined = reached->definition;
  if (reached->kind == SYMBOL_TAG) {
    add_piece(t, reached, PHASE_TAGS, reached->declared_at, format_text("%s;\n", reached->output));
    if (defined) add_piece(t, reached, PHASE_TYPES, defined->declarator_end, defined->text);
  } else if (reached->kind == SYMBOL_FUNCTION) {
    make_function_pieces(t, reached);
  } else if (reached->kind == SYMBOL_TYPEDEF) {
    add_piece(t, reached, PHASE_TYPES, defined->declarator_end, render_definition(defined, "", false));
  } else {
    add_piece(t, reached, PHASE_CONSTANTS, defined->declarator_end, render_definition(defined, "GN_CONSTANT", false));
  }
}

static symbol *companion_of(const char *kernel, const char *suffix) {
  const char *name = format_text("%s%s", kernel, suffix);
  return intern(name, strlen(name))->symbol;
}

static const char *epilogue_for(const symbol *entry, const char *kernel) {
  const field *grid = entry->type->parameters.items[0];
  return format_text("#define GN_ENTRY %s\n#define GN_ARGUMENTS u_%s_gn_arguments\n#define GN_GRID %s\n",
                     entry->name->output, kernel, grid->name[-2].text);
}

/* Only text that forges Granum's marks fails this. */
static bool is_entry_point(const symbol *marked) {
  const list *parameters = &marked->type->parameters;
  return ends_with(marked->name->spelling, ENTRY_SUFFIX) && parameters->count > 0 &&
         ((field *)parameters->items[0])->name;
}

static void translate_kernel(translator *t, symbol *entry, FILE *errors) {
  translated_kernel *kernel = NEW(translated_kernel);
  kernel->name = copy_text(entry->name->spelling, strlen(entry->name->spelling) - strlen(ENTRY_SUFFIX));
  walk *through = NEW(walk);
  *through = (walk){.parser = &t->parser, .kernel = kernel->name, .errors = errors};
  symbol *body = companion_of(kernel->name, "_gn_body");
  if (!body || !body->definition || !body->definition->body) {
    report(through, entry->declared_at,
           "its body cannot be read; a kernel's head must be followed by a block in braces");
    return;
  }
  if (!same_text(entry->name->ascii, entry->name->spelling))
    report(through, entry->declared_at, "GPUs need a kernel's name in ASCII; rename it");
  explore(through, body);
  kernel->traits = traits_of(through, body);
  if (ftell(errors) == 0) explore(through, entry); /* or it would repeat the body's problems in Granum's own terms */

  for (size_t r = 0; r < through->reached.count; r++) {
    symbol *reached = through->reached.items[r];
    if (reached->reach->pieces.count == 0) {
      lengthen_bursts(reached);
      make_pieces(t, reached);
    }
    list_extend(&kernel->pieces, &reached->reach->pieces);
  }
  kernel->epilogue = epilogue_for(entry, kernel->name);
  list_add(&t->result.kernels, kernel);
}

static int compare_pieces(const void *left, const void *right) {
  const piece *a = *(piece *const *)left, *b = *(piece *const *)right;
  return a->phase != b->phase ? a->phase - b->phase : (a->position > b->position) - (a->position < b->position);
}

static void sort_pieces(list *pieces) {
  if (pieces->count > 0) qsort(pieces->items, pieces->count, sizeof *pieces->items, compare_pieces);
}

static const char *define_placeholders(const list *names) {
  text_builder text;
  FILE *out = text_open(&text);
  for (size_t n = 0; n < names->count; n++) fprintf(out, "#define %s 1\n", ((word *)names->items[n])->spelling);
  return text_close(&text);
}

/* A kernel whose head could not be parsed has no entry point, and must not be passed over in silence. */
static void report_unread_kernels(const translator *t, FILE *errors) {
  for (const token *at = t->first_token; at->word->kind != TOKEN_END; at++) {
    const char *name = at->word->spelling;
    if (at->word->kind != TOKEN_IDENTIFIER || !ends_with(name, ENTRY_SUFFIX) ||
        (at->word->symbol && at->word->symbol->definition))
      continue;
    const walk unread = {.kernel = copy_text(name, strlen(name) - strlen(ENTRY_SUFFIX)), .errors = errors};
    report(&unread, at, "its head cannot be translated for a GPU; define it at file scope, with types in plain C11");
  }
}

translation translate(const char *preprocessed) {
  translator t = {.parser = {.at = tokenize(preprocessed)}};
  t.first_token = t.parser.at;
  parse_file(&t.parser);

  text_builder errors;
  FILE *out = text_open(&errors);
  report_unread_kernels(&t, out);
  for (size_t e = 0; e < t.parser.entries.count; e++) {
    symbol *entry = t.parser.entries.items[e];
    if (is_entry_point(entry) && !(entry->marks & MARK_HOST_ONLY)) translate_kernel(&t, entry, out);
  }
  t.result.errors = text_close(&errors);
  t.result.placeholders = define_placeholders(&t.parser.placeholders);

  sort_pieces(&t.result.pieces);
  for (size_t n = 0; n < t.result.pieces.count; n++) ((piece *)t.result.pieces.items[n])->number = n;
  for (size_t k = 0; k < t.result.kernels.count; k++)
    sort_pieces(&((translated_kernel *)t.result.kernels.items[k])->pieces);
  return t.result;
}
