#include "tools/cc/embed.h"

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
  fprintf(
      out,
      ".scratch_takes = %d, .scratch_alignment = %d, .pointers = %d, .only_read = %uU, .is_light = %d, .prints = %d, "
      ".uses_slots = %d, .contracts = %d};\n",
      traits->scratch_takes, traits->scratch_alignment, traits->pointers, traits->only_read, traits->is_light,
      traits->prints, traits->uses_slots, contracts);
}

const char *embedding_header(const translation *translated, bool contracts) {
  text_builder header;
  FILE *out = text_open(&header);
  /* The marker keeps the temporary path out of debug information, and the user's warnings out of this text. */
  fputs(
      "#include <granum/device_source.h>\n"
      "#pragma GCC system_header\n"
      "#line 1 \"<granum-cc>\"\n"
      "#define GN_OPENMP_SIMD 1\n",
      out);
  for (size_t n = 0; n < translated->pieces.count; n++) {
    fprintf(out, "static const char gn_piece_%zu[] = ", n);
    write_literal(out, ((piece *)translated->pieces.items[n])->text);
    fputs(";\n", out);
  }
  for (size_t k = 0; k < translated->kernels.count; k++) write_kernel(out, translated->kernels.items[k], contracts);
  return text_close(&header);
}
