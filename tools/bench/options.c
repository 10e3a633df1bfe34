#include "tools/bench/options.h"

#include <granum/base.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: granum-bench [options] [words...]\n"
    "\n"
    "Times the workloads on the backend that GRANUM_BACKEND names; with words, only those whose\n"
    "names hold one of them. The status is 1 if any answer is wrong.\n"
    "\n"
    "  --except WORD  leaves out the workloads whose names hold the word\n"
    "  --list         prints the names of the chosen workloads, and runs nothing\n"
    "  --variants     also odd sizes, float and the other layout, as a share of the usual rate per byte\n"
    "  --steady       the contenders take three turns each and the best counts, for a noisy machine\n"
    "  --alone        without Kokkos\n"
    "  --small        tiny sizes and no repeats, only to check the answers\n"
    "  --json FILE    also writes the results there; granum-chart draws them\n"
    "  --progress     names each workload on standard error as it starts; the default when that is a\n"
    "                 terminal and the table is not\n"
    "  --help         this text\n"
    "  --version      Granum's version\n";

static bool takes_value(const char *word) { return strcmp(word, "--except") == 0 || strcmp(word, "--json") == 0; }

static _Noreturn void refuse(const char *why, const char *word) {
  fprintf(stderr, "granum-bench: %s %s\n%s", why, word, usage);
  exit(EXIT_FAILURE);
}

options read_options(int count, char **words) {
  options given = {
      .words = words, .word_count = count, .shows_progress = isatty(STDERR_FILENO) && !isatty(STDOUT_FILENO)};
  const struct {
    const char *name;
    bool *is_on;
  } switches[] = {{"--variants", &given.has_variants}, {"--steady", &given.is_steady},
                  {"--alone", &given.is_alone},        {"--small", &given.is_small},
                  {"--list", &given.only_lists},       {"--progress", &given.shows_progress}};
  enum { SWITCHES = sizeof switches / sizeof *switches };

  for (int w = 1; w < count; w++) {
    const char *word = words[w];
    if (strcmp(word, "--help") == 0) exit(fputs(usage, stdout) < 0);
    if (strcmp(word, "--version") == 0) exit(puts("granum-bench " GN_VERSION) < 0);
    if (takes_value(word) && ++w == count) refuse("a value must follow", word);
    if (strcmp(word, "--json") == 0) given.json_path = words[w];
    if (takes_value(word) || *word != '-') continue;
    int s = 0;
    while (s < SWITCHES && strcmp(word, switches[s].name) != 0) s++;
    if (s == SWITCHES) refuse("unknown option", word);
    *switches[s].is_on = true;
  }
  return given;
}

bool is_chosen(const options *given, const char *name) {
  bool has_words = false, is_named = false;
  for (int w = 1; w < given->word_count; w++) {
    const char *word = given->words[w];
    if (strcmp(word, "--except") == 0 && strcasestr(name, given->words[w + 1])) return false;
    w += takes_value(word);
    if (*word == '-') continue;
    has_words = true;
    is_named |= strcasestr(name, word) != NULL;
  }
  return is_named || !has_words;
}
