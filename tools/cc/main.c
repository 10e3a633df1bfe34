/* granum-cc: wraps a C compiler, and embeds in each object the text that its kernels need on a GPU. */
#include <granum/base.h>
#include <stdlib.h>
#include <string.h>

#include "tools/cc/command_line.h"
#include "tools/cc/depfile.h"
#include "tools/cc/embed.h"
#include "tools/cc/process.h"

static const char usage[] =
    "usage: granum-cc [--cc COMPILER] [compiler options] files...\n"
    "\n"
    "Compiles and links C as the compiler does, adds Granum's headers and library, and embeds\n"
    "what each kernel needs to run on a GPU. No GPU toolchain is needed.\n"
    "\n"
    "  --cc COMPILER  the compiler underneath, gcc or clang; by default $GRANUM_CC, or else cc\n"
    "  --help         this text\n"
    "  --version      Granum's version, then the compiler's\n";

static void add_headers(list *command) { list_add(command, format_text("-I%s/include", installation_prefix())); }

/* Programs that use nothing of Granum's do not come to depend on it. */
static void add_libraries(list *command) {
  const char *folder = format_text("%s/%s", installation_prefix(), GN_LIBRARY_FOLDER);
  const char *const words[] = {
      "-L",       folder, "-Xlinker",       "-rpath", "-Xlinker", folder, "-Wl,--push-state,--as-needed",
      "-lgranum", "-lm",  "-Wl,--pop-state"};
  for (size_t w = 0; w < sizeof words / sizeof *words; w++) list_add(command, words[w]);
}

/* The user's whole command, with what any Granum program needs. */
static list whole_command(const command_line *line) {
  list command = command_with(line, ROLE_ANY);
  if (line->source_count > 0) add_headers(&command);
  if (line->links) add_libraries(&command);
  return command;
}

/* A command for one source, up to but not including what to make of it. */
static list command_for(const command_line *line, unsigned roles, const argument *source) {
  list command = command_with(line, roles);
  add_headers(&command);
  add_argument(&command, source);
  return command;
}

static char *preprocess_for_device(const command_line *line, const argument *source, bool is_quiet) {
  list command = command_for(line, ROLE_OPTION, source);
  const char *const words[] = {"-E",          "-w",
                               "-DGN_DEVICE", "-U_FORTIFY_SOURCE",
                               "-isystem",    format_text("%s/include/granum/device", installation_prefix())};
  for (size_t w = 0; w < sizeof words / sizeof *words; w++) list_add(&command, words[w]);
  return run_for_output(&command, is_quiet);
}

/* A slip in plain C is best explained by the compiler, so it speaks first. */
static void exit_if_host_rejects(const command_line *line, const argument *source) {
  list command = command_for(line, ROLE_OPTION, source);
  list_add(&command, "-fsyntax-only");
  list_add(&command, "-w");
  const int status = run(&command);
  if (status != 0) exit(status);
}

/* Returns the options that put the file's device text in its object; none if it has no kernels. */
static list embed_kernels(const command_line *line, const argument *source) {
  list options = {0};
  const char *preprocessed = preprocess_for_device(line, source, true);
  if (!preprocessed) {
    exit_if_host_rejects(line, source);
    preprocess_for_device(line, source, false);
    die("%s cannot be preprocessed with GN_DEVICE defined", source->text);
  }
  if (!may_have_kernels(preprocessed)) return options;

  const translation translated = translate(preprocessed);
  if (line->layout_option && translated.kernels.count > 0)
    die("%s has kernels, and %s would change its types on the host but not on a GPU; build it without", source->text,
        line->layout_option);
  const char *errors = *translated.errors ? translated.errors : check_with_gpu_compiler(&translated);
  if (*errors) {
    exit_if_host_rejects(line, source);
    fputs(errors, stderr);
    exit(EXIT_FAILURE);
  }
  const char *header = temporary_path(".h");
  write_file(header, embedding_header(&translated, line->contracts));
  list_add(&options, "-include");
  list_add(&options, header);
  if (strstr(preprocessed, "gn_compiler_is_clang")) return options;
  /* For the kernels' vector loops, and their prefetches, which by default reach only as far ahead as a cache's latency.
   */
  list_add(&options, "-fopenmp-simd");
  list_add(&options, "--param=prefetch-latency=1000");
  list_add(&options, "--param=simultaneous-prefetches=200");
  return options;
}

static int run_with_kernels(list command, const command_line *line, const argument *source, const list *options) {
  const char *depfile = direct_depfile(&command, line, source->text);
  list_extend(&command, options);
  const int status = run(&command);
  if (depfile) remove_temporary_paths(depfile);
  return status;
}

/* The header suits one source only, so among several, each with kernels is compiled alone. What is left of it in the
 * user's command is its object, or nothing. */
static int compile_alone(command_line *line, argument *source, const list *options) {
  list command = command_for(line, ROLE_OPTION | ROLE_STAGE | ROLE_DEPENDENCIES, source);
  const char *object = line->links ? temporary_path(".o") : NULL;
  if (object) {
    list_add(&command, "-c");
    list_add(&command, format_text("-o%s", object));
  } else if (line->output) {
    die("-o names one output, but there are several sources");
  }
  const int status = run_with_kernels(command, line, source, options);
  *source = (argument){.role = object ? ROLE_OBJECT : 0, .text = object};
  return status;
}

/* Standard input is read more than once, so it goes to a file. */
static void save_standard_input(command_line *line, argument *source) {
  source->text = temporary_path(".c");
  write_file(source->text, format_text("#line 1 \"<stdin>\"\n%s", read_all(stdin)));
  argument *search_here = NEW(argument);
  *search_here = (argument){.role = ROLE_OPTION, .text = "-iquote", .value = "."};
  list_add(&line->arguments, search_here);
}

static int build(command_line *line) {
  const bool has_one_source = line->source_count == 1;
  for (size_t a = 0; line->compiles && a < line->arguments.count; a++) {
    argument *source = line->arguments.items[a];
    if (source->role != ROLE_C_SOURCE) continue;
    if (same_text(source->text, "-")) save_standard_input(line, source);
    const list options = embed_kernels(line, source);
    if (options.count == 0) continue;
    if (has_one_source) return run_with_kernels(whole_command(line), line, source, &options);
    const int status = compile_alone(line, source, &options);
    if (status != 0 || (--line->source_count == 0 && !line->links)) return status;
  }
  const list command = whole_command(line);
  return run(&command);
}

int main(int count, char **words) {
  command_line line = parse_command_line(count - 1, words + 1);
  if (line.wants_help) return fputs(usage, stdout) < 0;
  if (line.wants_version) {
    printf("granum-cc %s\n", GN_VERSION);
    fflush(stdout);
  }
  return build(&line);
}
