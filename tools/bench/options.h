/* granum-bench's command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>

typedef struct options {
  char **words; /* the command line, which is read again for the filters */
  int word_count;
  bool has_variants, is_steady, is_alone, is_small, only_lists, shows_progress;
  const char *json_path;
} options;

/* Ends the process after --help or --version, or if an option is wrong. */
options read_options(int count, char **words);

bool is_chosen(const options *given, const char *name);

#endif
