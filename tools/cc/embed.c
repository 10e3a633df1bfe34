#include "tools/cc/embed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/gpu/source.h"

/* Octal escapes always have three digits, so none swallows the next character; '?' could start a trigraph. */
static void write_literal(FILE *out, const char *text) {
  fputc('"', out);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c == '\n')
      fputs("\\n", out);
    else if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\' || *c == '?')
      fprintf(out, "\\%03o", *c);
    else
      fputc(*c, out);
  }
  fputc('"', out);
}

static void write_kernel(FILE *out, const translated_kernel *kernel, bool contracts) {
  const gn_device_source *traits = &kernel->traits;
  fprintf(out, "static const char *const %s_gn_pieces[] = {", kernel->name);
  for (size_t n = 0; n < kernel->pieces.count; n++)
    fprintf(out, "gn_piece_%zu, ", ((piece *)kernel->pieces.items[n])->number);
  write_literal(out, kernel->epilogue);
  fprintf(out, ", 0};\nstatic const gn_device_source %s_gn_source = {.pieces = %s_gn_pieces, ", kernel->name,
          kernel->name);
  fprintf(out,
          ".scratch_takes = %d, .scratch_alignment = %d, .pointers = %d, .is_light = %d, .prints = %d, .uses_slots = "
          "%d, .contracts = %d};\n",
          traits->scratch_takes, traits->scratch_alignment, traits->pointers, traits->is_light, traits->prints,
          traits->uses_slots, contracts);
}

const char *embedding_header(const translation *translated, bool contracts) {
  text_builder header;
  FILE *out = text_open(&header);
  /* The marker keeps the temporary path out of debug information, and the user's warnings out of this text. */
  fputs(
      "#include <granum/device_source.h>\n#pragma GCC system_header\n#line 1 \"<granum-cc>\"\n#define GN_OPENMP_SIMD "
      "1\n",
      out);
  for (size_t n = 0; n < translated->pieces.count; n++) {
    fprintf(out, "static const char gn_piece_%zu[] = ", n);
    write_literal(out, ((piece *)translated->pieces.items[n])->text);
    fputs(";\n", out);
  }
  for (size_t k = 0; k < translated->kernels.count; k++) write_kernel(out, translated->kernels.items[k], contracts);
  return text_close(&header);
}

static void write_without_prefixes(FILE *out, const char *message) {
  for (const char *c = message; *c; c++) {
    const bool starts_word = c == message || !(isalnum((unsigned char)c[-1]) || c[-1] == '_');
    if (starts_word && strchr("umt", *c) && c[1] == '_')
      c++;
    else
      fputc(*c, out);
  }
}

/* NVRTC writes "file(line): error: message", and then the translated line, which would only confuse. */
static void write_error(FILE *out, const char *line) {
  static const char marker[] = "): error: ";
  const char *end = strstr(line, marker), *number = end ? memrchr(line, '(', (size_t)(end - line)) : NULL;
  if (!number) return;
  fprintf(out, "%.*s:%ld: error: GPU compilers, which read kernels as C++, reject this: ", (int)(number - line), line,
          strtol(number + 1, NULL, 10));
  write_without_prefixes(out, end + strlen(marker));
  fputs("; write it another way, or with a cast\n", out);
}

const char *check_with_gpu_compiler(const translation *translated) {
  if (translated->kernels.count == 0 || gn_cuda_compiler.load() != GN_OK) return "";
  text_builder text;
  FILE *out = text_open(&text);
  gn_write_preludes(out, &gn_cuda_compiler);
  fputs(translated->placeholders, out);
  for (size_t n = 0; n < translated->pieces.count; n++) fputs(((piece *)translated->pieces.items[n])->text, out);
  if (gn_cuda_compiler.compile(text_close(&text), NULL, true, NULL) == GN_OK) return "";

  out = text_open(&text);
  char *rest = format_text("%s", gn_last_error());
  for (const char *line; (line = strsep(&rest, "\n"));) write_error(out, line);
  const char *errors = text_close(&text);
  return *errors ? errors : format_text("granum-cc: error: NVRTC rejects the kernels:\n%s\n", gn_last_error());
}
