#include "tests/support/shell.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { OUTPUT_BYTES = 1 << 16 };

static char output[OUTPUT_BYTES];

static int run(const char *command) {
  setenv("COMMAND", command, 1);
  FILE *pipe = popen("sh -c \"$COMMAND\" 2>&1", "r"); // NOLINT(cert-env33-c): the commands are the tests' own
  cr_assert(pipe);
  output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
  while (fgetc(pipe) != EOF) continue;
  return pclose(pipe);
}

static void prepend(const char *variable, const char *below_build) {
  char *value = NULL;
  const char *old = getenv(variable);
  cr_assert(asprintf(&value, "%s/%s%s%s", getenv("BUILD"), below_build, old ? ":" : "", old ? old : "") > 0);
  setenv(variable, value, 1);
  free(value);
}

void enter_fresh_folder(void) {
  char self[PATH_MAX], folder[] = P_tmpdir "/granum-test-XXXXXX";
  cr_assert(realpath("/proc/self/exe", self) && mkdtemp(folder) && chdir(folder) == 0);
  setenv("BUILD", dirname(dirname(self)), 1);
  setenv("FOLDER", folder, 1);
  setenv("GRANUM_CACHE_DIR", "cache", 1);
  setenv("GRANUM_BACKEND", "openmp", 1);
  unsetenv("BXFI_MAP"); /* Criterion's, which would confuse a nested run */
  unsetenv("MAKEFLAGS");
  prepend("PATH", "bin");
}

void remove_fresh_folder(void) { run("cd / && rm -rf \"$FOLDER\""); }

void save(const char *name, const char *text) {
  FILE *file = fopen(name, "w");
  cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void save_probe(const char *name, const char *above, const char *body) {
  char *text = NULL;
  cr_assert(asprintf(&text,
                     "#include <granum.h>\n%s\nstatic GN_RANGE_KERNEL(probe, i, view(double, 1, x), reduce(sum, "
                     "double, total)) {\n%s\n}\n"
                     "#include <stdio.h>\n"
                     "int main(void) {\n"
                     "  GN_VIEW(double, 1) x;\n"
                     "  double total = 0;\n"
                     "  gn_view_alloc(&x, \"x\", (10));\n"
                     "  probe(gn_range(0, 10), x, &total);\n"
                     "  printf(\"%%s %%g\\n\", gn_backend_name(), total);\n"
                     "  return gn_view_free(&x) != GN_OK;\n"
                     "}\n",
                     above, body) > 0);
  save(name, text);
  free(text);
}

void build_probe(void) {
  save_probe("probe.c", "", "*total += 1;");
  assert_succeeds("granum-cc probe.c");
}

const char *check_command(bool succeeds, int line, const char *const *command_and_words) {
  const char *command = command_and_words[0];
  cr_assert((run(command) == 0) == succeeds, "line %d: `%s` should %s:\n%s", line, command,
            succeeds ? "succeed" : "fail", output);
  for (const char *const *word = command_and_words + 1; *word; word++)
    cr_assert(strstr(output, *word), "line %d: `%s` did not print \"%s\":\n%s", line, command, *word, output);
  return output;
}

void require(const char *command, const char *what_is_missing) {
  if (run(command) != 0) cr_skip_test("%s", what_is_missing);
}

void use_fake_gpu(void) {
  require("test -d \"$BUILD/tests/fake_cuda\"", "this build has no CUDA backend");
  prepend("LD_LIBRARY_PATH", "tests/fake_cuda");
  setenv("GRANUM_BACKEND", "cuda", 1);
}
