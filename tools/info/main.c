/* granum-info: what Granum finds on this machine, and what it would do there. */
#include <granum/blas_options.h>
#include <granum/info.h>
#include <stdlib.h>
#include <string.h>

static gn_status print_backends(FILE *out) {
  gn_print_backends(out);
  return GN_OK;
}

static gn_status print_topology(FILE *out) {
  gn_print_topology(out);
  return GN_OK;
}

#ifdef GN_HAS_BLAS
static gn_status print_providers(FILE *out) {
  gn_error_handler *const handler = gn_set_error_handler(gn_errors_return);
  for (gn_blas_provider provider = GN_BLAS_NATIVE; provider < GN_BLAS_PROVIDERS; provider++) {
    gn_blas_handle handle = NULL;
    const bool is_there = gn_blas_create(&handle, .provider = provider) == GN_OK;
    const char *const reason = strstr(gn_last_error(), "unavailable");
    fprintf(out, "%-8s %s\n", gn_blas_provider_name(provider),
            is_there ? "available"
            : reason ? reason
                     : gn_last_error());
    gn_blas_destroy(&handle);
  }
  gn_set_error_handler(handler);
  return GN_OK;
}
#endif

static const struct section {
  const char *option, *title;
  gn_status (*print)(FILE *out);
} sections[] = {
    {"--backends", "Backends and their devices", print_backends},
    {"--topology", "Topology", print_topology},
    {"--placement", "Placement of this process and its threads", gn_print_placement},
#ifdef GN_HAS_BLAS
    {"--blas", "BLAS providers on this backend", print_providers},
#endif
    {"--cache", "Kernel cache", gn_print_cache},
};
enum { SECTION_COUNT = sizeof sections / sizeof *sections };

static void print_usage(FILE *out) {
  fputs("usage: granum-info [options]\n\nPrints every section, or only those named.\n\n", out);
  for (int s = 0; s < SECTION_COUNT; s++) fprintf(out, "  %-14s %s\n", sections[s].option, sections[s].title);
  fputs(
      "\n  --clear-cache  removes the compiled kernels, and no other file\n"
      "  --help         this text\n"
      "  --version      Granum's version\n",
      out);
}

static void print_error(gn_status status, const char *message) {
  (void)status;
  fflush(stdout);
  fprintf(stderr, "granum-info: error: %s\n", message);
}

typedef struct request {
  bool is_named[SECTION_COUNT], clears_cache;
} request;

static request read_options(int count, char **words) {
  request wanted = {{false}, false};
  for (int w = 1; w < count; w++) {
    if (strcmp(words[w], "--version") == 0) exit(puts("granum-info " GN_VERSION) < 0);
    if (strcmp(words[w], "--help") == 0) {
      print_usage(stdout);
      exit(EXIT_SUCCESS);
    }
    const bool clears = strcmp(words[w], "--clear-cache") == 0;
    int s = 0;
    while (s < SECTION_COUNT && strcmp(clears ? "--cache" : words[w], sections[s].option) != 0) s++;
    if (s == SECTION_COUNT) {
      fprintf(stderr, "granum-info: unknown option %s\n", words[w]);
      print_usage(stderr);
      exit(EXIT_FAILURE);
    }
    wanted.is_named[s] = true;
    wanted.clears_cache |= clears;
  }
  return wanted;
}

int main(int count, char **words) {
  const request wanted = read_options(count, words);
  gn_set_error_handler(print_error); /* the other sections matter most when one fails */
  if (wanted.clears_cache && gn_clear_cache() != GN_OK) return EXIT_FAILURE;
  bool has_failed = false;
  if (count == 1) puts("Granum " GN_VERSION);
  for (int s = 0; s < SECTION_COUNT; s++) {
    if (count > 1 && !wanted.is_named[s]) continue;
    if (count != 2) printf("\n%s\n", sections[s].title);
    has_failed |= sections[s].print(stdout) != GN_OK;
  }
  return has_failed;
}
