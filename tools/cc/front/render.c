/* Editing tokens, and turning them back into text. */
#include <string.h>

#include "tools/cc/front/tokens.h"

enum { MAX_BLANK_LINES = 4 };

void replace_tokens(token *first, token *end, const char *text) {
  for (token *erased = first; erased < end; erased++) erased->text = "";
  if (first < end) first->text = text;
}

void wrap_tokens(token *first, token *end, const char *before, const char *after) {
  first->text = format_text("%s%s", before, first->text);
  end[-1].text = format_text("%s%s", end[-1].text, after);
}

char *render_inline(const token *first, const token *end) {
  size_t length = 0;
  for (const token *at = first; at < end; at++) length += strlen(at->text) + 1;
  char *const text = allocate(length + 1), *next = text;
  for (const token *at = first; at < end; at++) {
    if (*at->text && next > text) *next++ = ' ';
    next = stpcpy(next, at->text);
  }
  return text;
}

/* NVRTC copies the name into its assembly without escaping it, and that must be ASCII. */
static void write_line_marker(FILE *out, const token *at) {
  fprintf(out, "\n#line %d \"", at->line);
  for (const char *c = file_name_of(at); *c; c++)
    fputc(*c < ' ' || *c > '~' || *c == '"' || *c == '\\' || *c == '?' ? '_' : *c, out);
  fputs("\"\n", out);
}

void render_lines(line_writer *writer, const token *first, const token *end) {
  for (const token *at = first; at < end; at++) {
    if (!*at->text) continue;
    if (at->file != writer->file || at->line < writer->line || at->line > writer->line + MAX_BLANK_LINES) {
      write_line_marker(writer->out, at);
      *writer = (line_writer){writer->out, at->file, at->line};
    }
    for (; writer->line < at->line; writer->line++) fputc('\n', writer->out);
    fputs(at->text, writer->out);
    fputc(' ', writer->out);
  }
}
