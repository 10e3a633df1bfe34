#include "runtime/gpu/source.h"

#include <inttypes.h>

void gn_write_preludes(FILE *text, const gn_gpu_compiler *compiler) {
  fputs(compiler->prelude, text);
  fputs(compiler->dialect, text);
}

static void write_constants(FILE *text, const gn_specialisation *specialisation) {
  for (int f = 0; f < specialisation->fact_count; f++) {
    const gn_fact *fact = &specialisation->facts[f];
    if (fact->kind == GN_FACT_CONSTANT) fprintf(text, "#define gn_jit_%s %" PRId64 "\n", fact->name, fact->value);
    /* granum-cc casts each use to the clause's type, so the bits are all that matter. */
    if (fact->kind == GN_FACT_FIXED)
      fprintf(text, "#define gn_fixed_%s %" PRIu64 "UL\n", fact->name, (uint64_t)fact->value);
  }
}

/* Compilers believe `restrict` only on a kernel's own parameters, so unaliased pointers are passed a second time. */
static void write_pins(FILE *text, const gn_specialisation *specialisation) {
  fputs("#define GN_JIT_POINTERS", text);
  for (int f = 0; f < specialisation->fact_count; f++)
    if (specialisation->facts[f].kind == GN_FACT_UNALIASED) fprintf(text, " , char *GN_RESTRICT pointer%d", f);
  fputs("\n#define GN_JIT_PINS(bytes)", text);
  for (int f = 0; f < specialisation->fact_count; f++) {
    const gn_fact *fact = &specialisation->facts[f];
    if (fact->kind == GN_FACT_ONE) fprintf(text, " *(long *)(bytes + %" PRId64 ") = 1;", fact->value);
    if (fact->kind == GN_FACT_UNALIASED) fprintf(text, " *(char **)(bytes + %" PRId64 ") = pointer%d;", fact->value, f);
  }
  fputc('\n', text);
}

void gn_write_kernel_source(FILE *text, const gn_gpu_compiler *compiler, int warp_size, const gn_gpu_kernel *kernel,
                            const gn_specialisation *specialisation) {
  gn_write_preludes(text, compiler);
  fprintf(text, "#define gn_jit_warp_size %d\n#define gn_jit_block_threads %d\n", warp_size,
          specialisation->block_threads);
  fprintf(text, "#define GN_JIT_NAME %s" GN_ENTRY_SUFFIX "\n", kernel->name);
  fprintf(text, "#define GN_JIT_ARGUMENT_BYTES %zu\n", kernel->argument_bytes);
  write_constants(text, specialisation);
  write_pins(text, specialisation);
  for (const char *const *piece = kernel->source->pieces; *piece; piece++) fputs(*piece, text);
  fputs(compiler->entry, text);
}
